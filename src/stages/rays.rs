//! Casts the tick's batches of rays through the tree, once the tree holds the tick's edits.

use super::control::update_dispatch_sizes;
use super::{Needs, SizeEstimate, TickInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::model::FeatureCounts;
use crate::schema::{Counter, switch};

const IMPORT: Kernel = Kernel::new("rays/import");
const CAST: Kernel = Kernel::new("rays/cast");
const CAST_LONG: Kernel = Kernel::new("rays/cast_long");
const DONE: Kernel = Kernel::new("rays/done");

fn variant(kernel: Kernel, counts: &FeatureCounts) -> Kernel {
    kernel.switched(switch::CONCAVE, counts.may_have_concave())
}

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = vec![IMPORT, DONE];
    kernels.extend(CAST.variants(switch::CONCAVE));
    kernels.extend(CAST_LONG.variants(switch::CONCAVE));
    kernels
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    let counts = &needs.feature_counts;
    let mut kernels = Vec::new();
    if needs.imports_rays {
        kernels.push(IMPORT);
    }
    if needs.casts_rays {
        kernels.extend([variant(CAST, counts), variant(CAST_LONG, counts), DONE]);
    }
    kernels
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let cast = variant(CAST, &inputs.feature_counts);
    let cast_long = variant(CAST_LONG, &inputs.feature_counts);
    for batch in inputs.ray_batches.iter().filter(|batch| batch.count > 0) {
        if let Some(given) = batch.given() {
            let resources = [
                ("given_rays", given.binding()),
                ("ray_template", given.template.as_entire_binding()),
                ("rays", batch.rays.as_entire_binding()),
            ];
            recorder.run_bound(IMPORT, Size::Items(batch.count), Launch::default(), &resources);
        }
        let buffers = [("rays", &batch.rays), ("ray_results", &batch.results), ("long_rays", &batch.long_rays)];
        recorder.run_with(cast, Size::Items(batch.count), Launch::default(), &buffers);
        update_dispatch_sizes(recorder);
        recorder.run_with(cast_long, Counter::LongRays.indirect(), Launch::default(), &buffers);
        recorder.run(DONE, Size::Groups(1));
    }
}
