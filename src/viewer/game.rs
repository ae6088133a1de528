//! The rules that a viewer plays by.

use glam::DVec3;

use super::Input;
use crate::base::error::Result;
use crate::model::event::Event;
use crate::query::Ray;
use crate::world::World;

/// What a [`Viewer`](super::Viewer) calls. `()` has no rules. An error pauses the viewer, which shows it.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Game {
    /// Sees each input first, with the ray under the pointer. Returns whether it has used it.
    fn input(&mut self, world: &mut World, input: &Input, pointer: Ray) -> Result<bool> {
        Ok(false)
    }

    /// Makes the edits of the next tick.
    fn tick(&mut self, world: &mut World) -> Result<()> {
        Ok(())
    }

    /// Reacts to an event.
    fn event(&mut self, world: &mut World, event: Event) -> Result<()> {
        Ok(())
    }

    /// A point for the camera to follow.
    fn focus(&self, world: &World) -> Option<DVec3> {
        None
    }

    /// Text for the panel.
    fn status(&self) -> String {
        String::new()
    }
}

impl Game for () {}
