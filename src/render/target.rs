//! The attachments that are drawn into.

use wgpu::{TextureFormat as Format, TextureUsages as Usages};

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

    /// Adds a depth attachment. `nearer` is the comparison that a nearer fragment passes. It is
    /// `Greater` for a [`View`](crate::View)'s own projection, whose depth is cleared to 0.
    pub fn depth(self, format: Format, nearer: wgpu::CompareFunction) -> Self {
        Self { depth: Some((format, nearer)), ..self }
    }

    /// Sets the number of samples in a pixel.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }
}

/// A new texture to draw into, with any further `usage`.
pub fn attachment(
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
