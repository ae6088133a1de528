//! Components that make no sense.

use bevy_talus::talus::{CharacterConfig, Geometry, Mesh};

use crate::support::*;

#[test]
fn a_bad_component_is_logged_once_with_its_entity_and_spoils_nothing_else() {
    let (mut app, floor) = grounded();
    let bystander = app.spawn((cube(), at(0.0, 1.0, 0.0)));
    let nobody = app.spawn(());
    let triangle = Mesh::new([Vec3::ZERO, Vec3::Z, Vec3::X], [[0, 1, 2]]);
    let triangle = Collider::from_geometries([Geometry::mesh(&triangle).unwrap()]);
    let mut thin = CharacterConfig::default();
    thin.radius = -1.0;
    let far = at(30.0, 9.0, 0.0);
    let cases = [
        ("Collider", app.spawn((RigidBody::Dynamic, Collider::sphere(-1.0), far))),
        ("Collider", app.spawn((RigidBody::Dynamic, triangle.clone(), far))),
        ("Collider", app.spawn((cube(), far.with_scale(Vec3::ZERO)))),
        ("Collider", app.spawn((cube(), Friction(f32::NAN), far))),
        ("Transform", app.spawn((cube(), at(f32::NAN, 0.0, 0.0)))),
        ("Transform", app.spawn((cube(), far.with_rotation(Quat::from_array([0.0; 4]))))),
        ("Mass", app.spawn((cube(), Mass(-1.0), far))),
        ("GravityScale", app.spawn((cube(), GravityScale(f32::INFINITY), far))),
        ("Lifetime", app.spawn((cube(), Lifetime(f32::NAN), far))),
        ("LinearVelocity", app.spawn((cube(), LinearVelocity(Vec3::NAN), far))),
        ("LinearVelocity", app.spawn((RigidBody::Static, LinearVelocity(Vec3::X), far))),
        ("Joint", app.spawn(Joint::fixed(floor, nobody))),
        ("Joint", app.spawn(Joint::fixed(floor, floor))),
        ("Joint", app.spawn(Joint::revolute(floor, bystander, Vec3::ZERO))),
        ("Character", app.spawn((Character::new(thin), far))),
        ("Crowd", app.spawn((Crowd::new([Vec3::NAN]), Collider::sphere(1.0)))),
        ("Crowd", app.spawn(Crowd::new([Vec3::ZERO]))),
        ("Breakable", app.spawn((cube(), Breakable::new(0, 1.0), far))),
        ("Breakable", app.spawn((Breakable::new(4, 1.0), far))),
        ("Breakable", app.spawn((triangle, Breakable::new(4, 1.0), far))),
    ];
    for (index, &(_, entity)) in cases.iter().enumerate() {
        app.entity(entity).insert(Name::new(format!("bad case {index}.")));
    }
    app.run_and_settle(40);
    for (index, (component, entity)) in cases.into_iter().enumerate() {
        let errors = errors_with(&format!("bad case {index}."));
        assert_eq!(errors.len(), 1, "case {index}: {errors:?}");
        assert!(errors[0].contains(component) && errors[0].contains(&format!("entity {entity} ")), "{errors:?}");
    }
    assert_close(app.position(bystander), [0.0, 0.5, 0.0], 0.01);

    // What is mended takes effect.
    app.entity(cases[4].1).get_mut::<Transform>().unwrap().translation = Vec3::new(-9.0, 0.6, 0.0);
    app.run_and_settle(20);
    assert_close(app.position(cases[4].1), [-9.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_bad_value_in_a_running_body_is_logged_and_undone() {
    let (mut app, _) = grounded();
    let body = app.spawn((cube(), at(0.0, 0.5, 0.0), Name::new("spoilt later")));
    app.frames(100);
    app.entity(body).get_mut::<Transform>().unwrap().translation.x = f32::NAN;
    app.entity(body).get_mut::<AngularVelocity>().unwrap().x = f32::INFINITY;
    app.frames(10);
    assert_eq!(errors_with("spoilt later").len(), 2);
    assert_close(app.position(body) + app.get::<AngularVelocity>(body).0, [0.0, 0.5, 0.0], 0.01);
}
