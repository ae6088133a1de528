//! The closure that runs before each tick of a frame.

use std::time::Duration;

use crate::support::*;

#[test]
fn a_force_does_not_depend_on_the_frame_rate() {
    for frames in [10, 250] {
        let mut world = weightless();
        let cube = world.add_cube([0.0; 3]);
        for _ in 0..frames {
            let mut encoder = world.device().create_command_encoder(&Default::default());
            let push = |world: &mut World| world.body_mut(cube)?.apply_force([3000.0, 0.0, 0.0]);
            world.advance_with(&mut encoder, Duration::from_millis(510) / frames, push).unwrap();
            world.queue().submit([encoder.finish()]);
            world.wait_for(world.recorded_tick());
        }
        assert_eq!(world.finished_tick(), 30);
        assert_near(world.get(cube).velocity().x, 1.5, 1e-4);
    }
}

#[test]
fn an_error_of_the_closure_ends_the_frame() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let body = world.add_body(planar::Body::dynamic()).unwrap();
    let mut encoder = world.device().create_command_encoder(&Default::default());
    let result = world.advance_with(&mut encoder, Duration::from_millis(100), |world| {
        let force = if world.recorded_tick() < 2 { 1.0 } else { f32::NAN };
        world.body_mut(body)?.apply_force([force, 0.0])
    });
    assert!(matches!(result, Err(Error::InvalidValue { .. })));
    assert_eq!(world.recorded_tick(), 2);
    world.queue().submit([encoder.finish()]);
    world.wait_for(2);
}
