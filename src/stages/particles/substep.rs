//! What the particles do within one of the solver's substeps.
//!
//! The host records as many searches and passes as a set could need. The GPU decides which of them do anything: see
//! `shaders/particles/plan.wgsl`.

use super::kernels::{self, Variants};
use super::pool::PoolKind;
use super::recorder::PoolRecorder;
use crate::gpu::{Launch, Recorder, Size};
use crate::schema::{Counter, MatterKind, SetFlags, column};
use crate::stages::{SizeEstimate, TickInputs};

/// One pool in one substep.
struct Substep<'a> {
    pool: PoolRecorder<'a>,
    variants: Variants,
    index: u32,
    passes: u32,
    /// Whether any of the pool's particles can push a body.
    pushes_bodies: bool,
    /// Whether a search for shapes can be long, because it may walk a mesh.
    has_concave: bool,
}

/// Records every pool's steps within one of the solver's substeps.
pub fn record_substep(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate, index: u32) {
    let counts = &inputs.feature_counts;
    let mut substeps = Vec::new();
    for pool in inputs.particles.pools.iter().filter(|pool| pool.has(|set| set.bound > 0)) {
        substeps.push(Substep {
            pool: PoolRecorder::new(pool),
            variants: Variants::of(pool.pool.layout.kind, counts.may_have_concave()),
            index,
            has_concave: counts.may_have_concave(),
            passes: pool.most_passes(),
            pushes_bodies: pool.has_flag(SetFlags::PUSHES) && counts.moving_bodies > 0,
        });
    }
    for substep in &substeps {
        substep.find_neighbors(recorder);
        substep.find_contacts(recorder);
    }

    let coupled_bodies = estimate.list(recorder, Counter::CoupledBodies, column::COUPLED_BODIES, 1.0);
    for pass in 0..substeps.iter().map(|substep| substep.passes).max().unwrap_or(0) {
        let making_pass = || substeps.iter().filter(|substep| pass < substep.passes);
        for substep in making_pass() {
            substep.record_pass(recorder, pass);
        }
        if making_pass().any(|substep| substep.pushes_bodies) {
            recorder.run(kernels::APPLY_COUPLING, coupled_bodies);
        }
    }

    for substep in &substeps {
        if inputs.has_sleepers() || counts.has_sleep_requests {
            substep.couple(recorder, Launch { index: 0, mode: 1 });
        }
        substep.finish_fabrics(recorder);
    }
    if substeps.iter().any(Substep::buoys_bodies) {
        let launch = Launch { index: 0, mode: counts.is_planar.into() };
        let shapes = estimate.list_of_long_items(recorder, Counter::KeptShapes, crate::schema::tables::Table::Shapes);
        recorder.run_with(kernels::DISPLACE, shapes, launch, &[]);
        recorder.run_with(kernels::BUOY, coupled_bodies, launch, &[]);
    }
}

impl Substep<'_> {
    fn is_meeting(&self) -> bool {
        self.pool.inputs.pool.layout.kind == PoolKind::Meeting
    }

    fn buoys_bodies(&self) -> bool {
        self.pushes_bodies && self.pool.inputs.has_flag(SetFlags::BUOYS)
    }

    /// Plans the substep, and sorts the particles and lists their neighbours if the plan asks for that. The first
    /// substep also loads the working state, in the order of the sort.
    fn find_neighbors(&self, recorder: &mut Recorder<'_>) {
        let pool = &self.pool;
        let is_first = self.index == 0;
        let launch = Launch { index: 0, mode: is_first.into() };
        let is_binned = pool.inputs.has_flag(SetFlags::SEARCHED | SetFlags::OBSTACLE);
        pool.run(recorder, kernels::PLAN, Size::Groups(1), Launch { index: self.index, mode: 0 });
        if is_binned {
            pool.run_over_slots(recorder, kernels::KEYS, launch);
            pool.sort(recorder);
        }
        if is_first {
            pool.run_over_slots(recorder, kernels::LOAD, launch);
        }
        if is_binned {
            pool.run_over_slots(recorder, self.variants.bin, launch);
        }
        if pool.inputs.has_flag(SetFlags::SEARCHED) {
            pool.run_short_search(recorder, kernels::SEARCH, launch);
        }
    }

    /// Finds the shapes and the other sets that each particle and triangle may meet in the substep.
    fn find_contacts(&self, recorder: &mut Recorder<'_>) {
        let pool = &self.pool;
        let launch = Launch::default();
        let triangles = pool.inputs.params.triangles;
        pool.run_over_slots(recorder, self.variants.begin_substep, launch);
        pool.run_shape_search(recorder, self.variants.find_planes, launch, self.has_concave);
        if triangles > 0 {
            pool.run(recorder, self.variants.find_fabric_planes, Size::Items(triangles), launch);
        }
        if self.is_meeting() {
            pool.run_search(recorder, kernels::FIND_MET_PARTICLES);
            pool.run_search(recorder, kernels::FIND_MET_TRIANGLES);
        }
        self.couple(recorder, launch);
        if self.buoys_bodies() {
            pool.run_over_slots(recorder, kernels::WET, launch);
        }
    }

    fn couple(&self, recorder: &mut Recorder<'_>, launch: Launch) {
        if !self.pushes_bodies {
            return;
        }
        let pool = &self.pool;
        let triangles = pool.inputs.params.triangles;
        pool.run_over_slots(recorder, kernels::COUPLE, launch);
        if triangles > 0 {
            pool.run_over(recorder, kernels::COUPLE_TRIANGLES, triangles, launch);
        }
        if pool.inputs.has(|set| set.has_pinned_bodies) {
            pool.run_over_slots(recorder, kernels::COUPLE_PINS, launch);
        }
    }

    /// Records one Jacobi iteration of the pool's constraints.
    fn record_pass(&self, recorder: &mut Recorder<'_>, pass: u32) {
        let pool = &self.pool;
        let inputs = pool.inputs;
        let launch = Launch { index: pass, mode: 0 };
        if inputs.has_kind(MatterKind::Fluid) {
            if (self.index == 0 && pass == 0) || inputs.has_flag(SetFlags::VISCOUS) {
                pool.run_over_slots(recorder, kernels::VISCOSITY, launch);
            }
            if self.is_meeting() {
                pool.run_over_slots(recorder, kernels::CROWD, launch);
            }
            pool.run_over_slots(recorder, self.variants.pressure, launch);
        }
        if inputs.has_kind(MatterKind::Grains) {
            pool.run_over_slots(recorder, kernels::GRAINS, launch);
        }
        if inputs.has(|set| set.params.volume > 0.0) {
            pool.run_over_slots(recorder, kernels::NORMALS, launch);
        }
        if inputs.has_kind(MatterKind::Fabric) {
            pool.run_over_slots(recorder, kernels::LINKS, launch);
        }
        if inputs.params.hinges > 0 {
            pool.run_over(recorder, kernels::HINGES, inputs.params.hinges, launch);
        }
        if inputs.params.triangles > 0 {
            pool.run_over(recorder, kernels::TOUCH, inputs.params.triangles, launch);
        }
        if self.is_meeting() {
            pool.run_over_slots(recorder, kernels::MEET, launch);
        }
        pool.run_over_slots(recorder, self.variants.advance, launch);
    }

    fn finish_fabrics(&self, recorder: &mut Recorder<'_>) {
        if self.pool.inputs.has(|set| set.params.tear_strain > 0.0) {
            self.pool.run_over_slots(recorder, kernels::TEAR, Launch::default());
        }
        if self.pool.inputs.params.triangles > 0 {
            self.pool.run_over_slots(recorder, kernels::NORMALS, Launch { index: 0, mode: 1 });
        }
    }
}
