// Clusters of bodies, and how they are packed into groups.
//
// A *cluster* is a small island, or a *tile*, which is the part of the large islands that lies in one cell of a grid.
// Clusters of one *family* share no body: the islands are one family, and each grid's tiles are another. A *group* is
// what one workgroup solves, which is as many clusters of a family as fill its places. Which clusters exist follows
// from the state alone. Which of them share a group is left to chance, and changes no result.
//
// To pack them without a search, clusters are sorted into classes by size. A group of class c is cut into 2^c equal
// parts, and each part takes one cluster that fills more than half of it.
#import common/tick
#import types/layout

#buffer read_write clusters: array<Cluster>
#buffer read_write memberships: array<Membership>

// A cluster's `number` is the slot of an island's root, or the hash of a tile's cell.
fn cluster_index(family: u32, number: u32) -> u32 {
    return GROUP_FAMILIES * number + family;
}

fn family_of(cluster: u32) -> u32 {
    return cluster % GROUP_FAMILIES;
}

fn capacity_of(family: u32) -> u32 {
    return select(TILE_CAPACITY, ISLAND_CAPACITY, family == ISLAND_FAMILY);
}

// Whether a cluster has few enough bodies for a group.
fn fits(cluster: u32) -> bool {
    return atomicLoad(&clusters[cluster].size) <= capacity_of(family_of(cluster));
}

// Counts a body into a cluster, and returns the count before. Counting stops once the cluster is too large, or all the
// bodies of a pile would queue at one word.
fn add_to_size(cluster: u32, amount: u32) -> u32 {
    if fits(cluster) {
        return atomicAdd(&clusters[cluster].size, amount);
    }
    return NONE;
}

// How many groups it takes to hold so many clusters. The classes of all families are numbered together.
fn groups_for_class(class_number: u32, cluster_count: u32) -> u32 {
    let size_class = class_number % SIZE_CLASSES;
    return (cluster_count + (1u << size_class) - 1u) >> size_class;
}
