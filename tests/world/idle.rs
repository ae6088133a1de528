//! A tick in which nothing can happen is all but free, and is no different from any other.

use crate::support::*;

/// The two kernels that make the next tick due.
const IDLE_DISPATCHES: u32 = 2;

/// A stack and a hinged door, which soon fall asleep.
fn yard() -> (World, [BodyId; 3]) {
    let mut config = sleepy();
    config.hashes = true;
    config.rollback_ticks = 8;
    let mut world = grounded(config);
    let cube = world.cube().events(true);
    let bodies =
        [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0], [4.0, 0.5, 0.0]].map(|at| world.add(Body::dynamic().at(at).with(cube)));
    world.join(Joint::revolute(None, bodies[2], [4.0, 0.5, 0.0], [0.0, 1.0, 0.0]));
    (world, bodies)
}

fn disturb(world: &mut World, bodies: [BodyId; 3], kind: u32) {
    match kind {
        0 => world.edit(bodies[1]).apply_impulse([0.0, 500.0, 0.0]).unwrap(),
        1 => world.explode([5.0, 0.5, 0.0], 3.0, 100.0).unwrap(),
        2 => world.set_gravity([0.0, -0.9 * G, 0.0]).unwrap(),
        3 => world.edit(bodies[1]).set_lifetime(Some(0.2)).unwrap(),
        4 => _ = world.add_cube([0.0, 1.6, 0.0]),
        // The first of these ticks is undone, so the world goes back to rest from a tick that was not at rest.
        5 => {
            world.edit(bodies[0]).apply_impulse([0.0, 5000.0, 0.0]).unwrap();
            world.step_ahead(3);
            world.rollback(world.recorded_tick() - 1).unwrap();
        }
        _ => unreachable!("there are six kinds"),
    }
}

#[test]
fn a_world_asleep_takes_two_dispatches_and_gives_the_bits_and_events_of_one_that_runs_every_stage() {
    for in_flight in [0, 3] {
        let [(mut idle, own_bodies), (mut busy, other_bodies)] = [yard(), yard()];
        for kind in 0..=6 {
            for _ in 0..100 {
                idle.step_ahead(in_flight);
                // A ray changes nothing, but its tick has to run.
                busy.cast_rays(&[Ray::new([0.0, 9.0, 0.0], [0.0, 1.0, 0.0], 1.0)], Default::default()).unwrap();
                busy.step_ahead(in_flight);
            }
            let tick = idle.recorded_tick();
            idle.wait_for(tick);
            busy.wait_for(tick);
            assert_eq!(idle.stats().dispatches, IDLE_DISPATCHES, "before disturbance {kind}");
            assert!(busy.stats().dispatches > 10 * IDLE_DISPATCHES);
            assert_eq!((idle.stats().tick, idle.bits()), (busy.stats().tick, busy.bits()));
            assert!((tick - 99..=tick).all(|tick| idle.hash(tick).is_some() && idle.hash(tick) == busy.hash(tick)));
            let without_rewinds = |world: &mut World| {
                // The events of a cancelled tick are heard only if its report came before the rollback.
                let mut events: Vec<Event> = Vec::new();
                for event in world.drain_events() {
                    match event.kind {
                        EventKind::Rewind => events.retain(|earlier| earlier.tick < event.tick),
                        _ => events.push(event),
                    }
                }
                events
            };
            assert_eq!(without_rewinds(&mut idle), without_rewinds(&mut busy));
            if kind < 6 {
                disturb(&mut idle, own_bodies, kind);
                disturb(&mut busy, other_bodies, kind);
            }
        }
    }
}

#[test]
fn a_rollback_from_rest_to_a_tick_in_motion_moves_again() {
    let (mut world, _) = yard();
    while world.stats().dispatches != IDLE_DISPATCHES {
        assert!(world.tick() < 100, "the yard never came to rest");
    }
    let last = world.finished_tick();
    let hash = world.hash(last);
    world.rollback(last - 8).unwrap();
    world.run(2);
    assert!(world.stats().awake_bodies > 0);
    world.run(6);
    assert_eq!(world.hash(last), hash);
}
