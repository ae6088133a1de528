//! The pipelines of the surface's passes. Group 0 has buffers, which are bound by name. Group 1 has images, in order.

use std::collections::HashMap;

use wgpu::VertexFormat::{Float32x3, Float32x4, Uint32};

use super::images::{FRONT_FORMAT, NEAREST_FORMAT, SHADED_FORMATS, THICKNESS_FORMAT};
use crate::gpu::{Binding, Gpu};
use crate::render::Target;
use crate::schema::Particle;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Output {
    Shaded,
    Front,
    /// The front of the nearest particle.
    NearestFront,
    /// A sum over the particles.
    Thickness,
    Target,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PassSpec {
    file: &'static str,
    output: Output,
}

pub const LAKES: PassSpec = PassSpec { file: "render/surface/lakes_over_depth", output: Output::Shaded };
pub const LAKES_OVER_SAMPLES: PassSpec = PassSpec { file: "render/surface/lakes_over_samples", output: Output::Shaded };
pub const FRONTS: PassSpec = PassSpec { file: "render/surface/fronts", output: Output::NearestFront };
pub const SMOOTH_ROWS: PassSpec = PassSpec { file: "render/surface/smooth_rows", output: Output::Front };
pub const SMOOTH_COLUMNS: PassSpec = PassSpec { file: "render/surface/smooth_columns", output: Output::Front };
pub const THICKNESS: PassSpec = PassSpec { file: "render/surface/thickness", output: Output::Thickness };
pub const SHADE: PassSpec = PassSpec { file: "render/surface/shade", output: Output::Shaded };
pub const OVERLAY: PassSpec = PassSpec { file: "render/surface/overlay", output: Output::Target };

#[cfg(test)]
pub const FILES: [&str; 8] = [
    LAKES.file,
    LAKES_OVER_SAMPLES.file,
    FRONTS.file,
    SMOOTH_ROWS.file,
    SMOOTH_COLUMNS.file,
    THICKNESS.file,
    SHADE.file,
    OVERLAY.file,
];

/// The position with the mass, the velocity, and the id.
const PARTICLE_ATTRIBUTES: [wgpu::VertexAttribute; 3] = [
    wgpu::VertexAttribute { format: Float32x4, offset: 0, shader_location: 0 },
    wgpu::VertexAttribute {
        format: Float32x3,
        offset: std::mem::offset_of!(Particle, velocity) as u64,
        shader_location: 1,
    },
    wgpu::VertexAttribute { format: Uint32, offset: std::mem::offset_of!(Particle, id) as u64, shader_location: 2 },
];

/// A pipeline with all that it binds.
pub struct Pass {
    pipeline: wgpu::RenderPipeline,
    groups: [wgpu::BindGroup; 2],
}

impl Pass {
    pub fn set(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.groups[0], &[]);
        pass.set_bind_group(1, &self.groups[1], &[]);
    }

    pub fn cover_screen(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.set(pass);
        pass.draw(0..3, 0..1);
    }
}

struct Compiled {
    pipeline: wgpu::RenderPipeline,
    layouts: [wgpu::BindGroupLayout; 2],
    buffers: Vec<Binding>,
}

/// The pipelines for one target on one device. Each is compiled when it is first asked for.
pub struct PassCache {
    target: Target,
    compiled: HashMap<PassSpec, Compiled>,
}

impl PassCache {
    pub fn new(target: Target) -> Self {
        Self { target, compiled: HashMap::new() }
    }

    /// Forgets the pipelines. After an error any of them may be invalid.
    pub fn clear(&mut self) {
        self.compiled.clear();
    }

    pub fn bind<'a>(
        &mut self,
        gpu: &Gpu,
        spec: PassSpec,
        buffer: impl Fn(&str) -> wgpu::BindingResource<'a>,
        images: &[&wgpu::TextureView],
    ) -> Pass {
        let compiled = self.compiled.entry(spec).or_insert_with(|| Compiled::new(gpu, spec, self.target, images));
        let mut entries = [Vec::new(), Vec::new()];
        for named in &compiled.buffers {
            entries[0].push(wgpu::BindGroupEntry { binding: named.entry.binding, resource: buffer(&named.name) });
        }
        for (binding, view) in (0..).zip(images) {
            entries[1].push(wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) });
        }
        let groups = [0, 1].map(|group| {
            let layout = &compiled.layouts[group];
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries[group] })
        });
        Pass { pipeline: compiled.pipeline.clone(), groups }
    }
}

/// No image is filtered, so any format of floats or of depths will do.
fn image_entry(binding: u32, view: &wgpu::TextureView) -> wgpu::BindGroupLayoutEntry {
    let ty = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: view.texture().sample_count() > 1,
    };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}

impl Output {
    fn colors(self, target: Target) -> Vec<Option<wgpu::ColorTargetState>> {
        let one = wgpu::BlendFactor::One;
        let sum = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Add };
        let blend = Some(wgpu::BlendState { color: sum, alpha: sum });
        match self {
            Self::Shaded => SHADED_FORMATS.map(|format| Some(format.into())).into(),
            Self::Front | Self::NearestFront => vec![Some(FRONT_FORMAT.into())],
            Self::Thickness => vec![Some(wgpu::ColorTargetState { blend, ..THICKNESS_FORMAT.into() })],
            Self::Target => vec![Some(target.color.into())],
        }
    }

    fn depth(self, target: Target) -> Option<wgpu::DepthStencilState> {
        let (format, nearer) = match self {
            Self::NearestFront => (NEAREST_FORMAT, wgpu::CompareFunction::Less),
            Self::Target => target.depth?,
            _ => return None,
        };
        Some(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}

impl Compiled {
    fn new(gpu: &Gpu, spec: PassSpec, target: Target, images: &[&wgpu::TextureView]) -> Self {
        let label = Some(spec.file);
        let (module, buffers) = crate::render::pipelines::compile_shader(gpu, spec.file);
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entries: [Vec<_>; 2] = [
            buffers.iter().map(|named| wgpu::BindGroupLayoutEntry { visibility, ..named.entry }).collect(),
            (0..).zip(images).map(|(binding, view)| image_entry(binding, view)).collect(),
        ];
        let layouts = entries.map(|entries| {
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries })
        });
        let bind_group_layouts = &layouts.each_ref().map(Some);
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, immediate_size: 0 };

        let particles = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Particle>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &PARTICLE_ATTRIBUTES,
        })];
        let draws_particles = matches!(spec.output, Output::NearestFront | Output::Thickness);
        let depth_stencil = spec.output.depth(target);
        // A shader may write a depth only if the pass has somewhere to put it.
        let has_no_depth = spec.output == Output::Target && depth_stencil.is_none();
        let count = if spec.output == Output::Target { target.samples } else { 1 };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: if draws_particles { &particles } else { &[] },
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(if has_no_depth { "color_fragment" } else { "main_fragment" }),
                compilation_options: Default::default(),
                targets: &spec.output.colors(target),
            }),
            primitive: Default::default(),
            depth_stencil,
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: gpu.pipeline_cache().as_ref(),
        });
        Self { pipeline, layouts, buffers }
    }
}
