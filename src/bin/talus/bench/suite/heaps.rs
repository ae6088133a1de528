//! The runs on the scenes of `talus bench`: heaps that fall, heaps that sleep, and the hashes of heaps.

use talus_physics::solver_layout::{self, SolverLayout};
use talus_physics::{Profile, Result, WorldConfig};

use super::results::{Run, Series};
use super::runs::Context;
use super::stepper::{Stepper, fall_asleep};
use crate::bench::{Kind, Options};

/// How many ticks the GPU may be behind when a step ends.
const LAG: u64 = 3;
/// A tick that times each kernel takes many of the device's timestamp queries, so one tick fewer is in flight.
const LAG_BY_KERNEL: u64 = 2;
/// A smaller heap is mostly wall, and the bounds on its height do not hold for it.
const SMALLEST: u32 = 256;

pub struct Heap {
    kind: Kind,
    pub options: Options,
    pub config: WorldConfig,
    /// The solver's layout, if it is not to be the adapter's default.
    layout: Option<SolverLayout>,
}

impl Heap {
    /// A heap with the defaults of `talus bench`: events are on and the mirror is off. For most kinds, room is reserved
    /// and sleep is off.
    pub fn of(kind: Kind) -> Self {
        let config = WorldConfig::default().with_sleep(kind.may_sleep()).with_mirror(false);
        Self { kind, options: Options { has_events: true, reserves: true }, config, layout: None }
    }

    /// Adds a series to the run.
    pub fn measure(&self, context: &Context, run: &mut Run, label: &'static str) -> Result<()> {
        let size = Kind::rounded(context.size.max(SMALLEST));
        let mut world = context.world(self.config)?;
        if let Some(layout) = self.layout {
            solver_layout::set(&mut world, layout);
        }
        let mut stepper = Stepper::new(&mut world, run.add_series(label, size), context.deadline);
        stepper.spawn(|world| self.kind.build(world, size, self.options))?;
        stepper.lag = if self.config.profile == Profile::Kernels { LAG_BY_KERNEL } else { LAG };
        stepper.run(context.steps)?;
        run.faults.extend(self.kind.fault(&mut world, size)?);
        Ok(())
    }
}

/// Times a world of columns once all of them have gone to sleep.
pub fn idle(context: &Context, run: &mut Run) -> Result<()> {
    let heap = Heap::of(Kind::Columns);
    let size = Kind::rounded(context.size.max(SMALLEST));
    let mut world = context.world(heap.config.with_sleep(true))?;
    let mut stepper = Stepper::new(&mut world, run.add_series("", size), context.deadline);
    stepper.spawn(|world| heap.kind.build(world, size, heap.options))?;
    let mut fault = fall_asleep(&mut stepper)?;
    if stepper.world.stats().awake_bodies == 0 {
        stepper.lag = LAG;
        stepper.run(context.steps)?;
        if let Some(step) = stepper.series.timed_steps().iter().find(|step| step.report.awake_bodies > 0) {
            fault = Some(format!("{} bodies woke in tick {}", step.report.awake_bodies, step.tick));
        }
    }
    run.faults.extend(fault);
    run.faults.extend(heap.kind.fault(&mut world, size)?);
    Ok(())
}

/// Runs a scene once in each of the solver's layouts.
pub fn layouts(kind: Kind, context: &Context, run: &mut Run) -> Result<()> {
    let rivals = [("colors", SolverLayout::Colors), ("islands", SolverLayout::Islands), ("tiles", SolverLayout::Tiles)];
    for (index, (label, layout)) in rivals.into_iter().enumerate() {
        let heap = Heap { layout: Some(layout), ..Heap::of(kind) };
        heap.measure(&context.part((rivals.len() - index) as u32), run, label)?;
    }
    Ok(())
}

/// Runs a scene twice with room reserved, and once from minimal capacity. Each tick must have the same hash in all
/// three.
pub fn hashes(kind: Kind, context: &Context, run: &mut Run) -> Result<()> {
    let mut heap = Heap::of(kind);
    heap.config.hashes = true;
    heap.measure(&context.part(3), run, "first")?;
    heap.measure(&context.part(2), run, "again")?;
    heap.config.minimal_capacity = true;
    heap.options.reserves = false;
    heap.measure(context, run, "minimal")?;

    let first = &run.series[0];
    for other in &run.series[1..] {
        match first_difference(first, other) {
            Some(tick) => {
                run.faults.push(format!("the hash of `{}` is the first to differ in tick {tick}", other.label))
            }
            None => {
                let ticks = first.steps.len().min(other.steps.len());
                run.notes.push(format!("`{}` has the same hashes as `first` for {ticks} ticks", other.label));
            }
        }
    }
    Ok(())
}

/// The first tick of both series whose hashes differ or are missing.
fn first_difference(a: &Series, b: &Series) -> Option<u64> {
    for (a, b) in a.steps.iter().zip(&b.steps) {
        if a.report.hash.is_none() || a.report.hash != b.report.hash {
            return Some(a.tick);
        }
    }
    None
}
