//! Reading back what a world holds.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use crate::support::*;

#[test]
fn ids_are_contained_until_their_things_go_and_errors_give_them_back() {
    let mut world = weightless();
    let [kept, doomed] = [0.0, 5.0].map(|x| world.add_cube([x, 0.0, 0.0]));
    let shape = world.get(doomed).shapes().next().unwrap();
    let joint = world.join(Joint::weld(kept, doomed, [0.0; 3]));
    let contained =
        |world: &World| [world.contains_body(doomed), world.contains_shape(shape), world.contains_joint(joint)];
    assert_eq!(contained(&world), [true; 3]);
    let geometry = world.shape(shape).unwrap().geometry();
    assert_eq!(world.remove_geometry(geometry).unwrap_err().id(), Some(AnyId::Geometry(geometry)));

    world.edit(doomed).set_lifetime(Some(0.0)).unwrap();
    world.run(2);
    assert_eq!(contained(&world), [false; 3]);
    assert_eq!(world.shapes().map(|shape| shape.body()).collect::<Vec<_>>(), [kept]);
    assert_eq!(world.body(doomed).unwrap_err().id(), Some(doomed.into()));
    assert_eq!(world.joint(joint).unwrap_err().id(), Some(joint.into()));
    assert_eq!(world.set_gravity(Vec3::NAN).unwrap_err().id(), None);

    let mut other = weightless();
    other.add_cube([0.0; 3]);
    assert!(!other.contains_body(kept));
    assert_eq!(other.body(kept).unwrap_err().id(), Some(AnyId::Body(kept)));
}

#[test]
fn geometries_describe_themselves_after_a_restore() {
    use GeometryKind as Kind;
    let corners = [[1.0, 0.0, 0.0], [3.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 4.0]].map(Vec3::from);
    let field = HeightField::new([[0.0, 1.0, 0.0], [0.0, 0.0, 2.0]], [2.0, 3.0]);
    // Each row has a geometry, its kind, its size, and the numbers of its vertices and triangles.
    let rows = [
        (Geometry::sphere(0.5), Kind::Sphere, [1.0; 3], 0, 0),
        (Geometry::capsule([0.0; 3], [1.0, 2.0, 0.0], 0.5), Kind::Capsule, [2.0, 3.0, 1.0], 2, 0),
        (Geometry::cuboid([1.0, 2.0, 3.0]).rounded(0.5), Kind::Cuboid, [2.0, 3.0, 4.0], 8, 0),
        (Geometry::cylinder(1.0, 3.0), Kind::Cylinder, [2.0, 3.0, 2.0], 0, 0),
        (Geometry::cone(1.0, 3.0), Kind::Cone, [2.0, 3.0, 2.0], 0, 0),
        (Geometry::convex_hull(corners).unwrap(), Kind::ConvexHull, [2.0, 1.0, 4.0], 4, 0),
        (Geometry::mesh(&Mesh::new(corners, [[0, 1, 2], [0, 3, 1]])).unwrap(), Kind::Mesh, [2.0, 1.0, 4.0], 4, 2),
        (Geometry::height_field(&field).unwrap(), Kind::HeightField, [4.0, 2.0, 3.0], 6, 4),
    ];
    let mut world = weightless();
    let ids = rows.clone().map(|(geometry, ..)| world.add_geometry(geometry).unwrap());
    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    world.restore(&snapshot).unwrap();
    for (id, (_, kind, size, vertices, triangles)) in ids.into_iter().zip(rows) {
        let geometry = world.geometry(id).unwrap();
        assert_eq!(
            (geometry.kind(), geometry.vertices().len(), geometry.triangles().count()),
            (kind, vertices, triangles)
        );
        assert_close(geometry.size(), size, 1e-3);
    }
    let hull = world.geometry(ids[5]).unwrap();
    assert_close(hull.bounds().min, [1.0, 0.0, 0.0], 1e-5);
    assert!(hull.vertices().iter().all(|vertex| corners.iter().any(|corner| corner.distance(*vertex) < 1e-5)));
    assert_eq!(world.geometry(ids[7]).unwrap().vertices()[5], Vec3::new(4.0, 2.0, 3.0));
}

#[test]
fn a_planar_world_reads_back_flat() {
    let mut world = planar::World::new(&device().0, &device().1, config()).unwrap();
    let chain = world.add_geometry(planar::Geometry::chain([[2.0, 0.0], [0.0, 0.0], [-1.0, 1.0]]).unwrap()).unwrap();
    assert_eq!(world.geometry(chain).unwrap().vertices(), [2.0 * Vec3::X, Vec3::ZERO, Vec3::Y - Vec3::X]);
    let plank = world.add_geometry(planar::Geometry::rectangle([4.0, 1.0])).unwrap();
    let body = planar::Body::dynamic().angle(FRAC_PI_2).angular_velocity(2.0);
    let body = world.add_body(body.with(planar::Shape::new(plank).at([1.0, 0.0]))).unwrap();
    let body = world.body(body).unwrap();
    assert_close(body.aabb().unwrap().size(), [1.0, 4.0, 0.0], 1e-5);
    assert_close(body.world_center_of_mass().unwrap().extend(0.0), [0.0, 1.0, 0.0], 1e-5);
    assert_close(body.velocity_at([0.0, 0.0]).unwrap().extend(0.0), [2.0, 0.0, 0.0], 1e-5);
}

#[test]
fn fields_come_back_as_they_were_given() {
    let mut world = weightless();
    let crate_sized = Region::cuboid(Pose::new([100.0, 2.0, 0.5], Quat::from_rotation_y(1.0)), [1.0, 2.0, 3.0]);
    let fields = [
        Field::attractor([1.0, 2.0, 3.0], 4.0, -5.0),
        Field::wind(Region::EVERYWHERE, [1.0, 0.0, 0.0], 0.5),
        Field::kill(crate_sized.outside()),
    ];
    let ids = fields.map(|field| world.add_field(field).unwrap());
    world.explode([0.0; 3], 1.0, 1.0).unwrap();
    assert_eq!(world.fields().collect::<Vec<_>>(), ids.into_iter().zip(fields).collect::<Vec<_>>());
    let attractor = world.field(ids[0]).unwrap();
    assert_eq!(
        (attractor.acceleration(), attractor.region().radius(), attractor.drag()),
        (Some(-5.0), Some(4.0), None)
    );
    world.remove_field(ids[0]).unwrap();
    assert_eq!(world.field(ids[0]).unwrap_err().id(), Some(ids[0].into()));
}

#[test]
fn a_body_gives_its_centre_its_points_velocities_and_its_box() {
    let mut world = weightless();
    let cube = world.cube().at([2.0, 0.0, 0.0]).rotation(Quat::from_rotation_x(FRAC_PI_4));
    let body = Body::dynamic().at([10.0, 0.0, 0.0]).rotation(Quat::from_rotation_z(FRAC_PI_2)).with(cube);
    let id = world.add(body.clone().velocity([0.0, 0.0, 1.0]).angular_velocity([0.0, 0.0, 3.0]));
    let hidden = world.add(body.mirrored(false));
    let seen = world.get(id);
    assert_close(seen.center_of_mass().unwrap(), [10.0, 2.0, 0.0], 1e-5);
    assert_close(seen.velocity_at([11.0, 2.0, 0.0]).unwrap(), [0.0, 3.0, 1.0], 1e-5);
    assert_close(seen.aabb().unwrap().size(), [2_f64.sqrt(), 1.0, 2_f64.sqrt()], 1e-5);
    let shape = world.shape(seen.shapes().next().unwrap()).unwrap();
    assert_close(shape.world_pose().unwrap().position, [10.0, 2.0, 0.0], 1e-5);
    assert_close(shape.aabb().unwrap().center(), [10.0, 2.0, 0.0], 1e-5);
    assert!(matches!(seen.velocity_at(DVec3::NAN), Err(Error::InvalidValue { name: "point", .. })));
    assert!(matches!(world.get(hidden).aabb(), Err(Error::NotMirrored { .. })));
}

#[test]
fn a_copy_from_a_definition_goes_on_as_the_original_does() {
    let mut world = world_with(config());
    let ghost = world.cube().mask(0);
    let body = Body::dynamic().velocity([1.0, 2.0, 0.0]).linear_damping(0.5).lifetime(1.0).user_data(7);
    let original = world.add(body.with(ghost));
    world.run(5);
    let copy = world.add(world.get(original).definition().unwrap());
    world.run(5);
    let (original, copy) = (world.get(original), world.get(copy));
    assert_close(copy.position(), original.position().to_array(), 1e-5);
    assert_eq!((copy.expiry(), copy.user_data(), copy.shapes().len()), (original.expiry(), 7, 1));
}

#[test]
fn events_survive_serialisation() {
    let mut world = grounded(config());
    let cube = world.cube().events(true);
    world.add(Body::dynamic().at([0.0, 0.55, 0.0]).velocity([0.0, -5.0, 0.0]).with(cube));
    world.run(3);
    let events: Vec<_> = world.drain_events().collect();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Hit(_))));
    let bytes = rmp_serde::to_vec_named(&events).unwrap();
    assert_eq!(rmp_serde::from_slice::<Vec<Event>>(&bytes).unwrap(), events);
}

#[test]
fn each_builder_of_the_config_sets_its_own_field() {
    let built = WorldConfig::default()
        .with_time_scale(0.5)
        .with_max_speed(9.0)
        .with_max_angular_speed(8.0)
        .with_sleep_events(true)
        .with_strongest_hits(7)
        .with_max_event_backlog(6)
        .with_hashes(true)
        .with_rollback_ticks(5)
        .with_planar(true)
        .with_minimal_capacity(true)
        .with_profile(Profile::Kernels);
    assert_eq!((built.time_scale, built.max_speed, built.max_angular_speed), (0.5, Some(9.0), Some(8.0)));
    assert_eq!((built.strongest_hits, built.max_event_backlog, built.rollback_ticks), (Some(7), 6, 5));
    assert!(built.sleep_events && built.hashes && built.planar && built.minimal_capacity);
    assert_eq!((built.profile, built.with_max_speed(None).max_speed), (Profile::Kernels, None));
}
