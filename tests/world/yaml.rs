//! The YAML of a scene: aliases, spellings, empty values and mistakes of syntax.

use std::collections::HashSet;

use talus_physics::scene::Scene;

use crate::scenes::{play, run};
use crate::support::*;

const BALL: &str = "shapes: [{sphere: {radius: 1}}]";

#[test]
fn three_thousand_bodies_share_one_anchored_list_of_forty_shapes() {
    let shapes: String = (0..40).map(|x| format!("{{box: {{size: [1, 1, 1]}}, position: [{x}, 0, 0]}}, ")).collect();
    let others: String = (1..3000).map(|y| format!("- {{position: [0, {y}, 0], shapes: *row}}\n")).collect();
    let (world, _) = run(&format!("version: 1\nbodies:\n- shapes: &row [{shapes}]\n{others}"), 0).unwrap();
    assert_eq!(world.body_count(), 3000);
    for (y, body) in world.bodies().enumerate() {
        assert_eq!((body.position().unwrap().y, body.shapes().count()), (y as f64, 40));
    }
}

#[test]
fn geometries_are_shared_by_their_contents_whether_written_out_or_aliased() {
    let points = |top: u32| {
        let base: String = (0..20).map(|x| format!("[{x}, 0, {}], ", x * x)).collect();
        format!("[{base}[5, {top}, 50]]")
    };
    let low = points(1);
    let high = points(2);
    let hulls = [&format!("&low {low}"), "*low", &low, &high, "*low, scale: 2"];
    let shapes: String = hulls.iter().map(|points| format!("{{hull: {{points: {points}}}}}, ")).collect();
    let (world, script) = run(&format!("version: 1\nbodies: [{{name: a, shapes: [{shapes}]}}]"), 0).unwrap();
    let ids: Vec<_> =
        world.get(script.body("a").unwrap()).shapes().map(|id| world.shape(id).unwrap().geometry()).collect();
    assert!(ids[0] == ids[1] && ids[0] == ids[2] && ids.iter().collect::<HashSet<_>>().len() == 3, "{ids:?}");
}

#[test]
fn a_maps_own_keys_come_before_merged_ones_and_an_earlier_merge_before_a_later() {
    let text = format!(
        "version: 1
bodies:
  - &light {{mass: 1, user_data: 1, {BALL}}}
  - &heavy {{mass: 2, user_data: 2, gravity_scale: 2, {BALL}}}
  - {{<<: [*light, *heavy], name: a, USER_DATA: 3}}"
    );
    let (world, script) = run(&text, 0).unwrap();
    let body = world.get(script.body("a").unwrap());
    assert_eq!((body.mass_properties().mass, body.gravity_scale(), body.user_data()), (1.0, 2.0, 3));
}

#[test]
fn a_name_keeps_its_spelling_and_a_number_may_have_any() {
    let spellings =
        [("1_000", 1000), ("1000", 1000), ("0b11", 3), ("3", 3), ("0x1E", 30), ("0o17", 15), ("007", 7), ("+7", 7)];
    let bodies: String = spellings
        .iter()
        .map(|(text, _)| format!("- {{name: {text}, user_data: {text}, mass: {text}, {BALL}}}\n"))
        .collect();
    let words = format!("- {{name: nan, {BALL}}}\n- {{name: !!str 1.50, {BALL}}}\n- {{name: 'null', {BALL}}}\n");
    let (world, script) = run(&format!("version: 1\nbodies:\n{bodies}{words}---\n"), 0).unwrap();
    for (name, value) in spellings {
        let body = world.get(script.body(name).expect(name));
        assert_eq!((body.user_data(), body.mass_properties().mass), (value, value as f32));
    }
    assert!(["nan", "1.50", "null"].iter().all(|name| script.body(name).is_some()));
}

#[test]
fn an_empty_value_keeps_its_default_with_one_warning_that_names_its_line() {
    let text = "version: 1
world:

bodies:
  - &first
    type:   # static

    shapes: [{sphere: {radius: 1}, friction: }]
    mass: null
  - *first
";
    let scene = Scene::parse(text, ".").unwrap();
    let expected = [(2, "world"), (6, "type"), (8, "friction"), (9, "mass")];
    let found: Vec<_> = scene.warnings().iter().map(|warning| (warning.line(), warning.to_string())).collect();
    assert_eq!(
        found,
        expected.map(|(line, key)| (line, format!("line {line}: `{key}` has no value, so it keeps its default")))
    );

    let clean = Scene::parse(&format!("version: 1\nbodies: [{{{BALL}}}, {{{BALL}}}]"), ".").unwrap();
    assert_eq!((clean.warnings(), clean.config()), (&[][..], scene.config()));
    let described = |scene| {
        let (world, _) = play(scene, 0).unwrap();
        let friction = |body: BodyRef<'_>| world.shape(body.shapes().next().unwrap()).unwrap().friction();
        world.bodies().map(|body| (body.body_type(), body.mass_properties().mass, friction(body))).collect::<Vec<_>>()
    };
    assert_eq!(described(&scene), described(&clean));
}

#[test]
fn a_mistake_of_syntax_is_told_in_the_scenes_own_terms() {
    let mistakes = [
        ("world: {}\nworld: {}", "line 3: the key `world` is given twice"),
        ("---\nversion: 1", "line 3: a second document starts here, but a file holds one scene"),
        ("bodies: &all [*all]", "line 2: this alias is inside the value that it stands for"),
        ("world: {<<: 5}", "line 2: `<<` takes keys and values, or a list of those"),
        ("[a]: 1", "line 2: a key must be a word of at most 1024 bytes"),
        ("bodies:\n- name: a\n  shapes:", "line 4, bodies[0]: the key `shapes` needs a value"),
        ("bodies:\n- shapes:\n  - sphere:", "line 4, bodies[0].shapes[0]: the key `sphere` needs a value"),
        (
            "bodies: *all",
            "line 2, column 9: the scene is not valid YAML: this alias has no anchor of its name before it, in `bodies: *all`",
        ),
        ("bodies: [{}", "line 2, column 9: the scene is not valid YAML: unclosed bracket '[', in `bodies: [{}`"),
    ];
    for (text, message) in mistakes {
        assert_eq!(Scene::parse(&format!("version: 1\n{text}"), ".").unwrap_err().to_string(), message);
    }
    for (text, hint) in [
        ("version:\u{a0}1\nworld: {}", "no-break space"),
        ("{\n// A ball\n\"version\": 1}", "not `//`"),
        ("version: [1,,2]", "a value is missing here"),
    ] {
        let message = Scene::parse(text, ".").unwrap_err().to_string();
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn no_damage_to_a_scene_makes_the_reader_panic_or_speak_of_its_parser() {
    let original =
        format!("%YAML 1.2\n---\nversion: 1\nbodies:\n  - &a {{{BALL}}}\n  - <<: *a\n    name: !!str \"b\"\n");
    let mut rng = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for _ in 0..2000 {
        let mut bytes = original.clone().into_bytes();
        for _ in 0..2 {
            bytes[rng.usize(..original.len())] = rng.choice(*b"&*!|>%@`#-?:,[]{}'\"\\ \t\n\r1a").unwrap();
        }
        let Err(error) = Scene::parse(str::from_utf8(&bytes).unwrap(), ".") else { continue };
        let message = error.to_string();
        let jargon = ["Options", "Policy", "from_str", "budget", "configured", "recursion", "simple key", "cut short"];
        assert!(message.starts_with("line ") && !jargon.iter().any(|word| message.contains(word)), "{message}");
        refused += 1;
    }
    assert!(refused > 1000);
}
