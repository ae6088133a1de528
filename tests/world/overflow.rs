//! Ticks that need more than the device can give.

use std::collections::HashSet;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Excess {
    Pairs,
    Manifolds,
    Triangles,
}

impl Excess {
    const ALL: [Self; 3] = [Self::Pairs, Self::Manifolds, Self::Triangles];

    fn noun(self) -> &'static str {
        match self {
            Self::Pairs => "pairs",
            Self::Manifolds => "manifolds",
            Self::Triangles => "triangles",
        }
    }

    /// Adds more than the small device has room for, far from all else.
    fn add_to(self, world: &mut World) -> Vec<BodyId> {
        let ball = world.ball().events(true);
        let balls = |count| (0..count).map(move |_| Body::dynamic().at([0.0, 50.0, 0.0]).with(ball));
        match self {
            Self::Pairs => world.add_bodies(balls(120)).unwrap(),
            Self::Manifolds => world.add_bodies(balls(40)).unwrap(),
            Self::Triangles => {
                let fine = HeightField::new([[0.0; 41]; 41], [0.1, 0.1]);
                let ground = world.shape_of(Geometry::height_field(&fine).unwrap());
                let slab = world.shape_of(Geometry::cuboid([9.0, 1.0, 9.0])).events(true);
                world.add(Body::fixed().at([0.0, 50.0, 0.0]).with(ground));
                vec![world.add(Body::dynamic().at([0.0, 50.5, 0.0]).with(slab))]
            }
        }
    }
}

/// Bodies in every kind of state, which have to come through unharmed.
struct Bystanders {
    sleeper: BodyId,
    doomed: BodyId,
    falling: BodyId,
    pushed: BodyId,
    blown: BodyId,
    bob: BodyId,
    door: BodyId,
    told_to_sleep: BodyId,
    sparks: ParticlesId,
}

impl Bystanders {
    fn settled_in(world: &mut World) -> Self {
        world.add_floor();
        let cube = world.cube().contact_events(true);
        let ball = world.ball();
        world.add(Body::fixed().at([3.0, 1.0, 0.0]).with(cube.sensor(true)));
        let resting = |x| Body::dynamic().at([x, 0.5, 0.0]).with(cube);
        let sleeper = world.add(resting(0.0));
        let doomed = world.add(resting(3.0).may_sleep(false));
        let falling = world.add(Body::dynamic().at([6.0, 30.0, 0.0]).with(ball));
        let pushed = world.add(Body::dynamic().at([6.0, 30.0, 9.0]).with(ball));
        let blown = world.add(Body::dynamic().at([9.0, 30.0, 20.0]).gravity_scale(0.0).with(ball));
        world.add_field(Field::wind(Region::sphere([9.0, 30.0, 20.0], 8.0), [5.0, 0.0, 0.0], 200.0)).unwrap();
        let bob = world.add(Body::dynamic().at([14.0, 9.0, 0.0]).with(ball));
        world.join(Joint::spherical(None, bob, [12.0, 9.0, 0.0]));
        let door = world.add(Body::kinematic().at([18.0, 5.0, 0.0]).with(cube));
        let told_to_sleep = world.add(Body::dynamic().at([21.0, 30.0, 0.0]).with(ball));
        let sparks = world.add_particles(Matter::debris(0.05)).unwrap();
        let emitter = Emitter::new(Particle::at([30.0, 30.0, 0.0]), 0.1).rate(60.0);
        world.particles_mut(sparks).unwrap().add_emitter(emitter).unwrap();
        world.run(42);
        assert!(world.get(sleeper).is_asleep());
        Self { sleeper, doomed, falling, pushed, blown, bob, door, told_to_sleep, sparks }
    }

    /// Returns a new body, which lies on a new static one.
    fn edit(&self, world: &mut World) -> BodyId {
        world.remove_body(self.doomed).unwrap();
        world.edit(self.falling).apply_impulse([500.0, 0.0, 0.0]).unwrap();
        world.edit(self.pushed).apply_force([0.0, 0.0, 3e4]).unwrap();
        world.edit(self.door).set_target_pose(Pose::new([18.0, 5.0, 0.1], Quat::IDENTITY)).unwrap();
        world.edit(self.told_to_sleep).sleep();
        world.particles_mut(self.sparks).unwrap().spawn([Particle::at([35.0, 30.0, 0.0])]).unwrap();
        let cube = world.cube().contact_events(true);
        world.add(Body::fixed().at([-5.0, 5.0, 0.0]).with(cube));
        world.add(Body::dynamic().at([-5.0, 6.0, 0.0]).with(cube))
    }
}

/// Fails on a begin or an end that is out of turn, and returns the pairs that are left touching.
fn open_contacts(events: &[Event]) -> HashSet<(ShapeId, ShapeId)> {
    let mut open = HashSet::new();
    for event in events {
        let is_in_turn = match event.kind {
            EventKind::ContactBegin(a, b) | EventKind::SensorBegin(a, b) => open.insert((a.id, b.id)),
            EventKind::ContactEnd(a, b) | EventKind::SensorEnd(a, b) => open.remove(&(a.id, b.id)),
            _ => true,
        };
        assert!(is_in_turn, "{event:?}");
    }
    open
}

fn skipped_ticks(events: &[Event]) -> Vec<u64> {
    events.iter().filter(|event| event.kind == EventKind::TickSkipped).map(|event| event.tick).collect()
}

#[track_caller]
fn assert_limit<T: std::fmt::Debug>(result: Result<T>, noun: &str) {
    assert!(matches!(&result, Err(Error::Limit { what, .. }) if what.contains(noun)), "{result:?} is not about {noun}");
}

fn hashed() -> WorldConfig {
    let mut config = sleepy();
    config.hashes = true;
    config
}

fn submit_ticks(world: &mut World, ticks: u32) {
    let commands: Vec<_> = (0..ticks).map(|_| world.record()).collect();
    world.queue().submit(commands);
}

/// Three ticks overflow, and five more follow the remedy. Returns the last hash.
fn overflow_and_recover(excess: Excess, is_pipelined: bool, filters: bool) -> u64 {
    let mut world = world_on_a_small_device(hashed());
    let mut twin = world_on_a_small_device(hashed());
    let own = Bystanders::settled_in(&mut world);
    let twins = Bystanders::settled_in(&mut twin);
    let new = own.edit(&mut world);
    let twins_new = twins.edit(&mut twin);
    let before = world.get(own.falling).position();
    let crowd = excess.add_to(&mut world);
    if is_pipelined {
        submit_ticks(&mut world, 3);
        assert_limit(world.wait(43), excess.noun());
    } else {
        for _ in 0..3 {
            assert_limit(world.step(), excess.noun());
        }
    }

    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    let mut restored = World::from_snapshot(world.device(), world.queue(), &snapshot).unwrap();
    assert_eq!((snapshot.tick(), world.get(own.falling).position()), (45, before));
    for world in [&mut world, &mut restored] {
        for &body in &crowd {
            let shape = world.get(body).shapes().next().unwrap();
            if filters { world.shape_mut(shape).unwrap().set_mask(0) } else { world.remove_body(body) }.unwrap();
        }
        for _ in 0..5 {
            world.step_ahead(if is_pipelined { 3 } else { 0 });
        }
        world.wait_for(50);
    }
    assert_eq!(world.hash(50), restored.hash(50));

    // The twin has had the same edits, and as many ticks in which time passed.
    twin.run(5);
    let bodies = |of: &Bystanders, new| [of.sleeper, of.falling, of.blown, of.bob, of.door, of.told_to_sleep, new];
    for (body, twins_body) in bodies(&own, new).into_iter().zip(bodies(&twins, twins_new)) {
        let is = world.get(body);
        let expected = twin.get(twins_body);
        assert_close(is.position(), expected.position().into(), 1e-4);
        assert_close(is.velocity(), expected.velocity().as_dvec3().into(), 1e-4);
        assert_eq!(is.is_asleep(), expected.is_asleep(), "{body}");
    }

    let is = world.get(own.pushed);
    let expected = twin.get(twins.pushed);
    assert_close(is.velocity(), expected.velocity().as_dvec3().into(), 1e-4);
    assert_close(is.position(), expected.position().into(), f64::from(0.5 * DT * expected.velocity().z));
    assert!(world.get(own.told_to_sleep).is_asleep() && world.get(own.door).position().z > 0.099);
    assert_eq!(world.particles(own.sparks).unwrap().count(), twin.particles(twins.sparks).unwrap().count());

    let events: Vec<_> = world.drain_events().collect();
    assert_eq!(skipped_ticks(&events), [43, 44, 45]);
    assert_eq!(open_contacts(&events).len(), 2, "the sleeper and the new body are all that touch anything");
    world.hash(50).unwrap()
}

#[test]
fn a_world_goes_on_once_the_bodies_that_overflowed_it_are_removed() {
    for excess in Excess::ALL {
        assert_eq!(overflow_and_recover(excess, false, false), overflow_and_recover(excess, true, false));
    }
}

#[test]
fn a_world_goes_on_once_the_bodies_that_overflowed_it_are_filtered() {
    for excess in Excess::ALL {
        assert_eq!(overflow_and_recover(excess, false, true), overflow_and_recover(excess, true, true));
    }
}

#[test]
fn frames_queue_no_ticks_behind_one_that_is_skipped() {
    let mut world = world_on_a_small_device(config());
    let crowd = Excess::Pairs.add_to(&mut world);
    let frame = |world: &mut World| {
        let mut encoder = world.device().create_command_encoder(&Default::default());
        world.advance(&mut encoder, std::time::Duration::from_micros(16_667)).unwrap();
        world.queue().submit([encoder.finish()]);
        world.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        world.poll()
    };
    let errors = (0..30).filter(|_| frame(&mut world).is_err()).count();
    assert!(errors > 1 && world.recorded_tick() <= world.finished_tick() + 1);

    // The tick in flight takes three polls to be skipped. Each of the frames after those runs a tick.
    world.remove_bodies(&crowd).unwrap();
    for _ in 0..3 {
        _ = frame(&mut world);
    }
    let first = frame(&mut world).unwrap();
    assert_eq!(frame(&mut world), Ok(first + 1));
}

#[test]
fn a_snapshot_that_waits_for_an_overflow_succeeds_and_leaves_the_error_for_the_next_poll() {
    let mut world = world_on_a_small_device(config());
    Excess::Pairs.add_to(&mut world);
    submit_ticks(&mut world, 2);
    assert_eq!(world.snapshot().unwrap().tick(), 2);
    assert_limit(world.poll(), "pairs");
    assert_eq!(world.poll(), Ok(2));
}

#[test]
fn a_world_that_is_full_goes_on_in_the_very_tick_that_makes_way_and_changes_no_bit() {
    // Each cluster fits the small device, and two do not. Slanted needles side by side make pairs but no manifolds.
    let needle = Geometry::capsule([-9.0, -9.0, 0.0], [9.0, 9.0, 0.0], 0.01);
    for (count, geometry, gap) in [(80, needle, 0.1), (24, Geometry::sphere(0.5), 0.001)] {
        let run = |mut world: World| {
            let shape = world.shape_of(geometry.clone()).contact_events(true);
            let cube = world.cube().contact_events(true);
            let cluster = |z| (0..count).map(move |i| Body::dynamic().at([gap * f64::from(i), 0.0, z]).with(shape));
            let stand = world.add(Body::fixed().at([50.0, 0.0, 0.0]).with(cube));
            let sleeper = world.add(Body::dynamic().at([50.0, 1.0, 0.0]).asleep(true).with(cube));
            let first = world.add_bodies(cluster(0.0)).unwrap();
            // These pairs outlive the cluster, so the list that makes way is not left empty.
            world.add_bodies(cluster(-30.0).take(4)).unwrap();
            world.run(2);
            let stats = world.stats();
            let most = world_on_a_small_device(config()).max_capacity();
            assert!(2 * stats.pairs > most.pairs || 2 * stats.manifolds > most.manifolds, "{stats:?}");
            assert!(world.get(sleeper).is_asleep());

            world.remove_bodies(&first).and(world.remove_body(stand)).unwrap();
            world.add_bodies(cluster(30.0)).unwrap();
            let pairs = [(); 3].map(|()| {
                world.tick();
                world.stats().pairs
            });
            assert!(!world.get(sleeper).is_asleep());
            let events: Vec<_> = world.drain_events().collect();
            assert!(skipped_ticks(&events).is_empty());
            (world.bits(), pairs, format!("{events:?}"))
        };
        let config = sleepy().with_gravity(Vec3::ZERO);
        assert!(run(world_on_a_small_device(config)) == run(world_with(config)), "{count} in a cluster");
    }
}

#[test]
fn a_replay_skips_the_same_ticks_on_a_larger_device_and_a_rollback_undoes_them() {
    for excess in Excess::ALL {
        let mut config = hashed();
        config.rollback_ticks = 4;
        let mut world = world_on_a_small_device(config);
        let own = Bystanders::settled_in(&mut world);
        world.start_recording().unwrap();
        world.run(1);
        excess.add_to(&mut world);
        submit_ticks(&mut world, 2);
        world.snapshot().unwrap();
        world.rollback(43).unwrap();
        assert_eq!(world.step(), Ok(44), "the cancelled ticks' error went with them");

        own.edit(&mut world);
        let crowd = excess.add_to(&mut world);
        assert_limit(world.step(), excess.noun());
        world.remove_bodies(&crowd).unwrap();
        world.run(1);
        let hash = world.hash(46);
        world.rollback(45).and(world.remove_bodies(&crowd)).unwrap();
        world.run(3);
        assert_eq!(world.hash(46), hash);

        let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
        let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
        let mut events = Vec::new();
        while replay.step().unwrap().is_some() {
            events.extend(replay.world_mut().drain_events());
        }
        assert_eq!(skipped_ticks(&events), [45]);
        assert_eq!(replay.world().hash(48), world.hash(48));
    }
}

#[test]
fn a_world_goes_on_after_more_hits_or_streamed_contacts_than_the_device_can_list() {
    let (device, queue) = featured_device(make_small);
    // The idle world keeps the kernels. A GPU has room for fewer shapes than a software driver, and each body has four.
    let idle_world = World::new(&device, &queue, config()).unwrap();
    let bodies = 400.min((idle_world.max_capacity().shapes - 1) / 4);
    for (strongest_hits, streams, in_flight) in
        [(None, false, 1), (None, false, 3), (Some(9), false, 3), (None, true, 1), (None, true, 3)]
    {
        let mut config = config();
        config.strongest_hits = strongest_hits;
        let mut world = World::new(&device, &queue, config).unwrap();
        world.add_floor();
        let foot = world.shape_of(Geometry::sphere(0.1)).events(!streams).contact_events(true);
        let table = |i: u32| {
            let body =
                Body::dynamic().at([2.0 * f64::from(i % 20), 0.1, 2.0 * f64::from(i / 20)]).stream_contacts(streams);
            let feet = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|way| foot.at(0.5 * way));
            feet.into_iter().fold(body.velocity([0.0, -5.0, 0.0]), Body::with)
        };
        let tables = world.add_bodies((0..bodies).map(table)).unwrap();
        submit_ticks(&mut world, in_flight);

        // Manifolds are wider than hits. Only a software driver, which keeps them in textures, has room for more.
        let has_room_to_simulate = world.max_capacity().manifolds >= 4 * bodies;
        let noun = if has_room_to_simulate && !streams { "hits" } else { "manifolds" };
        assert_limit(world.wait(1), noun);
        world.snapshot().unwrap();
        world.remove_bodies(&tables[10..]).unwrap();
        world.run(2);

        let events: Vec<_> = world.drain_events().collect();
        assert_eq!(open_contacts(&events).len(), 40);
        assert_eq!(world.contacts().count(), if streams { 40 } else { 0 });
        assert_eq!(skipped_ticks(&events).is_empty(), has_room_to_simulate);
        let is_all_omitted = events.iter().any(|event| event.kind == EventKind::HitsOmitted(4 * bodies));
        assert_eq!(is_all_omitted, noun == "hits");
        assert_near(world.get(tables[0]).position().y, 0.1, 0.01);
    }
}

#[test]
fn a_set_of_particles_that_is_full_goes_on_once_it_is_drained_or_its_emitter_is_removed() {
    type Remedy = fn(&mut ParticlesMut<'_>, EmitterId);
    let remedies: [Remedy; 3] = [
        |set, emitter| set.remove_emitter(emitter).unwrap(),
        |set, _| {
            for particle in 0..1000 {
                set.remove(particle).unwrap();
            }
        },
        |set, _| set.set_sinks(&[Region::EVERYWHERE]).unwrap(),
    ];
    for (remedy, left) in remedies.into_iter().zip([1300, 500, 0]) {
        for in_flight in [0, 3] {
            let mut world = world_on_a_small_device(config());
            let cube = world.add_cube([50.0, 0.0, 0.0]);
            let set = world.add_particles(Matter::debris(0.05)).unwrap();
            let hundred_a_tick = Emitter::new(Particle::at([0.0; 3]), 1.0).rate(6000.5);
            let emitter = world.particles_mut(set).unwrap().add_emitter(hundred_a_tick).unwrap();
            world.start_recording().unwrap();
            for _ in 0..13 {
                world.step_ahead(in_flight);
            }
            world.edit(cube).apply_impulse([1000.0, 0.0, 0.0]).unwrap();
            for _ in 0..2 {
                let mut encoder = world.device().create_command_encoder(&Default::default());
                assert_limit(world.record_step(&mut encoder), "particles");
            }
            assert_eq!(world.snapshot().unwrap().tick(), 13);

            remedy(&mut world.particles_mut(set).unwrap(), emitter);
            world.run(3);
            assert_eq!(world.particles(set).unwrap().count(), left);
            assert_near(world.get(cube).velocity().x, 1.0, 1e-5);

            let mut replay = Replay::new(&device().0, &device().1, world.stop_recording().unwrap().unwrap()).unwrap();
            replay.seek(16).unwrap();
            assert_eq!(replay.world().particles(set).unwrap().count(), left);
        }
    }
}

#[test]
fn a_full_set_of_particles_waits_for_a_sink_that_takes_many_ticks_to_reach() {
    let mut world = world_on_a_small_device(config());
    let set = world.add_particles(Matter::debris(0.05)).unwrap();
    let hundred_a_tick = Emitter::new(Particle::at([0.0; 3]), 0.1).rate(6000.5);
    world.particles_mut(set).unwrap().add_emitter(hundred_a_tick).unwrap();
    world.run(13);
    assert_limit(world.step(), "particles");

    // The first particles have fallen for 13 ticks, and need 27 to fall a metre.
    world.particles_mut(set).unwrap().set_sinks(&[Region::sphere([0.0, -101.0, 0.0], 100.0)]).unwrap();
    let counts = world.sample(20, |world| world.particles(set).unwrap().count());
    assert!(counts[..10].iter().all(|&count| count == 1300) && counts[19] < 1300, "{counts:?}");
}

#[test]
fn a_stream_that_is_switched_off_in_a_skipped_tick_ends() {
    let mut world = world_on_a_small_device(config());
    world.add_floor();
    let cube = world.cube();
    let ball = world.ball();
    let streamed = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).stream_contacts(true).with(cube));
    world.run(2);
    assert_eq!(world.contacts().count(), 1);
    let crowd = world.add_bodies((0..40).map(|_| Body::dynamic().at([0.0, 50.0, 0.0]).with(ball))).unwrap();
    world.edit(streamed).set_stream_contacts(false);
    assert_limit(world.step(), "manifolds");
    assert_eq!(world.contacts().count(), 0);

    world.remove_body(streamed).unwrap();
    assert_limit(world.step(), "manifolds");
    world.remove_bodies(&crowd).unwrap();
    assert_eq!(world.tick(), 5);
}

#[test]
fn an_explosion_in_a_wind_gives_its_own_kick_alone_in_a_skipped_tick() {
    let kick = |has_wind: bool| {
        let mut world = world_on_a_small_device(config());
        let cube = world.add_cube([1.0, 0.0, 0.0]);
        if has_wind {
            world.add_field(Field::wind(Region::sphere([0.0; 3], 8.0), [0.0, 0.0, 5.0], 1e5)).unwrap();
        }
        world.explode([0.0; 3], 5.0, 4000.0).unwrap();
        Excess::Manifolds.add_to(&mut world);
        assert_limit(world.step(), "manifolds");
        world.get(cube).velocity().as_dvec3()
    };
    assert!(kick(false).x > 1.0);
    assert_close(kick(true), kick(false).into(), 1e-4);
}

#[test]
fn a_report_that_is_larger_than_any_buffer_arrives_whole() {
    let mut world = world_on_a_small_device(config());
    let mut reads = Vec::new();
    for x in 0..4 {
        let set = world.add_particles(Matter::debris(0.05)).unwrap();
        let mut set = world.particles_mut(set).unwrap();
        set.spawn((0..1200).map(|z| Particle::at([f64::from(x), 0.0, f64::from(z)]))).unwrap();
        reads.push(set.read());
    }
    world.tick();
    assert!(world.stats().readback_bytes > world.device().limits().max_buffer_size);
    for (x, read) in (0..).zip(reads) {
        let last = read.particles().unwrap()[1199];
        assert_close(last.position, [f64::from(x), 0.0, 1199.0], 0.01);
    }
}
