//! Flush static shapes act as one surface, and real edges still act as edges.

use crate::support::*;
use crate::terrain::*;

/// The riders travel along x, each in a lane of this width.
const LANE: f32 = 2.0;
const LANES: usize = 10;
const WIDTH: f32 = LANE * LANES as f32;

/// A frictionless shape of each kind, a thin plate, a box that is turned and a wheel, each with its rotation and the
/// height of its origin at rest.
fn riders(world: &mut World) -> [(Shape, Quat, f32); LANES] {
    let upright = Quat::IDENTITY;
    let riders = [
        (Geometry::sphere(0.25), upright, 0.25),
        (Geometry::cuboid([0.5; 3]), upright, 0.25),
        (Geometry::cuboid([0.5; 3]), Quat::from_rotation_y(0.5), 0.25),
        (Geometry::cuboid([0.5, 0.02, 0.5]), upright, 0.01),
        (Geometry::cuboid([0.4; 3]).rounded(0.05), upright, 0.25),
        (prism(0.25, 0.5, 7), upright, 0.25),
        (Geometry::capsule([-0.3, 0.0, 0.0], [0.3, 0.0, 0.0], 0.2), upright, 0.2),
        (Geometry::cylinder(0.3, 0.4), upright, 0.2),
        (Geometry::cylinder(0.3, 0.4), Quat::from_rotation_x(std::f32::consts::FRAC_PI_2), 0.3),
        (prism(0.3, 0.2, 40), upright, 0.1),
    ];
    riders.map(|(geometry, rotation, height)| (world.shape_of(geometry).friction(0.0), rotation, height))
}

fn middle_of_lane(lane: usize) -> f32 {
    LANE * (lane as f32 + 0.5) - 0.5 * WIDTH
}

/// Puts the riders at rest on the plane through `origin` that is level after `tilt`.
fn add_riders(world: &mut World, origin: Vec3, tilt: Quat) -> Vec<BodyId> {
    let mut ids = Vec::new();
    for (lane, (shape, rotation, height)) in riders(world).into_iter().enumerate() {
        let at = origin + tilt * Vec3::new(0.0, height, middle_of_lane(lane));
        ids.push(world.add(Body::dynamic().at(at.as_dvec3()).rotation(tilt * rotation).with(shape)));
    }
    ids
}

/// An outline in x and y, drawn out across all the lanes.
fn slab(outline: &[[f32; 2]]) -> Geometry {
    let points = outline.iter().flat_map(|&[x, y]| [-0.5, 0.5].map(|side| Vec3::new(x, y, side * WIDTH)));
    Geometry::convex_hull(points).unwrap()
}

/// Nothing pushes along a frictionless plane, so each rider has to keep its velocity. The bound is 1% of the speed, plus
/// 2 cm/s for the contact springs, which settle anew on each tile.
#[track_caller]
fn assert_smooth_ride(world: &mut World, riders: &[BodyId], velocity: Vec3, ticks: u32, floor: &str) {
    for &id in riders {
        world.edit(id).set_velocity(velocity).unwrap();
    }
    let mut errors = vec![0.0_f32; riders.len()];
    for _ in 0..ticks {
        world.tick();
        for (error, &id) in errors.iter_mut().zip(riders) {
            *error = error.max(world.get(id).velocity().distance(velocity));
        }
    }
    let bound = 0.02 + 0.01 * velocity.length();
    assert!(errors.iter().all(|&error| error < bound), "on {floor} at {velocity}: {errors:.3?}");
}

/// Tiles a metre long with their tops at y = 0, from x = -1 on.
fn tiles(world: &mut World, kind: &str) -> Vec<Shape> {
    let block = [[-0.5, 0.0], [0.5, 0.0], [0.5, -1.0], [-0.5, -1.0]];
    let of_box = world.shape_of(Geometry::cuboid([1.0, 1.0, WIDTH]));
    let of_hull = world.shape_of(slab(&block));
    let undercut = world.shape_of(slab(&[[-0.5, 0.0], [0.5, 0.0], [0.0, -0.3]]));
    let overlapping = world.shape_of(Geometry::cuboid([1.3, 0.8, WIDTH]).rounded(0.1));
    let disc = world.shape_of(Geometry::cylinder(1.5, 1.0));
    let strip = mesh_shape(world, &extruded(&[[-0.5, 0.0], [0.5, 0.0]], WIDTH));
    let mut shapes = Vec::new();
    for i in 0..8 {
        let x = i as f32 - 0.5;
        let in_turn = ["boxes", "meshes", "hulls", "discs"];
        match if kind == "all kinds in turn" { in_turn[i % 4] } else { kind } {
            "boxes" => shapes.push(of_box.at([x, -0.5, 0.0])),
            "hulls" => shapes.push(of_hull.at([x, 0.0, 0.0])),
            "undercut hulls" => shapes.push(undercut.at([x, 0.0, 0.0])),
            "rounded boxes" => shapes.push(overlapping.at([x, -0.5, 0.0])),
            "meshes" => shapes.push(strip.at([x, 0.0, 0.0])),
            "discs" => shapes.extend((0..LANES).map(|lane| disc.at([x, -0.5, middle_of_lane(lane) + 0.3]))),
            _ => unreachable!(),
        }
    }
    shapes
}

#[test]
fn no_shape_feels_a_seam_between_flush_shapes_of_any_kind() {
    for floor in ["boxes", "hulls", "undercut hulls", "rounded boxes", "meshes", "discs", "all kinds in turn"] {
        for (is_one_body, velocity, ticks) in [(true, [1.5, 0.0, 0.2], 50), (false, [12.0, 0.0, 0.5], 25)] {
            let mut world = world_with(config());
            let shapes = tiles(&mut world, floor);
            if is_one_body {
                world.add(shapes.into_iter().fold(Body::fixed(), Body::with));
            } else {
                world.add_bodies(shapes.into_iter().map(|shape| Body::fixed().with(shape))).unwrap();
            }
            // The ball and the wheel rest within the margin of the next tile, where a stale contact would throw them.
            let riders = add_riders(&mut world, Vec3::X * -0.07, Quat::IDENTITY);
            world.run(10);
            assert_smooth_ride(&mut world, &riders, velocity.into(), ticks, floor);
        }
    }
}

#[test]
fn no_shape_that_lands_near_a_seam_is_thrown_or_slowed() {
    for floor in ["boxes", "hulls", "meshes", "all kinds in turn"] {
        let mut world = world_with(config());
        let shapes = tiles(&mut world, floor);
        world.add_bodies(shapes.into_iter().map(|shape| Body::fixed().with(shape))).unwrap();
        let mut rng = fastrand::Rng::with_seed(3);
        let mut landings = Vec::new();
        for (lane, (shape, rotation, height)) in riders(&mut world).into_iter().enumerate() {
            for _ in 0..40 {
                let at = Vec3::new(rng.f32(), height + 0.1 + 0.1 * rng.f32(), middle_of_lane(lane));
                let velocity = Vec3::new(1.0 + 9.0 * rng.f32(), -1.0 - 5.0 * rng.f32(), 0.0);
                let body = Body::dynamic().at(at.as_dvec3()).rotation(rotation).velocity(velocity);
                landings.push((lane, world.add(body.with(shape.category(2).mask(1))), velocity.x));
            }
        }
        world.run(20);
        // A frictionless floor takes nothing from the speed along it.
        let mut faults = Vec::new();
        for (lane, id, speed) in landings {
            let velocity = world.get(id).velocity();
            if (velocity.x - speed).abs() > 0.02 * speed + 0.1 {
                faults.push((lane, speed, velocity.x));
            }
        }
        assert!(faults.is_empty(), "on {floor}: {faults:.2?}");
    }
}

#[test]
fn no_shape_feels_a_seam_in_rails_of_capsules_or_cylinders() {
    let along_x = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    for rail in ["capsules", "cylinders"] {
        let mut world = world_with(config());
        let length = world.shape_of(match rail {
            "capsules" => Geometry::capsule([0.0, -0.5, 0.0], [0.0, 0.5, 0.0], 0.05),
            _ => Geometry::cylinder(0.05, 1.0),
        });
        // The first two are the ball and the box, which both fit a track of this gauge.
        let all = riders(&mut world);
        let mut ids = Vec::new();
        for (z, shape, height) in [(0.0, all[0].0, (0.3_f32.powi(2) - 0.15_f32.powi(2)).sqrt()), (2.0, all[1].0, 0.3)] {
            for (x, side) in (0..8).flat_map(|x| [(x, -0.15), (x, 0.15)]) {
                world.add(Body::fixed().at([f64::from(x), 0.0, z + side]).rotation(along_x).with(length));
            }
            ids.push(world.add(Body::dynamic().at([0.0, height.into(), z]).with(shape)));
        }
        world.run(10);
        assert_smooth_ride(&mut world, &ids, Vec3::X * 5.0, 60, rail);
    }
}

/// Frictionless riders that slide from one plane onto another. Each is a hull or a mesh of its own. Returns how fast the
/// slowest goes in the end, as a part of its speed at the start.
fn speed_kept(outline: [[f32; 2]; 3], is_mesh: bool) -> f32 {
    // Gravity is there to sink the riders into the first plane, and is square to it, so it does no work there.
    let start = Vec3::new(outline[0][0], outline[0][1], 0.0);
    let along = -start.normalize();
    let tilt = Quat::from_rotation_arc(Vec3::X, along);
    let mut world = world_with(config().with_gravity(tilt * Vec3::NEG_Y * G));
    for [from, to] in [[outline[0], outline[1]], [outline[1], outline[2]]] {
        let shape = match is_mesh {
            true => mesh_shape(&mut world, &extruded(&[from, to], WIDTH)),
            false => world.shape_of(slab(&[from, to, [to[0], -3.0], [from[0], -3.0]])),
        };
        world.add(Body::fixed().with(shape));
    }
    let riders = add_riders(&mut world, -1.03 * along, tilt);
    world.run(10);
    for &id in &riders {
        world.edit(id).set_velocity(6.0 * along).unwrap();
    }
    world.run(16);
    riders.iter().map(|&id| world.get(id).velocity().dot(along) / 6.0).fold(f32::MAX, f32::min)
}

#[test]
fn nothing_catches_on_the_landing_at_the_top_of_a_ramp() {
    for is_mesh in [false, true] {
        let kept = speed_kept([[-4.0, -1.5], [0.0, 0.0], [4.0, 0.0]], is_mesh);
        assert!(kept > 0.99, "{kept}, as a mesh: {is_mesh}");
    }
}

#[test]
fn nothing_catches_on_the_lip_at_the_foot_of_a_ramp() {
    // A plastic turn by 10 degrees keeps cos² of the speed along x, which is 97%. Gravity takes 3% more on the way up.
    for is_mesh in [false, true] {
        let kept = speed_kept([[-4.0, 0.0], [0.0, 0.0], [4.0, 0.705]], is_mesh);
        assert!(kept > 0.92, "{kept}, as a mesh: {is_mesh}");
    }
}

#[test]
fn a_real_step_of_a_centimetre_stops_a_box_and_throws_a_ball() {
    let mut world = grounded(config());
    let step = world.shape_of(slab(&[[1.0, 0.01], [5.0, 0.01], [5.0, -1.0], [1.0, -1.0]]));
    world.add(Body::fixed().with(step));
    let ids = add_riders(&mut world, Vec3::ZERO, Quat::IDENTITY);
    let ball = ids[0];
    let plate = ids[3];
    world.run(10);
    for id in [ball, plate] {
        world.edit(id).set_velocity([3.0, 0.0, 0.0]).unwrap();
    }
    let rises = world.sample(25, |world| world.get(ball).velocity().y);
    // The edge meets the ball 16 degrees from straight down, so a plastic blow gives it 3 sin 16° cos 16° = 0.8 m/s.
    // A speculative contact takes its normal up to a margin earlier, at 27 degrees, which gives 1.2 m/s.
    let rise = rises.into_iter().fold(0.0, f32::max);
    assert!((0.75..1.25).contains(&rise), "{rise}");
    assert_near(world.get(plate).position().x, 0.75, 0.01);
}

#[test]
fn a_ball_rolls_off_a_real_edge_and_rests_in_a_groove() {
    let mut world = world_with(config());
    let block = world.shape_of(Geometry::cuboid([1.0, 1.0, 1.0]));
    let ball = world.shape_of(Geometry::sphere(0.25));
    for at in [[-0.5, -0.5, 0.0], [-0.53, -0.5, 3.0], [0.53, -0.5, 3.0]] {
        world.add(Body::fixed().at(at).with(block));
    }
    let beyond_edge = world.add(Body::dynamic().at([0.03, 0.25, 0.0]).with(ball));
    let over_groove = world.add(Body::dynamic().at([0.0, 0.25, 3.0]).with(ball));
    world.run(90);
    assert!(world.get(beyond_edge).position().y < -1.0);
    let wedged = (0.25_f64.powi(2) - 0.03_f64.powi(2)).sqrt();
    assert_close(world.get(over_groove).position(), [0.0, wedged, 3.0], 0.001);
}
