//! Characters with a mass, and what every character has beyond walking.

use std::time::Duration;

use crate::support::*;
use crate::terrain::*;

const MASSES: [Option<f32>; 2] = [None, Some(80.0)];

pub fn character(world: &mut World, mass: Option<f32>, at: [f64; 3]) -> Character {
    let mut config = CharacterConfig::default();
    config.mass = mass;
    Character::new(world, config, at).unwrap()
}

/// It weighs 80 kg, and pushes with 800 N.
fn walker(world: &mut World, at: [f64; 3]) -> Character {
    character(world, Some(80.0), at)
}

/// Where its body is after each tick.
fn walk(world: &mut World, hero: &mut Character, velocity: [f32; 3], ticks: usize) -> Vec<DVec3> {
    let step = |_| {
        hero.step(world, velocity).unwrap();
        world.tick();
        world.get(hero.body()).position()
    };
    (0..ticks).map(step).collect()
}

#[test]
fn it_speeds_up_by_its_strength_keeps_its_pace_stops_and_sleeps() {
    let mut world = grounded(sleepy());
    let mut hero = walker(&mut world, [0.0; 3]);
    walk(&mut world, &mut hero, [0.0; 3], 10);
    walk(&mut world, &mut hero, [4.0, 0.0, 0.0], 12);
    assert_close(world.get(hero.body()).velocity(), [2.0, 0.0, 0.0], 0.05);
    let path = walk(&mut world, &mut hero, [4.0, 0.0, 0.0], 100);
    assert_close(path[99] - path[39], [4.0, 0.0, 0.0], 0.01);
    assert_close(walk(&mut world, &mut hero, [0.0; 3], 90)[89] - path[99], [0.8, 0.0, 0.0], 0.03);
    assert!(world.get(hero.body()).is_asleep() && hero.ground().is_some());
}

#[test]
fn it_takes_stairs_and_slopes_both_ways_but_no_wall_or_steep_slope() {
    let ramp = |degrees: f32| extruded(&[[-20.0, 0.0], [0.0, 0.0], [9.0, 9.0 * degrees.to_radians().tan()]], 20.0);
    let cases = [(stairs(8, 0.3, 0.2), 1.6), (ramp(40.0), 2.7), (ramp(58.0), 0.0), (stairs(1, 1.0, 0.45), 0.0)];
    for (level, height) in cases {
        let mut world = world_with(config());
        add_mesh(&mut world, &level);
        let mut hero = walker(&mut world, [-1.0, 0.0, 0.0]);
        let up = walk(&mut world, &mut hero, [2.0, 0.0, 0.0], 130);
        let rest = walk(&mut world, &mut hero, [0.0; 3], 60);
        assert_near(up[129].y, height, 0.1);
        assert!(height == 0.0 || up[129].x > 3.0, "{height}: {}", up[129]);
        assert_close(rest[59], rest[30].into(), 0.005);
        for _ in 0..150 {
            walk(&mut world, &mut hero, [-2.0, 0.0, 0.0], 1);
            assert!(world.get(hero.body()).velocity().y.abs() < 1.0, "{height}: it never falls or leaps");
        }
        assert_near(world.get(hero.body()).position().y, 0.0, 0.01);
    }
}

#[test]
fn it_pushes_what_its_strength_can_and_stops_when_that_meets_a_wall() {
    // The crates take 600 N and 960 N to slide.
    for (mass, end) in [(100.0, 2.5), (160.0, 1.0)] {
        let mut world = grounded(config());
        let [low, wall] = [[1.0, 0.8, 2.0], [1.0, 4.0, 4.0]].map(|size| world.shape_of(Geometry::cuboid(size)));
        let pushed = world.add(Body::dynamic().at([1.0, 0.4, 0.0]).mass_override(weighing(mass)).with(low));
        world.add(Body::fixed().at([3.5, 2.0, 0.0]).with(wall));
        let mut hero = walker(&mut world, [0.1, 0.0, 0.0]);
        let path = walk(&mut world, &mut hero, [1.0, 0.0, 0.0], 200);
        assert_close(world.get(pushed).position(), [end, 0.4, 0.0], 0.1);
        assert_close(world.get(pushed).position() - path[199], [0.8, 0.4, 0.0], 0.02);
        assert_close(hero.position(), path[199].into(), 0.03);
    }
}

#[test]
fn a_car_carries_it_off_and_it_rides_on_one() {
    let mut world = grounded(config());
    let car = world.add_car("car", &CarDesign::default(), Pose::new([0.0, 0.3, 0.0], Quat::IDENTITY)).unwrap();
    let mut heroes = [[0.0, 0.0, 3.0], [0.0, 0.95, 0.0]].map(|at| walker(&mut world, at));
    car.drive(&mut world, 6.0, 0.0).unwrap();
    for _ in 0..240 {
        for hero in &mut heroes {
            hero.step(&mut world, [0.0; 3]).unwrap();
        }
        world.tick();
    }
    let chassis = world.get(car.chassis());
    assert!(chassis.position().z > 15.0);
    assert_near(world.get(heroes[0].body()).position().z - chassis.position().z, 2.3, 0.15);
    assert_close(world.get(heroes[1].body()).position() - chassis.position(), [0.0, 0.6, 0.0], 0.3);
}

#[test]
fn it_weighs_on_what_it_stands_on() {
    let mut world = world_with(config());
    let deck = world.shape_of(Geometry::cuboid([3.0, 0.2, 3.0])).density(20.0);
    let deck = world.add(Body::dynamic().at([0.0, -0.1, 0.0]).with(deck));
    let scale = world.join(Joint::weld(None, deck, [0.0; 3]));
    let mut hero = walker(&mut world, [0.5, 0.0, 0.0]);
    walk(&mut world, &mut hero, [0.0; 3], 60);
    assert_near(world.state(scale).force.length(), (36.0 + 80.0) * G, 10.0);
}

#[test]
fn it_steps_over_a_corpse() {
    let mut world = grounded(sleepy());
    let skeleton = Skeleton::humanoid(1.8);
    let lying = Pose::new([2.0, 0.2, -1.1], Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let corpse = world.add_unnamed_ragdoll(&skeleton, skeleton.bind_poses(lying)).unwrap();
    world.run(90);
    let hips = corpse.assembly().bodies[0];
    let before = world.get(hips).position();
    let mut hero = walker(&mut world, [0.0; 3]);
    let path = walk(&mut world, &mut hero, [2.0, 0.0, 0.0], 150);
    assert!(path[149].x > 4.3 && path[149].y.abs() < 0.01 && path.iter().any(|place| place.y > 0.1), "{}", path[149]);
    assert_close(world.get(hips).position(), before.into(), 0.25);
}

#[test]
fn its_path_is_the_same_with_ticks_in_flight_and_the_hosts_answer_foretells_it() {
    let paths = [0, 2, 6].map(|in_flight| {
        let mut world = grounded(sleepy());
        let cube = world.cube().density(15.0);
        world.add_bodies((0..6).map(|i| Body::dynamic().at([6.0 + 1.1 * f64::from(i), 0.6, 0.3]).with(cube))).unwrap();
        let mut hero = walker(&mut world, [0.0; 3]);
        let (mut held, mut foretold) = (Vec::new(), Vec::new());
        for tick in 0..200 {
            if tick == 30 {
                hero.jump(4.0).unwrap();
            }
            hero.step(&mut world, [3.0, 0.0, 0.0]).unwrap();
            foretold.push(hero.position());
            held.push(world.record());
            world.queue().submit(held.drain(..held.len().saturating_sub(in_flight)));
            world.wait_for(world.recorded_tick().saturating_sub(in_flight as u64));
            // Until it meets the crates, nothing happens that the host cannot know.
            if (1..100).contains(&world.finished_tick()) {
                let expected = foretold[world.finished_tick() as usize - 1];
                assert_close(world.get(hero.body()).position(), expected.into(), 0.03);
            }
        }
        world.queue().submit(held);
        world.wait_for(200);
        world.bits()
    });
    assert!(paths[0] == paths[1] && paths[0] == paths[2]);
}

#[test]
fn its_body_and_what_is_joined_to_it_turn_smoothly_to_its_heading() {
    for mass in MASSES {
        let mut world = grounded(config());
        let mut hero = character(&mut world, mass, [0.0; 3]);
        let pack = world.shape_of(Geometry::sphere(0.1));
        let pack = world.add(Body::dynamic().at([0.0, 1.2, -0.3]).with(pack));
        world.join(Joint::weld(hero.body(), pack, [0.0, 1.2, -0.3]));
        hero.set_heading(2.0).unwrap();
        for tick in 1..=20_u8 {
            let feet = walk(&mut world, &mut hero, [0.0; 3], 1)[0];
            let turn = Quat::from_rotation_y((10.0 * DT * f32::from(tick)).min(2.0));
            assert_near(world.get(hero.body()).rotation().angle_between(turn), 0.0, 0.01);
            assert_close(world.get(pack).position() - feet, (turn * Vec3::new(0.0, 1.2, -0.3)).as_dvec3().into(), 0.02);
        }
    }
}

#[test]
fn its_vertical_velocity_gives_a_double_jump_and_a_ladder() {
    for mass in MASSES {
        let mut world = grounded(config());
        let mut hero = character(&mut world, mass, [0.0; 3]);
        walk(&mut world, &mut hero, [0.0; 3], 5);
        hero.jump(5.0).unwrap();
        assert_near(walk(&mut world, &mut hero, [0.0; 3], 30)[29].y, 1.25, 0.02);
        hero.set_vertical_velocity(5.0).unwrap();
        assert_near(walk(&mut world, &mut hero, [0.0; 3], 31)[30].y, 2.5 + 5.0 * DT, 0.04);
        let mut climb = |speed: f32| {
            hero.set_vertical_velocity(speed).unwrap();
            walk(&mut world, &mut hero, [0.0; 3], 1)[0].y
        };
        let start = climb(0.0);
        assert_near((0..60).map(|_| climb(1.0)).last().unwrap(), start + 1.0, 0.005);
        assert_near((0..60).map(|_| climb(0.0)).last().unwrap(), start + 1.0, 0.005);
        assert_near((0..90).map(|_| climb(-3.0)).last().unwrap(), 0.0, 0.005);
    }
}

#[test]
fn it_lists_what_it_bumps_into() {
    for mass in MASSES {
        let mut world = grounded(config());
        let cube = world.cube();
        let wall = world.add(Body::fixed().at([2.0, 0.5, 0.0]).with(cube));
        let mut hero = character(&mut world, mass, [0.0; 3]);
        walk(&mut world, &mut hero, [2.0, 0.0, 0.0], 20);
        assert_eq!(hero.bumps(), []);
        walk(&mut world, &mut hero, [2.0, 0.0, 0.0], 40);
        let [bump] = hero.bumps() else { panic!("{mass:?}: {:?}", hero.bumps()) };
        assert_eq!(bump.shape.body.id, wall);
        assert_close(bump.normal, [-1.0, 0.0, 0.0], 0.01);
        assert_near(bump.point.x, 1.5, 0.01);
    }
}

#[test]
fn its_drawn_pose_moves_evenly_with_the_clock_and_waits_for_no_report() {
    for mass in MASSES {
        let mut world = grounded(config());
        let mut hero = character(&mut world, mass, [0.0; 3]);
        let mut held = Vec::new();
        for frame in 1..200 {
            for _ in 0..world.begin_frame(Duration::from_millis(7)).steps {
                hero.step(&mut world, [3.0, 0.0, 0.0]).unwrap();
                held.push(world.record());
            }
            world.queue().submit(held.drain(..held.len().saturating_sub(4)));
            world.wait_for(world.recorded_tick().saturating_sub(4));
            // A frame shows the moment one tick ago. Speeding up at 10 m/s² costs 0.45 m.
            let expected = 3.0 * (0.007 * f64::from(frame) - 1.0 / 60.0) - if mass.is_some() { 0.45 } else { 0.0 };
            assert!(frame < 60 || (hero.drawn_pose(&world).position.x - expected).abs() < 0.025, "{mass:?} {frame}");
        }
    }
}

#[test]
fn a_mass_or_a_strength_that_is_not_positive_is_refused_by_name() {
    let mut world = weightless();
    let cases = [
        (Some(0.0), None, "mass is 0"),
        (Some(f32::NAN), None, "mass is NaN"),
        (Some(80.0), Some(-5.0), "strength is -5"),
        (None, Some(5.0), "has no mass"),
    ];
    for (mass, strength, named) in cases {
        let mut config = CharacterConfig::default();
        (config.mass, config.strength) = (mass, strength);
        let error = Character::new(&mut world, config, [0.0; 3]).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
    assert_eq!((world.body_count(), world.geometries().count()), (0, 0));
}

#[test]
fn it_sprints_up_stairs_of_boxes_and_still_stops_at_a_step_that_is_too_high() {
    for (rise, speed, climbs) in [(0.18, 8.0, true), (0.18, 10.0, true), (0.42, 8.0, false)] {
        let mut world = grounded(config());
        let step = world.shape_of(Geometry::cuboid([30.0, rise as f32, 3.0]));
        let place = |index: f64| [21.0 + 0.28 * index, rise * (index + 0.5), 0.0];
        world.add_bodies((0..20).map(|index| Body::fixed().at(place(index.into())).with(step))).unwrap();
        let mut hero = walker(&mut world, [0.0; 3]);
        let end = walk(&mut world, &mut hero, [speed, 0.0, 0.0], 130)[129];
        assert_near(end.y, if climbs { 3.6 } else { 0.0 }, 0.01);
        assert_near(world.get(hero.body()).velocity().x, if climbs { speed } else { 0.0 }, 0.05);
    }
}

#[test]
fn while_it_pushes_the_host_foretells_the_pace_of_what_it_pushes() {
    let mut world = grounded(config());
    let [low, wall] = [[1.0, 0.8, 2.0], [1.0, 4.0, 4.0]].map(|size| world.shape_of(Geometry::cuboid(size)));
    world.add(Body::dynamic().at([0.8, 0.4, 0.0]).mass_override(weighing(110.0)).with(low));
    world.add(Body::fixed().at([4.0, 2.0, 0.0]).with(wall));
    let mut hero = walker(&mut world, [0.0; 3]);
    for (ticks, speed) in [(120, 1.0), (120, 0.0)] {
        for _ in 0..ticks {
            hero.step(&mut world, [1.0, 0.0, 0.0]).unwrap();
            world.step_ahead(3);
        }
        assert_close(hero.velocity(), [speed, 0.0, 0.0], 0.05);
    }
}

#[test]
fn in_the_plane_it_walks_and_keeps_its_heading_without_turning() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let ground = world.add_geometry(planar::Geometry::segment([-9.0, 0.0], [9.0, 0.0]).unwrap()).unwrap();
    world.add_body(planar::Body::fixed().with(planar::Shape::new(ground))).unwrap();
    let mut hero = walker(&mut world, [0.0; 3]);
    hero.set_heading(3.0).unwrap();
    assert_close(walk(&mut world, &mut hero, [-2.0, 0.0, 0.0], 60)[59], [-1.8, 0.0, 0.0], 0.03);
    assert_eq!((hero.heading(), world.get(hero.body()).rotation()), (3.0, Quat::IDENTITY));
}
