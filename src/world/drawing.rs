//! What a renderer takes from the GPU, and its own passes there.

use std::sync::Arc;

use glam::DVec3;

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::WaitMode;
use crate::render::{self, Instances, Picture, Transforms, View};
use crate::schema::Viewpoint;
use crate::stages::exchange::TickBuffers;

impl World {
    /// One more than the highest [`BodyId::index`](crate::BodyId::index) so far: the length of an array by body.
    pub fn body_slots(&self) -> u32 {
        self.model.bodies.slot_count()
    }

    /// Records a pass that writes this frame's pose of every body, mirrored or not, with positions counted from
    /// `origin`. Call it after the frame's ticks. Nothing crosses the bus.
    ///
    /// Poses are [`Clock::alpha`](crate::Clock::alpha) of the way through the last recorded tick, or at its end before
    /// the first [frame](Self::begin_frame). So they are the [`interpolated_poses`](Self::interpolated_poses) without
    /// the delay of the readback. A teleport is a jump. A body is present from when its first tick is recorded until it
    /// is removed. While a tick is [stalled](crate::StepStats::stalls), slots that change hands are cleared and nothing
    /// else is written.
    ///
    /// # Errors
    /// If the buffer is too small for [`body_slots`](Self::body_slots), or is not storage.
    pub fn write_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        instances: Instances<'_>,
        origin: impl Into<DVec3>,
    ) -> Result<()> {
        let alpha = self.alpha();
        self.pipeline.write_transforms(encoder, &self.model, instances, origin.into(), alpha)?;
        self.pipeline.is_drawn = true;
        Ok(())
    }

    /// [`write_transforms`](Self::write_transforms) into a buffer that grows by itself. Returns true if it has been
    /// replaced, and your bind groups of it have to be.
    pub fn update_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        transforms: &mut Transforms,
        origin: impl Into<DVec3>,
    ) -> Result<bool> {
        let origin = self.model.cells.check("origin", origin.into())?;
        let (buffer, is_new) = transforms.make_room(&self.pipeline.gpu, encoder, self.body_slots())?;
        self.write_transforms(encoder, Instances::transforms(buffer), origin).map(|()| is_new)
    }

    pub(crate) fn alpha(&self) -> f32 {
        if self.model.playback.is_on() { self.clock.alpha() } else { 1.0 }
    }

    /// Has the next tick run a compute pass of yours, after its edits. The pass reads the bodies, with positions
    /// counted from `origin`, and adds forces. A recording holds those, and needs no pass to replay.
    ///
    /// `pass` is kept until the tick has finished, and is called again if the tick has to be recorded again. The
    /// forces take effect exactly once all the same. So have it bind only what you do not change in the meantime.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5))?);
    /// let hover = "
    ///     @group(0) @binding(0) var<uniform> tick: TalusTick;
    ///     @group(0) @binding(1) var<storage> bodies: array<TalusBody>;
    ///     @group(0) @binding(2) var<storage, read_write> forces: array<TalusForce>;
    ///     @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    ///         if id.x < tick.body_slots && bodies[id.x].inverse_mass > 0.0 {
    ///             forces[id.x].force.y += 9.81 / bodies[id.x].inverse_mass;
    ///         }
    ///     }";
    /// let source = wgpu::ShaderSource::Wgsl([WGSL, hover].concat().into());
    /// let module = &world.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    /// let pipeline = world.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
    ///     label: None, layout: None, module, entry_point: None, compilation_options: Default::default(), cache: None,
    /// });
    ///
    /// let id = world.add_body(Body::dynamic().with(ball))?;
    /// world.before_tick([0.0; 3], move |encoder, TickBuffers { device, body_slots, tick, bodies, forces, .. }| {
    ///     let entries = [(0, tick), (1, bodies), (2, forces)]
    ///         .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    ///     let layout = &pipeline.get_bind_group_layout(0);
    ///     let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    ///     let mut pass = encoder.begin_compute_pass(&Default::default());
    ///     pass.set_pipeline(&pipeline);
    ///     pass.set_bind_group(0, &group, &[]);
    ///     pass.dispatch_workgroups(body_slots.div_ceil(64), 1, 1);
    /// })?;
    /// world.step()?;
    /// assert!(world.body(id)?.velocity()?.length() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tick has another pass with another origin.
    pub fn before_tick(
        &mut self,
        origin: impl Into<DVec3>,
        pass: impl Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync + 'static,
    ) -> Result<()> {
        let (origin, requests) = (origin.into(), &mut self.pipeline.requests);
        let viewpoint = Viewpoint::at(self.model.cells, origin)?;
        if !requests.passes.is_empty() && requests.origin != viewpoint {
            return Err(check::invalid("origin", origin.to_array(), "that of the tick's other passes"));
        }
        requests.origin = viewpoint;
        requests.passes.push(Arc::new(pass));
        Ok(())
    }

    /// Waits for every recorded tick, and draws the last with a [`Renderer`](crate::Renderer).
    pub fn picture(&mut self, view: &View) -> Result<Picture> {
        crate::gpu::block_on(self.picture_with(view, WaitMode::Block))
    }

    /// [`picture`](Self::picture) without blocking.
    pub async fn picture_async(&mut self, view: &View) -> Result<Picture> {
        self.picture_with(view, WaitMode::Yield).await
    }

    async fn picture_with(&mut self, view: &View, wait_mode: WaitMode) -> Result<Picture> {
        self.settle(wait_mode).await?;
        let mut renderer = self.photographer.take().unwrap_or_else(|| render::for_pictures().into());
        let picture = render::picture(&mut renderer, self, view, wait_mode).await;
        self.photographer = Some(renderer);
        picture
    }
}
