// One invocation per hit. Keeps it if it is no weaker than the chosen key.
#import common/for_each
#import events/strongest

var<storage, read_write> hits: array<Hit>;

fn item_count() -> u32 {
    return count(ALL_HITS);
}

fn run(item: u32) {
    let key = key_of(all_hits[item]);
    let bar = selection.weakest;
    if key.x > bar.x || (key.x == bar.x && (key.y > bar.y || (key.y == bar.y && key.z >= bar.z))) {
        // The counter runs past a list that the device's limits have cut short, so that the host learns the true need.
        let place = take_place(HITS);
        if place < arrayLength(&hits) {
            hits[place] = all_hits[item];
        }
    }
}
