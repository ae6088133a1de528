// What a tick has found out about each carrier. A verdict is cleared again before the tick ends.
#import common/tick
#import types/body
#import types/fracture

#buffer read_write piece_loads: array<PieceLoad>

// The fixed-point value of a carrier's safe force in `PieceLoad::total`, and the most that one contact adds to that.
const SAFE_LOAD: f32 = 64.0;
const MAX_LOAD: f32 = 4194304.0;
// The fixed-point value of a carrier's largest impulse in its pieces' sums. A moment is divided by the body's size too.
const LARGEST_IMPULSE: f32 = 4194304.0;
// The same in `PieceLoad::give`, for a speed of 1 m/s, and the greatest speed that counts there.
const LARGEST_GIVE: f32 = 4096.0;
const MAX_LOST_SPEED: f32 = 4096.0;

fn is_breakable(body_flags: u32) -> bool {
    return has(body_flags, BODY_WHOLE | BODY_PIECE);
}

fn verdict_of(carrier: u32) -> u32 {
    return atomicLoad(&piece_loads[carrier].verdict);
}

fn add_verdict(carrier: u32, verdict: u32) {
    atomicOr(&piece_loads[carrier].verdict, verdict);
}

fn clear_carrier_load(carrier: u32) {
    atomicStore(&piece_loads[carrier].total, 0u);
    atomicStore(&piece_loads[carrier].largest, 0u);
    atomicStore(&piece_loads[carrier].speed_at_stake, 0u);
    atomicStore(&piece_loads[carrier].verdict, 0u);
}

fn clear_piece_load(slot: u32) {
    piece_loads[slot].push = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicStore(&piece_loads[slot].impulse[axis], 0u);
        atomicStore(&piece_loads[slot].moment[axis], 0u);
    }
    atomicStore(&piece_loads[slot].give, 0u);
    atomicStore(&piece_loads[slot].lost_speed, 0u);
}

// The most by which a break may change a body's velocity, given the speed that is at stake. Only a body that is wedged
// between others comes near it: the huge impulses on its two sides may be given back in different measures.
fn limit_on_relief(speed: f32) -> f32 {
    return 1.25 * speed + tick.push_speed;
}
