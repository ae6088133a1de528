//! The system parameter for queries.

use bevy::ecs::system::RunSystemOnce;

use crate::support::*;

#[test]
fn queries_name_colliders_and_bodies_and_keep_to_their_filters() {
    let (mut app, floor) = grounded();
    let body = app.spawn((RigidBody::Kinematic, at(0.0, 3.0, 0.0)));
    let ball = app.spawn((Collider::sphere(1.0), CollisionLayers::new(2, u32::MAX), ChildOf(body)));
    let sensor = app.spawn((Collider::sphere(1.0), Sensor, at(0.0, 7.0, 0.0)));
    app.run_and_settle(1);
    let ask = move |query: SpatialQuery| {
        let all = SpatialQueryFilter::default();
        let down = Ray3d::new(Vec3::Y * 10.0, Dir3::NEG_Y);
        let hit = query.cast_ray(down, 100.0, &all).unwrap();
        assert_eq!((hit.entity, hit.body), (ball, body));
        assert_near(hit.distance, 6.0, 1e-4);
        assert_close(hit.point + hit.normal, [0.0, 5.0, 0.0], 1e-4);
        assert_eq!(query.cast_ray(down, 5.0, &all), None);
        for filter in [all.clone().with_mask(1), all.clone().with_excluded_entities([body])] {
            assert_eq!(query.cast_ray(down, 100.0, &filter).unwrap().entity, floor);
        }
        let hits = query.ray_hits(down, 100.0, &all.clone().with_sensors());
        assert!(hits.iter().map(|hit| hit.entity).eq([sensor, ball, floor]));

        let probe = Collider::cuboid(1.0, 4.5, 1.0);
        assert_near(query.cast_shape(&probe, Quat::IDENTITY, down, 100.0, &all).unwrap().distance, 3.75, 1e-2);
        assert_eq!(query.shape_intersections(&probe, Vec3::Y * 2.0, Quat::IDENTITY, &all).len(), 2);
        assert_eq!(query.point_intersections(Vec3::Y * 3.5, &all), [ball]);
        let (nearest, point) = query.project_point(Vec3::new(3.0, 3.0, 0.0), 10.0, &all).unwrap();
        assert_eq!(nearest, ball);
        assert_close(point, [1.0, 3.0, 0.0], 1e-3);
        assert_eq!(query.cast_ray(down, f32::NAN, &all), None);
    };
    app.world_mut().run_system_once(ask).unwrap();
    assert_eq!(errors_with("refuses a query").len(), 1);
}
