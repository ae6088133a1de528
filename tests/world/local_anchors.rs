//! Joint anchors in the frames of their bodies.

use talus_physics::scene::Scene;

use crate::support::*;

#[test]
fn a_local_anchor_takes_hold_of_a_fast_body_however_old_the_mirror_is() {
    let mut world = weightless();
    let cube = world.cube();
    let flying = |y| Body::dynamic().at([0.0, y, 0.0]).velocity([30.0, 0.0, 0.0]).with(cube);
    let [a, b] = [0.0, 2.0].map(|y| world.add(flying(y)));
    for _ in 0..4 {
        world.submit_step().unwrap();
    }
    let hinge = world.join(Joint::revolute(a, b, [0.0; 3], Vec3::Y).local_anchors(Vec3::Y, -Vec3::Y).motor(2.0, 1e6));
    world.run(20);
    // The hinge turns about the axis that the constructor gave. An anchor that had missed would swing the bodies apart.
    assert_close(world.get(b).position() - world.get(a).position(), [0.0, 2.0, 0.0], 1e-3);
    assert_close(world.get(b).angular_velocity() - world.get(a).angular_velocity(), [0.0, 2.0, 0.0], 1e-2);
    assert_near(world.state(hinge).angle.unwrap(), 40.0 * DT, 0.03);

    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    let restored = World::from_snapshot(&device().0, &device().1, &snapshot).unwrap();
    assert_eq!(restored.joint(hinge).unwrap().definition(), world.joint(hinge).unwrap().definition());
}

#[test]
fn bad_local_anchors_are_refused_by_name() {
    let mut world = weightless();
    let body = world.add_cube([0.0; 3]);
    let hinge = Joint::revolute(None, body, [0.0; 3], Vec3::Y);
    let cases = [
        (hinge.local_anchors(DVec3::NAN, DVec3::ZERO), "anchor"),
        (hinge.local_anchors(DVec3::ZERO, DVec3::ZERO).axis(Vec3::ZERO), "axis"),
        (Joint::distance(None, body, [0.0; 3], [1.0; 3]).local_anchors(DVec3::ZERO, DVec3::ONE), "rest"),
    ];
    for (joint, expected) in cases {
        assert!(matches!(world.add_joint(joint), Err(Error::InvalidValue { name, .. }) if name == expected));
    }
    assert_eq!(world.joints().count(), 0);
}

#[test]
fn a_planar_pin_holds_a_point_of_a_turned_body() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let disc = planar::Shape::new(world.add_geometry(planar::Geometry::circle(0.2)).unwrap());
    let body = world.add_body(planar::Body::dynamic().at([4.0, 0.0]).angle(std::f32::consts::PI).with(disc)).unwrap();
    world.add_joint(planar::Joint::revolute(None, body, [0.0; 2]).local_anchors([3.0, 0.0], [1.0, 0.0])).unwrap();
    world.run(20);
    let pose = world.body(body).unwrap().pose().unwrap();
    assert!(pose.position.y < -0.3);
    assert_close((pose * glam::DVec2::X).extend(0.0), [3.0, 0.0, 0.0], 5e-3);
}

#[test]
fn a_scene_gives_local_anchors_in_place_of_the_others() {
    let text = |more: &str| {
        format!(
            "version: 1
bodies: [{{name: door, shapes: [{{sphere: {{radius: 1}}}}]}}]
joints: [{{name: hinge, type: revolute, b: door, axis: [1, 0, 0], local_anchors: [[0, 1, 0], [0, 2, 0]]{more}}}]"
        )
    };
    let mut world = weightless();
    let script = Scene::parse(&text(""), ".").unwrap().build(&mut world).unwrap();
    let expected = Joint::revolute(None, script.body("door").unwrap(), [0.0; 3], Vec3::X);
    let made = world.joint(script.joint("hinge").unwrap()).unwrap().definition();
    assert_eq!(made, expected.local_anchors(DVec3::Y, 2.0 * DVec3::Y));
    assert!(Scene::parse(&text(", anchor: [0, 0, 0]"), ".").unwrap_err().to_string().contains("not both"));
}
