//! The step of a character that has no mass, which the host moves.
//!
//! The character collides with the mirror, which may be a few ticks behind the GPU. It stands on a platform where the
//! mirror has the platform, and moves with it as reports arrive. Its capsule on the GPU is given a target in the
//! platform's frame, so that the capsule is at the same spot on the platform's true pose.

use glam::{DVec3, Quat, Vec3};

use super::{Character, Ground, Launch};
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::model::BodyType;
use crate::world::World;

/// The body that a character stands on, as the mirror last had it.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Platform {
    body: BodyId,
    pose: Pose,
    tick: u64,
}

impl Character {
    /// Moves a character that has no mass through one tick.
    pub(super) fn step_kinematic(&mut self, world: &mut World, walk: Vec3, dt: f32) -> Result<()> {
        let up = self.config.up;
        self.follow_platform(world, dt);

        let mut gravity = world.config().gravity.dot(up);
        if let Some(Launch::Anywhere(speed)) = self.launch {
            self.vertical_speed = speed - self.platform_velocity.dot(up);
            self.ground = self.ground.filter(|_| speed <= 0.0);
            gravity = 0.0;
        }
        let mover = self.mover(world, self.is_crouching)?;
        let start = mover.depenetrated(self.position);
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
        mover.note_shoves(position);
        self.bumps = mover.into_bumps();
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
        let is_turning = self.rotation != self.last_pose.rotation;
        if !is_turning && resting_at.is_some_and(|at| self.resting_at.is_some_and(|before| before.distance(at) < 1e-6))
        {
            return Ok(());
        }
        world.body_mut(self.body)?.set_target_pose(Pose::new(target, self.rotation))?;
        if let Some(Platform { body, pose, .. }) = self.platform {
            world.model.ride(self.body, body, pose.rotation.inverse() * (self.position - pose.position).as_vec3());
        }
        self.resting_at = resting_at;
        Ok(())
    }
}
