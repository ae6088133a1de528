//! Bodies with very many shapes.

use crate::support::*;

#[test]
fn shapes_keep_the_order_of_their_adding_through_removals_rollbacks_and_snapshots() {
    let mut config = config();
    config.rollback_ticks = 2;
    let mut world = world_with(config);
    let mut rng = fastrand::Rng::with_seed(16);
    let ball = world.ball();
    let bodies = [(); 2].map(|()| world.add(Body::fixed()));
    let mut expected = [Vec::new(), Vec::new()];
    let listed = |world: &World| bodies.map(|body| world.get(body).shapes().collect::<Vec<_>>());
    for _ in 0..600 {
        let side = rng.usize(..2);
        let shapes = &mut expected[side];
        if shapes.is_empty() || rng.f32() < 0.52 {
            shapes.push(world.add_shape(bodies[side], ball).unwrap());
        } else {
            world.remove_shape(shapes.remove(rng.usize(..shapes.len()))).unwrap();
        }
        assert_eq!(listed(&world), expected);
        assert_eq!(world.get(bodies[side]).shapes().len(), expected[side].len());
    }
    let tick = world.tick();
    world.remove_shapes(&expected.concat()).unwrap();
    world.rollback(tick).unwrap();
    assert_eq!(listed(&world), expected);
    let snapshot = world.snapshot().unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!(listed(&world), expected);
}

/// The work of the first tick's search, with so many shapes that all overlap: as one body, or as static ones. A ball of another
/// body lies among them, and has to be paired with each.
fn search_bytes(count: u32, is_compound: bool) -> f64 {
    let mut config = config();
    config.profile = Profile::Work;
    let mut world = world_with(config);
    let mut rng = fastrand::Rng::with_seed(3);
    let ball = world.ball();
    let mut place = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 0.5;
    if is_compound {
        world.add((0..count).fold(Body::kinematic(), |body, _| body.with(ball.at(place()))));
    } else {
        world.add_bodies((0..count).map(|_| Body::fixed().at(place()).with(ball))).unwrap();
    }
    world.add(Body::dynamic().at([0.25; 3]).with(ball));
    world.reserve(Capacity::for_heap(count + 1)).unwrap();
    world.tick();
    assert_eq!(world.stats().pairs, count);
    world.stats().stage_work.iter().find(|(stage, _)| *stage == "pairs").unwrap().1.bytes as f64
}

#[test]
fn overlapping_shapes_that_cannot_pair_are_searched_in_about_linear_time() {
    for is_compound in [true, false] {
        // Four times the shapes cost 16 times as much if each visits all, and under 6 times at n log n.
        let growth = search_bytes(2000, is_compound) / search_bytes(500, is_compound);
        assert!(growth < 6.0, "{growth}");
    }
}

#[test]
fn compounds_that_lie_in_each_other_find_every_pair_as_their_shapes_change_hands() {
    let mut world = weightless();
    let mut rng = fastrand::Rng::with_seed(4);
    let ball = world.ball();
    let kinds = [ball.sensor(true), ball];
    let bodies = [(); 2].map(|()| world.add(Body::kinematic()));
    // Runs of one body's shapes fill whole subtrees, and each round gives some of their slots to the other.
    let mut shapes =
        [(0, 70), (1, 90)].map(|(side, count)| world.add_shapes(vec![(bodies[side], kinds[side]); count]).unwrap());
    for round in 0..6 {
        world.tick();
        assert_eq!(world.stats().pairs as usize, shapes[0].len() * shapes[1].len());
        let from = round % 2;
        let to = 1 - round % 2;
        for _ in 0..3 {
            world.remove_shape(shapes[from].swap_remove(rng.usize(..shapes[from].len()))).unwrap();
            shapes[to].push(world.add_shape(bodies[to], kinds[to]).unwrap());
        }
    }
}
