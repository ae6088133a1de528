//! The lines of a trace. `docs/scenes.md` describes their fields.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::Value;
use talus_physics::scene::{Answer, Script};
use talus_physics::{BodyRef, Event, World};

use crate::happenings;

/// What has happened since the line before.
#[derive(Default)]
pub struct Stretch {
    time: Duration,
    steps: u32,
    events: Vec<Event>,
    answers: Vec<Answer>,
}

impl Stretch {
    pub fn add(&mut self, time: Duration, events: Vec<Event>, answers: Vec<Answer>) {
        self.time += time;
        self.steps += 1;
        self.events.extend(events);
        self.answers.extend(answers);
    }
}

/// The format has a field for what a scene of rigid bodies has none of.
#[derive(Serialize)]
struct Nothing {}

#[derive(Serialize)]
struct Line<'a> {
    step: u64,
    ms: f64,
    hash: String,
    bodies: Bodies<'a>,
    joints: std::collections::BTreeMap<&'a str, Value>,
    particles: Nothing,
    events: Vec<Value>,
    queries: Vec<Value>,
    contacts: Vec<Value>,
    counts: Counts,
}

#[derive(Serialize)]
struct Counts {
    awake: u32,
    contacts: u32,
    pairs: u32,
    manifolds: u32,
    uncolored: u32,
    dispatches: u32,
    upload_bytes: u64,
    readback_bytes: u64,
    gpu_bytes: u64,
}

#[derive(Serialize)]
struct State {
    position: [f64; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
    asleep: bool,
}

impl State {
    /// None for a body that is not mirrored.
    fn of(body: BodyRef<'_>) -> Option<Self> {
        Some(Self {
            position: body.position().ok()?.into(),
            rotation: body.rotation().ok()?.into(),
            velocity: body.velocity().ok()?.into(),
            angular_velocity: body.angular_velocity().ok()?.into(),
            asleep: body.is_asleep().ok()?,
        })
    }

    fn bits(self) -> impl Iterator<Item = u64> {
        let singles = self.rotation.into_iter().chain(self.velocity).chain(self.angular_velocity);
        self.position.into_iter().chain(singles.map(f64::from)).map(f64::to_bits)
    }
}

struct Bodies<'a>(&'a World, &'a Script);

impl Serialize for Bodies<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.1.named_bodies().filter_map(|(name, id)| Some((name, State::of(self.0.body(id).ok()?)?))))
    }
}

/// FNV-1a over every body's state.
fn digest(world: &World) -> u64 {
    let bytes = world.bodies().filter_map(State::of).flat_map(State::bits).flat_map(u64::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub fn write_line(out: &mut dyn Write, world: &World, script: &Script, stretch: &Stretch) -> io::Result<()> {
    let stats = world.stats();
    let line = Line {
        step: stats.tick,
        ms: 1e3 * stretch.time.as_secs_f64() / f64::from(stretch.steps),
        hash: format!("{:016x}", digest(world)),
        bodies: Bodies(world, script),
        joints: script
            .named_joints()
            .filter_map(|(name, id)| Some((name, happenings::joint(world.joint(id).ok()?.state().ok()?))))
            .collect(),
        particles: Nothing {},
        events: stretch.events.iter().map(|event| happenings::event(script, event)).collect(),
        queries: stretch.answers.iter().map(|answer| happenings::answer(script, answer)).collect(),
        contacts: world.contacts().map(|contact| happenings::contact(script, contact)).collect(),
        counts: Counts {
            awake: stats.awake_bodies,
            contacts: stats.contacts,
            pairs: stats.pairs,
            manifolds: stats.manifolds,
            uncolored: stats.uncolored,
            dispatches: stats.dispatches,
            upload_bytes: stats.upload_bytes,
            readback_bytes: stats.readback_bytes,
            gpu_bytes: stats.gpu_bytes,
        },
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
