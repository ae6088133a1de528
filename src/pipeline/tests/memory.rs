//! A device that runs out of memory before it reaches a limit.

use glam::Vec3;

use crate::base::error::Error;
use crate::model::config::WorldConfig;
use crate::model::event::EventKind;
use crate::model::{Body, Shape};
use crate::particles::{Emitter, Matter, Particle};
use crate::shape::Geometry;
use crate::testing::{self, LARGEST_ALLOCATION};

#[test]
fn a_tick_that_finds_no_memory_is_skipped_and_the_world_goes_on_once_it_needs_less() {
    // 80 balls at one point make 3,160 manifolds, and 200 make 19,900 pairs. Neither fits 256 KiB.
    for count in [80, 200] {
        let mut world = testing::world(WorldConfig::default());
        let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5)).unwrap());
        let falling = world.add_body(Body::dynamic().at([9.0, 0.0, 0.0]).with(ball)).unwrap();
        testing::step(&mut world);
        let crowd = world.add_bodies((0..count).map(|_| Body::dynamic().with(ball))).unwrap();

        LARGEST_ALLOCATION.set(1 << 18);
        let result = world.step();
        assert!(matches!(result, Err(Error::OutOfMemory { .. })), "{result:?}");
        assert!(world.drain_events().any(|event| event.kind == EventKind::TickSkipped));
        assert_eq!(world.snapshot().unwrap().tick(), 2);
        world.remove_bodies(&crowd).unwrap();
        assert_eq!(testing::step(&mut world), 3);
        LARGEST_ALLOCATION.set(u64::MAX);

        let two_ticks_of_fall = world.config().gravity * 2.0 / 60.0;
        assert!(world.body(falling).unwrap().velocity().unwrap().distance(two_ticks_of_fall) < 1e-4);
    }
}

#[test]
fn a_set_of_particles_that_finds_no_memory_goes_on_once_some_are_removed() {
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO));
    let set = world.add_particles(Matter::debris(0.05)).unwrap();
    let thousand_a_tick = Emitter::new(Particle::at([0.0; 3]), 1.0).rate(60_000.5);
    world.particles_mut(set).unwrap().add_emitter(thousand_a_tick).unwrap();

    LARGEST_ALLOCATION.set(1 << 18);
    let refusal = (0..20).find_map(|_| world.step().err());
    assert!(matches!(refusal, Some(Error::OutOfMemory { .. })), "{refusal:?}");
    let full = world.particles(set).unwrap().count();
    for particle in 0..2500 {
        world.particles_mut(set).unwrap().remove(particle).unwrap();
    }
    testing::step(&mut world);
    testing::step(&mut world);
    LARGEST_ALLOCATION.set(u64::MAX);
    assert_eq!(world.particles(set).unwrap().count(), full - 2500 + 1000);
}
