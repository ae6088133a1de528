//! The application's own compute passes over a tick's hits and contacts.

use std::sync::Arc;

use glam::DVec3;

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::Viewpoint;
use crate::stages::effects::EventBuffers;

impl World {
    /// Runs a compute pass of yours at the end of the next tick. The pass reads that tick's hits and streamed contacts,
    /// with positions counted from `origin`, and so can make sparks, decals or damage without a readback.
    ///
    /// `pass` is kept until the tick has finished, and is called again if the tick has to be recorded again. It sees
    /// each hit and contact exactly once all the same. What it writes is there for the next tick's passes. A tick that
    /// is run again after a [rollback](Self::rollback) is a new one, and has only the passes that it is given.
    ///
    /// A tick with more hits than the device can list gives the pass none, as it raises no events for them but
    /// [`HitsOmitted`](crate::EventKind::HitsOmitted). The same goes for contacts.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let damage = world.device().create_buffer(&wgpu::BufferDescriptor {
    /// #     label: None, size: 1024, usage: wgpu::BufferUsages::STORAGE, mapped_at_creation: false,
    /// # });
    /// let hurt = "
    ///     @group(0) @binding(0) var<uniform> events: TalusEvents;
    ///     @group(0) @binding(1) var<storage> hits: array<TalusHit>;
    ///     @group(0) @binding(2) var<storage, read_write> damage: array<atomic<u32>>;
    ///     @compute @workgroup_size(TALUS_GROUP_SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {
    ///         if id.x < events.hits {
    ///             atomicAdd(&damage[hits[id.x].bodies.x], u32(hits[id.x].impulse));
    ///             atomicAdd(&damage[hits[id.x].bodies.y], u32(hits[id.x].impulse));
    ///         }
    ///     }";
    /// let source = wgpu::ShaderSource::Wgsl([WGSL, hurt].concat().into());
    /// let module = &world.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    /// let pipeline = world.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
    ///     label: None, layout: None, module, entry_point: None, compilation_options: Default::default(), cache: None,
    /// });
    ///
    /// world.after_tick([0.0; 3], move |encoder, EventBuffers { device, events, hits, hit_dispatch, .. }| {
    ///     let entries = [(0, events), (1, hits), (2, &damage)]
    ///         .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    ///     let layout = &pipeline.get_bind_group_layout(0);
    ///     let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    ///     let mut pass = encoder.begin_compute_pass(&Default::default());
    ///     pass.set_pipeline(&pipeline);
    ///     pass.set_bind_group(0, &group, &[]);
    ///     pass.dispatch_workgroups_indirect(hit_dispatch, 0);
    /// })?;
    /// world.step()?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if a pass with a different origin already follows the tick.
    pub fn after_tick(
        &mut self,
        origin: impl Into<DVec3>,
        pass: impl Fn(&mut wgpu::CommandEncoder, EventBuffers<'_>) + wgpu::WasmNotSendSync + 'static,
    ) -> Result<()> {
        let origin = origin.into();
        let viewpoint = Viewpoint::at(self.model.cells(), origin)?;
        let effects = &mut self.pipeline.features_mut().effects;
        if effects.pass_origin().is_some_and(|shared| shared != viewpoint) {
            return Err(check::invalid("origin", origin.to_array(), "that of the other passes after the tick"));
        }
        effects.add_pass(viewpoint, Arc::new(pass));
        Ok(())
    }

    /// Has the next tick leave its hits on the GPU, for the passes of [`after_tick`](Self::after_tick) alone. They are
    /// not read back, and raise no events.
    pub fn keep_hits_on_gpu(&mut self) {
        self.pipeline.features_mut().effects.keeps_hits_on_gpu = true;
    }
}
