// Copies a buffer that a kernel with work counters is going to write: see src/gpu/replicas.rs. One invocation is a
// word, which it reads from `original` and writes to `replica`.
#import common/for_all

#buffer read original: array<u32>
#buffer read_write replica: array<u32>

fn item_count() -> u32 {
    return arrayLength(&original);
}

fn run(item: u32) {
    replica[item] = original[item];
}
