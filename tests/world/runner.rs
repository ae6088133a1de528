//! The runner that the other tests share, which has to fail on a frozen body.

use crate::support::*;

/// Adds a body that leaves the range of positions in its first tick, and so is frozen.
fn add_runaway(world: &mut World, is_mirrored: bool) -> BodyId {
    world.add(Body::kinematic().velocity([0.0, 1e30, 0.0]).mirrored(is_mirrored))
}

#[test]
#[should_panic(expected = "is frozen")]
fn a_run_fails_on_a_frozen_body() {
    let mut world = weightless();
    add_runaway(&mut world, true);
    world.run(1);
}

#[test]
#[should_panic(expected = "is frozen")]
fn a_run_fails_on_a_frozen_body_that_is_not_mirrored() {
    let mut world = weightless();
    add_runaway(&mut world, false);
    world.run(1);
}

#[test]
#[should_panic(expected = "is frozen")]
fn a_run_fails_on_a_frozen_body_in_a_world_without_a_mirror() {
    let mut config = config();
    config.mirror = false;
    let mut world = world_with(config);
    add_runaway(&mut world, true);
    world.run(1);
}

#[test]
#[should_panic(expected = "is frozen")]
fn a_run_fails_on_a_frozen_body_whose_event_was_drained() {
    let mut world = weightless();
    add_runaway(&mut world, true);
    world.step().unwrap();
    assert_eq!(world.events().len(), 1);
    world.run(1);
}

#[test]
#[should_panic(expected = "is frozen")]
fn stepping_ahead_fails_on_a_frozen_body() {
    let mut world = weightless();
    add_runaway(&mut world, false);
    for _ in 0..3 {
        world.step_ahead(2);
    }
}

#[test]
#[should_panic(expected = "body 1v0 is frozen")]
fn a_run_that_allows_one_frozen_body_fails_on_another() {
    let mut world = weightless();
    let allowed = add_runaway(&mut world, true);
    add_runaway(&mut world, true);
    world.run_allowing_frozen(1, &[allowed]);
}

#[test]
fn a_run_leaves_the_events_to_the_test() {
    let mut world = weightless();
    let runaway = add_runaway(&mut world, false);
    world.run_allowing_frozen(3, &[runaway]);
    assert!(matches!(world.events()[..], [EventKind::Frozen(body)] if body.id == runaway));
}
