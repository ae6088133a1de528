//! The shadow map: the depth of the scene as the sun sees it.

use super::draw::Draw;
use super::target::attachment;

pub const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The width and the height of the map, in texels.
pub const SHADOW_SIZE: u32 = 2048;

pub struct ShadowMap {
    depth: wgpu::TextureView,
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
}

impl ShadowMap {
    pub fn new(device: &wgpu::Device, size: u32) -> Self {
        let depth = attachment(device, (size, size), SHADOW_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let layout = bind_group_layout(device);
        let entries = &[
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&depth) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
        ];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
        Self { depth, layout, group }
    }

    pub fn size(&self) -> u32 {
        self.depth.texture().width()
    }

    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// The bind group through which `shaders/render/light.wgsl` samples the map.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.group
    }

    /// Records the pass that clears the map and draws the casters into it.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, draws: &[Draw]) {
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        for draw in draws {
            draw.record_shadow(&mut pass);
        }
    }
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Depth,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entries = &[
        wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty: texture, count: None },
        wgpu::BindGroupLayoutEntry { binding: 1, visibility, ty: sampler, count: None },
    ];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}
