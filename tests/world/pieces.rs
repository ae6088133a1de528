//! The pieces of breakable bodies as a game sees them: their ids, places, lifetimes and refusals.

use std::time::Duration;

use crate::breaking::{fractured, fragment_count, pieces, places, row, shoot};
use crate::support::*;

fn add_crate(world: &mut World, breakable: Breakable) -> BodyId {
    let shape = fractured(world, [1.0; 3], 16);
    world.add(Body::dynamic().with(shape).breakable(breakable))
}

fn removed(world: &mut World) -> Vec<BodyId> {
    let body = |kind| if let EventKind::Removed(body) = kind { Some(body.id) } else { None };
    world.events().into_iter().filter_map(body).collect()
}

#[test]
fn many_bodies_share_a_fracture_and_their_pieces_have_ids_and_places_at_once() {
    let mut world = weightless();
    let outline = fractured(&mut world, [1.0; 3], 16);
    let pose = |x: f64| Pose::new([x, 2.0, 0.0], Quat::from_rotation_y(x as f32));
    let placed = |x| Body::dynamic().at(pose(x).position).rotation(pose(x).rotation).with(outline);
    let wholes = world.add_bodies([0.0, 3.0].map(|x| placed(x).breakable(Breakable::new(1e5)))).unwrap();
    let geometry = world.shape(world.get(wholes[0]).shapes().next().unwrap()).unwrap().geometry();
    let fracture = world.fracture(geometry).unwrap().unwrap();
    assert_eq!((world.body_count(), world.geometries().count()), (34, 17));
    for (index, id) in world.get(wholes[1]).pieces().enumerate() {
        assert_eq!((world.get(id).piece_of(), world.get(id).carrier()), (Some((wholes[1], index)), wholes[1]));
        assert_close(
            world.get(id).position(),
            pose(3.0).transform_point(fracture.pieces()[index].center()).into(),
            1e-6,
        );
    }
    assert!(world.remove_geometry(geometry).is_err());
    world.run(2);
    for whole in wholes {
        world.remove_body(whole).unwrap();
    }
    world.remove_geometry(geometry).unwrap();
    world.run(2);
    assert_eq!((world.body_count(), world.geometries().count()), (0, 0));
}

#[test]
fn the_gpus_transforms_follow_every_piece_through_a_break() {
    let mut world = weightless();
    let whole = add_crate(&mut world, Breakable::new(1e5));
    world.edit(whole).set_angular_velocity([0.0, 2.0, 1.0]).unwrap();
    shoot(&mut world, [-4.0, 0.1, 0.0], [30.0, 0.0, 0.0], 200.0);
    let mut transforms = Transforms::default();
    for frame in 0..30 {
        let ticks = world.begin_frame(Duration::from_millis(11)).steps;
        world.run(ticks);
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.update_transforms(&mut encoder, &mut transforms, DVec3::ZERO).unwrap();
        world.queue().submit([encoder.finish()]);
        let words = read_back::<[f32; 8]>(transforms.buffer().unwrap());
        for id in pieces(&world, whole).into_iter().filter(|_| frame > 3) {
            let (words, pose) = (words[id.index() as usize], world.get(id).interpolated_pose());
            assert_eq!(words[3].to_bits() & 1, 1);
            assert_close(Vec3::from_slice(&words), pose.position.into(), 1e-3);
            assert_near(Quat::from_slice(&words[4..]).dot(pose.rotation).abs(), 1.0, 1e-5);
        }
    }
    assert!(fragment_count(&world, whole) > 1);
}

#[test]
fn small_fragments_expire_and_large_ones_stay_however_many_ticks_are_in_flight() {
    let [blocking, pipelined] = [0, 5].map(|in_flight| {
        let mut world = weightless();
        let shape = row(&mut world, 3, Vec3::X);
        let whole = world.add(Body::dynamic().with(shape).breakable(Breakable::new(6e4).debris(1500.0, 1.0)));
        let ids = pieces(&world, whole);
        world.edit(ids[2]).apply_impulse([5000.0, 0.0, 0.0]).unwrap();
        for _ in 0..70 {
            world.step_ahead(in_flight);
        }
        world.wait_for(70);
        let ends: Vec<_> = world.drain_events().filter(|event| matches!(event.kind, EventKind::Removed(_))).collect();
        assert!(
            matches!(ends[..], [Event { tick: 61, kind: EventKind::Removed(body), .. }] if body.id == ids[2]),
            "{ends:?}"
        );
        assert_eq!(ids.iter().map(|&id| world.contains_body(id)).collect::<Vec<_>>(), [true, true, false]);
        world.bits()
    });
    assert_eq!(blocking, pipelined);
}

#[test]
fn a_kill_field_takes_a_whole_with_its_pieces_and_their_slots_come_back() {
    let mut world = weightless();
    let whole = add_crate(&mut world, Breakable::new(1e5));
    world.add_field(Field::kill(Region::sphere([3.0, 0.0, 0.0], 1.0))).unwrap();
    world.edit(whole).set_velocity([30.0, 0.0, 0.0]).unwrap();
    world.run(45);
    assert_eq!((removed(&mut world).len(), world.body_count()), (17, 0));
    let slots = world.body_slots();
    let next = add_crate(&mut world, Breakable::new(1e5));
    let before = places(&world, next);
    world.run(3);
    assert_eq!((world.body_slots(), places(&world, next)), (slots, before));
}

#[test]
fn rubble_comes_to_rest_on_the_ground_and_sleeps() {
    let mut world = grounded(sleepy());
    let shape = fractured(&mut world, [1.0; 3], 30);
    let dropped = Body::dynamic().at([0.0, 1.0, 0.0]).rotation(Quat::from_rotation_z(0.5)).velocity([0.0, -15.0, 0.0]);
    let whole = world.add(dropped.with(shape).breakable(Breakable::new(5e4)));
    world.run(420);
    assert!(fragment_count(&world, whole) > 10);
    assert!(pieces(&world, whole).iter().all(|&id| world.get(id).is_asleep() && world.get(id).position().y > 0.02));
}

#[test]
fn every_begin_of_a_contact_gets_its_end_through_a_break() {
    let mut world = grounded(config());
    let shape = fractured(&mut world, [1.0; 3], 16).events(true);
    let whole = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).with(shape).breakable(Breakable::new(5e4)));
    shoot(&mut world, [-4.0, 0.8, 0.0], [30.0, 0.0, 0.0], 100.0);
    world.run(60);
    assert!(world.get(whole).is_broken());
    world.remove_body(whole).unwrap();
    world.run(2);
    let mut touching = std::collections::BTreeSet::new();
    let mut begins = 0;
    for kind in world.events() {
        match kind {
            EventKind::ContactBegin(a, b) => {
                assert!(touching.insert((a.id, b.id)));
                begins += 1;
            }
            EventKind::ContactEnd(a, b) => assert!(touching.remove(&(a.id, b.id))),
            _ => {}
        }
    }
    assert!(begins > 5 && touching.is_empty(), "{begins} {touching:?}");
}

#[test]
fn what_a_breakable_body_cannot_take_is_refused_by_name_and_changes_nothing() {
    let mut world = weightless();
    let (shape, cube) = (fractured(&mut world, [1.0; 3], 4), world.cube());
    let breaking = |breakable| Body::dynamic().with(shape).breakable(breakable);
    let sound = Breakable::new(1e5);
    let whole = world.add(breaking(sound.clone()));
    let piece = pieces(&world, whole)[1];
    let before = world.snapshot().unwrap().to_bytes();
    let rope = Fabric::rope([[0.0; 3], [1.0, 0.0, 0.0]], 1.0).attach(0, piece, Vec3::ZERO);
    let refusals = [
        (world.add_body(breaking(Breakable::new(0.0))).err(), "strength is 0"),
        (world.add_body(breaking(Breakable::new(f32::NAN))).err(), "strength is NaN"),
        (world.add_body(breaking(sound.clone().bending_strength(-1.0))).err(), "bending_strength is -1"),
        (world.add_body(breaking(sound.clone().debris(0.0, 1.0))).err(), "mass of debris is 0"),
        (world.add_body(breaking(sound.clone().anchors([Vec3::X]))).err(), "anchors"),
        (world.add_body(breaking(sound.clone()).mass_override(weighing(0.0))).err(), "mass is 0"),
        (world.add_body(breaking(sound.clone()).with(cube)).err(), "shapes is 2"),
        (world.add_body(Body::dynamic().with(cube).breakable(sound)).err(), "add_fracture"),
        (world.add_shape(whole, cube).err(), "a further shape"),
        (world.edit(whole).set_body_type(BodyType::Static).err(), "a change of type"),
        (world.add_joint(Joint::spherical(None, piece, [0.0; 3])).err(), "a joint"),
        (world.add_particles(Matter::fabric(0.1, rope)).err(), "a pin"),
    ];
    for (error, named) in refusals {
        let error = error.expect(named).to_string();
        assert!(error.contains(named), "{error}");
    }
    assert!(world.snapshot().unwrap().to_bytes() == before);
}

#[test]
fn a_push_on_a_carried_piece_acts_on_its_fragment_with_its_moment() {
    // Three cubes in a row have a moment of inertia of 2,500 kg·m².
    let mut world = weightless();
    let shape = row(&mut world, 3, Vec3::X);
    let whole = world.add(Body::dynamic().with(shape).breakable(Breakable::new(1e9)));
    let end = pieces(&world, whole)[2];
    world.edit(end).apply_impulse_at([0.0, 300.0, 0.0], [1.0, 0.0, 0.0]).unwrap();
    world.edit(end).apply_angular_impulse([0.0, 250.0, 0.0]).unwrap();
    world.tick();
    assert_close(world.get(whole).velocity(), [0.0, 0.1, 0.0], 1e-3);
    assert_close(world.get(whole).angular_velocity(), [0.0, 0.1, 0.0], 1e-3);
}

#[test]
fn a_broken_whole_takes_the_velocity_that_it_is_given_and_tells_what_it_touches() {
    let mut world = grounded(config());
    let shape = row(&mut world, 3, Vec3::X);
    let whole = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).with(shape).breakable(Breakable::new(1e9)));
    let ids = pieces(&world, whole);
    world.remove_body(ids[2]).unwrap();
    world.run(10);
    let touches = |id| world.touching(id).unwrap().iter().map(|touch| touch.normal.y.round()).collect::<Vec<_>>();
    assert_eq!((touches(whole), touches(ids[1])), (vec![1.0; 2], vec![1.0]));

    world.set_gravity(Vec3::ZERO).unwrap();
    world.edit(whole).set_position([0.0, 9.0, 0.0]).unwrap();
    world.edit(whole).set_velocity([1.0, 0.0, 0.0]).unwrap();
    world.edit(whole).set_angular_velocity([0.0, 0.5, 0.0]).unwrap();
    world.tick();
    assert_close(world.get(whole).velocity(), [1.0, 0.0, 0.0], 0.01);
}

#[test]
fn a_skipped_tick_loses_no_push_on_a_piece() {
    let mut world = world_on_a_small_device(config().with_gravity(Vec3::ZERO));
    let (shape, ball) = (row(&mut world, 2, Vec3::X), world.ball());
    let whole = world.add(Body::dynamic().with(shape).breakable(Breakable::new(6e4)));
    let ids = pieces(&world, whole);
    world.tick();
    let crowd = world.add_bodies((0..120).map(|_| Body::dynamic().at([0.0, 50.0, 0.0]).with(ball))).unwrap();
    world.edit(ids[1]).apply_impulse([9000.0, 0.0, 0.0]).unwrap();
    assert!(matches!(world.step(), Err(Error::Limit { .. })));
    world.remove_bodies(&crowd).unwrap();
    world.run(2);
    assert_close(world.get(ids[0]).velocity() + world.get(ids[1]).velocity(), [9.0, 0.0, 0.0], 0.02);
}

#[test]
fn a_disabled_whole_that_loses_a_piece_hashes_alike_after_a_restore() {
    let mut config = config();
    config.hashes = true;
    let mut world = world_with(config);
    let whole = add_crate(&mut world, Breakable::new(1e5));
    world.edit(whole).set_enabled(false);
    world.tick();
    world.remove_body(pieces(&world, whole)[3]).unwrap();
    let snapshot = world.snapshot().unwrap();
    let [first, second] = [(); 2].map(|()| {
        world.run(2);
        let hash = world.hash(3).unwrap();
        world.restore(&snapshot).unwrap();
        hash
    });
    assert_eq!(first, second);
}

#[test]
fn a_snapshot_whose_piece_has_a_carrier_that_cannot_be_one_is_refused() {
    let mut world = weightless();
    add_crate(&mut world, Breakable::new(1e5));
    let stranger = world.add_cube([9.0, 0.0, 0.0]).index();
    world.tick();
    let file = world.snapshot().unwrap().to_bytes();
    // The first piece is in slot 1, and the next is carried too.
    for carrier in [1, 2, stranger, 999] {
        let damaged = crate::chunks::with_number(&file, 1, "/state/actors/pieces/0/1/carrier", carrier);
        let error = Snapshot::from_bytes(&damaged).and_then(|snapshot| world.restore(&snapshot)).unwrap_err();
        assert!(error.to_string().contains("carrier"), "{error}");
    }
}
