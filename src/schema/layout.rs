//! How a tick's constraints are laid out for the solver: in buckets, and in the groups that one workgroup solves.

use super::shared::{Atomic, shared_constants, shared_structs};
use super::{Subject, UNCOLORED};

pub(super) const SUBJECT: Subject = Subject { file: "layout", structs: STRUCTS, constants: &[constants] };

shared_constants! { constants:
    /// The number of colours, counting the Jacobi set as one.
    COLORS_WITH_JACOBI = UNCOLORED + 1;
    /// The turn of a pass in which the Jacobi set is solved.
    JACOBI_TURN = 0;
    /// The turn in which the Jacobi set's sums are applied to the bodies.
    MERGE_TURN = JACOBI_TURN + 1;
    /// The turn of the first colour. The others follow it.
    FIRST_COLOR_TURN = MERGE_TURN + 1;

    /// The most bodies of a tile. Their motions and inertias fill the 16 KiB of workgroup memory that WebGPU promises.
    TILE_CAPACITY = 160;
    /// The most bodies of a small island. They need room for their rotations too.
    ISLAND_CAPACITY = 128;
    /// About the most contacts without a colour in a small island. A body can have any number of those, and a single
    /// workgroup would be slow to solve thousands.
    ISLAND_JACOBI_ROWS = 512;
    /// The invocations that solve a group. A colour of a full group has about this many rows.
    SOLVER_GROUP_SIZE = 32;
    /// The number of shifted grids that large islands are cut by.
    TILE_GRIDS = 3;
    /// The family of the groups that hold small islands. Each grid's tiles are one of the families after it.
    ISLAND_FAMILY = 0;
    /// The number of families of group.
    GROUP_FAMILIES = 1 + TILE_GRIDS;
    /// The classes that the clusters of one family are sorted into. Each is for clusters half as large as the one
    /// before.
    SIZE_CLASSES = TILE_CAPACITY.ilog2() + 1;
    /// The classes of all the families.
    ALL_CLASSES = GROUP_FAMILIES * SIZE_CLASSES;
    /// The bit that marks a body's handle as a place in a group, where otherwise it is a slot.
    MEMBER = 1 << 31;
}

/// Every group but the last of its class has more members than this.
const LEAST_MEMBERS: u32 = ISLAND_CAPACITY / 2;

/// Returns the most groups of one family that so many bodies can make.
pub fn max_groups_of_a_family(bodies: u32) -> u32 {
    bodies / LEAST_MEMBERS + SIZE_CLASSES
}

/// Returns the most groups that so many bodies can make. A body is in one island's group, or in a tile of each grid.
pub fn max_groups(bodies: u64) -> u64 {
    let most_members = u64::from(TILE_GRIDS) * bodies;
    (most_members / u64::from(LEAST_MEMBERS) + u64::from(ALL_CLASSES)).min(most_members)
}

shared_structs! { STRUCTS:
    /// Where the row of a manifold or a joint lies in this tick.
    struct Constraint {
        /// The slot of the manifold or the joint.
        slot: u32,
        /// The row's bucket.
        bucket: u32,
        /// The index of the row among those of its bucket.
        rank: u32,
        /// The places of body a and body b in their group, in the low and the high half, or `NONE` for a loose row.
        places: u32,
    }

    /// The number of rows in a bucket. It is zero between ticks.
    struct BucketSize {
        /// The contact rows.
        contacts: Atomic,
        /// The joint rows, which only a bucket of a group of small islands has.
        joints: Atomic,
    }

    /// The rows of a bucket. Each range is the index of the first row, and the index after the last.
    struct Bucket {
        /// The range of contact rows.
        contacts: [u32; 2],
        /// The range of joint rows.
        joints: [u32; 2],
    }

    /// An island, or a cell of one of the grids.
    struct Cluster {
        /// The number of its bodies, or any number that is too many for a group. An island's is zero between ticks.
        size: Atomic,
        /// The number of a cell's bodies that have a contact in its tile. An island counts its bodies' contacts without
        /// a colour here, from zero in each tick.
        members: Atomic,
        /// `ALL_CLASSES` times the cluster's index among those of its class, plus the class.
        ticket: u32,
    }

    /// The clusters that an active body is in. Each array has an entry for each family of group.
    struct Membership {
        /// The index of the body's cluster, or `NONE`.
        clusters: [u32; GROUP_FAMILIES as usize],
        /// The body's index among the members of that cluster, or `NONE` if it is no member.
        ranks: [Atomic; GROUP_FAMILIES as usize],
    }

    /// A place in a group. It fills a texel, because the kernel for islands has no storage binding to spare.
    struct Member {
        /// The slot of the body.
        slot: u32,
        /// The stamp of the tick that wrote this. In any other tick the place is empty.
        stamp: u32,
        /// The rest of the texel.
        unused: [u32; 2],
    }
}
