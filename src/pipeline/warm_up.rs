//! Compiling kernels ahead of time, so that the first tick that needs one does not hitch.

use super::Pipeline;
use crate::base::error::Result;
use crate::gpu::{BindGroups, Columns, Gpu, IN_BROWSER, Kernel, Launch, Recorder, Size, Store, WaitMode};
use crate::model::Model;
use crate::particles::Families;
use crate::stages::particles::PoolKind;
use crate::stages::{self, Needs, SolverPlan};

/// The size of each placeholder resource that a kernel is warmed up with.
const PLACEHOLDER_BYTES: u64 = 4096;

impl Pipeline {
    /// The kernels that the model's ticks can dispatch, with the features that it uses now.
    pub fn needed_kernels(&self, model: &Model) -> Vec<Kernel> {
        let params = model.next_params();
        let interface = model.batch().interface();
        let sets = model.particles();
        let families = Families::of(sets, model.config().worlds);
        let pool_of = |family: &[u32]| match family {
            &[only] => PoolKind::Alone(sets[only].matter.kind),
            _ => PoolKind::Meeting,
        };
        let feature_counts = self.feature_counts(model);
        stages::needed(&Needs {
            feature_counts,
            plan: SolverPlan::new(self.layout, &feature_counts),
            tuning: self.gpu.tuning,
            has_sleepers: params.may_sleep == 1 || params.wake_all == 1,
            is_hashed: params.is_hashed == 1,
            ranks_hits: params.strongest_hits > 0,
            keeps_ticks: model.config().rollback_ticks > 0,
            has_fields: !model.fields().list().is_empty() || model.lifecycle().has_expiries(),
            casts_rays: !self.features.rays.batches().is_empty(),
            imports_rays: self.features.rays.batches().iter().any(|batch| batch.given().is_some()),
            has_actions: interface.action_len() > 0,
            observes_rays: interface.has_rays(),
            particle_pools: families.iter().map(pool_of).collect(),
            has_particle_passes: self.features.particles.requests.has_passes(),
        })
    }
}

/// Compiles kernels, and dispatches each once, since some drivers leave most of the work until the first dispatch.
pub fn warm_up(gpu: &Gpu, kernels: &[Kernel]) -> Result<()> {
    for &kernel in kernels {
        gpu.compiled(&kernel)?;
        // A browser compiles the whole kernel in the background, and the host cannot wait for a dispatch there.
        if !IN_BROWSER {
            dispatch_over_nothing(gpu, kernel)?;
        }
    }
    Ok(())
}

/// Runs one workgroup of a kernel on zeroed resources, in which it finds no work, and waits for it.
fn dispatch_over_nothing(gpu: &Gpu, kernel: Kernel) -> Result<()> {
    let compiled = gpu.compiled(&kernel)?;
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
    let mut placeholders = Vec::new();
    // The recorder binds the launch itself.
    for binding in compiled.bindings.iter().filter(|binding| binding.name != Launch::BINDING) {
        let store = match binding.entry.ty {
            wgpu::BindingType::Buffer { .. } => Store::Buffer(gpu.buffer("zeros", PLACEHOLDER_BYTES, usage)?),
            _ => Store::Texture(gpu.texture_buffer("zeros", PLACEHOLDER_BYTES)?),
        };
        placeholders.push((binding.name.as_str(), store));
    }
    let resources: Vec<_> = placeholders.iter().map(|(name, store)| (*name, store.binding())).collect();

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let no_columns = Columns::default();
    let mut bind_groups = BindGroups::default();
    let mut recorder = Recorder::new(gpu, &no_columns, &mut bind_groups, &mut encoder);
    recorder.run_bound(kernel, Size::Groups(1), Launch::default(), &resources);
    recorder.finish()?;
    gpu.submit(encoder)?;
    // Waiting for each kernel means that a frame submitted meanwhile is held up by one kernel at most.
    pollster::block_on(gpu.idle(WaitMode::Block))
}
