//! Steps a world as a game does, and times each phase of each step.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::{Duration, Instant};

use talus_physics::wgpu::{CommandEncoder, SubmissionIndex};
use talus_physics::{Result, World};

use super::results::{Phases, Series, Step, TickReport, ms};
use crate::compute;

/// A run takes at least so many timed steps, even when its time is up, so that it has something to report.
const FEWEST_TIMED_STEPS: usize = 3;
/// After so many polls that did not finish the awaited tick, the library's own wait takes over. It can tell a tick
/// that stalls again and again from one that will never come.
const MAX_POLLS: u32 = 64;

/// Measures the time from one call of `lap` to the next.
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// Returns the milliseconds since the last lap.
    pub fn lap(&mut self) -> f64 {
        let now = Instant::now();
        ms(now - std::mem::replace(&mut self.0, now))
    }
}

pub struct Stepper<'a> {
    pub world: &'a mut World,
    pub series: &'a mut Series,
    /// How many ticks may still be in flight when a step ends.
    pub lag: u64,
    deadline: Instant,
    /// The submission of each tick that has not been taken in.
    submissions: VecDeque<(u64, SubmissionIndex)>,
    /// How many of the steps have their tick's report.
    reported: usize,
}

impl<'a> Stepper<'a> {
    /// It starts out waiting for each tick.
    pub fn new(world: &'a mut World, series: &'a mut Series, deadline: Instant) -> Self {
        Self { world, series, lag: 0, deadline, submissions: VecDeque::new(), reported: 0 }
    }

    /// Takes the first step, whose edit builds the scene, and one more. Both are left out of the summary.
    pub fn spawn(&mut self, build: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
        let spawning = Duration::from_secs_f64(self.step(build)?.host_ms.edit / 1e3);
        // Checking the scene and freeing it take no longer than spawning it, so that much time is kept for them.
        self.deadline = self.deadline.checked_sub(spawning).unwrap_or(self.deadline);
        self.step(|_| Ok(()))?;
        self.end_warm_up();
        Ok(())
    }

    /// Leaves the steps so far out of the summary.
    pub fn end_warm_up(&mut self) {
        self.series.warm_up_steps = self.series.steps.len();
    }

    /// Whether the run's share of the budget has ended. If so, the series is marked as cut short.
    pub fn is_out_of_time(&mut self) -> bool {
        self.series.is_cut_short |= Instant::now() > self.deadline;
        self.series.is_cut_short
    }

    /// Whether to take another timed step: fewer than `steps` have been taken, and either time is left or there are too
    /// few to report.
    pub fn wants_step(&mut self, steps: u32) -> bool {
        let taken = self.series.timed_steps().len();
        taken < steps as usize && (taken < FEWEST_TIMED_STEPS || !self.is_out_of_time())
    }

    /// Takes timed steps without edits until there are so many or the time is up, and then waits for the last.
    pub fn run(&mut self, steps: u32) -> Result<()> {
        while self.wants_step(steps) {
            self.step(|_| Ok(()))?;
        }
        self.take_in(self.world.recorded_tick(), &mut Stopwatch::start(), &mut Phases::default())?;
        self.file_reports();
        drop(self.world.drain_events());
        Ok(())
    }

    pub fn step(&mut self, edit: impl FnOnce(&mut World) -> Result<()>) -> Result<&Step> {
        self.step_with(edit, |world, encoder| {
            world.record_step(encoder)?;
            Ok(())
        })
    }

    /// Takes a step whose tick is recorded by `record`.
    pub fn step_with(
        &mut self,
        edit: impl FnOnce(&mut World) -> Result<()>,
        record: impl FnOnce(&mut World, &mut CommandEncoder) -> Result<()>,
    ) -> Result<&Step> {
        let mut phases = Phases::default();
        let mut watch = Stopwatch::start();
        edit(self.world)?;
        phases.edit = watch.lap();

        let mut encoder = self.world.device().create_command_encoder(&Default::default());
        record(self.world, &mut encoder)?;
        let tick = self.world.recorded_tick();
        phases.record = watch.lap();

        self.submissions.push_back((tick, self.world.queue().submit([encoder.finish()])));
        phases.submit = watch.lap();

        self.take_in(tick.saturating_sub(self.lag), &mut watch, &mut phases)?;

        let mut events = 0;
        for event in self.world.drain_events() {
            black_box(&event);
            events += 1;
        }
        phases.drain = watch.lap();

        let index = self.series.steps.len();
        let finished_tick = self.world.finished_tick();
        let report = TickReport::default();
        self.series.steps.push(Step { tick, ms: phases.total(), host_ms: phases, finished_tick, events, report });
        self.file_reports();
        Ok(&self.series.steps[index])
    }

    /// Polls the world at least once, and until a tick has been taken in. The waiting is done on the device, apart
    /// from the world's poll, so that the GPU's time and the host's are told apart.
    fn take_in(&mut self, tick: u64, watch: &mut Stopwatch, phases: &mut Phases) -> Result<()> {
        let mut submission = self.submissions.iter().find(|(own, _)| *own == tick).map(|(_, index)| index.clone());
        for _ in 0..MAX_POLLS {
            if self.world.finished_tick() < tick {
                // A poll submits a stalled tick again, with those behind it. That submission has no index here, so
                // every wait after the first is for all the work.
                compute::wait(self.world.device(), submission.take())?;
            }
            phases.wait += watch.lap();
            let finished = self.world.poll()?;
            phases.poll += watch.lap();
            self.submissions.retain(|(own, _)| *own > finished);
            if finished >= tick {
                return Ok(());
            }
        }
        self.world.wait(tick)?;
        phases.wait += watch.lap();
        Ok(())
    }

    /// Gives each step whose tick has finished the stats of that tick.
    fn file_reports(&mut self) {
        for step in &mut self.series.steps[self.reported..] {
            if step.tick > self.world.finished_tick() {
                break;
            }
            if let Some(stats) = self.world.recent_stats().find(|stats| stats.tick == step.tick) {
                step.report = TickReport::new(stats, self.world.hash(step.tick));
            }
            self.reported += 1;
        }
    }
}

/// A world that is not asleep after so many ticks is taken never to sleep.
const MAX_TICKS_TO_SLEEP: u64 = 600;

/// Takes warm-up steps until nothing is awake or the time is up. Returns a fault if the world stays awake.
pub fn fall_asleep(stepper: &mut Stepper) -> Result<Option<String>> {
    while stepper.world.stats().awake_bodies > 0 && !stepper.is_out_of_time() {
        let step = stepper.step(|_| Ok(()))?;
        if step.tick >= MAX_TICKS_TO_SLEEP {
            return Ok(Some(format!("{} bodies are still awake in tick {}", step.report.awake_bodies, step.tick)));
        }
        stepper.end_warm_up();
    }
    Ok(None)
}
