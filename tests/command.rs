//! The `talus` command.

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
