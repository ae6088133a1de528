//! Fast bodies.

use crate::support::*;
use crate::terrain::*;

fn thin_wall(world: &mut World) -> Shape {
    world.shape_of(Geometry::cuboid([0.01, 20.0, 20.0]))
}

fn pellet(world: &mut World) -> Shape {
    world.shape_of(Geometry::sphere(0.05))
}

fn energy(body: Seen<'_>) -> f32 {
    let mass = body.mass_properties();
    let spin = body.rotation().inverse() * body.angular_velocity();
    0.5 * (mass.mass * body.velocity().length_squared() + spin.dot(mass.inertia * spin))
}

#[test]
fn of_10000_bodies_fired_in_a_closed_thin_mesh_none_escapes_or_gains_energy() {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut world = weightless();
    let walls = mesh_shape(&mut world, &room(60.0, 3, true)).category(2);
    let turn = random_rotation(&mut rng);
    world.add(Body::fixed().rotation(turn).with(walls));
    let mut shapes = [0.1, 0.6].map(|size| every_shape(&mut world, size)).concat();
    shapes.push(world.shape_of(Geometry::cuboid([2.0, 0.04, 0.04])));
    let bodies = (0..10_000).map(|i| {
        // Each starts within a few ticks of a wall, and many near an edge or a corner.
        let place = Vec3::from([(); 3].map(|()| 40.0 * rng.f32() - 20.0));
        let place = (place * 28.5 / place.abs().max_element() * (1.0 + 0.3 * rng.f32()))
            .clamp(Vec3::splat(-28.5), Vec3::splat(28.5));
        let mut vector = |most: f32| random_rotation(&mut rng) * Vec3::X * most * rng.f32();
        let body = Body::dynamic().at(turn * place).velocity(vector(400.0)).angular_velocity(vector(47.0));
        body.rotation(random_rotation(&mut rng))
            .with(shapes[i % shapes.len()].mask(2).restitution(0.5 * (i % 2) as f32))
    });
    let ids = world.add_bodies(bodies).unwrap();
    let before: Vec<_> = ids.iter().map(|&id| energy(world.get(id))).collect();
    for tick in 1..=20 {
        world.tick();
        for (&id, before) in ids.iter().zip(&before) {
            let body = world.get(id);
            let center = body.pose().unwrap().transform_point(body.mass_properties().center).as_vec3();
            assert!((turn.inverse() * center).abs().max_element() < 30.0, "{body:?} is out in tick {tick}");
            assert!(
                energy(body) <= before * 1.001,
                "{body:?} has {} times its energy in tick {tick}",
                energy(body) / before
            );
        }
    }
    assert!(ids.iter().zip(&before).filter(|&(&id, before)| energy(world.get(id)) < 0.95 * before).count() > 5000);
}

#[test]
fn a_swept_hit_hands_over_momentum_bounces_and_raises_its_events() {
    let mut world = weightless();
    let plate = world.shape_of(Geometry::cuboid([0.01, 1.0, 1.0]));
    let pellet = pellet(&mut world);
    let mass = |mass| MassOverride::default().with_mass(mass);
    let shot = world.add(
        Body::dynamic()
            .at([-7.3, 0.0, 0.0])
            .velocity([300.0, 0.0, 0.0])
            .mass_override(mass(1.0))
            .with(pellet.restitution(0.5).events(true)),
    );
    let target = world.add(Body::dynamic().mass_override(mass(4.0)).asleep(true).with(plate));
    world.run(4);
    assert_close(world.get(shot).velocity(), [-60.0, 0.0, 0.0], 0.1);
    assert_close(world.get(target).velocity(), [90.0, 0.0, 0.0], 0.1);
    let [EventKind::ContactBegin(..), EventKind::Hit(hit), EventKind::ContactEnd(..)] = world.events()[..] else {
        panic!("three events")
    };
    assert_close(hit.point, [0.0; 3], 0.02);
    assert_close(Vec3::new(hit.speed, hit.impulse, 0.0), [300.0, 360.0, 0.0], 0.5);
}

#[test]
fn a_near_miss_and_a_fast_slide_lose_no_speed() {
    let mut world = world_with(config());
    add_mesh(&mut world, &flat(30, 8.0));
    let post = mesh_shape(&mut world, &room(1.0, 1, false));
    let cube = world.cube();
    let mut ids = Vec::new();
    for (i, shape) in every_shape(&mut world, 0.2).into_iter().enumerate() {
        let z = 4.0 * i as f64;
        world
            .add_bodies([Body::fixed().at([0.0, 5.0, z]).with(post), Body::fixed().at([20.0, 5.0, z]).with(cube)])
            .unwrap();
        ids.push(world.add(Body::dynamic().at([-10.9, 5.63, z]).gravity_scale(0.0).with(shape)));
        ids.push(world.add(Body::dynamic().at([-100.0, 0.11, z]).with(shape.friction(0.0))));
    }
    world.run(20);
    for &id in ids.iter() {
        world.edit(id).set_velocity([350.0, 0.0, 0.0]).unwrap();
    }
    world.run(30);
    for &id in ids.iter() {
        assert_close(world.get(id).velocity(), [350.0, 0.0, 0.0], 0.05);
    }
}

#[test]
fn the_earliest_impact_wins_and_what_is_behind_it_feels_nothing() {
    for spacing in [0.2, 0.5, 1.5] {
        let mut world = weightless();
        let wall = thin_wall(&mut world);
        let pellet = pellet(&mut world);
        let behind = world.add(Body::dynamic().at([spacing, 0.0, 0.0]).with(pellet));
        world.add(Body::fixed().at([2.0 * spacing, 0.0, 0.0]).with(wall.sensor(true)));
        let first = world.add(Body::fixed().with(wall));
        let shot = world
            .add(Body::dynamic().at([-1.1, 0.0, 0.0]).velocity([390.0, 0.0, 0.0]).with(pellet.hit_events(Some(1.0))));
        world.run(5);
        assert!(matches!(world.events()[..], [EventKind::Hit(hit)] if hit.a.body.id == first));
        assert_close(world.get(shot).position(), [-0.055, 0.0, 0.0], 0.003);
        assert_eq!(world.get(behind).velocity(), Vec3::ZERO);
    }
}

#[test]
fn a_body_that_is_struck_within_a_tick_is_stopped_by_a_wall_and_a_bullet_by_a_dynamic_one_too() {
    for (wall_type, is_bullet) in [(BodyType::Static, false), (BodyType::Kinematic, false), (BodyType::Dynamic, true)] {
        let mut world = weightless();
        let wall = thin_wall(&mut world);
        let pellet = pellet(&mut world);
        let ball = world.ball();
        let wall = world.add(
            Body::new(wall_type)
                .at([0.0, 0.0, 0.6])
                .rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2))
                .with(wall),
        );
        let struck = world.add(Body::dynamic().at([0.0, 0.0, 0.39]).bullet(is_bullet).with(pellet));
        world.add(Body::dynamic().at([-1.0, 0.0, 0.0]).velocity([300.0, 0.0, 0.0]).with(ball));
        for _ in 0..3 {
            world.tick();
            assert!(world.get(struck).position().z < world.get(wall).position().z + 0.01, "{wall_type:?}");
        }
        assert!(world.get(struck).position().x > 0.1);
    }
}

#[test]
fn a_fast_or_spinning_thin_kinematic_shape_strikes_a_sleeper() {
    for start in 0..8 {
        let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
        let pellet = pellet(&mut world);
        let wall = thin_wall(&mut world);
        let blades =
            [world.shape_of(Geometry::cuboid([4.0, 0.5, 0.01])), mesh_shape(&mut world, &flat(1, 1.0).two_sided(true))];
        let blades =
            [blades[0], blades[1].scale([4.0, 1.0, 0.5]).rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2))];
        let ids = [0.0, 30.0, 60.0].map(|y| world.add(Body::dynamic().at([1.5, y, 0.0]).asleep(true).with(pellet)));
        world.run(2);
        let angle = Quat::from_rotation_y(-0.3 - 0.1 * start as f32);
        for (y, blade) in [0.0, 30.0].into_iter().zip(blades) {
            world.add(
                Body::kinematic().at([0.0, y, 0.0]).rotation(angle).angular_velocity([0.0, 45.0, 0.0]).with(blade),
            );
        }
        let sweeper = world
            .add(Body::kinematic().at([-0.4 * f64::from(start), 60.0, 0.0]).velocity([200.0, 0.0, 0.0]).with(wall));
        world.run(3);
        for &id in ids[..2].iter() {
            assert!(world.get(id).velocity().z < -50.0, "{start}: {}", world.get(id).velocity());
        }
        assert!(world.get(ids[2]).position().x > world.get(sweeper).position().x + 0.04);
    }
}

#[test]
fn a_spinning_rod_strikes_a_thin_post() {
    for start in 0..6 {
        let mut world = weightless();
        let rod = world.shape_of(Geometry::cuboid([4.0, 0.04, 0.04]));
        let post = world.shape_of(Geometry::cuboid([0.02, 9.0, 0.02]));
        world.add(Body::fixed().at([1.7, 0.0, 0.0]).with(post));
        let id = world.add(
            Body::dynamic()
                .rotation(Quat::from_rotation_y(-0.2 - 0.1 * start as f32))
                .angular_velocity([0.0, 45.0, 0.0])
                .with(rod),
        );
        world.run(2);
        assert!(world.get(id).velocity().z > 15.0, "{start}: {}", world.get(id).velocity());
    }
}

#[test]
fn a_thin_sensor_sees_what_crosses_it_within_a_tick_whichever_moves() {
    let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
    let gate = thin_wall(&mut world).sensor(true);
    let pellet = pellet(&mut world);
    let blade = world.shape_of(Geometry::cuboid([4.0, 0.5, 0.01])).sensor(true);
    world.add(Body::fixed().with(gate));
    world.add(Body::dynamic().at([-7.7, 0.0, 0.0]).velocity([300.0, 0.0, 0.0]).with(pellet));
    world.add(Body::dynamic().at([-7.7, 10.2, 0.0]).velocity([300.0, 0.0, 0.0]).with(pellet));
    world.add(Body::kinematic().at([-7.7, 50.0, 0.0]).velocity([300.0, 0.0, 0.0]).with(gate));
    world.add(
        Body::kinematic()
            .at([-1.5, 90.0, 0.0])
            .rotation(Quat::from_rotation_y(-1.0))
            .angular_velocity([0.0, 40.0, 0.0])
            .with(blade),
    );
    world.add_bodies([50.0, 90.0].map(|y| Body::dynamic().at([0.0, y, 0.0]).asleep(true).with(pellet))).unwrap();
    world.run(5);
    let events = world.events();
    let visitors = |begins| {
        let visitor = |kind: &EventKind| match *kind {
            EventKind::SensorBegin(_, b) if begins => Some(b.body.id.index()),
            EventKind::SensorEnd(_, b) if !begins => Some(b.body.id.index()),
            _ => None,
        };
        events.iter().filter_map(visitor).collect::<Vec<_>>()
    };
    assert_eq!((visitors(true), visitors(false)), (vec![1, 5, 6], vec![1, 5, 6]));
}

#[test]
fn a_squeezed_body_never_leaves_through_the_floor() {
    for (is_mesh, press_type) in [(true, BodyType::Dynamic), (false, BodyType::Dynamic), (true, BodyType::Kinematic)] {
        let mut world = world_with(config());
        let floor =
            if is_mesh { Geometry::mesh(&flat(20, 1.0)).unwrap() } else { Geometry::cuboid([20.0, 0.002, 20.0]) };
        let floor = world.shape_of(floor);
        let press = world.shape_of(Geometry::cuboid([9.0, 2.0, 9.0]));
        world.add(Body::fixed().with(floor));
        let shapes = every_shape(&mut world, 0.2);
        let ids = world
            .add_bodies(
                (0..7).map(|i| Body::dynamic().at([0.5 * i as f64 - 1.5, 0.11, 0.0]).with(shapes[i].density(10.0))),
            )
            .unwrap();
        world.add(Body::new(press_type).at([0.0, 1.3, 0.0]).velocity([0.0, -1.0, 0.0]).with(press.density(20_000.0)));
        for _ in 0..60 {
            world.tick();
            for body in ids.iter().map(|&id| world.get(id)) {
                assert!(
                    body.pose().unwrap().transform_point(body.mass_properties().center).y > 0.0,
                    "{body:?} under a {press_type:?}"
                );
            }
        }
    }
}
