//! The time of a step of a pool of fluid, and the GPU memory that it holds.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use talus_physics::glam::{Quat, Vec3};
use talus_physics::{Body, Geometry, Matter, Particle, Result, Shape, World, WorldConfig};

/// Ten particles deep, and so many wide.
fn pool(side: u32) -> Result<World> {
    let mut world = World::headless(WorldConfig::default())?;
    let size = Vec3::new(0.1 * side as f32, 1.0, 0.1 * side as f32);
    let block = world.add_geometry(Geometry::cuboid(size))?;
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        world.add_body(Body::fixed().at(size * outward).with(Shape::new(block)))?;
    }
    let water = world.add_particles(Matter::fluid(0.05))?;
    world.particles_mut(water)?.fill(block, Quat::IDENTITY, Particle::at([0.0; 3]))?;
    world.step().map(|_| world)
}

fn fluid(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fluid");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for side in [100, 317] {
        let count = 10 * u64::from(side * side);
        let mut world = None;
        group.throughput(Throughput::Elements(count)).bench_function(BenchmarkId::from_parameter(count), |bencher| {
            let world = world.get_or_insert_with(|| pool(side).expect("the scene runs"));
            bencher.iter(|| world.step().expect("the step runs"));
        });
        for world in world.iter() {
            println!("{} B of GPU memory a particle\n", world.stats().gpu_bytes / count);
        }
    }
}

criterion_group!(benches, fluid);
criterion_main!(benches);
