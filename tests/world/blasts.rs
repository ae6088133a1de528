//! Explosions that act by area, and the masks of explosions and fields.

use crate::breaking::{fractured, fragment_count, pieces, places};
use crate::support::*;

/// A blast from far along -x, which gives about 1,000 N·s to each square metre at the origin.
fn from_afar() -> Explosion {
    Explosion::new([-100.0, 0.0, 0.0], 200.0, 2000.0)
}

fn add_tonne(world: &mut World, geometry: Geometry, at: [f64; 3]) -> BodyId {
    let shape = world.shape_of(geometry);
    world.add(Body::dynamic().at(at).mass_override(weighing(1000.0)).with(shape))
}

#[test]
fn a_blast_pushes_by_the_area_that_is_turned_to_it() {
    let cases = [
        (Geometry::cuboid([0.1, 2.0, 3.0]), 6.0, 0.01),
        (Geometry::cuboid([2.0, 0.1, 3.0]), 0.3, 0.02),
        (Geometry::sphere(1.0), std::f64::consts::PI, 0.06),
    ];
    for (geometry, area, tolerance) in cases {
        let mut world = weightless();
        let id = add_tonne(&mut world, geometry, [0.0; 3]);
        world.detonate(from_afar()).unwrap();
        world.run(2);
        assert_close(world.get(id).velocity(), [area, 0.0, 0.0], tolerance * area);
        assert_close(world.get(id).angular_velocity(), [0.0; 3], 0.01);
    }
}

#[test]
fn a_static_shape_shields_what_is_behind_it_and_a_body_half_in_the_open_spins() {
    for is_shielded in [true, false] {
        let mut world = weightless();
        let wall = world.shape_of(Geometry::cuboid([0.2, 20.0, 20.0]));
        world.add(Body::fixed().at([-3.0, -10.0, 0.0]).with(wall));
        let hidden = add_tonne(&mut world, Geometry::cuboid(Vec3::ONE), [0.0, -4.0, 0.0]);
        let plank = add_tonne(&mut world, Geometry::cuboid([0.1, 2.0, 1.0]), [0.0; 3]);
        world.detonate(from_afar().shielded(is_shielded)).unwrap();
        world.tick();
        // The lower cube shows a little of its top too.
        // The plank's upper half takes 1,000 N·s at 0.5 m, and the moment of inertia is 334 kg·m².
        let expected = if is_shielded { [0.0, 1.0, -1.496] } else { [1.04, 2.0, 0.0] };
        let plank = world.get(plank);
        assert_close(
            Vec3::new(world.get(hidden).velocity().x, plank.velocity().x, plank.angular_velocity().z),
            expected,
            0.03,
        );
    }
}

#[test]
fn a_blast_wakes_what_it_reaches_and_nothing_else() {
    let mut world = grounded(sleepy());
    let [near, far] = [3.0, 30.0].map(|x| world.add_cube([x, 0.5, 0.0]));
    world.run(45);
    assert!(world.get(near).is_asleep());
    world.detonate(Explosion::new([0.0; 3], 10.0, 1e4)).unwrap();
    world.tick();
    assert!(world.get(near).velocity().x > 4.0 && world.get(far).is_asleep());
}

#[test]
fn a_blast_breaks_the_part_of_a_wall_that_it_reaches() {
    for (impulse, breaks) in [(20.0, false), (2e4, true)] {
        let mut world = world_with(sleepy());
        let shape = fractured(&mut world, [0.2, 3.0, 12.0], 100);
        let wall = world.add(Body::fixed().with(shape).breakable(Breakable::new(2e5)));
        let before = places(&world, wall);
        world.run(5);
        world.detonate(Explosion::new([-0.5, 0.5, 3.0], 2.0, impulse)).unwrap();
        world.tick();
        assert_eq!(world.get(wall).is_broken(), breaks);
        for (id, place) in pieces(&world, wall).into_iter().zip(before) {
            let distance = place.distance([0.0, 0.5, 3.0].into());
            assert!(!breaks || distance > 1.0 || world.get(id).velocity().x > 5.0, "{place}");
            assert!(distance < 4.0 || world.get(id).velocity() == Vec3::ZERO, "{place}");
        }
    }
}

#[test]
fn a_breakable_body_that_holds_is_pushed_as_a_plain_one_and_a_charge_within_bursts_it() {
    let mut world = weightless();
    let shape = fractured(&mut world, [1.0; 3], 30);
    let whole = world.add(Body::dynamic().with(shape).breakable(Breakable::new(5e5)));
    world.detonate(from_afar()).unwrap();
    world.tick();
    assert_close(world.get(whole).velocity(), [2.0, 0.0, 0.0], 0.04);
    assert_eq!(fragment_count(&world, whole), 1);
    world.detonate(Explosion::new([0.0; 3], 2.0, 2e5)).unwrap();
    world.tick();
    assert!(fragment_count(&world, whole) > 24);
}

#[test]
fn in_the_plane_a_blast_pushes_by_length() {
    let mut world = planar::World::new(&device().0, &device().1, config().with_gravity(Vec3::ZERO)).unwrap();
    let plank = planar::Geometry::rectangle([0.2, 3.0]);
    let fracture = world.add_fracture(planar::Fracture::voronoi(&plank, &Voronoi::new(6)).unwrap()).unwrap();
    let [plank, disc] = [plank, planar::Geometry::circle(1.5)].map(|geometry| world.add_geometry(geometry).unwrap());
    let tonne = |geometry, y| planar::Body::dynamic().at([0.0, y]).mass(1000.0).with(planar::Shape::new(geometry));
    let bodies = [tonne(plank, 0.0), tonne(disc, 4.0), tonne(fracture, -4.0).breakable(Breakable::new(1e8))];
    let ids = world.add_bodies(bodies).unwrap();
    world.detonate(from_afar()).unwrap();
    world.tick();
    for id in ids {
        assert_near(world.get(id).velocity().length(), 3.0, 0.09);
    }
}

#[test]
fn explosions_and_fields_act_only_on_what_their_masks_name() {
    let everywhere = Region::sphere([0.0; 3], 50.0);
    let acts: [&dyn Fn(&mut World); 4] = [
        &|world| world.detonate(from_afar().mask(2)).unwrap(),
        &|world| _ = world.add_field(Field::attractor([9.0, 0.0, 0.0], 50.0, 5.0).mask(2)).unwrap(),
        &|world| _ = world.add_field(Field::wind(everywhere, [9.0, 0.0, 0.0], 1e3).mask(2)).unwrap(),
        &|world| _ = world.add_field(Field::kill(everywhere).mask(2)).unwrap(),
    ];
    for (index, act) in acts.into_iter().enumerate() {
        let mut world = world_with(sleepy().with_gravity(Vec3::ZERO));
        let cube = world.cube();
        let spared = world.add(Body::dynamic().with(cube));
        let compound = Body::dynamic().at([0.0, 3.0, 0.0]).with(cube).with(cube.at(Vec3::Y).category(6));
        let named = world.add(compound);
        world.run(45);
        act(&mut world);
        world.run(3);
        assert_eq!(world.get(spared).velocity(), Vec3::ZERO);
        assert!(!world.contains_body(named) || world.get(named).velocity().x > 0.001, "{index}");
    }
}

#[test]
fn a_bad_explosion_is_refused_by_name() {
    let mut world = weightless();
    let refusals = [
        (Explosion::new([f64::NAN; 3], 1.0, 1.0), "NaN"),
        (Explosion::new([0.0; 3], -1.0, 1.0), "radius is -1"),
        (Explosion::new([0.0; 3], 1.0, f32::INFINITY), "impulse_per_area is inf"),
    ];
    for (explosion, named) in refusals {
        let error = world.detonate(explosion).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn a_bodys_shapes_shade_each_other() {
    let mut world = weightless();
    let slab = world.shape_of(Geometry::cuboid([0.1, 1.0, 1.0]));
    let layers = (0..10_u8).map(|index| slab.at([0.1 * f32::from(index) - 0.45, 0.0, 0.0]));
    let id = world.add(layers.fold(Body::dynamic(), Body::with));
    world.detonate(from_afar()).unwrap();
    world.tick();
    assert_close(world.get(id).velocity(), [1.005, 0.0, 0.0], 0.01);
}

#[test]
fn a_charge_close_to_a_wide_slab_gives_the_integral_over_its_face() {
    for (height, radius, aside) in [(0.3, 2.0, 0.0), (0.4, 5.0, 0.5), (2.0, 4.0, 0.9)] {
        let mut world = weightless();
        let id = add_tonne(&mut world, Geometry::cuboid([12.0, 0.2, 12.0]), [aside, -0.1, aside]);
        world.detonate(Explosion::new([0.0, height, 0.0], radius as f32, 1000.0)).unwrap();
        world.tick();
        // At a distance r the cosine h / r counts twice, for the area and for the direction, and a ring has 2π r dr.
        let ratio: f64 = radius / height;
        let expected = std::f64::consts::TAU * height * height * (ratio.ln() - 1.0 + 1.0 / ratio);
        assert_near(-f64::from(world.get(id).velocity().y) / expected, 1.0, 0.06);
    }
}
