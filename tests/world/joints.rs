//! Each kind of joint against closed-form physics.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::support::*;

const MOMENT: f32 = 1000.0 / 6.0;
const ORIGIN: [f64; 3] = [0.0; 3];

/// The period of a value that was read in each tick, from its upward crossings of zero, and its largest value in the
/// last third.
fn period_and_height(values: &[f32]) -> (f32, f32) {
    let crossings = values.windows(2).zip(0_u16..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<_> = crossings.map(|(pair, tick)| DT * (f32::from(tick) + pair[0] / (pair[0] - pair[1]))).collect();
    let height = values[2 * values.len() / 3..].iter().copied().fold(0.0, f32::max);
    ((times[times.len() - 1] - times[0]) / (times.len() - 1) as f32, height)
}

#[test]
fn pendulums_keep_their_time_and_their_swing_1000_km_out() {
    let pivot = DVec3::new(1e6, 0.0, 0.0);
    let start = pivot + DVec3::new(0.2, -2.0, 0.0).normalize() * 2.0;
    for (kind, moment) in [(0, 4.0 + 1.0 / 6.0), (1, 4.0 + 1.0 / 6.0), (2, 4.0_f32)] {
        let mut world = world_with(config());
        let bob = world.add_cube(start.into());
        let joints = [
            Joint::spherical(None, bob, pivot),
            Joint::revolute(None, bob, pivot, Vec3::Z),
            Joint::distance(None, bob, pivot, start),
        ];
        world.join(joints[kind]);
        let (period, swing) =
            period_and_height(&world.sample(540, |world| (world.get(bob).position() - pivot).x as f32));
        assert_near(period, TAU * (moment / (2.0 * G)).sqrt(), 0.005);
        assert_near(swing, 0.199, 0.004);
    }
}

#[test]
fn every_spring_rings_at_its_frequency_whatever_it_moves() {
    let mut world = weightless();
    let ids = [0, 1, 2, 3, 4].map(|kind| {
        let z = 3.0 * f64::from(kind);
        let anchor = [-1.5, 0.0, z];
        let id = world.add_cube([0.0, 0.0, z]);
        let joint = match kind {
            0 => Joint::prismatic(None, id, anchor, Vec3::Y),
            1 => Joint::revolute(None, id, anchor, Vec3::Z),
            2 => Joint::spherical(None, id, anchor),
            3 => Joint::distance(None, id, [0.0, 3.0, z], [0.0, 0.0, z]),
            _ => Joint::weld(None, id, anchor),
        };
        world.join(joint.spring(1.5, 0.0));
        world.edit(id).set_velocity([0.0, 0.5, 0.0]).unwrap();
        id
    });
    let samples = world.sample(150, |world| ids.map(|id| world.get(id).position().y as f32));
    for kind in 0..ids.len() {
        let heights: Vec<_> = samples.iter().map(|sample| sample[kind]).collect();
        let (period, height) = period_and_height(&heights);
        assert_near(period, 1.0 / 1.5, 0.004);
        // Implicit integration takes a little of each swing.
        assert_near(height / (0.5 / (1.5 * TAU)), 0.94, 0.06);
    }
}

#[test]
fn a_motor_gives_its_force_until_it_has_its_speed_and_a_limit_stops_it_after_any_number_of_turns() {
    let mut world = weightless();
    let [wheel, arm, slider] = [0.0, 5.0, 10.0].map(|z| world.add_cube([0.0, 0.0, z]));
    let spun = world.join(Joint::revolute(None, wheel, ORIGIN, Vec3::Z).motor(-8.0, 2000.0).limits(-2.5 * PI, 1.0));
    let swung = world.join(Joint::revolute(None, arm, [2.0, 0.0, 5.0], Vec3::Z).motor(9.0, 2000.0));
    let slid = world
        .join(Joint::prismatic(None, slider, [0.0, 3.0, 10.0], [3.0, 4.0, 0.0]).motor(2.0, 3000.0).limits(0.0, 2.0));
    world.run(30);
    assert_near(world.get(wheel).angular_velocity().z, -1000.0 / MOMENT, 0.01);
    assert_near(world.get(arm).angular_velocity().z, 1000.0 / (MOMENT + 4000.0), 0.002);
    assert_close(world.state(swung).torque, [0.0, 0.0, 2000.0], 5.0);
    assert_close(world.get(slider).velocity(), [0.9, 1.2, 0.0], 0.005);
    world.run(20);
    assert_close(
        [world.get(wheel).angular_velocity().z, world.get(slider).velocity().length(), 0.0].map(f64::from),
        [-8.0, 2.0, 0.0],
        0.005,
    );
    world.run(60);
    assert_near(world.state(spun).angle.unwrap(), -2.5 * PI, 0.002);
    assert_near(world.state(slid).translation.unwrap(), 2.0, 0.002);
    assert_close(world.get(slider).position(), [1.2, 1.6, 10.0], 0.002);
}

#[test]
fn a_servo_sags_by_its_load_over_its_gain_unless_it_integrates_and_gives_way_at_its_cap() {
    let mut world = weightless();
    let servos = [Servo::new(2e4, 4e3, 1e4), Servo::new(2e4, 4e3, 1e4).integral(4e4), Servo::new(2e4, 4e3, 900.0)];
    let joints = servos.map(|servo| {
        let id = world.add(
            Body::dynamic()
                .mass_override(MassOverride::default().with_inertia(Mat3::IDENTITY * 100.0))
                .constant_torque([0.0, 0.0, -1000.0]),
        );
        world.join(Joint::revolute(None, id, ORIGIN, Vec3::Z).servo(servo).target(1.0))
    });
    world.run(240);
    let angles = joints.map(|joint| f64::from(world.state(joint).angle.unwrap()));
    assert_close([angles[0], angles[1], 0.1 * angles[2]], [0.95, 1.0, -0.8], 0.003);
}

#[test]
fn a_spherical_joint_keeps_within_its_cone_and_its_twist_and_turns_to_a_target() {
    let mut world = world_with(config());
    let [limp, sprung, driven, weak] = [0.0, 5.0, 10.0, 15.0].map(|z| world.add_cube([1.0, 0.0, z]));
    let limited = world.join(Joint::spherical(None, limp, ORIGIN).axis(Vec3::X).cone(0.5).limits(-0.1, 0.3));
    world
        .edit(limp)
        .set_constant_torque([300.0, 0.0, 0.0])
        .and_then(|()| world.edit(limp).set_angular_damping(3.0))
        .unwrap();
    let goal = Quat::from_scaled_axis(Vec3::new(0.9, -1.2, 0.5));
    let centered = |id, z| Joint::spherical(None, id, [1.0, 0.0, z]).axis([1.0, 2.0, 3.0]).target_rotation(goal);
    world
        .add_joints([centered(sprung, 5.0).spring(2.0, 1.0), centered(driven, 10.0).servo(Servo::new(3e4, 5e3, 1e4))])
        .unwrap();
    let capped = world.join(centered(weak, 15.0).servo(Servo::new(3e4, 5e3, 20.0)));
    world.run(150);
    assert_near(world.state(limited).swing.unwrap(), 0.5, 0.003);
    assert_near(world.state(limited).angle.unwrap(), 0.3, 0.003);
    assert_near((world.get(limp).rotation() * Vec3::X).angle_between(Vec3::X), 0.5, 0.003);
    assert!(
        world.get(sprung).rotation().angle_between(goal) < 0.003
            && world.get(driven).rotation().angle_between(goal) < 0.003
    );
    assert_near(world.state(capped).torque.length(), 20.0, 0.1);
}

#[test]
fn a_rope_is_slack_then_taut_and_a_winch_pulls_it_in_and_never_pushes() {
    let mut world = world_with(config());
    let load = world.add_cube([0.0, -1.0, 0.0]);
    let rope = world.join(Joint::distance(None, load, ORIGIN, [0.0, -1.0, 0.0]).limits(0.0, 4.0));
    world.run(30);
    assert_near(world.get(load).velocity().y, -5.0, 1e-3);
    world.run(30);
    assert_near(world.state(rope).translation.unwrap(), 4.0, 1e-3);
    assert_close(world.state(rope).force, [0.0, 1e4, 0.0], 5.0);

    let winch = world.joint(rope).unwrap().definition().motor(-2.0, 1e5);
    world.joint_mut(rope).unwrap().set_definition(winch).unwrap();
    world.run(60);
    assert_near(world.get(load).position().y, -2.0, 0.03);
    world.joint_mut(rope).unwrap().set_target(50.0).unwrap();
    world.run(30);
    assert_near(world.get(load).velocity().y, -3.0, 0.01);
}

#[test]
fn a_weld_reports_its_force_and_torque_at_any_substeps_and_a_soft_one_sags() {
    for substeps in [1, 4, 9] {
        let mut world = world_with(config().with_substeps(substeps));
        let [arm, soft] = [0.0, 5.0].map(|z| world.add_cube([2.0, 0.0, z]));
        let weld = world.join(Joint::weld(None, arm, ORIGIN));
        world.join(Joint::weld(None, soft, [2.0, 0.0, 5.0]).spring(2.0, 1.0));
        world.run(90);
        assert_close(world.state(weld).force, [0.0, 1e4, 0.0], 10.0);
        assert_close(world.state(weld).torque, [0.0, 0.0, 2e4], 20.0);
        assert_close(world.get(arm).position(), [2.0, 0.0, 0.0], 0.002);
        assert_near(world.get(soft).position().y, -G / (2.0 * TAU).powi(2), 5e-4);
    }
}

#[test]
fn a_wheel_rides_its_spring_spins_and_steers() {
    let mut world = world_with(config());
    let wheel = world.add_cube(ORIGIN);
    let joint = Joint::wheel(None, wheel, ORIGIN, Vec3::Y, Vec3::X).spring(2.0, 1.0).motor(10.0, 1e4);
    let joint = world.join(joint.steering(Servo::new(1e5, 1e4, 1e4), 0.5).steering_angle(0.3));
    world.run(90);
    let state = world.state(joint);
    assert_near(state.translation.unwrap(), -G / (2.0 * TAU).powi(2), 5e-4);
    assert_near(state.angle.unwrap(), 15.0 - 5.0 * MOMENT / 1e3, 0.05);
    assert_close(
        world.get(wheel).angular_velocity(),
        (Quat::from_rotation_y(0.3) * Vec3::X * 10.0).as_dvec3().into(),
        0.02,
    );
    world.joint_mut(joint).unwrap().set_steering_angle(-FRAC_PI_2).unwrap();
    world.run(60);
    assert_near(world.state(joint).steering_angle.unwrap(), -0.5, 0.002);
}

#[test]
fn a_mouse_joint_drags_with_no_more_than_its_force() {
    let mut world = weightless();
    let id = world.add_cube(ORIGIN);
    let mouse = world.join(Joint::mouse(id, [0.5, 0.0, 0.0], 2000.0).target_point([9.0, 0.0, 0.0]));
    world.run(30);
    assert_close(world.get(id).velocity(), [1.0, 0.0, 0.0], 1e-3);
    world
        .joint_mut(mouse)
        .unwrap()
        .set_definition(Joint::mouse(id, [0.5, 0.0, 0.0], 1e6).target_point([1.0, 2.0, 3.0]))
        .unwrap();
    world.edit(id).set_angular_damping(5.0).unwrap();
    world.run(200);
    assert_close(world.get(id).pose().unwrap().transform_point([0.5, 0.0, 0.0]), [1.0, 2.0, 3.0], 1e-3);
}

#[test]
fn an_atwood_machine_accelerates_as_its_masses_and_its_ratio_say() {
    for ratio in [1.0, 2.0_f32] {
        let mut world = world_with(config());
        let [heavy, light] = [0.0, 3.0].map(|x| world.add_cube([x, 0.0, 0.0]));
        world.edit(heavy).set_mass_override(MassOverride::default().with_mass(3000.0)).unwrap();
        let pulley = world.join(Joint::pulley(
            heavy,
            light,
            [ORIGIN, [3.0, 0.0, 0.0]],
            [[0.0, 9.0, 0.0], [3.0, 9.0, 0.0]],
            ratio,
        ));
        world.run(60);
        let fall = G * (3.0 - 1.0 / ratio) / (3.0 + 1.0 / (ratio * ratio));
        assert_near(world.get(heavy).velocity().y, -fall, 0.005);
        assert_near(world.get(light).velocity().y, fall / ratio, 0.005);
        assert_near(world.state(pulley).force.y, 1000.0 * (G + fall / ratio), 10.0);
    }
}

#[test]
fn a_gear_train_with_a_rack_has_the_inertia_of_its_ratios() {
    let mut world = weightless();
    let ids = [0.0, 1.0, 2.0, 3.0].map(|x| world.add_cube([x, 0.0, 0.0]));
    let axle = |i: usize| Joint::revolute(None, ids[i], [i as f64, 0.0, 0.0], Vec3::Z);
    let joints = world
        .add_joints([axle(0), axle(1), axle(2), Joint::prismatic(None, ids[3], [3.0, 0.0, 0.0], Vec3::Y)])
        .unwrap();
    let gears =
        [(0, 2.0), (1, 3.0), (2, -4.0)].map(|(i, ratio)| world.join(Joint::gear(joints[i], joints[i + 1], ratio)));
    world.edit(ids[0]).set_constant_torque([0.0, 0.0, 1000.0]).unwrap();
    world.run(120);
    let spin = 2000.0 / (MOMENT * (1.0 + 1.0 / 4.0 + 1.0 / 36.0) + 1000.0 / 576.0);
    let speeds = [0, 1, 2].map(|i| f64::from(world.get(ids[i]).angular_velocity().z / spin));
    assert_close(speeds, [1.0, -0.5, 1.0 / 6.0], 0.002);
    assert_near(world.state(joints[3]).translation.unwrap(), world.state(joints[0]).angle.unwrap() / 24.0, 1e-3);
    assert_near(world.state(gears[2]).force.y, 1000.0 * spin / 48.0, 2.0);

    world.remove_joint(joints[1]).unwrap();
    assert_eq!(gears.map(|gear| world.joint(gear).is_ok()), [false, false, true]);
}

#[test]
fn a_gearbox_in_space_keeps_its_angular_momentum() {
    let mut world = weightless();
    let [carrier, first, second] = [0.0, 2.0, 4.0].map(|z| world.add_cube([0.0, 0.0, z]));
    let driven = world.join(Joint::revolute(carrier, first, ORIGIN, Vec3::Z).motor(6.0, 1e4));
    let idle = world.join(Joint::revolute(carrier, second, ORIGIN, Vec3::Z));
    world.join(Joint::gear(driven, idle, 2.0));
    world.run(60);
    assert_close(
        [carrier, first, second].map(|id| f64::from(world.get(id).angular_velocity().z)),
        [-1.0, 5.0, -4.0],
        0.01,
    );
}

#[test]
fn more_joints_on_a_body_than_there_are_colors_all_hold() {
    let mut world = world_with(config());
    let hub = world.add_cube(ORIGIN);
    let ball = world.shape_of(Geometry::sphere(0.1));
    let hook = world.join(Joint::weld(None, hub, ORIGIN));
    let mut axles = Vec::new();
    for place in (0..40).map(|i| Quat::from_rotation_y(i as f32 * TAU / 40.0) * Vec3::X * 2.0) {
        let bob = world.add(Body::dynamic().at(place).with(ball));
        axles
            .push(world.join(Joint::revolute(hub, bob, place, Vec3::Y).motor(3.0, f32::from(axles.is_empty()) * 50.0)));
    }
    world.add_joints(axles[1..].iter().map(|&axle| Joint::gear(axles[0], axle, 1.0))).unwrap();
    world.run(120);
    assert_near(world.state(hook).force.y, G * (1000.0 + 40.0 * 4.0 / 3.0 * PI), 30.0);
    assert!(
        world
            .bodies()
            .skip(2)
            .map(Seen)
            .all(|bob| bob.position().y.abs() < 0.002 && (bob.angular_velocity().y + 3.0).abs() < 0.03)
    );
}

#[test]
fn a_joint_works_between_bodies_whose_own_axes_are_locked() {
    let mut world = world_with(config());
    let cube = world.cube();
    let id = world
        .add(Body::dynamic().at([2.0, 0.0, 0.0]).lock_translation(Axes::Z).lock_rotation(Axes::X | Axes::Y).with(cube));
    let hinge = world.join(Joint::revolute(None, id, ORIGIN, Vec3::Z).limits(-1.0, 0.0));
    world.run(90);
    assert_near(world.state(hinge).angle.unwrap(), -1.0, 0.002);
    assert_near(world.get(id).position().length(), 2.0, 0.001);
}
