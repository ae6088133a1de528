//! Loads that ride on a turning body.

use talus_physics::planar;

use crate::support::*;

/// Where a load is in the frame of what carries it.
fn place_on(world: &World, carrier: BodyId, load: BodyId) -> DVec3 {
    let carrier = world.get(carrier);
    let load = world.get(load);
    carrier.rotation().as_dquat().inverse() * (load.position() - carrier.position())
}

/// A body at `offset` from `center` that turns about that with `spin`.
fn rider(center: Vec3, spin: Vec3, offset: Vec3) -> Body {
    Body::dynamic().at(center + offset).velocity(spin.cross(offset)).angular_velocity(spin)
}

/// Friction has grip to spare in all these scenes, so nothing may creep by a millimetre a second. A load that followed
/// a tangent through each tick would creep by `spin² * radius * DT / 2`, which is 25 mm a second or more.
fn assert_none_creeps(world: &mut World, rides: &[(BodyId, BodyId)]) {
    world.run(30);
    let places: Vec<_> = rides.iter().map(|&(carrier, load)| place_on(world, carrier, load)).collect();
    world.run(120);
    for (&(carrier, load), place) in rides.iter().zip(places) {
        assert_close(place_on(world, carrier, load), place.into(), 0.002);
    }
}

#[test]
fn every_kind_of_load_keeps_its_place_on_a_turntable() {
    let mut world = world_with(config());
    let deck = world.shape_of(Geometry::cuboid([12.0, 1.0, 12.0]));
    let table = world.add(Body::kinematic().at([0.0, -0.5, 0.0]).angular_velocity(Vec3::Y).with(deck));
    let cube = world.cube();
    let drum = world.shape_of(prism(0.5, 1.0, 8));
    let riding = |x, y, z| rider(Vec3::ZERO, Vec3::Y, Vec3::new(x, y, z));
    let loads = [
        riding(3.0, 0.5, 0.0).with(cube),
        riding(-3.0, 0.5, 0.0).with(cube),
        riding(-3.0, 1.5, 0.0).with(cube),
        riding(0.0, 0.5, 3.0).with(drum),
    ];
    let rides: Vec<_> = loads.into_iter().map(|load| (table, world.add(load))).collect();
    assert_none_creeps(&mut world, &rides);
}

#[test]
fn a_load_stays_on_the_wall_of_a_centrifuge_about_any_axis() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut world = world_with(config());
    let wall = world.shape_of(Geometry::cuboid([1.0, 4.0, 4.0]));
    let cube = world.cube();
    let mut rides = Vec::new();
    for index in 0..12 {
        let center = Vec3::X * 20.0 * index as f32;
        let rotation = random_rotation(&mut rng);
        let spin = rotation * Vec3::Y * (4.0 + 4.0 * rng.f32());
        let rotor = Body::kinematic().at(center).rotation(rotation).angular_velocity(spin);
        let rotor = world.add(rotor.with(wall.at([4.0, 0.0, 0.0])).with(wall.at([-4.0, 0.0, 0.0])));
        let load = rider(center, spin, rotation * Vec3::X * 3.0).rotation(rotation).with(cube);
        rides.push((rotor, world.add(load)));
    }
    assert_none_creeps(&mut world, &rides);
}

#[test]
fn a_free_turntable_keeps_its_loads_and_its_spin() {
    let mut world = grounded(config());
    // The table stands on ice, and its loads have most of the moment of inertia.
    let deck = world.shape_of(Geometry::cuboid([6.0, 0.2, 6.0])).density(100.0);
    let skid = world.shape_of(Geometry::cuboid([6.0, 0.1, 6.0])).density(100.0).friction(0.0).at([0.0, -0.15, 0.0]);
    let spin = Vec3::Y * 1.4;
    let table = world.add(Body::dynamic().at([0.0, 0.2, 0.0]).angular_velocity(spin).with(deck).with(skid));
    let cube = world.cube();
    let rides = [-2.0, 2.0].map(|x| (table, world.add(rider(Vec3::ZERO, spin, Vec3::new(x, 0.8, 0.0)).with(cube))));
    assert_none_creeps(&mut world, &rides);
    assert_near(world.get(table).angular_velocity().y, spin.y, 0.002);
}

#[test]
fn a_ball_on_a_turntable_circles_at_two_sevenths_of_its_rate() {
    let mut world = world_with(config());
    let deck = world.shape_of(Geometry::cuboid([12.0, 1.0, 12.0]));
    let ball = world.ball();
    world.add(Body::kinematic().at([0.0, -0.5, 0.0]).angular_velocity([0.0, 3.5, 0.0]).with(deck));
    // At 1 rad/s and 3 m it is passed by the table at 7.5 m/s.
    let rolling = Body::dynamic().at([3.0, 0.5, 0.0]).velocity([0.0, 0.0, -3.0]).angular_velocity([15.0, 0.0, 0.0]);
    let id = world.add(rolling.with(ball));
    world.run(120);
    assert_close(world.get(id).position(), [3.0 * 2.0_f64.cos(), 0.5, -3.0 * 2.0_f64.sin()], 0.02);
}

#[test]
fn a_plank_rides_level_over_rollers() {
    let mut world = world_with(config());
    let roller = world.shape_of(Geometry::capsule(-Vec3::Z, Vec3::Z, 0.5));
    for x in [-1.0, 0.0, 1.0] {
        world.add(Body::kinematic().at([x, -0.5, 0.0]).angular_velocity([0.0, 0.0, -8.0]).with(roller));
    }
    let plank = world.shape_of(Geometry::cuboid([8.0, 0.1, 1.0]));
    let id = world.add(Body::dynamic().at([-0.8, 0.05, 0.0]).velocity([4.0, 0.0, 0.0]).with(plank));
    world.run(24);
    assert_close(world.get(id).position(), [0.8, 0.05, 0.0], 0.002);
}

#[test]
fn a_load_stays_on_the_wall_of_a_drum_in_two_dimensions() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let [wall, square] = [[1.0, 4.0], [1.0, 1.0]]
        .map(|size| planar::Shape::new(world.add_geometry(planar::Geometry::rectangle(size)).unwrap()));
    let drum = planar::Body::kinematic().angular_velocity(4.0).with(wall.at([4.0, 0.0])).with(wall.at([-4.0, 0.0]));
    let drum = world.add_body(drum).unwrap();
    let load = planar::Body::dynamic().at([3.0, 0.0]).velocity([0.0, 12.0]).angular_velocity(4.0).with(square);
    let load = world.add_body(load).unwrap();
    let mut slip_after = |ticks| {
        for _ in 0..ticks {
            world.step().unwrap();
        }
        let angle = f64::from(world.body(drum).unwrap().angle().unwrap());
        glam::DVec2::from_angle(angle).perp_dot(world.body(load).unwrap().position().unwrap())
    };
    assert_near(slip_after(30), slip_after(120), 0.002);
}

/// A heavy top in steady precession keeps its tilt, and goes round at the slow root of
///   across cos(tilt) rate^2 - axial spin rate + g arm = 0,   with the moments about its tip, for a unit mass.
#[test]
fn a_top_precesses_on_the_spot_and_keeps_its_tilt() {
    for (spin, tilt, substeps) in [(40.0_f32, 0.25_f32, 4), (30.0, 0.5, 4), (35.0, 0.15, 2)] {
        let (radius, height) = (0.6, 0.4);
        let (axial, across, arm) =
            (0.3 * radius * radius, 0.15 * radius * radius + 0.6 * height * height, 0.75 * height);
        let root = ((axial * spin).powi(2) - 4.0 * across * tilt.cos() * G * arm).sqrt();
        let rate = (axial * spin - root) / (2.0 * across * tilt.cos());
        let rotation = Quat::from_rotation_z(tilt);
        let axis = rotation * Vec3::Y;
        let angular_velocity = axis * (spin - rate * tilt.cos()) + rate * Vec3::Y;

        let mut world = grounded(config().with_substeps(substeps));
        let upside_down = Quat::from_rotation_x(std::f32::consts::PI);
        let cone = world.shape_of(Geometry::cone(radius, height)).at([0.0, 0.5 * height, 0.0]).rotation(upside_down);
        let top = Body::dynamic().rotation(rotation).angular_velocity(angular_velocity).with(cone);
        let top = world.add(top.velocity(angular_velocity.cross(axis * arm)));
        world.run(300);
        let axis_now = world.get(top).rotation() * Vec3::Y;
        assert_close(world.get(top).position(), [0.0; 3], 0.005);
        assert_near(axis_now.y.acos(), tilt, 0.02);
        assert_close(axis_now, (Quat::from_rotation_y(5.0 * rate) * axis).as_dvec3().into(), 0.05);
    }
}
