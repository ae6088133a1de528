//! Adding, changing and removing bodies. Input is checked first, so that a change cannot fail halfway.

use glam::{DVec3, Vec3, Vec4};

use super::definitions::Traits;
use super::{Body, BodyType, Model};
use crate::layout::{self, Dynamics, Edit};
use crate::shape::Mass;
use crate::{Axes, BodyId, MassOverride, Result, check};

pub struct BodyRecord {
    pub body_type: BodyType,
    pub traits: Traits,
    pub mass_override: MassOverride,
    pub user_data: u64,
    pub shapes: Vec<u32>,
    /// None when its shapes have changed since it was last worked out.
    mass: Option<Mass>,
    /// Whether the GPU's dynamics are out of date, with no edit queued to mend that.
    is_stale: bool,
}

impl Model {
    pub fn check_body(&self, mut body: Body) -> Result<Body> {
        self.cells.check("position", body.pose.position)?;
        body.pose.rotation = check::rotation(body.pose.rotation)?;
        for (name, value) in [("velocity", body.velocity), ("angular_velocity", body.angular_velocity)] {
            if check::finite(name, value)? != Vec3::ZERO && body.body_type == BodyType::Static {
                return Err(check::invalid(name, value.to_array(), "zero for a static body: make it kinematic"));
            }
        }
        body.traits.check()?;
        body.mass.check()?;
        for shape in &mut body.shapes {
            *shape = self.check_shape(*shape)?;
        }
        Ok(body)
    }

    pub fn add_body(&mut self, body: Body) -> BodyId {
        let id = self.bodies.insert(BodyRecord {
            body_type: body.body_type,
            traits: body.traits,
            mass_override: body.mass,
            user_data: body.user_data,
            shapes: Vec::with_capacity(body.shapes.len()),
            mass: None,
            is_stale: false,
        });
        let slot = id.index();
        self.tally.moving_bodies += u32::from(body.body_type != BodyType::Static);
        self.mirror.spawn(slot, body.pose, body.velocity, body.angular_velocity, self.next_tick);
        self.playback.spawn(slot, body.pose, self.next_tick);
        self.queue(slot, layout::EDIT_RESET, body.body_type.flag(), body.pose.rotation.into(), body.pose.position);
        self.mark_stale(slot);
        for shape in body.shapes {
            self.add_shape(slot, shape);
        }
        for (kind, value) in [(layout::EDIT_VELOCITY, body.velocity), (layout::EDIT_SPIN, body.angular_velocity)] {
            if value != Vec3::ZERO {
                self.edit(slot, kind, Axes::ALL.0, value.extend(0.0), DVec3::ZERO);
            }
        }
        id
    }

    pub fn remove_body(&mut self, slot: u32) {
        let record = self.bodies.remove(slot);
        self.tally.moving_bodies -= u32::from(record.body_type != BodyType::Static);
        record.shapes.iter().for_each(|&shape| self.forget_shape(shape));
        self.queue(slot, layout::EDIT_RESET, 0, Vec4::W, DVec3::ZERO);
    }

    pub fn set_body_type(&mut self, slot: u32, body_type: BodyType) {
        let before = std::mem::replace(&mut self.bodies[slot].body_type, body_type);
        if before == body_type {
            return;
        }
        self.tally.moving_bodies += u32::from(before == BodyType::Static);
        self.tally.moving_bodies -= u32::from(body_type == BodyType::Static);
        self.queue(slot, layout::EDIT_TYPE, body_type.flag(), Vec4::ZERO, DVec3::ZERO);
        self.mark_stale(slot);
        // Who may pair with whom, and which bodies a colour binds, both go by the type.
        self.resend_shapes_of(slot, layout::PROXY_FRESH);
    }

    /// Queues an edit, after the dynamics that it has to see.
    pub fn edit(&mut self, slot: u32, kind: u32, argument: u32, vector: Vec4, position: DVec3) {
        self.send_dynamics(slot);
        self.queue(slot, kind, argument, vector, position);
    }

    fn queue(&mut self, body: u32, kind: u32, argument: u32, vector: Vec4, position: DVec3) {
        let (cell, offset) = self.cells.split(position);
        let kind = kind | argument << layout::EDIT_KIND_BITS;
        self.changes.edits.push(Edit { vector: vector.to_array(), cell, body, offset, kind });
    }

    /// Dynamics go up late, so that a body that gains a thousand shapes is weighed once.
    pub fn mark_stale(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.bodies[slot].is_stale, true) {
            self.changes.stale_bodies.push(slot);
        }
    }

    pub fn mark_mass_stale(&mut self, slot: u32) {
        self.bodies[slot].mass = None;
        self.mark_stale(slot);
    }

    pub fn mass_of(&self, slot: u32) -> Mass {
        let record = &self.bodies[slot];
        let of_shapes = || Mass::total(record.shapes.iter().map(|&shape| self.mass_of_shape(shape)));
        record.mass.unwrap_or_else(|| of_shapes().overridden(record.mass_override))
    }

    pub(super) fn send_dynamics(&mut self, slot: u32) {
        if !self.bodies.get(slot).is_some_and(|record| record.is_stale) {
            return;
        }
        self.bodies[slot].is_stale = false;
        if self.bodies[slot].body_type == BodyType::Static {
            return;
        }
        let mass = self.mass_of(slot);
        self.bodies[slot].mass = Some(mass);
        let dynamics = dynamics(&self.bodies[slot].traits, mass);
        // Bodies added in bulk are mostly alike.
        if self.changes.dynamics.last() != Some(&dynamics) {
            self.changes.dynamics.push(dynamics);
        }
        self.queue(slot, layout::EDIT_DYNAMICS, self.changes.dynamics.len() as u32 - 1, Vec4::ZERO, DVec3::ZERO);
    }
}

fn dynamics(traits: &Traits, mass: Mass) -> Dynamics {
    let (inverse_mass, principal_axes, inverse_moments) = mass.inverse();
    Dynamics {
        center: mass.center.as_vec3(),
        inverse_mass,
        principal_axes: principal_axes.to_array(),
        inverse_moments,
        locks: traits.locked_translation.0 | traits.locked_rotation.0 << 3,
        force: traits.force,
        gravity_scale: traits.gravity_scale,
        torque: traits.torque,
        gyroscopic: u32::from(traits.gyroscopic && traits.locked_rotation == Axes::NONE),
        linear_damping: traits.linear_damping,
        angular_damping: traits.angular_damping,
        max_speed: traits.max_speed.unwrap_or(f32::MAX),
        max_spin: traits.max_angular_speed.unwrap_or(f32::MAX),
    }
}
