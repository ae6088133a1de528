//! Cloth, ropes and soft bodies.

use crate::particle_support::*;

fn sheet(at: [f64; 3], along: Vec3) -> Fabric {
    Fabric::sheet(at, [Vec3::X, along], [11, 11], 1.0)
}

fn add(world: &mut World, fabric: Fabric) -> ParticlesId {
    world.add_particles(Matter::fabric(RADIUS, fabric)).unwrap()
}

fn octahedron() -> Mesh {
    let faces = [[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]];
    Mesh::new([Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z], faces).scaled(0.5)
}

#[test]
fn a_link_stretches_by_its_compliance_at_any_substep_count() {
    for substeps in [2, 8] {
        let mut world = world_with(config());
        let spring = Fabric::rope([[0.0; 3], [0.0, -1.0, 0.0]], 2.0).stretch_compliance(0.01).pin(0);
        let set = world.add_particles(Matter::fabric(RADIUS, spring).substeps(substeps)).unwrap();
        // Over two of its periods.
        let swings: Vec<_> = (0..75).map(|_| after(&mut world, set, 1)[1]).collect();
        assert_near(mean(&swings, height), -1.1, 0.003);
    }
}

#[test]
fn a_fold_bends_by_its_compliance_at_any_substep_count() {
    for substeps in [4, 12] {
        let mut world = world_with(config());
        let arm = Fabric::rope([0.0, 0.5, 1.0].map(|x| [x, 0.0, 0.0]), 3.0).bend_compliance(0.002).pin(0).pin(1);
        let set = world.add_particles(Matter::fabric(RADIUS, arm).substeps(substeps)).unwrap();
        let swing: Vec<_> = (0..35).map(|_| after(&mut world, set, 1)[2]).collect();
        // The fall of its end has gone into the fold at 59.4 degrees.
        assert_near(most(&swing, |end| -end.position.y), 0.5 * 59.4_f64.to_radians().sin(), 0.012);
    }
}

#[test]
fn pinned_cloth_holds_its_length_follows_its_pins_and_falls_when_let_go() {
    let mut world = world_with(config());
    let set = add(&mut world, (0..11).fold(sheet([0.0; 3], Vec3::NEG_Y), Fabric::pin));
    let mut hanging = Vec::new();
    for tick in 1..=20 {
        let target = |pin: u32| [0.1 * f64::from(pin), 0.01 * f64::from(tick), 0.0];
        for pin in 0..11 {
            world.particles_mut(set).unwrap().move_pin(pin, target(pin)).unwrap();
        }
        hanging = after(&mut world, set, 1);
    }
    assert_close(hanging[5].position, [0.5, 0.2, 0.0], 1e-4);
    assert_close(hanging[115].position, [0.5, -0.8, 0.0], 0.01);
    for pin in 0..11 {
        world.particles_mut(set).unwrap().release_pin(pin).unwrap();
    }
    assert!(most(&after(&mut world, set, 40), height) < -1.0);
}

#[test]
fn cloth_catches_a_ball_and_a_rope_carries_a_body() {
    let mut world = world_with(sleepy());
    add(&mut world, [0, 10, 110, 120].into_iter().fold(sheet([0.0; 3], Vec3::Z), Fabric::pin));
    let ball = world.shape_of(Geometry::sphere(0.2)).density(60.0);
    let cube = world.cube().density(5.0);
    let ball = world.add(Body::dynamic().at([0.5, 0.6, 0.5]).with(ball));
    let load = world.add(Body::dynamic().at([5.0, -1.6, 0.0]).with(cube));
    let rope = Fabric::rope((0..11).map(|i| [5.0, -0.1 * f64::from(i), 0.0]), 0.5);
    let rope = add(&mut world, rope.pin(0).attach(10, load, [0.0, 0.6, 0.0]));
    world.run(120);
    assert_close(world.get(ball).position(), [0.5, 0.15, 0.5], 0.15);
    assert_close(world.get(load).position(), [5.0, -1.6, 0.0], 0.02);
    world.remove_body(load).unwrap();
    assert_near(after(&mut world, rope, 30)[10].position.y, -1.0, 0.02);
}

#[test]
fn wind_lifts_cloth_as_air_or_as_a_field() {
    for is_field in [false, true] {
        let mut world = world_with(config());
        let set = add(&mut world, (0..11).fold(sheet([0.0; 3], Vec3::NEG_Y), Fabric::pin));
        if is_field {
            world.add_field(Field::wind(Region::EVERYWHERE, Vec3::Z * 8.0, 5.0)).unwrap();
        } else {
            world.particles_mut(set).unwrap().set_wind(Some(Vec3::Z * 8.0)).unwrap();
        }
        assert!(after(&mut world, set, 90)[115].position.z > 0.6);
    }
}

#[test]
fn cloth_lies_on_itself_only_if_it_meets_itself() {
    let square = [[0.0, 0.0], [0.1, 0.0], [0.1, 0.1], [0.0, 0.1]];
    let vertices = [0.05, 0.3].into_iter().flat_map(|y| square.map(|[x, z]| [x, y, z]));
    let layers = Mesh::new(vertices, [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]);
    let [apart, together] = [true, false].map(|meets| {
        let mut world = grounded(config());
        let set = add(&mut world, Fabric::cloth(layers.clone(), Pose::default(), 0.1).self_collision(meets));
        mean(&after(&mut world, set, 30)[4..], height)
    });
    assert_close([apart, together, 0.0], [0.15, 0.05, 0.0], 0.02);
}

#[test]
fn a_soft_body_gives_and_keeps_its_volume() {
    let mut world = grounded(config());
    let jelly =
        Fabric::soft_body(octahedron(), Pose::new([0.0, 1.0, 0.0], Quat::IDENTITY), 30.0).stretch_compliance(2e-3);
    let set = add(&mut world, jelly);
    let end = after(&mut world, set, 26);
    let cone = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| end[corner as usize].position);
        a.dot(b.cross(c)) / 6.0
    };
    assert_near(6.0 * world.particles(set).unwrap().triangles().iter().map(cone).sum::<f64>(), 1.0, 0.02);
    assert!(end[1].position.y - end[4].position.y < 0.95);
}

#[test]
fn a_bad_fabric_is_refused_by_name() {
    let mut world = weightless();
    let open = Mesh::new([Vec3::X, Vec3::Y, Vec3::Z], [[0, 1, 2]]);
    let cases = [
        (sheet([0.0; 3], Vec3::Z).pin(121), "pin is 121"),
        (sheet([0.0; 3], Vec3::X), "edges"),
        (sheet([f64::NAN; 3], Vec3::Z), "position"),
        (sheet([0.0; 3], Vec3::Z).bend_compliance(-1.0), "bend_compliance"),
        (Fabric::sheet([0.0; 3], [Vec3::X, Vec3::Z], [0, 4], 1.0), "count is 0"),
        (Fabric::sheet([0.0; 3], [Vec3::X, Vec3::Z], [u32::MAX; 2], 1.0), "limit"),
        (Fabric::rope([[0.0; 3]; 2], 0.0), "mass is 0"),
        (Fabric::soft_body(open, Pose::default(), 1.0), "close the mesh"),
    ];
    for (fabric, words) in cases {
        let message = world.add_particles(Matter::fabric(RADIUS, fabric)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(world.particle_sets().count(), 0);
}
