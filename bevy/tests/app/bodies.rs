//! Bodies, their components and the clock.

use bevy::ecs::entity_disabling::Disabled;
use bevy::time::TimeUpdateStrategy;

use crate::support::*;

#[test]
fn a_server_with_no_renderer_drops_a_body_on_bevys_fixed_clock() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TalusPlugin::default().with_interpolation(false)));
    app.insert_resource(Time::<Fixed>::from_hz(32.0));
    let mut app = start(app);
    let body = app.spawn((cube(), at(0.0, 100.0, 0.0)));
    app.run_and_settle(32);
    assert_near(app.get::<LinearVelocity>(body).y, -G, 1e-3);
    // Each substep falls as far as its last velocity takes it.
    assert_near(app.get::<Transform>(body).translation.y, 100.0 - 0.5 * G, 0.5 * G / 32.0);
}

#[test]
fn a_transform_moves_smoothly_in_frames_that_are_shorter_than_a_tick() {
    let mut app = weightless();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 2 / 5));
    let body = app.spawn((cube(), LinearVelocity(Vec3::X * 64.0)));
    app.frames(40);
    for _ in 0..40 {
        let before = app.position(body).x;
        app.frames(1);
        // The poses may run 5% fast or slow, to find their lag.
        assert_near(app.position(body).x - before, 0.4, 0.021);
    }
}

#[test]
fn a_system_that_adds_to_a_velocity_in_each_frame_gets_what_it_meant() {
    // With four ticks a frame the mirror is up to four ticks late, and with short frames several pushes share a tick.
    for (frame, frames) in [(TICK * 4, 16), (TICK, 64), (TICK / 4, 256)] {
        let mut app = app();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        let bodies = [app.spawn(cube()), app.spawn((cube(), GpuOnly, at(0.0, 0.0, 9.0)))];
        app.add_systems(
            Update,
            |mut bodies: Query<(&mut LinearVelocity, &mut AngularVelocity)>,
             time: Res<Time>,
             clock: Res<PhysicsClock>| {
                for (mut linear, mut angular) in bodies.iter_mut().filter(|_| !clock.is_paused()) {
                    linear.0 += Vec3::new(3.0, 4.0, 0.0) * time.delta_secs();
                    angular.y += 2.0 * time.delta_secs();
                }
            },
        );
        app.frames(frames);
        app.entity(bodies[1]).remove::<GpuOnly>();
        app.world_mut().resource_mut::<PhysicsClock>().step();
        app.frames(8);
        let fall = G * DT * app.physics().recorded_tick() as f32;
        app.run_and_settle(0);
        for body in bodies {
            assert_close(app.physics().body_of(body).unwrap().velocity().unwrap(), [3.0, 4.0 - fall, 0.0], 1e-3);
            assert_close(app.get::<LinearVelocity>(body).0, [3.0, 4.0 - fall, 0.0], 1e-3);
            assert_close(app.get::<AngularVelocity>(body).0, [0.0, 2.0, 0.0], 1e-3);
        }
    }
}

#[test]
fn a_velocity_that_is_inserted_or_zeroed_is_set_outright() {
    let mut app = app();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 4));
    let [inserted, zeroed] = [0.0, 9.0].map(|x| app.spawn((cube(), at(x, 0.0, 0.0), LinearVelocity(Vec3::Z))));
    app.frames(6);
    app.entity(inserted).insert(LinearVelocity(Vec3::Y * 5.0));
    app.entity(zeroed).get_mut::<LinearVelocity>().unwrap().y = 0.0;
    app.run_and_settle(4);
    assert_close(app.get::<LinearVelocity>(inserted).0, [0.0, 5.0 - 4.0 * G * DT, 0.0], 1e-4);
    assert_close(app.get::<LinearVelocity>(zeroed).0, [0.0, -4.0 * G * DT, 1.0], 1e-4);
}

#[test]
fn writing_a_transform_teleports_and_the_old_path_never_shows_again() {
    let mut app = weightless();
    let body = app.spawn((cube(), LinearVelocity(Vec3::X * 6.4)));
    app.frames(20);
    app.entity(body).get_mut::<Transform>().unwrap().translation = Vec3::new(0.0, 50.0, 0.0);
    let first_tick = app.physics().recorded_tick();
    for _ in 0..20 {
        app.frames(1);
        assert_eq!(app.position(body).y, 50.0);
    }
    app.run_and_settle(0);
    let ticks = app.physics().recorded_tick() - first_tick;
    assert_close(app.position(body), [0.1 * ticks as f32, 50.0, 0.0], 1e-3);
}

#[test]
fn a_body_that_is_turned_in_each_frame_still_falls() {
    let mut app = app();
    let body = app.spawn(cube());
    app.add_systems(Update, |mut transform: Single<&mut Transform>| transform.rotate_y(0.01));
    app.frames(64);
    assert!(app.position(body).y < -3.0);
    assert_near(app.get::<Transform>(body).rotation.to_scaled_axis().y, 0.64, 1e-3);
}

#[test]
fn the_clock_pauses_and_takes_single_steps() {
    let mut app = weightless();
    let body = app.spawn((cube(), LinearVelocity(Vec3::X * 64.0)));
    app.run_and_settle(10);
    app.world_mut().resource_mut::<PhysicsClock>().pause();
    for steps in [0.0, 1.0, 2.0] {
        app.frames(6);
        assert_close(app.position(body), [10.0 + steps, 0.0, 0.0], 1e-4);
        app.world_mut().resource_mut::<PhysicsClock>().step();
    }
}

#[test]
fn a_system_before_the_step_set_runs_once_before_each_tick() {
    let mut app = app();
    let body = app.spawn((cube(), Mass(2.0)));
    let hover = move |mut physics: ResMut<TalusWorld>, clock: Res<PhysicsClock>| {
        if !clock.is_paused() {
            physics.body_of_mut(body).unwrap().apply_force(Vec3::Y * 2.0 * G).unwrap();
        }
    };
    app.add_systems(FixedPostUpdate, hover.after(PhysicsSystems::Prepare).before(PhysicsSystems::Step));
    app.run_and_settle(30);
    assert_close(app.position(body), [0.0; 3], 1e-4);
}

#[test]
fn components_reach_the_body_when_inserted_changed_and_removed() {
    let mut app = app();
    let body =
        app.spawn((cube(), Mass(2.0), ConstantForce(Vec3::X * 4.0), GravityScale(0.0), LockedAxes::ROTATION_LOCKED));
    app.run_and_settle(32);
    assert_close(app.get::<LinearVelocity>(body).0, [1.0, 0.0, 0.0], 1e-4);
    app.entity(body).get_mut::<Mass>().unwrap().0 = 4.0;
    app.entity(body).remove::<GravityScale>().insert((AngularInertia(Vec3::splat(2.0)), ConstantTorque(Vec3::Y)));
    app.run_and_settle(32);
    assert_close(app.get::<LinearVelocity>(body).0, [1.5, -0.5 * G, 0.0], 1e-3);
    assert_eq!(app.get::<AngularVelocity>(body).0, Vec3::ZERO);
    app.entity(body).remove::<LockedAxes>();
    app.run_and_settle(32);
    assert_close(app.get::<AngularVelocity>(body).0, [0.0, 0.25, 0.0], 1e-4);

    let rest = (CenterOfMass(Vec3::X), LinearDamping(0.5), AngularDamping(0.25), Bullet, SleepingDisabled);
    app.entity(body).insert((rest, RigidBodyDisabled, RigidBody::Dynamic));
    app.frames(1);
    let physics = app.physics();
    let body = physics.body_of(body).unwrap();
    assert_eq!((body.mass_properties().center, body.linear_damping(), body.angular_damping()), (Vec3::X, 0.5, 0.25));
    assert_eq!((body.is_bullet(), body.may_sleep(), body.is_enabled()), (true, false, false));
}

#[test]
fn a_body_under_a_parent_has_a_local_transform_and_follows_that_parent() {
    let mut app = app();
    let parent = app.spawn(at(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(1.0)).with_scale(Vec3::splat(2.0)));
    let body = app.spawn((cube(), ChildOf(parent)));
    let wall = app.spawn((RigidBody::Static, ChildOf(parent)));
    app.run_and_settle(64);
    assert_close(app.position(body), [10.0, -0.5 * G, 0.0], 0.1);
    app.entity(parent).get_mut::<Transform>().unwrap().translation.z = 7.0;
    app.run_and_settle(1);
    assert_eq!(app.physics().body_of(wall).unwrap().position().unwrap().as_vec3(), Vec3::new(10.0, 0.0, 7.0));
    assert_near(app.position(body).z, 7.0, 1e-4);
}

#[test]
fn a_body_at_rest_stops_changing_its_components() {
    let (mut app, _) = grounded();
    let body = app.spawn((cube(), at(0.0, 0.6, 0.0)));
    app.frames(100);
    let last_changes = |app: &mut App| {
        let entity = app.entity(body);
        [entity.get_change_ticks::<Transform>(), entity.get_change_ticks::<LinearVelocity>()]
            .map(|ticks| ticks.unwrap().changed)
    };
    let before = last_changes(&mut app);
    app.frames(5);
    assert_eq!(last_changes(&mut app), before);
    assert_close(app.position(body), [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_despawn_leaves_nothing() {
    let mut app = app();
    let ball = Collider::sphere(0.5);
    let first = app.spawn((cube(), children![(ball.clone(), at(2.0, 0.0, 0.0).with_scale(Vec3::new(1.0, 2.0, 1.0)))]));
    let second = app.spawn((cube(), GpuOnly, at(0.0, 5.0, 0.0)));
    let set = app.physics().add_particles(bevy_talus::talus::Matter::fluid(0.1)).unwrap();
    let others = [
        app.spawn(Joint::distance(first, second, 5.0)),
        app.spawn((Crowd::new([Vec3::Z * 5.0, Vec3::Z * 7.0]), ball.clone())),
        app.spawn((Character::default(), at(20.0, 0.0, 0.0))),
        app.spawn((cube(), Breakable::new(4, 1e5), at(-9.0, 0.0, 0.0))),
        app.spawn((ball, Sensor)),
        app.spawn(ParticleMesh::new(set)),
    ];
    let counts = |app: &mut App| {
        let physics = app.physics();
        let sets = physics.particle_sets().count();
        [physics.body_count(), physics.shape_count(), physics.joints().count(), physics.geometries().count(), sets]
    };
    app.frames(3);
    assert_eq!(counts(&mut app)[..3], [11, 12, 1]);
    for entity in others.into_iter().chain([first, second]) {
        app.entity(entity).despawn();
    }
    app.frames(1);
    assert_eq!(counts(&mut app), [0; 5]);
}

#[test]
fn a_lifetime_despawns_the_entity_and_a_disabled_entity_has_no_body() {
    let mut app = weightless();
    let mortals =
        [app.spawn((cube(), Lifetime(0.25))), app.spawn((cube(), GpuOnly, Lifetime(0.25), at(3.0, 0.0, 0.0)))];
    let hidden = app.spawn((cube(), at(9.0, 0.0, 0.0)));
    app.run_and_settle(14);
    assert!(app.world().get_entity(mortals).is_ok());
    app.entity(hidden).insert(Disabled);
    app.run_and_settle(4);
    assert!(mortals.iter().all(|&entity| app.world().get_entity(entity).is_err()));
    assert_eq!(app.physics().body_count(), 0);
    app.entity(hidden).remove::<Disabled>();
    app.run_and_settle(1);
    assert_eq!(app.physics().body_of(hidden).unwrap().shapes().len(), 1);
}

#[test]
fn reflection_reads_a_component_and_an_edit_through_it_reaches_the_body() {
    let mut app = app();
    let body = app.spawn(cube());
    app.frames(1);
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let component = |name: &str| {
        let registry = registry.read();
        registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap().clone()
    };
    for name in ["RigidBody", "Joint", "Character", "Crowd", "Friction", "Sensor", "Mass", "ColliderConstructor"] {
        assert_eq!(component(name).contains(app.world().entity(body)), name == "RigidBody");
    }
    *component("Collider").reflect_mut(app.entity(body)).unwrap().path_mut::<f32>("size.x").unwrap() = 3.0;
    app.frames(1);
    assert_near(app.physics().body_of(body).unwrap().mass_properties().mass, 3000.0, 0.1);
}

#[test]
fn a_frame_submits_its_ticks_without_waiting_for_any_and_keeps_an_eighth_of_a_second_in_flight_at_most() {
    #[derive(Resource, Default)]
    struct InFlight(Vec<u64>);
    let mut app = app();
    app.spawn(cube());
    app.run_and_settle(2);
    app.init_resource::<InFlight>().add_systems(FixedLast, |physics: Res<TalusWorld>, mut seen: ResMut<InFlight>| {
        seen.0.push(physics.recorded_tick() - physics.finished_tick());
    });
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 14)).update();
    let seen = &app.world().resource::<InFlight>().0;
    assert_eq!((&seen[..8], seen.iter().max()), (&[1, 2, 3, 4, 5, 6, 7, 8][..], Some(&8)));
}
