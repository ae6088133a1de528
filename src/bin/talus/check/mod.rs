//! `talus check`: short scenes whose outcome physics dictates, to show whether Talus works on an adapter.
//!
//! A bound comes from the closed form, the length of a tick and the documented tolerances. None comes from what
//! some adapter has measured, so every correct GPU passes.

mod assemblies;
mod contacts;
mod destruction;
mod determinism;
mod drawing;
mod gameplay;
mod joints;
mod motion;
mod particles;
mod probe;
mod queries;
mod scenery;
mod shapes;
mod table;
mod worlds;

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::builder::PossibleValuesParser;
use probe::Probe;
use talus_physics::{Kernels, Result, World, WorldConfig};

use crate::output::{Output, write_png};
use crate::{AdapterArgs, Failure, guard};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Runs only these rows.
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', value_parser = names())]
    only: Vec<String>,
    /// Keeps the picture that the row `picture` draws in this file.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

/// A row of the table: its name, and the function that measures it.
type Check = (&'static str, fn(&mut Probe) -> Result<()>);

const SUBJECTS: &[&[Check]] = &[
    &[("kernels", kernels)],
    motion::CHECKS,
    contacts::CHECKS,
    shapes::CHECKS,
    gameplay::CHECKS,
    destruction::CHECKS,
    queries::CHECKS,
    joints::CHECKS,
    assemblies::CHECKS,
    particles::CHECKS,
    worlds::CHECKS,
    drawing::CHECKS,
    determinism::CHECKS,
];

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(SUBJECTS.concat().iter().map(|(name, _)| *name))
}

/// This row measures nothing. It fails if the driver refuses a kernel.
fn kernels(probe: &mut Probe) -> Result<()> {
    let _kernels = Kernels::compile(&probe.device, &probe.queue)?;
    Ok(())
}

impl CheckArgs {
    fn selects(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == name) || (name == "picture" && self.png.is_some())
    }
}

pub fn run(args: &CheckArgs) -> Result<(), Failure> {
    let mut png = args.png.as_deref().map(Output::create).transpose()?;
    let mut out = Output::create(Path::new("-"))?;
    // This world keeps the compiled kernels alive from one row to the next.
    let host = World::headless_on(&args.adapter.choice(), WorldConfig::default())?;
    out.write(|out| table::write_header(out, host.device()))?;

    let mut rows = 0;
    let mut failed = Vec::new();
    for (name, check) in SUBJECTS.concat() {
        if !args.selects(name) {
            continue;
        }
        // The name is printed first, so that a hang shows which row it is in.
        out.write(|out| table::start_row(out, name))?;
        let mut probe = Probe::new(&host);
        let start = Instant::now();
        let error = guard::catch(|| check(&mut probe)).err();
        let has_passed = error.is_none() && probe.measurements.iter().all(|measurement| measurement.has_passed);
        let row = table::Row { measurements: &probe.measurements, error, has_passed, time: start.elapsed() };
        out.write(|out| table::finish_row(out, &row))?;
        rows += 1;
        if !has_passed {
            failed.push(name);
        }
        if let (Some(png), Some(picture)) = (&mut png, &probe.picture) {
            png.write(|out| write_png(out, picture))?;
        }
    }
    out.write(|out| writeln!(out, "\n{} of {rows} rows passed.", rows - failed.len()))?;
    if failed.is_empty() { Ok(()) } else { Err(Failure::Failed(failed.join(", "))) }
}
