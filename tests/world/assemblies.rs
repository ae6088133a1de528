//! Ropes, bridges, cars and ragdolls.

use crate::support::*;
use crate::terrain::*;

#[test]
fn a_rope_follows_its_polyline_and_its_ends_are_pinned_attached_or_free() {
    let mut world = world_with(config());
    let ball = world.shape_of(Geometry::sphere(0.15));
    let load = world.add(Body::dynamic().at([0.0, -4.0, 5.0]).with(ball));
    let vee = Rope::new([[-4.0, 0.0, 0.0], [0.0, -3.0, 0.0], [4.0, 0.0, 0.0]]).link_length(0.5);
    let slung = world.add_rope("slung", &vee.ends(End::Pinned, End::Pinned)).unwrap();
    let chain = Rope::new([[0.0, 0.0, 5.0], [0.0, -4.0, 5.0]]).max_twist(0.2).ends(End::Pinned, End::Attached(load));
    let hung = world.add_rope("hung", &chain).unwrap();
    let loose =
        world.add_rope("loose", &Rope::new([[0.0, 0.0, 9.0], [2.0, 0.0, 9.0]]).ends(End::Free, End::Free)).unwrap();
    assert_eq!(
        [&slung, &hung, &loose].map(|rope| (rope.bodies.len(), rope.joints.len())),
        [(20, 21), (10, 11), (5, 4)]
    );
    assert_close(world.get(slung.bodies[10]).position(), [0.2, -2.85, 0.0], 1e-5);
    for &id in slung.bodies.iter() {
        world.edit(id).set_linear_damping(3.0).unwrap();
    }
    world.run(240);

    // A catenary of 10 m over a span of 8 m sags by 2.654 m.
    assert_near(world.get(slung.bodies[10]).position().y, -2.654 + 0.02, 0.03);
    assert_near(world.get(load).position().y, -4.0, 0.02);
    assert_near(world.get(loose.bodies[0]).velocity().y, -40.0, 0.01);
    let weight: f32 = hung.bodies.iter().chain([&load]).map(|&id| G * world.get(id).mass_properties().mass).sum();
    assert_near(world.state(hung.joints[0]).force.y, weight, 2.0);

    let geometry = world.shape(world.get(hung.bodies[0]).shapes().next().unwrap()).unwrap().geometry();
    world.remove_group(hung.group).unwrap();
    assert!(world.get(load).joints().count() == 0 && world.remove_geometry(geometry).is_err());
}

#[test]
fn a_bridge_carries_a_load_and_breaks_under_a_larger_one() {
    for (mass, breaks) in [(300.0, false), (3000.0, true)] {
        let mut world = world_with(config());
        let bridge =
            world.add_bridge("bridge", &Bridge::new([-5.0, 0.0, 0.0], [5.0, 0.0, 0.0], 13).break_force(8e4)).unwrap();
        let load = world.add_cube([0.0, 0.06, 0.0]);
        world.edit(load).set_mass_override(MassOverride::default().with_mass(mass)).unwrap();
        world.run(240);
        assert_eq!((!world.events().is_empty(), world.get(load).position().y < -1.0), (breaks, breaks));
        if !breaks {
            // It still sways, so its ends bear the weight on average.
            let mut borne = Vec3::ZERO;
            for _ in 0..180 {
                world.run(1);
                borne += (world.state(bridge.joints[0]).force + world.state(bridge.joints[13]).force) / 180.0;
            }
            assert_close(borne, [0.0, 10.0 * (1208.0 + 300.0), 0.0], 300.0);
        }
    }
}

#[test]
fn a_car_drives_and_steers_over_a_height_field_and_stops() {
    let mut world = world_with(sleepy());
    let row = |k: i32| (0..120).map(|i| 0.3 * (0.4 * i as f32).sin() * (0.3 * k as f32).sin()).collect::<Vec<_>>();
    let hills = world.shape_of(Geometry::height_field(&HeightField::new((0..120).map(row), [1.0; 2])).unwrap());
    world.add(Body::fixed().at([-60.0, 0.0, -30.0]).with(hills));
    let car = world.add_car("car", &CarDesign::default(), Pose::new([0.0, 0.8, 0.0], Quat::IDENTITY)).unwrap();
    let heading = |world: &World| world.get(car.chassis()).rotation() * Vec3::Z;

    car.drive(&mut world, 6.0, 0.0).unwrap();
    world.run(240);
    assert_near(world.get(car.chassis()).velocity().z, 6.0, 0.2);
    let before = heading(&world);
    assert!(before.z > 0.99);
    car.drive(&mut world, 6.0, 0.25).unwrap();
    world.run(120);
    // On a circle of the wheelbase over the tangent of the angle.
    assert_near(
        heading(&world).x.atan2(heading(&world).z) - before.x.atan2(before.z),
        12.0 * 0.25_f32.tan() / 2.6,
        0.12,
    );
    car.drive(&mut world, 0.0, 0.0).unwrap();
    world.run(300);
    assert!(world.get(car.chassis()).is_asleep() && (world.get(car.chassis()).rotation() * Vec3::Y).y > 0.97);
}

#[test]
fn a_car_reaches_motorway_speed_on_its_suspension() {
    let mut world = world_with(config());
    add_mesh(&mut world, &flat(60, 10.0));
    let car = world.add_car("car", &CarDesign::default(), Pose::new([1.0, 0.38, -280.0], Quat::IDENTITY)).unwrap();
    car.drive(&mut world, 35.0, 0.0).unwrap();
    world.run(600);
    assert_close(world.get(car.chassis()).velocity(), [0.0, 0.0, 35.0], 0.3);
    let sag = G / (1.5 * std::f32::consts::TAU).powi(2);
    for &id in car.assembly().joints.iter() {
        assert_near(world.state(id).translation.unwrap(), sag, 0.02);
    }
}

#[test]
fn ragdolls_thrown_down_stairs_keep_their_limits_and_fall_asleep() {
    let mut world = world_with(sleepy());
    let mut rng = fastrand::Rng::with_seed(12);
    add_mesh(&mut world, &stairs(12, 0.3, 0.2));
    let skeleton = Skeleton::humanoid(1.8);
    let dolls: Vec<_> = (0..8)
        .map(|i| {
            let poses =
                skeleton.bind_poses(Pose::new([3.5, 4.4, 4.0 * f64::from(i) - 14.0], random_rotation(&mut rng)));
            let states = poses.into_iter().map(|pose| BoneState::new(pose, [-3.0, 0.0, 0.0], Vec3::ZERO));
            world.add_ragdoll(&format!("doll {i}"), &skeleton, states).unwrap()
        })
        .collect();
    // These hold each joint's greatest swing, and the range of its angle.
    let limbs = [(1.5, -0.8, 0.8), (0.0, 0.0, 2.3), (1.1, -0.4, 0.4), (0.0, 0.0, 2.2)];
    let limits = [&[(0.5, -0.5, 0.5), (0.7, -1.0, 1.0)][..], &limbs, &limbs].concat();
    let mut worst = 0.0_f32;
    let mut excess = 0.0;
    while world.tick() < 900 && world.stats().awake_bodies > 0 {
        let states =
            dolls.iter().flat_map(|doll| doll.assembly().joints.iter().map(|&id| world.state(id)).zip(&limits));
        let past = |(state, &(cone, lower, upper)): (JointState, &(f32, f32, f32))| {
            (state.swing.unwrap_or(0.0) - cone).max(lower - state.angle.unwrap()).max(state.angle.unwrap() - upper)
        };
        excess = states.map(past).fold(0.0, f32::max);
        worst = worst.max(excess);
    }
    assert!(
        worst < 0.2 && excess < 0.02 && world.stats().awake_bodies == 0,
        "{worst} {excess} {}",
        world.stats().awake_bodies
    );
    for poses in dolls.iter().map(|doll| doll.poses(&world).unwrap()) {
        for (bone, pose) in skeleton.bones().iter().zip(&poses) {
            let Some(parent) = bone.parent() else { continue };
            let offset = bone.bind_pose().position - skeleton.bones()[parent].bind_pose().position;
            assert!(
                poses[parent].transform_point(offset.as_vec3()).distance(pose.position) < 0.005
                    && pose.position.x < 3.0
                    && pose.position.y > -0.03
            );
        }
    }
}

#[test]
fn a_users_skeleton_starts_from_a_pose_and_its_velocities_and_follows_another() {
    let frame = Quat::from_rotation_x(0.7);
    let skeleton = Skeleton::new([
        Bone::new("post", None, [0.0, 0.0, 0.0], [0.0, 1.0, 0.0], 0.1),
        Bone::new("arm", Some(0), [0.0, 1.0, 0.0], [0.5, 1.0, 0.0], 0.05).rotation(frame).ball(1.5, 1.0),
        Bone::new("hand", Some(1), [0.5, 1.0, 0.0], [1.0, 1.0, 0.0], 0.05).hinge(Vec3::Z, -2.0, 2.0),
    ]);
    let mut world = world_with(config());
    let start = skeleton.bind_poses(Pose::new([5.0, 0.0, 0.0], Quat::from_rotation_y(1.0)));
    let doll = world
        .add_ragdoll("crane", &skeleton, start.iter().map(|&pose| BoneState::new(pose, Vec3::X, Vec3::Z * 2.0)))
        .unwrap();
    assert!(
        doll.poses(&world)
            .unwrap()
            .iter()
            .zip(&start)
            .all(|(a, b)| a.position == b.position && a.rotation.abs_diff_eq(b.rotation, 1e-6))
    );
    let post = doll.assembly().bodies[0];
    assert_close(world.get(post).velocity(), [0.0; 3], 1e-5);
    world.edit(post).set_body_type(BodyType::Static).unwrap();

    let raised = Quat::from_scaled_axis(Vec3::new(0.3, 0.4, 0.6));
    let wanted = [Quat::IDENTITY, raised * frame, raised * Quat::from_rotation_z(-1.2)];
    doll.follow(&mut world, &wanted.map(|rotation| Pose::new([0.0; 3], rotation)), 500.0).unwrap();
    world.run(90);
    let errors = |world: &World| {
        doll.poses(world)
            .unwrap()
            .into_iter()
            .zip(wanted)
            .map(|(pose, rotation)| pose.rotation.angle_between(start[0].rotation * rotation))
    };
    assert!(errors(&world).all(|error| error < 0.03), "{:?}", errors(&world).collect::<Vec<_>>());
    doll.relax(&mut world).unwrap();
    world.run(30);
    assert!(errors(&world).any(|error| error > 0.5));
}

#[test]
fn a_builder_that_is_refused_leaves_nothing_behind() {
    let mut world = weightless();
    let gone = world.add(Body::dynamic());
    world.remove_body(gone).unwrap();
    let line = [[0.0; 3], [3.0, 0.0, 0.0]];
    let mut design = CarDesign::default();
    design.suspension_travel = -1.0;
    let orphan = Skeleton::new([Bone::new("tail", Some(3), [0.0; 3], [1.0; 3], 0.1)]);
    let refusals = [
        (world.add_rope("a", &Rope::new([[0.0; 3]])).err(), "points"),
        (world.add_rope("a", &Rope::new(line).link_length(1e-5)).err(), "links"),
        (world.add_rope("a", &Rope::new(line).ends(End::Pinned, End::Attached(gone))).err(), "stale"),
        (world.add_bridge("a", &Bridge::new(line[0], line[1], 0)).err(), "planks"),
        (world.add_car("a", &design, Pose::default()).err(), "limits"),
        (world.add_ragdoll("a", &orphan, [Pose::default()]).err(), "parent"),
        (world.add_ragdoll("a", &Skeleton::humanoid(1.8), [Pose::default()]).err(), "bone states"),
    ];
    for (error, words) in refusals {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{words}: {error:?}");
    }
    assert_eq!((world.body_count(), world.joints().count(), world.groups().count()), (0, 0, 0));
}
