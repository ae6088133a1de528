//! Rollback, hashes, and states in bulk.

use crate::every_feature::*;
use crate::support::*;

const DEPTH: u64 = 8;

fn keeping(ticks: u32) -> World {
    let mut config = sleepy();
    config.rollback_ticks = ticks;
    config.hashes = true;
    grounded(config)
}

/// Each tick's input comes `DEPTH` frames late, and is guessed wrongly until then.
fn roll_back_every_frame(is_minimal: bool, frames: u64) {
    let (mut straight, mut same) = under_way(|_| ());
    let (mut world, player) =
        under_way(|config| (config.minimal_capacity, config.rollback_ticks) = (is_minimal, DEPTH as u32));
    for world in [&mut straight, &mut world] {
        world.run(1);
    }
    let mut agreed = player;
    let mut events = Vec::<Event>::new();
    let mut rng = fastrand::Rng::with_seed(8);
    let mut take_events = |world: &mut World| {
        for event in world.drain_events() {
            match event.kind {
                EventKind::Rewind => events.retain(|earlier| earlier.tick < event.tick),
                _ => events.push(event),
            }
        }
    };
    for tick in 42..42 + frames {
        same.edit(&mut straight, tick);
        straight.tick();

        world.rollback(tick - 1).unwrap();
        agreed.edit(&mut world, tick);
        let mut guesser = agreed.clone();
        let mut commands = vec![world.record()];
        for _ in 1..DEPTH {
            guesser.edit(&mut world, rng.u64(..));
            commands.push(world.record());
        }
        world.queue().submit(commands);
        world.wait_for(tick - 2 + rng.u64(..DEPTH + 2));
        assert!(world.hash(tick - 2).is_some() && world.hash(tick - 2) == straight.hash(tick - 2), "tick {}", tick - 2);
        take_events(&mut world);
    }
    world.rollback(41 + frames).unwrap();
    world.wait_for(41 + frames);
    take_events(&mut world);
    assert!(outcome(&world) == outcome(&straight));
    assert_eq!(events, straight.drain_events().collect::<Vec<_>>());
    assert!(events.len() > 50);
}

#[test]
fn eight_ticks_are_rolled_back_every_frame_at_minimal_capacity() {
    roll_back_every_frame(true, 60);
}

#[test]
fn eight_ticks_are_rolled_back_every_frame_with_room_to_spare() {
    roll_back_every_frame(false, 35);
}

#[test]
fn a_rollback_waits_for_nothing_and_cancelled_encoders_do_nothing() {
    let [mut world, mut straight] = [keeping(4), keeping(0)];
    let cube = [&mut world, &mut straight].map(|world| world.add_cube([0.0, 0.6, 0.0]))[0];
    let first = world.record();
    world.remove_body(cube).unwrap();
    let cancelled = [world.record(), world.record()];
    world.rollback(1).unwrap();
    assert_eq!((world.recorded_tick(), world.finished_tick(), world.kept_ticks()), (1, 0, Some(1..=1)));

    let second = world.record();
    world.queue().submit([first, second].into_iter().chain(cancelled));
    world.run(20);
    straight.run(22);
    assert_eq!((world.bits(), world.hash(22)), (straight.bits(), straight.hash(22)));

    assert_eq!(world.kept_ticks(), Some(18..=22));
    assert!(world.rollback(17).unwrap_err().to_string().contains("ticks 18 to 22 are kept"));
    assert!(matches!(straight.rollback(22), Err(Error::NotKept { tick: 22, .. })));
}

#[test]
fn the_ring_shares_geometry_and_recordings_forget_cancelled_ticks() {
    let ring_bytes = |side: usize| {
        let [with, without] = [8, 0].map(|ticks| {
            let mut world = keeping(ticks);
            let hills = world
                .shape_of(Geometry::height_field(&HeightField::new(vec![vec![0.0; side]; side], [1.0; 2])).unwrap());
            world.add(Body::fixed().with(hills));
            world.run(12);
            world.stats().gpu_bytes
        });
        with - without
    };
    assert_eq!(ring_bytes(2), ring_bytes(200));

    let mut world = keeping(4);
    world.start_recording().unwrap();
    let cube = world.add_cube([0.0, 2.0, 0.0]);
    world.run(3);
    world.remove_body(cube).unwrap();
    world.run(2);
    world.rollback(3).unwrap();
    world.run(5);
    let mut replay = Replay::new(&device().0, &device().1, world.stop_recording().unwrap().unwrap()).unwrap();
    replay.seek(8).unwrap();
    assert_eq!((replay.world().bits(), replay.first_difference()), (world.bits(), None));
}

#[test]
fn a_hash_sees_unmirrored_bodies_and_comes_with_the_report() {
    let hash_at = |height| {
        let mut world = keeping(0);
        let cube = world.cube();
        world.add(Body::dynamic().at([0.0, height, 0.0]).mirrored(false).with(cube));
        let commands = world.record();
        assert_eq!(world.hash(1), None);
        world.queue().submit([commands]);
        world.wait_for(1);
        world.hash(1).unwrap()
    };
    assert!(hash_at(2.0) == hash_at(2.0) && hash_at(2.0) != hash_at(2.000001));
}

#[test]
fn ids_and_states_cross_between_peers() {
    let [mut server, mut client] = [keeping(0), keeping(0)];
    let ids = [&mut server, &mut client].map(|world| [1.0, 4.0].map(|height| world.add_cube([height, height, 0.0])));
    assert_eq!(ids[0].map(u64::from), ids[1].map(u64::from));
    server.edit(ids[0][1]).set_angular_velocity([1.0, 2.0, 3.0]).unwrap();
    server.run(10);
    let sent = |state: BodyState| {
        BodyState::new(u64::from(state.id).into(), state.pose, state.velocity, state.angular_velocity)
    };
    let mut states: Vec<_> = server.body_states().map(sent).collect();
    client.set_body_states(&states).unwrap();
    for world in [&mut server, &mut client] {
        world.run(5);
    }
    assert_close(client.get(ids[1][1]).position(), server.get(ids[0][1]).position().into(), 1e-5);

    let before = client.bits();
    states[1].velocity.x = f32::NAN;
    assert!(client.set_body_states(&states).unwrap_err().to_string().contains("velocity"));
    assert!(client.bits() == before && matches!(client.body(u64::MAX.into()), Err(Error::StaleId { .. })));
}
