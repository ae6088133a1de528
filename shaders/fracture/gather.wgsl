// One invocation per blow. Adds it to the loads of the pieces that it lands on.
//
// Reads the blow and its carriers' tests. Writes the pieces' loads.
#import common/for_counted
#import fracture/samples
#import fracture/verdict

fn in_fixed_point(value: vec3f) -> vec3u {
    return bitcast<vec3u>(vec3i(round(clamp(value, vec3(-16.0), vec3(16.0)) * LARGEST_IMPULSE)));
}

fn load_pieces(blow: Blow, side: u32) {
    let test = stress_tests_at(blow.tests[side]);
    let breakable = breakable_at(test.list);
    // If the other body breaks too, only its struck piece speeds up again, and how much is not known yet.
    let lost_speed = select(0.0, blow.lost_speeds[1u - side], blow.tests[1u - side] == NONE);
    for (var index = 0u; index < SAMPLES; index++) {
        let sample = sample_of(blow, index);
        if blow.shares[index / 4u] > 0.0 {
            let number = struck_piece(blow, side, test, breakable, sample);
            let slot = slot_of_piece(breakable, number);
            let in_world = select(-sample.impulse, sample.impulse, side == 1u) / test.largest;
            let impulse = rotate(conjugate(test.rotation), in_world) * breakable.axes;
            let arm = (in_fracture(blow, side, test, sample.point) - piece_center(breakable, number)) * breakable.axes;
            let linear = in_fixed_point(impulse);
            let angular = in_fixed_point(cross(arm / breakable.size, impulse));
            for (var axis = 0u; axis < 3u; axis++) {
                atomicAdd(&piece_loads[slot].impulse[axis], linear[axis]);
                atomicAdd(&piece_loads[slot].moment[axis], angular[axis]);
            }
            atomicAdd(&piece_loads[slot].give, u32(min(length(impulse), 1.0) * lost_speed * LARGEST_GIVE));
            atomicMax(&piece_loads[slot].lost_speed, bitcast<u32>(lost_speed));
        }
    }
}

fn run(item: u32) {
    let blow = blows_at(item);
    for (var side = 0u; side < 2u; side++) {
        if blow.tests[side] != NONE {
            load_pieces(blow, side);
        }
    }
}
