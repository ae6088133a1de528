//! The list of the suite's runs.

use std::time::Instant;

use clap::builder::PossibleValuesParser;
use talus_physics::{Profile, Result, World, WorldConfig};

use super::heaps::{self, Heap};
use super::results::Run;
use super::{cart_poles, ceilings, host};
use crate::bench::Kind;

/// What a run is given.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// An empty world, which holds the device and keeps the compiled kernels alive.
    pub host: &'a World,
    pub size: u32,
    pub steps: u32,
    /// When its share of the budget ends.
    pub deadline: Instant,
}

impl Context<'_> {
    /// A world that never refuses a step for its undrained events, however many one poll takes in.
    pub fn world(&self, mut config: WorldConfig) -> Result<World> {
        config.max_event_backlog = usize::MAX;
        World::new(self.host.device(), self.host.queue(), config)
    }

    /// Splits the time that is left equally among `parts_left` parts of a run, and returns the context of the next.
    pub fn part(&self, parts_left: u32) -> Self {
        let now = Instant::now();
        Self { deadline: now + self.deadline.saturating_duration_since(now) / parts_left, ..*self }
    }
}

/// Runs of one family cost about the same for each body or particle, so a small one foretells a large one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Ceiling,
    Batch,
    Bodies,
    Fluid,
}

pub struct Spec {
    pub name: &'static str,
    pub family: Family,
    /// How many bodies, particles, worlds or copied elements it has at a scale of 1.
    pub size: u32,
    pub steps: u32,
    /// Its claim on the budget: a generous guess at its seconds on a fast GPU.
    pub weight: f64,
    pub measure: fn(&Context, &mut Run) -> Result<()>,
}

const fn spec(
    name: &'static str,
    family: Family,
    size: u32,
    steps: u32,
    weight: f64,
    measure: fn(&Context, &mut Run) -> Result<()>,
) -> Spec {
    Spec { name, family, size, steps, weight, measure }
}

const MILLION: u32 = 1_000_000;

/// The cheap runs come first, so that the time that they leave goes to the large ones.
pub const RUNS: &[Spec] = &[
    spec("copy", Family::Ceiling, 1 << 25, 30, 3.0, ceilings::copy),
    spec("dispatches", Family::Ceiling, 1, 100, 3.0, ceilings::dispatches),
    spec("pile_1k", Family::Bodies, 1000, 300, 3.0, pile),
    spec("idle_1k", Family::Bodies, 1000, 200, 3.0, heaps::idle),
    spec("batch", Family::Batch, 4096, 300, 5.0, cart_poles::measure),
    spec("pile_10k", Family::Bodies, 10_000, 300, 3.0, pile),
    spec("idle_10k", Family::Bodies, 10_000, 200, 3.0, heaps::idle),
    spec("layouts_10k", Family::Bodies, 10_000, 200, 5.0, pile_layouts),
    spec("spikes", Family::Bodies, 10_000, 21, 4.0, host::spikes),
    spec("pile_100k", Family::Bodies, 100_000, 300, 5.0, pile),
    spec("idle_100k", Family::Bodies, 100_000, 200, 4.0, heaps::idle),
    spec("frame", Family::Bodies, 100_000, 100, 5.0, host::frame),
    spec("layouts_columns", Family::Bodies, 100_000, 100, 5.0, column_layouts),
    spec("layouts_mixed", Family::Bodies, 100_000, 200, 10.0, mixed_layouts),
    spec("hashes", Family::Bodies, 100_000, 200, 24.0, mixed_hashes),
    spec("fluid_hashes", Family::Fluid, 100_000, 60, 6.0, fluid_hashes),
    spec("pile_250k", Family::Bodies, 250_000, 300, 9.0, pile),
    spec("pile_1m", Family::Bodies, MILLION, 300, 30.0, pile),
    spec("layouts_1m", Family::Bodies, MILLION, 200, 50.0, pile_layouts),
    spec("pile_1m_no_events", Family::Bodies, MILLION, 300, 24.0, without_events),
    spec("pile_1m_kernels", Family::Bodies, MILLION, 300, 30.0, by_kernel),
    spec("fluid_1m", Family::Fluid, MILLION, 200, 8.0, fluid),
    spec("fluid_10m", Family::Fluid, 10 * MILLION, 100, 32.0, fluid),
    spec("pile_1m_sleep", Family::Bodies, MILLION, 400, 32.0, with_sleep),
    spec("pile_1m_no_reserve", Family::Bodies, MILLION, 300, 30.0, without_reserve),
    spec("pile_1m_shuffled", Family::Bodies, MILLION, 300, 40.0, shuffled),
    spec("pile_1m_strongest_hits", Family::Bodies, MILLION, 300, 28.0, with_strongest_hits),
    spec("pile_1m_long", Family::Bodies, MILLION, 2000, 65.0, pile),
];

pub fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(RUNS.iter().map(|spec| spec.name))
}

fn pile(context: &Context, run: &mut Run) -> Result<()> {
    Heap::of(Kind::Pile).measure(context, run, "")
}

fn without_events(context: &Context, run: &mut Run) -> Result<()> {
    let mut heap = Heap::of(Kind::Pile);
    heap.options.has_events = false;
    heap.measure(context, run, "")
}

fn by_kernel(context: &Context, run: &mut Run) -> Result<()> {
    let mut heap = Heap::of(Kind::Pile);
    heap.config.profile = Profile::Kernels;
    heap.measure(context, run, "")
}

fn with_sleep(context: &Context, run: &mut Run) -> Result<()> {
    let mut heap = Heap::of(Kind::Pile);
    heap.config.sleep = true;
    heap.measure(context, run, "")
}

fn without_reserve(context: &Context, run: &mut Run) -> Result<()> {
    let mut heap = Heap::of(Kind::Pile);
    heap.options.reserves = false;
    heap.measure(context, run, "")
}

fn with_strongest_hits(context: &Context, run: &mut Run) -> Result<()> {
    let mut heap = Heap::of(Kind::Pile);
    heap.config.strongest_hits = Some(256);
    heap.measure(context, run, "")
}

fn shuffled(context: &Context, run: &mut Run) -> Result<()> {
    Heap::of(Kind::Shuffled).measure(context, run, "")
}

fn fluid(context: &Context, run: &mut Run) -> Result<()> {
    Heap::of(Kind::Fluid).measure(context, run, "")
}

fn pile_layouts(context: &Context, run: &mut Run) -> Result<()> {
    heaps::layouts(Kind::Pile, context, run)
}

fn column_layouts(context: &Context, run: &mut Run) -> Result<()> {
    heaps::layouts(Kind::Columns, context, run)
}

fn mixed_layouts(context: &Context, run: &mut Run) -> Result<()> {
    heaps::layouts(Kind::Mixed, context, run)
}

fn mixed_hashes(context: &Context, run: &mut Run) -> Result<()> {
    heaps::hashes(Kind::Mixed, context, run)
}

fn fluid_hashes(context: &Context, run: &mut Run) -> Result<()> {
    heaps::hashes(Kind::Fluid, context, run)
}
