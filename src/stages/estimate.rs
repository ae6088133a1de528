//! The sizes of direct dispatches.
//!
//! Only the GPU knows how long its lists are. A kernel that is dispatched directly strides over its list, so the host
//! can size it by an estimate from the last report. A wrong estimate costs time, and changes no result.

use crate::gpu::{MAX_GROUPS, Recorder, Size, TableId};
use crate::schema::tables::Table;
use crate::schema::{Counter, Counters, GROUP_SIZE, ISLAND_CAPACITY, SIZE_CLASSES, max_groups_of_a_family};

/// However wrong an estimate is, an invocation takes no more items than this. Spare invocations are nearly free on a
/// GPU, and cost a software driver half as much as busy ones.
const MAX_STRIDE_ON_GPU: u32 = 8;
const MAX_STRIDE_ON_SOFTWARE: u32 = 1024;
/// These bound what it costs to give a list a single workgroup by mistake. A software driver asks that the table of
/// manifolds be small. A GPU asks that few bodies be awake, and that the sleepers cannot bring many loose rows back.
const MAX_SINGLE_GROUP_CAPACITY: u32 = 1 << 18;
const MAX_SINGLE_GROUP_BODIES: u32 = 1 << 14;
const MAX_SINGLE_GROUP_SLEEPING_ROWS: u32 = 1 << 12;
/// On a software driver, the items that new shapes and edits are expected to add are divided by this. That part of an
/// estimate is rough, such a tick often stalls and runs nothing, and the driver pays for every idle invocation.
const SOFTWARE_DISCOUNT: f32 = 16.0;
const PAIRS_PER_NEW_SHAPE: f32 = 2.0;

/// What the lengths of the GPU's lists are estimated from.
#[derive(Clone, Copy)]
pub struct SizeEstimate {
    /// The counters of the last finished tick.
    pub counters: Counters,
    /// The shapes that have been uploaded since that tick.
    pub new_shapes: u32,
    /// The bodies that have been edited since that tick.
    pub edited_bodies: u32,
    /// The joints that have been edited since that tick.
    pub edited_joints: u32,
    /// Whether the tick is given room for pairs. If not, all that works on pairs and contacts is left out of it, and
    /// the tick stalls should it find a pair after all.
    pub expects_pairs: bool,
    /// The most contact rows that have belonged to no group in any tick so far.
    pub most_loose_rows: u32,
    /// How many touches the tick has to be able to sort, and how many hits.
    pub touches_to_sort: u32,
    pub hits_to_sort: u32,
}

impl SizeEstimate {
    /// Sizes a dispatch over the active list of bodies.
    pub(super) fn bodies(&self, recorder: &Recorder<'_>) -> Size {
        self.size(recorder, Counter::KeptBodies, Table::Bodies.into(), self.edited_bodies, 1.0)
    }

    /// Sizes a dispatch over the active list of shapes.
    pub(super) fn shapes(&self, recorder: &Recorder<'_>) -> Size {
        self.list(recorder, Counter::KeptShapes, Table::Shapes, 1.0)
    }

    /// Sizes a dispatch over the shapes whose fat boxes have changed.
    pub(super) fn moved_shapes(&self, recorder: &Recorder<'_>) -> Size {
        self.list(recorder, Counter::MovedShapes, Table::Shapes, 1.0)
    }

    /// Sizes a dispatch over a list whose items each take long loops. Lavapipe silently ends the loops of an invocation
    /// after 65,535 iterations, so this keeps to a GPU's stride on any device.
    pub(super) fn list_of_long_items(&self, recorder: &Recorder<'_>, counter: Counter, table: Table) -> Size {
        let least = recorder.columns.capacity(table) / MAX_STRIDE_ON_GPU;
        Size::Items(self.list(recorder, counter, table, 1.0).items().max(least))
    }

    /// Sizes a dispatch over the active list of joints.
    pub(super) fn joints(&self, recorder: &Recorder<'_>) -> Size {
        self.joint_list(recorder, Counter::KeptJoints)
    }

    /// Sizes a dispatch over the active pairs.
    pub(super) fn pairs(&self, recorder: &Recorder<'_>) -> Size {
        self.list(recorder, Counter::KeptPairs, Table::Pairs, PAIRS_PER_NEW_SHAPE)
    }

    /// Sizes a dispatch over the solver's contact rows.
    pub(super) fn rows(&self, recorder: &Recorder<'_>) -> Size {
        self.list(recorder, Counter::Constraints, Table::Manifolds, 1.0)
    }

    /// Sizes a dispatch over a list of joints, to which each edited joint may add one.
    pub(super) fn joint_list(&self, recorder: &Recorder<'_>, counter: Counter) -> Size {
        self.size(recorder, counter, Table::Joints.into(), self.edited_joints, 1.0)
    }

    /// Sizes a dispatch over a list of one table's items, to which each new shape may add about `per_shape`.
    pub(super) fn list(
        &self,
        recorder: &Recorder<'_>,
        counter: Counter,
        table: impl Into<TableId>,
        per_shape: f32,
    ) -> Size {
        self.size(recorder, counter, table.into(), self.new_shapes, per_shape)
    }

    /// Sizes a dispatch over the contact rows and then the active bodies.
    pub(super) fn rows_and_bodies(&self, recorder: &Recorder<'_>) -> Size {
        Size::Items(self.rows(recorder).items() + self.bodies(recorder).items())
    }

    /// Estimates the groups of one family, as a number of workgroups that stride over them.
    pub(super) fn groups(&self, recorder: &Recorder<'_>, family: u32) -> u32 {
        let most = max_groups_of_a_family(recorder.columns.capacity(Table::Bodies));
        let expected = self.length(Counter::GroupCounts(family), self.edited_bodies, 1.0 / ISLAND_CAPACITY as f32);
        // Each class of clusters can begin a group at any time. A group takes long loops, as in `list_of_long_items`.
        (expected + SIZE_CLASSES).clamp(most / MAX_STRIDE_ON_GPU, most).min(MAX_GROUPS)
    }

    /// Says whether one workgroup will do for a list of manifolds, if an invocation may take `per_invocation` of them.
    /// After a barrier, that workgroup can go on to the work that has to follow, which saves dispatches.
    pub(super) fn fits_one_group(
        &self,
        recorder: &Recorder<'_>,
        counter: Counter,
        per_shape: f32,
        per_invocation: u32,
    ) -> bool {
        let length = self.length(counter, self.new_shapes, per_shape);
        // A software driver pays more for the barriers than for the dispatches, unless the list is very short.
        if recorder.gpu.tuning.is_software {
            return length <= GROUP_SIZE && recorder.columns.capacity(Table::Manifolds) <= MAX_SINGLE_GROUP_CAPACITY;
        }
        length <= per_invocation * GROUP_SIZE
            && self.length(Counter::KeptBodies, self.edited_bodies, 1.0) <= MAX_SINGLE_GROUP_BODIES
            && self.most_loose_rows.min(self.counters[Counter::DormantPairs]) <= MAX_SINGLE_GROUP_SLEEPING_ROWS
    }

    fn size(&self, recorder: &Recorder<'_>, counter: Counter, table: TableId, changes: u32, per_change: f32) -> Size {
        let capacity = recorder.columns.capacity(table);
        let per_change = if recorder.gpu.tuning.is_software { per_change / SOFTWARE_DISCOUNT } else { per_change };
        Size::Items(self.length(counter, changes, per_change).clamp(capacity / max_stride(recorder), capacity))
    }

    /// Estimates a list at its last length and a thirty-second more, plus what the changes since then may add.
    fn length(&self, counter: Counter, changes: u32, per_change: f32) -> u32 {
        let last = self.counters[counter];
        (last + last / 32).saturating_add((changes as f32 * per_change) as u32)
    }
}

fn max_stride(recorder: &Recorder<'_>) -> u32 {
    if recorder.gpu.tuning.is_software { MAX_STRIDE_ON_SOFTWARE } else { MAX_STRIDE_ON_GPU }
}
