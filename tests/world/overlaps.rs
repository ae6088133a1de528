//! Bodies that are put into each other, or squeezed.

use crate::support::*;

/// The fastest push-out that the architecture page gives.
const PUSH_SPEED: f64 = 3.0;

/// Runs ticks, and returns the highest speed of any of the bodies past `drift`: as reported, or as it really moved.
fn top_speed_over(world: &mut World, ids: &[BodyId], ticks: u32, drift: Vec3) -> f64 {
    let mut top = 0.0_f64;
    for _ in 0..ticks {
        let places: Vec<_> = ids.iter().map(|&id| world.get(id).position()).collect();
        world.tick();
        for (&id, place) in ids.iter().zip(places) {
            let body = world.get(id);
            for velocity in [body.velocity().as_dvec3(), (body.position() - place) / f64::from(DT)] {
                top = top.max(velocity.distance(drift.as_dvec3()));
            }
        }
    }
    top
}

fn closest_distance(world: &World, ids: &[BodyId]) -> f64 {
    let mut closest = f64::MAX;
    for (index, &a) in ids.iter().enumerate() {
        for &b in &ids[..index] {
            closest = closest.min(world.get(a).position().distance(world.get(b).position()));
        }
    }
    closest
}

#[test]
fn any_number_of_bodies_at_one_point_part_within_the_push_out_speed() {
    let mut rng = fastrand::Rng::with_seed(4);
    // They also travel, for the limit is on the push and not on the speed.
    let drift = Vec3::new(0.0, 20.0, 0.0);
    let mut world = weightless();
    let cube = world.cube();
    let mut clusters = Vec::new();
    for (row, (count, is_turned)) in (0..).zip([(2, false), (10, false), (50, true), (50, false)]) {
        let mut cluster = Vec::new();
        for _ in 0..count {
            let rotation = if is_turned { random_rotation(&mut rng) } else { Quat::IDENTITY };
            let body = Body::dynamic().at([0.0, 0.0, f64::from(40 * row)]).rotation(rotation).velocity(drift);
            cluster.push(world.add(body.with(cube)));
        }
        clusters.push(cluster);
    }
    let top = top_speed_over(&mut world, &clusters.concat(), 150, drift);
    assert!(top < 1.05 * PUSH_SPEED, "{top} m/s");
    // The fifty that are square form one line, whose ends have 25 m to go.
    for cluster in &clusters[..3] {
        assert!(closest_distance(&world, cluster) > 0.98);
    }
}

#[test]
fn a_long_line_of_overlaps_does_not_add_up_its_pushes() {
    let mut world = weightless();
    let cube = world.cube();
    let ids = world.add_bodies((0..60).map(|i| Body::dynamic().at([0.9 * f64::from(i), 0.0, 0.0]).with(cube))).unwrap();
    // Its ends have 3 m to go, which takes at least a second.
    let top = top_speed_over(&mut world, &ids, 150, Vec3::ZERO);
    assert!(top < 1.05 * PUSH_SPEED, "{top} m/s");
    assert!(closest_distance(&world, &ids) > 0.99);
}

#[test]
fn bodies_that_are_teleported_into_their_neighbours_part_as_gently() {
    let mut world = weightless();
    let ids: Vec<_> = (0..30).map(|i| world.add_cube([f64::from(i), 0.0, 0.0])).collect();
    world.run(2);
    for (i, &id) in (0..).zip(&ids) {
        world.edit(id).set_position([0.7 * f64::from(i), 0.0, 0.0]).unwrap();
    }
    world.tick();
    let top = top_speed_over(&mut world, &ids, 40, Vec3::ZERO);
    assert!(top < 1.05 * PUSH_SPEED, "{top} m/s");
}

#[test]
fn a_crowd_that_parts_on_a_floor_is_not_pushed_into_it() {
    let mut world = grounded(config());
    let place = |i: i32| [0.7 * f64::from(i % 4), 0.5 + 0.7 * f64::from(i / 16), 0.7 * f64::from(i / 4 % 4)];
    let ids: Vec<_> = (0..64).map(|i| world.add_cube(place(i))).collect();
    let heights = world.sample(90, |world| ids.iter().map(|&id| world.get(id).position().y).fold(f64::MAX, f64::min));
    // A push-out covers 5 cm in a tick.
    assert!(heights.iter().all(|&height| height > 0.45), "{heights:?}");
    assert!(closest_distance(&world, &ids) > 0.98);
}

#[test]
fn a_push_out_goes_on_through_snapshots_with_the_same_bits() {
    let [mut straight, mut restored] = [(); 2].map(|()| {
        let mut world = grounded(config());
        for i in 0..20 {
            world.add_cube([0.3 * f64::from(i), 0.5, 0.0]);
        }
        world
    });
    for _ in 0..10 {
        let snapshot = Snapshot::from_bytes(&restored.snapshot().unwrap().to_bytes()).unwrap();
        restored.restore(&snapshot).unwrap();
        straight.run(2);
        restored.run(2);
        assert_eq!(straight.bits(), restored.bits());
    }
}

#[test]
fn a_press_shoots_nothing_out() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut world = grounded(config());
    let mut shapes = assortment(&mut world, 0.5).to_vec();
    shapes.push(world.shape_of(prism(0.27, 0.5, 8)));
    shapes.push(world.shape_of(prism(0.25, 0.5, 16)));
    let plate = world.shape_of(Geometry::cuboid([12.0, 1.0, 3.0]));
    let mut ids = Vec::new();
    let mut presses = Vec::new();
    // Rough bodies and slippery ones, and in one layer or two.
    for (z, friction, layers) in [(0.0, 0.6, 1), (10.0, 0.0, 1), (20.0, 0.6, 2)] {
        for (column, shape) in (0..).zip(&shapes) {
            for layer in 0..layers {
                let place = [1.5 * f64::from(column - 3), 0.25 + 0.5 * f64::from(layer), z + 0.02 * rng.f64()];
                let body = Body::dynamic().at(place).rotation(Quat::from_rotation_y(7.0 * rng.f32()));
                ids.push(world.add(body.with(shape.friction(friction))));
            }
        }
        // In 50 ticks it comes down to 30% of their height.
        let speed = 0.42 * layers as f32;
        let press = Body::kinematic().at([0.0, 0.5 + 0.5 * f64::from(layers), z]);
        presses.push((world.add(press.with(plate)), speed));
    }
    let mut top = 0.0_f64;
    for (direction, ticks) in [(-1.0, 50), (0.0, 40), (1.0, 50)] {
        for &(press, speed) in &presses {
            world.edit(press).set_velocity([0.0, direction * speed, 0.0]).unwrap();
        }
        top = top.max(top_speed_over(&mut world, &ids, ticks, Vec3::ZERO));
    }
    // A body may leave at the push-out speed, and then fall by the height of the press.
    let fastest = (PUSH_SPEED.powi(2) + 2.0 * f64::from(G)).sqrt();
    assert!(top < fastest, "{top} m/s");
    assert!(ids.iter().all(|&id| world.get(id).position().y > 0.1));
}

#[test]
fn a_squeezed_body_keeps_up_with_a_press_that_travels() {
    let mut world = world_with(config());
    let plate = world.shape_of(Geometry::cuboid([4.0, 1.0, 4.0]));
    let cube = world.cube();
    for y in [-0.9, 0.9] {
        world.add(Body::kinematic().at([0.0, y, 0.0]).velocity([8.0, 0.0, 0.0]).with(plate));
    }
    let id = world.add(Body::dynamic().with(cube));
    world.run(20);
    assert_near(world.get(id).velocity().x, 8.0, 0.05);
}

#[test]
fn a_sunk_body_keeps_up_with_a_plough_that_has_more_contacts_than_there_are_colours() {
    let mut world = grounded(config());
    let cube = world.cube().friction(0.0);
    let blade = world.shape_of(Geometry::cuboid([1.0, 0.5, 64.0])).density(1e6);
    world.add(Body::dynamic().at([-1.0, 0.6, 30.0]).velocity([10.0, 0.0, 0.0]).with(blade));
    let sunk = |i: i32| Body::dynamic().at([0.0, 0.46, 2.0 * f64::from(i)]).lock_rotation(Axes::ALL).with(cube);
    let ids = world.add_bodies((0..30).map(sunk)).unwrap();
    world.tick();
    assert!(world.stats().uncolored > 0);
    for id in ids {
        assert!(world.get(id).velocity().x > 9.0, "{}", world.get(id).velocity());
    }
}

#[test]
fn a_sunk_body_takes_all_of_its_own_thrust() {
    let mut world = grounded(config().with_gravity(Vec3::ZERO));
    let cube = world.cube().friction(0.0);
    let id = world.add(Body::dynamic().at([0.0, 0.4, 0.0]).velocity([20.0, 0.0, 0.0]).with(cube));
    world.edit(id).apply_force([1.2e5, 0.0, 0.0]).unwrap();
    world.tick();
    assert_near(world.get(id).velocity().x, 22.0, 0.05);
}

#[test]
fn capsules_side_by_side_part_without_speed_whichever_end_is_inside() {
    let mut world = world_with(config().with_gravity(Vec3::ZERO));
    let capsule = world.shape_of(Geometry::capsule(-Vec3::Y, Vec3::Y, 0.2));
    let mut ids = Vec::new();
    // One end of each pair overlaps by 8 cm, and the other just touches.
    for (z, tilt) in [(0.0, 0.04), (5.0, -0.04)] {
        ids.push(world.add(Body::dynamic().at([0.0, 0.0, z]).with(capsule)));
        ids.push(world.add(Body::dynamic().at([0.36, 0.0, z]).rotation(Quat::from_rotation_z(tilt)).with(capsule)));
    }
    world.run(30);
    for body in ids.into_iter().map(|id| world.get(id)) {
        assert!(body.velocity().length() < 1e-3 && body.angular_velocity().length() < 1e-3, "{body:?}");
    }
}
