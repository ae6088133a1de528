use glam::Vec3;

use super::shared_structs;

shared_structs! { SCRATCH_LAYOUTS:
    /// A body as the tick began.
    struct StartState {
        linear: Vec3,
        /// The size of the acceleration that gravity and forces give it.
        acceleration: f32,
        angular: Vec3,
        _angular: u32,
        rotation: [f32; 4],
    }

    /// How a body would move, left to itself.
    struct FreeVelocity {
        /// Its velocity without this substep's constraints.
        linear: Vec3,
        max_speed: f32,
        angular: Vec3,
        /// Negative if it has a gyroscopic torque.
        max_spin: f32,
        acceleration: Vec3,
        /// What a substep's damping leaves.
        linear_kept: f32,
        angular_acceleration: Vec3,
        angular_kept: f32,
    }

    /// How a body has turned since the tick began.
    struct DeltaRotation {
        /// The rotation less the identity, so that zero means not at all.
        change: [f32; 4],
    }

    /// What other invocations tell a body, by atomics. Between ticks all is zero, or a lapsed alarm.
    struct Claims {
        /// The colours of its constraints, and over those the number that began the tick with none.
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
        /// The packed normal of a surface that it is stuck on.
        stuck_normal: u32,
        /// See shaders/common/landing.wgsl.
        landing: u32,
        /// See shaders/color/claim.wgsl.
        bids: [u32; 3],
    }

    /// A constraint that is after a colour.
    struct ColorCandidate {
        /// Each is `NONE` unless it is dynamic.
        bodies: [u32; 2],
        manifold: u32,
        /// A hash of its shapes and the tick in the high half, and in the low the bit of the colour that it asked for last.
        state: u32,
    }

    /// The changes to a body's velocities, in fixed point. All zero between passes.
    struct VelocitySum {
        low: [u32; 6],
        high: [u32; 6],
        /// The change to a pseudo-velocity, which is bounded and so needs only one signed word for each axis.
        pseudo: [u32; 3],
        /// The flags that the pseudo-velocity is to get.
        pseudo_flags: u32,
        /// The bits of the least that its speed limit is to be.
        speed_limit: u32,
        /// One if a row squeezes it.
        is_squeezed: u32,
    }

    /// A search that ran out of budget.
    struct WideQuery {
        /// The shape or the ray that it is for.
        shape: u32,
        first_leaf: u32,
    }
}
