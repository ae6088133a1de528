//! Sets of particles that meet each other.

use crate::particle_support::*;

/// A square metre of cloth at a height, with its rim pinned.
fn trampoline(height: f64, radius: f32) -> Matter {
    let is_on_rim = |i: &u32| [0, 10].contains(&(i % 11)) || [0, 10].contains(&(i / 11));
    let sheet = Fabric::sheet([0.0, height, 0.0], [Vec3::X, Vec3::Z], [11, 11], 0.5);
    Matter::fabric(radius, (0..121).filter(is_on_rim).fold(sheet, Fabric::pin))
}

fn lowest(particles: &[ParticleState]) -> f64 {
    -most(particles, |particle| -height(particle))
}

#[test]
fn sets_meet_if_either_asks_and_their_filters_agree() {
    let grains = || Matter::granular(RADIUS);
    let cases = [
        (grains(), grains(), false),
        (grains().meets_sets(true), grains(), true),
        (grains(), grains().meets_sets(true), true),
        (grains().meets_sets(true).category(2), grains().mask(1), false),
        (grains().meets_sets(true).mask(2), grains().category(1), false),
    ];
    for (first, second, meet) in cases {
        let mut world = weightless();
        let first = pour(&mut world, first, Particle::at([0.0; 3]).velocity([1.0, 0.0, 0.0]), [1; 3]);
        pour(&mut world, second, Particle::at([0.2, 0.0, 0.0]), [1; 3]);
        assert_eq!(after(&mut world, first, 20)[0].velocity.x < 0.6, meet);
    }
}

#[test]
fn momentum_is_conserved_between_any_two_kinds_with_radii_four_times_apart() {
    let sheet = Fabric::sheet([0.3, -0.4, -0.4], [Vec3::Y, Vec3::Z], [9, 9], 8.1);
    let targets = [(Matter::granular(0.1), 8.0), (Matter::fluid(0.1), 8.0), (Matter::fabric(0.1, sheet), 0.1)];
    for (index, (target, target_mass)) in targets.into_iter().enumerate() {
        for shot in [Matter::fluid(0.025), Matter::granular(0.025)] {
            let mut world = weightless();
            let target = world.add_particles(target.clone()).unwrap();
            if index < 2 {
                world.particles_mut(target).unwrap().spawn([Particle::at([0.35, 0.1, 0.1]).density(1000.0)]).unwrap();
            }
            let shot = world.add_particles(shot.meets_sets(true)).unwrap();
            let place = |i: u32| 0.05 * DVec3::from([i % 3, i / 3 % 3 + 1, i / 9 + 1].map(f64::from));
            let particles = (0..27).map(|i| Particle::at(place(i)).velocity([2.0, 0.0, 0.0]).density(1000.0));
            world.particles_mut(shot).unwrap().spawn(particles).unwrap();

            world.run(14);
            let reads = [shot, target].map(|set| world.particles_mut(set).unwrap().read());
            world.run(1);
            let taken = momentum(reads[1].particles().unwrap(), target_mass);
            let whole = 27.0 * 0.125 * 2.0;
            assert!(taken.x > 0.05 * whole, "{index}: {taken}");
            assert_close(
                momentum(reads[0].particles().unwrap(), 0.125) + taken,
                [whole.into(), 0.0, 0.0],
                0.01 * f64::from(whole),
            );
        }
    }
}

/// The gaps between the cloth's particles are five times as wide as the load's.
#[test]
fn cloth_holds_water_sand_and_cloth() {
    let scarf = Fabric::sheet([0.3, 1.1, 0.3], [0.4 * Vec3::X, 0.4 * Vec3::Z], [5, 5], 0.2);
    for (index, load) in
        [Matter::fluid(0.01), Matter::granular(0.01), Matter::fabric(0.04, scarf)].into_iter().enumerate()
    {
        let mut world = world_with(config());
        world.add_particles(trampoline(1.0, 0.04)).unwrap();
        let load = world.add_particles(load.meets_sets(true)).unwrap();
        if index < 2 {
            let place =
                |i: u32| DVec3::new(0.45, 1.08, 0.45) + 0.02 * DVec3::from([i % 4, i / 16, i / 4 % 4].map(f64::from));
            world.particles_mut(load).unwrap().spawn((0..32).map(|i| Particle::at(place(i)))).unwrap();
        }
        let end = after(&mut world, load, 30);
        assert!(lowest(&end) > 0.9, "{index}: {}", lowest(&end));
    }
}

#[test]
fn sand_sinks_in_water_and_lifts_it() {
    let mut world = world_with(config());
    add_tank(&mut world, DVec3::ZERO, [0.5, 0.5]);
    let water = pour(&mut world, Matter::fluid(RADIUS), Particle::at([0.0; 3]), [5, 4, 5]);
    let grain = Particle::at([0.05, 0.45, 0.05]).density(2500.0);
    let sand = pour(&mut world, Matter::granular(RADIUS).meets_sets(true), grain, [4, 2, 4]);
    assert!(mean(&after(&mut world, sand, 240), height) < 0.15);
    // Alone the water's mean height is 0.2. The sand is at least half solid, and lies under it.
    assert!(mean(&after(&mut world, water, 1), height) > 0.2 + 0.5 * 0.032 / 0.25);
}

#[test]
fn a_soft_body_floats_if_it_is_light_and_sinks_if_it_is_heavy() {
    for (density, floats) in [(300.0, true), (8000.0, false)] {
        let mut world = world_with(config());
        add_tank(&mut world, DVec3::ZERO, [0.8, 0.8]);
        pour(&mut world, Matter::fluid(RADIUS).meets_sets(true), Particle::at([0.0; 3]), [8, 6, 8]);
        let faces = [[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]];
        let mesh = Mesh::new([Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z], faces).scaled(0.22);
        let volume = 4.0 / 3.0 * 0.22_f32.powi(3);
        let jelly = Fabric::soft_body(mesh, Pose::new([0.4, 0.9, 0.4], Quat::IDENTITY), density * volume);
        let jelly = world.add_particles(Matter::fabric(0.02, jelly)).unwrap();
        let center = mean(&after(&mut world, jelly, 150), height);
        assert!(if floats { center > 0.55 } else { center < 0.35 }, "{density}: {center}");
    }
}

#[test]
fn sets_meet_in_the_plane_and_only_within_their_world_of_a_batch() {
    let batch =
        config().with_gravity([0.0; 3]).with_planar(true).with_worlds(2).with_batch_features(BatchFeatures::PARTICLES);
    for (target_world, meet) in [(0, true), (1, false)] {
        let mut world = world_with(batch);
        let mut add = |index, particle: Particle| {
            let added = world.within(index, |world| {
                let set = world.add_particles(Matter::granular(RADIUS).meets_sets(true))?;
                world.particles_mut(set)?.spawn([particle])?;
                Ok(set)
            });
            added.unwrap()
        };
        let shot = add(0, Particle::at([0.0; 3]).velocity([1.0, 0.0, 0.0]));
        add(target_world, Particle::at([0.2, 0.0, 0.0]));
        assert_eq!(after(&mut world, shot, 20)[0].velocity.x < 0.6, meet);
    }
}

#[test]
fn radii_that_are_too_far_apart_are_refused_only_for_sets_that_meet() {
    let mut world = world_with(config());
    world.add_particles(Matter::fluid(0.01)).unwrap();
    world.add_particles(Matter::granular(1.0).category(2).mask(2)).unwrap();
    assert_names(world.add_particles(Matter::granular(0.5).meets_sets(true)), "radius");
    assert_eq!(world.particle_sets().count(), 2);
}

#[test]
fn water_on_cloth_repeats() {
    let mut world = world_with(repeatable(8));
    world.add_particles(trampoline(0.0, 0.04)).unwrap();
    pour(&mut world, Matter::fluid(RADIUS).meets_sets(true), Particle::at([0.3, 0.06, 0.3]), [3, 2, 3]);
    assert_repeats(world, 8, |_, _| {});
}
