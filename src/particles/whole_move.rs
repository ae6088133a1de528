//! A move of a whole fabric that waits for the next tick.

use glam::{Quat, Vec3};

use super::Set;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::RigidMotion;

/// The next tick first resets the fabric, if it is to, and then moves it.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WholeMove {
    pub resets: bool,
    /// A rotation about the set's origin, and the translation that follows it.
    pub motion: Option<(Quat, Vec3)>,
}

impl WholeMove {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn on_gpu(self) -> RigidMotion {
        let (rotation, translation) = self.motion.unwrap_or_default();
        RigidMotion { rotation: rotation.to_array(), translation, ..RigidMotion::default() }
    }

    pub(super) fn check(self) -> Result<Self> {
        if let Some((rotation, translation)) = self.motion {
            check::rotation(rotation)?;
            check::local("a fabric's move", translation)?;
        }
        Ok(self)
    }
}

impl Set {
    /// Turns a fabric about the set's origin and then translates it, with its pins in the world and its queued edits.
    pub fn move_fabric(&mut self, rotation: Quat, translation: Vec3) -> Result<()> {
        let moved = |point: Vec3| rotation * point + translation;
        let (earlier_rotation, earlier_translation) = self.pending_move.motion.unwrap_or_default();
        let motion = Some(((rotation * earlier_rotation).normalize(), moved(earlier_translation)));
        self.pending_move = WholeMove { motion, ..self.pending_move }.check()?;
        for pin in self.pins.iter_mut().filter(|pin| pin.body.is_none()) {
            pin.points = pin.points.map(moved);
        }
        for edit in self.edits.values_mut() {
            edit.position = moved(edit.position);
            edit.velocity = rotation * edit.velocity;
        }
        Ok(())
    }

    pub fn reset_fabric(&mut self) {
        self.pending_move = WholeMove { resets: true, motion: None };
        self.edits.clear();
        for pin in &mut self.pins {
            pin.holds = true;
            if pin.body.is_none() {
                pin.points = [self.topology.fabric_vertices[pin.particle as usize].rest; 2];
            }
        }
    }
}
