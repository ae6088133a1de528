//! A window on a scene, a recording or a small game of your own.
//!
//! A [`Viewer`] is all of it but the window: it takes [`Input`] and time, so a test can play it. [`run`] gives it one.
//!
//! ```no_run
//! use talus_physics::viewer::{self, Viewer};
//!
//! viewer::run("A pile", |device, queue| Viewer::open(device, queue, "examples/scenes/pile.yaml"))?;
//! # Ok::<(), talus_physics::Error>(())
//! ```

mod game;
mod hand;
mod input;
mod panel;
mod source;
mod window;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

pub use game::Game;
use hand::Hand;
pub use input::{Button, Input};
use source::{Content, Source};
pub use window::run;

use crate::base::check;
use crate::base::error::Result;
use crate::model::config::WorldConfig;
use crate::persist::replay::Replay;
use crate::render::View;
use crate::scene::Script;
use crate::world::World;

/// A world with more bodies than this has no timeline, since going back would take too long.
pub(crate) const MOST_RECORDED: usize = 200_000;
/// With more ticks in flight than this, time stands still until the GPU has caught up.
const MOST_AHEAD: u64 = 6;
const SLOW_MOTION: f64 = 0.1;

/// A world, with a camera, a hand to poke it with, and a timeline.
#[derive(Debug)]
pub struct Viewer<G = ()> {
    live: World,
    game: G,
    source: Option<Source>,
    script: Option<Script>,
    /// What is shown in place of the live world.
    past: Option<Replay>,
    view: View,
    hand: Hand,
    is_paused: bool,
    speed: f64,
    message: Option<String>,
}

impl Viewer {
    /// Shows a scene file or a recording, and reloads it whenever it changes.
    pub fn open(device: &wgpu::Device, queue: &wgpu::Queue, path: impl Into<PathBuf>) -> Result<Self> {
        let mut viewer = Self::new(World::new(device, queue, WorldConfig::default())?, View::default(), ())?;
        viewer.load(Source::new(path.into()), true).map(|()| viewer)
    }
}

impl<G: Game> Viewer<G> {
    /// Shows a world, which it starts to record.
    pub fn new(mut world: World, view: View, game: G) -> Result<Self> {
        start_timeline(&mut world)?;
        Ok(Self {
            view: view.framing(&world),
            live: world,
            game,
            source: None,
            script: None,
            past: None,
            hand: Hand::default(),
            is_paused: false,
            speed: 1.0,
            message: None,
        })
    }

    /// The world that is shown: the live one, or its past.
    pub fn world(&self) -> &World {
        self.past.as_ref().map_or(&self.live, Replay::world)
    }

    /// The same, to draw or to wait for.
    pub fn world_mut(&mut self) -> &mut World {
        self.past.as_mut().map_or(&mut self.live, Replay::world_mut)
    }

    /// Its camera and layers.
    pub fn view(&self) -> View {
        self.view
    }

    /// Its rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// What last went wrong, until a file loads, or a warning about the scene that it shows.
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

    /// Lets time pass. It submits the ticks that are due, and waits only to play the past or for a script.
    pub fn frame(&mut self, elapsed: Duration) {
        if self.source.as_ref().is_some_and(Source::has_changed) {
            self.input(Input::Key('r', true));
        }
        if let Err(error) = self.advance(elapsed) {
            (self.message, self.is_paused) = (Some(error.to_string()), true);
        }
    }

    fn act(&mut self, input: Input) -> Result<()> {
        let is_live = self.past.is_none();
        if let Input::Pointer(pixel) = input {
            self.hand.move_to(
                check::finite("the pointer", pixel.extend(0.0))?.truncate(),
                &mut self.live,
                &mut self.view,
            )?;
        }
        if is_live && self.game.input(&mut self.live, &input, self.hand.ray(&self.view))? {
            return Ok(());
        }
        match input {
            Input::Button(button, is_down) => {
                self.hand.release(&mut self.live);
                is_down.then(|| self.hand.press(button, is_live.then_some(&mut self.live), &self.view)).transpose()?;
            }
            Input::Scroll(lines) => hand::zoom(&mut self.view, lines),
            Input::Key('p' | ' ', true) => self.is_paused = !self.is_paused,
            Input::Key('.', true) => {
                self.is_paused = true;
                self.tick()?;
            }
            Input::Key('m', true) => self.speed = if self.speed == 1.0 { SLOW_MOTION } else { 1.0 },
            Input::Key('f', true) if is_live => self.hand.shoot(&mut self.live, &mut self.view)?,
            Input::Key('r', true) => self.source.take().map_or(Ok(()), |source| self.load(source, false))?,
            Input::Key(..) | Input::Pointer(_) => {}
            Input::Resize(width, height) => self.view.size = (width.max(1), height.max(1)),
            Input::Speed(speed) => self.speed = check::within("speed", speed, 0.0..=8.0)?,
            Input::Scrub(tick) => self.scrub(tick)?,
            Input::Open(path) if self.source.is_some() => self.load(Source::new(path), true)?,
            Input::Open(_) => {}
            Input::Layers(layers) => self.view.layers = layers,
            Input::Tint(tint) => self.view.tint = tint,
        }
        Ok(())
    }

    /// After a failure it goes on with the world that it had, and watches the file for a repair.
    fn load(&mut self, source: Source, is_another: bool) -> Result<()> {
        let (device, queue) = (self.live.device().clone(), self.live.queue().clone());
        let (view, message) = match self.source.insert(source).read(&device, &queue)? {
            Content::Scene(mut world, script, view, warnings) => {
                start_timeline(&mut world)?;
                (self.live, self.script, self.past) = (*world, Some(*script), None);
                (*view, summary_of(&warnings))
            }
            Content::Recording(mut replay) => {
                replay.step()?;
                (self.live, self.script, self.past) =
                    (World::new(&device, &queue, WorldConfig::default())?, None, Some(*replay));
                (View::default(), None)
            }
        };
        if is_another {
            self.view = view.size(self.view.size.0, self.view.size.1).framing(self.world());
        }
        self.hand.for_another_world();
        self.message = message;
        Ok(())
    }

    fn scrub(&mut self, tick: u64) -> Result<()> {
        self.is_paused = true;
        if self.past.is_none() {
            self.hand.release(&mut self.live);
            self.live.wait(self.live.recorded_tick())?;
            self.past = self
                .live
                .recording()
                .map(|recording| Replay::new(self.live.device(), self.live.queue(), recording.clone()))
                .transpose()?;
        }
        let Some(past) = &mut self.past else { return Ok(()) };
        // The first bodies come with the first tick.
        let (start, last) = (past.recording().start().tick(), past.recording().last_tick());
        past.seek(tick.max(start + 1).min(last))
    }

    fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let is_held = self.is_paused || self.world().recorded_tick() > self.world().finished_tick() + MOST_AHEAD;
        let elapsed = elapsed.min(Duration::from_secs(1)).mul_f64(if is_held { 0.0 } else { self.speed });
        (0..self.world_mut().begin_frame(elapsed).steps).try_for_each(|_| self.tick())?;
        self.live.poll()?;
        self.live.drain_events().try_for_each(|event| self.game.event(&mut self.live, event))?;
        if let Some(focus) = self.game.focus(self.world()) {
            hand::follow(&mut self.view, focus);
        }
        Ok(())
    }

    /// The past runs into the present.
    fn tick(&mut self) -> Result<()> {
        if let Some(past) = &mut self.past {
            if past.step()?.is_some() || self.live.recording().is_none() {
                return Ok(());
            }
            self.past = None;
        }
        let step = self.live.recorded_tick() + 1;
        self.script.as_mut().map(|script| script.play(&mut self.live, step)).transpose()?;
        self.game.tick(&mut self.live)?;
        let mut encoder = self.live.device().create_command_encoder(&Default::default());
        self.live.record_step(&mut encoder)?;
        self.live.pipeline.submit(encoder)
    }
}

fn start_timeline(world: &mut World) -> Result<()> {
    if world.body_count() <= MOST_RECORDED { world.start_recording().map(drop) } else { Ok(()) }
}

/// The first warning of a scene, and how many follow it.
fn summary_of(warnings: &[crate::scene::Warning]) -> Option<String> {
    match warnings {
        [] => None,
        [only] => Some(format!("warning: {only}")),
        [first, rest @ ..] => Some(format!("warning: {first} (and {} more)", rest.len())),
    }
}
