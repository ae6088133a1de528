//! What is drawn into.

use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use super::view::SKY;

/// The attachments of the render pass that a [`Renderer`](crate::Renderer) draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Target {
    pub(super) color: Format,
    pub(super) depth: Option<(Format, wgpu::CompareFunction)>,
    pub(super) samples: u32,
}

impl Target {
    /// One colour attachment, with no depth and one sample. Colours are linear, so an sRGB format looks right.
    pub fn new(color: Format) -> Self {
        Self { color, depth: None, samples: 1 }
    }

    /// `nearer` is `Greater` for a [`View`](crate::View)'s own projection, whose depth is cleared to 0.
    pub fn depth(self, format: Format, nearer: wgpu::CompareFunction) -> Self {
        Self { depth: Some((format, nearer)), ..self }
    }

    /// Sets the samples a pixel.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }
}

/// The attachments that pictures and the viewer draw in.
pub struct Canvas {
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Canvas {
    /// Its depth is reversed, which keeps the precision out to the horizon.
    pub fn target(color: Format, samples: u32) -> Target {
        Target::new(color).depth(Format::Depth32Float, wgpu::CompareFunction::Greater).samples(samples)
    }

    pub fn new(device: &wgpu::Device, size: (u32, u32), Target { color, samples, .. }: Target) -> Self {
        let attachment = |format| texture(device, size, format, samples, Usages::empty());
        Self { multisampled: (samples > 1).then(|| attachment(color)), depth: attachment(Format::Depth32Float) }
    }

    pub fn textures(&self) -> impl Iterator<Item = &wgpu::TextureView> {
        self.multisampled.iter().chain([&self.depth])
    }

    /// Clears it to the sky.
    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, image: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = SKY.map(f64::from);
        let color = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(image),
            depth_slice: None,
            resolve_target: self.multisampled.as_ref().map(|_| image),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                store: wgpu::StoreOp::Store,
            },
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment,
            ..Default::default()
        })
    }
}

pub fn texture(
    device: &wgpu::Device,
    (width, height): (u32, u32),
    format: Format,
    sample_count: u32,
    usage: Usages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | Usages::RENDER_ATTACHMENT,
        view_formats: &[],
        #[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}
