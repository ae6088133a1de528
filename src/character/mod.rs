//! A character controller. `kinematic` moves one that has no mass, and `walker` gives orders to one that has.

mod config;
mod kinematic;
mod mover;
mod walker;

pub use config::CharacterConfig;
use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::kinematic::Platform;
use self::mover::Mover;
use self::walker::Order;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::base::math::{Axes, Pose};
use crate::model::event::ShapeInfo;
use crate::model::{Body, Shape};
use crate::shape::MassOverride;
use crate::world::World;

/// What a [`Character`] stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The shape. If the character stands on a triangle that has its own material tag, this holds that tag.
    pub shape: ShapeInfo,
    /// The point where the character touches the shape.
    pub point: DVec3,
    /// The normal of the surface at that point.
    pub normal: Vec3,
}

/// Something that a [`Character`] has run into, other than the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bump {
    /// The shape.
    pub shape: ShapeInfo,
    /// The point where the character touched it.
    pub point: DVec3,
    /// The normal of its surface there, which points toward the character.
    pub normal: Vec3,
}

/// A speed along `up` that the next step gives a character.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Launch {
    /// It jumps, if it is on the ground.
    FromGround(f32),
    Anywhere(f32),
}

/// A capsule that walks, and answers at once from the mirror. Call [`step`](Self::step) once before each tick.
///
/// It can be cloned and serialised. Keep a copy beside each tick that you may roll back to and beside each snapshot,
/// and go on with that copy afterwards, in this process or another.
///
/// # Without a mass
///
/// A kinematic [`body`](Self::body) follows it on the GPU, and that body shoves, is hit, and trips sensors. The
/// character collides with a mirror whose age varies, so in a pipelined world its path past moving things does not
/// repeat bit for bit.
///
/// It walks through a body that is not mirrored. So with [`WorldConfig::mirror`](crate::WorldConfig::mirror) off, make
/// its doors and platforms with [`Body::always_mirrored`]. Its own body is made so.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let slab = world.add_geometry(Geometry::cuboid([20.0, 1.0, 20.0]))?;
/// # world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(Shape::new(slab)))?;
/// let mut hero = Character::new(&mut world, CharacterConfig::default(), [0.0; 3])?;
/// for _ in 0..60 {
///     hero.step(&mut world, [2.0, 0.0, 0.0])?;
///     world.step()?;
/// }
/// assert!(hero.ground().is_some() && (hero.position().x - 2.0).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
///
/// # With a mass
///
/// Given a [`mass`](CharacterConfig::mass), its body is dynamic, and the GPU has the last word on where it is. It
/// pushes with no more than its [`strength`](CharacterConfig::strength), is knocked away by what is heavier, weighs on
/// what it stands on, and steps over what lies low. The same calls give the same path bit for bit, however many ticks
/// are in flight. Only whether there is room to [stand up](Self::set_crouching) is left to the host.
///
/// Its getters then give the host's prediction for the tick that its last step was for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Character {
    config: CharacterConfig,
    body: BodyId,
    /// The geometries of the standing and the crouching capsule.
    capsules: [GeometryId; 2],
    is_crouching: bool,
    position: DVec3,
    velocity: Vec3,
    /// Its speed along `up` while it is in the air, without what its platform gave it.
    vertical_speed: f32,
    ground: Option<Ground>,
    platform: Option<Platform>,
    /// The velocity that its platform gives it, which it keeps in the air.
    platform_velocity: Vec3,
    platform_rotation: Quat,
    /// How far its capsule on the GPU is ahead of `position`. On a moving platform the capsule is ahead by the ticks in
    /// flight, and it keeps that lead in the air.
    lead: Vec3,
    /// The last target of its capsule, if the character then stood on nothing that was moving.
    resting_at: Option<DVec3>,
    /// The angle about `up` that it turns toward.
    heading: f32,
    /// How far it has turned.
    rotation: Quat,
    /// Its pose before the last step.
    last_pose: Pose,
    launch: Option<Launch>,
    bumps: Vec<Bump>,
    /// With a mass, what it has been told to do in the ticks that the mirror has not shown yet.
    orders: Vec<Order>,
}

impl Character {
    /// Adds its capsule to a world, with its feet at `position`.
    pub fn new(world: &mut World, config: CharacterConfig, position: impl Into<DVec3>) -> Result<Self> {
        let config = config.checked()?;
        let position = world.model.cells().check("position", position.into())?;
        world.rehearse(|empty| Self::add_to(empty, config, position))?;
        Self::add_to(world, config, position)
    }

    fn add_to(world: &mut World, config: CharacterConfig, position: DVec3) -> Result<Self> {
        let capsules = [
            world.add_geometry(config.capsule(config.height))?,
            world.add_geometry(config.capsule(config.crouching_height))?,
        ];
        let shape = Shape::new(capsules[0]).category(config.category).mask(config.mask);
        let body = match config.mass {
            // The centre of mass is on the axis that it turns about, and stays put when it crouches.
            Some(mass) => Body::dynamic()
                .mass_override(MassOverride::default().with_mass(mass).with_center(0.5 * config.height * config.up))
                .lock_rotation(Axes::ALL)
                .stream_contacts(true),
            None => Body::kinematic(),
        };
        let character = Self {
            config,
            body: world.add_body(body.always_mirrored(true).at(position).with(shape))?,
            capsules,
            is_crouching: false,
            position,
            velocity: Vec3::ZERO,
            vertical_speed: 0.0,
            ground: None,
            platform: None,
            platform_velocity: Vec3::ZERO,
            platform_rotation: Quat::IDENTITY,
            lead: Vec3::ZERO,
            resting_at: None,
            heading: 0.0,
            rotation: Quat::IDENTITY,
            last_pose: Pose::new(position, Quat::IDENTITY),
            launch: None,
            bumps: Vec::new(),
            orders: Vec::new(),
        };
        character.send_orders(world, Vec3::ZERO)?;
        Ok(character)
    }

    /// Removes its capsule from the world, and its geometries unless other shapes use them.
    pub fn remove(self, world: &mut World) -> Result<()> {
        world.remove_body(self.body)?;
        for capsule in self.capsules {
            _ = world.remove_geometry(capsule);
        }
        Ok(())
    }

    /// Its body, whose origin is at its feet. Switch events on through that body's shape, and attach things to it.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Where its feet are, among the bodies as the mirror has them.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The pose to draw it at in this frame, and to hang a camera from. It lies between its last two steps as the clock
    /// does, so unlike its body's [`interpolated_pose`](crate::BodyRef::interpolated_pose) it waits for no report.
    pub fn drawn_pose(&self, world: &World) -> Pose {
        self.last_pose.lerp(Pose::new(self.position, self.rotation), world.clock().alpha())
    }

    /// The angle about `up` that it faces or is turning toward, in radians.
    pub fn heading(&self) -> f32 {
        self.heading
    }

    /// Has it turn to an angle about `up`, the short way round and at its [`turn_speed`](CharacterConfig::turn_speed).
    /// Its body turns with a true angular velocity, so a cape or anything joined to it follows smoothly. In a
    /// planar world it only keeps the angle, and its body does not turn.
    pub fn set_heading(&mut self, angle: f32) -> Result<()> {
        self.heading = check::coefficient("heading", angle)?;
        Ok(())
    }

    fn heading_rotation(&self, world: &World) -> Quat {
        if world.config().planar { Quat::IDENTITY } else { Quat::from_axis_angle(self.config.up, self.heading) }
    }

    /// What it ran into in its last step, each shape once. With a mass, these are what it touched in the last tick that
    /// had finished by then.
    pub fn bumps(&self) -> &[Bump] {
        &self.bumps
    }

    /// The velocity with which it moved in the last step, which with a mass is a prediction. On a platform this leaves
    /// out the platform's motion. In the air it includes the velocity that the character has kept from the platform.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// What it stands on. None in the air, or on a slope that is too steep.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// The rotation of its platform in the last step. Apply the same rotation to its heading or its camera.
    pub fn platform_turn(&self) -> Quat {
        self.platform_rotation
    }

    /// Whether it is crouching.
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    /// Leaves the ground at a speed, if it is on the ground. Returns whether it was. With a mass the GPU decides, and
    /// the answer is a prediction.
    pub fn jump(&mut self, speed: f32) -> Result<bool> {
        check::within("speed", speed, 0.0..=1e6)?;
        let was_standing = self.ground.take().is_some();
        if was_standing {
            self.vertical_speed = speed;
        }
        self.launch = Some(Launch::FromGround(speed));
        Ok(was_standing)
    }

    /// Gives it a speed along `up` for its next step, on the ground or off it, and gravity acts again from the step
    /// after. Call it once for a double jump or a knock, and before every step on a ladder or in water.
    pub fn set_vertical_velocity(&mut self, speed: f32) -> Result<()> {
        self.launch = Some(Launch::Anywhere(check::within("speed", speed, -1e6..=1e6)?));
        Ok(())
    }

    /// Crouches, or stands up if there is room. Returns whether it is now as asked.
    pub fn set_crouching(&mut self, world: &mut World, is_crouching: bool) -> Result<bool> {
        let shape = world.body_mut(self.body)?.get().shapes().next();
        if is_crouching != self.is_crouching && (is_crouching || self.mover(world, false)?.has_room(self.position)) {
            let capsule = self.capsules[usize::from(is_crouching)];
            if let Some(shape) = shape {
                world.shape_mut(shape)?.set_geometry(capsule)?;
            }
            self.is_crouching = is_crouching;
        }
        Ok(is_crouching == self.is_crouching)
    }

    /// Puts its feet somewhere, at rest.
    pub fn teleport(&mut self, world: &mut World, position: impl Into<DVec3>) -> Result<()> {
        let position = position.into();
        let mut body = world.body_mut(self.body)?;
        body.set_position(position)?;
        if self.config.mass.is_some() {
            body.set_velocity(Vec3::ZERO)?;
        }
        self.last_pose.position = position;
        self.launch = None;
        self.orders.clear();
        self.position = position;
        self.ground = None;
        self.platform = None;
        self.resting_at = None;
        self.vertical_speed = 0.0;
        self.platform_velocity = Vec3::ZERO;
        self.lead = Vec3::ZERO;
        Ok(())
    }

    fn mover<'a>(&'a self, world: &'a World, is_crouching: bool) -> Result<Mover<'a>> {
        Mover::new(world, &self.config, self.body, self.capsules[usize::from(is_crouching)])
    }

    /// Moves it through one tick at a velocity over the ground, whose part along `up` is left out.
    pub fn step(&mut self, world: &mut World, velocity: impl Into<Vec3>) -> Result<()> {
        // A character may have been read from a damaged file.
        self.config.checked()?;
        let walk = check::local("velocity", velocity.into())?.reject_from_normalized(self.config.up);
        let dt = world.clock().tick_seconds() as f32;
        // This refuses a character whose body has been removed, or is in another world.
        world.body_mut(self.body)?;
        // The position at which the move ends may be refused, so the move is made on a copy.
        let mut moved = self.clone();
        moved.last_pose =
            Pose::new(world.model.cells().check("the character's position", self.position)?, self.rotation);
        moved.rotation =
            check::rotation(self.rotation)?.rotate_towards(self.heading_rotation(world), self.config.turn_speed * dt);
        match self.config.mass {
            Some(_) => moved.step_walker(world, walk, dt)?,
            None => moved.step_kinematic(world, walk, dt)?,
        }
        moved.launch = None;
        *self = moved;
        Ok(())
    }
}
