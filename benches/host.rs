//! What the host pays to spawn bodies and to take in and read events, and what a tick costs that wakes or removes one
//! sleeper. It uses only what release 0.1 had, so that it can be built against any release.

use std::hint::black_box;
use std::time::{Duration, Instant};

use talus_physics::{Body, Geometry, Result, Shape, World, WorldConfig, wgpu};

const SIDE: u32 = 200;
const BOXES: u32 = SIDE * SIDE;
/// The boxes are lifted and land this many times. The first landing finds no memory to use again.
const LANDINGS: u32 = 4;
const TICKS_A_LANDING: u32 = 3;
const SPAWNS: u32 = 5;
/// This many sleepers are woken, one at a time, and then as many are removed.
const DISTURBANCES: usize = 15;

fn place(index: u32) -> [f64; 3] {
    [1.5 * f64::from(index % SIDE), 0.6, 1.5 * f64::from(index / SIDE)]
}

fn nanoseconds_each(time: Duration, count: u32) -> f64 {
    1e9 * time.as_secs_f64() / f64::from(count)
}

/// Returns a world with a floor, and the shape of a box.
fn with_floor(host: &World, may_sleep: bool) -> Result<(World, Shape)> {
    let config = WorldConfig::default().with_sleep(may_sleep).with_mirror(false);
    let mut world = World::new(host.device(), host.queue(), config)?;
    let floor = Shape::new(world.add_geometry(Geometry::cuboid([2000.0, 1.0, 2000.0]))?);
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
    let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?).events(true);
    world.step()?;
    Ok((world, cube))
}

/// Times the calls that add the boxes, and the recording of their first tick, which packs them for the GPU.
fn spawn(host: &World, is_bulk: bool) -> Result<[Duration; 2]> {
    let (mut world, cube) = with_floor(host, false)?;
    let start = Instant::now();
    let bodies = (0..BOXES).map(|index| Body::dynamic().at(place(index)).with(cube));
    if is_bulk {
        world.add_bodies(bodies)?;
    } else {
        for body in bodies {
            world.add_body(body)?;
        }
    }
    let adding = start.elapsed();
    let mut encoder = world.device().create_command_encoder(&Default::default());
    world.record_step(&mut encoder)?;
    Ok([adding, start.elapsed() - adding])
}

/// Runs a tick. Returns the time of the poll that takes it in, the time of reading its events, and their number.
fn timed_tick(world: &mut World) -> Result<(Duration, Duration, u32)> {
    let mut encoder = world.device().create_command_encoder(&Default::default());
    let tick = world.record_step(&mut encoder)?;
    world.queue().submit([encoder.finish()]);
    let mut polling = Duration::ZERO;
    // A tick that stalls takes several polls, of which only the last takes events in.
    while world.finished_tick() < tick {
        world.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device is not lost");
        let start = Instant::now();
        world.poll()?;
        polling = start.elapsed();
    }
    let start = Instant::now();
    let mut events = 0;
    for event in world.drain_events() {
        black_box(&event);
        events += 1;
    }
    Ok((polling, start.elapsed(), events))
}

/// Returns the median times of a tick that wakes one of so many sleepers, and of one that removes one.
fn disturb_sleepers(host: &World, sleepers: u32) -> Result<[Duration; 2]> {
    let (mut world, cube) = with_floor(host, true)?;
    let on_floor = |index| {
        let [x, _, z] = place(index);
        [x, 0.5, z]
    };
    let ids =
        world.add_bodies((0..sleepers).map(|index| Body::dynamic().at(on_floor(index)).asleep(true).with(cube)))?;
    for _ in 0..20 {
        world.step()?;
    }
    let mut medians = [Duration::ZERO; 2];
    for (median, removes) in medians.iter_mut().zip([false, true]) {
        let mut times = Vec::new();
        for &id in &ids[..DISTURBANCES] {
            let start = Instant::now();
            if removes {
                world.remove_body(id)?;
            } else {
                world.body_mut(id)?.wake();
            }
            world.step()?;
            times.push(start.elapsed());
        }
        times.sort();
        *median = times[DISTURBANCES / 2];
    }
    Ok(medians)
}

fn main() -> Result<()> {
    let host = World::headless(WorldConfig::default())?;
    for (name, is_bulk) in [("in bulk", true), ("singly", false)] {
        let rounds = (0..SPAWNS).map(|_| spawn(&host, is_bulk)).collect::<Result<Vec<_>>>()?;
        let fastest = rounds.into_iter().min_by_key(|[adding, recording]| *adding + *recording).unwrap_or_default();
        let [adding, recording] = fastest.map(|time| nanoseconds_each(time, BOXES));
        println!("spawning {name}: {adding:.0} ns a body, and {recording:.0} ns more to record its first tick");
    }

    let (mut world, cube) = with_floor(&host, false)?;
    let ids = world.add_bodies((0..BOXES).map(|index| Body::dynamic().at(place(index)).with(cube)))?;
    for landing in 1..=LANDINGS {
        for (index, &id) in (0..).zip(&ids) {
            let mut body = world.body_mut(id)?;
            body.set_position(place(index))?;
            body.set_velocity([0.0, -4.0, 0.0])?;
        }
        for _ in 0..TICKS_A_LANDING {
            let (polling, reading, events) = timed_tick(&mut world)?;
            // Each box that lands raises a begin and a hit.
            if events == 2 * BOXES {
                let [poll, read] = [polling, reading].map(|time| nanoseconds_each(time, events));
                println!("landing {landing}: {poll:.1} ns an event to poll, and {read:.1} ns more to read it");
            }
        }
    }

    for sleepers in [1_000, 100_000] {
        let [waking, removing] = disturb_sleepers(&host, sleepers)?.map(|time| 1e3 * time.as_secs_f64());
        println!("among {sleepers} sleepers: {waking:.2} ms a tick that wakes one, and {removing:.2} that removes one");
    }
    Ok(())
}
