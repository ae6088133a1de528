//! Talus in a renderer of your own: it shares the device, draws from the GPU's draw lists, and never waits.
//! Shapes rain on a floor, and the sky flashes with their hits.
//!
//!     cargo run --release --example window

use std::sync::Arc;
use std::time::Instant;

use talus_physics::glam::dcamera::rh::proj::directx;
use talus_physics::glam::dcamera::rh::view::look_at_mat4;
use talus_physics::glam::{DMat4, DVec3, Mat4, Vec3};
use talus_physics::{Body, DrawLists, EventKind, Frustum, Geometry, Shape, World, WorldConfig, wgpu};
use wgpu::BufferUsages as Usages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const EYE: DVec3 = DVec3::new(0.0, 7.0, 14.0);
const TARGET: DVec3 = DVec3::new(0.0, 2.0, 0.0);
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

struct Game {
    world: World,
    shapes: Vec<Shape>,
    flash: f64,
    last_frame: Instant,
    painter: Painter,
    screen: Screen,
}

impl Game {
    async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let required_features = talus_physics::optional_features(&adapter);
        let required_limits = talus_physics::required_limits(&adapter);
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() })
            .await?;
        let config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to the window")?;

        let mut world = World::new(&device, &queue, WorldConfig::default().with_mirror(false))?;
        let floor = Shape::new(world.add_geometry(Geometry::cuboid([24.0, 1.0, 24.0]))?).user_data(0x8a9099);
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
        let mut shapes = Vec::new();
        for (geometry, color) in [
            (Geometry::cuboid([1.0; 3]), 0xf09040),
            (Geometry::sphere(0.55), 0x60b0f0),
            (Geometry::capsule(Vec3::NEG_X * 0.4, Vec3::X * 0.4, 0.35), 0x80d070),
            (Geometry::cylinder(0.5, 0.9), 0xf0d860),
            (Geometry::cone(0.6, 1.2), 0xe070a0),
        ] {
            let shape = Shape::new(world.add_geometry(geometry)?).rolling_resistance(0.05);
            shapes.push(shape.hit_events(Some(5.0)).user_data(color));
        }
        let painter = Painter::new(&world, config.format)?;
        let screen = Screen { window, surface, config, depth: None };
        Ok(Self { world, shapes, flash: 0.0, last_frame: Instant::now(), painter, screen })
    }

    fn frame(&mut self) -> Result {
        self.screen.window.request_redraw();
        let Some((frame, depth)) = self.screen.next_frame(self.world.device()) else { return Ok(()) };
        self.world.poll()?;
        self.flash *= 0.8;
        for event in self.world.drain_events() {
            if let EventKind::Hit(hit) = event.kind {
                self.flash = self.flash.max(f64::from(hit.speed) / 60.0);
            }
        }

        let mut encoder = self.world.device().create_command_encoder(&Default::default());
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.world.advance_with(&mut encoder, elapsed, |world| {
            let tick = world.recorded_tick();
            if tick.is_multiple_of(6) {
                let (x, z) = (tick as f64).sin_cos();
                let body = Body::dynamic().at([2.0 * x, 12.0, 2.0 * z]).angular_velocity([1.0, 0.0, 2.0]);
                world.add_body(body.lifetime(30.0).with(self.shapes[tick as usize / 6 % self.shapes.len()]))?;
            }
            Ok(())
        })?;
        let sky = wgpu::Color { r: 0.1 + self.flash, g: 0.15 + self.flash, b: 0.25 + self.flash, a: 1.0 };
        self.painter.paint(&mut self.world, &mut encoder, &frame.texture, &depth, sky)?;
        self.world.queue().submit([encoder.finish()]);
        self.world.queue().present(frame);
        Ok(())
    }
}

/// Plain wgpu, with one indirect draw for each geometry.
struct Painter {
    lists: DrawLists,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    camera: wgpu::Buffer,
    bind_group: Option<wgpu::BindGroup>,
}

impl Painter {
    fn new(world: &World, format: wgpu::TextureFormat) -> Result<Self> {
        let mut lists = DrawLists::by_geometry();
        let mut vertices = Vec::<[Vec3; 2]>::new();
        let mut indices = Vec::<u32>::new();
        for geometry in world.geometries() {
            let mesh = geometry.surface();
            let first_index = indices.len() as u32;
            indices.extend(mesh.triangles.as_flattened());
            lists.set_mesh(geometry.id().index(), first_index..indices.len() as u32, vertices.len() as i32)?;
            vertices.extend(mesh.positions.iter().zip(&mesh.normals).map(|(&position, &normal)| [position, normal]));
        }
        let device = world.device();
        let buffer =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        Ok(Self {
            lists,
            pipeline: pipeline(device, format),
            vertices: buffer(bytemuck::cast_slice(&vertices), Usages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&indices), Usages::INDEX),
            camera: buffer(bytemuck::bytes_of(&Mat4::IDENTITY), Usages::UNIFORM | Usages::COPY_DST),
            bind_group: None,
        })
    }

    fn paint(
        &mut self,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        color: &wgpu::Texture,
        depth: &wgpu::TextureView,
        sky: wgpu::Color,
    ) -> Result {
        let aspect = f64::from(color.width()) / f64::from(color.height());
        let projection = directx::perspective_infinite_reverse(0.9, aspect, 0.1);
        let world_to_clip = projection * look_at_mat4(EYE, TARGET, DVec3::Y);
        // Positions count from the camera, so they stay precise however far it goes.
        let to_clip = (world_to_clip * DMat4::from_translation(EYE)).as_mat4();
        world.queue().write_buffer(&self.camera, 0, bytemuck::bytes_of(&to_clip));
        if world.update_draw_lists(encoder, &mut self.lists, EYE, &[Frustum::new(world_to_clip)])? {
            let instances = self.lists.instances().ok_or("no instances")?;
            let entries = [(0, &self.camera), (1, instances)]
                .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
            let layout = &self.pipeline.get_bind_group_layout(0);
            let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
            self.bind_group = Some(world.device().create_bind_group(&descriptor));
        }

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, self.bind_group.as_ref(), &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        self.lists.draw(&mut pass, 0, 1);
        Ok(())
    }
}

fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl([talus_physics::WGSL, include_str!("window.wgsl")].concat().into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let buffers = &[
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<[Vec3; 2]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        }),
        // The entries of a draw list.
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<u32>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![2 => Uint32],
        }),
    ];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The window's surface, and a depth buffer of the same size.
struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// It is `None` while the surface has to be configured.
    depth: Option<wgpu::TextureView>,
    window: Arc<Window>,
}

impl Screen {
    /// The textures to draw to, at the window's present size. A window that is minimised has none.
    fn next_frame(&mut self, device: &wgpu::Device) -> Option<(wgpu::SurfaceTexture, wgpu::TextureView)> {
        let PhysicalSize { width, height } = self.window.inner_size();
        if width == 0 || height == 0 {
            return None;
        }
        if self.depth.is_none() || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(device, &self.config);
            let depth = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: DEPTH_FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            self.depth = Some(depth.create_view(&Default::default()));
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.depth = None;
            return None;
        };
        Some((frame, self.depth.clone()?))
    }
}

struct App(Option<Game>);

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_title("Talus").with_inner_size(PhysicalSize::new(900, 600));
        let window = Arc::new(events.create_window(attributes).expect("there is a display"));
        self.0 = Some(pollster::block_on(Game::new(window)).expect("there is an adapter"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::RedrawRequested, Some(game)) => game.frame().expect("the device lasts"),
            (WindowEvent::CloseRequested, _) => events.exit(),
            _ => {}
        }
    }
}

fn main() -> Result {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
