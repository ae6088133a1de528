//! Water fields.

use crate::particle_support::*;

const GRAVITY: f64 = 9.81;

/// Its surface is at a height of zero.
fn lake() -> Water {
    Water::new([0.0, -10.0, 0.0], [200.0, 20.0, 200.0])
}

fn flooded(config: WorldConfig, water: Water) -> (World, FieldId) {
    let mut world = world_with(config.with_gravity([0.0, -GRAVITY as f32, 0.0]));
    let field = world.add_field(Field::water(water)).unwrap();
    (world, field)
}

fn add_plank(world: &mut World, at: [f64; 3], density: f32) -> BodyId {
    let plank = world.shape_of(Geometry::cuboid([2.0, 0.4, 1.0])).density(density);
    world.add(Body::dynamic().at(at).with(plank))
}

/// Each crossing, as whether it is an enter.
fn crossings(events: Vec<EventKind>) -> Vec<(bool, BodyId, FieldId)> {
    let crossing = |event| match event {
        EventKind::WaterEnter(body, field) => Some((true, body.id, field)),
        EventKind::WaterLeave(body, field) => Some((false, body.id, field)),
        _ => None,
    };
    events.into_iter().filter_map(crossing).collect()
}

/// The share of a shape that is below the surface, from the lift of one tick. The oracle counts the points of a
/// lattice.
#[test]
fn every_shape_is_lifted_by_its_submerged_volume_in_any_pose() {
    let (mut world, _) = flooded(config(), lake().linear_drag(0.0).drag_coefficient(0.0));
    let mut rng = fastrand::Rng::with_seed(5);
    let mut shapes = assortment(&mut world, 1.0).to_vec();
    shapes.extend([Geometry::cylinder(0.4, 0.7), Geometry::cone(0.4, 0.8)].map(|geometry| world.shape_of(geometry)));
    let mut bodies = Vec::new();
    for (index, shape) in shapes.iter().cycle().take(21).enumerate() {
        let at = DVec3::new(3.0 * index as f64, 0.5 * rng.f64() - 0.25, 0.0);
        let body = world.add(Body::dynamic().at(at).rotation(random_rotation(&mut rng)).with(shape.density(1000.0)));
        let points = (0..64_000).map(|i| (DVec3::from([i % 40, i / 40 % 40, i / 1600].map(f64::from)) - 19.5) * 0.04);
        let points = points.map(|point| point + DVec3::new(at.x, 0.0, 0.0));
        let inside: Vec<_> = points
            .filter(|&point| world.queries().overlap_point(point, QueryFilter::default()).unwrap().len() == 1)
            .collect();
        bodies.push((body, inside.iter().filter(|point| point.y < 0.0).count() as f64 / inside.len() as f64));
    }
    world.run(1);
    for (body, share) in bodies {
        assert_near(1.0 + f64::from(world.get(body).velocity().y) * 60.0 / GRAVITY, share, 0.025);
    }
}

#[test]
fn a_raft_rights_itself_floats_at_its_draft_under_a_cargo_and_sleeps() {
    let (mut world, field) = flooded(sleepy(), lake());
    let raft = add_plank(&mut world, [0.0, 0.5, 0.0], 100.0);
    world.edit(raft).set_rotation(Quat::from_rotation_x(0.5)).unwrap();
    world.run(300);
    assert!(world.get(raft).is_asleep());
    assert_near(world.get(raft).position().y, 0.16, 0.005);

    let slab = world.shape_of(Geometry::cuboid([1.0, 0.1, 0.8])).density(4000.0);
    world.add(Body::dynamic().at(world.get(raft).position() + 0.25 * DVec3::Y).with(slab));
    world.run(600);
    assert_near(world.get(raft).position().y, 0.0, 0.01);
    world.remove_field(field).unwrap();
    world.run(30);
    assert!(world.get(raft).position().y < -1.0);
}

#[test]
fn drag_is_linear_and_quadratic_and_a_current_carries_a_body() {
    let (mut world, _) = flooded(config(), lake().drag_coefficient(0.0).current([2.0, 0.0, 0.0]));
    let drifter = add_plank(&mut world, [0.0, -5.0, 0.0], 1000.0);
    world.run(60);
    assert_close(world.get(drifter).velocity(), [2.0 * (1.0 - (-1.0_f64).exp()), 0.0, 0.0], 0.02);

    let (mut world, _) = flooded(config(), lake().linear_drag(0.0).drag_coefficient(2.0));
    let cube = world.cube().density(2000.0);
    let stone = world.add(Body::dynamic().at([0.0, -1.0, 0.0]).with(cube));
    world.run(180);
    assert_near(world.get(stone).velocity().y, -GRAVITY.sqrt(), 0.1);
}

#[test]
fn a_buoy_rides_the_waves_that_the_host_evaluates_and_stays_awake() {
    let waves = lake().wave(Wave::new(0.3, 40.0, [1.0, 1.0]).phase(1.0)).wave(Wave::new(0.1, 25.0, [-1.0, 0.3]));
    let (mut world, field) = flooded(sleepy(), waves.rotated(Quat::from_rotation_y(0.7)));
    let buoy = add_plank(&mut world, [7.0, 0.0, -3.0], 100.0);
    world.run(180);
    let water = world.field(field).unwrap().as_water().unwrap();
    for _ in 0..240 {
        let time = world.tick() as f64 / 60.0;
        let at = world.get(buoy).position();
        assert_near(at.y, water.surface_point(at, time).y + 0.16, 0.02);
        assert_close(world.get(buoy).rotation() * Vec3::Y, water.surface_normal(at, time).as_dvec3().into(), 0.03);
    }
}

/// Water that has to make way for a ball weighs half of what the ball displaces, so no ball rises faster than at 2 g.
#[test]
fn foam_is_not_shot_out_and_still_holds_up_a_chain() {
    let (mut world, _) = flooded(config(), lake());
    let foam = world.shape_of(Geometry::sphere(0.3)).density(10.0);
    let free = world.add(Body::dynamic().at([0.0, -1.0, 0.0]).with(foam));
    let buoy = world.add(Body::dynamic().at([5.0, 0.0, 0.0]).with(foam));
    let weight = world.shape_of(Geometry::sphere(0.3)).density(1490.0);
    let weight = world.add(Body::dynamic().at([5.0, -2.0, 0.0]).with(weight));
    world.join(Joint::distance(buoy, weight, [5.0, 0.0, 0.0], [5.0, -2.0, 0.0]));
    let heights = world.sample(300, |world| world.get(free).position().y);
    assert!(heights.iter().all(|&y| y < 2.6), "{heights:?}");
    assert_near(world.get(buoy).position().y, 0.0, 0.02);
}

#[test]
fn each_enter_has_one_leave_whatever_ends_it() {
    let endings: [fn(&mut World, BodyId, FieldId); 6] = [
        |world, body, _| world.edit(body).set_position([0.0, 50.0, 0.0]).unwrap(),
        |world, body, _| world.remove_body(body).unwrap(),
        |world, body, _| world.edit(body).set_enabled(false),
        |world, _, _| _ = world.add_field(Field::kill(Region::EVERYWHERE)).unwrap(),
        |world, _, field| world.remove_field(field).unwrap(),
        |world, _, field| world.set_field(field, Field::water(Water::new([0.0, -90.0, 0.0], [1.0; 3]))).unwrap(),
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let (mut world, field) = flooded(sleepy(), lake());
        let raft = add_plank(&mut world, [0.0, 0.21, 0.0], 500.0);
        world.run(1);
        assert_eq!(crossings(world.events()), []);
        world.run(360);
        assert!(world.get(raft).is_asleep());
        assert_eq!(crossings(world.events()), [(true, raft, field)]);
        end(&mut world, raft, field);
        world.run(3);
        assert_eq!(crossings(world.events()), [(false, raft, field)], "{index}");
    }
}

#[test]
fn a_crowd_enters_at_once_and_a_body_in_a_reused_slot_enters_afresh() {
    let (mut world, field) = flooded(minimal(), lake());
    let cube = world.cube();
    let crowd: Vec<_> =
        (0..60).map(|i| world.add(Body::kinematic().at([1.5 * f64::from(i), 0.0, 0.0]).with(cube))).collect();
    world.step_ahead(3);
    world.remove_body(crowd[0]).unwrap();
    let heir = add_plank(&mut world, [0.0, 0.0, 9.0], 500.0);
    world.run(2);
    let mut expected: Vec<_> = crowd.iter().map(|&body| (true, body, field)).collect();
    expected.extend([(false, crowd[0], field), (true, heir, field)]);
    assert_eq!(crossings(world.events()), expected);
}

#[test]
fn water_has_its_own_world_mask_and_sides_and_floats_discs() {
    let (mut world, _) = flooded(config().with_worlds(2), lake());
    let lost = world.within(1, |world| Ok(add_plank(world, [0.0; 3], 500.0))).unwrap();
    let afloat = add_plank(&mut world, [0.0; 3], 500.0);
    let beside = add_plank(&mut world, [101.5, 0.0, 0.0], 500.0);
    world.run(30);
    assert_near(world.get(afloat).position().y, 0.0, 1e-3);
    assert!(world.get(lost).position().y < -1.0 && world.get(beside).position().y < -1.0);

    let mut world = world_with(config().with_planar(true));
    world.add_field(Field::water(lake()).mask(1)).unwrap();
    let disc = world.shape_of(Geometry::sphere(0.5)).density(500.0);
    let [afloat, masked] =
        [1, 2].map(|i| world.add(Body::dynamic().at([3.0 * f64::from(i), 0.0, 0.0]).with(disc.category(i))));
    world.run(30);
    assert_near(world.get(afloat).position().y, 0.0, 1e-3);
    assert!(world.get(masked).position().y < -1.0);
}

#[test]
fn water_that_is_not_finite_is_refused() {
    let mut world = world_with(config());
    let wave = Wave::new(0.1, 5.0, [1.0, 0.0]);
    let cases = [
        (lake().wave(Wave::new(f32::NAN, 5.0, [1.0, 0.0])), "amplitude"),
        (lake().wave(Wave::new(0.1, f32::INFINITY, [1.0, 0.0])), "wavelength"),
        (lake().wave(Wave::new(0.1, 5.0, [0.0; 2])), "direction"),
        (lake().wave(wave.speed(f32::NAN)), "speed"),
        (lake().wave(wave.phase(f32::INFINITY)), "phase"),
        ([wave; 5].into_iter().fold(lake(), Water::wave), "number of waves"),
        (lake().density(0.0), "density"),
        (lake().current([f32::NAN; 3]), "current"),
        (lake().linear_drag(-1.0), "linear_drag"),
    ];
    for (water, name) in cases {
        assert_names(world.add_field(Field::water(water)), name);
    }
    assert_eq!(world.fields().count(), 0);
}

#[test]
fn floating_repeats_with_its_events() {
    let (mut world, _) = flooded(repeatable(15), lake().wave(Wave::new(0.05, 5.0, [1.0, 0.0])));
    let planks = [0.0, 0.3, 0.9].map(|y| add_plank(&mut world, [20.0 * y, y, 0.0], 500.0));
    let events = assert_repeats(world, 15, |world, tick| {
        if tick == 16 {
            world.edit(planks[0]).set_position([0.0, 9.0, 0.0]).unwrap();
        }
    });
    assert_eq!(crossings(events).len(), 4);
}

#[test]
fn a_thin_raft_stops_bobbing_and_enters_a_lake_that_replaces_its_own() {
    let (mut world, old) = flooded(config(), lake());
    let slab = world.shape_of(Geometry::cuboid([2.0, 0.05, 2.0])).density(100.0);
    let raft = world.add(Body::dynamic().at([0.0, 0.1, 0.0]).with(slab));
    world.run(180);
    drop(world.events());
    world.remove_field(old).unwrap();
    let new = world.add_field(Field::water(lake())).unwrap();
    for y in world.sample(30, |world| world.get(raft).position().y) {
        assert_near(y, 0.02, 1e-3);
    }
    assert_eq!(crossings(world.events()), [(false, raft, old), (true, raft, new)]);
}

#[test]
fn a_crest_lifts_a_crate_that_lay_dry_through_the_trough() {
    let (mut world, field) = flooded(sleepy(), lake().wave(Wave::new(0.3, 20.0, [1.0, 0.0])));
    let deck = world.shape_of(Geometry::cuboid([9.0, 1.0, 9.0]));
    world.add(Body::fixed().at([0.0, -0.4, 0.0]).with(deck));
    let plank = add_plank(&mut world, [0.0, 0.3, 0.0], 100.0);
    world.run(160);
    assert_eq!(crossings(world.events()), [(true, plank, field)]);
    assert!(world.get(plank).position().y > 0.4);
}
