//! A body's settings, as its components give them.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use talus_physics::{Axes, BodyMut, BodyType, Error, MassOverride};

use crate::components::*;
use crate::hierarchy::has;

#[derive(Clone, Copy, PartialEq)]
pub struct BodySettings {
    pub body_type: BodyType,
    pub is_gpu_only: bool,
    mass: MassOverride,
    gravity_scale: f32,
    linear_damping: f32,
    angular_damping: f32,
    force: Vec3,
    torque: Vec3,
    locked: LockedAxes,
    lifetime: Option<f32>,
    is_bullet: bool,
    may_sleep: bool,
    is_enabled: bool,
}

pub fn axes(chosen: BVec3) -> Axes {
    let axis = |is_chosen: bool, axis: Axes| if is_chosen { axis } else { Axes::NONE };
    axis(chosen.x, Axes::X) | axis(chosen.y, Axes::Y) | axis(chosen.z, Axes::Z)
}

impl BodySettings {
    /// The settings that a body of Talus's starts with.
    pub fn plain(body_type: BodyType, is_gpu_only: bool) -> Self {
        Self {
            body_type,
            is_gpu_only,
            mass: MassOverride::default(),
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            locked: LockedAxes::default(),
            lifetime: None,
            is_bullet: false,
            may_sleep: true,
            is_enabled: true,
        }
    }

    pub fn of(ecs: &World, entity: Entity, rigid_body: RigidBody) -> Self {
        let components = ecs.entity(entity);
        let mut mass = MassOverride::default();
        mass.mass = components.get::<Mass>().map(|mass| mass.0);
        mass.center = components.get::<CenterOfMass>().map(|center| center.0);
        mass.inertia = components.get::<AngularInertia>().map(|moments| Mat3::from_diagonal(moments.0));
        Self {
            body_type: match rigid_body {
                RigidBody::Dynamic => BodyType::Dynamic,
                RigidBody::Kinematic => BodyType::Kinematic,
                RigidBody::Static => BodyType::Static,
            },
            is_gpu_only: has::<GpuOnly>(ecs, entity) || has::<Crowd>(ecs, entity),
            mass,
            gravity_scale: components.get::<GravityScale>().map_or(1.0, |scale| scale.0),
            linear_damping: components.get::<LinearDamping>().map_or(0.0, |damping| damping.0),
            angular_damping: components.get::<AngularDamping>().map_or(0.0, |damping| damping.0),
            force: components.get::<ConstantForce>().map_or(Vec3::ZERO, |force| force.0),
            torque: components.get::<ConstantTorque>().map_or(Vec3::ZERO, |torque| torque.0),
            locked: components.get::<LockedAxes>().copied().unwrap_or_default(),
            lifetime: components.get::<Lifetime>().map(|lifetime| lifetime.0),
            is_bullet: components.contains::<Bullet>(),
            may_sleep: !components.contains::<SleepingDisabled>(),
            is_enabled: !components.contains::<RigidBodyDisabled>() && !components.contains::<Disabled>(),
        }
    }

    /// Sends the settings that differ from `old`. Returns those that are refused, by the names of their components.
    pub fn send(&self, old: &Self, restarts_lifetime: bool, body: &mut BodyMut<'_>) -> Vec<(&'static str, Error)> {
        let mut refusals = Vec::new();
        let mut check =
            |component, result: Result<(), Error>| refusals.extend(result.err().map(|error| (component, error)));
        if self.body_type != old.body_type {
            check("RigidBody", body.set_body_type(self.body_type));
        }
        if self.mass != old.mass {
            check("Mass, CenterOfMass or AngularInertia", body.set_mass_override(self.mass));
        }
        if self.gravity_scale != old.gravity_scale {
            check("GravityScale", body.set_gravity_scale(self.gravity_scale));
        }
        if self.linear_damping != old.linear_damping {
            check("LinearDamping", body.set_linear_damping(self.linear_damping));
        }
        if self.angular_damping != old.angular_damping {
            check("AngularDamping", body.set_angular_damping(self.angular_damping));
        }
        if self.force != old.force {
            check("ConstantForce", body.set_constant_force(self.force));
        }
        if self.torque != old.torque {
            check("ConstantTorque", body.set_constant_torque(self.torque));
        }
        if self.lifetime != old.lifetime || restarts_lifetime {
            check("Lifetime", body.set_lifetime(self.lifetime));
        }
        if self.locked != old.locked {
            body.set_locked_translation(axes(self.locked.translation));
            body.set_locked_rotation(axes(self.locked.rotation));
        }
        if self.is_gpu_only != old.is_gpu_only {
            body.set_mirrored(!self.is_gpu_only);
        }
        if self.is_bullet != old.is_bullet {
            body.set_bullet(self.is_bullet);
        }
        if self.may_sleep != old.may_sleep {
            body.set_may_sleep(self.may_sleep);
        }
        if self.is_enabled != old.is_enabled {
            body.set_enabled(self.is_enabled);
        }
        refusals
    }
}
