//! Bodies that are slow but out of balance stay awake, and those at rest fall asleep.

use crate::support::*;

fn add_pendulum(world: &mut World, z: f64, degrees: f32, gravity_scale: f32) -> BodyId {
    let bob = world.shape_of(Geometry::sphere(0.1));
    let pivot = DVec3::new(0.0, 10.0, z);
    let start = pivot + (Quat::from_rotation_z(degrees.to_radians()) * Vec3::NEG_Y * 4.0).as_dvec3();
    let id = world.add(Body::dynamic().at(start).gravity_scale(gravity_scale).with(bob));
    world.join(Joint::spherical(None, id, pivot));
    id
}

/// It rolls up the slope at a speed that takes it a second to lose.
fn add_ball_on_slope(world: &mut World, z: f64, degrees: f32, gravity_scale: f32) -> BodyId {
    let slab = world.shape_of(Geometry::cuboid([40.0, 1.0, 2.0]));
    let ball = world.shape_of(Geometry::sphere(0.25));
    let tilt = Quat::from_rotation_z(degrees.to_radians());
    let origin = DVec3::new(0.0, 5.0, z);
    world.add(Body::fixed().at(origin - (tilt * Vec3::Y * 0.5).as_dvec3()).rotation(tilt).with(slab));
    let speed = 5.0 / 7.0 * G * gravity_scale * degrees.to_radians().sin();
    let body = Body::dynamic().at(origin + (tilt * Vec3::Y * 0.25).as_dvec3()).gravity_scale(gravity_scale);
    world.add(body.velocity(tilt * Vec3::X * speed).angular_velocity(Vec3::NEG_Z * speed / 0.25).with(ball))
}

fn add_leaning_pole(world: &mut World, z: f64, degrees: f32, gravity_scale: f32) -> BodyId {
    let pole = world.shape_of(Geometry::capsule([0.0, -2.0, 0.0], [0.0, 2.0, 0.0], 0.05));
    let tilt = Quat::from_rotation_z(degrees.to_radians());
    let center = DVec3::new(0.0, 0.05, z) + (tilt * Vec3::Y * 2.0).as_dvec3();
    world.add(Body::dynamic().at(center).rotation(tilt).gravity_scale(gravity_scale).with(pole))
}

#[test]
fn nothing_sleeps_while_gravity_is_turning_it_round_or_tipping_it_over() {
    for hertz in [60, 20, 144] {
        let mut config = sleepy();
        config.rate = TickRate::hz(hertz.into());
        let mut world = grounded(config);
        let mut ids = Vec::new();
        for gravity_scale in [1.0, 0.16, 0.03] {
            for degrees in [0.3, 1.0, 4.0] {
                let z = 9.0 * ids.len() as f64 / 3.0 - 40.0;
                // Each pendulum is over the threshold at the bottom of its swing.
                ids.push(add_pendulum(&mut world, z, 3.0 + degrees, gravity_scale));
                ids.push(add_ball_on_slope(&mut world, z + 3.0, degrees, gravity_scale));
                ids.push(add_leaning_pole(&mut world, z + 6.0, degrees / 4.0, gravity_scale));
            }
        }
        // The first pole to fall is still falling then.
        world.run(5 * hertz / 2);
        let slept = Vec::from_iter((0..ids.len()).filter(|&index| world.get(ids[index]).is_asleep()));
        assert!(slept.is_empty(), "at {hertz} Hz: {slept:?}");
    }
}

#[test]
fn a_pendulum_that_is_always_under_the_threshold_sleeps_at_the_bottom_of_its_swing() {
    let mut world = world_with(sleepy());
    let id = add_pendulum(&mut world, 0.0, 0.4, 1.0);
    let amplitude = world.get(id).position().x;
    world.run(120);
    // It takes up to two looks, of 8 ticks each, to see that it has stopped gaining speed: 0.42 rad of its cycle.
    assert!(world.get(id).is_asleep());
    assert_near(world.get(id).position().x / amplitude, 0.0, 0.42_f64.sin());
}

#[test]
fn what_rests_or_coasts_or_is_only_slowed_by_damping_sleeps_after_half_a_second() {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let ball = world.ball();
    for level in 0..5 {
        world.add(Body::dynamic().at([0.0, 0.5 + f64::from(level), 0.0]).with(cube));
    }
    let chain = Rope::new([[5.0, 9.0, 0.0], [5.0, 4.0, 0.0]]).ends(End::Pinned, End::Free);
    world.add_rope("chain", &chain).unwrap();
    let adrift = |x| Body::dynamic().at([x, 5.0, 0.0]).gravity_scale(0.0).velocity([0.0, 0.0, 0.04]).with(ball);
    world.add_bodies([adrift(10.0), adrift(15.0).linear_damping(0.5), adrift(20.0).linear_damping(5.0)]).unwrap();
    // The chain bounces for a few ticks as it takes up its weight, and islands are looked for in every eighth.
    world.run(48);
    assert_eq!(world.stats().awake_bodies, 0);
}

#[test]
fn a_snapshot_or_a_rollback_keeps_the_tick_in_which_a_slow_body_sleeps() {
    let mut config = sleepy();
    config.rollback_ticks = 64;
    let mut world = world_with(config);
    let id = add_pendulum(&mut world, 0.0, 0.4, 1.0);
    let finish = |world: &mut World| {
        while !world.get(id).is_asleep() {
            assert!(world.tick() < 120);
        }
        (world.finished_tick(), world.bits())
    };
    world.run(50);
    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    let straight = finish(&mut world);
    world.rollback(50).unwrap();
    assert_eq!(finish(&mut world), straight);
    world.restore(&snapshot).unwrap();
    assert_eq!(finish(&mut world), straight);
}
