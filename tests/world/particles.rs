//! What all particles do: meet shapes and fields, come and go, and show themselves.

use crate::particle_support::*;

fn debris() -> Matter {
    Matter::debris(RADIUS)
}

fn words_of(world: &World, buffer: &wgpu::Buffer) -> Vec<u32> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = world.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: buffer.size(),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = world.device().create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    world.queue().submit([encoder.finish()]);
    world.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec()
}

#[test]
fn no_speed_takes_a_particle_through_any_shape() {
    let mut world = weightless();
    let plate = Mesh::new([[-1.0, 0.0, -1.0], [-1.0, 0.0, 2.0], [2.0, 0.0, -1.0]], [[0, 1, 2]]);
    let field = HeightField::new(vec![vec![0.0; 2]; 2], [1.0, 1.0]);
    let mut shapes = assortment(&mut world, 1.0).to_vec();
    let others = [Geometry::cylinder(1.0, 0.02), Geometry::cuboid([2.0, 0.01, 2.0]), Geometry::mesh(&plate).unwrap()];
    shapes.extend(others.map(|geometry| world.shape_of(geometry)));
    shapes.push(world.shape_of(Geometry::height_field(&field).unwrap()).at([-0.3, 0.0, -0.3]));
    let set = world.add_particles(debris()).unwrap();
    for (x, shape) in (0..).map(|i| 10.0 * f64::from(i)).zip(shapes) {
        world.add(Body::fixed().at([x, 0.0, 0.0]).with(shape));
        let shots = [10.0, 70.0, 399.0].map(|speed| Particle::at([x, 2.0, 0.0]).velocity([0.0, -speed, 0.0]));
        world.particles_mut(set).unwrap().spawn(shots).unwrap();
    }
    for particle in after(&mut world, set, 15) {
        assert!(particle.position.y > 0.049 && particle.position.y < 1.0, "{particle:?}");
    }
}

#[test]
fn debris_bounces_slides_over_inner_edges_and_passes_its_own_kind_and_what_is_masked() {
    let mut world = world_with(config());
    let field = HeightField::new(vec![vec![0.0; 40]; 4], [0.13, 0.13]);
    let ground = world.shape_of(Geometry::height_field(&field).unwrap()).category(2);
    world.add(Body::fixed().with(ground));
    let set = world.add_particles(debris().friction(0.0).restitution(0.5)).unwrap();
    let sliders = [(0.3, 4.0), (2.3, -4.0)].map(|(x, speed)| Particle::at([x, 0.05, 0.2]).velocity([speed, 0.0, 0.0]));
    let dropped = Particle::at([4.0, 0.06, 0.2]).velocity([0.0, -12.0, 0.0]);
    world.particles_mut(set).unwrap().spawn(sliders.into_iter().chain([dropped])).unwrap();
    let ghost = pour(&mut world, debris().mask(1), Particle::at([1.0, 0.0, 0.1]), [1; 3]);
    let end = after(&mut world, set, 30);
    assert_close(end[0].position, [2.3, 0.05, 0.2], 0.002);
    assert_near(end[2].velocity.y, 1.0, 0.15);
    assert!(after(&mut world, ghost, 1)[0].position.y < -1.0);
}

#[test]
fn fields_push_and_kill_particles() {
    let mut world = weightless();
    let set = world.add_particles(debris()).unwrap();
    world.particles_mut(set).unwrap().spawn([0.0, 20.0, 40.0].map(|x| Particle::at([x, 1.0, 0.0]))).unwrap();
    world.explode([0.0; 3], 2.0, 400.0).unwrap();
    world.add_field(Field::attractor([20.0, -2.0, 0.0], 5.0, 6.0)).unwrap();
    world.add_field(Field::kill(Region::sphere([40.0, 0.0, 0.0], 2.0))).unwrap();
    let end = after(&mut world, set, 30);
    assert_close([end[0].velocity.y, end[1].velocity.y, end.len() as f32].map(f64::from), [2.0, -3.0, 2.0], 1e-3);
}

#[test]
fn emitters_lifetimes_sinks_edits_and_sensors_keep_count() {
    let mut world = weightless();
    let zone = world.cube().sensor(true);
    let zone = world.add(Body::fixed().at([1.0, 0.0, 0.0]).with(zone));
    let zone = world.get(zone).shapes().next().unwrap();
    let set = world.add_particles(debris()).unwrap();
    let mut particles = world.particles_mut(set).unwrap();
    let first = particles.spawn((0..3).map(|i| Particle::at([0.0, 9.0, 0.0]).user_data(u64::MAX - i))).unwrap();
    let spark = Particle::at([0.0; 3]).velocity([2.0, 0.0, 0.0]).lifetime(1.5);
    let emitter = particles.add_emitter(Emitter::new(spark, 0.2).rate(90.0)).unwrap();
    particles.watch(zone, true).unwrap();
    world.run(120);
    assert_near(world.particles(set).unwrap().count(), 3 + 135, 2.0);
    assert_near(world.particles(set).unwrap().count_in(zone).unwrap(), 45, 1.0);

    let mut particles = world.particles_mut(set).unwrap();
    particles.remove_emitter(emitter).unwrap();
    particles.set_sinks(&[Region::sphere([0.0; 3], 5.0)]).unwrap();
    particles.remove(first + 1).unwrap();
    particles.set_position(first + 2, [0.0, 20.0, 0.0]).unwrap();
    particles.set_velocity(first + 2, [60.0, 0.0, 0.0]).unwrap();
    particles.set_position(first + 3, [0.0, 30.0, 0.0]).unwrap();
    let end = after(&mut world, set, 1);
    assert_eq!(
        Vec::from_iter(end.iter().map(|particle| (particle.id, particle.user_data))),
        [(0, u64::MAX), (2, u64::MAX - 2)]
    );
    assert_close(end[1].position, [1.0, 20.0, 0.0], 1e-4);
}

#[test]
fn a_renderer_gets_positions_ids_normals_and_a_count_and_nothing_is_read_back() {
    let mut world = weightless();
    world.run(1);
    let idle = world.stats().readback_bytes;
    let ball = world.add_geometry(Geometry::sphere(0.5)).unwrap();
    let set = world.add_particles(debris()).unwrap();
    let (_, count) =
        world.particles_mut(set).unwrap().fill(ball, Quat::IDENTITY, Particle::at([1000.0, 0.0, 0.0])).unwrap();
    assert_near(count, 524, 30.0);
    let cloth =
        world.add_particles(Matter::fabric(RADIUS, Fabric::sheet([0.0; 3], [Vec3::X, Vec3::Y], [3, 3], 1.0))).unwrap();
    world.run(1);
    assert_eq!(world.stats().readback_bytes, idle);

    let buffers = world.particles(set).unwrap().buffers().unwrap();
    assert_eq!(words_of(&world, buffers.draw)[..4], [6, count, 0, 0]);
    for (words, id) in words_of(&world, buffers.particles).chunks(12).zip(0..count) {
        let position = buffers.origin + Vec3::from_slice(bytemuck::cast_slice(words)).as_dvec3();
        assert!(words[8] == id && position.distance(DVec3::X * 1000.0) <= 0.5);
    }
    let normals = words_of(&world, world.particles(cloth).unwrap().buffers().unwrap().normals.unwrap());
    for words in normals.chunks(4) {
        assert_close(Vec3::from_slice(bytemuck::cast_slice(words)), [0.0, 0.0, 1.0], 1e-5);
    }

    let view = View::default().size(64, 64).looking([1000.0, 0.0, 3.0], [1000.0, 0.0, 0.0]);
    let with = world.picture(&view).unwrap();
    world.remove_particles(set).unwrap();
    assert_ne!(with, world.picture(&view).unwrap());
}

#[test]
fn growth_and_ticks_in_flight_change_no_bit() {
    let [first, second] = [(sleepy(), 0), (minimal(), 4)].map(|(config, in_flight)| {
        let mut world = world_with(config.with_sleep(true));
        add_tank(&mut world, DVec3::ZERO, [1.0, 1.0]);
        let ball = world.shape_of(Geometry::sphere(0.15)).density(300.0);
        let set = world.add_particles(Matter::fluid(RADIUS)).unwrap();
        let drop = Particle::at([0.5, 0.8, 0.5]).velocity([0.0, -3.0, 0.0]).lifetime(0.6);
        world.particles_mut(set).unwrap().add_emitter(Emitter::new(drop, 0.2).spread(0.3)).unwrap();
        for tick in 0..60 {
            if tick % 15 == 0 {
                world.add(Body::dynamic().at([0.3 + 0.005 * f64::from(tick), 1.0, 0.4]).with(ball));
            }
            world.step_ahead(in_flight);
        }
        (after(&mut world, set, 1), world.bits())
    });
    assert!(first.0.len() > 200 && first == second);
}

#[test]
fn bad_particles_are_refused_by_name_and_change_nothing() {
    let mut world = weightless();
    let set = world.add_particles(debris()).unwrap();
    let good = Particle::at([0.0; 3]);
    let mut refusals = vec![
        (world.add_particles(Matter::fluid(0.0)).map(drop), "radius is 0"),
        (world.add_particles(debris().substeps(0)).map(drop), "substeps is 0"),
    ];
    let mut particles = world.particles_mut(set).unwrap();
    refusals.extend([
        (particles.spawn([good, good.density(-1.0)]).map(drop), "density is -1"),
        (particles.spawn([good, Particle::at([f64::NAN; 3])]).map(drop), "position"),
        (particles.spawn(std::iter::repeat_n(good, 1 << 40)).map(drop), "limit"),
        (particles.add_emitter(Emitter::new(good, 0.1)).map(drop), "rate is 0"),
        (particles.remove(0), "particle is 0"),
        (particles.move_pin(0, [0.0; 3]), "pinned"),
    ]);
    assert!(after(&mut world, set, 1).is_empty());
    world.remove_particles(set).unwrap();
    refusals.push((world.particles(set).map(drop), "stale"));
    for (result, words) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
