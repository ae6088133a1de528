//! The lines of a trace. `docs/scenes.md` describes their fields.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::Value;
use talus_physics::scene::{Answer, Script};
use talus_physics::{BodyRef, Event, ParticleRead, ParticleState, ParticlesId, World};

use crate::trace_events;

/// What has happened since the line before.
#[derive(Default)]
pub struct Interval {
    time: Duration,
    steps: u32,
    events: Vec<Event>,
    answers: Vec<Answer>,
    reads: BTreeMap<ParticlesId, ParticleRead>,
}

impl Interval {
    /// Requests every set's particles. Call this before the step that is to be traced.
    pub fn read_particles(&mut self, world: &mut World) {
        let sets: Vec<_> = world.particle_sets().collect();
        self.reads = sets.into_iter().filter_map(|id| Some((id, world.particles_mut(id).ok()?.read()))).collect();
    }

    fn particles(&self, set: ParticlesId) -> &[ParticleState] {
        self.reads.get(&set).and_then(ParticleRead::particles).unwrap_or_default()
    }
    pub fn add(&mut self, time: Duration, events: Vec<Event>, answers: Vec<Answer>) {
        self.time += time;
        self.steps += 1;
        self.events.extend(events);
        self.answers.extend(answers);
    }
}

#[derive(Serialize)]
struct Particles {
    positions: Vec<[f64; 3]>,
    velocities: Vec<[f32; 3]>,
}

#[derive(Serialize)]
struct Line<'a> {
    step: u64,
    ms: f64,
    hash: String,
    bodies: Bodies<'a>,
    joints: BTreeMap<&'a str, Value>,
    particles: BTreeMap<&'a str, Particles>,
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
    zones: u32,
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
    /// Returns `None` for a body that is not mirrored.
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

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// The FNV-1a hash of the state of every mirrored body and every particle.
fn digest(world: &World, interval: &Interval) -> u64 {
    let particles = world.particle_sets().flat_map(|set| interval.particles(set));
    let numbers =
        particles.flat_map(|particle| [particle.position, particle.velocity.as_dvec3()]).flat_map(|v| v.to_array());
    let of_bodies = world.bodies().filter_map(State::of).flat_map(State::bits);
    let bytes = of_bodies.chain(numbers.map(f64::to_bits)).flat_map(u64::to_le_bytes);
    let mut hash = FNV_OFFSET_BASIS;
    for byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash
}

pub fn write_line(out: &mut dyn Write, world: &World, script: &Script, interval: &Interval) -> io::Result<()> {
    let stats = world.stats();
    let particles = |group: &talus_physics::scene::ParticleGroup| {
        let own = interval.particles(group.set()).iter().filter(|particle| group.contains(particle.id));
        let (positions, velocities) =
            own.map(|particle| (particle.position.to_array(), particle.velocity.to_array())).unzip();
        Particles { positions, velocities }
    };
    let line = Line {
        step: stats.tick,
        ms: 1e3 * interval.time.as_secs_f64() / f64::from(interval.steps),
        hash: format!("{:016x}", digest(world, interval)),
        bodies: Bodies(world, script),
        joints: script
            .named_joints()
            .filter_map(|(name, id)| Some((name, trace_events::joint(world.joint(id).ok()?.state().ok()?))))
            .collect(),
        particles: script.named_particles().map(|(name, group)| (name, particles(group))).collect(),
        events: interval
            .events
            .iter()
            .map(|event| trace_events::event(script, event, world.config().worlds > 1))
            .collect(),
        queries: interval.answers.iter().map(|answer| trace_events::answer(script, answer)).collect(),
        contacts: world.contacts().map(|contact| trace_events::contact(script, contact)).collect(),
        counts: Counts {
            awake: stats.awake_bodies,
            contacts: stats.contacts,
            pairs: stats.pairs,
            manifolds: stats.manifolds,
            uncolored: stats.uncolored,
            zones: stats.zones,
            dispatches: stats.dispatches,
            upload_bytes: stats.upload_bytes,
            readback_bytes: stats.readback_bytes,
            gpu_bytes: stats.gpu_bytes,
        },
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
