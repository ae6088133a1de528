//! No bounce adds energy.

use crate::support::*;

/// Kinetic energy, and potential energy above y = 0.
fn energy(world: &World, id: BodyId) -> f32 {
    let body = world.get(id);
    let MassProperties { mass, center, inertia, .. } = body.mass_properties();
    let spin = body.rotation().inverse() * body.angular_velocity();
    let height = body.pose().unwrap().transform_point(center).y as f32;
    0.5 * mass * body.velocity().length_squared() + 0.5 * spin.dot(inertia * spin)
        - mass * world.config().gravity.y * height
}

/// A square raft of half-metre cubes, each of which has a manifold of its own.
fn raft(world: &mut World, side: u32) -> Vec<Shape> {
    let cube = world.shape_of(Geometry::cuboid([0.5; 3]));
    let offset = |index: u32| 0.5 * index as f32 - 0.25 * (side - 1) as f32;
    (0..side * side).map(|index| cube.at([offset(index % side), 0.0, offset(index / side)])).collect()
}

fn elastic(shapes: &[Shape], friction: f32) -> Body {
    shapes.iter().fold(Body::dynamic(), |body, shape| body.with(shape.restitution(1.0).friction(friction)))
}

#[test]
fn no_shape_gains_energy_from_a_bounce_at_any_tilt() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut world = grounded(config());
    let ball = world.ball();
    let kinds = [
        vec![world.cube()],
        vec![world.shape_of(Geometry::cuboid([2.0, 0.2, 1.0]))],
        vec![world.shape_of(prism(0.6, 0.5, 7))],
        vec![world.shape_of(Geometry::capsule(-Vec3::X, Vec3::X, 0.3))],
        vec![ball.at([-1.0, 0.0, 0.0]), ball.at([1.0, 0.0, 0.0])],
        raft(&mut world, 2),
        raft(&mut world, 4),
    ];
    let mut ids = Vec::new();
    for (row, shapes) in (0..).zip(&kinds) {
        for column in 0..16 {
            // From a tenth of a degree to 50 degrees.
            let tilt = (0.1 * 500.0_f32.powf(rng.f32())).to_radians();
            let axis = Quat::from_rotation_y(7.0 * rng.f32()) * Vec3::X;
            let place = [f64::from(8 * column - 60), 2.5 + rng.f64(), f64::from(8 * row - 24)];
            let body = elastic(shapes, [0.0, 0.6][column as usize % 2]);
            ids.push(world.add(body.at(place).rotation(Quat::from_axis_angle(axis, tilt))));
        }
    }
    let first: Vec<_> = ids.iter().map(|&id| energy(&world, id)).collect();
    let mut last = first.clone();
    // No two can meet in this time.
    for tick in 0..80 {
        world.tick();
        for (index, &id) in ids.iter().enumerate() {
            let now = energy(&world, id);
            assert!(
                now - last[index] < 0.002 * first[index],
                "{id} goes from {} to {now} J in tick {tick}",
                last[index]
            );
            last[index] = now;
        }
    }
}

#[test]
fn a_flat_body_gets_its_height_back_on_any_number_of_manifolds() {
    let mut world = grounded(config());
    let mut ids = Vec::new();
    for side in [1, 2, 3, 5] {
        let body = elastic(&raft(&mut world, side), 0.6);
        ids.push(world.add(body.at([f64::from(5 * side), 2.25, 0.0])));
    }
    // It falls 2 m in 38 ticks.
    world.run(76);
    for id in ids {
        assert_near(world.get(id).position().y, 2.25, 0.1);
    }
}

#[test]
fn two_free_boxes_part_with_no_more_energy_than_they_met_with() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut world = weightless();
    let cube = [world.cube()];
    let mut pairs = Vec::new();
    for index in 0..100 {
        let center = Vec3::new((index % 10) as f32, (index / 10) as f32, 0.0) * 10.0;
        pairs.push([-1.0, 1.0].map(|side| {
            let tilt = Quat::IDENTITY.slerp(random_rotation(&mut rng), 0.05 * rng.f32());
            let place = center + Vec3::new(side * (0.7 + 0.1 * rng.f32()), 0.4 * rng.f32(), 0.4 * rng.f32());
            let body = elastic(&cube, [0.0, 0.6][index % 2]);
            world.add(body.at(place).rotation(tilt).velocity([-4.0 * side, 0.0, 0.0]))
        }));
    }
    world.run(15);
    for [a, b] in pairs {
        // Each is a tonne at 4 m/s.
        let total = energy(&world, a) + energy(&world, b);
        assert!(total < 1.005 * 16_000.0, "{a} and {b} have {total} J");
    }
}

#[test]
fn a_bat_gives_a_ball_twice_its_speed_whatever_drives_it() {
    let mut world = weightless();
    let blade = world.shape_of(Geometry::cuboid([6.0, 0.2, 1.0]));
    let ball = world.shape_of(Geometry::sphere(0.1)).restitution(1.0).friction(0.0);
    let mut balls = Vec::new();
    for (z, body_type) in [(0.0, BodyType::Kinematic), (5.0, BodyType::Dynamic)] {
        let bat = Body::new(body_type).at([0.0, 0.0, z]).rotation(Quat::from_rotation_z(-0.1));
        let bat = world.add(bat.angular_velocity([0.0, 0.0, 2.0]).with(blade));
        if body_type == BodyType::Dynamic {
            world.join(Joint::revolute(None, bat, [0.0, 0.0, z], Vec3::Z).motor(2.0, 1e7));
        }
        balls.push(world.add(Body::dynamic().at([2.0, 0.2, z]).with(ball)));
    }
    world.run(8);
    for id in balls {
        assert_near(world.get(id).velocity().length(), 8.0, 0.2);
    }
}
