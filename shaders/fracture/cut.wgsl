// One workgroup per tested carrier, for each of the BREAKING_ROUNDS. Cuts the bonds that give first.
//
// A blow that is far too much for a body overstresses bonds all through it. But once those nearest the blow have given,
// the rest feel no more than those could bear. So a round cuts only the most stressed bonds of each fragment, and the
// next shares the load out afresh. A bond that gives passes on all the impulse that it can, and the same fraction of
// the moment that it would have had to bear. Without the moment, a piece would pivot on what strikes it and gain
// energy.
//
// Reads the pieces and their loads. Writes their cuts and `bond_loads`, and the carrier's verdict.
#import fracture/stress

// A bond gives if its stress is at least this fraction of the greatest in its fragment.
const NEARLY_WORST: f32 = 0.5;
// A bond that has given loads an equal one behind it to just its strength, which is not to give by rounding.
const ROUNDING: f32 = 1.02;

// For each label, the bits of the greatest stress in that fragment.
var<workgroup> worst_stresses: array<atomic<u32>, MAX_FRACTURE_PIECES + 1u>;

// Marks a piece as torn if it is struck with more than all its bonds can bear, which takes no solve to tell. Returns
// whether it is.
fn tear_if_overloaded(number: u32) -> bool {
    let slot = slot_of_piece(breakable, number);
    let bearable = breakable.strength * tick.dt * total_weight(number, slot, false);
    let unbalanced = unbalanced_load(number, slot).linear;
    let load = min(length(outer_load(number, slot).linear), length(unbalanced));
    let is_torn = bearable > 0.0 && load > ROUNDING * bearable;
    stress_nodes[slot].is_torn = u32(is_torn);
    // This potential puts each of its bonds at just its strength.
    let at_strength = direction_or(unbalanced, vec3(0.0)) * (breakable.strength * tick.dt);
    bond_loads[slot].potential = select(vec3(0.0), at_strength, is_torn);
    return is_torn;
}

// The potential of the moments that keep the pull of a torn piece's bonds in line with its load.
fn potential_against_pivoting(number: u32, slot: u32) -> vec3f {
    if stress_nodes[slot].is_torn == 0u {
        return vec3(0.0);
    }
    let load = unbalanced_load(number, slot);
    let borne = breakable.strength * tick.dt * total_weight(number, slot, false) / length(load.linear);
    return (borne * load.angular + moment_of_bonds(number, slot)) / total_weight(number, slot, true);
}

fn gives(slot: u32, other: u32, is_tearing: bool, threshold: f32) -> bool {
    if is_tearing {
        return (stress_nodes[slot].is_torn | stress_nodes[select(other, slot, other == NONE)].is_torn) == 1u;
    }
    return stress_between(slot, other) > threshold;
}

fn pass_on(slot: u32, other: u32, area: f32, arm: vec3f) {
    let borne = 1.0 / max(stress_between(slot, other), 1.0);
    let impulse = borne * area * traction(slot, other);
    bond_loads[slot].impulse += impulse;
    bond_loads[slot].moment += cross(arm, impulse) + borne * weight_of(area, true) * bending(slot, other);
}

// Returns whether any of the piece's bonds gives.
fn cut_bonds_of(number: u32, is_tearing: bool) -> bool {
    let slot = slot_of_piece(breakable, number);
    let bonds = bonds_of(breakable, number);
    let center = piece_center(breakable, number);
    let threshold = max(ROUNDING, NEARLY_WORST * bitcast<f32>(atomicLoad(&worst_stresses[label_of(number)])));
    let old_cuts = pieces_cuts(slot);
    var cuts = old_cuts;
    for (var index = 0u; index < bonds.count; index++) {
        let bond = bond_at(bonds, index);
        let other = slot_of_piece(breakable, bond.data);
        if !is_cut(cuts, index) && gives(slot, other, is_tearing, threshold) {
            cuts = with_cut(cuts, index);
            pass_on(slot, other, length(bond.vector), bond_center(bonds, index) - center);
        }
    }
    if is_anchored(number, cuts) && gives(slot, NONE, is_tearing, threshold) {
        cuts = with_cut(cuts, ANCHOR);
        pass_on(slot, NONE, anchor_area(breakable, number), anchor_center(breakable, number) - center);
    }
    set_pieces_cuts(slot, cuts);
    return any(cuts != old_cuts);
}

fn run() {
    let verdict = uniform_word(verdict_of(test.carrier));
    if !has(verdict, VERDICT_OVERSTRESSED) || has(verdict, VERDICT_SPARED | VERDICT_SETTLED) {
        return;
    }
    find_own_pieces();
    for (var label = invocation; label <= breakable.piece_count; label += GROUP_SIZE) {
        atomicStore(&worst_stresses[label], 0u);
    }
    find_fragments();
    describe_fragments(false);
    var tears = false;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        tears |= tear_if_overloaded(first_piece(rest));
    }
    let is_tearing = workgroup_max(f32(tears)) > 0.0;
    if is_tearing {
        for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
            let slot = slot_of_piece(breakable, first_piece(rest));
            stress_nodes[slot].potential = potential_against_pivoting(first_piece(rest), slot);
        }
        column_barrier();
    } else {
        solve_stresses(true);
        for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
            let number = first_piece(rest);
            atomicMax(&worst_stresses[label_of(number)], bitcast<u32>(greatest_stress_of(number)));
        }
        workgroupBarrier();
    }
    var cuts_any = false;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        cuts_any |= cut_bonds_of(first_piece(rest), is_tearing);
    }
    let has_cut = workgroup_max(f32(cuts_any)) > 0.0;
    if invocation == 0u {
        add_verdict(test.carrier, select(VERDICT_SETTLED, VERDICT_CUT, has_cut));
    }
}
