//! `talus run`.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{png_size, scenes, talus, talus_in, trace};

/// A run of an example scene that several tests look at. Most of a short run's time goes to compiling its kernels,
/// so no scene is run twice where once will do.
struct SharedRun {
    lines: Vec<Value>,
    summary: String,
    /// What it wrote to the path that stands for `FILE` in its flags.
    file: Vec<u8>,
}

impl SharedRun {
    fn new(scene: &str, flags: &str, variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let flags = format!("--trace - {}", flags.replace("FILE", &path.display().to_string()));
        let output = talus(&scenes().join(scene), &flags, variables);
        let lines = trace(&output);
        Self {
            lines,
            summary: String::from_utf8(output.stderr).unwrap(),
            file: std::fs::read(path).unwrap_or_default(),
        }
    }
}

static PLAYGROUND: LazyLock<SharedRun> =
    LazyLock::new(|| SharedRun::new("playground.yaml", "--steps 25 --every 10 --png FILE", &[]));
static FLAG: LazyLock<SharedRun> = LazyLock::new(|| SharedRun::new("flag.yaml", "--steps 9 --every 3 --gif FILE", &[]));
static PILE: LazyLock<SharedRun> = LazyLock::new(|| run_pile("", "0"));

fn run_pile(flags: &str, threads: &str) -> SharedRun {
    SharedRun::new("pile.yaml", &format!("--steps 60 --every 20 {flags}"), &[("LP_NUM_THREADS", threads)])
}

#[test]
fn a_run_writes_its_trace_its_summary_and_its_picture() {
    let SharedRun { lines, summary, file } = &*PLAYGROUND;
    assert_eq!(lines.iter().map(|line| line["step"].as_u64().unwrap()).collect::<Vec<_>>(), [10, 20, 25]);
    assert_ne!(lines[0]["hash"], lines[1]["hash"]);
    assert!(lines[2]["ms"].as_f64() > Some(0.0) && lines[2]["counts"]["contacts"].as_u64() > Some(0));
    assert_eq!(lines[2]["bodies"]["floor"]["position"], serde_json::json!([0.0, -0.5, 0.0]));

    let adapter = Command::new(env!("CARGO_BIN_EXE_talus")).arg("adapter").output().unwrap().stdout;
    let adapter = String::from_utf8(adapter).unwrap();
    assert!(adapter.len() > 1 && summary.contains(&adapter) && summary.contains("ms per step"), "{summary}");
    assert!(!summary.contains("left"), "a progress bar was drawn into a pipe");
    assert_eq!(png_size(file), (1280, 720));
}

#[test]
fn a_gif_has_a_frame_for_every_third_step() {
    assert!(FLAG.summary.contains("ms per step"), "{}", FLAG.summary);
    let reader = gif::Decoder::new(&FLAG.file[..]).unwrap();
    let frames: Vec<_> = reader.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| (frame.width, frame.delay)).collect::<Vec<_>>(), [(640, 5); 3]);
    assert!(frames[0].buffer != frames[2].buffer);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar() {
    use std::io::Read;

    let line = format!("stty cols 100; '{}' run playground.yaml --steps 200", env!("CARGO_BIN_EXE_talus"));
    let mut terminal = Command::new("script")
        .args(["-qec", &line, "/dev/null"])
        .current_dir(scenes())
        .env("TERM", "xterm")
        .stdin(std::process::Stdio::null())
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut screen = terminal.stdout.take().unwrap();
    let mut shown = Vec::new();
    let has_bar = |shown: &[u8]| String::from_utf8_lossy(shown).contains(" of 200, ");
    let mut byte = [0];
    while !has_bar(&shown) && screen.read(&mut byte).unwrap() == 1 {
        shown.extend(byte);
    }
    // Closing the terminal hangs up on the run, which has shown all that is asked of it.
    terminal.kill().unwrap();
    terminal.wait().unwrap();
    assert!(has_bar(&shown), "{}", String::from_utf8_lossy(&shown));
}

#[test]
fn threads_capacities_and_pipelining_change_no_bit() {
    let hashes = |run: &SharedRun| {
        assert!(run.lines[2]["counts"]["contacts"].as_u64() > Some(500));
        run.lines.iter().map(|line| line["hash"].clone()).collect::<Vec<_>>()
    };
    let pipelined = hashes(&run_pile("--pipelined", "2"));
    let minimal = hashes(&run_pile("--pipelined --capacity minimal", "7"));
    assert_eq!(pipelined, hashes(&PILE));
    assert_eq!(minimal, hashes(&PILE));
}

#[test]
fn every_example_scene_runs() {
    let files: Vec<_> = std::fs::read_dir(scenes()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(files.len() >= 3);
    for file in files {
        let scene = file.to_str().unwrap();
        let run = match scene {
            "playground.yaml" => &*PLAYGROUND,
            "flag.yaml" => &*FLAG,
            "pile.yaml" => &*PILE,
            _ => &SharedRun::new(scene, "--steps 3 --every 3", &[]),
        };
        assert!(run.lines[0]["counts"]["awake"].as_u64() > Some(0), "{scene}");
    }
}

#[test]
fn a_software_driver_on_the_path_of_a_gpu_says_so() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("empty.yaml"), "version: 1").unwrap();
    let (_, plain) = talus_in(folder.path(), "adapter", &[("TALUS_AS_GPU", "0")]);
    assert!(!plain.contains("as a GPU"), "{plain}");
    let is_software = plain.contains("a software driver");
    for line in ["adapter", "run empty.yaml --steps 1", "bench --suite --no-compile --only dispatches --steps 5"] {
        let (exit, said) = talus_in(folder.path(), line, &[("TALUS_AS_GPU", "1")]);
        assert!(exit == Some(0) && said.contains("a software driver, as a GPU") == is_software, "{line}: {said}");
    }
}

#[test]
fn a_fault_in_the_scene_exits_with_2_and_any_other_with_1() {
    let folder = tempfile::tempdir().unwrap();
    let typo = folder.path().join("typo.yaml");
    let good = scenes().join("playground.yaml");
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
