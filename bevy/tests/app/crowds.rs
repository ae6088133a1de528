//! Many bodies as one entity, and bodies that stay on the GPU.

use crate::support::*;

/// The height of the highest thing below a point, by a ray that the GPU casts.
fn height_below(app: &mut App, x: f32, z: f32) -> f32 {
    let ray = bevy_talus::talus::Ray::new(Vec3::new(x, 50.0, z), Vec3::NEG_Y, 100.0);
    let batch = app.physics().cast_rays(&[ray], default()).unwrap();
    app.run_and_settle(1);
    batch.hits().unwrap()[0].unwrap().point.y as f32
}

#[test]
fn members_start_from_the_entity_share_its_components_and_can_join_later() {
    let (mut app, _) = grounded();
    let members = Crowd::new([Vec3::X * 3.0, Vec3::X * 6.0]);
    let crowd = app.spawn((
        members,
        Collider::cuboid(1.0, 1.0, 1.0),
        at(0.0, 2.0, 5.0).with_scale(Vec3::splat(2.0)),
        Mass(7.0),
    ));
    app.run_and_settle(64);
    assert_near(height_below(&mut app, 6.0, 5.0), 2.0, 0.01);

    app.entity(crowd).get_mut::<Crowd>().unwrap().push(Vec3::X * 9.0, Vec3::NEG_Y);
    app.entity(crowd).insert(Collider::cuboid(1.0, 0.5, 1.0));
    app.run_and_settle(64);
    assert_close(Vec3::from_array([3.0, 6.0, 9.0].map(|x| height_below(&mut app, x, 5.0))), [1.0; 3], 0.02);
    let physics = app.physics();
    let masses: Vec<_> = physics.members_of(crowd).map(|id| physics.body(id).unwrap().mass_properties().mass).collect();
    assert_eq!(masses, [7.0; 3]);

    app.entity(crowd).insert(Crowd::new([Vec3::ZERO]));
    app.frames(1);
    assert_eq!(app.physics().body_count(), 2);
}

#[test]
fn a_body_that_stays_on_the_gpu_is_not_read_back_and_an_inserted_transform_teleports_it() {
    let (mut app, _) = grounded();
    let body = app.spawn((cube(), GpuOnly, at(0.0, 3.0, 0.0)));
    app.run_and_settle(64);
    assert_near(height_below(&mut app, 0.0, 0.0), 1.0, 0.01);
    assert_eq!((app.position(body).y, app.physics().body_of(body).unwrap().is_mirrored()), (3.0, false));
    app.entity(body).insert(at(8.0, 0.5, 0.0));
    assert_near(height_below(&mut app, 8.0, 0.0), 1.0, 0.01);
    app.entity(body).remove::<GpuOnly>();
    app.run_and_settle(2);
    assert_close(app.position(body), [8.0, 0.5, 0.0], 0.01);
}
