//! Joints as components.

use crate::support::*;

fn ball() -> impl Bundle {
    (RigidBody::Dynamic, Collider::sphere(0.1), Mass(1.0), LinearDamping(4.0))
}

#[test]
fn each_kind_holds_its_body_where_it_should() {
    let mut app = app();
    let ceiling = app.spawn(RigidBody::Static);
    type Make = fn(Entity, Entity) -> Joint;
    let cases: [(Make, Vec3, [f32; 3]); 5] = [
        (|a, b| Joint::fixed(a, b).with_anchors(Vec3::X, Vec3::ZERO), Vec3::X, [1.0, 0.0, 0.0]),
        (|a, b| Joint::spherical(a, b).with_anchors(Vec3::ZERO, Vec3::NEG_Z), Vec3::Z, [0.0, -1.0, 0.0]),
        (|a, b| Joint::distance(a, b, 2.0), Vec3::NEG_Y, [0.0, -2.0, 0.0]),
        (|a, b| Joint::prismatic(a, b, Vec3::Y).with_limits(-3.0, 0.0), Vec3::ZERO, [0.0, -3.0, 0.0]),
        (
            |a, b| Joint::revolute(a, b, Vec3::Z).with_anchors(Vec3::ZERO, Vec3::X).with_limits(0.0, 0.5),
            Vec3::NEG_X,
            [-0.5_f32.cos(), -0.5_f32.sin(), 0.0],
        ),
    ];
    let bodies = cases.map(|(make, start, _)| {
        let body = app.spawn((ball(), CollisionLayers::new(1, 0), Transform::from_translation(start)));
        app.spawn(make(ceiling, body));
        body
    });
    app.run_and_settle(200);
    for (body, (_, _, expected)) in bodies.into_iter().zip(cases) {
        assert_close(app.position(body), expected, 0.03);
    }
}

#[test]
fn a_motor_follows_its_component_and_the_joint_waits_for_its_body() {
    let mut app = weightless();
    let base = app.spawn(RigidBody::Static);
    let wheel = app.spawn(cube());
    let hinge = app.spawn(Joint::revolute(base, wheel, Vec3::X).with_motor(2.0, 1e6));
    app.run_and_settle(10);
    assert_close(app.get::<AngularVelocity>(wheel).0, [2.0, 0.0, 0.0], 1e-2);
    app.entity(hinge).get_mut::<Joint>().unwrap().motor.as_mut().unwrap().speed = -1.0;
    app.run_and_settle(10);
    assert_close(app.get::<AngularVelocity>(wheel).0, [-1.0, 0.0, 0.0], 1e-2);

    app.entity(base).remove::<RigidBody>();
    app.frames(1);
    assert_eq!(app.physics().joint_of(hinge), None);
    app.entity(base).insert(RigidBody::Static);
    app.frames(1);
    assert!(app.physics().joint_of(hinge).is_some());
}

#[test]
fn a_joint_that_is_overloaded_breaks_once_and_is_removed() {
    #[derive(Resource, Default)]
    struct Breaks(Vec<Entity>);
    let mut app = app();
    let ceiling = app.spawn(RigidBody::Static);
    let joints = [0.5 * G, 3.0 * G].map(|strength| {
        let body = app.spawn((ball(), CollisionLayers::new(1, 0)));
        app.spawn(Joint::fixed(ceiling, body).with_break_force(strength))
    });
    app.init_resource::<Breaks>()
        .add_observer(|on: On<JointBroken>, mut breaks: ResMut<Breaks>| breaks.0.push(on.entity));
    app.frames(30);
    assert_eq!(app.world().resource::<Breaks>().0, [joints[0]]);
    assert_eq!(joints.map(|joint| app.entity(joint).contains::<Joint>()), [false, true]);
}
