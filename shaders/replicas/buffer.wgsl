// One invocation per word. Copies a buffer that a metered kernel is to write to: see src/gpu/replicas.rs.
#import common/for_all

var<storage> original: array<u32>;
var<storage, read_write> replica: array<u32>;

fn item_count() -> u32 {
    return arrayLength(&original);
}

fn run(item: u32) {
    replica[item] = original[item];
}
