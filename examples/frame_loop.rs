//! A game's frame loop without the window: the host records ticks into its own encoder, edits the world
//! before each, and draws from interpolated poses. It never waits for the GPU.
//!
//!     cargo run --release --example frame_loop

use std::time::{Duration, Instant};

use talus_physics::glam::Quat;
use talus_physics::{AdapterChoice, Body, Capacity, Geometry, Kernels, Pose, Shape, World, WorldConfig};

fn main() -> talus_physics::Result<()> {
    // A renderer brings its own device, requested with `required_limits`, and compiles behind a loading screen.
    let (device, queue) = pollster::block_on(talus_physics::request_device(&AdapterChoice::Fastest))?;
    let _kernels = pollster::block_on(Kernels::compile_async(&device, &queue))?;

    let mut world = World::new(&device, &queue, WorldConfig::default())?;
    world.reserve(Capacity::for_heap(200))?;
    let floor = world.add_geometry(Geometry::cuboid([60.0, 1.0, 60.0]))?;
    let blade = world.add_geometry(Geometry::cuboid([12.0, 1.0, 0.4]))?;
    let cube = Shape::new(world.add_geometry(Geometry::cuboid([0.8; 3]).rounded(0.05))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(Shape::new(floor)))?;
    let paddle = world.add_body(Body::kinematic().at([0.0, 0.5, 0.0]).with(Shape::new(blade)))?;
    let player = world.add_body(Body::dynamic().at([3.0, 4.0, 3.0]).with(cube))?;

    let mut last_frame = Instant::now();
    for frame_number in 0..180 {
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        let mut encoder = device.create_command_encoder(&Default::default());
        world.advance_with(&mut encoder, elapsed, |world| {
            let tick = world.recorded_tick() + 1;
            let target = Pose::new([0.0, 0.5, 0.0], Quat::from_rotation_y(0.02 * tick as f32));
            world.body_mut(paddle)?.set_target_pose(target)?;
            if tick.is_multiple_of(10) {
                world.add_body(Body::dynamic().at([-3.0, 6.0, 0.0]).velocity([0.0, -5.0, 0.0]).with(cube))?;
            }
            Ok(())
        })?;
        if frame_number % 30 == 0 {
            let position = world.body(player)?.interpolated_pose()?.position;
            println!(
                "tick {:3}: {} bodies, the player is drawn at {position:.2}",
                world.finished_tick(),
                world.body_count()
            );
        }
        queue.submit([encoder.finish()]);
        world.poll()?;
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}
