//! The lines of a trace. `docs/scenes.md` describes their fields.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};
use talus_physics::scene::Script;
use talus_physics::{BodyRef, World};

/// The format has fields for what a scene of rigid bodies has none of.
#[derive(Serialize)]
struct Nothing {}

#[derive(Serialize)]
struct Line<'a> {
    step: u64,
    ms: f64,
    hash: String,
    bodies: Bodies<'a>,
    joints: Nothing,
    particles: Nothing,
    events: [Nothing; 0],
    queries: [Nothing; 0],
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
    fn of(body: BodyRef<'_>) -> Self {
        Self {
            position: body.position().into(),
            rotation: body.rotation().into(),
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity().into(),
            asleep: false,
        }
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
            .collect_map(self.1.named_bodies().filter_map(|(name, id)| Some((name, State::of(self.0.body(id).ok()?)))))
    }
}

/// FNV-1a over every body's state.
fn digest(world: &World) -> u64 {
    let bytes = world.bodies().flat_map(|body| State::of(body).bits()).flat_map(u64::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub fn write_line(out: &mut dyn Write, world: &World, script: &Script, per_step: Duration) -> io::Result<()> {
    let stats = world.stats();
    let line = Line {
        step: stats.tick,
        ms: 1e3 * per_step.as_secs_f64(),
        hash: format!("{:016x}", digest(world)),
        bodies: Bodies(world, script),
        joints: Nothing {},
        particles: Nothing {},
        events: [],
        queries: [],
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
