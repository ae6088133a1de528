//! Bodies on meshes and height fields.

use crate::support::*;
use crate::terrain::*;

/// The largest vertical speed of frictionless bodies of every shape, as they cross the ground from x = -6 to 6.
fn worst_bump(lay: impl FnOnce(&mut World)) -> f32 {
    let mut world = world_with(config());
    lay(&mut world);
    let shapes = every_shape(&mut world, 1.0);
    let rider =
        |(i, shape): (usize, &Shape)| Body::dynamic().at([-6.0, 0.52, 1.7 * i as f64 - 6.3]).with(shape.friction(0.0));
    let riders = world.add_bodies(shapes.iter().enumerate().map(rider)).unwrap();
    world.run(40);
    for &id in riders.iter() {
        world.edit(id).set_velocity([8.0, 0.0, 1.5]).unwrap();
    }
    let mut worst = 0.0_f32;
    for _ in 0..85 {
        world.tick();
        worst = riders.iter().map(|&id| world.get(id).velocity().y.abs()).fold(worst, f32::max);
    }
    let speeds: Vec<_> = riders.iter().map(|&id| world.get(id).velocity()).collect();
    assert!(speeds.iter().all(|speed| speed.distance(Vec3::new(8.0, 0.0, 1.5)) < 0.02), "{speeds:.3?}");
    worst
}

#[test]
fn no_shape_feels_an_inner_edge_or_a_seam() {
    let tiled = |world: &mut World, shape: Shape, y: f64| {
        let corner = |i: i32| [4.0 * f64::from(i % 5) - 9.0, y, 4.0 * f64::from(i / 5) - 9.0];
        world.add_bodies((0..25).map(|i| Body::fixed().at(corner(i)).with(shape))).unwrap();
    };
    assert!(worst_bump(|world| _ = add_mesh(world, &flat(40, 0.5))) < 0.01);
    let of_meshes = worst_bump(|world| {
        let tile = mesh_shape(world, &flat(2, 2.0));
        tiled(world, tile, 0.0);
    });
    let of_height_fields = worst_bump(|world| {
        let tile = world.shape_of(Geometry::height_field(&HeightField::new([[0.0; 5]; 5], [1.0; 2])).unwrap());
        tiled(world, tile, 0.0);
    });
    let of_boxes = worst_bump(|world| {
        let tile = world.shape_of(Geometry::cuboid([4.0, 1.0, 4.0]));
        tiled(world, tile, -0.5);
    });
    assert!(
        of_meshes < 0.01 && of_height_fields < 0.01 && of_boxes < 0.01,
        "{of_meshes} {of_height_fields} {of_boxes}"
    );
}

#[test]
fn a_slab_on_thousands_of_triangles_has_one_manifold_and_one_event_and_feels_each_triangle() {
    for spike in [None, Some([1.4, -1.3]), Some([-1.5, 1.5])] {
        let mut world = world_with(minimal());
        let is_spike = |x: f32, z: f32| spike.is_some_and(|[sx, sz]| (x - sx).abs() + (z - sz).abs() < 0.01);
        add_mesh(&mut world, &sheet(50, 0.1, |x, z| if is_spike(x, z) { 0.05 } else { 0.0 }));
        let slab = world.shape_of(Geometry::cuboid([4.0, 0.2, 4.0])).contact_events(true);
        let id = world.add(Body::dynamic().at([0.0, 0.16, 0.0]).stream_contacts(true).with(slab));
        world.run(30);
        assert_eq!(world.events().len(), 1);
        assert_close(world.contacts().map(Contact::force).sum::<Vec3>(), [0.0, 32_000.0, 0.0], 400.0);
        assert!(world.stats().manifolds <= if spike.is_some() { 4 } else { 1 }, "{:?}", world.stats());
        let [x, z] = spike.unwrap_or_default();
        let underside = world.get(id).pose().unwrap().transform_point([x, -0.1, z]).y;
        assert_near(underside, if spike.is_some() { 0.05 } else { 0.0 }, 0.002);
    }
}

#[test]
fn every_shape_rests_in_a_valley_against_a_wall_and_on_a_step() {
    let mut world = world_with(sleepy());
    add_mesh(
        &mut world,
        &extruded(&[[-9.0, 3.0], [-6.0, 0.0], [-3.0, 3.0], [-3.0, 0.0], [3.0, 0.0], [3.0, 0.3], [9.0, 0.3]], 40.0),
    );
    let mut ids = Vec::new();
    for (i, shape) in every_shape(&mut world, 1.0).into_iter().enumerate() {
        let body = |x, y| Body::dynamic().at([x, y, 3.0 * i as f64 - 9.0]).with(shape.rolling_resistance(0.1));
        ids.push(
            world
                .add_bodies([body(-6.1, 1.2), body(-2.0, 0.6).constant_force([-3000.0, 0.0, 0.0]), body(3.15, 0.9)])
                .unwrap(),
        );
    }
    world.run(300);
    for ids in ids {
        let [valley, wall, step] = [0, 1, 2].map(|i| world.get(ids[i]));
        assert!(valley.is_asleep() && wall.is_asleep() && step.is_asleep(), "{valley:?} {wall:?} {step:?}");
        assert!(valley.position().y > 0.3 + (valley.position().x + 6.0).abs(), "{valley:?}");
        assert!(wall.position().x > -2.82 && wall.position().y > 0.24 && step.position().y > 0.54, "{wall:?} {step:?}");
    }
    // A ball in a right-angled valley is √2 radii over its floor.
    assert_near(world.bodies().nth(1).unwrap().position().unwrap().y, 0.5 * 2f64.sqrt(), 0.002);
}

#[test]
fn a_triangle_is_solid_from_the_front_or_on_request_from_both_sides() {
    for (is_two_sided, scale, holds) in
        [(false, 1.0, [true, false]), (true, 1.0, [true, true]), (false, -1.0, [false, true])]
    {
        let mut world = weightless();
        let sheet = mesh_shape(&mut world, &flat(4, 1.0).two_sided(is_two_sided)).scale([3.0, scale, 1.0]);
        world.add(Body::fixed().with(sheet));
        let cube = world.cube();
        let ids = [1.0, -1.0].map(|side| {
            world.add(Body::dynamic().at([5.0 * side, side, 0.0]).velocity([0.0, -4.0 * side as f32, 0.0]).with(cube))
        });
        world.run(40);
        assert_eq!([world.get(ids[0]).position().y > 0.49, world.get(ids[1]).position().y < -0.49], holds);
        let meets = |side: f32| {
            world.queries().ray_hits_any(Ray::new(Vec3::Y * side, Vec3::Y * -side, 2.0), QueryFilter::default())
        };
        assert_eq!([1.0, -1.0].map(|side| meets(side).unwrap()), holds);
    }
}

#[test]
fn triangles_have_their_own_materials_and_hits_name_them() {
    let ice = TriangleMaterial::default().friction(0.0).material_tag(1);
    let rubber = TriangleMaterial::default().restitution(0.8).material_tag(2);
    let mesh = flat(2, 10.0).material_indices([0, 0, 1, 1, 0, 0, 1, 1]).materials([ice, rubber]);
    let field = HeightField::new([[0.0; 3]; 3], [10.0; 2]).cells([[Some(0), Some(1)]; 2]).materials([ice, rubber]);
    for (geometry, corner) in [(Geometry::mesh(&mesh), [0.0; 3]), (Geometry::height_field(&field), [-10.0, 0.0, -10.0])]
    {
        let mut world = world_with(config());
        let ground = world.shape_of(geometry.unwrap());
        let cube = world.cube();
        let ball = world.ball();
        world.add(Body::fixed().at(corner).with(ground));
        let slider = world.add(Body::dynamic().at([-5.0, 0.5, -5.0]).velocity([0.0, 0.0, 3.0]).with(cube));
        let bouncer =
            world.add(Body::dynamic().at([8.0, 0.6, 8.0]).velocity([0.0, -10.0, 0.0]).with(ball.hit_events(Some(1.0))));
        world.run(2);
        let [EventKind::Hit(hit)] = world.events()[..] else { panic!("one hit") };
        assert_eq!((hit.triangle, hit.a.material_tag), (Some(7), 2));
        assert_near(world.get(bouncer).velocity().y, 7.9, 0.15);
        world.run(30);
        assert_near(world.get(slider).velocity().z, 3.0, 1e-3);
        assert_eq!(down_at(&world, -9.0, 1.0).map(|hit| (hit.triangle, hit.shape.material_tag)), Some((Some(4), 1)));
    }
}

#[test]
fn a_kinematic_mesh_carries_bodies_and_trips_sensors() {
    let mut world = world_with(config());
    let deck = mesh_shape(&mut world, &flat(8, 1.0));
    let cube = world.cube();
    let ball = world.ball();
    world.add(Body::kinematic().velocity([0.0, 1.0, 0.0]).angular_velocity([0.0, 0.5, 0.0]).with(deck));
    world.add(Body::fixed().at([0.0, 1.0, 0.0]).with(ball.sensor(true)));
    let rider = world.add(
        Body::dynamic().at([2.0, 0.5, 0.0]).velocity([0.0, 1.0, -1.0]).angular_velocity([0.0, 0.5, 0.0]).with(cube),
    );
    world.run(120);
    assert_close(world.get(rider).position(), [2.0 * 1f64.cos(), 2.5, -2.0 * 1f64.sin()], 0.03);
    assert!(matches!(world.events()[..], [EventKind::SensorBegin(..), EventKind::SensorEnd(..)]));
}

#[test]
fn editing_a_height_field_sends_and_wakes_only_that_part() {
    let mut world = world_with(sleepy());
    let field = world
        .add_geometry(Geometry::height_field(&HeightField::new(vec![[0.0; 200]; 200], [1.0; 2])).unwrap())
        .unwrap();
    world.add(Body::fixed().with(Shape::new(field)));
    let cube = world.cube();
    let [raised, sunk, holed, far] =
        [11.0, 31.0, 51.0, 71.0].map(|x| world.add(Body::dynamic().at([x, 0.5, 11.0]).with(cube)));
    world.run(60);
    assert_eq!(world.events().len(), 4);

    world.set_heights(field, [10, 10], &[[0.2; 3]; 3]).unwrap();
    world.set_heights(field, [30, 10], &[[-1.0; 3]; 3]).unwrap();
    world.set_cells(field, [50, 10], &[[None; 2]; 2]).unwrap();
    assert_eq!((down_at(&world, 10.2, 10.1).unwrap().point.y as f32, down_at(&world, 50.2, 10.1)), (0.2, None));
    world.tick();
    assert!(world.stats().upload_bytes < 8000, "{:?}", world.stats());
    let woken = world.events().into_iter().map(|kind| if let EventKind::Wake(body) = kind { body.id } else { far });
    assert_eq!(woken.collect::<Vec<_>>(), [raised, sunk, holed]);
    world.run(90);
    assert_near(world.get(raised).position().y, 0.7, 0.002);
    assert_near(world.get(sunk).position().y, -0.5, 0.002);
    assert!(world.get(holed).position().y < -5.0 && world.get(far).is_asleep());
}

#[test]
fn a_thousand_tiles_stream_under_moving_bodies_in_flat_memory() {
    let mut world = world_with(sleepy());
    let cube = world.cube().friction(0.0);
    let island = mesh_shape(&mut world, &flat(1, 4.0));
    world.add(Body::fixed().at([0.0, 0.0, 4.0]).with(island));
    let sleeper = world.add(Body::dynamic().at([0.0, 0.5, 4.0]).asleep(true).with(cube));
    let rider = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).velocity([240.0, 0.0, 0.0]).with(cube));
    let (sender, built) = std::sync::mpsc::sync_channel(4);
    std::thread::spawn(move || {
        (0..1000).try_for_each(|i| sender.send(Geometry::mesh(&flat(1 << (i % 3), 4.0 / (1 << (i % 3)) as f32))))
    });

    let mut tiles = std::collections::VecDeque::new();
    let mut early_bytes = 0;
    for (i, geometry) in built.into_iter().enumerate() {
        let geometry = world.add_geometry(geometry.unwrap()).unwrap();
        tiles.push_back((world.add(Body::fixed().at([4.0 * i as f64, 0.0, 0.0]).with(Shape::new(geometry))), geometry));
        if tiles.len() > 6 {
            let (body, geometry) = tiles.pop_front().unwrap();
            world.remove_body(body).and_then(|()| world.remove_geometry(geometry)).unwrap();
        }
        world.run(u32::from(i >= 2));
        early_bytes = if i == 100 { world.stats().gpu_bytes } else { early_bytes };
    }
    assert_close(world.get(rider).position(), [3992.0, 0.5, 0.0], 0.01);
    assert!(world.stats().gpu_bytes <= early_bytes + 1024 && world.get(sleeper).is_asleep());
    assert!(!world.events().iter().any(|kind| matches!(kind, EventKind::Wake(_))));
}

#[test]
fn a_mesh_is_stored_once_and_replacing_one_placement_wakes_only_what_lies_on_it() {
    let mut world = world_with(sleepy());
    let tile = mesh_shape(&mut world, &flat(40, 0.1));
    let cube = world.cube();
    world.tick();
    let tiles = world.add_bodies((0..20).map(|i| Body::fixed().at([f64::from(4 * i), 0.0, 0.0]).with(tile))).unwrap();
    let ids = [0.0, 4.0].map(|x| world.add(Body::dynamic().at([x, 0.5, 0.0]).with(cube)));
    world.tick();
    assert!(world.stats().upload_bytes < 10_000);
    world.run(50);
    let lower = world.add_geometry(Geometry::mesh(&sheet(2, 2.0, |_, _| -1.0)).unwrap()).unwrap();
    let shape = world.get(tiles[1]).shapes().next().unwrap();
    world.shape_mut(shape).unwrap().set_geometry(lower).unwrap();
    world.tick();
    assert_eq!(ids.map(|id| world.get(id).is_asleep()), [true, false]);
    world.run(50);
    assert_near(world.get(ids[1]).position().y, -0.5, 0.002);
}

#[test]
fn a_one_way_platform_lets_bodies_up_and_holds_them_there() {
    for is_mesh in [false, true] {
        let mut world = world_with(config());
        let slab =
            if is_mesh { Geometry::mesh(&room(1.0, 1, false)).unwrap() } else { Geometry::cuboid([60.0, 0.2, 60.0]) };
        let slab = world.shape_of(slab).scale(if is_mesh { [60.0, 0.2, 60.0] } else { [1.0; 3] });
        world.add(Body::fixed().at([0.0, -0.1, 0.0]).with(slab.one_way(Some(Vec3::Y))));
        let mut jumpers = Vec::new();
        for (i, shape) in every_shape(&mut world, 1.0).into_iter().enumerate() {
            // The first peaks half way through.
            for (z, speed) in [(0.0, 4.6), (3.0, 7.0), (6.0, 16.0)] {
                jumpers.push((
                    speed,
                    world.add(Body::dynamic().at([2.0 * i as f64, -1.0, z]).velocity([0.0, speed, 0.0]).with(shape)),
                ));
            }
        }
        world.run(220);
        for (speed, id) in jumpers {
            assert!(
                if speed < 5.0 {
                    world.get(id).position().y < -9.0
                } else {
                    (0.24..0.51).contains(&world.get(id).position().y)
                },
                "{speed} {:?}",
                world.get(id)
            );
        }
    }
}

#[test]
fn a_level_gives_the_same_bits_at_any_capacity_and_the_same_scene_1000_km_away() {
    let run = |config, origin: DVec3, in_flight| {
        let mut world = world_with(config);
        let hills = mesh_shape(&mut world, &sheet(70, 0.25, |x, z| 0.3 * x.sin() * (0.8 * z).cos()));
        world.add(Body::fixed().at(origin).with(hills));
        let shapes = every_shape(&mut world, 1.0);
        let place = |i: usize| origin + DVec3::new(1.5 * (i % 6) as f64 - 4.0, 1.2, 1.5 * (i / 6) as f64 - 4.0);
        world.add_bodies((0..36).map(|i| Body::dynamic().at(place(i)).with(shapes[i % 7]))).unwrap();
        for _ in 0..60 {
            world.step_ahead(in_flight);
        }
        world.wait_for(60);
        let view = View::default().size(96, 64).looking(origin + DVec3::new(6.0, 8.0, 9.0), origin);
        let places: Vec<_> = world.bodies().map(|body| body.position().unwrap() - origin).collect();
        (
            world.bits(),
            places,
            world.picture(&view).unwrap().rgba,
            down_at(&world, origin.x + 7.1, origin.z).unwrap().distance,
        )
    };
    let near = run(config(), DVec3::ZERO, 0);
    let far = run(config(), DVec3::new(1e6, 0.0, -1e6), 0);
    assert!(near.0 == run(minimal(), DVec3::ZERO, 4).0);
    let mut errors: Vec<_> = near.1.iter().zip(&far.1).map(|(a, b)| a.distance(*b)).collect();
    errors.sort_by(f64::total_cmp);
    // An f32 is good to 0.06 out there. Fat boxes round differently, which reorders contacts, and a tumble magnifies that.
    assert!(errors[errors.len() / 2] < 1e-4 && errors.iter().all(|&error| error < 0.02), "{errors:.4?}");
    assert!((near.3 - far.3).abs() < 1e-5);
    assert!(near.2.iter().zip(&far.2).filter(|(a, b)| a.abs_diff(**b) > 8).count() < 30);
}

#[test]
fn every_query_and_gpu_ray_agrees_with_brute_force_over_the_triangles() {
    let mut rng = fastrand::Rng::with_seed(8);
    let rows: Vec<Vec<f32>> = (0..12).map(|_| (0..12).map(|_| rng.f32()).collect()).collect();
    let mesh = sheet(11, 1.0, |x, z| rows[(z + 5.5) as usize][(x + 5.5) as usize]);
    let turn = Quat::from_rotation_z(0.3);
    let scale = Vec3::new(1.5, 2.0, 0.7);
    let corners: Vec<_> =
        mesh.triangles().iter().map(|t| t.map(|i| (turn * (mesh.vertices()[i as usize] * scale)).as_dvec3())).collect();
    let pierce = |[a, b, c]: [DVec3; 3], from: DVec3, along: DVec3| {
        let [u, v, t] = (glam::DMat3::from_cols(b - a, c - a, -along).inverse() * (from - a)).to_array();
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0 && (b - a).cross(c - a).dot(along) < 0.0).then_some(t)
    };
    let lattice = |[a, b, c]: [DVec3; 3]| {
        (0..=20)
            .flat_map(move |u| (0..=20 - u).map(move |v| a + ((b - a) * f64::from(u) + (c - a) * f64::from(v)) / 20.0))
    };

    let field = Geometry::height_field(&HeightField::new(&rows, [1.0; 2]));
    for (geometry, corner) in [(Geometry::mesh(&mesh), Vec3::ZERO), (field, Vec3::new(-5.5, 0.0, -5.5) * scale)] {
        let mut world = weightless();
        let shape = world.shape_of(geometry.unwrap()).scale(scale).at(corner);
        world.add(Body::kinematic().rotation(turn).with(shape));
        let ball = world.add_geometry(Geometry::sphere(0.3)).unwrap();
        let mut random = |size: f64| DVec3::from([(); 3].map(|()| size * (rng.f64() - 0.5)));
        let lines: Vec<_> =
            (0..150).map(|_| (random(8.0) + DVec3::Y * 4.0, (random(2.0) - DVec3::Y).normalize())).collect();
        let rays: Vec<_> = lines.iter().map(|&(from, along)| Ray::new(from, along.as_vec3(), 50.0)).collect();
        let batch = world.cast_rays(&rays, RayBatchOptions::default()).unwrap();
        world.tick();

        let queries = world.queries();
        let all = QueryFilter::default();
        assert!(batch.hits().unwrap().iter().flatten().count() > 40);
        for ((&(from, along), &ray), on_gpu) in lines.iter().zip(&rays).zip(batch.hits().unwrap()) {
            let hits =
                corners.iter().zip(0..).filter_map(|(&corners, number)| Some((pierce(corners, from, along)?, number)));
            let expected = hits.min_by(|a, b| a.0.total_cmp(&b.0));
            for found in [*on_gpu, queries.cast_ray(ray, all).unwrap()] {
                assert_eq!(found.and_then(|hit| hit.triangle), expected.map(|(_, number)| number));
                assert_near(
                    found.map_or(0.0, |hit| hit.distance),
                    expected.map_or(0.0, |(distance, _)| distance),
                    1e-3,
                );
            }
            let nearest =
                |to: DVec3| corners.iter().copied().flat_map(lattice).map(|p| p.distance(to)).fold(f64::MAX, f64::min);
            let closest = queries.closest_point(from, f32::INFINITY, all).unwrap().unwrap().distance;
            assert_near(closest, nearest(from) - 0.04, 0.0401);
            assert_eq!(
                queries.overlap_shape(ball, Pose::new(from, Quat::IDENTITY), all).unwrap().len(),
                usize::from(closest <= 0.301)
            );
            let cast = queries.cast_shape(ball, Quat::IDENTITY, ray, all).unwrap();
            assert!(expected.is_none_or(|(distance, _)| f64::from(cast.unwrap().distance) <= distance));
            cast.filter(|hit| hit.distance > 0.0)
                .inspect(|hit| assert_near(hit.point.distance(from + along * f64::from(hit.distance)), 0.3, 1e-4));
        }
    }
}

#[test]
fn no_gpu_ray_slips_between_two_triangles() {
    let mut world = weightless();
    add_mesh(&mut world, &sheet(20, 0.7, |x, z| 0.1 * x + 0.2 * z));
    let target = |i: i32| DVec3::new(0.35 * f64::from(i % 30 - 15), 0.0, 0.35 * f64::from(i / 30 - 15));
    let rays: Vec<_> = (0..900).map(|i| Ray::new(target(i) + DVec3::Y * 30.0, Vec3::NEG_Y, 99.0)).collect();
    let batch = world.cast_rays(&rays, RayBatchOptions::default()).unwrap();
    world.tick();
    assert_eq!(batch.hits().unwrap().iter().flatten().count(), 900);
}

#[test]
fn bad_levels_are_refused_by_name() {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    let one = || Mesh::new(corners, [[0, 1, 2]]);
    let mut world = weightless();
    let field =
        world.add_geometry(Geometry::height_field(&HeightField::new([[0.0; 3]; 3], [1.0; 2])).unwrap()).unwrap();
    let level = Shape::new(field);
    let cube = world.cube();
    let ground = world.add(Body::fixed().with(level));
    let refusals = [
        (Geometry::mesh(&Mesh::new(corners, [[0, 1, 2], [0, 1, 7]])).err(), "triangle 1 is [0, 1, 7]"),
        (Geometry::mesh(&Mesh::new([[0.0; 3], [f32::NAN; 3], [1.0; 3]], [[0, 1, 2]])).err(), "vertex 1"),
        (Geometry::mesh(&Mesh::new(corners, [[0, 1, 1]])).err(), "area"),
        (Geometry::mesh(&Mesh::default()).err(), "no triangles"),
        (Geometry::mesh(&Mesh::new(corners, vec![[0, 1, 2]; Mesh::MAX_TRIANGLES + 1])).err(), "8388608"),
        (Geometry::mesh(&one().material_indices([1]).materials([TriangleMaterial::default()])).err(), "material 1"),
        (Geometry::mesh(&one().materials([TriangleMaterial::default().friction(-1.0)])).err(), "friction"),
        (Geometry::height_field(&HeightField::new([&[0.0; 3][..], &[0.0; 2]], [1.0; 2])).err(), "row 1 has 2"),
        (Geometry::height_field(&HeightField::new([[0.0; 3]], [1.0; 2])).err(), "2 by 2"),
        (Geometry::height_field(&HeightField::new([[0.0; 2]; 2], [1.0, 0.0])).err(), "cell"),
        (Geometry::convex_decomposition(&one(), 4).err(), "degenerate"),
        (world.add_body(Body::dynamic().with(level)).err(), "convex decomposition"),
        (world.edit(ground).set_body_type(BodyType::Dynamic).err(), "dynamic"),
        (world.add_shape(ground, level.sensor(true)).err(), "sensor"),
        (world.add_shape(ground, level.scale([1.0, 0.0, 1.0])).err(), "scale"),
        (world.add_shape(ground, cube.scale([2.0; 3])).err(), "scale"),
        (world.add_shape(ground, cube.one_way(Some(Vec3::ZERO))).err(), "one_way"),
        (world.set_heights(field, [2, 2], &[[1.0; 2]]).err(), "run past"),
        (world.set_heights(field, [0, 0], &[[1.0, f32::NAN]]).err(), "sample [1, 0]"),
        (world.queries().overlap_shape(field, Pose::default(), QueryFilter::default()).err(), "query"),
    ];
    for (error, words) in refusals {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{words}: {error:?}");
    }
    assert_eq!((world.shape_count(), down_at(&world, 0.1, 0.1).unwrap().distance), (1, 50.0));
}

/// The plate reaches 36 subtrees of the mesh, which are more than one invocation merges.
#[test]
fn a_wide_plate_on_a_fine_mesh_is_borne_at_its_corners() {
    let mut world = world_with(config());
    let ground = world.shape_of(Geometry::mesh(&flat(136, 0.05)).unwrap());
    world.add(Body::fixed().with(ground));
    let plate = world.shape_of(Geometry::cuboid([6.7, 0.2, 6.7]));
    world.add(Body::dynamic().at([0.0, 0.1, 0.0]).with(plate).stream_contacts(true));
    world.run(12);
    let [contact] = &world.contacts().collect::<Vec<_>>()[..] else { panic!("one normal makes one contact") };
    let weight = 6.7 * 0.2 * 6.7 * 1000.0 * G;
    assert_near(contact.points().iter().map(|point| point.force).sum::<f32>(), weight, 0.02 * f64::from(weight));
    assert_eq!(contact.points().len(), 4);
    for point in contact.points() {
        assert_close(point.position.abs(), [3.35, 0.0, 3.35], 0.01);
    }
}
