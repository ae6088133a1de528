// One invocation per contact row, after substep `launch.index`. Sums the row's friction over the tick, for streamed
// contacts. Reads the row's impulses, and writes the total in its extras.
//
// This is a kernel of its own so that the solver runs the same code, and rounds alike, whether or not anything is
// streamed. The kernel for small islands has no gap between its substeps, so it keeps its own sum.
#import common/counts
#import common/for_each
#import types/contact

#column read impulses: Impulses
#column read_write extras: ContactExtras

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(index: u32) {
    let is_first_substep = launch.index == 0u;
    let earlier_total = select(extras_friction_total(index), vec2(0.0), is_first_substep);
    set_extras_friction_total(index, earlier_total + impulses_friction(index));
}
