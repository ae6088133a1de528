//! Compiling ahead of time.

use crate::Result;
use crate::gpu::{BindGroups, Gpu, IN_BROWSER, Patience, Recorder, Size, Store};
use crate::layout::Launch;
use crate::stages;

/// Compiles every kernel, and dispatches it over nothing, since some drivers leave most of the work until then.
pub fn warm_up(gpu: &Gpu) -> Result<()> {
    for kernel in stages::kernels() {
        let compiled = gpu.compiled(&kernel)?;
        // A browser compiles in the background, and to the end.
        if IN_BROWSER {
            continue;
        }
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        let zeros = compiled.bindings.iter().filter(|binding| binding.name != "launch");
        let store_for = |ty| match ty {
            wgpu::BindingType::Buffer { .. } => gpu.buffer("zeros", 4096, usage).map(Store::Buffer),
            _ => gpu.sheet("zeros", 16).map(Store::Sheet),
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
        pollster::block_on(gpu.idle(Patience::Block))?;
    }
    Ok(())
}
