// One invocation. Tells the user's passes whether this recording of the tick is the one that counts.

#import common/counts
#import types/public

var<storage, read_write> public_tick: TalusTick;

@compute @workgroup_size(1)
fn main() {
    public_tick = TalusTick(tick.body_slots * count(RUNNING), tick.number + 1u, tick.dt, tick.worlds * count(RUNNING));
}
