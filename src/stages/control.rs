//! The gate that lets a tick run only when it is due, and the carrying over of columns that have grown.

use crate::gpu::{Column, Kernel, Outgrown, Recorder, Size, Store};
use crate::layout::{LAUNCHED_COUNTERS, Launch};
use crate::state::Table;

const BEGIN: Kernel = Kernel::new("control/begin");
const MIGRATE: Kernel = Kernel::new("control/migrate");
const END: Kernel = Kernel::new("control/end");
const MIGRATE_SHEET: Kernel = Kernel::new("control/migrate_sheet");
pub const KERNELS: &[Kernel] = &[BEGIN, MIGRATE, MIGRATE_SHEET, END];

pub const COLUMNS: &[(Table, Column)] = &[(
    Table::Control,
    Column::scratch::<[[u32; 4]; LAUNCHED_COUNTERS as usize]>("launches").with_usage(wgpu::BufferUsages::INDIRECT),
)];

pub fn begin(recorder: &mut Recorder<'_>, outgrown: &Outgrown) {
    recorder.run(BEGIN, Size::Groups(1));
    for (name, old) in &outgrown.0 {
        let kernel = if matches!(old, Store::Sheet(_)) { MIGRATE_SHEET } else { MIGRATE };
        let resources = [("outgrown", old.binding()), ("grown", recorder.columns.store(name, false).binding())];
        recorder.run_bound(kernel, Size::Items((old.bytes() / 16) as u32), Launch::default(), &resources);
    }
}

pub fn end(recorder: &mut Recorder<'_>, _: &super::Plan, _: &super::Forecast) {
    recorder.run(END, Size::Groups(1));
}
