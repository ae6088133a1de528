//! The host's half of a rollback.

use super::interpolation::Move;
use super::{MirrorStatus, Model};

impl Model {
    /// A copy of the simulated state, which is cheap because the large collections are copied only when they are
    /// written. It leaves out what a rollback does not take back: the events, the moved bodies, the interpolation, the
    /// query tree and the journal.
    pub fn checkpoint(&self) -> Self {
        Self {
            bodies: self.bodies.clone(),
            shapes: self.shapes.clone(),
            geometries: self.geometries.clone(),
            joints: self.joints.clone(),
            groups: self.groups.clone(),
            ignore_lists: self.ignore_lists.clone(),
            fields: self.fields.clone(),
            wet_bodies: self.wet_bodies.clone(),
            particles: self.particles.clone(),
            batch: self.batch.clone(),
            lifecycle: self.lifecycle.clone(),
            breakables: self.breakables.clone(),
            actors: self.actors.clone(),
            edit_queue: self.edit_queue.clone(),
            assembly_moves: self.assembly_moves.clone(),
            mirror: self.mirror.clone(),
            readings: self.readings.clone(),
            labels: self.labels.clone(),
            tombstones: self.tombstones.clone(),
            event_queue: Default::default(),
            moved_bodies: Default::default(),
            interpolation: Default::default(),
            query_tree: Default::default(),
            journal: Default::default(),
            ..*self
        }
    }

    /// Takes the simulated state from a checkpoint, and keeps all that a checkpoint leaves out. Returns the state that
    /// has been replaced.
    pub fn revert_to(&mut self, checkpoint: Self) -> Self {
        let mut replaced = std::mem::replace(self, checkpoint);
        std::mem::swap(&mut self.event_queue, &mut replaced.event_queue);
        std::mem::swap(&mut self.moved_bodies, &mut replaced.moved_bodies);
        std::mem::swap(&mut self.interpolation, &mut replaced.interpolation);
        std::mem::swap(&mut self.query_tree, &mut replaced.query_tree);
        std::mem::swap(&mut self.journal, &mut replaced.journal);
        replaced
    }

    /// Rolls back to the checkpoint of an earlier tick, which has taken in the ticks through `finished`. Unlike
    /// `revert_to`, this also corrects what the user has seen of the cancelled ticks.
    pub fn rewind_to(&mut self, past: Self, finished: u64) {
        let cancelled = self.revert_to(past);
        self.selected_world = cancelled.selected_world;
        self.journal.discard_tick();
        self.event_queue.rewind(self.next_tick - 1);
        // The GPU still has the fields of the last cancelled tick.
        self.fields.mark_stale();

        let corrections = self.note_rewound_bodies(&cancelled);
        self.interpolation.rewind(finished, corrections);
        self.note_rewound_shapes(&cancelled);
    }

    /// Notes each body that the rollback has moved, and returns the poses that the interpolation has to go back to.
    fn note_rewound_bodies(&mut self, cancelled: &Self) -> Vec<Move> {
        let mut corrections = Vec::new();
        for slot in self.mirror.unshared_with(&cancelled.mirror).chain(self.bodies.unshared_with(&cancelled.bodies)) {
            if self.bodies.get(slot).is_none() {
                continue;
            }
            self.query_tree.invalidate_body(&self.shapes, slot);
            let now = self.mirror.body(slot);
            let is_other_body = cancelled.bodies.slot_of(self.bodies.id_at(slot)).is_err();
            let has_changed = cancelled
                .mirror
                .get(slot)
                .is_none_or(|was| (was.pose, was.status, was.carrier) != (now.pose, now.status, now.carrier));
            if is_other_body || has_changed {
                if now.status == MirrorStatus::Current {
                    corrections.push(Move { slot, pose: now.pose, is_teleport: is_other_body });
                }
                self.moved_bodies.insert(slot);
            }
        }
        corrections
    }

    fn note_rewound_shapes(&mut self, cancelled: &Self) {
        for slot in self.shapes.unshared_with(&cancelled.shapes) {
            self.query_tree.invalidate_shape(slot);
        }
        // A height field may have been edited, which changes the box of every shape that uses it.
        if self.geometries.unshared_with(&cancelled.geometries).next().is_some() {
            for (_, geometry) in self.geometries.iter() {
                for slot in geometry.concave_users() {
                    self.query_tree.invalidate_shape(slot);
                }
            }
        }
    }
}
