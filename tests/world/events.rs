//! Contact events, hits, streamed contacts and sensors.

use crate::support::*;

/// `B` and `E` for a contact's begin and end, `b` and `e` for a sensor's, and `H` for a hit.
fn letters(world: &mut World) -> String {
    let letter = |kind| match kind {
        EventKind::ContactBegin(..) => Some('B'),
        EventKind::ContactEnd(..) => Some('E'),
        EventKind::SensorBegin(..) => Some('b'),
        EventKind::SensorEnd(..) => Some('e'),
        EventKind::Hit(_) => Some('H'),
        _ => None,
    };
    world.events().into_iter().filter_map(letter).collect()
}

fn hits(world: &mut World) -> Vec<Hit> {
    world
        .events()
        .into_iter()
        .filter_map(|kind| if let EventKind::Hit(hit) = kind { Some(hit) } else { None })
        .collect()
}

#[test]
fn begin_means_touching_and_a_resting_contact_does_not_flicker() {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let eventful = cube.contact_events(true);
    world.add(Body::dynamic().at([0.0, 0.504, 0.0]).gravity_scale(0.0).with(eventful));
    world.add(Body::dynamic().at([3.0, 0.6, 0.0]).with(cube));
    world.run(60);
    assert_eq!(letters(&mut world), "");

    let slider = world.add(Body::dynamic().at([6.0, 0.7, 0.0]).velocity([6.0, 0.0, 0.0]).with(eventful.friction(0.1)));
    world.run(300);
    assert!(world.get(slider).is_asleep());
    assert_eq!(letters(&mut world), "B");
}

/// The events after an edit to a box that sleeps on the floor, inside a sensor.
fn after(edit: impl FnOnce(&mut World, BodyId, ShapeId)) -> String {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    world.add(Body::fixed().at([0.0, 1.0, 0.0]).with(cube.sensor(true)));
    let id = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).with(cube.contact_events(true)));
    world.run(50);
    assert!(world.get(id).is_asleep() && letters(&mut world) == "Bb");
    let shape = world.get(id).shapes().next().unwrap();
    edit(&mut world, id, shape);
    world.run(3);
    letters(&mut world)
}

#[test]
fn every_way_of_parting_gives_one_end_and_nothing_else_does() {
    assert_eq!(after(|world, id, _| world.remove_body(id).unwrap()), "Ee");
    assert_eq!(after(|world, _, shape| world.remove_shape(shape).unwrap()), "Ee");
    assert_eq!(after(|world, _, shape| world.shape_mut(shape).unwrap().set_mask(2).unwrap()), "Ee");
    assert_eq!(after(|world, id, _| world.edit(id).set_enabled(false)), "Ee");
    assert_eq!(after(|world, id, _| world.edit(id).translate([0.0, 9.0, 0.0]).unwrap()), "Ee");
    assert_eq!(after(|world, id, _| world.edit(id).set_body_type(BodyType::Static).unwrap()), "Ee");
    assert_eq!(after(|world, id, _| world.edit(id).set_lifetime(Some(0.0)).unwrap()), "Ee");
    assert_eq!(after(|world, id, _| world.edit(id).set_body_type(BodyType::Kinematic).unwrap()), "E");
    assert_eq!(after(|world, _, shape| world.shape_mut(shape).unwrap().set_contact_events(false).unwrap()), "E");
    assert_eq!(after(|world, id, _| world.edit(id).wake()), "");
    assert_eq!(after(|world, _, shape| world.shape_mut(shape).unwrap().set_mask(3).unwrap()), "");
    assert_eq!(after(|world, id, _| world.edit(id).translate([0.1, 0.0, 0.0]).unwrap()), "");
}

#[test]
fn an_event_names_what_its_slots_held_in_its_tick() {
    let mut world = grounded(config());
    let cube = world.cube().contact_events(true);
    let mut commands = Vec::new();
    let mut ids = Vec::new();
    for n in 1..=3 {
        if let Some(&old) = ids.last() {
            world.remove_body(old).unwrap();
        }
        ids.push(world.add(Body::dynamic().at([0.0, 0.5, 0.0]).user_data(n).with(cube.user_data(10 * n))));
        commands.push(world.record());
    }
    world.queue().submit(commands);
    world.wait_for(3);
    let describe = |event: Event| match event.kind {
        EventKind::ContactBegin(_, b) => (event.tick, true, b.body.id, b.body.user_data, b.user_data),
        EventKind::ContactEnd(_, b) => (event.tick, false, b.body.id, b.body.user_data, b.user_data),
        other => panic!("{other:?}"),
    };
    let expected = [(1, true, 0), (2, false, 0), (2, true, 1), (3, false, 1), (3, true, 2)];
    let expected = expected.map(|(tick, begins, n)| (tick, begins, ids[n], n as u64 + 1, 10 * (n as u64 + 1)));
    assert_eq!(world.drain_events().map(describe).collect::<Vec<_>>(), expected);
}

#[test]
fn a_hit_has_its_point_normal_speed_impulse_and_materials_and_minds_each_threshold() {
    let mut world = weightless();
    let cube = world.cube().restitution(0.5);
    for (z, threshold) in [(0.0, Some(3.9)), (5.0, Some(4.1)), (10.0, None)] {
        world.add(
            Body::dynamic()
                .at([1e6, 0.0, z])
                .velocity([4.0, 0.0, 0.0])
                .with(cube.hit_events(threshold).material_tag(7)),
        );
        world.add(Body::fixed().at([1e6 + 2.0, 0.0, z]).with(cube.material_tag(9)));
    }
    world.run(30);
    let [EventKind::Hit(hit)] = world.events()[..] else { panic!("hits alone, and one of them") };
    assert_eq!((hit.a.material_tag, hit.b.material_tag), (7, 9));
    assert_close(hit.point, [1e6 + 1.5, 0.0, 0.0], 0.07);
    assert_close(hit.normal, [1.0, 0.0, 0.0], 1e-5);
    assert_near(hit.speed, 4.0, 1e-3);
    assert_near(hit.impulse, 6000.0, 30.0);
}

#[test]
fn a_bat_that_turns_about_its_resting_centre_hits_at_the_speed_of_its_tip() {
    let mut world = weightless();
    world.add_floor();
    let bat = world.shape_of(Geometry::capsule(-Vec3::X, Vec3::X, 0.05)).hit_events(Some(2.9));
    world.add(Body::dynamic().at([0.0, 0.15, 0.0]).angular_velocity([0.0, 0.0, 3.0]).with(bat));
    world.run(4);
    let [EventKind::Hit(hit)] = world.events()[..] else { panic!("one hit") };
    // The tip has turned by a tenth of a radian, which takes half a percent off its speed toward the floor.
    assert_near(hit.speed, 3.0, 0.03);
}

#[test]
fn the_strongest_hits_are_kept_and_the_rest_counted() {
    let run = |strongest| {
        let mut config = config().with_gravity(Vec3::ZERO);
        config.strongest_hits = strongest;
        let mut world = grounded(config);
        let ball = world.ball().hit_events(Some(1.0));
        // Ten speeds, so that the cut falls among equals.
        let body = |i: i32| {
            Body::dynamic().at([f64::from(i % 20) * 2.0, 0.5, f64::from(i / 20) * 2.0]).velocity([
                0.0,
                -2.0 - (i * 7 % 10) as f32,
                0.0,
            ])
        };
        world.add_bodies((0..400).map(|i| body(i).with(ball))).unwrap();
        world.tick();
        world
    };
    let mut all = hits(&mut run(None));
    all.sort_by(|a, b| b.impulse.total_cmp(&a.impulse).then(a.b.id.cmp(&b.b.id)));
    assert_eq!(all.len(), 400);
    for most in [1, 57, 400, 1000] {
        let events = run(Some(most)).events();
        let kept =
            events.iter().filter_map(|kind| if let EventKind::Hit(hit) = kind { Some(hit.b.id.index()) } else { None });
        let mut expected: Vec<_> = all.iter().take(most as usize).map(|hit| hit.b.id.index()).collect();
        expected.sort_unstable();
        assert_eq!(kept.collect::<Vec<_>>(), expected);
        assert_eq!(events.contains(&EventKind::HitsOmitted(400_u32.saturating_sub(most))), most < 400);
    }
}

#[test]
fn streamed_contacts_have_true_forces_at_any_substeps_and_outlast_sleep() {
    for substeps in [1, 4, 9] {
        let mut world = grounded(sleepy().with_gravity([2.0, -G, 0.0]).with_substeps(substeps));
        let cube = world.cube();
        let chosen = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).stream_contacts(true).with(cube));
        let other = world.add(Body::dynamic().at([5.0, 0.5, 0.0]).with(cube));
        world.run(120);
        assert!(world.get(chosen).is_asleep());
        let [contact] = world.contacts().copied().collect::<Vec<_>>()[..] else { panic!("one contact") };
        assert_eq!((contact.b.body.id, contact.points().len()), (chosen, 4));
        assert_close(contact.normal, [0.0, 1.0, 0.0], 1e-3);
        assert_close(contact.force(), [-2000.0, 10_000.0, 0.0], 50.0);
        // The load shifts downhill, to balance the torque of friction.
        let center =
            contact.points().iter().map(|point| point.position * f64::from(point.force)).sum::<DVec3>() / 10_000.0;
        assert_close(center - world.get(chosen).position(), [0.1, -0.5, 0.0], 0.005);

        world.edit(other).set_stream_contacts(true);
        world.edit(chosen).translate([0.0, 5.0, 0.0]).unwrap();
        world.tick();
        assert_eq!(world.contacts().map(|contact| contact.b.body.id).collect::<Vec<_>>(), [other]);
        world.edit(other).set_stream_contacts(false);
        world.tick();
        assert_eq!(world.contacts().count(), 0);
    }
}

#[test]
fn a_sensor_of_any_shape_on_any_body_sees_kinematic_and_sleeping_bodies_and_pushes_nothing() {
    for body_type in [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic] {
        let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
        let visitors = assortment(&mut world, 0.2);
        for (i, sensor) in (0..).zip(assortment(&mut world, 3.0)) {
            let place = DVec3::X * 20.0 * f64::from(i);
            let sleeper = world.add(Body::dynamic().at(place).asleep(true).with(visitors[i as usize]));
            let kinematic = world.add(Body::kinematic().at(place + DVec3::Z * 0.4).with(visitors[4 - i as usize]));
            world.add(Body::fixed().at(place - DVec3::Z * 0.4).with(visitors[0]));
            world.add(Body::kinematic().at(place).with(visitors[0].sensor(true).mask(2)));
            world.run(3);

            let owner = world.add(Body::new(body_type).at(place).with(sensor.sensor(true).category(3)));
            let zone = world.get(owner).shapes().next().unwrap();
            world.run(2);
            assert_eq!(
                world.sensor_contents(zone).unwrap().map(|shape| shape.body.id).collect::<Vec<_>>(),
                [sleeper, kinematic]
            );
            assert!(world.get(sleeper).is_asleep() && world.get(owner).position() == place);
            assert_near(world.get(owner).mass_properties().mass, 1.0, 0.0);
            let is_entry = |kind: &&EventKind| matches!(kind, EventKind::SensorBegin(a, _) if a.id == zone);
            assert_eq!(world.events().iter().filter(is_entry).count(), 2);

            world.edit(kinematic).set_velocity([0.0, 30.0, 0.0]).unwrap();
            world.run(8);
            assert_eq!((letters(&mut world), world.sensor_contents(zone).unwrap().count()), ("e".into(), 1));
        }
    }
}

#[test]
fn a_tick_with_a_million_events_loses_none_and_a_backlog_stops_the_world() {
    let mut config = config();
    config.max_event_backlog = 999_999;
    let mut world = world_with(config);
    let ball = world.ball();
    world
        .add_bodies((0..1000).flat_map(|_| [Body::fixed().with(ball.sensor(true)), Body::kinematic().with(ball)]))
        .unwrap();
    world.tick();
    assert!(matches!(world.step(), Err(Error::EventBacklog { events: 1_000_000, most: 999_999, .. })));

    let pair = |event: Event| {
        if let EventKind::SensorBegin(a, b) = event.kind { (a.id.index(), b.id.index()) } else { panic!("{event:?}") }
    };
    assert!(world.drain_events().map(pair).eq((0..1000).flat_map(|a| (0..1000).map(move |b| (2 * a, 2 * b + 1)))));
    assert_eq!(world.step(), Ok(2));
    assert_eq!(world.drain_events().len(), 0);
}

#[test]
fn an_event_that_is_read_late_names_its_shapes_as_they_were() {
    let mut world = grounded(config());
    let cube = world.cube().events(true).user_data(10).material_tag(3);
    let old = world.add(Body::dynamic().at([0.0, 0.52, 0.0]).velocity([0.0, -5.0, 0.0]).user_data(1).with(cube));
    let shape = world.get(old).shapes().next().unwrap();
    world.tick();

    // One iterator is held while the labels change. The next tick's events wait while the slots change hands.
    let landing = world.drain_events();
    world.edit(old).set_user_data(2);
    world.shape_mut(shape).unwrap().set_user_data(20);
    world.remove_body(old).unwrap();
    world.tick();
    let new = world.add(Body::dynamic().at([0.0, 9.0, 0.0]).user_data(7).with(cube.user_data(70)));
    assert_eq!(new.index(), old.index());
    world.run(3);
    let parting = world.drain_events();
    drop(world);

    assert_eq!((landing.len(), parting.len()), (2, 1));
    let events = std::thread::spawn(move || landing.chain(parting).collect::<Vec<_>>()).join().unwrap();
    let labels = events.into_iter().map(|event| match event.kind {
        EventKind::ContactBegin(_, b) | EventKind::ContactEnd(_, b) | EventKind::Hit(Hit { b, .. }) => {
            (event.tick, b.id, b.user_data, b.material_tag, b.body.id, b.body.user_data)
        }
        other => panic!("{other:?}"),
    });
    assert!(labels.eq([(1, shape, 10, 3, old, 1), (1, shape, 10, 3, old, 1), (2, shape, 20, 3, old, 2)]));
}

#[test]
fn events_are_the_same_whether_drained_at_once_or_after_many_ticks_and_a_renewed_pair_is_no_backlog() {
    let [prompt, late] = [true, false].map(|drains| {
        let mut world = grounded(config());
        let cube = world.cube().events(true);
        let id = world.add(Body::dynamic().with(cube));
        let mut events = Vec::new();
        for tick in 0..160 {
            world.edit(id).set_position([0.0, if tick % 2 == 0 { 5.0 } else { 0.5 }, 0.0]).unwrap();
            world.tick();
            if drains {
                events.extend(world.drain_events());
            }
        }
        events.extend(world.drain_events());

        let mut config = world.config();
        config.max_event_backlog = 0;
        world.set_config(config).unwrap();
        let shape = world.get(id).shapes().next().unwrap();
        world.shape_mut(shape).unwrap().set_mask(u32::MAX - 2).unwrap();
        world.run(2);
        events
    });
    assert!(prompt.len() >= 159 && prompt == late);
}

/// The numbers lie on both sides of the lengths at which the GPU's sort takes one more pass.
#[test]
fn any_number_of_events_come_in_the_order_of_their_slots() {
    for count in [1, 2, 17, 255, 257, 700] {
        let mut world = world_with(minimal());
        let ball = world.ball().events(true);
        let mut places: Vec<u32> = (0..count).collect();
        fastrand::Rng::with_seed(count.into()).shuffle(&mut places);
        let place = |index: u32, y: f64| [2.0 * f64::from(index % 30), y, 2.0 * f64::from(index / 30)];
        for index in 0..count {
            world.add(Body::dynamic().at(place(index, 1.02)).velocity([0.0, -5.0, 0.0]).with(ball));
            world.add(Body::fixed().at(place(places[index as usize], 0.0)).with(ball));
        }
        world.tick();
        let mut order = Vec::new();
        for kind in world.events() {
            match kind {
                EventKind::ContactBegin(a, b) => order.push((false, a.id.index(), b.id.index())),
                EventKind::Hit(hit) => order.push((true, hit.a.id.index(), hit.b.id.index())),
                _ => panic!("{kind:?}"),
            }
        }
        assert!(order.len() == 2 * count as usize && order.is_sorted_by(|a, b| a < b), "{count}: {order:?}");
    }
}
