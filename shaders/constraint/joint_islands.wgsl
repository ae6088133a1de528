// Joins the islands of a joint's bodies.
#import common/forest

// Returns the first of the dynamic bodies, or NONE if there is none.
fn join_all(slots: vec4u, is_dynamic: vec4<bool>) -> u32 {
    var first_dynamic = NONE;
    for (var i = 0u; i < 4u; i++) {
        if is_dynamic[i] && first_dynamic != NONE {
            join(first_dynamic, slots[i]);
        } else if is_dynamic[i] {
            first_dynamic = slots[i];
        }
    }
    return first_dynamic;
}
