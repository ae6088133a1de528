//! Every query against brute force: each shape in turn, measured by the oracle.

use glam::{DVec3, Quat, Vec3};

use crate::base::id::GeometryId;
use crate::base::math::Pose;
use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::query::{CastHit, QueryFilter, Ray, RayBatchOptions};
use crate::shape::Geometry;
use crate::testing::oracle::Solid;
use crate::testing::{self, random_direction, random_rotation};
use crate::world::World;

const REACH: f32 = 8.0;

fn geometries(rng: &mut fastrand::Rng) -> [Geometry; 6] {
    let hull = Geometry::convex_hull((0..9).map(|_| random_direction(rng) * 0.7)).unwrap();
    let cuboid = Geometry::cuboid([1.0, 0.4, 0.7]);
    let capsule = Geometry::capsule([0.1, -0.4, 0.0], [0.3, 0.4, 0.2], 0.25);
    [Geometry::sphere(0.4), capsule, cuboid.clone(), cuboid.rounded(0.1), hull.clone(), hull.rounded(0.2)]
}

fn solid(world: &World, geometry: GeometryId, pose: Pose) -> Solid {
    Solid::new(&world.model.geometries()[geometry.index()].cooked, pose)
}

fn solids(world: &World) -> Vec<(u32, Solid)> {
    let placed = |body: u32, shape: &Shape| {
        let pose = world.model.mirror().body(body).pose;
        solid(world, shape.geometry, Pose::new(pose.transform_point(shape.position), pose.rotation * shape.rotation))
    };
    world.model.shapes().iter().map(|(slot, record)| (slot, placed(record.body, &record.shape))).collect()
}

/// Where a gap first closes along the reach, by steps that cannot overshoot. None for a miss, and an error for a graze.
fn march(gap_at: impl Fn(f64) -> f64) -> Result<Option<f64>, ()> {
    let mut distance = 0.0;
    while distance <= REACH.into() {
        let gap = gap_at(distance);
        if gap < 1e-5 {
            return if gap_at(distance + 0.02) < -0.002 || gap < -0.002 { Ok(Some(distance)) } else { Err(()) };
        }
        distance += gap;
    }
    Ok(None)
}

/// Returns whether there was a hit.
fn assert_nearest(found: Option<CastHit>, distances: Vec<(u32, Result<Option<f64>, ()>)>) -> bool {
    if distances.iter().any(|(_, distance)| distance.is_err()) {
        return false;
    }
    let nearest = distances
        .into_iter()
        .filter_map(|(slot, distance)| Some((distance.ok()??, slot)))
        .min_by(|a, b| a.partial_cmp(b).unwrap());
    match (found, nearest) {
        (Some(hit), Some((distance, slot))) => assert!(
            (f64::from(hit.distance) - distance).abs() < 2e-3 && hit.shape.id.index() == slot,
            "{hit:?}, not {nearest:?}"
        ),
        _ => assert_eq!(found.is_some(), nearest.is_some(), "{found:?}, not {nearest:?}"),
    }
    found.is_some()
}

fn assert_on_surface(hit: &CastHit, solids: &[(u32, Solid)]) {
    let (_, solid) = solids.iter().find(|(slot, _)| *slot == hit.shape.id.index()).unwrap();
    assert!(
        hit.distance == 0.0 || (solid.distance_to(hit.point + hit.normal.as_dvec3() * 0.1) - 0.1).abs() < 1e-3,
        "{hit:?}"
    );
}

fn check_queries(origin: DVec3, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO));
    let geometries = geometries(&mut rng).map(|geometry| world.add_geometry(geometry).unwrap());
    let place = |rng: &mut fastrand::Rng| origin + (random_direction(rng) * 5.0 * rng.f32().cbrt()).as_dvec3();
    let (mut ids, mut hits, mut overlaps, all) = (Vec::new(), 0, 0, QueryFilter::default());
    for round in 0..12 {
        // After the first round only a few shapes change, so that the tree is updated and not built again.
        for i in 0..if round == 0 { 80 } else { 3 } {
            let shape = Shape::new(geometries[rng.usize(..6)])
                .at(random_direction(&mut rng) * 0.3)
                .rotation(random_rotation(&mut rng));
            let velocity = random_direction(&mut rng) * if i % 12 == 0 { 20.0 } else { 0.0 };
            ids.push(
                world
                    .add_body(
                        Body::kinematic()
                            .at(place(&mut rng))
                            .rotation(random_rotation(&mut rng))
                            .velocity(velocity)
                            .with(shape),
                    )
                    .unwrap(),
            );
        }
        world.remove_body(ids.swap_remove(rng.usize(..ids.len()))).unwrap();
        world.body_mut(ids[rng.usize(..ids.len())]).unwrap().set_position(place(&mut rng)).unwrap();

        let (solids, queries) = (solids(&world), world.queries());
        let rays: Vec<_> = (0..40).map(|_| Ray::new(place(&mut rng), random_direction(&mut rng), REACH)).collect();
        let at = |ray: &Ray, distance: f64| ray.origin + ray.direction.as_dvec3() * distance;
        let marched = |ray: &Ray| {
            solids.iter().map(|(slot, solid)| (*slot, march(|t| solid.distance_to(at(ray, t))))).collect::<Vec<_>>()
        };
        for ray in &rays {
            let (found, distances) = (queries.cast_ray(*ray, all).unwrap(), marched(ray));
            let every = queries.cast_ray_all(*ray, all).unwrap();
            assert!(distances.iter().all(|(slot, d)| {
                d.map_or(true, |d| d.is_some() == every.iter().any(|hit| hit.shape.id.index() == *slot))
            }));
            assert_eq!((every.first(), queries.ray_hits_any(*ray, all).unwrap()), (found.as_ref(), found.is_some()));
            every.iter().for_each(|hit| assert_on_surface(hit, &solids));
            hits += u32::from(assert_nearest(found, distances));

            let gaps = || solids.iter().map(|(slot, solid)| (*slot, solid.distance_to(ray.origin)));
            let closest = queries.closest_point(ray.origin, f32::INFINITY, all).unwrap().unwrap();
            assert!(
                (f64::from(closest.distance) - gaps().fold(f64::MAX, |least, (_, gap)| least.min(gap.max(0.0)))).abs()
                    < 1e-5
            );
            assert!((closest.point.distance(ray.origin) - f64::from(closest.distance)).abs() < 1e-5);
            let holders = queries.overlap_point(ray.origin, all).unwrap();
            assert!(
                holders
                    .iter()
                    .map(|shape| shape.id.index())
                    .eq(gaps().filter(|&(_, gap)| gap <= 0.0).map(|(slot, _)| slot))
            );
        }
        for (ray, &geometry) in rays.iter().zip(&geometries) {
            let rotation = random_rotation(&mut rng);
            let moved = |distance| solid(&world, geometry, Pose::new(at(ray, distance), rotation));
            let found = queries.cast_shape(geometry, rotation, *ray, all).unwrap();
            found.iter().for_each(|hit| assert_on_surface(hit, &solids));
            assert_nearest(
                found,
                solids.iter().map(|(slot, solid)| (*slot, march(|t| solid.separation(&moved(t))))).collect(),
            );

            let pose = Pose::new(ray.origin, rotation);
            let touched = queries.overlap_shape(geometry, pose, all).unwrap();
            assert!(
                touched.iter().map(|shape| shape.id.index()).eq(solids
                    .iter()
                    .filter(|(_, solid)| solid.separation(&moved(0.0)) <= 0.001)
                    .map(|(slot, _)| *slot))
            );
            assert_eq!(
                queries.overlap_box(pose, [1.0, 0.4, 0.7], all),
                queries.overlap_shape(geometries[2], pose, all)
            );
            overlaps += touched.len();
        }

        let batch = world.cast_rays(&rays, RayBatchOptions::default()).unwrap();
        testing::step(&mut world);
        for (ray, &found) in rays.iter().zip(batch.hits().unwrap()) {
            found.iter().for_each(|hit| assert_on_surface(hit, &solids));
            assert_nearest(found, marched(ray));
        }
    }
    assert!(hits > 150 && overlaps > 20, "{hits} hits and {overlaps} overlaps");
}

#[test]
fn every_query_agrees_with_brute_force_here_and_1000_km_away() {
    check_queries(DVec3::ZERO, 40);
    check_queries(DVec3::new(1e6, -1e6, 3e5), 41);
}

#[test]
fn a_ray_that_grazes_thousands_of_boxes_is_finished_by_a_workgroup() {
    let mut world = testing::world(WorldConfig::default());
    let plank = Shape::new(world.add_geometry(Geometry::cuboid([0.5, 2.0, 0.1])).unwrap());
    let tilted = |i: i32| {
        Body::fixed().at([f64::from(i), 0.0, 0.0]).rotation(Quat::from_rotation_x(if i % 4000 == 3999 {
            -0.8
        } else {
            0.8
        }))
    };
    world.add_bodies((0..20_000).map(|i| tilted(i).with(plank))).unwrap();
    // Each passes through a corner of every plank's box, and meets only those that lean the other way.
    let rays =
        [(-1.0, 1.0), (19_998.0, -1.0), (9000.0, 1.0)].map(|(x, way)| Ray::new([x, 0.5, -0.5], [way, 0.0, 0.0], 1e5));
    let batch = world.cast_rays(&rays, RayBatchOptions::default()).unwrap();
    testing::step(&mut world);
    let planks: Vec<_> = batch.hits().unwrap().iter().map(|hit| hit.unwrap().shape.id.index()).collect();
    assert_eq!(planks, [3999, 15_999, 11_999]);
}
