// One invocation per 16 bytes. Carries a column into its larger successor. A copy command would do the
// same from a stale encoder too, and undo newer ticks; a kernel runs only when due.
#import common/counts
#import common/for_each

var<storage> outgrown: array<vec4u>;
var<storage, read_write> grown: array<vec4u>;

fn item_count() -> u32 {
    return arrayLength(&outgrown);
}

fn run(item: u32) {
    grown[item] = outgrown[item];
}
