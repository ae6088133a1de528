//! A tick in which nothing changes makes nothing anew.

use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::particles::{Matter, Particle};
use crate::shape::Geometry;
use crate::testing;

#[test]
fn a_steady_tick_of_a_fluid_makes_no_buffer_and_no_bind_group() {
    let mut world = testing::world(WorldConfig::default().with_sleep(false));
    let slab = Shape::new(world.add_geometry(Geometry::cuboid([9.0, 1.0, 9.0])).unwrap());
    world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(slab)).unwrap();
    let water = world.add_particles(Matter::fluid(0.05)).unwrap();
    let drops = (0..64).map(|i| Particle::at([i % 4, i / 16 + 1, i / 4 % 4].map(|n| 0.1 * f64::from(n))));
    world.particles_mut(water).unwrap().spawn(drops).unwrap();
    for _ in 0..40 {
        testing::step(&mut world);
    }
    let bind_groups = testing::BIND_GROUPS.get();
    assert!(bind_groups > 0);
    for _ in 0..10 {
        testing::step(&mut world);
        assert_eq!((world.stats().allocations, testing::BIND_GROUPS.get()), (0, bind_groups));
    }
}
