use glam::{IVec3, Vec3};

use super::shared_structs;

shared_structs! { PARTICLE_LAYOUTS:
    /// As [`ParticlesRef::buffers`](crate::ParticlesRef::buffers) offers it to renderers.
    struct Particle {
        position: Vec3,
        mass: f32,
        velocity: Vec3,
        /// The seconds that it has left.
        life: f32,
        id: u32,
        /// One once it has been clear of the others. Until then it parts from them gently.
        is_settled: u32,
        user_data: [u32; 2],
    }

    /// A set's settings for one of its steps.
    struct SetParams {
        cell: IVec3,
        flags: u32,
        wind: Vec3,
        /// Twice the radius.
        spacing: f32,
        gravity: Vec3,
        /// What a fluid's kernel sums to at rest.
        lattice: f32,
/// In seconds: the step's length, and its end from the substep's start and before the tick's end.
        step: f32,
        elapsed: f32,
        time_left: f32,
        /// Within which particles are neighbours, and the width of the grid's cells.
        range: f32,
        friction: f32,
        restitution: f32,
        /// The part of a difference in velocity that a step evens out, at a weight of one.
        viscosity: f32,
        /// The greatest pull between two particles, in newtons.
        attraction: f32,
        /// The least mass of a particle.
        lightest: f32,
        /// The share of a field that falls on a square metre.
        exposure: f32,
        /// That of a soft body at rest, or 0.
        volume: f32,
        /// There are no more particles than this.
        bound: u32,
        category: u32,
        mask: u32,
        /// The lengths of the tick's lists.
        fields: u32,
        sensors: u32,
        given: u32,
        spawned: u32,
        edits: u32,
        world: u32,
    }

    struct Place {
        position: Vec3,
        pressure: f32,
    }

    struct ParticleVelocity {
        velocity: Vec3,
        mass: f32,
    }

    struct Neighbors {
        slots: [u32; 4],
    }

    /// A plane, and the body that it moves with or `NONE`.
    struct ContactPlane {
        normal: u32,
        offset: f32,
        body: u32,
        friction: f32,
    }

    /// What an emitter gives in a tick.
    struct EmitterBatch {
        template_particle: Particle,
        axis: Vec3,
        radius: f32,
        spread: f32,
        count: u32,
        /// How many it has given before.
        emitted: u32,
        _end: u32,
    }

    struct ParticleEdit {
        position: Vec3,
        id: u32,
        velocity: Vec3,
        flags: u32,
    }

    /// A particle of a fabric.
    struct FabricVertex {
        rest: Vec3,
        area: f32,
        /// Its strands: first its links, then the triangles that it is a corner of.
        first_link: u32,
        first_corner: u32,
        end: u32,
        pin: u32,
        /// It stays within `tether` of this pin.
        tether_pin: u32,
        tether: f32,
        _end: [u32; 2],
    }

    /// A link to another particle, or a triangle with that and a third.
    struct Strand {
        other: u32,
        third: u32,
        length: f32,
        compliance: f32,
        /// The inverse masses of the shares of its particles that a link may move.
        response: f32,
    }

    /// A point of a body, or with `NONE` of the world as the tick ends.
    struct Pin {
        point: Vec3,
        body: u32,
        velocity: Vec3,
        holds: u32,
    }

    /// What particles have done to a body in a substep.
    struct CouplingImpulse {
        linear: Vec3,
        /// The mass that leans on it over its own, in fixed point.
        load: u32,
        angular: Vec3,
        _angular: u32,
    }
}
