// Turns counters into the arguments of indirect dispatches. While the tick's predicate is cleared, every such dispatch
// is empty.
#import common/counters

#buffer read_write launches: array<vec4u, LAUNCHED_COUNTERS>
#buffer read_write sizes: Sizes

// Folds a number of workgroups into two dimensions. The rows have a fixed length, so a kernel can number its workgroups
// without reading `num_workgroups`.
fn folded(groups: u32) -> vec2u {
    return vec2(min(groups, ROW_GROUPS), max((groups + ROW_GROUPS - 1u) / ROW_GROUPS, 1u));
}

fn write_sizes() {
    sizes.old_pairs = count(PAIRS);
    sizes.all_pairs = count(PAIRS) + count(NEW_PAIRS);
    sizes.concave_pairs = count(QUEUE_CONCAVE);
    sizes.large_hulls = count(QUEUE_LARGE_HULLS);
    sizes.wide_queries = count(WIDE_QUERIES);
    sizes.long_rays = count(LONG_RAYS);
    sizes.swept_shapes = count(SWEPT_SHAPES);
    sizes.stress_tests = count(STRESS_TESTS);
    sizes.recycled_manifolds = count(RECYCLED_MANIFOLDS);
    sizes.first_recycled = count(FREE_MANIFOLDS);
    sizes.first_new_manifold = count(MANIFOLD_SLOTS) - count(WANTED_MANIFOLDS);
}

// Sizes the kernels of the wake stage, which `wake/candidates` describes. They run only in the ticks that need them.
fn count_wake_candidates() {
    sizes.task_candidates = count(WAKE_TASKS) * WAKE_TASK_LENGTH;
    sizes.logged_items = count(LOGGED_ITEMS);
    sizes.indexed_pairs = count(INDEXED_PAIRS);
    let dormant_pairs = count(DORMANT_PAIRS);
    let by_index = sizes.task_candidates + sizes.logged_items + (dormant_pairs - sizes.indexed_pairs);
    let whole_world = vec4(tick.body_slots, tick.leaf_count, tick.joint_slots, dormant_pairs);
    // A pair that wakes by the index takes room in both lists, and every item needs room for its mark.
    let has_room = max(count(PAIRS), count(KEPT_PAIRS)) + dormant_pairs + by_index <= tick.pair_capacity
        && dot(whole_world, vec4(1u)) <= tick.rest_index_capacity;
    let wakes_by_index = count(HAS_REST_INDEX) == 1u && tick.wake_all == 0u && has_room;
    sizes.wakes_by_index = u32(wakes_by_index);

    let candidates = select(whole_world, vec4(by_index), wakes_by_index);
    let disturbs_pairs = max(count(WAKE_REQUESTED), count(RESTING_SHAPE_EDITED));
    set_count(ALL_BODIES, count(WAKE_REQUESTED) * candidates.x);
    set_count(ALL_SHAPES, count(WAKE_REQUESTED) * candidates.y);
    set_count(ALL_JOINTS, count(WAKE_REQUESTED) * candidates.z);
    set_count(ALL_DORMANT_PAIRS, disturbs_pairs * candidates.w);
    set_count(REPACKED_PAIRS, disturbs_pairs * dormant_pairs * u32(!wakes_by_index));
}

fn count_fracture_work() {
    set_count(ALL_PENDING_PIECES, count(PENDING_PIECES));
    set_count(ALL_TESTED_PAIRS, min(count(STRESS_TESTS), 1u) * count(KEPT_PAIRS));
    set_count(ALL_BREAKING_TESTS, count(HAS_BREAKS) * count(STRESS_TESTS));
    set_count(ALL_BREAKING_BLOWS, count(HAS_BREAKS) * count(BLOWS));
    set_count(ALL_RELIEVED_BODIES, count(HAS_BREAKS) * count(LISTED_BODIES));
    set_count(ALL_RELIEVED_CONTACTS, count(HAS_BREAKS) * count(CONSTRAINTS));
}

fn derive_counts() {
    count_wake_candidates();
    if tick.has_fractures == 1u {
        count_fracture_work();
    }
    set_count(ALL_LISTED_BODIES, count(LISTED_BODIES));
    set_count(ALL_KEPT_PAIRS, count(BESIDE_SLEEPERS) * count(KEPT_PAIRS));
    set_count(ALL_FAST_PAIRS, count(HAS_FAST_IMPACTS) * count(KEPT_PAIRS));
    set_count(SUBTREE_TASKS, count(QUEUE_CONCAVE) + count(EXTRA_SUBTREE_TASKS));
    set_count(ALL_SUBTREE_TASKS, count(HAS_MANY_TASKS) * count(SUBTREE_TASKS));
}

// Most kernels take an invocation per item. Large hulls, long rays, zones and tests for breaking take a workgroup each,
// and a wide query, which finishes a search for pairs that ran out of budget, takes an invocation for each run of
// leaves.
fn groups_for(counter: u32, items: u32) -> vec3u {
    let is_test = counter == STRESS_TESTS || counter == ALL_BREAKING_TESTS;
    if counter == QUEUE_LARGE_HULLS || counter == LONG_RAYS || counter == ZONES || is_test {
        return vec3(folded(items), 1u);
    } else if counter == WIDE_QUERIES {
        return vec3(tick.leaf_count / (WIDE_LEAVES * GROUP_SIZE) + 1u, folded(items));
    }
    return vec3(folded((items + GROUP_SIZE - 1u) / GROUP_SIZE), 1u);
}

// A workgroup of LAUNCHED_COUNTERS invocations has to call this, each with its own index. One invocation alone would
// wait for each counter in turn.
fn write_launches(counter: u32) {
    if counter == 0u {
        write_sizes();
        derive_counts();
    }
    column_barrier();
    launches[counter] = vec4(groups_for(counter, count(counter) * count(RUNNING)), 0u);
}

// Stops the tick. The host then grows a buffer, and records another attempt that starts from `phase`.
fn stall(phase: u32) {
    set_count(RUNNING, 0u);
    set_count(DUE_PHASE, phase);
}
