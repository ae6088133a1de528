//! Adding bodies. Games add them by the thousand, so each record is written once, complete.

use glam::{DVec3, Quat, Vec3, Vec4};

use crate::base::id::{BodyId, GeometryId};
use crate::base::math::Axes;
use crate::model::{Body, BodyProperties, BodyRecord, BodyType, MirrorStatus, Model};
use crate::schema::{BodyFlags, Dynamics, EditKind};
use crate::shape::{Mass, MassOverride};

/// All that the mass and the `Dynamics` of a body with one convex shape depend on.
#[derive(Clone, Copy, PartialEq)]
struct MassInputs {
    geometry: GeometryId,
    position: Vec3,
    rotation: Quat,
    density: f32,
    is_sensor: bool,
    mass_override: MassOverride,
    properties: BodyProperties,
}

/// The mass of a new body, and what follows from it. Bodies that are added together are mostly alike, so the model
/// keeps the last of these to use again.
#[derive(Clone, Copy)]
pub struct SpawnedMass {
    /// It is `None` if no other body can share the result.
    inputs: Option<MassInputs>,
    mass: Mass,
    reach: f32,
    dynamics: Dynamics,
}

impl Model {
    /// Adds a body that has passed `check_body`.
    pub fn add_body(&mut self, body: &Body) -> BodyId {
        match &body.breakable {
            Some(settings) => self.add_breakable(body, settings),
            None => self.spawn(body, BodyFlags::empty()),
        }
    }

    /// Fills one slot. `role` has the flags of a whole or a piece.
    pub(super) fn spawn(&mut self, body: &Body, role: BodyFlags) -> BodyId {
        let mut record = BodyRecord::new(body);
        let mut dynamics_index = None;
        // A static body needs no mass until its type changes.
        if body.body_type != BodyType::Static {
            let SpawnedMass { mass, reach, dynamics, .. } = self.spawned_mass(body);
            record.mass = Some(mass);
            record.reach = reach;
            record.tumbles = dynamics.gyroscopic == 1;
            dynamics_index = Some(self.edit_queue.push_dynamics(dynamics));
        }
        let id = self.bodies.add(self.selected_world, record);
        let slot = id.index();
        let status = if self.is_hidden(slot) { MirrorStatus::Hidden } else { MirrorStatus::Current };
        self.mirror.spawn(slot, body, status, self.next_tick);
        self.interpolation.spawn(slot, body.pose, self.next_tick);
        if body.group.is_some() {
            self.set_group(slot, body.group);
        }
        if body.lifetime.is_some() {
            self.set_lifetime(slot, body.lifetime);
        }

        if body.properties.on_hit.is_some() {
            self.actors.add_projectile(slot);
        }
        let mut flags = BodyFlags::EXISTS | role | self.type_flags(slot) | self.option_flags(slot);
        if role.contains(BodyFlags::CARRIED) {
            flags.remove(BodyFlags::DYNAMIC);
        }
        self.push_edit(slot, EditKind::Reset, flags.bits(), body.pose.rotation.into(), body.pose.position);
        if let Some(index) = dynamics_index {
            self.push_edit(slot, EditKind::Dynamics, index, Vec4::ZERO, DVec3::ZERO);
        }
        for &shape in &body.shapes {
            self.insert_shape(slot, shape);
        }
        for (kind, value) in [(EditKind::Velocity, body.velocity), (EditKind::Spin, body.angular_velocity)] {
            if value != Vec3::ZERO {
                self.edit_body(slot, kind, Axes::ALL.0, value.extend(0.0), DVec3::ZERO);
            }
        }
        if body.is_asleep {
            self.hold_for_sleep(slot, BodyFlags::READY_TO_SLEEP);
        }
        id
    }

    fn spawned_mass(&mut self, body: &Body) -> SpawnedMass {
        let inputs = self.mass_inputs(body);
        if let Some(last) = &self.last_spawned_mass
            && inputs.is_some()
            && last.inputs == inputs
        {
            return *last;
        }
        let mass = self.total_mass(body.shapes.iter(), body.mass);
        let reach = self.reach_of(body.shapes.iter(), mass);
        let dynamics = body.properties.dynamics(mass, reach, self.config.planar);
        *self.last_spawned_mass.insert(SpawnedMass { inputs, mass, reach, dynamics })
    }

    /// Returns `None` unless the body has exactly one shape, and that is convex. A concave geometry can be edited.
    fn mass_inputs(&self, body: &Body) -> Option<MassInputs> {
        let [shape] = &body.shapes[..] else { return None };
        self.cooked_of(shape).concave.is_none().then_some(MassInputs {
            geometry: shape.geometry,
            position: shape.position,
            rotation: shape.rotation,
            density: shape.material.density,
            is_sensor: shape.is_sensor,
            mass_override: body.mass,
            properties: body.properties,
        })
    }
}
