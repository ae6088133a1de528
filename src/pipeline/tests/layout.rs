//! Where the layout stage puts the rows of a large island.

use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::schema::{COLORS_WITH_JACOBI, Counter, GROUP_FAMILIES, ISLAND_FAMILY, Motion, PackedRow};
use crate::shape::Geometry;
use crate::stages::SolverLayout;
use crate::testing;

#[test]
fn a_row_and_a_motion_fill_two_sectors_each() {
    assert_eq!([size_of::<PackedRow>(), size_of::<Motion>()], [64, 64]);
}

#[test]
fn tiles_take_nearly_all_the_rows_of_a_block_of_any_scale_and_fetch_each_body_less_than_twice() {
    const SIDE: u32 = 12;
    for size in [0.2, 1.0, 7.0] {
        let mut world = testing::world(WorldConfig::default());
        world.pipeline.set_layout(SolverLayout::Tiles);
        let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5 * size)).unwrap());
        let place =
            |index: u32| [index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE].map(|i| f64::from(i as f32 * size));
        world.add_bodies((0..SIDE.pow(3)).map(|index| Body::dynamic().at(place(index)).with(ball))).unwrap();
        testing::step(&mut world);

        let counters = world.pipeline.finished.counters();
        let loose_rows: u32 = (0..COLORS_WITH_JACOBI).map(|color| counters[Counter::ColorSizes(color)]).sum();
        assert_eq!(counters[Counter::Constraints], 3 * SIDE * SIDE * (SIDE - 1));
        assert!(loose_rows < counters[Counter::Constraints] / 20, "{loose_rows} rows are loose at a size of {size}");
        assert_eq!(counters[Counter::GroupCounts(ISLAND_FAMILY)], 0);
        assert!(counters[Counter::GroupCounts(ISLAND_FAMILY + 1)] > 0);

        let clusters = super::read_column(&world, crate::schema::column::CLUSTERS);
        let tiles = clusters.iter().flat_map(|families| &families[1..GROUP_FAMILIES as usize]);
        let members: u32 = tiles.map(|tile| tile.members.0).sum();
        assert!(members < 2 * SIDE.pow(3), "{members} members at a size of {size}");
    }
}

#[test]
fn one_body_on_hundreds_of_posts_is_left_to_many_workgroups() {
    let mut world = testing::world(WorldConfig::default());
    world.pipeline.set_layout(SolverLayout::Islands);
    let post = Shape::new(world.add_geometry(Geometry::sphere(0.2)).unwrap());
    let place = |index: u32| [f64::from(index % 25), 0.0, f64::from(index / 25)];
    let posts = world.add_bodies((0..625).map(|index| Body::fixed().at(place(index)).with(post))).unwrap();
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([26.0, 1.0, 26.0])).unwrap());
    world.add_body(Body::dynamic().at([12.0, 0.7, 12.0]).with(slab)).unwrap();
    let contacts_and_groups = |world: &mut crate::World| {
        testing::step(world);
        let counters = world.pipeline.finished.counters();
        [Counter::Constraints, Counter::GroupCounts(ISLAND_FAMILY)].map(|counter| counters[counter])
    };
    assert_eq!(contacts_and_groups(&mut world), [625, 0]);
    world.remove_bodies(&posts[400..]).unwrap();
    assert_eq!(contacts_and_groups(&mut world), [400, 1]);
}
