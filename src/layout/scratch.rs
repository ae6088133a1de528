use glam::Vec3;

use super::{COLOR_ROUNDS, shared_structs};

shared_structs! { SCRATCH_LAYOUTS:
    /// What stays fixed for a body through the substeps.
    struct Integration {
        acceleration: Vec3,
        _acceleration: u32,
        angular_acceleration: Vec3,
        _angular_acceleration: u32,
        /// The velocity as the tick began.
        start_linear: Vec3,
        _start_linear: u32,
        start_angular: Vec3,
        _start_angular: u32,
        start_rotation: [f32; 4],
    }

    /// How far a body has moved since the tick began. All zero means not at all.
    struct Displacement {
        shift: Vec3,
        _shift: u32,
        turn: Vec3,
        _turn: u32,
        /// The rotation, less the identity.
        change: [f32; 4],
    }

    /// A linear and an angular velocity.
    struct Twist {
        linear: Vec3,
        _linear: u32,
        angular: Vec3,
        _angular: u32,
    }

    /// What other invocations tell a body, by atomics. Between ticks all is zero, or a lapsed alarm.
    struct Claims {
        /// The colours of its constraints.
        used: u32,
        /// The sum of the loads of its constraints without a colour.
        load: u32,
        parent: u32,
        votes: u32,
        /// The last tick in which the island with this label had to wake.
        alarm: u32,
        /// See shaders/continuous.
        first_impact: u32,
        stop: u32,
        rounds: [u32; COLOR_ROUNDS as usize],
    }

    /// A constraint that is after a colour.
    struct Claimant {
        manifold: u32,
        /// A hash of its shapes and the tick.
        seed: u32,
        /// The bit of the colour that it asked for last.
        wish: u32,
    }

    /// A linear and an angular velocity in fixed point. All zero between passes.
    struct VelocitySum {
        low: [u32; 6],
        high: [u32; 6],
    }

    /// A search that ran out of budget.
    struct WideQuery {
        /// The shape or the ray that it is for.
        shape: u32,
        first_leaf: u32,
    }
}
