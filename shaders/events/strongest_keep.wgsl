// One invocation per hit in `all_hits`. It reads the hit and the weakest key to keep, and writes the hit to the end of
// `hits` if its key is no less than that one: see `events/strongest`.
#import common/for_counted
#import events/strongest

#column read_write hits: Hit

fn item_count() -> u32 {
    return rankable_hits();
}

// Compares two keys word by word, from the first.
fn is_at_least(key: vec3u, other: vec3u) -> bool {
    return key.x > other.x || (key.x == other.x && (key.y > other.y || (key.y == other.y && key.z >= other.z)));
}

fn run(item: u32) {
    if is_at_least(key_of(all_hits[item]), selection.weakest) {
        set_hits(take_place(HITS), all_hits[item]);
    }
}
