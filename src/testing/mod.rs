//! What the unit tests share. With no adapter they fail.

pub mod oracle;

use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3};
use wgpu::BufferUsages as Usages;

use crate::gpu::{AdapterChoice, BindGroups, Buffer, Columns, Gpu, Recorder, WaitMode, request_device};
use crate::model::config::WorldConfig;
use crate::schema::library::library;
use crate::world::World;

thread_local! {
    /// How many compute passes this thread has begun.
    pub static COMPUTE_PASSES: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
    /// How many bind groups it has made for kernels.
    pub static BIND_GROUPS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
    /// The kernels that it has dispatched.
    pub static DISPATCHED: std::cell::RefCell<std::collections::HashSet<crate::gpu::Kernel>> = Default::default();
    /// The largest buffer or texture that it can make before the device seems to be out of memory.
    pub static LARGEST_ALLOCATION: std::cell::Cell<u64> = const { std::cell::Cell::new(u64::MAX) };
}

pub fn check_memory(what: &'static str, bytes: u64) -> crate::base::error::Result<()> {
    if bytes > LARGEST_ALLOCATION.get() { Err(crate::base::error::Error::OutOfMemory { what, bytes }) } else { Ok(()) }
}

pub fn gpu() -> Arc<Gpu> {
    static GPU: OnceLock<Arc<Gpu>> = OnceLock::new();
    let open = || {
        let (device, queue) = pollster::block_on(request_device(&AdapterChoice::Fastest)).unwrap();
        Gpu::shared(&device, &queue, library()).unwrap()
    };
    GPU.get_or_init(open).clone()
}

/// One with no optional feature.
pub fn plain_gpu() -> Arc<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Gpu::shared(&device, &queue, library()).unwrap()
}

/// The WGSL of a kernel, as a GPU gets it.
pub fn gpu_text(kernel: crate::gpu::Kernel) -> String {
    kernel.assemble(library(), crate::gpu::ShaderPath::Gpu).unwrap_or_else(|error| panic!("{error}")).text
}

pub fn world(config: WorldConfig) -> World {
    World::new(&gpu().device, &gpu().queue, config).unwrap()
}

/// Runs a tick and returns its number. It fails on a frozen body, since a blow-up would otherwise pass for rest.
#[track_caller]
pub fn step(world: &mut World) -> u64 {
    let tick = world.step().unwrap();
    let frozen = world.model.event_queue().frozen_bodies();
    assert!(frozen.is_empty(), "{frozen:?}");
    tick
}

pub fn storage(gpu: &Gpu, data: &[u32]) -> Buffer {
    gpu.upload("test", data, Usages::STORAGE | Usages::COPY_SRC).unwrap()
}

pub fn run(gpu: &Gpu, record: impl FnOnce(&mut Recorder<'_>)) {
    let (columns, mut groups) = (Columns::default(), BindGroups::default());
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut recorder = Recorder::new(gpu, &columns, &mut groups, &mut encoder);
    record(&mut recorder);
    recorder.finish().unwrap();
    gpu.submit(encoder).unwrap();
}

pub fn read<T: bytemuck::Pod>(gpu: &Gpu, buffer: &wgpu::Buffer) -> Vec<T> {
    let copy = gpu.buffer("test", buffer.size(), Usages::MAP_READ | Usages::COPY_DST).unwrap();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
    let bytes = pollster::block_on(gpu.finish_and_read(encoder, &copy, WaitMode::Block)).unwrap();
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

pub fn random_direction(rng: &mut fastrand::Rng) -> Vec3 {
    let (height, angle) = (2.0 * rng.f32() - 1.0, std::f32::consts::TAU * rng.f32());
    (glam::Vec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height)
}

pub fn random_rotation(rng: &mut fastrand::Rng) -> Quat {
    Quat::from_axis_angle(random_direction(rng), std::f32::consts::TAU * rng.f32())
}
