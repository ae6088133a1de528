// One invocation per 16 bytes. Carries a column into its larger successor. A copy command would do the
// same from a stale encoder too, and undo newer ticks; a kernel runs only when due.
// In mode 1 the rest of the successor is cleared.
#import common/counts
#import common/for_each

var<storage> old_contents: array<vec4u>;
var<storage, read_write> grown: array<vec4u>;

fn item_count() -> u32 {
    return select(arrayLength(&old_contents), arrayLength(&grown), launch.mode == 1u);
}

fn run(item: u32) {
    grown[item] = select(vec4(0u), old_contents[min(item, arrayLength(&old_contents) - 1u)], item < arrayLength(&old_contents));
}
