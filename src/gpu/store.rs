//! The memory behind a column, which is a buffer or a texture, and the copies to and from it.

use std::ops::Range;

use wgpu::BufferUsages as Usages;

use super::device::Gpu;
use super::resource::{Buffer, TextureBuffer};
use super::texture_buffer::{TEXEL_BYTES, usable, usable_bytes};
use super::wait_mode::WaitMode;
use crate::base::error::Result;

/// The most rows of a texture that one staging buffer takes back to the host.
const MAX_ROWS_PER_READ: u64 = 1024;

#[derive(Clone)]
pub enum Store {
    Buffer(Buffer),
    Texture(TextureBuffer),
}

impl Store {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }

    /// Returns how much data the store has room for.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => usable_bytes(view.texture()),
        }
    }

    /// Returns the memory that the store takes, which for a texture includes its padding.
    pub fn held_bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => u64::from(view.texture().width() * view.texture().height()) * TEXEL_BYTES,
        }
    }

    /// Whether two stores are of one kind and one size.
    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.bytes() == other.bytes()
    }

    /// Makes a new store of the same kind, which is all zero.
    pub fn another(&self, gpu: &Gpu, name: &'static str, bytes: u64) -> Result<Self> {
        match self {
            Self::Buffer(_) => {
                gpu.buffer(name, bytes, Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST).map(Self::Buffer)
            }
            Self::Texture(_) => gpu.texture_buffer(name, bytes).map(Self::Texture),
        }
    }

    /// Records a copy of the whole store into `other`, which has to be of the same kind and at least as large.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        match (self, other) {
            (Self::Buffer(from), Self::Buffer(to)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size()),
            (Self::Texture(from), Self::Texture(to)) => encoder.copy_texture_to_texture(
                from.texture().as_image_copy(),
                to.texture().as_image_copy(),
                usable(from.texture()),
            ),
            _ => unreachable!("a column keeps its kind"),
        }
    }

    /// Overwrites the first elements. In a texture, the rest of their last row becomes zero.
    pub fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, elements: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        gpu.checked(|| match self {
            _ if bytes.is_empty() => {}
            Self::Buffer(buffer) => gpu.queue.write_buffer(buffer, 0, bytes),
            Self::Texture(view) => write_texture(gpu, view.texture(), bytes),
        })
    }

    /// Reads up to `count` elements, as all the work that has been submitted leaves them.
    pub async fn read<T: bytemuck::Pod>(&self, gpu: &Gpu, count: usize, wait_mode: WaitMode) -> Result<Vec<T>> {
        let count = count.min(self.bytes() as usize / size_of::<T>());
        if count == 0 {
            return Ok(Vec::new());
        }
        let length = count * size_of::<T>();
        let bytes = match self {
            Self::Buffer(buffer) => read_buffer(gpu, buffer, 0..length as u64, wait_mode).await?,
            Self::Texture(view) => read_texture(gpu, view.texture(), length as u64, wait_mode).await?,
        };
        Ok(bytemuck::pod_collect_to_vec(&bytes[..length]))
    }
}

impl Gpu {
    /// Reads the elements that fill some bytes of a buffer, as all the work that has been submitted leaves them.
    pub async fn read_range<T: bytemuck::Pod>(
        &self,
        buffer: &wgpu::Buffer,
        bytes: Range<u64>,
        wait_mode: WaitMode,
    ) -> Result<Vec<T>> {
        if bytes.is_empty() {
            return Ok(Vec::new());
        }
        Ok(bytemuck::pod_collect_to_vec(&read_buffer(self, buffer, bytes, wait_mode).await?))
    }
}

fn row_bytes(texture: &wgpu::Texture) -> u32 {
    usable(texture).width * TEXEL_BYTES as u32
}

fn row_layout(stride: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None }
}

fn write_texture(gpu: &Gpu, texture: &wgpu::Texture, bytes: &[u8]) {
    let stride = row_bytes(texture);
    let rows = bytes.len().div_ceil(stride as usize);
    let mut whole_rows = bytes.to_vec();
    whole_rows.resize(rows * stride as usize, 0);
    let size = wgpu::Extent3d { height: rows as u32, ..usable(texture) };
    gpu.queue.write_texture(texture.as_image_copy(), &whole_rows, row_layout(stride), size);
}

fn staging_buffer(gpu: &Gpu, bytes: u64) -> Result<Buffer> {
    gpu.buffer("read", bytes, Usages::MAP_READ | Usages::COPY_DST)
}

async fn read_buffer(gpu: &Gpu, buffer: &wgpu::Buffer, bytes: Range<u64>, wait_mode: WaitMode) -> Result<Vec<u8>> {
    let staging = staging_buffer(gpu, bytes.end - bytes.start)?;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, bytes.start, &staging, 0, staging.size());
    gpu.finish_and_read(encoder, &staging, wait_mode).await
}

/// Reads the rows that hold the first `bytes`. A texture can be larger than any buffer, so they come a few at a time.
async fn read_texture(gpu: &Gpu, texture: &wgpu::Texture, bytes: u64, wait_mode: WaitMode) -> Result<Vec<u8>> {
    // A full row is aligned already. A shorter one is the only row, so its padding comes after all the data.
    let stride = row_bytes(texture).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let rows = bytes.div_ceil(stride.into()) as u32;
    let rows_per_read = (gpu.device.limits().max_buffer_size / u64::from(stride)).min(MAX_ROWS_PER_READ) as u32;
    let mut contents = Vec::new();
    for first_row in (0..rows).step_by(rows_per_read as usize) {
        let size = wgpu::Extent3d { height: (rows - first_row).min(rows_per_read), ..usable(texture) };
        let staging = staging_buffer(gpu, u64::from(stride) * u64::from(size.height))?;
        let origin = wgpu::Origin3d { x: 0, y: first_row, z: 0 };
        let from = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &staging, layout: row_layout(stride) };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(from, to, size);
        contents.extend(gpu.finish_and_read(encoder, &staging, wait_mode).await?);
    }
    Ok(contents)
}
