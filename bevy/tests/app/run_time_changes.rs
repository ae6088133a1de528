//! Components that change at awkward times, or in awkward company.

use bevy::ecs::entity_disabling::Disabled;
use bevy::time::TimeUpdateStrategy;
use bevy_talus::talus::{self, BodyType, Geometry, Matter};

use crate::support::*;

fn body_position(app: &mut App, entity: Entity) -> Vec3 {
    app.physics().body_of(entity).unwrap().position().unwrap().as_vec3()
}

#[test]
fn a_lifetime_ends_although_the_body_is_edited_and_restarts_when_it_is_inserted_again() {
    let mut app = weightless();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 12));
    let edited = app.spawn((cube(), Lifetime(0.25), ConstantForce::default()));
    let renewed = app.spawn((cube(), Lifetime(0.25), at(9.0, 0.0, 0.0)));
    app.add_systems(
        FixedUpdate,
        move |mut commands: Commands, mut forces: Query<&mut ConstantForce>, mut physics: ResMut<TalusWorld>| {
            let tick = physics.recorded_tick();
            physics.wait(tick).unwrap();
            commands.entity(renewed).insert(Lifetime(0.25));
            for mut force in &mut forces {
                force.x += 1.0;
            }
        },
    );
    app.frames(2);
    assert!(app.world().get_entity(edited).is_err());
    app.frames(3);
    assert!(app.physics().body_of(renewed).is_some());
}

#[test]
fn bodies_fall_under_a_parent_that_is_written_to_and_along_the_axes_that_are_left_alone() {
    let mut app = app();
    let root = app.spawn(Transform::IDENTITY);
    let child = app.spawn((cube(), ChildOf(root)));
    let nudged = app.spawn((cube(), at(9.0, 0.0, 0.0)));
    app.frames(8);
    for _ in 0..56 {
        app.entity(root).get_mut::<Transform>().unwrap().translation = Vec3::ZERO;
        app.entity(nudged).get_mut::<Transform>().unwrap().translation.z += 0.125;
        app.frames(1);
    }
    app.run_and_settle(1);
    let fall = 0.5 * G * (app.physics().recorded_tick() as f32 * DT).powi(2);
    assert_close(app.position(child), [0.0, -fall, 0.0], 0.05);
    assert_close(app.position(nudged), [9.0, -fall, 7.0], 0.05);
}

#[test]
fn a_body_follows_a_parent_that_moves_in_the_same_frame_and_one_that_mirrors() {
    let mut app = weightless();
    let parent = app.spawn(Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    let turned = Transform::from_rotation(Quat::from_rotation_y(0.5));
    let wall = app.spawn((RigidBody::Static, ChildOf(parent)));
    let beam = app.spawn((
        RigidBody::Kinematic,
        Collider::cuboid(4.0, 0.2, 0.2),
        turned,
        ChildOf(parent),
        LinearVelocity(Vec3::Y),
    ));
    app.run_and_settle(4);
    assert!(app.get::<Transform>(beam).rotation.angle_between(turned.rotation) < 1e-3);
    let tip = app.get::<GlobalTransform>(beam).transform_point(Vec3::X * 1.9);
    assert_eq!(app.physics().queries().overlap_point(tip, default()).unwrap().len(), 1);

    app.entity(parent).get_mut::<Transform>().unwrap().translation.x = 5.0;
    *app.entity(wall).get_mut::<Transform>().unwrap() = turned;
    app.run_and_settle(1);
    assert_close(body_position(&mut app, wall), [5.0, 0.0, 0.0], 1e-5);
    assert_close(app.get::<Transform>(wall).translation, [0.0; 3], 1e-5);
}

#[test]
fn a_push_counts_from_just_before_the_writeback_and_when_it_sums_to_zero_on_the_gpu() {
    let mut app = app();
    let body = app.spawn(cube());
    let on_gpu = app.spawn((cube(), GpuOnly, at(0.0, 0.0, 9.0)));
    let push = move |mut velocities: Query<&mut LinearVelocity>, clock: Res<PhysicsClock>| {
        velocities.get_mut(body).unwrap().x += f32::from(!clock.is_paused());
    };
    let order = push.after(PhysicsSystems::Prepare).before(PhysicsSystems::Writeback);
    app.add_systems(RunFixedMainLoop, order.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
    for push in [1.0, -1.0] {
        app.frames(10);
        app.entity(on_gpu).get_mut::<LinearVelocity>().unwrap().y += push;
    }
    app.frames(1);
    app.entity(on_gpu).remove::<GpuOnly>();
    app.world_mut().resource_mut::<PhysicsClock>().step();
    app.frames(4);
    app.run_and_settle(0);
    let fall = G * DT * app.physics().recorded_tick() as f32;
    assert_close(app.get::<LinearVelocity>(body).0, [21.0, -fall, 0.0], 1e-3);
    assert_close(app.get::<LinearVelocity>(on_gpu).0, [0.0, -fall, 0.0], 1e-3);
}

#[test]
fn a_type_and_a_collider_can_be_swapped_together_either_way() {
    let mut app = weightless();
    let triangle = talus::Mesh::new([Vec3::ZERO, Vec3::Z, Vec3::X], [[0, 1, 2]]);
    let level = (RigidBody::Static, Collider::from_geometries([Geometry::mesh(&triangle).unwrap()]));
    let body = app.spawn((level.clone(), Name::new("swapped")));
    app.frames(1);
    app.entity(body).insert(cube());
    app.frames(1);
    assert_eq!(app.physics().body_of(body).unwrap().body_type(), BodyType::Dynamic);
    app.entity(body).insert(level);
    app.frames(1);
    assert_eq!(errors_with("swapped"), [""; 0]);
}

#[test]
fn a_parent_of_no_size_and_a_static_body_that_is_pushed_do_not_flood_the_log() {
    let mut app = app();
    let parent = app.spawn(Transform::IDENTITY);
    let child = app.spawn((cube(), ChildOf(parent), Name::new("shrunk")));
    let wall = app.spawn((RigidBody::Static, Name::new("pushed wall")));
    app.frames(10);
    app.entity(parent).get_mut::<Transform>().unwrap().scale = Vec3::ZERO;
    for _ in 0..20 {
        app.entity(wall).get_mut::<LinearVelocity>().unwrap().x += 1.0;
        app.frames(1);
    }
    assert!(app.get::<Transform>(child).is_finite());
    assert!(errors_with("shrunk").len() <= 2);
    assert_eq!(errors_with("pushed wall").len(), 1);
}

#[test]
fn a_cycle_of_parents_does_not_hang() {
    let mut app = weightless();
    let body = app.spawn(cube());
    let child = app.spawn((Transform::IDENTITY, ChildOf(body)));
    app.frames(1);
    app.entity(body).insert(ChildOf(child));
    app.frames(2);
    assert_eq!(app.physics().body_count(), 1);
}

#[test]
fn colliding_entities_hear_of_a_child_sensor_and_of_what_touches_already() {
    let (mut app, floor) = grounded();
    let body = app.spawn((cube(), CollisionEventsEnabled, at(0.0, 0.5, 0.0)));
    let guard =
        app.spawn((RigidBody::Static, CollidingEntities::default(), children![(Collider::sphere(2.0), Sensor)]));
    app.frames(10);
    assert!(app.get::<CollidingEntities>(guard).iter().eq([body]));
    app.entity(floor).insert(CollidingEntities::default());
    app.frames(1);
    assert!(app.get::<CollidingEntities>(floor).iter().eq([body]));
    app.entity(body).despawn();
    app.frames(5);
    assert_eq!([floor, guard].map(|entity| app.get::<CollidingEntities>(entity).iter().len()), [0, 0]);
}

#[test]
fn a_breakable_body_takes_new_layers_and_one_on_the_gpu_cannot_become_breakable() {
    let (mut app, _) = grounded();
    let vase = app.spawn((cube(), Breakable::new(4, 1e7), at(0.0, 0.5, 0.0)));
    let on_gpu = app.spawn((cube(), GpuOnly, at(9.0, 0.5, 0.0), Name::new("too late to cut")));
    app.frames(2);
    let id = app.physics().body_of(on_gpu).unwrap().id();
    app.entity(vase).insert(CollisionLayers::new(0, 0));
    app.entity(on_gpu).insert(Breakable::new(4, 1e7));
    app.run_and_settle(32);
    assert_near(app.position(vase).y, 0.5 - G / 8.0, 0.05);
    assert_eq!((app.physics().body_of(on_gpu).unwrap().id(), errors_with("too late to cut").len()), (id, 1));
}

#[test]
fn a_crowd_follows_its_scale_outlives_being_disabled_and_keeps_its_good_members() {
    let mut app = weightless();
    let members = Crowd::new([Vec3::ZERO, Vec3::NAN, Vec3::Z * 9.0]);
    let crowd = app.spawn((members, Collider::cuboid(1.0, 1.0, 1.0), LinearVelocity(Vec3::X * 64.0)));
    app.run_and_settle(2);
    app.entity(crowd).insert(Disabled);
    app.run_and_settle(5);
    app.entity(crowd).remove::<Disabled>().get_mut::<Transform>().unwrap().scale = Vec3::splat(2.0);
    let members: Vec<_> = app.physics().members_of(crowd).collect();
    assert_eq!(members.len(), 2);
    app.physics().body_mut(members[0]).unwrap().set_mirrored(true);
    app.run_and_settle(1);
    let physics = app.physics();
    let member = physics.body(members[0]).unwrap();
    assert_close(member.position().unwrap().as_vec3(), [3.0, 0.0, 0.0], 1e-4);
    assert_near(member.mass_properties().mass, 8000.0, 0.1);
}

#[test]
fn a_character_keeps_its_joints_has_layers_tells_its_bumps_and_can_be_disabled() {
    let (mut app, floor) = grounded();
    app.entity(floor).insert(CollisionLayers::new(3, u32::MAX));
    let wall = app.spawn((Collider::cuboid(1.0, 9.0, 9.0), CollisionLayers::new(2, 2), at(2.5, 0.0, 0.0)));
    let player = app.spawn(Character::default());
    let balloon = app.spawn((RigidBody::Dynamic, Collider::sphere(0.1), GravityScale(-1.0), at(0.0, 3.0, 0.0)));
    let string = app.spawn(Joint::distance(player, balloon, 3.0));
    app.frames(2);
    let mut walking = Character::default();
    walking.walk = Vec3::X * 4.0;
    app.entity(player).insert((walking, CollisionLayers::new(2, 2)));
    app.run_and_settle(48);
    assert!(app.physics().joint_of(string).is_some());
    assert_near(app.position(player).x, 1.7, 0.03);
    assert!(app.get::<Character>(player).bumps().contains(&wall));

    app.entity(player).insert((RigidBodyDisabled, at(0.0, 5.0, 0.0)));
    app.run_and_settle(10);
    assert_eq!(app.position(player), Vec3::Y * 5.0);
}

#[test]
fn a_set_of_particles_goes_with_its_component() {
    let mut app = app();
    let [first, second] = [(); 2].map(|()| app.physics().add_particles(Matter::fluid(0.1)).unwrap());
    let entity = app.spawn(ParticleMesh::new(first));
    app.entity(entity).insert(ParticleMesh::new(first)).insert(ParticleMesh::new(second));
    app.frames(1);
    assert!(app.physics().particle_sets().eq([second]));
    app.entity(entity).remove::<ParticleMesh>();
    app.frames(1);
    assert_eq!(app.physics().particle_sets().count(), 0);
}
