use super::shared_constants;

shared_constants! { constants_wgsl:
    NONE = u32::MAX;
    /// Invocations a workgroup, in every kernel of the step.
    GROUP_SIZE = 64;
    /// WebGPU's default limit on workgroups in one dimension.
    MAX_GROUPS = 65_535;
    /// How far from the origin a body can be, in cells.
    MAX_CELL = 1 << 24;

    SCAN_LANES = 256;
    /// The values that one workgroup scans.
    SCAN_TILE = 8 * SCAN_LANES;
    SORT_DIGITS = 256;
    /// The keys that one workgroup sorts.
    SORT_TILE = 8 * SORT_DIGITS;

    // The points at which a recording can take up a tick.
    PHASE_START = 0;
    PHASE_SEARCH = 1;
    PHASE_CONTACTS = 2;

    // A body that is neither dynamic nor kinematic is static, or its slot is empty.
    BODY_DYNAMIC = 1;
    BODY_KINEMATIC = 2;
    /// In the list of bodies that the tick works on.
    BODY_LISTED = 4;
    /// Put somewhere by an edit in this tick.
    BODY_TELEPORTED = 8;
    /// Its velocity leads to a target pose, and ends with the tick.
    BODY_AIMED = 16;
    /// It turned non-finite, and stands still until it is put somewhere.
    BODY_FROZEN = 32;

    /// An edit's kind takes this many low bits, and its argument the rest.
    EDIT_KIND_BITS = 4;
    /// Clears the slot, then sets the pose. The argument is the type's flag.
    EDIT_RESET = 0;
    EDIT_TYPE = 1;
    /// The argument is an index into the uploaded dynamics.
    EDIT_DYNAMICS = 2;
    EDIT_POSITION = 3;
    EDIT_ROTATION = 4;
    EDIT_TRANSLATE = 5;
    /// The argument is the set of axes, here and in the next.
    EDIT_VELOCITY = 6;
    EDIT_SPIN = 7;
    EDIT_TARGET = 8;
    EDIT_IMPULSE = 9;
    EDIT_ANGULAR_IMPULSE = 10;
    EDIT_FORCE = 11;
    EDIT_TORQUE = 12;
    EDIT_CLEAR_LOAD = 13;
    /// The argument of an impulse or force that acts at the edit's position.
    EDIT_AT_POINT = 1;

    // A pair has the higher kind first.
    SHAPE_NONE = 0;
    SHAPE_SPHERE = 1;
    SHAPE_CAPSULE = 2;
    SHAPE_BOX = 3;
    SHAPE_ROUNDED_BOX = 4;
    SHAPE_HULL = 5;

    PROXY_DYNAMIC = 1;
    /// In the list of shapes that the tick works on.
    PROXY_LISTED = 2;
    /// It has a leaf, which a slot keeps for good.
    PROXY_PLANTED = 4;
    /// Its box changed in this tick.
    PROXY_MOVED = 8;
    /// Its shape was uploaded in this tick, so its manifolds are out of date.
    PROXY_EDITED = 16;
    /// Its shape is new in this tick, so any pairs of the slot are another's.
    PROXY_FRESH = 32;

    MAX_TREE_HEIGHT = 16;
    /// The most nodes that one invocation visits.
    WALK_BUDGET = 1024;
    /// The leaves that one invocation of a wide search covers: a power of 4.
    WIDE_LEAVES = 256;
    /// Visits are counted in this unit, so that the counter cannot wrap.
    VISIT_UNIT = 16;

    /// The bits of a pair's link that hold its manifold's slot; all ones for none.
    NO_MANIFOLD = (1 << 28) - 1;
    /// In a pair's link: the narrow phase found the shapes apart.
    PAIR_PARTED = 1 << 28;

    /// The bits of a manifold's flags that count its points.
    MANIFOLD_POINTS = 7;
    MANIFOLD_A_DYNAMIC = 8;
    MANIFOLD_B_DYNAMIC = 16;

    COLOR_COUNT = 12;
    UNCOLORED = COLOR_COUNT;
    COLOR_ROUNDS = 3;
    PASS_PUSH = 0;
    PASS_RELAX = 1;

    // The counters. First come the narrow phase's queues, where 2n and 2n + 1 share a lane.
    QUEUE_BOXES = 0;
    QUEUE_SIMPLE = 1;
    QUEUE_CORES = 2;
    QUEUE_SMALL_HULLS = 4;
    QUEUE_LARGE_HULLS = 5;
    QUEUE_CLIP = 6;
    QUEUE_ROUND = 7;
    QUEUE_LANES = 4;
    MOVED_SHAPES = 8;
    WIDE_QUERIES = 9;
    /// The counters before this one size indirect dispatches.
    LAUNCHED_COUNTERS = 10;
    KEPT_BODIES = 10;
    KEPT_SHAPES = 11;
    KEPT_PAIRS = 12;
    NEW_PAIRS = 13;
    LOWEST_LEAF = 14;
    VISITS = 15;
    WANTED_MANIFOLDS = 16;
    RECYCLED_MANIFOLDS = 17;
    ALLOCATED_MANIFOLDS = 18;
    CONSTRAINTS = 19;
    CLAIMANTS = 20;
    CROWDED_BODIES = 21;
    TOUCHING = 22;
    REPORTED_BODIES = 23;
    COLOR_SIZES = 24;
    COLOR_STARTS = COLOR_SIZES + COLOR_COUNT + 1;
    /// The counters before this one start each tick at zero. Those after it last.
    TICK_COUNTERS = COLOR_STARTS + COLOR_COUNT + 1;
    /// One while kernels may run, and otherwise zero.
    RUNNING = TICK_COUNTERS;
    DUE_TICK = RUNNING + 1;
    DUE_PHASE = RUNNING + 2;
    EPOCH = RUNNING + 3;
    LISTED_BODIES = RUNNING + 4;
    LISTED_SHAPES = RUNNING + 5;
    PAIRS = RUNNING + 6;
    MANIFOLD_SLOTS = RUNNING + 7;
    FREE_MANIFOLDS = RUNNING + 8;
    COUNTER_COUNT = (FREE_MANIFOLDS + 1).next_multiple_of(4);
}

/// The counters as a tick left them.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Counters([u32; COUNTER_COUNT as usize]);

impl std::ops::Index<u32> for Counters {
    type Output = u32;

    fn index(&self, counter: u32) -> &u32 {
        &self.0[counter as usize]
    }
}
