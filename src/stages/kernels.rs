//! The lists of kernels to compile ahead of time: all of them, or those that one world needs.

use super::{
    SolverPlan, blasts, bounds, color, concave, continuous, control, edits, effects, events, exchange, fields, finish,
    fracture, islands, layout, narrow, overflow, pairs, particles, projectiles, rays, solve, tires, transforms, tree,
    wake, walkers, water, zones,
};
use crate::gpu::{Kernel, Tuning};
use crate::model::FeatureCounts;
use crate::parallel;

/// The facts about a world that decide which kernels its ticks can dispatch.
pub struct Needs {
    pub feature_counts: FeatureCounts,
    pub tuning: Tuning,
    pub plan: SolverPlan,
    pub has_sleepers: bool,
    pub is_hashed: bool,
    /// Whether only the strongest hits are reported.
    pub ranks_hits: bool,
    /// Whether ticks are kept for rollback.
    pub keeps_ticks: bool,
    /// Whether there are fields, or bodies with a lifetime.
    pub has_fields: bool,
    pub casts_rays: bool,
    /// Whether a batch takes its rays from a buffer of the user's.
    pub imports_rays: bool,
    pub has_actions: bool,
    pub observes_rays: bool,
    /// The kind of pool that each family of sets of particles goes into.
    pub particle_pools: Vec<particles::PoolKind>,
    /// Whether the user's own passes run over a set of particles.
    pub has_particle_passes: bool,
}

/// Lists every kernel that a tick can dispatch.
pub fn kernels() -> Vec<Kernel> {
    without_repeats([
        control::kernels(),
        edits::kernels(),
        exchange::kernels(),
        fields::kernels(),
        water::kernels(),
        blasts::kernels(),
        fracture::kernels(),
        projectiles::kernels(),
        tires::kernels(),
        walkers::kernels(),
        wake::kernels(),
        bounds::kernels(),
        tree::kernels(),
        parallel::KERNELS.to_vec(),
        rays::kernels(),
        pairs::kernels(),
        narrow::kernels(),
        concave::kernels(),
        transforms::kernels(),
        color::kernels(),
        zones::kernels(),
        layout::kernels(),
        particles::kernels(),
        solve::kernels(),
        continuous::kernels(),
        islands::kernels(),
        events::kernels(),
        effects::kernels(),
        finish::kernels(),
        overflow::kernels(),
    ])
}

/// Lists the kernels that a world can dispatch while its features stay as they are, and its ticks fit the device.
pub fn needed(needs: &Needs) -> Vec<Kernel> {
    without_repeats([
        control::needed(needs),
        edits::needed(needs),
        exchange::needed(needs),
        fields::needed(needs),
        water::needed(needs),
        blasts::needed(needs),
        fracture::needed(needs),
        projectiles::needed(needs),
        tires::needed(needs),
        walkers::needed(needs),
        wake::needed(needs),
        bounds::kernels(),
        tree::kernels(),
        parallel::KERNELS.to_vec(),
        rays::needed(needs),
        pairs::kernels(),
        narrow::needed(needs),
        concave::needed(needs),
        transforms::needed(needs),
        color::needed(needs),
        zones::needed(needs),
        layout::needed(needs),
        particles::needed(needs),
        solve::needed(needs),
        continuous::needed(needs),
        islands::needed(needs),
        events::needed(needs),
        effects::needed(needs),
        finish::needed(needs),
    ])
}

fn without_repeats(lists: impl IntoIterator<Item = Vec<Kernel>>) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    for kernel in lists.into_iter().flatten() {
        if !kernels.contains(&kernel) {
            kernels.push(kernel);
        }
    }
    kernels
}
