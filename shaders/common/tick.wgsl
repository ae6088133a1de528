// What the host tells every kernel: the tick's parameters, and which of a kernel's dispatches this is.
#import common/math
#import types/tick

var<uniform> tick: Tick;
var<uniform> launch: Launch;

// Of a body, a shape or a joint. Worlds take turns at the slots.
fn world_of(slot: u32) -> u32 {
    return slot % tick.worlds;
}
