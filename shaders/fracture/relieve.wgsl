// One invocation per blow, if anything breaks. Takes back the part of the blow that a loose fragment gives back, from
// both of its sides: see `fracture/relief`.
//
// Reads the blow and the fragments. Writes the velocity sums of bodies, groups and fragments, and the row's total
// impulse, which hits and streamed contacts report.
#import common/for_counted
#import constraint/pushes
#import fracture/relief
#import fracture/samples
#import types/contact

#buffer read fragments: array<Fragment>
#column read bodies: Body
#column read dynamics: Dynamics
#column read_write impulses: Impulses

fn is_divided(blow: Blow, side: u32) -> bool {
    return blow.tests[side] != NONE && has(verdict_of(blow.bodies[side]), VERDICT_DIVIDED);
}

// The slot of the first piece of the loose fragment under a sample, or NONE.
fn root_under(blow: Blow, side: u32, sample: Sample) -> u32 {
    if !is_divided(blow, side) {
        return NONE;
    }
    let test = stress_tests_at(blow.tests[side]);
    let breakable = breakable_at(test.list);
    return fragments[slot_of_piece(breakable, struck_piece(blow, side, test, breakable, sample))].root;
}

fn give_back(blow: Blow, side: u32, root: u32, point: vec3f, impulse: vec3f, relief: f32) {
    let body = blow.bodies[side];
    let arm = point + f32(side) * blow.to_b;
    let speed_at_stake = atomicLoad(&piece_loads[blow.bodies[1u - side]].speed_at_stake);
    if root != NONE {
        let test = stress_tests_at(blow.tests[side]);
        let to_center = rotate(test.rotation, fragments[root].center - test.center);
        add_push(root, fragments[root].inverse_mass, impulse, arm - to_center);
    } else if is_relieved(body, bodies_flags(body)) && is_linked(body) {
        let group = root_of(body);
        add_push(group, dynamics_inverse_mass(group), impulse, vec3(0.0));
        atomicMax(&reliefs[group].speed_at_stake, speed_at_stake);
        atomicMax(&reliefs[group].fraction, bitcast<u32>(relief));
    } else if is_relieved(body, bodies_flags(body)) {
        add_push(body, dynamics_inverse_mass(body), impulse, arm);
        atomicMax(&reliefs[body].speed_at_stake, speed_at_stake);
    }
}

fn run(item: u32) {
    let blow = blows_at(item);
    if !is_divided(blow, 0u) && !is_divided(blow, 1u) {
        return;
    }
    var given_back = 0.0;
    for (var index = 0u; index < SAMPLES; index++) {
        let sample = sample_of(blow, index);
        var roots = vec2(NONE);
        var relief = 0.0;
        for (var side = 0u; side < 2u * u32(blow.shares[index / 4u] > 0.0); side++) {
            let root = root_under(blow, side, sample);
            roots = select(roots, vec2(root), vec2(0u, 1u) == vec2(side));
            if root != NONE {
                relief = max(relief, fragments[root].relief);
            }
        }
        for (var side = 0u; side < 2u * u32(relief > 0.0); side++) {
            let impulse = relief * select(sample.impulse, -sample.impulse, side == 1u);
            give_back(blow, side, roots[side], sample.point, impulse, relief);
        }
        given_back += 0.25 * blow.shares[index / 4u] * relief;
    }
    set_impulses_total(blow.row, impulses_total(blow.row) * max(1.0 - given_back, 0.0));
}
