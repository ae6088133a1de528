//! Sets of particles, their solver's state, and fabrics. Positions count from the cell of their set, in world axes.
//!
//! A set takes one or more steps of its own in each of the world's substeps.

use glam::{IVec3, Vec3};

use super::Subject;
use super::shared::{Atomic, shared_constants, shared_flags, shared_kind, shared_structs};
use super::stored::{stored_flags, stored_record};

pub(super) const SUBJECT: Subject = Subject {
    file: "particle",
    structs: STRUCTS,
    constants: &[constants, SetFlags::wgsl, StepFlags::wgsl, ParticleEditFlags::wgsl, StatusUpdate::wgsl],
};

/// The most sensors that count the particles of one set.
const MAX_SENSORS: u32 = 32;

shared_constants! { constants:
    /// The neighbour grid has a bucket for about each particle, and at least this many.
    MIN_GRID_BUCKETS = 16;
    /// The first word of a set's status, which is the vertex count of an indirect draw.
    VERTICES_PER_PARTICLE = 6;
    /// The word of a set's status that holds the number of particles. Renderers use the first four words as the
    /// arguments of an indirect draw, whose instance count this is.
    STATUS_COUNT = 1;
    /// The word of a set's status that holds a soft body's volume over its volume at rest, in `VOLUME_UNIT`s.
    STATUS_VOLUME = 4;
    /// The word of a set's status that holds the squared gradient of that ratio times the squared spacing, in
    /// `VOLUME_UNIT`s.
    STATUS_SLOPE = 5;
    /// The first of the words of a set's status that count the particles in each sensor.
    STATUS_SENSORS = 8;
    /// The length of a set's status, in words.
    STATUS_WORDS = STATUS_SENSORS + MAX_SENSORS;

    /// The length of a particle's list of neighbours, in texels of four neighbours each.
    NEIGHBOR_TEXELS = 8;
    /// The most contact planes that a particle meets in a substep.
    CONTACT_PLANES = 3;
    /// The number one, in the fixed point of `CouplingImpulse::load`.
    LOAD_UNIT = 1 << 10;
    /// The number one, in the fixed point of a soft body's volume.
    VOLUME_UNIT = 1 << 26;
}

shared_flags! {
    /// How a set is solved in one of its steps.
    struct SetFlags as SET {
        /// Each particle's neighbours are searched for.
        SEARCHED,
        /// The particles are worked on in the order of the set's grid.
        SORTED,
        /// The particles push bodies.
        PUSHES,
        /// The air drags on the particles.
        IN_AIR,
        /// The step is the first of its tick.
        STARTS_TICK,
        /// The particles stay in the plane z = 0.
        PLANAR,
    }
}

shared_flags! {
    /// Where an iteration of a set's solver stands. The kernel gets these as `launch.index`.
    struct StepFlags as STEP {
        /// The iteration is the first of its step.
        BEGINS,
        /// The iteration ends its step, and another step follows in this substep.
        CONTINUES,
    }
}

shared_flags! {
    /// What a `ParticleEdit` does.
    struct ParticleEditFlags as PARTICLE {
        /// The edit sets the position.
        MOVED,
        /// The edit sets the velocity.
        VELOCITY_SET,
        /// The edit removes the particle.
        REMOVED,
    }
}

shared_kind! {
    /// How a dispatch brings a set's status up to date. Each also clears the sums of a soft body's volume.
    enum StatusUpdate as STATUS_UPDATE {
        /// Adds the tick's new particles to the count, and clears the sensors' counts.
        Births,
        /// Sets the count to the number of particles that live.
        Survivors,
        /// Leaves the counts as they are.
        Nothing,
    }
}

shared_structs! { STRUCTS:
    /// A particle. [`ParticlesRef::buffers`](crate::ParticlesRef::buffers) offers these to renderers, so the layout
    /// must not change.
    struct Particle {
        /// The position, in m.
        position: Vec3,
        /// The mass, in kg.
        mass: f32,
        /// The velocity, in m/s.
        velocity: Vec3,
        /// The time that the particle has left, in s.
        life: f32,
        /// The particle's id. Ids rise along a set's array.
        id: u32,
        /// One once the particle has been clear of the others. Until then it parts from them gently.
        is_settled: u32,
        /// The user's own 64 bits.
        user_data: [u32; 2],
    }

    /// A set's parameters for one of its steps.
    struct SetParams {
        /// The cell that the set's positions count from.
        cell: IVec3,
        /// How the set is solved.
        flags: SetFlags,
        /// The velocity of the air, in m/s.
        wind: Vec3,
        /// Twice a particle's radius, in m.
        spacing: f32,
        /// The acceleration of gravity, in m/s².
        gravity: Vec3,
        /// What a fluid's smoothing kernel sums to over a lattice of particles at rest. It is a pure number.
        rest_density: f32,
        /// The length of the step, in s.
        step: f32,
        /// The time from the start of the substep to the end of the step, in s.
        elapsed: f32,
        /// The time from the end of the step to the end of the tick, in s.
        time_left: f32,
        /// The distance within which particles are neighbours, which is also the width of the grid's cells, in m.
        range: f32,
        /// The coefficient of friction.
        friction: f32,
        /// The coefficient of restitution against shapes.
        restitution: f32,
        /// The fraction of a difference in velocity that a step evens out, between neighbours of weight one.
        viscosity: f32,
        /// The greatest pull between two particles, in N.
        attraction: f32,
        /// The least mass of any of the particles, in kg.
        lightest: f32,
        /// The share of a field's impulse or drag that falls on a unit of area, in 1/m².
        exposure: f32,
        /// The volume of a soft body at rest, in m³, or 0 for any other set.
        volume: f32,
        /// A bound on the number of particles.
        bound: u32,
        /// The collision categories that the particles are in, as bits.
        category: u32,
        /// The collision categories that the particles meet, as bits.
        mask: u32,
        /// The number of fields that act on the set in this tick.
        fields: u32,
        /// The number of sensors that count the set's particles.
        sensors: u32,
        /// The number of new particles that the host uploaded for this tick.
        uploaded: u32,
        /// The number of new particles in this tick: those that were uploaded and those that emitters give.
        spawned: u32,
        /// The number of `ParticleEdit`s in this tick.
        edits: u32,
        /// The world of a batch that the set is in.
        world: u32,
    }

    /// A particle's position while its set is solved.
    struct ParticlePosition {
        /// Where the particle would be after this step if nothing corrected it, in m.
        position: Vec3,
        /// The multiplier of a fluid's density constraint. It is negated while the particle is compressed and it or a
        /// neighbour has not settled: see `Particle::is_settled`.
        pressure: f32,
    }

    /// A particle's velocity while its set is solved.
    struct ParticleVelocity {
        /// The velocity, in m/s.
        velocity: Vec3,
        /// The mass, in kg. It is negated until the particle has settled: see `Particle::is_settled`.
        mass: f32,
    }

    /// One texel of a particle's list of neighbours.
    struct Neighbors {
        /// The neighbours' slots. The particle's own slot fills the texel in which the list ends.
        slots: [u32; 4],
    }

    /// A plane that stands for a shape near a particle through a substep.
    struct ContactPlane {
        /// The unit normal in octahedral form, as two signed 16-bit numbers.
        normal: u32,
        /// The plane's distance from the set's origin along the normal, in m. It is `-FAR` if there is no plane.
        offset: f32,
        /// The slot of the body that the plane moves with, or `NONE` if it stands still.
        body: u32,
        /// The coefficient of friction between the particle and the shape.
        friction: f32,
    }

    /// The particles that an emitter gives in one tick.
    struct EmitterBatch {
        /// The particle that the others are made from. It is at the emitter's centre, and has the first id.
        template_particle: Particle,
        /// The unit normal of the disc that the particles come out of.
        axis: Vec3,
        /// The radius of the disc, in m.
        radius: f32,
        /// The greatest random change to each component of a particle's velocity, in m/s.
        spread: f32,
        /// The number of particles to give.
        count: u32,
        /// The number of particles that the emitter has given before.
        emitted: u32,
        .._end,
    }

    /// A change to one particle.
    struct ParticleEdit {
        /// The new position, in m.
        position: Vec3,
        /// The particle's id.
        id: u32,
        /// The new velocity, in m/s.
        velocity: Vec3,
        /// What the edit does.
        flags: ParticleEditFlags,
    }

    /// How one particle of a fabric is tied to the others and to pins.
    struct FabricVertex {
        /// The position in the fabric's shape at rest, in m.
        rest: Vec3,
        /// The area that air and fields act on, in m².
        area: f32,
        /// The index of the vertex's first link.
        first_link: u32,
        /// The index at which the vertex's links end, and the triangles that it is a corner of start.
        first_corner: u32,
        /// The index at which those triangles end.
        end: u32,
        /// The index of the pin that holds the vertex, or `NONE`.
        pin: u32,
        /// The index of the pin that the vertex is tethered to, or `NONE`.
        tether_pin: u32,
        /// The greatest distance from that pin, in m.
        tether: f32,
        .._end,
    }

    /// A link from a fabric vertex to another, or a triangle that the vertex makes with two others.
    struct FabricLink {
        /// The vertex at the other end of a link, or the second corner of a triangle.
        other: u32,
        /// The third corner of a triangle.
        third: u32,
        /// A link's length at rest, in m.
        length: f32,
        /// A link's compliance, in m/N.
        compliance: f32,
        /// A link's inverse effective mass, in 1/kg. Each of its two particles has its mass split among its links.
        response: f32,
    }

    /// A point that holds a vertex of a fabric.
    struct Pin {
        /// The point, in m: in its body's frame, or where it is as the tick ends if it has no body.
        point: Vec3,
        /// The slot of the pin's body, or `NONE`.
        body: u32,
        /// The velocity of a pin that has no body, in m/s.
        velocity: Vec3,
        /// One while the pin holds its vertex.
        is_active: u32,
    }

    /// What particles have done to a body in a substep, in world axes.
    struct CouplingImpulse {
        /// The change to the body's linear velocity, in m/s.
        linear: Vec3,
        /// The mass of the particles that press on the body over its own effective mass, in `LOAD_UNIT`s.
        load: Atomic,
        /// The change to the body's angular velocity, in rad/s.
        angular: Vec3,
        .._angular,
    }
}

stored_flags! {
    ParticleEditFlags {
        "moved" => MOVED,
        "thrown" => VELOCITY_SET,
        "removed" => REMOVED,
    }
}

stored_record! {
    Particle {
        "id" => id: u32,
        "position" => position: Vec3,
        "velocity" => velocity: Vec3,
        "mass" => mass: f32,
        "life" => life: f32,
        "is_settled" => is_settled: u32,
        "user_data" => user_data: [u32; 2],
    }
}

stored_record! {
    EmitterBatch {
        "template_particle" => template_particle: Particle,
        "axis" => axis: Vec3,
        "radius" => radius: f32,
        "spread" => spread: f32,
        "emitted" => emitted: u32,
    }
    derived { count, _end }
}

stored_record! {
    ParticleEdit {
        "id" => id: u32,
        "flags" => flags: ParticleEditFlags,
        "position" => position: Vec3,
        "velocity" => velocity: Vec3,
    }
}
