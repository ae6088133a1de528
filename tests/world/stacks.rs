//! What a solver finds hard.

use crate::support::*;

#[test]
fn a_column_of_20_boxes_stands_here_and_1000_km_away() {
    let mut world = world_with(config());
    let cube = world.cube();
    let slab = world.shape_of(Geometry::cuboid([20.0, 1.0, 20.0]));
    let mut tops = Vec::new();
    for far in [0.0, 1e6] {
        world.add(Body::fixed().at([far, -0.5, far]).with(slab));
        let place = |i: i32| [far + 0.01 * f64::from(i % 2), 0.5 + f64::from(i), far];
        let column = world.add_bodies((0..20).map(|i| Body::dynamic().at(place(i)).with(cube))).unwrap();
        tops.push((column[19], place(19)));
    }
    world.run(1200);
    for (top, start) in tops {
        assert_close(world.get(top).position(), start, 0.08);
    }
    assert!(world.top_speed() < 0.02);
}

#[test]
fn a_pyramid_comes_to_rest() {
    let mut world = grounded(config());
    let cube = world.cube();
    let places =
        (0..20).flat_map(|row| (0..20 - row).map(move |i| [f64::from(2 * i + row) / 2.0, 0.5 + f64::from(row), 0.0]));
    let ids = world.add_bodies(places.map(|place| Body::dynamic().at(place).with(cube))).unwrap();
    world.run(400);
    assert_close(world.get(ids[209]).position(), [9.5, 19.5, 0.0], 0.02);
    assert!(world.top_speed() < 0.005);
}

/// A heap in a bin, all in proportion to `size`. Returns the sorted speeds, and the lowest centre.
fn heap(size: f32, substeps: u32, ticks: u32) -> (Vec<f32>, f64) {
    let mut rng = fastrand::Rng::with_seed(20);
    let mut world = grounded(config().with_length_unit(size).with_substeps(substeps));
    let wall = world.shape_of(Geometry::cuboid(Vec3::new(4.0, 40.0, 20.0) * size));
    for side in 0..4 {
        let turn = Quat::from_rotation_y(side as f32 * std::f32::consts::FRAC_PI_2);
        world.add(Body::fixed().at(turn * Vec3::X * 5.5 * size).rotation(turn).with(wall));
    }
    let shapes = assortment(&mut world, size);
    let place =
        |i: usize| Vec3::new((i % 5) as f32 - 2.0, (i / 25) as f32 + 0.7, (i / 5 % 5) as f32 - 2.0) * 1.35 * size;
    let body = |i| {
        Body::dynamic()
            .at(place(i))
            .rotation(random_rotation(&mut rng))
            .with(shapes[rng.usize(..5)].rolling_resistance(0.02))
    };
    let ids = world.add_bodies((0..200).map(body)).unwrap();
    world.run(ticks);
    let mut speeds: Vec<_> = ids.iter().map(|&id| world.get(id).velocity().length()).collect();
    speeds.sort_by(f32::total_cmp);
    (speeds, ids.iter().map(|&id| world.get(id).position().y).fold(f64::MAX, f64::min))
}

#[test]
fn a_heap_of_everything_rests() {
    let (speeds, lowest) = heap(1.0, 4, 480);
    assert!(speeds[190] < 0.01 && lowest > 0.24, "{speeds:?}, lowest {lowest}");
}

#[test]
fn a_pile_of_1_cm_gravel_rests() {
    for substeps in [4, 12] {
        let (speeds, lowest) = heap(0.01, substeps, 300);
        assert!(speeds[190] < 1e-3 && lowest > 0.001, "{substeps} substeps: {speeds:?}, lowest {lowest}");
    }
}

#[test]
fn a_stack_of_hulls_at_the_vertex_limit_rests() {
    let mut world = grounded(config());
    let drum = world.shape_of(prism(0.6, 0.5, 64));
    let body = |i: i32| {
        Body::dynamic()
            .at([0.05 * f64::from(i), 0.3 + 0.55 * f64::from(i), 0.0])
            .rotation(Quat::from_rotation_y(i as f32))
    };
    let drums = world.add_bodies((0..3).map(|i| body(i).with(drum))).unwrap();
    world.run(120);
    assert_close(world.get(drums[2]).position(), [0.1, 1.25, 0.0], 0.01);
    assert!(world.top_speed() < 1e-3);
}
