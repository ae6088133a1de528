//! Queries on the host and on the GPU, in small scenes. The crate's own tests hold them to brute force.

use crate::support::*;

fn along_x(origin: [f64; 3]) -> Ray {
    Ray::new(origin, [2.0, 0.0, 0.0], f32::INFINITY)
}

#[test]
fn filters_leave_out_masks_bodies_shapes_sensors_and_what_a_predicate_refuses() {
    let mut world = weightless();
    let ball = world.ball();
    let shapes = [ball.sensor(true), ball.category(2), ball, ball, ball.user_data(9), ball];
    let ids = world
        .add_bodies((1..).zip(shapes).map(|(i, shape)| Body::fixed().at([f64::from(2 * i), 0.0, 0.0]).with(shape)))
        .unwrap();
    let queries = world.queries();
    let ray = along_x([0.0; 3]);
    let all = QueryFilter::default();
    let first = |filter| queries.cast_ray(ray, filter).unwrap().map(|hit| hit.shape.body.id.index());
    let bodies = [ids[2]];
    let shapes = [world.get(ids[3]).shapes().next().unwrap()];
    let picky = all.mask(1).excluding(&bodies).excluding_shapes(&shapes);
    let filters = [
        all.sensors(true),
        all,
        all.mask(1),
        all.mask(1).excluding(&bodies),
        picky,
        picky.matching(&|shape| shape.user_data != 9),
        all.mask(4),
    ];
    assert_eq!(filters.map(first), [Some(0), Some(1), Some(2), Some(3), Some(4), Some(5), None]);
    assert_eq!(
        queries.cast_ray_all(ray, picky).unwrap().iter().map(|hit| hit.distance).collect::<Vec<_>>(),
        [9.5, 11.5]
    );
    assert_eq!([all, all.mask(4)].map(|filter| queries.ray_hits_any(ray, filter).unwrap()), [true, false]);
    assert_eq!(queries.closest_point([0.0; 3], 100.0, picky).unwrap().unwrap().distance, 9.5);
    assert_eq!(queries.overlap_box(Pose::default(), [100.0; 3], picky).unwrap().len(), 2);
    let cast =
        queries.cast_shape(world.shape(shapes[0]).unwrap().geometry(), Quat::IDENTITY, ray, picky).unwrap().unwrap();
    assert_close(cast.point, [9.5, 0.0, 0.0], 1e-5);
}

#[test]
fn queries_see_the_last_finished_tick_with_pending_edits_and_from_many_threads() {
    let mut world = weightless();
    let cube = world.cube();
    let id = world.add(Body::dynamic().at([10.0, 0.0, 0.0]).velocity([60.0, 0.0, 0.0]).with(cube));
    let seen = |world: &World| {
        let look = || {
            (
                world.queries().tick(),
                world
                    .queries()
                    .cast_ray(along_x([0.0; 3]), QueryFilter::default())
                    .unwrap()
                    .map(|hit| hit.distance.round()),
            )
        };
        let answers =
            std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(look)).map(|thread| thread.join().unwrap()));
        assert!(answers.iter().all(|answer| *answer == answers[0]));
        answers[0]
    };
    world.edit(id).translate([0.5, 0.0, 0.0]).unwrap();
    assert_eq!(seen(&world), (0, Some(10.0)));
    let first = world.record();
    world.edit(id).translate([20.0, 0.0, 0.0]).unwrap();
    assert_eq!(seen(&world), (0, Some(30.0)));
    world.queue().submit([first]);
    world.wait_for(1);
    assert_eq!(seen(&world), (1, Some(31.0)));
    world.tick();
    assert_eq!(seen(&world), (2, Some(32.0)));
    world.add_shape(id, cube.at([-5.0, 0.0, 0.0])).unwrap();
    assert_eq!(seen(&world), (2, Some(27.0)));
    world.remove_body(id).unwrap();
    assert_eq!(seen(&world), (2, None));
}

#[test]
fn overlaps_agree_with_contacts_and_find_a_shape_wholly_inside_another() {
    let mut rng = fastrand::Rng::with_seed(30);
    let mut world = grounded(config());
    let shapes = assortment(&mut world, 1.0);
    let place = |i: i32| [f64::from(i % 3), 1.0 + f64::from(i / 9), f64::from(i / 3 % 3)].map(|x| 1.2 * x);
    let body = |i| {
        Body::dynamic()
            .at(place(i))
            .rotation(random_rotation(&mut rng))
            .stream_contacts(true)
            .with(shapes[rng.usize(..5)].rolling_resistance(0.2))
    };
    let ids = world.add_bodies((0..54).map(body)).unwrap();
    world.run(300);
    let mut touching = 0;
    for &id in &ids {
        let geometry = world.shape(world.get(id).shapes().next().unwrap()).unwrap().geometry();
        let found = world
            .queries()
            .overlap_shape(geometry, world.get(id).pose().unwrap(), QueryFilter::default().excluding(&[id]))
            .unwrap();
        let contacts: Vec<_> = world.contacts().filter(|c| c.a.body.id == id || c.b.body.id == id).collect();
        assert!(found.iter().all(|shape| contacts.iter().any(|c| c.a == *shape || c.b == *shape)));
        assert!(
            contacts.iter().filter(|c| c.force().length() > 0.0).all(|c| found.contains(&c.a) || found.contains(&c.b))
        );
        touching += found.len();
    }
    assert!(touching > 70);

    let [small, large] = [0.01, 500.0].map(|size| world.add_geometry(prism(size, size, 5)).unwrap());
    let count = |geometry| {
        world
            .queries()
            .overlap_shape(geometry, world.get(ids[0]).pose().unwrap(), QueryFilter::default())
            .unwrap()
            .len()
    };
    assert_eq!((count(small), count(large)), (1, 55));
}

#[test]
fn a_batch_sees_the_gpus_own_tick_and_comes_back_without_a_wait_or_stays_in_its_buffer() {
    let mut world = weightless();
    let cube = world.cube();
    let carrier = world.add(Body::fixed().with(cube));
    let runner = world.add(Body::dynamic().at([10.0, 0.0, 0.0]).velocity([60.0, 0.0, 0.0]).mirrored(false).with(cube));
    world
        .add_bodies([cube.sensor(true), cube.category(2)].map(|shape| Body::fixed().at([3.0, 0.0, 0.0]).with(shape)))
        .unwrap();
    let mut commands: Vec<_> = (0..5).map(|_| world.record()).collect();
    let rays = [along_x([0.0; 3]), Ray::new([0.0; 3], [0.0, 1.0, 0.0], 7.0)];
    let options = RayBatchOptions::default().mask(1).excluding(carrier);
    let [read, kept] = [options, options.read_back(false)].map(|options| world.cast_rays(&rays, options).unwrap());
    let empty = world.cast_rays(&[], options).unwrap();
    commands.push(world.record());
    world.remove_body(runner).unwrap();
    assert_eq!((read.tick(), read.hits()), (6, None));
    world.queue().submit(commands);
    while world.poll().unwrap() < 6 {
        std::thread::yield_now();
    }
    let Some([Some(hit), None]) = read.hits() else { panic!("{:?}", read.hits()) };
    assert_eq!((hit.shape.body.id, hit.normal, kept.hits(), empty.hits()), (runner, Vec3::NEG_X, None, Some(&[][..])));
    assert_close(hit.point, [14.5, 0.0, 0.0], 1e-4);

    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = world.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 64,
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = world.device().create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(kept.buffer(), 0, &copy, 0, 64);
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    world.queue().submit([encoder.finish()]);
    world.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let words: [u32; 16] = bytemuck::pod_read_unaligned(&copy.get_mapped_range(..).unwrap());
    assert_eq!(words[3..6], [hit.distance.to_bits(), hit.shape.id.index(), runner.index()]);
    assert_eq!(words[11..14], [7.0_f32.to_bits(), u32::MAX, u32::MAX]);
}

#[test]
fn bad_rays_and_stale_ids_are_named() {
    let mut world = weightless();
    let stale = world.add(Body::fixed());
    let geometry = world.add_geometry(Geometry::sphere(1.0)).unwrap();
    world.remove_body(stale).unwrap();
    let all = QueryFilter::default();
    let rays = [
        (Ray::new([0.0; 3], [0.0; 3], 1.0), "direction"),
        (Ray::new([0.0; 3], [f32::NAN; 3], 1.0), "direction"),
        (Ray::new([f64::NAN; 3], [1.0; 3], 1.0), "origin"),
        (Ray::new([0.0; 3], [1.0; 3], -1.0), "reach"),
        (Ray::new([0.0; 3], [1.0; 3], f32::NAN), "reach"),
    ];
    for (ray, name) in rays {
        let queries = world.queries();
        let errors = [
            queries.cast_ray(ray, all).err(),
            queries.cast_ray_all(ray, all).err(),
            queries.cast_shape(geometry, Quat::IDENTITY, ray, all).err(),
        ];
        let errors = errors.into_iter().chain([world.cast_rays(&[ray], RayBatchOptions::default()).err()]);
        for error in errors {
            assert!(error.unwrap().to_string().contains(name));
        }
    }
    world.remove_geometry(geometry).unwrap();
    let errors = [
        world.queries().cast_ray(along_x([0.0; 3]), all.excluding(&[stale])).err(),
        world.queries().overlap_shape(geometry, Pose::default(), all).err(),
        world.cast_rays(&[], RayBatchOptions::default().excluding(stale)).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::StaleId { .. }))));
    assert!(world.queries().closest_point([0.0; 3], -1.0, all).is_err());
}
