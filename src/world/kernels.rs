//! Compiling kernels before they are needed. This avoids hitches, and changes no result.

use std::sync::Arc;

use super::World;
use crate::base::error::Result;
use crate::gpu::{Gpu, Kernel, WaitMode};
use crate::schema::library::library;
use crate::stages;

/// The kernels that have been compiled for a device.
///
/// A world compiles each kernel when it first needs it. To avoid that pause, compile them on another thread while the
/// game loads. All worlds on the device get the kernels, whether made before or after, for as long as this value or any
/// of those worlds lives.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// let cube = world.add_geometry(Geometry::cuboid([1.0; 3]))?;
/// world.add_body(Body::dynamic().with(Shape::new(cube)))?;
/// let compiling = Kernels::compile_for_async(&world);
/// let loader = std::thread::spawn(move || pollster::block_on(compiling));
/// // Show the loading screen.
/// let _kernels = loader.join().unwrap()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use = "the kernels are freed once neither this nor a world holds them"]
pub struct Kernels {
    _gpu: Arc<Gpu>,
}

impl Kernels {
    /// Compiles every kernel, which takes seconds.
    pub fn compile(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Self::warmed_up(Gpu::shared(device, queue, library())?, &stages::kernels())
    }

    /// Does as [`compile`](Self::compile) without blocking, on any executor.
    pub async fn compile_async(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let device = device.clone();
        let queue = queue.clone();
        WaitMode::Yield.run(move || Self::compile(&device, &queue)).await
    }

    /// Compiles only the kernels that a world needs for its settings, for the kinds of thing that it holds, and for
    /// what has been asked of its next tick. Bodies of the same kinds can then come and go with no pause.
    ///
    /// A feature that is first used later still compiles then. To cover it too, compile for a small world on the same
    /// device that has one of everything that the game will have at once.
    pub fn compile_for(world: &World) -> Result<Self> {
        Self::warmed_up(world.pipeline.gpu().clone(), &world.pipeline.needed_kernels(&world.model))
    }

    /// Does as [`compile_for`](Self::compile_for) without blocking, on any executor. The future does not borrow the
    /// world.
    pub fn compile_for_async(world: &World) -> impl Future<Output = Result<Self>> + use<> {
        let gpu = world.pipeline.gpu().clone();
        let kernels = world.pipeline.needed_kernels(&world.model);
        WaitMode::Yield.run(move || Self::warmed_up(gpu, &kernels))
    }

    /// Makes Talus use a cache for every compute and render pipeline that it creates on this device from now on. This
    /// call compiles nothing. Make it before anything that does compile, and keep what it returns until the world
    /// exists.
    ///
    /// Most desktop drivers keep a cache of their own. Those of Android leave that to the application:
    ///
    /// 1. Request the device with [`optional_features`](crate::optional_features), which has `PIPELINE_CACHE` on
    ///    Vulkan.
    /// 2. Read the file that [`wgpu::util::pipeline_cache_key`] names, if it exists, and give its bytes to
    ///    [`wgpu::Device::create_pipeline_cache`].
    /// 3. Call this, and then [`compile_for`](Self::compile_for).
    /// 4. Write [`wgpu::PipelineCache::get_data`] to that file.
    ///
    /// # Errors
    /// Fails if the device lacks that feature, or if the cache is not a valid one of this device.
    ///
    /// # Panics
    /// wgpu may panic if the cache comes from another [`wgpu::Instance`].
    pub fn with_cache(device: &wgpu::Device, queue: &wgpu::Queue, cache: &wgpu::PipelineCache) -> Result<Self> {
        let gpu = Gpu::shared(device, queue, library())?;
        gpu.set_pipeline_cache(cache)?;
        Ok(Self { _gpu: gpu })
    }

    fn warmed_up(gpu: Arc<Gpu>, kernels: &[Kernel]) -> Result<Self> {
        crate::pipeline::warm_up(&gpu, kernels)?;
        Ok(Self { _gpu: gpu })
    }
}

impl std::fmt::Debug for Kernels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Kernels").finish_non_exhaustive()
    }
}
