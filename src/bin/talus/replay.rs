//! `talus replay`: plays a recording, and stops at the first tick whose hash differs from the recorded one.

use std::path::PathBuf;

use talus_physics::{Origin, Recording, Replay, View, request_device};

use crate::output::{Output, write_png};
use crate::{AdapterArgs, Failure};

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A file from `talus run --record`, or from the library.
    pub recording: PathBuf,
    /// Draws the last tick that was played to this file.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub fn run(args: &ReplayArgs) -> Result<(), Failure> {
    let recording = Recording::load(&args.recording)?;
    let png = args.png.as_deref().map(Output::create).transpose()?;
    let first = recording.start().tick();
    let last = recording.last_tick();
    if !recording.is_complete() {
        eprintln!("warning: the recording was cut short after tick {last}");
    }
    let (device, queue) = pollster::block_on(request_device(&args.adapter.choice()))?;
    let mut replay = Replay::new(&device, &queue, recording)?;
    let progress = crate::run::progress_bar(last - first);
    while replay.first_difference().is_none() && replay.step()?.is_some() {
        progress.inc(1);
    }
    progress.finish_and_clear();
    if let Some(mut png) = png {
        let picture = replay.world_mut().picture(&View::default())?;
        png.write(|out| write_png(out, &picture))?;
    }
    match (replay.first_difference(), last - first) {
        (Some(tick), _) => return Err(Failure::Differs(tick)),
        (None, ticks) if replay.is_comparable() => println!("{ticks} ticks played, and every hash is the same"),
        (None, ticks) => println!(
            "{ticks} ticks played, but hashes cannot be compared\nrecorded  {}\nplayed    {}",
            replay.recording().start().origin(),
            Origin::of(&device)
        ),
    }
    Ok(())
}
