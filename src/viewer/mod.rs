//! A window on a scene, a recording or a small game of your own.
//!
//! A [`Viewer`] holds everything but the window. It takes [`Input`] and time, so a test can play it. [`run`] gives it
//! a window.
//!
//! ```no_run
//! use talus_physics::viewer::{self, Viewer};
//!
//! viewer::run("A pile", |device, queue| Viewer::open(device, queue, "examples/scenes/pile.yaml"))?;
//! # Ok::<(), talus_physics::Error>(())
//! ```

// This module uses only the crate's public API, and imports it from the root as an application would. The tests in
// `tests/world` compile it outside the crate, to keep it so.

mod camera;
mod game;
mod input;
mod panel;
mod plot;
mod pointer;
mod screen;
mod source;
mod window;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use camera::Camera;
pub use game::Game;
pub use input::{Button, Input};
use pointer::Pointer;
use source::{Content, Source};
pub use window::run;

use crate::scene::{Script, Warning};
use crate::{Replay, Result, View, World, WorldConfig, wgpu};

/// A world with more bodies than this has no timeline, since going back would take too long.
pub(crate) const MAX_RECORDED_BODIES: usize = 200_000;
/// With more ticks in flight than this, time stands still until the GPU has caught up.
const MAX_TICKS_AHEAD: u64 = 6;
/// The speed of slow motion, as simulated time per real time.
const SLOW_MOTION: f64 = 0.1;
/// The speeds that `Input::Speed` may set.
const SPEEDS: RangeInclusive<f64> = 0.0..=8.0;

/// A world, with a camera, a pointer to poke it with, and a timeline.
#[derive(Debug)]
pub struct Viewer<G = ()> {
    live: World,
    game: G,
    /// The file that is shown, if the viewer was opened on one.
    source: Option<Source>,
    script: Option<Script>,
    /// The replay that is shown in place of the live world, after a scrub or for a recording's file.
    past: Option<Replay>,
    camera: Camera,
    pointer: Pointer,
    is_paused: bool,
    speed: f64,
    message: Option<String>,
}

impl Viewer {
    /// Shows a scene file or a recording, and reloads it whenever it changes.
    pub fn open(device: &wgpu::Device, queue: &wgpu::Queue, path: impl Into<PathBuf>) -> Result<Self> {
        let mut viewer = Self::new(World::new(device, queue, WorldConfig::default())?, View::default(), ())?;
        viewer.open_file(path.into())?;
        Ok(viewer)
    }
}

impl<G: Game> Viewer<G> {
    /// Shows a world, which it starts to record.
    pub fn new(mut world: World, view: View, game: G) -> Result<Self> {
        start_timeline(&mut world)?;
        Ok(Self {
            camera: Camera::new(view, &world),
            live: world,
            game,
            source: None,
            script: None,
            past: None,
            pointer: Pointer::default(),
            is_paused: false,
            speed: 1.0,
            message: None,
        })
    }

    /// The world that is shown: the live one, or its past.
    pub fn world(&self) -> &World {
        self.past.as_ref().map_or(&self.live, Replay::world)
    }

    /// The world that is shown, to draw or to wait for.
    pub fn world_mut(&mut self) -> &mut World {
        self.past.as_mut().map_or(&mut self.live, Replay::world_mut)
    }

    /// The camera, and the layers that it shows.
    pub fn view(&self) -> View {
        self.camera.view()
    }

    /// The game that the viewer plays.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The last error. Loading a file clears it, or replaces it with a warning about that file's scene.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// The ticks that can be scrubbed to.
    pub fn timeline(&self) -> Option<RangeInclusive<u64>> {
        let recording = self.live.recording().or(self.past.as_ref().map(Replay::recording))?;
        Some(recording.start().tick()..=recording.last_tick())
    }

    /// Acts on an input. What fails becomes the [`message`](Self::message).
    pub fn input(&mut self, input: Input) {
        if let Err(error) = self.act(input) {
            self.message = Some(error.to_string());
        }
    }

    /// Lets time pass. It submits the ticks that are due, and waits for the GPU only while it plays a replay, or when
    /// the scene's script needs a result.
    pub fn frame(&mut self, elapsed: Duration) {
        if self.source.as_ref().is_some_and(Source::has_changed) {
            self.input(Input::Key('r', true));
        }
        if let Err(error) = self.advance(elapsed) {
            self.message = Some(error.to_string());
            self.is_paused = true;
        }
    }

    /// Carries out an input. An error is only ever shown as text, so it need not be one of the library's.
    fn act(&mut self, input: Input) -> Result<(), Box<dyn std::error::Error>> {
        let is_live = self.past.is_none();
        // The pointer moves first, so that the game sees its new ray.
        if let Input::Pointer(pixel) = input {
            if !pixel.is_finite() {
                return Err(format!("the pointer is {:?}, but must be finite", pixel.extend(0.0).to_array()).into());
            }
            self.pointer.move_to(pixel, &mut self.live, &mut self.camera)?;
        }
        if is_live && self.game.input(&mut self.live, &input, self.pointer.ray(&self.camera))? {
            return Ok(());
        }
        match input {
            Input::Button(button, is_down) => {
                self.pointer.release(&mut self.live);
                if is_down {
                    self.pointer.press(button, is_live.then_some(&mut self.live), &self.camera)?;
                }
            }
            Input::Scroll(lines) => self.camera.zoom(lines),
            Input::Key('p' | ' ', true) => self.is_paused = !self.is_paused,
            Input::Key('.', true) => {
                self.is_paused = true;
                self.tick()?;
            }
            Input::Key('m', true) => self.speed = if self.speed == 1.0 { SLOW_MOTION } else { 1.0 },
            Input::Key('f', true) if is_live => self.pointer.shoot(&mut self.live, &self.camera)?,
            Input::Key('r', true) => self.reload()?,
            Input::Key(..) | Input::Pointer(_) => {}
            Input::Resize(width, height) => self.camera.resize(width, height),
            Input::Speed(speed) if SPEEDS.contains(&speed) => self.speed = speed,
            Input::Speed(speed) => {
                let (slowest, fastest) = SPEEDS.into_inner();
                return Err(format!("speed is {speed:?}, but must be from {slowest:?} to {fastest:?}").into());
            }
            Input::Scrub(tick) => self.scrub(tick)?,
            // A viewer that was made on a game's world keeps to that world.
            Input::Open(path) if self.source.is_some() => self.open_file(path)?,
            Input::Open(_) => {}
            Input::Layers(layers) => self.camera.set_layers(layers),
            Input::Tint(tint) => self.camera.set_tint(tint),
        }
        Ok(())
    }

    /// Shows another file, from that file's own camera.
    fn open_file(&mut self, path: PathBuf) -> Result<()> {
        let view = self.load(Source::new(path))?;
        let (width, height) = self.view().pixels();
        self.camera = Camera::new(view.size(width, height), self.world());
        Ok(())
    }

    /// Reads the file again, and leaves the camera where it is.
    fn reload(&mut self) -> Result<()> {
        if let Some(source) = self.source.take() {
            _ = self.load(source)?;
        }
        Ok(())
    }

    /// Replaces the world with that of a file, and returns the file's view. After a failure the viewer goes on with
    /// the world that it had, and watches the file for a repair.
    fn load(&mut self, source: Source) -> Result<View> {
        let device = self.live.device().clone();
        let queue = self.live.queue().clone();
        let view = match self.source.insert(source).read(&device, &queue)? {
            Content::Scene(mut scene) => {
                start_timeline(&mut scene.world)?;
                self.live = scene.world;
                self.script = Some(scene.script);
                self.past = None;
                self.message = summary_of(&scene.warnings);
                scene.view
            }
            Content::Recording(mut replay) => {
                // The first bodies come with the first tick.
                replay.step()?;
                self.live = World::new(&device, &queue, WorldConfig::default())?;
                self.script = None;
                self.past = Some(*replay);
                self.message = None;
                View::default()
            }
        };
        self.pointer.forget_world();
        Ok(view)
    }

    /// Pauses, and shows the end of a past tick by replaying the live world's recording.
    fn scrub(&mut self, tick: u64) -> Result<()> {
        self.is_paused = true;
        if self.past.is_none() {
            self.pointer.release(&mut self.live);
            self.live.wait(self.live.recorded_tick())?;
            if let Some(recording) = self.live.recording() {
                self.past = Some(Replay::new(self.live.device(), self.live.queue(), recording.clone())?);
            }
        }
        let Some(past) = &mut self.past else { return Ok(()) };
        // The first bodies come with the first tick, so the start itself would show nothing.
        let first = past.recording().start().tick() + 1;
        let last = past.recording().last_tick();
        past.seek(tick.max(first).min(last))
    }

    fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let is_gpu_behind = self.world().recorded_tick() > self.world().finished_tick() + MAX_TICKS_AHEAD;
        let speed = if self.is_paused || is_gpu_behind { 0.0 } else { self.speed };
        let frame = self.world_mut().begin_frame(elapsed.min(Duration::from_secs(1)).mul_f64(speed));
        for _ in 0..frame.steps {
            self.tick()?;
        }
        self.live.poll()?;
        for event in self.live.drain_events() {
            self.game.event(&mut self.live, event)?;
        }
        if let Some(focus) = self.game.focus(self.world()) {
            self.camera.follow(focus);
        }
        Ok(())
    }

    /// Runs one tick of the world that is shown. A replay that has caught up with the live world gives way to it.
    fn tick(&mut self) -> Result<()> {
        if let Some(past) = &mut self.past {
            let has_stepped = past.step()?.is_some();
            // A recording that was read from a file has no live world to run into.
            if has_stepped || self.live.recording().is_none() {
                return Ok(());
            }
            self.past = None;
        }
        if let Some(script) = &mut self.script {
            let next_tick = self.live.recorded_tick() + 1;
            script.play(&mut self.live, next_tick)?;
        }
        self.game.tick(&mut self.live)?;
        self.live.submit_step()?;
        Ok(())
    }
}

/// Starts the recording that the timeline replays, unless the world is too large.
fn start_timeline(world: &mut World) -> Result<()> {
    if world.body_count() <= MAX_RECORDED_BODIES {
        world.start_recording()?;
    }
    Ok(())
}

/// The first warning of a scene, and how many follow it.
fn summary_of(warnings: &[Warning]) -> Option<String> {
    match warnings {
        [] => None,
        [only] => Some(format!("warning: {only}")),
        [first, rest @ ..] => Some(format!("warning: {first} (and {} more)", rest.len())),
    }
}
