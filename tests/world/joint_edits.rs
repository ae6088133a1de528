//! The lives of joints: breaking, sleep, filters, edits and bad input.

use crate::support::*;

const ORIGIN: [f64; 3] = [0.0; 3];

#[test]
fn any_joint_breaks_at_a_force_or_a_torque_with_one_event() {
    let mut world = world_with(config());
    let mut expected = Vec::new();
    for (i, limit) in (0..18).map(|i| (i, if i < 9 { 9e3 } else { 13e3 })) {
        let at = DVec3::X * 5.0 * f64::from(i);
        let [id, other] = [at, at + DVec3::Z * 2.0].map(|at| world.add_cube(at.into()));
        let above = |at: DVec3| at + DVec3::Y;
        let joint = match i % 9 {
            0 => Joint::spherical(None, id, at),
            1 => Joint::revolute(None, id, at, Vec3::X),
            2 => Joint::prismatic(None, id, at, Vec3::X),
            3 => Joint::distance(None, id, above(at), at),
            4 => Joint::wheel(None, id, at, Vec3::Z, Vec3::X),
            5 => Joint::mouse(id, at, 1e6).spring(5.0, 2.0),
            6 => Joint::pulley(other, id, [at + DVec3::Z * 2.0, at], [above(at) + DVec3::Z * 2.0, above(at)], 1.0),
            7 => {
                let [a, b] = [other, id].map(|body| world.join(Joint::prismatic(None, body, at, Vec3::Y)));
                Joint::gear(a, b, 1.0)
            }
            _ => Joint::weld(None, id, at - DVec3::X),
        };
        let joint = if i % 9 == 8 { joint.break_torque(limit + 500.0) } else { joint.break_force(limit + 500.0) };
        expected.push((world.join(joint.user_data(i as u64)), id, i < 9));
    }
    for _ in 0..60 {
        world.step_ahead(3);
    }
    world.wait_for(60);
    let broken = world
        .events()
        .into_iter()
        .map(|kind| if let EventKind::JointBreak(joint) = kind { joint.user_data } else { 99 });
    let mut broken: Vec<_> = broken.collect();
    broken.sort_unstable();
    assert_eq!(broken, Vec::from_iter(0..9));
    for (joint, body, breaks) in expected {
        assert_eq!((world.joint(joint).is_err(), world.get(body).position().y < -1.0), (breaks, breaks));
    }
}

#[test]
fn any_number_of_joints_that_are_not_mirrored_may_break_in_one_tick() {
    let mut world = world_with(config());
    for i in 0..100 {
        let at = [2.0 * f64::from(i), 0.0, 0.0];
        let cube = world.add_cube(at);
        world.join(Joint::weld(None, cube, at).break_force(10.0).mirrored(false));
    }
    world.run(2);
    assert_eq!(world.events().iter().filter(|kind| matches!(kind, EventKind::JointBreak(_))).count(), 100);
}

#[test]
fn joined_bodies_do_not_collide_unless_asked_or_until_the_joint_is_gone() {
    let height_after = |joint: fn(Joint) -> Joint, edit: fn(&mut World, JointId)| {
        let mut world = world_with(config());
        let floor = world.add_floor();
        let id = world.add_cube([0.0, 0.5, 0.0]);
        let joint = world.join(joint(Joint::prismatic(floor, id, ORIGIN, Vec3::Y).limits(-0.2, 0.0)));
        world.run(15);
        edit(&mut world, joint);
        world.run(20);
        world.get(id).position().y
    };
    assert_near(height_after(|joint| joint, |_, _| ()), 0.3, 0.002);
    assert_near(height_after(|joint| joint.collide(true), |_, _| ()), 0.5, 0.002);
    assert_near(height_after(|joint| joint, |world, joint| world.remove_joint(joint).unwrap()), 0.5, 0.01);
    assert_near(height_after(|joint| joint.break_force(5e3), |_, _| ()), 0.5, 0.01);
}

#[test]
fn an_anchor_is_resolved_on_the_gpu_in_the_order_of_the_edits() {
    let mut world = weightless();
    let id = world.add_cube(ORIGIN);
    world.edit(id).set_velocity([60.0, 0.0, 0.0]).unwrap();
    let commands: Vec<_> = (0..3).map(|_| world.record()).collect();
    world.edit(id).set_velocity([0.0; 3]).unwrap();
    let mistake = world.join(Joint::weld(None, id, [9.0; 3]));
    world.remove_joint(mistake).unwrap();
    world.join(Joint::weld(None, id, [3.0, 1.0, 0.0]));
    world.edit(id).translate([0.0, 0.0, 0.5]).unwrap();
    world.queue().submit(commands);
    world.run(40);
    assert_close(world.get(id).position(), [3.0, 0.0, 0.0], 1e-3);
}

#[test]
fn joints_link_islands_and_whatever_could_matter_wakes_them() {
    type Edit = fn(&mut World, [BodyId; 3], [JointId; 2]);
    let wakes = |edit: Edit| {
        let mut world = world_with(sleepy());
        let crane = world.add(Body::kinematic());
        let [upper, lower] = [-2.0, -4.0].map(|y| world.add_cube([0.0, y, 0.0]));
        let hook = world.join(Joint::revolute(crane, upper, ORIGIN, Vec3::Y).motor(0.0, 100.0));
        let link = world.join(Joint::spherical(upper, lower, [0.0, -3.0, 0.0]));
        world.run(60);
        assert!(world.get(lower).is_asleep() && world.stats().joints == 0);
        assert_near(world.state(hook).force.y, 2e4, 20.0);
        edit(&mut world, [crane, upper, lower], [hook, link]);
        world.tick();
        (!world.get(lower).is_asleep(), world.stats().joints, world.get(lower).velocity().y.round())
    };
    assert_eq!(wakes(|world, [_, upper, _], _| world.edit(upper).wake()), (true, 2, 0.0));
    assert_eq!(wakes(|world, [crane, ..], _| world.edit(crane).set_velocity([0.0, 1.0, 0.0]).unwrap()), (true, 2, 1.0));
    assert_eq!(wakes(|world, [crane, ..], _| world.edit(crane).set_body_type(BodyType::Dynamic).unwrap()).1, 2);
    assert_eq!(wakes(|world, [crane, ..], _| world.edit(crane).set_enabled(false)).1, 1);
    assert_eq!(wakes(|world, [crane, ..], _| world.edit(crane).set_lifetime(Some(0.0)).unwrap()).1, 1);
    assert_eq!(wakes(|world, [crane, ..], _| world.remove_body(crane).unwrap()).1, 1);
    assert_eq!(wakes(|world, _, [_, link]| world.remove_joint(link).unwrap()), (true, 1, 0.0));
    assert_eq!(wakes(|world, _, [hook, _]| world.set_motor_targets([(hook, 1.0)]).unwrap()), (true, 2, 0.0));
    assert_eq!(wakes(|world, _, [hook, _]| world.set_motor_targets([(hook, 0.0)]).unwrap()), (false, 0, 0.0));
}

#[test]
fn a_slow_motor_keeps_its_body_awake_and_a_removed_body_takes_its_joints() {
    let mut world = world_with(sleepy());
    let id = world.add_cube(ORIGIN);
    let motor = world.join(Joint::revolute(None, id, ORIGIN, Vec3::Y).motor(0.01, 100.0));
    world.run(120);
    assert_near(world.state(motor).angle.unwrap(), 0.02, 5e-4);
    assert_eq!(world.get(id).joints().collect::<Vec<_>>(), [motor]);
    world.remove_body(id).unwrap();
    assert!(matches!(world.joint(motor), Err(Error::StaleId { .. })) && world.joints().count() == 0);
}

#[test]
fn thousands_of_motor_targets_go_up_in_one_call_and_a_joint_need_not_report() {
    let mut world = weightless();
    let ids = world.add_bodies((0..3000).map(|_| Body::dynamic().mirrored(false))).unwrap();
    let motor = |(i, &id)| Joint::revolute(None, id, ORIGIN, Vec3::Y).motor(0.0, 1e4).mirrored(i % 100 == 0);
    let joints = world.add_joints(ids.iter().enumerate().map(motor)).unwrap();
    world.tick();
    world.set_motor_targets(joints.iter().map(|&id| (id, 0.01 * id.index() as f32))).unwrap();
    world.tick();
    assert!(world.stats().upload_bytes < 33 * 3000 && world.stats().readback_bytes < 8000, "{:?}", world.stats());
    for &id in joints.iter().step_by(100) {
        assert_near(world.state(id).angle.unwrap(), 0.01 * DT * id.index() as f32, 1e-4);
    }
    assert!(matches!(world.joint(joints[1]).unwrap().state(), Err(Error::NotMirrored { .. })));
}

#[test]
fn random_joints_give_the_same_bits_and_events_under_any_delay_and_capacity() {
    let run = |mut config: WorldConfig, in_flight| {
        config.sleep = true;
        let mut world = grounded(config);
        let mut rng = fastrand::Rng::with_seed(11);
        let shapes = assortment(&mut world, 1.0);
        let mut bodies = Vec::new();
        let mut joints = Vec::new();
        let mut log = Vec::new();
        for _ in 0..160 {
            let at = DVec3::new(6.0 * rng.f64(), 1.0 + rng.f64(), 6.0 * rng.f64());
            bodies.push(world.add(Body::dynamic().at(at).lifetime(1.0 + 3.0 * rng.f32()).with(shapes[rng.usize(..5)])));

            let a = bodies[if rng.bool() { 0 } else { rng.usize(..bodies.len()) }];
            let b = bodies[bodies.len() - 1];
            let kinds = [
                Joint::spherical(a, b, at).cone(1.0),
                Joint::revolute(a, b, at, Vec3::X).motor(1.0, 500.0),
                Joint::weld(None, b, at),
                Joint::prismatic(a, b, at, Vec3::Y),
            ];
            let added = world.add_joint(kinds[rng.usize(..4)].break_force(2e5 * rng.f32()));
            joints.extend(added.clone());
            let other = joints.get(rng.usize(..joints.len() + 1)).copied();
            let edited = match (rng.u32(..12), other) {
                (0, Some(joint)) => world.remove_joint(joint),
                (1, Some(joint)) => world.add_joint(Joint::gear(joint, joints[joints.len() - 1], 2.0)).map(drop),
                (2, _) => world.body_mut(b).and_then(|mut body| body.set_body_type(BodyType::Kinematic)),
                _ => Ok(()),
            };
            log.push(format!("{added:?} {edited:?}"));
            world.step_ahead(in_flight);
        }
        world.wait_for(160);
        let events = format!("{:?}", world.drain_events().collect::<Vec<_>>());
        assert!(events.matches("JointBreak").count() > 10 && world.top_speed() < 100.0);
        (log, events, world.bits(), format!("{:?}", world.joints().collect::<Vec<_>>()))
    };
    assert!(run(config(), 0) == run(minimal(), 9));
}

#[test]
fn bad_joints_are_refused_by_name() {
    let mut world = weightless();
    let [a, b, gone] = [0.0, 2.0, 4.0].map(|x| world.add_cube([x, 0.0, 0.0]));
    world.remove_body(gone).unwrap();
    let hinge = Joint::revolute(a, b, ORIGIN, Vec3::X);
    let [first, second, ball] = [hinge, Joint::revolute(None, a, ORIGIN, Vec3::X), Joint::spherical(a, b, ORIGIN)]
        .map(|joint| world.join(joint));
    let refusals = [
        (Joint::weld(a, a, ORIGIN), "itself"),
        (Joint::weld(a, gone, ORIGIN), "stale"),
        (Joint::weld(a, b, [f64::NAN; 3]), "anchor"),
        (hinge.axis(Vec3::ZERO), "axis"),
        (Joint::wheel(a, b, ORIGIN, Vec3::Y, Vec3::Y), "axle"),
        (hinge.limits(1.0, -1.0), "limits"),
        (hinge.spring(-1.0, 0.0), "hertz"),
        (hinge.servo(Servo::new(-1.0, 0.0, 1.0)), "gain"),
        (hinge.motor(1.0, -1.0), "max_force"),
        (hinge.cone(1.0), "cone"),
        (hinge.break_force(f32::NAN), "break_force"),
        (Joint::gear(first, second, 0.0), "ratio"),
        (Joint::gear(first, ball, 1.0), "revolute or prismatic"),
        (Joint::pulley(a, b, [ORIGIN; 2], [ORIGIN; 2], 0.0), "ratio"),
    ];
    for (joint, words) in refusals {
        let error = world.add_joints([hinge, joint]).unwrap_err().to_string();
        assert!(error.contains(words), "{words}: {error}");
    }
    assert!(world.set_motor_targets([(first, 1.0), (ball, 1.0)]).is_err());
    assert!(world.joint_mut(first).unwrap().set_definition(Joint::weld(a, b, ORIGIN)).is_err());
    assert_eq!((world.joints().count(), world.joint(first).unwrap().definition()), (3, hinge));
}
