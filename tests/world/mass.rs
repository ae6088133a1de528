//! Mass from density, and its overrides.

use crate::support::*;

#[test]
fn two_halves_weigh_what_the_whole_does() {
    let mut world = weightless();
    let cube = world.cube().density(500.0);
    let bar = world.shape_of(Geometry::cuboid([2.0, 1.0, 1.0]));
    let turn = Quat::from_rotation_y(0.7);
    let half = |x: f32| cube.at(Vec3::Y + turn * Vec3::X * x).rotation(turn);
    let halves = world.add(Body::dynamic().with(half(-0.5)).with(half(0.5)).with(bar.density(0.0)));
    let mass = world.get(halves).mass_properties();

    let axes = Mat3::from_quat(turn);
    let inertia = axes * Mat3::from_diagonal(Vec3::new(2.0, 5.0, 5.0) * 1000.0 / 12.0) * axes.transpose();
    assert_near(mass.mass, 1000.0, 1e-3);
    assert_close(mass.center, [0.0, 1.0, 0.0], 1e-6);
    assert!(mass.inertia.abs_diff_eq(inertia, 1e-3));

    let impulse = Vec3::new(30.0, 20.0, 10.0);
    world.edit(halves).set_gyroscopic(false);
    world.edit(halves).apply_angular_impulse(impulse).unwrap();
    world.tick();
    assert_close(world.get(halves).angular_velocity(), (inertia.inverse() * impulse).as_dvec3().into(), 1e-5);
}

#[test]
fn an_overridden_mass_scales_the_inertia_and_an_overridden_centre_takes_the_push() {
    let mut world = weightless();
    let cube = world.cube();
    let id = world.add(
        Body::dynamic().with(cube).mass_override(MassOverride::default().with_mass(6.0).with_center([0.0, -1.0, 0.0])),
    );
    assert!(world.get(id).mass_properties().inertia.abs_diff_eq(Mat3::IDENTITY, 1e-6));
    world.edit(id).apply_impulse_at([6.0, 0.0, 0.0], [0.0, 0.0, 0.0]).unwrap();
    world.tick();
    assert_close(world.get(id).velocity(), [1.0, 0.0, 0.0], 1e-6);
    assert_close(world.get(id).angular_velocity(), [0.0, 0.0, -6.0], 1e-4);

    world.edit(id).set_mass_override(MassOverride::default()).unwrap();
    assert_near(world.get(id).mass_properties().mass, 1000.0, 1e-3);
}

#[test]
fn a_body_with_no_mass_of_its_own_is_one_kilogram() {
    let mut world = weightless();
    let ghost = world.cube().density(0.0);
    for body in [Body::dynamic(), Body::dynamic().with(ghost)] {
        let id = world.add(body);
        world.edit(id).apply_impulse([2.0, 0.0, 0.0]).unwrap();
        world.tick();
        assert_close(world.get(id).velocity(), [2.0, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn an_impulse_meets_the_mass_that_the_body_had_when_it_was_given() {
    let mut world = weightless();
    let cube = world.cube();
    let id = world.add(Body::dynamic().with(cube));
    world.edit(id).apply_impulse([1000.0, 0.0, 0.0]).unwrap();
    let second = world.add_shape(id, cube).unwrap();
    world.edit(id).apply_impulse([0.0, 1000.0, 0.0]).unwrap();
    world.shape_mut(second).unwrap().set_density(3000.0).unwrap();
    world.edit(id).apply_impulse([0.0, 0.0, 1000.0]).unwrap();
    world.tick();
    assert_close(world.get(id).velocity(), [1.0, 0.5, 0.25], 1e-6);
}

#[test]
fn a_body_has_its_own_mass_however_like_the_one_before_it_is() {
    let mut world = weightless();
    let brick = world.shape_of(Geometry::cuboid([1.0, 2.0, 3.0]));
    let plain = || Body::dynamic().with(brick);
    let unlike = [
        Body::dynamic().with(world.ball()),
        Body::dynamic().with(brick.at([1.0, 0.0, 0.0])),
        Body::dynamic().with(brick.rotation(Quat::from_rotation_x(1.0))),
        Body::dynamic().with(brick.density(7.0)),
        Body::dynamic().with(brick.sensor(true)),
        plain().with(brick),
        plain().mass_override(MassOverride::default().with_mass(5.0)),
        plain().gravity_scale(2.0),
    ];
    for body in unlike {
        // The same body is made first in one world, and after a plain brick in the other.
        let [alone, following] = [false, true].map(|follows| {
            let mut copy = World::from_snapshot(&device().0, &device().1, &world.snapshot().unwrap()).unwrap();
            if follows {
                copy.add(plain().at([50.0, 0.0, 0.0]));
            }
            let id = copy.add(body.clone());
            copy.set_gravity([0.0, -G, 0.0]).unwrap();
            copy.edit(id).apply_angular_impulse([1.0, 1.0, 1.0]).unwrap();
            copy.tick();
            (copy.get(id).mass_properties(), copy.get(id).velocity(), copy.get(id).angular_velocity())
        });
        assert_eq!(alone, following, "{body:?}");
    }
}
