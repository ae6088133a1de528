//! One tick's begins, ends and hits, kept as the GPU gave them until the user reads them.
//!
//! A landing pile raises such events by the million, and an `Event` is many times the size of what the GPU reports. So
//! taking a tick in only copies its lists. The GPU has sorted them, and an event's shapes are looked up when the
//! iterator reaches it.

use std::sync::{Arc, Mutex, PoisonError};

use super::labels::ShapeLabels;
use super::touch_keys::{self, PackedTouch};
use crate::base::math::Cells;
use crate::model::event::{Event, EventKind, Hit};
use crate::schema;

/// How many ticks' lists are kept for later ticks to fill. A poll seldom takes in more.
const MAX_SPARE_LISTS: usize = 8;

#[derive(Default)]
pub struct Lists {
    pub touches: Vec<PackedTouch>,
    pub hits: Vec<schema::Hit>,
    /// The material tag of the triangle that each hit struck. It is empty in a world without concave shapes.
    pub triangle_tags: Vec<Option<u32>>,
}

/// The lists of ticks that have been read. A fresh list would cost a page fault for every 64 hits. The pool is shared
/// because the iterator that reads the lists does not borrow the world.
#[derive(Clone, Default)]
pub struct SpareLists(Arc<Mutex<Vec<Lists>>>);

impl SpareLists {
    /// Returns empty lists.
    pub fn take(&self) -> Lists {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    fn give_back(&self, mut lists: Lists) {
        let Lists { touches, hits, triangle_tags } = &mut lists;
        touches.clear();
        hits.clear();
        triangle_tags.clear();
        let mut spares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if spares.len() < MAX_SPARE_LISTS {
            spares.push(lists);
        }
    }
}

pub struct RawEvents {
    tick: u64,
    lists: Lists,
    /// The labels as they were when the tick was taken in, so that later edits change no event.
    labels: ShapeLabels,
    cells: Cells,
    /// How many events have been read. The touches come before the hits.
    read: usize,
    spares: SpareLists,
}

impl RawEvents {
    /// `lists` go back to `spares` once this is dropped.
    pub fn new(tick: u64, lists: Lists, labels: ShapeLabels, cells: Cells, spares: SpareLists) -> Self {
        Self { tick, lists, labels, cells, read: 0, spares }
    }

    /// How many events are left. Until `drop_renewals` has run, this may count some that will not be raised.
    pub fn len(&self) -> usize {
        self.lists.touches.len() + self.lists.hits.len() - self.read
    }

    /// This has to be called before the first event is read.
    pub fn drop_renewals(&mut self) {
        touch_keys::drop_renewals(&mut self.lists.touches, self.tick, &self.labels);
    }

    /// Resolves the next event. There must be one left.
    #[inline]
    pub fn read_next(&mut self) -> Event {
        let place = self.read;
        self.read += 1;
        let kind = match self.lists.touches.get(place) {
            Some(touch) => touch.resolve(self.tick, &self.labels).event_kind(),
            None => EventKind::Hit(self.resolve_hit(place - self.lists.touches.len())),
        };
        Event { tick: self.tick, kind }
    }

    fn resolve_hit(&self, index: usize) -> Hit {
        let hit = &self.lists.hits[index];
        // A triangle belongs to the report's first shape.
        let mut first = self.labels.get_in(hit.a, self.tick);
        if let Some(&Some(tag)) = self.lists.triangle_tags.get(index) {
            first.material_tag = tag;
        }
        let second = self.labels.get_in(hit.b, self.tick);
        let (a, b, normal) = if hit.a < hit.b { (first, second, hit.normal) } else { (second, first, -hit.normal) };
        let mut point = self.cells.join(hit.cell, hit.offset);
        if self.cells.plane.is_on {
            point.z = 0.0;
        }
        Hit { a, b, point, normal, speed: hit.speed, impulse: hit.impulse, triangle: schema::some(hit.triangle) }
    }
}

impl Drop for RawEvents {
    fn drop(&mut self) {
        self.spares.give_back(std::mem::take(&mut self.lists));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_that_have_been_read_are_used_again() {
        let spares = SpareLists::default();
        let mut lists = spares.take();
        lists.hits.resize(1000, schema::Hit::default());
        let memory = lists.hits.as_ptr();
        drop(RawEvents::new(1, lists, ShapeLabels::default(), Cells::new(1.0), spares.clone()));
        let again = spares.take();
        assert!(again.hits.is_empty() && again.hits.as_ptr() == memory);
    }
}
