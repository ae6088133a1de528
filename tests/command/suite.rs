//! `talus bench --suite`.

use serde_json::Value;

use crate::support::{assert_says, read_json, talus_in};

/// The smallest form of the suite, with a budget that no machine can run out of.
const TINY: &str = "bench --suite --no-compile --scale 0.0001 --steps 5 --budget 1000000";

fn run_named<'a>(results: &'a Value, name: &str) -> &'a Value {
    results["runs"].as_array().unwrap().iter().find(|run| run["name"] == name).unwrap()
}

fn sum_of(series: &Value, key: &str) -> u64 {
    series["steps"].as_array().unwrap().iter().map(|step| step[key].as_u64().unwrap()).sum()
}

#[test]
fn every_run_is_sound_and_accounts_for_each_step() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), TINY, 0, "worst, step");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "a draft was left behind");
    let results = read_json(folder.path().join("talus-suite.json"));
    assert_eq!(results["is_complete"], true);
    for run in results["runs"].as_array().unwrap() {
        assert_eq!(run["status"], "done", "{}", run["name"]);
        for series in run["series"].as_array().unwrap() {
            let summary = &series["summary"];
            assert!(summary["worst_ms"].as_f64() >= summary["median_ms"].as_f64());
            assert!(summary["worst_cause"].as_str().unwrap().contains(" ms "), "{summary}");
            for step in series["steps"].as_array().unwrap() {
                let phases = ["edit", "record", "submit", "wait", "poll", "drain"];
                let total: f64 = phases.iter().map(|phase| step["host_ms"][phase].as_f64().unwrap()).sum();
                assert!((total - step["ms"].as_f64().unwrap()).abs() < 1e-6, "{step}");
                assert!(step["dispatches"].as_u64() > Some(0), "a tick's report is missing: {step}");
            }
        }
    }

    let [first, again, minimal] = &run_named(&results, "hashes")["series"].as_array().unwrap()[..] else { panic!() };
    assert!(first["steps"][6]["hash"].is_string() && first["steps"][6]["hash"] == again["steps"][6]["hash"]);
    assert!(sum_of(minimal, "stalls") > sum_of(first, "stalls") && sum_of(minimal, "allocations") > 0);
    let idle = &run_named(&results, "idle_1k")["series"][0];
    assert_eq!(idle["steps"].as_array().unwrap().last().unwrap()["awake_bodies"], 0);
}

#[test]
fn a_spent_budget_skips_the_runs_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let line = "bench --suite --no-compile --only pile_1m,fluid_10m --budget 1e-9 --json out.json";
    assert_says(folder.path(), line, 0, "skipped: the budget is spent");
    let results = read_json(folder.path().join("out.json"));
    let statuses: Vec<_> = results["runs"].as_array().unwrap().iter().map(|run| &run["status"]).collect();
    assert_eq!(statuses, ["skipped", "skipped"]);
}

#[cfg(feature = "unstable-internals")]
#[test]
fn a_run_that_fails_or_is_unsound_does_not_end_the_suite() {
    let folder = tempfile::tempdir().unwrap();
    let start = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/solve/start.wgsl")).unwrap();
    let faults = [
        ("solve", "start.wgsl", start.replace("tick.gravity", "(-100.0 * tick.gravity)")),
        ("joints", "prepare.wgsl", "not a shader".to_owned()),
    ];
    for (stage, file, text) in faults {
        std::fs::create_dir(folder.path().join(stage)).unwrap();
        std::fs::write(folder.path().join(stage).join(file), text).unwrap();
    }
    let variables = [("TALUS_SHADERS", folder.path().to_str().unwrap())];
    let (exit, said) = talus_in(folder.path(), &format!("{TINY} --only pile_1k,batch,frame"), &variables);
    assert!(exit == Some(1) && said.contains("these failed: pile_1k, batch\n"), "{said}");
    let results = read_json(folder.path().join("talus-suite.json"));
    let statuses: Vec<_> = results["runs"].as_array().unwrap().iter().map(|run| &run["status"]).collect();
    assert_eq!(statuses, ["unsound", "failed", "done"]);
}

#[test]
fn a_bad_flag_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("bench --suite --only pile_2k", 2, "'pile_2k'"),
        ("bench --suite --scale 0", 2, "'0' for '--scale"),
        ("bench --suite --budget NaN", 2, "'NaN' for '--budget"),
        ("bench --suite --sizes 64", 2, "--sizes"),
        ("bench --only copy", 2, "--suite"),
        ("bench --suite --json absent/out.json", 1, "absent/out.json"),
    ];
    for (line, code, words) in cases {
        let (exit, said) = talus_in(folder.path(), line, &[]);
        assert!(exit == Some(code) && said.contains(words), "{line}: {said}");
    }
}
