//! Particles: fluids, grains, debris and fabrics.
//!
//! The sets are kept in pools, and a dispatch is for a whole pool. Each set takes its own steps just before each of the
//! solver's substeps, against the bodies as they then move: see `substep`. Before the solver, particles are spawned and
//! edited. After it they are stored in the order of their creation, and the gaps that the dead leave are closed.

mod arrays;
mod inputs;
mod kernels;
mod params;
mod pool;
mod pools;
mod recorder;
mod substep;
mod tables;
mod user_pass;

pub use arrays::{Arrays, SetContents, check_count, check_topology};
pub use inputs::{ParticleInputs, Resources};
use kernels::Variants;
pub use kernels::{kernels, needed};
pub use pool::PoolKind;
pub use pools::Pools;
use recorder::PoolRecorder;
pub use substep::record_substep;
pub use tables::StagingRing;
pub use user_pass::{ParticlePassBuffers, ParticlePassOutputs, PassRequests};

use super::{SizeEstimate, TickInputs, control};
use crate::gpu::{Launch, Recorder, Size};
use crate::schema::{MatterKind, NONE, SetFlags, StatusUpdate};

/// Records the part that comes before the solver: new pools, new particles, and the edits.
pub fn record_births(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let is_skipped = inputs.skipped_at.is_some();
    for pool in &inputs.particles.pools {
        pool.staged.record(recorder.encoder(), &pool.tables);
    }
    for pool in inputs.particles.pools.iter().map(PoolRecorder::new) {
        move_in(recorder, &pool);
        add_particles(recorder, &pool, is_skipped);
        move_fabrics(recorder, &pool);
        if let Some(edits) = &pool.inputs.edits {
            let dispatch = (kernels::EDIT, Size::Items(pool.inputs.params.edits), Launch::default());
            pool.run_with(recorder, dispatch, &[("particle_edits", edits)]);
        }
        if pool.inputs.has(|set| set.has_removals) {
            remove_dead(recorder, &pool);
        }
        if is_skipped {
            continue;
        }
        if pool.inputs.has_flag(SetFlags::SEARCHED) {
            pool.run_over_slots(recorder, kernels::SURVEY, Launch::default());
        }
        watch(recorder, inputs, &pool, Launch::default());
    }
}

/// Records the part that comes after the solver.
pub fn record_deaths(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let is_skipped = inputs.skipped_at.is_some();
    for pool in inputs.particles.pools.iter().map(PoolRecorder::new) {
        if !is_skipped {
            pool.run_over_slots(recorder, kernels::STORE, Launch::default());
            watch(recorder, inputs, &pool, Launch { index: 0, mode: 1 });
        }
        if !is_skipped && pool.inputs.has(|set| set.params.carrier_pin != NONE) {
            pool.run_over_sets(recorder, kernels::PLAN_MOVE, Launch { index: 0, mode: 1 });
        }
        pool.run_over_sets(recorder, kernels::CLOSE, Launch { index: 0, mode: is_skipped.into() });
        if pool.inputs.has(|set| set.can_die) {
            remove_dead(recorder, &pool);
        }
        if inputs.params.is_hashed == 1 {
            pool.run_over_slots(recorder, kernels::DIGEST, Launch::default());
        }
    }
    for set in inputs.particles.sets() {
        set.arrays.offer_particles(recorder.encoder(), set.bound);
        // A fabric's count never changes.
        if set.params.head.kind != MatterKind::Fabric || set.params.uploaded > 0 {
            set.arrays.offer_count(recorder.encoder());
        }
    }
}

/// Looks at what is near the particles of the sets that are calm.
fn watch(recorder: &mut Recorder<'_>, inputs: &TickInputs, pool: &PoolRecorder<'_>, launch: Launch) {
    if inputs.params.may_sleep == 1 {
        let has_concave = inputs.feature_counts.may_have_concave();
        let kernel = Variants::of(pool.inputs.pool.layout.kind, has_concave).watch;
        pool.run_shape_search(recorder, kernel, launch, has_concave);
    }
}

/// Copies each set that was in another pool into this one.
fn move_in(recorder: &mut Recorder<'_>, pool: &PoolRecorder<'_>) {
    for set in &pool.inputs.sets {
        let Some(old) = &set.old_arrays else { continue };
        let sources = old.storage.buffers().into_iter().zip(old.place.byte_ranges());
        let destinations = set.arrays.storage.buffers().into_iter().zip(set.arrays.place.byte_ranges());
        for ((from, from_bytes), (to, to_bytes)) in
            sources.zip(destinations).filter(|((_, bytes), _)| !bytes.is_empty())
        {
            control::copy_slice(recorder, from.slice(from_bytes), to.slice(to_bytes));
        }
    }
}

/// Runs the user's passes, spawns the new particles, and counts them in.
fn add_particles(recorder: &mut Recorder<'_>, pool: &PoolRecorder<'_>, is_skipped: bool) {
    let launch = Launch { index: 0, mode: is_skipped.into() };
    let spawned = pool.inputs.params.spawned;
    if spawned > 0 || pool.inputs.has(|set| set.pass.is_some()) {
        update_status(recorder, pool, StatusUpdate::Nothing, is_skipped);
    }
    for set in &pool.inputs.sets {
        let Some(pass) = &set.pass else { continue };
        let buffers = [
            ("request", &pass.request),
            ("particle_tick", &pass.arrays.tick),
            ("changes", &pass.arrays.changes),
            ("births", &pass.arrays.births),
        ];
        pool.run_with(recorder, (kernels::OPEN_PASS, Size::Groups(1), launch), &buffers);
        let device = &recorder.gpu.device;
        pass.encode(device, recorder.encoder(), &set.arrays);
        pool.run_with(
            recorder,
            (kernels::APPLY_PASS, Size::Items(pass.most_particles + pass.birth_room), launch),
            &buffers,
        );
    }
    match &pool.inputs.given {
        Some(given) => pool.run_with(recorder, (kernels::SPAWN, Size::Items(spawned), launch), &[("given", given)]),
        None if spawned > 0 => pool.run(recorder, kernels::SPAWN, Size::Items(spawned), launch),
        None => {}
    }
    update_status(recorder, pool, StatusUpdate::Births, is_skipped);
}

/// Moves the fabrics that the host or a teleported body moves as a whole, and forgets the last tick's tears.
fn move_fabrics(recorder: &mut Recorder<'_>, pool: &PoolRecorder<'_>) {
    if pool.inputs.has_flag(SetFlags::RESET | SetFlags::MOVED) || pool.inputs.has(|set| set.params.carrier_pin != NONE)
    {
        pool.run_over_sets(recorder, kernels::PLAN_MOVE, Launch::default());
        pool.run_over_slots(recorder, kernels::MOVE, Launch::default());
    }
    if pool.inputs.has(|set| set.params.tear_strain > 0.0) {
        let words = pool.inputs.pool.new_tears.size() / arrays::WORD_BYTES;
        pool.run_over(recorder, kernels::FORGET_TEARS, words as u32, Launch::default());
    }
}

fn update_status(recorder: &mut Recorder<'_>, pool: &PoolRecorder<'_>, update: StatusUpdate, is_skipped: bool) {
    pool.run_over_sets(recorder, kernels::UPDATE_STATUS, Launch { index: update.code(), mode: is_skipped.into() });
}

/// Closes the gaps that dead particles leave, and keeps the survivors in their order.
fn remove_dead(recorder: &mut Recorder<'_>, pool: &PoolRecorder<'_>) {
    pool.run_over(recorder, kernels::MARK_SURVIVORS, pool.inputs.params.capacity + 1, Launch::default());
    pool.scan(recorder);
    pool.run_over_slots(recorder, kernels::CULL, Launch::default());
    update_status(recorder, pool, StatusUpdate::Survivors, false);
    pool.run_over_slots(recorder, kernels::PUT_BACK, Launch::default());
}
