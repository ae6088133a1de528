//! The scene keys of levels, joints and assemblies.

use talus_physics::scene::{Scene, Script};

use crate::scenes::{play, run};
use crate::support::*;

fn place(world: &World, script: &Script, name: &str) -> DVec3 {
    world.get(script.body(name).unwrap()).position()
}

#[test]
fn the_keys_of_levels_and_fast_bodies_take_effect() {
    let text = "
version: 1
world: {gravity: [0, -10, 0]}
bodies:
  - name: ground
    type: static
    shapes: [{height_field: {cell: [2, 2], heights: [[0, 0, 0, 0], [0, 0, 0, 0]], cells: [[0, hole, 0]], materials: [{}]}}]
  - type: static
    position: [0, 0, 20]
    shapes:
      - scale: [9, 1, 9]
        mesh: {vertices: [[-1, 0, -1], [2, 0, -1], [-1, 0, 2]], triangles: [[0, 1, 2]], two_sided: true, materials: [{friction: 0}], triangle_materials: [0]}
  - {type: static, position: [0, 2, -9], shapes: [{box: {size: [3, 0.2, 3]}, one_way: true}]}
  - {name: drum, position: [1, 1, 1], shapes: [{cylinder: {radius: 0.5, height: 0.4}}]}
  - {name: lost, position: [3, 1, 1], shapes: &ball [{sphere: {radius: 0.25}}]}
  - {name: lowered, position: [5.5, 0.2, 1], shapes: [{cone: {radius: 0.3, height: 0.4}}]}
  - {name: puck, position: [0, 0.5, 20], velocity: [1, 0, 0], shapes: [{box: {size: [1, 1, 1]}}]}
  - {name: jumper, position: [0, 0, -9], velocity: [0, 8, 0], shapes: *ball}
  - {name: pane, position: [0, 0, 50], gravity_scale: 0, shapes: [{box: {size: [0.05, 2, 2]}}]}
  - {position: [-7, 0, 50], velocity: [300, 0, 0], gravity_scale: 0, bullet: true, shapes: [{sphere: {radius: 0.05}}]}
script:
  - {step: 30, reshape: {body: ground, at: [2, 0], heights: [[-1, -1], [-1, -1]]}}
";
    let (world, script) = run(text, 120).unwrap();
    let at = |name| place(&world, &script, name);
    assert_close([at("drum").y, at("lowered").y, at("jumper").y], [0.2, -0.8, 2.35], 0.01);
    assert_close(at("puck"), [2.0, 0.5, 20.0], 0.01);
    assert!(at("lost").y < -10.0 && at("pane").x > 1.0);
}

#[test]
fn the_keys_of_joints_take_effect() {
    let text = "
version: 1
world: {gravity: [0, -10, 0]}
bodies:
  - {name: part, grid: {count: [7, 1, 1], step: [5, 0, 0]}, fast_spin: true, shapes: [{sphere: {radius: 0.5}}], mass: 1}
joints:
  - {name: fan, type: revolute, b: 'part[0]', anchor: [0, 0, 0], axis: [0, 1, 0], motor: {speed: 90, max_force: 99}}
  - {name: lift, type: prismatic, b: 'part[1]', anchor: [5, 0, 0], axis: [0, 1, 0], limits: [-2, 2]}
  - {name: hand, type: mouse, b: 'part[2]', anchor: [10, 0, 0], max_force: 500, target_point: [10, 0, 3]}
  - {name: hook, type: weld, b: 'part[3]', anchor: [15, 0, 0], break_force: 5}
  - {name: dial, type: revolute, b: 'part[4]', anchor: [20, 0, 0], axis: [1, 0, 0], servo: {proportional: 50, derivative: 5, max_force: 99}}
  - {name: cord, type: distance, b: 'part[5]', anchor: [25, 1, 0], anchor_b: [25, 0, 0]}
script:
  - {step: 1, joint: {name: late, type: spherical, b: 'part[6]', anchor: [30, 1, 0], cone: 0.5, user_data: 7}}
  - {step: 20, set_joint: {name: dial, target: 4}}
  - {step: 60, remove_joint: cord}
";
    let (world, script) = run(text, 120).unwrap();
    let at = |name| place(&world, &script, name);
    let state = |name| world.state(script.joint(name).unwrap());
    assert_close(world.get(script.body("part[0]").unwrap()).angular_velocity(), [0.0, 90.0, 0.0], 0.01);
    assert_near(state("lift").translation.unwrap(), -2.0, 0.002);
    assert_near(state("dial").angle.unwrap(), 4.0, 0.01);
    assert_close(state("late").force, [0.0, 10.0, 0.0], 0.05);
    assert_close(at("part[2]"), [10.0, 0.0, 3.0], 0.02);
    assert!(at("part[3]").y < -15.0 && (at("part[5]").y + 5.2).abs() < 0.2);
}

#[test]
fn the_fairground_drives_swings_turns_and_walks() {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes/fairground.yaml")).unwrap();
    let (world, script) = play(&scene, 300).unwrap();
    let at = |name| place(&world, &script, name);
    let angle = |name| world.state(script.joint(name).unwrap()).angle.unwrap();
    assert!(at("car[0]").x > 3.0 && at("car[0]").y > -0.5, "{}", at("car[0]"));
    assert_near(at("ball").distance(DVec3::new(-6.0, 4.0, 2.0)), 5.0, 0.1);
    assert_close(at("hero"), [199.0 * 2.5 / 60.0, -1.6, 5.0], 0.1);
    assert!(angle("drive") > 5.0 && (angle("drive") + 2.0 * angle("driven")).abs() < 0.01);
}

#[test]
fn lattices_of_one_matter_share_a_set_and_the_keys_of_particles_take_effect() {
    let text = "
version: 1
world: {gravity: [0, 0, 0]}
particles:
  - {name: a, kind: fluid, radius: 0.05, position: [0, 0, 0], count: [2, 1, 1]}
  - {name: b, kind: Fluid, radius: 0.05, position: [5, 0, 0], count: [1, 3, 1], density: 500, lifetime: 0.1}
  - {name: c, kind: rope, radius: 0.05, points: [[0, 9, 0], [1, 9, 0]], mass: 1, pin: [0, 1]}
script:
  - {step: 2, set_particles: {name: c, move: [{particle: 0, to: [0, 9.1, 0]}], release: [1]}}
  - {step: 11, particles: {name: d, kind: debris, radius: 0.1, position: [0, 0, 0], emitter: {radius: 0, rate: 60}}}
";
    let (mut world, script) = run(text, 20).unwrap();
    let groups: Vec<_> = script.named_particles().map(|(_, group)| group).collect();
    assert!(groups[0].set() == groups[1].set() && groups[1].contains(2) && !groups[0].contains(2));
    assert_eq!(Vec::from_iter(groups.iter().map(|group| world.particles(group.set()).unwrap().count())), [2, 2, 2, 10]);
    assert_close(crate::particle_support::after(&mut world, groups[2].set(), 1)[0].position, [0.0, 9.1, 0.0], 1e-4);
    let message = run(&text.replace("[1, 3, 1]", "[1, 0, 1]"), 0).unwrap_err().to_string();
    assert!(message.contains("particles[1].count") && message.contains("positive"), "{message}");
}
