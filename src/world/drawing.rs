//! What the layer that draws needs of a world, and the application's own compute passes.

use std::any::Any;
use std::sync::Arc;

use glam::DVec3;

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::{Columns, Gpu};
use crate::model::Model;
use crate::pipeline::TransformOutput;
use crate::schema::Viewpoint;
use crate::stages::exchange::TickBuffers;
use crate::stages::particles::Arrays;

impl World {
    /// One more than the highest [`BodyId::index`](crate::BodyId::index) so far. An array with an entry for each body
    /// needs this length.
    pub fn body_slots(&self) -> u32 {
        self.model.bodies().slot_count()
    }

    /// How far this frame is through the last recorded tick, from 0 to 1.
    pub(crate) fn alpha(&self) -> f32 {
        if self.model.interpolation().is_on() { self.clock.alpha() } else { 1.0 }
    }

    /// Runs a compute pass of yours in the next tick, after that tick's edits. The pass reads the bodies, with
    /// positions counted from `origin`, and adds forces to them. A recording holds those forces, so it can be replayed
    /// without the pass.
    ///
    /// `pass` is kept until the tick has finished, and is called again if the tick has to be recorded again. The forces
    /// take effect exactly once all the same. So have the pass bind only resources that you do not change in the
    /// meantime.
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
    /// Fails if the tick already has a pass with a different origin.
    pub fn before_tick(
        &mut self,
        origin: impl Into<DVec3>,
        pass: impl Fn(&mut wgpu::CommandEncoder, TickBuffers<'_>) + wgpu::WasmNotSendSync + 'static,
    ) -> Result<()> {
        let origin = origin.into();
        let viewpoint = Viewpoint::at(self.model.cells(), origin)?;
        let exchange = &mut self.pipeline.features_mut().exchange;
        if exchange.pass_origin().is_some_and(|shared| shared != viewpoint) {
            return Err(check::invalid("origin", origin.to_array(), "that of the tick's other passes"));
        }
        exchange.add_pass(viewpoint, Arc::new(pass));
        Ok(())
    }

    /// The host's record of the world.
    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        self.pipeline.gpu()
    }

    pub(crate) fn columns(&self) -> &Columns {
        self.pipeline.columns()
    }

    /// The arrays of a set of particles, once a tick has been recorded with the set.
    pub(crate) fn particle_arrays(&self, set: ParticlesId) -> Option<&Arrays> {
        self.pipeline.features().particles.get(set)
    }

    /// Returns the fault that has ended the world's use of the GPU, if there has been one.
    pub(crate) fn check_device(&self) -> Result<()> {
        self.pipeline.check_failure()
    }

    /// Makes every tick from the next one on keep the poses that it starts with, which interpolation needs.
    pub(crate) fn keep_previous_poses(&mut self) {
        self.pipeline.features_mut().drawing.switch_on();
    }

    /// Records a pass that writes every body's pose `alpha` of the way through the last recorded tick.
    pub(crate) fn record_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        output: TransformOutput<'_>,
        origin: DVec3,
        alpha: f32,
    ) -> Result<()> {
        self.pipeline.write_transforms(encoder, &self.model, output, origin, alpha)
    }

    /// Takes out what [`set_render_cache`](Self::set_render_cache) was last given, if that was a `T`.
    pub(crate) fn take_render_cache<T: Any>(&mut self) -> Option<Box<T>> {
        self.render_cache.take()?.downcast().ok()
    }

    pub(crate) fn set_render_cache(&mut self, cache: Box<dyn Any + Send + Sync>) {
        self.render_cache = Some(cache);
    }
}
