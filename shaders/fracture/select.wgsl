// One invocation per loaded carrier. Decides whether it has to be tested, which most carriers in a pile need not be.
//
// No bond gives under less than the carrier's safe force. So a carrier is tested once its load has grown by enough to
// use up the margin that its last test found. A load can also move without growing, so a carrier that bears more than
// that margin is tested now and then as well.
//
// Reads the carrier's load, body, velocities and piece. Writes its `StressTest` and its verdict, and empties the
// pending list.
#import common/counters
#import common/for_each
#import common/state
#import fracture/verdict
#import geometry/fracture
#import types/scratch

#column read loaded_carriers: u32
#column read bodies: Body
#column read dynamics: Dynamics
#column read motions: Motion
#column read start_states: StartState
#column read gravities: vec4f
#column read_write pieces: Piece
#column write stress_tests: StressTest

// A steady load is tested once in this many ticks.
const RETEST_PERIOD: u32 = 16u;

// The first invocation empties the pending list, even if no carrier is loaded.
fn item_count() -> u32 {
    return count(LOADED_CARRIERS) + 1u;
}

fn test_of(slot: u32, body: Body, piece: Piece) -> StressTest {
    let breakable = breakable_at(piece.list);
    let rotation = select(body.rotation, start_states_at(slot).rotation, is_awake(body.flags));
    let origin = origin_of_frame(breakable, piece.number);
    var gravity = tick.gravity;
    if launch.mode == 1u && gravities_at(world_of(slot)).w == 1.0 {
        gravity = gravities_at(world_of(slot)).xyz;
    }
    gravity *= f32(!has(body.flags, BODY_DISABLED));
    let is_held = breakable.is_held && piece.number == NONE;
    let weight = dynamics_gravity_scale(select(slot, slot_of_piece(breakable, 0u), is_held)) * gravity;
    let largest = bitcast<f32>(atomicLoad(&piece_loads[slot].largest));
    var gained = Twist();
    if is_pushable(body.flags) && is_awake(body.flags) {
        let start = start_states_at(slot);
        gained = Twist(motions_linear(slot) - start.linear, motions_angular(slot) - start.angular);
    }
    return StressTest(
        rotation,
        origin + dynamics_center(slot),
        slot,
        rotate(conjugate(rotation), weight * tick.dt),
        piece.list,
        origin,
        max(largest, TINY),
        rotate(conjugate(rotation), gained.linear),
        rotate(conjugate(rotation), gained.angular),
    );
}

fn run(item: u32) {
    if item == 0u {
        set_count(PENDING_PIECES, 0u);
        return;
    }
    let slot = loaded_carriers_at(item - 1u);
    let body = bodies_at(slot);
    let piece = pieces_at(slot);
    let load = f32(atomicLoad(&piece_loads[slot].total)) / SAFE_LOAD;
    let tested_load = select(0.0, piece.tested_load, piece.loaded_in + 1u == tick.number);
    let margin = 1.0 - piece.tested_stress;
    let is_retest = (tick.number + slot / tick.worlds) % RETEST_PERIOD == 0u;
    // A carrier that has just fallen asleep has been tested while it lay still.
    let is_strained = load - select(tested_load, 0.0, is_retest) > margin && !is_dynamic_sleeper(body.flags);
    let is_due = is_strained || has(verdict_of(slot), VERDICT_FORCED);
    set_pieces_loaded_in(slot, tick.number);
    set_pieces_tested_load(slot, select(min(tested_load, load), load, is_due));
    if !is_due {
        clear_carrier_load(slot);
        return;
    }
    let index = take_place(STRESS_TESTS);
    set_stress_tests(index, test_of(slot, body, piece));
    piece_loads[slot].test = index;
    add_verdict(slot, VERDICT_TESTED);
}
