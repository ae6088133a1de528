//! Collision messages and observers.

use bevy_talus::talus::Geometry;

use crate::support::*;

/// What the observers and the message readers have got.
#[derive(Resource, Default)]
struct Log {
    observed: Vec<(&'static str, Entity, Entity, Entity)>,
    messages: Vec<&'static str>,
}

fn listen(app: &mut App, entities: &[Entity]) {
    app.init_resource::<Log>().add_systems(
        Update,
        |mut starts: MessageReader<CollisionStart>, mut ends: MessageReader<CollisionEnd>, mut log: ResMut<Log>| {
            log.messages.extend(starts.read().map(|_| "start").chain(ends.read().map(|_| "end")));
        },
    );
    for &entity in entities {
        app.entity(entity)
            .observe(|on: On<CollisionStart>, mut log: ResMut<Log>| {
                log.observed.push(("start", on.entity, on.collider1, on.collider2));
            })
            .observe(|on: On<CollisionEnd>, mut log: ResMut<Log>| {
                log.observed.push(("end", on.entity, on.collider1, on.collider2));
            });
    }
}

#[test]
fn observers_fire_once_for_a_collider_of_several_parts_and_an_end_follows_a_despawn() {
    let (mut app, floor) = grounded();
    let feet = [-1.0, 1.0].map(|x| Geometry::capsule([x, 0.0, -1.0], [x, 0.0, 1.0], 0.5));
    let body = app.spawn((RigidBody::Dynamic, at(0.0, 1.0, 0.0), CollidingEntities::default()));
    let runners = app.spawn((Collider::from_geometries(feet), ChildOf(body)));
    listen(&mut app, &[body, floor]);
    app.frames(120);
    assert_eq!(app.world().resource::<Log>().observed, [("start", body, runners, floor)]);
    assert!(app.get::<CollidingEntities>(body).iter().eq([floor]));

    app.entity(floor).despawn();
    app.frames(12);
    let log = app.world().resource::<Log>();
    assert_eq!((&log.observed[1..], &log.messages[..]), (&[("end", body, runners, floor)][..], &["start", "end"][..]));
    assert!(!app.get::<CollidingEntities>(body).contains(floor));
}

#[test]
fn both_sides_are_told_in_one_message_and_events_can_be_switched_on_later() {
    let (mut app, floor) = grounded();
    let body = app.spawn((cube(), GpuOnly, at(0.0, 0.5, 0.0)));
    listen(&mut app, &[body, floor]);
    app.frames(10);
    assert!(app.world().resource::<Log>().messages.is_empty());
    app.entity(body).insert(CollisionEventsEnabled);
    app.entity(floor).insert(CollisionEventsEnabled);
    app.frames(10);
    let log = app.world().resource::<Log>();
    assert_eq!(log.observed.len(), 2);
    assert!(
        log.observed.contains(&("start", floor, floor, body)) && log.observed.contains(&("start", body, body, floor))
    );
    assert_eq!(log.messages, ["start"]);
}

#[test]
fn a_sensor_sees_a_body_fall_through_it() {
    let mut app = app();
    let sensor = app.spawn((Collider::cuboid(4.0, 0.2, 4.0), Sensor));
    let body = app.spawn((cube(), at(0.0, 1.0, 0.0)));
    listen(&mut app, &[sensor, body]);
    app.run_and_settle(64);
    let expected = [("start", sensor, sensor, body), ("end", sensor, sensor, body)];
    assert_eq!(app.world().resource::<Log>().observed, expected);
    assert_near(app.get::<LinearVelocity>(body).y, -G, 1e-3);
}

#[test]
fn a_hit_has_its_speed_and_its_observer_can_despawn_the_body() {
    #[derive(Resource, Default)]
    struct Hits(Vec<CollisionHit>);
    let (mut app, floor) = grounded();
    let ball = app.spawn((RigidBody::Dynamic, Collider::sphere(0.5), CollisionEventsEnabled, at(2.0, 2.3, 0.0)));
    app.init_resource::<Hits>().entity(ball).observe(
        |hit: On<CollisionHit>, mut commands: Commands, mut hits: ResMut<Hits>| {
            hits.0.push(*hit);
            commands.entity(hit.entity).despawn();
        },
    );
    app.frames(64);
    let [hit] = app.world().resource::<Hits>().0[..] else { panic!("there is not one hit") };
    assert_eq!((hit.body1, hit.body2), (ball, floor));
    assert_near(hit.speed, 6.0, G * DT);
    assert_close(hit.point, [2.0, 0.0, 0.0], 0.1);
    assert_close(hit.normal, [0.0, -1.0, 0.0], 1e-4);
    assert_eq!(app.physics().body_count(), 1);
}
