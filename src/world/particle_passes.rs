//! The application's own compute passes over a set of particles.

use std::sync::Arc;

use super::ParticlesMut;
use crate::base::error::Result;
use crate::model::ParticleCommand;
use crate::particles::Particle;
use crate::stages::particles::ParticlePassBuffers;

impl ParticlesMut<'_> {
    /// Runs a compute pass of yours over the set in the next tick. The pass reads the particles as the last tick left
    /// them. It can push them, remove them, and make as many new ones as [`allow_births`](Self::allow_births) has left
    /// room for. A fabric's particles can only be pushed. A recording holds what the pass wrote, so it can be replayed
    /// without the pass.
    ///
    /// `pass` runs after those of [`World::before_tick`](crate::World::before_tick), and so can read what they have
    /// written to buffers of your own. Like them it may be called again, and takes effect exactly once.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// let fountain = "
    ///     @group(0) @binding(0) var<uniform> tick: TalusParticleTick;
    ///     @group(0) @binding(1) var<storage, read_write> births: array<TalusBirth>;
    ///     @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    ///         if id.x < tick.births && id.x % 2u == 0u {
    ///             births[id.x].is_born = 1u;
    ///             births[id.x].velocity = vec3(cos(f32(id.x)), 5.0, sin(f32(id.x)));
    ///         }
    ///     }";
    /// let source = wgpu::ShaderSource::Wgsl([WGSL, fountain].concat().into());
    /// let module = &world.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    /// let pipeline = world.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
    ///     label: None, layout: None, module, entry_point: None, compilation_options: Default::default(), cache: None,
    /// });
    ///
    /// let sparks = world.add_particles(Matter::debris(0.01))?;
    /// let mut set = world.particles_mut(sparks)?;
    /// set.allow_births(Particle::at([0.0; 3]).lifetime(2.0), 100)?;
    /// set.before_tick(move |encoder, ParticlePassBuffers { device, birth_room, tick, births, .. }| {
    ///     let entries = [(0, tick), (1, births)]
    ///         .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    ///     let layout = &pipeline.get_bind_group_layout(0);
    ///     let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    ///     let mut pass = encoder.begin_compute_pass(&Default::default());
    ///     pass.set_pipeline(&pipeline);
    ///     pass.set_bind_group(0, &group, &[]);
    ///     pass.dispatch_workgroups(birth_room.div_ceil(64), 1, 1);
    /// });
    /// world.step()?;
    /// assert_eq!(world.particles(sparks)?.count(), 50);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn before_tick(
        &mut self,
        pass: impl Fn(&mut wgpu::CommandEncoder, ParticlePassBuffers<'_>) + wgpu::WasmNotSendSync + 'static,
    ) {
        let id = self.id();
        self.world.pipeline.features_mut().particles.requests.add(id, Arc::new(pass));
    }

    /// Lets the next tick's [passes](Self::before_tick) make up to `room` particles, in place of any room that an
    /// earlier call gave. They have the density of `template`, and its lifetime unless a pass gives another. Its
    /// position only chooses the origin of a set that has none yet. Each entry takes an id, whether it is used or not.
    pub fn allow_births(&mut self, template: Particle, room: u32) -> Result<()> {
        self.resizable(room.into())?.allow_births(template, room)?;
        self.note(|| ParticleCommand::AllowBirths(template, room));
        Ok(())
    }
}
