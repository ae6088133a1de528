//! The changes to a model that span several of its parts.
//!
//! An edit must not fail halfway. So its input goes through a `check_` method first, which returns the input as it is
//! to be used: rotations are normalised, and in a planar world rounding errors in z are dropped. The method that makes
//! the edit takes checked input, unless it returns a `Result` itself.

mod actors;
mod batch;
mod bodies;
pub(super) mod body_runs;
mod breakables;
mod fields;
pub(super) mod filters;
mod geometries;
mod joints;
mod lifetimes;
mod motion;
mod particles;
mod shapes;
pub(super) mod spawn;

use glam::{DVec3, Vec4};

use super::{BodyType, Model};
use crate::schema::{Edit, EditKind};

impl Model {
    /// Queues an edit of a body, after any new `Dynamics` that the edit has to see. A body that is not dynamic is in no
    /// island, so an edit that would wake it wakes whatever is joined to it.
    fn edit_body(&mut self, slot: u32, kind: EditKind, argument: u32, vector: Vec4, position: DVec3) {
        if kind.wakes_body() && self.bodies[slot].body_type != BodyType::Dynamic {
            self.joints.wake_those_of(slot);
        }
        self.send_dynamics_if_stale(slot);
        self.push_edit(slot, kind, argument, vector, position);
    }

    /// Does as `edit_body`, for a kind of edit that has no vector and no position.
    fn signal_body(&mut self, slot: u32, kind: EditKind, argument: u32) {
        self.edit_body(slot, kind, argument, Vec4::ZERO, DVec3::ZERO);
    }

    /// Appends an edit to the queue, and does nothing else.
    fn push_edit(&mut self, body: u32, kind: EditKind, argument: u32, vector: Vec4, position: DVec3) {
        let (cell, offset) = self.cells.split(position);
        let kind = Edit::pack(kind, argument);
        self.edit_queue.push(Edit { vector: vector.to_array(), cell, body, offset, kind });
    }

    /// Queues the edits that were left until the next tick was due, and puts the queue in order.
    pub fn prepare_tick(&mut self) {
        self.free_dead_bodies();
        self.expire_bodies();
        self.expire_debris();
        self.free_broken_joints();
        self.place_ignore_lists();
        for slot in self.bodies.take_stale() {
            self.send_dynamics_if_stale(slot);
        }
        self.edit_queue.finalize();
    }
}
