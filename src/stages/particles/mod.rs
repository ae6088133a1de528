//! Particles. Each set takes its steps just before each of the solver's substeps, against the bodies as they then move.

mod arrays;
mod inputs;

pub use arrays::{Arrays, check_count, check_topology};
use inputs::SET_PARAMS_STRIDE;
pub use inputs::SetInputs;
use wgpu::BindingResource;

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::particles::Kind;
use crate::schema::{self, Counter, SetFlags, StatusUpdate, StepFlags, switch};

const MIGRATE: Kernel = Kernel::new("control/migrate");
const SPAWN: Kernel = Kernel::new("particles/spawn");
const TALLY: Kernel = Kernel::new("particles/tally");
const EDIT: Kernel = Kernel::new("particles/edit");
const MARK: Kernel = Kernel::new("particles/mark");
const CULL: Kernel = Kernel::new("particles/cull");
const PUT_BACK: Kernel = Kernel::new("particles/put_back");
const KEYS: Kernel = Kernel::new("particles/keys");
const STARTS: Kernel = Kernel::new("particles/starts");
const GATHER: Kernel = Kernel::new("particles/gather");
const SEARCH: Kernel = Kernel::new("particles/search");
const TOUCH: Kernel = Kernel::new("particles/touch");
const TIE: Kernel = Kernel::new("particles/tie");
const PRESSURE: Kernel = Kernel::new("particles/pressure");
const SURFACE: Kernel = Kernel::new("particles/surface");
const SHOVE: Kernel = Kernel::new("particles/shove");
const DIGEST: Kernel = Kernel::new("particles/digest");
const SCATTER: Kernel = Kernel::new("particles/scatter");

fn step_of(kind: Kind) -> Kernel {
    Kernel::new("particles/step").joined(match kind {
        Kind::Fluid => "particles/fluid",
        Kind::Grains => "particles/grains",
        Kind::Debris => "particles/debris",
        Kind::Fabric => "particles/fabric",
    })
}

pub fn kernels() -> Vec<Kernel> {
    let plain =
        [SPAWN, TALLY, EDIT, MARK, CULL, PUT_BACK, KEYS, STARTS, TIE, PRESSURE, SURFACE, SHOVE, SCATTER, DIGEST];
    let switched = [GATHER.variants(switch::FABRIC), SEARCH.variants(switch::FABRIC), TOUCH.variants(switch::CONCAVE)];
    [&plain[..], switched.as_flattened(), &[Kind::Fluid, Kind::Grains, Kind::Debris, Kind::Fabric].map(step_of)]
        .concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    for &(kind, is_searched) in &needs.particle_sets {
        let is_fabric = kind == Kind::Fabric;
        let touch = TOUCH.switched(switch::CONCAVE, needs.feature_counts.may_have_concave());
        kernels.extend([SPAWN, TALLY, EDIT, GATHER.switched(switch::FABRIC, is_fabric), touch, step_of(kind)]);
        kernels.extend([SHOVE, SCATTER]);
        if is_searched {
            kernels.extend([KEYS, STARTS, SEARCH.switched(switch::FABRIC, is_fabric)]);
        }
        if is_fabric {
            kernels.extend([TIE, SURFACE]);
        } else {
            kernels.extend([MARK, CULL, PUT_BACK]);
        }
        kernels.extend((kind == Kind::Fluid).then_some(PRESSURE));
        kernels.extend(needs.is_hashed.then_some(DIGEST));
    }
    kernels
}

/// Records one set's kernels, with its arrays bound.
struct Work<'a, 'r> {
    recorder: &'a mut Recorder<'r>,
    set: &'a SetInputs,
    /// Which of the tick's steps this is.
    step: u32,
    /// Which of the two sheets of places, and of paces, is read.
    current: [usize; 2],
    /// Which of the lists has the sorted keys.
    sorted: usize,
    /// Whether the tick is skipped.
    is_skipped: bool,
}

impl<'a, 'r> Work<'a, 'r> {
    fn new(recorder: &'a mut Recorder<'r>, set: &'a SetInputs, step: u32) -> Self {
        Self { recorder, set, step, current: [0; 2], sorted: 0, is_skipped: false }
    }

    fn run(&mut self, kernel: Kernel) {
        self.run_over(kernel, self.set.set_params.bound + 1, 0);
    }

    fn run_over(&mut self, kernel: Kernel, items: u32, index: u32) {
        let (arrays, [place, pace]) = (&self.set.arrays, self.current);
        let buffers = [
            ("particles", &arrays.particles),
            ("status", &arrays.status),
            ("set_status", &arrays.status),
            ("normals", &arrays.normals),
            ("fabric_vertices", &arrays.fabric_vertices),
            ("strands", &arrays.strands),
            ("ranks", &arrays.lists[0]),
            ("buckets", &arrays.lists[self.sorted]),
            ("order", &arrays.lists[self.sorted + 1]),
            ("starts", &arrays.lists[2 - self.sorted]),
            ("cell_starts", &arrays.lists[2 - self.sorted]),
        ];
        let sheets = [
            ("places_in", &arrays.places[place]),
            ("places_out", &arrays.places[1 - place]),
            ("particle_velocities_in", &arrays.particle_velocities[pace]),
            ("particle_velocities_out", &arrays.particle_velocities[1 - pace]),
            ("contact_planes_in", &arrays.contact_planes),
            ("contact_planes_out", &arrays.contact_planes),
            ("survivors_in", &arrays.contact_planes),
            ("survivors_out", &arrays.contact_planes),
            ("neighbors_in", &arrays.neighbors),
            ("neighbors_out", &arrays.neighbors),
        ];
        let set_params = self.set.mediums.slice(u64::from(self.step) * SET_PARAMS_STRIDE..).slice(..SET_PARAMS_STRIDE);
        let resources: Vec<_> = (self.set.uploads.iter().map(|(name, buffer)| (*name, buffer)).chain(buffers))
            .map(|(name, buffer)| (name, buffer.as_entire_binding()))
            .chain(sheets.map(|(name, view)| (name, BindingResource::TextureView(view))))
            .chain([("set_params", set_params.try_into().expect("the slice is not empty"))])
            .collect();
        self.recorder.run_bound(kernel, Size::Items(items), Launch { index, mode: self.is_skipped.into() }, &resources);
    }

    /// Runs a kernel that writes both places and paces.
    fn hand_on(&mut self, kernel: Kernel, index: u32) {
        self.run_over(kernel, self.set.set_params.bound, index);
        self.current = self.current.map(|sheet| 1 - sheet);
    }

    /// Closes the gaps that the dead leave.
    fn cull(&mut self) {
        let Some(scan) = &self.set.scan else { return };
        self.run(MARK);
        scan.record(self.recorder, &self.set.arrays.lists[0]);
        self.run(CULL);
        self.run_over(TALLY, 1, StatusUpdate::Survivors.code());
        self.run(PUT_BACK);
    }

    /// Finds what each particle may meet in this substep.
    fn look_around(&mut self, has_concave: bool) {
        let is_fabric = self.set.kind == Kind::Fabric;
        if let Some(sort) = &self.set.sort {
            let [keys, values, spare_keys, spare_values] = &self.set.arrays.lists;
            let bytes = self.set.set_params.bound.max(16).ilog2() / 8 + 1;
            self.run(KEYS);
            sort.record_bytes(self.recorder, bytes, [keys, values], [spare_keys, spare_values]);
            self.sorted = 2 * (bytes as usize % 2);
            self.run(STARTS);
        }
        self.hand_on(GATHER.switched(switch::FABRIC, is_fabric), 0);
        if self.set.sort.is_some() {
            self.run(SEARCH.switched(switch::FABRIC, is_fabric));
        }
        self.run(TOUCH.switched(switch::CONCAVE, has_concave));
        if self.set.has_pinned_bodies {
            self.run(TIE);
        }
    }

    /// `ends_substep` is for the last iteration of a substep.
    fn measure(&mut self, ends_substep: bool) {
        if self.set.kind == Kind::Fluid {
            self.run(PRESSURE);
            self.current[0] = 1 - self.current[0];
        } else if self.set.set_params.volume > 0.0 {
            self.run_over(TALLY, 1, StatusUpdate::Nothing.code());
            self.run(SURFACE);
        } else if self.set.kind == Kind::Fabric && ends_substep {
            self.run(SURFACE);
        }
    }
}

pub fn record_births(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    for set in &inputs.particles {
        if let Some(old) = &set.old_buffers {
            let buffers = [("old_contents", old), ("grown", &set.arrays.particles)];
            recorder.run_with(MIGRATE, Size::Items((old.size() / 16) as u32), Launch::default(), &buffers);
        }
        let mut work = Work { is_skipped: inputs.skipped_at.is_some(), ..Work::new(recorder, set, 0) };
        if set.set_params.spawned > 0 {
            work.run_over(SPAWN, set.set_params.spawned, 0);
        }
        work.run_over(TALLY, 1, StatusUpdate::Births.code());
        if set.set_params.edits > 0 {
            work.run_over(EDIT, set.set_params.edits, 0);
        }
        if set.has_removals {
            work.cull();
        }
    }
}

pub fn record_substep(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, substep: u32) {
    let splashed = estimate.size(recorder, Counter::CoupledBodies, schema::column::COUPLING_IMPULSES, 1.0);
    for set in inputs.particles.iter().filter(|set| set.set_params.bound > 0) {
        let mut work = Work::new(recorder, set, substep * set.steps);
        work.look_around(inputs.feature_counts.may_have_concave());
        for (step, iteration) in (0..set.steps).flat_map(|step| (0..set.iterations).map(move |pass| (step, pass))) {
            let (ends_step, is_last) = (iteration + 1 == set.iterations, step + 1 == set.steps);
            work.step = substep * set.steps + step;
            work.measure(ends_step && is_last);
            let begins = StepFlags::BEGINS.when(iteration == 0);
            work.hand_on(step_of(set.kind), (begins | StepFlags::CONTINUES.when(ends_step && !is_last)).bits());
            if set.set_params.flags.contains(SetFlags::PUSHES) && inputs.feature_counts.moving_bodies > 0 {
                work.recorder.run(SHOVE, splashed);
            }
        }
        work.run(SCATTER);
    }
}

pub fn record_deaths(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    for set in &inputs.particles {
        let mut work = Work::new(recorder, set, 0);
        work.cull();
        if inputs.params.is_hashed == 1 {
            work.run(DIGEST);
        }
    }
}
