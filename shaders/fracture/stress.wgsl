// The stress in a carrier's bonds.
//
// A rigid fragment has more bonds than it needs, so statics alone does not say what each bears. The bonds are taken to
// share a load as resistors share a current, with the area A of each as its conductance. Each piece has a potential p,
// and a bond gives it the impulse A (p' - p), where p' is the other piece's, or zero for the ground. Those impulses
// balance whatever of the piece's own load r does not go into speeding it up with its fragment:
//
//     sum over its bonds of A (p - p') = r.
//
// So |p' - p| is the bond's stress times the length of the tick. Bending is a second problem of the same form, for the
// moments that those impulses leave unbalanced, in which a bond's weight is its section modulus A^1.5 / 6.
//
// Both are solved by the conjugate gradient method, with each piece's total weight as the preconditioner.
#import fracture/response

#buffer read_write stress_nodes: array<StressNode>

// A solve ends once the residual is under this fraction of the load, both squared.
const TOLERANCE: f32 = 1e-5;
// A free fragment's potentials are known only up to a constant. This much of a bond to the ground settles that.
const LEAK: f32 = 1e-6;

fn has_bending() -> bool {
    return breakable.bending_strength > 0.0;
}

fn weight_of(area: f32, is_bending: bool) -> f32 {
    return select(area, area * sqrt(area) / 6.0, is_bending);
}

// A piece's load from outside, less what it gives back.
fn outer_load(number: u32, slot: u32) -> Wrench {
    let contacts = contact_load(slot);
    var kept = 1.0;
    if label_of(number) != GROUND {
        kept -= fragments[slot_of_piece(breakable, label_of(number) - 1u)].relief;
    }
    return Wrench(kept * contacts.linear + push_on(number, slot), kept * contacts.angular);
}

// The load that a piece's remaining bonds have to take.
fn unbalanced_load(number: u32, slot: u32) -> Wrench {
    var load = outer_load(number, slot);
    load.linear += bond_loads[slot].impulse;
    load.angular += bond_loads[slot].moment;
    if label_of(number) != GROUND {
        let fragment = fragments[slot_of_piece(breakable, label_of(number) - 1u)];
        let arm = piece_center(breakable, number) - fragment.center;
        load.linear -= piece_mass(breakable, number) * (fragment.linear + cross(fragment.angular, arm));
        load.angular -= piece_inertia(breakable, number) * fragment.angular;
    }
    return load;
}

// The moment about a piece's centre of the impulses in its bonds.
fn moment_of_bonds(number: u32, slot: u32) -> vec3f {
    let cuts = pieces_cuts(slot);
    let bonds = bonds_of(breakable, number);
    let center = piece_center(breakable, number);
    let own = bond_loads[slot].potential;
    var moment = vec3(0.0);
    for (var index = 0u; index < bonds.count; index++) {
        let bond = bond_at(bonds, index);
        if !is_cut(cuts, index) {
            let impulse = length(bond.vector) * (bond_loads[slot_of_piece(breakable, bond.data)].potential - own);
            moment += cross(bond_center(bonds, index) - center, impulse);
        }
    }
    if is_anchored(number, cuts) {
        moment -= cross(anchor_center(breakable, number) - center, anchor_area(breakable, number) * own);
    }
    return moment;
}

fn total_weight(number: u32, slot: u32, is_bending: bool) -> f32 {
    let cuts = pieces_cuts(slot);
    let bonds = bonds_of(breakable, number);
    var total = select(0.0, weight_of(anchor_area(breakable, number), is_bending), is_anchored(number, cuts));
    for (var index = 0u; index < bonds.count; index++) {
        total += select(weight_of(length(bond_at(bonds, index).vector), is_bending), 0.0, is_cut(cuts, index));
    }
    return total;
}

// One row of the matrix, times the direction of the search.
fn product_at(number: u32, slot: u32, is_bending: bool) -> vec3f {
    let cuts = pieces_cuts(slot);
    let bonds = bonds_of(breakable, number);
    var product = (1.0 + LEAK) * stress_nodes[slot].weight * stress_nodes[slot].direction;
    for (var index = 0u; index < bonds.count; index++) {
        let bond = bond_at(bonds, index);
        if !is_cut(cuts, index) {
            let other = slot_of_piece(breakable, bond.data);
            product -= weight_of(length(bond.vector), is_bending) * stress_nodes[other].direction;
        }
    }
    return product;
}

// Returns this invocation's part of the residual's squared size.
fn start_solve(is_bending: bool) -> f32 {
    var size = 0.0;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let number = first_piece(rest);
        let slot = slot_of_piece(breakable, number);
        let weight = total_weight(number, slot, is_bending);
        let load = unbalanced_load(number, slot);
        var residual = load.linear;
        if is_bending {
            residual = load.angular + moment_of_bonds(number, slot);
        }
        residual = select(vec3(0.0), residual, weight > 0.0);
        stress_nodes[slot].weight = max(weight, TINY);
        stress_nodes[slot].potential = vec3(0.0);
        stress_nodes[slot].residual = residual;
        stress_nodes[slot].direction = residual / max(weight, TINY);
        size += length_squared(residual) / max(weight, TINY);
    }
    return size;
}

// Leaves the solution in `StressNode::potential`.
fn solve(is_bending: bool, iterations: u32) {
    let first_size = workgroup_sum(start_solve(is_bending));
    var size = first_size;
    for (var iteration = 0u; iteration < iterations && size > TOLERANCE * first_size; iteration++) {
        var curvature = 0.0;
        for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
            let slot = slot_of_piece(breakable, first_piece(rest));
            let product = product_at(first_piece(rest), slot, is_bending);
            stress_nodes[slot].product = product;
            curvature += dot(product, stress_nodes[slot].direction);
        }
        let step = size / max(workgroup_sum(curvature), TINY);
        var own_size = 0.0;
        for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
            let slot = slot_of_piece(breakable, first_piece(rest));
            let residual = stress_nodes[slot].residual - step * stress_nodes[slot].product;
            stress_nodes[slot].potential += step * stress_nodes[slot].direction;
            stress_nodes[slot].residual = residual;
            own_size += length_squared(residual) / stress_nodes[slot].weight;
        }
        let new_size = workgroup_sum(own_size);
        for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
            let slot = slot_of_piece(breakable, first_piece(rest));
            let downhill = stress_nodes[slot].residual / stress_nodes[slot].weight;
            stress_nodes[slot].direction = downhill + (new_size / size) * stress_nodes[slot].direction;
        }
        column_barrier();
        size = new_size;
    }
}

// Leaves the potentials of the forces in `bond_loads`, and `with_moments` those of the moments in `stress_nodes`.
fn solve_stresses(with_moments: bool) {
    let problems = uniform_word(1u + u32(with_moments));
    let iterations = uniform_word(breakable.iterations / problems);
    for (var problem = 0u; problem < problems; problem++) {
        solve(problem == 1u, iterations);
        if problem == 0u {
            for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
                let slot = slot_of_piece(breakable, first_piece(rest));
                bond_loads[slot].potential = stress_nodes[slot].potential;
            }
        }
        column_barrier();
    }
}

// The impulse on a piece for each unit of the area of its bond with `other`, which is NONE for the ground.
fn traction(slot: u32, other: u32) -> vec3f {
    return select(bond_loads[select(other, slot, other == NONE)].potential, vec3(0.0), other == NONE) -
        bond_loads[slot].potential;
}

// The angular impulse on a piece for each unit of that bond's section modulus.
fn bending(slot: u32, other: u32) -> vec3f {
    return select(stress_nodes[select(other, slot, other == NONE)].potential, vec3(0.0), other == NONE) -
        stress_nodes[slot].potential;
}

// The stress in that bond, as a fraction of its strength. Both its pieces get the same bits.
fn stress_between(slot: u32, other: u32) -> f32 {
    var stress = length(traction(slot, other)) / breakable.strength;
    if has_bending() {
        stress = max(stress, length(bending(slot, other)) / breakable.bending_strength);
    }
    return stress / tick.dt;
}

fn greatest_stress_of(number: u32) -> f32 {
    let slot = slot_of_piece(breakable, number);
    let cuts = pieces_cuts(slot);
    let bonds = bonds_of(breakable, number);
    var greatest = select(0.0, stress_between(slot, NONE), is_anchored(number, cuts));
    for (var index = 0u; index < bonds.count; index++) {
        if !is_cut(cuts, index) {
            greatest = max(greatest, stress_between(slot, slot_of_piece(breakable, bond_at(bonds, index).data)));
        }
    }
    return greatest;
}
