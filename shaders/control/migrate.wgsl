// One invocation per 16 bytes. Carries a column into its larger successor. A copy command would do the
// same from a stale encoder too, and undo newer ticks; a kernel runs only when due.
// In mode 1 the rest of the successor is cleared.
#import common/counts
#import common/for_each

var<storage> outgrown: array<vec4u>;
var<storage, read_write> grown: array<vec4u>;

fn item_count() -> u32 {
    return select(arrayLength(&outgrown), arrayLength(&grown), launch.mode == 1u);
}

fn run(item: u32) {
    grown[item] = select(vec4(0u), outgrown[min(item, arrayLength(&outgrown) - 1u)], item < arrayLength(&outgrown));
}
