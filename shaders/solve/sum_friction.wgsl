// One invocation per row, after substep `launch.index`. Adds up the friction that the row has applied, for streamed
// contacts. It is a kernel of its own so that the solver runs the same code whether or not anything is streamed.
#import common/counts
#import common/for_each
#import types/contact

#column read impulses: Impulses
#column read_write extras: Extras

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(row: u32) {
    let earlier = select(extras_friction_total(row), vec2(0.0), launch.index == 0u);
    set_extras_friction_total(row, earlier + impulses_friction(row));
}
