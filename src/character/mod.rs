//! A kinematic character controller that runs on the host.
//!
//! The character collides with the mirror, which may be a few ticks behind the GPU. It stands on a platform where the
//! mirror has the platform, and moves with it as reports arrive. Its capsule on the GPU is given a target in the
//! platform's frame, so that the capsule is at the same spot on the platform's true pose.

mod mover;

use glam::{DVec3, Quat, Vec3};

use self::mover::Mover;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::base::math::Pose;
use crate::model::event::ShapeInfo;
use crate::model::{Body, BodyType, Shape};
use crate::shape::Geometry;
use crate::world::World;

/// The settings of a [`Character`]. Start from the default, and change fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterConfig {
    /// The radius of its capsule. The default is 0.3 m.
    pub radius: f32,
    /// The distance from its feet to the top of its head. The default is 1.8 m.
    pub height: f32,
    /// Its height while it crouches. The default is 1.1 m.
    pub crouching_height: f32,
    /// The highest step that it walks up. The default is 0.35 m.
    pub step_height: f32,
    /// The steepest slope that it can stand on, in radians. The default is 50 degrees.
    pub max_slope: f32,
    /// How far the ground may fall away in one tick, and still be followed. The default is 0.35 m.
    pub snap_distance: f32,
    /// The direction that is up. The character falls the other way, by the world's gravity along that line. The default
    /// is the y axis.
    pub up: Vec3,
    /// The heaviest dynamic body that it pushes aside. A heavier one blocks it. The default is 100 kg.
    pub max_shoved_mass: f32,
    /// The collision category of its capsule. The default is 1.
    pub category: u32,
    /// The categories that it meets. The default is all.
    pub mask: u32,
}

impl Default for CharacterConfig {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            crouching_height: 1.1,
            step_height: 0.35,
            max_slope: 50_f32.to_radians(),
            snap_distance: 0.35,
            up: Vec3::Y,
            max_shoved_mass: 100.0,
            category: 1,
            mask: u32::MAX,
        }
    }
}

impl CharacterConfig {
    fn checked(self) -> Result<Self> {
        check::size("radius", self.radius)?;
        check::size("height", self.height)?;
        check::within("crouching_height", self.crouching_height, 2.0 * self.radius..=self.height)?;
        check::within("step_height", self.step_height, 0.0..=self.height)?;
        check::within("max_slope", self.max_slope, 0.0..=1.5)?;
        check::not_negative("snap_distance", self.snap_distance)?;
        check::not_negative("max_shoved_mass", self.max_shoved_mass)?;
        Ok(Self { up: check::direction("up", self.up)?, ..self })
    }

    /// A capsule of this height, with its lowest point at the origin.
    fn capsule(&self, height: f32) -> Geometry {
        Geometry::capsule(self.up * self.radius, self.up * (height - self.radius), self.radius)
    }
}

/// What a [`Character`] stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The shape. If the character stands on a triangle that has its own material tag, this holds that tag.
    pub shape: ShapeInfo,
    /// The point where the character touches the shape.
    pub point: DVec3,
    /// The normal of the surface at that point.
    pub normal: Vec3,
}

/// The body that a character stands on, as the mirror last had it.
#[derive(Clone, Copy, Debug)]
struct Platform {
    body: BodyId,
    pose: Pose,
    tick: u64,
}

/// A capsule that walks, and answers at once from the mirror. Call [`step`](Self::step) once before each tick.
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
#[derive(Debug)]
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
        Ok(Self {
            config,
            body: world.add_body(Body::kinematic().always_mirrored(true).at(position).with(shape))?,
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
        })
    }

    /// Removes its capsule from the world, and its geometries unless other shapes use them.
    pub fn remove(self, world: &mut World) -> Result<()> {
        world.remove_body(self.body)?;
        for capsule in self.capsules {
            _ = world.remove_geometry(capsule);
        }
        Ok(())
    }

    /// Its kinematic body, whose origin is at its feet. Switch events on through that body's shape, and draw
    /// the character at its [`interpolated_pose`](crate::BodyRef::interpolated_pose), which keeps its place on a platform.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Where its feet are, among the bodies as the mirror has them.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The velocity with which it really moved in the last step. On a platform this leaves out the platform's motion.
    /// In the air it includes the velocity that the character has kept from the platform.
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

    /// Leaves the ground at a speed, if it is on the ground. Returns whether it was.
    pub fn jump(&mut self, speed: f32) -> Result<bool> {
        check::within("speed", speed, 0.0..=1e6)?;
        let was_standing = self.ground.take().is_some();
        if was_standing {
            self.vertical_speed = speed;
        }
        Ok(was_standing)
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
        world.body_mut(self.body)?.set_position(position)?;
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
        // The position at which the move ends may be refused, so the move is made on a copy.
        let mut moved = Self { ..*self };
        moved.advance(world, velocity.into())?;
        *self = moved;
        Ok(())
    }

    fn advance(&mut self, world: &mut World, velocity: Vec3) -> Result<()> {
        let up = self.config.up;
        let dt = world.clock().tick_seconds() as f32;
        let walk = check::local("velocity", velocity)?.reject_from_normalized(up);
        // This refuses a character whose body has been removed, or is in another world.
        world.body_mut(self.body)?;
        self.follow_platform(world, dt);

        let mover = self.mover(world, self.is_crouching)?;
        let start = mover.depenetrated(self.position);
        let gravity = world.config().gravity.dot(up);
        let mut footing = self.ground;
        if footing.is_none() && self.vertical_speed == 0.0 {
            footing = mover.footing(start);
        }
        let (position, ground, vertical_speed) = match footing {
            Some(ground) => {
                let (position, ground) = mover.walk(start, ground, (walk * dt).as_dvec3());
                (position, ground, 0.0)
            }
            None => {
                let vertical_speed = self.vertical_speed + self.platform_velocity.dot(up) + gravity * dt;
                let sideways = walk + self.platform_velocity.reject_from_normalized(up);
                let (position, ground, climb) =
                    mover.fly(start, (sideways * dt).as_dvec3(), f64::from((vertical_speed - 0.5 * gravity * dt) * dt));
                // A ceiling ends a jump.
                let vertical_speed = climb.map_or(vertical_speed, |climb| climb as f32 / dt);
                (position, ground, if ground.is_some() { 0.0 } else { vertical_speed - self.platform_velocity.dot(up) })
            }
        };
        let position = world.model.cells().check("the character's position", position)?;
        self.velocity = (position - start).as_vec3() / dt;
        self.position = position;
        self.ground = ground;
        self.vertical_speed = vertical_speed;
        self.update_platform(world, dt);
        self.move_capsule(world)
    }

    /// Moves the character with its platform, as far as the mirror has moved the platform since the last step.
    fn follow_platform(&mut self, world: &World, dt: f32) {
        self.platform_rotation = Quat::IDENTITY;
        let Some(Platform { body, pose: old_pose, tick }) = self.platform else { return };
        let Ok(new_pose) = world.body(body).and_then(|body| body.pose()) else { return };
        if new_pose != old_pose {
            self.platform_rotation = new_pose.rotation * old_pose.rotation.inverse();
        }
        let moved = |point: DVec3| {
            new_pose.position + self.platform_rotation.as_dquat().normalize() * (point - old_pose.position)
        };
        let before = self.position;
        if new_pose != old_pose {
            self.position = moved(before);
            self.ground = self.ground.map(|ground| Ground { point: moved(ground.point), ..ground });
        }
        if world.finished_tick() > tick {
            self.platform_velocity = (self.position - before).as_vec3() / (dt * (world.finished_tick() - tick) as f32);
        }
    }

    /// Notes the body that the character now stands on, if that body can move.
    fn update_platform(&mut self, world: &World, dt: f32) {
        let platform = self.ground.and_then(|ground| {
            let body = world.body(ground.shape.body.id).ok().filter(|body| body.body_type() != BodyType::Static)?;
            Some(Platform { body: body.id(), pose: body.pose().ok()?, tick: world.finished_tick() })
        });
        let old_body = self.platform.map(|platform| platform.body);
        let new_body = platform.map(|platform| platform.body);
        if self.ground.is_some() && (old_body != new_body || platform.is_none()) {
            self.platform_velocity = Vec3::ZERO;
        }
        self.lead = match self.ground {
            Some(_) => Vec3::ZERO,
            None if old_body.is_some() => {
                self.platform_velocity * dt * (world.recorded_tick() - world.finished_tick()) as f32
            }
            None => self.lead,
        };
        self.platform = platform;
    }

    /// Sends the capsule on the GPU to the character's position. A capsule that has nowhere to go is left to fall
    /// asleep.
    fn move_capsule(&mut self, world: &mut World) -> Result<()> {
        let target = self.position + self.lead.as_dvec3();
        let is_asleep =
            |platform: Platform| world.body(platform.body).and_then(|body| body.is_asleep()).unwrap_or(false);
        let resting_at = Some(target).filter(|_| self.platform.is_none_or(is_asleep));
        if resting_at.is_some_and(|at| self.resting_at.is_some_and(|before| before.distance(at) < 1e-6)) {
            return Ok(());
        }
        world.body_mut(self.body)?.set_target_pose(Pose::new(target, Quat::IDENTITY))?;
        if let Some(Platform { body, pose, .. }) = self.platform {
            world.model.ride(self.body, body, pose.rotation.inverse() * (self.position - pose.position).as_vec3());
        }
        self.resting_at = resting_at;
        Ok(())
    }
}
