//! What rollback costs. Keeping a tick has to cost less than taking a step.

use std::time::Instant;

use talus_physics::{Body, Geometry, Result, Shape, World, WorldConfig};

const KEPT: u32 = 8;
const BODIES: u32 = 10_000;

/// Columns of boxes, which cost the same in every step.
fn columns(device: &World, kept: u32) -> Result<World> {
    let mut config = WorldConfig::default().with_sleep(false);
    config.rollback_ticks = kept;
    let mut world = World::new(device.device(), device.queue(), config)?;
    let mut shape = |size| world.add_geometry(Geometry::cuboid(size)).map(Shape::new);
    let floor = shape([400.0, 1.0, 400.0])?;
    let cube = shape([1.0; 3])?;
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
    let place = |i: u32| [1.5 * f64::from(i % 40), 0.5 + f64::from(i / 1000), 1.5 * f64::from(i / 40 % 25)];
    world.add_bodies((0..BODIES).map(|i| Body::dynamic().at(place(i)).with(cube)))?;
    for _ in 0..2 * KEPT {
        world.step()?;
    }
    Ok(world)
}

fn step_ms(world: &mut World, goes_back: bool) -> Result<f64> {
    let start = Instant::now();
    if goes_back {
        world.rollback(world.recorded_tick() - 1)?;
    }
    world.step().map(|_| 1e3 * start.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let device = World::headless(WorldConfig::default())?;
    let mut plain = columns(&device, 0)?;
    let mut kept = columns(&device, KEPT)?;
    // They take turns, and so meet the same noise.
    let round = |_| Ok([step_ms(&mut plain, false)?, step_ms(&mut kept, false)?, step_ms(&mut kept, true)?]);
    let mut rounds = (0..31).map(round).collect::<Result<Vec<_>>>()?;
    let [step, saved, restored] = [0, 1, 2].map(|kind| {
        rounds.sort_by(|a, b| a[kind].total_cmp(&b[kind]));
        rounds[15][kind]
    });
    let ring = kept.stats().gpu_bytes - plain.stats().gpu_bytes;
    println!("a step takes {step:.2} ms, {saved:.2} ms if it is kept, and {restored:.2} ms after a rollback");
    println!("{KEPT} ticks take {:.1} MB, or {} B a body and tick", ring as f64 / 1e6, ring / u64::from(KEPT * BODIES));
    assert!(saved - step < step);
    Ok(())
}
