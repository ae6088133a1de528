//! All that a viewer can be told, by a window, its panel or a test.

use std::path::PathBuf;

use glam::Vec2;

use crate::{Layers, Tint};

/// The pixels that a touchpad scrolls for one line of a wheel.
const PIXELS_PER_LINE: f32 = 40.0;

/// Something that the user does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The pointer is at this pixel, from the top left.
    Pointer(Vec2),
    /// A button goes down, or up. The left one drags a body or else orbits, the right orbits, and the middle pans. In a
    /// planar world, panning takes the place of orbiting.
    Button(Button, bool),
    /// The wheel turns by so many lines, which zooms.
    Scroll(f32),
    /// A key goes down, or up, in lower case. `p` pauses, `.` steps, `m` is slow motion, `f` shoots and `r` reloads.
    Key(char, bool),
    /// The window has this many pixels.
    Resize(u32, u32),
    /// Sets simulated time per real time.
    Speed(f64),
    /// Pauses, and shows the end of this tick.
    Scrub(u64),
    /// Opens a scene or a recording.
    Open(PathBuf),
    /// Sets what is drawn.
    Layers(Layers),
    /// Sets what the colours of bodies tell.
    Tint(Tint),
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// The primary button.
    Left,
    /// The wheel.
    Middle,
    /// The secondary button.
    Right,
}

impl Input {
    /// Translates a window's event, if it is one that a viewer has a use for.
    pub(super) fn of(event: &winit::event::WindowEvent) -> Option<Self> {
        use winit::event::{MouseButton, MouseScrollDelta, WindowEvent as Event};
        Some(match event {
            Event::CursorMoved { position, .. } => Self::Pointer(Vec2::new(position.x as f32, position.y as f32)),
            Event::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Left,
                    MouseButton::Middle => Button::Middle,
                    MouseButton::Right => Button::Right,
                    _ => return None,
                };
                Self::Button(button, state.is_pressed())
            }
            Event::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => Self::Scroll(*lines),
            Event::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                Self::Scroll(pixels.y as f32 / PIXELS_PER_LINE)
            }
            Event::KeyboardInput { event, .. } if !event.repeat => {
                let key = event.logical_key.to_text()?.chars().next()?;
                Self::Key(key.to_ascii_lowercase(), event.state.is_pressed())
            }
            Event::Resized(size) => Self::Resize(size.width, size.height),
            Event::DroppedFile(path) => Self::Open(path.clone()),
            _ => return None,
        })
    }
}
