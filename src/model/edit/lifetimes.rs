//! Ending bodies whose lifetime is over, and freeing the slots of what the GPU has ended: see `parts::lifecycle`.

use crate::model::Model;
use crate::schema::{EditKind, ProxyFlags};

impl Model {
    /// Lets a body take part in as many more ticks as make up `seconds`, or with `None` for ever. That goes for
    /// the pieces of a whole too.
    pub fn set_lifetime(&mut self, slot: u32, seconds: Option<f32>) {
        let expiry = seconds.map(|seconds| self.next_tick + (f64::from(seconds) / self.tick_seconds).round() as u64);
        for &slot in self.breakables.pieces_of(slot).iter().chain([&slot]) {
            let old = self.bodies.replace_expiry(slot, expiry);
            self.lifecycle.move_expiry(slot, old, expiry);
        }
    }

    /// The seconds that are left of a body's lifetime, if it has one.
    pub fn lifetime_of(&self, slot: u32) -> Option<f32> {
        let ticks = self.bodies[slot].expiry?.saturating_sub(self.next_tick);
        Some((ticks as f64 * self.tick_seconds) as f32)
    }

    /// Tells the GPU to kill the bodies whose lifetime ends in the next tick.
    pub(super) fn expire_bodies(&mut self) {
        while let Some(slot) = self.lifecycle.first_expired(self.next_tick) {
            let old = self.bodies.replace_expiry(slot, None);
            self.lifecycle.move_expiry(slot, old, None);
            self.signal_body(slot, EditKind::Expire, 0);
            self.resend_shapes_of(slot, ProxyFlags::empty());
            self.edit_queue.note_expiry();
        }
    }

    pub(super) fn free_dead_bodies(&mut self) {
        while let Some(id) = self.lifecycle.pop_due_free(self.next_tick) {
            let Ok(slot) = self.bodies.slot_of(id) else { continue };
            match self.breakables.role(slot) {
                Some(role) if self.breakables.note_due_free(role.whole) => self.remove_body(role.whole),
                Some(_) => {}
                None => self.remove_body(slot),
            }
        }
    }

    pub(super) fn free_broken_joints(&mut self) {
        while let Some(id) = self.joints.pop_due_free(self.next_tick) {
            if let Ok(slot) = self.joints.slot_of(id) {
                self.remove_broken_joint(slot);
            }
        }
    }
}
