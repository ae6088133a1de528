//! Handles to the worlds of a batch.

use crate::support::*;

#[test]
fn a_handle_selects_its_world_until_it_is_dropped() {
    let mut batch = world_with(config().with_worlds(3));
    let sees_a_shape = |world: &World| !world.queries().overlap_point([0.0; 3], Default::default()).unwrap().is_empty();
    let mut last = batch.in_world(2).unwrap();
    let cube = last.add_cube([0.0; 3]);
    let group = last.add_group("crates").unwrap();
    assert!(!sees_a_shape(&last.in_world(1).unwrap()));
    assert!(sees_a_shape(&last));
    assert_eq!((last.index(), last.group_named("crates")), (2, Some(group)));
    drop(last);

    assert!(batch.in_world(3).unwrap_err().to_string().contains('3'));
    assert_eq!((batch.get(cube).world(), batch.group_named("crates")), (2, None));
    assert!(!sees_a_shape(&batch));
}

#[test]
fn a_planar_handle_takes_planar_definitions() {
    let mut batch = planar::World::new(&device().0, &device().1, config().with_worlds(2)).unwrap();
    let body = batch.in_world(1).unwrap().add_body(planar::Body::dynamic().at([1.0, 2.0])).unwrap();
    assert_eq!(batch.body(body).unwrap().world(), 1);
}
