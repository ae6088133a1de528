//! The clock in a world, and the poses to draw.

use std::time::Duration;

use crate::support::*;

#[test]
fn blocking_steps_are_drawn_one_tick_behind_the_clock() {
    let mut world = world_with(config().with_rate(TickRate::period(Duration::from_millis(25))));
    let id = world.add(Body::kinematic().velocity([1.0, 0.0, 0.0]).angular_velocity([0.0, 2.0, 0.0]));
    let mut now = 0.0;
    for (millis, steps, left) in [(40, 1, 15), (10, 1, 0), (60, 2, 10), (5, 0, 15)] {
        let frame = world.begin_frame(Duration::from_millis(millis));
        assert_eq!((frame.steps, world.clock().banked()), (steps, Duration::from_millis(left)));
        world.run(frame.steps);
        now += millis as f64 / 1000.0;
        let pose = world.get(id).interpolated_pose();
        assert_near(pose.position.x, now - 0.025, 1e-6);
        assert_near(pose.rotation.to_scaled_axis().y, 2.0 * (now - 0.025), 1e-4);
        assert_eq!(world.interpolated_poses().collect::<Vec<_>>(), [(id, pose)]);
    }
}

#[test]
fn poses_move_smoothly_while_the_readback_delay_varies() {
    let mut rng = fastrand::Rng::with_seed(23);
    let mut world = weightless();
    let id = world.add(Body::dynamic().velocity([1.0, 0.0, 0.0]));
    let mut shown = Vec::new();
    for _ in 0..300 {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.advance(&mut encoder, Duration::from_millis(10)).unwrap();
        shown.push(world.get(id).interpolated_pose().position.x);
        world.queue().submit([encoder.finish()]);
        // Results come back in bursts, up to four ticks late.
        if world.recorded_tick() - world.finished_tick() > rng.u64(0..4) {
            world.wait_for(world.recorded_tick());
        }
    }
    for pair in shown[20..].windows(2) {
        assert_near(pair[1] - pair[0], 0.01, 0.0006);
    }
}

#[test]
fn a_teleport_is_drawn_as_a_jump_and_a_new_body_where_it_was_made() {
    let mut world = weightless();
    let id = world.add(Body::dynamic());
    let mut shown = Vec::new();
    for frame in 0..40 {
        if frame == 20 {
            world.edit(id).set_position([100.0, 0.0, 0.0]).unwrap();
            let newcomer = world.add(Body::dynamic().at([0.0, 7.0, 0.0]));
            assert_eq!(world.get(newcomer).interpolated_pose().position.y, 7.0);
        }
        let steps = world.begin_frame(Duration::from_millis(5)).steps;
        world.run(steps);
        shown.push(world.get(id).interpolated_pose().position.x);
    }
    shown.dedup();
    assert_eq!(shown, [0.0, 100.0]);
}

#[test]
fn the_time_scale_changes_how_many_ticks_a_frame_takes() {
    let mut config = config();
    config.time_scale = 0.25;
    let mut world = world_with(config);
    assert_eq!(world.begin_frame(Duration::from_millis(200)).steps, 3);
    config.time_scale = 2.0;
    world.set_config(config).unwrap();
    assert_eq!(world.begin_frame(Duration::from_millis(50)).steps, 6);
}
