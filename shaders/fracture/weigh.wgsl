// One invocation per manifold that was solved. Adds the size of its impulse to the load of each carrier in it. Friction
// counts as if it were at its limit, or at most as large as the impulse along the normal.
//
// Reads the manifold, its impulses and its bodies. Writes the carriers' loads, and the list of loaded carriers.
#import common/for_each
#import fracture/nominate
#import types/contact
#import types/layout
#import types/scratch

#column read constraints: Constraint
#column read manifolds: Manifold
#column read impulses: Impulses
#column read bodies: Body
#column read pieces: Piece

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn weigh_on(body: u32, impulse: f32) {
    if !is_breakable(bodies_flags(body)) || pieces_safe_force(body) >= FAR {
        return;
    }
    let load = SAFE_LOAD * impulse / max(pieces_safe_force(body) * tick.dt, TINY);
    atomicAdd(&piece_loads[body].total, u32(min(load, MAX_LOAD)));
    atomicMax(&piece_loads[body].largest, bitcast<u32>(impulse));
    nominate(body);
}

fn run(item: u32) {
    let slot = constraints_slot(item);
    if has(manifolds_flags(slot), MANIFOLD_PUSHED) {
        let impulse = impulses_total(manifolds_row(slot)) * length(vec2(1.0, min(manifolds_friction(slot), 1.0)));
        weigh_on(manifolds_body_a(slot), impulse);
        weigh_on(manifolds_body_b(slot), impulse);
    }
}
