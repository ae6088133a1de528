// The narrow phase's work lists. Two that no pair can be in at once share a lane, one from each end.
#import common/sizes

fn queue_slot(queue: u32, place: u32) -> u32 {
    let lane = sizes.all_pairs;
    return (queue / 2u % QUEUE_SEGMENTS) * lane + select(place, lane - 1u - place, queue % 2u == 1u);
}
