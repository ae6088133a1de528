//! The edits that move a body together with all that is joined to it.

use super::BodyMut;
use crate::base::error::Result;
use crate::base::math::Pose;
use crate::model::BodyCommand;

impl BodyMut<'_> {
    /// Teleports the body to a pose, together with everything that is joined to it, as one rigid whole. The bodies'
    /// velocities turn with them, so they go on as they would have. This also thaws those that are frozen.
    ///
    /// The assembly is every dynamic body that a chain of unbroken joints leads to, enabled or not. A chain ends at the
    /// world and at any other static or kinematic body. Those stay where they are, and their joints pull the assembly
    /// back. To move a door with its post, call this on the post. Gears and pulleys link nothing.
    ///
    /// The GPU works out where each body goes, after the edits made before this one. So the bodies keep their true
    /// places relative to each other, however old the mirror is, and without one.
    pub fn set_assembly_pose(&mut self, pose: Pose) -> Result<()> {
        self.move_assembly(pose, false)
    }

    /// Does as [`set_assembly_pose`](Self::set_assembly_pose), but every body arrives at rest. The joints keep their
    /// angles, and their motors run on.
    ///
    /// ```
    /// # use talus_physics::{glam::Quat, *};
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// let car = world.add_car("car", &CarDesign::default(), Pose::default())?;
    /// world.step()?;
    /// world.body_mut(car.chassis())?.respawn_assembly(Pose::new([100.0, 1.0, 0.0], Quat::from_rotation_y(2.0)))?;
    /// world.step()?;
    /// let wheel = world.body(car.assembly().bodies[1])?;
    /// assert!(wheel.position()?.x > 98.0 && wheel.velocity()?.length() < 0.2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn respawn_assembly(&mut self, pose: Pose) -> Result<()> {
        self.move_assembly(pose, true)
    }

    pub(crate) fn move_assembly(&mut self, pose: Pose, stops: bool) -> Result<()> {
        let checked = self.model.check_pose("position", pose)?;
        self.model.move_assembly(self.slot, checked, stops);
        self.note(BodyCommand::AssemblyPose { pose, stops });
        Ok(())
    }
}
