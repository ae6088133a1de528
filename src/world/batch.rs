//! Many independent worlds in the same dispatches.

use std::sync::Arc;

use glam::Vec3;

use super::World;
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId, ShapeId};
use crate::model::{Command, Interface};

impl World {
    /// Runs `edit` in one world of a batch of [`worlds`](crate::WorldConfig::worlds). What `edit` adds goes to that
    /// world, and its queries and rays see that world alone. Outside such a call, all of these are in world 0. An id
    /// can be used from any world.
    ///
    /// The worlds share their coordinates, their geometries, their settings and their ticks, and nothing else. What
    /// happens in one never changes a single bit of another.
    ///
    /// ```
    /// # use talus_physics::*;
    /// let mut batch = World::headless(WorldConfig::default().with_worlds(100))?;
    /// let ball = Shape::new(batch.add_geometry(Geometry::sphere(0.5))?);
    /// let mut balls = Vec::new();
    /// for index in 0..100 {
    ///     balls.push(batch.within(index, |world| world.add_body(Body::dynamic().with(ball)))?);
    ///     batch.set_gravity_in(index, Some([0.0, -0.6 * index as f32, 0.0].into()))?;
    /// }
    /// batch.set_interface(Interface::default().velocity(balls[0]))?;
    /// batch.step()?;
    /// assert!((batch.observations()[6 * 50 + 1] + 0.5).abs() < 1e-5);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn within<T>(&mut self, world: u32, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        edit(&mut *self.in_world(world)?)
    }

    /// Selects the world that later calls are made in, and returns the world that was selected before.
    pub(crate) fn select(&mut self, world: u32) -> Result<u32> {
        self.model.select_world(world)
    }

    /// The counterpart of a body in another world of the batch, which is the body whose slot has the same rank among
    /// that world's slots. If both worlds have had the same additions and removals, matching calls made the two bodies.
    pub fn body_in(&self, world: u32, body: BodyId) -> Result<BodyId> {
        self.model.counterpart(self.model.bodies(), body, world)
    }

    /// The counterpart of a shape in another world of the batch: see [`body_in`](Self::body_in).
    pub fn shape_in(&self, world: u32, shape: ShapeId) -> Result<ShapeId> {
        self.model.counterpart(self.model.shapes(), shape, world)
    }

    /// The counterpart of a joint in another world of the batch: see [`body_in`](Self::body_in).
    pub fn joint_in(&self, world: u32, joint: JointId) -> Result<JointId> {
        self.model.counterpart(self.model.joints(), joint, world)
    }

    /// Gives one world a gravity of its own, or with `None` the config's again, and wakes its bodies. The tolerances
    /// follow from the config's gravity, so make that the strongest of all.
    pub fn set_gravity_in(&mut self, world: u32, gravity: Option<Vec3>) -> Result<()> {
        self.model.set_gravity_in(world, gravity)?;
        self.model.note(|| Command::WorldGravity(world, gravity));
        Ok(())
    }

    /// Saves every body's pose and velocity as the start state that a [`reset`](Self::reset) goes back to. The next
    /// tick does this, after its edits.
    pub fn save_starts(&mut self) {
        self.model.save_starts();
        self.model.note(|| Command::SaveStarts);
    }

    /// Puts the moving bodies of some worlds back to their start states, and clears their contacts and the impulses of
    /// their joints. The next tick does this, after its edits and before its actions. A [pass](Self::before_tick) can
    /// ask for a reset too.
    ///
    /// A reset does not undo additions or removals, mend a broken joint, or change particles.
    pub fn reset(&mut self, worlds: &[u32]) -> Result<()> {
        self.model.reset_worlds(worlds)?;
        self.model.note(|| Command::Reset(worlds.into()));
        Ok(())
    }

    /// Sets what the actions and the observations are, from the next tick on. Any actions that have been set for that
    /// tick are dropped.
    ///
    /// # Errors
    /// Fails if a world has no counterpart of a body or a joint that the interface names.
    pub fn set_interface(&mut self, interface: Interface) -> Result<()> {
        self.adopt(interface.into())
    }

    pub(crate) fn adopt(&mut self, interface: Arc<Interface>) -> Result<()> {
        self.model.set_interface(interface.clone())?;
        self.model.note(|| Command::Interface(interface));
        Ok(())
    }

    /// Sets every world's actions for the next tick.
    pub fn set_actions(&mut self, actions: &[f32]) -> Result<()> {
        self.model.set_actions(actions)?;
        self.model.note(|| Command::Actions(actions.into()));
        Ok(())
    }

    /// Every world's observations at the end of the last tick that was taken in. The slice is empty if that tick read
    /// none back.
    pub fn observations(&self) -> &[f32] {
        self.model.readings().observations()
    }

    /// The GPU buffer that holds the [`observations`](Self::observations), or `None` until a tick has been recorded
    /// with the interface. It can be used as storage or as the source of a copy. Commands that follow a tick see that
    /// tick's observations, unless the tick has [stalled](crate::StepStats::stalls).
    pub fn observation_buffer(&self) -> Option<&wgpu::Buffer> {
        self.pipeline.features().exchange.observation_buffer(self.model.batch().interface())
    }
}
