//! The `talus` command.

#[path = "world/tampering.rs"]
mod tampering;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

fn scenes() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes")
}

fn talus(scene: &Path, flags: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_talus"));
    command.arg("run").arg(scene).args(flags.split_whitespace()).envs(variables.iter().copied()).output().unwrap()
}

fn trace(output: &Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_run_writes_its_trace_its_summary_and_its_picture() {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("out.png");
    let output = talus(
        &scenes().join("playground.yaml"),
        &format!("--steps 25 --every 10 --trace - --png {}", png.display()),
        &[],
    );
    let lines = trace(&output);
    assert_eq!(lines.iter().map(|line| line["step"].as_u64().unwrap()).collect::<Vec<_>>(), [10, 20, 25]);
    assert_ne!(lines[0]["hash"], lines[1]["hash"]);
    assert!(lines[2]["ms"].as_f64() > Some(0.0) && lines[2]["counts"]["contacts"].as_u64() > Some(0));
    assert_eq!(lines[2]["bodies"]["floor"]["position"], serde_json::json!([0.0, -0.5, 0.0]));

    let adapter = Command::new(env!("CARGO_BIN_EXE_talus")).arg("adapter").output().unwrap().stdout;
    let (summary, adapter) = (String::from_utf8(output.stderr).unwrap(), String::from_utf8(adapter).unwrap());
    assert!(adapter.len() > 1 && summary.contains(&adapter) && summary.contains("ms per step"), "{summary}");
    assert!(!summary.contains("left"), "a progress bar was drawn into a pipe");
    let reader = png::Decoder::new(std::io::BufReader::new(std::fs::File::open(png).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().size(), (1280, 720));
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar() {
    let line = format!("stty cols 100; '{}' run playground.yaml --steps 200", env!("CARGO_BIN_EXE_talus"));
    let output = Command::new("script")
        .args(["-qec", &line, "/dev/null"])
        .current_dir(scenes())
        .env("TERM", "xterm")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" of 200, "), "{output:?}");
}

#[test]
fn threads_capacities_and_pipelining_change_no_bit() {
    let hashes = |flags: &str, threads| {
        let output = talus(
            &scenes().join("pile.yaml"),
            &format!("--steps 60 --every 20 --trace - {flags}"),
            &[("LP_NUM_THREADS", threads)],
        );
        let lines = trace(&output);
        assert!(lines[2]["counts"]["contacts"].as_u64() > Some(500));
        lines.into_iter().map(|mut line| line["hash"].take()).collect::<Vec<_>>()
    };
    let first = hashes("", "0");
    assert_eq!(hashes("--pipelined", "2"), first);
    assert_eq!(hashes("--pipelined --capacity minimal", "7"), first);
}

#[test]
fn every_example_scene_runs() {
    let files: Vec<_> = std::fs::read_dir(scenes()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 3);
    for scene in files {
        let lines = trace(&talus(&scene, "--steps 3 --every 3 --trace -", &[]));
        assert!(lines[0]["counts"]["awake"].as_u64() > Some(0), "{}", scene.display());
    }
}

#[test]
fn a_fault_in_the_scene_exits_with_2_and_any_other_with_1() {
    let folder = tempfile::tempdir().unwrap();
    let (typo, good) = (folder.path().join("typo.yaml"), scenes().join("playground.yaml"));
    std::fs::write(&typo, "version: 1\nwrold: {}").unwrap();
    let cases = [
        (typo.as_path(), "", 2, "wrold"),
        (Path::new("absent.yaml"), "", 2, "absent.yaml"),
        (&good, "--adapter abacus", 1, "no adapter"),
        (&good, "--png /absent/out.png", 1, "/absent/out.png"),
    ];
    for (scene, flags, code, word) in cases {
        let output = talus(scene, flags, &[]);
        assert!(
            output.status.code() == Some(code) && String::from_utf8_lossy(&output.stderr).contains(word),
            "{output:?}"
        );
    }
}

#[test]
fn a_trace_carries_events_answers_and_contacts() {
    let text = "
version: 1
world: {gravity: [0, -10, 0], strongest_hits: 1, max_event_backlog: 100}
groups: [{name: ghosts, collide: false}]
ignore: [[floor, lost]]
fields: [{name: pit, kill: {position: [0, -3, 0], size: [99, 2, 99]}}, {wind: {velocity: [1, 0, 0], drag: 0}}]
bodies:
  - {name: floor, type: static, position: [0, -0.5, 0], shapes: [{box: {size: [50, 1, 50]}, material_tag: 3, category: 3}]}
  - {name: zone, type: static, position: [4, 0.5, 0], shapes: [{sphere: {radius: 1}, sensor: true}]}
  - {name: a, position: [0, 1, 0], stream_contacts: true, shapes: [{box: {size: [1, 1, 1]}, events: true}]}
  - {name: b, position: [4, 1, 0], may_sleep: false, shapes: [{sphere: {radius: 0.5}, hit_threshold: 2}]}
  - {name: lost, position: [8, 0.5, 0], shapes: &ball [{sphere: {radius: 0.5}}]}
  - {name: unseen, position: [12, 0.5, 0], mirrored: false, may_sleep: false, shapes: *ball}
  - {name: ghost, position: [0, 9, 9], group: ghosts, asleep: true, grid: {count: [2, 1, 1], step: [0.1, 0, 0]}, shapes: *ball}
script:
  - {step: 80, impulse: {body: lost, linear: [1, 0, 0]}}
  - {step: 80, remove_field: pit}
  - {step: 80, group: {name: ghosts, enabled: false}}
  - {step: 80, raycast: {origin: [0, 20, 9], direction: [0, -1, 0], mask: 2}}
  - {step: 80, raycast: {origin: [-9, 0.5, 0], direction: [1, 0, 0], hits: all}}
  - {step: 80, raycast: {origin: [-9, 0.5, 0], direction: [1, 0, 0], max_distance: 10, exclude: a, hits: any}}
  - {step: 80, shape_cast: {shape: {sphere: {radius: 0.2}}, origin: [4, 9, 0], direction: [0, -1, 0]}}
  - {step: 80, overlap: {origin: [0, 0.5, 0]}}
  - {step: 80, closest_point: {origin: [0, 3, 0]}}
  - {step: 80, rays: {origin: [9, 0.5, 0], directions: [[1, 0, 0], [0, 1, 0]]}}
  - {step: 80, remove_group: ghosts}
";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.yaml"), text).unwrap();
    let line =
        trace(&talus(&folder.path().join("scene.yaml"), "--steps 80 --every 80 --trace - --pipelined", &[])).remove(0);
    let kinds: Vec<_> =
        line["events"].as_array().unwrap().iter().map(|event| event["type"].as_str().unwrap()).collect();
    assert_eq!(kinds.join(" "), "sensor_begin sleep sleep contact_begin hit hits_omitted removed sleep");
    assert_eq!(line["events"][4]["material_tags"], serde_json::json!([3, 0]));
    assert_eq!(line["bodies"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a", "b", "floor", "zone"]);
    assert!(
        line["bodies"]["a"]["asleep"] == true && (line["contacts"][0]["force"][1].as_f64().unwrap() - 1e4).abs() < 10.0
    );

    let answers = &line["queries"];
    let bodies = [&answers[0], &answers[1][0], &answers[1][1], &answers[3], &answers[5], &answers[6][0]]
        .map(|hit| hit["body"].as_str().unwrap());
    assert_eq!(bodies, ["floor", "a", "b", "b", "a", "unseen"]);
    assert!(answers[2] == false && answers[4][0] == "a" && answers[6][1].is_null());
}

fn talus_in(folder: &Path, line: &str) -> (Option<i32>, String) {
    let line = line.replace("SCENES", &scenes().display().to_string());
    let output = Command::new(env!("CARGO_BIN_EXE_talus")).args(line.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_says(folder: &Path, line: &str, code: i32, words: &str) {
    let (exit, said) = talus_in(folder, line);
    assert!(exit == Some(code) && said.contains(words), "{exit:?}: {said}");
}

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
fn a_bake_names_its_bodies() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "bake SCENES/flag.yaml --fps 24 --steps 10 --out film", 0, "5 frames");
    assert_says(folder.path(), "bake SCENES/flag.yaml --fps 0 --out film", 2, "fps is 0");
    let document = gltf::Gltf::open(folder.path().join("film/bodies.gltf")).unwrap();
    assert_eq!(document.nodes().filter_map(|node| node.name()).collect::<Vec<_>>(), ["floor", "pole", "lamp"]);
    assert!(folder.path().join("film/particles_00004.ply").exists());
}

#[test]
fn the_benchmark_needs_no_files_and_gives_a_table_json_and_a_plot() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(
        folder.path(),
        "bench --scene columns --sizes 64,144 --steps 5 --json out.json --plot out.svg",
        0,
        "median ms",
    );
    let results: Value = serde_json::from_slice(&std::fs::read(folder.path().join("out.json")).unwrap()).unwrap();
    let run = &results["runs"][1];
    assert!(run["size"] == 144 && run["is_sound"] == true && run["worst_ms"].as_f64() >= run["median_ms"].as_f64());
    assert!(std::fs::read_to_string(folder.path().join("out.svg")).unwrap().contains("60 Hz"));
}

#[test]
fn the_benchmark_sweeps_from_a_thousand_bodies_until_a_step_is_too_slow() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "bench --steps 5 --slowest 0 --json out.json", 0, "60 Hz");
    let results: Value = serde_json::from_slice(&std::fs::read(folder.path().join("out.json")).unwrap()).unwrap();
    let [run] = &results["runs"].as_array().unwrap()[..] else { panic!("{results}") };
    assert!(run["size"] == 1024 && run["is_sound"] == true && run["gpu_bytes"].as_u64() > Some(0), "{run}");
    assert_eq!(results["largest_at_60_hz"] == 1024, run["median_ms"].as_f64() <= Some(1e3 / 60.0));
}

#[test]
fn a_gif_has_a_frame_for_every_third_step() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "run SCENES/flag.yaml --steps 9 --gif out.gif", 0, "ms per step");
    let reader = gif::Decoder::new(std::fs::File::open(folder.path().join("out.gif")).unwrap()).unwrap();
    let frames: Vec<_> = reader.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| (frame.width, frame.delay)).collect::<Vec<_>>(), [(640, 5); 3]);
    assert!(frames[0].buffer != frames[2].buffer);
}
