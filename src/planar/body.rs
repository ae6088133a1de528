//! Reading and editing a body in the plane.

use std::ops::{Deref, DerefMut};

use glam::{DVec2, Quat, Vec2};

use super::{Body, Pose, point, spin, vector};
use crate::base::error::Result;

/// A body, from [`World::body`](super::World::body). Getters that are the same in 2D and 3D come from
/// [`crate::BodyRef`].
#[derive(Clone, Copy, Debug)]
pub struct BodyRef<'a>(pub(super) crate::world::BodyRef<'a>);

/// A body to edit, from [`World::body_mut`](super::World::body_mut). Edits that are the same in 2D and 3D come from
/// [`crate::BodyMut`].
#[derive(Debug)]
pub struct BodyMut<'a>(pub(super) crate::world::BodyMut<'a>);

impl<'a> Deref for BodyRef<'a> {
    type Target = crate::world::BodyRef<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a> Deref for BodyMut<'a> {
    type Target = crate::world::BodyMut<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for BodyMut<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl BodyRef<'_> {
    /// The pose of the body's origin.
    pub fn pose(self) -> Result<Pose> {
        self.0.pose().map(Pose::from)
    }

    /// As [`crate::BodyRef::interpolated_pose`].
    pub fn interpolated_pose(self) -> Result<Pose> {
        self.0.interpolated_pose().map(Pose::from)
    }

    /// The position of the body's origin.
    pub fn position(self) -> Result<DVec2> {
        Ok(self.pose()?.position)
    }

    /// The body's angle in radians, from -π to π.
    pub fn angle(self) -> Result<f32> {
        Ok(self.pose()?.angle)
    }

    /// The velocity of the body's centre of mass.
    pub fn velocity(self) -> Result<Vec2> {
        Ok(self.0.velocity()?.truncate())
    }

    /// The body's angular velocity, in rad/s.
    pub fn angular_velocity(self) -> Result<f32> {
        Ok(self.0.angular_velocity()?.z)
    }

    /// The body's mass, in kilograms.
    pub fn mass(self) -> f32 {
        self.0.mass_properties().mass
    }

    /// The centre of mass, in the body's own frame.
    pub fn center_of_mass(self) -> Vec2 {
        self.0.mass_properties().center.truncate()
    }

    /// The centre of mass in world space, as [`crate::BodyRef::center_of_mass`] gives it.
    pub fn world_center_of_mass(self) -> Result<DVec2> {
        Ok(self.0.center_of_mass()?.truncate())
    }

    /// As [`crate::BodyRef::velocity_at`].
    pub fn velocity_at(self, at: impl Into<DVec2>) -> Result<Vec2> {
        Ok(self.0.velocity_at(point(at))?.truncate())
    }

    /// As [`crate::BodyRef::definition`].
    pub fn definition(self) -> Result<Body> {
        self.0.definition().map(Body)
    }

    /// The moment of inertia about the centre of mass, in kg·m².
    pub fn inertia(self) -> f32 {
        self.0.mass_properties().inertia.z_axis.z
    }
}

/// Forwards edits to the 3D body. The function after each `=>` turns that argument into its 3D form.
macro_rules! edits {
    ($($method:ident($($argument:ident: $type:ty => $lift:path),*);)*) => {
        $(#[doc = concat!("As [`crate::BodyMut::", stringify!($method), "`].")]
        pub fn $method(&mut self, $($argument: $type),*) -> Result<()> {
            self.0.$method($($lift($argument)),*)
        })*
    };
}

impl BodyMut<'_> {
    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef(self.0.get())
    }

    /// Turns the body about its origin at once, keeping its velocity.
    pub fn set_angle(&mut self, angle: f32) -> Result<()> {
        self.0.set_rotation(Quat::from_rotation_z(angle))
    }

    edits! {
        set_position(position: impl Into<DVec2> => point);
        set_pose(pose: Pose => Into::into);
        set_assembly_pose(pose: Pose => Into::into);
        respawn_assembly(pose: Pose => Into::into);
        translate(offset: impl Into<Vec2> => vector);
        set_target_pose(target: Pose => Into::into);
        set_velocity(velocity: impl Into<Vec2> => vector);
        set_angular_velocity(angular_velocity: f32 => spin);
        add_velocity(change: impl Into<Vec2> => vector);
        add_angular_velocity(change: f32 => spin);
        apply_impulse(impulse: impl Into<Vec2> => vector);
        apply_impulse_at(impulse: impl Into<Vec2> => vector, at: impl Into<DVec2> => point);
        apply_angular_impulse(impulse: f32 => spin);
        apply_force(force: impl Into<Vec2> => vector);
        apply_force_at(force: impl Into<Vec2> => vector, at: impl Into<DVec2> => point);
        apply_torque(torque: f32 => spin);
        set_constant_force(force: impl Into<Vec2> => vector);
        set_constant_torque(torque: f32 => spin);
    }
}
