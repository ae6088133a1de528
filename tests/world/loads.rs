//! Contacts that bear heavy loads, and stacks that are tall or thin. The right answer is a rigid one.

use crate::support::*;

pub fn add_box(world: &mut World, at: [f64; 3], size: [f32; 3], mass: f32) -> BodyId {
    let shape = world.shape_of(Geometry::cuboid(size));
    world.add(Body::dynamic().at(at).mass_override(weighing(mass)).with(shape))
}

/// A column of cubes of 1 kg with one of `mass` on top, which is `drop` above them. The heavy one comes last.
pub fn add_loaded_cubes(world: &mut World, x: f64, count: u32, mass: f32, drop: f64) -> Vec<BodyId> {
    let mut cubes: Vec<_> = (0..count).map(|i| add_box(world, [x, 0.5 + f64::from(i), 0.0], [1.0; 3], 1.0)).collect();
    cubes.push(add_box(world, [x + 0.05, 0.5 + f64::from(count) + drop, 0.03], [1.0; 3], mass));
    cubes
}

fn heights(world: &mut World, body: BodyId, ticks: u32) -> Vec<f64> {
    world.sample(ticks, |world| world.get(body).position().y)
}

fn is_all_asleep(world: &World) -> bool {
    world.stats().awake_bodies == 0
}

#[test]
fn a_box_sinks_under_a_centimetre_at_any_ratio_and_does_not_jump_when_the_load_is_lifted() {
    let mut world = grounded(config());
    let ratios = [30.0, 100.0, 1000.0, 1e4];
    let pairs: Vec<_> =
        (0..).zip(ratios).map(|(i, m)| add_loaded_cubes(&mut world, f64::from(4 * i), 1, m, 0.0)).collect();
    let lowest = world.sample(60, |world| pairs.iter().map(|pair| world.get(pair[1]).position().y).fold(1.5, f64::min));
    assert!(lowest.iter().all(|&y| y > 1.49) && world.top_speed() < 0.001, "{lowest:?}");
    for pair in &pairs {
        world.remove_body(pair[1]).unwrap();
    }
    let highest =
        world.sample(20, |world| pairs.iter().map(|pair| world.get(pair[0]).position().y).fold(0.0, f64::max));
    assert!(highest.iter().all(|&y| y < 0.501), "{highest:?}");
}

#[test]
fn a_heavy_box_that_lands_on_light_ones_neither_bounces_nor_shoots_them_out() {
    for (count, ratio) in [(1, 10.0), (1, 1000.0), (1, 1e4), (4, 1000.0)] {
        let mut world = grounded(sleepy());
        let cubes = add_loaded_cubes(&mut world, 0.0, count, ratio, 1.0);
        let rest = 0.5 + f64::from(count);
        // The fall of a metre takes 27 ticks.
        let path = heights(&mut world, cubes[count as usize], 100);
        assert!(path[28..].iter().all(|y| (y - rest).abs() < 0.02), "{count} under {ratio}: {path:?}");
        for (i, &cube) in (0..count).zip(&cubes) {
            assert_close(world.get(cube).position(), [0.0, 0.5 + f64::from(i), 0.0], 0.02);
        }
        assert!(is_all_asleep(&world), "{count} under {ratio}");
    }
}

/// Most of the slab's contacts find no colour. Rigid bodies may share a load in any way, but each should bear some.
#[test]
fn a_slab_stays_up_on_36_crates_and_each_bears_a_share() {
    let mut world = grounded(config());
    for i in 0..36 {
        add_box(&mut world, [f64::from(i % 6) - 2.5, 0.25, f64::from(i / 6) - 2.5], [0.5; 3], 1.0);
    }
    let slab = add_box(&mut world, [0.0, 0.95, 0.0], [6.0, 0.5, 6.0], 36_000.0);
    world.edit(slab).set_stream_contacts(true);
    let path = heights(&mut world, slab, 60);
    assert!(path[13..].iter().all(|y| (y - 0.75).abs() < 0.01) && world.stats().uncolored > 20, "{path:?}");
    let forces: Vec<f32> = world.contacts().map(|contact| contact.force().y.abs()).collect();
    assert!(
        forces.len() == 36 && forces.iter().all(|force| (0.5..2.0).contains(&(force / (1000.0 * G)))),
        "{forces:?}"
    );
    assert_near(forces.iter().sum::<f32>() / (36_000.0 * G), 1.0, 0.005);
}

#[test]
fn light_plates_under_a_load_add_only_their_own_inertia() {
    let mut world = world_with(config());
    let ice = world.shape_of(Geometry::cuboid([20.0, 1.0, 20.0])).friction(0.0);
    world.add(Body::fixed().at([0.0, -0.5, 0.0]).with(ice));
    let plates = [0.1, 0.3, 0.5].map(|y| add_box(&mut world, [0.0, y, 0.0], [1.0, 0.2, 1.0], 1.0));
    let load = add_box(&mut world, [0.0, 1.1, 0.0], [1.0; 3], 997.0);
    world.edit(load).set_constant_force([2000.0, 0.0, 0.0]).unwrap();
    world.run(60);
    for body in [load, plates[0]] {
        assert_close(world.get(body).velocity(), [2.0, 0.0, 0.0], 0.04);
    }
}

#[test]
fn a_heavy_ball_that_ploughs_through_light_ones_keeps_the_momentum() {
    let mut world = weightless();
    let ball = world.ball();
    let heavy = world
        .add(Body::dynamic().at([-1.5, 0.0, 0.0]).velocity([8.0, 0.0, 0.0]).mass_override(weighing(500.0)).with(ball));
    let row = world.add_bodies(
        (0..5).map(|i| Body::dynamic().at([f64::from(i), 0.0, 0.0]).mass_override(weighing(1.0)).with(ball)),
    );
    world.run(20);
    let common_speed = 8.0 * 500.0 / 505.0;
    assert_close(world.get(heavy).velocity(), [common_speed, 0.0, 0.0], 0.04);
    for light in row.unwrap() {
        assert_close(world.get(light).velocity(), [common_speed, 0.0, 0.0], 0.4);
    }
}

#[test]
fn a_load_that_overhangs_still_topples() {
    let mut world = grounded(config());
    add_box(&mut world, [0.0, 0.5, 0.0], [1.0; 3], 1.0);
    let load = add_box(&mut world, [0.7, 1.5, 0.0], [1.0; 3], 1000.0);
    world.run(12);
    // It turns about the edge, from which its centre is 0.2 out and 0.5 up: x'' = k x for its lever x.
    let k = 10.0 * 0.5 / (1.0 / 6.0 + 0.29_f64);
    let spin = 0.2 * k.sqrt() * (0.2 * k.sqrt()).sinh() / 0.5;
    assert_near(-world.get(load).angular_velocity().z, spin, 0.1 * spin);
}

#[test]
fn a_column_of_50_stands_and_falls_asleep() {
    let mut world = grounded(sleepy());
    let cubes: Vec<_> = (0..50).map(|i| world.add_cube([0.005 * f64::from(i % 2), 0.5 + f64::from(i), 0.0])).collect();
    world.run(240);
    assert_close(world.get(cubes[49]).position(), [0.005, 49.5, 0.0], 0.02);
    assert!(is_all_asleep(&world));
}

#[test]
fn a_tower_of_thin_planks_stands_and_falls_asleep() {
    let mut world = grounded(sleepy());
    let mut top = None;
    for storey in 0..24 {
        for side in [-0.4, 0.4] {
            let y = 0.1 + 0.2 * f64::from(storey);
            let (at, size) =
                if storey % 2 == 0 { ([side, y, 0.0], [0.04, 0.2, 1.0]) } else { ([0.0, y, side], [1.0, 0.2, 0.04]) };
            top = Some(add_box(&mut world, at, size, 5.0));
        }
    }
    world.run(180);
    assert_close(world.get(top.unwrap()).position(), [0.0, 4.7, 0.4], 0.01);
    assert!(is_all_asleep(&world));
}

#[test]
fn stacks_of_sheets_and_coins_keep_their_height_and_fall_asleep() {
    let sheet = (Geometry::cuboid([2.0, 0.005, 1.0]), 0.005);
    let coin = (Geometry::cylinder(0.012, 0.002), 0.002);
    for (geometry, thickness) in [sheet, coin] {
        let mut world = grounded(sleepy());
        let shape = world.shape_of(geometry);
        let place = |i: i32| [0.1 * thickness * f64::from(i % 3), thickness * (0.5 + f64::from(i)), 0.0];
        let stack = world.add_bodies((0..25).map(|i| Body::dynamic().at(place(i)).with(shape))).unwrap();
        world.run(180);
        // That is a twenty-fifth of the stack's height.
        assert_close(world.get(stack[24]).position(), place(24), thickness);
        assert!(is_all_asleep(&world), "{thickness}");
    }
}

/// The nudge is 0.03 J, and tipping the wall takes 60.
#[test]
fn a_dry_wall_shrugs_off_a_nudge_sleeps_and_falls_at_a_shove() {
    let mut world = grounded(sleepy());
    let brick = world.shape_of(Geometry::cuboid([0.4, 0.2, 0.2])).density(1900.0);
    let place = |i: i32| [0.4 * f64::from(i % 3) + 0.1 * f64::from(i / 3 % 2), 0.1 + 0.2 * f64::from(i / 3), 0.0];
    let bricks = world.add_bodies((0..75).map(|i| Body::dynamic().at(place(i)).with(brick))).unwrap();
    world.run(30);
    world.edit(bricks[73]).set_velocity([0.0, 0.0, 0.045]).unwrap();
    world.run(150);
    assert_close(world.get(bricks[73]).position(), place(73), 0.005);
    assert!(bricks.iter().all(|&brick| world.get(brick).is_asleep()));
    for (i, &id) in (0..).zip(&bricks) {
        world.edit(id).set_velocity([0.0, 0.0, 0.3 * place(i)[1] as f32]).unwrap();
    }
    world.run(60);
    // It tips as a slab of 5 m does, whose weight first holds it back by 0.04 rad.
    let rate = (1.5 * 10.0 / 5.0_f64).sqrt();
    let lean = 0.3 / rate * rate.sinh() - 0.04 * (rate.cosh() - 1.0);
    assert_near(world.get(bricks[73]).position().z, 4.9 * lean.sin(), 0.2);
}

#[test]
fn a_tall_stack_does_not_jump_when_its_load_is_taken_away() {
    let mut world = grounded(sleepy());
    let stacks = [(6, 1000.0), (10, 300.0), (10, 1000.0)].map(|(count, mass)| {
        add_loaded_cubes(&mut world, f64::from(count) + f64::from(mass) / 10.0 - 70.0, count, mass, 0.0)
    });
    world.run(100);
    let tops = stacks.map(|mut cubes| {
        world.remove_body(cubes.pop().unwrap()).unwrap();
        (cubes[cubes.len() - 1], cubes.len() as f64 - 0.5)
    });
    let rises = world.sample(30, |world| tops.map(|(top, rest)| world.get(top).position().y - rest));
    assert!(rises.iter().flatten().all(|&rise| rise < 0.005), "{rises:?}");
}

#[test]
fn a_load_that_comes_through_a_joint_is_borne() {
    let mut world = grounded(config());
    let foot = add_box(&mut world, [0.0, 0.1, 0.0], [0.6, 0.2, 0.6], 1.0);
    let block = add_box(&mut world, [0.0, 0.8, 0.0], [1.0; 3], 1000.0);
    world.add_joint(Joint::weld(Some(foot), block, [0.0, 0.25, 0.0])).unwrap();
    // The load hangs below the floor that the hook lies on.
    let hook = add_box(&mut world, [5.0, 0.25, 0.0], [0.5; 3], 1.0);
    let load = add_box(&mut world, [5.0, -3.0, 0.0], [1.0; 3], 1000.0);
    world.add_joint(Joint::distance(Some(hook), load, [5.0, 0.25, 0.0], [5.0, -3.0, 0.0])).unwrap();
    world.run(90);
    assert_close(world.get(block).position(), [0.0, 0.8, 0.0], 0.01);
    assert_close(world.get(load).position(), [5.0, -3.0, 0.0], 0.01);
    assert!(world.top_speed() < 0.01);
}

#[test]
fn a_light_ram_stops_at_a_light_crate_however_strong_its_motor() {
    let mut world = grounded(config());
    let rams = [(0.0, 1e3), (3.0, 1e4), (6.0, 1e5)].map(|(x, force)| {
        add_box(&mut world, [x, 0.25, 0.0], [0.5; 3], 1.0);
        let ram = add_box(&mut world, [x, 0.7, 0.0], [0.6, 0.2, 0.6], 2.0);
        world.add_joint(Joint::prismatic(None, ram, [x, 0.7, 0.0], Vec3::Y).motor(-0.5, force)).unwrap();
        ram
    });
    world.run(90);
    for ram in rams {
        assert_near(world.get(ram).position().y, 0.6, 0.01);
    }
}
