// Turns counters into the arguments of indirect dispatches: none at all unless the tick is running.
#import common/counters

var<storage, read_write> launches: array<vec4u, LAUNCHED_COUNTERS>;

// Folds a number of workgroups into two dimensions.
fn folded(groups: u32) -> vec2u {
    let rows = (groups + MAX_GROUPS - 1u) / MAX_GROUPS;
    return vec2((groups + rows - 1u) / max(rows, 1u), rows);
}

fn write_launches() {
    // The passes over a whole world run only in the ticks that need them.
    set_count(ALL_BODIES, count(ALARMED) * tick.body_slots);
    set_count(ALL_SHAPES, count(ALARMED) * tick.leaf_count);
    set_count(ALL_DORMANT_PAIRS, max(count(ALARMED), count(STIRRED)) * count(DORMANT_PAIRS));
    set_count(ALL_JOINTS, count(ALARMED) * tick.joint_slots);
    set_count(ALL_LISTED_BODIES, count(LISTED_BODIES));
    set_count(ALL_KEPT_PAIRS, count(BESIDE_SLEEPERS) * count(KEPT_PAIRS));
    set_count(ALL_FAST_PAIRS, count(HAS_FAST_IMPACTS) * count(KEPT_PAIRS));
    set_count(ALL_PARTS, count(QUEUE_LEVELS) + count(FURTHER_PARTS));
    for (var counter = 0u; counter < LAUNCHED_COUNTERS; counter++) {
        let items = count(counter) * count(RUNNING);
        var groups = vec3(folded((items + GROUP_SIZE - 1u) / GROUP_SIZE), 1u);
        if counter == QUEUE_LARGE_HULLS || counter == LONG_RAYS {
            groups = vec3(folded(items), 1u);
        } else if counter == WIDE_QUERIES {
            groups = vec3(tick.leaf_count / (WIDE_LEAVES * GROUP_SIZE) + 1u, folded(items));
        }
        launches[counter] = vec4(groups, 0u);
    }
}

// Stops the tick. The host grows a buffer and records it again from `phase`.
fn stall(phase: u32) {
    set_count(RUNNING, 0u);
    set_count(DUE_PHASE, phase);
}
