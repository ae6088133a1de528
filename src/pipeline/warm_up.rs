//! Compiling ahead of time.

use super::Pipeline;
use crate::base::error::Result;
use crate::gpu::{BindGroups, Gpu, IN_BROWSER, Kernel, Launch, Recorder, Size, Store, WaitMode};
use crate::model::Model;
use crate::stages::{self, Needs};

impl Pipeline {
    /// The kernels that the model's ticks can dispatch, with the features that it uses now.
    pub fn needed_kernels(&self, model: &Model) -> Vec<Kernel> {
        let (params, interface) = (model.next_params(), model.batch().interface());
        let sets = model.particles().iter().map(|(_, set)| (set.matter.kind, set.matter.is_searched()));
        stages::needed(&Needs {
            feature_counts: self.feature_counts(model),
            tuning: self.gpu.tuning,
            has_sleepers: params.may_sleep == 1 || params.wake_all == 1,
            is_hashed: params.is_hashed == 1,
            ranks_hits: params.strongest_hits > 0,
            keeps_ticks: model.config().rollback_ticks > 0,
            has_fields: !model.fields().list().is_empty() || model.has_lifetimes(),
            casts_rays: !self.features.rays.batches().is_empty(),
            has_actions: interface.action_len() > 0,
            observes_rays: interface.has_rays(),
            particle_sets: sets.collect(),
        })
    }
}

/// Compiles kernels, and dispatches each over nothing, since some drivers leave most of the work until then.
pub fn warm_up(gpu: &Gpu, kernels: &[Kernel]) -> Result<()> {
    for &kernel in kernels {
        let compiled = gpu.compiled(&kernel)?;
        // A browser compiles in the background, and to the end.
        if IN_BROWSER {
            continue;
        }
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        let zeros = compiled.bindings.iter().filter(|binding| binding.name != Launch::BINDING);
        let store_for = |ty| match ty {
            wgpu::BindingType::Buffer { .. } => gpu.buffer("zeros", 4096, usage).map(Store::Buffer),
            _ => gpu.texture_buffer("zeros", 4096).map(Store::Sheet),
        };
        let zeros = zeros.map(|binding| Ok((binding.name.as_str(), store_for(binding.entry.ty)?)));
        let zeros = zeros.collect::<Result<Vec<_>>>()?;

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let (columns, mut groups) = (Default::default(), BindGroups::default());
        let mut recorder = Recorder::new(gpu, &columns, &mut groups, &mut encoder);
        let resources: Vec<_> = zeros.iter().map(|(name, store)| (*name, store.binding())).collect();
        recorder.run_bound(kernel, Size::Groups(1), Launch::default(), &resources);
        recorder.finish()?;
        // One at a time, so that a frame submitted meanwhile waits behind one kernel at most.
        gpu.submit(encoder)?;
        pollster::block_on(gpu.idle(WaitMode::Block))?;
    }
    Ok(())
}
