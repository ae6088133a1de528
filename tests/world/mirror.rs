//! Switching the mirror off, and the list of what moved.

use crate::support::*;

#[test]
fn a_body_that_is_not_mirrored_costs_no_readback_raises_events_and_gives_no_stale_value() {
    let readback = |bodies: i32, for_all: bool| {
        let mut config = sleepy();
        config.mirror = !for_all;
        let mut world = grounded(config);
        let cube = world.cube();
        let body =
            |i: i32| Body::dynamic().at([f64::from(i % 30) * 2.0, 1.0, f64::from(i / 30) * 2.0]).mirrored(for_all);
        let ids = world.add_bodies((0..bodies).map(|i| body(i).with(cube.contact_events(i == 0)))).unwrap();
        world.run(30);
        let body = world.body(ids[0]).unwrap();
        let errors = [body.pose().err(), body.velocity().err(), body.interpolated_pose().err(), body.is_asleep().err()];
        assert!(errors.iter().all(|error| matches!(error, Some(Error::NotMirrored { .. }))));
        assert!(matches!(world.events()[..], [EventKind::ContactBegin(..)]));
        assert_eq!((world.interpolated_poses().count(), world.drain_moved().count()), (1, 0));
        let bytes = world.stats().readback_bytes;
        world.run(40);
        assert_eq!(world.events().len() as i32, bodies, "each falls asleep");

        config.mirror = true;
        world.set_config(config).unwrap();
        world.edit(ids[0]).set_mirrored(true);
        assert!(world.body(ids[0]).unwrap().position().is_err());
        world.tick();
        assert_close(world.get(ids[0]).position(), [0.0, 0.5, 0.0], 1e-3);
        assert!(world.get(ids[0]).is_asleep());
        bytes
    };
    for for_all in [false, true] {
        assert!(readback(900, for_all) < readback(100, for_all) + 4 * 800);
    }
}

#[test]
fn the_moved_list_has_each_body_that_moved_once() {
    let mut world = grounded(sleepy());
    let cube = world.cube();
    let [falling, _, teleported, removed] =
        [(0.0, 50.0, false), (3.0, 0.5, true), (6.0, 0.5, true), (9.0, 50.0, false)]
            .map(|(x, y, asleep)| world.add(Body::dynamic().at([x, y, 0.0]).asleep(asleep).with(cube)));
    world.run(5);
    world.remove_body(removed).unwrap();
    assert_eq!(world.drain_moved().collect::<Vec<_>>(), [falling]);
    assert_eq!(world.drain_moved().count(), 0);
    world.edit(teleported).translate([0.0, 1.0, 0.0]).unwrap();
    world.run(2);
    assert_eq!(world.drain_moved().collect::<Vec<_>>(), [falling, teleported]);
}
