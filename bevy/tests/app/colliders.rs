//! Colliders, their materials and their hierarchy.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::support::*;

fn bounds(app: &mut App, collider: Entity) -> [Vec3; 2] {
    let physics = app.physics();
    let aabb = physics.shape(physics.shapes_of(collider)[0]).unwrap().aabb().unwrap();
    [aabb.center().as_vec3(), aabb.size()]
}

#[test]
fn a_child_collider_follows_the_hierarchy_its_scale_and_a_new_parent() {
    let mut app = weightless();
    let body = app.spawn((RigidBody::Dynamic, at(10.0, 0.0, 0.0).with_scale(Vec3::splat(2.0))));
    let arm = app.spawn((at(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), ChildOf(body)));
    let hand = app.spawn((
        Collider::cuboid(1.0, 1.0, 1.0),
        at(1.0, 0.0, 0.0).with_scale(Vec3::new(3.0, 1.0, 1.0)),
        ChildOf(arm),
    ));
    app.run_and_settle(1);
    let [center, size] = bounds(&mut app, hand);
    assert_close(center, [10.0, 4.0, 0.0], 1e-4);
    assert_close(size, [2.0, 6.0, 2.0], 1e-3);
    assert_near(app.physics().body_of(body).unwrap().mass_properties().mass, 24_000.0, 1.0);

    app.entity(arm).get_mut::<Transform>().unwrap().rotation = Quat::IDENTITY;
    app.entity(body).get_mut::<Transform>().unwrap().scale = Vec3::ONE;
    app.run_and_settle(1);
    let [center, size] = bounds(&mut app, hand);
    assert_close(center, [11.0, 1.0, 0.0], 1e-4);
    assert_close(size, [3.0, 1.0, 1.0], 1e-3);

    let other = app.spawn((RigidBody::Kinematic, at(0.0, 0.0, 20.0)));
    app.entity(arm).insert(ChildOf(other));
    app.run_and_settle(1);
    assert_close(bounds(&mut app, hand)[0], [1.0, 1.0, 20.0], 1e-4);
    assert_eq!(app.physics().body_of(body).unwrap().shapes().len(), 0);

    // With no body above it, a collider is static.
    app.entity(other).remove::<RigidBody>();
    app.run_and_settle(1);
    assert_close(bounds(&mut app, hand)[0], [1.0, 1.0, 20.0], 1e-4);
    assert_eq!(app.physics().body_of(hand).unwrap().body_type(), bevy_talus::talus::BodyType::Static);
}

#[test]
fn every_kind_has_its_volume_at_any_scale_and_equal_colliders_share_a_geometry() {
    let mut app = weightless();
    let kinds = [
        (Collider::sphere(1.0), 4.0 / 3.0 * PI),
        (Collider::capsule(1.0, 2.0), 10.0 / 3.0 * PI),
        (Collider::cylinder(1.0, 2.0), 2.0 * PI),
        (Collider::cone(1.0, 3.0), PI),
    ];
    // A hull of 128 corners lies up to a tenth inside a round shape.
    for (scale, tolerance) in [(Vec3::splat(2.0), 0.01), (Vec3::new(1.0, 2.0, -4.0), 0.1)] {
        for (collider, volume) in &kinds {
            let bundle = (RigidBody::Dynamic, collider.clone(), ColliderDensity(1.0), Transform::from_scale(scale));
            let bodies = [app.spawn(bundle.clone()), app.spawn(bundle)];
            app.frames(1);
            assert_near(
                app.physics().body_of(bodies[0]).unwrap().mass_properties().mass / volume / 8.0,
                1.0,
                tolerance,
            );
            assert_eq!(app.physics().geometries().count(), 1);
            for body in bodies {
                app.entity(body).despawn();
            }
        }
    }
}

#[test]
fn materials_and_layers_act_and_a_child_inherits_them() {
    let (mut app, floor) = grounded();
    app.entity(floor).insert(Friction(0.25));
    let box_child = || children![Collider::cuboid(1.0, 1.0, 1.0)];
    let slider =
        app.spawn((RigidBody::Dynamic, Friction(1.0), LinearVelocity(Vec3::X * 5.0), at(0.0, 0.5, 0.0), box_child()));
    let ghost = app.spawn((RigidBody::Dynamic, CollisionLayers::new(2, 2), at(0.0, 0.5, 9.0), box_child()));
    let ball = app.spawn((RigidBody::Dynamic, Collider::sphere(0.5), Restitution(1.0), at(0.0, 1.75, -9.0)));
    app.run_and_settle(64);
    // It slides v² / (2 μ g), with the geometric mean of the two frictions.
    assert_near(app.position(slider).x, 2.5, 0.1);
    assert_near(app.position(ghost).y, 0.5 - 0.5 * G, 0.1);
    // It falls for half a second, and has risen again.
    assert_near(app.position(ball).y, 1.75, 0.1);
}

#[test]
fn a_breakable_body_shatters() {
    let (mut app, _) = grounded();
    let crate_ = app.spawn((cube(), Breakable::new(8, 1e4), at(0.0, 1.0, 0.0), LinearVelocity(Vec3::NEG_Y * 10.0)));
    app.run_and_settle(20);
    let physics = app.physics();
    let body = physics.body_of(crate_).unwrap();
    assert_eq!((body.is_broken(), body.pieces().len()), (true, 8));
}
