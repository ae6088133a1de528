use glam::{IVec3, Vec3};

use super::{EDIT_KIND_BITS, shared_structs};

impl Edit {
    pub fn kind_and_argument(&self) -> (u32, u32) {
        (self.kind % (1 << EDIT_KIND_BITS), self.kind >> EDIT_KIND_BITS)
    }
}

shared_structs! { BODY_LAYOUTS:
    /// Where a body's origin is.
    struct Body {
        cell: IVec3,
        flags: u32,
        offset: Vec3,
        /// For a sleeper, the slot of the body that its island is known by.
        island: u32,
        rotation: [f32; 4],
        /// From the origin to the centre of mass, in world axes.
        arm: Vec3,
        /// For how many seconds it has been slow.
        rest: f32,
    }

    /// Of the centre of mass, in world axes.
    struct Motion {
        linear: Vec3,
        _linear: u32,
        angular: Vec3,
        _angular: u32,
        /// The displacement since the solver last started.
        shift: Vec3,
        /// See shaders/solve/pseudo_velocity.wgsl.
        pseudo_velocity: u32,
        /// The sum of the substeps' rotation vectors, likewise.
        turn: Vec3,
        /// If positive, the fastest that it may go in this tick, being squeezed: see shaders/solve/squeeze.wgsl.
        speed_limit: f32,
    }

    /// What the host decides about how a body moves.
    struct Dynamics {
        center: Vec3,
        inverse_mass: f32,
        principal_axes: [f32; 4],
        inverse_moments: Vec3,
        /// Three bits for translation, then three for rotation.
        locks: u32,
        force: Vec3,
        gravity_scale: f32,
        torque: Vec3,
        gyroscopic: u32,
        linear_damping: f32,
        angular_damping: f32,
        max_speed: f32,
        max_spin: f32,
        /// From the centre of mass to its furthest point.
        reach: f32,
        /// Negative for the world's.
        sleep_speed: f32,
        /// One if the world's cap on spin is for a substep, and not a tick.
        spins_fast: u32,
        _end: u32,
    }

    /// Whether a slow body's velocity is still moving away from what it was. All zero for a body that is not slow.
    struct Trend {
        /// Its velocity soon after it became slow.
        linear: Vec3,
        /// The furthest that the velocity of any of its points has been from that.
        largest_change: f32,
        /// Its spin at that time.
        angular: Vec3,
        /// For how many seconds it had been slow when `largest_change` last grew.
        changed_at: f32,
    }

    /// What acts on a body for one tick.
    struct Load {
        force: Vec3,
        _force: u32,
        torque: Vec3,
        _torque: u32,
    }

    /// The inverses of a body's mass and world inertia. Zero for one that cannot be pushed.
    struct Inertia {
        diagonal: Vec3,
        inverse_mass: f32,
        /// The yz, zx and xy entries.
        mixed: Vec3,
        locks: u32,
    }

    /// One change to a body: a vector or quaternion, and a position, as its kind needs them.
    struct Edit {
        vector: [f32; 4],
        cell: IVec3,
        body: u32,
        offset: Vec3,
        kind: u32,
    }

    /// A body at the end of a tick, without padding, since it crosses the bus.
    struct BodyReport {
        body: u32,
        flags: u32,
        cell: IVec3,
        offset: Vec3,
        rotation: [f32; 4],
        linear: Vec3,
        angular: Vec3,
    }
}
