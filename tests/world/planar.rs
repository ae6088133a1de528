//! Two dimensions.

use std::f32::consts::PI;

use talus_physics::glam::{DVec2, Vec2};
use talus_physics::planar::{self, Body, Geometry, Joint, Pose, Shape, World};
use talus_physics::{BodyId, EventKind, Matter, QueryFilter, WorldConfig};

use crate::support::{G, Shorthand as _, assert_near, config, device};

fn empty(config: WorldConfig) -> World {
    World::new(&device().0, &device().1, config).unwrap()
}

fn shape(world: &mut World, geometry: Geometry) -> Shape {
    Shape::new(world.add_geometry(geometry).unwrap())
}

fn add(world: &mut World, body: Body, geometry: Geometry) -> BodyId {
    let shape = shape(world, geometry);
    world.add_body(body.with(shape)).unwrap()
}

fn grounded(config: WorldConfig) -> World {
    let mut world = empty(config);
    add(&mut world, Body::fixed().at([0.0, -0.5]), Geometry::rectangle([100.0, 1.0]));
    world
}

fn position(world: &World, id: BodyId) -> DVec2 {
    world.body(id).unwrap().position().unwrap()
}

#[track_caller]
fn assert_in_plane(world: &World) {
    for state in world.body_states() {
        let outside = [
            state.pose.position.z as f32,
            state.velocity.z,
            state.pose.rotation.x,
            state.pose.rotation.y,
            state.angular_velocity.truncate().length(),
        ];
        assert_eq!(outside, [0.0; 5], "{state:?}");
    }
}

/// Runs for five seconds, after which no box may be further than `tolerance` from where it was put.
#[track_caller]
fn assert_stands(boxes: impl Iterator<Item = ([f64; 2], [f32; 2], f32)>, tolerance: f64) -> World {
    let mut world = grounded(config());
    let added: Vec<_> = boxes
        .map(|(at, size, mass)| (add(&mut world, Body::dynamic().at(at).mass(mass), Geometry::rectangle(size)), at))
        .collect();
    world.run(300);
    for (id, at) in added {
        assert_near(position(&world, id).distance(at.into()), 0.0, tolerance);
    }
    assert_in_plane(&world);
    world
}

#[test]
fn a_column_of_20_and_a_pyramid_stand() {
    let column = assert_stands((0..20).map(|i| ([0.0, 0.5 + f64::from(i)], [1.0; 2], 1.0)), 0.06);
    let rows =
        (0..12).flat_map(|row| (0..12 - row).map(move |i| [f64::from(i) + 0.5 * f64::from(row), 0.5 + f64::from(row)]));
    assert!(column.top_speed() < 0.01 && assert_stands(rows.map(|at| (at, [1.0; 2], 1.0)), 0.03).top_speed() < 0.01);
}

#[test]
fn heavy_boxes_rest_on_light_ones_and_slivers_stack() {
    for (ratio, tolerance) in [(10.0, 0.01), (100.0, 0.05)] {
        assert_stands([([0.0, 0.5], [1.0; 2], 1.0), ([0.0, 1.5], [1.0; 2], ratio)].into_iter(), tolerance);
    }
    // The springs under the top one give way by 45 times 2 g / (2π 48 Hz)², which is 10 mm.
    assert_stands((0..10).map(|i| ([0.0, 0.01 + 0.02 * f64::from(i)], [1.0, 0.02], 1.0)), 0.012);
}

#[test]
fn a_stack_at_1000_to_1_stays_finite_and_does_not_pass_through() {
    let mut world = grounded(config());
    let ids = [(0.5, 1.0), (1.5, 1000.0)]
        .map(|(y, mass)| add(&mut world, Body::dynamic().at([0.0, y]).mass(mass), Geometry::rectangle([1.0; 2])));
    for _ in 0..300 {
        world.run(1);
        let [light, heavy] = ids.map(|id| position(&world, id));
        assert!(
            light.y > 0.0 && heavy.y > 0.4 && (heavy.y > light.y || (heavy.x - light.x).abs() > 0.5),
            "{light} {heavy}"
        );
    }
}

#[test]
fn newtons_cradle_hands_its_speed_to_the_last_ball() {
    let mut world = empty(config());
    let ball = shape(&mut world, Geometry::circle(0.5)).restitution(1.0).friction(0.0);
    let hang = |i: u8| {
        let x = 1.03 * f64::from(i);
        let id = world
            .add_body(Body::dynamic().at([x, 0.0]).velocity([if i == 0 { 3.0 } else { 0.0 }, 0.0]).with(ball))
            .unwrap();
        world.add_joint(Joint::distance(None, id, [x, 5.0], [x, 0.0])).map(|_| id).unwrap()
    };
    let balls = [0, 1, 2, 3, 4].map(hang);
    world.run(10);
    let speeds = balls.map(|id| world.body(id).unwrap().velocity().unwrap().x);
    assert!(speeds[4] > 2.8 && speeds[..4].iter().all(|speed| speed.abs() < 0.2), "{speeds:?}");
}

#[test]
fn shapes_slide_over_a_chain_of_100_segments_with_no_bump_and_pass_its_back() {
    let mut world = empty(config());
    let chain = shape(&mut world, Geometry::chain((0..=100).map(|i| [25.0 - 0.5 * i as f32, 0.0])).unwrap());
    world.add_body(Body::fixed().with(chain.friction(0.0))).unwrap();
    let sliders = [
        Geometry::rectangle([1.0; 2]),
        Geometry::circle(0.5),
        Geometry::capsule([-0.3, 0.0], [0.3, 0.0], 0.5),
        Geometry::polygon([[-0.5, -0.5], [0.5, -0.5], [0.0, 0.4]]).unwrap(),
    ];
    let ids: Vec<_> = (0..)
        .zip(sliders)
        .map(|(i, geometry)| {
            add(&mut world, Body::dynamic().at([2.0 * f64::from(i) - 24.0, 0.5]).velocity([8.0, 0.0]), geometry)
        })
        .collect();
    let jumper = add(&mut world, Body::dynamic().at([24.0, -1.0]).velocity([0.0, 8.0]), Geometry::rectangle([0.5; 2]));
    for _ in 0..290 {
        world.run(1);
        for body in ids.iter().map(|&id| world.body(id).unwrap()) {
            assert!(
                body.velocity().unwrap().distance(Vec2::X * 8.0) < 0.05 && body.angle().unwrap().abs() < 0.005,
                "{body:?}"
            );
        }
    }
    assert_near(position(&world, jumper).y, 0.25, 0.01);
    assert_in_plane(&world);
}

#[test]
fn a_bullet_stops_at_a_segment_from_either_side_and_stays_in_a_loop() {
    let mut world = empty(config().with_gravity([0.0; 3]));
    add(&mut world, Body::fixed(), Geometry::segment([0.0, -5.0], [0.0, 5.0]).unwrap());
    add(&mut world, Body::fixed(), Geometry::chain_loop([[-9.0, -5.0], [-9.0, 5.0], [9.0, 5.0], [9.0, -5.0]]).unwrap());
    let [ball, chip] = [Geometry::circle(0.05), Geometry::rectangle([0.1; 2])]
        .map(|geometry| shape(&mut world, geometry).restitution(0.8));
    let ids = [(1.0, ball), (-1.0, chip)].map(|(side, shot)| {
        world
            .add_body(
                Body::dynamic().at([7.0 * side, 0.0]).velocity([-300.0 * side as f32, 40.0]).bullet(true).with(shot),
            )
            .unwrap()
    });
    for _ in 0..90 {
        world.run(1);
        let [right, left] = ids.map(|id| position(&world, id));
        assert!(
            (0.0..9.0).contains(&right.x) && (-9.0..0.0).contains(&left.x) && right.y.abs().max(left.y.abs()) < 5.0,
            "{right} {left}"
        );
    }
    assert_in_plane(&world);
}

#[test]
fn mass_and_inertia_are_those_of_the_flat_shape() {
    let mut world = empty(config());
    let triangle = Geometry::polygon([[0.0, 0.0], [0.0, 3.0], [6.0, 0.0]]).unwrap();
    let capsule = (4.0 + PI, 4.0 * 8.0 / 12.0 + PI * (0.5 + 1.0) + 8.0 / 3.0);
    let rounded = 4.0 * 8.0 / 12.0 + 4.0 * (2.0 * 5.0 / 12.0 + 2.0 * 2.25) + PI * (0.5 + 2.0) + 16.0 / 3.0;
    let cases = [
        (Geometry::circle(2.0), 4.0 * PI, [0.0; 2], 8.0 * PI),
        (Geometry::rectangle([2.0, 4.0]), 8.0, [0.0; 2], 8.0 * 20.0 / 12.0),
        (triangle, 9.0, [2.0, 1.0], 9.0 * 45.0 / 18.0),
        (Geometry::capsule([1.0, 0.0], [1.0, 2.0], 1.0), capsule.0, [1.0; 2], capsule.1),
        (
            Geometry::polygon([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]).unwrap().rounded(1.0),
            12.0 + PI,
            [0.0; 2],
            rounded,
        ),
    ];
    for (geometry, area, center, moment) in cases {
        let id = add(&mut world, Body::dynamic(), geometry);
        let body = world.body(id).unwrap();
        assert_near(body.mass() / 1000.0, area, 1e-4);
        assert_near(body.inertia() / 1000.0, moment, 1e-4);
        assert!(body.center_of_mass().distance(center.into()) < 1e-5);
    }
}

#[test]
fn a_heap_that_starts_overlapping_parts_in_the_plane() {
    let mut world = grounded(config());
    let mut rng = fastrand::Rng::with_seed(100);
    let triangle = Geometry::polygon([[-0.4, -0.3], [0.4, -0.3], [0.0, 0.4]]).unwrap();
    let geometries = [
        Geometry::circle(0.3),
        Geometry::rectangle([0.8, 0.5]),
        Geometry::capsule([-0.5, 0.0], [0.5, 0.0], 0.15),
        triangle.clone().rounded(0.1),
        triangle,
    ];
    let shapes = geometries.map(|geometry| shape(&mut world, geometry).rolling_resistance(0.1));
    let ids = world
        .add_bodies((0..60).map(|i| {
            Body::dynamic().at([12.0 * rng.f64(), 1.0 + 3.0 * rng.f64()]).angle(6.0 * rng.f32()).with(shapes[i % 5])
        }))
        .unwrap();
    world.run(300);
    assert_in_plane(&world);
    for id in ids {
        let at = position(&world, id);
        assert!(
            at.y > 0.14 && world.queries().overlap_point(at, QueryFilter::default()).unwrap().len() == 1,
            "{id} at {at}"
        );
    }
}

#[test]
fn every_joint_holds() {
    let mut world = empty(config());
    let block = shape(&mut world, Geometry::rectangle([0.5; 2]));
    let [bob, slider, welded, hung, wheel, dragged, heavy, light, first, second] = std::array::from_fn(|i| {
        let body = Body::dynamic().at([4.0 * i as f64, 0.0]).with(block);
        world.add_body(if i == 6 { body.mass(750.0) } else { body }).unwrap()
    });
    let joints = [
        Joint::revolute(None, bob, [-1.0, 0.0]).limits(-0.5, 0.5),
        Joint::prismatic(None, slider, [4.0, 0.0], [1.0, 1.0]),
        Joint::weld(None, welded, [7.5, 0.0]),
        Joint::distance(None, hung, [12.0, 2.0], [12.0, 0.0]),
        Joint::wheel(None, wheel, [16.0, 0.0], [0.0, 1.0]).spring(2.0, 1.0).motor(3.0, 1e4),
        Joint::mouse(dragged, [20.0, 0.0], 1e5).target_point([20.0, 1.0]),
        Joint::pulley(heavy, light, [[24.0, 0.0], [28.0, 0.0]], [[24.0, 9.0], [28.0, 9.0]], 1.0),
        Joint::revolute(None, first, [32.0, 0.0]).motor(1.0, 1e4),
        Joint::revolute(None, second, [36.0, 0.0]),
    ];
    let ids = world.add_joints(joints).unwrap();
    world.add_joint(Joint::gear(ids[7], ids[8], 2.0)).unwrap();
    world.run(60);
    let body = |id| world.body(id).unwrap();
    let heights = [
        (slider, -0.25 * G),
        (welded, 0.0),
        (hung, 0.0),
        (wheel, -G / (4.0 * PI).powi(2)),
        (dragged, 0.99),
        (light, 0.25 * G),
    ];
    for (id, height) in heights {
        assert_near(position(&world, id).y, height, 0.02);
    }
    assert_near(body(bob).angle().unwrap(), -0.5, 0.02);
    for (id, spin) in [(wheel, 3.0), (second, -0.5)] {
        assert_near(body(id).angular_velocity().unwrap(), spin, 0.01);
    }
    assert_in_plane(&world);
}

#[test]
fn events_sensors_groups_queries_and_snapshots_work() {
    let mut world = grounded(config());
    let cube = shape(&mut world, Geometry::rectangle([1.0; 2]));
    let zone = shape(&mut world, Geometry::circle(1.0));
    let ghosts = world.add_group("ghosts").unwrap();
    world.set_group_collides(ghosts, false).unwrap();
    world.add_body(Body::fixed().with(zone.sensor(true))).unwrap();
    let id = world.add_body(Body::dynamic().at([0.0, 2.0]).stream_contacts(true).with(cube.events(true))).unwrap();
    let twins = world.add_bodies([5.0, 5.2].map(|x| Body::dynamic().at([x, 0.5]).group(ghosts).with(cube))).unwrap();
    world.run(60);
    let [EventKind::SensorBegin(..), EventKind::ContactBegin(..), EventKind::Hit(hit)] = world.events()[..] else {
        panic!()
    };
    assert!(hit.point.length() < 0.1 && hit.point.z == 0.0 && (position(&world, twins[1]).x - 5.2).abs() < 1e-3);
    let points = world.contacts().next().unwrap().points();
    assert!(
        points.len() == 2
            && points.iter().all(|point| point.position.z == 0.0 && (point.force - 500.0 * G).abs() < 100.0),
        "{points:?}"
    );

    let queries = world.queries();
    let all = QueryFilter::default();
    let ray = planar::ray([-5.0, 0.5], [1.0, 0.0], 20.0);
    let hit = queries.cast_ray(ray, all).unwrap().unwrap();
    assert!(hit.shape.body.id == id && (hit.distance - 4.5).abs() < 0.01 && hit.normal.distance(-Vec2::X) < 0.01);
    let probe = world.shape(hit.shape.id).unwrap().geometry();
    assert_near(
        queries
            .cast_shape(probe, 0.25 * PI, planar::ray([0.0, 9.0], [0.0, -1.0], 20.0), all)
            .unwrap()
            .unwrap()
            .distance,
        8.0 - 0.5_f32.sqrt(),
        0.01,
    );
    assert_eq!(
        [
            queries.cast_ray_all(ray, all).unwrap().len(),
            queries.overlap_box(Pose::new([5.0, 1.0], 0.3), [0.5; 2], all).unwrap().len()
        ],
        [3, 2]
    );
    assert!(queries.closest_point([0.0, 3.0], 9.0, all).unwrap().unwrap().1.distance(DVec2::Y) < 0.01);
    let batch = world.cast_rays(&[ray], Default::default()).unwrap();

    world.body_mut(id).unwrap().apply_impulse_at([4000.0, 0.0], [0.0, 1.0]).unwrap();
    let mut copy: World = talus_physics::World::from_snapshot(&device().0, &device().1, &world.snapshot().unwrap())
        .unwrap()
        .try_into()
        .unwrap();
    for world in [&mut world, &mut copy] {
        world.run(20);
    }
    assert!(world.bits() == copy.bits() && world.body(id).unwrap().angle().unwrap() < -0.2);
    assert_near(batch.hits().unwrap()[0].unwrap().distance, 4.5, 0.01);
}

#[test]
fn water_keeps_its_area_floats_a_box_and_stays_in_the_plane() {
    let mut world = empty(config());
    add(&mut world, Body::fixed(), Geometry::chain([[1.5, 9.0], [1.5, 0.0], [-1.5, 0.0], [-1.5, 9.0]]).unwrap());
    let block = world.add_geometry(Geometry::rectangle([3.0, 1.0])).unwrap();
    let raft = shape(&mut world, Geometry::rectangle([1.0, 0.4]));
    let raft = world.add_body(Body::dynamic().at([0.0, 1.3]).with(raft.density(500.0))).unwrap();
    let water = world.add_particles(Matter::fluid(0.05)).unwrap();
    let sand = world.add_particles(Matter::granular(0.05).mask(0)).unwrap();
    assert_eq!(
        world
            .particles_mut(water)
            .unwrap()
            .fill(block, Default::default(), planar::particle([0.0, 0.5], [0.5, 0.0]))
            .unwrap()
            .1,
        300
    );
    world.particles_mut(sand).unwrap().spawn([planar::particle([9.0, 0.0], [0.0; 2]); 4]).unwrap();
    world
        .particles_mut(sand)
        .unwrap()
        .add_emitter(talus_physics::Emitter::new(planar::particle([9.0, 0.0], [1.0, 0.0]), 0.2).spread(0.3))
        .unwrap();
    world.run(150);
    let reads = [water, sand].map(|set| world.particles_mut(set).unwrap().read());
    world.run(1);
    let [drops, grains] = [0, 1].map(|set| reads[set].particles().unwrap());
    assert!(drops.iter().chain(grains).all(|particle| particle.position.z == 0.0 && particle.velocity.z == 0.0));
    assert_near(grains.len() as f64, 104.0, 2.0);
    assert_near(drops.iter().map(|drop| drop.position.y).sum::<f64>() / 300.0, 0.51, 0.04);
    assert_near(position(&world, raft).y, 1.0 + 0.2 / 3.0, 0.12);
}

#[test]
fn bad_shapes_and_all_that_would_leave_the_plane_are_named() {
    let mut world = grounded(config());
    let id = add(&mut world, Body::kinematic(), Geometry::circle(1.0));
    let solid: &mut talus_physics::World = &mut world;
    let cases = [
        (
            Geometry::polygon([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]).err(),
            "self-crossing, at its edges 0 and 2",
        ),
        (Geometry::polygon((0..5).map(|i| Vec2::from_angle(0.8 * PI * i as f32))).err(), "self-crossing"),
        (
            Geometry::polygon([[0.0, 0.0], [2.0, 0.0], [1.0, 0.5], [1.0, 2.0], [0.0, 2.0]]).err(),
            "concave at its corner 2",
        ),
        (Geometry::polygon([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]]).err(), "a line"),
        (Geometry::chain([[1.0, 1.0]]).err(), "chain's distinct points is 1"),
        (Geometry::segment([f32::NAN; 2], [0.0; 2]).err(), "a chain's point"),
        (solid.add_geometry(talus_physics::Geometry::cone(1.0, 1.0)).err(), "in a planar world"),
        (solid.add_body(talus_physics::Body::dynamic().at([0.0, 0.0, 1.0])).err(), "position"),
        (solid.edit(id).set_velocity([0.0, 0.0, 1.0]).err(), "zero in z"),
        (solid.edit(id).set_angular_velocity([1.0, 0.0, 0.0]).err(), "about the z axis"),
        (solid.add_joint(talus_physics::Joint::revolute(None, id, [0.0; 3], [1.0, 0.0, 0.0])).err(), "axis"),
        (solid.set_gravity([0.0, 0.0, -9.0]).err(), "gravity"),
        (solid.set_config(config()).err(), "planar"),
    ];
    for (error, words) in cases {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{error:?} lacks {words}");
    }
}
