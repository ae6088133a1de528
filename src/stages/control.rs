//! The dispatches that steer a tick, and that the other stages share.
//!
//! Every kernel of a tick is predicated: it does nothing unless `begin` has found that this attempt is the one that is
//! due. A copy command cannot be predicated, so in a stale encoder it would undo newer ticks. Copies are therefore made
//! by kernels too.

use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{AnyColumn, Buffer, Kernel, Launch, OldBuffers, Recorder, Size, Store};
use crate::schema::column;

const BEGIN: Kernel = Kernel::new("control/begin");
const END: Kernel = Kernel::new("control/end");
const LAUNCH: Kernel = Kernel::new("control/launch");
const OPEN: Kernel = Kernel::new("control/open");
const CLOSE: Kernel = Kernel::new("control/close");
const MIGRATE: Kernel = Kernel::new("control/migrate");
const MIGRATE_TEXTURE: Kernel = Kernel::new("control/migrate_texture");

/// The bytes that one invocation of a copy moves.
pub(super) const COPY_UNIT_BYTES: u64 = 16;

/// What a copy does to the part of its destination that lies beyond its source.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    Keep,
    Clear,
}

pub fn kernels() -> Vec<Kernel> {
    vec![BEGIN, END, LAUNCH, MIGRATE, MIGRATE_TEXTURE, OPEN, CLOSE]
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let mut kernels = vec![BEGIN, END, LAUNCH, MIGRATE, MIGRATE_TEXTURE];
    if needs.keeps_ticks {
        kernels.extend([OPEN, CLOSE]);
    }
    kernels
}

/// Sets the predicate if this attempt is the one that is due.
pub fn begin(recorder: &mut Recorder<'_>) {
    recorder.run(BEGIN, Size::Groups(1));
}

/// Clears the predicate, and makes the next tick due unless the report does not fit.
pub fn end(recorder: &mut Recorder<'_>, _: &TickInputs, _: &SizeEstimate) {
    recorder.run(END, Size::Groups(1));
}

/// Sizes the indirect dispatches that follow, from the counters as they stand at this point of the tick.
pub(super) fn update_dispatch_sizes(recorder: &mut Recorder<'_>) {
    recorder.run(LAUNCH, Size::Groups(1));
}

/// Dispatches a kernel that may read the plan of the mechanisms, in a tick that has zones.
pub(super) fn run_with_plan(
    recorder: &mut Recorder<'_>,
    inputs: &TickInputs,
    kernel: Kernel,
    size: Size,
    launch: Launch,
) {
    let plan = inputs.mechanisms.as_ref().expect("a tick with zones has a plan");
    recorder.run_bound(kernel, size, launch, &[("plan_in", plan.binding())]);
}

/// Records a predicated copy between two buffers or two textures.
pub fn copy(recorder: &mut Recorder<'_>, from: &Store, to: &Store, tail: Tail) {
    let kernel = if matches!(from, Store::Buffer(_)) { MIGRATE } else { MIGRATE_TEXTURE };
    let clears = tail == Tail::Clear;
    let bytes = if clears { to.bytes() } else { from.bytes() };
    let resources = [("old_contents", from.binding()), ("grown", to.binding())];
    let launch = Launch { index: 0, mode: clears.into() };
    recorder.run_bound(kernel, Size::Items((bytes / COPY_UNIT_BYTES) as u32), launch, &resources);
}

pub(super) fn copy_buffer(recorder: &mut Recorder<'_>, from: &Buffer, to: &Buffer, tail: Tail) {
    copy(recorder, &Store::Buffer(from.clone()), &Store::Buffer(to.clone()), tail);
}

/// Records a predicated copy of part of a buffer to the start of a part of another.
pub(super) fn copy_slice(recorder: &mut Recorder<'_>, from: wgpu::BufferSlice<'_>, to: wgpu::BufferSlice<'_>) {
    let size = Size::Items((from.size() / COPY_UNIT_BYTES) as u32);
    let resources = [("old_contents", from), ("grown", to)];
    let resources = resources.map(|(name, slice)| (name, slice.try_into().expect("the slice is not empty")));
    recorder.run_bound(MIGRATE, size, Launch::default(), &resources);
}

/// Copies the contents of the columns that have grown into their new stores.
pub fn carry_over(recorder: &mut Recorder<'_>, old_buffers: &OldBuffers) {
    let columns = recorder.columns;
    for (column, old) in old_buffers.iter() {
        copy(recorder, old, columns.store(column, false), Tail::Keep);
    }
}

/// Zeroes the columns that kernels count on being zero wherever they have not written.
pub fn clear_columns(recorder: &mut Recorder<'_>) {
    let columns = recorder.columns;
    for cleared in columns.cleared() {
        clear(recorder, cleared);
    }
}

/// Zeroes one column.
pub(super) fn clear(recorder: &mut Recorder<'_>, cleared: AnyColumn) {
    let store = recorder.columns.store(cleared, false);
    let zeros = if matches!(store, Store::Buffer(_)) { column::ZERO_BUFFER } else { column::ZERO_TEXTURE };
    copy(recorder, recorder.columns.store(zeros, false), store, Tail::Clear);
}

/// Records the `work` of a rollback under a predicate of its own, and then restores the persistent counters.
pub fn between_ticks(recorder: &mut Recorder<'_>, saved_counters: &Store, work: impl FnOnce(&mut Recorder<'_>)) {
    let resources = [("saved_counters", saved_counters.binding())];
    recorder.run_bound(OPEN, Size::Groups(1), Launch::default(), &resources);
    work(recorder);
    recorder.run_bound(CLOSE, Size::Groups(1), Launch::default(), &resources);
}
