// One invocation per queued pair with a level. Lists the parts of the level that the pair can reach. The
// first takes the pair's own place in the queue, and the others are chained to it.
#import common/counters
#import common/for_counted
#import concave/reach

#column read queues: u32
#column read_write parts: Part

fn item_count() -> u32 {
    return count(QUEUE_CONCAVE);
}

// The counter runs past the capacity, so that the host learns the true need.
fn store(place: u32, part: Part) {
    if place < tick.part_capacity {
        set_parts(place, part);
    }
}

fn run(item: u32) {
    let index = queues_at(queue_slot(QUEUE_CONCAVE, item));
    let couple = local_pair_of(kept_pairs_at(index));
    let l = concave_in(couple);
    let probe = probe_of(l, reach_of(couple));
    let lowest = min(SUBTREE_HEIGHT, l.height);

    var place = item;
    var part = Part(index, NONE, NONE, NONE, NONE);
    var leaf = 0u;
    var tier = l.height;
    loop {
        let hit = reaches(probe, node_bounds(l, tier, leaf));
        if hit && tier == lowest {
            if part.first_leaf != NONE {
                part.next = sizes.concave_pairs + take_place(FURTHER_PARTS);
                store(place, part);
                place = part.next;
            }
            part = Part(index, leaf, NONE, NONE, NONE);
        }
        advance_traversal(&leaf, &tier, hit && tier > lowest, l.height);
        if leaf >= l.leaves {
            break;
        }
    }
    store(place, part);
}
