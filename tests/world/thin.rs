//! Needles, splinters and discs: shapes that are thinner than one tick's fall, or than the way that their edges swing.

use crate::support::*;
use crate::terrain::*;

/// Within this, shapes count as touching.
const SLOP: f64 = 0.005;

const SPLINTER: [[f32; 3]; 4] = [[-0.15, 0.0, 0.0], [0.15, 0.0, 0.0], [0.02, 0.01, 0.03], [0.0, -0.005, 0.03]];

/// A world with a floor at y = 0. A mesh has its edges close enough together that many bodies land across one.
fn on_floor(config: WorldConfig, is_mesh: bool) -> World {
    let mut world = world_with(config);
    if is_mesh {
        add_mesh(&mut world, &flat(60, 0.7));
    } else {
        world.add_floor();
    }
    world
}

/// It meets the floor, and no other shape of the test.
fn lone(shape: Shape) -> Shape {
    shape.category(2).mask(1)
}

fn corners_of_box(size: [f32; 3]) -> Vec<Vec3> {
    let sign = |corner: u32, bit: u32| if corner & bit == 0 { -0.5 } else { 0.5 };
    (0..8).map(|corner| Vec3::from(size) * Vec3::new(sign(corner, 1), sign(corner, 2), sign(corner, 4))).collect()
}

fn lowest_of(body: Seen<'_>, corners: &[Vec3]) -> f64 {
    corners.iter().map(|&corner| body.pose().unwrap().transform_point(corner).y).fold(f64::MAX, f64::min)
}

fn center_of(body: Seen<'_>) -> DVec3 {
    body.pose().unwrap().transform_point(body.mass_properties().center)
}

fn dropped(rng: &mut fastrand::Rng) -> Body {
    Body::dynamic().at([10.0 * rng.f64(), 1.1 + 0.3 * rng.f64(), 10.0 * rng.f64()]).rotation(random_rotation(rng))
}

#[test]
fn needles_and_splinters_fall_asleep_on_the_floor_and_not_in_it() {
    for is_mesh in [false, true] {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut world = on_floor(sleepy(), is_mesh);
        let mut kinds = Vec::new();
        for size in [[2.0, 0.001, 0.001], [0.5, 0.001, 0.001], [0.05, 0.001, 0.001], [0.5, 0.001, 0.3]] {
            kinds.push((Geometry::cuboid(size), corners_of_box(size)));
        }
        for stretch in [Vec3::ONE, Vec3::new(1.0, 0.2, 0.13)] {
            let corners = SPLINTER.map(|corner| Vec3::from(corner) * stretch);
            kinds.push((Geometry::convex_hull(corners).unwrap(), corners.into()));
        }
        let mut bodies = Vec::new();
        for (geometry, corners) in &kinds {
            let shape = lone(world.shape_of(geometry.clone()));
            bodies.extend((0..16).map(|_| (world.add(dropped(&mut rng).with(shape)), corners)));
        }
        world.run(240);
        for (id, corners) in bodies {
            let body = world.get(id);
            assert!(body.is_asleep(), "{body:?} with the corners {corners:?}");
            // A resting contact sinks by g / ω², which is 0.07 mm, and by a few times that on a light corner.
            assert_near(lowest_of(body, corners), 0.0, 0.0005);
        }
    }
}

#[test]
fn a_splinter_rests_wherever_the_edges_of_a_mesh_cut_it() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut world = on_floor(sleepy(), true);
    let corners = [[-0.15, 0.0, 0.0], [0.15, 0.0, 0.0], [0.02, 0.0, 0.004], [0.0, 0.003, 0.002]];
    let splinter = lone(world.shape_of(Geometry::convex_hull(corners).unwrap()));
    // Each lies on its widest face, beside a vertex of the mesh, where several edges cross it.
    let beside_a_vertex = |_| {
        let place = [0.2 * rng.f64() - 0.1, 0.0, 0.2 * rng.f64() - 0.1];
        Body::dynamic().at(place).rotation(Quat::from_rotation_y(6.3 * rng.f32())).with(splinter)
    };
    let ids = world.add_bodies((0..200).map(beside_a_vertex)).unwrap();
    world.run(90);
    let awake = ids.iter().filter(|&&id| !world.get(id).is_asleep()).count();
    assert_eq!(awake, 0);
}

#[test]
fn round_needles_topple_and_then_at_most_roll() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut world = on_floor(sleepy(), false);
    let mut ids = Vec::new();
    for geometry in [Geometry::cylinder(0.0005, 1.0), Geometry::capsule(-0.5 * Vec3::Y, 0.5 * Vec3::Y, 0.0005)] {
        let shape = lone(world.shape_of(geometry));
        ids.extend((0..30).map(|_| world.add(dropped(&mut rng).with(shape))));
    }
    world.run(150);
    for body in ids.into_iter().map(|id| world.get(id)) {
        assert_near(body.position().y, 0.0005, 0.0003);
        assert_near((body.rotation() * Vec3::Y).y, 0.0, 0.001);
        assert_near(body.velocity().length(), 0.0005 * body.angular_velocity().length(), 0.002);
    }
}

#[test]
fn no_thin_body_stands_still_while_it_reports_a_speed() {
    let floor_types = [BodyType::Static, BodyType::Kinematic];
    // Whether a body of two shapes gets stuck depends on how it lands, so each floor gets several throws.
    for (floor_type, seed) in floor_types.into_iter().flat_map(|floor| [5, 11, 28].map(|seed| (floor, seed))) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut world = world_with(config());
        let slab = world.shape_of(Geometry::cuboid([60.0, 1.0, 60.0]));
        world.add(Body::new(floor_type).at([0.0, -0.5, 0.0]).with(slab));
        let splinter = lone(world.shape_of(Geometry::convex_hull(SPLINTER).unwrap()));
        let [shaft, head] =
            [[0.2, 0.001, 0.001], [0.001, 0.003, 0.003]].map(|size| lone(world.shape_of(Geometry::cuboid(size))));
        let mut ids = Vec::new();
        for _ in 0..24 {
            ids.push(world.add(dropped(&mut rng).with(splinter)));
            ids.push(world.add(dropped(&mut rng).with(shaft)));
            ids.push(world.add(dropped(&mut rng).with(shaft).with(head.at([0.1, 0.0, 0.0]))));
        }
        // A body that is taken back keeps its velocity for one tick, in which its contacts deal the blow.
        let mut stalled_ticks = vec![0; ids.len()];
        for _ in 0..90 {
            let before: Vec<_> = ids.iter().map(|&id| world.get(id).pose().unwrap()).collect();
            world.tick();
            for (index, body) in ids.iter().map(|&id| world.get(id)).enumerate() {
                let has_moved = body.position().distance(before[index].position) > 1e-6
                    || !body.rotation().abs_diff_eq(before[index].rotation, 1e-6);
                let has_speed = body.velocity().length() > 0.05 || body.angular_velocity().length() > 1.0;
                stalled_ticks[index] = if has_speed && !has_moved { stalled_ticks[index] + 1 } else { 0 };
                assert!(stalled_ticks[index] < 2, "{body:?} is frozen on a {floor_type:?} floor");
                assert!(center_of(body).y > -SLOP, "{body:?} is under a {floor_type:?} floor");
            }
        }
    }
}

#[test]
fn a_rod_that_is_driven_through_a_mesh_at_a_slant_is_pushed_out() {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut world = on_floor(config().with_gravity(Vec3::ZERO), true);
    let size = [1.5, 0.05, 0.05];
    let rod = lone(world.shape_of(Geometry::cuboid(size)));
    let mut ids = Vec::new();
    for _ in 0..40 {
        let rotation = Quat::from_rotation_y(6.3 * rng.f32()) * Quat::from_rotation_z(0.3 + 0.6 * rng.f32());
        ids.push(world.add(Body::dynamic().at([9.0 * rng.f64(), 0.05, 9.0 * rng.f64()]).rotation(rotation).with(rod)));
    }
    world.run(60);
    for body in ids.into_iter().map(|id| world.get(id)) {
        assert!(lowest_of(body, &corners_of_box(size)) > -SLOP, "{body:?}");
    }
}

const DISC_RADIUS: f32 = 0.25;
const DISC_HEIGHT: f32 = 0.03;

/// How far a disc's lowest point is under its centre.
fn depth_under_center(rotation: Quat) -> f64 {
    let cosine = f64::from((rotation * Vec3::Y).y.abs().min(1.0));
    f64::from(DISC_RADIUS) * (1.0 - cosine * cosine).sqrt() + 0.5 * f64::from(DISC_HEIGHT) * cosine
}

#[test]
fn a_wobbling_disc_does_not_dip_wherever_the_edges_of_a_mesh_cut_its_rim() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut world = on_floor(config(), true);
    let disc = lone(world.shape_of(Geometry::cylinder(DISC_RADIUS, DISC_HEIGHT)));
    // The lowest point of each goes about a sixth of the way round the rim in a tick.
    let wobbling = |_| {
        let heading = Quat::from_rotation_y(6.3 * rng.f32());
        let rotation = heading * Quat::from_rotation_x(0.12);
        let body = Body::dynamic().at([rng.f64(), depth_under_center(rotation), rng.f64()]).rotation(rotation);
        body.angular_velocity(heading * Vec3::new(1.0, 22.0, -6.0)).with(disc)
    };
    let ids = world.add_bodies((0..200).map(wobbling)).unwrap();
    world.tick();
    for body in ids.iter().map(|&id| world.get(id)) {
        let lowest = body.position().y - depth_under_center(body.rotation());
        assert!(lowest > -SLOP, "{body:?} is at {lowest}");
    }
}

#[test]
fn a_spinning_tilted_disc_does_not_dip_into_the_floor() {
    for is_mesh in [false, true] {
        let mut world = on_floor(config(), is_mesh);
        let disc = lone(world.shape_of(Geometry::cylinder(DISC_RADIUS, DISC_HEIGHT)));
        let mut ids = Vec::new();
        for degrees in [80.0_f32, 60.0, 30.0] {
            for spin in [8.0, 20.0, 40.0] {
                let rotation = Quat::from_rotation_x(degrees.to_radians());
                let body = Body::dynamic().at([0.0, depth_under_center(rotation), 0.0]).rotation(rotation);
                ids.push(world.add(body.angular_velocity([0.0, spin, 0.0]).with(disc)));
            }
        }
        for tick in 0..300 {
            world.tick();
            for body in ids.iter().map(|&id| world.get(id)) {
                let lowest = body.position().y - depth_under_center(body.rotation());
                assert!(lowest > -SLOP, "{body:?} is at {lowest} in tick {tick}");
            }
        }
    }
}

#[test]
fn a_thin_body_that_lands_on_ice_keeps_its_speed_along_it() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut world = on_floor(config(), false);
    let sizes = [[0.6, 0.002, 0.4], [1.0, 0.001, 0.001], [0.3, 0.01, 0.2]];
    let shapes = sizes.map(|size| lone(world.shape_of(Geometry::cuboid(size))).friction(0.0));
    let ids =
        world.add_bodies((0..60).map(|i| dropped(&mut rng).velocity([20.0, -3.0, 0.0]).with(shapes[i % 3]))).unwrap();
    world.run(90);
    let speeds: Vec<_> = ids.iter().map(|&id| world.get(id).velocity().x).collect();
    assert!(speeds.iter().all(|speed| (speed - 20.0).abs() < 0.2), "{speeds:.1?}");
}
