//! Render pipelines, which bind by name as kernels do, and the draws that are made of them.

use std::ops::Range;

use wgpu::{VertexFormat, VertexStepMode};

use super::Target;
use crate::gpu::{Binding, Gpu, Kernel, shader};

pub const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    /// Triangles that cast and take shadows.
    Lit,
    Lines,
    /// Lines that nothing hides.
    Marks,
}

/// A vertex buffer's stride, its step, and the attributes that it starts with.
pub type Feed = (usize, VertexStepMode, &'static [VertexFormat]);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Brush {
    pub file: &'static str,
    pub style: Style,
    pub feeds: &'static [Feed],
}

pub struct Painter {
    from_eye: wgpu::RenderPipeline,
    from_sun: Option<wgpu::RenderPipeline>,
    layout: wgpu::BindGroupLayout,
    bindings: Vec<Binding>,
}

pub enum Extent {
    /// Ranges of vertices and of instances.
    Ranges(Vec<(Range<u32>, Range<u32>)>),
    Indices(wgpu::Buffer),
    Indirect(wgpu::Buffer),
}

pub struct Draw {
    from_eye: wgpu::RenderPipeline,
    from_sun: Option<wgpu::RenderPipeline>,
    group: wgpu::BindGroup,
    feeds: Vec<wgpu::Buffer>,
    extent: Extent,
}

impl Brush {
    pub fn source(&self, is_lowered: bool) -> String {
        shader::assemble_for(is_lowered, crate::schema::prelude(), &[self.file])
    }
}

impl Painter {
    pub fn new(gpu: &Gpu, brush: Brush, target: Target, shadows: &wgpu::BindGroupLayout) -> Self {
        let (device, label, is_lit) = (&gpu.device, Some(brush.file), brush.style == Style::Lit);
        let text = brush.source(gpu.tuning.is_lowered);
        let (module, info) = shader::parse(&text);
        let bindings = Kernel::bindings(&module, &info);
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: shader::source_for_device(text, module),
        });
        let entries: Vec<_> = bindings
            .iter()
            .map(|binding| wgpu::BindGroupLayoutEntry {
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ..binding.entry
            })
            .collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });

        let mut locations = 0..;
        let mut attributes_of = |formats: &[VertexFormat]| -> Vec<_> {
            let offsets = formats.iter().scan(0, |end, format| Some(std::mem::replace(end, *end + format.size())));
            let placed = formats.iter().zip(offsets).zip(&mut locations);
            placed
                .map(|((&format, offset), shader_location)| wgpu::VertexAttribute { format, offset, shader_location })
                .collect()
        };
        let attributes: Vec<_> = brush.feeds.iter().map(|feed| attributes_of(feed.2)).collect();
        let feeds = brush.feeds.iter().zip(&attributes);
        let buffers: Vec<_> = feeds
            .map(|(&(stride, step_mode, _), attributes)| {
                Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
            })
            .collect();

        let pipeline = |is_eye: bool, depth: Option<(_, _)>| {
            let groups = [Some(&layout), Some(shadows)];
            let bind_group_layouts = &groups[..1 + usize::from(is_eye && is_lit)];
            let (entry_point, targets) =
                (Some(if is_eye { "from_eye" } else { "from_sun" }), &[Some(target.color.into())]);
            let topology =
                if is_lit { wgpu::PrimitiveTopology::TriangleList } else { wgpu::PrimitiveTopology::LineList };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label,
                    bind_group_layouts,
                    immediate_size: 0,
                })),
                vertex: wgpu::VertexState {
                    module,
                    entry_point,
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                fragment: is_eye.then(|| wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: depth.map(|(format, nearer)| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(is_lit),
                    depth_compare: Some(if brush.style == Style::Marks {
                        wgpu::CompareFunction::Always
                    } else {
                        nearer
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if is_eye { target.samples } else { 1 },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: gpu.pipeline_cache().as_ref(),
            })
        };
        let from_sun = is_lit.then(|| pipeline(false, Some((SHADOW_FORMAT, wgpu::CompareFunction::Less))));
        Self { from_eye: pipeline(true, target.depth), from_sun, layout, bindings }
    }

    pub fn draw<'a>(
        &self,
        gpu: &Gpu,
        resource: impl Fn(&str) -> wgpu::BindingResource<'a>,
        feeds: &[&wgpu::Buffer],
        extent: Extent,
    ) -> Draw {
        let entry = |binding: &Binding| wgpu::BindGroupEntry {
            binding: binding.entry.binding,
            resource: resource(&binding.name),
        };
        let entries: Vec<_> = self.bindings.iter().map(entry).collect();
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });
        Draw {
            from_eye: self.from_eye.clone(),
            from_sun: self.from_sun.clone(),
            group,
            feeds: feeds.iter().copied().cloned().collect(),
            extent,
        }
    }
}

impl Draw {
    pub fn is_lit(&self) -> bool {
        self.from_sun.is_some()
    }

    /// For the eye if it is given the shadows, and otherwise into them.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, shadows: Option<&wgpu::BindGroup>) {
        let Some(pipeline) = shadows.map_or(self.from_sun.as_ref(), |_| Some(&self.from_eye)) else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        shadows.filter(|_| self.is_lit()).into_iter().for_each(|group| pass.set_bind_group(1, group, &[]));
        (0..).zip(&self.feeds).for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
        match &self.extent {
            Extent::Ranges(ranges) => {
                ranges.iter().cloned().for_each(|(vertices, instances)| pass.draw(vertices, instances))
            }
            Extent::Indirect(arguments) => pass.draw_indirect(arguments, 0),
            Extent::Indices(indices) => {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..(indices.size() / 4) as u32, 0, 0..1);
            }
        }
    }
}
