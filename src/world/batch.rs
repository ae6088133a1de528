//! Many independent worlds in the same dispatches.

use std::sync::Arc;

use glam::Vec3;

use super::World;
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId, ShapeId};
use crate::model::{Command, Interface};

impl World {
    /// Makes `edit`'s calls in one of a batch of [`worlds`](crate::WorldConfig::worlds). What it adds goes there, and
    /// its queries and rays see that world alone. Outside such a call they are in world 0. Ids work anywhere.
    ///
    /// The worlds share their coordinates, their geometries, their settings and their ticks, and nothing else: what
    /// happens in one never changes another's bits.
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
        let outer = self.select(world)?;
        let result = edit(self);
        // A restore may have left fewer.
        _ = self.select(outer);
        result
    }

    /// Returns the one that was selected.
    pub(crate) fn select(&mut self, world: u32) -> Result<u32> {
        self.model.select_world(world)
    }

    /// The body that has the same place in another world: the same one, if both have had the same additions and removals.
    pub fn body_in(&self, world: u32, body: BodyId) -> Result<BodyId> {
        self.model.counterpart(self.model.bodies(), body, world)
    }

    /// Likewise for a shape.
    pub fn shape_in(&self, world: u32, shape: ShapeId) -> Result<ShapeId> {
        self.model.counterpart(self.model.shapes(), shape, world)
    }

    /// Likewise for a joint.
    pub fn joint_in(&self, world: u32, joint: JointId) -> Result<JointId> {
        self.model.counterpart(self.model.joints(), joint, world)
    }

    /// Gives one world a gravity of its own, or with `None` the config's again, and wakes its bodies. Tolerances
    /// follow the config's, so make that the strongest.
    pub fn set_gravity_in(&mut self, world: u32, gravity: Option<Vec3>) -> Result<()> {
        self.model.set_gravity_in(world, gravity)?;
        self.model.note(|| Command::WorldGravity(world, gravity));
        Ok(())
    }

    /// Has the next tick, after its edits, keep every body's pose and velocity as the start that a [`reset`](Self::reset) goes back to.
    pub fn save_starts(&mut self) {
        self.model.save_starts();
        self.model.note(|| Command::SaveStarts);
    }

    /// Has the next tick, after its edits and before its actions, put the moving bodies of some worlds back to their
    /// starts, and clear their contacts and the impulses of their joints. A [pass](Self::before_tick) can do so too.
    ///
    /// What has been added or removed since stays so, as do particles and a joint that has broken.
    pub fn reset(&mut self, worlds: &[u32]) -> Result<()> {
        self.model.reset_worlds(worlds)?;
        self.model.note(|| Command::Reset(worlds.into()));
        Ok(())
    }

    /// Sets what the actions and the observations are, from the next tick on. Actions that have been set for it are dropped.
    ///
    /// # Errors
    /// If a world lacks something that it names.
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

    /// Every world's observations at the end of the last tick that was taken in. It is empty if that read none back.
    pub fn observations(&self) -> &[f32] {
        self.model.readings().observations()
    }

    /// The same on the GPU, as storage or the source of a copy, for the commands that follow a tick that has not
    /// [stalled](crate::StepStats::stalls). None until a tick has been recorded with the interface.
    pub fn observation_buffer(&self) -> Option<&wgpu::Buffer> {
        self.pipeline.features().exchange.observation_buffer(self.model.batch().interface())
    }
}
