//! What the tests of particles share.

pub use crate::support::*;

pub const RADIUS: f32 = 0.05;

/// A lattice whose lowest corner, not its first centre, is where `first` is.
pub fn lattice(first: Particle, [across, high, deep]: [u32; 3]) -> impl Iterator<Item = Particle> {
    let index = move |i: u32| DVec3::from([i % across, i / across / deep, i / across % deep].map(f64::from));
    (0..across * high * deep).map(move |i| first.offset((index(i) + 0.5) * 0.1))
}

pub fn pour(world: &mut World, matter: Matter, first: Particle, count: [u32; 3]) -> ParticlesId {
    let set = world.add_particles(matter).unwrap();
    world.particles_mut(set).unwrap().spawn(lattice(first, count)).unwrap();
    set
}

/// Open at the top, with a corner at `corner`.
pub fn add_tank(world: &mut World, corner: DVec3, [width, depth]: [f32; 2]) {
    let size = Vec3::new(width, 6.0, depth);
    let block = world.shape_of(Geometry::cuboid(size));
    for side in [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        world.add(Body::fixed().at(corner + (size * (side + 0.5)).as_dvec3()).with(block));
    }
}

/// The particles after so many more ticks.
pub fn after(world: &mut World, set: ParticlesId, ticks: u32) -> Vec<ParticleState> {
    world.run(ticks - 1);
    let read = world.particles_mut(set).unwrap().read();
    world.run(1);
    read.particles().unwrap().to_vec()
}

pub fn mean<'a>(particles: impl IntoIterator<Item = &'a ParticleState>, of: impl Fn(&ParticleState) -> f64) -> f64 {
    let values: Vec<_> = particles.into_iter().map(of).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn most(particles: &[ParticleState], of: impl Fn(&ParticleState) -> f64) -> f64 {
    particles.iter().map(of).fold(f64::MIN, f64::max)
}

pub fn height(particle: &ParticleState) -> f64 {
    particle.position.y
}

pub fn speed(particle: &ParticleState) -> f64 {
    particle.velocity.length().into()
}

/// The momentum of particles that each have this mass.
pub fn momentum(particles: &[ParticleState], mass: f32) -> Vec3 {
    particles.iter().map(|particle| particle.velocity * mass).sum()
}

/// Plays a world for twice so many ticks, with `edit` before each. The second half has to give the same hashes and
/// events after a rollback, from a snapshot's bytes and in a replay. The world needs hashes and that many ticks of
/// rollback.
pub fn assert_repeats(mut world: World, ticks: u64, edit: impl Fn(&mut World, u64)) -> Vec<EventKind> {
    let play = |world: &mut World| {
        drop(world.events());
        let mut hashes = Vec::new();
        for _ in 0..ticks {
            edit(world, world.recorded_tick() + 1);
            let tick = world.tick();
            hashes.push(world.hash(tick).unwrap());
        }
        (hashes, world.events())
    };
    world.start_recording().unwrap();
    let (_, mut events) = play(&mut world);
    let middle = world.recorded_tick();
    let bytes = world.snapshot().unwrap().to_bytes();
    let second_half = play(&mut world);
    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();

    world.rollback(middle).unwrap();
    assert_eq!(play(&mut world), second_half, "after a rollback");
    let (device, queue, _) = device();
    let mut restored = World::from_snapshot(device, queue, &Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(play(&mut restored), second_half, "from a snapshot");
    let mut replay = Replay::new(device, queue, recording).unwrap();
    while replay.step().unwrap().is_some() {}
    assert_eq!(replay.first_difference(), None);
    events.extend(second_half.1);
    events
}

/// The settings that `assert_repeats` needs.
pub fn repeatable(ticks: u32) -> WorldConfig {
    sleepy().with_hashes(true).with_rollback_ticks(ticks)
}

#[track_caller]
pub fn assert_names<T: std::fmt::Debug>(result: Result<T>, name: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(name), "{message}");
}
