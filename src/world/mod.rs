//! The public face of the library, split by topic.

mod body;
mod capacity;
mod content;
mod fields;
mod frames;
mod gameplay;
mod groups;
mod joints;
mod particles;
mod shape;
mod stepping;

pub use body::{BodyMut, BodyRef};
pub use capacity::{Capacity, Kernels};
use glam::Vec3;
pub use joints::{JointMut, JointRef, JointState};
pub use particles::{ParticleBuffers, ParticlesMut, ParticlesRef};
pub use shape::{ShapeMut, ShapeRef};

use crate::gpu::{Gpu, Patience};
use crate::layout::Tick;
use crate::math::Cells;
use crate::model::Model;
use crate::pipeline::Pipeline;
use crate::{AdapterChoice, Clock, Picture, Result, View, WorldConfig, render, request_device};

/// A simulation that lives on the GPU.
///
/// Edits are queued on the host, and take effect in order at the start of the next tick that is
/// recorded. The same edits before the same ticks give the same bits, on one adapter and driver.
pub struct World {
    config: WorldConfig,
    clock: Clock,
    pub(crate) model: Model,
    pub(crate) pipeline: Pipeline,
    /// The physics of the last recorded tick.
    recorded: Tick,
}

impl World {
    /// A world on your device. Worlds on one device share their compiled kernels.
    ///
    /// # Errors
    /// If the config is out of range, or the device's limits are below WebGPU's defaults.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, config: WorldConfig) -> Result<Self> {
        let clock = checked_clock(Clock::new(config.rate)?, &config)?;
        let pipeline = Pipeline::new(Gpu::of(device, queue)?, config.minimal_capacity)?;
        let model = Model::new(Cells::new(config.length_unit));
        let mut world = Self { config, clock, model, pipeline, recorded: Tick::default() };
        world.set_config(config)?;
        Ok(world)
    }

    /// A world on a device of its own, on the fastest adapter.
    pub fn headless(config: WorldConfig) -> Result<Self> {
        Self::headless_on(&AdapterChoice::Fastest, config)
    }

    /// A world on a device of its own. To do this without blocking, use [`request_device`] and [`new`](Self::new).
    pub fn headless_on(adapter: &AdapterChoice, config: WorldConfig) -> Result<Self> {
        let (device, queue) = pollster::block_on(request_device(adapter))?;
        Self::new(&device, &queue, config)
    }

    /// The device that the world is on.
    pub fn device(&self) -> &wgpu::Device {
        &self.pipeline.gpu.device
    }

    /// That device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.pipeline.gpu.queue
    }

    /// The settings of the next tick.
    pub fn config(&self) -> WorldConfig {
        self.config
    }

    /// Changes the settings, from the next tick on. A new gravity or length unit wakes every body.
    pub fn set_config(&mut self, config: WorldConfig) -> Result<()> {
        self.clock = checked_clock(self.clock.clone(), &config)?;
        (self.pipeline.is_minimal, self.pipeline.profile) = (config.minimal_capacity, config.profile);
        self.model.tick_seconds = self.clock.tick_seconds();
        self.model.length_unit = config.length_unit;
        self.model.set_mirrored(config.mirror);
        self.config = config;
        Ok(())
    }

    fn physics(&self) -> Tick {
        self.config.physics(self.clock.tick_seconds() as f32)
    }

    /// Changes [`WorldConfig::gravity`].
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        self.set_config(self.config.with_gravity(gravity))
    }

    /// Waits for every recorded tick, and draws the last from the GPU's own buffers, lit and with
    /// shadows. Sensors, and shapes that have yet to be part of a tick, are left out.
    pub fn picture(&mut self, view: &View) -> Result<Picture> {
        pollster::block_on(self.picture_with(view, Patience::Block))
    }

    /// [`picture`](Self::picture) without blocking.
    pub async fn picture_async(&mut self, view: &View) -> Result<Picture> {
        self.picture_with(view, Patience::Yield).await
    }

    async fn picture_with(&mut self, view: &View, patience: Patience) -> Result<Picture> {
        self.wait_with(self.recorded_tick(), patience).await?;
        let sets = self.particle_sets().filter_map(|id| self.particles(id).ok());
        let clouds: Vec<_> = sets.filter_map(|set| Some((set.buffers()?, set.count(), set.radius()))).collect();
        let clouds = clouds.iter().map(|&(buffers, count, radius)| render::Cloud {
            particles: buffers.particles,
            origin: buffers.origin,
            count,
            radius,
        });
        render::picture(&self.pipeline.gpu, &self.pipeline.columns, &self.model, clouds.collect(), view, patience).await
    }
}

fn checked_clock(mut clock: Clock, config: &WorldConfig) -> Result<Clock> {
    config.validate()?;
    clock.set_rate(config.rate)?;
    clock.set_time_scale(config.time_scale)?;
    Ok(clock)
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("bodies", &self.body_count())
            .field("shapes", &self.shape_count())
            .field("recorded_tick", &self.recorded_tick())
            .field("finished_tick", &self.finished_tick())
            .finish_non_exhaustive()
    }
}
