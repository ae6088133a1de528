//! Streams, and fluid and grains that come to rest.

use crate::particle_support::*;

fn add_cube(world: &mut World, at: [f64; 3], size: [f32; 3], density: f32) -> BodyId {
    let shape = world.shape_of(Geometry::cuboid(size)).density(density);
    world.add(Body::dynamic().at(at).with(shape))
}

#[test]
fn an_emitter_gives_a_smooth_stream_of_any_width_and_direction() {
    for (nozzle, velocity) in [(0.06, Vec3::NEG_Y), (0.2, 3.0 * Vec3::X), (0.33, Vec3::new(4.0, -4.0, 2.0))] {
        let mut world = weightless();
        let set = world.add_particles(Matter::fluid(0.04)).unwrap();
        let emitter = Emitter::new(Particle::at([0.0; 3]).velocity(velocity), nozzle);
        world.particles_mut(set).unwrap().add_emitter(emitter).unwrap();
        let scatter = mean(&after(&mut world, set, 20), |particle| particle.velocity.distance(velocity).into());
        assert!(scatter < 0.05 * f64::from(velocity.length()), "{nozzle}: {scatter}");
    }
}

#[test]
fn deep_water_keeps_its_volume() {
    let mut world = world_with(config());
    add_tank(&mut world, DVec3::ZERO, [0.4, 0.4]);
    let set = pour(&mut world, Matter::fluid(RADIUS), Particle::at([0.0; 3]), [4, 55, 4]);
    assert_near(2.0 * mean(&after(&mut world, set, 150), height), 5.5, 0.03 * 5.5);
}

#[test]
fn resting_water_bears_no_stone_and_lifts_a_crate_that_lay_flat() {
    let mut world = world_with(config());
    add_tank(&mut world, DVec3::ZERO, [1.4, 0.7]);
    let crate_ = add_cube(&mut world, [0.3, 0.1, 0.35], [0.4, 0.2, 0.3], 400.0);
    let set = world.add_particles(Matter::fluid(RADIUS)).unwrap();
    world.particles_mut(set).unwrap().spawn(lattice(Particle::at([0.6, 0.0, 0.0]), [8, 11, 7])).unwrap();
    world.run(180);
    let stone = add_cube(&mut world, [1.1, 0.8, 0.35], [0.25; 3], 1300.0);
    world.run(300);
    assert_near(world.get(crate_).position().y, 0.66, 0.1);
    assert!(world.get(stone).position().y < 0.19, "{}", world.get(stone).position());
}

/// With friction and cohesion the grains of a heap hold each other, so the floor bears all their weight.
#[test]
fn grains_push_back_on_those_under_them() {
    let mut world = weightless();
    let grains = Matter::granular(RADIUS).friction(1.0);
    let set = pour(&mut world, grains, Particle::at([0.0; 3]), [3, 2, 3]);
    let glancing = Particle::at([0.1, 0.21, 0.1]).velocity([0.5, -1.0, 0.0]);
    world.particles_mut(set).unwrap().spawn(lattice(glancing, [1; 3])).unwrap();
    let end = after(&mut world, set, 20);
    assert!(end[18].velocity.y > -0.8);
    assert_close(momentum(&end, 1.0), [0.5, -1.0, 0.0], 0.005);
}

#[test]
fn a_cohesive_heap_comes_to_rest() {
    let mut world = grounded(sleepy());
    let set = pour(&mut world, Matter::granular(RADIUS).cohesion(500.0), Particle::at([0.0, 0.2, 0.0]), [5, 6, 5]);
    assert_eq!(most(&after(&mut world, set, 240), speed), 0.0);
}

#[test]
fn resting_particles_sleep_with_the_bodies_on_them_and_wake_when_they_are_disturbed() {
    for matter in [Matter::granular(RADIUS), Matter::fluid(RADIUS)] {
        let mut world = world_with(sleepy());
        add_tank(&mut world, DVec3::ZERO, [0.6, 0.6]);
        let set = pour(&mut world, matter, Particle::at([0.0; 3]), [6, 3, 6]);
        let raft = add_cube(&mut world, [0.3, 0.35, 0.3], [0.4, 0.1, 0.4], 300.0);
        let resting = after(&mut world, set, 420);
        assert!(world.get(raft).is_asleep());
        assert_eq!(most(&resting, speed), 0.0);
        assert!(after(&mut world, set, 5).iter().zip(&resting).all(|(now, then)| now.position == then.position));

        // With its particles gone the raft has to wake and fall.
        world.remove_particles(set).unwrap();
        world.run(30);
        assert_near(world.get(raft).position().y, 0.05, 0.01);
    }
}

#[test]
fn a_sleeping_set_wakes_for_a_falling_body_a_blast_and_a_floor_that_is_taken_away() {
    let disturbances: [fn(&mut World, BodyId); 3] = [
        |world, _| _ = add_cube(world, [0.1, 0.3, 0.1], [0.15; 3], 5000.0),
        |world, _| world.explode([0.0; 3], 2.0, 500.0).unwrap(),
        |world, floor| world.remove_body(floor).unwrap(),
    ];
    for disturb in disturbances {
        let mut world = world_with(sleepy());
        let slab = world.shape_of(Geometry::cuboid([10.0, 1.0, 10.0]));
        let floor = world.add(Body::fixed().at([0.0, -0.5, 0.0]).with(slab));
        let set = pour(&mut world, Matter::fluid(RADIUS).friction(0.5), Particle::at([0.0; 3]), [3, 1, 3]);
        let resting = after(&mut world, set, 60);
        assert_eq!(most(&resting, speed), 0.0);
        disturb(&mut world, floor);
        let moved = after(&mut world, set, 20);
        assert!(moved.iter().zip(&resting).any(|(now, then)| now.position.distance(then.position) > 0.02));
    }
}

#[test]
fn falling_asleep_repeats() {
    let mut world = grounded(repeatable(25));
    pour(&mut world, Matter::granular(RADIUS), Particle::at([0.0; 3]), [3, 1, 3]);
    add_cube(&mut world, [0.15, 0.15, 0.15], [0.3, 0.1, 0.3], 300.0);
    assert_repeats(world, 25, |_, _| {});
}

#[test]
fn a_sleeping_set_falls_under_weak_gravity_and_keeps_its_counts_in_a_snapshot() {
    let mut world = world_with(sleepy().with_gravity([0.0, -1.0, 0.0]));
    let slab = world.shape_of(Geometry::cuboid([10.0, 1.0, 10.0]));
    let floor = world.add(Body::fixed().at([0.0, -0.5, 0.0]).with(slab));
    let zone = world.add(Body::fixed().with(slab.sensor(true)));
    let sensor = world.get(zone).shapes().next().unwrap();
    let set = pour(&mut world, Matter::granular(RADIUS), Particle::at([0.0; 3]), [3, 1, 3]);
    world.particles_mut(set).unwrap().watch(sensor, true).unwrap();
    assert_eq!(most(&after(&mut world, set, 60), speed), 0.0);
    let snapshot = world.snapshot().unwrap();
    world.restore(&snapshot).unwrap();
    world.run(2);
    assert_eq!(world.particles(set).unwrap().count_in(sensor), Some(9));
    world.remove_body(floor).unwrap();
    assert_near(mean(&after(&mut world, set, 60), height), 0.05 - 0.5, 0.02);
}
