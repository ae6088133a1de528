//! Sleep, events and filters. An event's tick may be two off the closed form: one for rounding to whole ticks,
//! and one because contacts are found as a tick begins.

use talus_physics::glam::Vec3;
use talus_physics::{Body, EventKind, Result, WorldConfig};

use super::scenery::{GRAVITY, HZ, SLOP, add_cube, add_floor, cuboid, position, sphere, step, velocity};
use super::{Check, Probe};

pub const CHECKS: &[Check] = &[
    ("sleep", sleep),
    ("events", events),
    ("sensors", sensors),
    ("strongest_hits", strongest_hits),
    ("filters", filters),
];

/// Islands sleep after half a second at rest. A touch wakes all of one island, and no other.
fn sleep(probe: &mut Probe) -> Result<()> {
    let mut config = WorldConfig::default();
    config.sleep_events = true;
    let mut world = probe.world_with(config)?;
    add_floor(&mut world)?;
    for center in [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0], [5.0, 0.5, 0.0]] {
        add_cube(&mut world, center)?;
    }
    step(&mut world, 25)?;
    probe.count("awake at 0.4 s", world.stats().awake_bodies as usize, 3);
    step(&mut world, 50)?;
    probe.count("at 1.25 s", world.stats().awake_bodies as usize, 0);
    add_cube(&mut world, [0.0, 2.6, 0.0])?;
    step(&mut world, 15)?;
    probe.count("woken", world.drain_events().filter(|event| matches!(event.kind, EventKind::Wake(_))).count(), 2);
    Ok(())
}

/// A ball that falls a metre lands after √(2h/g) at √(2gh), and its contact ends when it is thrown up.
fn events(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    add_floor(&mut world)?;
    let ball = sphere(&mut world, 0.5)?.events(true);
    let body = world.add_body(Body::dynamic().at([0.0, 1.5, 0.0]).with(ball))?;
    step(&mut world, 40)?;
    world.body_mut(body)?.set_velocity([0.0, 5.0, 0.0])?;
    step(&mut world, 5)?;
    let mut count = 0;
    for event in world.drain_events() {
        count += 1;
        match event.kind {
            EventKind::ContactBegin(..) => {
                probe.near("begin tick", event.tick as f64, HZ * (2.0 / GRAVITY).sqrt(), 2.0)
            }
            EventKind::Hit(hit) => probe.near("hit speed", hit.speed, (2.0 * GRAVITY).sqrt(), 2.0 * GRAVITY / HZ),
            EventKind::ContactEnd(..) => probe.near("end tick", event.tick as f64, 41.0, 2.0),
            _ => {}
        }
    }
    probe.count("events", count, 3);
    Ok(())
}

/// A ball at 0.1 m a tick reaches a sensor after 0.75 m, is clear of it after 2.25 m, and keeps its speed.
fn sensors(probe: &mut Probe) -> Result<()> {
    let mut world = probe.weightless_world()?;
    let zone = cuboid(&mut world, [1.0; 3])?.sensor(true);
    let ball = sphere(&mut world, 0.25)?;
    world.add_body(Body::fixed().with(zone))?;
    let body = world.add_body(Body::dynamic().at([-1.5, 0.0, 0.0]).velocity([6.0, 0.0, 0.0]).with(ball))?;
    step(&mut world, 30)?;
    let mut count = 0;
    for event in world.drain_events() {
        count += 1;
        match event.kind {
            EventKind::SensorBegin(..) => probe.near("begin tick", event.tick as f64, 7.5, 2.0),
            EventKind::SensorEnd(..) => probe.near("end tick", event.tick as f64, 22.5, 2.0),
            _ => {}
        }
    }
    probe.count("events", count, 2);
    probe.near("speed", velocity(&world, body)?.x, 6.0, 0.001);
    Ok(())
}

/// Eight equal balls land in one tick at 2 to 9 m/s, and the three fastest hits are kept.
fn strongest_hits(probe: &mut Probe) -> Result<()> {
    let mut config = WorldConfig::default().with_gravity([0.0; 3]);
    config.strongest_hits = Some(3);
    let mut world = probe.world_with(config)?;
    add_floor(&mut world)?;
    let ball = sphere(&mut world, 0.5)?.hit_events(Some(1.0));
    for (index, speed) in [5.0, 9.0, 2.0, 7.0, 3.0, 6.0, 8.0, 4.0].into_iter().enumerate() {
        world.add_body(Body::dynamic().at([2.0 * index as f64, 0.5, 0.0]).velocity([0.0, -speed, 0.0]).with(ball))?;
    }
    step(&mut world, 3)?;
    let mut speeds = Vec::new();
    let mut omitted = 0;
    for event in world.drain_events() {
        match event.kind {
            EventKind::Hit(hit) => speeds.push(hit.speed),
            EventKind::HitsOmitted(count) => omitted += count as usize,
            _ => {}
        }
    }
    probe.count("kept", speeds.len(), 3);
    probe.count("omitted", omitted, 5);
    probe.near("sum of their speeds", speeds.iter().sum::<f32>(), 7.0 + 8.0 + 9.0, 0.3);
    Ok(())
}

/// A cube that is filtered from the floor falls g/8 in half a second, and one passes up through a one-way shape.
fn filters(probe: &mut Probe) -> Result<()> {
    let mut world = probe.world()?;
    let floor = add_floor(&mut world)?;
    let cube = cuboid(&mut world, [1.0; 3])?;
    let group = world.add_group("ghosts")?;
    world.set_group_collides(group, false)?;
    world.body_mut(floor)?.set_group(Some(group))?;
    let unfiltered = add_cube(&mut world, [0.0, 0.5, 0.0])?;
    let masked = world.add_body(Body::dynamic().at([2.0, 0.5, 0.0]).with(cube.mask(2)))?;
    let grouped = world.add_body(Body::dynamic().at([4.0, 0.5, 0.0]).group(group).with(cube))?;
    let ignored = add_cube(&mut world, [6.0, 0.5, 0.0])?;
    world.set_pair_ignored(floor, ignored, true)?;
    world.add_body(Body::fixed().at([8.0, 3.5, 0.0]).with(cube.one_way(Some(Vec3::Y))))?;
    let jumper = world.add_body(Body::dynamic().at([8.0, 2.0, 0.0]).velocity([0.0, 10.0, 0.0]).with(cube))?;
    step(&mut world, 30)?;
    probe.near("y unfiltered", position(&world, unfiltered)?.y, 0.5, SLOP);
    for (quantity, body) in [("masked", masked), ("grouped", grouped), ("ignored", ignored)] {
        probe.near(quantity, position(&world, body)?.y, 0.5 - GRAVITY / 8.0, 0.02);
    }
    probe.near("one-way", position(&world, jumper)?.y, 2.0 + 5.0 - GRAVITY / 8.0, 0.02);
    Ok(())
}
