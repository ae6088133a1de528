//! Talus in a renderer of your own: it shares the device, draws from the GPU's transforms, and never waits.
//! Cubes rain on a floor, and the sky flashes with their hits.
//!
//!     cargo run --release --example window

use std::sync::Arc;
use std::time::Instant;

use talus_physics::{Body, EventKind, Geometry, Shape, Transforms, World, WorldConfig, wgpu};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: (u32, u32) = (900, 600);
const SHADER: &str = "
    struct Corner { @builtin(position) clip: vec4f, @location(0) place: vec3f }

    // A cube is a strip of 14 vertices.
    @vertex fn corner(@builtin(vertex_index) i: u32, @location(0) at: vec3f, @location(1) flags: u32, @location(2) turn: vec4f) -> Corner {
        let local = vec3f((vec3(0x287au, 0x02afu, 0x31e3u) >> vec3(i)) & vec3(1u)) - 0.5;
        let place = talus_place(TalusTransform(at, flags * u32((flags & TALUS_DYNAMIC) != 0u), turn), local);
        return Corner(vec4(1.4 * place.x, 2.1 * place.y + 0.6 * -place.z, 0.1, -place.z - 0.3 * place.y), place);
    }

    @fragment fn shade(corner: Corner) -> @location(0) vec4f {
        let normal = normalize(cross(dpdy(corner.place), dpdx(corner.place)));
        return vec4(vec3(0.9, 0.4, 0.1) * (0.5 + 0.45 * dot(normal, vec3(-0.4, 0.8, 0.4))), 1.0);
    }";

struct Game {
    surface: wgpu::Surface<'static>,
    pipeline: wgpu::RenderPipeline,
    depth: wgpu::TextureView,
    world: World,
    transforms: Transforms,
    cube: Shape,
    flash: f64,
    last_frame: Instant,
    window: Arc<Window>,
}

impl Game {
    async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let required_features = talus_physics::optional_features(&adapter);
        let required_limits = talus_physics::required_limits(&adapter);
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() })
            .await?;
        let config =
            surface.get_default_config(&adapter, SIZE.0, SIZE.1).ok_or("the adapter cannot draw to the window")?;
        surface.configure(&device, &config);

        let mut world = World::new(&device, &queue, WorldConfig::default().with_mirror(false))?;
        let floor = Shape::new(world.add_geometry(Geometry::cuboid([99.0, 1.0, 99.0]))?);
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
        let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?).hit_events(Some(5.0));
        let (pipeline, depth) = renderer(&device, config.format);
        Ok(Self {
            surface,
            pipeline,
            depth,
            world,
            transforms: Transforms::default(),
            cube,
            flash: 0.0,
            last_frame: Instant::now(),
            window,
        })
    }

    fn frame(&mut self) -> Result {
        self.window.request_redraw();
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else { return Ok(()) };
        self.world.poll()?;
        self.flash *= 0.8;
        for event in self.world.drain_events() {
            if let EventKind::Hit(hit) = event.kind {
                self.flash = self.flash.max(f64::from(hit.speed) / 60.0);
            }
        }

        let mut encoder = self.world.device().create_command_encoder(&Default::default());
        for _ in 0..self.world.begin_frame(std::mem::replace(&mut self.last_frame, Instant::now()).elapsed()).steps {
            let tick = self.world.record_step(&mut encoder)?;
            if tick.is_multiple_of(12) {
                let (x, z) = (tick as f64).sin_cos();
                self.world.add_body(
                    Body::dynamic()
                        .at([2.0 * x, 12.0, 2.0 * z])
                        .angular_velocity([1.0, 0.0, 2.0])
                        .lifetime(30.0)
                        .with(self.cube),
                )?;
            }
        }
        // Positions count from the camera.
        self.world.update_transforms(&mut encoder, &mut self.transforms, [0.0, 8.0, 18.0])?;

        let sky = wgpu::Color { r: 0.1 + self.flash, g: 0.15 + self.flash, b: 0.25 + self.flash, a: 1.0 };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store: wgpu::StoreOp::Store };
        let view = &frame.texture.create_view(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.transforms.buffer().ok_or("no transforms")?.slice(..));
        pass.draw(0..14, 0..self.transforms.slots());
        drop(pass);
        self.world.queue().submit([encoder.finish()]);
        self.world.queue().present(frame);
        Ok(())
    }
}

/// Plain wgpu, with the transforms as instances.
fn renderer(device: &wgpu::Device, format: wgpu::TextureFormat) -> (wgpu::RenderPipeline, wgpu::TextureView) {
    let source = wgpu::ShaderSource::Wgsl([talus_physics::WGSL, SHADER].concat().into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let attributes = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Float32x4];
    let buffers =
        &[Some(wgpu::VertexBufferLayout { array_stride: 32, step_mode: wgpu::VertexStepMode::Instance, attributes })];
    let depth = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE.0, height: SIZE.1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Depth32Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth.format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    (pipeline, depth.create_view(&Default::default()))
}

struct App(Option<Game>);

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_inner_size(winit::dpi::PhysicalSize::<u32>::from(SIZE))
            .with_resizable(false);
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
