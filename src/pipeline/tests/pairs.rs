use glam::{DVec3, Vec3};

use super::{pairs, read_column};
use crate::base::id::BodyId;
use crate::model::config::WorldConfig;
use crate::model::{Body, BodyType, Shape};
use crate::schema::{self, Counter, Proxy, column};
use crate::shape::Geometry;
use crate::stages::overflow::SkipPoint;
use crate::testing::{self, random_direction, random_rotation};
use crate::world::World;

fn assert_pairs_are_the_overlaps(world: &World) {
    let proxies = read_column(world, column::PROXIES);
    let shapes: Vec<_> =
        world.model.shapes().iter().map(|(slot, record)| (slot, record.body, proxies[slot as usize])).collect();
    let is_dynamic = |body: u32| world.model.bodies()[body].body_type == BodyType::Dynamic;
    let mut expected = Vec::new();
    for (index, &(a, body_a, p)) in shapes.iter().enumerate() {
        for &(b, body_b, q) in &shapes[index + 1..] {
            let overlap = p.lower.max(q.lower).cmple(p.upper.min(q.upper)).all();
            expected
                .extend((overlap && body_a != body_b && (is_dynamic(body_a) || is_dynamic(body_b))).then_some((a, b)));
        }
    }
    let mut found: Vec<_> = pairs(world).iter().map(|pair| (pair.a.min(pair.b), pair.a.max(pair.b))).collect();
    found.sort_unstable();
    assert!(
        found == expected,
        "tick {}: {} pairs, and {} overlaps",
        world.finished_tick(),
        found.len(),
        expected.len()
    );
}

/// Where each shape's core is centred, which the next tick's box has to hold.
fn centers(world: &World) -> Vec<(u32, DVec3)> {
    let center = |body: u32, shape: &Shape| world.model.mirror().body(body).pose.transform_point(shape.position);
    world.model.shapes().iter().map(|(slot, record)| (slot, center(record.body, &record.shape))).collect()
}

/// Every manifold's slot has to be either in a pair's chain or free.
fn assert_no_manifold_is_lost(world: &World) {
    let (pool, counters) = (read_column(world, column::MANIFOLDS), world.pipeline.finished.counters());
    let mut slots = read_column(world, column::FREE_MANIFOLDS)[..counters[Counter::FreeManifolds] as usize].to_vec();
    for pair in pairs(world) {
        let mut slot = pair.manifold();
        while slot != schema::NO_MANIFOLD {
            slots.push(slot);
            slot = pool[slot as usize].next;
        }
    }
    slots.sort_unstable();
    assert!(slots.into_iter().eq(0..counters[Counter::ManifoldSlots]), "tick {}", world.finished_tick());
}

/// With `skips`, half of the ticks are skipped at one point or another.
fn churn(config: WorldConfig, origin: DVec3, seed: u64, skips: bool) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut world = testing::world(config.with_gravity(Vec3::ZERO));
    let geometries = [Geometry::sphere(0.4), Geometry::cuboid([0.5, 1.0, 0.3]), Geometry::cuboid([9.0, 0.2, 7.0])];
    let geometries = geometries.map(|geometry| world.add_geometry(geometry).unwrap());
    let types = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic];
    let mut ids: Vec<BodyId> = Vec::new();
    let mut most_pairs = 0;
    for tick in 0..60 {
        for _ in 0..if tick % 20 == 0 { 400 } else { rng.usize(..30) } {
            let place = origin + (random_direction(&mut rng) * 9.0 * rng.f32().cbrt()).as_dvec3();
            let shape = Shape::new(geometries[if rng.f32() < 0.01 { 2 } else { rng.usize(..2) }])
                .at(random_direction(&mut rng) * 0.3);
            let body_type = types[rng.usize(..4)];
            let Some(index) = (ids.len() > 200 && rng.f32() < 0.7).then(|| rng.usize(..ids.len())) else {
                let velocity = random_direction(&mut rng) * if body_type == BodyType::Static { 0.0 } else { 4.0 };
                let body = Body::new(body_type).at(place).rotation(random_rotation(&mut rng)).velocity(velocity);
                ids.push(world.add_body(body.with(shape)).unwrap());
                continue;
            };
            let first_shape = world.body(ids[index]).unwrap().shapes().next();
            match (rng.u32(..6), first_shape) {
                (0, _) => world.remove_body(ids.swap_remove(index)).unwrap(),
                (1, _) => world.body_mut(ids[index]).unwrap().set_position(place).unwrap(),
                (2, _) => world.body_mut(ids[index]).unwrap().set_body_type(body_type).unwrap(),
                (3, Some(old)) => world.remove_shape(old).unwrap(),
                (4, Some(old)) => world.shape_mut(old).unwrap().set_definition(shape).unwrap(),
                _ => drop(world.add_shape(ids[index], shape).unwrap()),
            }
        }
        let centers = centers(&world);
        let skip = [SkipPoint::Pairs, SkipPoint::Triangles, SkipPoint::Manifolds];
        let skip = if skips { skip.get(rng.usize(..6)).copied() } else { None };
        world.pipeline.force_skip(skip);
        testing::step(&mut world);
        assert_pairs_are_the_overlaps(&world);
        assert_no_manifold_is_lost(&world);
        if skip == Some(SkipPoint::Pairs) {
            // Such a tick leaves boxes that are too small, for the next to replace.
            continue;
        }
        let proxies = read_column(&world, column::PROXIES);
        for (slot, center) in centers {
            let Proxy { lower, upper, .. } = proxies[slot as usize];
            assert!((lower.as_dvec3() + 0.1).cmple(center).all() && center.cmple(upper.as_dvec3() - 0.1).all());
        }
        most_pairs = most_pairs.max(world.stats().pairs);
    }
    assert!(most_pairs > 500, "only {most_pairs} pairs");
}

#[test]
fn the_pairs_are_those_of_brute_force_under_churn() {
    churn(WorldConfig::default(), DVec3::ZERO, 10, false);
    churn(WorldConfig { minimal_capacity: true, ..WorldConfig::default() }, DVec3::new(1e6, -3e5, -1e6), 11, false);
}

#[test]
fn the_pairs_stay_those_of_brute_force_through_skipped_ticks() {
    churn(WorldConfig::default(), DVec3::ZERO, 13, true);
}

#[test]
fn a_floor_under_thousands_of_bodies_finds_each_once() {
    let mut world = testing::world(WorldConfig { minimal_capacity: true, ..WorldConfig::default() });
    let [floor, ball] =
        [Geometry::cuboid([200.0, 1.0, 200.0]), Geometry::sphere(0.5)].map(|g| world.add_geometry(g).unwrap());
    world.add_body(Body::fixed().with(Shape::new(floor))).unwrap();
    let place = |i: i32| [f64::from(i % 70) * 1.5 - 50.0, 1.0, f64::from(i / 70) * 1.5 - 50.0];
    world.add_bodies((0..4900).map(|i| Body::dynamic().at(place(i)).with(Shape::new(ball)))).unwrap();
    testing::step(&mut world);
    assert_eq!((world.pipeline.finished.counters()[Counter::WideQueries], world.stats().pairs), (1, 4900));
    assert_pairs_are_the_overlaps(&world);
}

#[test]
fn sorting_keeps_searches_short_even_with_two_clusters_1000_km_apart() {
    let mut rng = fastrand::Rng::with_seed(12);
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO));
    let ball = world.add_geometry(Geometry::sphere(0.2)).unwrap();
    let mut body = |i: i32| {
        let place =
            DVec3::X * 1e6 * f64::from(i % 2) + (random_direction(&mut rng) * 30.0 * rng.f32().cbrt()).as_dvec3();
        Body::dynamic().at(place).velocity(random_direction(&mut rng) * 15.0).with(Shape::new(ball))
    };
    world.add_bodies((0..8000).map(&mut body)).unwrap();
    for _ in 0..90 {
        testing::step(&mut world);
        let counters = world.pipeline.finished.counters();
        let visits = counters[Counter::Visits] * schema::VISIT_UNIT / counters[Counter::MovedShapes];
        assert!(visits < 120, "{visits} visits a search in tick {}", world.finished_tick());
    }
}
