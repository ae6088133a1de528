//! How the materials of two shapes mix, and surfaces that give.

use std::f64::consts::{PI, TAU};

use crate::support::*;

const DT: f64 = 1.0 / 60.0;

fn slab(world: &mut World) -> Shape {
    world.shape_of(Geometry::cuboid([40.0, 1.0, 2.0]))
}

/// Adds a floor of its own with its top at y = 0, and a body above it. Each lane is 3 m further along z.
fn lane(world: &mut World, index: usize, floor: Shape, body: Body, height: f64) -> BodyId {
    let z = 3.0 * index as f64;
    world.add(Body::fixed().at([0.0, -0.5, z]).with(floor));
    world.add(body.at([0.0, height, z]))
}

/// The rules of two shapes whose coefficients are 0.8 and 0.2, and the coefficient of the pair.
const MIXTURES: [(Option<MixRule>, Option<MixRule>, f64); 8] = [
    (Some(MixRule::GeometricMean), None, 0.4),
    (None, Some(MixRule::Mean), 0.5),
    (Some(MixRule::Least), None, 0.2),
    (None, Some(MixRule::Product), 0.16),
    (Some(MixRule::Greatest), None, 0.8),
    (Some(MixRule::Mean), Some(MixRule::Least), 0.2),
    (Some(MixRule::Product), Some(MixRule::Least), 0.16),
    (Some(MixRule::GeometricMean), Some(MixRule::Greatest), 0.8),
];

#[test]
fn friction_mixes_by_the_rule_that_wins_on_a_box_and_on_a_triangle_of_its_own_material() {
    let mut world = world_with(config());
    let rough = TriangleMaterial::default().friction(0.8);
    let field = HeightField::new([[0.0; 2]; 2], [40.0, 2.0]).materials([rough]).cells([[Some(0)]]);
    let field = world.shape_of(Geometry::height_field(&field).unwrap()).at([-20.0, 0.5, -1.0]);
    let floors = [slab(&mut world).friction(0.8), field];
    let tile = world.shape_of(Geometry::cuboid([1.0, 0.2, 1.0])).friction(0.2);
    let mut sliders = Vec::new();
    for floor in floors {
        for (of_floor, of_tile, friction) in MIXTURES.into_iter().chain([(None, None, 0.4)]) {
            let body = Body::dynamic().velocity([6.0, 0.0, 0.0]).with(tile.friction_rule(of_tile));
            sliders.push((lane(&mut world, sliders.len(), floor.friction_rule(of_floor), body, 0.1), friction));
        }
    }
    world.run(30);
    for (slider, friction) in sliders {
        assert_near(world.get(slider).velocity().x, 6.0 - friction * f64::from(G) * 30.0 * DT, 0.05);
    }
}

#[test]
fn restitution_mixes_by_the_rule_that_wins() {
    let mut world = weightless();
    let (floor, ball) = (slab(&mut world).restitution(0.8), world.ball().restitution(0.2));
    let mut balls = Vec::new();
    for (of_floor, of_ball, restitution) in MIXTURES.into_iter().chain([(None, None, 0.8)]) {
        let body = Body::dynamic().velocity([0.0, -10.0, 0.0]).with(ball.restitution_rule(of_ball));
        balls.push((lane(&mut world, balls.len(), floor.restitution_rule(of_floor), body, 1.0), restitution));
    }
    world.run(8);
    for (ball, restitution) in balls {
        assert_near(world.get(ball).velocity().y, 10.0 * restitution, 0.05);
    }
}

/// A spring is held to 0.4%, and two in series are rounded once more.
#[test]
fn any_shape_sinks_into_a_spring_by_its_weight_over_the_stiffness_and_sleeps_there() {
    let mut world = world_with(sleepy());
    let floor = slab(&mut world);
    let field = Geometry::height_field(&HeightField::new([[0.0; 2]; 2], [40.0, 2.0])).unwrap();
    let field = world.shape_of(field).at([-10.0, 0.5, -1.0]);
    let on_its_side = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let shapes = [world.cube(), world.ball(), world.shape_of(Geometry::cylinder(0.5, 0.3)).rotation(on_its_side)];
    let mut resting = Vec::new();
    for shape in shapes {
        for (floor, shape) in [
            (floor.contact_spring(2e4, 2e3), shape),
            (floor, shape.contact_spring(2e4, 2e3)),
            (floor.contact_spring(3e4, 3e3), shape.contact_spring(6e4, 6e3)),
            (field.contact_spring(2e4, 2e3), shape),
        ] {
            resting.push(lane(
                &mut world,
                resting.len(),
                floor,
                Body::dynamic().mass_override(weighing(100.0)).with(shape),
                0.5,
            ));
        }
    }
    world.run(120);
    for (lane, body) in resting.into_iter().enumerate() {
        let depth = 0.5 - world.get(body).position().y;
        assert!((depth / (100.0 * f64::from(G) / 2e4) - 1.0).abs() < 0.02, "a depth of {depth} in lane {lane}");
        assert!(world.get(body).is_asleep(), "lane {lane}");
    }
}

/// The solver's own damping adds a ratio of (h w)^2 / 2, which is 0.002 here.
#[test]
fn a_box_on_a_mat_bobs_at_the_frequency_and_with_the_decay_of_its_spring() {
    let (mass, stiffness, damping) = (100.0, 2e4, 140.0);
    let mut world = world_with(config());
    let mat = slab(&mut world).contact_spring(stiffness as f32, damping as f32);
    let sag = mass * f64::from(G) / stiffness;
    let body = Body::dynamic().mass_override(weighing(mass as f32)).with(world.cube());
    let cube = lane(&mut world, 0, mat, body, 0.5 - 0.5 * sag);
    let frequency = (stiffness / mass).sqrt();
    let decay = 0.5 * damping / mass;
    for tick in 1..=(2.0 * TAU / frequency / DT) as u32 {
        world.tick();
        let time = f64::from(tick) * DT;
        let swing = (frequency * time).cos() + decay / frequency * (frequency * time).sin();
        assert_near(world.get(cube).position().y, 0.5 - sag + 0.5 * sag * (-decay * time).exp() * swing, 0.05 * sag);
    }
}

#[test]
fn a_spring_gives_back_what_its_damping_leaves_and_never_more_than_it_took() {
    let mut world = weightless();
    let (floor, ball) = (slab(&mut world).restitution(1.0), world.ball());
    let mut throw = |index, stiffness, damping| {
        let body = Body::dynamic().mass_override(weighing(1.0)).velocity([0.0, -4.0, 0.0]).with(ball);
        lane(&mut world, index, floor.contact_spring(stiffness, damping), body, 0.6 + 0.003 * index as f64)
    };
    let (elastic, damped) = (throw(0, 400.0, 0.0), throw(1, 400.0, 4.0));
    let stiff: Vec<_> = (2..22).map(|index| throw(index, 2_f32.powi(index as i32 + 8), 0.0)).collect();
    world.run(30);
    let rebound = |ball| world.get(ball).velocity().y / 4.0;
    assert_near(rebound(elastic), 1.0, 0.02);
    // A contact lets go when its force falls to zero, which is before it is back at the surface.
    let ratio = 0.1_f64;
    assert_near(rebound(damped), (-ratio / (1.0 - ratio * ratio).sqrt() * (PI - 2.0 * ratio.asin())).exp(), 0.03);
    for ball in stiff {
        assert!((-0.001..=1.0).contains(&rebound(ball)), "{}", rebound(ball));
        assert!(world.get(ball).position().y > 0.49);
    }
}

#[test]
fn a_mat_grips_by_its_load_and_turns_rigid_when_its_spring_is_taken_away() {
    let mut world = world_with(sleepy());
    let mat = slab(&mut world).contact_spring(2e5, 3e4).friction(0.3);
    let tile = world.shape_of(Geometry::cuboid([1.5, 0.4, 1.5])).friction(0.3);
    let body = Body::dynamic().mass_override(weighing(1000.0)).velocity([3.0, 0.0, 0.0]).with(tile);
    let tile = lane(&mut world, 0, mat, body, 0.15);
    world.run(30);
    assert_near(world.get(tile).velocity().x, 3.0 - 0.3 * f64::from(G) * 0.5, 0.05);
    world.run(90);
    assert!(world.get(tile).is_asleep());

    let mat = world.bodies().next().unwrap().shapes().next().unwrap();
    assert_eq!(world.shape(mat).unwrap().contact_spring(), Some((2e5, 3e4)));
    world.shape_mut(mat).unwrap().set_contact_spring(None).unwrap();
    world.run(60);
    assert_near(world.get(tile).position().y, 0.2, 0.002);
}

#[test]
fn a_bad_spring_is_refused_by_name() {
    let mut world = weightless();
    let cube = world.cube();
    for (stiffness, damping, name) in
        [(-1.0, 0.0, "stiffness"), (0.0, 0.0, "stiffness"), (f32::NAN, 0.0, "stiffness"), (1.0, -1.0, "damping")]
    {
        let error = world.add_body(Body::dynamic().with(cube.contact_spring(stiffness, damping))).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    assert_eq!(world.bodies().count(), 0);
}

#[test]
fn a_thin_or_small_body_sinks_deeper_than_it_is_thick_and_lands_with_one_hit() {
    let mut world = world_with(sleepy());
    let mat = slab(&mut world).contact_spring(1000.0, 150.0);
    let shapes = [Geometry::sphere(0.05), Geometry::cuboid([0.5, 0.1, 0.5])].map(|geometry| world.shape_of(geometry));
    let bodies = [0, 1].map(|index| {
        let body = Body::dynamic().mass_override(weighing(10.0)).with(shapes[index].hit_events(Some(0.5)));
        lane(&mut world, index, mat, body, 0.5)
    });
    world.run(150);
    for body in bodies {
        assert_near(world.get(body).position().y, 0.05 - 10.0 * f64::from(G) / 1000.0, 0.002);
        assert!(world.get(body).is_asleep());
    }
    assert_eq!(world.events().iter().filter(|event| matches!(event, EventKind::Hit(_))).count(), 2);
}

/// The boxes' heights tune their rocking through half the frequency at which they bob, where the two couple most.
#[test]
fn a_box_that_rocks_on_a_mat_with_no_damping_gains_no_energy() {
    let mut world = world_with(config());
    let mat = slab(&mut world).contact_spring(1e5, 0.0);
    let sag = 100.0 * f64::from(G) / 1e5;
    let boxes: Vec<_> = (0..12)
        .map(|index| {
            let height = 0.6 + 0.25 * index as f32;
            let shape = world.shape_of(Geometry::cuboid([1.0, height, 1.0])).friction(0.6 * (index % 2) as f32);
            let body = Body::dynamic().mass_override(weighing(100.0)).angular_velocity([0.0, 0.0, 0.2]).with(shape);
            (lane(&mut world, index, mat, body, 0.5 * f64::from(height) - sag), (1.0 + height * height) / 12.0)
        })
        .collect();
    for _ in 0..300 {
        world.tick();
        for &(body, inertia) in &boxes {
            let body = world.get(body);
            let energy = body.velocity().length_squared() + inertia * body.angular_velocity().length_squared();
            assert!(energy < inertia * 0.2 * 0.2, "{energy} with an inertia of {inertia}");
        }
    }
}
