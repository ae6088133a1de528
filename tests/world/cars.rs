//! Tyres, pedals and anti-roll bars. The stock car weighs 1,160 kg.

use crate::support::*;

const MASS: f32 = 1160.0;

/// Sets a car rolling along z.
pub fn launch(world: &mut World, car: &Car, speed: f32) {
    car.control(world, CarControls::default()).unwrap();
    for (index, &id) in car.assembly().bodies.iter().enumerate() {
        world.edit(id).set_velocity(speed * Vec3::Z).unwrap();
        world.edit(id).set_angular_velocity(Vec3::X * speed / 0.38 * f32::from(index > 0)).unwrap();
    }
}

pub fn controls(throttle: f32, brake: f32, handbrake: f32, steering_angle: f32) -> CarControls {
    let mut controls = CarControls::default();
    (controls.throttle, controls.brake) = (throttle, brake);
    (controls.handbrake, controls.steering_angle) = (handbrake, steering_angle);
    controls
}

/// A car that has settled on a wide floor, where its tyres have this grip.
fn parked(grip: f32, change: impl FnOnce(&mut CarDesign)) -> (World, Car) {
    let mut world = world_with(config());
    let slab = world.shape_of(Geometry::cuboid([2000.0, 1.0, 2000.0])).friction(grip * grip / 1.5).material_tag(5);
    world.add(Body::fixed().at([0.0, -0.5, 0.0]).with(slab));
    let mut design = CarDesign::default();
    design.reports_wheels = true;
    change(&mut design);
    let car = world.add_car("car", &design, Pose::new([0.0, 0.38, 0.0], Quat::IDENTITY)).unwrap();
    world.run(90);
    (world, car)
}

#[test]
fn a_parked_car_is_still_and_each_wheel_tells_its_load_and_its_ground() {
    let (mut world, car) = parked(1.0, |_| {});
    world.run(60);
    assert!(world.top_speed() < 0.005, "{}", world.top_speed());
    for (wheel, &id) in car.wheels(&world).unwrap().iter().zip(&car.assembly().bodies[1..]) {
        assert_near(wheel.load, 0.25 * MASS * G, 30.0);
        assert_eq!(wheel.ground.map(|ground| ground.material_tag), Some(5));
        assert!(wheel.sliding_speed < 0.01 && wheel.normal.y > 0.999 && wheel.point.y.abs() < 0.02);
        // A tyre is seven times as stiff as a suspension of 1.5 Hz, which gives by 11.3 cm.
        assert_near(world.get(id).position().y, 0.38 - 0.1126 / 7.0, 0.002);
    }
    world.edit(car.chassis()).set_assembly_pose(Pose::new([0.0, 3.0, 0.0], Quat::IDENTITY)).unwrap();
    world.run(2);
    assert!(car.wheels(&world).unwrap().iter().all(|wheel| wheel.load == 0.0 && wheel.ground.is_none()));
}

#[test]
fn a_low_step_at_speed_does_not_throw_it() {
    for (height, speed) in [(0.05, 30.0), (0.05, 45.0), (0.1, 20.0)] {
        let (mut world, car) = parked(1.0, |_| {});
        let step = world.shape_of(Geometry::cuboid([9.0, height, 200.0]));
        world.add(Body::fixed().at([0.0, 0.5 * f64::from(height), 110.3]).with(step));
        let rest = world.get(car.chassis()).position().y + f64::from(height);
        launch(&mut world, &car, speed);
        let heights = world.sample(80, |world| world.get(car.chassis()).position().y);
        assert!(heights.iter().all(|&y| y < rest + f64::from(height)), "{height} m at {speed} m/s");
        assert!(world.get(car.chassis()).velocity().z > 0.93 * speed);
    }
}

#[test]
fn it_stops_in_what_the_grip_of_the_surface_allows() {
    for grip in [1.0, 0.4] {
        let (mut world, car) = parked(grip, |_| {});
        launch(&mut world, &car, 30.0);
        car.control(&mut world, controls(0.0, 1.0, 0.0, 0.0)).unwrap();
        world.run(60);
        assert!(car.wheels(&world).unwrap().iter().all(|wheel| wheel.slip_ratio < -0.99), "the wheels lock");
        world.run((200.0 / grip) as u32);
        // The distance lies between those at the peak grip and at the sliding grip, which is 0.9 of that.
        let distance = world.get(car.chassis()).position().z as f32 * 2.0 * grip * G / 900.0;
        assert!((1.0..1.02 / 0.9).contains(&distance) && world.top_speed() < 0.1, "{grip}: {distance}");
    }
}

#[test]
fn the_throttle_turns_the_driven_wheels_and_it_coasts_without() {
    for (driven, spinning) in [
        (DrivenWheels::Front, [true, true, false, false]),
        (DrivenWheels::Rear, [false, false, true, true]),
        (DrivenWheels::All, [true; 4]),
    ] {
        let (mut world, car) = parked(0.1, |design| design.driven_wheels = driven);
        car.control(&mut world, controls(1.0, 0.0, 0.0, 0.0)).unwrap();
        world.run(30);
        assert_eq!(car.wheels(&world).unwrap().map(|wheel| wheel.slip_ratio > 0.5), spinning);
    }

    // Each wheel's inertia adds half its mass.
    let gain = |torque: f32| 4.0 * torque / 0.38 / (MASS + 80.0);
    let (mut world, car) = parked(1.0, |_| {});
    car.control(&mut world, controls(0.5, 0.0, 0.0, 0.0)).unwrap();
    world.run(180);
    let speed = world.get(car.chassis()).velocity().z;
    assert_near(speed / (3.0 * gain(250.0)), 1.0, 0.02);
    car.control(&mut world, CarControls::default()).unwrap();
    world.run(180);
    assert_near(world.get(car.chassis()).velocity().z, speed - 3.0 * gain(15.0), 0.05);
}

#[test]
fn a_tyre_slips_as_its_curve_says() {
    let (mut world, car) = parked(1.0, |design| design.torque = 700.0);
    launch(&mut world, &car, 15.0);
    car.control(&mut world, controls(1.0, 0.0, 0.0, 0.0)).unwrap();
    world.run(90);
    // Each tyre passes on a quarter of the force, and the grip is 2x - x² of the peak at x times the peak's slip.
    let force = 700.0 / 0.38 * MASS / (MASS + 80.0);
    for wheel in car.wheels(&world).unwrap() {
        let x = wheel.slip_ratio / 0.1;
        assert_near(2.0 * x - x * x, force / wheel.load, 0.08);
    }
}

#[test]
fn in_a_turn_the_tyres_run_at_a_slip_angle_and_anti_roll_bars_keep_it_more_level() {
    let [soft, stiff] = [0.0, 12_000.0].map(|stiffness| {
        let (mut world, car) = parked(1.0, |design| design.anti_roll = [stiffness; 2]);
        launch(&mut world, &car, 15.0);
        car.drive(&mut world, 15.0, 0.05).unwrap();
        world.run(180);
        let chassis = world.get(car.chassis());
        let used = chassis.velocity().length() * chassis.angular_velocity().y / G;
        let angle = car.wheels(&world).unwrap().iter().map(|wheel| wheel.slip_angle).sum::<f32>() / 4.0;
        assert_near(-angle, 0.1 * (1.0 - (1.0 - used).sqrt()), 0.006);
        (chassis.rotation() * Vec3::X).y / used
    });
    // A bar of about half a spring's stiffness doubles the stiffness in roll, and the tyres give as before.
    assert!((0.5..0.65).contains(&(stiff / soft)), "{soft} {stiff}");
}

#[test]
fn the_handbrake_holds_it_on_a_slope_where_it_would_coast_away() {
    let slope = Quat::from_rotation_x(15_f32.to_radians());
    let mut world = world_with(sleepy());
    let slab = world.shape_of(Geometry::cuboid([200.0, 1.0, 200.0]));
    world.add(Body::fixed().rotation(slope).with(slab));
    let car = world.add_car("car", &CarDesign::default(), Pose::new(slope * Vec3::Y * 0.88, slope)).unwrap();
    car.control(&mut world, controls(0.0, 0.0, 1.0, 0.0)).unwrap();
    world.run(120);
    let rest = world.get(car.chassis()).position();
    world.run(300);
    assert_close(world.get(car.chassis()).position(), rest.into(), 0.005);
    assert!(world.get(car.chassis()).is_asleep());
    car.control(&mut world, CarControls::default()).unwrap();
    world.run(60);
    assert_near(world.get(car.chassis()).velocity().length(), (MASS * G * 0.2588 - 60.0 / 0.38) / (MASS + 80.0), 0.1);
}

#[test]
fn it_tows_a_trailer_round_a_bend() {
    let (mut world, car) = parked(1.0, |_| {});
    let bed = world.shape_of(Geometry::cuboid([1.4, 0.2, 2.0]));
    let tire =
        world.shape_of(Geometry::cylinder(0.3, 0.2)).rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let trailer = world.add(Body::dynamic().at([0.0, 0.4, -4.0]).mass_override(weighing(500.0)).with(bed));
    world.join(Joint::spherical(car.chassis(), trailer, [0.0, 0.3, -2.1]));
    for x in [-0.9, 0.9] {
        let wheel = Body::dynamic().at([x, 0.3, -4.2]).mass_override(weighing(20.0)).fast_spin(true);
        let wheel = world.add(wheel.with(tire.tire(Some(Tire::default())).contact_spring(2e5, 400.0)));
        world.join(Joint::revolute(trailer, wheel, [x, 0.3, -4.2], Vec3::X));
    }
    car.control(&mut world, controls(1.0, 0.0, 0.0, 0.0)).unwrap();
    world.run(180);
    assert_near(world.get(trailer).velocity().z / (3.0 * 2000.0 / 0.38 / (MASS + 640.0)), 1.0, 0.05);
    car.drive(&mut world, 9.0, 0.1).unwrap();
    world.run(300);
    let [ahead, behind] = [car.chassis(), trailer].map(|id| world.get(id));
    assert_near(behind.angular_velocity().y, ahead.angular_velocity().y, 0.02);
    assert!(ahead.angular_velocity().y > 0.25 && behind.rotation().angle_between(ahead.rotation()) < 0.2);
}

#[test]
fn one_call_controls_a_thousand_cars_or_on_an_error_none() {
    let mut world = weightless();
    let pose = |index: i32| Pose::new([f64::from(index % 40) * 4.0, 0.0, f64::from(index / 40) * 6.0], Quat::IDENTITY);
    let cars: Vec<_> =
        (0..1000).map(|index| world.add_unnamed_car(&CarDesign::default(), pose(index)).unwrap()).collect();
    let orders = |last| (0..1000).map(move |index| if index < 999 { index as f32 / 1e3 } else { last });
    let all = |last| cars.iter().zip(orders(last).map(|throttle| controls(throttle, 0.0, 0.0, 0.0)));
    let spin = |world: &World, index: usize| world.get(cars[index].assembly().bodies[1]).angular_velocity().x;
    assert!(world.control_cars(all(2.0)).unwrap_err().to_string().contains("throttle is 2"));
    world.tick();
    assert_eq!(spin(&world, 500), 0.0);
    world.control_cars(all(-1.0)).unwrap();
    world.tick();
    for (index, throttle) in [(250, 0.25), (500, 0.5), (999, -1.0)] {
        assert_near(spin(&world, index), throttle * 500.0 * DT / (20.0 * 0.38 * 0.38), 0.02);
    }
}

#[test]
fn drive_keeps_a_torque_that_a_wheel_has_been_given_but_not_that_of_the_pedals() {
    let mut world = weightless();
    let car = world.add_car("car", &CarDesign::default(), Pose::IDENTITY).unwrap();
    car.control(&mut world, controls(0.0, 0.0, 0.0, 0.0)).unwrap();
    let mut joint = world.joint_mut(car.assembly().joints[0]).unwrap();
    joint.set_definition(joint.get().definition().motor(0.0, 100.0)).unwrap();
    car.drive(&mut world, 30.0, 0.0).unwrap();
    world.tick();
    for (wheel, torque) in [(1, 100.0), (2, 500.0)] {
        let spin = world.get(car.assembly().bodies[wheel]).angular_velocity().x;
        assert_near(spin, torque * DT / (20.0 * 0.38 * 0.38), 0.02);
    }
}
