//! `talus bench`.

mod plot;
mod scenes;
mod suite;
mod work;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use scenes::{Kind, Options};
use serde::Serialize;
use talus_physics::{Error, Profile, World, WorldConfig};

use crate::output::Output;
use crate::summary::{self, milliseconds};
use crate::{AdapterArgs, Failure};

const FRAME_MS: f64 = 1e3 / 60.0;
/// The first `steps / WARM_UP` steps of a run are not timed. In them the kernels compile and the bodies fall.
const WARM_UP: u32 = 5;
const DEFAULT_STEPS: u32 = 300;
/// How often the gap between the largest scene that holds 60 Hz and the smallest that does not is halved.
const BISECTIONS: u32 = 3;

#[derive(Args)]
pub struct BenchArgs {
    /// What to simulate.
    #[arg(long, value_enum, default_value_t = Kind::Pile, ignore_case = true)]
    scene: Kind,
    /// Times these numbers of bodies or particles, rounded to whole square layers, in place of a sweep.
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..1 << 26))]
    sizes: Vec<u32>,
    /// Steps at each size, 300 by default. The first fifth are not timed. In the suite, it caps each run's timed steps.
    #[arg(long, value_parser = clap::value_parser!(u32).range(5..))]
    steps: Option<u32>,
    /// Ends the sweep short of the device's limit, once the median step takes this long.
    #[arg(long, value_name = "MS", default_value_t = 500.0)]
    slowest: f64,
    /// Leaves contact and hit events off.
    #[arg(long)]
    no_events: bool,
    /// Reads every body back in every step.
    #[arg(long)]
    mirror: bool,
    /// Gives the time of each kernel, and not of each stage.
    #[arg(long)]
    kernels: bool,
    /// Also counts each stage's dispatches, bytes, sectors, cache lines and hottest atomic, in one more step.
    #[arg(long)]
    work: bool,
    /// Writes the results to this file, or with `-` to standard output. The suite's default is talus-suite.json.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Plots the results to this SVG file.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    suite: suite::SuiteArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
}

#[derive(Serialize)]
struct Results {
    adapter: String,
    scene: Kind,
    runs: Vec<Run>,
    largest_at_60_hz: Option<u32>,
}

#[derive(Default, Serialize)]
struct Run {
    size: u32,
    median_ms: f64,
    worst_ms: f64,
    stage_ms: Vec<(&'static str, f64)>,
    gpu_bytes: u64,
    pairs: u32,
    manifolds: u32,
    uncolored: u32,
    dispatches: u32,
    events_a_step: usize,
    is_sound: bool,
    work: Vec<work::StageWork>,
}

pub fn run(args: &BenchArgs) -> Result<(), Failure> {
    if args.suite.is_chosen() {
        return suite::run(args);
    }
    let [json, plot] = [&args.json, &args.plot].map(|path| path.as_deref().map(Output::create).transpose());
    let json = json?;
    let plot = plot?;
    // This world keeps the device and the compiled kernels alive from one run to the next.
    let host = World::headless_on(&args.adapter.choice(), WorldConfig::default())?;
    let mut results = Results {
        adapter: summary::adapter(host.device()),
        scene: args.scene,
        runs: Vec::new(),
        largest_at_60_hz: None,
    };
    eprintln!(
        "{}\n{:>10}{:>11}{:>10}{:>9}{:>11}{:>12}{:>9}",
        results.adapter, "size", "median ms", "worst ms", "MB", "manifolds", "dispatches", "events"
    );
    if args.sizes.is_empty() {
        sweep(args, &host, &mut results)?;
    }
    for &size in args.sizes.iter() {
        results.add(args, &host, size)?;
    }
    results.runs.sort_by_key(|run| run.size);
    match results.largest_at_60_hz {
        Some(size) => eprintln!("largest at 60 Hz: {size}"),
        None => eprintln!("no size holds 60 Hz"),
    }
    json.map(|mut json| json.write(|out| Ok(serde_json::to_writer_pretty(out, &results)?))).transpose()?;
    if let Some(mut plot) = plot {
        plot.write(|out| plot::write(out, &results))?;
    }
    Ok(())
}

/// Times sizes from 1,000 up, each √10 times the last, and then bisects for the largest that holds 60 Hz.
fn sweep(args: &BenchArgs, host: &World, results: &mut Results) -> talus_physics::Result<()> {
    for size in (6..16).map(|half_digits| 10_f64.powf(f64::from(half_digits) / 2.0) as u32) {
        match results.add(args, host, size) {
            Ok(median) if median < args.slowest => {}
            Ok(_) => break,
            Err(error @ (Error::Limit { .. } | Error::OutOfMemory { .. })) => {
                eprintln!("{size:>10} is too many: {error}");
                break;
            }
            Err(error) => return Err(error),
        }
    }
    for _ in 0..BISECTIONS {
        let Some(holds) = results.largest_at_60_hz else { break };
        let Some(fails) = results.runs.iter().map(|run| run.size).filter(|&size| size > holds).min() else { break };
        results.add(args, host, (f64::from(holds) * f64::from(fails)).sqrt() as u32)?;
    }
    Ok(())
}

impl Results {
    /// Measures one size, prints and keeps the run, and returns its median step in milliseconds.
    fn add(&mut self, args: &BenchArgs, host: &World, size: u32) -> talus_physics::Result<f64> {
        let run = measure(args, host, Kind::rounded(size))?;
        run.print();
        if run.is_sound && run.median_ms <= FRAME_MS {
            self.largest_at_60_hz = self.largest_at_60_hz.max(Some(run.size));
        }
        Ok(self.runs.push_mut(run).median_ms)
    }
}

/// Times a scene with several ticks in flight, as in a game. A step's time covers recording a tick, waiting for an
/// earlier one, and reading the events.
fn measure(args: &BenchArgs, host: &World, size: u32) -> talus_physics::Result<Run> {
    let mut config = WorldConfig::default().with_sleep(args.scene.may_sleep());
    config.mirror = args.mirror;
    config.max_event_backlog = usize::MAX;
    config.profile = if args.kernels { Profile::Kernels } else { Profile::Stages };
    let mut world = World::new(host.device(), host.queue(), config)?;
    args.scene.build(&mut world, size, Options { has_events: !args.no_events, reserves: true })?;
    let steps = args.steps.unwrap_or(DEFAULT_STEPS);
    let mut times = Vec::new();
    let mut stages = Vec::new();
    let mut events = 0;
    let mut seen = Vec::new();
    for step in 0..steps {
        let start = Instant::now();
        crate::run::advance(&mut world, true, step < steps / WARM_UP - 1 && step < 2)?;
        let happened = world.drain_events().map(std::hint::black_box).fold(0, |count, _| count + 1);
        if step >= steps / WARM_UP {
            times.push(start.elapsed());
            events += happened;
            if seen.last() != Some(&world.finished_tick()) {
                seen.push(world.finished_tick());
                summary::add_times(&mut stages, world.stats());
            }
        }
    }
    world.wait(world.recorded_tick())?;
    times.sort_unstable();
    let stats = world.stats().clone();
    let ms = |time: Duration| milliseconds(time, 1);
    Ok(Run {
        size,
        median_ms: ms(times[times.len() / 2]),
        worst_ms: ms(times[times.len() - 1]),
        stage_ms: stages.into_iter().map(|(name, total)| (name, milliseconds(total, seen.len() as u32))).collect(),
        gpu_bytes: stats.gpu_bytes,
        pairs: stats.pairs,
        manifolds: stats.manifolds,
        uncolored: stats.uncolored,
        dispatches: stats.dispatches,
        events_a_step: events / times.len(),
        work: if args.work { work::count(&mut world, size)? } else { Vec::new() },
        is_sound: args.scene.fault(&mut world, size)?.is_none(),
    })
}

impl Run {
    fn print(&self) {
        let Self { size, median_ms, worst_ms, manifolds, dispatches, events_a_step, .. } = self;
        let megabytes = self.gpu_bytes as f64 / 1e6;
        let verdict = if self.is_sound { "" } else { "  UNSOUND" };
        eprintln!(
            "{size:>10}{median_ms:>11.2}{worst_ms:>10.2}{megabytes:>9.1}{manifolds:>11}{dispatches:>12}{events_a_step:>9}{verdict}"
        );
        let shown = self.stage_ms.iter().filter(|(_, ms)| *ms >= 0.005 * median_ms);
        eprintln!("{:>12}{}", "", shown.map(|(name, ms)| format!("{name} {ms:.2}")).collect::<Vec<_>>().join(", "));
        work::print(&self.work);
    }
}
