// The entry point of a kernel that has one invocation per particle of the sets that are awake. It calls the kernel's
// `run_particle`. In a set that makes several passes, it does so only if `launch.index` is one of them.
#import common/for_each
#import particles/set

#uniform pool_plan: PoolPlan

fn item_count() -> u32 {
    return select(0u, pool.slots, launch.index < pool_plan.passes);
}

fn run(slot: u32) {
    enter_set(set_of_slot(slot));
    if holds_particle(slot) && launch.index < own.passes {
        run_particle(slot);
    }
}
