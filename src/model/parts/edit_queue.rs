//! The edits of bodies that the next tick applies.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::base::id::BodyId;
use crate::schema::{Dynamics, Edit, EditKind};

/// The point of another body that a kinematic body is aimed at for one tick.
#[derive(Clone, Copy)]
pub struct CarrierPoint {
    pub carrier: BodyId,
    /// The point, in the carrier's frame.
    pub point: Vec3,
}

#[derive(Default, Clone)]
pub struct EditQueue {
    /// The edits in the order in which they were made, until `finalize` sorts them by body.
    edits: Vec<Edit>,
    /// The records that edits of the kind `EditKind::Dynamics` refer to by index.
    dynamics: Vec<Dynamics>,
    /// The slot of each joint that has withdrawn its anchors, with the length of `edits` when it last did. The joint's
    /// anchor edits before that place are cancelled. They are all dropped in one pass when the tick is due.
    withdrawn_anchors: BTreeMap<u32, usize>,
    /// The kinematic bodies whose target is a point of another body.
    attachments: BTreeMap<BodyId, CarrierPoint>,
    /// Whether a body has been told to sleep in the next tick.
    has_sleep_requests: bool,
    /// Whether a body's lifetime ends in the next tick.
    has_expiries: bool,
}

impl EditQueue {
    /// The queue that a snapshot holds. Its edits must have been checked.
    pub fn restored(
        edits: Vec<Edit>,
        dynamics: Vec<Dynamics>,
        attachments: BTreeMap<BodyId, CarrierPoint>,
        has_sleep_requests: bool,
        has_expiries: bool,
    ) -> Self {
        Self { edits, dynamics, withdrawn_anchors: BTreeMap::new(), attachments, has_sleep_requests, has_expiries }
    }

    /// The queued edits. Until `finalize` has run, they include any cancelled anchors.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn dynamics(&self) -> &[Dynamics] {
        &self.dynamics
    }

    pub fn attachments(&self) -> &BTreeMap<BodyId, CarrierPoint> {
        &self.attachments
    }

    pub fn has_sleep_requests(&self) -> bool {
        self.has_sleep_requests
    }

    pub fn has_expiries(&self) -> bool {
        self.has_expiries
    }

    pub fn push(&mut self, edit: Edit) {
        self.edits.push(edit);
    }

    /// Stores a record for an edit to refer to, and returns its index.
    pub fn push_dynamics(&mut self, dynamics: Dynamics) -> u32 {
        // Bodies that are added in bulk are mostly alike, and can share one record.
        if self.dynamics.last() != Some(&dynamics) {
            self.dynamics.push(dynamics);
        }
        self.dynamics.len() as u32 - 1
    }

    pub fn attach(&mut self, body: BodyId, target: CarrierPoint) {
        self.attachments.insert(body, target);
    }

    pub fn note_sleep_request(&mut self) {
        self.has_sleep_requests = true;
    }

    pub fn note_expiry(&mut self) {
        self.has_expiries = true;
    }

    /// Cancels the anchor edits that have been queued for a joint so far.
    pub fn withdraw_anchors(&mut self, joint: u32) {
        self.withdrawn_anchors.insert(joint, self.edits.len());
    }

    /// The edits without the anchors that have been withdrawn.
    pub fn standing_edits(&self) -> Vec<Edit> {
        let mut standing = Vec::with_capacity(self.edits.len());
        for (place, edit) in self.edits.iter().enumerate() {
            // The argument of an anchor edit is twice the joint's slot, plus 1 for anchor b.
            let joint = edit.argument() / 2;
            let is_cancelled = edit.kind() == EditKind::Anchor
                && self.withdrawn_anchors.get(&joint).is_some_and(|&withdrawn_at| place < withdrawn_at);
            if !is_cancelled {
                standing.push(*edit);
            }
        }
        standing
    }

    /// Drops the cancelled anchors and sorts the edits by body. The sort is stable, so a body's edits keep their order.
    pub fn finalize(&mut self) {
        if !self.withdrawn_anchors.is_empty() {
            self.edits = self.standing_edits();
            self.withdrawn_anchors.clear();
        }
        self.edits.sort_by_key(|edit| edit.body);
    }

    /// The slots that the next tick fills with a body or empties.
    pub fn reset_slots(&self) -> impl Iterator<Item = u32> {
        let resets = self.edits.iter().filter(|edit| edit.kind() == EditKind::Reset);
        resets.map(|edit| edit.body)
    }

    /// The slots whose bodies the next tick removes.
    pub fn emptied_slots(&self) -> impl Iterator<Item = u32> {
        // A reset that gives the slot no flags leaves it empty.
        let removals = self.edits.iter().filter(|edit| edit.kind() == EditKind::Reset && edit.argument() == 0);
        removals.map(|edit| edit.body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::config::WorldConfig;
    use crate::model::{Body, Joint};
    use crate::testing;

    fn anchored_bodies(edits: &[Edit]) -> Vec<u32> {
        let anchors = edits.iter().filter(|edit| edit.kind() == EditKind::Anchor);
        anchors.map(|edit| edit.body).collect()
    }

    #[test]
    fn the_anchors_of_removed_joints_are_dropped_together_and_those_of_their_successors_stay() {
        let mut world = testing::world(WorldConfig::default());
        let bodies = world.add_bodies((0..10).map(|_| Body::dynamic())).unwrap();
        let joints = world.add_joints(bodies.iter().map(|&body| Joint::spherical(None, body, [0.0; 3]))).unwrap();
        let queued = world.model.edit_queue.edits.clone();
        for joint in joints {
            world.remove_joint(joint).unwrap();
        }
        assert!(world.model.edit_queue.edits == queued, "no removal goes through the queue");

        world.add_joint(Joint::spherical(None, bodies[3], [0.0; 3])).unwrap();
        assert_eq!(anchored_bodies(&world.model.edit_queue.standing_edits()), [3]);
        world.model.prepare_tick();
        assert_eq!(anchored_bodies(&world.model.edit_queue.edits), [3]);
    }
}
