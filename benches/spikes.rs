//! The steps that do the most beyond the ordinary. None may take over three times the median step of the same bodies awake.

use std::time::Instant;

use talus_physics::{Body, Geometry, Result, Shape, World, WorldConfig};

fn timed(world: &mut World, edit: impl FnOnce(&mut World) -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    edit(world).and_then(|()| world.step()).map(|_| 1e3 * start.elapsed().as_secs_f64())
}

/// 10,000 boxes that are laid like bricks, and so are one island.
fn run(device: &World) -> Result<[(&'static str, f64); 4]> {
    let mut world = World::new(device.device(), device.queue(), WorldConfig::default())?;
    let mut shape = |size| world.add_geometry(Geometry::cuboid(size)).map(Shape::new);
    let (floor, cube) = (shape([400.0, 1.0, 400.0])?, shape([1.0; 3])?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
    let place = |i: u32| {
        let (layer, shift) = (f64::from(i / 2500), 0.55 * f64::from(i / 2500 % 2));
        [1.1 * f64::from(i % 50) + shift, 0.5 + layer, 1.1 * f64::from(i / 50 % 50) + shift]
    };
    let mut ids = Vec::new();
    let spawn = timed(&mut world, |world| {
        world.add_bodies((0..10_000).map(|i| Body::dynamic().at(place(i)).with(cube))).map(|added| ids = added)
    })?;
    while world.stats().awake_bodies > 0 {
        assert!(world.step()? < 600, "the bricks do not fall asleep");
    }
    let wake = timed(&mut world, |world| world.body_mut(ids[0]).map(|mut body| body.set_may_sleep(false)))?;
    assert!(world.stats().awake_bodies > 9_900);
    let mut times = (0..21).map(|_| timed(&mut world, |_| Ok(()))).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    // A restored world sorts its whole tree in its first step.
    let snapshot = world.snapshot()?;
    world.restore(&snapshot)?;
    Ok([("median", times[10]), ("spawn", spawn), ("wake", wake), ("sort", timed(&mut world, |_| Ok(()))?)])
}

fn main() -> Result<()> {
    let device = World::headless(WorldConfig::default())?;
    // The first run compiles the kernels.
    let times = run(&device).and(run(&device))?;
    times.iter().for_each(|(name, ms)| println!("{name:8}{ms:8.2} ms, or {:.2} times the median", ms / times[0].1));
    assert!(times.iter().all(|(_, ms)| *ms < 3.0 * times[0].1));
    Ok(())
}
