//! Checking and removing bodies, and changing their type, properties and mass.

use glam::{DVec3, Vec3, Vec4};

use crate::base::check;
use crate::base::error::Result;
use crate::base::math::{Axes, Pose};
use crate::model::{Body, BodyProperties, BodyRecord, BodyType, MirrorStatus, Model, Shape};
use crate::schema::{BodyFlags, Dynamics, EditKind, ProxyFlags};
use crate::shape::{Mass, MassOverride};

impl Model {
    /// Checks a body, and leaves it as it is to be used.
    pub fn check_body(&self, body: &mut Body) -> Result<()> {
        self.check_motion(body)?;
        body.properties.check(self.cells.plane)?;
        body.mass = self.check_mass(body.mass)?;
        check::not_negative("lifetime", body.lifetime.unwrap_or(0.0))?;
        self.groups.check(body.group)?;
        for shape in &mut body.shapes {
            *shape = self.check_shape(*shape, body.body_type)?;
        }
        match &body.breakable {
            Some(settings) => self.check_breakable(body, settings),
            None => Ok(()),
        }
    }

    /// Checks a new body's pose and velocities alone.
    pub(super) fn check_motion(&self, body: &mut Body) -> Result<()> {
        let plane = self.cells.plane;
        body.pose = self.check_pose("position", body.pose)?;
        for (name, value) in [("velocity", body.velocity), ("angular_velocity", body.angular_velocity)] {
            if check::finite(name, value)? != Vec3::ZERO && body.body_type == BodyType::Static {
                return Err(check::invalid(name, value.to_array(), "zero for a static body: make it kinematic"));
            }
        }
        body.velocity = plane.vector("velocity", body.velocity)?;
        body.angular_velocity = plane.spin("angular_velocity", body.angular_velocity)?;
        Ok(())
    }

    /// Checks a pose in world space. An error calls its position `name`.
    pub fn check_pose(&self, name: &'static str, pose: Pose) -> Result<Pose> {
        let position = self.cells.place(name, pose.position)?;
        let rotation = self.cells.plane.rotation(pose.rotation)?;
        Ok(Pose::new(position, rotation))
    }

    fn check_mass(&self, mut mass: MassOverride) -> Result<MassOverride> {
        if let Some(center) = mass.check()?.center {
            mass.center = Some(self.cells.plane.vector("center_of_mass", center)?);
        }
        Ok(mass)
    }

    /// Removes a body with its shapes, its joints and its pieces. The slot may have been emptied along with a whole.
    pub fn remove_body(&mut self, slot: u32) {
        match self.breakables.role(slot) {
            Some(role) => self.remove_breakable(slot, role),
            None if self.bodies.get(slot).is_some() => self.remove_plain_body(slot),
            None => {}
        }
    }

    pub(super) fn remove_plain_body(&mut self, slot: u32) {
        self.actors.remove_body(slot);
        self.set_group(slot, None);
        self.set_lifetime(slot, None);
        self.clear_ignore_list(slot);
        self.remove_joints_of(slot);
        self.remove_shapes_of(slot);
        self.tombstones.bodies.insert(slot, self.next_tick, self.body_info(slot));
        if self.mirror.status(slot) == MirrorStatus::Gone {
            self.lifecycle.note_dead_freed();
        }
        self.bodies.remove(slot);
        self.push_edit(slot, EditKind::Reset, 0, Vec4::W, DVec3::ZERO);
    }

    pub fn set_body_type(&mut self, slot: u32, body_type: BodyType) -> Result<()> {
        if self.bodies[slot].body_type != body_type {
            self.check_unbreakable(slot, "a change of type")?;
        }
        for shape in self.shapes.of_body(slot) {
            _ = self.check_shape(self.shapes[shape].shape, body_type)?;
        }
        if self.bodies[slot].body_type != body_type {
            self.bodies.set_type(slot, body_type);
            self.send_type(slot);
            self.send_options(slot);
        }
        if body_type == BodyType::Static {
            self.mirror.set_velocity(slot, Axes::ALL, Vec3::ZERO, self.next_tick);
            self.mirror.set_angular_velocity(slot, Axes::ALL, Vec3::ZERO, self.next_tick);
        }
        Ok(())
    }

    /// A breakable body is enabled or disabled with all its pieces.
    pub fn set_enabled(&mut self, slot: u32, is_enabled: bool) {
        if self.bodies[slot].is_enabled == is_enabled {
            return;
        }
        let whole = self.breakables.role(slot).map_or(slot, |role| role.whole);
        for slot in self.breakables.pieces_of(whole).to_vec().into_iter().chain([whole]) {
            self.bodies.set_enabled(slot, is_enabled);
            self.send_type(slot);
        }
    }

    /// The flags that tell the GPU how a body moves.
    pub(super) fn type_flags(&self, slot: u32) -> BodyFlags {
        let body = &self.bodies[slot];
        match body.body_type {
            BodyType::Static => BodyFlags::empty(),
            _ if !body.is_enabled => BodyFlags::DISABLED,
            BodyType::Kinematic => BodyFlags::KINEMATIC,
            BodyType::Dynamic => BodyFlags::DYNAMIC,
        }
    }

    fn send_type(&mut self, slot: u32) {
        self.signal_body(slot, EditKind::Type, self.type_flags(slot).bits());
        // Only joints on a dynamic body need different colours. The type also decides which shapes may form a pair.
        self.joints.recolor_those_of(slot, &self.bodies);
        self.resend_shapes_of(slot, ProxyFlags::FRESH);
    }

    /// Sets the properties that reach the GPU in a body's `Dynamics`. Those that reach it as flags must be left as they
    /// were: `set_body_options` changes them.
    pub fn set_body_properties(&mut self, slot: u32, properties: BodyProperties) {
        self.bodies.set_properties(slot, properties);
        self.bodies.mark_stale(slot);
    }

    /// Changes the properties that reach the GPU as flags: see `BodyProperties::option_flags`.
    pub fn set_body_options(&mut self, slot: u32, change: impl FnOnce(&mut BodyProperties)) {
        let mut properties = self.bodies[slot].properties;
        change(&mut properties);
        self.bodies.set_properties(slot, properties);
        self.send_options(slot);
    }

    /// Whether a body is left out of reports. A static body never is, since mirroring it costs nothing.
    pub(super) fn is_hidden(&self, slot: u32) -> bool {
        let BodyRecord { body_type, properties, .. } = &self.bodies[slot];
        let is_wanted = properties.is_always_mirrored || (properties.is_mirrored && self.config.mirror);
        *body_type != BodyType::Static && !is_wanted
    }

    pub(super) fn option_flags(&self, slot: u32) -> BodyFlags {
        self.bodies[slot].properties.option_flags(self.is_hidden(slot))
    }

    fn update_mirror_status(&mut self, slot: u32) {
        self.mirror.set_hidden(slot, self.is_hidden(slot), self.next_tick);
        self.query_tree.invalidate_body(&self.shapes, slot);
    }

    fn send_options(&mut self, slot: u32) {
        self.update_mirror_status(slot);
        self.signal_body(slot, EditKind::Options, self.option_flags(slot).bits());
    }

    /// Tells every moving body and every joint that `WorldConfig::mirror` has changed.
    pub(in crate::model) fn apply_mirror_setting(&mut self) {
        for slot in self.bodies.slots() {
            if self.bodies[slot].body_type != BodyType::Static {
                self.send_options(slot);
            }
        }
        self.joints.restart_reports(self.next_tick);
    }

    pub fn set_streams_contacts(&mut self, slot: u32, streams_contacts: bool) {
        if self.bodies[slot].streams_contacts != streams_contacts {
            self.bodies.set_streams_contacts(slot, streams_contacts);
            self.resend_shapes_of(slot, ProxyFlags::empty());
        }
    }

    pub fn set_body_user_data(&mut self, slot: u32, user_data: u64) {
        self.bodies.set_user_data(slot, user_data);
        for shape in self.shapes.of_body(slot).collect::<Vec<_>>() {
            self.relabel(shape);
        }
    }

    pub fn set_mass_override(&mut self, slot: u32, mass: MassOverride) -> Result<()> {
        self.check_unbreakable(slot, "a change of mass")?;
        let mass = self.check_mass(mass)?;
        self.bodies.set_mass_override(slot, mass);
        Ok(())
    }

    /// The mass that a body has, or would have if it were dynamic.
    pub fn mass_of(&self, slot: u32) -> Mass {
        let body = &self.bodies[slot];
        body.mass.unwrap_or_else(|| self.total_mass(self.definitions_of_shapes(slot), body.mass_override))
    }

    fn definitions_of_shapes(&self, body: u32) -> impl Iterator<Item = &Shape> + Clone {
        self.shapes.of_body(body).map(|slot| &self.shapes[slot].shape)
    }

    /// The `Dynamics` that follow from a body's record. They match the GPU's unless the body is stale or static. An
    /// empty slot and a static body give zeros.
    pub fn gpu_dynamics(&self, slot: u32) -> Dynamics {
        match self.bodies.get(slot) {
            Some(body) if body.body_type != BodyType::Static => {
                body.properties.dynamics(self.mass_of(slot), body.reach, self.config.planar)
            }
            _ => Dynamics::default(),
        }
    }

    /// Queues an edit with a body's new `Dynamics`, if the body is stale and not static. The slot may be empty.
    pub(super) fn send_dynamics_if_stale(&mut self, slot: u32) {
        let was_stale = self.bodies.clear_stale(slot);
        if !was_stale || self.bodies[slot].body_type == BodyType::Static {
            return;
        }
        if self.bodies[slot].mass.is_none() {
            let mass = self.mass_of(slot);
            let reach = self.reach_of(self.definitions_of_shapes(slot), mass);
            self.bodies.cache_mass(slot, mass, reach);
        }
        let dynamics = self.gpu_dynamics(slot);
        self.bodies.set_tumbles(slot, dynamics.gyroscopic == 1);
        let index = self.edit_queue.push_dynamics(dynamics);
        self.push_edit(slot, EditKind::Dynamics, index, Vec4::ZERO, DVec3::ZERO);
    }
}
