// One invocation per number that a tile can have. Reads how many members the tile of that number has in each grid, and
// writes the ticket of each that has any.
#import common/for_each
#import layout/tickets

fn item_count() -> u32 {
    return count(DYNAMIC_BODIES);
}

fn run(number: u32) {
    for (var family = ISLAND_FAMILY + 1u; family < GROUP_FAMILIES; family++) {
        let tile = cluster_index(family, number);
        let members = atomicLoad(&clusters[tile].members);
        if members > 0u {
            issue_ticket(tile, members);
        }
    }
}
