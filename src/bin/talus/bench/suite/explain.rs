//! Says in words what a step spent its time on.

use super::results::Step;

/// A phase is worth naming if it took this much of the step.
const NOTABLE_SHARE: f64 = 0.1;
/// Most ticks allocate a little for their uploads, which explains nothing.
const NOTABLE_BYTES: u64 = 1_000_000;

pub fn explain(steps: &[Step], index: usize) -> String {
    let step = &steps[index];
    // These are the ticks that were in flight during the step, and those of them that it took in.
    let finished_before = if index == 0 { 0 } else { steps[index - 1].finished_tick };
    let in_flight: Vec<&Step> = steps[..=index].iter().filter(|other| other.tick > finished_before).collect();
    let taken_in: Vec<&Step> = in_flight.iter().copied().filter(|other| other.tick <= step.finished_tick).collect();

    let host = step.host_ms;
    let mut phases = [
        (host.edit, "editing".to_owned()),
        (host.record, format!("recording {} dispatches", step.report.dispatches)),
        (host.submit, "submitting".to_owned()),
        (host.wait, format!("waiting for the GPU{}", slowest_tick(&taken_in))),
        (host.poll, format!("taking in {} ticks with {} events", taken_in.len(), step.events)),
        (host.drain, format!("draining {} events", step.events)),
    ];
    phases.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut parts = Vec::new();
    for (time, activity) in phases {
        if time >= NOTABLE_SHARE * step.ms {
            parts.push(format!("{time:.2} ms {activity}"));
        }
    }
    let mut words = parts.join(", ");

    let stalls: u32 = in_flight.iter().map(|step| step.report.stalls).sum();
    let allocations: u32 = in_flight.iter().map(|step| step.report.allocations).sum();
    let bytes: u64 = in_flight.iter().map(|step| step.report.allocated_bytes).sum();
    if stalls > 0 || bytes >= NOTABLE_BYTES {
        let megabytes = bytes as f64 / 1e6;
        words +=
            &format!("; the ticks in flight had {stalls} stalls and {allocations} allocations of {megabytes:.1} MB");
    }
    words
}

/// Describes the one of some ticks that took the GPU longest. It is empty if none was timed.
fn slowest_tick(steps: &[&Step]) -> String {
    let gpu_ms = |step: &Step| step.report.gpu_ms.unwrap_or(0.0);
    let Some(step) = steps.iter().max_by(|a, b| gpu_ms(a).total_cmp(&gpu_ms(b))) else { return String::new() };
    let Some((stage, time)) = step.report.stage_ms.iter().max_by(|a, b| a.1.total_cmp(b.1)) else {
        return String::new();
    };
    format!(" (tick {} took it {:.2} ms, {time:.2} of them in {stage})", step.tick, gpu_ms(step))
}
