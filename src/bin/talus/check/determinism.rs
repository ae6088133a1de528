//! One busy scene gives the same bits however it is run. A race between invocations shows here.

use std::collections::BTreeSet;

use talus_physics::glam::{DVec3, Quat};
use talus_physics::{Body, Geometry, Joint, Matter, Particle, Recording, Replay, Result, Snapshot, World, WorldConfig};

use super::scenery::{lattice, plateau, shape, step};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[
    ("repeat", repeat),
    ("pipelining", pipelining),
    ("growth", growth),
    ("snapshot", snapshot),
    ("rollback", rollback),
    ("replay", replay),
];

const TICKS: u32 = 24;

fn config() -> WorldConfig {
    let mut config = WorldConfig::default();
    config.hashes = true;
    config
}

/// Mixed shapes, some of them joined, and a splash of water are thrown down on a height field. There are
/// more of them than one workgroup holds.
fn busy_world(probe: &Probe, config: WorldConfig) -> Result<World> {
    let mut world = probe.world_with(config)?;
    let ground = shape(&mut world, plateau(0.0)?)?;
    world.add_body(Body::fixed().at([-4.0, -0.7, -4.0]).with(ground))?;
    let shapes = [
        shape(&mut world, Geometry::cuboid([0.9; 3]))?.events(true),
        shape(&mut world, Geometry::sphere(0.55))?.restitution(0.3),
        shape(&mut world, Geometry::capsule([-0.2, 0.0, 0.0], [0.2, 0.0, 0.0], 0.4))?,
        shape(&mut world, Geometry::cuboid([1.0, 0.7, 0.8]))?,
    ];
    let mut previous = None;
    for (index, point) in lattice([9, 4, 9], 1.2).into_iter().enumerate() {
        let body = Body::dynamic().at(point).rotation(Quat::from_rotation_z(0.1 * (index % 5) as f32));
        let body = world.add_body(body.velocity([0.0, -4.0, 0.0]).with(shapes[index % shapes.len()]))?;
        if index % 27 == 1 {
            world.add_joint(Joint::spherical(previous, body, point - 0.6 * DVec3::X))?;
        }
        previous = Some(body);
    }
    let water = world.add_particles(Matter::fluid(0.1))?;
    for point in lattice([4, 4, 4], 0.2) {
        world.particles_mut(water)?.spawn([Particle::at(point).offset([3.0, 4.3, 3.0]).velocity([0.0, -5.0, 0.0])])?;
    }
    Ok(world)
}

fn last_hash(world: &World) -> Option<u64> {
    world.hash(TICKS.into())
}

/// The last hash of a plain run, one tick at a time.
fn plain_hash(probe: &Probe) -> Result<Option<u64>> {
    let mut world = busy_world(probe, config())?;
    step(&mut world, TICKS)?;
    Ok(last_hash(&world))
}

/// Runs the scene with several ticks in flight.
fn run_pipelined(world: &mut World) -> Result<()> {
    for tick in 1..=TICKS {
        crate::run::advance(world, true, tick == TICKS)?;
    }
    Ok(())
}

fn repeat(probe: &mut Probe) -> Result<()> {
    let mut world = busy_world(probe, config())?;
    let mut hashes = BTreeSet::new();
    for _ in 0..TICKS {
        let tick = world.step()?;
        hashes.insert(world.hash(tick));
    }
    probe.same_hash("hash", last_hash(&world), plain_hash(probe)?);
    // Equal hashes would prove nothing if the hash did not follow the state.
    probe.count("distinct hashes", hashes.len(), TICKS as usize);
    Ok(())
}

fn pipelining(probe: &mut Probe) -> Result<()> {
    let mut world = busy_world(probe, config())?;
    run_pipelined(&mut world)?;
    probe.same_hash("hash", last_hash(&world), plain_hash(probe)?);
    Ok(())
}

/// The buffers start as small as they can be, so ticks stall and are recorded again with others in flight.
fn growth(probe: &mut Probe) -> Result<()> {
    let mut config = config();
    config.minimal_capacity = true;
    let mut world = busy_world(probe, config)?;
    run_pipelined(&mut world)?;
    probe.same_hash("hash", last_hash(&world), plain_hash(probe)?);
    let stalled = world.recent_stats().filter(|stats| stats.stalls > 0).count();
    probe.between("ticks that stalled", stalled as f64, 1.0, TICKS.into());
    Ok(())
}

fn snapshot(probe: &mut Probe) -> Result<()> {
    let mut world = busy_world(probe, config())?;
    step(&mut world, TICKS - 8)?;
    let bytes = world.snapshot()?.to_bytes();
    let mut restored = World::from_snapshot(&probe.device, &probe.queue, &Snapshot::from_bytes(&bytes)?)?;
    step(&mut world, 8)?;
    step(&mut restored, 8)?;
    probe.same_hash("hash", last_hash(&restored), last_hash(&world));
    Ok(())
}

/// An explosion that is rolled back leaves no trace.
fn rollback(probe: &mut Probe) -> Result<()> {
    let mut config = config();
    config.rollback_ticks = 6;
    let mut world = busy_world(probe, config)?;
    step(&mut world, TICKS - 4)?;
    let agreed = world.finished_tick();
    world.explode([5.0, 1.0, 5.0], 5.0, 5000.0)?;
    step(&mut world, 4)?;
    world.rollback(agreed)?;
    step(&mut world, 4)?;
    probe.same_hash("hash", last_hash(&world), plain_hash(probe)?);
    Ok(())
}

fn replay(probe: &mut Probe) -> Result<()> {
    let mut world = busy_world(probe, config())?;
    step(&mut world, TICKS - 8)?;
    world.start_recording()?;
    step(&mut world, 4)?;
    world.explode([5.0, 1.0, 5.0], 5.0, 5000.0)?;
    step(&mut world, 4)?;
    let bytes = world.stop_recording()?.map(|recording| recording.to_bytes()).unwrap_or_default();
    let mut replay = Replay::new(&probe.device, &probe.queue, Recording::from_bytes(&bytes)?)?;
    while replay.step()?.is_some() {}
    probe.same_hash("hash", last_hash(replay.world()), last_hash(&world));
    Ok(())
}
