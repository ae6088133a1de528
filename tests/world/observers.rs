//! What the host observes changes no bit.

use std::time::Duration;

use crate::support::*;

/// A chain of plain balls and sockets that swings through a stack. Returns each tick's hash.
fn hashes(mut config: WorldConfig, streams: bool, mut observe: impl FnMut(&mut World, JointId)) -> Vec<u64> {
    config.hashes = true;
    let mut world = grounded(config);
    let cube = world.cube();
    let ball = world.shape_of(Geometry::sphere(0.3));
    for level in 0..3 {
        world.add(Body::dynamic().at([0.0, 0.5 + f64::from(level), 0.1]).stream_contacts(streams).with(cube));
    }
    let mut last = None;
    let mut joints = Vec::new();
    for link in 0..3 {
        let x = f64::from(link);
        let body = world.add(Body::dynamic().at([x + 1.0, 4.0, 0.0]).velocity([0.0, -4.0 * x as f32, 0.0]).with(ball));
        joints.push(world.join(Joint::spherical(last, body, [x, 4.0, 0.0])));
        last = Some(body);
    }
    let mut hashes = Vec::new();
    for _ in 0..45 {
        observe(&mut world, joints[0]);
        let tick = world.tick();
        hashes.push(world.hash(tick).unwrap());
    }
    assert!(world.stats().contacts >= 3);
    hashes
}

#[test]
fn the_mirror_streamed_contacts_observations_and_drawing_change_no_bit() {
    let blind = config().with_mirror(false);
    let expected = hashes(blind, false, |_, _| ());
    assert_eq!(hashes(config(), false, |_, _| ()), expected, "the mirror");
    assert_eq!(hashes(blind, true, |_, _| ()), expected, "streamed contacts");

    let watch_joint = |world: &mut World, joint| world.set_interface(Interface::default().coordinate(joint)).unwrap();
    assert_eq!(hashes(blind, false, watch_joint), expected, "observations");

    let mut transforms = Transforms::default();
    let draw = |world: &mut World, _| {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.begin_frame(Duration::ZERO);
        world.update_transforms(&mut encoder, &mut transforms, DVec3::ZERO).unwrap();
        world.queue().submit([encoder.finish()]);
    };
    assert_eq!(hashes(blind, false, draw), expected, "drawing");
}
