//! What a tick asks of its device, and what happens when the device fails it.

use glam::Vec3;

use super::read_column;
use crate::base::error::Error;
use crate::base::profile::Profile;
use crate::gpu::Tuning;
use crate::model::config::WorldConfig;
use crate::model::{Body, Shape};
use crate::schema::{self, Counter, column};
use crate::shape::Geometry;
use crate::testing::{self, COMPUTE_PASSES};
use crate::world::World;

fn add_cubes(world: &mut World, count: u32) {
    let cube = Shape::new(world.add_geometry(Geometry::cuboid(Vec3::ONE)).unwrap());
    let first = world.body_count() as u32;
    let place = |i: u32| [0.99 * f64::from(i % 30), 0.0, 0.99 * f64::from(i / 30)];
    world.add_bodies((first..first + count).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
}

fn record(world: &mut World) -> wgpu::CommandBuffer {
    let mut encoder = world.device().create_command_encoder(&Default::default());
    world.record_step(&mut encoder).unwrap();
    encoder.finish()
}

#[test]
fn a_software_driver_is_tuned_as_a_gpu_exactly_when_the_variable_says_so() {
    let gpu = testing::gpu();
    let is_cpu = gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu;
    let is_asked = std::env::var("TALUS_AS_GPU").is_ok_and(|value| value == "1");
    assert_eq!(gpu.tuning == Tuning::GPU, !is_cpu || is_asked);
    assert_eq!(crate::persist::snapshot::Origin::of(&gpu.device).adapter.ends_with("as a GPU"), is_cpu && is_asked);
}

#[test]
fn no_indirect_dispatch_asks_for_more_workgroups_than_a_device_allows() {
    let mut world = testing::world(WorldConfig::default());
    add_cubes(&mut world, 100);
    testing::step(&mut world);
    let launches = read_column(&world, column::LAUNCHES);
    assert!(launches.iter().flatten().all(|&groups| groups <= crate::gpu::MAX_GROUPS), "{launches:?}");
    let sizes: Vec<_> = launches.iter().map(|&[x, y, z, _]| x * y * z).collect();
    assert!(sizes.contains(&0) && sizes[Counter::MovedShapes.index() as usize] == 100_u32.div_ceil(schema::GROUP_SIZE));
}

#[test]
fn an_indirect_dispatch_of_more_than_one_row_of_workgroups_reaches_every_item() {
    const COUNT: u32 = schema::ROW_GROUPS * schema::GROUP_SIZE + 100;
    let mut world = testing::world(WorldConfig::default().with_gravity(Vec3::ZERO).with_substeps(1));
    let ids = world.add_bodies((0..COUNT).map(|_| Body::dynamic())).unwrap();
    world.explode([-1.0, 0.0, 0.0], 5.0, 1.0).unwrap();
    testing::step(&mut world);
    let speed = |id| world.body(id).unwrap().velocity().unwrap().x;
    assert!(speed(ids[0]) > 0.1 && ids.iter().all(|&id| speed(id) == speed(ids[0])));
}

#[test]
fn many_ticks_in_flight_stay_within_metals_command_buffers_and_go_untimed_when_queries_run_out() {
    // Other tests would take queries from a shared device.
    let first = World::headless(WorldConfig::default()).unwrap();
    let can_time = first.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
    let mut worlds = Vec::new();
    for profile in [Profile::Kernels, Profile::Stages, Profile::Stages, Profile::Stages] {
        let config = WorldConfig { profile, ..WorldConfig::default().with_sleep(false) };
        worlds.push(World::new(first.device(), first.queue(), config).unwrap());
    }
    let passes_before = COMPUTE_PASSES.get();
    let mut commands = Vec::new();
    for world in &mut worlds {
        commands.extend((0..World::MAX_TICKS_IN_FLIGHT).map(|_| record(world)));
    }
    // Metal allows 4,096 command buffers, and a pass takes two.
    assert!(COMPUTE_PASSES.get() - passes_before < 1500);
    first.queue().submit(commands);

    let mut timed = Vec::new();
    for world in &mut worlds {
        world.wait(world.recorded_tick()).unwrap();
        timed.push(world.recent_stats().filter(|stats| !stats.stage_times.is_empty()).count());
    }
    assert!((timed[0] > 0) == can_time && timed[0] < 32 && timed[1..] == [0; 3], "{timed:?}");
    testing::step(&mut worlds[3]);
    assert_eq!(worlds[3].stats().stage_times.is_empty(), !can_time);
}

#[test]
fn an_untimed_tick_takes_one_compute_pass() {
    let mut world = testing::world(WorldConfig { profile: Profile::Untimed, ..WorldConfig::default() });
    add_cubes(&mut world, 10);
    let passes_before = COMPUTE_PASSES.get();
    testing::step(&mut world);
    assert_eq!((COMPUTE_PASSES.get() - passes_before, world.stats().stalls), (1, 0));
}

#[test]
fn a_device_that_runs_nothing_or_half_a_tick_counts_as_lost() {
    // With another tick due no attempt sets the predicate, as if each submission had been dropped. A predicate that is
    // already set is what a submission leaves when it is cut short.
    for (counter, value) in [(Counter::DueTick, 99), (Counter::Running, 1)] {
        let mut world = testing::world(WorldConfig::default());
        testing::step(&mut world);
        let mut counters = read_column(&world, column::COUNTERS)[0];
        counters[counter] = value;
        world.pipeline.columns().write(world.pipeline.gpu(), column::COUNTERS, false, &[counters]).unwrap();
        assert_eq!(world.step(), Err(Error::DeviceLost));
        assert_eq!((world.poll(), world.finished_tick()), (Err(Error::DeviceLost), 1));
    }
}

/// Whether wgpu refuses to write to it.
fn is_destroyed(world: &World, buffer: &wgpu::Buffer) -> bool {
    world.pipeline.gpu().checked(|| world.queue().write_buffer(buffer, 0, &[0; 4])).is_err()
}

#[test]
fn a_column_that_growth_has_replaced_is_destroyed_once_no_encoder_can_name_it() {
    // Other tests would hold leases on a shared device.
    let mut world = World::headless(WorldConfig::default().with_sleep(false)).unwrap();
    add_cubes(&mut world, 10);
    testing::step(&mut world);
    let old = wgpu::Buffer::clone(world.pipeline.columns().buffer(column::CLAIMS, false));

    // The first encoder is dropped, so both ticks are recorded again, and the second is still held when they are done.
    drop(record(&mut world));
    let stale = record(&mut world);
    world.wait(3).unwrap();
    add_cubes(&mut world, 200);
    testing::step(&mut world);
    testing::step(&mut world);
    assert!(!is_destroyed(&world, &old));

    world.pipeline.gpu().checked(|| world.queue().submit([stale])).unwrap();
    testing::step(&mut world);
    assert!(is_destroyed(&world, &old));
}

#[test]
fn a_dropped_world_destroys_the_buffers_for_passes_unless_a_pass_was_given_them() {
    // Other tests would hold leases on a shared device.
    let other = World::headless(WorldConfig::default()).unwrap();
    for has_pass in [false, true] {
        let mut world = World::new(other.device(), other.queue(), WorldConfig::default()).unwrap();
        add_cubes(&mut world, 1);
        if has_pass {
            world.after_tick([0.0; 3], |_, _| {}).unwrap();
        }
        testing::step(&mut world);
        let events = wgpu::Buffer::clone(world.pipeline.columns().buffer(column::PUBLIC_EVENTS, false));
        drop(world);
        other.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert_eq!(is_destroyed(&other, &events), !has_pass);
    }
}
