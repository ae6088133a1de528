//! `talus bench --suite`: every measurement that a new GPU calls for, within a budget of time.

mod budget;
mod cart_poles;
mod ceilings;
mod explain;
mod file;
mod heaps;
mod host;
mod results;
mod runs;
mod stepper;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Instant;

use budget::Budget;
use results::{Results, Run, Status};
use runs::{Context, RUNS, Spec};
use talus_physics::{AdapterChoice, Error, Kernels, World, WorldConfig};

use super::BenchArgs;
use crate::{Failure, compute, guard, summary};

const DEFAULT_FILE: &str = "talus-suite.json";
/// How many sizes a run tries, when the device has no room for the one that it wants.
const ATTEMPTS: u32 = 4;
/// The flags of `talus bench` that describe one scene, and so mean nothing to the suite.
const SCENE_FLAGS: [&str; 8] = ["scene", "sizes", "slowest", "no_events", "mirror", "kernels", "work", "plot"];

#[derive(clap::Args)]
#[command(next_help_heading = "Suite")]
#[group(requires = "suite")]
pub struct SuiteArgs {
    /// Runs the whole suite, and writes its JSON after each run. Exits with 1 if a run fails or is unsound.
    #[arg(long, conflicts_with_all = SCENE_FLAGS)]
    suite: bool,
    /// Runs only the runs with these names.
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', value_parser = runs::names())]
    only: Vec<String>,
    /// Multiplies every size, by at most 4. A heap keeps at least 256 bodies or particles.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = |text: &str| number_up_to(text, 4.0))]
    scale: f64,
    /// The time that the runs share. One that has used its share is cut short.
    #[arg(long, value_name = "SECONDS", default_value_t = 440.0, value_parser = |text: &str| number_up_to(text, 1e6))]
    budget: f64,
    /// Does not compile every kernel first. Each is then compiled in the first step that needs it.
    #[arg(long)]
    no_compile: bool,
}

impl SuiteArgs {
    pub fn is_chosen(&self) -> bool {
        self.suite
    }
}

fn number_up_to(text: &str, most: f64) -> Result<f64, String> {
    match text.parse() {
        Ok(number) if number > 0.0 && number <= most => Ok(number),
        _ => Err(format!("it must be a number above 0 and at most {most}")),
    }
}

pub fn run(args: &BenchArgs) -> Result<(), Failure> {
    let suite = &args.suite;
    let start = Instant::now();
    let specs: Vec<&Spec> =
        RUNS.iter().filter(|spec| suite.only.is_empty() || suite.only.iter().any(|name| name == spec.name)).collect();
    let mut budget = Budget::new(suite.budget, &specs);
    // This world keeps the compiled kernels alive from one run to the next.
    let mut host = open(&args.adapter.choice())?;
    let mut results = Results::new(summary::platform(host.device()), suite.scale, suite.budget);
    let path = args.json.as_deref().unwrap_or(Path::new(DEFAULT_FILE));
    // A bad path is found here, before the work is done.
    file::save_progress(path, &results)?;
    eprintln!("{}", summary::adapter(host.device()));
    eprintln!("each run is added to {} as it ends", path.display());

    let mut failed = Vec::new();
    if !suite.no_compile {
        match guard::catch(|| Kernels::compile(host.device(), host.queue())) {
            Ok(_) => eprintln!("every kernel compiled after {:.1} s", start.elapsed().as_secs_f64()),
            Err(message) => {
                eprintln!("compiling failed: {message}");
                results.compile_error = Some(message);
                failed.push("compiling");
            }
        }
        results.compile_seconds = Some(start.elapsed().as_secs_f64());
    }

    table::print_header();
    for spec in specs {
        // If the process dies in this run, the file says which one it was.
        let index = results.runs.len();
        results.runs.push(Run::new(spec.name));
        results.seconds = start.elapsed().as_secs_f64();
        if let Err(failure) = file::save_progress(path, &results) {
            eprintln!("warning: {failure}");
        }
        let run = &mut results.runs[index];
        perform(args, spec, &host, &mut budget, run);
        table::print_run(run);
        if matches!(run.status, Status::Failed | Status::Unsound) {
            failed.push(spec.name);
        }
        if run.status == Status::Failed && guard::catch(|| host.step()).is_err() {
            eprintln!("warning: the device no longer works, so it is opened again");
            if let Ok(reopened) = guard::catch(|| open(&args.adapter.choice())) {
                host = reopened;
            }
        }
    }
    results.seconds = start.elapsed().as_secs_f64();
    results.is_complete = true;
    file::save(path, &results)?;
    eprintln!("the suite took {:.0} s, and its results are in {}", results.seconds, path.display());
    if failed.is_empty() { Ok(()) } else { Err(Failure::Failed(failed.join(", "))) }
}

fn open(adapter: &AdapterChoice) -> talus_physics::Result<World> {
    World::headless_on(adapter, WorldConfig::default())
}

/// Performs one run within its share of the budget. Whatever goes wrong ends up in `run`, beside the steps so far.
fn perform(args: &BenchArgs, spec: &Spec, host: &World, budget: &mut Budget, run: &mut Run) {
    let start = Instant::now();
    let size = (f64::from(spec.size) * args.suite.scale).ceil() as u32;
    let share = match budget.take_share(spec, size) {
        Ok(share) => share,
        Err(reason) => {
            run.status = Status::Skipped;
            run.notes.push(reason);
            return;
        }
    };
    run.share_seconds = share.as_secs_f64();
    let steps = args.steps.map_or(spec.steps, |most| most.min(spec.steps));
    let context = Context { host, size, steps, deadline: start + share };
    let outcome = guard::catch(|| largest_that_fits(spec, context, run));
    // The run's worlds have been dropped. A device that is lost shows in the next run.
    _ = guard::catch(|| release_memory(host));
    run.conclude(outcome, start.elapsed());
    budget.learn(spec, run);
}

/// Runs at the size that was asked for. If the device has no room, it tries again at a smaller size: the share that
/// fits the limit that was hit, or half if memory ran out.
fn largest_that_fits(spec: &Spec, mut context: Context, run: &mut Run) -> talus_physics::Result<()> {
    for _ in 1..ATTEMPTS {
        let Err(error) = (spec.measure)(&context, run) else { return Ok(()) };
        let fraction = match error {
            Error::Limit { needed, most, .. } => most as f64 / needed as f64,
            Error::OutOfMemory { .. } => 0.5,
            _ => return Err(error),
        };
        let smaller = super::Kind::rounded_down((f64::from(context.size) * fraction) as u32);
        if smaller == 0 || Instant::now() > context.deadline {
            return Err(error);
        }
        run.notes.push(format!("{} is too many, so {smaller} are run: {error}", context.size));
        run.series.clear();
        context.size = smaller;
        release_memory(context.host)?;
    }
    (spec.measure)(&context, run)
}

/// wgpu frees a dropped buffer only once the work that uses it, queued uploads included, is known to be done.
fn release_memory(host: &World) -> talus_physics::Result<()> {
    host.queue().submit([]);
    compute::wait(host.device(), None)
}
