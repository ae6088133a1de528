// The entry point of a kernel with an invocation for each body that goes through the substeps in its columns. Without
// GROUPED that is every active body. The kernel supplies `advance(slot)`.
#import common/for_each
#import constraint/column_bodies

#column read listed_bodies: u32
#column read loose_bodies: u32

fn item_count() -> u32 {
    return count(select(LISTED_BODIES, LOOSE_BODIES, GROUPED));
}

fn run(item: u32) {
    if GROUPED {
        advance(loose_bodies_at(item));
    } else {
        advance(listed_bodies_at(item));
    }
}
