//! Pictures.

use crate::support::*;

fn pixel(picture: &Picture, x: u32, y: u32) -> [i32; 3] {
    let at = 4 * (y * picture.width + x) as usize;
    [0, 1, 2].map(|channel| picture.rgba[at + channel].into())
}

fn brightness(picture: &Picture, x: u32, y: u32) -> i32 {
    pixel(picture, x, y).iter().sum()
}

#[test]
fn a_ball_is_drawn_where_the_gpu_has_it_lit_and_casting_a_shadow() {
    let far = DVec3::new(1e6, 0.0, -1e6);
    let mut world = weightless();
    let (slab, ball) = (world.shape_of(Geometry::cuboid([30.0, 1.0, 30.0])), world.shape_of(Geometry::sphere(1.0)));
    world.add(Body::fixed().at(far - DVec3::Y * 0.5).with(slab));
    let view = View::default().size(101, 101).looking(far + DVec3::Y * 16.0, far);
    world.tick();
    let empty = world.picture(&view).unwrap();

    // It is drawn after its flight, and not where the host put it.
    let id = world.add(Body::dynamic().at(far + DVec3::new(-4.0, 4.0, 0.0)).velocity([240.0, 0.0, 0.0]).with(ball));
    let command = world.record();
    world.queue().submit([command]);
    world.edit(id).set_position(far + 50.0).unwrap();
    world.reserve(Capacity::for_heap(1000)).unwrap();
    let picture = pollster::block_on(world.picture_async(&view)).unwrap();

    assert_eq!((picture.width, picture.height, picture.rgba.len()), (101, 101, 4 * 101 * 101));
    assert_ne!(pixel(&picture, 50, 50), pixel(&empty, 50, 50));
    assert_eq!(pixel(&picture, 10, 90), pixel(&empty, 10, 90));
    assert!(brightness(&picture, 43, 57) > brightness(&picture, 58, 42) + 40, "the sunward side is brighter");
    assert!(brightness(&picture, 73, 30) < brightness(&empty, 73, 30) - 80, "the shadow falls away from the sun");
}

#[test]
fn the_default_view_sees_through_the_near_wall_of_a_tank() {
    let mut world = weightless();
    let view = View::default().size(64, 64);
    let sky = world.picture(&view).unwrap();
    let (wall, cube) = (world.shape_of(Geometry::cuboid([40.0, 40.0, 0.2])), world.cube());
    world.add(Body::dynamic().with(cube));
    world.tick();
    let open = world.picture(&view).unwrap();
    world.add(Body::fixed().at([0.0, 0.0, 1.0]).with(wall));
    world.tick();
    assert_ne!(pixel(&open, 32, 32), pixel(&sky, 32, 32));
    assert!(world.picture(&view).unwrap() == open);
}
