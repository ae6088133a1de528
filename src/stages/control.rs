//! The gate that lets a tick run only when it is due, and the gated copies that growth and rollback make.

use crate::gpu::{Kernel, Launch, OldBuffers, Recorder, Size, Store};
use crate::schema::{LAUNCHED_COUNTERS, Sizes};

const BEGIN: Kernel = Kernel::new("control/begin");
const END: Kernel = Kernel::new("control/end");
const OPEN: Kernel = Kernel::new("control/open");
const CLOSE: Kernel = Kernel::new("control/close");
const MIGRATE: Kernel = Kernel::new("control/migrate");
const MIGRATE_TEXTURE: Kernel = Kernel::new("control/migrate_texture");
pub const KERNELS: &[Kernel] = &[BEGIN, END, OPEN, CLOSE, MIGRATE, MIGRATE_TEXTURE];

pub fn needed(needs: &super::Needs) -> Vec<Kernel> {
    let mut kernels = vec![BEGIN, END, MIGRATE, MIGRATE_TEXTURE];
    if needs.keeps_ticks {
        kernels.extend([OPEN, CLOSE]);
    }
    kernels
}

pub fn begin(recorder: &mut Recorder<'_>) {
    recorder.run(BEGIN, Size::Groups(1));
}

pub fn end(recorder: &mut Recorder<'_>, _: &super::TickInputs, _: &super::SizeEstimate) {
    recorder.run(END, Size::Groups(1));
}

/// With `clears`, what the source does not cover becomes zero.
pub fn copy(recorder: &mut Recorder<'_>, from: &Store, to: &Store, clears: bool) {
    let kernel = if matches!(from, Store::Texture(_)) { MIGRATE_TEXTURE } else { MIGRATE };
    let size = Size::Items((if clears { to } else { from }.bytes() / 16) as u32);
    let resources = [("old_contents", from.binding()), ("grown", to.binding())];
    recorder.run_bound(kernel, size, Launch { index: 0, mode: clears.into() }, &resources);
}

pub fn carry_over(recorder: &mut Recorder<'_>, old_buffers: &OldBuffers) {
    old_buffers.iter().for_each(|(name, old)| copy(recorder, old, recorder.columns.store(name, false), false));
}

/// Zeroes the columns that kernels count on being zero where they have not written.
pub fn clear_columns(recorder: &mut Recorder<'_>) {
    let columns = recorder.columns;
    for name in columns.cleared() {
        let store = columns.store(name, false);
        let zeros = if matches!(store, Store::Texture(_)) { "zero_texture" } else { "zero_buffer" };
        copy(recorder, columns.store(zeros, false), store, true);
    }
}

/// Records work that comes between two ticks, and then takes up some saved counters.
pub fn between_ticks(recorder: &mut Recorder<'_>, counters: &Store, work: impl FnOnce(&mut Recorder<'_>)) {
    let (launch, saved) = (Launch::default(), [("saved_counters", counters.binding())]);
    recorder.run_bound(OPEN, Size::Groups(1), launch, &saved);
    work(recorder);
    recorder.run_bound(CLOSE, Size::Groups(1), launch, &saved);
}
