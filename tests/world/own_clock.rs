//! What an engine with a clock and components of its own needs: following that clock, and changes of velocity.

use crate::support::*;

#[test]
fn transforms_follow_an_outside_clock_and_the_poses_catch_up_when_it_stops() {
    let mut world = weightless();
    let cube = world.cube();
    let id = world.add(Body::dynamic().velocity([60.0, 0.0, 0.0]).with(cube));
    let mut transforms = Transforms::default();
    let mut drawn_x = |world: &mut World| {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.update_transforms(&mut encoder, &mut transforms, DVec3::ZERO).unwrap();
        world.queue().submit([encoder.finish()]);
        read_back::<f32>(transforms.buffer().unwrap())[0]
    };
    drawn_x(&mut world);
    for tick in 1..=20_u8 {
        world.step_ahead(3);
        let shown = world.follow_clock(0.25).unwrap();
        assert_near(drawn_x(&mut world), f32::from(tick) - 0.75, 1e-4);
        assert_near(world.get(id).interpolated_pose().position.x, shown.max(0.0), 1e-4);
    }
    world.wait_for(20);
    world.follow_clock(1.0).unwrap();
    assert_eq!(world.follow_clock(1.0), Ok(20.0));
    assert_near(world.get(id).interpolated_pose().position.x, 20.0, 1e-4);
    assert!(world.follow_clock(f32::NAN).is_err());
    assert_eq!(world.room_for_ticks(), World::MAX_TICKS_IN_FLIGHT);
}

#[test]
fn added_velocities_sum_with_ticks_in_flight_and_replay() {
    let mut world = world_with(config().with_hashes(true));
    let plank = world.shape_of(Geometry::cuboid([3.0, 0.2, 1.0]));
    let ids = [Body::dynamic(), Body::kinematic().at([9.0, 0.0, 0.0])].map(|body| world.add(body.with(plank)));
    world.start_recording().unwrap();
    for _ in 0..12 {
        for id in ids {
            world.edit(id).add_velocity([0.5, 0.0, 0.0]).unwrap();
            world.edit(id).add_angular_velocity([0.0, 0.25, 0.0]).unwrap();
        }
        world.step_ahead(4);
    }
    let recording = world.stop_recording().unwrap().unwrap();
    let mut replay = Replay::new(world.device(), world.queue(), Recording::from_bytes(&recording.to_bytes()).unwrap());
    let replay = replay.as_mut().unwrap();
    replay.seek(12).unwrap();
    assert_eq!(replay.world().bits(), world.bits());
    for (id, fall) in ids.into_iter().zip([12.0 * DT * G, 0.0]) {
        assert_close(world.get(id).velocity(), [6.0, -f64::from(fall), 0.0], 1e-4);
        assert_close(world.get(id).angular_velocity(), [0.0, 3.0, 0.0], 1e-4);
    }
    let floor = world.add_floor();
    assert!(world.edit(floor).add_velocity(Vec3::X).is_err() && world.edit(ids[0]).add_velocity(Vec3::NAN).is_err());
}

#[test]
fn a_geometry_that_is_not_in_the_world_can_be_cast_and_overlapped() {
    let mut world = grounded(config());
    world.run(1);
    let (ball, filter) = (Geometry::sphere(0.5), QueryFilter::default());
    let queries = world.queries();
    let hit = queries.cast_geometry(&ball, Quat::IDENTITY, Ray::new([0.0, 3.0, 0.0], Vec3::NEG_Y, 9.0), filter);
    assert_near(hit.unwrap().unwrap().distance, 2.5, 1e-3);
    let at_height = |y: f64| Pose::new([0.0, y, 0.0], Quat::IDENTITY);
    assert_eq!([0.4, 0.6].map(|y| queries.overlap_geometry(&ball, at_height(y), filter).unwrap().len()), [1, 0]);
    assert!(queries.overlap_geometry(&Geometry::sphere(-1.0), at_height(0.0), filter).is_err());
}
