//! The solver's rival layouts: colours alone, small islands in workgroup memory, and tiles.

use talus_physics::solver_layout::{self, SolverLayout};

use crate::particle_support::*;

pub fn laid_out(layout: SolverLayout, config: WorldConfig) -> World {
    let mut world = world_with(config);
    solver_layout::set(&mut world, layout);
    world
}

fn dispatches_of(world: &World, stage: &str) -> u32 {
    world.stats().stage_work.iter().find(|(name, _)| *name == stage).map_or(0, |(_, work)| work.dispatches)
}

/// Three cubes on a floor, and a pendulum of two links on hinges.
fn add_stack_and_pendulum(world: &mut World) -> JointId {
    world.add_floor();
    for level in 0..3 {
        world.add_cube([0.02 * f64::from(level), 0.5 + f64::from(level), 0.0]);
    }
    let [upper, lower] = [5.0, 6.5].map(|x| world.add_cube([x, 8.0, 0.0]));
    world.join(Joint::revolute(upper, lower, [5.75, 8.0, 0.0], Vec3::Z));
    world.join(Joint::revolute(None, upper, [4.0, 8.0, 0.0], Vec3::Z))
}

/// A block of cubes that all touch, and so are one island. Each layer is shifted, as bricks are.
fn add_block(world: &mut World, side: u32, layers: u32) -> Vec<BodyId> {
    let cube = world.cube().events(true);
    let place = |index: u32| {
        let layer = f64::from(index / (side * side));
        let shift = 0.25 * (layer % 2.0);
        [f64::from(index % side) + shift, 0.5 + layer, f64::from(index / side % side) + shift]
    };
    world.add_bodies((0..side * side * layers).map(|index| Body::dynamic().at(place(index)).with(cube))).unwrap()
}

/// A small island is solved in the same order in either layout, so only rounding can tell them apart. Nothing in this
/// scene is chaotic within half a second, so that stays under a tenth of a millimetre.
#[test]
fn small_islands_of_every_sort_move_in_workgroup_memory_as_they_do_by_colors() {
    let [by_colors, by_islands] = [SolverLayout::Colors, SolverLayout::Islands].map(|layout| {
        let mut world = laid_out(layout, config());
        let hinge = add_stack_and_pendulum(&mut world);
        // A tray has more contacts than there are colours, and a hub more joints.
        let tray = world.shape_of(Geometry::cuboid([9.0, 0.5, 9.0]));
        world.add(Body::dynamic().at([20.0, 0.25, 0.0]).with(tray).stream_contacts(true));
        for cup in 0..25 {
            world.add_cube([17.0 + 1.5 * f64::from(cup % 5), 1.0, 1.5 * f64::from(cup / 5) - 3.0]);
        }
        let hub = world.add_cube([-20.0, 20.0, 0.0]);
        world.join(Joint::weld(None, hub, [-20.0, 20.0, 0.0]));
        for spoke in 0..16 {
            let place = [-32.0 + 1.5 * f64::from(spoke), 17.0, 0.0];
            let weight = world.add_cube(place);
            world.join(Joint::spherical(hub, weight, [place[0], 18.0, 0.0]));
        }
        // A kinematic platform carries a cube up and round, and a ball bounces.
        let platform = Body::kinematic().at([40.0, 3.0, 0.0]).velocity([0.0, 1.0, 0.0]).angular_velocity(Vec3::Y);
        world.add(platform.with(tray));
        world.add_cube([41.0, 3.75, 0.0]);
        let ball = world.ball().restitution(0.8);
        world.add(Body::dynamic().at([-5.0, 0.8, 0.0]).with(ball));
        world.run(30);
        assert!(world.stats().uncolored > 0);
        (world, hinge)
    });
    for (by_colors, by_islands) in by_colors.0.bodies().map(Seen).zip(by_islands.0.bodies().map(Seen)) {
        assert_close(by_islands.position(), by_colors.position().into(), 1e-4);
        assert_close(by_islands.velocity(), by_colors.velocity().as_dvec3().into(), 1e-2);
    }
    let [expected, force] = [&by_colors, &by_islands].map(|(world, hinge)| world.state(*hinge).force);
    assert!(force.distance(expected) < 1e-2 * expected.length(), "{force} is not {expected}");
    let [expected, streamed] = [&by_colors, &by_islands].map(|(world, _)| world.contacts().count());
    assert!(streamed == expected && streamed > 25, "{streamed} contacts are streamed, and not {expected}");
}

#[test]
fn a_small_island_reports_its_friction_and_the_force_of_a_plain_joint_beside_a_large_one() {
    let mut world = laid_out(SolverLayout::Tiles, config());
    world.add_floor();
    add_block(&mut world, 7, 3);
    let cube = world.cube();
    let pushed = world.add(Body::dynamic().at([-9.0, 0.5, 0.0]).with(cube).stream_contacts(true));
    world.edit(pushed).set_constant_force([2000.0, 0.0, 0.0]).unwrap();
    let weight = world.add_cube([-20.0, 5.0, 0.0]);
    let joint = world.join(Joint::spherical(None, weight, [-20.0, 6.0, 0.0]));
    world.run(40);
    assert_close(world.contacts().next().unwrap().friction, [-2000.0, 0.0, 0.0], 20.0);
    assert_close(world.state(joint).force, [0.0, 1000.0 * f64::from(G), 0.0], 100.0);
}

#[test]
fn the_worlds_of_a_batch_take_all_their_substeps_in_one_dispatch() {
    let [few, many] = [2, 16].map(|substeps| {
        let mut config = config().with_worlds(40);
        config.substeps = substeps;
        let mut batch = laid_out(SolverLayout::Tiles, config);
        for index in 0..40 {
            batch.within(index, |world| Ok(add_stack_and_pendulum(world))).unwrap();
        }
        batch.run(3);
        assert_eq!((batch.stats().manifolds, batch.stats().joints), (3 * 40, 2 * 40));
        dispatches_of(&batch, "solve")
    });
    // The others prepare and store the contacts, the joints and the bodies.
    assert_eq!([few, many], [1 + 7; 2]);
}

#[test]
fn a_world_of_a_batch_keeps_its_bits_when_another_cannot_be_solved_in_workgroup_memory() {
    let bits_beside = |add_neighbor: fn(&mut World)| {
        let mut batch = laid_out(SolverLayout::Tiles, config().with_worlds(2));
        batch.within(0, |world| Ok(add_stack_and_pendulum(world))).unwrap();
        let neighbor = |world: &mut World| {
            world.add_floor();
            add_neighbor(world);
            Ok(())
        };
        batch.within(1, neighbor).unwrap();
        batch.run(20);
        let own = batch.body_states().filter(|state| state.id.index() % 2 == 0);
        own.map(|state| format!("{:?}", (state.pose, state.velocity, state.angular_velocity))).collect::<Vec<_>>()
    };
    let alone = bits_beside(|_| ());
    assert_eq!(bits_beside(|world| _ = add_block(world, 7, 3)), alone);
    assert_eq!(bits_beside(|world| _ = pour(world, Matter::granular(RADIUS), Particle::at([0.0; 3]), [2; 3])), alone);
    let add_gears = |world: &mut World| {
        let [first, second] = [0.0, 2.0].map(|x| {
            let wheel = world.add_cube([x, 3.0, 0.0]);
            world.join(Joint::revolute(None, wheel, [x, 3.0, 0.0], Vec3::Z))
        });
        world.join(Joint::gear(first, second, 2.0));
    };
    assert_eq!(bits_beside(add_gears), alone);
}

/// A contact sinks by well under a millimetre for each cube that it bears, and the block is five high.
#[test]
fn a_block_that_is_cut_into_tiles_stands_and_sleeps() {
    let mut world = laid_out(SolverLayout::Tiles, sleepy());
    world.add_floor();
    let cubes = add_block(&mut world, 9, 5);
    let starts: Vec<_> = cubes.iter().map(|&cube| world.get(cube).position()).collect();
    world.run(70);
    for (&cube, start) in cubes.iter().zip(starts) {
        assert_close(world.get(cube).position(), start.into(), 0.005);
    }
    assert_eq!(world.stats().awake_bodies, 0);
}

#[test]
fn tiles_follow_from_the_state_and_not_from_capacities_ticks_in_flight_or_a_restore() {
    let collapsing = |config| {
        let mut world = laid_out(SolverLayout::Tiles, config);
        world.add_floor();
        add_block(&mut world, 7, 4);
        let ball = world.ball().restitution(0.5);
        world.add(Body::dynamic().at([-2.0, 2.0, 3.0]).velocity([40.0, 0.0, 0.0]).with(ball));
        world
    };
    let mut plain = collapsing(config());
    plain.run(8);
    let halfway = plain.snapshot().unwrap();
    plain.run(8);

    let mut pipelined = collapsing(minimal());
    for _ in 0..16 {
        pipelined.step_ahead(3);
    }
    pipelined.wait_for(16);
    assert!(pipelined.bits() == plain.bits());

    let mut roomy = laid_out(SolverLayout::Tiles, config());
    roomy.restore(&halfway).unwrap();
    roomy.reserve(Capacity::for_heap(5000)).unwrap();
    roomy.run(8);
    assert!(roomy.bits() == plain.bits());
}

/// The first tick after a restore has no report to go by, and so gives all the colours to one workgroup.
#[test]
fn colors_that_share_a_dispatch_change_no_bit() {
    let mut apart = laid_out(SolverLayout::Colors, config());
    apart.add_floor();
    add_block(&mut apart, 12, 4);
    apart.run(3);
    let mut sharing = laid_out(SolverLayout::Colors, config());
    sharing.restore(&apart.snapshot().unwrap()).unwrap();
    apart.tick();
    sharing.tick();
    assert!(dispatches_of(&apart, "solve") > dispatches_of(&sharing, "solve") + 10);
    assert!(apart.bits() == sharing.bits());
}
