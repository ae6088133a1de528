//! Scene files and OBJ files.

use talus_physics::scene::{Scene, Script};

use crate::support::*;

pub fn play(scene: &Scene, steps: u64) -> Result<(World, Script)> {
    let mut world = world_with(scene.config());
    let mut script = scene.build(&mut world)?;
    for step in 1..=steps {
        script.play(&mut world, step)?;
        world.step()?;
        assert_none_frozen(&world);
    }
    Ok((world, script))
}

pub fn run(text: &str, steps: u64) -> Result<(World, Script)> {
    play(&Scene::parse(text, ".")?, steps)
}

#[test]
fn every_key_of_a_body_and_a_shape_reaches_the_world() {
    let text = "
version: 1
world: {gravity: [1, 2, 3], hz: 100, substeps: 2, sleep: false, length_unit: 0.5, time_scale: 2, max_speed: 9, max_angular_speed: 8}
camera: {eye: [1, 1, 1], target: [0, 0, 0], size: [20, 10]}
bodies:
  - name: a
    type: kinematic
    position: [1000000.25, 0, 0]
    rotation: {axis: [0, 2, 0], degrees: 90}
    velocity: [1, 0, 0]
    angular_velocity: [0, 1, 0]
    linear_damping: 0.1
    angular_damping: 0.2
    gravity_scale: 0.3
    lock: [y, rx, rz]
    gyroscopic: false
    max_speed: 4
    max_angular_speed: 5
    force: [6, 0, 0]
    torque: [0, 7, 0]
    mass: 2
    center_of_mass: [0, 0, 1]
    inertia: [3, 4, 5]
    user_data: 18446744073709551615
    shapes:
      - {box: {size: [1, 2, 3], rounding: 0.1}, position: [1, 0, 0], rotation: [0, 0, 3, 0], density: 5, friction: 0.4,
         restitution: 0.5, rolling_resistance: 0.6, user_data: 9}
      - {box: {size: [1, 2, 3], rounding: 0.1}}
      - {hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], scale: 2, rounding: 0.1}}
      - {capsule: {radius: 1, a: [0, 0, 0], b: [0, 0, 0]}}
  - {name: g, grid: {count: [2, 3, 4], step: [1, 10, 100]}, shapes: [{sphere: {radius: 0.1}}]}
";
    let mut config = WorldConfig::default()
        .with_gravity([1.0, 2.0, 3.0])
        .with_rate(TickRate::hz(100.0))
        .with_sleep(false)
        .with_substeps(2)
        .with_length_unit(0.5);
    config.time_scale = 2.0;
    config.max_speed = Some(9.0);
    config.max_angular_speed = Some(8.0);
    let scene = Scene::parse(text, ".").unwrap();
    assert_eq!((scene.config(), scene.view()), (config, View::default().size(20, 10).looking([1.0; 3], [0.0; 3])));

    let (world, script) = play(&scene, 0).unwrap();
    let a = world.get(script.body("a").unwrap());
    assert_eq!(
        (a.body_type(), a.position().x, a.velocity(), a.angular_velocity()),
        (BodyType::Kinematic, 1_000_000.25, Vec3::X, Vec3::Y)
    );
    assert_close(a.rotation() * Vec3::Z, [1.0, 0.0, 0.0], 1e-6);
    assert_eq!((a.linear_damping(), a.angular_damping(), a.gravity_scale(), a.is_gyroscopic()), (0.1, 0.2, 0.3, false));
    assert_eq!((a.locked_translation(), a.locked_rotation(), a.user_data()), (Axes::Y, Axes::X | Axes::Z, u64::MAX));
    assert_eq!(
        (a.max_speed(), a.max_angular_speed(), a.constant_force().x, a.constant_torque().y),
        (Some(4.0), Some(5.0), 6.0, 7.0)
    );
    let mass = a.mass_properties();
    assert_eq!((mass.mass, mass.center, mass.inertia), (2.0, Vec3::Z, Mat3::from_diagonal(Vec3::new(3.0, 4.0, 5.0))));

    let shapes: Vec<_> = a.shapes().map(|id| world.shape(id).unwrap()).collect();
    let s = shapes[0];
    assert_eq!((s.position(), s.rotation().z, s.user_data()), (Vec3::X, 1.0, 9));
    assert_eq!((s.density(), s.friction(), s.restitution(), s.rolling_resistance()), (5.0, 0.4, 0.5, 0.6));
    assert!(shapes.len() == 4 && shapes[1].geometry() == s.geometry() && shapes[2].geometry() != s.geometry());
    let copies = ["g[1]", "g[2]", "g[23]"].map(|name| world.get(script.body(name).unwrap()).position().to_array());
    assert_eq!(copies, [[1.0, 0.0, 0.0], [0.0, 0.0, 100.0], [1.0, 20.0, 300.0]]);
}

#[test]
fn every_action_of_a_script_takes_effect_before_its_step() {
    let text = "
version: 1
world: {gravity: [0, 0, 0], hz: 10}
bodies:
  - {name: a, shapes: &tonne [{box: {size: [1, 1, 1]}}]}
  - {name: lift, type: kinematic, position: [0, 9, 0], shapes: *tonne}
  - {name: row, position: [50, 0, 0], grid: {count: [3, 1, 1], step: [5, 0, 0]}, shapes: *tonne}
script:
  - {step: 3, gravity: [0, 0, 10]}
  - {step: 3, world: {hz: 5}}
  - {step: 1, set: {body: a, velocity: [1, 0, 0], friction: 0.25}}
  - {step: 1, impulse: {body: a, linear: [1000, 0, 0]}}
  - {step: 2, add_shape: {body: a, shape: {box: {size: [1, 1, 1]}}}}
  - {step: 2, force: {body: a, linear: [0, 20000, 0]}}
  - {step: 3, remove_shape: {body: a, index: 1}}
  - {step: 3, add_velocity: {body: a, linear: [0, 0, 4]}}
  - {step: 1, target: {body: lift, position: [0, 10, 0]}}
  - {step: 2, translate: {body: lift, by: [3, 0, 0]}}
  - {step: 2, remove: 'row[1]'}
  - {step: 2, remove: row}
  - {step: 2, add: {name: row, position: [70, 0, 0], shapes: *tonne}}
  - {step: 2, impulse: {body: row, angular: [0, 0, 1000], linear: [1000, 0, 0], point: [70, 0.5, 0]}}
";
    let (world, script) = run(text, 3).unwrap();
    assert_eq!(script.named_bodies().map(|(name, _)| name).collect::<Vec<_>>(), ["a", "lift", "row"]);
    let body = |name| world.get(script.body(name).unwrap());
    assert_close(body("a").velocity(), [2.0, 1.0, 6.0], 1e-5);
    assert_eq!(body("a").shapes().map(|id| world.shape(id).unwrap().friction()).collect::<Vec<_>>(), [0.25]);
    assert_close(body("lift").position(), [3.0, 10.0, 0.0], 1e-5);
    assert_near(body("row").angular_velocity().z, 3.0, 1e-4);
}

const PLAIN: &str = "version: 1\nbodies:\n  - name: bälle\n    type: dynamic\n    lock: [y]\n    velocity: [0.5, 0, 1]\n    shapes:\n      - sphere: {radius: 0.5}\n";

#[test]
fn a_scene_as_people_save_it_reads_as_a_clean_one() {
    let utf16 = |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 6] = [
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")).into(),
        format!("# Title\n\n---\n{}", PLAIN.replace('\n', "  \n\n")).into(),
        PLAIN
            .replace("dynamic", "Dynamic")
            .replace("sphere", "SPHERE")
            .replace("[y]", "[Y]")
            .replace("version", "Version")
            .into(),
        PLAIN.replace("0.5", "5e-1").replace("version: 1", "version: 1.0\nworld:\nscript: []").into(),
        PLAIN.replace("0.5", "\"0.5\"").into(),
        utf16(PLAIN),
    ];
    let folder = tempfile::tempdir().unwrap();
    let expected = run(PLAIN, 3).unwrap().0.bits();
    for (index, form) in forms.iter().enumerate() {
        std::fs::write(folder.path().join("scene.yaml"), form).unwrap();
        let (world, script) = play(&Scene::load(folder.path().join("scene.yaml")).unwrap(), 3).unwrap();
        assert!(world.bits() == expected && script.body("bälle").is_some(), "form {index}");
    }
}

#[test]
fn a_mistake_is_named_with_its_place_and_leaves_the_world_empty() {
    let script = |entry: &str| format!("version: 1\nscript: [{entry}]");
    let mistakes: [(&str, &str, &[&str]); 15] = [
        ("radius: 0.5", "raduis: 0.5", &["line 8", "bodies[0].shapes[0].sphere", "`raduis`", "radius"]),
        ("radius: 0.5", "radius: .nan", &["line 8", "sphere.radius", "finite", "NaN"]),
        ("radius: 0.5", "radius: 0", &["line 8", "radius is 0.0"]),
        ("radius: 0.5}", "radius: 1}\n        box: {size: [1, 1, 1]}", &["`sphere` and `box`"]),
        (
            "radius: 0.5}",
            "radius: 1}\n  - {shapes: [{sphere: {radius: 1}, density: -1}]}",
            &["bodies[1]", "density is -1"],
        ),
        ("radius: 0.5}", "radius: 1}\n  - {name: bälle, shapes: [{sphere: {radius: 1}}]}", &["`bälle` is taken"]),
        ("[0.5, 0, 1]", "[0.5, 0]", &["line 6", "velocity", "a list of 3"]),
        ("lock: [y]", "rotation: [0, 0, 0, 0]", &["rotation", "zero"]),
        ("lock: [y]", "TYPE: static", &["`TYPE`", "twice"]),
        ("lock: [y]", "grid: {count: [99999999999, 99999999999, 9], step: [1, 1, 1]}", &["grid", "bodies", "limit"]),
        ("dynamic", "floaty", &["type", "`floaty`", "kinematic"]),
        ("version: 1", "version: 2\nweather: rain", &["version"]),
        ("version: 1", &script("{step: 9000, remove: nobody}"), &["script[0].remove", "`nobody`"]),
        ("version: 1", &script("{step: 0, remove: bälle}"), &["step", "from 1"]),
        ("[y]", "[y", &["not valid YAML"]),
    ];
    for (right, wrong, words) in mistakes {
        let mut world = weightless();
        let built = Scene::parse(&PLAIN.replace(right, wrong), ".").and_then(|scene| scene.build(&mut world));
        let message = built.unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "`{message}` does not name {words:?}");
        assert_eq!(world.body_count(), 0);
    }
}

#[test]
fn an_obj_file_as_tools_save_it_gives_the_same_hull() {
    let points = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
    let forms = [
        format!("{points}f 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"),
        points.to_owned(),
        format!("\u{feff}{}", format!("{points}\nf 1 2 3 4\n").replace('\n', "\r\n")),
        format!(
            "# by hand\nmtllib gone.mtl\no one\n{points}vt 0 0\nusemtl x\nf 1/1 3/1 2/1\no two\nv 0 0 1 0.5 0.5 0.5\nf -1//9 1 \\\n 2\n"
        ),
        format!("{points}v 50 50 50\nf 1 2 3\nf 1 2 4 # the stray vertex is in no face")
            .to_uppercase()
            .replace(' ', " \t"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let hull = |text: &str| {
        std::fs::write(folder.path().join("model.obj"), text).unwrap();
        Geometry::convex_hull_from_file(folder.path().join("model.obj"), 2.0)
    };
    let mut world = weightless();
    for form in &forms {
        let shape = world.shape_of(hull(form).unwrap());
        let id = world.add(Body::dynamic().with(shape));
        assert_near(world.get(id).mass_properties().mass, 8000.0 / 6.0, 0.01);
    }
    for (text, word) in [
        ("# nothing", "no vertices"),
        ("v 0 0 0\nv 1 nan 0", "line 2"),
        ("v 0 0 0\nf 1 2 3", "line 2: the index 3"),
        ("v 0 0 0", "degenerate"),
    ] {
        let message = hull(text).unwrap_err().to_string();
        assert!(message.contains("model.obj") && message.contains(word), "{message}");
    }
}
