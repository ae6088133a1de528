//! The paths that only a slow or a small device takes.

use std::time::Duration;

use super::results::{Phases, Step};
use super::*;

fn spec(name: &str) -> &'static Spec {
    RUNS.iter().find(|spec| spec.name == name).unwrap()
}

#[test]
fn a_slow_run_skips_the_larger_ones_of_its_family_and_leaves_their_time_to_others() {
    let specs = ["pile_1k", "pile_10k", "pile_100k", "fluid_1m"].map(spec);
    let mut budget = Budget::new(1e6, &specs);
    let first_share = budget.take_share(specs[0], 1000).unwrap();
    assert!(first_share < Duration::from_secs(1_000_000 / 4));

    let mut run = Run::new("pile_1k");
    let host_ms = Phases { wait: 1e7, ..Phases::default() };
    run.add_series("", 1000).steps.push(Step { tick: 1, ms: host_ms.total(), host_ms, ..Step::default() });
    run.conclude(Ok(()), Duration::ZERO);
    budget.learn(specs[0], &run);
    assert!(budget.take_share(specs[1], 10_000).is_err());
    assert!(budget.take_share(specs[2], 100_000).is_err());
    assert!(budget.take_share(specs[3], 1_000_000).unwrap() > Duration::from_secs(990_000));
}

#[test]
fn a_run_whose_time_is_up_is_cut_short_and_still_has_a_summary() {
    let host = open(&AdapterChoice::Fastest).unwrap();
    let context = Context { host: &host, size: 1, steps: 1000, deadline: Instant::now() };
    let mut run = Run::new("pile_1k");
    let outcome = guard::catch(|| (spec("pile_1k").measure)(&context, &mut run));
    run.conclude(outcome, Duration::ZERO);
    assert!(run.status == Status::CutShort, "{:?}", run.faults);
    assert!(run.series[0].steps.len() < 10 && run.series[0].summary.is_some());
}

#[test]
fn a_size_past_the_limit_is_noted_and_the_largest_that_fits_is_run() {
    fn only_ask_for_room(context: &Context, run: &mut Run) -> talus_physics::Result<()> {
        run.add_series("", context.size);
        context.host.check_room(context.size as usize, 0)
    }
    let host = open(&AdapterChoice::Fastest).unwrap();
    let most = host.max_capacity().bodies;
    let context =
        Context { host: &host, size: 3 * most, steps: 1, deadline: Instant::now() + Duration::from_secs(1 << 20) };
    let mut run = Run::new("pile_1m");
    largest_that_fits(&Spec { measure: only_ask_for_room, ..*spec("pile_1m") }, context, &mut run).unwrap();
    assert!(run.series.len() == 1 && (most / 100 * 99..=most).contains(&run.series[0].size));
    assert!(run.notes[0].contains("is too many"), "{:?}", run.notes);
}
