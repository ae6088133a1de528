// The loop of the kernels that write a batch's observations. It calls the kernel's `observe(channel, slot, first)` for
// each channel of each world, where `slot` is that world's body or joint and `first` is where its numbers go in
// `observations`.

#import common/for_each
#import types/batch

#buffer read channels: array<Channel>
#buffer read_write observations: array<f32>

fn item_count() -> u32 {
    return tick.worlds * arrayLength(&channels);
}

fn run(item: u32) {
    let channel = channels[item / tick.worlds];
    observe(channel, channel.slot + world_of(item), world_of(item) * channel.stride + channel.first);
}
