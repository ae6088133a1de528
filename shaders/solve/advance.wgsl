// One invocation per listed body. Moves it through a substep. The position waits for the end of the tick.
#import common/counts
#import common/for_each
#import common/state
#import types/body
#import types/scratch

var<storage> listed_bodies: array<u32>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
#sheet integrations: Integration
#sheet displacements: Displacement

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

fn run(item: u32) {
    let slot = listed_bodies[item];
    if !is_awake(bodies[slot].flags) {
        return;
    }
    let motion = motions[slot];
    let step = tick.substep * motion.angular;
    let shift = motion.shift + tick.substep * motion.linear;
    let rotation = normalize(compose(rotation_by(step), bodies[slot].rotation));
    var change = vec4(0.0);
    if any(motion.turn + step != vec3(0.0)) && is_finite(rotation.xyz) {
        bodies[slot].rotation = rotation;
        change = compose(rotation, conjugate(integrations_at(slot).start_rotation)) - IDENTITY;
    }
    motions[slot].shift = shift;
    motions[slot].turn = motion.turn + step;
    set_displacements(slot, Displacement(shift, motion.turn + step, change));
}
