// One invocation per edit, after `edits/bodies`. If the edit is the last one to give its body new dynamics, stores
// them. An EDIT_RESET gives it zeroed ones.
//
// Reads the edits, the uploaded dynamics and the body. Writes the body's dynamics, and clears a new body's storeys.
#import common/counts
#import common/for_each
#import common/own_mass
#import types/scratch

#buffer read edits: array<Edit>
#buffer read new_dynamics: array<Dynamics>
#column write dynamics: Dynamics
#column read bodies: Body
#buffer read_write claims: array<Claims>

fn item_count() -> u32 {
    return arrayLength(&edits);
}

fn sets_dynamics(item: u32) -> bool {
    return edit_kind(edits[item]) == EDIT_DYNAMICS || edit_kind(edits[item]) == EDIT_RESET;
}

fn run(item: u32) {
    // A further saved column has to be cleared for an EDIT_RESET here, before any return. A new body's reset is
    // followed by an edit of its dynamics, and so never reaches the end of this function.
    if edit_kind(edits[item]) == EDIT_RESET {
        atomicStore(&claims[edits[item].body].storeys, 0u);
    }
    if !sets_dynamics(item) {
        return;
    }
    let edit = edits[item];
    for (var later = item + 1u; later < item_count() && edits[later].body == edit.body; later++) {
        if sets_dynamics(later) {
            return;
        }
    }
    if edit_kind(edit) == EDIT_RESET {
        set_dynamics(edit.body, Dynamics());
    } else {
        let argument = edit.kind >> EDIT_KIND_BITS;
        set_dynamics(edit.body, with_own_mass(new_dynamics[argument], edit.body, bodies_flags(edit.body)));
    }
}
