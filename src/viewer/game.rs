//! The rules that a viewer plays by.

use glam::DVec3;

use super::Input;
use crate::{Event, Ray, Result, World};

/// The callbacks through which a [`Viewer`](super::Viewer) runs a game. `()` is a game with no rules.
///
/// The viewer shows any error that they return. An error from `tick` or `event` also pauses it.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Game {
    /// Sees each input before the viewer does, with the ray under the pointer. Return true to keep it from the viewer.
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
