//! `talus bake`.

use std::path::PathBuf;

use talus_physics::{Bake, World};

use crate::{AdapterArgs, Failure};

#[derive(clap::Args)]
pub struct BakeArgs {
    /// The scene, in YAML or JSON.
    pub scene: PathBuf,
    /// The folder to write to.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Frames a second.
    #[arg(long, default_value_t = 24.0)]
    fps: f64,
    /// How many steps to simulate.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub fn run(args: &BakeArgs) -> Result<(), Failure> {
    let scene = crate::run::load_scene(&args.scene)?;
    let mut world = World::headless_on(&args.adapter.choice(), scene.config())?;
    let mut script = scene.build(&mut world)?;
    let mut bake = Bake::create(&args.out, args.fps).map_err(Failure::in_writing)?;
    bake.capture(&mut world).map_err(Failure::in_writing)?;
    let progress = crate::run::progress_bar(args.steps);
    for step in 1..=args.steps {
        script.play(&mut world, step)?;
        world.step()?;
        drop(world.drain_events());
        bake.capture(&mut world).map_err(Failure::in_writing)?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    let frames = bake.frames();
    bake.finish(|id| script.name_of(id).map(str::to_owned)).map_err(Failure::in_writing)?;
    eprintln!("baked     {frames} frames to {}", args.out.display());
    Ok(())
}
