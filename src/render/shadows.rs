//! The sun's view.

use super::painter::{Draw, SHADOW_FORMAT};

pub const SHADOW_SIZE: u32 = 2048;

pub struct Shadows {
    map: wgpu::TextureView,
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
}

impl Shadows {
    /// Without solids, a map of one texel will do.
    pub fn new(device: &wgpu::Device, size: u32) -> Self {
        let map = super::target::texture(device, (size, size), SHADOW_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let types = [
            (0, wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }),
            (1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
        ];
        let entries = &types.map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let resources = [(0, wgpu::BindingResource::TextureView(&map)), (1, wgpu::BindingResource::Sampler(&sampler))];
        let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        Self {
            group: device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries }),
            map,
            layout,
        }
    }

    pub fn size(&self) -> u32 {
        self.map.texture().width()
    }

    pub fn cast(&self, encoder: &mut wgpu::CommandEncoder, draws: &[Draw]) {
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view: &self.map, depth_ops, stencil_ops: None });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment,
            ..Default::default()
        });
        draws.iter().for_each(|draw| draw.record(&mut pass, None));
    }
}
