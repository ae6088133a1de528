// One invocation per set. Brings the count of its particles up to date, as the `StatusUpdate` in `launch.index` says.
// `launch.mode` is one in a tick that is skipped, whose emitters give nothing.
//
// Reads the set's uploaded parameters, and for the survivors `ranks`: see `particles/mark_survivors`. Writes the set's
// status, with the steps that new fluid needs, and its parameters with the count in them.
#import common/counts
#import common/for_each
#import types/particle

#uniform pool: PoolParams
#buffer read uploaded_sets: array<SetParams>
#buffer read ranks: array<u32>
#buffer read_write statuses: array<SetStatus>
#texture write sets: SetParams

fn item_count() -> u32 {
    return pool.sets;
}

fn run(index: u32) {
    var params = uploaded_sets[index];
    var population = statuses[index].draw.y;
    if launch.index == STATUS_UPDATE_BIRTHS {
        population += params.uploaded + select(params.emitted, 0u, launch.mode == 1u) + params.birth_room;
        statuses[index].memory.needed_steps = max(statuses[index].memory.needed_steps, params.given_steps);
    } else if launch.index == STATUS_UPDATE_SURVIVORS {
        population = ranks[params.head.first_slot + params.slots] - ranks[params.head.first_slot];
    }
    statuses[index].draw = vec4(VERTICES_PER_PARTICLE, population, 0u, 0u);
    params.head.population = population;
    set_sets(index, params);
}
