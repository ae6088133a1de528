//! What a world measures of its own ticks.

use talus_physics::solver_layout::{self, SolverLayout};

use crate::support::*;

fn profiled(profile: Profile) -> WorldConfig {
    let mut config = config();
    config.profile = profile;
    config
}

/// Cubes that rest apart on a floor, and so have one manifold each.
fn resting((device, queue): (&wgpu::Device, &wgpu::Queue), profile: Profile, count: u32) -> World {
    let mut world = World::new(device, queue, profiled(profile)).unwrap();
    // The bounds in these tests count on each pass going back to the columns.
    solver_layout::set(&mut world, SolverLayout::Colors);
    world.add_floor();
    let cube = world.cube();
    let place = |i: u32| [2.0 * f64::from(i % 32), 0.5, 2.0 * f64::from(i / 32)];
    world.add_bodies((0..count).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
    world.run(4);
    world
}

fn solver_work(world: &World) -> Work {
    world.stats().stage_work.iter().find(|(stage, _)| *stage == "solve").unwrap().1
}

#[test]
fn work_grows_with_the_scene_and_is_about_the_same_in_textures_as_in_buffers() {
    let shared = (&device().0, &device().1);
    let plain = own_device(|_| ());
    let [small, medium, large] = [256, 512, 768].map(|count| resting(shared, Profile::Work, count));
    let [bytes, more, most] = [&small, &medium, &large].map(|world| solver_work(world).bytes as f64);
    assert_near((most - more) / (more - bytes), 1.0, 0.02);

    let each = (more - bytes) / 256.0;
    let least = 8.0 * (64.0 + 2.0 * (32.0 + 24.0));
    assert!((least..4.0 * least).contains(&each), "{each} bytes a cube");

    let stages = &small.stats().stage_work;
    assert_eq!(stages.iter().map(|(_, work)| work.dispatches).sum::<u32>(), small.stats().dispatches);
    assert!(solver_work(&small).longest_loop > 0);
    assert_near(solver_work(&resting((&plain.0, &plain.1), Profile::Work, 256)).bytes as f64 / bytes, 1.0, 0.15);
}

#[test]
fn a_profile_changes_what_is_reported_and_no_bit() {
    let profiles = [Profile::Stages, Profile::Kernels, Profile::Work, Profile::Untimed];
    let [stages, kernels, work, untimed] = profiles.map(|profile| resting((&device().0, &device().1), profile, 64));
    assert!(stages.bits() == kernels.bits() && stages.bits() == work.bits());
    assert!(stages.bits() == untimed.bits() && untimed.stats().stage_times.is_empty());
    assert_eq!(solver_work(&stages).bytes, 0);
    assert!(work.stats().stage_times.is_empty());
    let times_a_kernel = kernels.stats().stage_times.iter().any(|(name, _)| name.starts_with("solve/"));
    assert_eq!(times_a_kernel, device().0.features().contains(wgpu::Features::TIMESTAMP_QUERY));
}

#[test]
fn counting_work_is_refused_on_a_device_with_no_binding_to_spare() {
    let (device, queue) = own_device(|limits| limits.max_storage_buffers_per_shader_stage = 8);
    let mut world = World::new(&device, &queue, config()).unwrap();
    let refusals =
        [World::new(&device, &queue, profiled(Profile::Work)).map(drop), world.set_config(profiled(Profile::Work))];
    for message in refusals.map(|refusal| refusal.unwrap_err().to_string()) {
        assert!(message.contains("Profile::Work") && message.contains("required_limits"), "{message}");
    }
    assert_eq!(world.config().profile, Profile::Stages);
}

#[test]
fn traffic_is_counted_exactly_where_it_can_be_known() {
    const COUNT: u64 = 256;
    if device().0.adapter_info().name.contains("SwiftShader") {
        let refusal = world_with(config()).set_config(profiled(Profile::Traffic)).unwrap_err();
        assert!(refusal.to_string().contains("`Profile::Traffic` on SwiftShader"), "{refusal}");
        return;
    }
    let traffic_of = |stage: &str, count: u64| {
        let mut world = resting((&device().0, &device().1), Profile::Stages, count as u32);
        world.set_config(profiled(Profile::Traffic)).unwrap();
        world.tick();
        let plain = {
            let mut plain = resting((&device().0, &device().1), Profile::Stages, count as u32);
            plain.tick();
            plain
        };
        assert_eq!(world.bits(), plain.bits());
        world.stats().stage_work.iter().find(|(name, _)| *name == stage).unwrap().1
    };
    // Each cube adds itself to the next tick's list of shapes, and one to the count of the manifolds that touch.
    assert_eq!(u64::from(traffic_of("bounds", COUNT).hottest_atomic), COUNT);
    let [small, large] = [COUNT, 2 * COUNT].map(|count| traffic_of("solve", count));
    assert_eq!([small, large].map(|work| u64::from(work.hottest_atomic)), [COUNT, 2 * COUNT]);

    // In each of eight passes a cube's row has to be loaded (2 sectors), its impulses loaded and stored (2), its
    // inertia loaded (1), and its motion loaded (2) and stored (1). None of that is shared with another cube.
    let least_sectors = 8 * 8 * COUNT;
    let memory_sectors = (large.memory_bytes - small.memory_bytes) / 32;
    assert!((least_sectors..=large.sectors - small.sectors).contains(&memory_sectors), "{small:?} {large:?}");
    // A line has four sectors, and a piece of 16 bytes lies in one line.
    assert!((large.sectors / 4..=large.bytes / 4).contains(&large.cache_lines), "{large:?}");
}

/// Two more substeps are four more passes. Their kernels for the bodies count against the rows too.
#[test]
fn a_row_of_a_tile_takes_at_most_12_sectors_a_pass() {
    // A device without the optional features gets a GPU's shader text and storage.
    let (device, queue) = own_device(|_| ());
    let mut world = World::new(&device, &queue, config()).unwrap();
    solver_layout::set(&mut world, SolverLayout::Tiles);
    let ball = world.ball();
    let place = |index: u32| [index % 10, index / 10 % 10, index / 100].map(f64::from);
    world.add_bodies((0..1000).map(|index| Body::dynamic().at(place(index)).with(ball))).unwrap();
    world.run(3);
    if let Err(refusal) = world.set_config(profiled(Profile::Traffic)) {
        assert!(refusal.to_string().contains("`Profile::Traffic` on SwiftShader"), "{refusal}");
        return;
    }
    let [fewer, more] = [2, 4].map(|substeps| {
        world.set_config(profiled(Profile::Traffic).with_substeps(substeps)).unwrap();
        world.tick();
        solver_work(&world).sectors as f64
    });
    let each = (more - fewer) / (4.0 * f64::from(world.stats().manifolds));
    // The row and its impulses alone are four.
    assert!((4.0..=12.0).contains(&each), "{each} sectors");
}
