//! Particles, the ways in which they are made and edited, and their solver's state.
//!
//! Positions count from the cell of their set, in world axes. A set takes one or more steps of its own in each of the
//! world's substeps.

use glam::Vec3;

use super::Subject;
use super::shared::{Array, Atomic, shared_constants, shared_flags, shared_structs};
use super::stored::{stored_flags, stored_record};
use crate::gpu::Storage;

pub(super) const SUBJECT: Subject =
    Subject { file: "particle", structs: STRUCTS, constants: &[constants, ParticleEditFlags::wgsl] };

/// The arrays of a pool of particles that shaders reach through accessors, as they do columns. Any other is declared as
/// a plain buffer or texture.
pub const PARTICLE_ARRAYS: [(&str, Storage); 4] = [
    ("states", Storage::Coalesced),
    ("notes", Storage::Coalesced),
    ("binned", Storage::TextureOnSoftware),
    ("neighbors", Storage::WideTexture),
];

shared_constants! { constants:
    /// The length of a particle's list of neighbours, in texels of four neighbours each.
    NEIGHBOR_TEXELS = 8;
    /// The length of a particle's list of the loose particles of other sets that it meets, in texels of four each.
    MEETING_TEXELS = 6;
    /// The most contact planes that a particle meets in a substep.
    CONTACT_PLANES = 3;
    /// The most triangles of other sets that a particle meets in a substep.
    MET_TRIANGLES = 3;
    /// The number one, in steps of `CouplingImpulse::load`.
    LOAD_UNIT = 1 << 10;
    /// What each of those steps adds to the word.
    LOAD_STEP = 2;
    /// The bit of that word which marks a body as coupled although its load has come to no step.
    LOAD_MARK = 1;
    /// The number one, in the fixed point of a soft body's volume.
    VOLUME_UNIT = 1 << 26;
    /// The number one, in the fixed point of `PushSums`, of `Wetting` and of `CouplingImpulse::from_fluids`.
    PUSH_UNIT = 1 << 24;
    /// The bit of `Particle::rest` that is set once the particle has been clear of the others.
    REST_SETTLED = 1;
    /// What each tick in which a particle is slow adds to `Particle::rest`.
    REST_ONE_TICK = 2;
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
        /// `REST_SETTLED`, without which the particle parts from the others gently, plus the ticks for which it has
        /// been slow.
        rest: u32,
        /// The user's own 64 bits.
        user_data: [u32; 2],
    }

    /// A particle's position while its set is solved.
    struct ParticlePosition {
        /// Where the particle would be after this step if nothing corrected it, in m.
        position: Vec3,
        /// One, or minus one until the particle has settled: see `Particle::rest`.
        settled_sign: f32,
    }

    /// A particle's velocity while its set is solved.
    struct ParticleVelocity {
        /// The velocity, in m/s.
        velocity: Vec3,
        /// The mass, in kg. It is negated until the particle has settled: see `Particle::rest`.
        mass: f32,
    }

    /// What a particle's neighbours read of it while its set is solved.
    struct ParticleState {
        /// Its position.
        place: ParticlePosition,
        /// Its velocity.
        motion: ParticleVelocity,
        /// A fluid's position again with its pressure, a grain's shear displacement, or a fabric's normal with the
        /// length of its volume's gradient.
        extra: [f32; 4],
    }

    /// What the constraints within its set do to a particle in one pass.
    struct ParticleCorrection {
        /// How far they move it, in m.
        displacement: Vec3,
        /// Two if the particle has not settled, one if only a neighbour has not, and otherwise zero.
        unrest: u32,
    }

    /// A particle as a substep began.
    struct SubstepStart {
        /// Its position, in m.
        position: Vec3,
        /// How far it has searched for shapes, in m.
        reach: f32,
    }

    /// What a particle carries through a tick.
    struct ParticleLedger {
        /// Its place in the pool's `particles`.
        index: u32,
        /// How far every shape is known to be, in m.
        clearance: f32,
        /// Its mass, in kg.
        mass: f32,
        /// One if it has been slow for so long that it keeps no body awake.
        is_resting: u32,
    }

    /// What only a particle itself reads while its set is solved.
    struct ParticleNotes {
        /// The correction of this pass.
        correction: ParticleCorrection,
        /// The start of this substep.
        start: SubstepStart,
        /// The rest.
        ledger: ParticleLedger,
    }

    /// A particle at its rank in the order of the grid.
    struct BinnedParticle {
        /// Where it is expected to be half way to the next search, in m.
        position: Vec3,
        /// Its slot.
        slot: u32,
    }

    /// What many invocations add up for one particle, in fixed point. `PushTotals` describes the members.
    struct PushSums {
        displacement: [Atomic; 3],
        contacts: Atomic,
        density: Atomic,
        lift: Atomic,
        pressing: Atomic,
        volume: Atomic,
        slope: Atomic,
    }

    /// The finished sums of `PushSums`, for a kernel that only reads or clears them. Most are in `PUSH_UNIT`s.
    struct PushTotals {
        /// How far hinges, triangles and other sets move the particle in this pass, in spacings.
        displacement: [i32; 3] as Array<i32, 3>,
        /// How many such contacts it has in this substep, among which its mass is split.
        contacts: u32,
        /// What other sets add to a fluid's density in this pass.
        density: i32,
        /// The part of the displacement that fluids give a grain against gravity, in spacings.
        lift: i32,
        /// How far loads have pressed a fabric's particle in this pass, in spacings.
        pressing: i32,
        /// In a soft body's first slot, its volume over its volume at rest, in `VOLUME_UNIT`s.
        volume: i32,
        /// The squared gradient of that ratio times the squared spacing, likewise.
        slope: i32,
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
        /// The number of places in the nozzle that the particles take in turn, or zero if they are scattered over it.
        sites: u32,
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
        /// The index of the particle's set in its pool.
        set_index: u32,
        .._end,
    }

    /// What particles have done to a body in a substep, in world axes.
    struct CouplingImpulse {
        /// The change to the body's linear velocity, in m/s.
        linear: Vec3,
        /// The mass of the particles that press on the body over its own effective mass: see `LOAD_UNIT`.
        load: Atomic,
        /// The change to the body's angular velocity, in rad/s.
        angular: Vec3,
        /// What `load` would be, for a body that keeps still because it sleeps.
        still_load: Atomic,
        /// The part of the linear change that fluids have made, in `PUSH_UNIT`s of m/s.
        from_fluids: [Atomic; 3],
        .._end,
    }

    /// What a substep has found out about the fluid round a body. Volumes are fractions of the cube of the body's
    /// reach, in `PUSH_UNIT`s.
    struct Wetting {
        /// The number of particles that touch the body.
        particles: Atomic,
        /// The sum of their speeds, in the units of `particles/wetting`.
        speeds: Atomic,
        /// The height of the highest over the centre of mass, in m, as `ordered_bits` gives it.
        level: Atomic,
        /// The volume that the wet surface encloses.
        enclosed: Atomic,
        /// The bits of the greatest density of any of the particles, in kg/m³.
        density: Atomic,
        /// The bits of the greatest spacing of any of them, in m.
        spacing: Atomic,
        /// The bits of the acceleration of gravity, in m/s².
        gravity: [Atomic; 3],
        /// The volume of the body's shapes below the lowest and the highest that the fluid's surface can be.
        submerged: [Atomic; 2],
        /// The number of the body's shapes.
        shapes: Atomic,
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
        "is_settled" => rest: u32,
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
    derived { count, sites }
}

stored_record! {
    ParticleEdit {
        "id" => id: u32,
        "flags" => flags: ParticleEditFlags,
        "position" => position: Vec3,
        "velocity" => velocity: Vec3,
    }
    derived { set_index, _end }
}
