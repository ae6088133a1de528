// The narrow phase's work queues, which all lie in one buffer.
//
// The buffer is cut into segments, each with room for every pair. Queues 2n and 2n + 1 share a segment, and fill it
// from opposite ends. They cannot collide, because no pair is in both. The last two queues wrap round to the first
// segment, which has been drained by the time that they fill.
#import common/sizes

fn queue_slot(queue: u32, index: u32) -> u32 {
    let segment_length = sizes.all_pairs;
    let segment = queue / 2u % QUEUE_SEGMENTS;
    return segment * segment_length + select(index, segment_length - 1u - index, queue % 2u == 1u);
}
