//! Finding which shapes have changed since some earlier time, for a renderer that keeps its own copy of them.
//!
//! A watch holds on to the pages of the shapes and of their labels. The model has to copy a page that is held before it
//! can change it, so a page that the two still share is unchanged. That is true across a rollback or a restore too, and
//! costs the model nothing while nobody watches.

use super::Model;
use super::event::ShapeInfo;
use super::parts::shapes::ShapeRecord;
use crate::base::arena::HeldSlots;
use crate::base::copy_on_write::Pages;

/// The shapes as they were at some time. The default is a time at which there were none.
#[derive(Default)]
pub struct ShapeWatch {
    shapes: HeldSlots<ShapeRecord>,
    labels: Pages<Option<ShapeInfo>>,
}

impl Model {
    pub fn watch_shapes(&self) -> ShapeWatch {
        ShapeWatch { shapes: self.shapes.hold_slots(), labels: self.labels.latest().clone() }
    }

    /// The slots whose shape or user data may differ from those of the watch. A slot can come twice, or lie beyond the
    /// present number of slots.
    pub fn shapes_changed_since(&self, watch: &ShapeWatch) -> Vec<u32> {
        let relabelled = self.labels.latest().unshared_with(&watch.labels);
        self.shapes.changed_since(&watch.shapes).chain(relabelled).collect()
    }
}
