//! Scratch copies of what a kernel writes, for a run of it that must change nothing.

use std::collections::HashMap;

use super::{Gpu, Kernel, Store};
use crate::base::error::Result;

const COPY_BUFFER: Kernel = Kernel::new("replicas/buffer");
const COPY_SHEET: Kernel = Kernel::new("replicas/sheet");
#[cfg(test)]
pub const KERNELS: [Kernel; 2] = [COPY_BUFFER, COPY_SHEET];

/// The replicas of one recording, by the name of their binding, their size and the kernel that fills them.
#[derive(Default)]
pub struct Replicas(HashMap<(String, u64, Kernel), Store>);

impl Replicas {
    /// A store with the shape of `original`, and the kernel that fills it.
    pub fn of(&mut self, gpu: &Gpu, name: &str, original: &wgpu::BindingResource<'_>) -> Result<(Store, Kernel)> {
        let (bytes, copier) = match original {
            wgpu::BindingResource::Buffer(bound) => (bound.size.map_or(bound.buffer.size(), u64::from), COPY_BUFFER),
            wgpu::BindingResource::TextureView(view) => (super::sheet::usable_bytes(view.texture()), COPY_SHEET),
            _ => unreachable!("kernels bind only buffers and sheets"),
        };
        let key = (name.to_owned(), bytes, copier);
        if !self.0.contains_key(&key) {
            let replica = match copier {
                COPY_BUFFER => Store::Buffer(gpu.buffer("replica", bytes, wgpu::BufferUsages::STORAGE)?),
                _ => Store::Sheet(gpu.sheet("replica", bytes)?),
            };
            self.0.insert(key.clone(), replica);
        }
        Ok((self.0[&key].clone(), copier))
    }
}
