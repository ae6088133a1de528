//! The `talus` command.

mod bake;
mod bench;
mod check;
mod compute;
mod film;
mod guard;
mod kernel;
mod output;
mod replay;
mod run;
mod summary;
mod trace;
mod trace_events;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, ValueEnum};
use talus_physics::{AdapterChoice, World, WorldConfig};

/// Rigid-body physics on the GPU.
#[derive(Parser)]
#[command(name = "talus", version)]
#[command(after_help = "WGPU_BACKEND chooses the back end. TALUS_AS_GPU=1 gives a software driver a GPU's shaders.")]
enum Command {
    /// Simulates a scene file.
    Run(RunArgs),
    /// Shows a scene or a recording in a window. It needs the feature `viewer`.
    View {
        /// The scene or the recording, which is read again whenever the file changes.
        scene: PathBuf,
    },
    /// Plays a recording and checks each tick's hash. Exits with 1 on a difference, and with 2 on a bad file.
    Replay(replay::ReplayArgs),
    /// Writes a scene's run as a glTF animation, and its particles as a PLY file a frame.
    Bake(bake::BakeArgs),
    /// Times ever larger scenes, and finds the largest that holds 60 Hz.
    Bench(bench::BenchArgs),
    /// Checks each feature against known physics on this GPU, and prints a table. Exits with 1 on a failure.
    Check(check::CheckArgs),
    /// Names the adapter that a run would use, or exits with 1 if there is none.
    Adapter(AdapterArgs),
    /// Lists the compute kernels, or prints the WGSL of one as it is compiled.
    Kernel(kernel::KernelArgs),
}

#[derive(Args)]
struct RunArgs {
    /// The scene, in YAML or JSON.
    scene: PathBuf,
    /// How many steps to simulate.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    /// Writes a line of JSON per traced step to this file, or with `-` to standard output.
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Traces every Kth step, and the last.
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Keeps several steps in flight, as a game does.
    #[arg(long)]
    pipelined: bool,
    /// How GPU buffers start out.
    #[arg(long, value_enum, default_value_t = Capacity::Auto, ignore_case = true)]
    capacity: Capacity,
    /// Draws the last step to this file.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Draws the run to this file as an animation, at 20 frames a simulated second and up to 640 pixels wide.
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Records the run to this file, for `talus replay`.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

#[derive(Args)]
struct AdapterArgs {
    /// `software`, or a part of an adapter's name. The default is the fastest.
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl AdapterArgs {
    fn choice(&self) -> AdapterChoice {
        match &self.adapter {
            None => AdapterChoice::Fastest,
            Some(name) if name.eq_ignore_ascii_case("software") => AdapterChoice::Software,
            Some(name) => AdapterChoice::Named(name.clone()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Capacity {
    /// With room for a loose heap of the scene's bodies.
    Auto,
    /// As small as they can be.
    Minimal,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Talus(#[from] talus_physics::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Output { path: PathBuf, cause: std::io::Error },
    /// The library could not write a file. This is kept apart from `Talus`, whose file errors blame the input.
    #[error("cannot write {0}")]
    Unwritten(talus_physics::Error),
    #[error("tick {0} is the first that differs from the recording")]
    Differs(u64),
    /// The names of the checks, or of the runs of the suite, that failed.
    #[error("these failed: {0}")]
    Failed(String),
    /// A kernel cannot be assembled, or is not valid.
    #[error("{0}")]
    Shader(String),
    #[cfg(not(feature = "viewer"))]
    #[error("this build has no viewer: install it with `--features cli,viewer`")]
    NoViewer,
}

impl Failure {
    fn in_writing(error: talus_physics::Error) -> Self {
        if matches!(error, talus_physics::Error::File { .. }) { Self::Unwritten(error) } else { error.into() }
    }
}

fn main() -> ExitCode {
    match Command::parse() {
        Command::Run(args) => exit_code(run::run(&args), &args.scene),
        Command::View { scene } => exit_code(view(&scene), &scene),
        Command::Replay(args) => exit_code(replay::run(&args), &args.recording),
        Command::Bake(args) => exit_code(bake::run(&args), &args.scene),
        Command::Bench(args) => exit_code(bench::run(&args), Path::new("the benchmark")),
        Command::Check(args) => match check::run(&args) {
            Ok(()) => ExitCode::SUCCESS,
            // A check that was cut short, even by a closed pipe, has not passed.
            Err(failure) => {
                eprintln!("error: {failure}");
                ExitCode::FAILURE
            }
        },
        Command::Kernel(args) => exit_code(kernel::run(&args), Path::new("")),
        Command::Adapter(args) => exit_code(name_adapter(&args), Path::new("")),
    }
}

fn name_adapter(args: &AdapterArgs) -> Result<(), Failure> {
    let world = World::headless_on(&args.choice(), WorldConfig::default())?;
    println!("{}", summary::adapter(world.device()));
    Ok(())
}

#[cfg(feature = "viewer")]
fn view(scene: &Path) -> Result<(), Failure> {
    use talus_physics::viewer::{self, Viewer};
    Ok(viewer::run("Talus", |device, queue| Viewer::open(device, queue, scene))?)
}

#[cfg(not(feature = "viewer"))]
fn view(_: &Path) -> Result<(), Failure> {
    Err(Failure::NoViewer)
}

/// Prints a failure, and returns the exit code: 2 for a fault in the input, and 1 for any other failure.
fn exit_code(result: Result<(), Failure>, scene: &Path) -> ExitCode {
    use talus_physics::Error::{File, Format, InvalidValue, Limit, Scene};
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading the trace has seen enough.
        Err(Failure::Output { cause, .. }) if cause.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Failure::Talus(error @ (Scene { .. } | Limit { .. } | Format { .. }))) => {
            eprintln!("error: {}: {error}", scene.display());
            ExitCode::from(2)
        }
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::from(if matches!(failure, Failure::Talus(File { .. } | InvalidValue { .. })) { 2 } else { 1 })
        }
    }
}
