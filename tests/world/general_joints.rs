//! The joint whose six freedoms each have settings of their own.

use std::f32::consts::TAU;

use crate::support::*;

const FREE: FreedomSettings = FreedomSettings::FREE;

fn tilted() -> Quat {
    Quat::from_scaled_axis(Vec3::new(0.4, -0.7, 0.2))
}

/// A cube on each freedom of a tilted frame, with that freedom alone given `settings`.
fn one_for_each_freedom(world: &mut World, settings: FreedomSettings) -> [(BodyId, JointId); 6] {
    Freedom::ALL.map(|freedom| {
        let at = DVec3::X * 30.0 * f64::from(freedom as u32);
        let cube = world.add_cube(at.into());
        (cube, world.join(Joint::general(None, cube, at, tilted()).freedom(freedom, settings)))
    })
}

/// Asserts that each joint has `expected` as the coordinate of its own freedom, and that its body is where that says.
fn assert_each_at(world: &World, joints: [(BodyId, JointId); 6], expected: f32, tolerance: f32) {
    for (index, (cube, joint)) in joints.into_iter().enumerate() {
        let mut coordinates = [0.0; 6];
        coordinates[index] = expected;
        for (reported, coordinate) in world.state(joint).freedoms.unwrap().into_iter().zip(coordinates) {
            assert_near(reported, coordinate, tolerance.into());
        }
        let [offset, turn] = [0, 3].map(|first| tilted() * Vec3::from_slice(&coordinates[first..]));
        let place = DVec3::X * 30.0 * index as f64 + offset.as_dvec3();
        assert_close(world.get(cube).position(), place.into(), tolerance.into());
        assert!(world.get(cube).rotation().angle_between(Quat::from_scaled_axis(turn)) < tolerance.max(0.002));
    }
}

#[test]
fn a_motor_drives_each_freedom_through_whole_turns_and_keeps_it_awake() {
    let mut world = world_with(sleepy());
    let joints = one_for_each_freedom(&mut world, FREE.motor(TAU, 1e9));
    world.run(100);
    assert_each_at(&world, joints, TAU * 100.0 / 60.0, 0.005);

    let set_speed = |world: &mut World, speed| {
        for ((_, joint), freedom) in joints.into_iter().zip(Freedom::ALL) {
            let settings = world.joint(joint).unwrap().freedom(freedom).unwrap();
            world.joint_mut(joint).unwrap().set_freedom(freedom, settings.target(speed)).unwrap();
        }
        world.run(50);
        world.stats().awake_bodies
    };
    assert_eq!([0.001, 0.0].map(|speed| set_speed(&mut world, speed)), [6, 0]);
}

#[test]
fn limits_springs_and_servos_act_on_each_freedom() {
    for (settings, expected) in [
        (FREE.limits(-0.3, 0.8).motor(2.0, 1e6), 0.8),
        (FREE.limits(-0.3, 0.8).motor(-2.0, 1e6), -0.3),
        (FREE.spring(3.0, 1.0).rest(0.5), 0.5),
        (FREE.spring_constants(4e5, 4e4).rest(-0.5), -0.5),
        (FREE.servo(Servo::new(4e5, 4e4, 1e6)).target(4.0), 4.0),
        (FreedomSettings::LOCKED, 0.0),
    ] {
        let mut world = weightless();
        let joints = one_for_each_freedom(&mut world, settings);
        world.run(70);
        assert_each_at(&world, joints, expected, 0.002);
    }
}

#[test]
fn six_springs_each_give_by_their_own_load_over_their_own_stiffness() {
    let mut world = weightless();
    let cube = world.add_cube([0.0; 3]);
    let stiffness = |freedom| 1e5 * (1 + freedom as u32) as f32;
    let mut joint = Joint::general(None, cube, [0.0; 3], tilted());
    for freedom in Freedom::ALL {
        joint = joint.freedom(freedom, FREE.spring_constants(stiffness(freedom), 0.1 * stiffness(freedom)));
    }
    let joint = world.join(joint);
    for _ in 0..90 {
        world.edit(cube).apply_force(tilted() * Vec3::splat(2e3)).unwrap();
        world.edit(cube).apply_torque(tilted() * Vec3::splat(2e3)).unwrap();
        world.tick();
    }
    for (coordinate, freedom) in world.state(joint).freedoms.unwrap().into_iter().zip(Freedom::ALL) {
        assert_near(coordinate * stiffness(freedom), 2e3, 20.0);
    }
    assert_close(world.state(joint).force, (tilted() * Vec3::splat(-2e3)).as_dvec3().into(), 10.0);
}

#[test]
fn it_moves_as_the_hinge_slider_socket_or_weld_that_it_stands_for() {
    type Twin = fn(BodyId, BodyId, DVec3) -> Joint;
    let twins: [(Twin, &[Freedom]); 4] = [
        (|a, b, at| Joint::revolute(a, b, at, tilted() * Vec3::Y), &[Freedom::AboutY]),
        (|a, b, at| Joint::prismatic(a, b, at, tilted() * Vec3::X), &[Freedom::X]),
        (|a, b, at| Joint::spherical(a, b, at), &Freedom::ALL[3..]),
        (|a, b, at| Joint::weld(a, b, at), &[]),
    ];
    let mut world = weightless();
    let cube = world.cube().mask(0);
    let bodies = twins.map(|(twin, freedoms)| {
        [false, true].map(|is_general| {
            let a = world.add(Body::dynamic().angular_velocity([1.0, 2.0, -1.0]).with(cube));
            let b = world.add(Body::dynamic().at([1.0, 0.5, 0.0]).velocity([0.5, -1.0, 3.0]).with(cube));
            let at = DVec3::new(0.5, 0.0, 0.2);
            let locked = Joint::general(a, b, at, tilted());
            let general = freedoms.iter().fold(locked, |joint, &freedom| joint.freedom(freedom, FREE));
            world.join(if is_general { general } else { twin(a, b, at) });
            b
        })
    });
    world.run(60);
    for [twin, general] in bodies {
        assert_close(world.get(general).position(), world.get(twin).position().into(), 0.005);
        assert!(world.get(general).rotation().angle_between(world.get(twin).rotation()) < 0.01);
    }
}

#[test]
fn whatever_is_locked_stays_shut_and_no_choice_of_locks_adds_energy() {
    let mut rng = fastrand::Rng::with_seed(19);
    let mut world = weightless();
    let cube = world.cube().mask(0);
    let pairs: Vec<_> = (0..64_u32)
        .map(|locks| {
            let mut vector = || Vec3::from_array([(); 3].map(|()| 2.0 * rng.f32() - 1.0));
            let mut moving =
                || Body::dynamic().at(vector().as_dvec3()).velocity(vector()).angular_velocity(3.0 * vector());
            let [a, b] = [moving(), moving()].map(|body| world.add(body.with(cube)));
            let mut joint = Joint::general(a, b, [0.0; 3], random_rotation(&mut rng));
            for freedom in Freedom::ALL.into_iter().filter(|&freedom| locks >> freedom as u32 & 1 == 0) {
                joint = joint.freedom(freedom, FREE);
            }
            (locks, [a, b], world.join(joint))
        })
        .collect();
    let energy = |world: &World, bodies: [BodyId; 2]| -> f32 {
        let of_one =
            |id| world.get(id).velocity().length_squared() + world.get(id).angular_velocity().length_squared() / 6.0;
        bodies.into_iter().map(of_one).sum()
    };
    let at_start: Vec<_> = pairs.iter().map(|&(_, bodies, _)| energy(&world, bodies)).collect();
    world.run(120);
    for ((locks, bodies, joint), at_start) in pairs.into_iter().zip(at_start) {
        assert!(energy(&world, bodies) < 1.01 * at_start, "locks {locks:06b}");
        let translations = (0..3).zip(world.state(joint).freedoms.unwrap());
        for (_, gap) in translations.filter(|(bit, _)| locks >> bit & 1 == 1) {
            assert!(gap.abs() < 0.005, "a gap of {gap} with the locks {locks:06b}");
        }
    }
}

#[test]
fn a_planar_general_joint_is_a_pin_in_a_slot() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let disc = planar::Shape::new(world.add_geometry(planar::Geometry::circle(0.5)).unwrap());
    let disc = world.add_body(planar::Body::dynamic().angular_velocity(2.0).with(disc)).unwrap();
    let slot =
        planar::Joint::general(None, disc, [0.0; 2], -0.5).freedom(Freedom::X, FREE).freedom(Freedom::AboutZ, FREE);
    let joint = world.add_joint(slot).unwrap();
    for _ in 0..60 {
        world.step().unwrap();
    }
    let [along, across, .., angle] = world.joint(joint).unwrap().state().unwrap().freedoms.unwrap();
    assert_close([along, across, angle].map(f64::from), [0.5 * f64::from(G) * 0.5_f64.sin(), 0.0, 2.0], 0.02);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let mut world = weightless();
    let cube = world.add_cube([0.0; 3]);
    let general = Joint::general(None, cube, [0.0; 3], Quat::IDENTITY);
    for (joint, name) in [
        (general.freedom(Freedom::Z, FREE.limits(1.0, -1.0)), "limits"),
        (general.freedom(Freedom::AboutZ, FREE.spring_constants(-1.0, 0.0)), "stiffness"),
        (general.freedom(Freedom::AboutY, FREE.limits(1.0, -1.0)), "AboutY"),
        (general.freedom(Freedom::X, FREE.motor(1.0, -1.0)), "max_force"),
        (general.freedom(Freedom::X, FREE.target(f32::NAN)), "target"),
        (general.limits(0.0, 1.0), "limits"),
        (general.spring(1.0, 1.0), "spring"),
        (Joint::general(None, cube, [0.0; 3], Quat::from_array([0.0; 4])), "rotation"),
        (Joint::weld(None, cube, [0.0; 3]).freedom(Freedom::X, FREE), "freedoms"),
    ] {
        let error = world.add_joint(joint).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    assert_eq!(world.joints().count(), 0);
}

#[test]
fn a_reset_keeps_the_whole_turns_of_any_rotation() {
    let mut world = weightless();
    let joints = one_for_each_freedom(&mut world, FREE.servo(Servo::new(4e5, 4e4, 1e6)).target(4.0));
    world.run(70);
    world.save_starts();
    world.run(1);
    world.reset(&[0]).unwrap();
    world.run(5);
    assert_each_at(&world, joints, 4.0, 0.002);
}

#[test]
fn the_last_general_joint_comes_back_whole_in_a_rollback() {
    let mut config = config();
    config.rollback_ticks = 8;
    let mut world = world_with(config);
    let joints = one_for_each_freedom(&mut world, FREE.motor(1.0, 1e9));
    world.run(6);
    let expected = world.bits();
    world.rollback(2).unwrap();
    for (_, joint) in joints {
        world.remove_joint(joint).unwrap();
    }
    world.run(2);
    world.rollback(2).unwrap();
    world.run(4);
    assert_eq!(world.bits(), expected);
}

#[test]
fn an_axis_turns_the_whole_frame() {
    let mut world = weightless();
    let cube = world.add_cube([0.0; 3]);
    let joint = Joint::general(None, cube, [0.0; 3], Quat::IDENTITY).axis(Vec3::X);
    world.join(joint.freedom(Freedom::Z, FREE.motor(6.0, 1e9)).freedom(Freedom::Y, FREE.motor(3.0, 1e9)));
    world.run(10);
    assert_close(world.get(cube).position(), [1.0, 0.5, 0.0], 0.001);
}
