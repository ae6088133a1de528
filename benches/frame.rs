//! The host's time in a frame, with the mirror off. It must not grow with the bodies.

use std::time::{Duration, Instant};

use talus_physics::{Body, Geometry, Result, Shape, Transforms, World, WorldConfig};

/// The median time to record a tick and the transforms, submit them and take in the report. It leaves out the
/// wait for the GPU. The bodies are all awake, and all moving.
fn host_time(bodies: u32) -> Result<Duration> {
    let mut config = WorldConfig::default().with_gravity([0.0; 3]);
    config.mirror = false;
    let mut world = World::headless(config)?;
    let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
    let place = |i: u32| [i % 100, i / 100 % 100, i / 10_000].map(|row| 2.0 * f64::from(row));
    world.add_bodies((0..bodies).map(|i| Body::dynamic().at(place(i)).velocity([0.1, 0.0, 0.0]).with(cube)))?;
    let (mut transforms, mut times) = (Transforms::default(), Vec::new());
    for _ in 0..100 {
        let start = Instant::now();
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.advance(&mut encoder, Duration::from_micros(16_667))?;
        world.update_transforms(&mut encoder, &mut transforms, [0.0; 3])?;
        world.queue().submit([encoder.finish()]);
        let recording = start.elapsed();
        world.device().poll(talus_physics::wgpu::PollType::wait_indefinitely()).expect("the device lasts");
        let start = Instant::now();
        world.poll()?;
        times.push(recording + start.elapsed());
    }
    assert_eq!(world.stats().awake_bodies, bodies);
    times.sort_unstable();
    Ok(times[times.len() / 2])
}

fn main() -> Result<()> {
    let (few, many) = (host_time(1000)?, host_time(100_000)?);
    let ratio = many.div_duration_f64(few);
    println!(
        "the host's time a frame: {few:.2?} for 1,000 bodies, and {many:.2?} for 100,000, which is {ratio:.2} times as long"
    );
    assert!(ratio < 1.5);
    Ok(())
}
