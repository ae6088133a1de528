//! Moving a body together with all that is joined to it.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

fn far_pose() -> Pose {
    Pose::new([3e5, 40.0, -7e4], Quat::from_scaled_axis(Vec3::new(0.4, 2.0, -0.7)))
}

fn at(position: [f64; 3]) -> Pose {
    Pose::new(position, Quat::IDENTITY)
}

/// A ragdoll that flails.
fn add_doll(world: &mut World) -> Vec<BodyId> {
    let skeleton = Skeleton::humanoid(1.8);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut state = |pose| BoneState::new(pose, Vec3::X * 9.0, random_rotation(&mut rng) * Vec3::X * 3.0);
    let states = Vec::from_iter(skeleton.bind_poses(Pose::default()).into_iter().map(&mut state));
    let doll = world.add_ragdoll("doll", &skeleton, states).unwrap();
    world.set_group_collides(doll.assembly().group, false).unwrap();
    doll.assembly().bodies.clone()
}

/// Cubes in a row along x, 2 m apart, each welded to the one before.
fn add_row<const N: usize>(world: &mut World, z: f64) -> ([BodyId; N], Vec<JointId>) {
    let ids = std::array::from_fn(|index| world.add_cube([2.0 * index as f64, 0.0, z]));
    let weld = |index: usize| Joint::weld(ids[index - 1], ids[index], [2.0 * index as f64 - 1.0, 0.0, z]);
    (ids, world.add_joints((1..N).map(weld)).unwrap())
}

#[test]
fn an_assembly_goes_on_as_it_would_have_however_late_the_mirror_is_or_without_one() {
    let mut unmoved = weightless();
    let ids = add_doll(&mut unmoved);
    unmoved.run(10);
    let from = unmoved.get(ids[3]).pose().unwrap();
    let turn = far_pose().rotation * from.rotation.inverse();
    unmoved.run(10);

    let mut outcomes = Vec::new();
    for (in_flight, is_mirrored) in [(0, true), (6, true), (6, false)] {
        let mut world = world_with(config().with_gravity(Vec3::ZERO).with_mirror(is_mirrored));
        let moved = add_doll(&mut world);
        for _ in 0..10 {
            world.step_ahead(in_flight);
        }
        world.edit(moved[3]).set_assembly_pose(far_pose()).unwrap();
        for _ in 0..9 {
            world.step_ahead(in_flight);
        }
        world.set_config(world.config().with_mirror(true)).unwrap();
        world.tick();
        for (&id, &twin) in moved.iter().zip(&ids) {
            let is = world.get(id);
            let was = unmoved.get(twin);
            let expected = far_pose().position + turn.as_dquat() * (was.position() - from.position);
            assert_close(is.position(), expected.into(), 1e-3);
            assert_close(is.velocity(), (turn * was.velocity()).as_dvec3().into(), 1e-2);
            assert!(is.rotation().angle_between(turn * was.rotation()) < 5e-3);
        }
        outcomes.push(world.bits());
    }
    assert!(outcomes[0] == outcomes[1]);
}

#[test]
fn a_respawned_assembly_is_at_rest_and_the_mirror_shows_it_at_once() {
    let mut world = weightless();
    let ids = add_doll(&mut world);
    for _ in 0..10 {
        world.step_ahead(4);
    }
    world.edit(ids[0]).respawn_assembly(far_pose()).unwrap();
    // The reports of the ticks that were in flight do not take the move back.
    for _ in 0..8 {
        assert_close(world.get(ids[0]).position(), far_pose().position.into(), 0.01);
        assert!(ids.iter().all(|&id| world.get(id).position().distance(far_pose().position) < 2.0));
        assert!(world.top_speed() < 0.05, "{}", world.top_speed());
        world.step_ahead(4);
    }
}

#[test]
fn an_assembly_ends_at_what_cannot_be_pushed_unless_that_is_what_moves() {
    for post in [Body::fixed(), Body::kinematic()] {
        let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
        let post = world.add(post);
        let [left, right] = [-2.0, 2.0].map(|x| world.add_cube([x, 0.0, 0.0]));
        for (id, x) in [(left, -2.0), (right, 2.0)] {
            world.join(Joint::distance(post, id, [0.0; 3], [x, 0.0, 0.0]).limits(0.0, 5.0));
        }
        let over = [[-2.0, 50.0, 0.0], [2.0, 50.0, 0.0]];
        world.join(Joint::pulley(left, right, [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]], over, 1.0).rest(500.0));
        world.run(48);
        assert!(world.get(left).is_asleep());

        world.edit(left).set_assembly_pose(at([-3.0, 0.0, 0.0])).unwrap();
        world.tick();
        assert_eq!([left, post, right].map(|id| world.get(id).position().x), [-3.0, 0.0, 2.0]);
        world.edit(post).set_assembly_pose(Pose::new([0.0, 0.0, 9.0], Quat::from_rotation_z(FRAC_PI_2))).unwrap();
        world.tick();
        assert_close(world.get(left).position(), [0.0, -3.0, 9.0], 1e-5);
        assert_close(world.get(right).position(), [0.0, 2.0, 9.0], 1e-5);
    }
}

#[test]
fn a_part_that_has_broken_off_stays_even_before_the_host_hears_of_it() {
    // The host gives up a broken joint's slot 32 ticks after the break, so the last two moves come on each side of that.
    for (ticks, in_flight) in [(3, 0), (3, 8), (31, 0), (32, 0), (33, 0)] {
        let mut world = weightless();
        let ([a, b, c, d], joints) = add_row(&mut world, 0.0);
        let weak = world.joint(joints[1]).unwrap().definition().break_force(1.0);
        world.joint_mut(joints[1]).unwrap().set_definition(weak).unwrap();
        world.edit(d).apply_force([1e3, 0.0, 0.0]).unwrap();
        for _ in 0..ticks {
            world.step_ahead(in_flight);
        }
        world.edit(a).set_assembly_pose(at([0.0, 50.0, 0.0])).unwrap();
        world.tick();
        assert_eq!([a, b, c, d].map(|id| world.get(id).position().y.round()), [50.0, 50.0, 0.0, 0.0], "after {ticks}");
    }
}

/// Moves two rows, with other edits before, between and after.
fn edit_two_rows(world: &mut World) -> [BodyId; 4] {
    let ([a, b], _) = add_row(world, 0.0);
    let ([c, d], _) = add_row(world, 5.0);
    for id in [a, b] {
        world.edit(id).set_velocity([60.0, 0.0, 0.0]).unwrap();
    }
    world.edit(a).set_assembly_pose(Pose::new([10.0, 0.0, 0.0], Quat::from_rotation_z(FRAC_PI_2))).unwrap();
    world.edit(d).set_enabled(false);
    world.edit(c).respawn_assembly(at([0.0, 0.0, 20.0])).unwrap();
    world.edit(d).set_enabled(true);
    for id in [a, b] {
        world.edit(id).translate([0.0, 0.0, 1.0]).unwrap();
    }
    world.edit(b).set_assembly_pose(Pose::new([30.0, 0.0, 0.0], Quat::from_rotation_z(FRAC_PI_2))).unwrap();
    for id in [a, b] {
        world.edit(id).translate([0.0, 0.0, 3.0]).unwrap();
    }
    [a, b, c, d]
}

#[test]
fn moves_keep_their_order_among_other_edits_through_snapshots_rollback_and_replay() {
    let mut config = config().with_gravity(Vec3::ZERO);
    config.rollback_ticks = 4;
    let mut world = world_with(config);
    world.start_recording().unwrap();
    world.tick();
    let ids = edit_two_rows(&mut world);
    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    world.tick();
    let expected = [[30.0, -1.0, 3.0], [30.0, 1.0, 3.0], [0.0, 0.0, 20.0], [2.0, 0.0, 20.0]];
    for (id, position) in ids.into_iter().zip(expected) {
        assert_close(world.get(id).position(), position, 1e-4);
    }
    let bits = world.bits();

    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    replay.seek(2).unwrap();
    assert!(replay.world().bits() == bits && replay.first_difference().is_none());

    world.edit(ids[0]).respawn_assembly(far_pose()).unwrap();
    world.run(2);
    world.rollback(1).unwrap();
    edit_two_rows(&mut world);
    world.tick();
    assert!(world.bits() == bits);

    world.restore(&snapshot).unwrap();
    world.tick();
    assert!(world.bits() == bits);
}

#[test]
fn a_hanging_chain_that_is_moved_keeps_its_tension() {
    let mut world = world_with(config());
    let hook = world.add(Body::kinematic());
    let line = Rope::new([[0.0; 3], [0.0, -8.0, 0.0]]).ends(End::Attached(hook), End::Free);
    let chain = world.add_rope("chain", &line).unwrap();
    world.run(90);
    let tension = world.state(chain.joints[0]).force.y;
    world.edit(hook).set_assembly_pose(Pose::new([500.0, 3.0, 0.0], Quat::from_rotation_y(2.0))).unwrap();
    world.tick();
    assert_near(world.state(chain.joints[0]).force.y / tension, 1.0, 0.01);
    assert!(world.top_speed() < 0.01);
}

#[test]
fn an_assembly_moves_in_the_plane_and_a_bad_pose_is_refused_whole() {
    use planar::{Body, Joint, Pose};
    let mut world = planar::World::new(&device().0, &device().1, config().with_gravity(Vec3::ZERO)).unwrap();
    let [a, b] = [0.0, 2.0].map(|x| world.add_body(Body::dynamic().at([x, 0.0]).velocity([60.0, 0.0])).unwrap());
    world.add_joint(Joint::weld(a, b, [1.0, 0.0])).unwrap();
    world.body_mut(a).unwrap().set_assembly_pose(Pose::new([5.0, 5.0], FRAC_PI_2)).unwrap();
    let tilted = talus_physics::Pose::new([0.0; 3], Quat::from_rotation_x(1.0));
    for (pose, word) in [(at([0.0, 0.0, 1.0]), "planar"), (at([f64::NAN; 3]), "position"), (tilted, "rotation")] {
        let error = world.edit(b).respawn_assembly(pose).unwrap_err().to_string();
        assert!(error.contains(word), "{error}");
    }
    world.tick();
    assert_close(world.get(b).position(), [5.0, 8.0, 0.0], 1e-5);
    world.body_mut(b).unwrap().respawn_assembly(Pose::new([0.0, 0.0], 0.0)).unwrap();
    world.tick();
    assert_close(world.get(a).position(), [-2.0, 0.0, 0.0], 1e-5);
}

#[cfg(feature = "scene")]
#[test]
fn a_script_moves_and_respawns_an_assembly_in_one_world_of_a_batch() {
    let text = "
version: 1
world: {gravity: [0, 0, 0], worlds: 2}
bodies:
  - {name: a, velocity: [60, 0, 0], shapes: [{sphere: {radius: 0.5}}]}
  - {name: b, position: [2, 0, 0], velocity: [60, 0, 0], shapes: [{sphere: {radius: 0.5}}]}
joints:
  - {type: weld, a: a, b: b, anchor: [1, 0, 0]}
script:
  - {step: 2, only: 0, move_assembly: {body: a, position: [0, 9, 0], rotation: {axis: [0, 0, 1], degrees: 90}}}
  - {step: 2, only: 1, respawn_assembly: {body: b, position: [0, 0, 9]}}
";
    let (world, _) = crate::scenes::run(text, 2).unwrap();
    let expected = [[0.0, 10.0, 0.0], [-2.0, 0.0, 9.0], [0.0, 12.0, 0.0], [0.0, 0.0, 9.0]];
    assert_eq!(world.bodies().count(), 4);
    for (body, position) in world.bodies().zip(expected) {
        assert_close(Seen(body).position(), position, 1e-4);
    }
}
