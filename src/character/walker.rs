//! The step of a character that has a mass. The GPU moves it, as `shaders/walkers` describes, and the host predicts.
//!
//! The orders that go to the GPU follow from the user's calls alone, and never from the mirror or from a prediction. So
//! the character's path does not depend on when reports arrive.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::mover::Mover;
use super::{Bump, Character, CharacterConfig, Launch};
use crate::base::error::Result;
use crate::model::BodyType;
use crate::schema::{Walker, WalkerFlags};
use crate::world::World;

/// The prediction takes a character for standing if there is ground within this many radii under it.
const FOOTING_DEPTH: f32 = 0.1;
/// One that rises from the ground faster than this many radii a second has left it.
const RISING_SPEED: f32 = 2.0;
/// The GPU makes the normal of every floor `up`, so a contact is a floor if the cosine between them is over this.
const FLOOR_COSINE: f32 = 0.999;

/// What a character has been told to do in one tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Order {
    tick: u64,
    walk: Vec3,
    launch: Option<Launch>,
}

impl Character {
    #[cfg(feature = "scene")]
    pub(crate) fn has_mass(&self) -> bool {
        self.config.mass.is_some()
    }

    /// Gives the GPU its orders for the next tick. A character without a mass has none.
    pub(super) fn send_orders(&self, world: &mut World, walk: Vec3) -> Result<()> {
        let config = &self.config;
        let Some(strength) = config.force() else { return Ok(()) };
        let (flags, vertical_speed) = match self.launch {
            Some(Launch::FromGround(speed)) => (WalkerFlags::JUMPS, speed),
            Some(Launch::Anywhere(speed)) => (WalkerFlags::SETS_VERTICAL, speed),
            None => (WalkerFlags::empty(), 0.0),
        };
        let walker = Walker {
            heading: self.heading_rotation(world).to_array(),
            velocity: walk,
            up: config.up,
            radius: config.radius,
            strength,
            step_height: config.step_height,
            min_floor_cosine: config.max_slope.cos(),
            snap_distance: config.snap_distance,
            turn_speed: config.turn_speed,
            vertical_speed,
            mask: config.mask,
            flags,
            ..Walker::default()
        };
        world.model.set_walker(self.body, walker)
    }

    pub(super) fn step_walker(&mut self, world: &mut World, walk: Vec3, dt: f32) -> Result<()> {
        self.send_orders(world, walk)?;
        let tick = world.recorded_tick() + 1;
        self.orders.retain(|order| (world.finished_tick() + 1..tick).contains(&order.tick));
        self.orders.push(Order { tick, walk, launch: self.launch });
        // A body that the GPU has killed takes orders for some ticks more, and has nothing to predict.
        if world.body(self.body).is_ok_and(|body| body.is_mirrored()) {
            self.note_bumps(world)?;
            self.predict(world, dt)?;
        }
        Ok(())
    }

    /// Takes the body from where the mirror has it through the ticks since, with their orders.
    fn predict(&mut self, world: &World, dt: f32) -> Result<()> {
        let body = world.body(self.body)?;
        // The host cannot tell how a body that the character is up against will give. So the character is taken to
        // close on it no faster than it did, and not to be blocked by it.
        let is_dynamic =
            |bump: &&Bump| world.body(bump.shape.body.id).is_ok_and(|body| body.body_type() == BodyType::Dynamic);
        let pushed: Vec<Vec3> = self.bumps.iter().filter(is_dynamic).map(|bump| bump.normal).collect();
        let max_shoved_mass = if pushed.is_empty() { self.config.max_shoved_mass } else { f32::MAX };
        let config = CharacterConfig { max_shoved_mass, ..self.config };
        let mover = Mover::new(world, &config, self.body, self.capsules[usize::from(self.is_crouching)])?;
        let gravity = body.gravity_scale() * world.model.gravity_in(body.world()).dot(config.up);
        let acceleration = config.force().unwrap_or(0.0) / body.mass_properties().mass;
        let mut position = mover.depenetrated(body.position()?);
        let mut ground =
            mover.cast_down(position, f64::from(FOOTING_DEPTH * config.radius)).and_then(|(_, ground)| ground);
        let mut floor_velocity = self.platform_velocity;
        if let Some(ground) = ground {
            floor_velocity = world.body(ground.shape.body.id)?.velocity_at(position).unwrap_or_default();
        }
        let mut velocity = body.velocity()? - floor_velocity;
        ground = ground.filter(|_| velocity.dot(config.up) < RISING_SPEED * config.radius);

        // The floor stands still in the mirror, so the moves are made from there, and its own is added afterwards.
        let mut carried = DVec3::ZERO;
        for order in &self.orders {
            let mut rising = velocity.dot(config.up);
            let mut over_ground = (velocity - rising * config.up).move_towards(order.walk, acceleration * dt);
            for &normal in &pushed {
                over_ground += normal * (velocity - over_ground).dot(normal).max(0.0);
            }
            let mut fall = gravity * dt;
            match order.launch {
                Some(Launch::FromGround(speed)) if ground.is_some() => (rising, ground) = (speed, None),
                Some(Launch::Anywhere(speed)) => (rising, fall, ground) = (speed, 0.0, ground.filter(|_| speed <= 0.0)),
                _ => {}
            }
            let start = position;
            let motion = (over_ground * dt).as_dvec3();
            (position, ground) = match ground {
                Some(ground) => mover.walk(position, ground, motion),
                None => {
                    let (position, ground, _) = mover.fly(position, motion, f64::from((rising + 0.5 * fall) * dt));
                    (position, ground)
                }
            };
            let moved = (position - start).as_vec3().reject_from_normalized(config.up) / dt;
            velocity = moved + if ground.is_some() { Vec3::ZERO } else { (rising + fall) * config.up };
            carried += (floor_velocity * dt).as_dvec3();
        }
        let spin = ground.and_then(|ground| world.body(ground.shape.body.id).ok()?.angular_velocity().ok());
        self.platform_rotation = glam::Quat::from_scaled_axis(spin.unwrap_or_default() * dt);
        self.position = position + carried;
        self.velocity = velocity + if ground.is_some() { Vec3::ZERO } else { floor_velocity };
        self.ground = ground;
        self.platform_velocity = floor_velocity;
        Ok(())
    }

    fn note_bumps(&mut self, world: &World) -> Result<()> {
        self.bumps.clear();
        for contact in world.contacts_of(self.body)? {
            let (shape, normal) =
                if contact.b.body.id == self.body { (contact.a, contact.normal) } else { (contact.b, -contact.normal) };
            let is_known = self.bumps.iter().any(|bump| bump.shape.id == shape.id);
            if let Some(point) = contact.points().first()
                && normal.dot(self.config.up) < FLOOR_COSINE
                && !is_known
            {
                self.bumps.push(Bump { shape, point: point.position, normal });
            }
        }
        Ok(())
    }
}
