//! What holds a column, and the copies between that, its like and the host.

use wgpu::BufferUsages as Usages;

use super::sheet::{TEXEL_BYTES, usable, usable_bytes};
use super::{Buffer, Gpu, Texture, WaitMode};
use crate::base::error::Result;

#[derive(Clone)]
pub enum Store {
    Buffer(Buffer),
    Sheet(Texture),
}

fn rows_of(texture: &wgpu::Texture, row: u32) -> (wgpu::TexelCopyBufferLayout, u64) {
    let stride = (usable(texture).width * TEXEL_BYTES as u32).next_multiple_of(row);
    (wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None }, stride.into())
}

impl Store {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Sheet(view) => wgpu::BindingResource::TextureView(view),
        }
    }

    /// What it has room for.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Sheet(view) => usable_bytes(view.texture()),
        }
    }

    /// With its padding.
    pub fn held_bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Sheet(view) => u64::from(view.texture().width() * view.texture().height()) * TEXEL_BYTES,
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (matches!(self, Self::Sheet(_)), self.bytes()) == (matches!(other, Self::Sheet(_)), other.bytes())
    }

    /// A new one of its kind, which is all zero.
    pub fn another(&self, gpu: &Gpu, name: &'static str, bytes: u64) -> Result<Self> {
        match self {
            Self::Buffer(_) => {
                gpu.buffer(name, bytes, Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST).map(Self::Buffer)
            }
            Self::Sheet(_) => gpu.sheet(name, bytes).map(Self::Sheet),
        }
    }

    /// The other has to be of its kind, and at least as large.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        match (self, other) {
            (Self::Buffer(from), Self::Buffer(to)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size()),
            (Self::Sheet(from), Self::Sheet(to)) => encoder.copy_texture_to_texture(
                from.texture().as_image_copy(),
                to.texture().as_image_copy(),
                usable(from.texture()),
            ),
            _ => unreachable!("a column keeps its kind"),
        }
    }

    /// Its first elements. In a sheet, the rest of their last row becomes zero.
    pub fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, elements: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        gpu.checked(|| match self {
            _ if bytes.is_empty() => {}
            Self::Buffer(buffer) => gpu.queue.write_buffer(buffer, 0, bytes),
            Self::Sheet(view) => {
                let (layout, stride) = rows_of(view.texture(), 1);
                let mut rows = bytes.to_vec();
                rows.resize(bytes.len().next_multiple_of(stride as usize), 0);
                let size = wgpu::Extent3d { height: (rows.len() as u64 / stride) as u32, ..usable(view.texture()) };
                gpu.queue.write_texture(view.texture().as_image_copy(), &rows, layout, size);
            }
        })
    }

    /// Up to `count` elements, as all that has been submitted leaves them.
    pub async fn read<T: bytemuck::Pod>(&self, gpu: &Gpu, count: usize, wait_mode: WaitMode) -> Result<Vec<T>> {
        let count = count.min(self.bytes() as usize / size_of::<T>());
        let bytes = (count * size_of::<T>()) as u64;
        if count == 0 {
            return Ok(Vec::new());
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let staging = |bytes| gpu.buffer("read", bytes, Usages::MAP_READ | Usages::COPY_DST);
        let mut elements = Vec::with_capacity(count);
        match self {
            Self::Buffer(buffer) => {
                let staging = staging(bytes)?;
                encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, bytes);
                elements = gpu.finish_and_read(encoder, &staging, wait_mode).await?;
            }
            // A sheet can be larger than any buffer, so it comes a few rows at a time.
            Self::Sheet(view) => {
                let (layout, stride) = rows_of(view.texture(), wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
                let rows = bytes.div_ceil(stride) as u32;
                let at_once = (gpu.device.limits().max_buffer_size / stride).min(1024) as u32;
                for first in (0..rows).step_by(at_once as usize) {
                    let size = wgpu::Extent3d { height: (rows - first).min(at_once), ..usable(view.texture()) };
                    let staging = staging(stride * u64::from(size.height))?;
                    let from = wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y: first, z: 0 },
                        ..view.texture().as_image_copy()
                    };
                    let mut encoder = gpu.device.create_command_encoder(&Default::default());
                    encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer: &staging, layout }, size);
                    elements.extend(gpu.finish_and_read(encoder, &staging, wait_mode).await?);
                }
            }
        }
        Ok(bytemuck::pod_collect_to_vec(&elements[..bytes as usize]))
    }
}
