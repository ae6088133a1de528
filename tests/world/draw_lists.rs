//! Draw lists, against culling by brute force on the host.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use talus_physics::glam::dcamera::rh::proj::directx;
use talus_physics::glam::dcamera::rh::view::look_at_mat4;
use talus_physics::glam::{DMat4, DVec4};

use crate::support::*;

/// A box that comes this close to a plane may be listed or not.
const ROUNDING: f64 = 1e-3;

/// A `TalusInstance`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    position: Vec3,
    flags: u32,
    rotation: [f32; 4],
    scale: Vec3,
    body: u32,
    previous_position: Vec3,
    reserved: u32,
    previous_rotation: [f32; 4],
    user_data: u64,
    body_user_data: u64,
}

fn update(world: &mut World, lists: &mut DrawLists, origin: DVec3, frusta: &[Frustum]) -> bool {
    let mut encoder = world.device().create_command_encoder(&Default::default());
    let is_new = world.update_draw_lists(&mut encoder, lists, origin, frusta).unwrap();
    world.queue().submit([encoder.finish()]);
    is_new
}

fn instances(lists: &DrawLists) -> Vec<Instance> {
    read_back(lists.instances().unwrap())
}

/// The mesh that each shape slot is listed under for a frustum.
fn listed(lists: &DrawLists, frustum: usize) -> BTreeMap<u32, u32> {
    let mut meshes = BTreeMap::new();
    let Some(first) = lists.lists(frustum).next() else { return meshes };
    let (arguments, entries) = (read_back::<u32>(first.arguments), read_back::<u32>(first.entries.buffer()));
    for list in lists.lists(frustum) {
        let count = arguments[list.arguments_offset as usize / 4 + 1] as usize;
        assert!(4 * count as u64 <= list.entries.size());
        for &slot in &entries[list.entries.offset() as usize / 4..][..count] {
            assert!(meshes.insert(slot, list.mesh).is_none(), "shape {slot} is listed twice");
        }
    }
    meshes
}

/// How far the box round a shape reaches past the plane of a clip space that comes closest to culling it.
fn reach_into(world: &World, shape: ShapeRef<'_>, world_to_clip: DMat4) -> f64 {
    let bounds = world.geometry(shape.geometry()).unwrap().bounds();
    let pose = shape.world_pose().unwrap();
    let corners = (0..8).map(|corner: u32| {
        let is_high = talus_physics::glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        pose.transform_point(DVec3::select(is_high, bounds.max, bounds.min).as_vec3() * shape.scale())
    });
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
    let reach = |plane: DVec4| {
        let furthest = corners.clone().map(|corner| plane.dot(corner.extend(1.0))).fold(f64::MIN, f64::max);
        furthest / plane.truncate().length()
    };
    [w - x, w + x, w - y, w + y, w - z, z].map(reach).into_iter().fold(f64::MAX, f64::min)
}

/// Tags that are 256 apart contend for one of the kernel's counters, and the tag 9 is not drawn.
fn mesh_of(shape: ShapeRef<'_>) -> Option<u32> {
    Some(shape.material_tag()).filter(|&tag| tag != 9)
}

/// Updates the lists with three cameras, and checks every shape. Returns how many were seen, and how many culled.
fn check(world: &mut World, lists: &mut DrawLists, center: DVec3, rng: &mut fastrand::Rng) -> [usize; 2] {
    let eye = center + DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 12.0;
    let view = look_at_mat4(eye, center, DVec3::Y);
    let cameras = [
        directx::perspective(0.8, 1.5, 2.0, 15.0) * view,
        directx::perspective_infinite_reverse(0.5, 1.0, 0.1) * view,
        directx::orthographic(-3.0, 5.0, -4.0, 2.0, 1.0, 20.0) * view,
    ];
    update(world, lists, eye, &cameras.map(Frustum::new));
    let instances = instances(lists);
    let mut totals = [0; 2];
    for (frustum, camera) in cameras.into_iter().enumerate() {
        let mut listed = listed(lists, frustum);
        for shape in world.shapes() {
            let body = world.body(shape.body()).unwrap();
            let found = listed.remove(&shape.id().index());
            let reach = reach_into(world, shape, camera);
            if !body.is_enabled() || reach < -ROUNDING {
                assert_eq!(found, None, "{shape:?}");
                totals[1] += 1;
            } else if reach > ROUNDING {
                assert_eq!(found, mesh_of(shape), "{shape:?}");
            }
            if found.is_some() {
                let instance = instances[shape.id().index() as usize];
                let pose = shape.world_pose().unwrap();
                assert_close(instance.position, (pose.position - eye).into(), 1e-4);
                assert!(Quat::from_array(instance.rotation).dot(pose.rotation).abs() > 1.0 - 1e-5);
                assert_eq!((instance.scale, instance.body), (shape.scale(), body.id().index()));
                assert_eq!((instance.user_data, instance.body_user_data), (shape.user_data(), body.user_data()));
                totals[0] += 1;
            }
        }
        assert!(listed.is_empty(), "shapes that are gone are listed: {listed:?}");
    }
    totals
}

#[test]
fn lists_match_brute_force_through_growth_edits_removal_and_rollback() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut world = world_with(minimal().with_gravity(Vec3::ZERO).with_rollback_ticks(4));
    let center = DVec3::new(1e6, 0.0, -1e6);
    let kinds = assortment(&mut world, 1.0);
    let slope = HeightField::new([[0.0, 1.0], [0.5, 2.0]], [2.0; 2]);
    let slope = world.shape_of(Geometry::height_field(&slope).unwrap());
    world.add(Body::fixed().at(center).with(slope.scale([2.0, -1.0, 0.5]).mask(0)));
    let mut lists = DrawLists::by_mesh(|shape, _| mesh_of(shape));
    let mut totals = [0; 2];

    for round in 0..16 {
        let point = |rng: &mut fastrand::Rng| Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        for _ in 0..60 {
            let mut body = Body::dynamic().at(center + point(&mut rng).as_dvec3() * 10.0).user_data(rng.u64(..));
            for _ in 0..rng.u32(1..3) {
                let shape = kinds[rng.usize(..kinds.len())].at(point(&mut rng)).rotation(random_rotation(&mut rng));
                let tag = [0, 1, 2, 9, 256, 257, 512][rng.usize(..7)];
                body = body.with(shape.material_tag(tag).user_data(rng.u64(..)).mask(0));
            }
            world.add(body.velocity(point(&mut rng) * 20.0).angular_velocity(point(&mut rng) * 9.0));
        }
        let bodies: Vec<_> = world.bodies().skip(1).map(BodyRef::id).collect();
        for id in rng.choose_multiple(bodies, 30) {
            let shape = world.get(id).shapes().next().unwrap();
            match rng.u32(..6) {
                0 => world.edit(id).set_enabled(rng.bool()),
                1 => world.edit(id).set_user_data(rng.u64(..)),
                2 => world.shape_mut(shape).unwrap().set_material_tag(rng.u32(..4)),
                3 => world.shape_mut(shape).unwrap().set_position(point(&mut rng)).unwrap(),
                _ => world.remove_body(id).unwrap(),
            }
        }
        world.run(1);
        let [seen, culled] = check(&mut world, &mut lists, center, &mut rng);
        totals = [totals[0] + seen, totals[1] + culled];
        if round % 5 == 4 {
            world.rollback(world.finished_tick() - 2).unwrap();
            world.run(1);
            check(&mut world, &mut lists, center, &mut rng);
        }
    }
    assert!(totals[0] > 2000 && totals[1] > 2000, "{totals:?} were seen and culled");
}

#[test]
fn lists_follow_a_restored_snapshot_and_another_world() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut lists = DrawLists::by_mesh(|shape, _| mesh_of(shape));
    for cubes in [300, 5] {
        let mut world = weightless();
        world.add_cube([0.0; 3]);
        world.run(1);
        let snapshot = world.snapshot().unwrap();
        let cube = world.cube().material_tag(1);
        world.add_bodies((0..cubes).map(|index| Body::fixed().at([f64::from(index), 2.0, 0.0]).with(cube))).unwrap();
        world.run(1);
        assert!(check(&mut world, &mut lists, DVec3::ZERO, &mut rng)[0] > 2);
        world.restore(&snapshot).unwrap();
        world.run(1);
        check(&mut world, &mut lists, DVec3::ZERO, &mut rng);
    }
}

#[test]
fn an_instance_has_its_last_pose_from_the_last_origin_and_a_new_shape_has_not_moved() {
    let mut world = weightless();
    let cube = world.cube();
    let mover = world.add(Body::dynamic().velocity([60.0, 0.0, 0.0]).angular_velocity([0.0, 6.0, 0.0]).with(cube));
    let mut lists = DrawLists::by_geometry();
    world.run(1);
    assert!(update(&mut world, &mut lists, DVec3::ZERO, &[]));
    let first = instances(&lists)[0];
    world.run(1);
    assert!(!update(&mut world, &mut lists, DVec3::Y, &[]));
    let second = instances(&lists)[0];
    assert_close(second.position, [2.0, -1.0, 0.0], 1e-4);
    assert_eq!((second.previous_position, second.previous_rotation), (first.position, first.rotation));
    assert_ne!(second.rotation, first.rotation);

    // The buffers grow.
    world.add_bodies((1..40).map(|index| Body::fixed().at([0.0, 0.0, 5.0 * f64::from(index)]).with(cube))).unwrap();
    world.run(1);
    assert!(update(&mut world, &mut lists, DVec3::Y, &[]));
    assert_eq!(instances(&lists)[0].previous_position, second.position);

    // Another shape takes the slot between two updates.
    world.remove_body(mover).unwrap();
    world.run(1);
    let heir = world.add(Body::fixed().at([9.0, 9.0, 9.0]).with(cube));
    assert_eq!(world.get(heir).shapes().next().unwrap().index(), 0);
    world.run(1);
    update(&mut world, &mut lists, 3.0 * DVec3::Y, &[]);
    assert_close(instances(&lists)[0].position, [9.0, 6.0, 9.0], 1e-5);
    assert_close(instances(&lists)[0].previous_position, [9.0, 8.0, 9.0], 1e-5);
}

#[test]
fn the_host_looks_at_no_shape_while_bodies_only_move() {
    let mut world = grounded(config().with_mirror(false));
    let cube = world.cube();
    let falling = |index: u32| Body::dynamic().at([2.0 * f64::from(index), 9.0, 0.0]).with(cube);
    let ids = world.add_bodies((0..2000).map(falling)).unwrap();
    let looks = Arc::new(AtomicU32::new(0));
    let counter = looks.clone();
    let mut lists = DrawLists::by_mesh(move |_, body| {
        counter.fetch_add(1, Ordering::Relaxed);
        Some(body.id.index() % 10)
    });
    let mut looks_in_a_frame = |world: &mut World| {
        world.step().unwrap();
        update(world, &mut lists, DVec3::ZERO, &[Frustum::EVERYTHING]);
        assert_eq!((lists.lists(0).count(), listed(&lists, 0).len()), (10, world.shape_count()));
        looks.swap(0, Ordering::Relaxed)
    };
    assert_eq!([(); 3].map(|()| looks_in_a_frame(&mut world)), [2001, 0, 0]);
    world.remove_body(ids[1000]).unwrap();
    assert_eq!(looks_in_a_frame(&mut world), 255);
}

#[test]
fn arguments_name_the_users_mesh_and_a_margin_keeps_a_larger_one_in_view() {
    let mut world = weightless();
    let (cube, ball) = (world.cube(), world.ball());
    world.add(Body::fixed().at([-1.0, 0.0, 0.0]).with(cube).with(ball).with(ball.sensor(true)));
    world.run(1);
    let mut lists = DrawLists::by_geometry();
    lists.set_mesh(0, 6..42, -3).unwrap();
    lists.set_mesh(1, 50..80, 24).unwrap();
    lists.set_margin(1, 0.6).unwrap();
    let mut planes = [DVec4::ZERO; 6];
    planes[3] = DVec4::X * 7.0;
    update(&mut world, &mut lists, DVec3::ZERO, &[Frustum::from_planes(planes), Frustum::EVERYTHING]);
    let arguments = read_back::<i32>(lists.lists(0).next().unwrap().arguments);
    assert_eq!(
        arguments[..20],
        [[36, 0, 6, -3, 0], [30, 1, 50, 24, 0], [36, 1, 6, -3, 0], [30, 1, 50, 24, 0]].concat()
    );
    assert_eq!(lists.lists(2).count(), 0);
}

#[test]
fn raised_ground_comes_into_view() {
    let mut world = weightless();
    let ground =
        world.add_geometry(Geometry::height_field(&HeightField::new([[0.0; 2]; 2], [1.0; 2])).unwrap()).unwrap();
    world.add(Body::fixed().with(Shape::new(ground)));
    let above_five = [Frustum::from_planes([DVec4::new(0.0, 1.0, 0.0, -5.0); 6])];
    let mut lists = DrawLists::by_geometry();
    for (height, expected) in [(1.0, 0), (6.0, 1)] {
        world.set_heights(ground, [0, 0], &[[height]]).unwrap();
        world.run(1);
        update(&mut world, &mut lists, DVec3::ZERO, &above_five);
        assert_eq!(listed(&lists, 0).len(), expected);
    }
}

#[test]
fn a_frustum_can_keep_to_one_world_of_a_batch_and_a_breakable_is_listed_as_its_pieces() {
    let mut batch = world_with(config().with_worlds(3));
    for index in 0..3 {
        batch.in_world(index).unwrap().add_cube([0.0; 3]);
    }
    batch.run(1);
    let mut lists = DrawLists::by_geometry();
    update(&mut batch, &mut lists, DVec3::ZERO, &[Frustum::EVERYTHING.in_world(1), Frustum::EVERYTHING]);
    assert_eq!((listed(&lists, 0).into_keys().collect(), listed(&lists, 1).len()), (vec![1], 3));

    let mut world = weightless();
    let fracture = Fracture::voronoi(&Geometry::cuboid([1.0; 3]), &Voronoi::new(5)).unwrap();
    let outline = Shape::new(world.add_fracture(fracture).unwrap());
    let whole = world.add(Body::dynamic().with(outline).breakable(Breakable::new(1e6)));
    world.run(1);
    update(&mut world, &mut lists, DVec3::ZERO, &[Frustum::EVERYTHING]);
    let instances = instances(&lists);
    let bodies: Vec<_> = listed(&lists, 0).into_keys().map(|slot| instances[slot as usize].body).collect();
    assert_eq!(bodies, world.get(whole).pieces().map(BodyId::index).collect::<Vec<_>>());
}

#[test]
fn bad_input_is_refused_by_name_and_the_lists_stay_as_they_were() {
    let mut world = weightless();
    let cube = world.add_cube([0.0; 3]);
    world.run(1);
    let mut lists = DrawLists::by_mesh(|shape, _| Some(shape.material_tag()));
    update(&mut world, &mut lists, DVec3::ZERO, &[Frustum::EVERYTHING]);
    let mut refusal = |world: &mut World, frusta: &[Frustum]| {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.update_draw_lists(&mut encoder, &mut lists, DVec3::ZERO, frusta).unwrap_err().to_string()
    };
    assert!(refusal(&mut world, &[Frustum::new(DMat4::NAN)]).contains("frustum"));
    assert!(refusal(&mut world, &[Frustum::EVERYTHING; 65]).contains("frusta"));
    assert!(refusal(&mut world, &[Frustum::EVERYTHING.in_world(1)]).contains("world"));
    let shape = world.get(cube).shapes().next().unwrap();
    world.shape_mut(shape).unwrap().set_material_tag(u32::MAX);
    assert!(refusal(&mut world, &[]).contains("mesh number"));
    assert!(lists.set_mesh(DrawLists::MAX_MESHES, 0..3, 0).is_err() && lists.set_margin(0, f32::NAN).is_err());
    assert_eq!(listed(&lists, 0), [(0, 0)].into());
}
