//! The files of released versions, which every later release has to read as they were meant.
//!
//! Each file is compared whole before a tick has run, in two ways. The public getters have to give what the listing
//! beside the file says, which pins what a value means. And a snapshot taken straight back from the GPU has to hold
//! every value of the file, which covers what no getter shows: geometries, joint definitions, fields, unmirrored
//! bodies, manifolds and queued edits. Neither a released file nor its listing is ever written again.

use std::io::Write;

use crate::chunks::*;
use crate::every_feature::*;
use crate::listing::*;
use crate::support::*;

const SNAPSHOT: &str = "everything.v1.snap";
const RECORDING: &str = "everything.v1.rec";

/// In either kind of file, the chunk that holds the world. The origin comes before it.
const WORLD_CHUNK: usize = 1;

/// The ids of the bodies that the scene names `lost` and `unseen`.
const LOST_BALL: u64 = 21;
const UNMIRRORED_BALL: u64 = 24;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

fn stored_listing(name: &str) -> String {
    String::from_utf8(fixture(&format!("{name}.txt"))).unwrap()
}

fn world_from(snapshot: &Snapshot) -> World {
    World::from_snapshot(&device().0, &device().1, snapshot).unwrap()
}

fn snapshot_listing(file: &[u8]) -> String {
    let snapshot = Snapshot::from_bytes(file).unwrap();
    list_snapshot(&snapshot, &world_from(&snapshot))
}

fn recording_listing(file: &[u8]) -> String {
    let recording = Recording::from_bytes(file).unwrap();
    list_snapshot(recording.start(), &world_from(recording.start())) + &list_ticks(&recording)
}

/// Loads a snapshot onto the GPU, and returns the file of one that is taken straight back.
fn taken_back(snapshot: &Snapshot) -> Vec<u8> {
    world_from(snapshot).snapshot().unwrap().to_bytes()
}

/// The values of a file's world that a snapshot does not bring back from the GPU.
fn changes_through_the_gpu(file: &[u8], snapshot: &Snapshot) -> Vec<String> {
    changed_values(&chunks(file)[WORLD_CHUNK], &chunks(&taken_back(snapshot))[WORLD_CHUNK])
}

/// Compares every chunk of two files. A path starts with the chunk's index.
fn changes_between(old: &[u8], new: &[u8]) -> Vec<String> {
    changed_values(&chunks(old).into(), &chunks(new).into())
}

#[track_caller]
fn assert_none(differences: Vec<String>) {
    assert!(differences.is_empty(), "{} values differ:\n{}", differences.len(), differences.join("\n"));
}

#[track_caller]
fn assert_only(differences: Vec<String>, name: &str) {
    assert!(differences.len() == 1 && differences[0].starts_with(&format!("{name}: ")), "{name}: {differences:#?}");
}

#[test]
fn the_getters_give_every_value_of_the_version_1_snapshot() {
    assert_none(listing_differences(&stored_listing(SNAPSHOT), &snapshot_listing(&fixture(SNAPSHOT))));
}

#[test]
fn the_getters_give_every_value_of_the_version_1_recording() {
    assert_none(listing_differences(&stored_listing(RECORDING), &recording_listing(&fixture(RECORDING))));
}

#[test]
fn the_version_1_snapshot_loses_no_value_on_the_host_or_the_gpu() {
    let file = fixture(SNAPSHOT);
    let snapshot = Snapshot::from_bytes(&file).unwrap();
    assert_none(changes_between(&file, &snapshot.to_bytes()));
    assert_none(changes_through_the_gpu(&file, &snapshot));
}

#[test]
fn the_version_1_recording_loses_no_value_of_its_start_or_its_ticks() {
    let file = fixture(RECORDING);
    let recording = Recording::from_bytes(&file).unwrap();
    assert_none(changes_between(&file, &recording.to_bytes()));
    assert_none(changes_through_the_gpu(&file, recording.start()));
}

#[test]
fn a_changed_velocity_property_joint_or_particle_is_reported_by_both_comparisons() {
    let file = fixture(SNAPSHOT);
    let intact = taken_back(&Snapshot::from_bytes(&file).unwrap());
    let cases = [
        ("/definitions/bodies/slots/9/value/mirror/velocity/0", "body 9 velocity"),
        ("/definitions/bodies/slots/9/value/traits/linear_damping", "body 9 linear_damping"),
        ("/definitions/joints/slots/14/value/report/1/torque/2", "joint 14 torque"),
        ("/state/particles/1/particles/39/position/1", "set 1 particle 39 position"),
    ];
    for (path, name) in cases {
        let tampered = with_number(&file, WORLD_CHUNK, path, 0.125_f32);
        assert_only(listing_differences(&stored_listing(SNAPSHOT), &snapshot_listing(&tampered)), name);
        assert_only(changes_through_the_gpu(&intact, &Snapshot::from_bytes(&tampered).unwrap()), path);
    }
}

#[test]
fn a_change_that_no_getter_shows_is_reported_too() {
    let file = fixture(SNAPSHOT);
    let intact = taken_back(&Snapshot::from_bytes(&file).unwrap());
    let paths = [
        "/state/bodies/24/velocity/1",
        "/state/joints/0/linear_impulse/0",
        "/state/pairs/0/manifolds/0/normal_impulses/3",
        "/definitions/joints/slots/17/value/joint/break_force",
        "/definitions/fields/slots/1/value/strength",
        "/definitions/queued/fields/0/radius",
    ];
    for path in paths {
        let tampered = Snapshot::from_bytes(&with_number(&file, WORLD_CHUNK, path, 0.125_f32)).unwrap();
        assert_only(changes_through_the_gpu(&intact, &tampered), path);
    }

    let file = fixture(RECORDING);
    let tampered = Recording::from_bytes(&with_number(&file, 2, "/edits/0/SetTarget/1", 0.125_f32)).unwrap();
    assert_only(changes_between(&file, &tampered.to_bytes()), "/2/edits/0/SetTarget/1");
}

#[test]
fn nan_passes_neither_comparison_even_against_itself() {
    let path = "/state/particles/1/particles/0/velocity/0";
    let file = with_number(&fixture(SNAPSHOT), WORLD_CHUNK, path, f32::NAN);
    let listing = snapshot_listing(&file);
    assert_only(listing_differences(&listing, &listing), "set 1 particle 0 velocity");
    assert_only(changes_between(&file, &file), &format!("/{WORLD_CHUNK}{path}"));
}

const WHEEL: u32 = 26;

/// Whether a body is the shot, or a part of the ragdoll that it has just struck. Their motion is violent and chaotic.
fn is_in_the_impact(body: BodyId) -> bool {
    matches!(body.index(), 25 | 35..=45)
}

/// The world of the snapshot as it loads, and a tick later with every body mirrored.
fn before_and_after_a_tick() -> (World, World) {
    let snapshot = Snapshot::from_bytes(&fixture(SNAPSHOT)).unwrap();
    let mut after = world_from(&snapshot);
    after.edit(UNMIRRORED_BALL.into()).set_mirrored(true);
    after.tick();
    (world_from(&snapshot), after)
}

/// The bounds are those of one tick's acceleration from the snapshot's own state, so they hold on any adapter.
#[test]
fn every_body_and_particle_of_the_version_1_snapshot_goes_on_from_its_own_state() {
    let (before, after) = before_and_after_a_tick();
    assert_eq!((after.body_count(), after.joints().count()), (before.body_count(), before.joints().count()));
    for old in before.bodies().filter(|body| body.is_mirrored()).map(Seen) {
        let new = after.get(old.id());
        if old.body_type() == BodyType::Static || old.is_asleep() {
            assert_eq!((new.pose(), new.is_asleep()), (old.pose(), old.is_asleep()));
            continue;
        }
        let coasted_position = old.position() + (old.velocity() * DT).as_dvec3();
        let coasted_rotation = Quat::from_scaled_axis(old.angular_velocity() * DT) * old.rotation();
        let errors = [
            new.position().distance(coasted_position) as f32,
            new.rotation().angle_between(coasted_rotation),
            new.velocity().distance(old.velocity()),
            new.angular_velocity().distance(old.angular_velocity()),
        ];
        // In m, rad, m/s and rad/s.
        let bounds = if is_in_the_impact(old.id()) { [0.2, 0.25, 15.0, 30.0] } else { [0.02, 0.02, 0.5, 1.5] };
        for (error, bound) in errors.into_iter().zip(bounds) {
            assert!(error < bound, "{}: {errors:?}", old.id());
        }
    }
    // The file has this ball in free flight at (9.058, 1.113, 1.058), with a velocity of (1.768, 2.513, 1.768).
    let ball = after.get(UNMIRRORED_BALL.into());
    assert_close(ball.position(), [9.088, 1.153, 1.088], 0.002);
    assert_close(ball.velocity(), [1.768, 2.513 - 9.81 / 60.0, 1.768], 0.002);

    // The first set is the flag, and the second is the water, whose emitter adds a particle in each tick.
    for (set, count) in before.particle_sets().zip([25, 41]) {
        let new_particles = particles_on_gpu(after.particles(set).unwrap());
        assert_eq!(new_particles.len(), count);
        for (old, new) in particles_on_gpu(before.particles(set).unwrap()).iter().zip(&new_particles) {
            assert_eq!(new.id, old.id);
            assert_close(new.position, (old.position + (old.velocity * DT).as_dvec3()).into(), 0.05);
            assert_close(new.velocity, old.velocity.as_dvec3().into(), 4.0);
        }
    }
}

#[test]
fn the_edits_that_are_queued_in_the_version_1_snapshot_take_effect() {
    let (before, after) = before_and_after_a_tick();
    let in_slot = |world: &World, slot: u32| world.bodies().find(|body| body.id().index() == slot).unwrap().id();
    let velocity_change =
        |slot| after.get(in_slot(&after, slot)).velocity() - before.get(in_slot(&before, slot)).velocity();

    // A crate has been added in the air in place of one on the floor, so the crate that stood on that one falls too.
    assert_close(after.get(in_slot(&after, 7)).position(), [0.0, 5.0, 0.0], 0.003);
    assert_near(velocity_change(11).y, -9.81 / 60.0, 0.005);
    // The explosion throws the ghosts away from its centre.
    assert!(velocity_change(22).z < -0.1 && velocity_change(23).z < -0.1);
    // The reversed motor brakes its cube, and through the gear a quarter as much inertia again.
    let braking = 5000.0 / 60.0 / (1.25 * 512.0 * 0.64 / 6.0);
    assert_near(after.get(in_slot(&after, 27)).angular_velocity().z, 2.0 - braking, 0.01);
    // The character takes its next step.
    assert_close(after.get(in_slot(&after, 46)).position(), [15.0 + 41.0 / 60.0, 0.0, -5.0], 0.002);
}

#[test]
fn the_version_1_recording_plays_as_its_scene_does_and_soundly_to_its_end() {
    let recording = Recording::from_bytes(&fixture(RECORDING)).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    let mut play_to = |tick: u64| {
        while replay.world().finished_tick() < tick {
            replay.step().unwrap().unwrap();
            assert_none_frozen(replay.world());
        }
        replay.world_mut().snapshot().unwrap()
    };
    let replayed = world_from(&play_to(41));
    let end = world_from(&play_to(79));

    // The replay and the fresh run share this release and this adapter. The snapshot comes from another release, and
    // perhaps another adapter, so its impact has gone a little differently.
    let (mut fresh, _) = under_way(|_| ());
    fresh.tick();
    let (_, saved) = before_and_after_a_tick();
    assert_eq!((replayed.body_count(), replayed.joints().count()), (fresh.body_count(), fresh.joints().count()));
    assert_eq!((saved.body_count(), saved.joints().count()), (fresh.body_count(), fresh.joints().count()));
    let (mut impact_shift, mut impact_mass) = (DVec3::ZERO, 0.0);
    for state in fresh.body_states() {
        // The files keep the rigid tyres that their car was made with, and the scene's car gets tyres that give.
        if state.pose.position.distance([-15.0, 0.0, -6.0].into()) < 2.5 {
            assert_close(replayed.get(state.id).position(), state.pose.position.into(), 0.05);
            assert_close(replayed.get(state.id).position(), saved.get(state.id).position().into(), 0.02);
            continue;
        }
        assert_close(replayed.get(state.id).position(), state.pose.position.into(), 0.001);
        assert_close(replayed.get(state.id).velocity(), state.velocity.as_dvec3().into(), 0.01);
        let distance = saved.get(state.id).position().distance(state.pose.position);
        // The release that wrote the snapshot collided the wheel's rims as polygons, and it has tumbled on them since.
        let bound = match state.id.index() {
            // It also lies under the tap, which sprayed in that release, and now pours twice its mass on it in a
            // second.
            WHEEL => 0.2,
            // That release also let the shot stretch the ragdoll, whose limbs are now flung another way.
            _ if is_in_the_impact(state.id) => 1.0,
            _ => 0.02,
        };
        assert!(distance < bound, "{}: {distance}", state.id);
        if is_in_the_impact(state.id) {
            let mass = f64::from(fresh.get(state.id).mass_properties().mass);
            impact_shift += mass * (saved.get(state.id).position() - state.pose.position);
            impact_mass += mass;
        }
    }
    // However the blow is shared, the common centre of mass goes the same way.
    assert_close(impact_shift / impact_mass, [0.0; 3], 0.05);
    for set in fresh.particle_sets() {
        let count = fresh.particles(set).unwrap().count();
        assert_eq!([&replayed, &saved].map(|world| world.particles(set).unwrap().count()), [count; 2]);
    }

    // Nothing is faster than the shot was, and only the ball that ignores the floor is below it.
    for state in end.body_states() {
        assert!(state.velocity.length() < 40.0, "{state:?}");
        assert!(state.pose.position.y > -0.2 || u64::from(state.id) == LOST_BALL, "{state:?}");
    }
}

/// Fails if the file exists, so that a released fixture cannot be replaced.
fn write_new(name: &str, contents: &[u8]) {
    let path = format!("{FIXTURES}/{name}");
    let mut file = std::fs::File::create_new(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    file.write_all(contents).unwrap();
}

/// Writes the fixtures of a new version of the formats, once `SNAPSHOT` and `RECORDING` name it. The files of older
/// versions stay.
#[test]
#[ignore = "writes the fixtures"]
fn write_fixtures() {
    let (mut world, _) = under_way(|_| ());
    write_new(SNAPSHOT, &world.snapshot().unwrap().to_bytes());

    let (mut world, mut script) = start(|_| ());
    world.start_recording().unwrap();
    for step in 1..=41 {
        script.play(&mut world, step).unwrap();
        world.tick();
    }
    let mut player = Player::new(&mut world, &script);
    for input in 41..79 {
        player.edit(&mut world, input);
        world.tick();
    }
    write_new(RECORDING, &world.stop_recording().unwrap().unwrap().to_bytes());
}

/// To be run after `write_fixtures`, by the same release. Read the listings against the scene before keeping them.
#[test]
#[ignore = "writes the fixtures' listings"]
fn write_listings() {
    write_new(&format!("{SNAPSHOT}.txt"), snapshot_listing(&fixture(SNAPSHOT)).as_bytes());
    write_new(&format!("{RECORDING}.txt"), recording_listing(&fixture(RECORDING)).as_bytes());
}
