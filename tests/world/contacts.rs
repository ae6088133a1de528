//! Materials and impacts, against closed-form physics.

use crate::support::*;

#[test]
fn every_shape_comes_to_rest_at_its_own_height() {
    let mut world = grounded(config());
    let shapes = assortment(&mut world, 1.0);
    let rounded_hull = world.shape_of(prism(0.5, 0.4, 5).rounded(0.1));
    let cases = shapes.into_iter().chain([rounded_hull]).zip([0.5, 0.4, 0.25, 0.3, 0.4, 0.3]);
    let ids: Vec<_> = (0..)
        .zip(cases)
        .map(|(i, (shape, y))| (world.add(Body::dynamic().at([f64::from(3 * i), 1.0, 0.0]).with(shape)), y))
        .collect();
    world.run(120);
    for (id, height) in ids {
        assert_near(world.get(id).position().y, height, 1e-3);
    }
    assert!(world.top_speed() < 1e-3);
    assert_eq!((world.stats().contacts, world.stats().awake_bodies), (6, 6));
}

#[test]
fn a_slab_slides_as_far_as_the_mean_friction_lets_it() {
    let mut world = grounded(config());
    let slab = world.shape_of(Geometry::cuboid([2.0, 0.2, 0.5])).friction(0.15);
    let id = world.add(Body::dynamic().at([0.0, 0.1, 0.0]).velocity([3.0, 0.0, 4.0]).with(slab));
    world.run(120);
    // The square root of 0.6 * 0.15 is 0.3, so it stops in 25 / 6 m.
    assert_close(world.get(id).position(), [2.5, 0.1, 10.0 / 3.0], 0.03);
}

#[test]
fn a_spinning_box_is_stopped_by_the_friction_at_its_corners() {
    let mut world = grounded(config());
    let cube = world.cube();
    let id = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).angular_velocity([0.0, 10.0, 0.0]).with(cube));
    world.run(15);
    assert_near(world.get(id).angular_velocity().y, 10.0 - 0.25 * 0.6 * G * 0.5_f32.sqrt() * 6.0, 0.1);
}

#[test]
fn rolling_resistance_slows_a_ball_and_nothing_else_does() {
    let mut world = grounded(config());
    let ball = world.ball();
    let mut roll = |z, shape| {
        world.add(
            Body::dynamic().at([0.0, 0.5, z]).velocity([3.0, 0.0, 0.0]).angular_velocity([0.0, 0.0, -6.0]).with(shape),
        )
    };
    let free = roll(0.0, ball);
    let resisted = roll(3.0, ball.rolling_resistance(0.14));
    world.run(120);
    assert_near(world.get(free).velocity().x, 3.0, 0.005);
    // A solid ball slows at the resistance times g, over 1.4.
    assert_near(world.get(resisted).velocity().x, 1.0, 0.02);
    world.run(90);
    assert_near(world.get(resisted).velocity().x, 0.0, 1e-4);
}

#[test]
fn a_ball_and_a_flat_box_rebound_by_their_restitution() {
    for is_ball in [true, false] {
        let mut world = grounded(config());
        let shape = if is_ball { world.ball() } else { world.cube() };
        let id = world.add(Body::dynamic().at([0.0, 3.5, 0.0]).with(shape.restitution(0.7)));
        world.run(50);
        let peak = world.sample(60, |world| world.get(id).position().y).into_iter().fold(0.0, f64::max);
        assert_near(peak - 0.5, 3.0 * 0.49, 0.04);
        assert!(world.get(id).angular_velocity().length() < 0.02);
    }
}

#[test]
fn unequal_balls_collide_elastically() {
    let mut world = weightless();
    let ball = world.ball().restitution(1.0);
    let light = world.add(Body::dynamic().velocity([8.0, 0.0, 0.0]).with(ball));
    let heavy = world.add(Body::dynamic().at([3.0, 0.0, 0.0]).with(ball.density(3000.0)));
    world.run(30);
    assert_close(world.get(light).velocity(), [-4.0, 0.0, 0.0], 1e-3);
    assert_close(world.get(heavy).velocity(), [4.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_speculative_contact_stops_a_fast_body_at_the_surface() {
    let mut world = grounded(config());
    let shapes = assortment(&mut world, 1.0);
    let falling =
        |i: i32, shape| Body::dynamic().at([f64::from(3 * i), 4.3, 0.0]).velocity([0.0, -60.0, 0.0]).with(shape);
    let ids = world.add_bodies((0..).zip(shapes).map(|(i, shape)| falling(i, shape))).unwrap();
    for _ in 0..10 {
        world.tick();
        for (&id, height) in ids.iter().zip([0.5, 0.4, 0.25, 0.3, 0.4]) {
            assert!(world.get(id).position().y > height - 0.02, "{:?}", world.get(id));
        }
    }
}

#[test]
fn a_fast_near_miss_is_not_deflected() {
    let mut world = weightless();
    let cube = world.cube();
    let ball = world.ball();
    world.add(Body::fixed().with(cube));
    let ids = [(ball, 1.03), (cube, -1.03)]
        .map(|(shape, y)| world.add(Body::dynamic().at([-5.3, y, 0.0]).velocity([90.0, 0.0, 0.0]).with(shape)));
    world.run(8);
    for id in ids {
        assert_close(world.get(id).velocity(), [90.0, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_crowded_body_conserves_momentum_with_those_that_strike_it() {
    let mut world = weightless();
    let plate = world.shape_of(Geometry::cuboid([0.5, 12.0, 12.0]));
    let ball = world.ball();
    let plate = world.add(Body::dynamic().with(plate));
    let striker = |i: i32| Body::dynamic().at([-1.0, f64::from(i % 10) * 1.1 - 4.95, f64::from(i / 10) * 1.1 - 4.95]);
    world.add_bodies((0..100).map(|i| striker(i).velocity([2.0, 0.0, 0.0]).with(ball))).unwrap();
    let momentum = |world: &World| {
        world
            .bodies()
            .map(|body| Seen(body).velocity().as_dvec3() * f64::from(body.mass_properties().mass))
            .sum::<DVec3>()
    };
    let before = momentum(&world);
    let uncolored = world.sample(30, |world| world.stats().uncolored).into_iter().max();
    assert!(uncolored > Some(80));
    assert_close(momentum(&world), before.into(), 1e-4 * before.x);
    assert_near(world.get(plate).velocity().x, before.x / (72_000.0 + 0.5 * before.x), 0.03);
}

#[test]
fn a_body_of_hundreds_of_shapes_stands_on_them_all() {
    let mut world = grounded(config());
    let cube = world.cube();
    let raft = (0..400).fold(Body::dynamic().at([0.0, 0.6, 0.0]), |body, i| {
        body.with(cube.at([(i % 20) as f32, 0.0, (i / 20) as f32]))
    });
    let id = world.add(raft);
    world.run(120);
    assert_close(world.get(id).position(), [0.0, 0.5, 0.0], 0.002);
    assert_eq!(world.stats().contacts, 400);
    assert!(world.top_speed() < 1e-3);
}
