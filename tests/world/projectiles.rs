//! Bodies that end at their first hit.

use crate::breaking::fractured;
use crate::support::*;

fn fire(world: &mut World, on_hit: OnHit, from: [f64; 3], velocity: [f32; 3]) -> BodyId {
    let ball = world.shape_of(Geometry::sphere(0.05)).restitution(0.9);
    let body = Body::dynamic().at(from).velocity(velocity).mass_override(weighing(1.0)).bullet(true);
    world.add(body.with(ball).on_hit(on_hit))
}

/// The other body of each hit.
fn struck_by(events: &[EventKind], projectile: BodyId) -> Vec<BodyId> {
    let pairs =
        events.iter().filter_map(|kind| if let EventKind::Hit(hit) = kind { Some([hit.a, hit.b]) } else { None });
    let pairs = pairs.map(|pair| pair.map(|shape| shape.body.id)).filter(|pair| pair.contains(&projectile));
    pairs.flatten().filter(|&id| id != projectile).collect()
}

#[test]
fn one_that_would_bounce_between_two_walls_strikes_once_with_ticks_in_flight() {
    for (on_hit, speed) in [(OnHit::Remove, 5.0), (OnHit::Remove, 300.0), (OnHit::Stick, 5.0), (OnHit::Stick, 300.0)] {
        let mut world = weightless();
        let cube = world.cube();
        let walls = [1.0, -1.0, 2.0].map(|x| world.add(Body::fixed().at([x, 0.0, 0.0]).with(cube)));
        let shot = fire(&mut world, on_hit, [0.0; 3], [speed, 0.0, 0.0]);
        for _ in 0..30 {
            world.step_ahead(6);
        }
        world.wait_for(30);
        let events = world.events();
        assert_eq!(struck_by(&events, shot), [walls[0]], "{on_hit:?} at {speed}");
        let is_removed = events.iter().any(|kind| matches!(kind, EventKind::Removed(body) if body.id == shot));
        assert_eq!((is_removed, world.contains_body(shot)), (on_hit == OnHit::Remove, on_hit == OnHit::Stick));
        if on_hit == OnHit::Stick {
            assert_eq!(world.get(shot).is_stuck(), Ok(true));
            assert_close(world.get(shot).position(), [0.45, 0.0, 0.0], 0.02);
        }
    }
}

#[test]
fn one_that_meets_two_bodies_in_one_tick_strikes_only_one() {
    let mut world = weightless();
    let cubes = [-0.52, 0.52].map(|z| world.add_cube([2.0, 0.0, z]));
    let shot = fire(&mut world, OnHit::Remove, [0.0; 3], [50.0, 0.0, 0.0]);
    while world.contains_body(shot) && world.finished_tick() < 6 {
        world.tick();
    }
    let [struck] = struck_by(&world.events(), shot)[..] else { panic!("it strikes once") };
    for cube in cubes {
        assert_eq!(world.get(cube).velocity().x > 0.01, cube == struck);
    }
}

#[test]
fn an_arrow_hands_over_its_momentum_follows_its_target_and_goes_with_it() {
    let mut world = weightless();
    let cube = world.cube().density(99.0);
    let target = world.add(Body::dynamic().with(cube));
    let arrow = fire(&mut world, OnHit::Stick, [-3.0, 0.3, 0.0], [100.0, 0.0, 0.0]);
    for _ in 0..40 {
        world.tick();
        if world.get(arrow).is_stuck().unwrap() {
            let within = world.get(target).pose().unwrap().inverse() * world.get(arrow).position();
            assert_close(within, [-0.55, 0.3, 0.0], 0.02);
        }
    }
    assert_close(world.get(target).velocity(), [1.0, 0.0, 0.0], 0.02);
    assert_near(world.get(target).angular_velocity().z, -30.0 / 16.5, 0.08);
    world.remove_body(target).unwrap();
    world.run(2);
    assert_eq!(world.body_count(), 0);
}

#[test]
fn one_that_falls_sticks_in_a_mesh_lets_the_world_sleep_and_can_be_shot_again() {
    let mut world = world_with(sleepy());
    crate::terrain::add_mesh(&mut world, &crate::terrain::flat(10, 1.0));
    let arrow = fire(&mut world, OnHit::Stick, [0.0, 0.5, 0.0], [3.0, 0.0, 0.0]);
    for _ in 0..2 {
        world.run(60);
        assert_close(world.get(arrow).position(), [0.9, 0.05, 0.0], 0.05);
        assert_eq!((struck_by(&world.events(), arrow).len(), world.stats().awake_bodies), (1, 0));
        world.edit(arrow).set_position([0.0, 0.5, 0.0]).unwrap();
        world.edit(arrow).set_velocity([3.0, 0.0, 0.0]).unwrap();
    }
}

#[test]
fn one_passes_through_a_sensor_and_breaks_what_it_hits() {
    let mut world = weightless();
    let (sensor, shape) = (world.cube().sensor(true), fractured(&mut world, [0.05, 2.0, 2.0], 60));
    world.add(Body::fixed().at([-2.0, 0.0, 0.0]).with(sensor));
    let pane = world.add(Body::fixed().with(shape).breakable(Breakable::new(2e4)));
    let shot = fire(&mut world, OnHit::Remove, [-4.0, 0.0, 0.0], [100.0, 0.0, 0.0]);
    world.run(6);
    assert!(world.get(pane).is_broken() && !world.contains_body(shot));
    assert_eq!(struck_by(&world.events(), shot), [pane]);
}

#[test]
fn one_of_several_shapes_raises_one_hit() {
    let mut world = weightless();
    let (target, tip) = (world.add_cube([2.0, 0.0, 0.0]), world.shape_of(Geometry::sphere(0.05)));
    let fork = Body::dynamic().velocity([30.0, 0.0, 0.0]).with(tip.at([0.0, 0.1, 0.0])).with(tip.at([0.0, -0.1, 0.0]));
    let shot = world.add(fork.on_hit(OnHit::Remove));
    world.run(6);
    assert_eq!(struck_by(&world.events(), shot), [target]);
}

#[test]
fn an_arrow_in_a_body_that_breaks_stays_with_its_piece() {
    let mut world = weightless();
    let shape = crate::breaking::row(&mut world, 3, Vec3::Y);
    let post = world.add(Body::fixed().with(shape).breakable(Breakable::new(6e4)));
    let arrows = [0.0, 2.0].map(|y| fire(&mut world, OnHit::Stick, [-1.0, y, 0.2], [20.0, 0.0, 0.0]));
    world.run(5);
    let top = crate::breaking::pieces(&world, post)[2];
    world.edit(top).apply_impulse([0.0, 5000.0, 0.0]).unwrap();
    world.run(15);
    assert!(world.get(top).position().y > 2.8);
    assert_close(world.get(arrows[0]).position(), [-0.55, 0.0, 0.2], 0.02);
    assert_close(world.get(arrows[1]).position() - world.get(top).position(), [-0.55, 0.0, 0.2], 0.02);
    world.remove_body(top).unwrap();
    world.run(3);
    assert_eq!(arrows.map(|id| world.contains_body(id)), [true, false]);
}
