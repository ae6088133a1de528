//! The scratch of the colouring and of the contact solver. None of it outlives a tick.

use super::columns;
use crate::schema::{
    Bucket, BucketSize, COLORS_WITH_JACOBI, Cluster, Constraint, ContactExtras, DeltaRotation, FreeVelocity,
    GROUP_FAMILIES, Impulses, Member, Membership, PackedRow, StartState, TILE_CAPACITY, VelocitySum, max_groups,
};

columns! {
    /// The manifolds that are solved in this tick.
    CONSTRAINTS("constraints"): Constraint { table: Manifolds, lifetime: Scratch, storage: TextureOnSoftware }
    BUCKET_SIZES("bucket_sizes"): BucketSize { table: Bodies, lifetime: Scratch, storage: Buffer; length: bucket_count }
    BUCKET_ROWS("bucket_rows"): Bucket { table: Bodies, lifetime: Scratch, storage: Texture; length: bucket_count }

    /// For each body slot, the island that has it as its root, and the tile that has it as its number in each grid.
    CLUSTERS("clusters"): [Cluster; GROUP_FAMILIES as usize] {
        table: Bodies, lifetime: Scratch, storage: Buffer, feature: Groups
    }
    MEMBERSHIPS("memberships"): Membership { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Groups }
    /// The places of each group.
    MEMBERS("members"): Member {
        table: Bodies, lifetime: Scratch, storage: Texture, feature: Groups;
        length: |bodies| max_groups(bodies) * TILE_CAPACITY as u64
    }
    /// The list of the active bodies that belong to no small island.
    LOOSE_BODIES("loose_bodies"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer, feature: Groups }
    /// A placeholder of zeros. If some worlds of a batch have particles, the tick binds a flag for each in its place.
    PARTICLE_WORLDS("particle_worlds"): u32 { table: Control, lifetime: Scratch, storage: Buffer; replaceable: true }

    ROWS("rows"): PackedRow { table: Manifolds, lifetime: Scratch, storage: Coalesced }
    /// The accumulated impulses of each row. Until the solver starts, the colouring keeps its candidates here.
    IMPULSES("impulses"): Impulses {
        table: Manifolds, lifetime: Scratch, storage: Coalesced; aliases: &["color_candidates"]
    }
    EXTRAS("extras"): ContactExtras {
        table: Manifolds, lifetime: Scratch, storage: Coalesced, feature: ContactExtras
    }

    // The solver writes these four only for the bodies in the active list, and counts on zeros for a static body.
    START_STATES("start_states"): StartState { table: Bodies, lifetime: Scratch, storage: Texture; cleared: true }
    FREE_VELOCITIES("free_velocities"): FreeVelocity {
        table: Bodies, lifetime: Scratch, storage: TextureOnSoftware; cleared: true
    }
    DELTA_ROTATIONS("delta_rotations"): DeltaRotation {
        table: Bodies, lifetime: Scratch, storage: Texture; cleared: true, ping_pong: SPARE_DELTA_ROTATIONS
    }
    SPARE_DELTA_ROTATIONS("spare_delta_rotations"): DeltaRotation {
        table: Bodies, lifetime: Scratch, storage: Texture; cleared: true
    }

    /// The list of the bodies that have constraints in the Jacobi set.
    JACOBI_BODIES("jacobi_bodies"): u32 { table: Bodies, lifetime: Scratch, storage: Buffer }
    VELOCITY_SUMS("velocity_sums"): VelocitySum { table: Bodies, lifetime: Scratch, storage: Buffer }

    /// A placeholder of zeros. If any world may have a gravity of its own, the tick binds a table of them in its place.
    GRAVITIES("gravities"): [f32; 4] { table: Control, lifetime: Scratch, storage: Buffer; replaceable: true }
}

// Within a colour, rows are grouped into buckets by the slots of their bodies, so that a pass reads the bodies nearly
// in order. A colour has up to `MAX_BUCKETS`, each of which covers at least 2^`MIN_BUCKET_BITS` slots.
const MIN_BUCKETS: u32 = 16;
const MAX_BUCKETS: u32 = 4096;
const MIN_BUCKET_BITS: u32 = 6;

/// Returns the most buckets that the loose rows and the groups can have together.
fn bucket_count(body_capacity: u64) -> u64 {
    let per_color = (body_capacity >> MIN_BUCKET_BITS).min(MAX_BUCKETS.into()) + 1;
    u64::from(COLORS_WITH_JACOBI) * (per_color + max_groups(body_capacity))
}

/// Returns the base-2 logarithm of the number of body slots that one bucket covers. Every bucket is visited in every
/// tick, so there are only as many as the bodies that are expected to be awake call for.
pub fn bucket_bits(body_slots: u32, awake_bodies: u32) -> u32 {
    let buckets = (awake_bodies >> MIN_BUCKET_BITS).saturating_mul(2).clamp(MIN_BUCKETS, MAX_BUCKETS);
    body_slots.div_ceil(buckets).next_power_of_two().ilog2().max(MIN_BUCKET_BITS)
}
