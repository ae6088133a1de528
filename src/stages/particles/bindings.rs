//! Binds one set's arrays for its kernels.

use wgpu::BindingResource;

use super::inputs::{STEP_PARAMS_STRIDE, SetInputs};
use crate::gpu::{Kernel, Launch, Recorder, Size};
use crate::parallel::Sort;

/// Records one set's kernels, and keeps track of which half of each ping-pong pair is current.
pub struct SetRecorder<'a, 'r> {
    pub inner: &'a mut Recorder<'r>,
    set: &'a SetInputs,
    /// The step whose parameters are bound, counted from the start of the tick.
    pub step: u32,
    /// Whether the tick is skipped. The kernels get this as `launch.mode`.
    pub is_skipped: bool,
    /// Which of the two textures of positions is read. The other is written.
    read_positions: usize,
    /// Which of the two textures of velocities is read.
    read_velocities: usize,
    /// Whether the sort has left its result in the spare lists.
    is_sorted_into_spares: bool,
}

impl<'a, 'r> SetRecorder<'a, 'r> {
    pub fn new(inner: &'a mut Recorder<'r>, set: &'a SetInputs) -> Self {
        Self {
            inner,
            set,
            step: 0,
            is_skipped: false,
            read_positions: 0,
            read_velocities: 0,
            is_sorted_into_spares: false,
        }
    }

    /// Runs a kernel over every index that may hold a particle, and over one more, where a scan puts its total.
    pub fn run(&mut self, kernel: Kernel) {
        self.run_over(kernel, self.set.params.bound + 1, 0);
    }

    /// Runs a kernel over a number of items, with a `launch.index`.
    pub fn run_over(&mut self, kernel: Kernel, items: u32, index: u32) {
        let launch = Launch { index, mode: self.is_skipped.into() };
        let resources = self.resources();
        self.inner.run_bound(kernel, Size::Items(items), launch, &resources);
    }

    /// Makes later kernels read the positions that the last one wrote.
    pub fn swap_positions(&mut self) {
        self.read_positions = 1 - self.read_positions;
    }

    /// Makes later kernels read the velocities that the last one wrote.
    pub fn swap_velocities(&mut self) {
        self.read_velocities = 1 - self.read_velocities;
    }

    /// Sorts the particles' indices by the low bytes of their keys.
    pub fn sort(&mut self, sort: &Sort, key_bytes: u32) {
        let arrays = &self.set.arrays;
        sort.record_bytes(self.inner, key_bytes, arrays.sort_lists.each_ref(), arrays.spare_lists.each_ref());
        self.is_sorted_into_spares = key_bytes % 2 == 1;
    }

    /// Lists everything of the set's that a kernel may bind, by the names that the shaders use.
    fn resources(&self) -> Vec<(&'static str, BindingResource<'a>)> {
        let set = self.set;
        let arrays = &set.arrays;
        let (sorted, idle) = if self.is_sorted_into_spares {
            (&arrays.spare_lists, &arrays.sort_lists)
        } else {
            (&arrays.sort_lists, &arrays.spare_lists)
        };
        let buffers = [
            ("particles", &arrays.particles),
            ("status", &arrays.status),
            ("set_status", &arrays.status),
            ("normals", &arrays.normals),
            ("strands", &arrays.strands),
            ("ranks", arrays.ranks()),
            ("buckets", &sorted[0]),
            ("order", &sorted[1]),
            ("bucket_ranks", &idle[0]),
        ];
        let textures = [
            ("places_in", &arrays.positions[self.read_positions]),
            ("places_out", &arrays.positions[1 - self.read_positions]),
            ("particle_velocities_in", &arrays.velocities[self.read_velocities]),
            ("particle_velocities_out", &arrays.velocities[1 - self.read_velocities]),
            ("contact_planes_in", &arrays.contact_planes),
            ("contact_planes_out", &arrays.contact_planes),
            ("survivors_in", &arrays.contact_planes),
            ("survivors_out", &arrays.contact_planes),
            ("fabric_vertices_in", &arrays.fabric_vertices),
            ("neighbors_in", &arrays.neighbors),
            ("neighbors_out", &arrays.neighbors),
        ];
        let first_byte = u64::from(self.step) * STEP_PARAMS_STRIDE;
        let params = set.step_params.slice(first_byte..first_byte + STEP_PARAMS_STRIDE);

        let mut resources = vec![("set_params", params.try_into().expect("the slice is not empty"))];
        resources.extend(set.uploads.iter().map(|(name, buffer)| (*name, buffer.as_entire_binding())));
        resources.extend(buffers.map(|(name, buffer)| (name, buffer.as_entire_binding())));
        resources.extend(textures.map(|(name, view)| (name, BindingResource::TextureView(view))));
        resources
    }
}
