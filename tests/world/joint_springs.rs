//! The two ways to give a joint's spring.

use std::f64::consts::TAU;

use crate::support::*;

/// The time between the first two moments at which some values, one for each tick, rise through their mean.
fn period_of(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let rises = (0..).zip(values.windows(2)).filter(|(_, pair)| pair[0] < mean && pair[1] >= mean);
    let times: Vec<f64> = rises.map(|(tick, pair)| f64::from(tick) + (mean - pair[0]) / (pair[1] - pair[0])).collect();
    (times[1] - times[0]) / 60.0
}

#[test]
fn a_spring_with_constants_gives_by_its_load_over_its_stiffness_whatever_the_mass() {
    let mut world = world_with(config());
    let cube = world.cube();
    let mut hanging = Vec::new();
    for (row, mass) in [(0.0, 10.0), (3.0, 100.0)] {
        for kind in 0..5 {
            let at = DVec3::new(3.0 * f64::from(kind), 0.0, row);
            let body = world.add(Body::dynamic().at(at).mass_override(weighing(mass)).with(cube));
            let joint = match kind {
                0 => Joint::prismatic(None, body, at, Vec3::Y),
                1 => Joint::distance(None, body, at + DVec3::Y, at),
                2 => Joint::wheel(None, body, at, Vec3::Y, Vec3::X),
                3 => Joint::mouse(body, at, 1e6),
                _ => Joint::mouse(body, at + 0.5 * DVec3::Y, 1e6),
            };
            world.join(joint.spring_constants(5e3, 1e3));
            hanging.push((body, f64::from(mass * G) / 5e3));
        }
    }
    world.run(120);
    for (body, sag) in hanging {
        assert_near(world.get(body).position().y, -sag, 0.005 * sag);
    }
}

#[test]
fn a_torsion_spring_with_constants_gives_by_its_torque_over_its_stiffness() {
    let mut world = weightless();
    let [hinged, socketed] = [0.0, 3.0].map(|x| world.add_cube([x, 0.0, 0.0]));
    world.join(Joint::revolute(None, hinged, [0.0; 3], Vec3::Z).spring_constants(2e4, 4e3));
    world.join(Joint::spherical(None, socketed, [3.0, 0.0, 0.0]).spring_constants(2e4, 4e3));
    for _ in 0..90 {
        for body in [hinged, socketed] {
            world.edit(body).apply_torque([0.0, 0.0, 4e3]).unwrap();
        }
        world.tick();
    }
    for body in [hinged, socketed] {
        assert_close(world.get(body).rotation().to_scaled_axis(), [0.0, 0.0, 0.2], 0.002);
    }
}

/// A wheel of 20 kg stands on the ground under a body of 380, so the two alone have a reduced mass of 19.
#[test]
fn a_frequency_refers_to_the_joints_own_two_bodies_and_constants_to_none() {
    let mut world = grounded(config());
    let cube = world.shape_of(Geometry::cuboid([0.5; 3]));
    let stiffness = 19.0 * (TAU * 6.0).powi(2);
    let springs: [fn(Joint, f32) -> Joint; 2] =
        [|joint, _| joint.spring(6.0, 0.0), |joint, stiffness| joint.spring_constants(stiffness, 0.0)];
    let chassis = [0, 1].map(|index| {
        let hub = DVec3::new(3.0 * index as f64, 0.25, 0.0);
        let wheel =
            world.add(Body::dynamic().at(hub).mass_override(weighing(20.0)).lock_rotation(Axes::ALL).with(cube));
        let chassis = world
            .add(Body::dynamic().at(hub + DVec3::Y).mass_override(weighing(380.0)).lock_rotation(Axes::ALL).with(cube));
        world.join(springs[index](Joint::wheel(chassis, wheel, hub, Vec3::Y, Vec3::X), stiffness as f32));
        chassis
    });
    let heights = world.sample(120, |world| chassis.map(|body| world.get(body).position().y));
    for index in 0..2 {
        let period = period_of(&heights.iter().map(|both| both[index]).collect::<Vec<_>>());
        assert_near(period / (TAU * (380.0 / stiffness).sqrt()), 1.0, 0.02);
    }
}

#[test]
fn no_constants_make_a_spring_unstable() {
    let mut world = world_with(config());
    let cube = world.cube();
    for (index, (stiffness, damping)) in (0..).zip([(1e12, 0.0), (1e12, 1e12), (1e6, 0.0), (0.0, 1e12)]) {
        for (z, is_mouse) in [(0.0, false), (3.0, true)] {
            let at = DVec3::new(3.0 * f64::from(index), 0.0, z);
            let body =
                world.add(Body::dynamic().at(at).mass_override(weighing(1.0)).velocity([0.0, 1.0, 0.0]).with(cube));
            let joint = if is_mouse { Joint::mouse(body, at, 1e6) } else { Joint::prismatic(None, body, at, Vec3::Y) };
            world.join(joint.spring_constants(stiffness, damping));
        }
    }
    world.run(30);
    assert!(world.top_speed() < 0.001, "{}", world.top_speed());
}

#[test]
fn bad_constants_are_refused_by_name() {
    let mut world = weightless();
    let cube = world.add_cube([0.0; 3]);
    let hinge = Joint::revolute(None, cube, [0.0; 3], Vec3::Y);
    for (joint, name) in [
        (hinge.spring_constants(-1.0, 0.0), "stiffness"),
        (hinge.spring_constants(1.0, f32::NAN), "damping"),
        (Joint::weld(None, cube, [0.0; 3]).spring_constants(1.0, 1.0), "Weld"),
    ] {
        let error = world.add_joint(joint).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}
