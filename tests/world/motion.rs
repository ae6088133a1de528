//! Bodies that touch nothing, against closed-form physics.

use std::f32::consts::FRAC_PI_4;

use crate::support::*;

#[test]
fn a_body_falls_as_gravity_and_its_scale_say() {
    let mut world = world_with(config());
    let ids = [1.0, 0.0, -0.5].map(|scale| (world.add(Body::dynamic().gravity_scale(scale)), f64::from(scale)));
    world.run(60);
    for (id, scale) in ids {
        assert_close(world.get(id).velocity(), [0.0, -10.0 * scale, 0.0], 1e-3);
        assert_close(world.get(id).position(), [0.0, -5.0 * scale, 0.0], 0.025);
    }
}

#[test]
fn damping_decays_exponentially_and_gives_a_terminal_speed() {
    let mut world = world_with(config());
    let spinner = Body::dynamic().velocity([4.0, 0.0, 0.0]).angular_velocity([0.0, 3.0, 0.0]);
    let coasting = world.add(spinner.gravity_scale(0.0).linear_damping(0.5).angular_damping(1.0));
    let falling = world.add(Body::dynamic().linear_damping(4.0));
    world.run(120);
    assert_near(world.get(coasting).velocity().x, 4.0 * (-1.0_f64).exp(), 2e-3);
    assert_near(world.get(coasting).angular_velocity().y, 3.0 * (-2.0_f64).exp(), 2e-3);
    assert_near(world.get(falling).velocity().y, -2.5, 0.03);
}

#[test]
fn locked_axes_take_no_motion() {
    let mut world = world_with(config());
    let plank = world.shape_of(Geometry::cuboid([2.0, 0.5, 1.0]));
    let tilt = Quat::from_rotation_z(0.6);
    let body = Body::dynamic().rotation(tilt).velocity([1.0, 1.0, 1.0]).with(plank);
    let id = world.add(body.lock_translation(Axes::Y | Axes::Z).lock_rotation(Axes::X | Axes::Z));
    world.edit(id).apply_impulse([1000.0; 3]).unwrap();
    world.edit(id).apply_angular_impulse([500.0; 3]).unwrap();
    world.tick();

    // On a bearing, what resists is the moment of inertia about the bearing's own axis.
    let axis = tilt.inverse() * Vec3::Y;
    let moment = axis.dot(world.get(id).mass_properties().inertia * axis);
    assert_close(world.get(id).angular_velocity(), [0.0, f64::from(500.0 / moment), 0.0], 1e-4);
    world.run(59);
    assert_close(world.get(id).position(), [2.0, 0.0, 0.0], 1e-4);
}

#[test]
fn speeds_are_capped_by_the_body_and_by_the_world() {
    let mut world = weightless();
    let fast = Body::dynamic().velocity([0.0, 3e30, 4e30]).angular_velocity([1e4, 0.0, 0.0]);
    let plain = world.add(fast.clone());
    let slow = world.add(fast.max_speed(5.0).max_angular_speed(2.0));
    world.tick();
    assert_close(world.get(plain).velocity(), [0.0, 240.0, 320.0], 1e-3);
    assert_near(world.get(plain).angular_velocity().x, FRAC_PI_4 / DT, 1e-3);
    assert_close(world.get(slow).position(), [0.0, 0.05, 4.0 / 60.0], 1e-6);
    assert_near(world.get(slow).angular_velocity().x, 2.0, 1e-5);

    let mut config = world.config();
    config.max_speed = Some(1.0);
    config.max_angular_speed = Some(0.5);
    world.set_config(config).unwrap();
    world.tick();
    assert_near(world.top_speed(), 1.0, 1e-5);
    assert_near(world.get(plain).angular_velocity().x, 0.5, 1e-5);
}

#[test]
fn a_symmetric_top_precesses_at_eulers_rate_unless_told_not_to() {
    let mut world = weightless();
    let top = MassOverride::default().with_inertia(Mat3::from_diagonal(Vec3::new(2.0, 2.0, 3.0)));
    let body = Body::dynamic().angular_velocity([1.0, 0.0, 4.0]).mass_override(top);
    let free = world.add(body.clone());
    let steady = world.add(body.gyroscopic(false));
    world.run(60);

    // In the body the spin goes round the axis at (3 - 2) / 2 * 4 rad/s.
    let spin = world.get(free).rotation().inverse() * world.get(free).angular_velocity();
    assert_close(spin, [2.0_f64.cos(), 2.0_f64.sin(), 4.0], 0.01);
    assert_close(world.get(free).rotation() * (spin * Vec3::new(2.0, 2.0, 3.0)), [2.0, 0.0, 12.0], 0.05);
    assert_close(world.get(steady).angular_velocity(), [1.0, 0.0, 4.0], 1e-6);
}

#[test]
fn the_only_top_in_a_world_precesses_from_the_tick_that_it_is_told_to() {
    let top = MassOverride::default().with_inertia(Mat3::from_diagonal(Vec3::new(2.0, 2.0, 3.0)));
    let body = Body::dynamic().angular_velocity([1.0, 0.0, 4.0]).mass_override(top);
    let mut from_the_start = weightless();
    let expected = from_the_start.add(body.clone());
    from_the_start.run(30);

    let mut world = weightless();
    let id = world.add(body.gyroscopic(false));
    world.run(5);
    world.edit(id).set_rotation(Quat::IDENTITY).unwrap();
    world.edit(id).set_gyroscopic(true);
    world.run(30);
    assert_close(
        world.get(id).angular_velocity(),
        from_the_start.get(expected).angular_velocity().as_dvec3().into(),
        1e-4,
    );
    assert!(world.get(id).angular_velocity().distance(Vec3::new(1.0, 0.0, 4.0)) > 0.1);
}

#[test]
fn a_needle_at_the_spin_cap_gains_no_energy_even_in_one_substep() {
    let mut world = world_with(config().with_gravity(Vec3::ZERO).with_substeps(1));
    let needle = world.shape_of(Geometry::cuboid([4.0, 0.02, 0.05]));
    let id = world.add(Body::dynamic().angular_velocity([25.0, 25.0, 25.0]).with(needle));
    let energy = |body: Seen<'_>| {
        let spin = body.rotation().inverse() * body.angular_velocity();
        spin.dot(body.mass_properties().inertia * spin)
    };
    let start = energy(world.get(id));
    for _ in 0..300 {
        world.tick();
        assert!(energy(world.get(id)) <= 1.001 * start);
    }
}

#[test]
fn a_body_turns_about_its_centre_of_mass() {
    let mut world = weightless();
    let ball = world.ball().at([2.0, 0.0, 0.0]);
    let id = world.add(Body::dynamic().angular_velocity([0.0, std::f32::consts::PI, 0.0]).with(ball));
    world.run(60);
    assert_close(world.get(id).position(), [4.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_slow_body_moves_truly_1000_km_out_and_across_cells() {
    let mut world = weightless();
    let slow = world.add(Body::dynamic().at([1e6 + 7.99, 0.0, -1e6]).velocity([0.01, 0.0, 0.0]));
    let fast = world.add(Body::kinematic().at([1e6, 0.0, 0.0]).velocity([0.0, -900.0, 0.0]));
    world.run(120);
    assert_close(world.get(slow).position(), [1e6 + 8.01, 0.0, -1e6], 1e-4);
    assert_close(world.get(fast).position(), [1e6, -1800.0, 0.0], 1e-3);
}
