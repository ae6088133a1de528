//! Particles: fluids, grains, debris and fabrics.
//!
//! Each set takes its own steps just before each of the solver's substeps, against the bodies as they then move. Before
//! the solver it spawns and edits particles, and after the solver it closes the gaps that the dead leave.

mod arrays;
mod bindings;
mod inputs;

pub use arrays::{Arrays, check_count, check_topology};
use bindings::SetRecorder;
pub use inputs::SetInputs;

use super::control::{self, Tail};
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Recorder};
use crate::particles::Kind;
use crate::schema::{Counter, MIN_GRID_BUCKETS, SetFlags, StatusUpdate, StepFlags, column, switch};

const SPAWN: Kernel = Kernel::new("particles/spawn");
const UPDATE_STATUS: Kernel = Kernel::new("particles/update_status");
const EDIT: Kernel = Kernel::new("particles/edit");
const MARK_SURVIVORS: Kernel = Kernel::new("particles/mark_survivors");
const CULL: Kernel = Kernel::new("particles/cull");
const PUT_BACK: Kernel = Kernel::new("particles/put_back");
const KEYS: Kernel = Kernel::new("particles/keys");
const BUCKET_STARTS: Kernel = Kernel::new("particles/bucket_starts");
const GATHER: Kernel = Kernel::new("particles/gather");
const SEARCH: Kernel = Kernel::new("particles/search");
const FIND_PLANES: Kernel = Kernel::new("particles/find_planes");
const COUPLE_PINS: Kernel = Kernel::new("particles/couple_pins");
const PRESSURE: Kernel = Kernel::new("particles/pressure");
const SURFACE: Kernel = Kernel::new("particles/surface");
const STEP: Kernel = Kernel::new("particles/step");
const APPLY_COUPLING: Kernel = Kernel::new("particles/apply_coupling");
const SCATTER: Kernel = Kernel::new("particles/scatter");
const DIGEST: Kernel = Kernel::new("particles/digest");

/// Returns the kernel `particles/step`, joined to the shader file with the constraints of one kind of matter.
fn step_of(kind: Kind) -> Kernel {
    STEP.joined(match kind {
        Kind::Fluid => "particles/fluid",
        Kind::Grains => "particles/grains",
        Kind::Debris => "particles/debris",
        Kind::Fabric => "particles/fabric",
    })
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![SPAWN, UPDATE_STATUS, EDIT, MARK_SURVIVORS, CULL, PUT_BACK, KEYS, BUCKET_STARTS];
    kernels.extend([COUPLE_PINS, PRESSURE, SURFACE, APPLY_COUPLING, SCATTER, DIGEST]);
    kernels.extend(GATHER.variants(switch::FABRIC));
    kernels.extend(SEARCH.variants(switch::FABRIC));
    kernels.extend(FIND_PLANES.variants(switch::CONCAVE));
    kernels.extend([Kind::Fluid, Kind::Grains, Kind::Debris, Kind::Fabric].map(step_of));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let find_planes = FIND_PLANES.switched(switch::CONCAVE, needs.feature_counts.may_have_concave());
    let mut kernels = Vec::new();
    for &(kind, is_searched) in &needs.particle_sets {
        let is_fabric = kind == Kind::Fabric;
        let gather = GATHER.switched(switch::FABRIC, is_fabric);
        kernels.extend([SPAWN, UPDATE_STATUS, EDIT, gather, find_planes, step_of(kind), APPLY_COUPLING, SCATTER]);
        if is_searched {
            kernels.extend([KEYS, BUCKET_STARTS, SEARCH.switched(switch::FABRIC, is_fabric)]);
        }
        if is_fabric {
            kernels.extend([COUPLE_PINS, SURFACE]);
        } else {
            kernels.extend([MARK_SURVIVORS, CULL, PUT_BACK]);
        }
        if kind == Kind::Fluid {
            kernels.push(PRESSURE);
        }
        if needs.is_hashed {
            kernels.push(DIGEST);
        }
    }
    kernels
}

/// Records the part that comes before the solver: growth, new particles, and the host's edits.
pub fn record_births(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    for set in &inputs.particles {
        if let Some(old) = &set.old_particles {
            control::copy_buffer(recorder, old, &set.arrays.particles, Tail::Keep);
        }
        let mut recorder = SetRecorder::new(recorder, set);
        recorder.is_skipped = inputs.skipped_at.is_some();
        if set.params.spawned > 0 {
            recorder.run_over(SPAWN, set.params.spawned, 0);
        }
        update_status(&mut recorder, StatusUpdate::Births);
        if set.params.edits > 0 {
            recorder.run_over(EDIT, set.params.edits, 0);
        }
        if set.has_removals {
            remove_dead(&mut recorder, set);
        }
    }
}

/// Records every set's steps within one of the solver's substeps.
pub fn record_substep(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, substep: u32) {
    let coupled_bodies = estimate.list(recorder, Counter::CoupledBodies, column::COUPLED_BODIES, 1.0);
    for set in inputs.particles.iter().filter(|set| set.params.bound > 0) {
        let pushes_bodies = set.params.flags.contains(SetFlags::PUSHES) && inputs.feature_counts.moving_bodies > 0;
        let first_step = substep * set.steps;
        let mut recorder = SetRecorder::new(recorder, set);
        recorder.step = first_step;
        find_neighbors_and_planes(&mut recorder, set, inputs.feature_counts.may_have_concave());
        for step in 0..set.steps {
            recorder.step = first_step + step;
            for iteration in 0..set.iterations {
                record_iteration(&mut recorder, set, step, iteration);
                if pushes_bodies {
                    recorder.inner.run(APPLY_COUPLING, coupled_bodies);
                }
            }
        }
        recorder.run(SCATTER);
    }
}

/// Records the part that comes after the solver.
pub fn record_deaths(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    for set in &inputs.particles {
        let mut recorder = SetRecorder::new(recorder, set);
        remove_dead(&mut recorder, set);
        if inputs.params.is_hashed == 1 {
            recorder.run(DIGEST);
        }
    }
}

fn update_status(recorder: &mut SetRecorder<'_, '_>, update: StatusUpdate) {
    recorder.run_over(UPDATE_STATUS, 1, update.code());
}

/// Closes the gaps that dead particles leave, and keeps the survivors in their order.
fn remove_dead(recorder: &mut SetRecorder<'_, '_>, set: &SetInputs) {
    let Some(scan) = &set.scan else { return };
    recorder.run(MARK_SURVIVORS);
    scan.record(recorder.inner, set.arrays.ranks());
    recorder.run(CULL);
    update_status(recorder, StatusUpdate::Survivors);
    recorder.run(PUT_BACK);
}

/// Starts a substep, by finding the particles and the contact planes that each particle may meet in it.
fn find_neighbors_and_planes(recorder: &mut SetRecorder<'_, '_>, set: &SetInputs, may_have_concave: bool) {
    let is_fabric = set.kind == Kind::Fabric;
    if let Some(sort) = &set.sort {
        // A key is the index of a bucket, so only its low bytes have to be sorted.
        let key_bytes = set.params.bound.max(MIN_GRID_BUCKETS).ilog2() / u8::BITS + 1;
        recorder.run(KEYS);
        recorder.sort(sort, key_bytes);
        recorder.run(BUCKET_STARTS);
    }
    recorder.run_over(GATHER.switched(switch::FABRIC, is_fabric), set.params.bound, 0);
    recorder.swap_positions();
    recorder.swap_velocities();
    if set.sort.is_some() {
        recorder.run(SEARCH.switched(switch::FABRIC, is_fabric));
    }
    recorder.run(FIND_PLANES.switched(switch::CONCAVE, may_have_concave));
    if set.has_pinned_bodies {
        recorder.run(COUPLE_PINS);
    }
}

/// Records one Jacobi iteration of a set's constraints. `step` counts from the start of the substep.
fn record_iteration(recorder: &mut SetRecorder<'_, '_>, set: &SetInputs, step: u32, iteration: u32) {
    let ends_step = iteration + 1 == set.iterations;
    let is_last_step = step + 1 == set.steps;
    if set.kind == Kind::Fluid {
        // Each particle's pressure is stored with its position.
        recorder.run(PRESSURE);
        recorder.swap_positions();
    } else if set.params.volume > 0.0 {
        // The update zeroes the sums that measure the volume.
        update_status(recorder, StatusUpdate::Nothing);
        recorder.run(SURFACE);
    } else if set.kind == Kind::Fabric && ends_step && is_last_step {
        // A fabric that holds no volume needs its normals only once in a substep.
        recorder.run(SURFACE);
    }

    let mut flags = StepFlags::empty();
    flags.set(StepFlags::BEGINS, iteration == 0);
    flags.set(StepFlags::CONTINUES, ends_step && !is_last_step);
    recorder.run_over(step_of(set.kind), set.params.bound, flags.bits());
    recorder.swap_positions();
    recorder.swap_velocities();
}
