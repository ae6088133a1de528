//! Assemblies without names, which leave nothing behind.

use talus_physics::scene::Scene;

use crate::support::*;

fn rope_at(x: f64) -> Rope {
    Rope::new([[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0]])
}

/// The numbers of groups and of geometries.
fn leftovers(world: &World) -> (usize, usize) {
    (world.groups().count(), world.geometries().count())
}

fn through_a_file(world: &mut World) -> World {
    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    World::from_snapshot(&device().0, &device().1, &snapshot).unwrap()
}

#[test]
fn an_unnamed_assembly_goes_with_its_last_body_and_a_named_one_stays() {
    let mut world = weightless();
    let skeleton = Skeleton::humanoid(1.8);
    let ragdoll = world.add_unnamed_ragdoll(&skeleton, skeleton.bind_poses(Pose::IDENTITY)).unwrap();
    let assemblies = [
        world.add_unnamed_rope(&rope_at(0.0)).unwrap(),
        world.add_unnamed_bridge(&Bridge::new([0.0; 3], [4.0, 0.0, 0.0], 4)).unwrap(),
        world.add_unnamed_car(&CarDesign::default(), Pose::IDENTITY).unwrap().assembly().clone(),
    ];
    assert_eq!(world.group_named(""), None);
    world.remove_group(ragdoll.assembly().group).unwrap();
    for Assembly { group, bodies, .. } in assemblies {
        world.remove_bodies(&bodies[1..]).unwrap();
        assert_eq!(world.group_members(group).unwrap().count(), 1);
        world.remove_body(bodies[0]).unwrap();
        assert!(world.group_members(group).is_err());
    }
    assert!(world.add_unnamed_rope(&rope_at(0.0).density(-1.0)).is_err());
    assert_eq!(leftovers(&world), (0, 0));

    let named = world.add_rope("", &rope_at(0.0)).unwrap();
    let mut world = through_a_file(&mut world);
    world.remove_bodies(&named.bodies).unwrap();
    assert_eq!(leftovers(&world), (1, 1));
}

#[test]
fn a_geometry_outlives_its_group_until_its_last_shape_goes() {
    let mut world = weightless();
    let rope = world.add_unnamed_rope(&rope_at(0.0)).unwrap();
    for &body in &rope.bodies {
        world.edit(body).set_group(None).unwrap();
    }
    let mut world = through_a_file(&mut world);
    world.remove_bodies(&rope.bodies[1..]).unwrap();
    let last = world.get(rope.bodies[0]).shapes().next().unwrap();
    world.shape_mut(last).unwrap().set_friction(0.1).unwrap();
    assert_eq!(leftovers(&world), (0, 1));
    world.remove_shape(last).unwrap();
    assert_eq!(leftovers(&world), (0, 0));
    world.tick();
}

/// Makes the edits before a tick: for a while, ropes that a kill region or a lifetime soon ends. Returns the ids of a
/// new rope's group and geometry, which depend on what has been freed by then.
fn spawn(world: &mut World) -> Option<(GroupId, GeometryId)> {
    let tick = world.recorded_tick();
    if tick == 0 {
        world.add_field(Field::kill(Region::sphere([100.0, 0.0, 0.0], 5.0))).unwrap();
    }
    if tick >= 42 || !tick.is_multiple_of(3) {
        return None;
    }
    let is_killed = tick.is_multiple_of(2);
    let rope = world.add_unnamed_rope(&rope_at(if is_killed { 100.0 } else { 0.0 })).unwrap();
    for &body in rope.bodies.iter().filter(|_| !is_killed) {
        world.edit(body).set_lifetime(Some(2.0 * DT)).unwrap();
    }
    let shape = world.get(rope.bodies[0]).shapes().next().unwrap();
    Some((rope.group, world.shape(shape).unwrap().geometry()))
}

type History = Vec<(Option<(GroupId, GeometryId)>, (usize, usize))>;

fn play_until(world: &mut World, end: u64, in_flight: u64) -> History {
    let mut history = Vec::new();
    while world.recorded_tick() < end {
        history.push((spawn(world), leftovers(world)));
        world.step_ahead(in_flight);
    }
    world.wait_for(end);
    history
}

#[test]
fn what_the_gpu_ends_is_freed_in_the_same_tick_however_the_world_is_run() {
    let mut world = world_with(config().with_rollback_ticks(16));
    world.start_recording().unwrap();
    let history = play_until(&mut world, 40, 0);
    assert!(
        history.iter().filter_map(|(ids, _)| *ids).skip(1).any(|(group, _)| group.index() == 0),
        "a slot is reused"
    );
    world.rollback(28).unwrap();
    assert_eq!(play_until(&mut world, 30, 0), history[28..30]);
    let mut restored = through_a_file(&mut world);
    let rest = play_until(&mut world, 80, 0);
    assert_eq!(rest[..10], history[30..]);
    assert_eq!((world.body_count(), leftovers(&world)), (0, (0, 0)));

    assert_eq!(play_until(&mut restored, 80, 0), rest);
    assert_eq!(play_until(&mut world_with(config()), 80, 20), [&history[..30], &rest].concat());

    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    replay.seek(80).unwrap();
    assert_eq!((replay.first_difference(), leftovers(replay.world())), (None, (0, 0)));
}

#[test]
fn a_scene_may_leave_out_the_name_of_any_assembly_but_a_character() {
    let text = "version: 1\nassemblies: [{rope: {points: [[0, 0, 0], [1, 0, 0]]}}, {car: {position: [5, 0, 0]}}]";
    let mut world = weightless();
    let script = Scene::parse(text, ".").unwrap().build(&mut world).unwrap();
    assert_eq!((script.named_bodies().count(), leftovers(&world)), (0, (2, 3)));
    world.remove_bodies(&world.bodies().map(BodyRef::id).collect::<Vec<_>>()).unwrap();
    assert_eq!(leftovers(&world), (0, 0));
    let error = Scene::parse("version: 1\nassemblies: [{character: {position: [0, 0, 0]}}]", ".").unwrap_err();
    assert!(error.to_string().contains("`name`"), "{error}");
}
