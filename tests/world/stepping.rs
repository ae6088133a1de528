//! Ticks in flight, and what they report.

use std::time::Duration;

use crate::support::*;

#[test]
fn a_world_and_its_futures_can_cross_threads() {
    fn shared<T: Send + Sync>(_: &T) {}
    fn sent<T: Send>(_: T) {}
    let mut world = weightless();
    shared(&world);
    sent(world.step_async());
    sent(world.picture_async(&View::default()));
    assert_eq!(std::thread::spawn(move || world.step()).join().unwrap(), Ok(1));
}

#[test]
fn recording_submits_nothing_and_says_when_too_many_ticks_are_in_flight() {
    let mut world = world_with(config());
    let id = world.add(Body::dynamic());
    let mut encoder = world.device().create_command_encoder(&Default::default());
    for tick in 1..=World::MAX_TICKS_IN_FLIGHT {
        assert_eq!(world.record_step(&mut encoder), Ok(tick.into()));
    }
    world.edit(id).apply_impulse([1.0, 0.0, 0.0]).unwrap();
    assert!(matches!(world.record_step(&mut encoder), Err(Error::TooManyTicksInFlight { ticks: 32, .. })));
    let frame = world.advance(&mut encoder, Duration::from_millis(50)).unwrap();
    assert_eq!((frame.steps, frame.dropped), (0, Duration::from_millis(50)));
    assert_eq!(world.poll(), Ok(0));

    world.queue().submit([encoder.finish()]);
    pollster::block_on(world.wait_async(32)).unwrap();
    world.tick();
    assert_close(world.get(id).velocity(), [1.0, -5.5, 0.0], 1e-4);
}

#[test]
fn waiting_for_a_tick_that_is_not_coming_is_an_error_and_not_a_hang() {
    let (device, queue) = own_device(|_| ());
    let mut world = World::new(&device, &queue, config()).unwrap();
    assert!(matches!(world.wait(5), Err(Error::TickNotSubmitted { tick: 1, .. })));
    let held = world.record();
    assert!(matches!(world.step(), Err(Error::TickNotSubmitted { tick: 1, .. })));
    queue.submit([held]);
    assert_eq!(world.step(), Ok(2));
    assert!(world.stats().stage_times.is_empty(), "this device was requested without timestamps");
}

#[test]
fn a_step_reports_its_counts_and_its_stages() {
    let mut world = grounded(config());
    let cube = world.cube();
    // Touching, within the margin, within the fat boxes, and clear.
    world
        .add_bodies([0.0, 0.015, 0.06, 1.0].map(|gap| Body::dynamic().at([100.0 * gap, 0.5 + gap, 0.0]).with(cube)))
        .unwrap();
    world.tick();
    let stats = world.stats();
    assert_eq!((stats.tick, stats.awake_bodies, stats.pairs, stats.manifolds, stats.contacts), (1, 4, 3, 2, 1));
    assert!((40..=240).contains(&stats.dispatches) && stats.gpu_bytes > stats.upload_bytes && stats.readback_bytes > 0);

    let solve = stats.stage_times.iter().find(|(stage, _)| *stage == "solve");
    let has_timestamps = world.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!(solve.is_some_and(|(_, time)| !time.is_zero()), has_timestamps);
}

#[test]
fn the_stats_of_every_tick_that_one_poll_takes_in_can_be_read() {
    let mut world = grounded(config());
    assert_eq!(world.recent_stats().count(), 0);
    world.run(40);
    let commands = [(); 3].map(|()| world.record());
    world.queue().submit(commands);
    world.wait_for(43);
    world.tick();
    assert_eq!(world.stats().allocations, 0);
    world.reserve(Capacity::for_heap(1000)).unwrap();
    world.add_cube([0.0, 0.5, 0.0]);
    world.tick();
    assert!(world.recent_stats().map(|stats| stats.tick).eq(14..=45));
    assert!(world.stats().allocations > 0 && world.stats().allocated_bytes >= world.stats().upload_bytes / 2);
}

#[test]
fn an_adapter_can_be_chosen_by_name() {
    let name = device().0.adapter_info().name;
    let world = World::headless_on(&AdapterChoice::Named(name.to_uppercase()), config()).unwrap();
    assert_eq!(world.device().adapter_info().name, name);

    let error = World::headless_on(&AdapterChoice::Named("abacus".into()), config()).unwrap_err().to_string();
    assert!(["abacus", &name, "install"].iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn a_submitted_step_runs_without_an_encoder_and_is_taken_in_only_by_a_poll() {
    let mut world = world_with(config());
    let id = world.add(Body::dynamic());
    assert_eq!([world.submit_step(), world.submit_step()], [Ok(1), Ok(2)]);
    assert_eq!((world.recorded_tick(), world.finished_tick()), (2, 0));
    world.wait_for(2);
    assert_near(world.get(id).velocity().y, -2.0 * G * DT, 1e-5);
}

#[test]
fn an_application_can_make_the_errors_that_its_own_code_needs() {
    assert!(matches!(Error::unsupported("no display"), Error::Unsupported { cause, .. } if cause == "no display"));
    assert_eq!(Error::in_file("level.yaml".as_ref(), "it is empty").to_string(), "level.yaml: it is empty");
}
