// One invocation per hit. Keeps it if it is no weaker than the chosen key.
#import common/for_counted
#import events/strongest

#column read_write hits: Hit

fn item_count() -> u32 {
    return rankable_hits();
}

fn run(item: u32) {
    let key = key_of(all_hits[item]);
    let bar = selection.weakest;
    if key.x > bar.x || (key.x == bar.x && (key.y > bar.y || (key.y == bar.y && key.z >= bar.z))) {
        set_hits(take_place(HITS), all_hits[item]);
    }
}
