//! The public face of the library. The methods of `World` are split into files by topic.
//!
//! An edit checks its input, changes the model through the model's own methods, and then notes a command in the
//! journal, so that a recording can repeat it.

mod atomic;
mod batch;
mod body;
mod breakables;
mod capacity;
mod content;
mod drawing;
mod effects;
mod fabrics;
mod fields;
mod frames;
mod gameplay;
mod geometry;
mod groups;
mod in_world;
mod joints;
mod kernels;
mod network;
mod particle_passes;
mod particles;
mod shape;
mod stepping;
mod touching;

pub use body::{BodyMut, BodyRef};
pub use capacity::Capacity;
pub use geometry::GeometryRef;
use glam::Vec3;
pub use in_world::InWorld;
pub use joints::{JointMut, JointRef, JointState};
pub use kernels::Kernels;
pub use network::BodyState;
pub use particles::{ParticleBuffers, ParticlesMut, ParticlesRef};
pub use shape::{ShapeMut, ShapeRef};
pub use touching::Touch;

use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::math::Cells;
use crate::gpu::{AdapterChoice, Gpu, Profiler, WaitMode, request_device};
use crate::model::config::WorldConfig;
use crate::model::{Command, Model};
use crate::pipeline::Pipeline;
use crate::schema::library::library;

/// A simulation that lives on the GPU.
///
/// Edits are queued on the host, and take effect in order at the start of the next tick that is recorded. The same
/// edits before the same ticks give the same results bit for bit, on one adapter and driver.
pub struct World {
    clock: Clock,
    pub(crate) model: Model,
    pub(crate) pipeline: Pipeline,
    /// What the layer that draws keeps between pictures. That layer is above this one, so its type is not named here.
    render_cache: Option<Box<dyn std::any::Any + Send + Sync>>,
    /// Whether a [`planar::World`](crate::planar::World) holds this world. That wrapper lends it out for editing, so
    /// the world itself has to refuse a 3D snapshot.
    pub(crate) is_held_planar: bool,
}

impl World {
    /// Makes a world on your device. Worlds on one device share their compiled kernels.
    ///
    /// # Errors
    /// Fails if the config is out of range, or if one of the device's limits is too low for the kernels. WebGPU's
    /// default limits are enough.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, config: WorldConfig) -> Result<Self> {
        let model = Model::new(config, Cells::new(config.length_unit), crate::base::id::new_tag())?;
        Self::of(model, Pipeline::new(Gpu::shared(device, queue, library())?, config.minimal_capacity)?)
    }

    pub(crate) fn of(model: Model, pipeline: Pipeline) -> Result<Self> {
        Profiler::check(pipeline.gpu(), model.config().profile)?;
        let clock = Clock::new(model.config().rate)?;
        let mut world = Self { clock, model, pipeline, render_cache: None, is_held_planar: false };
        world.follow_config()?;
        Ok(world)
    }

    /// Passes the model's config on to the pipeline and the clock.
    fn follow_config(&mut self) -> Result<()> {
        let config = self.config();
        self.pipeline.configure(config.minimal_capacity, config.profile);
        self.clock.set_rate(config.rate)?;
        self.clock.set_time_scale(config.time_scale)
    }

    /// Waits for every recorded tick, and makes the columns hold what the last one left.
    pub(crate) async fn settle(&mut self, wait_mode: WaitMode) -> Result<()> {
        self.wait_with(self.recorded_tick(), wait_mode).await?;
        self.pipeline.settle()
    }

    /// Makes a world on a device of its own, on the fastest adapter.
    pub fn headless(config: WorldConfig) -> Result<Self> {
        Self::headless_on(&AdapterChoice::Fastest, config)
    }

    /// Makes a world on a device of its own, on the chosen adapter. To do this without blocking, use [`request_device`]
    /// and [`new`](Self::new).
    pub fn headless_on(adapter: &AdapterChoice, config: WorldConfig) -> Result<Self> {
        let (device, queue) = crate::gpu::block_on(request_device(adapter))?;
        Self::new(&device, &queue, config)
    }

    /// The device that the world is on.
    pub fn device(&self) -> &wgpu::Device {
        &self.pipeline.gpu().device
    }

    /// The queue of the world's device.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.pipeline.gpu().queue
    }

    /// The settings of the next tick.
    pub fn config(&self) -> WorldConfig {
        *self.model.config()
    }

    /// Changes the settings, from the next tick on. A new gravity or length unit wakes every body.
    pub fn set_config(&mut self, config: WorldConfig) -> Result<()> {
        Profiler::check(self.pipeline.gpu(), config.profile)?;
        self.model.set_config(config)?;
        self.model.note(|| Command::Configure(Box::new(config)));
        self.follow_config()
    }

    /// Changes [`WorldConfig::gravity`].
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        self.set_config(self.config().with_gravity(gravity))
    }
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
