//! The character mover.

use std::time::Duration;

use crate::support::*;
use crate::terrain::*;

fn hero(world: &mut World, at: [f64; 3]) -> Character {
    Character::new(world, CharacterConfig::default(), at).unwrap()
}

/// Where it is after each tick.
fn walk(world: &mut World, hero: &mut Character, velocity: [f32; 3], ticks: usize, in_flight: u64) -> Vec<DVec3> {
    let step = |_| {
        hero.step(world, velocity).unwrap();
        world.step_ahead(in_flight);
        hero.position()
    };
    (0..ticks).map(step).collect()
}

/// Checks that the path is the same when blocking and when pipelined.
fn path_over(level: &Mesh, start: [f64; 3], velocity: [f32; 3], ticks: usize) -> (Vec<DVec3>, bool) {
    let [blocking, pipelined] = [0, 3].map(|in_flight| {
        let mut world = world_with(config());
        add_mesh(&mut world, level);
        let mut hero = hero(&mut world, start);
        let mut stays_down = true;
        let mut step = |_| {
            let place = walk(&mut world, &mut hero, velocity, 1, in_flight)[0];
            stays_down &= hero.ground().is_some();
            place
        };
        let path: Vec<_> = (0..ticks).map(&mut step).collect();
        world.wait_for(ticks as u64);
        assert_close(world.get(hero.body()).position(), hero.position().into(), 1e-4);
        (path, stays_down)
    });
    assert!(blocking == pipelined);
    blocking
}

#[test]
fn it_crosses_a_flat_mesh_without_catching() {
    let (path, stays_down) = path_over(&flat(30, 0.4), [-4.0, 0.0, -2.0], [4.0, 0.0, 1.5], 100);
    assert!(stays_down);
    for pair in path.windows(2) {
        assert_close((pair[1] - pair[0]) * 60.0, [4.0, 0.0, 1.5], 1e-3);
    }
}

#[test]
fn it_walks_up_and_down_a_stair_mesh_at_an_even_pace_but_not_up_a_step_that_is_too_high() {
    for (start, speed, end) in
        [([-1.0, 0.0, 0.0], 2.0, 1.6), ([3.5, 1.6, 0.0], -2.0, 0.0), ([-0.4, 0.0, 0.0], 5.0, 1.6)]
    {
        let (path, stays_down) = path_over(&stairs(8, 0.3, 0.2), start, [speed, 0.0, 0.4], 130);
        assert!(stays_down, "{speed}");
        assert_near(path[129].y, end, 1e-3);
        for step in path.windows(2).map(|pair| (pair[1] - pair[0]) * 60.0 / f64::from(speed)) {
            assert!((step.x - 1.0).abs() < 0.02 && step.y > -0.02, "{speed}: {step}");
        }
    }
    let (path, _) = path_over(&stairs(1, 1.0, 0.4), [-1.0, 0.0, 0.0], [2.0, 0.0, 0.0], 60);
    assert_close(path[59], [-0.3, 0.0, 0.0], 2e-3);
}

#[test]
fn it_slides_along_a_wall_into_an_acute_corner_and_stands_still_there() {
    // Two walls that meet at the origin, 20 degrees apart, on a floor.
    let half = 10.0 * 10_f32.to_radians().tan();
    let ends = [[-10.0, -half], [0.0, 0.0], [-10.0, half]];
    let corners = ends.into_iter().flat_map(|[x, z]| [[x, 0.0, z], [x, 3.0, z]]);
    let level = Mesh::new(corners, [[0, 2, 1], [1, 2, 3], [2, 4, 3], [3, 4, 5], [0, 4, 2]]);
    let (path, stays_down) = path_over(&level, [-7.0, 0.0, 0.0], [3.0, 0.0, 1.0], 180);
    assert!(stays_down && path.windows(2).all(|pair| pair[1].x >= pair[0].x - 1e-6));
    assert_near(
        path[80].distance(path[79]) * 60.0,
        Vec3::new(3.0, 0.0, 1.0).dot(Quat::from_rotation_y(10_f32.to_radians()) * Vec3::X),
        0.01,
    );
    assert_close(path[179], [-0.3 / 10_f64.to_radians().sin(), 0.0, 0.0], 0.01);
    assert!(path[140..].iter().all(|place| place.distance(path[179]) < 1e-5));
}

#[test]
fn it_climbs_and_keeps_to_a_slope_under_its_limit_and_slides_off_one_over_it() {
    let ramp = |degrees: f32| extruded(&[[-20.0, 0.0], [0.0, 0.0], [9.0, 9.0 * degrees.to_radians().tan()]], 20.0);
    let (up, stays_up) = path_over(&ramp(45.0), [-1.0, 0.0, 0.0], [3.0, 0.0, 0.0], 80);
    let (down, stays_down) = path_over(&ramp(45.0), up[79].into(), [-6.0, 0.0, 0.0], 60);
    let (still, _) = path_over(&ramp(45.0), up[79].into(), [0.0; 3], 30);
    assert_eq!((stays_up, stays_down), (true, true));
    assert_close(still[29], up[79].into(), 1e-4);
    assert_close([up[79].x, up[79].y, down[59].y], [3.0, 3.0 + 0.3 * (2f64.sqrt() - 1.0), 0.0], 0.005);

    assert!(path_over(&ramp(55.0), [-1.0, 0.0, 0.0], [3.0, 0.0, 0.0], 80).0.iter().all(|place| place.y < 0.005));
    assert_near(path_over(&ramp(55.0), [2.0, 3.2, 0.0], [0.0; 3], 90).0[89].y, 0.0, 0.005);
}

#[test]
fn it_jumps_crouches_and_says_what_it_stands_on() {
    let mut world = world_with(config());
    let floor = world.add_floor();
    let cube = world.cube();
    world.add(Body::fixed().at([3.0, 1.8, 0.0]).with(cube));
    let shelf = world.add(Body::fixed().at([-3.0, 1.5, 0.0]).with(cube.one_way(Some(Vec3::Y)).material_tag(4)));
    let mut hero = hero(&mut world, [0.0, 0.3, 0.0]);
    assert_eq!(hero.jump(5.0), Ok(false));
    walk(&mut world, &mut hero, [0.0; 3], 30, 0);
    assert_eq!((hero.ground().map(|ground| ground.shape.body.id), hero.jump(5.0)), (Some(floor), Ok(true)));
    assert_near(
        walk(&mut world, &mut hero, [0.0; 3], 65, 0).iter().map(|place| place.y).fold(0.0, f64::max),
        1.25,
        0.002,
    );

    assert!(walk(&mut world, &mut hero, [3.0, 0.0, 0.0], 60, 0)[59].x < 2.21);
    assert_eq!(hero.set_crouching(&mut world, true), Ok(true));
    assert_close(walk(&mut world, &mut hero, [3.0, 0.0, 0.0], 16, 0)[15], [3.0, 0.0, 0.0], 0.01);
    assert_eq!(hero.set_crouching(&mut world, false), Ok(false));
    hero.jump(5.0).unwrap();
    assert!(
        walk(&mut world, &mut hero, [0.0; 3], 20, 0).iter().all(|place| place.y < 0.201) && hero.ground().is_some()
    );

    hero.teleport(&mut world, [-3.0, 0.0, 0.0]).unwrap();
    assert_eq!(hero.set_crouching(&mut world, false), Ok(true));
    walk(&mut world, &mut hero, [0.0; 3], 2, 0);
    hero.jump(7.0).unwrap();
    assert_near(walk(&mut world, &mut hero, [0.0; 3], 80, 0)[79].y, 2.0, 0.002);
    assert_eq!(
        hero.ground().map(|ground| (ground.shape.body.id, ground.shape.material_tag, ground.normal.round())),
        Some((shelf, 4, Vec3::Y))
    );
    assert!(hero.step(&mut world, [f32::NAN; 3]).is_err());
    hero.remove(&mut world).unwrap();
    assert_eq!(world.body_count(), 3);
}

#[test]
fn its_capsule_shoves_is_hit_and_trips_sensors_and_a_heavy_body_blocks_it() {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let ball = world.ball();
    let light = world.add(Body::dynamic().at([2.0, 0.5, 0.0]).with(cube.density(20.0)));
    world.add(Body::fixed().at([1.0, 1.0, 0.0]).with(cube.sensor(true).mask(2)));
    world.add_cube([-3.0, 0.5, 0.0]);
    let mut config = CharacterConfig::default();
    config.category = 3;
    let mut hero = Character::new(&mut world, config, [0.0; 3]).unwrap();
    assert_close(walk(&mut world, &mut hero, [2.0, 0.0, 0.0], 90, 3)[89], [3.0, 0.0, 0.0], 0.002);
    assert!(world.get(light).position().x > 3.6);
    assert!(
        world
            .events()
            .iter()
            .any(|kind| matches!(kind, EventKind::SensorEnd(_, visitor) if visitor.body.id == hero.body()))
    );
    assert_near(walk(&mut world, &mut hero, [-6.0, 0.0, 0.0], 120, 3)[119].x, -2.2, 0.02);

    world.add(
        Body::dynamic().at([-2.2, 1.4, 3.0]).velocity([0.0, 0.0, -20.0]).with(ball.density(5.0).hit_events(Some(10.0))),
    );
    walk(&mut world, &mut hero, [0.0; 3], 20, 3);
    assert!(world.events().iter().any(|kind| matches!(kind, EventKind::Hit(hit) if hit.a.body.id == hero.body())));
}

#[test]
fn with_the_mirror_three_ticks_old_it_is_drawn_in_its_place_on_a_lift_and_a_turntable() {
    for (spin, by_target) in [(0.0, false), (0.0, true), (1.5, false)] {
        let mut world = world_with(sleepy());
        let deck = world.shape_of(Geometry::cuboid([8.0, 0.4, 8.0]));
        let platform = world.add(Body::kinematic().at([0.0, -0.2, 0.0]).with(deck));
        let mut hero = hero(&mut world, [3.0, 0.0, 0.0]);
        let mut turned = Quat::IDENTITY;
        let mut travelled = 0.0;
        let mut held = Vec::new();
        for tick in 0..240 {
            world.begin_frame(Duration::from_secs_f64(1.0 / 60.0 + 1e-9));
            // It starts, reverses and stops with no warning.
            let pace = [0.0, 1.0, -1.0, 0.0, -1.0, 1.0][tick / 40];
            let velocity = if spin == 0.0 { Vec3::new(1.0, 4.0, 0.0) * pace } else { Vec3::ZERO };
            travelled += pace * DT;
            let mut body = world.edit(platform);
            if by_target {
                body.set_target_pose(Pose::new(Vec3::new(travelled, 4.0 * travelled - 0.2, 0.0), Quat::IDENTITY))
                    .unwrap();
            } else {
                body.set_velocity(velocity).and_then(|()| body.set_angular_velocity(Vec3::Y * spin * pace)).unwrap();
            }
            hero.step(&mut world, [0.0; 3]).unwrap();
            turned = hero.platform_turn() * turned;
            assert!((turned * Vec3::X).distance(world.get(platform).rotation() * Vec3::X) < 2e-3);

            // No report can come back sooner than it is submitted.
            held.push(world.record());
            world.queue().submit(held.drain(..held.len().saturating_sub(3)));
            world.wait_for(world.recorded_tick().saturating_sub(3));
            let place = world.get(platform).interpolated_pose().transform_point([3.0, 0.2, 0.0]);
            assert_close(world.get(hero.body()).interpolated_pose().position, place.into(), 0.01);
        }
    }
}
