// The cluster that a contact is solved in.
#import layout/clusters
#import types/contact

#column read constraints: Constraint
#column read manifolds: Manifold

fn dynamic_bodies_of(manifold: u32) -> vec2u {
    return dynamic_bodies(manifolds_body_a(manifold), manifolds_body_b(manifold), manifolds_flags(manifold));
}

// Returns the bodies' island if that is small. Otherwise it returns the first tile that has both and fits a group, or
// NONE. The first grid is solved last. A contact with a body that is not dynamic goes there if it can, so the floor has
// the last word.
fn cluster_of_contact(bodies: vec2u, color: u32) -> u32 {
    // NONE is the largest value, so the minimum is a dynamic body.
    let both = select(bodies, vec2(min(bodies.x, bodies.y)), bodies == vec2(NONE));
    let of_a = memberships[both.x].clusters;
    let of_b = memberships[both.y].clusters;
    // A body's shares of mass have to be merged in one place, so no tile takes a contact of the Jacobi set.
    if of_a.x != NONE || color == UNCOLORED {
        return of_a.x;
    }
    let in_common = select(vec4(NONE), of_a, of_a == of_b);
    for (var family = ISLAND_FAMILY + 1u; family < GROUP_FAMILIES; family++) {
        if in_common[family] != NONE && fits(in_common[family]) {
            return in_common[family];
        }
    }
    return NONE;
}
