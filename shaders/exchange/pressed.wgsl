// By body: the last look at which something pressed on it. A tick has two, by `launch.mode`, and so clears nothing.

#import common/counts

var<storage, read_write> pressed: array<atomic<u32>>;

fn this_look() -> u32 {
    return 2u * tick.serial + launch.mode + 1u;
}
