//! `talus run`.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use talus_physics::scene::{Scene, Script};
use talus_physics::{Event, EventKind, RecordingFile, World};

use crate::output::{Output, write_png};

use crate::summary::Summary;
use crate::{Capacity, Failure, RunArgs, trace};

/// How many steps a pipelined run lets the GPU fall behind.
const IN_FLIGHT: u64 = 3;

/// Reads a scene, and prints its warnings.
pub fn load_scene(path: &std::path::Path) -> Result<Scene, Failure> {
    let scene = Scene::load(path)?;
    for warning in scene.warnings() {
        eprintln!("warning: {}: {warning}", path.display());
    }
    Ok(scene)
}

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let scene = load_scene(&args.scene)?;
    let mut config = scene.config();
    config.minimal_capacity = args.capacity == Capacity::Minimal;
    config.sleep_events = args.trace.is_some();
    let mut world = World::headless_on(&args.adapter.choice(), config)?;
    let mut script = scene.build(&mut world)?;
    // The outputs are opened now, so that a bad path is found before the work is done.
    let mut trace = args.trace.as_deref().map(Output::create).transpose()?;
    let png = args.png.as_deref().map(Output::create).transpose()?;

    let mut film = args.gif.as_deref().map(|path| crate::film::Film::create(path, &world, scene.view())).transpose()?;
    let start_file = |path| RecordingFile::create(path, world.start_recording()?);
    let mut record = args.record.as_ref().map(start_file).transpose().map_err(Failure::in_writing)?;
    let progress = progress_bar(args.steps);
    let mut summary = Summary::default();
    let mut interval = trace::Interval::default();
    for step in 1..=args.steps {
        let is_traced = trace.is_some() && step % args.every == 0 || step == args.steps;
        let start = Instant::now();
        let answers = script.play(&mut world, step)?;
        if is_traced && trace.is_some() {
            interval.read_particles(&mut world);
        }
        advance(&mut world, args.pipelined, is_traced)?;
        let elapsed = start.elapsed();
        summary.add(elapsed, world.stats());
        progress.inc(1);
        if let Some((file, recording)) = record.as_mut().zip(world.recording()) {
            file.update(recording).map_err(Failure::in_writing)?;
        }
        if let Some(film) = &mut film {
            film.add(&mut world)?;
        }
        let events: Vec<_> = world.drain_events().collect();
        for event in &events {
            warn_of_frozen(event, &script, &progress);
        }

        if let Some(trace) = &mut trace {
            interval.add(elapsed, events, answers);
            if is_traced {
                trace.write(|out| trace::write_line(out, &world, &script, &std::mem::take(&mut interval)))?;
            }
        }
    }
    progress.finish_and_clear();

    if let Some((mut file, recording)) = record.zip(world.stop_recording()?) {
        file.update(&recording).map_err(Failure::in_writing)?;
    }
    if let Some(film) = film {
        film.finish()?;
    }
    summary.print(&world);
    if let Some(mut png) = png {
        let picture = world.picture(&scene.view())?;
        png.write(|out| write_png(out, &picture))?;
        eprintln!("picture   {}", png.path.display());
    }
    Ok(())
}

/// Takes one tick. If `is_pipelined`, it leaves up to `IN_FLIGHT` ticks unfinished, unless `must_finish` is set.
pub fn advance(world: &mut World, is_pipelined: bool, must_finish: bool) -> talus_physics::Result<()> {
    if !is_pipelined {
        world.step()?;
        return Ok(());
    }
    let mut encoder = world.device().create_command_encoder(&Default::default());
    let tick = world.record_step(&mut encoder)?;
    world.queue().submit([encoder.finish()]);
    world.wait(if must_finish { tick } else { tick.saturating_sub(IN_FLIGHT) })
}

/// A progress bar, which is hidden unless standard error is a terminal.
pub fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {bar:40} step {pos} of {len}, {eta} left")
        .expect("the template is valid");
    let bar = ProgressBar::new(steps).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

fn warn_of_frozen(event: &Event, script: &Script, progress: &ProgressBar) {
    if let EventKind::Frozen(body) = event.kind {
        let name = script.name_of(body.id).map_or(body.id.to_string(), str::to_owned);
        progress.suspend(|| {
            eprintln!("warning: {name} overflowed or left the world in step {}, and is frozen", event.tick)
        });
    }
}
