//! Masks, ignored pairs and groups.

use crate::support::*;

/// Boxes that fall on a static one, each from its own height. Returns which are stopped.
fn stopped(world: &mut World, boxes: &[BodyId]) -> Vec<bool> {
    world.run(60);
    boxes.iter().map(|&id| world.get(id).position().y > 0.0).collect()
}

#[test]
fn shapes_meet_when_each_category_is_in_the_others_mask() {
    let mut world = world_with(config());
    let cube = world.cube();
    let slab = world.shape_of(Geometry::cuboid([50.0, 1.0, 50.0]));
    world.add(Body::fixed().with(slab.category(0b01).mask(0b0110)));
    let filters = [(0b0010, 0b01), (0b0010, 0b10), (0b1001, 0b01), (0b1100, 0b11)];
    let body = |(i, (category, mask))| {
        Body::dynamic().at([3.0 * f64::from(i), 1.0, 0.0]).with(cube.category(category).mask(mask))
    };
    let boxes = world.add_bodies((0..).zip(filters).map(body)).unwrap();
    assert_eq!(stopped(&mut world, &boxes), [true, false, false, true]);
}

#[test]
fn chosen_pairs_never_collide_and_a_slots_heir_is_not_one_of_them() {
    let mut world = world_with(config());
    let cube = world.cube();
    let floor = world.add_floor();
    let body = |i: i32| Body::dynamic().at([3.0 * f64::from(i), 0.5, 0.0]).with(cube);
    let mut boxes = world.add_bodies((0..9).map(body)).unwrap();
    world.run(5);
    for &id in boxes.iter().skip(1).step_by(2).chain([&boxes[8]]) {
        world.set_pair_ignored(id, floor, true).unwrap();
    }
    world.set_pair_ignored(floor, boxes[3], false).unwrap();
    world.remove_body(boxes[5]).unwrap();
    boxes[5] = world.add(body(5));
    world.set_pair_ignored(boxes[5], boxes[0], true).unwrap();
    assert_eq!([1, 3, 5].map(|i| world.is_pair_ignored(floor, boxes[i]).unwrap()), [true, false, false]);
    assert_eq!(stopped(&mut world, &boxes), [true, false, true, true, true, true, true, false, false]);
    assert!(world.set_pair_ignored(floor, floor, true).is_err());
}

#[test]
fn a_group_is_listed_disabled_and_removed_as_one_and_its_members_can_ignore_each_other() {
    let mut world = grounded(config());
    let cube = world.cube();
    let group = world.add_group("debris").unwrap();
    let mut members =
        world.add_bodies([0.5, 1.5].map(|y| Body::dynamic().at([0.0, y, 0.0]).group(group).with(cube))).unwrap();
    members.push(world.add(Body::dynamic().at([0.0, 2.5, 0.0]).with(cube)));
    world.edit(members[2]).set_group(Some(group)).unwrap();
    let outsider = world.add(Body::dynamic().at([0.0, 3.5, 0.0]).with(cube));
    assert!(world.add_group("debris").is_err() && world.group_named("debris") == Some(group));
    assert_eq!(world.group_members(group).unwrap().collect::<Vec<_>>(), members);

    let height_after = |world: &mut World| {
        world.run(90);
        world.get(outsider).position().y
    };
    assert_near(height_after(&mut world), 3.5, 0.01);
    world.set_group_collides(group, false).unwrap();
    assert_near(height_after(&mut world), 1.5, 0.01);
    world.set_group_enabled(group, false).unwrap();
    assert_near(height_after(&mut world), 0.5, 0.01);
    world.remove_group(group).unwrap();
    assert_eq!((world.body_count(), world.groups().count()), (2, 0));
    assert!(matches!(world.add_body(Body::dynamic().group(group)), Err(Error::StaleId { .. })));
}
