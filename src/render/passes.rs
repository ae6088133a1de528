//! The two render passes of a picture.

use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use super::mesh::{Meshes, Vertex};
use super::view::{SHADOW_SIZE, SKY};
use crate::gpu::shader;

const SAMPLES: u32 = 4;
const COLOR: Format = Format::Rgba8UnormSrgb;
const DEPTH: Format = Format::Depth32Float;

struct Painter {
    pipeline: wgpu::RenderPipeline,
    groups: Vec<wgpu::BindGroup>,
}

impl Painter {
    fn begin(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
    }
}

pub fn source(is_lowered: bool) -> String {
    shader::assemble_for(is_lowered, crate::layout::constants_wgsl(), &["render/picture"])
}

/// `resources` are the camera, the bodies and the shapes. Returns the image.
pub fn draw(
    gpu: &crate::gpu::Gpu,
    encoder: &mut wgpu::CommandEncoder,
    resources: &[wgpu::BindingResource<'_>; 3],
    meshes: &Meshes,
    size: (u32, u32),
) -> wgpu::Texture {
    let device = &gpu.device;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("picture"),
        source: wgpu::ShaderSource::Wgsl(source(gpu.is_lowered).into()),
    });
    let shadows =
        texture(device, (SHADOW_SIZE, SHADOW_SIZE), DEPTH, 1, Usages::TEXTURE_BINDING).create_view(&Default::default());
    let painter = |is_eye, are_particles, further: &[wgpu::BindingResource<'_>]| {
        let pipeline = pipeline(device, &module, is_eye, are_particles);
        let mut groups = vec![bind(device, &pipeline, 0, &resources[..if are_particles { 1 } else { 3 }])];
        groups.extend(is_eye.then(|| bind(device, &pipeline, 1, further)));
        Painter { pipeline, groups }
    };
    let painters = |is_eye, further: &[wgpu::BindingResource<'_>]| {
        (painter(is_eye, false, further), (!meshes.clouds.is_empty()).then(|| painter(is_eye, true, further)))
    };
    run(encoder, painters(false, &[]), meshes, None, (&shadows, 1.0));

    let image = texture(device, size, COLOR, 1, Usages::COPY_SRC);
    let [color, depth] = [COLOR, DEPTH]
        .map(|format| texture(device, size, format, SAMPLES, Usages::empty()).create_view(&Default::default()));
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        compare: Some(wgpu::CompareFunction::LessEqual),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let [r, g, b, a] = SKY.map(f64::from);
    let attachment = wgpu::RenderPassColorAttachment {
        view: &color,
        depth_slice: None,
        resolve_target: Some(&image.create_view(&Default::default())),
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Discard },
    };

    let shadow_resources = [wgpu::BindingResource::TextureView(&shadows), wgpu::BindingResource::Sampler(&sampler)];
    run(encoder, painters(true, &shadow_resources), meshes, Some(attachment), (&depth, 0.0));
    image
}

fn texture(
    device: &wgpu::Device,
    (width, height): (u32, u32),
    format: Format,
    sample_count: u32,
    usage: Usages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | Usages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

fn bind(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    group: u32,
    resources: &[wgpu::BindingResource<'_>],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(group),
        entries: &entries,
    })
}

/// The eye's depth is reversed, which keeps its precision out to the horizon.
fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    is_eye: bool,
    are_particles: bool,
) -> wgpu::RenderPipeline {
    let layout =
        |array_stride, step_mode, attributes| Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes });
    let (of_vertex, of_instance) =
        (wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3], wgpu::vertex_attr_array![2 => Uint32]);
    let of_particle = wgpu::vertex_attr_array![2 => Float32x4, 3 => Float32x3];
    let (entry_points, stride, of_instance) = match are_particles {
        false => (["from_sun", "from_eye"], 4, &of_instance[..]),
        true => {
            (["particle_from_sun", "particle_from_eye"], size_of::<crate::layout::Particle>() as u64, &of_particle[..])
        }
    };
    let targets = [Some(COLOR.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("picture"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry_points[usize::from(is_eye)]),
            compilation_options: Default::default(),
            buffers: &[
                layout(24, wgpu::VertexStepMode::Vertex, &of_vertex[..]),
                layout(stride, wgpu::VertexStepMode::Instance, of_instance),
            ],
        },
        fragment: is_eye.then(|| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        // A mirrored level has its winding reversed, so the shader culls by the normal instead.
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(if is_eye { wgpu::CompareFunction::Greater } else { wgpu::CompareFunction::Less }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: if is_eye { SAMPLES } else { 1 }, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

fn run(
    encoder: &mut wgpu::CommandEncoder,
    (of_shapes, of_particles): (Painter, Option<Painter>),
    meshes: &Meshes,
    color: Option<wgpu::RenderPassColorAttachment<'_>>,
    (depth, furthest): (&wgpu::TextureView, f32),
) {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(furthest), store: wgpu::StoreOp::Store });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.map(Some).as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    });
    of_shapes.begin(&mut pass);
    pass.set_vertex_buffer(0, meshes.vertices.slice(..));
    pass.set_vertex_buffer(1, meshes.instances.slice(..));
    meshes.draws.iter().cloned().for_each(|(vertices, instances)| pass.draw(vertices, instances));
    of_particles.iter().for_each(|painter| painter.begin(&mut pass));
    for (buffers, count) in &meshes.clouds {
        (0..).zip(buffers).for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
        pass.draw(0..(buffers[0].size() / size_of::<Vertex>() as u64) as u32, 0..*count);
    }
}
