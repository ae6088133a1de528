//! What the suite has measured. These types are the schema of its JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use talus_physics::StepStats;

/// Milliseconds, to a tenth of a microsecond.
pub fn ms(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e7).round() / 1e4
}

/// The median of some values, or None if there are none.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

#[derive(Default, Serialize)]
pub struct Results {
    pub platform: BTreeMap<&'static str, String>,
    pub scale: f64,
    pub budget_seconds: f64,
    pub compile_seconds: Option<f64>,
    pub compile_error: Option<String>,
    pub seconds: f64,
    /// False in a file from a suite that is still going, or was killed.
    pub is_complete: bool,
    pub runs: Vec<Run>,
}

impl Results {
    pub fn new(platform: Vec<(&'static str, String)>, scale: f64, budget_seconds: f64) -> Self {
        Self { platform: platform.into_iter().collect(), scale, budget_seconds, ..Self::default() }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Running,
    Done,
    /// It is sound, but its share of the budget ended before its steps did.
    CutShort,
    Skipped,
    /// It ran, and its outcome is wrong.
    Unsound,
    /// It ended in an error or a panic.
    Failed,
}

#[derive(Default, Serialize)]
pub struct Run {
    pub name: &'static str,
    pub status: Status,
    pub seconds: f64,
    pub share_seconds: f64,
    pub notes: Vec<String>,
    /// Why it is unsound, or how it failed.
    pub faults: Vec<String>,
    /// The results that only this run measures, such as a bandwidth or a ratio.
    pub figures: BTreeMap<&'static str, f64>,
    pub series: Vec<Series>,
}

impl Run {
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn add_series(&mut self, label: &'static str, size: u32) -> &mut Series {
        self.series.push_mut(Series { label, size, ..Series::default() })
    }

    /// Sums up each series, and decides the status.
    pub fn conclude(&mut self, outcome: Result<(), String>, time: Duration) {
        self.seconds = time.as_secs_f64();
        self.status = Status::Done;
        for series in &mut self.series {
            series.summary = Summary::of(series);
            if series.is_cut_short {
                self.status = Status::CutShort;
            }
        }
        if !self.faults.is_empty() {
            self.status = Status::Unsound;
        }
        if let Err(message) = outcome {
            self.status = Status::Failed;
            self.faults.push(message);
        }
    }
}

/// The steps of one world.
#[derive(Default, Serialize)]
pub struct Series {
    /// It tells the series of one run apart, and is empty in a run that has only one.
    pub label: &'static str,
    pub size: u32,
    pub is_cut_short: bool,
    /// How many steps at the start are left out of the summary, such as those that spawn the scene or let it fall
    /// asleep.
    pub warm_up_steps: usize,
    pub summary: Option<Summary>,
    pub steps: Vec<Step>,
}

impl Series {
    pub fn timed_steps(&self) -> &[Step] {
        self.steps.get(self.warm_up_steps..).unwrap_or_default()
    }
}

/// The host's time in one step, in milliseconds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Phases {
    /// Changing the world before the tick.
    pub edit: f64,
    /// Recording the tick into an encoder.
    pub record: f64,
    /// Finishing the encoder, which is where wgpu encodes, and submitting it.
    pub submit: f64,
    /// Waiting for the GPU.
    pub wait: f64,
    /// Taking in reports, and recording again the ticks that stalled.
    pub poll: f64,
    /// Draining events, and reading each.
    pub drain: f64,
}

impl Phases {
    pub fn total(&self) -> f64 {
        self.edit + self.record + self.submit + self.wait + self.poll + self.drain
    }
}

/// One turn of the host's loop. It records one tick, and with ticks in flight it takes in earlier ones.
#[derive(Default, Serialize)]
pub struct Step {
    /// The tick that it recorded.
    pub tick: u64,
    pub ms: f64,
    pub host_ms: Phases,
    /// The last tick that had been taken in when it ended.
    pub finished_tick: u64,
    /// The events that it drained, which are those of the ticks that it took in.
    pub events: usize,
    /// These are of the tick that it recorded, and are filled in once that has finished.
    #[serde(flatten)]
    pub report: TickReport,
}

#[derive(Default, Serialize)]
pub struct TickReport {
    /// None if the tick was not timed.
    pub gpu_ms: Option<f64>,
    /// The GPU's time for each stage, or for each kernel in a run that profiles kernels.
    pub stage_ms: BTreeMap<&'static str, f64>,
    pub stalls: u32,
    pub allocations: u32,
    pub allocated_bytes: u64,
    pub dispatches: u32,
    pub awake_bodies: u32,
    pub pairs: u32,
    pub manifolds: u32,
    pub uncolored: u32,
    pub upload_bytes: u64,
    pub readback_bytes: u64,
    pub gpu_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
}

impl TickReport {
    pub fn new(stats: &StepStats, hash: Option<u64>) -> Self {
        let gpu_time = stats.stage_times.iter().map(|(_, time)| *time).sum();
        Self {
            gpu_ms: if stats.stage_times.is_empty() { None } else { Some(ms(gpu_time)) },
            stage_ms: stats.stage_times.iter().map(|&(name, time)| (name, ms(time))).collect(),
            stalls: stats.stalls,
            allocations: stats.allocations,
            allocated_bytes: stats.allocated_bytes,
            dispatches: stats.dispatches,
            awake_bodies: stats.awake_bodies,
            pairs: stats.pairs,
            manifolds: stats.manifolds,
            uncolored: stats.uncolored,
            upload_bytes: stats.upload_bytes,
            readback_bytes: stats.readback_bytes,
            gpu_bytes: stats.gpu_bytes,
            hash: hash.map(|hash| format!("{hash:016x}")),
        }
    }
}

/// The statistics of the steps after the warm-up.
#[derive(Serialize)]
pub struct Summary {
    pub median_ms: f64,
    pub mean_ms: f64,
    pub worst_ms: f64,
    pub worst_tick: u64,
    /// What the worst step spent its time on, in words.
    pub worst_cause: String,
    /// The median of a step's time without its wait for the GPU.
    pub median_host_ms: f64,
    pub median_gpu_ms: Option<f64>,
    /// The mean over the ticks that were timed, since some stages run only now and then.
    pub mean_stage_ms: BTreeMap<&'static str, f64>,
    pub events: usize,
    pub stalls: u32,
    pub allocations: u32,
    pub peak_gpu_bytes: u64,
}

impl Summary {
    /// None if no step was timed.
    pub fn of(series: &Series) -> Option<Self> {
        let steps = series.timed_steps();
        let worst = (series.warm_up_steps..series.steps.len())
            .max_by(|&a, &b| series.steps[a].ms.total_cmp(&series.steps[b].ms))?;
        let timed_ticks = steps.iter().filter(|step| step.report.gpu_ms.is_some()).count();
        let mut mean_stage_ms = BTreeMap::new();
        for step in steps {
            for (&name, time) in &step.report.stage_ms {
                *mean_stage_ms.entry(name).or_default() += time / timed_ticks as f64;
            }
        }
        Some(Self {
            median_ms: median(steps.iter().map(|step| step.ms))?,
            mean_ms: steps.iter().map(|step| step.ms).sum::<f64>() / steps.len() as f64,
            worst_ms: series.steps[worst].ms,
            worst_tick: series.steps[worst].tick,
            worst_cause: super::explain::explain(&series.steps, worst),
            median_host_ms: median(steps.iter().map(|step| step.ms - step.host_ms.wait))?,
            median_gpu_ms: median(steps.iter().filter_map(|step| step.report.gpu_ms)),
            mean_stage_ms,
            events: steps.iter().map(|step| step.events).sum(),
            stalls: steps.iter().map(|step| step.report.stalls).sum(),
            allocations: steps.iter().map(|step| step.report.allocations).sum(),
            peak_gpu_bytes: steps.iter().map(|step| step.report.gpu_bytes).max()?,
        })
    }
}
