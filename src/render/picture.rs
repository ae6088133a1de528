//! Drawing a frame offscreen, and reading it back.

use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use super::target::attachment;
use super::{Renderer, Target, View};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{WaitMode, block_on};
use crate::world::World;

const COLOR_FORMAT: Format = Format::Rgba8UnormSrgb;
const BYTES_PER_PIXEL: u32 = 4;
const DEPTH_FORMAT: Format = Format::Depth32Float;
const SAMPLES: u32 = 4;

/// An image, from [`World::picture`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes a pixel in sRGB, row by row from the top.
    pub rgba: Vec<u8>,
}

impl World {
    /// Waits for every recorded tick, and draws the last with a [`Renderer`].
    pub fn picture(&mut self, view: &View) -> Result<Picture> {
        block_on(self.picture_with(view, WaitMode::Block))
    }

    /// [`picture`](Self::picture) without blocking.
    pub async fn picture_async(&mut self, view: &View) -> Result<Picture> {
        self.picture_with(view, WaitMode::Yield).await
    }

    async fn picture_with(&mut self, view: &View, wait_mode: WaitMode) -> Result<Picture> {
        self.settle(wait_mode).await?;
        // The world keeps the renderer between pictures, so that its pipelines are compiled only once.
        let mut renderer = self.take_render_cache::<Renderer>().unwrap_or_else(|| Box::new(offscreen_renderer()));
        let picture = draw_and_read(&mut renderer, self, view, wait_mode).await;
        self.set_render_cache(renderer);
        picture
    }
}

fn offscreen_renderer() -> Renderer {
    Renderer::new(Target::new(COLOR_FORMAT).depth(DEPTH_FORMAT, wgpu::CompareFunction::Greater).samples(SAMPLES))
}

struct Attachments {
    multisampled: wgpu::TextureView,
    depth: wgpu::TextureView,
    resolved: wgpu::TextureView,
}

impl Attachments {
    fn new(device: &wgpu::Device, size: (u32, u32)) -> Self {
        Self {
            multisampled: attachment(device, size, COLOR_FORMAT, SAMPLES, Usages::empty()),
            depth: attachment(device, size, DEPTH_FORMAT, SAMPLES, Usages::empty()),
            resolved: attachment(device, size, COLOR_FORMAT, 1, Usages::COPY_SRC),
        }
    }

    /// Begins a pass that clears the image to the sky. Depth is reversed, so the far plane is at zero.
    fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let color = wgpu::RenderPassColorAttachment {
            view: &self.multisampled,
            depth_slice: None,
            resolve_target: Some(&self.resolved),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(View::SKY), store: wgpu::StoreOp::Store },
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }
}

async fn draw_and_read(
    renderer: &mut Renderer,
    world: &mut World,
    view: &View,
    wait_mode: WaitMode,
) -> Result<Picture> {
    let gpu = world.gpu().clone();
    let max_size = gpu.device.limits().max_texture_dimension_2d;
    let (width, height) = view.pixels();
    check::within("width", width, 1..=max_size)?;
    check::within("height", height, 1..=max_size)?;
    let row_bytes = BYTES_PER_PIXEL * width;
    let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let pixels = gpu.buffer("picture", u64::from(padded_row_bytes) * u64::from(height), usage)?;
    let attachments = gpu.checked(|| Attachments::new(&gpu.device, (width, height)))?;
    // These handles free the textures' memory when they are dropped, which a browser would otherwise put off.
    let Attachments { multisampled, depth, resolved } = &attachments;
    let _owners = [multisampled, depth, resolved].map(|view| gpu.disposal.own_texture(view.clone()));

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.prepare_at(world, &mut encoder, view, 1.0)?;
    renderer.draw(&mut attachments.begin_pass(&mut encoder));
    renderer.clear();
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded_row_bytes), rows_per_image: None };
    let image = resolved.texture();
    encoder.copy_texture_to_buffer(
        image.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        image.size(),
    );
    let padded_rows = gpu.finish_and_read(encoder, &pixels, wait_mode).await?;

    let mut rgba = Vec::new();
    for row in padded_rows.chunks(padded_row_bytes as usize) {
        rgba.extend_from_slice(&row[..row_bytes as usize]);
    }
    Ok(Picture { width, height, rgba })
}
