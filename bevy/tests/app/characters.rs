//! The character.

use crate::support::*;

#[test]
fn a_character_climbs_a_step_stops_at_a_wall_jumps_and_is_teleported() {
    let (mut app, _) = grounded();
    let step = app.spawn((Collider::cuboid(4.0, 0.5, 4.0), at(3.0, 0.0, 0.0)));
    app.spawn((Collider::cuboid(1.0, 9.0, 4.0), at(4.5, 0.0, 0.0)));
    let player = app.spawn(Character::default());
    app.entity(player).get_mut::<Character>().unwrap().walk = Vec3::X * 4.0;
    app.run_and_settle(96);
    // Its radius is 0.3 m.
    assert_close(app.position(player), [3.7, 0.25, 0.0], 0.03);
    assert_eq!(app.get::<Character>(player).ground(), Some(step));

    app.entity(player).get_mut::<Character>().unwrap().jump(5.0);
    app.run_and_settle(32);
    assert_near(app.position(player).y, 0.25 + 25.0 / (2.0 * G), 0.08);
    assert!(!app.get::<Character>(player).is_grounded());

    app.entity(player).get_mut::<Character>().unwrap().walk = Vec3::ZERO;
    app.entity(player).get_mut::<Transform>().unwrap().translation = Vec3::new(-9.0, 0.1, 0.0);
    app.run_and_settle(20);
    assert_close(app.position(player), [-9.0, 0.0, 0.0], 0.03);
}

#[test]
fn a_sensor_sees_a_character_as_its_entity() {
    let (mut app, _) = grounded();
    let coin = app.spawn((Collider::sphere(0.3), Sensor, CollidingEntities::default(), at(2.0, 1.0, 0.0)));
    let player = app.spawn(Character::default());
    app.entity(player).get_mut::<Character>().unwrap().walk = Vec3::X * 4.0;
    app.run_and_settle(32);
    assert!(app.get::<CollidingEntities>(coin).iter().eq([player]));
}
