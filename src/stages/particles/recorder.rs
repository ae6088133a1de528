//! Binds one pool's arrays for its kernels.

use wgpu::BindingResource;

use super::inputs::PoolInputs;
use crate::gpu::{Buffer, Kernel, Launch, Recorder, Size};

/// On a software driver an invocation of a short kernel takes this many particles. Many dispatches find that the GPU
/// has decided against them, and there an idle invocation costs as much as a short one's work.
const SOFTWARE_STRIDE: u32 = 64;
/// A search takes fewer, since such a driver ends an invocation's loops after 65,535 rounds in all.
const SOFTWARE_SEARCH_STRIDE: u32 = 16;

/// One pool's resources, by the names that the shaders use.
pub struct PoolRecorder<'a> {
    pub inputs: &'a PoolInputs,
    resources: Vec<(&'static str, BindingResource<'a>)>,
}

impl<'a> PoolRecorder<'a> {
    pub fn new(inputs: &'a PoolInputs) -> Self {
        let pool = &*inputs.pool;
        let [sorted_keys, sorted_values] = if pool.key_bytes() % 2 == 1 { &pool.spare_lists } else { &pool.sort_lists };
        let buffers = [
            ("particles", &pool.storage.particles),
            ("particle_extras", &pool.storage.extras),
            ("statuses", &pool.storage.statuses),
            ("tears", &pool.storage.tears),
            ("ranks", &pool.sort_lists[0]),
            ("keys", &pool.sort_lists[0]),
            ("values", &pool.sort_lists[1]),
            ("sorted_keys", sorted_keys),
            ("sorted_values", sorted_values),
            // A tick that is given no particles reads none, but has to bind something.
            ("given", &inputs.tables.buffers[1].1),
        ];
        let tables = inputs.tables.buffers.iter().map(|(name, buffer)| (*name, buffer));
        let mut resources: Vec<_> = pool.stores.iter().map(|(name, store)| (*name, store.binding())).collect();
        resources.extend(buffers.into_iter().chain(tables).map(|(name, buffer)| (name, buffer.as_entire_binding())));
        Self { inputs, resources }
    }

    /// Dispatches a kernel that binds nothing but the pool's arrays and columns.
    pub fn run(&self, recorder: &mut Recorder<'_>, kernel: Kernel, size: Size, launch: Launch) {
        recorder.run_kept(kernel, size, launch, &self.resources, Some((&self.inputs.tables.groups, 0)));
    }

    /// Dispatches a kernel that also binds buffers which are for this tick alone.
    pub fn run_with(
        &self,
        recorder: &mut Recorder<'_>,
        (kernel, size, launch): (Kernel, Size, Launch),
        buffers: &[(&'static str, &Buffer)],
    ) {
        let mut resources: Vec<_> = buffers.iter().map(|&(name, buffer)| (name, buffer.as_entire_binding())).collect();
        resources.extend_from_slice(&self.resources);
        recorder.run_bound(kernel, size, launch, &resources);
    }

    /// Dispatches a kernel whose loops are short over so many items.
    pub fn run_over(&self, recorder: &mut Recorder<'_>, kernel: Kernel, items: u32, launch: Launch) {
        let stride = if recorder.gpu.tuning.is_software { SOFTWARE_STRIDE } else { 1 };
        self.run(recorder, kernel, Size::Items(items / stride), launch);
    }

    /// Dispatches a kernel whose loops are short over the slots.
    pub fn run_over_slots(&self, recorder: &mut Recorder<'_>, kernel: Kernel, launch: Launch) {
        self.run_over(recorder, kernel, self.inputs.params.slots, launch);
    }

    /// Dispatches a kernel that walks a tree or a grid, with an invocation for each slot.
    pub fn run_search(&self, recorder: &mut Recorder<'_>, kernel: Kernel) {
        self.run(recorder, kernel, Size::Items(self.inputs.params.slots), Launch::default());
    }

    /// Dispatches a kernel over the slots whose loops take up to a few thousand rounds.
    pub fn run_short_search(&self, recorder: &mut Recorder<'_>, kernel: Kernel, launch: Launch) {
        let stride = if recorder.gpu.tuning.is_software { SOFTWARE_SEARCH_STRIDE } else { 1 };
        self.run(recorder, kernel, Size::Items(self.inputs.params.slots / stride), launch);
    }

    /// Dispatches a kernel that looks for the shapes near each slot. Only a mesh or a height field makes that long.
    pub fn run_shape_search(&self, recorder: &mut Recorder<'_>, kernel: Kernel, launch: Launch, has_concave: bool) {
        if has_concave {
            self.run(recorder, kernel, Size::Items(self.inputs.params.slots), launch);
        } else {
            self.run_short_search(recorder, kernel, launch);
        }
    }

    pub fn run_over_sets(&self, recorder: &mut Recorder<'_>, kernel: Kernel, launch: Launch) {
        self.run(recorder, kernel, Size::Items(self.inputs.params.sets), launch);
    }

    /// Sorts the keys and the values, if the pool's plan has any.
    pub fn sort(&self, recorder: &mut Recorder<'_>) {
        let pool = &*self.inputs.pool;
        let kept = Some(&self.inputs.tables.sort_groups);
        pool.sort.record_bytes(
            recorder,
            pool.key_bytes(),
            pool.sort_lists.each_ref(),
            pool.spare_lists.each_ref(),
            kept,
        );
    }

    /// Turns the marks of the survivors into their ranks.
    pub fn scan(&self, recorder: &mut Recorder<'_>) {
        let pool = &*self.inputs.pool;
        pool.scan.record_kept(recorder, &pool.sort_lists[0], Some((&self.inputs.tables.scan_groups, 0)));
    }
}
