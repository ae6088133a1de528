//! Batches of rays, cast through the tree once it holds the tick's edits.

use super::{Needs, SizeEstimate, TickInputs, count_launches};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::schema::{Counter, switch};

const CAST: Kernel = Kernel::new("rays/cast");
const CAST_LONG: Kernel = Kernel::new("rays/cast_long");
const DONE: Kernel = Kernel::new("rays/done");
pub fn kernels() -> Vec<Kernel> {
    [&CAST.variants(switch::CONCAVE)[..], &CAST_LONG.variants(switch::CONCAVE), &[DONE]].concat()
}

pub fn needed(needs: &Needs) -> Vec<Kernel> {
    if !needs.casts_rays {
        return Vec::new();
    }
    let has_concave = needs.feature_counts.may_have_concave();
    vec![CAST.switched(switch::CONCAVE, has_concave), CAST_LONG.switched(switch::CONCAVE, has_concave), DONE]
}

pub fn record(recorder: &mut Recorder<'_>, inputs: &TickInputs, _: &SizeEstimate) {
    let [cast, cast_long] =
        [CAST, CAST_LONG].map(|kernel| kernel.switched(switch::CONCAVE, inputs.feature_counts.may_have_concave()));
    for batch in inputs.ray_batches.iter().filter(|batch| batch.count > 0) {
        let buffers = [("rays", &batch.rays), ("ray_results", &batch.results), ("long_rays", &batch.long_rays)];
        recorder.run_with(cast, Size::Items(batch.count), Launch::default(), &buffers);
        count_launches(recorder);
        recorder.run_with(cast_long, Counter::LongRays.indirect(), Launch::default(), &buffers);
        recorder.run(DONE, Size::Groups(1));
    }
}
