// One invocation per contact constraint, and then one per active body, once every cluster has its ticket. Gives a
// constraint its bucket, and enters a body in the lists of its groups.
//
// Reads the manifold, the memberships and the tickets. Writes the constraint, the size of its bucket, and `members`.
// Also clears the counts of the island that the body is the root of, for the next tick.
#import common/for_each
#import layout/contact_cluster
#import layout/seats

#column read listed_bodies: u32
#column read_write constraints: Constraint
#column write members: Member

fn item_count() -> u32 {
    return count(CONSTRAINTS) + count(LISTED_BODIES);
}

fn place_contact(item: u32) {
    let manifold = constraints_slot(item);
    let bodies = dynamic_bodies_of(manifold);
    let color = manifolds_color(manifold);
    let cluster = cluster_of_contact(bodies, color);
    var bucket = loose_bucket(bodies, color);
    var places = NONE;
    if cluster != NONE {
        let seat = seat_of(cluster);
        bucket = group_bucket(seat.group, color);
        places = places_in_group(bodies, cluster, seat);
    }
    set_constraints(item, Constraint(manifold, bucket, atomicAdd(&bucket_sizes[bucket].contacts, 1u), places));
}

fn place_body(slot: u32) {
    atomicStore(&clusters[cluster_index(ISLAND_FAMILY, slot)].size, 0u);
    atomicStore(&clusters[cluster_index(ISLAND_FAMILY, slot)].members, 0u);
    let own_clusters = memberships[slot].clusters;
    for (var family = 0u; family < GROUP_FAMILIES; family++) {
        if own_clusters[family] == NONE {
            continue;
        }
        let rank = atomicLoad(&memberships[slot].ranks[family]);
        if rank != NONE {
            let seat = seat_of(own_clusters[family]);
            set_members(TILE_CAPACITY * seat.group + seat.first_place + rank, Member(slot, tick_stamp(), vec2(0u)));
        }
    }
}

fn run(item: u32) {
    if item < count(CONSTRAINTS) {
        place_contact(item);
    } else {
        place_body(listed_bodies_at(item - count(CONSTRAINTS)));
    }
}
