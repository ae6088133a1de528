// One invocation per listed body. Moves it through a substep. The position waits for the end of the tick.
#import common/counts
#import common/for_each
#import common/state
#import types/body
#import types/scratch

var<storage> listed_bodies: array<u32>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
// A copy of each motion's shift and turn, for the rows to read.
#sheet displacements: Twist

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    if !is_awake(bodies[slot].flags) {
        return;
    }
    let motion = motions[slot];
    let turn = tick.substep * motion.angular;
    let moved = Twist(motion.shift + tick.substep * motion.linear, motion.turn + turn);
    motions[slot].shift = moved.linear;
    motions[slot].turn = moved.angular;
    set_displacements(slot, moved);
    let rotation = normalize(compose(rotation_by(turn), bodies[slot].rotation));
    if any(turn != vec3(0.0)) && is_finite(rotation.xyz) {
        bodies[slot].rotation = rotation;
    }
}
