//! Floats bodies in water fields.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder};
use crate::schema::Counter;
use crate::schema::tables::Table;

const IMMERSE: Kernel = Kernel::new("water/immerse");
const FLOAT: Kernel = Kernel::new("water/float");
const FINISH: Kernel = Kernel::new("water/finish");

pub fn kernels() -> Vec<Kernel> {
    vec![IMMERSE, FLOAT, FINISH]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.feature_counts.has_water { kernels() } else { Vec::new() }
}

/// Adds the water's forces to the loads. This comes after the last wake and the last stall before the solver.
pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    let Some(water) = &inputs.water else { return };
    let launch = Launch { index: 0, mode: inputs.feature_counts.is_planar.into() };
    let shapes = estimate.list_of_long_items(recorder, Counter::KeptShapes, Table::Shapes);
    recorder.run_with(IMMERSE, shapes, launch, &[("waters", &water.boxes)]);
    recorder.run_with(FLOAT, estimate.bodies(recorder), launch, &[("waters", &water.boxes)]);
}

pub fn record_finish(recorder: &mut Recorder<'_>, inputs: &TickInputs, estimate: &SizeEstimate) {
    if inputs.water.is_some() {
        recorder.run(FINISH, estimate.bodies(recorder));
    }
}

/// The water fields of one tick.
#[derive(Clone)]
pub struct WaterInputs {
    /// The boxes of all the worlds, interleaved as fields are.
    pub boxes: crate::gpu::Buffer,
    /// The ids of their fields, in the order of their slots.
    pub fields: std::sync::Arc<[crate::base::id::FieldId]>,
}
