//! The time of a simulated second of a dam break, in Talus and in salva. Run it on one core.

use std::time::{Duration, Instant};

use salva3d::LiquidWorld;
use salva3d::math::{Point, Vector};
use salva3d::object::{Boundary, Fluid};
use salva3d::solver::{ArtificialViscosity, DFSPHSolver};
use talus_physics::glam::{IVec3, Vec3};
use talus_physics::{Body, Geometry, Matter, Particle, Result, Shape, World, WorldConfig};

const RADIUS: f32 = 0.05;
/// In particles.
const COLUMN: IVec3 = IVec3::new(20, 20, 20);
const TANK: IVec3 = IVec3::new(40, 40, 20);
const SECONDS: u32 = 2;

fn lattice(lower: IVec3, upper: IVec3) -> impl Iterator<Item = IVec3> {
    let size = upper - lower;
    (0..size.element_product()).map(move |i| lower + IVec3::new(i % size.x, i / size.x / size.z, i / size.x % size.z))
}

fn place(index: IVec3) -> Vec3 {
    (index.as_vec3() + 0.5) * 2.0 * RADIUS
}

/// Each gives the time that it took, and where the particles ended.
fn talus() -> Result<(Duration, Vec<Vec3>)> {
    let mut world = World::headless(WorldConfig::default())?;
    let size = TANK.as_vec3() * 2.0 * RADIUS;
    let block = Shape::new(world.add_geometry(Geometry::cuboid(size))?);
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        world.add_body(Body::fixed().at(size * (side + 0.5)).with(block))?;
    }
    let water = world.add_particles(Matter::fluid(RADIUS))?;
    world.particles_mut(water)?.spawn(lattice(IVec3::ZERO, COLUMN).map(|index| Particle::at(place(index))))?;
    world.step()?;
    let start = Instant::now();
    for _ in 1..60 * SECONDS {
        world.step()?;
    }
    let read = world.particles_mut(water)?.read();
    world.step()?;
    Ok((start.elapsed(), read.particles().into_iter().flatten().map(|particle| particle.position.as_vec3()).collect()))
}

fn salva(hertz: u32) -> (Duration, Vec<Vec3>) {
    let point = |index| Point::from(place(index).to_array());
    let solver: DFSPHSolver = DFSPHSolver::new();
    let mut world = LiquidWorld::new(solver, RADIUS, 2.0);
    let mut fluid = Fluid::new(lattice(IVec3::ZERO, COLUMN).map(point).collect(), RADIUS, 1000.0);
    fluid.nonpressure_forces.push(Box::new(ArtificialViscosity::new(0.1, 0.0)));
    let water = world.add_fluid(fluid);
    let walls =
        lattice(IVec3::NEG_ONE, TANK + 1).filter(|index| index.cmplt(IVec3::ZERO).any() || index.cmpge(TANK).any());
    world.add_boundary(Boundary::new(walls.map(point).collect()));
    let start = Instant::now();
    for _ in 0..hertz * SECONDS {
        world.step(1.0 / hertz as f32, &Vector::new(0.0, -9.81, 0.0));
    }
    (start.elapsed(), world.fluids()[water].positions.iter().map(|at| Vec3::new(at.x, at.y, at.z)).collect())
}

fn report(name: &str, (time, positions): (Duration, Vec<Vec3>)) {
    let size = TANK.as_vec3() * 2.0 * RADIUS;
    let leaked =
        positions.iter().filter(|at| at.cmplt(Vec3::splat(-RADIUS)).any() || at.cmpgt(size + RADIUS).any()).count();
    let height = positions.iter().map(|at| at.y).sum::<f32>() / positions.len() as f32;
    println!("{name}: {:.2?} a simulated second, {leaked} leaked, mean height {height:.3} m", time / SECONDS);
}

fn main() -> Result<()> {
    report("Talus", talus()?);
    for hertz in [60, 200] {
        report(&format!("salva at {hertz} Hz"), salva(hertz));
    }
    Ok(())
}
