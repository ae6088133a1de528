//! Scratch copies of what a kernel writes, for a run of that kernel that must change nothing.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::device::Gpu;
use super::kernel::Kernel;
use super::store::Store;
use super::texture_buffer::usable_bytes;
use crate::base::error::Result;

const COPY_BUFFER: Kernel = Kernel::new("replicas/buffer");
const COPY_TEXTURE: Kernel = Kernel::new("replicas/texture");
#[cfg(any(test, feature = "cli"))]
pub const KERNELS: [Kernel; 2] = [COPY_BUFFER, COPY_TEXTURE];

/// The replicas that one recorder has made. A later dispatch reuses one if the name of its binding, its size and the
/// kernel that fills it are the same.
#[derive(Default)]
pub struct Replicas(HashMap<(String, u64, Kernel), Store>);

impl Replicas {
    /// Returns a store with the kind and the size of `original`, and the kernel that copies the original into it.
    pub fn of(&mut self, gpu: &Gpu, name: &str, original: &wgpu::BindingResource<'_>) -> Result<(Store, Kernel)> {
        let (bytes, copier) = match original {
            wgpu::BindingResource::Buffer(bound) => (bound.size.map_or(bound.buffer.size(), u64::from), COPY_BUFFER),
            wgpu::BindingResource::TextureView(view) => (usable_bytes(view.texture()), COPY_TEXTURE),
            _ => unreachable!("kernels bind only buffers and textures"),
        };
        let replica = match self.0.entry((name.to_owned(), bytes, copier)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(match copier {
                COPY_BUFFER => Store::Buffer(gpu.buffer("replica", bytes, wgpu::BufferUsages::STORAGE)?),
                _ => Store::Texture(gpu.texture_buffer("replica", bytes)?),
            }),
        };
        Ok((replica.clone(), copier))
    }
}
