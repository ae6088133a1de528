// Passes the tick's predicate on to the user's compute passes. It runs as one invocation, which reads the predicate and
// writes `public_tick`. The numbers of bodies and worlds there are zero unless this attempt at the tick is the one that
// is due.

#import common/counts
#import types/public

#buffer read_write public_tick: TalusTick

@compute @workgroup_size(1)
fn main() {
    public_tick = TalusTick(tick.body_slots * count(RUNNING), tick.number + 1u, tick.dt, tick.worlds * count(RUNNING));
}
