//! Snapshots, and their files.

use crate::every_feature::*;
use crate::support::*;

/// Tick by tick.
fn go_on(world: &mut World, mut player: Player, ticks: u32) -> Vec<(String, Vec<Event>)> {
    let tick = |_| {
        player.edit(world, world.recorded_tick());
        world.tick();
        (outcome(world), world.drain_events().collect())
    };
    (0..ticks).map(tick).collect()
}

#[track_caller]
fn assert_same(run: &[(String, Vec<Event>)], straight: &[(String, Vec<Event>)]) {
    for (tick, (is, was)) in run.iter().zip(straight).enumerate() {
        assert_eq!(is.1, was.1, "after {tick} ticks");
        let difference = is.0.split("}, ").zip(was.0.split("}, ")).find(|(is, was)| is != was);
        assert!(is.0 == was.0, "after {tick} ticks: {difference:?}");
    }
}

#[test]
fn every_feature_goes_on_bit_for_bit_in_the_same_world_and_in_a_new_one() {
    let (mut world, player) = under_way(|_| ());
    let snapshot = world.snapshot().unwrap();
    let straight = go_on(&mut world, player.clone(), 300);
    let kinds = format!("{:?}", straight.iter().map(|(_, events)| events).collect::<Vec<_>>());
    for kind in
        ["ContactBegin", "ContactEnd", "SensorBegin", "SensorEnd", "Hit(", "JointBreak", "Sleep", "Wake", "Removed"]
    {
        assert!(kinds.contains(kind), "no {kind}");
    }

    let _unsubmitted = world.record();
    world.restore(&snapshot).unwrap();
    assert_eq!(
        world.drain_events().map(|event| (event.tick, event.kind)).collect::<Vec<_>>(),
        [(41, EventKind::Rewind)]
    );
    assert_same(&go_on(&mut world, player.clone(), 300), &straight);

    let read = Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
    assert_eq!((read.tick(), read.origin()), (40, &Origin::of(world.device())));
    let mut new = World::from_snapshot(&device().0, &device().1, &read).unwrap();
    assert_same(&go_on(&mut new, player, 300), &straight);
}

#[test]
fn a_world_restored_before_every_tick_is_the_straight_one() {
    let (mut world, mut player) = under_way(|config| config.minimal_capacity = true);
    let (mut twin, same) = under_way(|_| ());
    let tick = |_| {
        let input = world.recorded_tick();
        player.edit(&mut world, input);
        let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
        world.restore(&snapshot).unwrap();
        world.tick();
        (outcome(&world), world.drain_events().skip(1).collect())
    };
    assert_same(&(0..100).map(tick).collect::<Vec<_>>(), &go_on(&mut twin, same, 100));
}

#[test]
fn a_world_is_rebuilt_after_its_device_is_lost() {
    // With its default flags wgpu validates indirect dispatches, as it does in most applications.
    let (lost, queue) = own_device_with_flags(wgpu::InstanceFlags::default(), |_| ());
    let mut world = World::new(&lost, &queue, config()).unwrap();
    world.add_floor();
    let cube = world.add_cube([0.0, 1.0, 0.0]);
    world.run(10);
    let snapshot = world.snapshot().unwrap();
    world.run(30);
    let expected = world.get(cube).position();
    lost.destroy();
    assert_eq!((world.step(), world.snapshot().err()), (Err(Error::DeviceLost), Some(Error::DeviceLost)));

    let mut rebuilt = World::from_snapshot(&device().0, &device().1, &snapshot).unwrap();
    rebuilt.run(30);
    assert_close(rebuilt.get(cube).position(), expected.into(), 1e-6);
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all_and_a_bad_one_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.snap");
    let snapshot = grounded(config()).snapshot().unwrap();
    std::fs::write(&path, "old").unwrap();
    let mut old = std::fs::File::open(&path).unwrap();
    snapshot.save(&path).unwrap();
    assert_eq!(std::io::read_to_string(&mut old).unwrap(), "old");
    assert_eq!(Snapshot::load(&path).unwrap().to_bytes(), snapshot.to_bytes());
    std::fs::create_dir(folder.path().join("taken")).unwrap();
    assert!(snapshot.save(folder.path().join("taken")).is_err());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);

    let good = snapshot.to_bytes();
    let changed = |at: usize| [&good[..at], &[good[at] + 1], &good[at + 1..]].concat();
    let cases = [
        (good[..good.len() - 1].to_vec(), "truncated"),
        (changed(8), "newer"),
        (changed(20), "corrupt"),
        (b"solid".into(), "not one of"),
    ];
    for (bytes, cause) in cases {
        std::fs::write(&path, bytes).unwrap();
        let message = Snapshot::load(&path).unwrap_err().to_string();
        assert!(message.contains("saved.snap") && message.contains(cause), "{message}");
    }
    assert!(Recording::from_bytes(&good).unwrap_err().to_string().contains("it is a snapshot"));
}
