//! The edits that only a fabric has: those of its pins, and those that move it as a whole.

use glam::{DVec3, Quat};

use super::ParticlesMut;
use crate::base::check;
use crate::base::error::Result;
use crate::model::ParticleCommand;
use crate::particles::{Kind, Set};

impl ParticlesMut<'_> {
    /// The index of a particle's last pin. A pin on a body counts only if `may_be_on_body` is true.
    fn pin_of(&mut self, particle: u32, may_be_on_body: bool) -> Result<usize> {
        let pin =
            self.set().pins.iter().rposition(|pin| pin.particle == particle && (may_be_on_body || pin.body.is_none()));
        let needs = if may_be_on_body { "one that has a pin" } else { "one that is pinned to the world" };
        pin.ok_or_else(|| check::invalid("particle", particle, needs))
    }

    /// Takes a particle's [pin](crate::Fabric::pin) to a target over the next tick.
    pub fn move_pin(&mut self, particle: u32, target: impl Into<DVec3>) -> Result<()> {
        let pin = self.pin_of(particle, false)?;
        let target = target.into();
        self.set().pins[pin].points[1] = self.set().near(target)?;
        self.note(|| ParticleCommand::MovePin(particle, target));
        Ok(())
    }

    /// Lets go of a pinned or attached particle, and of the tethers that lead to it.
    pub fn release_pin(&mut self, particle: u32) -> Result<()> {
        let pin = self.pin_of(particle, true)?;
        self.set().pins[pin].holds = false;
        self.note(|| ParticleCommand::ReleasePin(particle));
        Ok(())
    }

    fn fabric(&mut self) -> Result<&mut Set> {
        if self.set().matter.kind != Kind::Fabric {
            return Err(check::invalid(
                "the kind of the set",
                self.set().matter.kind,
                "a fabric, to be moved as a whole",
            ));
        }
        Ok(self.set())
    }

    fn wake_bodies(&mut self) {
        self.world.model.wake_bodies_on_particles(self.id().index());
    }

    /// Teleports a whole fabric by an offset, with its pins in the world. It keeps its shape and its velocities.
    ///
    /// A fabric that only bodies hold needs no such call: it goes along when they are all teleported in one tick. If
    /// you move it in that tick, it moves only as you say.
    pub fn translate(&mut self, offset: impl Into<DVec3>) -> Result<()> {
        let offset = offset.into();
        let set = self.fabric()?;
        let translation = set.plane().vector("offset", check::local("offset", offset.as_vec3())?)?;
        set.move_fabric(Quat::IDENTITY, translation)?;
        self.wake_bodies();
        self.note(|| ParticleCommand::Translate(offset));
        Ok(())
    }

    /// Turns a whole fabric about a point in world space, as [`translate`](Self::translate) moves it. Its velocities
    /// turn with it.
    pub fn rotate(&mut self, rotation: Quat, center: impl Into<DVec3>) -> Result<()> {
        let center = center.into();
        let set = self.fabric()?;
        let unit = set.plane().rotation(rotation)?;
        let pivot = set.near(center)?;
        set.move_fabric(unit, pivot - unit * pivot)?;
        self.wake_bodies();
        self.note(|| ParticleCommand::Rotate(rotation, center));
        Ok(())
    }

    /// Puts a fabric back as it was made: in its first shape and place, at rest, with no tears, and with every pin
    /// holding. One that only bodies hold is put where it first hung from the body of its first pin, wherever that body
    /// now is. To have it elsewhere, [`rotate`](Self::rotate) and [`translate`](Self::translate) it afterwards.
    pub fn reset(&mut self) -> Result<()> {
        self.fabric()?.reset_fabric();
        self.wake_bodies();
        self.note(|| ParticleCommand::Reset);
        Ok(())
    }
}
