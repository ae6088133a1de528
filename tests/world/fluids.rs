//! Fluid and grains.

use crate::particle_support::*;

fn water() -> Matter {
    Matter::fluid(RADIUS)
}

fn tank(size: [f32; 2]) -> World {
    let mut world = world_with(sleepy());
    add_tank(&mut world, DVec3::ZERO, size);
    world
}

#[test]
fn fluid_keeps_its_volume_up_to_the_walls_and_rests_here_or_far_away() {
    for corner in [DVec3::ZERO, DVec3::new(1e6, -3e5, 1e6)] {
        let mut world = world_with(config());
        add_tank(&mut world, corner, [0.4, 0.4]);
        let set = pour(&mut world, water(), Particle::at(corner + DVec3::Y * 0.02), [4, 20, 4]);
        let end = after(&mut world, set, 120);
        assert_near(2.0 * (mean(&end, height) - corner.y), 2.0, 0.06);
        assert!(mean(&end, speed) < 0.05, "{}", mean(&end, speed));
    }
}

#[test]
fn more_steps_or_iterations_compress_it_less() {
    let [plain, iterated, stepped] = [(1, 1), (1, 4), (2, 1)].map(|(substeps, iterations)| {
        let mut world = tank([0.2, 0.2]);
        let matter = water().viscosity(1.0).substeps(substeps).iterations(iterations);
        let set = pour(&mut world, matter, Particle::at([0.0; 3]), [2, 20, 2]);
        world.run(15);
        1.0 - (0..30).map(|_| mean(&after(&mut world, set, 1), height)).sum::<f64>() / 30.0
    });
    assert!(iterated < 0.6 * plain && stepped < 0.6 * plain, "{plain} {iterated} {stepped}");
}

/// Martin and Moyce (1952), figure 3, for a column twice as high as its width a = 2.25 in, as PySPH digitised it.
#[test]
fn a_dam_breaks_as_in_the_experiment() {
    let mut world = tank([9.0, 0.3]);
    let set = pour(&mut world, water(), Particle::at([0.0; 3]), [10, 20, 3]);
    for (time, front) in
        [(0.832, 1.217), (1.219, 1.474), (1.997, 2.292), (2.547, 2.995), (3.345, 4.134), (4.418, 5.881)]
    {
        let ticks = (60.0 * time / 20_f64.sqrt()).round() as u64 - world.finished_tick();
        let reached = most(&after(&mut world, set, ticks as u32), |particle| particle.position.x) + 0.05;
        assert_near(reached / front, 1.0, 0.15);
    }
}

#[test]
fn a_heavy_fluid_sinks_under_a_light_one() {
    let mut world = tank([0.8, 0.3]);
    let set = pour(&mut world, water(), Particle::at([0.0; 3]).density(400.0), [4, 8, 3]);
    world.particles_mut(set).unwrap().spawn(lattice(Particle::at([0.4, 0.0, 0.0]).density(1600.0), [4, 8, 3])).unwrap();
    let end = after(&mut world, set, 200);
    assert_close([mean(&end[..96], height), mean(&end[96..], height), 0.0], [0.6, 0.2, 0.0], 0.09);
}

#[test]
fn viscosity_evens_out_shear_at_its_rate() {
    let mut world = weightless();
    let set = world.add_particles(water().viscosity(0.02)).unwrap();
    let wave = |layer: u32| (std::f32::consts::PI * (layer as f32 + 0.5) / 8.0).cos();
    let layer =
        |y: u32| lattice(Particle::at([0.0, 0.1 * f64::from(y), 0.0]).velocity([0.02 * wave(y), 0.0, 0.0]), [8, 1, 8]);
    world.particles_mut(set).unwrap().spawn((0..8).flat_map(layer)).unwrap();
    let left =
        mean(&after(&mut world, set, 60), |particle| f64::from(particle.velocity.x * wave(particle.id / 64))) / 0.01;
    assert_near(-left.ln() / (0.02 * (std::f64::consts::PI / 0.8).powi(2)), 1.0, 0.2);
}

#[test]
fn surface_tension_holds_a_drop_together() {
    let [slack, tense] = [0.0, 40.0].map(|tension| {
        let mut world = weightless();
        let half = |x: f64, speed: f32| Particle::at([x, -0.2, -0.2]).velocity([speed, 0.0, 0.0]);
        let set = pour(&mut world, water().surface_tension(tension), half(-0.3, -0.3), [3, 4, 4]);
        world.particles_mut(set).unwrap().spawn(lattice(half(0.0, 0.3), [3, 4, 4])).unwrap();
        let end = after(&mut world, set, 90);
        assert!(mean(&end, |particle| particle.velocity.x.into()).abs() < 1e-3);
        most(&end, |particle| particle.position.length())
    });
    assert!(slack > 0.6 && tense < 0.36, "{slack} {tense}");
}

#[test]
fn a_wave_wakes_a_wooden_ball_which_floats_at_its_depth() {
    let mut world = tank([1.4, 0.8]);
    let ball = world.shape_of(Geometry::sphere(0.25)).density(500.0);
    let id = world.add(Body::dynamic().at([1.0, 0.25, 0.4]).asleep(true).linear_damping(2.0).with(ball));
    pour(&mut world, water(), Particle::at([0.0; 3]), [6, 10, 8]);
    world.run(240);
    assert_near(world.get(id).position().y, (0.48 + 0.0327) / 1.12, 0.05);
}

#[test]
fn a_push_conserves_momentum_or_goes_one_way_however_light_the_body() {
    for (matter, density, pushes) in [
        (water(), 1.0, true),
        (Matter::granular(RADIUS), 100.0, true),
        (Matter::debris(RADIUS), 100.0, true),
        (water(), 100.0, false),
    ] {
        let mut world = weightless();
        let plate = world.shape_of(Geometry::cuboid([1.0; 3])).density(density);
        let id = world.add(Body::dynamic().at([1.1, 0.2, 0.2]).with(plate));
        let set =
            pour(&mut world, matter.pushes_bodies(pushes), Particle::at([0.0; 3]).velocity([2.0, 0.0, 0.0]), [4; 3]);
        let theirs = 64.0 * mean(&after(&mut world, set, 30), |particle| particle.velocity.x.into());
        let speed = world.get(id).velocity().x;
        if pushes {
            assert!(speed > 0.5 && speed < 4.0, "{speed}");
            assert_near(f64::from(density * speed) + theirs, 128.0, 0.5);
        } else {
            // The plate stays as it was, and stops the water as a wall would.
            assert_eq!(speed, 0.0);
            assert_close(world.get(id).position(), [1.1, 0.2, 0.2], 1e-6);
            assert!(theirs.abs() < 40.0, "{theirs}");
        }
    }
}

#[test]
fn a_stream_turns_a_wheel() {
    let mut world = world_with(sleepy());
    let paddle = world.shape_of(Geometry::cuboid([1.6, 0.1, 0.6])).density(300.0);
    let wheel = world.add(Body::dynamic().with(paddle).with(paddle.rotation(Quat::from_rotation_z(1.57))));
    let axle = world.join(Joint::revolute(None, wheel, [0.0; 3], Vec3::Z));
    let set = world.add_particles(water()).unwrap();
    let drop = Particle::at([-0.6, 1.0, 0.0]).velocity([0.0, -2.0, 0.0]).lifetime(0.8);
    world.particles_mut(set).unwrap().add_emitter(Emitter::new(drop, 0.15)).unwrap();
    world.run(120);
    assert!(world.state(axle).angle > Some(3.2), "{:?}", world.state(axle));
}

#[test]
fn a_heap_stops_and_steepens_with_friction_and_cohesion() {
    let heights = [(0.15, 0.0), (0.45, 0.0), (0.9, 0.0), (0.45, 1000.0)].map(|(friction, cohesion)| {
        let mut world = grounded(config());
        let mut rng = fastrand::Rng::with_seed(3);
        let set = world.add_particles(Matter::granular(RADIUS).friction(friction).cohesion(cohesion)).unwrap();
        let loosened = |grain: Particle| grain.offset([0.04 * rng.f64(), 0.0, 0.04 * rng.f64()]);
        world.particles_mut(set).unwrap().spawn(lattice(Particle::at([0.0; 3]), [5, 12, 5]).map(loosened)).unwrap();
        let end = after(&mut world, set, 240);
        assert!(mean(&end, speed) < 0.03, "{friction} {cohesion} {}", mean(&end, speed));
        mean(&end, height)
    });
    assert!(
        heights[0] * 1.2 < heights[1] && heights[1] * 1.1 < heights[2] && heights[1] * 1.1 < heights[3],
        "{heights:?}"
    );
}

#[test]
fn particles_in_one_place_or_inside_a_shape_part_gently() {
    for matter in [water(), Matter::granular(RADIUS)] {
        let mut world = weightless();
        let block = world.cube();
        world.add(Body::fixed().at([9.0, 0.0, 0.0]).with(block));
        let set = world.add_particles(matter).unwrap();
        let buried = Particle::at([9.2, 0.0, 0.0]);
        world.particles_mut(set).unwrap().spawn([Particle::at([0.0; 3]); 200].into_iter().chain([buried])).unwrap();
        let end = after(&mut world, set, 60);
        let nearest =
            |a: &ParticleState| -most(&end, |b| if a.id == b.id { -9.0 } else { -a.position.distance(b.position) });
        assert!(most(&end, speed) < 4.0 && end[200].position.x > 9.54, "{} {:?}", most(&end, speed), end[200]);
        assert!(mean(&end[..200], nearest) > 0.07, "{}", mean(&end[..200], nearest));
    }
}
