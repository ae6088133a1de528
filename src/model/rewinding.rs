//! The host's half of a rollback.

use super::{MirrorStatus, Model};
use crate::model::event::{Event, EventKind};

impl Model {
    /// A copy that shares its pages, and leaves out what belongs to the present: the events and their log, the
    /// interpolation, the tree for queries and the journal.
    pub fn checkpoint(&self) -> Self {
        Self {
            particles: self.particles.clone(),
            bodies: self.bodies.clone(),
            shapes: self.shapes.clone(),
            geometries: self.geometries.clone(),
            joints: self.joints.clone(),
            mirror: self.mirror.clone(),
            filters: self.filters.clone(),
            fields: self.fields.clone(),
            batch: self.batch.clone(),
            event_queue: self.event_queue.checkpoint(),
            lifecycle: self.lifecycle.clone(),
            changes: self.changes.clone(),
            tally: self.tally.clone(),
            journal: None,
            moved: Default::default(),
            playback: Default::default(),
            index: Default::default(),
            ..*self
        }
    }

    /// Undoes the additions that were made since a checkpoint. No tick may have been recorded or taken in since.
    #[cfg(feature = "scene")]
    pub fn revert_to(&mut self, checkpoint: Self) {
        let void = std::mem::replace(self, checkpoint);
        self.playback = void.playback;
        self.moved = void.moved;
        self.index = void.index;
        self.journal = void.journal;
        self.event_queue.events = void.event_queue.events;
        self.event_queue.touches = void.event_queue.touches;
    }

    /// Becomes an earlier model, which has taken in the ticks through `finished`.
    pub fn rewind_to(&mut self, past: Self, finished: u64) {
        let void = std::mem::replace(self, past);
        let bodies =
            self.mirror.bodies.unshared_with(&void.mirror.bodies).chain(self.bodies.unshared_with(&void.bodies));
        let bodies: Vec<_> = bodies.filter(|&slot| self.bodies.get(slot).is_some()).collect();
        let shapes: Vec<_> = self.shapes.unshared_with(&void.shapes).collect();
        let has_same_geometries = self.geometries.arena.unshared_with(&void.geometries.arena).next().is_none();
        (self.playback, self.moved, self.index) = (void.playback, void.moved, void.index);
        (self.journal, self.event_queue.events) = (void.journal.map(|_| Vec::new()), void.event_queue.events);
        self.event_queue.events.push_back(Event { tick: self.next_tick, kind: EventKind::Rewind });
        self.event_queue.touches = void.event_queue.touches;
        self.event_queue.touches.void_after(self.next_tick - 1);
        (self.fields.is_stale, self.selected) = (true, void.selected);

        let mut corrections = Vec::new();
        for slot in bodies {
            self.touch_shapes_of(slot);
            let (is, was) = (&self.mirror.bodies[slot as usize], void.mirror.bodies.get(slot as usize));
            let is_same = void.bodies.slot_of(self.bodies.id_at(slot)).is_ok();
            if !is_same || was.is_none_or(|was| (was.pose, was.sight) != (is.pose, is.sight)) {
                corrections.extend((is.sight == MirrorStatus::Current).then_some((slot, is.pose, !is_same)));
                self.moved.note(slot);
            }
        }
        shapes.into_iter().for_each(|slot| self.touch_shape(slot));
        if !has_same_geometries {
            let levels = self.geometries.arena.iter().flat_map(|(_, geometry)| geometry.placements.iter().copied());
            levels.collect::<Vec<_>>().into_iter().for_each(|slot| self.touch_shape(slot));
        }
        self.playback.rewind(finished, corrections);
    }
}
