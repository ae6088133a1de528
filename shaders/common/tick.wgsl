// What the host tells every kernel: the tick's parameters, and which of a kernel's dispatches this is.
#import common/math
#import types/tick

#uniform tick: Tick
#uniform launch: Launch

// A number that marks an element as written in this tick. It is not zero, and does not repeat after a rollback.
fn tick_stamp() -> u32 {
    return tick.serial + 1u;
}

// The world of a batch that a body, shape or joint belongs to. The slots of the worlds are interleaved.
fn world_of(slot: u32) -> u32 {
    return slot % tick.worlds;
}
