//! A frame that is read back.

use super::target::{Canvas, texture};
use super::{Renderer, View};
use crate::base::error::Result;
use crate::gpu::WaitMode;
use crate::world::World;

/// An image, from [`World::picture`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel in sRGB, row by row from the top.
    pub rgba: Vec<u8>,
}

pub fn for_pictures() -> Renderer {
    Renderer::new(Canvas::target(wgpu::TextureFormat::Rgba8UnormSrgb, 4))
}

pub async fn picture(renderer: &mut Renderer, world: &mut World, view: &View, wait_mode: WaitMode) -> Result<Picture> {
    let (gpu, target) = (world.pipeline.gpu.clone(), renderer.target);
    let size @ (width, height) = view.checked_size(gpu.device.limits().max_texture_dimension_2d)?;
    let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let pixels = gpu.buffer(
        "picture",
        u64::from(stride) * u64::from(height),
        wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
    )?;
    let (canvas, image) = gpu.checked(|| {
        (
            Canvas::new(&gpu.device, size, target),
            texture(&gpu.device, size, target.color, 1, wgpu::TextureUsages::COPY_SRC),
        )
    })?;
    let _textures: Vec<_> =
        canvas.textures().chain([&image]).map(|view| gpu.disposal.own_texture(view.clone())).collect();

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.prepare_at(world, &mut encoder, view, 1.0)?;
    renderer.draw(&mut canvas.begin(&mut encoder, &image));
    renderer.clear();
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        image.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        image.texture().size(),
    );
    let rows = gpu.finish_and_read(encoder, &pixels, wait_mode).await?;
    Ok(Picture {
        width,
        height,
        rgba: rows.chunks(stride as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect(),
    })
}
