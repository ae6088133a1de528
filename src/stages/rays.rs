//! Casts the tick's batches of rays through the tree, once the tree holds the tick's edits.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::model::FeatureCounts;
use crate::schema::{Counter, switch};

const CAST: Kernel = Kernel::new("rays/cast");
const CAST_LONG: Kernel = Kernel::new("rays/cast_long");
const DONE: Kernel = Kernel::new("rays/done");

fn variant(kernel: Kernel, counts: &FeatureCounts) -> Kernel {
    kernel.switched(switch::CONCAVE, counts.may_have_concave())
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![DONE];
    kernels.extend(CAST.variants(switch::CONCAVE));
    kernels.extend(CAST_LONG.variants(switch::CONCAVE));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    if needs.casts_rays { vec![variant(CAST, counts), variant(CAST_LONG, counts), DONE] } else { Vec::new() }
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let cast = variant(CAST, &inputs.feature_counts);
    let cast_long = variant(CAST_LONG, &inputs.feature_counts);
    for batch in inputs.ray_batches.iter().filter(|batch| batch.count > 0) {
        let buffers = [("rays", &batch.rays), ("ray_results", &batch.results), ("long_rays", &batch.long_rays)];
        recorder.run_with(cast, Size::Items(batch.count), Launch::default(), &buffers);
        update_dispatch_sizes(recorder);
        recorder.run_with(cast_long, Counter::LongRays.indirect(), Launch::default(), &buffers);
        recorder.run(DONE, Size::Groups(1));
    }
}
