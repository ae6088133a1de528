// `pressed` holds, for each body, the number of the last observation in which a contact pressed on it. A tick can
// observe twice, which `launch.mode` tells apart. Each observation has a new number, so the buffer never has to be
// cleared.

#import common/counts

#buffer read_write pressed: array<atomic<u32>>

fn observation_number() -> u32 {
    return 2u * tick.serial + launch.mode + 1u;
}
