//! The counters: one array of words on the GPU that holds the length of every list, and the state of the predicate.
//!
//! WGSL has a constant for each counter's index, so `Counter::KeptPairs` is `KEPT_PAIRS`. A counter with a parameter is
//! a run of words, and its constant is the index of the first.

use std::ops::{Index, IndexMut};

use super::shared::{constant_wgsl, shared_constants, upper_snake_case};
use super::{
    ALL_CLASSES, GROUP_FAMILIES, HEIGHTS_PER_REFIT, JOINT_BUCKETS, MAX_TREE_HEIGHT, Phase, Subject, TRIANGLE_CLASSES,
    UNCOLORED,
};
use crate::gpu::Size;

pub(super) const SUBJECT: Subject = Subject { file: "tick", structs: &[], constants: &[constants, indices] };

/// Decides how long a counter keeps its value, and what else is done with it. The groups lie in memory in this order.
#[derive(Clone, Copy)]
enum Group {
    /// The lengths of the narrow phase's queues, which are otherwise like the next group. Queues `2n` and `2n + 1` fill
    /// segment `n % QUEUE_SEGMENTS` of one column from its two ends, so no pair may be in both at once.
    Queues,
    /// Counters that start each tick at zero, and that `control/launches` turns into the sizes of indirect dispatches.
    DispatchSizes,
    /// The other counters that start each tick at zero.
    PerTick,
    /// The state of the predicate, which lasts from tick to tick and which a rollback does not copy back.
    Predicate,
    /// Counters that last from tick to tick, and that a rollback copies back.
    Persistent,
}

struct Declaration {
    name: &'static str,
    group: Group,
    words: u32,
}

/// Declares `Counter`, and `DECLARATIONS` with an entry for each of its variants. `Name(index: u32)[n]` takes `n`
/// words.
macro_rules! counters {
    ($($group:ident { $($(#[$doc:meta])* $name:ident $(($index:ident: $type:ty)[$words:expr])?,)* })*) => {
        /// Names one word of the counters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code, reason = "some counters are read by shaders alone")]
        pub enum Counter {
            $($($(#[$doc])* $name $(($type))?,)*)*
        }

        const DECLARATIONS: &[Declaration] = &[
            $($(Declaration { name: stringify!($name), group: Group::$group, words: 1 $(* ($words))? },)*)*
        ];

        impl Counter {
            /// The index of the counter's declaration, and of its word among those of that declaration.
            const fn declaration_and_word(self) -> (usize, u32) {
                enum Order {
                    $($($name,)*)*
                }
                match self {
                    $($(Self::$name $(($index))? => (Order::$name as usize, 0 $(+ $index)?),)*)*
                }
            }
        }
    };
}

counters! {
    Queues {
        /// The pairs of sharp boxes that need a separating axis.
        QueueBoxes,
        /// The other pairs whose separating axis has a closed form.
        QueueSimple,
        /// The pairs that have their axis, and whose contact patch is clipped from a face.
        QueueClip,
        /// The pairs that have their axis, and have no face between them.
        QueueRound,
        /// The pairs of polytopes whose axis GJK has to find.
        QueueCores,
        /// The pairs with a round shape whose axis GJK has to find. They take less work, and would wait for the others.
        QueueRoundCores,
        /// The pairs with a concave shape.
        QueueConcave,
        /// The other end of the concave pairs' segment, which nothing uses.
        QueueSpare,
        /// The pairs of small cores that overlap. They reuse the first segment, which has been drained by then.
        QueueSmallHulls,
        /// The pairs of large cores that overlap, each of which gets a workgroup.
        QueueLargeHulls,
    }
    DispatchSizes {
        /// The shapes whose fat boxes have changed.
        MovedShapes,
        /// The searches for pairs that ran out of budget.
        WideQueries,
        /// The rays of the current batch that ran out of budget.
        LongRays,
        /// The hits, before the strongest are picked.
        AllHits,
        /// The triangle contacts.
        TriangleContacts,
        /// The CCD candidates, which are the shapes that the solver may have taken through something.
        SweptShapes,
        /// The subtree tasks.
        SubtreeTasks,
        /// The subtree tasks if `HasManyTasks` is set, and otherwise zero.
        AllSubtreeTasks,
        /// The candidates for waking among the bodies if an island has to wake, and otherwise zero.
        AllBodies,
        /// The same among the shapes.
        AllShapes,
        /// The same among the dormant pairs, which an edit of a resting shape disturbs too.
        AllDormantPairs,
        /// The dormant pairs if the wake stage goes over all of them, and otherwise zero.
        RepackedPairs,
        /// The kept pairs if any of them has a dynamic sleeper, and otherwise zero.
        AllKeptPairs,
        /// The candidates for waking among the joints if an island has to wake, and otherwise zero.
        AllJoints,
        /// The kept pairs if `HasFastImpacts` is set, and otherwise zero.
        AllFastPairs,
        /// A copy of `ListedBodies`, for the dispatches that it sizes.
        AllListedBodies,
        /// The zones, each of which gets a workgroup.
        Zones,
        /// A copy of `PendingPieces`, for the dispatches that it sizes.
        AllPendingPieces,
        /// The carriers that are tested for breaking, each of which gets a workgroup.
        StressTests,
        /// The kept pairs if any carrier is tested, and otherwise zero.
        AllTestedPairs,
        /// The manifolds that have loaded a carrier which is tested.
        Blows,
        /// The tests if `HasBreaks` is set, and otherwise zero.
        AllBreakingTests,
        /// The same for the blows.
        AllBreakingBlows,
        /// The same for the bodies in the active list.
        AllRelievedBodies,
        /// The same for the manifolds that were solved.
        AllRelievedContacts,
    }
    PerTick {
        /// The bodies that stay in the active list for the next tick.
        KeptBodies,
        /// The shapes that stay in the active list for the next tick.
        KeptShapes,
        /// The pairs that are active in this tick, and that the next begins with.
        KeptPairs,
        /// The pairs that the search has found.
        NewPairs,
        /// The kept pairs for which this tick is the last.
        DeadPairs,
        /// The dormant pairs that stay dormant while others are woken.
        UndisturbedPairs,
        /// The pieces of the rest index that the wake stage has to look at.
        WakeTasks,
        /// The items that have been given their places in a new rest index so far.
        IndexedItems,
        /// The candidates for waking that were looked at only because they are newer than the rest index.
        UnindexedVisits,
        /// The nodes of each level of the refit that are over a changed leaf.
        DirtyNodes(level: u32)[MAX_TREE_HEIGHT / HEIGHTS_PER_REFIT],
        /// The first leaf whose box has changed. It starts each tick at `NONE`.
        LowestLeaf,
        /// The nodes that the searches for pairs have visited, in `VISIT_UNIT`s.
        Visits,
        /// The new manifolds that the narrow phase needs.
        WantedManifolds,
        /// The new manifolds that take a freed slot.
        RecycledManifolds,
        /// The new manifolds that have been given their slots so far.
        AllocatedManifolds,
        /// The manifolds that the solver works on.
        Constraints,
        /// The manifolds that bid for a colour.
        ColorCandidates,
        /// The bodies that have a constraint in the Jacobi set.
        JacobiBodies,
        /// The manifolds whose shapes are within the slop of each other.
        Touching,
        /// The subtree tasks beyond each queued pair's first.
        ExtraSubtreeTasks,
        /// One if a pair has more subtree tasks than one invocation is to merge.
        HasManyTasks,
        /// One if `continuous/cull` has to run: a fast body meets something later in the tick, or a body is coming at
        /// an edge. It is always one in a batch.
        HasFastImpacts,
        /// One if an island has to wake.
        WakeRequested,
        /// One if a shape that was at rest has been edited.
        RestingShapeEdited,
        /// One if an active pair has a dynamic sleeper.
        BesideSleepers,
        /// The joints that the solver works on, which stay in the active list for the next tick.
        KeptJoints,
        /// The bodies that particles may push.
        CoupledBodies,
        /// The low and the high word of the sum of the particles' digests.
        ParticleDigest(word: u32)[2],
        /// A bit for each turn of a pass in which loose contact rows are solved.
        UsedTurns,
        /// The contact rows that have been allotted to buckets so far.
        ContactRows,
        /// The joint rows that have been allotted to groups and zones so far.
        GroupedJoints,
        /// The manifolds in the Jacobi set.
        UncoloredContacts,
        /// The dynamic bodies that are awake. Only a tick with groups counts them.
        DynamicBodies,
        /// The sum of those bodies' volumes, as `shaders/layout/tile_size.wgsl` counts them.
        VolumeSteps,
        /// The active bodies that belong to no small island.
        LooseBodies,
        /// The clusters of each class.
        ClassClusters(class: u32)[ALL_CLASSES],
        /// The index of the first group of each family.
        FirstGroups(family: u32)[GROUP_FAMILIES],
        /// The groups of each family.
        GroupCounts(family: u32)[GROUP_FAMILIES],
        /// One if a heavy body is about to strike a light one, or if the solver has flagged a constraint as overloaded.
        Overloads,
        /// One if a contact calls for a zone.
        ContactNeeds,
        /// One if a joint calls for a zone.
        JointNeeds,
        /// The bodies, the contacts and the mechanisms that have been given places in the zones' lists so far.
        ZoneSizes(list: u32)[3],
        /// The carriers that bear a load or have changed.
        LoadedCarriers,
        /// One if a test has found a carrier that may come apart.
        HasBreaks,
        /// The CCD candidates if any body has to be clamped to a time of impact, and otherwise zero.
        ClampedShapes,
        /// The triangle contacts of each class of convex shape.
        ClassSizes(class: u32)[TRIANGLE_CLASSES],
        /// The streamed manifolds if there were more than the device can list, and otherwise zero.
        OmittedContacts,
        /// The bodies in the report.
        ReportedBodies,
        /// The touches in the report.
        Touches,
        /// The hits in the report.
        Hits,
        /// The streamed contacts in the report.
        ContactReports,
        /// The joints in the report.
        JointReports,
        /// The bodies whose water is in the report.
        WaterReports,
        /// The loose contact rows of each colour, and of the Jacobi set.
        ColorSizes(color: u32)[UNCOLORED + 1],
        /// The index of the first loose contact row of each colour, and of the Jacobi set.
        ColorStarts(color: u32)[UNCOLORED + 1],
        /// The loose rows of each joint bucket.
        JointSizes(bucket: u32)[JOINT_BUCKETS],
    }
    Predicate {
        /// The predicate itself: one while kernels may run, and otherwise zero.
        Running,
        /// The serial of the tick that has to run next.
        DueTick,
        /// The code of the `Phase` at which that tick has to be taken up.
        DuePhase,
        /// The epoch of the last attempt that ran. Attempts of earlier epochs are cancelled.
        Epoch,
    }
    Persistent {
        /// The bodies in the active list.
        ListedBodies,
        /// The shapes in the active list.
        ListedShapes,
        /// The active pairs that the tick begins with.
        Pairs,
        /// The manifold slots that have ever been used.
        ManifoldSlots,
        /// The manifold slots in the free list.
        FreeManifolds,
        /// The length of the list of pairs with nothing awake in them, holes included.
        DormantPairs,
        /// The holes in that list.
        DormantHoles,
        /// One if there is a rest index that covers, with its log, all that is at rest.
        HasRestIndex,
        /// The length that the dormant list had when the rest index was built.
        IndexedPairs,
        /// The bodies, shapes and joints that have come to rest since then.
        LoggedItems,
        /// The keys of the rest index whose items are to wake.
        WakeKeys,
        /// The joints in the active list.
        ListedJoints,
        /// One if particles have asked for an island to wake in the next tick.
        WakeRequestedAhead,
        /// One if any constraint may be flagged as overloaded, awake or not.
        HasOverloads,
        /// The pieces and wholes that have changed since the last test for breaking.
        PendingPieces,
        /// The low and the high word of the sum of the bodies' digests.
        BodyDigest(word: u32)[2],
    }
}

shared_constants! { constants:
    /// The segments of the column that holds the narrow phase's queues. Each is as long as the list of pairs.
    QUEUE_SEGMENTS = 4;
    /// The counters before this index size indirect dispatches.
    LAUNCHED_COUNTERS = end_of(Group::DispatchSizes);
    /// The counters before this index start each tick at zero.
    TICK_COUNTERS = end_of(Group::PerTick);
    /// The counters from this index on are those that a rollback copies back.
    FIRST_PERSISTENT_COUNTER = end_of(Group::Predicate);
    /// The length of the array. It is a multiple of four, so that kernels can also read the counters as a uniform.
    COUNTER_COUNT = end_of(Group::Persistent).next_multiple_of(4);
}

/// The index of the first word of each declaration, and after those the number of words in all.
const STARTS: [u32; DECLARATIONS.len() + 1] = {
    let mut starts = [0; DECLARATIONS.len() + 1];
    let mut index = 0;
    while index < DECLARATIONS.len() {
        let is_in_order = index == 0 || DECLARATIONS[index - 1].group as u32 <= DECLARATIONS[index].group as u32;
        assert!(is_in_order, "the groups are declared in the order of `Group`");
        starts[index + 1] = starts[index] + DECLARATIONS[index].words;
        index += 1;
    }
    starts
};

/// The index after the last word of a group.
const fn end_of(group: Group) -> u32 {
    let mut index = 0;
    while index < DECLARATIONS.len() && DECLARATIONS[index].group as u32 <= group as u32 {
        index += 1;
    }
    STARTS[index]
}

const _: () = assert!(
    Counter::QueueSmallHulls.index() == 2 * QUEUE_SEGMENTS,
    "the queues of overlapping cores reuse the first segment, and every other pair of queues has its own"
);

fn indices() -> String {
    let mut text = String::new();
    for (declaration, start) in DECLARATIONS.iter().zip(STARTS) {
        text += &constant_wgsl(&upper_snake_case(declaration.name), start);
    }
    text
}

impl Counter {
    /// The counter's index in the array.
    pub const fn index(self) -> u32 {
        let (declaration, word) = self.declaration_and_word();
        assert!(word < DECLARATIONS[declaration].words, "the counter has no such word");
        STARTS[declaration] + word
    }

    /// The size of an indirect dispatch over the items that the counter counts.
    pub fn indirect(self) -> Size {
        assert!(self.index() < LAUNCHED_COUNTERS, "{self:?} is not in a group that sizes dispatches");
        Size::Counted(self.index())
    }
}

/// The counters as a tick left them.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Counters(pub [u32; COUNTER_COUNT as usize]);

impl Counters {
    /// The point at which the due tick has to be taken up.
    pub fn due_phase(&self) -> Phase {
        Phase::from_code(self[Counter::DuePhase])
    }

    /// The hash of a tick that took one.
    pub fn hash(&self) -> u64 {
        let sum = |word| u64::from(self[Counter::BodyDigest(word)].wrapping_add(self[Counter::ParticleDigest(word)]));
        sum(1) << u32::BITS | sum(0)
    }
}

impl Index<Counter> for Counters {
    type Output = u32;

    fn index(&self, counter: Counter) -> &u32 {
        &self.0[counter.index() as usize]
    }
}

impl IndexMut<Counter> for Counters {
    fn index_mut(&mut self, counter: Counter) -> &mut u32 {
        &mut self.0[counter.index() as usize]
    }
}
