//! Moves the bodies to where the solver took them, and writes the report.

use super::{Forecast, Plan};
use crate::gpu::{Kernel, Recorder};

const BODIES: Kernel = Kernel::new("finish/bodies");
pub const KERNELS: &[Kernel] = &[BODIES];

pub fn record(recorder: &mut Recorder<'_>, _: &Plan, forecast: &Forecast) {
    recorder.run(BODIES, forecast.bodies(recorder));
}
