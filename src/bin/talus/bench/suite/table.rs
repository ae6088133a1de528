//! The table that the suite prints as it goes.

use super::results::{Run, Series, Status, Summary};

/// A stage is listed if it takes this much of the GPU's time.
const NOTABLE_SHARE: f64 = 0.02;

pub fn print_header() {
    eprintln!(
        "{:<24}{:>10}{:>7}{:>11}{:>10}{:>9}{:>9}{:>9}{:>8}",
        "run", "size", "steps", "median ms", "worst ms", "GPU ms", "host ms", "MB", "stalls"
    );
}

pub fn print_run(run: &Run) {
    if run.series.is_empty() {
        eprintln!("{}", run.name);
    }
    for series in &run.series {
        print_series(run.name, series);
    }
    for (name, value) in &run.figures {
        eprintln!("    {name}: {value:.2}");
    }
    let skipped = if run.status == Status::Skipped { "skipped: " } else { "" };
    for note in &run.notes {
        eprintln!("    {skipped}{note}");
    }
    for fault in &run.faults {
        eprintln!("    {}: {fault}", if run.status == Status::Failed { "FAILED" } else { "UNSOUND" });
    }
}

fn print_series(name: &str, series: &Series) {
    let start =
        format!("{:<24}{:>10}{:>7}", format!("{name} {}", series.label), series.size, series.timed_steps().len());
    if let Some(summary) = &series.summary {
        let Summary { median_ms, worst_ms, median_host_ms, stalls, worst_tick, worst_cause, .. } = summary;
        let gpu_ms = summary.median_gpu_ms.map_or("-".to_owned(), |ms| format!("{ms:.2}"));
        let megabytes = summary.peak_gpu_bytes as f64 / 1e6;
        eprintln!(
            "{start}{median_ms:>11.2}{worst_ms:>10.2}{gpu_ms:>9}{median_host_ms:>9.2}{megabytes:>9.1}{stalls:>8}"
        );
        eprintln!("    worst, step {worst_tick}: {worst_cause}");
        print_stages(summary);
    } else {
        eprintln!("{start}");
    }
    if series.is_cut_short {
        eprintln!("    cut short: its share of the budget ran out");
    }
}

fn print_stages(summary: &Summary) {
    let total: f64 = summary.mean_stage_ms.values().sum();
    let mut stages: Vec<_> = summary.mean_stage_ms.iter().filter(|(_, ms)| **ms >= NOTABLE_SHARE * total).collect();
    stages.sort_by(|a, b| b.1.total_cmp(a.1));
    let stages: Vec<String> = stages.iter().map(|(name, ms)| format!("{name} {ms:.2}")).collect();
    if !stages.is_empty() {
        eprintln!("    GPU: {}", stages.join(", "));
    }
}
