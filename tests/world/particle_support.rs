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
