// One invocation per contact constraint, in a tick whose colouring has not joined the islands. Joins those of the
// contact's bodies. Reads the manifold, and writes the union-find forest.
#import common/counts
#import common/for_each
#import common/forest
#import zones/contacts
#import zones/needs

fn item_count() -> u32 {
    return count(CONSTRAINTS) * has_contact_needs();
}

fn run(item: u32) {
    let slots = bodies_of_contact(item);
    if all(slots != vec2(NONE)) {
        join(slots.x, slots.y);
    }
}
