//! A device, with what all the worlds on it share.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use futures::FutureExt;
use futures::channel::oneshot;
use wgpu::BufferUsages as Usages;

use super::allocations::Allocations;
use super::dispatch::Launch;
use super::kernel::{Compiled, Kernel};
use super::queries::QueryPool;
use super::resource::{Buffer, Disposal, TextureBuffer};
use super::shader::Library;
use super::texture_buffer::{self, TEXEL_BYTES, TEXTURE_WIDTH};
use super::tuning::Tuning;
use super::wait_mode::{IN_BROWSER, WaitMode};
use crate::base::error::{Error, Result};

/// WGSL counts bytes in 32 bits. This is the largest such size that is a multiple of 256.
const MAX_BINDING_BYTES: u64 = (1 << u32::BITS) - 256;

/// Holds a kernel's pipeline, or the driver's refusal, once some thread has compiled the kernel.
type KernelCell = Arc<OnceLock<Result<Arc<Compiled>>>>;

/// A device and its queue, with the pipelines and the other resources that all its users share.
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub tuning: Tuning,
    pub library: &'static Library,
    /// The uniform buffer with every [`Launch`] that there can be.
    pub(super) launches: Buffer,
    pub disposal: Disposal,
    kernels: Mutex<HashMap<Kernel, KernelCell>>,
    pipeline_cache: Mutex<Option<wgpu::PipelineCache>>,
    query_pool: OnceLock<Option<Arc<QueryPool>>>,
}

impl Gpu {
    /// Returns the `Gpu` of a device. All callers get the same one for as long as anything holds it, so they all have
    /// to give the same library.
    pub fn shared(device: &wgpu::Device, queue: &wgpu::Queue, library: &'static Library) -> Result<Arc<Self>> {
        static OPEN: Mutex<Vec<Weak<Gpu>>> = Mutex::new(Vec::new());
        super::limits::check_limits(&device.limits())?;
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|gpu| gpu.strong_count() > 0);
        if let Some(gpu) = open.iter().filter_map(Weak::upgrade).find(|gpu| is_same(&gpu.device, device)) {
            return Ok(gpu);
        }
        let launches = Launch::table();
        let buffer = create_buffer(device, "launch", launches.len() as u64, Usages::UNIFORM | Usages::COPY_DST)?;
        let disposal = Disposal::default();
        let gpu = Arc::new(Self {
            device: device.clone(),
            queue: queue.clone(),
            tuning: Tuning::of(device),
            library,
            launches: disposal.own_buffer(buffer),
            disposal,
            kernels: Mutex::default(),
            pipeline_cache: Mutex::default(),
            query_pool: OnceLock::new(),
        });
        queue.write_buffer(&gpu.launches, 0, &launches);
        open.push(Arc::downgrade(&gpu));
        Ok(gpu)
    }

    /// Returns a kernel's pipeline, which is compiled at its first use. While one thread compiles a kernel, only the
    /// threads that want that same kernel wait.
    pub fn compiled(&self, kernel: &Kernel) -> Result<Arc<Compiled>> {
        let cell = self.kernels.lock().unwrap_or_else(PoisonError::into_inner).entry(*kernel).or_default().clone();
        let has_subgroups = self.device.features().contains(wgpu::Features::SUBGROUP);
        let kernel = if has_subgroups { kernel.for_subgroups() } else { *kernel };
        cell.get_or_init(|| self.checked(|| Arc::new(kernel.compile(self)))).clone()
    }

    /// Makes every later pipeline go through a cache. An empty kernel is tried first, since a cache that the device
    /// refuses would otherwise fail every kernel for good.
    pub fn set_pipeline_cache(&self, cache: &wgpu::PipelineCache) -> Result<()> {
        if !self.device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            let cause =
                "a pipeline cache needs the feature PIPELINE_CACHE: request `optional_features`, or use no cache";
            return Err(Error::Unsupported { cause: cause.into() });
        }
        let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into());
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some("a trial of the pipeline cache"),
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: Some(cache),
        };
        self.checked(|| self.device.create_compute_pipeline(&descriptor))?;
        *self.pipeline_cache.lock().unwrap_or_else(PoisonError::into_inner) = Some(cache.clone());
        Ok(())
    }

    pub fn pipeline_cache(&self) -> Option<wgpu::PipelineCache> {
        self.pipeline_cache.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns the pool of timestamp queries, which is made at its first use, or `None` if passes cannot be timed.
    pub(super) fn query_pool(&self) -> Option<&Arc<QueryPool>> {
        self.query_pool.get_or_init(|| QueryPool::new(self)).as_ref()
    }

    #[cfg(test)]
    pub fn compiled_kernels(&self) -> Vec<Kernel> {
        self.kernels.lock().unwrap().keys().copied().collect()
    }

    /// Runs `work`, and returns what the driver refuses in it as an error, which the application's handler never sees.
    /// In a browser nothing is caught: see `caught`.
    pub fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        match caught(&self.device, work) {
            (value, None) => Ok(value),
            (_, Some(error)) => Err(self.loss_or(Error::Unsupported { cause: error.to_string() })),
        }
    }

    /// Returns `Error::DeviceLost` if the device has been lost, and `error` otherwise.
    fn loss_or(&self, error: Error) -> Error {
        if is_lost(&self.device) { Error::DeviceLost } else { error }
    }

    pub fn buffer(&self, name: &'static str, bytes: u64, usage: Usages) -> Result<Buffer> {
        create_buffer(&self.device, name, bytes, usage).map(|buffer| self.disposal.own_buffer(buffer))
    }

    /// Makes a buffer that the application may bind, and that Talus therefore never destroys.
    pub fn lent_buffer(&self, name: &'static str, bytes: u64, usage: Usages) -> Result<Buffer> {
        create_buffer(&self.device, name, bytes, usage).map(Buffer::lent)
    }

    /// Makes a texture-backed buffer with room for `bytes`.
    pub fn texture_buffer(&self, name: &'static str, bytes: u64) -> Result<TextureBuffer> {
        self.wide_texture_buffer(name, bytes, TEXTURE_WIDTH)
    }

    /// Makes a texture-backed buffer whose rows hold `row_texels` each.
    pub fn wide_texture_buffer(&self, name: &'static str, bytes: u64, row_texels: u32) -> Result<TextureBuffer> {
        #[cfg(test)]
        crate::testing::check_memory(name, bytes)?;
        let descriptor = wgpu::TextureDescriptor {
            label: Some(name),
            size: texture_buffer::extent(bytes, row_texels, self.device.limits().max_texture_dimension_2d),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: texture_buffer::FORMAT,
            usage: {
                use wgpu::TextureUsages as Usages;
                Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING | Usages::COPY_SRC | Usages::COPY_DST
            },
            view_formats: &[],
            #[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
            texture_binding_view_dimension: None,
        };
        match caught(&self.device, || self.device.create_texture(&descriptor).create_view(&Default::default())) {
            (view, None) => {
                Allocations::note(bytes);
                Ok(self.disposal.own_texture(view))
            }
            (_, Some(_)) => Err(Error::OutOfMemory { what: name, bytes }),
        }
    }

    /// Returns the size of the largest texture-backed buffer, and the name of the limit that says so.
    pub fn texture_limit(&self) -> (u64, &'static str) {
        let row = u64::from(TEXTURE_WIDTH) * TEXEL_BYTES;
        // The last row may be needed as padding.
        (row * u64::from(self.device.limits().max_texture_dimension_2d - 1), "max_texture_dimension_2d")
    }

    /// Makes a buffer that will hold `data` by the time anything submitted later runs.
    pub fn upload<T: bytemuck::Pod>(&self, name: &'static str, data: &[T], usage: Usages) -> Result<Buffer> {
        let bytes = size_of_val(data).max(size_of::<T>()) as u64;
        let buffer = self.buffer(name, bytes, usage | Usages::COPY_DST)?;
        match caught(&self.device, || self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(data))) {
            ((), None) => Ok(buffer),
            ((), Some(_)) => Err(self.loss_or(Error::OutOfMemory { what: name, bytes })),
        }
    }

    /// Returns the size of the largest buffer that a kernel can bind, and the name of the limit that says so.
    pub fn binding_limit(&self) -> (u64, &'static str) {
        let limits = self.device.limits();
        let binding = limits.max_storage_buffer_binding_size.min(MAX_BINDING_BYTES);
        (binding, "max_storage_buffer_binding_size").min((limits.max_buffer_size, "max_buffer_size"))
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.checked(|| self.queue.submit([encoder.finish()]))?;
        Ok(())
    }

    /// Runs the callbacks of finished work, and returns whether all the submitted work has finished.
    pub fn poll(&self) -> Result<bool> {
        poll(&self.device, wgpu::PollType::Poll)
    }

    /// Submits the encoder, and reads a mappable buffer once that has run.
    pub async fn finish_and_read(
        &self,
        encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        wait_mode: WaitMode,
    ) -> Result<Vec<u8>> {
        let (sender, receiver) = oneshot::channel();
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
        self.submit(encoder)?;
        self.idle(wait_mode).await?;
        receiver.await.ok().and_then(Result::ok).ok_or(Error::DeviceLost)?;
        Ok(buffer.get_mapped_range(..).map_err(|_| Error::DeviceLost)?.to_vec())
    }
}

/// wgpu has no way to report a loss that it finds while polling but to panic. Polling also runs the application's own
/// callbacks, and a panic from one of those goes on to the caller.
pub(super) fn poll(device: &wgpu::Device, how: wgpu::PollType) -> Result<bool> {
    match catch_unwind(AssertUnwindSafe(|| device.poll(how).is_ok_and(|status| status.is_queue_empty()))) {
        Ok(is_idle) => Ok(is_idle),
        Err(_) if is_lost(device) => Err(Error::DeviceLost),
        Err(panic) => resume_unwind(panic),
    }
}

/// Tells a lost device by its silence: it reports no error, even for a call that is plainly wrong.
fn is_lost(device: &wgpu::Device) -> bool {
    !IN_BROWSER && caught(device, || provoke(device)).1.is_none()
}

fn create_buffer(device: &wgpu::Device, name: &'static str, bytes: u64, usage: Usages) -> Result<wgpu::Buffer> {
    #[cfg(test)]
    crate::testing::check_memory(name, bytes)?;
    let descriptor = wgpu::BufferDescriptor { label: Some(name), size: bytes, usage, mapped_at_creation: false };
    match caught(device, || device.create_buffer(&descriptor)) {
        (buffer, None) => {
            Allocations::note(bytes);
            Ok(buffer)
        }
        (_, Some(_)) => Err(Error::OutOfMemory { what: name, bytes }),
    }
}

/// Runs `work` in error scopes, and returns its value with an error that they caught. Native scopes resolve at once.
/// A browser's do not, so there errors are left to the application's handler.
fn caught<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> (T, Option<wgpu::Error>) {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    if IN_BROWSER {
        return (work(), None);
    }
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let value = work();
    // Every scope has to be popped, the innermost first.
    let mut first_error = None;
    for scope in scopes.into_iter().rev() {
        first_error = first_error.or(scope.pop().now_or_never().flatten());
    }
    (value, first_error)
}

/// Whether two handles are to one device. Devices of different instances can compare equal, but only a device's own
/// error scope catches its errors.
fn is_same(known: &wgpu::Device, device: &wgpu::Device) -> bool {
    if known != device {
        return false;
    }
    if IN_BROWSER {
        return true;
    }
    // If the devices differ, the outer scope keeps the error from the application's handler.
    let (((), error_on_known), _) = caught(device, || caught(known, || provoke(device)));
    error_on_known.is_some()
}

/// Raises a harmless validation error.
fn provoke(device: &wgpu::Device) {
    let unusable = wgpu::BufferDescriptor { label: None, size: 4, usage: Usages::empty(), mapped_at_creation: false };
    drop(device.create_buffer(&unusable));
}
