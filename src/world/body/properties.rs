//! The getters and setters of a body's properties. `model/definition/body_properties.rs` defines them.
//!
//! A setter that goes through `set_properties` or `change_properties` is checked, uploaded and recorded with no more
//! work. The few properties that are flags on the GPU go through `set_body_options`, and have commands of their own.

use glam::Vec3;

use super::{BodyMut, BodyRef};
use crate::base::error::Result;
use crate::base::math::Axes;
use crate::model::{BodyCommand, BodyProperties};

impl BodyRef<'_> {
    /// The body's [linear damping](crate::Body::linear_damping).
    pub fn linear_damping(self) -> f32 {
        self.record().properties.linear_damping
    }

    /// The body's [angular damping](crate::Body::angular_damping).
    pub fn angular_damping(self) -> f32 {
        self.record().properties.angular_damping
    }

    /// The factor on the gravity that acts on the body.
    pub fn gravity_scale(self) -> f32 {
        self.record().properties.gravity_scale
    }

    /// The world axes that the body cannot move along.
    pub fn locked_translation(self) -> Axes {
        self.record().properties.locked_translation
    }

    /// The world axes that the body cannot turn about.
    pub fn locked_rotation(self) -> Axes {
        self.record().properties.locked_rotation
    }

    /// Whether the body feels [gyroscopic](crate::Body::gyroscopic) torque.
    pub fn is_gyroscopic(self) -> bool {
        self.record().properties.gyroscopic
    }

    /// Whether the body is a [bullet](crate::Body::bullet).
    pub fn is_bullet(self) -> bool {
        self.record().properties.is_bullet
    }

    /// The body's own cap on speed, in m/s.
    pub fn max_speed(self) -> Option<f32> {
        self.record().properties.max_speed
    }

    /// The body's own cap on angular speed, in rad/s.
    pub fn max_angular_speed(self) -> Option<f32> {
        self.record().properties.max_angular_speed
    }

    /// Whether the body may [spin fast](crate::Body::fast_spin), as a wheel has to.
    pub fn has_fast_spin(self) -> bool {
        self.record().properties.spins_fast
    }

    /// The [iterations](crate::Body::solver_iterations) that the body asks for its island, or zero.
    pub fn solver_iterations(self) -> u32 {
        self.record().properties.solver_iterations
    }

    /// The force that acts on the body in every tick.
    pub fn constant_force(self) -> Vec3 {
        self.record().properties.force
    }

    /// The torque that acts on the body in every tick.
    pub fn constant_torque(self) -> Vec3 {
        self.record().properties.torque
    }

    /// Whether the body may sleep.
    pub fn may_sleep(self) -> bool {
        self.record().properties.may_sleep
    }

    /// The body's own [sleep threshold](crate::Body::sleep_threshold), or `None` if it has the world's.
    pub fn sleep_threshold(self) -> Option<f32> {
        self.record().properties.sleep_threshold
    }
}

impl BodyMut<'_> {
    /// Sets the body's [linear damping](crate::Body::linear_damping).
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        self.set_properties(|properties| properties.linear_damping = damping)
    }

    /// Sets the body's [angular damping](crate::Body::angular_damping).
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        self.set_properties(|properties| properties.angular_damping = damping)
    }

    /// Sets the factor on the gravity that acts on the body.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        self.set_properties(|properties| properties.gravity_scale = scale)
    }

    /// Sets the world axes that the body cannot move along, and stops its motion along them.
    pub fn set_locked_translation(&mut self, axes: Axes) {
        self.change_properties(|properties| properties.locked_translation = axes);
    }

    /// Sets the world axes that the body cannot turn about, and stops its spin about them.
    pub fn set_locked_rotation(&mut self, axes: Axes) {
        self.change_properties(|properties| properties.locked_rotation = axes);
    }

    /// Sets whether the body feels [gyroscopic](crate::Body::gyroscopic) torque.
    pub fn set_gyroscopic(&mut self, gyroscopic: bool) {
        self.change_properties(|properties| properties.gyroscopic = gyroscopic);
    }

    /// Sets whether the body is a [bullet](crate::Body::bullet).
    pub fn set_bullet(&mut self, is_bullet: bool) {
        self.model.set_body_options(self.slot, |properties| properties.is_bullet = is_bullet);
        self.note(BodyCommand::Bullet(is_bullet));
    }

    /// Sets or removes the body's own cap on speed, in m/s.
    pub fn set_max_speed(&mut self, speed: Option<f32>) -> Result<()> {
        self.set_properties(|properties| properties.max_speed = speed)
    }

    /// Sets or removes the body's own cap on angular speed, in rad/s.
    pub fn set_max_angular_speed(&mut self, speed: Option<f32>) -> Result<()> {
        self.set_properties(|properties| properties.max_angular_speed = speed)
    }

    /// Sets whether the body may [spin fast](crate::Body::fast_spin), as a wheel has to.
    pub fn set_fast_spin(&mut self, spins_fast: bool) {
        self.change_properties(|properties| properties.spins_fast = spins_fast);
    }

    /// Sets the [iterations](crate::Body::solver_iterations) that the body asks for its island, from 0 to 64.
    pub fn set_solver_iterations(&mut self, iterations: u32) -> Result<()> {
        self.set_properties(|properties| properties.solver_iterations = iterations)
    }

    /// Sets the force that acts in every tick until it is changed or cleared.
    pub fn set_constant_force(&mut self, force: impl Into<Vec3>) -> Result<()> {
        self.set_properties(|properties| properties.force = force.into())
    }

    /// Sets the torque that acts in every tick until it is changed or cleared.
    pub fn set_constant_torque(&mut self, torque: impl Into<Vec3>) -> Result<()> {
        self.set_properties(|properties| properties.torque = torque.into())
    }

    /// Sets whether the body may sleep. A body that may not sleep keeps its island awake.
    pub fn set_may_sleep(&mut self, may_sleep: bool) {
        self.model.set_body_options(self.slot, |properties| properties.may_sleep = may_sleep);
        if !may_sleep {
            self.model.wake(self.slot);
        }
        self.note(BodyCommand::MaySleep(may_sleep));
    }

    /// Sets the speed below which the body counts as resting, or with `None` goes back to the world's.
    pub fn set_sleep_threshold(&mut self, speed: Option<f32>) -> Result<()> {
        self.set_properties(|properties| properties.sleep_threshold = speed)
    }

    /// Sets whether the body's state is read back to the host. After this is switched on, the state can be read once
    /// the next tick has been taken in.
    ///
    /// This also works while [`WorldConfig::mirror`](crate::WorldConfig::mirror) is off. The body is then
    /// [always mirrored](crate::Body::always_mirrored), until this switches it off again.
    pub fn set_mirrored(&mut self, is_mirrored: bool) {
        let is_world_mirrored = self.model.config().mirror;
        self.model.set_body_options(self.slot, |properties| {
            properties.is_mirrored = is_mirrored;
            properties.is_always_mirrored = is_mirrored && (properties.is_always_mirrored || !is_world_mirrored);
        });
        self.note(BodyCommand::Mirrored(is_mirrored));
    }

    /// Changes some properties, unless the result is invalid.
    pub(crate) fn set_properties(&mut self, change: impl FnOnce(&mut BodyProperties)) -> Result<()> {
        let mut changed = self.get().record().properties;
        change(&mut changed);
        changed.check(self.model.cells().plane)?;
        self.change_properties(|properties| *properties = changed);
        Ok(())
    }

    /// Changes some properties in a way that cannot make them invalid.
    pub(super) fn change_properties(&mut self, change: impl FnOnce(&mut BodyProperties)) {
        let mut properties = self.get().record().properties;
        change(&mut properties);
        self.model.set_body_properties(self.slot, properties);
        self.note(BodyCommand::Properties(properties));
    }
}
