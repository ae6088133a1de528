use super::shared_constants;

shared_constants! { constants_wgsl:
    NONE = u32::MAX;
    /// Invocations a workgroup, in every kernel of the step.
    GROUP_SIZE = 64;
    /// WebGPU's default limit on workgroups in one dimension.
    MAX_GROUPS = 65_535;
    /// An indirect dispatch of more workgroups than this is folded into rows of this many.
    ROW_GROUPS = 4096;
    /// How far from the origin a body can be, in cells.
    MAX_CELL = crate::base::math::MAX_CELL;

    WORLD_BITS = 14;
    MAX_WORLDS = 1 << WORLD_BITS;
/// The texels in a row of a sheet.
    SHEET_WIDTH = 4096;

    SCAN_LANES = 256;
    /// The values that one workgroup scans.
    SCAN_TILE = 8 * SCAN_LANES;
    SORT_DIGITS = 256;
    /// The keys that one workgroup sorts.
    SORT_TILE = 8 * SORT_DIGITS;

    // The points at which a recording can take up a tick.
    PHASE_START = 0;
    PHASE_SEARCH = 1;
    PHASE_CONCAVE = 2;
    PHASE_CONTACTS = 3;
    PHASE_REPORT = 4;
    /// No recording can take up a tick that the driver has cut short.
    PHASE_ABORTED = 5;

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
    BODY_KNOWN_FROZEN = 1 << 6;
    BODY_ASLEEP = 1 << 7;
    /// Held still in this tick, and ready to sleep at its end.
    BODY_READY_TO_SLEEP = 1 << 8;
    /// Its island is to sleep at the end of this tick, ready or not.
    BODY_SLEEP_REQUESTED = 1 << 9;
    BODY_NEVER_SLEEPS = 1 << 10;
    /// Left out of reports.
    BODY_HIDDEN = 1 << 11;
    /// As static, with no shapes, but it keeps its velocity.
    BODY_DISABLED = 1 << 12;
    /// Its time is up.
    BODY_EXPIRED = 1 << 13;
    /// Killed. It ignores edits until the host uses the slot again.
    BODY_DEAD = 1 << 14;
    // What happened to it in this tick.
    BODY_WOKE = 1 << 15;
    BODY_SLEPT = 1 << 16;
    BODY_KILLED = 1 << 17;
    BODY_FROZE = 1 << 18;
    BODY_BULLET = 1 << 19;
    /// One of its joints broke in the last tick, so its shapes have to be paired afresh.
    BODY_RELEASED = 1 << 20;
    /// Its slot is not empty.
    BODY_EXISTS = 1 << 21;
    /// It was teleported in the last tick that listed it.
    BODY_JUMPED = 1 << 22;
    /// It has a start to be reset to.
    BODY_HAS_START = 1 << 23;
    BODY_EVENTS = BODY_WOKE | BODY_SLEPT | BODY_KILLED | BODY_FROZE;
    /// What has been asked of the next tick that is simulated. A tick that is skipped leaves these set.
    BODY_REQUESTS = BODY_AIMED | BODY_READY_TO_SLEEP | BODY_SLEEP_REQUESTED;
    BODY_OF_ONE_TICK = BODY_EVENTS | BODY_REQUESTS | BODY_TELEPORTED | BODY_RELEASED;

    /// An edit's kind takes this many low bits, and its argument the rest.
    EDIT_KIND_BITS = 5;
    /// Clears the slot, then sets the pose. The argument is its flags.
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
    EDIT_EXPIRE = 14;
    /// An argument above zero is the round of moves of assemblies that has to come just before it.
    EDIT_WAKE = 15;
    /// The edits from here on wake nothing. Their arguments are flags.
    EDIT_FIRST_QUIET = 16;
    EDIT_SLEEP = 16;
    EDIT_OPTIONS = 17;
    /// Turns a frame in the world into the anchor that the argument counts: two to a joint.
    EDIT_ANCHOR = 18;
    /// The argument of an impulse or force that acts at the edit's position.
    EDIT_AT_POINT = 1;

    // A pair has the higher kind first.
    SHAPE_NONE = 0;
    SHAPE_SPHERE = 1;
    SHAPE_CAPSULE = 2;
    SHAPE_BOX = 3;
    SHAPE_ROUNDED_BOX = 4;
    SHAPE_HULL = 5;
    /// A cylinder or a cone.
    SHAPE_REVOLVED = 6;
    /// A mesh or a height field, or one of its triangles.
    SHAPE_CONCAVE = 7;

    RECORDS_PER_WRITE = 7;
    /// The first record of the core that every triangle is a copy of.
    UNIT_TRIANGLE = 66;
    // A level's flags.
    CONCAVE_HEIGHT_FIELD = 1;
    CONCAVE_TWO_SIDED = 2;
    LEAF_TRIANGLES = 4;
    /// Facets are listed by their convex shapes: spheres, capsules, boxes, and the rest.
    TRIANGLE_CLASSES = 4;
    /// The tier of the subtrees of a level that one invocation searches: 1,024 triangles.
    SUBTREE_HEIGHT = 4;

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
    PROXY_KINEMATIC = 64;
    // A shape's flags. Its proxy has the first two as well.
    SHAPE_SENSOR = 1 << 7;
    SHAPE_EVENTS = 1 << 8;
    /// Its contacts are streamed.
    SHAPE_WATCHED = 1 << 9;

    /// It turns fast in this tick, so no pair's slack holds.
    PROXY_SPINS = 1 << 11;
    /// A part of its height field has changed in this tick.
    PROXY_RESHAPED = 1 << 12;

    // The types of body under a node.
    NODE_DYNAMIC = 1 << (2 * WORLD_BITS);
    NODE_KINEMATIC = 2 * NODE_DYNAMIC;
    NODE_STATIC = 4 * NODE_DYNAMIC;
    /// Its leaves may be of several bodies. A node without this flag has the shapes of one body alone.
    NODE_MIXED = 8 * NODE_DYNAMIC;
MAX_TREE_HEIGHT = 16;
    /// The most nodes that one invocation visits.
    WALK_BUDGET = 1024;
    /// The leaves that one invocation of a wide search covers: a power of 4.
    WIDE_LEAVES = 256;
    /// Visits are counted in this unit, so that the counter cannot wrap.
    VISIT_UNIT = 16;

    /// The skin that a ray may touch is one part in so many of the lengths that place a shape: about 4 ulps.
    RAY_SKIN_PARTS = 2_000_000;
    /// A ray whose slope to a plane is under one in so many runs along it.
    RAY_GRAZING_PARTS = 100_000;
    /// A ray whose slope to a curved surface is under one in so many is a tangent.
    RAY_TANGENT_PARTS = 100;
    /// The most steps of Newton's method along a ray. Toward a tangent point each only halves the way.
    RAY_ROUNDS = 32;

    /// The bits of a pair's link that hold its manifold's slot; all ones for none.
    NO_MANIFOLD = (1 << 24) - 1;
    /// Its sensor is the second shape.
    PAIR_SENSOR_SECOND = 1 << 24;
    /// In a pair's link: the narrow phase found the shapes apart.
    PAIR_PARTED = 1 << 25;
    /// This is its last tick.
    PAIR_DEAD = 1 << 26;
    PAIR_EVENTS = 1 << 27;
    PAIR_SENSOR = 1 << 28;
    /// The narrow phase found the one shape in the sensor.
    PAIR_INSIDE = 1 << 29;
    /// Its begin has been reported, and its end has not.
    PAIR_TOUCHING = 1 << 30;
    /// The host has it among the current contacts.
    PAIR_STREAMED = 1 << 31;

    TOUCH_BEGIN = 1;
    TOUCH_END = 2;
    TOUCH_UNSTREAMED = 4;
    TOUCH_SENSOR = 8;
    /// The sensor is the second shape.
    TOUCH_SECOND = 16;

    /// A field that has been removed, and is there only to wake what it held.
    FIELD_NONE = 0;
    FIELD_EXPLOSION = 1;
    FIELD_ATTRACTOR = 2;
    FIELD_WIND = 3;
    FIELD_KILL = 4;
    // A field's flags.
    FIELD_OUTSIDE = 1;
    FIELD_FADES = 2;
    FIELD_CHANGED = 4;

    /// The bits of a manifold's flags that count its points.
    MANIFOLD_POINTS = 7;
    MANIFOLD_A_DYNAMIC = 8;
    MANIFOLD_B_DYNAMIC = 16;
    /// Its body a has the pair's second shape.
    MANIFOLD_FLIPPED = 32;
    MANIFOLD_WATCHED = 64;

    /// Its dynamic body may be pushed through the other.
    MANIFOLD_MAY_TUNNEL = 256;
    /// It has an overlap that no load has made: see shaders/solve/overlap.wgsl.
    MANIFOLD_EMBEDDED = 1 << 12;

    // The flags over a slot in a row.
    ROW_SLOT = (1 << 26) - 1;
    ROW_A_DYNAMIC = 1 << 26;
    ROW_B_DYNAMIC = 1 << 27;
    /// A kinematic body or a conveyor keeps it from sleeping.
    ROW_DRIVEN = 1 << 28;
    /// The contact rides on that body as it turns: see shaders/solve/carrier.wgsl.
    ROW_A_CARRIES = 1 << 29;
    ROW_B_CARRIES = 1 << 30;
    /// Its overlap is pushed out by pseudo-velocities, and not by its spring.
    ROW_EMBEDDED = 1 << 31;

    // The flags over a pseudo-velocity's three bytes.
    /// A row has sustained it in this substep.
    PSEUDO_SUSTAINED = 1 << 24;
    /// A row has changed or sustained it in this tick.
    PSEUDO_RECENT = 1 << 25;
    /// The body has been pushed into one that cannot yield, and no dynamic body may push it further in this substep.
    PSEUDO_PINNED = 1 << 26;

    /// Sleep is in no hurry, so islands are found in one tick of this many, and whenever a body is told to sleep.
    ISLAND_PERIOD = 8;
    // What a body says about its island's sleep, and what the island's root gathers.
    VOTE_RESTLESS = 1;
    VOTE_NEVER = 2;
    VOTE_SLEEP_REQUESTED = 4;
    /// It has a perilous manifold.
    VOTE_MAY_TUNNEL = 8;
    /// One of its joints has broken.
    VOTE_RELEASED = 16;

    /// Particles lean on it.
    VOTE_COUPLED = 32;
    /// The solver drives one of its hearts into a surface that the heart has reached already.
    VOTE_STUCK = 64;
    /// One of its suspect shapes has its heart away from the centre of mass, so a turn moves that heart.
    VOTE_OFF_CENTER = 128;
    /// It is coming at what may be an edge of something that cannot yield.
    VOTE_AT_EDGE = 256;
    /// Added to the number of a facet's triangle, if a body is coming at a border of its level.
    TRIANGLE_AT_BORDER = 1 << 31;

    // A set of particles' flags.
    SET_SEARCHED = 1;
    /// It is worked on in the order of its grid.
    SET_SORTED = 2;
    /// It pushes bodies.
    SET_PUSHES = 4;
    SET_IN_AIR = 8;
    SET_STARTS_TICK = 16;
    SET_PLANAR = 32;
    // An iteration is the first of its step; is followed by another step in this substep.
    STEP_BEGINS = 1;
    STEP_GOES_ON = 2;
    PARTICLE_MOVED = 1;
    PARTICLE_THROWN = 2;
    PARTICLE_REMOVED = 4;
    /// The words of a set's status, whose first four are the arguments of an indirect draw.
    STATUS_COUNT = 1;
    STATUS_VOLUME = 4;
    STATUS_SLOPE = 5;
    STATUS_SENSORS = 8;
    STATUS_WORDS = STATUS_SENSORS + 32;
    TALLY_BIRTHS = 0;
    TALLY_SURVIVORS = 1;
    TALLY_NOTHING = 2;
    /// A particle lists four neighbours to a texel.
    NEIGHBOR_TEXELS = 8;
    /// The most planes that a particle meets in a substep.
    CONTACT_PLANES = 3;
    // One, in fixed point.
    LOAD_UNIT = 1 << 10;
    VOLUME_UNIT = 1 << 26;

    // A joint's kind.
    JOINT_NONE = 0;
    JOINT_SPHERICAL = 1;
    JOINT_MOUSE = 2;
    JOINT_REVOLUTE = 3;
    JOINT_WELD = 4;
    JOINT_PRISMATIC = 5;
    JOINT_WHEEL = 6;
    JOINT_DISTANCE = 7;
    JOINT_PULLEY = 8;
    JOINT_GEAR = 9;

    JOINT_IN_USE = 1;
    JOINT_BROKEN = 2;
    /// In a write: the slot has a new joint.
    JOINT_FRESH = 4;
    /// In a write: anchor a is given. The next bit is for b.
    JOINT_ANCHORED = 8;

    /// A spherical joint has the most: twist, swing, and three that share the third `JointAxis` and turn it to its target.
    JOINT_AXES = 5;
    AXIS_LIMITED = 1;
    AXIS_SPRUNG = 2;
    AXIS_MOTOR = 4;
    AXIS_SERVO = 8;
    /// Its drive can only shorten it, as a winch does a rope.
    AXIS_PULL_ONLY = 16;

    COLOR_COUNT = 12;
    UNCOLORED = COLOR_COUNT;
    COLOR_ROUNDS = 8;
    /// In a body's used colours.
    ONE_CANDIDATE = 1 << 16;
    /// Joints are listed by colour, and gears likewise after them.
    GEAR_BUCKETS = UNCOLORED + 1;
    JOINT_BUCKETS = 2 * GEAR_BUCKETS;
    /// A dispatch that takes colours or rounds in turn has for its index the first, plus this times the last.
    LAST_TURN = 16;
    PASS_PUSH = 0;
    PASS_RELAX = 1;

    // The counters. First come the narrow phase's queues, where 2n and 2n + 1 share a lane.
    QUEUE_BOXES = 0;
    QUEUE_SIMPLE = 1;
    QUEUE_CLIP = 2;
    QUEUE_ROUND = 3;
    QUEUE_CORES = 4;
    /// As that, where one is a sphere or a capsule. Those take less work, and would wait for the others.
    QUEUE_ROUND_CORES = 5;
    QUEUE_CONCAVE = 6;
    QUEUE_SEGMENTS = 4;
    /// These two have the first lane, which has been drained by then.
    QUEUE_SMALL_HULLS = 8;
    QUEUE_LARGE_HULLS = 9;
    MOVED_SHAPES = 10;
    WIDE_QUERIES = 11;
    LONG_RAYS = 12;
    /// Before the strongest are picked.
    ALL_HITS = 13;
    TRIANGLE_CONTACTS = 14;
    SWEPT_SHAPES = 15;
    ALL_PARTS = 16;
    /// These are the sizes of passes that may not be needed, or zero.
    ALL_BODIES = 17;
    ALL_SHAPES = 18;
    ALL_DORMANT_PAIRS = 19;
    ALL_KEPT_PAIRS = 20;
    ALL_JOINTS = 21;
    ALL_FAST_PAIRS = 22;
    ALL_LISTED_BODIES = 23;
    /// The counters before this one size indirect dispatches.
    LAUNCHED_COUNTERS = 24;
    KEPT_BODIES = 24;
    KEPT_SHAPES = 25;
    KEPT_PAIRS = 26;
    NEW_PAIRS = 27;
    DEAD_PAIRS = 28;
    UNDISTURBED_PAIRS = 29;
    LOWEST_LEAF = 30;
    VISITS = 31;
    WANTED_MANIFOLDS = 32;
    RECYCLED_MANIFOLDS = 33;
    ALLOCATED_MANIFOLDS = 34;
    CONSTRAINTS = 35;
    COLOR_CANDIDATES = 36;
    JACOBI_BODIES = 37;
    TOUCHING = 38;
    /// The parts beyond each queued pair's first.
    FURTHER_PARTS = 39;
    /// One if something fast is to strike something later in the tick.
    HAS_FAST_IMPACTS = 40;
    /// One if an island has to wake.
    WAKE_REQUESTED = 41;
    /// One if a shape that was at rest has been edited.
    RESTING_SHAPE_EDITED = 42;
    /// One if an active pair has a dynamic sleeper.
    BESIDE_SLEEPERS = 43;
    KEPT_JOINTS = 44;
    COUPLED_BODIES = 45;
    /// The two words of the sum of the particles' digests.
    PARTICLE_DIGEST = 46;
    PARTICLE_DIGEST_HIGH = 47;
    /// A bit for each colour that has rows.
    USED_COLORS = 48;
    /// The swept shapes if any body has been told to stop short, and otherwise zero.
    CLAMPED_SHAPES = 49;
    /// For each class of convex shape, how many facets it has.
    CLASS_SIZES = 50;
    /// The streamed manifolds, if there were more than the device can list.
    OMITTED_CONTACTS = 54;
    /// These five are the sections of a report.
    REPORTED_BODIES = 55;
    TOUCHES = 56;
    HITS = 57;
    CONTACT_REPORTS = 58;
    JOINT_REPORTS = 59;
    COLOR_SIZES = 60;
    COLOR_STARTS = COLOR_SIZES + COLOR_COUNT + 1;
    JOINT_SIZES = COLOR_STARTS + COLOR_COUNT + 1;
    /// The counters before this one start each tick at zero. Those after it last.
    TICK_COUNTERS = JOINT_SIZES + JOINT_BUCKETS;
    /// One while kernels may run, and otherwise zero.
    RUNNING = TICK_COUNTERS;
    /// A serial.
    DUE_TICK = RUNNING + 1;
    DUE_PHASE = RUNNING + 2;
    EPOCH = RUNNING + 3;
    LISTED_BODIES = RUNNING + 4;
    LISTED_SHAPES = RUNNING + 5;
    PAIRS = RUNNING + 6;
    MANIFOLD_SLOTS = RUNNING + 7;
    FREE_MANIFOLDS = RUNNING + 8;
    DORMANT_PAIRS = RUNNING + 9;
    LISTED_JOINTS = RUNNING + 10;
    /// One if particles have sounded an alarm for the next tick.
    WAKE_REQUESTED_AHEAD = RUNNING + 11;
    /// The two words of the sum of the bodies' digests.
    BODY_DIGEST = RUNNING + 12;
    COUNTER_COUNT = (BODY_DIGEST + 2).next_multiple_of(4);
}

/// The counters as a tick left them.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Counters(pub [u32; COUNTER_COUNT as usize]);

impl Counters {
    /// The hash of a tick that took one.
    pub fn hash(&self) -> u64 {
        let word = |part| u64::from(self[BODY_DIGEST + part].wrapping_add(self[PARTICLE_DIGEST + part]));
        word(1) << 32 | word(0)
    }
}

impl std::ops::Index<u32> for Counters {
    type Output = u32;

    fn index(&self, counter: u32) -> &u32 {
        &self.0[counter as usize]
    }
}

pub fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}
