//! Compiled render pipelines. Their shaders are assembled, and their resources bound by name, as those of kernels are.

use std::collections::HashMap;

use super::Target;
use super::draw::{Draw, DrawCall};
use super::shadows::SHADOW_FORMAT;
use super::specs::{PipelineSpec, Style, VertexLayout};
use crate::gpu::{Binding, Gpu};

/// The pipelines for one target on one device. Each is compiled when it is first asked for.
pub struct PipelineCache {
    target: Target,
    /// The layout of the bind group through which lit pipelines sample the shadow map.
    shadow_layout: wgpu::BindGroupLayout,
    compiled: HashMap<PipelineSpec, CompiledPipeline>,
}

pub struct CompiledPipeline {
    main: wgpu::RenderPipeline,
    /// The depth-only pipeline that draws into the shadow map, for a lit style.
    shadow: Option<wgpu::RenderPipeline>,
    layout: wgpu::BindGroupLayout,
    bindings: Vec<Binding>,
}

impl PipelineCache {
    pub fn new(target: Target, shadow_layout: wgpu::BindGroupLayout) -> Self {
        Self { target, shadow_layout, compiled: HashMap::new() }
    }

    pub fn get(&mut self, gpu: &Gpu, spec: PipelineSpec) -> &CompiledPipeline {
        self.compiled.entry(spec).or_insert_with(|| CompiledPipeline::new(gpu, spec, self.target, &self.shadow_layout))
    }

    pub fn clear(&mut self) {
        self.compiled.clear();
    }
}

impl CompiledPipeline {
    fn new(gpu: &Gpu, spec: PipelineSpec, target: Target, shadow_layout: &wgpu::BindGroupLayout) -> Self {
        let label = Some(spec.file);
        let (module, bindings) = compile_shader(gpu, spec.file);
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entries: Vec<_> =
            bindings.iter().map(|binding| wgpu::BindGroupLayoutEntry { visibility, ..binding.entry }).collect();
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });

        let mut main_groups = vec![Some(&layout)];
        let mut shadow = None;
        if spec.style == Style::Lit {
            main_groups.push(Some(shadow_layout));
            let shadow_pass = PassSetup {
                entry_point: "shadow_vertex",
                groups: &[Some(&layout)],
                color: None,
                depth: Some((SHADOW_FORMAT, wgpu::CompareFunction::Less)),
                samples: 1,
            };
            shadow = Some(create_pipeline(gpu, spec, &module, shadow_pass));
        }
        let main_pass = PassSetup {
            entry_point: "main_vertex",
            groups: &main_groups,
            color: Some(target.color),
            depth: target.depth,
            samples: target.samples,
        };
        let main = create_pipeline(gpu, spec, &module, main_pass);
        Self { main, shadow, layout, bindings }
    }

    /// A draw with this pipeline. `resource` gives what the shader binds under each name.
    pub fn draw<'a>(
        &self,
        gpu: &Gpu,
        resource: impl Fn(&str) -> wgpu::BindingResource<'a>,
        vertex_buffers: &[&wgpu::Buffer],
        call: DrawCall,
    ) -> Draw {
        let mut entries = Vec::new();
        for binding in &self.bindings {
            entries.push(wgpu::BindGroupEntry { binding: binding.entry.binding, resource: resource(&binding.name) });
        }
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        Draw {
            main_pipeline: self.main.clone(),
            shadow_pipeline: self.shadow.clone(),
            group: gpu.device.create_bind_group(&descriptor),
            vertex_buffers: vertex_buffers.iter().map(|&buffer| buffer.clone()).collect(),
            call,
        }
    }
}

/// A shader's module, and its bindings of group 0.
pub fn compile_shader(gpu: &Gpu, file: &'static str) -> (wgpu::ShaderModule, Vec<Binding>) {
    // Shaders are part of the crate and a test parses every one, so a fault in one is a bug.
    let assembled = gpu.library.assemble(&[file], 0, gpu.tuning.shader_path);
    let source = assembled.unwrap_or_else(|error| panic!("{error}"));
    let (module, info) = source.parse().unwrap_or_else(|error| panic!("{error}"));
    let bindings = Binding::all_in(&module, &info);
    let source = source.for_device(module);
    (gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(file), source }), bindings)
}

/// What differs between a shader's pipeline for the main pass and its pipeline for the shadow pass.
struct PassSetup<'a> {
    /// The vertex shader's name.
    entry_point: &'static str,
    groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    /// Without a colour attachment the pipeline has no fragment shader.
    color: Option<wgpu::TextureFormat>,
    /// The depth attachment's format, and the comparison that a nearer fragment passes.
    depth: Option<(wgpu::TextureFormat, wgpu::CompareFunction)>,
    samples: u32,
}

fn create_pipeline(
    gpu: &Gpu,
    spec: PipelineSpec,
    module: &wgpu::ShaderModule,
    pass: PassSetup<'_>,
) -> wgpu::RenderPipeline {
    let label = Some(spec.file);
    let is_lit = spec.style == Style::Lit;
    let attributes = attributes_of(spec.vertex_layouts);
    let mut buffers = Vec::new();
    for (layout, attributes) in spec.vertex_layouts.iter().zip(&attributes) {
        let array_stride = layout.stride as u64;
        buffers.push(Some(wgpu::VertexBufferLayout { array_stride, step_mode: layout.step_mode, attributes }));
    }
    let targets = [pass.color.map(wgpu::ColorTargetState::from)];
    let topology = if is_lit { wgpu::PrimitiveTopology::TriangleList } else { wgpu::PrimitiveTopology::LineList };
    let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: pass.groups, immediate_size: 0 };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(pass.entry_point),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: pass.color.map(|_| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: pass.depth.map(|(format, nearer)| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(is_lit),
            depth_compare: Some(if spec.style == Style::LinesOnTop { wgpu::CompareFunction::Always } else { nearer }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: pass.samples, ..Default::default() },
        multiview_mask: None,
        cache: gpu.pipeline_cache().as_ref(),
    })
}

/// The attributes of each vertex buffer, with their offsets and locations.
fn attributes_of(layouts: &[VertexLayout]) -> Vec<Vec<wgpu::VertexAttribute>> {
    let mut by_buffer = Vec::new();
    let mut shader_location = 0;
    for layout in layouts {
        let mut attributes = Vec::new();
        let mut offset = 0;
        for &format in layout.formats {
            attributes.push(wgpu::VertexAttribute { format, offset, shader_location });
            offset += format.size();
            shader_location += 1;
        }
        by_buffer.push(attributes);
    }
    by_buffer
}
