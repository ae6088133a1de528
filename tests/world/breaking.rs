//! How breakable bodies hold together and come apart.

use crate::support::*;

/// A box of 500 kg/m³ in so many pieces.
pub fn fractured(world: &mut World, size: [f32; 3], pieces: u32) -> Shape {
    let fracture = Fracture::voronoi(&Geometry::cuboid(size), &Voronoi::new(pieces).seed(1)).unwrap();
    Shape::new(world.add_fracture(fracture).unwrap()).density(500.0)
}

/// A row of so many cubes of a metre and a tonne, the first at the origin.
pub fn row(world: &mut World, cubes: u8, along: Vec3) -> Shape {
    let parts = (0..cubes).map(|index| (Geometry::cuboid(Vec3::ONE), f32::from(index) * along, Quat::IDENTITY));
    Shape::new(world.add_fracture(Fracture::of_parts(parts, 0.0).unwrap()).unwrap())
}

pub fn pieces(world: &World, whole: BodyId) -> Vec<BodyId> {
    world.get(whole).pieces().collect()
}

pub fn places(world: &World, whole: BodyId) -> Vec<DVec3> {
    world.get(whole).pieces().map(|piece| world.get(piece).position()).collect()
}

pub fn fragment_count(world: &World, whole: BodyId) -> usize {
    let carriers = world.get(whole).pieces().map(|piece| world.get(piece).carrier());
    carriers.collect::<std::collections::BTreeSet<_>>().len()
}

pub fn shoot(world: &mut World, from: [f64; 3], velocity: [f32; 3], mass: f32) -> BodyId {
    let ball = world.shape_of(Geometry::sphere(0.15));
    world.add(Body::dynamic().at(from).velocity(velocity).mass_override(weighing(mass)).with(ball))
}

fn momentum(world: &World, bodies: &[BodyId]) -> Vec3 {
    bodies.iter().map(|&id| world.get(id)).map(|body| body.velocity() * body.mass_properties().mass).sum()
}

fn energy(world: &World, bodies: &[BodyId]) -> f32 {
    let bodies = bodies.iter().map(|&id| world.get(id));
    bodies.map(|body| 0.5 * body.mass_properties().mass * body.velocity().length_squared()).sum()
}

fn broken(world: &mut World) -> Vec<BodyId> {
    let whole = |kind| if let EventKind::Fracture(body) = kind { Some(body.id) } else { None };
    world.events().into_iter().filter_map(whole).collect()
}

#[test]
fn while_whole_it_moves_as_the_plain_body_does_and_has_no_gaps() {
    let mut world = grounded(sleepy());
    let shapes = [fractured(&mut world, [1.0, 0.6, 1.4], 30), world.shape_of(Geometry::cuboid([1.0, 0.6, 1.4]))];
    let thrown = Body::dynamic().velocity([1.0, 2.0, 0.0]).angular_velocity([0.0, 3.0, 0.0]);
    let whole = world.add(thrown.clone().at([0.0, 0.5, 0.0]).with(shapes[0]).breakable(Breakable::new(4e5)));
    let plain = world.add(thrown.at([0.0, 0.5, 8.0]).with(shapes[1].density(500.0)));
    let centers: Vec<_> = places(&world, whole).iter().map(|place| (place - 0.5 * DVec3::Y).as_vec3()).collect();
    for _ in 0..120 {
        world.tick();
        let pose = world.get(whole).pose().unwrap();
        assert_close(pose.position + 8.0 * DVec3::Z, world.get(plain).position().into(), 0.01);
        for (place, &center) in places(&world, whole).into_iter().zip(&centers) {
            assert_close(place, pose.transform_point(center).into(), 1e-5);
        }
    }
    assert!(world.get(whole).is_asleep() && !world.get(whole).is_broken() && broken(&mut world).is_empty());
    assert_near(world.get(whole).mass_properties().mass, 420.0, 0.5);
}

#[test]
fn a_bond_gives_at_its_strength_times_its_area_and_passes_that_on() {
    // The bond of 1 m² has to pass on half of the impulse, and can pass on 1,000 N·s in a tick.
    for (impulse, expected) in [(1900.0, [0.95, 0.95]), (2100.0, [1.0, 1.1]), (9000.0, [1.0, 8.0])] {
        let mut world = weightless();
        let shape = row(&mut world, 2, Vec3::X);
        let whole = world.add(Body::dynamic().with(shape).breakable(Breakable::new(6e4)));
        let ids = pieces(&world, whole);
        world.edit(ids[1]).apply_impulse([impulse, 0.0, 0.0]).unwrap();
        world.tick();
        assert_eq!(broken(&mut world), [whole][..usize::from(impulse > 2000.0)]);
        for (&id, speed) in ids.iter().zip(expected) {
            assert_close(world.get(id).velocity(), [speed, 0.0, 0.0], 0.01);
        }
    }
}

#[test]
fn a_ball_goes_on_with_the_momentum_that_the_bonds_could_not_take() {
    // It knocks the upper cube off, which takes 500 N·s, and the two go on together.
    let mut world = weightless();
    let shape = row(&mut world, 2, Vec3::Y);
    let post = world.add(Body::fixed().with(shape).breakable(Breakable::new(3e4)));
    let ball = shoot(&mut world, [-0.7, 1.0, 0.0], [20.0, 0.0, 0.0], 1000.0);
    world.tick();
    assert_eq!(broken(&mut world), [post]);
    let [foot, head] = pieces(&world, post)[..] else { panic!("it has two pieces") };
    for id in [ball, head] {
        assert_close(world.get(id).velocity(), [9.75, 0.0, 0.0], 0.1);
    }
    assert_eq!(world.get(foot).carrier(), post);
}

#[test]
fn a_pane_breaks_where_it_is_struck_and_can_break_again() {
    let mut world = weightless();
    let shape = fractured(&mut world, [0.05, 3.0, 6.0], 200).density(200.0);
    let pane = world.add(Body::fixed().with(shape).breakable(Breakable::new(2e4)).user_data(7));
    let before = places(&world, pane);
    let mut holes = Vec::new();
    for z in [-1.5, 1.5] {
        holes.push(DVec3::new(0.0, 0.0, z));
        let ball = shoot(&mut world, [-0.4, 0.0, z], [30.0, 0.0, 0.0], 10.0);
        world.tick();
        assert!(world.events().iter().any(|kind| matches!(kind, EventKind::Fracture(body) if body.user_data == 7)));
        world.run(12);
        assert!(world.get(ball).position().x > 2.0);
        let moved: Vec<_> = before.iter().zip(places(&world, pane)).filter(|(old, new)| *old != new).collect();
        assert!(moved.iter().any(|(old, _)| old.distance(DVec3::new(0.0, 0.0, z)) < 0.4));
        assert!(moved.iter().all(|(old, _)| holes.iter().any(|hole| old.distance(*hole) < 1.0)));
        let through = Ray::new([-0.2, 0.0, z], Vec3::X, 0.4);
        assert_eq!(world.queries().cast_ray(through, QueryFilter::default()).unwrap(), None);
    }
}

#[test]
fn mass_and_momentum_are_conserved_and_no_energy_is_made() {
    let mut rng = fastrand::Rng::with_seed(3);
    for trial in 0..8 {
        let mut world = weightless();
        let shape = fractured(&mut world, [1.0; 3], 30);
        let body = Body::dynamic().with(shape).breakable(Breakable::new(1e5 * (0.5 + rng.f32())));
        let whole = world.add(body.clone().rotation(random_rotation(&mut rng)));
        let mut bodies = pieces(&world, whole);
        assert_near(bodies.iter().map(|&id| world.get(id).mass_properties().mass).sum::<f32>(), 500.0, 0.1);
        let from = [-2.0, 0.4 * rng.f64(), 0.4 * rng.f64()];
        if trial % 2 == 0 {
            bodies.push(shoot(&mut world, from, [40.0, 0.0, 0.0], 50.0 + 200.0 * rng.f32()));
        } else {
            let other = world.add(body.at(from).velocity([40.0, 0.0, 0.0]));
            bodies.extend(pieces(&world, other));
        }
        let (first_momentum, first_energy) = (momentum(&world, &bodies), energy(&world, &bodies));
        // `docs/destruction.md` gives the second pair of bounds, for two bodies that shatter on each other.
        let (most_error, most_energy) = if trial % 2 == 0 { (0.01, 1.001) } else { (0.02, 1.05) };
        for _ in 0..20 {
            world.tick();
            let error = momentum(&world, &bodies).distance(first_momentum) / first_momentum.length();
            assert!(
                error < most_error,
                "trial {trial}: the momentum is off by {error} in tick {}",
                world.finished_tick()
            );
            assert!(energy(&world, &bodies) < most_energy * first_energy, "trial {trial}");
        }
        assert!(fragment_count(&world, whole) > 1, "trial {trial}");
    }
}

#[test]
fn what_loses_its_support_falls_as_one_and_breaks_when_it_lands() {
    let mut world = world_with(sleepy());
    let (shape, spike) = (row(&mut world, 4, Vec3::X), world.ball());
    let beam = world.add(Body::fixed().with(shape).breakable(Breakable::new(1e5).anchors([Vec3::NEG_X])));
    world.add(Body::fixed().at([3.0, -6.0, 0.0]).with(spike));
    let ids = pieces(&world, beam);
    world.run(40);
    assert_close(places(&world, beam)[3], [3.0, 0.0, 0.0], 1e-6);

    world.remove_body(ids[1]).unwrap();
    world.run(31);
    assert_eq!(world.get(ids[3]).carrier(), world.get(ids[2]).carrier());
    assert_close(world.get(ids[3]).position(), [3.0, -1.29, 0.0], 0.06);
    assert_close(world.get(ids[3]).position() - world.get(ids[2]).position(), [1.0, 0.0, 0.0], 1e-5);
    assert_eq!((world.get(ids[0]).carrier(), broken(&mut world)), (beam, vec![beam]));
    world.run(35);
    assert_ne!(world.get(ids[3]).carrier(), world.get(ids[2]).carrier());
    assert_eq!(broken(&mut world), [beam]);
}

#[test]
fn a_beam_breaks_under_its_weight_by_shear_and_by_bending_only_if_asked() {
    // Its anchor bears 30 kN on 1 m², and 45 kN·m on a section modulus of 1/6 m³.
    let held = |strength| Breakable::new(strength).anchors([Vec3::NEG_X]);
    let cases = [
        (held(3.2e4), true),
        (held(2.8e4), false),
        (held(1e6).bending_strength(2.8e5), true),
        (held(1e6).bending_strength(2.6e5), false),
    ];
    for (breakable, holds) in cases {
        let mut world = world_with(config());
        let shape = row(&mut world, 3, Vec3::X);
        let beam = world.add(Body::fixed().with(shape).breakable(breakable.clone()));
        world.run(20);
        assert_eq!(places(&world, beam)[2].y > -1e-6, holds, "{breakable:?}");
    }
}

#[test]
fn a_heavy_ball_throws_no_piece_much_faster_than_itself() {
    for height in [0.7, 1.0, 1.3, 1.6] {
        let mut world = grounded(config());
        let (shape, ball) = (fractured(&mut world, [0.6, 6.0, 0.6], 60), world.ball().density(5000.0));
        let pillar = world.add(Body::fixed().at([0.0, 3.0, 0.0]).with(shape).breakable(Breakable::new(2e5)));
        world.add(Body::dynamic().at([-1.0, height, 0.0]).velocity([40.0, 0.0, 0.0]).with(ball));
        // Even an elastic blow gives no more than twice the striker's speed.
        assert!(world.sample(15, World::top_speed).into_iter().all(|speed| speed < 80.0));
        assert!(fragment_count(&world, pillar) > 5);
    }
}

#[test]
fn a_weak_body_gives_way_before_it_breaks_a_strong_one() {
    let mut world = weightless();
    let (cube, pane) = (fractured(&mut world, [1.0; 3], 20), fractured(&mut world, [0.05, 3.0, 3.0], 80));
    let pane = world.add(Body::fixed().with(pane).breakable(Breakable::new(1e4)));
    let thrown = Body::dynamic().at([-1.0, 0.0, 0.0]).velocity([20.0, 0.0, 0.0]);
    let strong = world.add(thrown.with(cube).breakable(Breakable::new(1e6)));
    world.run(20);
    assert!(world.get(pane).is_broken() && !world.get(strong).is_broken());
    assert!(world.get(strong).velocity().x > 15.0 && world.get(strong).position().x > 2.0);
}

#[test]
fn a_car_rams_through_a_wall() {
    let mut world = grounded(config());
    let shape = fractured(&mut world, [6.0, 2.0, 0.2], 80);
    let wall = world.add(Body::fixed().at([0.0, 1.0, 4.0]).with(shape).breakable(Breakable::new(3e4)));
    let car = world.add_car("ram", &CarDesign::default(), Pose::new([0.0, 0.4, 0.0], Quat::IDENTITY)).unwrap();
    crate::cars::launch(&mut world, &car, 20.0);
    world.run(45);
    // The whole wall weighs as much as the car, so it cannot take over half of the car's speed.
    let chassis = world.get(car.chassis());
    assert!(world.get(wall).is_broken() && chassis.position().z > 7.0, "{}", chassis.position());
    assert!((10.0..20.0).contains(&chassis.velocity().z), "{}", chassis.velocity());
}

#[test]
fn a_planar_body_breaks_within_its_plane() {
    let mut world = planar::World::new(&device().0, &device().1, config().with_gravity(Vec3::ZERO)).unwrap();
    let fracture = planar::Fracture::voronoi(&planar::Geometry::rectangle([2.0, 1.0]), &Voronoi::new(12)).unwrap();
    let shape = planar::Shape::new(world.add_fracture(fracture).unwrap()).density(50.0);
    let whole = world.add_body(planar::Body::dynamic().with(shape).breakable(Breakable::new(1e4))).unwrap();
    let ball = planar::Shape::new(world.add_geometry(planar::Geometry::circle(0.2)).unwrap());
    let ball = planar::Body::dynamic().at([-2.0, 0.2]).velocity([30.0, 0.0]).mass(40.0).with(ball);
    let mut bodies = pieces(&world, whole);
    bodies.push(world.add_body(ball).unwrap());
    world.run(15);
    assert!(fragment_count(&world, whole) > 1);
    assert_near(world.body(whole).unwrap().mass(), 100.0, 0.1);
    assert_close(momentum(&world, &bodies), [1200.0, 0.0, 0.0], 12.0);
    assert!(bodies.iter().all(|&id| world.get(id).position().z == 0.0 && world.get(id).angular_velocity().x == 0.0));

    let square = |x| (planar::Geometry::rectangle([1.0, 3.0]), glam::Vec2::new(x, 0.0), 0.0);
    let bonds: Vec<_> = planar::Fracture::of_parts([square(0.0), square(1.0)], 0.0).unwrap().bonds().collect();
    assert!(matches!(bonds[..], [([0, 1], length)] if (length - 3.0).abs() < 1e-3), "{bonds:?}");
}

#[test]
fn a_break_in_one_world_of_a_batch_leaves_the_others_alone() {
    let [alone, beside_another] = [&[1][..], &[0, 1]].map(|struck| {
        let mut batch = world_with(config().with_worlds(3).with_gravity(Vec3::ZERO));
        let shape = fractured(&mut batch, [1.0; 3], 12);
        let mut wholes = Vec::new();
        for index in 0..3 {
            let mut world = batch.in_world(index).unwrap();
            wholes.push(world.add(Body::dynamic().with(shape).breakable(Breakable::new(1e5))));
            let speed = if struck.contains(&index) { 40.0 + index as f32 } else { 0.0 };
            shoot(&mut world, [-1.5, 0.1, 0.0], [speed, 0.0, 0.0], 200.0);
        }
        batch.run(10);
        assert!(batch.get(wholes[1]).is_broken() && !batch.get(wholes[2]).is_broken());
        places(&batch, wholes[1])
    });
    assert_eq!(alone, beside_another);
}

#[test]
fn an_impulse_at_a_point_breaks_a_whole_there() {
    for body in [Body::dynamic(), Body::fixed()] {
        let mut world = weightless();
        let shape = row(&mut world, 3, Vec3::Y);
        let whole = world.add(body.with(shape).breakable(Breakable::new(6e4)));
        world.tick();
        world.edit(whole).apply_impulse_at([0.0, 5000.0, 0.0], [0.0, 2.5, 0.0]).unwrap();
        world.tick();
        assert_eq!(fragment_count(&world, whole), 2);
        assert_close(world.get(pieces(&world, whole)[2]).velocity(), [0.0, 4.0, 0.0], 0.01);
    }
}

#[test]
fn a_joint_keeps_to_the_piece_at_its_anchor_and_breaks_when_that_goes() {
    let mut world = world_with(config());
    let shape = row(&mut world, 4, Vec3::NEG_Y);
    let whole = world.add(Body::dynamic().with(shape).breakable(Breakable::new(1e6)));
    let joint = world.join(Joint::spherical(None, whole, [0.0, 0.5, 0.0]));
    let ids = pieces(&world, whole);
    world.run(5);
    world.remove_body(ids[1]).unwrap();
    world.run(30);
    assert_close(world.get(ids[0]).position(), [0.0; 3], 0.01);
    assert!(world.get(ids[3]).position().y < -4.0 && world.contains_joint(joint));

    let shape = row(&mut world, 2, Vec3::Y);
    let post = world.add(Body::fixed().at([9.0, 0.0, 0.0]).with(shape).breakable(Breakable::new(1e6)));
    let lamp = world.add_cube([11.0, 1.0, 0.0]);
    let bracket = world.join(Joint::weld(post, lamp, [9.5, 1.0, 0.0]));
    world.run(5);
    world.remove_body(pieces(&world, post)[1]).unwrap();
    world.run(30);
    assert!(world.get(lamp).position().y < 0.0 && !world.contains_joint(bracket));
}
