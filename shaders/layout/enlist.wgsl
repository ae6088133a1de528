// One invocation per contact constraint, once the bodies are in their cells. If the contact belongs to a tile, makes
// its bodies members of that tile. The other bodies of a cell need not be loaded, and after the first grid that is most
// of them.
//
// Reads the manifold and its bodies' cells. Writes the bodies' ranks, and the tile's number of members.
#import common/counts
#import common/for_each
#import layout/contact_cluster

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

// The first contact to replace a body's rank of NONE goes on to give it a real one, which is less than TILE_CAPACITY.
fn enlist(body: u32, tile: u32) {
    if body == NONE {
        return;
    }
    let family = family_of(tile);
    if atomicMin(&memberships[body].ranks[family], TILE_CAPACITY) == NONE {
        atomicStore(&memberships[body].ranks[family], atomicAdd(&clusters[tile].members, 1u));
    }
}

fn run(item: u32) {
    let manifold = constraints_slot(item);
    let bodies = dynamic_bodies_of(manifold);
    let cluster = cluster_of_contact(bodies, manifolds_color(manifold));
    if cluster != NONE && family_of(cluster) != ISLAND_FAMILY {
        enlist(bodies.x, cluster);
        enlist(bodies.y, cluster);
    }
}
