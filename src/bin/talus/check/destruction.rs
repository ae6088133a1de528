//! Breaking, blasts, projectiles, and characters with a mass.

use talus_physics::glam::{Quat, Vec3};
use talus_physics::{Body, Breakable, Character, CharacterConfig, Explosion, Fracture, Geometry, OnHit, Result, Shape};

use super::scenery::{add_cube, add_floor, position, sphere, step, velocity};
use super::{Check, Probe};

pub const CHECKS: &[Check] =
    &[("breaking", breaking), ("blast", blast), ("projectile", projectile), ("walker", walker)];

/// A tonne at 20 m/s knocks the upper of two cubes off. Their bond takes 500 N s, and the two share the rest.
fn breaking(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cubes = [Vec3::ZERO, Vec3::Y].map(|at| (Geometry::cuboid(Vec3::ONE), at, Quat::IDENTITY));
    let post = Shape::new(world.add_fracture(Fracture::of_parts(cubes, 0.0)?)?);
    let post = world.add_body(Body::fixed().with(post).breakable(Breakable::new(3e4)))?;
    let ball = sphere(&mut world, 0.25)?.density(48_000.0 / std::f32::consts::PI);
    let ball = world.add_body(Body::dynamic().at([-0.8, 1.0, 0.0]).velocity([20.0, 0.0, 0.0]).with(ball))?;
    step(&mut world, 1)?;
    probe.near("ball's speed", velocity(&world, ball)?.x, 9.75, 0.1);
    for (piece, speed) in world.body(post)?.pieces().zip([0.0, 9.75]) {
        probe.near("cube's", velocity(&world, piece)?.x, speed, 0.1);
    }
    Ok(())
}

/// Half way to its radius, a blast gives the square metre of a cube half of its impulse.
fn blast(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = add_cube(&mut world, [20.5, 0.0, 0.0])?;
    world.detonate(Explosion::new([0.0; 3], 40.0, 2000.0))?;
    step(&mut world, 1)?;
    probe.near("speed", velocity(&world, cube)?.x, 1.0, 0.01);
    Ok(())
}

/// A ball that sticks stays on the face of a cube, where it would have bounced off.
fn projectile(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let cube = add_cube(&mut world, [3.0, 0.0, 0.0])?;
    let ball = sphere(&mut world, 0.1)?.restitution(1.0);
    let ball = world.add_body(Body::dynamic().velocity([50.0, 0.0, 0.0]).with(ball).on_hit(OnHit::Stick))?;
    step(&mut world, 20)?;
    probe.near("distance", position(&world, cube)?.x - position(&world, ball)?.x, 0.6, 0.02);
    Ok(())
}

/// A character cannot push a tonne, and stops at its face.
fn walker(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let cube = add_cube(&mut world, [1.5, 0.5, 0.0])?;
    let mut config = CharacterConfig::default();
    config.mass = Some(80.0);
    let mut hero = Character::new(&mut world, config, [0.0; 3])?;
    for _ in 0..45 {
        hero.step(&mut world, [2.0, 0.0, 0.0])?;
        step(&mut world, 1)?;
    }
    probe.near("x", position(&world, hero.body())?.x, 0.7, 0.02);
    probe.near("cube's", position(&world, cube)?.x, 1.5, 0.02);
    Ok(())
}
