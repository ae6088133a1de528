//! What the colouring, the solver and the islands keep for each body while a tick runs.

use glam::Vec3;

use super::shared::{Atomic, shared_constants, shared_flags, shared_kind, shared_structs};
use super::{Locks, Subject};

pub(super) const SUBJECT: Subject = Subject {
    file: "scratch",
    structs: STRUCTS,
    constants: &[constants, SolverPass::wgsl, PseudoVelocityFlags::wgsl, VoteFlags::wgsl],
};

shared_constants! { constants:
    /// The number of solver colours. No two constraints of one colour share a dynamic body.
    COLOR_COUNT = 12;
    /// The colour of the Jacobi set, which holds the constraints that found no colour.
    UNCOLORED = COLOR_COUNT;
    /// The set of all the colours, with a bit for each.
    ALL_COLORS = (1 << COLOR_COUNT) - 1;
    /// The rounds of bidding for colours in a tick.
    COLOR_ROUNDS = 8;
    /// What each of a body's colouring candidates adds to `Claims::used`.
    ONE_CANDIDATE = 1 << 16;
    /// The storeys of a stack are counted up to this many.
    MAX_STOREYS = 63;
    /// What each storey adds to `Claims::above`. A slot fits below it.
    ONE_STOREY = 1 << 26;
    /// Islands are found in one tick of this many, since sleep is in no hurry, and whenever a body is told to sleep.
    ISLAND_PERIOD = 8;
}

shared_kind! {
    /// A pass over the constraints. Only the first two are ever a dispatch's `launch.mode`.
    enum SolverPass as PASS {
        /// The biased solve, before the bodies move, in which springs push overlaps and errors out.
        Biased,
        /// The solve after the bodies have moved, which takes out the speed that the springs added.
        Relax,
        /// The pass that applies the last tick's impulses, in the first substep alone.
        WarmStart,
    }
}

shared_flags! {
    /// The flags that share `Motion::pseudo_velocity` with the three bytes of the velocity.
    struct PseudoVelocityFlags as PSEUDO {
        /// A row has sustained the pseudo-velocity in this substep.
        SUSTAINED = 3 * u8::BITS,
        /// A row has changed or sustained the pseudo-velocity in this tick.
        RECENT,
        /// The body has been pushed into one that cannot yield, so no dynamic body may push it further in this substep.
        PINNED,
    }
}

shared_flags! {
    /// What kernels note about a body in `Claims::votes`. An island's root gathers the first three from all its bodies.
    struct VoteFlags as VOTE {
        /// The body is not ready to sleep.
        RESTLESS,
        /// The body's island must not sleep, even on request.
        NEVER,
        /// The body's island has been asked to sleep.
        SLEEP_REQUESTED,
        /// One of the body's manifolds has a tunnelling risk.
        MAY_TUNNEL,
        /// One of the body's joints has broken.
        RELEASED,
        /// Particles may push the body, which is already in the list of such bodies.
        COUPLED,
        /// The solver drives the inner centre of one of the body's shapes into a surface that it has reached already.
        STUCK,
        /// If the body only turned, the inner centre of one of its shapes would still come too near a surface.
        TURN_BLOCKED,
        /// The body is coming at what may be an edge of something that cannot yield.
        AT_EDGE,
        /// The body has a joint or belongs to a zone, so no tile can have it.
        UNTILED,
        /// The body has a gear or a general joint, or belongs to a zone, so no group can have its island.
        UNGROUPED,
        /// The body is about to strike a much lighter one.
        STRIKES,
        /// The body belongs to a zone that has a much heavier one, or has an overloaded joint.
        BURDENED,
    }
}

shared_structs! { STRUCTS:
    /// A body as the solver started on it in this tick, in world axes.
    struct StartState {
        /// The linear velocity, in m/s.
        linear: Vec3,
        /// The magnitude of the acceleration that gravity and forces give the body, in m/s².
        acceleration: f32,
        /// The angular velocity, in rad/s.
        angular: Vec3,
        /// A copy of `Claims::load`.
        jacobi_load: u32,
        /// The rotation from the body's frame to world axes.
        rotation: [f32; 4],
        /// The inverses of the mass and the inertia, which stay fixed through the tick.
        inertia: Inertia,
    }

    /// The inverses of a body's mass and inertia tensor, in world axes. They are zero for a body that cannot be pushed.
    struct Inertia {
        /// The xx, yy and zz entries of the inverse tensor, in 1/(kg m²).
        diagonal: Vec3,
        /// The inverse of the mass, in 1/kg.
        inverse_mass: f32,
        /// The yz, zx and xy entries of the inverse tensor, in 1/(kg m²).
        mixed: Vec3,
        /// A copy of `Dynamics::locks`.
        locks: Locks,
    }

    /// How a body would move if no constraint acted on it, in world axes.
    struct FreeVelocity {
        /// The linear velocity without this substep's constraints, in m/s.
        linear: Vec3,
        /// The cap on the speed, in m/s.
        max_speed: f32,
        /// The angular velocity without this substep's constraints, in rad/s.
        angular: Vec3,
        /// The cap on the angular speed, in rad/s. It is negated if the body feels gyroscopic torque.
        max_spin: f32,
        /// The acceleration that gravity and forces give, in m/s².
        acceleration: Vec3,
        /// The fraction of the linear velocity that a substep's damping leaves.
        linear_kept: f32,
        /// The angular acceleration that torques give, in rad/s².
        angular_acceleration: Vec3,
        /// The fraction of the angular velocity that a substep's damping leaves.
        angular_kept: f32,
    }

    /// How a body has turned since the tick began.
    struct DeltaRotation {
        /// The quaternion less the identity, so that zeroed memory stands for no rotation.
        change: [f32; 4],
    }

    /// The words through which other invocations tell a body something. Only the colours in use, the storeys and the
    /// wake request outlast a tick.
    struct Claims {
        /// A bit for each colour that the body's manifolds have, plus `ONE_CANDIDATE` for each manifold that began the
        /// tick with none.
        used: Atomic,
        /// The sum of the weights of the body's constraints in the Jacobi set, by which its mass is split among them.
        load: Atomic,
        /// The body's parent in the union-find, XOR-ed with its own slot so that zero marks a root.
        parent: Atomic,
        /// The body's `VoteFlags`.
        votes: Atomic,
        /// How many bodies were stacked level on this one in the last tick, counting itself. It is zero for a new body.
        storeys: u32 as Atomic,
        /// `ONE_STOREY` times the storeys on the body in this tick, plus the slot of the lowest of them.
        /// The solver clears this as it starts, and the end of the tick reads it.
        above: Atomic,
        /// The number of the last tick in which the island whose root is this body had to wake, counted from 1.
        wake_tick: u32 as Atomic,
        /// The fraction of the tick after which a fast body's manifolds are culled. The float's bits are inverted, so
        /// that zero means never and an atomic maximum picks the earliest.
        first_impact: Atomic,
        /// The time of impact to clamp the body to and the obstacle's body slot, as `continuous/path` packs them.
        stop: Atomic,
        /// The packed normal of a surface that the body is stuck on.
        stuck_normal: Atomic,
        /// The packed plane of the face that the body lands on in this tick, or zero.
        landing: Atomic,
        /// The colours that the body's candidates bid for, in the low half, and those that two bid for, in the high.
        /// The rounds take turns at the three words.
        bids: [Atomic; 3],
    }

    /// A manifold that has no colour yet, and bids for one.
    struct ColorCandidate {
        /// The slots of the two bodies. A body that is not dynamic is `NONE`.
        bodies: [u32; 2],
        /// The index of the manifold's `Constraint`.
        constraint: u32,
        /// A hash of the shapes and the tick in the high half, and the bit of the colour last bid for in the low. It is
        /// `NONE` once the candidate has stopped bidding.
        state: u32,
    }

    /// The sums of the changes that the Jacobi set or particles make to a body. They are in fixed point, so their order
    /// does not matter, and they are all zero between passes.
    struct VelocitySum {
        /// The fractional words of the changes to the linear velocity, in m/s, and to the angular velocity, in rad/s.
        low: [Atomic; 6],
        /// The signed whole words of those changes.
        high: [Atomic; 6],
        /// The change to the pseudo-velocity, which is bounded and so needs only one signed word for each axis.
        pseudo: [Atomic; 3],
        /// The `PseudoVelocityFlags` that the body is to get.
        pseudo_flags: Atomic,
        /// The bits of the least value that `Motion::speed_limit` is to have, in m/s.
        speed_limit: Atomic,
        /// One if a row squeezes the body.
        is_squeezed: Atomic,
    }

    /// A search of the tree that ran out of budget, and that a wider dispatch finishes.
    struct WideQuery {
        /// The slot of the shape, or the index of the ray, that the search is for.
        item: u32,
        /// The first leaf that the search did not reach.
        first_leaf: u32,
    }
}
