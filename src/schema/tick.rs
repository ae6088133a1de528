//! The parameters that the host gives every kernel of a tick.

use glam::Vec3;

use super::shared::{Word, shared_kind, shared_structs};
use super::{BodyFlags, JOINT_BUCKETS, Subject};

pub(super) const SUBJECT: Subject = Subject { file: "tick", structs: STRUCTS, constants: &[Phase::wgsl] };

shared_kind! {
    /// A point at which an attempt can take up a tick. Phases follow each other in time, so unlike kinds they are
    /// ordered.
    #[derive(PartialOrd, Ord)]
    enum Phase as PHASE {
        /// Nothing of the tick has run.
        Start,
        /// The search for new pairs is next.
        Search,
        /// The search for the triangles that pairs reach is next.
        Concave,
        /// The building of manifolds is next.
        Contacts,
        /// Only the report is left.
        Report,
        /// The driver has cut the tick short, and no attempt can take it up.
        Aborted,
    }
}

shared_structs! { STRUCTS:
    /// The springs that push contacts' overlaps out.
    struct Softness {
        /// The speed at which two dynamic bodies are pushed apart per unit of overlap, in 1/s.
        bias_rate: f32,
        /// The speed at which their spring gives way, per unit of the speed that its impulse would give them.
        compliance: f32,
        /// The bias rate against a body that cannot yield, in 1/s.
        static_bias_rate: f32,
        /// The compliance against a body that cannot yield.
        static_compliance: f32,
    }

    /// A tick's parameters. `model::upload::parameters` gives the values of the tolerances.
    struct Tick {
        /// The acceleration of gravity, in m/s².
        gravity: Vec3,
        /// The length of the tick, in s.
        dt: f32,
        /// The springs of contacts.
        softness: Softness,
        /// How many bodies, touches, hits and contacts this attempt reads back.
        report_room: [u32; 4],
        /// The length of a substep, in s.
        substep: f32,
        /// The width of a cell, in m.
        cell_size: f32,
        /// The separation within which shapes count as touching, and go on touching for events, in m.
        slop: f32,
        /// The separation within which shapes have a manifold, in m.
        margin: f32,
        /// The most by which a fat box is wider than its shape needs on each side, apart from its travel, in m.
        fat_margin: f32,
        /// The fastest that an overlap is pushed out, in m/s.
        push_speed: f32,
        /// The closing speed under which nothing bounces, in m/s.
        bounce_speed: f32,
        /// The world's cap on speed, in m/s.
        max_speed: f32,
        /// The world's cap on angular speed, in rad/s.
        max_spin: f32,
        /// One if the tolerances have changed, so that no pair's slack holds.
        reexamine: u32,
        /// How many ticks came before this one, modulo 2³².
        number: u32,
        /// Where this attempt takes the tick up.
        phase: Word<Phase>,
        /// A number that rises whenever ticks are attempted again, which cancels their earlier attempts.
        epoch: u32,
        /// The number of pairs that there is room for.
        pair_capacity: u32,
        /// The most that `pair_capacity` could ever be on this device.
        pair_limit: u32,
        /// The number of manifolds that there is room for.
        manifold_capacity: u32,
        /// The number of leaves in the tree, which is the number of shape slots.
        leaf_count: u32,
        /// The number of leaves that the tree's nodes are laid out for.
        leaf_capacity: u32,
        /// The height of the root. It is even, since a refit does two heights at a time.
        tree_height: u32,
        /// The leaves from this one on are sorted in this tick.
        first_sorted: u32,
        /// The nodes over the leaves from this one on are refitted, whether or not those moved.
        first_refitted: u32,
        /// The spacing of the grid that the leaves' sort keys are taken on, in m.
        key_cell_size: f32,
        /// The separation within which shapes begin to touch for events, in m.
        touch: f32,
        /// The speed under which a body with no threshold of its own may sleep, in m/s.
        sleep_speed: f32,
        /// One if bodies may sleep.
        may_sleep: u32,
        /// One if every island wakes in this tick.
        wake_all: u32,
        /// The flags that get a body reported even if it is hidden.
        announced: BodyFlags,
        /// How many of the strongest hits to keep, or 0 for all.
        strongest_hits: u32,
        /// The number of body slots.
        body_slots: u32,
        /// The number of subtree tasks that there is room for.
        subtree_task_capacity: u32,
        /// The number of triangle contacts that there is room for.
        triangle_contact_capacity: u32,
        /// One if any shape is a sensor.
        has_sensors: u32,
        /// The index of the first row of each joint bucket. They are in fours, as an array in a uniform has to be.
        joint_starts: [[u32; 4]; JOINT_BUCKETS.div_ceil(4) as usize],
        /// The number of joint slots.
        joint_slots: u32,
        /// How many joints this attempt reads back.
        joint_report_room: u32,
        /// How many bodies' waters it reads back.
        water_report_room: u32,
        /// The number that the predicate knows the tick by. Unlike `number`, it does not repeat after a rollback.
        serial: u32,
        /// The serial of the tick whose state this one starts from, if it follows a rollback.
        rewinds_to: u32,
        /// One if the tick takes a hash.
        is_hashed: u32,
        /// One if the tick before took no hash, so that every body's digest has to be taken afresh.
        rehash: u32,
        /// The number of worlds in the batch. A body, shape or joint in slot `n` is in world `n % worlds`.
        worlds: u32,
        /// A bucket of contact rows covers two to this power of body slots.
        bucket_bits: u32,
        /// The number of touches that there is room for.
        touch_capacity: u32,
        /// The number of hits that there is room for.
        hit_capacity: u32,
        /// The number of streamed contacts that there is room for.
        contact_report_capacity: u32,
        /// The number of substeps.
        substeps: u32,
        /// One if friction is summed over the tick, for streamed contacts or for breakable bodies.
        sums_friction: u32,
        /// One if small islands are solved in groups.
        has_groups: u32,
        /// One if the tick keeps the rest index up to date.
        keeps_rest_index: u32,
        /// The number of items that the rest index has room for.
        rest_index_capacity: u32,
        /// One if this attempt finds and solves the zones.
        has_zones: u32,
        /// One if any body asks for more sweeps.
        has_requests: u32,
        /// One if any body can break.
        has_fractures: u32,
    }

    /// Copies of counts, which stay as they are while the kernels that read them change the counters.
    struct Sizes {
        /// The number of active pairs that the tick began with.
        old_pairs: u32,
        /// That number plus the number of pairs that the tick's search found.
        all_pairs: u32,
        /// The length of the queue of pairs with a concave shape.
        concave_pairs: u32,
        /// The length of the queue of large, overlapping cores.
        large_hulls: u32,
        /// The number of searches for pairs that ran out of budget.
        wide_queries: u32,
        /// The number of rays that ran out of budget.
        long_rays: u32,
        /// The number of CCD candidates.
        swept_shapes: u32,
        /// How many of the tick's new manifolds take a freed slot.
        recycled_manifolds: u32,
        /// The index in the free list at which those slots start.
        first_recycled: u32,
        /// What to add to the number of any other new manifold to get its slot.
        first_new_manifold: u32,
        /// One if the wake stage goes by the rest index, and zero if it goes over the whole world.
        wakes_by_index: u32,
        /// The number of candidates for waking that the index has given.
        task_candidates: u32,
        /// The number of those that the log of what has come to rest adds.
        logged_items: u32,
        /// The number of dormant pairs that the index covers. The rest are candidates too.
        indexed_pairs: u32,
        /// The number of carriers that are tested for breaking.
        stress_tests: u32,
    }
}
