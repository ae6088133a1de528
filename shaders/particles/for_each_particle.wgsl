// The entry point of a kernel that has one invocation per particle of a pool. It calls the kernel's `run_particle`.
#import common/for_each
#import particles/set

fn item_count() -> u32 {
    return pool.slots;
}

fn run(slot: u32) {
    enter_set(set_of_slot(slot));
    if holds_particle(slot) {
        run_particle(slot);
    }
}
