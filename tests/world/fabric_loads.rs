//! What a fabric bears, how it bends and tears, and how it is moved as a whole.

use crate::particle_support::*;

fn sheet(count: u32, mass: f32) -> Fabric {
    Fabric::sheet([0.0; 3], [Vec3::X, Vec3::Z], [count, count], mass)
}

fn hammock(mass: f32) -> Fabric {
    [0, 10, 110, 120].into_iter().fold(sheet(11, mass), Fabric::pin)
}

fn add(world: &mut World, radius: f32, fabric: Fabric) -> ParticlesId {
    world.add_particles(Matter::fabric(radius, fabric)).unwrap()
}

fn add_ball(world: &mut World, at: [f64; 3], radius: f32, mass: f32) -> BodyId {
    let ball = world.shape_of(Geometry::sphere(radius)).density(mass / (4.19 * radius.powi(3)));
    world.add(Body::dynamic().at(at).with(ball))
}

fn tears(events: &[EventKind]) -> Vec<Tear> {
    events.iter().filter_map(|event| if let &EventKind::Tear(tear) = event { Some(tear) } else { None }).collect()
}

#[test]
fn a_hammock_holds_a_person_and_does_not_throw_them_back() {
    let mut world = world_with(config());
    add(&mut world, 0.04, hammock(0.5));
    let person = add_ball(&mut world, [0.52, 0.5, 0.49], 0.2, 80.0);
    let heights = world.sample(90, |world| world.get(person).position().y);
    assert!(heights.iter().all(|&y| (-0.1..=0.5).contains(&y)), "{heights:?}");
}

#[test]
fn a_small_ball_and_a_thin_rail_do_not_slip_between_the_particles() {
    let mut world = world_with(config());
    add(&mut world, 0.01, hammock(1.0));
    let marble = add_ball(&mut world, [0.53, 0.5, 0.57], 0.015, 0.02);
    let rail = world.shape_of(Geometry::capsule([0.0, 0.0, -2.0], [0.0, 0.0, 2.0], 0.003));
    world.add(Body::fixed().at([5.0, -0.1, 0.0]).with(rail));
    let towel = add(&mut world, 0.01, Fabric::sheet([4.5, 0.0, 0.0], [Vec3::X, Vec3::Z], [8, 8], 0.3));
    assert!(most(&after(&mut world, towel, 60), height) > -0.2);
    assert!(world.get(marble).position().y > -0.1);
}

/// A cantilever of length L and weight w for each square metre sags by wL⁴ / 8D.
#[test]
fn a_flat_sheet_is_as_stiff_as_it_is_set_to_be() {
    let sag = |stiffness: f32| {
        let mut world = world_with(config());
        let strip = Fabric::sheet([0.0; 3], [0.2 * Vec3::Z, 0.55 * Vec3::X], [5, 12], 0.11).bend_stiffness(stiffness);
        let strip = add(&mut world, 0.02, (0..10).fold(strip, Fabric::pin));
        world.run(30);
        Vec::from_iter((0..30).map(|_| -after(&mut world, strip, 2)[57].position.y))
    };
    let expected = 9.81 * 0.5_f64.powi(4) / (8.0 * 1.5);
    assert_near(sag(1.5).iter().sum::<f64>() / 30.0, expected, 0.5 * expected);
    // A limp strip swings right down.
    assert!(sag(0.0).iter().any(|&depth| depth > 0.4));
}

#[test]
fn a_fabric_is_moved_turned_and_reset_as_a_whole() {
    let mut world = world_with(config());
    let curtain = Fabric::sheet([0.0; 3], [Vec3::X, Vec3::NEG_Y], [6, 6], 1.0).pin(0).pin(5);
    let curtain = add(&mut world, 0.05, curtain);
    let before = after(&mut world, curtain, 30);
    let turn = Quat::from_rotation_y(2.0);
    let mut edit = world.particles_mut(curtain).unwrap();
    edit.rotate(turn, [0.0; 3]).unwrap();
    edit.translate([30.0, 2.0, 0.0]).unwrap();
    for (old, new) in before.iter().zip(after(&mut world, curtain, 1)) {
        assert_close(new.position, (turn.as_dquat() * old.position + DVec3::new(30.0, 2.0, 0.0)).into(), 0.01);
    }

    world.particles_mut(curtain).unwrap().release_pin(5).unwrap();
    world.run(20);
    world.particles_mut(curtain).unwrap().reset().unwrap();
    let reset = after(&mut world, curtain, 10);
    assert_close(reset[5].position, [1.0, 0.0, 0.0], 1e-4);
    assert_close(reset[35].position, [1.0, -1.0, 0.0], 0.01);

    assert_names(world.particles_mut(curtain).unwrap().translate([f64::NAN; 3]), "offset");
    let sand = world.add_particles(Matter::granular(0.1)).unwrap();
    assert_names(world.particles_mut(sand).unwrap().reset(), "fabric");
}

fn add_caped_body(world: &mut World) -> (BodyId, ParticlesId) {
    let body = world.add(Body::kinematic());
    let cape = Fabric::sheet([0.0; 3], [Vec3::X, Vec3::NEG_Y], [6, 6], 1.0);
    (body, add(world, 0.05, cape.attach(0, body, [0.0; 3]).attach(5, body, [1.0, 0.0, 0.0])))
}

#[test]
fn a_cape_goes_along_with_a_teleport_and_is_not_flung() {
    let mut world = world_with(config());
    let (body, cape) = add_caped_body(&mut world);
    world.run(20);
    world.edit(body).set_position([100.0, 5.0, 0.0]).unwrap();
    world.edit(body).set_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)).unwrap();
    let moved = after(&mut world, cape, 1);
    assert_close(moved[35].position, [100.0, 4.0, -1.0], 0.02);
    assert!(most(&moved, speed) < 0.2);
}

/// Each link of the rope has a stiffness of 100 N/m and a length of 0.5 m, and bears 9.81 N for each particle below it.
#[test]
fn a_link_tears_past_its_strain_with_one_event() {
    for (strain, torn) in [(1.0, vec![]), (0.3, vec![[0, 1]])] {
        let mut world = world_with(config());
        let rope = Fabric::rope([[0.0; 3], [0.0, -0.5, 0.0], [0.0, -1.0, 0.0]], 3.0).bend_compliance(1e6);
        let rope = add(&mut world, 0.05, rope.stretch_compliance(0.01).tear_strain(strain).pin(0));
        let end = after(&mut world, rope, 90);
        let events = tears(&world.events());
        assert_eq!(Vec::from_iter(events.iter().map(|tear| tear.particles)), torn);
        assert!(events.iter().all(|tear| tear.set == rope));
        assert_eq!(end[2].position.y < -3.0, !torn.is_empty());
    }
}

#[test]
fn a_heavy_ball_tears_through_and_a_reset_mends_the_hole() {
    let mut world = world_with(config());
    let cloth = add(&mut world, 0.04, hammock(0.5).tear_strain(0.2));
    let ball = add_ball(&mut world, [0.5, 0.3, 0.5], 0.15, 200.0);
    world.run(60);
    assert!(world.get(ball).position().y < -1.0);
    assert!(!tears(&world.events()).is_empty());
    assert!(world.particles(cloth).unwrap().triangles().len() < 200);
    world.particles_mut(cloth).unwrap().reset().unwrap();
    world.run(5);
    assert_eq!(world.particles(cloth).unwrap().triangles().len(), 200);
    assert_eq!(tears(&world.events()), []);
}

#[test]
fn a_strain_or_a_stiffness_that_is_not_finite_is_refused() {
    let mut world = world_with(config());
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert_names(world.add_particles(Matter::fabric(0.1, sheet(3, 1.0).tear_strain(bad))), "tear_strain");
        assert_names(world.add_particles(Matter::fabric(0.1, sheet(3, 1.0).bend_stiffness(bad))), "bend_stiffness");
    }
}

#[test]
fn tears_moves_and_teleports_repeat() {
    let mut world = world_with(repeatable(12));
    let cloth = add(&mut world, 0.04, hammock(0.5).tear_strain(0.1).bend_stiffness(0.01));
    let ball = add_ball(&mut world, [0.5, 0.2, 0.5], 0.15, 200.0);
    world.edit(ball).set_velocity([0.0, -1.0, 0.0]).unwrap();
    let (body, _) = add_caped_body(&mut world);
    let events = assert_repeats(world, 12, |world, tick| match tick {
        3 | 13 => world.edit(body).set_position([tick as f64, 0.0, 0.0]).unwrap(),
        20 => world.particles_mut(cloth).unwrap().reset().unwrap(),
        21 => world.particles_mut(cloth).unwrap().translate([0.0, 1.0, 0.0]).unwrap(),
        _ => {}
    });
    assert!(!tears(&events).is_empty());
}

#[test]
fn a_hundred_capes_take_the_dispatches_of_one() {
    let [one, hundred] = [1, 100].map(|capes| {
        let mut world = world_with(config());
        for _ in 0..capes {
            add_caped_body(&mut world);
        }
        world.run(3);
        world.stats().dispatches
    });
    assert!(hundred <= one + one / 10, "{hundred} and {one}");
}

#[test]
fn a_ball_sleeps_in_a_hammock_and_falls_when_that_is_moved_away() {
    let mut world = world_with(sleepy());
    let cloth = add(&mut world, 0.04, hammock(0.5));
    let ball = add_ball(&mut world, [0.5, 0.24, 0.5], 0.2, 2.0);
    assert!((0..1200).any(|_| {
        world.run(1);
        world.get(ball).is_asleep()
    }));
    world.particles_mut(cloth).unwrap().translate([10.0, 0.0, 0.0]).unwrap();
    world.run(40);
    assert!(world.get(ball).position().y < -1.0);
}

#[test]
fn a_cape_follows_its_other_pins_and_comes_back_with_a_respawn() {
    let mut world = world_with(config());
    let (body, cape) = add_caped_body(&mut world);
    world.run(5);
    world.edit(body).set_enabled(false);
    world.run(30);
    world.edit(body).set_position([50.0, 0.0, 0.0]).unwrap();
    world.edit(body).set_enabled(true);
    assert_close(after(&mut world, cape, 1)[35].position, [51.0, -1.0, 0.0], 0.02);
    world.particles_mut(cape).unwrap().release_pin(0).unwrap();
    world.edit(body).set_position([0.0, 20.0, 0.0]).unwrap();
    assert_close(after(&mut world, cape, 1)[35].position, [1.0, 19.0, 0.0], 0.02);
}
