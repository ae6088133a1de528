//! Tables grow before they are full, and give their memory back on request.

use crate::every_feature;
use crate::support::*;

#[test]
fn a_landing_pile_that_reserved_nothing_grows_without_a_stall() {
    const SIDE: u32 = 8;
    const LAYERS: u32 = 16;
    let mut world = grounded(config().with_mirror(false));
    let wall = world.shape_of(Geometry::cuboid([20.0, 60.0, 20.0]));
    for outward in [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z] {
        world.add(Body::fixed().at(16.75 * outward).with(wall));
    }
    let cube = world.cube().events(true);
    let mut rng = fastrand::Rng::with_seed(3);
    for index in 0..SIDE * SIDE * LAYERS {
        let layer = index / (SIDE * SIDE);
        // Every other layer is shifted, so that each box lands on four.
        let across = |row: u32| 1.5 * (f64::from(row) - 3.75 + 0.5 * f64::from(layer % 2));
        let place = [across(index % SIDE), 1.0 + 1.5 * f64::from(layer), across(index / SIDE % SIDE)];
        let tilt = Quat::IDENTITY.slerp(random_rotation(&mut rng), 0.1);
        world.add(Body::dynamic().at(place).rotation(tilt).with(cube));
    }
    world.tick();
    let first_capacity = world.capacity().manifolds;

    // All four ticks are recorded before the first reports, so the counts are as late as they can be.
    let mut stalls = Vec::new();
    for _ in 0..35 {
        let commands = [(); 4].map(|()| world.record());
        world.queue().submit(commands);
        world.wait_for(world.recorded_tick());
        let latest = world.recent_stats().filter(|stats| stats.tick + 4 > world.finished_tick());
        stalls.extend(latest.filter(|stats| stats.stalls > 0).map(|stats| stats.tick));
        drop(world.drain_events());
    }
    assert!(world.stats().manifolds > first_capacity, "the pile has to outgrow its first table");
    assert_eq!(stalls, [0; 0]);
}

#[test]
fn shrinking_gives_back_the_memory_of_a_burst() {
    let mut world = grounded(config());
    let cube = world.add_cube([0.0, 0.5, 0.0]);
    world.run(2);
    let before = world.stats().gpu_bytes;

    // Each of these balls overlaps all the others.
    let ball = world.ball();
    let place = |index: u32| [5.0 + 0.001 * f64::from(index), 5.0, 0.0];
    let burst = world.add_bodies((0..200).map(|index| Body::dynamic().at(place(index)).with(ball))).unwrap();
    world.tick();
    world.remove_bodies(&burst).unwrap();
    world.run(2);
    let grown = world.stats().gpu_bytes;
    assert!(world.capacity().manifolds >= 200 * 199 / 2);

    world.shrink_to_fit().unwrap();
    world.run(2);
    // The slots of the bodies stay, and take well under a tenth of what their hundred manifolds each did.
    assert!(world.stats().gpu_bytes < before + (grown - before) / 10, "{before}, {grown}, {:?}", world.stats());
    assert_near(world.get(cube).position().y, 0.5, 0.005);
}

#[test]
fn shrinking_changes_no_bit_no_event_and_no_recording() {
    let start = || every_feature::under_way(|config| config.hashes = true);
    let [(mut plain, mut plain_player), (mut shrunk, mut shrunk_player)] = [start(), start()];
    shrunk.start_recording().unwrap();
    for input in 0..24 {
        plain_player.edit(&mut plain, input);
        shrunk_player.edit(&mut shrunk, input);
        if input % 3 == 0 {
            shrunk.shrink_to_fit().unwrap();
        }
        plain.step_ahead(2);
        shrunk.step_ahead(2);
    }
    let tick = plain.recorded_tick();
    plain.wait_for(tick);
    shrunk.wait_for(tick);
    assert!((tick - 23..=tick).all(|tick| plain.hash(tick).is_some() && plain.hash(tick) == shrunk.hash(tick)));
    assert!(plain.drain_events().eq(shrunk.drain_events()));

    let recording = shrunk.stop_recording().unwrap().unwrap();
    let mut replay = Replay::new(plain.device(), plain.queue(), recording).unwrap();
    while replay.step().unwrap().is_some() {}
    assert_eq!((replay.first_difference(), replay.world().finished_tick()), (None, tick));
}
