//! What a networked game needs: rollback, hashes, and the states of many bodies at once.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::World;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::model::BodyType;
use crate::model::config::WorldConfig;

/// A body's pose and velocities, which a server sends to correct its clients.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct BodyState {
    /// The body.
    pub id: BodyId,
    /// The pose of the body's origin.
    pub pose: Pose,
    /// The velocity of the body's centre of mass.
    pub velocity: Vec3,
    /// The body's angular velocity about world axes.
    pub angular_velocity: Vec3,
    /// Whether the body is asleep.
    pub is_asleep: bool,
}

impl BodyState {
    /// The state of a body that is awake.
    pub fn new(id: BodyId, pose: Pose, velocity: impl Into<Vec3>, angular_velocity: impl Into<Vec3>) -> Self {
        Self { id, pose, velocity: velocity.into(), angular_velocity: angular_velocity.into(), is_asleep: false }
    }
}

impl World {
    /// Goes back to the end of one of the [kept ticks](Self::kept_ticks), finished or not, and raises an
    /// [`EventKind::Rewind`](crate::EventKind::Rewind). It neither submits nor waits.
    ///
    /// Every later tick and edit is undone. Make the edits again as they should have been, and record the ticks again.
    /// Ids that were given out since will be given out again. Rays and particles that the cancelled ticks were to read
    /// never arrive.
    ///
    /// ```
    /// # use talus_physics::*;
    /// let mut world = World::headless(WorldConfig::default().with_rollback_ticks(8))?;
    /// # let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5))?);
    /// let id = world.add_body(Body::dynamic().with(ball))?;
    /// let agreed = world.step()?;
    /// world.remove_body(id)?;
    /// world.step()?;
    ///
    /// world.rollback(agreed)?;
    /// assert!(world.body(id).is_ok() && world.recorded_tick() == agreed);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn rollback(&mut self, tick: u64) -> Result<()> {
        let present = self.config();
        self.pipeline.roll_back(&mut self.model, tick)?;
        // These settings are no inputs to the simulation, so a rollback leaves them as they are.
        let WorldConfig { rollback_ticks, hashes, time_scale, max_event_backlog, .. } = present;
        let config = WorldConfig { rollback_ticks, hashes, time_scale, max_event_backlog, ..self.config() };
        self.model.set_config(config.hosted_as(present))?;
        self.follow_config()
    }

    /// The ticks that [`rollback`](Self::rollback) can go back to: the last that was recorded, and up to
    /// [`rollback_ticks`](WorldConfig::rollback_ticks) before it, but none from before a recording started, and only
    /// those that were recorded after a restore.
    pub fn kept_ticks(&self) -> Option<RangeInclusive<u64>> {
        self.pipeline.kept_ticks()
    }

    /// A digest of every body's and particle's pose and velocity as a tick left them, mirrored or not. It comes with
    /// the tick's report, in a world with [`hashes`](WorldConfig::hashes) or a recording. The last 256 are kept.
    pub fn hash(&self, tick: u64) -> Option<u64> {
        self.model.readings().hash(tick)
    }

    /// The state of each mirrored body that is not static, as its getters give it.
    pub fn body_states(&self) -> impl Iterator<Item = BodyState> {
        self.bodies().filter(|body| body.body_type() != BodyType::Static).filter_map(|body| {
            Some(BodyState {
                id: body.id(),
                pose: body.pose().ok()?,
                velocity: body.velocity().ok()?,
                angular_velocity: body.angular_velocity().ok()?,
                is_asleep: body.is_asleep().ok()?,
            })
        })
    }

    /// Teleports the bodies and sets their velocities. On an error, no body is changed. Those that are to be asleep are
    /// [put to sleep](crate::BodyMut::sleep). Contacts are found afresh, so unlike a [`Snapshot`](crate::Snapshot) this
    /// does not reproduce a world bit for bit.
    pub fn set_body_states(&mut self, states: &[BodyState]) -> Result<()> {
        for state in states {
            let body = self.body_mut(state.id)?;
            body.check_velocity(state.velocity)?;
            body.check_angular_velocity(state.angular_velocity)?;
            self.model.check_pose("position", state.pose)?;
        }
        for state in states {
            let mut body = self.body_mut(state.id)?;
            body.set_pose(state.pose)?;
            body.set_velocity(state.velocity)?;
            body.set_angular_velocity(state.angular_velocity)?;
            if state.is_asleep {
                body.sleep();
            }
        }
        Ok(())
    }
}
