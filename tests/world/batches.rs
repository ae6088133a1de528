//! Many worlds at once.

use talus_physics::scene::Scene;

use crate::every_feature::{FIXTURES, Player};
use crate::support::*;

fn batch_of(worlds: u32, config: WorldConfig, mut build: impl FnMut(&mut World)) -> World {
    let mut batch = world_with(config.with_worlds(worlds));
    for index in 0..worlds {
        batch
            .within(index, |world| {
                build(world);
                Ok(())
            })
            .unwrap();
    }
    batch
}

/// Without the ids.
fn states_in(batch: &World, world: u32) -> Vec<String> {
    let own = batch.body_states().filter(|state| state.id.index() % batch.config().worlds == world);
    own.map(|state| format!("{:?}", (state.pose, state.velocity, state.angular_velocity, state.is_asleep))).collect()
}

fn heap(world: &mut World) {
    world.add_floor();
    let cube = world.cube();
    let mut rng = fastrand::Rng::with_seed(5);
    for i in 0..12 {
        world.add(
            Body::dynamic()
                .at([rng.f64(), 1.0 + 0.8 * f64::from(i), rng.f64()])
                .rotation(random_rotation(&mut rng))
                .with(cube),
        );
    }
}

#[test]
fn what_happens_in_one_world_never_changes_anothers_bits() {
    let [mut quiet, mut busy] = [(); 2].map(|()| batch_of(3, sleepy(), heap));
    let text = std::fs::read_to_string(format!("{FIXTURES}/everything.yaml")).unwrap();
    let mut script = Scene::parse(&text, FIXTURES).unwrap().build(&mut busy).unwrap();
    let mut player = Player::new(&mut busy, &script);
    for step in 1..=150 {
        script.play(&mut busy, step).unwrap();
        player.edit(&mut busy, step);
        if step == 70 {
            busy.set_gravity_in(0, Some(Vec3::Y)).unwrap();
        }
        for batch in [&mut quiet, &mut busy] {
            batch.run(1);
        }
        assert!(states_in(&busy, 1) == states_in(&quiet, 1), "step {step}");
    }
    assert!(states_in(&quiet, 0) == states_in(&busy, 2) && states_in(&busy, 0)[..12] != states_in(&quiet, 0));
}

#[test]
fn a_batch_refuses_each_feature_that_it_has_not_declared_and_one_that_it_has_changes_no_other_world() {
    type Use = fn(&mut World) -> Result<()>;
    fn add_shape(world: &mut World, geometry: Geometry, change: fn(Shape) -> Shape) -> Result<()> {
        let shape = change(world.shape_of(geometry));
        world.add_body(Body::fixed().at([0.5, 0.0, 0.5]).with(shape)).map(drop)
    }
    let uses: [(BatchFeatures, &str, Use); 7] = [
        (BatchFeatures::CURVED_SHAPES, "curved_shapes", |world| {
            add_shape(world, Geometry::cylinder(1.0, 1.0), |shape| shape)
        }),
        (BatchFeatures::CONCAVE_SHAPES, "concave_shapes", |world| {
            add_shape(world, Geometry::height_field(&HeightField::new([[0.2; 3]; 3], [1.0; 2]))?, |shape| shape)
        }),
        (BatchFeatures::SURFACES, "surfaces", |world| {
            add_shape(world, Geometry::sphere(1.0), |shape| shape.restitution(0.5))
        }),
        (BatchFeatures::JOINT_EXTRAS, "joint_extras", |world| {
            let body = world.bodies().nth(3).unwrap().id();
            world.add_joint(Joint::revolute(None, body, [0.0, 1.0, 0.0], Vec3::X)).map(drop)
        }),
        (BatchFeatures::GENERAL_JOINTS, "general_joints", |world| {
            let body = world.bodies().nth(3).unwrap().id();
            world.add_joint(Joint::general(None, body, [0.0, 1.0, 0.0], Quat::IDENTITY)).map(drop)
        }),
        (BatchFeatures::PARTICLES, "particles", |world| {
            let water = world.add_particles(Matter::fluid(0.1))?;
            world.particles_mut(water)?.spawn([Particle::at([0.5, 0.3, 0.5])]).map(drop)
        }),
        (BatchFeatures::GRAVITIES, "gravities", |world| world.set_gravity_in(0, Some(Vec3::Y))),
    ];
    for (feature, name, add) in uses {
        let others = uses.iter().filter(|(other, ..)| *other != feature);
        let others = others.fold(BatchFeatures::NONE, |all, &(other, ..)| all | other);
        let mut refusing = batch_of(3, config().with_batch_features(others), heap);
        let message = add(&mut refusing).unwrap_err().to_string();
        assert!(message.contains("batch_features") && message.contains(name), "{message}");
        assert!(refusing.set_config(refusing.config().with_batch_features(BatchFeatures::ALL)).is_err());

        let [mut quiet, mut busy] = [(); 2].map(|()| batch_of(3, config().with_batch_features(feature), heap));
        add(&mut busy).unwrap();
        quiet.run(30);
        busy.run(30);
        assert!(states_in(&busy, 1) == states_in(&quiet, 1), "{name}");
    }
}

#[test]
fn declared_features_come_from_a_scene_and_last_through_a_file() {
    let scene =
        Scene::parse("version: 1\nworld: {worlds: 2, batch_features: [surfaces, gravities]}", FIXTURES).unwrap();
    let declared = BatchFeatures::SURFACES | BatchFeatures::GRAVITIES;
    assert_eq!(scene.config().batch_features, declared);
    let bytes = world_with(scene.config()).snapshot().unwrap().to_bytes();
    assert_eq!(Snapshot::from_bytes(&bytes).unwrap().config().batch_features, declared);
}

#[test]
fn worlds_share_dispatches_and_have_their_own_gravity_events_and_queries() {
    let ball_over_floor = |world: &mut World| {
        world.add_floor();
        let ball = world.ball();
        world.add(Body::dynamic().at([0.0, 1.5, 0.0]).with(ball.hit_events(Some(1.0))));
    };
    let [mut few, mut many] = [2, 300].map(|worlds| batch_of(worlds, config(), ball_over_floor));
    for world in 0..300 {
        many.set_gravity_in(world, Some(Vec3::NEG_Y * if world == 123 { G } else { 0.0 })).unwrap();
    }
    many.within(7, |world| world.explode([-1.0, 1.5, 0.0], 5.0, 2000.0)).unwrap();
    for batch in [&mut few, &mut many] {
        batch.run(40);
    }
    assert!(many.stats().dispatches <= few.stats().dispatches + 5 && many.stats().pairs == 1);
    assert_eq!(many.drain_events().map(|event| event.world()).collect::<Vec<_>>(), [Some(123)]);

    let down = Ray::new([0.0, 9.0, 0.0], [0.0, -1.0, 0.0], 20.0);
    for (world, distance) in [(0, 7.0), (123, 8.0), (7, 9.0)] {
        let batch = many.within(world, |world| world.cast_rays(&[down], Default::default())).unwrap();
        many.run(1);
        for hit in
            [many.queries().cast_ray(down, QueryFilter::default().in_world(world)).unwrap(), batch.hits().unwrap()[0]]
                .map(Option::unwrap)
        {
            assert!(hit.shape.body.world == world && (hit.distance - distance).abs() < 0.01, "{hit:?}");
        }
    }
}

/// A puck on a floor, and a wheel on a motor above it.
fn rig(config: WorldConfig) -> (World, BodyId) {
    let mut parts = Vec::new();
    let mut batch = batch_of(4, config, |world| {
        world.add_floor();
        let cube = world.cube();
        let [puck, wheel] = [0.5, 3.0].map(|y| world.add(Body::dynamic().at([0.0, y, 0.0]).with(cube.friction(0.0))));
        parts.push((puck, wheel, world.join(Joint::revolute(None, wheel, [0.0, 3.0, 0.0], Vec3::Y).motor(0.0, 1e6))));
    });
    let (puck, wheel, axle) = parts[2];
    let actions = Interface::default().motor(axle).force(puck).torque(puck);
    batch
        .set_interface(actions.pose(puck).velocity(puck).coordinate(axle).contact(puck).contact(wheel).ray(
            wheel,
            Vec3::ZERO,
            Vec3::NEG_Y,
            9.0,
        ))
        .unwrap();
    batch.save_starts();
    (batch, puck)
}

#[test]
fn actions_go_in_observations_come_out_and_any_subset_resets() {
    let (mut batch, puck) = rig(sleepy());
    batch.run(45);
    assert_eq!(batch.stats().awake_bodies, 0);
    for _ in 0..60 {
        batch
            .set_actions(
                &[0.0, 1.0, 8.0, 3.0].map(|size| [size, 1000.0 * size, 0.0, 0.0, 0.0, 100.0 * size, 0.0]).concat(),
            )
            .unwrap();
        batch.run(1);
    }
    for (seen, size) in batch.observations().chunks(17).zip([0.0_f32, 1.0, 8.0, 3.0]) {
        let expected = [
            (0, 0.5 * size),
            (1, 0.5),
            (4, (0.15 * size).sin()),
            (7, size),
            (11, 0.6 * size),
            (13, size),
            (14, 1.0),
            (15, 0.0),
            (16, if size > 1.0 { 3.0 } else { seen[16].clamp(2.0, 2.01) }),
        ];
        for (place, value) in expected {
            assert_near(seen[place], value, 0.03);
        }
    }
    assert_eq!(read_back::<f32>(batch.observation_buffer().unwrap()), batch.observations());

    let mut copy = World::from_snapshot(
        &device().0,
        &device().1,
        &Snapshot::from_bytes(&batch.snapshot().unwrap().to_bytes()).unwrap(),
    )
    .unwrap();
    for batch in [&mut batch, &mut copy] {
        batch.reset(&[0, 2]).and(batch.set_actions(&[0.0; 28])).unwrap();
        batch.run(2);
    }
    let seen: Vec<_> =
        batch.observations().chunks(17).map(|seen| [seen[0], seen[7], seen[13]].map(f32::round)).collect();
    assert_eq!(seen, [[0.0; 3], [1.0; 3], [0.0; 3], [2.0, 3.0, 3.0]]);
    assert!(copy.observations() == batch.observations() && batch.get(puck).position().x.abs() < 1e-3);
}

/// Pushes each puck by its world's index, and resets it when it has gone too far.
const POLICY: &str = "
    @group(0) @binding(0) var<uniform> tick: TalusTick;
    @group(0) @binding(1) var<storage> observations: array<f32>;
    @group(0) @binding(2) var<storage, read_write> actions: array<f32>;
    @group(0) @binding(3) var<storage, read_write> resets: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x < tick.worlds {
            actions[7u * id.x + 1u] = 6000.0 * f32(id.x);
            resets[id.x] = u32(observations[17u * id.x] > 1.0);
        }
    }";

#[test]
fn actions_written_on_the_gpu_act_once_while_buffers_grow_and_are_recorded() {
    let pipeline = pipeline_of(POLICY);
    let [(roomy, _), (mut tight, stalls)] = [(config(), 0), (minimal(), 4)].map(|(config, in_flight)| {
        let mut batch = rig(config).0;
        let mut stalls = 0;
        batch.start_recording().unwrap();
        for tick in 0..30 {
            batch.within(tick % 4, |world| Ok(world.add_cube([2.0 * f64::from(tick), 0.5, 9.0]))).unwrap();
            let pipeline = pipeline.clone();
            batch
                .before_tick(DVec3::ZERO, move |encoder, b| {
                    dispatch(encoder, &pipeline, &[b.tick, b.observations, b.actions, b.resets])
                })
                .unwrap();
            batch.step_ahead(in_flight);
            stalls += batch.stats().stalls;
        }
        batch.wait_for(30);
        (batch, stalls)
    });
    assert!(stalls > 3 && tight.bits() == roomy.bits());
    assert_near(tight.observations()[17 + 7], 3.0, 1e-3);
    assert_near(tight.observations()[3 * 17 + 7], 0.3 * 10.0, 0.31);
    let mut replay = Replay::new(
        &device().0,
        &device().1,
        Recording::from_bytes(&tight.stop_recording().unwrap().unwrap().to_bytes()).unwrap(),
    )
    .unwrap();
    replay.seek(30).unwrap();
    assert!(replay.first_difference().is_none() && replay.world().observations() == roomy.observations());
}

#[test]
fn a_replay_leaves_out_a_reset_that_a_pass_cancelled() {
    let mut world = world_with(config());
    let cube = world.add_cube([0.0; 3]);
    world.save_starts();
    world.run(5);
    world.start_recording().unwrap();
    world.reset(&[0]).unwrap();
    let cancel = pipeline_of(
        "@group(0) @binding(0) var<storage, read_write> resets: array<u32>;
        @compute @workgroup_size(1) fn main() { resets[0] = 0u; }",
    );
    world.before_tick(DVec3::ZERO, move |encoder, buffers| dispatch(encoder, &cancel, &[buffers.resets])).unwrap();
    world.tick();
    assert_near(world.get(cube).velocity().y, -6.0 * G * DT, 1e-4);

    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    replay.seek(6).unwrap();
    assert_eq!(replay.world().bits(), world.bits());
}

/// A pole that is hinged to a cart on a rail, tilted so that it falls over.
fn cart_pole(world: &mut World) {
    let cart = world.shape_of(Geometry::cuboid([0.5, 0.2, 0.2]));
    let pole = world.shape_of(Geometry::cuboid([0.05, 1.0, 0.05])).at([0.0, 0.5, 0.0]);
    let cart = world.add(Body::dynamic().with(cart));
    let pole = world.add(Body::dynamic().rotation(Quat::from_rotation_z(0.5)).with(pole));
    world.add_joint(Joint::prismatic(None, cart, [0.0; 3], Vec3::X)).unwrap();
    world.add_joint(Joint::revolute(cart, pole, [0.0; 3], Vec3::Z)).unwrap();
}

#[test]
fn a_batch_in_which_nothing_touches_takes_few_dispatches() {
    let mut batch = batch_of(4096, config(), cart_pole);
    batch.run(3);
    assert!(batch.stats().dispatches <= 50, "{:?}", batch.stats());
}

#[test]
fn the_first_contact_of_a_batch_costs_one_stall_or_a_reserve_and_changes_no_bit() {
    let run = |reserves: bool, in_flight: u32| {
        let mut batch = batch_of(3, config(), |world| {
            cart_pole(world);
            let obstacle = world.cube().events(true);
            world.add(Body::fixed().at([-1.2, -0.6, 0.0]).with(obstacle));
        });
        if reserves {
            batch.reserve(talus_physics::Capacity::for_heap(9)).unwrap();
        }
        let mut stalls = std::collections::BTreeMap::new();
        for _ in 0..60 / in_flight {
            let commands: Vec<_> = (0..in_flight).map(|_| batch.record()).collect();
            batch.queue().submit(commands);
            batch.wait_for(batch.recorded_tick());
            stalls.extend(batch.recent_stats().map(|stats| (stats.tick, stats.stalls)));
        }
        (stalls.values().sum::<u32>(), batch.bits(), batch.drain_events().count())
    };
    let (stalls, bits, events) = run(true, 1);
    assert!(stalls == 0 && events >= 3, "{stalls} stalls and {events} events");
    for in_flight in [1, 4] {
        assert_eq!(run(false, in_flight), (1, bits.clone(), events));
    }
}

#[test]
fn a_scene_is_copied_to_each_world() {
    let text = "
        version: 1
        world: {worlds: 3, gravity: [0, -6, 0]}
        bodies: [{name: ball, group: balls, shapes: [{sphere: {radius: 1}}]}]
        script: [{step: 1, save_starts: true}, {step: 1, only: 1, gravity: [0, -3, 0]}, {step: 6, only: 2, reset: true}]";
    let scene = Scene::parse(text, ".").unwrap();
    let mut batch = world_with(scene.config());
    let mut script = scene.build(&mut batch).unwrap();
    for step in 1..=10 {
        script.play(&mut batch, step).unwrap();
        batch.run(1);
    }
    for (world, speed) in [(0, -1.0), (1, -0.5), (2, -0.5)] {
        let ball = batch.body_in(world, script.body("ball").unwrap()).unwrap();
        assert!(script.name_of(ball) == Some("ball") && (batch.get(ball).velocity().y - speed).abs() < 1e-4);
    }
}

#[test]
fn a_name_is_gone_only_from_the_world_whose_script_removes_it() {
    let build = |script: &str| {
        let bodies = "[{name: ball, shapes: [{sphere: {radius: 1}}]}]";
        let text = format!("{{version: 1, world: {{worlds: 3}}, bodies: {bodies}, script: [{script}]}}");
        let scene = Scene::parse(&text, ".").unwrap();
        scene.build(&mut world_with(scene.config())).map(drop)
    };
    build("{step: 1, only: 0, remove: ball}, {step: 2, only: 2, remove: ball}").unwrap();
    let refusal = build("{step: 1, only: 1, remove: ball}, {step: 2, remove: ball}").unwrap_err();
    assert!(refusal.to_string().contains("ball"), "{refusal}");
}

#[test]
fn bad_indices_lengths_and_joints_across_worlds_are_named() {
    let (mut batch, puck) = rig(config());
    let other = batch.body_in(3, puck).unwrap();
    let lone = batch.add_cube([9.0; 3]);
    assert_eq!([other, lone].map(|id| batch.get(id).world()), [3, 0]);
    let cases = [
        (batch.within(4, |_| Ok(())).err(), "world index is 4, but must be from 0 to 3"),
        (batch.reset(&[0, 9]).err(), "world index is 9"),
        (batch.set_gravity_in(5, None).err(), "world index is 5"),
        (batch.queries().overlap_point([0.0; 3], QueryFilter::default().in_world(6)).err(), "world index is 6"),
        (batch.add_joint(Joint::weld(puck, other, [0.0; 3])).err(), "no joint crosses worlds"),
        (batch.set_actions(&[0.0; 27]).err(), "length of the actions is 27, but must be 28"),
        (batch.set_actions(&[f32::NAN; 28]).err(), "an action is NaN"),
        (batch.set_interface(Interface::default().pose(lone)).err(), "counterpart"),
        (batch.set_config(config()).err(), "worlds"),
        (weightless().reset(&[0]).err(), "save_starts"),
        (config().with_worlds(16_385).validate().err(), "16384"),
    ];
    for (error, words) in cases {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{error:?} lacks {words}");
    }
}
