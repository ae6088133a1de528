//! Shares the suite's time out among its runs.
//!
//! A run stops stepping when its share ends, but spawning and a single step cannot be interrupted. So a run is
//! skipped if a smaller one of its family shows that it could not even get started within its share.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::results::Run;
use super::runs::{Family, Spec};

/// A run may take so many times its proportional share. Most runs end early on a fast GPU, so one whose weight is
/// too low would otherwise be cut short while the suite has time to spare.
const OVERDRAFT: f64 = 1.5;
/// A run is not worth its spawning for fewer steps than this.
const FEWEST_STEPS: f64 = 10.0;
/// A small run's time is mostly fixed cost, so it foretells nothing of a run that is more than so many times as large.
const MAX_EXTRAPOLATION: f64 = 12.0;

/// The least that a run of some size takes: spawning, the fewest steps, and the check of soundness.
#[derive(Clone, Copy)]
struct LeastCost {
    size: f64,
    seconds: f64,
}

pub struct Budget {
    end: Instant,
    /// The weight of the runs that have not had their share.
    weight_left: f64,
    /// The least cost of the largest run of each family so far.
    costs: HashMap<Family, LeastCost>,
}

impl Budget {
    pub fn new(seconds: f64, specs: &[&Spec]) -> Self {
        Self {
            end: Instant::now() + Duration::from_secs_f64(seconds),
            weight_left: specs.iter().map(|spec| spec.weight).sum(),
            costs: HashMap::new(),
        }
    }

    /// Returns a run's share of the time that is left, or the reason to skip it.
    pub fn take_share(&mut self, spec: &Spec, size: u32) -> Result<Duration, String> {
        let left = self.end.saturating_duration_since(Instant::now());
        let share = left.mul_f64((OVERDRAFT * spec.weight / self.weight_left).min(1.0));
        self.weight_left -= spec.weight;
        if share.is_zero() {
            return Err("the budget is spent".to_owned());
        }
        let size = f64::from(size);
        if let Some(known) = self.costs.get(&spec.family).filter(|known| size <= MAX_EXTRAPOLATION * known.size) {
            let seconds = known.seconds * size / known.size;
            if seconds > share.as_secs_f64() {
                // The estimate stands in for the run, so that the still larger ones are skipped too.
                self.remember(spec.family, LeastCost { size, seconds });
                return Err(format!("it would take at least {seconds:.1} s, and its share is {share:.1?}"));
            }
        }
        Ok(share)
    }

    /// Notes what a run has cost.
    pub fn learn(&mut self, spec: &Spec, run: &Run) {
        for series in &run.series {
            let (Some(first), Some(summary)) = (series.steps.first(), &series.summary) else { continue };
            // The first step's edit is the spawning, and the check of soundness takes no longer than that.
            let seconds = (2.0 * first.host_ms.edit + FEWEST_STEPS * summary.median_ms) / 1e3;
            self.remember(spec.family, LeastCost { size: series.size.into(), seconds });
        }
    }

    /// Keeps a cost only if its run is over 1.5 times as large as the known one. Among runs of about one size the first
    /// is the plain one, and the others are its variants.
    fn remember(&mut self, family: Family, cost: LeastCost) {
        let known = self.costs.entry(family).or_insert(cost);
        if cost.size > 1.5 * known.size {
            *known = cost;
        }
    }
}
