// How the fragments of a carrier would move if they had been apart throughout the tick.
//
// The solver took the carrier for one rigid body. So its contacts' impulses P are those that it took to stop whatever
// struck it, and are too large for a fragment that has come loose. With the inverse mass M^-1, the impulses B of the
// bonds that gave, and the other loads E, a fragment that takes all of P ends up faster than the solver left it by
//
//     dv = M^-1 (P + B + E) - W,      where W is the velocity that the carrier has gained in the tick.
//
// Summed over the fragments this changes no momentum. A fragment then gives back the fraction q of P that just lets the
// other bodies keep up with it. Each of those speeds up by q times the speed d that it had lost, so
//
//     q = P . dv / (P . M^-1 P + sum of |P| d).
//
// The sum counts for no more than the net P at the greatest d. Otherwise a piece that is wedged between two contacts
// would be shot out sideways, at many times the speed of either.
#import fracture/labels
#import fracture/verdict
#import types/scratch

#column read_write pieces: Piece
#buffer read_write bond_loads: array<BondLoad>
#buffer read_write fragments: array<Fragment>

// An impulse, and its moment about some point.
struct Wrench {
    linear: vec3f,
    angular: vec3f,
}

// A fragment's loads, about its centre.
struct FragmentLoad {
    contacts: Wrench,
    others: Wrench,
    give: f32,
    greatest_lost_speed: f32,
}

// Whether the carrier has VERDICT_TANGLED, so that its fragments give all of P back and B counts for nothing.
var<private> is_tangled: bool;

fn is_member(slot: u32) -> bool {
    return pieces_carrier(slot) == test.carrier;
}

fn is_anchored(number: u32, cuts: vec4u) -> bool {
    return is_held() && anchor_area(breakable, number) > 0.0 && !is_cut(cuts, ANCHOR);
}

// The least label among a piece and those that it is bonded to, or NONE if it has no bond left.
fn least_bonded_label(number: u32) -> u32 {
    let cuts = pieces_cuts(slot_of_piece(breakable, number));
    let bonds = bonds_of(breakable, number);
    var least = NONE;
    for (var index = 0u; index < bonds.count; index++) {
        if !is_cut(cuts, index) {
            least = min(least, label_of(bond_at(bonds, index).data));
        }
    }
    return least;
}

// Spreads the least label along the bonds until nothing changes. The end result does not depend on the order.
fn find_fragments() {
    clear_labels();
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let number = first_piece(rest);
        let is_on_ground = is_anchored(number, pieces_cuts(slot_of_piece(breakable, number)));
        atomicStore(&labels[number], select(number + 1u, GROUND, is_on_ground));
    }
    workgroupBarrier();
    loop {
        var has_changed = false;
        for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
            let number = first_piece(rest);
            let own = label_of(number);
            var least = min(own, least_bonded_label(number));
            // Going on to the label of that label's piece, and telling the old one, takes long chains in few passes.
            if least != GROUND {
                least = label_of(least - 1u);
            }
            if least < own {
                atomicMin(&labels[number], least);
                atomicMin(&labels[own - 1u], least);
                has_changed = true;
            }
        }
        if workgroup_max(f32(has_changed)) == 0.0 {
            break;
        }
    }
}

// The impulse of the contacts on a piece, and its moment about the piece's centre.
fn contact_load(slot: u32) -> Wrench {
    let linear = vec3(
        atomicLoad(&piece_loads[slot].impulse[0]),
        atomicLoad(&piece_loads[slot].impulse[1]),
        atomicLoad(&piece_loads[slot].impulse[2]),
    );
    let angular = vec3(
        atomicLoad(&piece_loads[slot].moment[0]),
        atomicLoad(&piece_loads[slot].moment[1]),
        atomicLoad(&piece_loads[slot].moment[2]),
    );
    let unit = test.largest / LARGEST_IMPULSE;
    return Wrench(vec3f(bitcast<vec3i>(linear)) * unit, vec3f(bitcast<vec3i>(angular)) * (unit * breakable.size));
}

// The impulse of blasts and edits on a piece, and of its weight.
fn push_on(number: u32, slot: u32) -> vec3f {
    return rotate(conjugate(test.rotation), piece_loads[slot].push) + test.fall * piece_mass(breakable, number);
}

fn load_on_fragment(label: u32, range: vec2u, center: vec3f) -> FragmentLoad {
    var sum = FragmentLoad();
    for (var number = range.x; number < range.y; number++) {
        if label_of(number) == label {
            let slot = slot_of_piece(breakable, number);
            let arm = piece_center(breakable, number) - center;
            let contacts = contact_load(slot);
            let others = push_on(number, slot) + f32(!is_tangled) * bond_loads[slot].impulse;
            sum.contacts.linear += contacts.linear;
            sum.contacts.angular += contacts.angular + cross(arm, contacts.linear);
            sum.others.linear += others;
            sum.others.angular += f32(!is_tangled) * bond_loads[slot].moment + cross(arm, others);
            sum.give += f32(atomicLoad(&piece_loads[slot].give)) * (test.largest / LARGEST_GIVE);
            sum.greatest_lost_speed =
                max(sum.greatest_lost_speed, bitcast<f32>(atomicLoad(&piece_loads[slot].lost_speed)));
        }
    }
    return sum;
}

fn response_to(mass: FragmentMass, load: Wrench) -> Twist {
    return Twist(load.linear / mass.mass, spin_from(mass.inertia, load.angular));
}

fn work_of(load: Wrench, velocity: Twist) -> f32 {
    return dot(load.linear, velocity.linear) + dot(load.angular, velocity.angular);
}

// Writes the record of the fragment whose first piece is `root`. Its velocities are its response to its loads: all of
// them if `is_final`, since `fracture/relieve` then takes q back, and otherwise those that are left after that.
fn describe_fragment(root: u32, is_final: bool) {
    let label = root + 1u;
    let range = range_of(label, least_bonded_label(root) == NONE);
    let mass = mass_of_fragment(label, range);
    let load = load_on_fragment(label, range, mass.center);
    let to_contacts = response_to(mass, load.contacts);
    let to_others = response_to(mass, load.others);
    let with_carrier = test.gained + cross(test.gained_spin, mass.center - test.center);
    let change = Twist(
        to_contacts.linear + to_others.linear - with_carrier,
        to_contacts.angular + to_others.angular - test.gained_spin,
    );
    let give = min(load.give, length(load.contacts.linear) * load.greatest_lost_speed);
    let to_keep_up = work_of(load.contacts, change) / max(work_of(load.contacts, to_contacts) + give, TINY);
    let relief = select(saturate(to_keep_up), 1.0, is_tangled);
    let slot = slot_of_piece(breakable, root);
    fragments[slot].center = mass.center;
    fragments[slot].inverse_mass = 1.0 / mass.mass;
    let kept = select(1.0 - relief, 1.0, is_final);
    fragments[slot].linear = kept * to_contacts.linear + to_others.linear;
    fragments[slot].angular = kept * to_contacts.angular + to_others.angular;
    fragments[slot].relief = relief;
    fragments[slot].size = mass.size;
}

fn describe_fragments(is_final: bool) {
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        if is_root(first_piece(rest)) {
            describe_fragment(first_piece(rest), is_final);
        }
    }
    column_barrier();
}
