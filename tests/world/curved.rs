//! Cylinders, cones and concave bodies.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::support::*;
use crate::terrain::*;

#[test]
fn a_cylinder_and_a_cone_have_their_exact_mass() {
    let mut world = weightless();
    let [cylinder, cone] = [Geometry::cylinder(0.5, 2.0), Geometry::cone(0.5, 2.0)].map(|geometry| {
        let shape = world.shape_of(geometry);
        let id = world.add(Body::dynamic().with(shape));
        world.get(id).mass_properties()
    });
    let moments =
        |of: MassProperties| Vec3::new(of.inertia.x_axis.x, of.inertia.y_axis.y, of.inertia.z_axis.z) / of.mass;
    assert_close(Vec3::new(cylinder.mass, cone.mass, 0.0) / PI, [500.0, 500.0 / 3.0, 0.0], 1e-3);
    assert_close(moments(cylinder), [4.75 / 12.0, 0.125, 4.75 / 12.0], 1e-6);
    assert_close(moments(cone), [0.1875, 0.075, 0.1875], 1e-6);
    assert_close(cone.center, [0.0, -0.5, 0.0], 1e-6);
}

#[test]
fn a_cylinder_rolls_down_even_a_slight_slope_at_two_thirds_of_its_pull() {
    for (is_mesh, pull) in [(false, 2.0), (true, 2.0), (false, 0.05)] {
        let mut world = world_with(config().with_gravity([pull, -G, 0.0]));
        if is_mesh {
            add_mesh(&mut world, &flat(30, 0.7))
        } else {
            world.add_floor()
        };
        let wheel = world.shape_of(Geometry::cylinder(0.5, 0.6));
        let id = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).rotation(Quat::from_rotation_x(FRAC_PI_2)).with(wheel));
        world.run(20);
        for _ in 20..180 {
            world.tick();
            assert_near(world.get(id).velocity().y, 0.0, 0.005);
        }
        assert_close(world.get(id).velocity() / pull, [2.0, 0.0, 0.0], 0.02);
        assert_near(world.get(id).position().y, 0.5, 0.001);
    }
}

#[test]
fn a_cone_rolls_round_its_apex() {
    let mut world = grounded(config());
    let cone = world.shape_of(Geometry::cone(0.5, 2.0));
    // It lies along x with its apex at the origin, and spins about the line that it lies on.
    let rotation = Quat::from_rotation_z(FRAC_PI_2 + 0.25_f32.atan());
    let spin = Vec3::X * 3.0;
    let center = rotation * Vec3::Y * -1.5;
    let body = Body::dynamic()
        .at(rotation * Vec3::NEG_Y)
        .rotation(rotation)
        .angular_velocity(spin)
        .velocity(spin.cross(center));
    let id = world.add(body.with(cone));
    for _ in 0..240 {
        world.tick();
        assert_close(world.get(id).pose().unwrap().transform_point(Vec3::Y), [0.0; 3], 0.06);
        assert_near(world.get(id).velocity().y, 0.0, 0.03);
    }
    assert_near(world.get(id).angular_velocity().length(), 3.0, 0.1);
}

#[test]
fn cylinders_stack_on_end_and_lie_on_each_other() {
    let mut world = grounded(sleepy());
    let log = world.shape_of(Geometry::cylinder(0.5, 2.0));
    let cone = world.shape_of(Geometry::cone(0.4, 1.0));
    let lying = |x: f64, y: f64| Body::dynamic().at([x, y, 0.0]).rotation(Quat::from_rotation_x(FRAC_PI_2)).with(log);
    let top = 0.5 + 0.75_f64.sqrt();
    let bodies = [
        Body::dynamic().at([5.0, 1.0, 0.0]).with(log),
        Body::dynamic().at([5.1, 3.0, 0.0]).with(log),
        Body::dynamic().at([5.0, 4.5, 0.0]).with(cone),
        lying(-0.5, 0.5),
        lying(0.5, 0.5),
        lying(0.0, top),
    ];
    let ids = world.add_bodies(bodies).unwrap();
    world.run(180);
    assert!(ids.iter().all(|&id| world.get(id).is_asleep()));
    assert_close(world.get(ids[2]).position(), [5.0, 4.5, 0.0], 0.005);
    assert_close(world.get(ids[5]).position(), [0.0, top, 0.0], 0.005);
}

#[test]
fn rays_meet_the_true_curve_on_the_host_and_the_gpu() {
    let mut world = weightless();
    for (z, geometry) in [(0.0, Geometry::cylinder(1.0, 2.0)), (9.0, Geometry::cone(2.0, 2.0))] {
        let shape = world.shape_of(geometry);
        world.add(Body::fixed().at([0.0, 0.0, z]).with(shape));
    }
    let outward = |i: usize| Quat::from_rotation_y(0.1 * (i / 2) as f32) * Vec3::X;
    let rays: Vec<_> =
        (0..60).map(|i| Ray::new(3.0 * outward(i) + Vec3::Z * 9.0 * (i % 2) as f32, -outward(i), 9.0)).collect();
    let batch = world.cast_rays(&rays, RayBatchOptions::default()).unwrap();
    world.tick();
    for (i, on_gpu) in batch.hits().unwrap().iter().enumerate() {
        for hit in [*on_gpu, world.queries().cast_ray(rays[i], QueryFilter::default()).unwrap()] {
            assert_near(hit.unwrap().distance, 2.0, 2e-3);
            assert_close(
                hit.unwrap().normal,
                (outward(i) + Vec3::Y * (i % 2) as f32).normalize().as_dvec3().into(),
                0.03,
            );
        }
    }
}

#[test]
fn a_decomposed_ring_is_dynamic_and_falls_over_a_post() {
    let point = |i: u32| {
        let tube = Quat::from_rotation_z((i % 8) as f32 * PI / 4.0) * Vec3::X * 0.25;
        Quat::from_rotation_y((i / 8) as f32 * PI / 8.0) * (Vec3::X + tube)
    };
    let at = |ring: u32, i: u32| ring % 16 * 8 + i % 8;
    let quads = (0..128).map(|i| [at(i / 8, i), at(i / 8 + 1, i), at(i / 8 + 1, i + 1), at(i / 8, i + 1)]);
    let ring = Mesh::new((0..128).map(point), quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]));
    let parts = Geometry::convex_decomposition(&ring, 7).unwrap();
    assert!((4..=7).contains(&parts.len()));

    let mut world = grounded(config());
    let post = world.shape_of(Geometry::cylinder(0.3, 4.0));
    world.add(Body::fixed().with(post));
    let body =
        parts.into_iter().fold(Body::dynamic().at([0.0, 3.0, 0.0]), |body, part| body.with(world.shape_of(part)));
    let id = world.add(body);
    world.run(90);
    assert_close(world.get(id).position(), [0.0, 0.25, 0.0], 0.03);
    assert_near(world.get(id).mass_properties().mass, 1200.0, 200.0);
}

#[test]
fn overlapping_cylinders_and_cones_are_pushed_apart() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut world = weightless();
    let geometries = [Geometry::cylinder(0.5, 1.0), Geometry::cone(0.5, 1.0)].map(|it| world.add_geometry(it).unwrap());
    let mut pairs = Vec::new();
    for index in 0..60 {
        let place = DVec3::X * 10.0 * index as f64;
        let fixed = geometries[index % 2];
        let loose = geometries[index / 2 % 2];
        let fixed = world.add(Body::fixed().at(place).rotation(random_rotation(&mut rng)).with(Shape::new(fixed)));
        let offset = random_rotation(&mut rng) * Vec3::X * 0.3;
        let body = Body::dynamic().at(place + offset.as_dvec3()).rotation(random_rotation(&mut rng));
        pairs.push((fixed, world.add(body.with(Shape::new(loose))), loose));
    }
    world.run(60);
    // A copy that is smaller by the slop all round is clear of the fixed shape.
    let shrunk =
        [Geometry::cylinder(0.495, 0.99), Geometry::cone(0.49, 0.98)].map(|it| world.add_geometry(it).unwrap());
    for (fixed, loose, geometry) in pairs {
        let copy = shrunk[usize::from(geometry == geometries[1])];
        let pose = world.get(loose).pose().unwrap();
        let inside = world.queries().overlap_shape(copy, pose, QueryFilter::default()).unwrap();
        assert!(inside.iter().all(|shape| shape.body.id != fixed), "{:?}", world.get(loose));
    }
}

#[test]
fn a_small_box_rests_just_inside_the_rim_of_a_large_cylinder() {
    let mut world = world_with(config());
    let drum = world.shape_of(Geometry::cylinder(20.0, 20.0));
    let cube = world.shape_of(Geometry::cuboid([0.2; 3]));
    world.add(Body::fixed().at([0.0, -10.0, 0.0]).with(drum));
    let places = [0.0, 0.1, 0.2, 1.0, 2.5].map(|angle| Quat::from_rotation_y(angle) * Vec3::new(19.85, 0.1, 0.0));
    let ids = places.map(|place| world.add(Body::dynamic().at(place).with(cube)));
    world.run(60);
    for (id, place) in ids.into_iter().zip(places) {
        assert_close(world.get(id).position(), place.as_dvec3().into(), 0.001);
    }
}
