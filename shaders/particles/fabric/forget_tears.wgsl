// One invocation per word of the pool's tears, at the start of a tick. Reads nothing but the length of `new_tears`, and
// writes it as zero, so that the tick reports only what tears in it.
#import common/counts
#import common/for_each

#buffer read_write new_tears: array<u32>

fn item_count() -> u32 {
    return arrayLength(&new_tears);
}

fn run(word: u32) {
    new_tears[word] = 0u;
}
