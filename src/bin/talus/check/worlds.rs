//! Planar worlds, and batches of worlds.

use talus_physics::glam::Vec3;
use talus_physics::{Interface, Result, WorldConfig, planar};

use super::probe::worse;
use super::scenery::{CUBE_MASS, SLOP, add_cube, add_floor, step};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[("planar", disc), ("batch", batch)];

/// A disc that starts to slide with no spin ends up rolling at 2/3 of its speed, where a ball would keep 5/7.
fn disc(probe: &mut Probe) -> Result<()> {
    let mut world = planar::World::new(&probe.device, &probe.queue, WorldConfig::default())?;
    let ground = planar::Shape::new(world.add_geometry(planar::Geometry::segment([-9.0, 0.0], [9.0, 0.0])?)?);
    let circle = planar::Shape::new(world.add_geometry(planar::Geometry::circle(0.5))?);
    let square = planar::Shape::new(world.add_geometry(planar::Geometry::rectangle([1.0, 1.0]))?);
    world.add_body(planar::Body::fixed().with(ground))?;
    let disc = world.add_body(planar::Body::dynamic().at([0.0, 0.5]).velocity([3.0, 0.0]).with(circle))?;
    let tile = world.add_body(planar::Body::dynamic().at([-3.0, 0.55]).with(square))?;
    step(&mut world, 30)?;
    probe.near_percent("speed of a disc", world.body(disc)?.velocity()?.x, 2.0, 2.0);
    probe.near("y of a square", world.body(tile)?.position()?.y, 0.5, SLOP);
    Ok(())
}

/// Cubes in the same place in five worlds each follow their own gravity and action, and a reset puts one back.
fn batch(probe: &mut Probe) -> Result<()> {
    const WORLDS: u32 = 5;
    const SECONDS: f64 = 0.25;
    let mut batch = probe.world_with(WorldConfig::default().with_sleep(false).with_worlds(WORLDS))?;
    let mut cubes = Vec::new();
    let mut actions = Vec::new();
    for index in 0..WORLDS {
        batch.within(index, add_floor)?;
        cubes.push(batch.within(index, |world| add_cube(world, [0.0, 3.0, 0.0]))?);
        // World n has a gravity of n m/s², and a sideways force that gives 2n m/s².
        batch.set_gravity_in(index, Some(Vec3::NEG_Y * index as f32))?;
        actions.extend([2.0 * index as f32 * CUBE_MASS as f32, 0.0, 0.0]);
    }
    let interface = Interface::default().force(cubes[0]).velocity(cubes[0]).ray(cubes[0], [0.0; 3], Vec3::NEG_Y, 9.0);
    let stride = interface.observation_len();
    batch.set_interface(interface)?;
    batch.save_starts();
    for _ in 0..15 {
        batch.set_actions(&actions)?;
        batch.step()?;
    }
    let mut velocity_error = 0.0;
    let mut ray_error = 0.0;
    for (index, observed) in batch.observations().chunks(stride).enumerate() {
        let gained = index as f64 * SECONDS;
        let expected = Vec3::new(2.0, -1.0, 0.0) * gained as f32;
        velocity_error = worse(velocity_error, Vec3::from_slice(observed).distance(expected).into());
        // The ray's distance follows the six numbers of the velocity.
        ray_error = worse(ray_error, (f64::from(observed[6]) - (3.0 - 0.5 * gained * SECONDS)).abs());
    }
    probe.count("worlds observed", batch.observations().len() / stride, WORLDS as usize);
    probe.between("error of velocity", velocity_error, 0.0, 0.01);
    probe.between("of ray", ray_error, 0.0, 0.02);
    batch.reset(&[WORLDS - 1])?;
    batch.step()?;
    probe.near("y after reset", batch.body(cubes[WORLDS as usize - 1])?.position()?.y, 3.0, 0.002);
    Ok(())
}
