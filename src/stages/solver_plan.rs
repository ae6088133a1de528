//! Which of the solver's kernels a tick's constraints can go to.

use crate::gpu::Tuning;
use crate::model::FeatureCounts;
use crate::schema::{GEAR_BUCKETS, ISLAND_CAPACITY, ISLAND_JACOBI_ROWS};

/// The rival ways to lay out the solver's work. They solve the same constraints in different orders, so their results
/// differ as those of two adapters do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(any(feature = "cli", feature = "unstable-internals")), allow(dead_code, reason = "one is no default"))]
pub enum SolverLayout {
    /// Each colour of each pass is a dispatch, and the bodies stay in their columns.
    Colors,
    /// Small islands go through the whole tick in workgroup memory. Large ones are solved as in `Colors`.
    Islands,
    /// As `Islands`, but large islands are cut into tiles, which go through each pass in workgroup memory.
    Tiles,
}

impl SolverLayout {
    /// A software driver reaches workgroup memory one word and one lane at a time, and pays little for a dispatch.
    pub(crate) fn default_for(tuning: Tuning) -> Self {
        if tuning.is_software { Self::Colors } else { Self::Tiles }
    }
}

/// What the host can deduce of where a tick's constraints will go. It follows from what the world holds, and from no
/// report.
#[derive(Clone, Copy, Debug)]
pub struct SolverPlan {
    /// Whether the bodies are sorted into groups and the loose rest. The next two need this.
    pub has_groups: bool,
    /// Whether any island can be a small one.
    pub has_islands: bool,
    pub has_tiles: bool,
    /// Whether an island with many contacts in the Jacobi set counts as large.
    pub limits_jacobi_rows: bool,
    /// Whether any constraint can belong to no group.
    pub has_loose_constraints: bool,
}

impl SolverPlan {
    pub fn new(layout: SolverLayout, counts: &FeatureCounts) -> Self {
        let has_groups = layout != SolverLayout::Colors;
        let largest_island = counts.moving_bodies.min(counts.slots_per_world);
        let can_be_large = largest_island > ISLAND_CAPACITY;
        let has_gears = counts.joint_buckets[GEAR_BUCKETS as usize..].iter().any(|&gears| gears > 0);
        let has_particles = counts.particle_sets > 0;
        // Few shapes make few contacts. The worlds of a batch keep a GPU busy however long each of them takes.
        let limits_jacobi_rows = !counts.is_batch && (can_be_large || counts.shape_slots > ISLAND_JACOBI_ROWS);
        Self {
            has_groups,
            has_islands: has_groups && (counts.is_batch || !has_particles),
            // The worlds of a batch would have to agree on the size of a tile, and so would affect each other.
            has_tiles: layout == SolverLayout::Tiles && can_be_large && !counts.is_batch,
            limits_jacobi_rows,
            has_loose_constraints: !has_groups
                || can_be_large
                || limits_jacobi_rows
                || has_gears
                || counts.general_joints > 0
                || has_particles,
        }
    }
}
