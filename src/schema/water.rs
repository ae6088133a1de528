//! Water fields, and what they find out about the bodies in them.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_structs};

pub(super) const SUBJECT: Subject = Subject { file: "water", structs: STRUCTS, constants: &[constants] };

shared_constants! { constants:
    /// The number one, in the fixed point of `Immersion`.
    IMMERSION_UNIT = 1 << 26;
}

shared_structs! { STRUCTS:
    /// A box of water. Its waves have one component each of the vectors that describe them.
    struct WaterBox {
        /// The cell of the box's centre.
        cell: IVec3,
        /// The slot of its field, or `NONE` if this only fills a row of the list.
        field: u32,
        /// The offset of the centre from its cell, in m.
        offset: Vec3,
        /// The collision categories that it acts on, as bits.
        mask: u32,
        /// The rotation from the box's frame to world axes.
        rotation: [f32; 4],
        /// Half the size of the box, in m.
        extent: Vec3,
        /// How far the surface can rise over the box, in m.
        highest_crest: f32,
        /// The water's velocity, in m/s.
        current: Vec3,
        /// The linear drag, in 1/s.
        linear_drag: f32,
        /// The acceleration of gravity in its world, in m/s².
        gravity: Vec3,
        /// The coefficient of the quadratic drag.
        drag_coefficient: f32,
        /// The waves' amplitudes, in m.
        amplitudes: [f32; 4],
        /// The angles that they advance by along the box's x, in rad/m.
        along_x: [f32; 4],
        /// The same along its z.
        along_z: [f32; 4],
        /// The angles that they fall back by in time, in rad/s.
        frequencies: [f32; 4],
        /// Their angles at the centre at time zero, in units of which a turn has 2³².
        phases: [u32; 4],
        /// What each tick adds to those.
        phase_steps: [u32; 4],
        /// The density, in kg/m³.
        density: f32,
        /// The greatest density of any water in its world, in kg/m³.
        greatest_density: f32,
        /// A hash of the field's id, which differs from that of a later field in its slot. It is never under two.
        identity: u32,
        .._end,
    }

    /// What a body's shapes add up of the water round them. The lengths are fractions of the body's reach, in
    /// `IMMERSION_UNIT`s. Those sums are zero between two ticks. The other members are for after the solver.
    struct Immersion {
        /// The submerged volume, with each part weighted by its density over `WaterBox::greatest_density`.
        displacement: Atomic,
        /// Its moment about the centre of mass.
        moment: [Atomic; 3],
        /// The area that the surface cuts out of the shapes, weighted in the same way.
        waterplane: Atomic,
        /// The submerged volume.
        submerged: Atomic,
        /// The volume of all the shapes.
        volume: Atomic,
        /// One more than the last index in the list of any water that the body is in.
        water: Atomic,
        /// The velocity that buoyancy adds to it in the tick, beyond its weight, in m/s.
        gain: Vec3,
        /// The most that this may make its speed in that direction, in m/s.
        top_speed: f32,
        /// The slot of the field that the body is in, or `NONE`.
        field: u32,
        /// That field's `WaterBox::identity`, or one.
        identity: u32,
        /// This fills the struct up.
        spare: [u32; 2],
    }

    /// The water that a body is in. It is reported whenever the host may not know it.
    struct WaterReport {
        /// The body's slot.
        body: u32,
        /// The field's slot, or `NONE`.
        field: u32,
    }
}
