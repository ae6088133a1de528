//! Adding, changing and removing bodies. Input is checked first, so that a change cannot fail halfway.

use glam::{DVec3, Vec3, Vec4};

use super::shape_list::ShapeList;
use super::{Body, BodyType, MirrorStatus, Model, Traits};
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GroupId};
use crate::base::math::Axes;
use crate::schema::{self, BodyFlags, Dynamics, Edit, EditKind};
use crate::shape::{Mass, MassOverride};

#[derive(Clone)]
pub struct BodyRecord {
    pub body_type: BodyType,
    pub traits: Traits,
    pub mass_override: MassOverride,
    pub user_data: u64,
    pub shapes: ShapeList,
    pub is_enabled: bool,
    pub streams_contacts: bool,
    pub group: Option<GroupId>,
    /// The tick in which its lifetime ends.
    pub expiry: Option<u64>,
    /// None when its shapes have changed since it was last worked out.
    pub mass: Option<Mass>,
    /// From its centre of mass to its furthest point, as of then.
    pub reach: f32,
    /// Whether the GPU's dynamics are out of date, with no edit queued to mend that.
    pub is_stale: bool,
    /// Whether those that were last sent have a gyroscopic torque.
    pub tumbles: bool,
}

impl Model {
    pub fn check_body(&self, mut body: Body) -> Result<Body> {
        let plane = self.cells.plane;
        body.pose = crate::base::math::Pose::new(
            self.cells.place("position", body.pose.position)?,
            plane.rotation(body.pose.rotation)?,
        );
        for (name, value) in [("velocity", body.velocity), ("angular_velocity", body.angular_velocity)] {
            if check::finite(name, value)? != Vec3::ZERO && body.body_type == BodyType::Static {
                return Err(check::invalid(name, value.to_array(), "zero for a static body: make it kinematic"));
            }
        }
        (body.velocity, body.angular_velocity) =
            (plane.vector("velocity", body.velocity)?, plane.spin("angular_velocity", body.angular_velocity)?);
        self.check_traits(body.traits)?;
        body.mass = self.check_mass(body.mass)?;
        check::not_negative("lifetime", body.lifetime.unwrap_or(0.0))?;
        body.group.map(|group| self.filters.groups.slot_of(group)).transpose()?;
        for shape in &mut body.shapes {
            *shape = self.check_shape(*shape, body.body_type)?;
        }
        Ok(body)
    }

    pub fn check_traits(&self, traits: Traits) -> Result<Traits> {
        traits
            .check()
            .and(self.cells.plane.vector("force", traits.force))
            .and(self.cells.plane.spin("torque", traits.torque))
            .map(|_| traits)
    }

    pub fn check_mass(&self, mass: MassOverride) -> Result<MassOverride> {
        let center =
            mass.check()?.center.map(|center| self.cells.plane.vector("center_of_mass", center)).transpose()?;
        Ok(MassOverride { center, ..mass })
    }

    pub fn add_body(&mut self, body: Body) -> BodyId {
        let id = self.bodies.insert_in(
            self.selected,
            BodyRecord {
                body_type: body.body_type,
                traits: body.traits,
                mass_override: body.mass,
                user_data: body.user_data,
                shapes: ShapeList::EMPTY,
                is_enabled: body.is_enabled,
                streams_contacts: body.streams_contacts,
                group: None,
                expiry: None,
                mass: None,
                reach: 0.0,
                is_stale: false,
                tumbles: false,
            },
        );
        let slot = id.index();
        self.tally.count_body(&self.bodies[slot], 1);
        self.mirror.spawn(slot, &body, self.next_tick);
        self.playback.spawn(slot, body.pose, self.next_tick);
        self.set_group(slot, body.group);
        self.set_lifetime(slot, body.lifetime);
        let flags = BodyFlags::EXISTS | self.type_flags(slot) | self.review_options(slot);
        self.queue(slot, EditKind::Reset, flags.bits(), body.pose.rotation.into(), body.pose.position);
        self.mark_stale(slot);
        for shape in body.shapes {
            self.add_shape(slot, shape);
        }
        for (kind, value) in [(EditKind::Velocity, body.velocity), (EditKind::Spin, body.angular_velocity)] {
            if value != Vec3::ZERO {
                self.edit(slot, kind, Axes::ALL.0, value.extend(0.0), DVec3::ZERO);
            }
        }
        if body.is_asleep {
            self.order_sleep(slot, BodyFlags::READY_TO_SLEEP);
        }
        id
    }

    pub fn remove_body(&mut self, slot: u32) {
        self.set_group(slot, None);
        self.set_lifetime(slot, None);
        self.forget_ignored(slot);
        self.remove_joints_of(slot);
        let mut shapes = std::mem::replace(&mut self.bodies[slot].shapes, ShapeList::EMPTY);
        while let Some(shape) = shapes.pop_front(&self.shapes) {
            self.forget_shape(shape);
        }
        self.bury_body(slot);
        self.lifecycle.dead_bodies -= usize::from(self.mirror_status_of(slot) == MirrorStatus::Gone);
        let record = self.bodies.remove(slot);
        self.tally.count_body(&record, -1);
        self.queue(slot, EditKind::Reset, 0, Vec4::W, DVec3::ZERO);
    }

    /// Holds a body still for the next tick, ready to sleep at its end.
    pub fn order_sleep(&mut self, slot: u32, flags: BodyFlags) {
        self.signal(slot, EditKind::Sleep, flags.bits());
        self.changes.has_drowsy = true;
    }

    /// Queues an edit, after the dynamics that it has to see.
    pub fn edit(&mut self, slot: u32, kind: EditKind, argument: u32, vector: Vec4, position: DVec3) {
        if kind.wakes_body() && self.bodies[slot].body_type != BodyType::Dynamic {
            self.joints.stir(slot);
        }
        self.send_dynamics(slot);
        self.queue(slot, kind, argument, vector, position);
    }

    pub(super) fn queue(&mut self, body: u32, kind: EditKind, argument: u32, vector: Vec4, position: DVec3) {
        let (cell, offset) = self.cells.split(position);
        let kind = Edit::pack(kind, argument);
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
        let of_shapes = || Mass::total(self.shapes_of(slot).map(|shape| self.mass_of_shape(shape)));
        record.mass.unwrap_or_else(|| of_shapes().overridden(record.mass_override))
    }

    /// What the GPU has of a body that has not changed since it was last sent, and was not static then.
    pub fn gpu_dynamics(&self, slot: u32) -> Dynamics {
        let record = self.bodies.get(slot).filter(|record| record.body_type != BodyType::Static);
        record.map_or_else(Dynamics::default, |record| dynamics(record, self.mass_of(slot), self.config.planar))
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
        if self.bodies[slot].mass.replace(mass).is_none() {
            let reaches = self.shapes_of(slot).map(|shape| self.reach_of_shape(shape, mass.center.as_vec3()));
            self.bodies[slot].reach = reaches.fold(0.0, f32::max);
        }
        let dynamics = dynamics(&self.bodies[slot], mass, self.config.planar);
        self.recount_body(slot, |body| body.tumbles = dynamics.gyroscopic == 1);
        // Bodies added in bulk are mostly alike.
        if self.changes.dynamics.last() != Some(&dynamics) {
            self.changes.dynamics.push(dynamics);
        }
        self.queue(slot, EditKind::Dynamics, self.changes.dynamics.len() as u32 - 1, Vec4::ZERO, DVec3::ZERO);
    }
}

/// Raises the moment of inertia about a needle's long axis to a share of its other moments.
///
/// With the true moment, one substep of friction spins a needle to many times the cap, and the cap then takes away its
/// toppling along with that spin. The solver's `f32` tensor in world axes could not hold such a ratio either. Moments that
/// were overridden to be vast, to keep a body upright, do not count for more than its whole mass would at its reach.
fn with_bounded_slenderness(inverse_moments: Vec3, inverse_moment_at_reach: f32) -> Vec3 {
    const GREATEST_RATIO: f32 = 3e4;
    inverse_moments.min(Vec3::splat(GREATEST_RATIO * inverse_moments.min_element().max(inverse_moment_at_reach)))
}

fn dynamics(BodyRecord { traits, reach, .. }: &BodyRecord, mass: Mass, is_planar: bool) -> Dynamics {
    let (no_moving, no_turning) = if is_planar { (Axes::Z, Axes::X | Axes::Y) } else { (Axes::NONE, Axes::NONE) };
    let (no_moving, no_turning) = (no_moving | traits.locked_translation, no_turning | traits.locked_rotation);
    let (inverse_mass, principal_axes, mut inverse_moments) = mass.inverse();
    if no_turning == Axes::NONE {
        inverse_moments = with_bounded_slenderness(inverse_moments, inverse_mass / (reach * reach));
    }
    Dynamics {
        center: mass.center.as_vec3(),
        inverse_mass,
        principal_axes: principal_axes.to_array(),
        inverse_moments,
        locks: no_moving.0 | no_turning.0 << 3,
        force: traits.force,
        gravity_scale: traits.gravity_scale,
        torque: traits.torque,
        // A ball or a cube has no gyroscopic torque to work out.
        gyroscopic: u32::from(
            inverse_moments.min_element() < inverse_moments.max_element()
                && traits.gyroscopic
                && no_turning == Axes::NONE,
        ),
        linear_damping: traits.linear_damping,
        angular_damping: traits.angular_damping,
        max_speed: traits.max_speed.unwrap_or(f32::MAX),
        max_spin: traits.max_angular_speed.unwrap_or(f32::MAX),
        // A body with no shapes has to stop turning too.
        reach: if *reach > 0.0 { *reach } else { 1.0 },
        sleep_speed: traits.sleep_threshold.unwrap_or(-1.0),
        spins_fast: traits.spins_fast.into(),
        ..Dynamics::default()
    }
}
