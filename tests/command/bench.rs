//! `talus bench`.

use crate::support::{assert_says, read_json, talus_in};

#[test]
fn the_benchmark_needs_no_files_and_gives_a_table_json_and_a_plot() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(
        folder.path(),
        "bench --scene columns --sizes 64,144 --steps 5 --json out.json --plot out.svg",
        0,
        "median ms",
    );
    let results = read_json(folder.path().join("out.json"));
    let run = &results["runs"][1];
    assert!(run["size"] == 144 && run["is_sound"] == true && run["worst_ms"].as_f64() >= run["median_ms"].as_f64());
    assert!(std::fs::read_to_string(folder.path().join("out.svg")).unwrap().contains("60 Hz"));
}

#[test]
fn the_benchmark_sweeps_from_a_thousand_bodies_until_a_step_is_too_slow() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "bench --steps 5 --slowest 0 --json out.json", 0, "60 Hz");
    let results = read_json(folder.path().join("out.json"));
    let [run] = &results["runs"].as_array().unwrap()[..] else { panic!("{results}") };
    assert!(run["size"] == 1024 && run["is_sound"] == true && run["gpu_bytes"].as_u64() > Some(0), "{run}");
    assert_eq!(results["largest_at_60_hz"] == 1024, run["median_ms"].as_f64() <= Some(1e3 / 60.0));
}

#[test]
fn the_benchmark_counts_the_work_of_each_stage() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(folder.path(), "bench --scene columns --sizes 64 --steps 5 --work --json out.json", 0, "sectors");
    let results = read_json(folder.path().join("out.json"));
    let stages = results["runs"][0]["work"].as_array().unwrap();
    let finish = stages.iter().find(|row| row["stage"] == "finish").unwrap();
    // That stage loads and stores each body's position and rotation, which are 28 bytes, or nearly a sector.
    assert!(finish["bytes_per_body"].as_u64() >= Some(2 * 28), "{finish}");
    let can_count_sectors = !results.to_string().contains("SwiftShader");
    assert_eq!(finish["sectors_per_body"].as_f64() >= Some(2.0 * 28.0 / 32.0), can_count_sectors, "{finish}");
}

#[test]
fn a_pile_takes_at_most_80_dispatches_on_the_path_of_a_gpu() {
    let folder = tempfile::tempdir().unwrap();
    let line = "bench --sizes 400 --steps 8 --no-events --json out.json";
    let (exit, said) = talus_in(folder.path(), line, &[("TALUS_AS_GPU", "1")]);
    let run = &read_json(folder.path().join("out.json"))["runs"][0];
    assert!(exit == Some(0) && run["dispatches"].as_u64().unwrap() <= 80, "{said}");
}
