//! Force fields, conveyors, kill boxes and lifetimes.

use crate::support::*;

#[test]
fn an_explosion_wakes_and_pushes_what_is_in_reach_once() {
    let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
    let far = DVec3::splat(1e6);
    let ids = [[1.0, 0.0, 0.0], [0.0, -3.0, 0.0], [0.0, 0.0, 4.1]]
        .map(|at| world.add(Body::dynamic().at(far + DVec3::from(at)).asleep(true)));
    world.run(2);
    world.explode(far, 4.0, 8.0).unwrap();
    world.run(5);
    assert_close(world.get(ids[0]).velocity(), [6.0, 0.0, 0.0], 1e-5);
    assert_close(world.get(ids[1]).velocity(), [0.0, -2.0, 0.0], 1e-5);
    assert!(world.get(ids[2]).is_asleep());
}

#[test]
fn an_attractor_holds_a_body_in_orbit_whatever_its_mass() {
    let mut world = weightless();
    let cube = world.cube();
    let id = world.add(Body::dynamic().at([4.0, 0.0, 0.0]).velocity([0.0, 0.0, 2.0]).with(cube));
    let beyond = world.add(Body::dynamic().at([0.0, 7.0, 0.0]));
    world.add_field(Field::attractor([0.0; 3], 6.0, 1.0)).unwrap();
    world.run(188);
    assert_close(world.get(id).position(), [0.0, 0.0, 4.0], 0.1);
    assert_eq!(world.get(beyond).velocity(), Vec3::ZERO);
}

#[test]
fn wind_drags_what_is_in_its_region_and_a_sleeper_falls_when_its_field_goes() {
    let mut world = world_with(sleepy());
    let region =
        Region::cuboid(Pose::new([0.0; 3], Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)), [2.0, 100.0, 100.0]);
    let floating = |z| Body::dynamic().at([0.0, 0.0, z]).gravity_scale(0.0);
    let [inside, outside] = [0.5, 1.5].map(|z| world.add(floating(z)));
    let feather = world.add(floating(0.0).mass_override(MassOverride::default().with_mass(1e-6)));
    let wind = world.add_field(Field::wind(region, [5.0, 0.0, 0.0], 0.5)).unwrap();
    world.run(120);
    assert_near(world.get(inside).velocity().x, 5.0 * (1.0 - (-1.0_f64).exp()), 0.02);
    assert_near(world.get(feather).velocity().x, 5.0, 1e-3);
    assert!(world.get(outside).is_asleep());

    // An updraught that just bears its weight.
    let hovering = world.add(Body::dynamic().at([0.0, 0.0, 30.0]));
    world.set_field(wind, Field::wind(Region::sphere([0.0, 0.0, 30.0], 5.0), [0.0, 1000.0, 0.0], 0.01)).unwrap();
    world.run(60);
    assert!(world.get(hovering).is_asleep());
    world.remove_field(wind).unwrap();
    world.run(6);
    assert_near(world.get(hovering).velocity().y, -1.0, 1e-4);
}

#[test]
fn a_conveyor_carries_its_load_along_its_own_axis() {
    let mut world = world_with(config());
    let belt = world.shape_of(Geometry::cuboid([40.0, 1.0, 40.0]));
    let cube = world.cube();
    world.add(
        Body::fixed()
            .rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2))
            .with(belt.surface_velocity([3.0, 0.0, 0.0])),
    );
    let id = world.add(Body::dynamic().at([0.0, 1.0, 0.0]).with(cube));
    world.run(15);
    assert_close(world.get(id).velocity(), [0.0, 0.0, -1.5], 0.05);
    world.run(45);
    assert_close(world.get(id).velocity(), [0.0, 0.0, -3.0], 1e-3);
}

#[test]
fn a_kill_box_removes_a_body_and_an_edit_that_arrives_for_it_does_nothing() {
    let mut world = world_with(config());
    let ball = world.ball();
    world.add_field(Field::kill(Region::sphere([0.0; 3], 10.0).outside())).unwrap();
    let doomed = world
        .add(Body::dynamic().at([0.0, -9.9, 0.0]).velocity([0.0, -12.0, 0.0]).user_data(5).mirrored(false).with(ball));
    let bystander = world.add(Body::dynamic().gravity_scale(0.0).with(ball));
    let mut commands = vec![world.record(), world.record()];
    world.edit(doomed).set_position([0.0, 0.5, 0.0]).unwrap();
    world.edit(doomed).set_body_type(BodyType::Kinematic).unwrap();
    commands.push(world.record());
    world.queue().submit(commands);
    world.wait_for(3);
    let events: Vec<_> = world.drain_events().collect();
    assert!(
        matches!(events[..], [Event { tick: 2, kind: EventKind::Removed(body), .. }] if body.id == doomed && body.user_data == 5)
    );
    assert!(matches!(world.body(doomed), Err(Error::StaleId { .. })) && world.body_count() == 1);

    world.add_shape(doomed, ball).unwrap();
    assert_ne!(world.add(Body::fixed()).index(), doomed.index());
    world.run(World::MAX_TICKS_IN_FLIGHT);
    assert_eq!(world.get(bystander).position(), DVec3::ZERO);
    assert!(world.body_mut(doomed).is_err() && world.shape_count() == 1);
    assert_eq!(world.add(Body::fixed()).index(), doomed.index());
}

#[test]
fn a_lifetime_removes_a_body_of_any_type_on_time() {
    let mut world = world_with(sleepy());
    let cube = world.cube();
    let plinth = world.add(Body::fixed().lifetime(1.0).with(cube));
    let load = world.add(Body::dynamic().at([0.0, 1.0, 0.0]).lifetime(0.5).with(cube));
    let sleeper = world.add(Body::dynamic().at([5.0, 0.0, 0.0]).asleep(true).lifetime(0.25).with(cube));
    world.edit(load).set_lifetime(None).unwrap();
    world.run(90);
    let removed =
        |event: Event| if let EventKind::Removed(body) = event.kind { Some((event.tick, body.id)) } else { None };
    assert_eq!(world.drain_events().filter_map(removed).collect::<Vec<_>>(), [(16, sleeper), (61, plinth)]);
    assert_near(world.get(load).velocity().y, -5.0, 0.01);
}

#[test]
fn bad_fields_are_named() {
    let mut world = weightless();
    let message = |result: Result<FieldId>| result.unwrap_err().to_string();
    assert!(message(world.add_field(Field::attractor([0.0; 3], -1.0, 1.0))).contains("radius"));
    assert!(message(world.add_field(Field::wind(Region::EVERYWHERE, [0.0; 3], f32::NAN))).contains("drag"));
    assert!(world.explode([f64::NAN; 3], 1.0, 1.0).is_err());
    let ids: Vec<_> =
        (0..World::MAX_FIELDS).map(|_| world.add_field(Field::kill(Region::EVERYWHERE)).unwrap()).collect();
    assert!(message(world.add_field(Field::kill(Region::EVERYWHERE))).contains("256"));
    world.remove_field(ids[0]).unwrap();
    assert!(matches!(world.remove_field(ids[0]), Err(Error::StaleId { .. })));
}
