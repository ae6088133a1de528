//! The images that the surface's passes hand on to each other.

use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::gpu::{Gpu, TextureBuffer};
use crate::render::target::attachment;

/// A colour, with an alpha of one where it is water's, and the depth of what has that colour.
pub const SHADED_FORMATS: [Format; 2] = [Format::Rgba16Float, Format::R32Float];
/// The depth of the nearest fluid and the radius of its particles, or zeros.
pub const FRONT_FORMAT: Format = Format::Rg32Float;
/// The thickness of the fluid in radii, and its foam.
pub const THICKNESS_FORMAT: Format = Format::Rg16Float;
pub const NEAREST_FORMAT: Format = Format::Depth32Float;

pub struct Shaded([TextureBuffer; 2]);

impl Shaded {
    pub fn views(&self) -> [&wgpu::TextureView; 2] {
        [&self.0[0], &self.0[1]]
    }
}

pub struct Images {
    pub size: (u32, u32),
    pub with_lakes: Shaded,
    pub with_fluids: Shaded,
    pub fronts: [TextureBuffer; 2],
    /// The depth attachment that picks the nearest particle.
    pub nearest: TextureBuffer,
    pub thickness: TextureBuffer,
}

impl Images {
    pub fn new(gpu: &Gpu, size: (u32, u32)) -> Self {
        let image =
            |format| gpu.disposal.own_texture(attachment(&gpu.device, size, format, 1, Usages::TEXTURE_BINDING));
        Self {
            size,
            with_lakes: Shaded(SHADED_FORMATS.map(image)),
            with_fluids: Shaded(SHADED_FORMATS.map(image)),
            fronts: [FRONT_FORMAT; 2].map(image),
            nearest: image(NEAREST_FORMAT),
            thickness: image(THICKNESS_FORMAT),
        }
    }
}

/// Begins a pass that clears its colours to zero and its depth to one.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[&wgpu::TextureView],
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store };
    let attach = |&view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("fluid surface"),
        color_attachments: &colors.iter().map(attach).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
