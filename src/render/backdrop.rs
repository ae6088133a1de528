//! The images in which the built-in renderer draws what lies behind water.

use wgpu::TextureUsages as Usages;

use super::target::attachment;
use super::{Target, View};
use crate::gpu::{Gpu, TextureBuffer};

/// They have the formats and the samples of a renderer's target, so that its pipelines can draw into them.
pub struct BackdropImages {
    pub size: (u32, u32),
    pub color: TextureBuffer,
    /// This is a view of the depth alone.
    pub depth: wgpu::TextureView,
    multisampled_color: Option<TextureBuffer>,
    depth_attachment: TextureBuffer,
    farthest: f32,
}

impl BackdropImages {
    pub fn new(
        gpu: &Gpu,
        size: (u32, u32),
        target: Target,
        depth: (wgpu::TextureFormat, wgpu::CompareFunction),
    ) -> Self {
        use wgpu::CompareFunction::{Greater, GreaterEqual};
        let image =
            |format, samples, usage| gpu.disposal.own_texture(attachment(&gpu.device, size, format, samples, usage));
        let depth_attachment = image(depth.0, target.samples, Usages::TEXTURE_BINDING);
        let depth_alone = wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() };
        Self {
            size,
            color: image(target.color, 1, Usages::TEXTURE_BINDING),
            depth: depth_attachment.texture().create_view(&depth_alone),
            multisampled_color: (target.samples > 1).then(|| image(target.color, target.samples, Usages::empty())),
            depth_attachment,
            farthest: if matches!(depth.1, Greater | GreaterEqual) { 0.0 } else { 1.0 },
        }
    }

    /// Begins a pass that clears the images to the sky.
    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Store;
        let color = wgpu::RenderPassColorAttachment {
            view: self.multisampled_color.as_ref().unwrap_or(&self.color),
            depth_slice: None,
            resolve_target: self.multisampled_color.as_ref().map(|_| &*self.color),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(View::SKY), store },
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth_attachment,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(self.farthest), store }),
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("behind the water"),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }
}
