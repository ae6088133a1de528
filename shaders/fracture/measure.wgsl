// One workgroup per tested carrier. Cuts its doomed pieces loose, and finds the greatest stress in its bonds.
//
// Reads the pieces and their loads. Writes their cuts, the carrier's verdict and what its piece keeps of the test, and
// `HAS_BREAKS`. If the carrier holds, this clears its loads, and the later kernels pass it by.
#import common/counters
#import fracture/stress

fn cut_doomed_bonds(number: u32, slot: u32) {
    let bonds = bonds_of(breakable, number);
    var cuts = select(pieces_cuts(slot), vec4(NONE), has(pieces_flags(slot), PIECE_DOOMED));
    for (var index = 0u; index < bonds.count; index++) {
        let other = slot_of_piece(breakable, bond_at(bonds, index).data);
        if !is_cut(cuts, index) && has(pieces_flags(other), PIECE_DOOMED) {
            cuts = with_cut(cuts, index);
        }
    }
    set_pieces_cuts(slot, cuts);
}

// The force under which a bond of this area cannot give, even at the end of a lever as long as the whole body.
fn safe_force_of(area: f32) -> f32 {
    let against_bending = breakable.bending_strength * weight_of(area, true) / breakable.size;
    return min(breakable.strength * area, select(FAR, against_bending, has_bending()));
}

fn safe_force_of_piece(number: u32) -> f32 {
    let cuts = pieces_cuts(slot_of_piece(breakable, number));
    let bonds = bonds_of(breakable, number);
    var least = select(FAR, safe_force_of(anchor_area(breakable, number)), is_anchored(number, cuts));
    for (var index = 0u; index < bonds.count; index++) {
        least = min(least, select(safe_force_of(length(bond_at(bonds, index).vector)), FAR, is_cut(cuts, index)));
    }
    return least;
}

fn run() {
    find_own_pieces();
    let falls_apart = has(verdict_of(test.carrier), VERDICT_FALLS_APART);
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let slot = slot_of_piece(breakable, first_piece(rest));
        bond_loads[slot] = BondLoad();
        if falls_apart {
            cut_doomed_bonds(first_piece(rest), slot);
        }
    }
    column_barrier();
    find_fragments();
    describe_fragments(false);
    solve_stresses(has_bending());
    var own_stress = 0.0;
    var own_weakness = 0.0;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        own_stress = max(own_stress, greatest_stress_of(first_piece(rest)));
        own_weakness = max(own_weakness, 1.0 / max(safe_force_of_piece(first_piece(rest)), TINY));
    }
    let stress = workgroup_max(own_stress);
    let weakness = workgroup_max(own_weakness);
    let holds = stress <= 1.0 && !falls_apart;
    for (var rest = select(0u, own_pieces, holds); rest != 0u; rest &= rest - 1u) {
        clear_piece_load(slot_of_piece(breakable, first_piece(rest)));
    }
    if invocation != 0u {
        return;
    }
    piece_loads[test.carrier].stress = stress;
    set_pieces_tested_stress(test.carrier, min(stress, 1.0));
    // The host knows a better bound for a free body that has all its bonds.
    if is_held() || has(pieces_flags(test.carrier), PIECE_DAMAGED) {
        let safe_force = select(FAR, 1.0 / max(weakness, TINY), weakness > 2.0 / FAR);
        let change = pieces_safe_force(test.carrier) / safe_force;
        set_pieces_tested_load(test.carrier, pieces_tested_load(test.carrier) * min(change, 1.0));
        set_pieces_safe_force(test.carrier, safe_force);
    }
    if holds {
        clear_carrier_load(test.carrier);
    } else {
        add_verdict(test.carrier, select(0u, VERDICT_OVERSTRESSED, stress > 1.0));
        set_count(HAS_BREAKS, 1u);
    }
}
