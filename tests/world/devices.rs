//! Devices as applications bring them: with low limits, pipeline caches, and callbacks of their own.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::*;

#[test]
fn a_device_whose_textures_are_as_small_as_vulkan_allows_holds_thousands_of_shapes() {
    let (device, queue) = own_device(|limits| limits.max_texture_dimension_2d = 4096);
    let mut world = World::new(&device, &queue, minimal()).unwrap();
    world.add_floor();
    let cube = world.cube();
    // The texture-backed buffers grow from less than a row to many.
    for row in 0..4 {
        let place = |i: u32| [1.5 * f64::from(i % 50), 0.5, 1.5 * f64::from(10 * row + i / 50)];
        world.add_bodies((0..400).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
        world.run(2);
    }
    assert!(world.stats().contacts == 1600 && world.top_speed() < 0.05);
    assert_eq!(world.snapshot().unwrap().tick(), 8);
}

#[test]
fn each_limit_that_is_too_low_is_refused_by_name() {
    type Change = fn(&mut wgpu::Limits);
    let changes: [(&str, Change); 7] = [
        ("max_texture_dimension_2d", |limits| limits.max_texture_dimension_2d = 2048),
        ("max_storage_textures_per_shader_stage", |limits| limits.max_storage_textures_per_shader_stage = 1),
        ("max_sampled_textures_per_shader_stage", |limits| limits.max_sampled_textures_per_shader_stage = 2),
        ("max_uniform_buffers_per_shader_stage", |limits| limits.max_uniform_buffers_per_shader_stage = 2),
        ("max_dynamic_uniform_buffers", |limits| limits.max_dynamic_uniform_buffers_per_pipeline_layout = 0),
        ("min_uniform_buffer_offset_alignment", |limits| limits.min_uniform_buffer_offset_alignment = 512),
        ("max_buffer_size", |limits| limits.max_buffer_size = 1 << 12),
    ];
    for (name, change) in changes {
        let (device, queue) = own_device(change);
        let error = World::new(&device, &queue, config()).unwrap_err();
        assert!(matches!(error, Error::Unsupported { .. }) && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_panic_in_the_applications_own_callback_reaches_it_and_leaves_the_world_whole() {
    // On a shared device another test's thread could be the one to run the callback.
    let (device, queue) = own_device(|_| ());
    let mut world = World::new(&device, &queue, config()).unwrap();
    let body = world.add(Body::dynamic());
    world.run(1);

    // wgpu maps this buffer together with the ticks' reports, and calls back for it first.
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let own = device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.clear_buffer(&own, 0, None);
    encoder.map_buffer_on_submit(&own, wgpu::MapMode::Read, .., |_| panic!("the application's bug"));
    for _ in 0..3 {
        world.record_step(&mut encoder).unwrap();
    }
    queue.submit([encoder.finish()]);
    let panic = catch_unwind(AssertUnwindSafe(|| world.wait(4))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the application's bug"));

    assert_eq!(world.step(), Ok(5));
    assert_near(world.get(body).velocity().y, -5.0 * G * DT, 1e-5);
}

#[test]
#[expect(unsafe_code, reason = "wgpu has no safe way to make a pipeline cache")]
fn kernels_go_through_the_applications_pipeline_cache_and_a_bad_one_is_refused() {
    let (device, queue) = featured_device(|_| ());
    let cache_from = |data| {
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data, fallback: false };
        // SAFETY: the data is absent, comes from `get_data`, or is too short to pass wgpu's check of its header.
        unsafe { device.create_pipeline_cache(&descriptor) }
    };
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let invalid = cache_from(Some(b"junk"));
    assert!(pollster::block_on(errors.pop()).is_some());
    assert!(matches!(Kernels::with_cache(&device, &queue, &invalid), Err(Error::Unsupported { .. })));
    // Only Vulkan has pipeline caches.
    assert_eq!(
        device.features().contains(wgpu::Features::PIPELINE_CACHE),
        device.adapter_info().backend == wgpu::Backend::Vulkan
    );
    if device.adapter_info().backend != wgpu::Backend::Vulkan {
        return;
    }

    let cache = cache_from(None);
    let _kernels = Kernels::with_cache(&device, &queue, &cache).unwrap();
    let empty = cache.get_data().unwrap();
    let mut world = World::new(&device, &queue, config()).unwrap();
    let body = world.add(Body::dynamic());
    world.run(2);
    assert_near(world.get(body).velocity().y, -2.0 * G * DT, 1e-5);
    // Software drivers store nothing in a cache.
    let data = cache.get_data().unwrap();
    assert!(data.len() > empty.len() || device.adapter_info().device_type == wgpu::DeviceType::Cpu);
    let _kernels = Kernels::with_cache(&device, &queue, &cache_from(Some(&data))).unwrap();
}

#[test]
fn a_planar_world_refuses_a_snapshot_that_is_not_planar() {
    let solid = grounded(config()).snapshot().unwrap();
    let mut flat = planar::World::new(&device().0, &device().1, config()).unwrap();
    let own = flat.snapshot().unwrap();
    flat.restore(&own).unwrap();
    let lent: &mut World = &mut flat;
    assert!(lent.restore(&solid).unwrap_err().to_string().contains("planar"));
    assert!(flat.config().planar && flat.body_count() == 0);

    let mut freed = World::from(flat);
    freed.restore(&solid).unwrap();
    assert_eq!(freed.body_count(), 1);
}
