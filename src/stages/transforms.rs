//! Poses to draw, which are blended on the GPU between the two ends of the last tick.

use super::{Forecast, Needs, Plan};
use crate::gpu::{Buffer, Column, Kernel, Recorder, Size};
use crate::schema::tables::Table;
use crate::schema::{Launch, Trail};

const TRAILS: Kernel = Kernel::new("transforms/trails");
const WRITE: Kernel = Kernel::new("transforms/write");
pub const KERNELS: &[Kernel] = &[TRAILS, WRITE];

pub const COLUMNS: &[(Table, Column)] = &[(Table::Trails, Column::carried::<Trail>("trails").as_sheet())];

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if needs.census.is_drawn { KERNELS.to_vec() } else { Vec::new() }
}

pub fn record_trails(recorder: &mut Recorder<'_>, plan: &Plan, forecast: &Forecast) {
    if plan.census.is_drawn {
        recorder.run(TRAILS, forecast.bodies(recorder));
    }
}

/// Between ticks.
pub fn write(
    recorder: &mut Recorder<'_>,
    blend: &Buffer,
    handovers: &Buffer,
    slots: u32,
    words: wgpu::BindingResource<'_>,
) {
    let [bodies, trails] = ["bodies", "trails"].map(|name| recorder.columns.contents(name).binding());
    let resources = [
        ("blend", blend.as_entire_binding()),
        ("bodies", bodies),
        ("trails_in", trails),
        ("handovers", handovers.as_entire_binding()),
        ("words", words),
    ];
    recorder.begin_stage("transforms");
    recorder.run_bound(WRITE, Size::Items(slots), Launch::default(), &resources);
}
