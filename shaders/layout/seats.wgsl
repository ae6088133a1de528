// Where a cluster's members lie, once every cluster has its ticket: see `layout/clusters`.
#import common/counts
#import constraint/buckets
#import layout/clusters

#buffer read_write bucket_sizes: array<BucketSize>

struct Seat {
    group: u32,
    // The place of the cluster's first member.
    first_place: u32,
}

// The groups are numbered class by class.
fn seat_of(cluster: u32) -> Seat {
    let ticket = clusters[cluster].ticket;
    let class_number = ticket % ALL_CLASSES;
    let in_class = ticket / ALL_CLASSES;
    var first_group = 0u;
    for (var earlier = 0u; earlier < class_number; earlier++) {
        first_group += groups_for_class(earlier, count(CLASS_CLUSTERS + earlier));
    }
    let size_class = class_number % SIZE_CLASSES;
    let part = in_class % (1u << size_class);
    return Seat(first_group + (in_class >> size_class), part * (capacity_of(family_of(cluster)) >> size_class));
}

// The place of a body in its cluster's group. It is zero if `body` is NONE.
fn place_in_group(body: u32, cluster: u32, seat: Seat) -> u32 {
    if body == NONE {
        return 0u;
    }
    return seat.first_place + atomicLoad(&memberships[body].ranks[family_of(cluster)]);
}

// The value of `Constraint::places` for a constraint between two dynamic bodies, either of which may be NONE.
fn places_in_group(slots: vec2u, cluster: u32, seat: Seat) -> u32 {
    return packed_places(vec2(place_in_group(slots.x, cluster, seat), place_in_group(slots.y, cluster, seat)));
}
