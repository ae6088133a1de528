//! What a body touches, as the host works it out.

use crate::support::*;

fn normals(world: &World, body: BodyId) -> Vec<Vec3> {
    world.touching(body).unwrap().iter().map(|touch| touch.normal).collect()
}

#[test]
fn a_sleeping_stack_tells_what_it_touches_and_sleeps_on() {
    let mut world = world_with(sleepy());
    let floor = world.add_floor();
    let [lower, upper] = [0.5, 1.5].map(|y| world.add_cube([7.0, y, 0.0]));
    world.run(60);
    let touches = world.touching(lower).unwrap();
    assert_eq!(touches.iter().map(|touch| touch.other.body.id).collect::<Vec<_>>(), [floor, upper]);
    for (touch, (height, up)) in touches.iter().zip([(0.0, 1.0), (1.0, -1.0)]) {
        assert_eq!(touch.own.body.id, lower);
        assert_close(touch.normal, [0.0, up, 0.0], 1e-3);
        assert_near(touch.point.y, height, 0.01);
        assert!((touch.point.x - 7.0).abs() < 0.51 && touch.point.z.abs() < 0.51, "{touch:?}");
    }
    world.tick();
    assert!(world.get(lower).is_asleep());
}

#[test]
fn every_kind_of_shape_finds_the_normal_of_a_slope_that_it_has_sunk_into() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut world = weightless();
    let tilt = Quat::from_rotation_z(0.4);
    let up = tilt * Vec3::Y;
    let slab = world.shape_of(Geometry::cuboid([40.0, 2.0, 40.0])).at([0.0, -1.0, 0.0]);
    let field = HeightField::new(vec![[0.0; 41]; 41], [0.25; 2]);
    let field = world.shape_of(Geometry::height_field(&field).unwrap()).at([-5.0, 0.0, -5.0]);
    let mut shapes = assortment(&mut world, 1.0).to_vec();
    shapes.extend([Geometry::cylinder(0.4, 0.3), Geometry::cone(0.4, 0.8)].map(|solid| world.shape_of(solid)));
    for ground in [slab, field] {
        let ground = world.add(Body::fixed().rotation(tilt).with(ground));
        for &shape in &shapes {
            for rotation in [Quat::IDENTITY, random_rotation(&mut rng), random_rotation(&mut rng)] {
                let body = world.add(Body::dynamic().rotation(rotation).with(shape));
                let height = -world.get(body).aabb().unwrap().min.y;
                for (gap, count) in [(-0.01, 1), (0.0, 1), (0.003, 1), (0.01, 0)] {
                    let pose = Pose::new(DVec3::ZERO, tilt) * Pose::new([0.13, height + gap, 0.06], rotation);
                    world.edit(body).set_pose(pose).unwrap();
                    let found = normals(&world, body);
                    let is_right = found.len() == count && found.iter().all(|normal| normal.distance(up) < 0.02);
                    assert!(is_right, "{found:?} at a gap of {gap}, for {} on {ground}", shape_kind(&world, body));
                }
                world.remove_body(body).unwrap();
            }
        }
        world.remove_body(ground).unwrap();
    }
}

fn shape_kind(world: &World, body: BodyId) -> String {
    let shape = world.shape(world.get(body).shapes().next().unwrap()).unwrap();
    format!("{:?}", world.geometry(shape.geometry()).unwrap())
}

#[test]
fn a_box_in_the_corner_of_a_mesh_touches_its_floor_and_its_wall() {
    let mut world = weightless();
    let vertices = [[0., 0., -2.], [0., 0., 2.], [4., 0., 2.], [4., 0., -2.], [0., 4., -2.], [0., 4., 2.]];
    let mesh = Mesh::new(vertices, [[0, 1, 2], [0, 2, 3], [0, 4, 5], [0, 5, 1]]);
    let room = world.shape_of(Geometry::mesh(&mesh).unwrap());
    let room = world.add(Body::fixed().with(room));
    let cube = world.add_cube([0.499, 0.498, -1.2]);
    for (body, sign) in [(cube, 1.0), (room, -1.0)] {
        let found = normals(&world, body);
        assert_eq!(found.len(), 2);
        assert_close(found[0], [0.0, sign, 0.0], 1e-4);
        assert_close(found[1], [sign, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn what_would_not_collide_does_not_touch() {
    let mut world = weightless();
    let [a, b] = [0.0, 1.0].map(|y| world.add_cube([0.0, y, 0.0]));
    let shape = world.get(a).shapes().next().unwrap();
    let plain = world.shape(shape).unwrap().definition();
    let counts = |world: &World| [a, b].map(|body| normals(world, body).len());
    let changes = [
        plain.mask(0),
        plain.category(0),
        plain.sensor(true),
        plain.one_way(Some(-Vec3::Y)),
        plain.one_way(Some(Vec3::Y)),
    ];
    for (changed, count) in changes.into_iter().zip([0, 0, 0, 0, 1]) {
        world.shape_mut(shape).unwrap().set_definition(changed).unwrap();
        assert_eq!(counts(&world), [count; 2]);
    }
    for collides in [true, false] {
        let expected = [usize::from(collides); 2];
        world.set_pair_ignored(a, b, !collides).unwrap();
        assert_eq!(counts(&world), expected);
        world.set_pair_ignored(a, b, false).unwrap();

        let joint = world.join(Joint::weld(a, b, [0.0; 3]).collide(collides));
        assert_eq!(counts(&world), expected);
        world.remove_joint(joint).unwrap();

        let group = world.add_group(&collides.to_string()).unwrap();
        world.set_group_collides(group, collides).unwrap();
        for body in [a, b] {
            world.edit(body).set_group(Some(group)).unwrap();
        }
        assert_eq!(counts(&world), expected);
    }
    world.edit(a).set_enabled(false);
    assert_eq!(counts(&world), [0; 2]);
    world.edit(a).set_mirrored(false);
    assert!(matches!(world.touching(a), Err(Error::NotMirrored { .. })));
}

#[test]
fn a_planar_box_touches_a_chain_in_its_own_world_alone() {
    let mut batch = planar::World::new(&device().0, &device().1, config().with_worlds(2)).unwrap();
    let chain = batch.add_geometry(planar::Geometry::chain([[9.0, 0.0], [0.0, 0.0], [-9.0, 0.0]]).unwrap()).unwrap();
    let square = batch.add_geometry(planar::Geometry::rectangle([1.0, 1.0])).unwrap();
    let standing = planar::Body::dynamic().at([-3.0, 0.499]).with(planar::Shape::new(square));
    let alone = batch.add_body(standing.clone()).unwrap();
    let mut second = batch.in_world(1).unwrap();
    second.add_body(planar::Body::fixed().with(planar::Shape::new(chain))).unwrap();
    let body = second.add_body(standing).unwrap();
    drop(second);
    let touches = batch.touching(body).unwrap();
    assert_eq!((touches.len(), touches[0].segment), (1, Some(1)));
    assert_close(touches[0].normal.extend(0.0), [0.0, 1.0, 0.0], 1e-4);
    assert_eq!(batch.touching(alone).unwrap(), []);
}
