//! Switching the mirror off, and the list of what moved.

use crate::support::*;

#[test]
fn a_body_that_is_not_mirrored_costs_no_readback_raises_events_and_gives_no_stale_value() {
    let readback = |bodies: i32, for_all: bool| {
        let mut config = sleepy();
        config.mirror = !for_all;
        let mut world = grounded(config);
        let cube = world.cube();
        let body =
            |i: i32| Body::dynamic().at([f64::from(i % 30) * 2.0, 1.0, f64::from(i / 30) * 2.0]).mirrored(for_all);
        let ids = world.add_bodies((0..bodies).map(|i| body(i).with(cube.contact_events(i == 0)))).unwrap();
        world.run(30);
        let body = world.body(ids[0]).unwrap();
        let errors = [body.pose().err(), body.velocity().err(), body.interpolated_pose().err(), body.is_asleep().err()];
        assert!(errors.iter().all(|error| matches!(error, Some(Error::NotMirrored { .. }))));
        assert!(matches!(world.events()[..], [EventKind::ContactBegin(..)]));
        assert_eq!((world.interpolated_poses().count(), world.drain_moved().count()), (1, 0));
        let bytes = world.stats().readback_bytes;
        world.run(40);
        assert_eq!(world.events().len() as i32, bodies, "each falls asleep");

        config.mirror = true;
        world.set_config(config).unwrap();
        world.edit(ids[0]).set_mirrored(true);
        assert!(world.body(ids[0]).unwrap().position().is_err());
        world.tick();
        assert_close(world.get(ids[0]).position(), [0.0, 0.5, 0.0], 1e-3);
        assert!(world.get(ids[0]).is_asleep());
        bytes
    };
    for for_all in [false, true] {
        assert!(readback(900, for_all) < readback(100, for_all) + 4 * 800);
    }
}

#[test]
fn the_moved_list_has_each_body_that_moved_once() {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let [falling, _, teleported, removed] =
        [(0.0, 50.0, false), (3.0, 0.5, true), (6.0, 0.5, true), (9.0, 50.0, false)]
            .map(|(x, y, asleep)| world.add(Body::dynamic().at([x, y, 0.0]).asleep(asleep).with(cube)));
    world.run(5);
    world.remove_body(removed).unwrap();
    assert_eq!(world.drain_moved().collect::<Vec<_>>(), [falling]);
    assert_eq!(world.drain_moved().count(), 0);
    world.edit(teleported).translate([0.0, 1.0, 0.0]).unwrap();
    world.run(2);
    assert_eq!(world.drain_moved().collect::<Vec<_>>(), [falling, teleported]);
}

#[test]
fn in_a_world_without_a_mirror_a_character_is_stopped_by_a_door_that_is_mirrored_by_itself() {
    let mut world = grounded(config().with_mirror(false));
    let panel = world.shape_of(Geometry::cuboid([1.0, 2.0, 2.0]));
    let door = |lane: f64| Body::kinematic().at([2.0, 1.0, 4.0 * lane]).with(panel);
    let doors = world.add_bodies([door(0.0).always_mirrored(true), door(1.0), door(2.0)]).unwrap();
    world.edit(doors[1]).set_mirrored(true);
    let mut heroes =
        [0.0, 4.0, 8.0].map(|z| Character::new(&mut world, CharacterConfig::default(), [0.0, 0.0, z]).unwrap());
    for tick in 0..45 {
        if tick == 5 {
            let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
            world.restore(&snapshot).unwrap();
            // Any change of options has the body's mirror reviewed.
            for &door in doors.iter() {
                world.edit(door).set_may_sleep(false);
            }
        }
        for hero in &mut heroes {
            hero.step(&mut world, [4.0, 0.0, 0.0]).unwrap();
        }
        world.tick();
    }
    // A door's face is at 1.5, and a character's radius is 0.3. The last door is not mirrored.
    for (hero, x) in heroes.iter().zip([1.2, 1.2, 3.0]) {
        assert_near(hero.position().x, x, 0.01);
        assert_near(world.get(hero.body()).position().x, x, 0.01);
    }
    world.edit(doors[0]).set_mirrored(false);
    assert!(!world.get(doors[0]).is_mirrored());
}

#[test]
fn a_scenes_body_can_be_mirrored_by_itself_and_a_recording_keeps_that() {
    let text = "{version: 1, world: {mirror: false}, script: [{step: 1, set: {body: b, mirrored: true, gravity_scale: 2}}],
        bodies: [{name: a, mirrored: true, shapes: &ball [{sphere: {radius: 1}}]}, {name: b, position: [3, 0, 0], shapes: *ball},
                 {name: c, position: [6, 0, 0], shapes: *ball}]}";
    let scene = scene::Scene::parse(text, ".").unwrap();
    let mut world = world_with(scene.config());
    world.start_recording().unwrap();
    scene.build(&mut world).unwrap().play(&mut world, 1).unwrap();
    world.tick();
    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    replay.step().unwrap();
    for world in [&world, replay.world()] {
        assert!(world.bodies().map(|body| body.is_mirrored()).eq([true, true, false]));
    }
}

#[test]
fn the_error_names_the_switch_that_is_off_and_its_advice_works() {
    for (is_world_on, is_own_on) in [(false, true), (false, false), (true, false)] {
        let mut world = world_with(config().with_mirror(is_world_on));
        let body = world.add(Body::dynamic().mirrored(is_own_on));
        let definition = Joint::spherical(None, body, [0.0; 3]);
        let joint = world.join(definition.mirrored(is_own_on));
        world.tick();

        let advice = world.body(body).unwrap().pose().unwrap_err().to_string();
        assert!(advice.contains("`BodyMut::set_mirrored(true)`"), "{advice}");
        assert_eq!(advice.contains("`WorldConfig::mirror`"), !is_world_on, "{advice}");
        world.edit(body).set_mirrored(true);
        let advice = world.body(body).unwrap().pose().unwrap_err().to_string();
        assert!(advice.contains("let a tick finish") && !advice.contains('`'), "{advice}");
        world.tick();
        assert!(world.body(body).unwrap().pose().is_ok());

        let advice = world.joint(joint).unwrap().state().unwrap_err().to_string();
        assert_eq!(advice.contains("`WorldConfig::mirror`"), !is_world_on, "{advice}");
        assert_eq!(advice.contains("`Joint::mirrored"), !is_own_on, "{advice}");
        world.set_config(config()).unwrap();
        world.joint_mut(joint).unwrap().set_definition(definition).unwrap();
        world.tick();
        assert!(world.joint(joint).unwrap().state().is_ok());
    }
}
