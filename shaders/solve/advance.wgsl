// One invocation per listed body. Adds a substep to its displacement.
#import common/counts
#import common/for_each
#import common/tick
#import types/body
#import types/scratch

var<storage> listed_bodies: array<u32>;
var<storage, read_write> motions: array<Motion>;
var<storage> drifts: array<Drift>;
#sheet swivels: Swivel

fn item_count() -> u32 {
    return count(LISTED_BODIES);
}

// The constraints have had their say since the speed was last capped. No dynamic body travels faster than the world's
// cap whatever they gave it. The velocity is left as it is, since the next warm start counts on that.
fn travel_velocity(slot: u32, velocity: vec3f) -> vec3f {
    if length_squared(velocity) > tick.max_speed * tick.max_speed {
        return clamp_length(velocity, max(drifts[slot].max_speed, tick.max_speed));
    }
    return velocity;
}

// A body that has stopped is written too, so that it is zero in both of the relay's sheets.
fn run(item: u32) {
    let slot = listed_bodies[item];
    let motion = motions[slot];
    let turn = tick.substep * motion.angular;
    let before = swivels_at(slot).change;
    let change = normalize(compose(rotation_by(turn), before + IDENTITY)) - IDENTITY;
    motions[slot].shift = motion.shift + tick.substep * travel_velocity(slot, motion.linear);
    motions[slot].turn = motion.turn + turn;
    set_swivels(slot, Swivel(select(before, change, any(turn != vec3(0.0)) && is_finite(change.xyz))));
}
