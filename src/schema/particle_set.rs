//! Sets of particles, and the pools in which several sets share their dispatches.

use glam::{IVec3, Vec3};

use super::shared::{Array, Atomic, Word, shared_constants, shared_flags, shared_kind, shared_structs};
use super::stored::stored_record;
use super::{Particle, Subject};

pub(super) const SUBJECT: Subject = Subject {
    file: "particle",
    structs: STRUCTS,
    constants: &[constants, SetFlags::wgsl, MatterKind::wgsl, StatusUpdate::wgsl],
};

shared_constants! { constants:
    /// A set's grid has a bucket for about each particle, and at least this many. A set has as many slots at least.
    MIN_GRID_BUCKETS = 128;
    /// The vertex count of the indirect draw of a set.
    VERTICES_PER_PARTICLE = 6;
    /// The most sensors that count the particles of one set.
    MAX_SENSORS = 32;
    /// How often a set can halve the time between two searches for neighbours.
    SEARCH_HALVINGS = 4;
    /// The number one, in the fixed point of `SetSurvey::compression`.
    COMPRESSION_UNIT = 1 << 16;
    /// The length of `SetSurvey::bounds`.
    BOUNDS_WORDS = 7;
}

shared_kind! {
    /// Which constraints act between the particles of a set.
    enum MatterKind as MATTER {
        /// Pressure, viscosity and surface tension.
        Fluid: [is_sorted],
        /// Contacts with friction and cohesion.
        Grains: [is_sorted],
        /// None.
        Debris,
        /// Links, hinges and pins.
        Fabric,
    }
    properties {
        /// Whether the particles' slots are in the order of the grid.
        is_sorted,
    }
}

shared_flags! {
    /// How a set is solved in a substep.
    struct SetFlags as SET {
        /// Each particle lists its neighbours in its own set.
        SEARCHED,
        /// Particles of other sets look for this set's in its grid.
        OBSTACLE,
        /// The set is sorted by its grid in this substep. Only the GPU sets this.
        BINNING,
        /// The particles push bodies.
        PUSHES,
        /// The air drags on the particles.
        IN_AIR,
        /// The particles stay in the plane z = 0.
        PLANAR,
        /// A fluid's viscosity or its surface tension is so strong that it acts in every step, and not once a tick.
        VISCOUS,
        /// The fluid's lift on bodies is held to Archimedes' principle while it rests.
        BUOYS,
        /// The set is a fabric with triangles.
        TRIANGLES,
        /// The fabric has a pin that holds.
        PINNED,
        /// The fabric goes back to its shape at rest in this tick.
        RESET,
        /// The host moves the fabric as a whole in this tick.
        MOVED,
    }
}

shared_kind! {
    /// How a dispatch brings the count of each set's particles up to date.
    enum StatusUpdate as STATUS_UPDATE {
        /// Adds the tick's new particles to the count.
        Births,
        /// Sets the count to the number of particles that live.
        Survivors,
        /// Leaves the count as it is.
        Nothing,
    }
}

shared_structs! { STRUCTS:
    /// What the host tells the kernels of a pool in a tick.
    struct PoolParams {
        /// The number of sets.
        sets: u32,
        /// The number of slots up to the last that may hold a particle or stand for a bucket.
        slots: u32,
        /// The number of slots that there is room for.
        capacity: u32,
        /// A row of the texture of neighbours holds two to this power of texels.
        list_row_bits: u32,
        /// The number of particles that the host and the emitters add.
        spawned: u32,
        /// The number of `ParticleEdit`s.
        edits: u32,
        /// The number of triangles of all the fabrics.
        triangles: u32,
        /// The number of their hinges.
        hinges: u32,
    }

    /// What a pool has to do in a substep, as the GPU has decided.
    struct PoolPlan {
        /// The number of keys to sort, which is zero unless some set is binned. The sort reads this word.
        sorted_slots: u32,
        /// The most passes that any set makes.
        passes: u32,
        /// This makes the size that of a uniform.
        unused: [u32; 2],
    }

    /// What the host says about the user's passes over one set.
    struct PassRequest {
        /// What a new particle is made from. It has the first id.
        template_particle: Particle,
        /// The index of the set in its pool.
        set_index: u32,
        /// The number of births that there is room for.
        birth_room: u32,
        .._end,
    }

    /// What nearly every kernel needs to know of a particle's set.
    struct SetHead {
        /// The set's first slot in its pool.
        first_slot: u32,
        /// The number of its particles. The GPU fills this in.
        population: u32,
        /// What the set is made of.
        kind: Word<MatterKind>,
        /// How it is solved.
        flags: SetFlags,
        /// Twice a particle's radius, in m.
        spacing: f32,
        /// The length of a step, in s. The GPU fills this in.
        step: f32,
        /// The number of passes in a substep, which is zero while the set sleeps. The GPU fills this in.
        passes: u32,
        /// The number of passes in a step.
        iterations: u32,
    }

    /// A rotation about a set's origin, followed by a translation.
    struct RigidMotion {
        /// The rotation.
        rotation: [f32; 4],
        /// The translation, in m.
        translation: Vec3,
        .._end,
    }

    /// A set's parameters. The members that a kernel reads together share a texel.
    struct SetParams {
        /// The most used of them.
        head: SetHead,
        /// The acceleration of gravity, in m/s².
        gravity: Vec3,
        /// The coefficient of friction.
        friction: f32,
        /// The cell that the set's positions count from.
        cell: IVec3,
        /// The index of the substep. The GPU fills this in.
        substep: u32,
        /// The factor on a fluid's pressure, up to one. The GPU fills this in.
        stiffness: f32,
        /// The least mass of any of the particles, in kg. In a fabric they all have it.
        lightest: f32,
        /// What a fluid's smoothing kernel sums to over a lattice of particles at rest. It is a pure number.
        rest_density: f32,
        /// The coefficient of restitution against shapes.
        restitution: f32,
        /// The distance within which particles of the set are neighbours, in m.
        range: f32,
        /// The width of the grid's cells, which is at least the range, in m.
        cell_width: f32,
        /// Half the time to the next search for neighbours, in s. The GPU fills this in.
        lead_time: f32,
        /// The number of the set's slots.
        slots: u32,
        /// The velocity of the air, in m/s.
        wind: Vec3,
        /// The share of a field's impulse or drag that falls on a unit of area, in 1/m².
        exposure: f32,
        /// The rate at which viscosity evens out the velocities of neighbours of weight one, in 1/s.
        viscosity: f32,
        /// The greatest pull between two particles, in N.
        attraction: f32,
        /// The volume of a soft body at rest, in m³, or 0 for any other set.
        volume: f32,
        /// The mass of the densest fluid that the set meets which would fill a particle's cube, in kg.
        displaced_mass: f32,
        /// The collision categories that the particles are in, as bits.
        category: u32,
        /// The collision categories that the particles meet, as bits.
        mask: u32,
        /// The world of a batch that the set is in.
        world: u32,
        /// A hash of the settings whose change has to wake the set.
        conditions: u32,
        /// The first of the set's fields in the pool's list, and the end of them.
        fields: [u32; 2],
        /// The same for the sensors that count its particles.
        sensors: [u32; 2],
        /// The same for its pins.
        pins: [u32; 2],
        /// The same for the sets whose particles or triangles its own particles look for.
        partners: [u32; 2],
        /// The fewest steps that the set takes in a substep.
        min_steps: u32,
        /// The most.
        max_steps: u32,
        /// The index of the first set of its family: the sets that meet it, those that meet them, and so on.
        family: u32,
        /// The pin whose body the fabric goes along with, or `NONE`.
        carrier_pin: u32,
        /// The index of the fabric's first link in the pool's list.
        first_strand: u32,
        /// The index of the first of its bits among the pool's tears.
        first_tear_bit: u32,
        /// The number of its links and corners. Their bits are followed by one for each particle.
        strands: u32,
        /// The strain past which a link tears, or zero if none does.
        tear_strain: f32,
        /// The length of the fabric's longest link along an edge, in m.
        longest_edge: f32,
        /// The first of the set's new particles among those that `PoolParams::spawned` counts.
        first_spawn: u32,
        /// The index of its first particle among those that the host has uploaded.
        first_given: u32,
        /// The index of its first `EmitterBatch`.
        first_batch: u32,
        /// The number of new particles that the host has uploaded.
        uploaded: u32,
        /// The number that the emitters give.
        emitted: u32,
        /// The number that the user's passes have room to give.
        birth_room: u32,
        /// The steps that the depth of the uploaded fluid needs.
        given_steps: f32,
        /// How the host moves a fabric in this tick.
        motion: RigidMotion,
    }

    /// What a set keeps from one tick to the next, apart from its particles.
    struct SetMemory {
        /// The pose of the body that a fabric goes along with, as the last tick left it.
        carrier_pose: RigidMotion,
        /// Its pose when it first carried the fabric.
        first_carrier_pose: RigidMotion,
        /// One more than the slot of the body that those two were noted of, or zero.
        known_carrier: u32,
        /// One if every particle has been slow for long enough to sleep.
        is_calm: u32,
        /// A hash of all that was near a calm set in the last tick.
        surroundings: u32,
        /// The steps that a fluid needs in a substep to keep its volume, with a fraction.
        needed_steps: f32,
        /// The mean compression of a fluid's particles, smoothed over time.
        compression: f32,
        /// The fraction of its pressure that a fluid goes without in the next tick, because it is expanding.
        easing: f32,
        /// The time for which a calm set has had nothing change round it, in s.
        quiet_time: f32,
        /// One while the body that a fabric goes along with is disabled, and two in the tick in which it comes back.
        carrier_absence: u32,
    }

    /// A set's counts and memory. Its size is a multiple of 256 bytes, so that each can be bound by itself.
    struct SetStatus {
        /// The arguments of an indirect draw. The second is the number of particles.
        draw: [u32; 4],
        /// What the set keeps.
        memory: SetMemory,
        /// The number of particles in each sensor.
        sensors: [Atomic; MAX_SENSORS as usize],
        /// This fills the struct up.
        unused: [u32; 4],
    }

    /// What a set's particles tell the kernels that decide for the whole set. It is all zero between two ticks.
    struct SetSurvey {
        /// For each halving of the time between two searches, the number of particles that need just that one.
        fast: [Atomic; SEARCH_HALVINGS as usize],
        /// The sum of the hashes of what is near each particle of a calm set.
        surroundings: Atomic,
        /// One if something is about to disturb a calm set.
        is_disturbed: Atomic,
        /// One if a particle has not been slow for long enough, as the tick ends.
        is_restless: Atomic,
        /// In the first set of a family, the steps that the family takes in a substep.
        family_steps: Atomic,
        /// In the first set of a family, one if the family is awake.
        is_family_awake: Atomic,
        /// The sum of the compressions of some of a fluid's particles, in `COMPRESSION_UNIT`s. The first is from
        /// the first pass of the tick, and the second from the last.
        compressions: [Atomic; 2],
        /// The number of those particles.
        samples: Atomic,
        /// The bounds of an obstacle in this substep, as `SetBounds` has them.
        bounds: [Atomic; BOUNDS_WORDS as usize],
    }

    /// `SetSurvey`, for a kernel that only reads the bounds.
    struct SetBounds {
        /// The other members.
        others: [u32; 12] as Array<u32, 12>,
        /// The highest coordinates of any particle, in m, as `ordered_bits` gives them.
        upper: [u32; 3] as Array<u32, 3>,
        /// The same for the negated coordinates.
        negated_lower: [u32; 3] as Array<u32, 3>,
        /// The same for the speed, in m/s.
        top_speed: u32,
    }
}

const _: () = assert!(size_of::<SetStatus>() == 256 && size_of::<SetSurvey>() == size_of::<SetBounds>());

stored_record! {
    RigidMotion {
        "rotation" => rotation: [f32; 4],
        "translation" => translation: Vec3,
    }
    derived { _end }
}

stored_record! {
    SetMemory {
        "carrier_pose" => carrier_pose: RigidMotion,
        "first_carrier_pose" => first_carrier_pose: RigidMotion,
        "known_carrier" => known_carrier: u32,
        "is_calm" => is_calm: u32,
        "surroundings" => surroundings: u32,
        "needed_steps" => needed_steps: f32,
        "compression" => compression: f32,
        "easing" => easing: f32,
        "quiet_time" => quiet_time: f32,
        "carrier_absence" => carrier_absence: u32,
    }
}
