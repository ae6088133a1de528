//! `talus replay` and `talus bake`, and a scene file's warnings.

use crate::support::assert_says;
use crate::tampering;

#[test]
fn a_replay_exits_with_1_on_a_difference_and_2_on_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_says(folder, "run SCENES/playground.yaml --steps 9 --pipelined --record good", 0, "ms per step");
    assert_says(folder, "run SCENES/playground.yaml --record absent/good", 1, "absent/good");
    assert_says(folder, "replay good", 0, "9 ticks played, and every hash is the same");
    let good = std::fs::read(folder.join("good")).unwrap();
    let flip_last = |plain: &mut Vec<u8>| *plain.last_mut().unwrap() ^= 1;
    let cases = [
        (tampering::rewritten(&good, 2 + 4, flip_last), 1, "tick 5 is the first that differs"),
        (tampering::rewritten(&good, 0, flip_last), 0, "hashes cannot be compared"),
        (good[..good.len() - 30].to_vec(), 0, "cut short after tick 8"),
        (good[..200].to_vec(), 2, "changed: the recording is refused: it is truncated"),
    ];
    for (bytes, code, words) in cases {
        std::fs::write(folder.join("changed"), bytes).unwrap();
        assert_says(folder, "replay changed", code, words);
    }
}

#[test]
fn an_empty_value_is_warned_of_by_its_line_and_the_scene_runs() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "version: 1\nbodies:\n  - type:\n    shapes: [{sphere: {radius: 1}}]\n";
    std::fs::write(folder.path().join("slip.yaml"), scene).unwrap();
    for line in ["run slip.yaml --steps 1", "bake slip.yaml --steps 1 --out film"] {
        assert_says(folder.path(), line, 0, "warning: slip.yaml: line 3: `type` has no value");
    }
}

#[test]
fn a_bake_names_its_bodies() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "bake SCENES/flag.yaml --fps 24 --steps 10 --out film", 0, "5 frames");
    assert_says(folder.path(), "bake SCENES/flag.yaml --fps 0 --out film", 2, "fps is 0");
    let document = gltf::Gltf::open(folder.path().join("film/bodies.gltf")).unwrap();
    assert_eq!(document.nodes().filter_map(|node| node.name()).collect::<Vec<_>>(), ["floor", "pole", "lamp"]);
    assert!(folder.path().join("film/particles_00004.ply").exists());
}
