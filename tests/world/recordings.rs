//! Recordings, replays, and files that have been tampered with.

use crate::every_feature::*;
use crate::support::*;
use crate::tampering::rewritten;

fn recorded(ticks: u64) -> (Recording, Vec<String>) {
    let (mut world, mut script) = start(|_| ());
    let mut player = Player::new(&mut world, &script);
    world.start_recording().unwrap();
    let tick = |step| {
        script.play(&mut world, step).unwrap();
        player.edit(&mut world, step);
        world.tick();
        outcome(&world)
    };
    let outcomes = (1..=ticks).map(tick).collect();
    (world.stop_recording().unwrap().unwrap(), outcomes)
}

fn replay_of(bytes: &[u8]) -> Result<Replay> {
    Replay::new(&device().0, &device().1, Recording::from_bytes(bytes)?)
}

#[test]
fn a_replay_repeats_every_tick_and_seeks_both_ways() {
    let (recording, outcomes) = recorded(90);
    let mut replay = replay_of(&recording.to_bytes()).unwrap();
    for tick in [70, 12, 65, 31, 90] {
        replay.seek(tick).unwrap();
        assert!(outcome(replay.world()) == outcomes[tick as usize - 1], "tick {tick}");
    }
    assert_eq!((replay.step(), replay.first_difference(), replay.is_comparable()), (Ok(None), None, true));
    assert!(replay.seek(91).unwrap_err().to_string().contains("91"));
}

#[test]
fn a_replay_names_the_first_tick_that_differs_unless_it_is_from_elsewhere() {
    let bytes = recorded(12).0.to_bytes();
    let mut replay = replay_of(&bytes).unwrap();
    replay.seek(6).unwrap();
    replay.world_mut().set_gravity([0.0, -9.8, 0.0]).unwrap();
    replay.seek(12).unwrap();
    assert_eq!(replay.first_difference(), Some(7));

    let mut foreign = replay_of(&rewritten(&bytes, 0, |origin| *origin.last_mut().unwrap() = b'?')).unwrap();
    foreign.world_mut().set_gravity([0.0, -9.8, 0.0]).unwrap();
    foreign.seek(12).unwrap();
    assert_eq!((foreign.is_comparable(), foreign.first_difference()), (false, None));
}

#[test]
fn a_recording_that_is_cut_short_plays_as_far_as_it_goes() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = grounded(config());
    let path = folder.path().join("run.rec");
    let mut file = RecordingFile::create(&path, world.start_recording().unwrap()).unwrap();
    let start = std::fs::read(&path).unwrap().len();
    for tick in 0..8 {
        world.add_cube([2.0 * f64::from(tick), 1.0, 0.0]);
        world.run(1);
        file.update(world.recording().unwrap()).unwrap();
    }
    let bytes = std::fs::read(&path).unwrap();
    assert!((0..start).all(|length| Recording::from_bytes(&bytes[..length]).is_err()));
    let mut lengths: Vec<_> =
        (start..=bytes.len()).map(|length| Recording::from_bytes(&bytes[..length]).unwrap().last_tick()).collect();
    lengths.dedup();
    assert_eq!(lengths, Vec::from_iter(0..=8));
    let mut replay = replay_of(&bytes[..bytes.len() - 3]).unwrap();
    while replay.step().unwrap().is_some() {}
    assert_eq!(
        (replay.world().body_count(), replay.first_difference(), replay.recording().is_complete()),
        (8, None, false)
    );
    file.update(&world.stop_recording().unwrap().unwrap()).unwrap();
    assert!(Recording::load(&path).unwrap().is_complete());
}

#[test]
fn the_readers_survive_seeded_corruption() {
    let [snapshot, recording] =
        ["snap", "rec"].map(|kind| std::fs::read(format!("{FIXTURES}/everything.v1.{kind}")).unwrap());
    let mut rng = fastrand::Rng::with_seed(70);
    for _ in 0..300 {
        let mut flipped = |file: &[u8]| {
            let mut bytes = file.to_vec();
            bytes[rng.usize(..file.len())] ^= rng.u8(1..);
            bytes
        };
        assert!(
            Snapshot::from_bytes(&flipped(&snapshot)).is_err() && Recording::from_bytes(&flipped(&recording)).is_err()
        );
    }

    let mut refused = 0;
    let mut stepped = 0;
    for round in 0..400 {
        let chunk = rng.usize(2..4);
        let spoil = |plain: &mut Vec<u8>| {
            // A value follows its name.
            let after_names: Vec<_> = (1..plain.len() - 1)
                .filter(|&at| plain[at - 1].is_ascii_lowercase() && !plain[at].is_ascii_lowercase())
                .collect();
            let at = after_names[rng.usize(..after_names.len())] + rng.usize(..2);
            plain[at] = [0, 1, 0x7f, 0xff, rng.u8(..)][rng.usize(..5)];
        };
        let result = if round % 8 == 0 {
            replay_of(&rewritten(&recording, chunk, spoil)).and_then(|mut replay| replay.seek(2))
        } else {
            Snapshot::from_bytes(&rewritten(&snapshot, 1, spoil))
                .and_then(|read| World::from_snapshot(&device().0, &device().1, &read)?.step().map(drop))
        };
        *(if result.is_ok() { &mut stepped } else { &mut refused }) += 1;
    }
    assert!(refused > 50 && stepped > 50, "{refused} {stepped}");
}
