//! A picture of a world, drawn from the step's own buffers.

mod mesh;
mod passes;
mod view;

#[cfg(feature = "files")]
pub use mesh::triangles;
pub use view::View;
#[cfg(test)]
pub use {passes::source, view::CAMERA_LAYOUTS};

use crate::Result;
use crate::gpu::{Columns, Gpu, Patience};
use crate::model::Model;

/// An image, from [`World::picture`](crate::World::picture).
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

/// A set of particles, to be drawn as balls.
pub struct Cloud<'a> {
    pub particles: &'a wgpu::Buffer,
    pub origin: glam::DVec3,
    pub count: u32,
    pub radius: f32,
}

pub async fn picture(
    gpu: &Gpu,
    columns: &Columns,
    model: &Model,
    clouds: Vec<Cloud<'_>>,
    view: &View,
    patience: Patience,
) -> Result<Picture> {
    let (width, height) = view.checked_size(gpu.device.limits().max_texture_dimension_2d)?;
    let camera = view.camera(model)?;
    let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let pixels = gpu.buffer("picture", u64::from(stride) * u64::from(height), usage)?;

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let uniform = gpu.upload("camera", &[camera], wgpu::BufferUsages::UNIFORM)?;
    let buffers =
        [uniform.as_entire_binding(), columns.contents("bodies").binding(), columns.contents("shapes").binding()];
    let mut meshes = mesh::Meshes::new(gpu, model, |slot| {
        model.has_been_sent(slot) && !model.shapes[slot].shape.is_sensor && !view.cuts_away(&camera, model, slot)
    })?;
    let target = model.cells.join(camera.cell, camera.offset);
    clouds.iter().try_for_each(|cloud| meshes.add_cloud(gpu, cloud, target))?;
    let image = gpu.checked(|| passes::draw(gpu, &mut encoder, &buffers, &meshes, (width, height)))?;
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        image.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        image.size(),
    );

    let rows = gpu.finish_and_read(encoder, &pixels, patience).await?;
    let rgba = rows.chunks(stride as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect();
    Ok(Picture { width, height, rgba })
}
