use std::collections::HashSet;

use super::{manifolds, read_column};
use crate::model::config::WorldConfig;
use crate::model::{Body, BodyType, Shape};
use crate::schema::{UNCOLORED, column};
use crate::shape::Geometry;
use crate::testing::{self, random_rotation};

#[test]
fn no_two_constraints_of_one_color_share_a_dynamic_body_and_each_body_keeps_its_set_of_colors() {
    let mut rng = fastrand::Rng::with_seed(13);
    let mut world = testing::world(WorldConfig::default().with_sleep(false));
    let sizes = [[60.0, 1.0, 60.0], [9.0, 0.4, 9.0], [0.8; 3]];
    let [floor, tray, cube] = sizes.map(|size| world.add_geometry(Geometry::cuboid(size)).unwrap());
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(Shape::new(floor))).unwrap();
    let mut ids = vec![world.add_body(Body::dynamic().at([0.0, 0.2, 0.0]).with(Shape::new(tray))).unwrap()];
    for i in 0..384 {
        let place = [f64::from(i % 8) - 3.5, 1.0 + f64::from(i / 64), f64::from(i / 8 % 8) - 3.5];
        ids.push(
            world
                .add_body(Body::dynamic().at(place).rotation(random_rotation(&mut rng)).with(Shape::new(cube)))
                .unwrap(),
        );
    }

    let mut most_uncolored = 0;
    for tick in 0..120 {
        // A body that was static has had any number of constraints of one colour.
        let body_type = if tick % 40 < 30 { BodyType::Dynamic } else { BodyType::Static };
        ids.iter().step_by(9).for_each(|&id| world.body_mut(id).unwrap().set_body_type(body_type).unwrap());
        testing::step(&mut world);

        let (manifolds, mut taken) = (manifolds(&world), HashSet::new());
        assert_eq!(manifolds.len() as u32, world.stats().manifolds);
        for manifold in manifolds.iter().filter(|manifold| manifold.color != UNCOLORED) {
            for body in [manifold.body_a, manifold.body_b] {
                let is_dynamic = world.model.bodies()[body].body_type == BodyType::Dynamic;
                assert!(
                    !is_dynamic || taken.insert((body, manifold.color)),
                    "tick {tick}: body {body} has a colour twice"
                );
            }
        }
        for (body, claims) in (0..).zip(read_column(&world, column::CLAIMS)) {
            let held: u32 =
                (0..UNCOLORED).filter(|&color| taken.contains(&(body, color))).map(|color| 1 << color).sum();
            assert_eq!(claims.used.0, held, "tick {tick}: body {body}");
        }
        most_uncolored = most_uncolored.max(world.stats().uncolored);
    }
    assert!(most_uncolored > 30, "the tray was never crowded");
    assert!(world.stats().uncolored < world.stats().manifolds / 20);
}

#[test]
fn a_burst_of_contacts_is_colored_in_its_first_tick() {
    let mut world = testing::world(WorldConfig::default());
    let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3])).unwrap());
    // Courses of bricks, each half a brick along from the last.
    let place =
        |i: u32| [f64::from(i % 20) + 0.5 * f64::from(i / 20 % 2), f64::from(i / 20 % 10), 2.0 * f64::from(i / 200)];
    world.add_bodies((0..600).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
    testing::step(&mut world);
    let stats = world.stats();
    assert!(stats.manifolds > 1500 && stats.uncolored < stats.manifolds / 20, "{stats:?}");
}
