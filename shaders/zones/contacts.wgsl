// How the kernels that find the zones read a contact constraint.
#import types/contact
#import types/layout

#column read constraints: Constraint
#column read_write manifolds: Manifold

// The slots of a constraint's two bodies. A body that is not dynamic is NONE.
fn bodies_of_contact(constraint: u32) -> vec2u {
    let slot = constraints_slot(constraint);
    return dynamic_bodies(manifolds_body_a(slot), manifolds_body_b(slot), manifolds_flags(slot));
}
