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
    // The ball wobbles on the end of its rope, which curves and does not stretch.
    let rope_end = world.get(script.body("ball").unwrap()).pose().unwrap().transform_point([0.6, 0.0, 0.0]);
    assert!((4.2..4.41).contains(&rope_end.distance(DVec3::new(-6.0, 4.0, 2.0))), "{rope_end}");
    assert_close(at("hero"), [199.0 * 2.5 / 60.0, -1.6, 5.0], 0.1);
    assert!(angle("drive") > 5.0 && (angle("drive") + 2.0 * angle("driven")).abs() < 0.01);
}

#[test]
fn the_crane_knocks_the_roof_off_a_building_that_stood_until_then() {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes/crane.yaml")).unwrap();
    let (mut world, script) = play(&scene, 140).unwrap();
    assert_close(place(&world, &script, "roof"), [1.5, 4.3, 0.0], 0.02);
    for _ in 0..16 {
        world.run(10);
        let tip = world.get(script.body("jib").unwrap()).pose().unwrap().transform_point([0.0, -0.25, 8.0]);
        let reach = tip.distance(place(&world, &script, "ball"));
        assert!(reach < 1.01 * 7.85, "the chain reaches {reach} m");
    }
    assert!(place(&world, &script, "roof").y < 3.0);
}

fn gym() -> Scene {
    Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes/gym.yaml")).unwrap()
}

#[test]
fn the_gym_gives_slides_breaks_and_rocks() {
    let (world, script) = play(&gym(), 200).unwrap();
    let at = |name| place(&world, &script, name);
    assert_near(at("crate").y, 1.5 - 100.0 * 9.81 / 2e4, 0.002);
    assert!(at("puck").x > 3.0 && world.joint(script.joint("putty").unwrap()).is_err());
    let [x, y, z, _, turn, tilt] = world.state(script.joint("mount").unwrap()).freedoms.unwrap();
    assert_close([x, y, z].map(f64::from), [0.0, -(240.0 + 86.4) * 9.81 / 15e3, 0.0], 0.02);
    assert!(turn > 1.0 && tilt.abs() < 0.4, "{turn} {tilt}");
}

#[test]
fn the_gym_goes_on_alike_from_a_file_after_a_rollback_and_in_a_replay() {
    let mut config = gym().config();
    (config.hashes, config.rollback_ticks) = (true, 8);
    let mut world = world_with(config);
    let script = gym().build(&mut world).unwrap();
    let go_on = |world: &mut World| {
        let mount = world.joints().find(|joint| joint.kind() == JointKind::General).unwrap().id();
        world.run(2);
        let driven = FreedomSettings::FREE.servo(Servo::new(1e4, 1e3, 1e4).integral(1e3)).target(0.2);
        world.joint_mut(mount).unwrap().set_freedom(Freedom::AboutX, driven).unwrap();
        world.run(4);
        (world.bits(), world.state(mount).freedoms)
    };
    // By now the crate is deep in the mat, and the rider is on the rocker.
    world.run(50);
    assert!(place(&world, &script, "crate").y < 1.45);
    let file = world.snapshot().unwrap().to_bytes();
    world.start_recording().unwrap();
    world.run(1);
    let expected = go_on(&mut world);
    world.rollback(51).unwrap();
    assert_eq!(go_on(&mut world), expected);

    let mut restored = World::from_snapshot(&device().0, &device().1, &Snapshot::from_bytes(&file).unwrap()).unwrap();
    restored.run(1);
    assert_eq!(go_on(&mut restored), expected);

    let recording = Recording::from_bytes(&world.stop_recording().unwrap().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(&device().0, &device().1, recording).unwrap();
    replay.seek(57).unwrap();
    assert_eq!(replay.world().bits(), expected.0);
}

#[test]
fn a_script_sets_rules_springs_and_freedoms_and_a_bad_one_is_named() {
    let scene = |entries: &str| {
        format!(
            "version: 1
bodies: [{{name: a, shapes: [{{sphere: {{radius: 1}}, contact_spring: {{stiffness: 1, damping: 2}}}}]}}]
joints: [{{name: j, type: general, b: a, anchor: [0, 0, 0], rotation: {{axis: [0, 0, 1], degrees: 90}}}}]
script: [{entries}]"
        )
    };
    let entries = "{step: 1, set: {body: a, contact_spring: false, friction_rule: product, restitution_rule: mean}},
        {step: 1, set_joint: {name: j, x: {motor: {speed: 3, max_force: 1e9}}}}";
    let (world, script) = run(&scene(entries), 20).unwrap();
    let shape = world.shape(world.get(script.body("a").unwrap()).shapes().next().unwrap()).unwrap();
    let rules = [shape.friction_rule(), shape.restitution_rule()];
    assert_eq!((shape.contact_spring(), rules), (None, [Some(MixRule::Product), Some(MixRule::Mean)]));
    assert_close(place(&world, &script, "a"), [0.0, 1.0, 0.0], 0.01);

    for (entry, name) in [
        ("set: {body: a, friction_rule: average}", "average"),
        ("set: {body: a, contact_spring: {stiffness: -1, damping: 0}}", "stiffness"),
        ("set_joint: {name: j, x: loose}", "loose"),
        ("set_joint: {name: j, x: {limits: [1, 0]}}", "limits"),
        ("set_joint: {name: j, x: {spring: {hertz: 1, stiffness: 1}}}", "cannot go together"),
    ] {
        let error = run(&scene(&format!("{{step: 1, {entry}}}")), 1).map(drop).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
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

#[test]
fn the_keys_of_destruction_cars_and_walkers_take_effect() {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes/siege.yaml")).unwrap();
    let (world, script) = play(&scene, 160).unwrap();
    let body = |name| world.get(script.body(name).unwrap());
    assert_eq!(body("wall[59]").piece_of(), Some((body("wall").id(), 59)));
    assert!(body("wall").is_broken() && body("tower").is_broken() && body("ram[0]").position().z > 9.0);
    assert!(body("arrow").is_stuck().unwrap() && body("arrow").position().distance(body("crate").position()) < 1.0);
    assert!(body("crate").position().z > 3.0);
    assert_near(body("porter").rotation().angle_between(Quat::from_rotation_y(0.5)), 0.0, 1e-3);
}

#[test]
fn a_bodys_own_shapes_or_its_mesh_can_be_its_pieces() {
    let text = "
version: 1
bodies:
  - name: gallows
    type: static
    shapes: [{box: {size: [1, 1, 1]}}, {box: {size: [1, 1, 1]}, position: [1.01, 0, 0]}, {box: {size: [1, 1, 1]}, position: [3, 0, 0]}]
    fracture: {strength: 1.0e+6, bending_strength: 1.0e+6, gap: 0.02, anchors: [[-1, 0, 0]]}
  - name: wedge
    position: [0, 0, 9]
    shapes: [{mesh: {vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], triangles: [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]}}]
    fracture: {pieces: 5, strength: 1.0e+6}
fields: [{mask: 2, kill: {}}]
";
    let (world, script) = run(text, 30).unwrap();
    assert_close(place(&world, &script, "gallows[1]"), [1.01, 0.0, 0.0], 1e-5);
    assert!(place(&world, &script, "gallows[2]").y < -1.0);
    assert_near(world.get(script.body("wedge").unwrap()).mass_properties().mass, 1000.0 / 6.0, 0.1);

    for (from, to, named) in [
        ("pieces: 5", "pieces: 0", "pieces is 0"),
        ("pieces: 5", "pieces: 5000", "pieces is 5000"),
        ("5, strength: 1.0e+6", "5, strength: -1", "strength is -1"),
        (", [1, 2, 3]]", "]", "closed"),
        ("gap: 0.02", "seed: 2", "go with `pieces`"),
    ] {
        let error = run(&text.replace(from, to), 1).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn the_keys_of_water_and_fabrics_take_effect() {
    let text = "
version: 1
bodies: [{name: cork, position: [50, 0, 0], shapes: [{sphere: {radius: 0.5}, density: 400}]}]
fields:
  - water: {position: [50, -5, 0], size: [20, 10, 20], density: 800, linear_drag: 2, drag_coefficient: 0.5,
            current: [1, 0, 0], waves: [{amplitude: 0.01, wavelength: 9, direction: [0, 0, 1], speed: 2, phase: 1}]}
particles:
  - {name: net, kind: cloth, radius: 0.05, position: [0, 0, 0], u: [1, 0, 0], v: [0, 0, 1], count: [6, 6], mass: 2,
     pin: [0, 5, 30, 35], bend_stiffness: 0.1, tear_strain: 5}
  - {name: sand, kind: granular, radius: 0.05, position: [4.5, 0.2, 0.5], count: [1, 1, 1], meets_sets: true}
script:
  - {step: 2, set_particles: {name: net, reset: true, rotate: {rotation: [0, 1, 0, 0], center: [0.5, 0, 0.5]}, translate: [4, 0, 0]}}
";
    let (mut world, script) = run(text, 30).unwrap();
    let wave = Wave::new(0.01, 9.0, [0.0, 1.0]).speed(2.0).phase(1.0);
    let water = Water::new([50.0, -5.0, 0.0], [20.0, 10.0, 20.0]).density(800.0).linear_drag(2.0);
    let water = water.drag_coefficient(0.5).current([1.0, 0.0, 0.0]).wave(wave);
    assert_eq!(world.fields().next().unwrap().1.as_water(), Some(water));
    assert_near(place(&world, &script, "cork").y, 0.0, 0.03);
    let sets: Vec<_> = world.particle_sets().collect();
    assert_close(crate::particle_support::after(&mut world, sets[0], 1)[0].position, [5.0, 0.0, 1.0], 1e-4);
    assert!(crate::particle_support::after(&mut world, sets[1], 1)[0].position.y > -0.3);
}
