//! Where the solver's effort goes, and that the five promises hold for it.

use talus_physics::solver_layout::SolverLayout;

use crate::layouts::laid_out;
use crate::loads::{add_box, add_loaded_cubes};
use crate::machines::{Chain, HANGING, LEVEL};
use crate::support::*;

/// A load on a crate, a tall column, and a wrecking ball that comes down on loose cubes within 60 ticks.
fn yard(world: &mut World) {
    world.add_floor();
    add_loaded_cubes(world, 10.0, 2, 1000.0, 0.3);
    for i in 0..18 {
        world.add_cube([20.0, 0.5 + f64::from(i), 0.0]);
    }
    Chain::of_balls(world, [[0.0, 2.7, 0.0], LEVEL[1]], 8, 500.0);
    for i in 0..3 {
        add_box(world, [-0.6 * f64::from(i), 0.25, 0.0], [0.5; 3], 2.0);
    }
}

fn has_zone_stage(world: &World) -> bool {
    world.stats().stage_work.iter().any(|(stage, _)| *stage == "zones")
}

#[test]
fn a_world_without_overloads_has_no_zone_and_records_no_stage_for_one() {
    let mut world = grounded(config());
    for i in 0..40 {
        world.add_cube([2.0 * f64::from(i / 8), 0.5 + f64::from(i % 8), 0.0]);
    }
    Chain::of_balls(&mut world, [[0.0, 10.0, 5.0], LEVEL[1]], 6, 1.0);
    assert!(world.sample(60, has_zone_stage).iter().all(|&has_stage| !has_stage));
}

#[test]
fn only_the_island_that_needs_effort_gets_it_and_only_for_as_long() {
    let [mut plain, mut loaded] = [(); 2].map(|()| grounded(config()));
    let bystanders = [&mut plain, &mut loaded].map(|world| add_loaded_cubes(world, 0.0, 3, 2.0, 0.2));
    let load = add_loaded_cubes(&mut loaded, 5.0, 1, 1000.0, 0.0)[1];
    plain.run(30);
    loaded.run(30);
    assert_eq!((plain.stats().zones, loaded.stats().zones), (0, 1));
    for (&alone, &beside) in bystanders[0].iter().zip(&bystanders[1]) {
        assert_eq!(plain.get(alone).position(), loaded.get(beside).position());
    }
    loaded.remove_body(load).unwrap();
    loaded.run(70);
    assert!(loaded.stats().zones == 0 && !has_zone_stage(&loaded));
}

#[test]
fn the_stage_ends_with_the_last_overload_although_others_sleep_and_joints_are_gone() {
    let mut world = grounded(sleepy());
    let bystander = add_loaded_cubes(&mut world, 0.0, 2, 1.0, 0.0)[1];
    let chain = Chain::of_balls(&mut world, [[0.0, 10.0, 5.0], HANGING[1]], 6, 1000.0);
    world.add_body(Body::dynamic().at([0.0, -50.0, 0.0])).unwrap();
    world.run(130);
    assert!(world.get(chain.load).is_asleep() && world.get(bystander).is_asleep() && has_zone_stage(&world));
    for joint in chain.joints {
        world.remove_joint(joint).unwrap();
    }
    world.remove_body(chain.load).unwrap();
    world.run(70);
    assert!(world.get(bystander).is_asleep() && !has_zone_stage(&world));
}

#[test]
fn a_body_can_ask_for_more_and_its_whole_island_gets_it() {
    let mut world = grounded(config());
    // These are too many for a group, and too many to be taken whole for an overload.
    let place = |i: i32| [f64::from(i % 30) + 0.5 * f64::from(i / 30 % 2), 0.5 + f64::from(i / 30), 0.0];
    let wall: Vec<_> = (0..300).map(|i| world.add_cube(place(i))).collect();
    let chain = Chain::of_balls(&mut world, [[0.0, 10.0, 5.0], HANGING[1]], 10, 1.0);
    let sags = |world: &World| (9.5 - world.get(wall[295]).position().y, chain.stretch(world));
    world.run(50);
    let before = sags(&world);
    assert_eq!(world.stats().zones, 0);

    world.edit(wall[0]).set_solver_iterations(12).unwrap();
    world.edit(chain.load).set_solver_iterations(1).unwrap();
    world.run(30);
    let after = sags(&world);
    // Twelve sweeps make contacts 17 times as stiff.
    assert!(after.0 < 0.1 * before.0 && after.1 < 0.1 * before.1, "{before:?} became {after:?}");
    assert_eq!((world.stats().zones, world.get(wall[0]).solver_iterations()), (2, 12));
}

#[test]
fn a_request_past_the_limit_is_refused_by_name() {
    let mut world = weightless();
    let cube = world.add_cube([0.0; 3]);
    for error in
        [world.edit(cube).set_solver_iterations(65), world.add_body(Body::dynamic().solver_iterations(65)).map(drop)]
    {
        let text = error.unwrap_err().to_string();
        assert!(text.contains("solver_iterations") && text.contains("65"), "{text}");
    }
    assert_eq!((world.get(cube).solver_iterations(), world.bodies().count()), (0, 1));
}

#[test]
fn a_load_is_borne_within_an_island_that_is_too_large_for_any_zone() {
    let mut world = grounded(config());
    let cube = world.cube();
    let place = |i: i32| [f64::from(i % 40), 0.5, f64::from(i / 40)];
    world.add_bodies((0..1600).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
    add_box(&mut world, [20.5, 1.25, 20.5], [0.5; 3], 2.0);
    let load = add_box(&mut world, [20.5, 2.2, 20.5], [1.0; 3], 4000.0);
    let heights = world.sample(30, |world| world.get(load).position().y);
    assert!(heights[14..].iter().all(|y| (y - 2.0).abs() < 0.01), "{heights:?}");
    assert!(world.stats().zones == 1 && world.stats().manifolds > 4096);
}

#[test]
fn a_request_in_a_huge_island_is_met_where_it_is_made_and_costs_a_load_there_nothing() {
    let mut world = grounded(config());
    let cube = world.cube();
    let place = |i: i32| [f64::from(i % 80), 0.5, f64::from(i / 80)];
    world.add_bodies((0..6400).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
    add_box(&mut world, [20.5, 1.25, 20.5], [0.5; 3], 2.0);
    let load = add_box(&mut world, [20.5, 2.0, 20.5], [1.0; 3], 4000.0);
    world.add_body(Body::dynamic().at([60.0, 1.5, 60.0]).solver_iterations(8).with(cube)).unwrap();
    world.run(20);
    assert_near(world.get(load).position().y, 2.0, 0.01);
    assert_eq!(world.stats().zones, 2);
}

#[test]
fn a_request_is_met_in_its_own_world_of_a_batch_and_in_two_dimensions() {
    let mut batch = world_with(config().with_worlds(2));
    let chains = [0, 1].map(|index| batch.within(index, |world| Ok(Chain::of_balls(world, HANGING, 10, 1.0))).unwrap());
    batch.edit(chains[1].load).set_solver_iterations(2).unwrap();
    batch.run(30);
    assert!(batch.stats().zones == 1 && chains[1].stretch(&batch) < 0.1 * chains[0].stretch(&batch));

    use talus_physics::planar::{Body, Geometry, Shape, World};
    let mut world = World::new(&device().0, &device().1, config()).unwrap();
    let floor = Shape::new(world.add_geometry(Geometry::rectangle([100.0, 1.0])).unwrap());
    let square = Shape::new(world.add_geometry(Geometry::rectangle([1.0, 1.0])).unwrap());
    world.add_body(Body::fixed().at([0.0, -0.5]).with(floor)).unwrap();
    let tops = [0, 12].map(|sweeps| {
        let body = |i: i32| Body::dynamic().at([f64::from(sweeps), 0.5 + f64::from(i)]).solver_iterations(sweeps);
        (0..8).map(|i| world.add_body(body(i).with(square)).unwrap()).last().unwrap()
    });
    for _ in 0..50 {
        world.step().unwrap();
    }
    let [plain, asked] = tops.map(|top| 7.5 - world.body(top).unwrap().position().unwrap().y);
    assert!(asked < 0.1 * plain, "{plain} became {asked}");
}

#[test]
fn a_joint_of_a_zone_breaks_alike_with_ticks_in_flight() {
    let run = |in_flight: u64| {
        let mut world = world_with(config());
        let weak =
            |a: Option<BodyId>, b, at| Joint::spherical(a, b, at).break_force(if a.is_none() { 1e4 } else { 1e6 });
        let chain = Chain::new(&mut world, LEVEL, 6, 500.0, weak);
        for _ in 0..50 {
            world.step_ahead(in_flight);
        }
        world.wait_for(50);
        let is_gone: Vec<_> = chain.joints.iter().map(|&joint| world.joint(joint).is_err()).collect();
        assert!(is_gone[0] && !is_gone[1..].contains(&true), "{is_gone:?}");
        world.bits()
    };
    assert!(run(0) == run(6));
}

#[test]
fn a_tall_mound_of_boxes_that_lie_corner_on_corner_is_no_stack() {
    let mut world = grounded(config());
    let cube = world.cube();
    let layer = |j: i32| {
        let across = 18 - j;
        let along = move |i: i32| 1.5 * f64::from(i) + 0.75 * f64::from(j);
        (0..across * across).map(move |i| [along(i % across), 0.5 + f64::from(j), along(i / across)])
    };
    let cubes = world.add_bodies((0..18).flat_map(layer).map(|at| Body::dynamic().at(at).with(cube))).unwrap();
    assert!(world.sample(40, has_zone_stage).iter().all(|&has_stage| !has_stage));
    assert_near(world.get(cubes[cubes.len() - 1]).position().y, 17.5, 0.01 * 17.5);
}

/// Lavapipe would silently cut short a kernel whose loops were too long.
#[test]
fn the_longest_chain_that_is_solved_directly_holds() {
    let mut world = world_with(config());
    let chain = Chain::new(&mut world, HANGING, 700, 1e4, |a, b, at| Joint::revolute(a, b, at, Vec3::Z));
    world.run(40);
    assert!(chain.stretch(&world) < 0.001 && world.top_speed() < 0.05, "{}", chain.stretch(&world));
    assert_near(world.state(chain.joints[0]).force.y / 1.07e5, 1.0, 0.02);
}

#[test]
fn every_layout_holds_the_loads() {
    for layout in [SolverLayout::Colors, SolverLayout::Islands, SolverLayout::Tiles] {
        let mut world = laid_out(layout, config());
        world.add_floor();
        let load = add_loaded_cubes(&mut world, 10.0, 2, 1000.0, 0.1)[2];
        let chain = Chain::of_balls(&mut world, [[0.0, 5.0, 0.0], HANGING[1]], 8, 1000.0);
        world.run(25);
        assert!(world.get(load).position().y > 2.495 && chain.stretch(&world) < 0.001, "{layout:?}");
    }
}

#[test]
fn the_bits_do_not_depend_on_the_ticks_in_flight_on_the_room_or_on_when_the_stage_is_recorded() {
    let run = |config: WorldConfig, in_flight: u64| {
        let mut world = world_with(config);
        yard(&mut world);
        for _ in 0..70 {
            world.step_ahead(in_flight);
        }
        world.wait_for(70);
        assert!(world.stats().zones >= 3);
        world.bits()
    };
    let blocking = run(config(), 0);
    assert!(run(config(), 7) == blocking && run(minimal(), 3) == blocking);
}

#[test]
fn overloads_come_back_from_a_snapshot_a_rollback_and_a_recording_even_in_their_sleep() {
    let mut config = sleepy();
    config.rollback_ticks = 8;
    let mut world = world_with(config);
    world.start_recording().unwrap();
    yard(&mut world);
    let hanging = Chain::of_balls(&mut world, [[0.0, 9.0, 9.0], HANGING[1]], 6, 1000.0);
    world.run(52);
    assert!(world.get(hanging.load).is_asleep());
    let bytes = world.snapshot().unwrap().to_bytes();
    let play = |world: &mut World| {
        let load = world.bodies().last().unwrap().id();
        world.edit(load).set_velocity([1.0, -3.0, 0.0]).unwrap();
        world.edit(load).set_solver_iterations(3).unwrap();
        world.run(6);
        assert!(world.get(load).position().y > 7.495);
        world.bits()
    };
    let expected = play(&mut world);
    world.remove_joint(hanging.joints[3]).unwrap();
    world.run(1);
    world.rollback(52).unwrap();
    assert!(play(&mut world) == expected);

    let mut restored = world_with(config);
    restored.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    assert!(play(&mut restored) == expected);

    let mut replay = Replay::new(&device().0, &device().1, world.stop_recording().unwrap().unwrap()).unwrap();
    replay.seek(58).unwrap();
    assert!(replay.world().bits() == expected && replay.first_difference().is_none());
}

#[test]
fn in_a_batch_each_world_gets_its_own_effort() {
    let run = |loads: [f32; 3]| {
        let mut batch = world_with(config().with_worlds(3));
        let mut ends = Vec::new();
        for (index, load) in (0..).zip(loads) {
            let built = batch.within(index, |world| {
                world.add_floor();
                let chain = Chain::of_balls(world, [[0.0, 5.0, 0.0], [0.15, -0.2, 0.0]], 6, load);
                Ok([add_loaded_cubes(world, 10.0, 1, load, 0.1)[1], chain.load])
            });
            ends.push(built.unwrap());
        }
        batch.run(30);
        ends.iter().map(|pair| pair.map(|body| batch.get(body).position())).collect::<Vec<_>>()
    };
    let (light, mixed, heavy) = (run([1.0; 3]), run([1000.0, 1.0, 1000.0]), run([1000.0; 3]));
    assert!(mixed[1] == light[1] && mixed[0] == heavy[1] && mixed[2] == heavy[1]);
    assert_near(heavy[1][0].y, 1.5, 0.005);
    assert_near(heavy[1][1].distance(5.0 * DVec3::Y), 1.5, 0.005);
}

#[test]
fn a_batch_of_mechanisms_that_touch_nothing_gets_effort_too() {
    let mut batch = world_with(config().with_worlds(2));
    let chain = batch.within(1, |world| Ok(Chain::of_balls(world, HANGING, 1, 1.0))).unwrap();
    batch.run(5);
    batch.edit(chain.load).set_mass_override(weighing(5000.0)).unwrap();
    batch.run(15);
    assert!(batch.stats().zones == 1 && chain.stretch(&batch) < 0.002, "{}", chain.stretch(&batch));
}

#[test]
fn loads_are_borne_in_two_dimensions() {
    use talus_physics::planar::{Body, Geometry, Joint, Shape, World};
    let mut world = World::new(&device().0, &device().1, config()).unwrap();
    let floor = Shape::new(world.add_geometry(Geometry::rectangle([100.0, 1.0])).unwrap());
    let square = Shape::new(world.add_geometry(Geometry::rectangle([1.0, 1.0])).unwrap());
    world.add_body(Body::fixed().at([0.0, -0.5]).with(floor)).unwrap();
    let mut add = |at: [f64; 2], mass| world.add_body(Body::dynamic().at(at).mass(mass).with(square)).unwrap();
    let load = [add([0.0, 0.5], 1.0), add([0.05, 2.0], 1000.0)][1];
    let column: Vec<_> = (0..40).map(|i| add([5.0 + 0.005 * f64::from(i % 2), 0.5 + f64::from(i)], 1.0)).collect();
    let links: Vec<_> =
        (0..6).map(|i| add([-20.0 + 2.0 * f64::from(i), 20.0], if i < 5 { 1.0 } else { 3000.0 })).collect();
    for (i, &link) in links.iter().enumerate() {
        let last = i.checked_sub(1).map(|last| links[last]);
        world.add_joint(Joint::revolute(last, link, [-21.0 + 2.0 * i as f64, 20.0])).unwrap();
    }
    for _ in 0..130 {
        world.step().unwrap();
    }
    let place = |body| world.body(body).unwrap().position().unwrap();
    assert!(place(load).distance([0.05, 1.5].into()) < 0.01 && place(column[39]).distance([5.0, 39.5].into()) < 0.03);
    assert_near(place(links[5]).distance([-21.0, 20.0].into()), 11.0, 0.05);
}

#[test]
fn a_load_is_borne_in_a_world_with_particles() {
    let mut world = grounded(config());
    let set = world.add_particles(Matter::debris(0.05)).unwrap();
    world.particles_mut(set).unwrap().spawn([Particle::at([0.0, 3.0, 0.0])]).unwrap();
    let load = add_loaded_cubes(&mut world, 0.0, 1, 1000.0, 0.2)[1];
    world.run(30);
    assert_near(world.get(load).position().y, 1.5, 0.005);
}

#[test]
fn a_limb_that_lies_under_a_fair_load_is_left_to_the_ordinary_solver() {
    let mut world = grounded(config());
    let [trunk, arm, hand] = [(0.0, 30.0), (0.4, 2.5), (0.8, 2.0)]
        .map(|(x, mass)| add_box(&mut world, [x, 0.1, 0.0], [0.38, 0.2, 0.2], mass));
    world.add_joint(Joint::spherical(Some(trunk), arm, [0.2, 0.1, 0.0])).unwrap();
    world.add_joint(Joint::spherical(Some(arm), hand, [0.6, 0.1, 0.0])).unwrap();
    for _ in 0..30 {
        world.edit(trunk).apply_force([-600.0, 0.0, 0.0]).unwrap();
        world.edit(hand).apply_force([600.0, 0.0, 0.0]).unwrap();
        world.run(1);
        assert_eq!(world.stats().zones, 0);
    }
    assert_near(world.get(hand).position().x - world.get(trunk).position().x, 0.8, 0.03 * 0.4);
}

#[test]
fn two_heavy_bodies_that_crush_light_ones_in_mid_air_keep_their_momentum() {
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut world = weightless();
        let (heavy, light) = (world.cube().density(400.0), world.shape_of(Geometry::cuboid([0.25; 3])));
        world.add(Body::dynamic().rotation(random_rotation(&mut rng)).with(heavy));
        world.add(Body::dynamic().at([-2.6, 0.2, 0.3]).velocity([40.0, 0.0, 0.0]).with(heavy));
        for index in (0..6_u8).map(f64::from) {
            let place = [-1.2 - 0.4 * (index % 2.0), 0.4 * (index / 2.0).floor() - 0.3, 0.1 * index - 0.2];
            world.add(Body::dynamic().at(place).rotation(random_rotation(&mut rng)).with(light));
        }
        assert!(world.sample(6, |world| world.stats().zones).contains(&1));
        let momentum: Vec3 = world.bodies().map(|body| Seen(body).velocity() * body.mass_properties().mass).sum();
        assert_close(momentum, [16_000.0, 0.0, 0.0], 32.0);
    }
}
