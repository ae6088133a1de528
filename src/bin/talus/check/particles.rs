//! Each kind of matter.

use talus_physics::glam::{DVec3, Quat, Vec3};
use talus_physics::{Emitter, Fabric, Field, FluidMesh, Matter, Particle, ParticlesId, Pose, Result, Water, World};

use super::probe::worse;
use super::scenery::{GRAVITY, add_cube, add_floor, add_tank, box_mesh, lattice, step, velocity};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[
    ("fluid", fluid),
    ("grains", grains),
    ("debris", debris),
    ("particles_push_bodies", push_bodies),
    ("emitter", emitter),
    ("cloth", cloth),
    ("soft_body", soft_body),
    ("sets_meet", sets_meet),
    ("water_field", water_field),
    ("fluid_mesh", fluid_mesh),
];

const RADIUS: f64 = 0.05;
const SPACING: f64 = 2.0 * RADIUS;

/// Runs so many ticks, and returns the positions that the last one leaves.
fn positions_after(world: &mut World, set: ParticlesId, ticks: u32) -> Result<Vec<DVec3>> {
    step(world, ticks - 1)?;
    let read = world.particles_mut(set)?.read();
    world.step()?;
    Ok(read.particles().unwrap_or_default().iter().map(|particle| particle.position).collect())
}

/// Adds a block of particles in the corner of a tank. Every other layer is shifted, so that no column balances.
fn add_block(world: &mut World, matter: Matter, count: [u32; 3]) -> Result<ParticlesId> {
    let mut particles = Vec::new();
    for point in lattice(count, SPACING) {
        let shift = 0.2 * RADIUS * ((point.y / SPACING).round() % 2.0);
        particles.push(Particle::at(point + RADIUS + DVec3::new(shift, 0.0, shift)));
    }
    let set = world.add_particles(matter)?;
    world.particles_mut(set)?.spawn(particles)?;
    Ok(set)
}

fn count_in_tank(positions: &[DVec3], width: f64, depth: f64) -> usize {
    let far_corner = DVec3::new(width, 2.0, depth);
    positions.iter().filter(|point| point.cmpgt(DVec3::ZERO).all() && point.cmplt(far_corner).all()).count()
}

fn mean(positions: &[DVec3]) -> DVec3 {
    positions.iter().sum::<DVec3>() / positions.len() as f64
}

fn lowest(positions: &[DVec3]) -> f64 {
    -positions.iter().map(|point| -point.y).fold(f64::NEG_INFINITY, worse)
}

/// A column of water spreads over a tank, to the depth that its volume dictates. Waves raise the mean a little.
fn fluid(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_tank(&mut world, 0.8, 0.5)?;
    let water = add_block(&mut world, Matter::fluid(RADIUS as f32), [4, 10, 4])?;
    let positions = positions_after(&mut world, water, 90)?;
    probe.count("in the tank", count_in_tank(&positions, 0.8, 0.5), 160);
    probe.near_percent("depth", 2.0 * mean(&positions).y, 160.0 * SPACING.powi(3) / (0.8 * 0.5), 15.0);
    Ok(())
}

/// Grains settle in a tank, and sink neither into each other nor into the floor.
fn grains(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_tank(&mut world, 0.45, 0.45)?;
    let sand = add_block(&mut world, Matter::granular(RADIUS as f32), [4, 5, 4])?;
    let positions = positions_after(&mut world, sand, 40)?;
    let mut overlap = 0.0;
    for (index, a) in positions.iter().enumerate() {
        for b in &positions[..index] {
            overlap = worse(overlap, SPACING - a.distance(*b));
        }
    }
    probe.count("in the tank", count_in_tank(&positions, 0.45, 0.45), 80);
    probe.between("overlap", overlap, 0.0, 0.1 * SPACING);
    probe.near_percent("lowest y", lowest(&positions), RADIUS, 10.0);
    Ok(())
}

/// One particle flies on a parabola, one lands on the floor, and one is removed when its lifetime ends.
fn debris(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let sparks = world.add_particles(Matter::debris(RADIUS as f32))?;
    world.particles_mut(sparks)?.spawn([
        Particle::at([0.0, 5.0, 0.0]).velocity([2.0, 0.0, 0.0]),
        Particle::at([0.0, 1.0, 2.0]).lifetime(0.2),
        Particle::at([0.0, 0.3, 4.0]),
    ])?;
    let positions = positions_after(&mut world, sparks, 30)?;
    probe.count("left", positions.len(), 2);
    if let [flying, landed] = positions[..] {
        probe.between("off the parabola", flying.distance(DVec3::new(1.0, 5.0 - GRAVITY / 8.0, 0.0)), 0.0, 0.02);
        probe.near_percent("y on the floor", landed.y, RADIUS, 10.0);
    }
    Ok(())
}

/// Nine particles of 1 kg at 5 m/s stick to a cube of 1,000 kg, which takes on their momentum.
fn push_bodies(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = add_cube(&mut world, [1.0, SPACING, SPACING])?;
    let hail = world.add_particles(Matter::debris(RADIUS as f32))?;
    for point in lattice([1, 3, 3], SPACING) {
        world.particles_mut(hail)?.spawn([Particle::at(point).density(1000.0).velocity([5.0, 0.0, 0.0])])?;
    }
    step(&mut world, 15)?;
    probe.near_percent("speed", velocity(&world, cube)?.x, 9.0 * 5.0 / 1009.0, 5.0);
    Ok(())
}

/// An emitter of 120 particles a second makes 30 in a quarter of a second.
fn emitter(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let rain = world.add_particles(Matter::debris(RADIUS as f32))?;
    let emitter = Emitter::new(Particle::at([0.0; 3]).velocity([0.0, -3.0, 0.0]), 0.5).rate(120.0);
    world.particles_mut(rain)?.add_emitter(emitter)?;
    probe.near("particles", positions_after(&mut world, rain, 15)?.len() as f64, 120.0 * 0.25, 2.0);
    Ok(())
}

/// A level sheet of 1 m that is pinned along one edge swings down within half a second, and keeps its length.
fn cloth(probe: &mut Probe) -> Result<()> {
    const SIDE: usize = 8;
    let mut world = probe.world()?;
    let mut sheet = Fabric::sheet([0.0; 3], [Vec3::X, Vec3::Z], [SIDE as u32; 2], 1.0);
    for particle in 0..SIDE as u32 {
        sheet = sheet.pin(particle);
    }
    let cloth = world.add_particles(Matter::fabric(RADIUS as f32, sheet))?;
    let positions = positions_after(&mut world, cloth, 30)?;
    probe.count("particles", positions.len(), SIDE * SIDE);
    let mut length = 0.0;
    for row in 1..positions.len() / SIDE {
        length += positions[row * SIDE].distance(positions[(row - 1) * SIDE]);
    }
    probe.near_percent("length", length, 1.0, 5.0);
    probe.between("lowest y", lowest(&positions), -1.05, -0.7);
    Ok(())
}

/// A soft cube lands on the floor and keeps its volume.
fn soft_body(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let jelly = Fabric::soft_body(box_mesh([1.0; 3]), Pose::new([0.0, 0.6, 0.0], Quat::IDENTITY), 4.0);
    let set = world.add_particles(Matter::fabric(RADIUS as f32, jelly))?;
    let positions = positions_after(&mut world, set, 60)?;
    let mut volume = 0.0;
    for triangle in world.particles(set)?.triangles() {
        let [a, b, c] = triangle.map(|corner| positions.get(corner as usize).copied().unwrap_or(DVec3::NAN));
        volume += a.dot(b.cross(c)) / 6.0;
    }
    probe.near_percent("volume", volume, 1.0, 5.0);
    // It may still bounce, but no higher than it was dropped from.
    probe.between("lowest y", lowest(&positions), 0.9 * RADIUS, 0.1);
    Ok(())
}

/// A cloth that is pinned at its corners catches grains of another set.
fn sets_meet(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let sheet = Fabric::sheet([-0.4, -0.06, -0.4], [Vec3::X, Vec3::Z], [7, 7], 0.5);
    world.add_particles(Matter::fabric(0.04, [0, 6, 42, 48].into_iter().fold(sheet, Fabric::pin)))?;
    let sand = add_block(&mut world, Matter::granular(RADIUS as f32).meets_sets(true), [2, 1, 2])?;
    probe.between("lowest grain", lowest(&positions_after(&mut world, sand, 30)?), -0.2, 0.06);
    Ok(())
}

/// A cube of the water's own density that is half under it falls at half of gravity.
fn water_field(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    world.add_field(Field::water(Water::new([0.0, -5.0, 0.0], [10.0; 3])))?;
    let cube = add_cube(&mut world, [0.0; 3])?;
    world.step()?;
    let acceleration = -f64::from(world.body(cube)?.velocity()?.y) / world.clock().tick_seconds();
    probe.near_percent("acceleration", acceleration, 0.5 * GRAVITY, 1.0);
    Ok(())
}

/// The mesh of a block of fluid has the block's volume.
fn fluid_mesh(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let water = add_block(&mut world, Matter::fluid(RADIUS as f32), [10; 3])?;
    world.step()?;
    let triangles = FluidMesh::default().read(&mut world, water)?;
    probe.near_percent("volume", triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>(), 1.0, 5.0);
    Ok(())
}
