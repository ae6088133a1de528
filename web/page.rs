//! A pile that falls into shallow water beside a splash, in a canvas, on WebGPU's default limits.
#![cfg(target_arch = "wasm32")]

use std::time::Duration;

use talus_physics::glam::Quat;
use talus_physics::*;
use wasm_bindgen::prelude::*;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[wasm_bindgen]
pub struct Pile {
    surface: wgpu::Surface<'static>,
    depth: wgpu::TextureView,
    world: World,
    renderer: Renderer,
    view: View,
    pub hits: u32,
}

#[wasm_bindgen]
impl Pile {
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Pile, JsError> {
        console_error_panic_hook::set_once();
        let instance = wgpu::Instance::default();
        let width = canvas.width();
        let height = canvas.height();
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config =
            surface.get_default_config(&adapter, width, height).ok_or(JsError::new("the canvas has no format"))?;
        config.view_formats.push(config.format.add_srgb_suffix());
        surface.configure(&device, &config);
        let depth = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });

        let mut world = World::new(&device, &queue, WorldConfig::default().with_mirror(false))?;
        let floor = Shape::new(world.add_geometry(Geometry::cuboid([200.0, 1.0, 200.0]))?);
        let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?).hit_events(Some(1.0));
        world.add_body(Body::fixed().at([0.0, -0.5, 0.0]).with(floor))?;
        let place = |i: u32| [i % 6, i / 36, i / 6 % 6].map(|row| 1.6 * f64::from(row) + 0.9);
        world.add_bodies((0..288).map(|i| {
            Body::dynamic()
                .at(place(i))
                .rotation(Quat::from_rotation_x(i as f32) * Quat::from_rotation_z(0.5))
                .with(cube)
        }))?;
        world.add_field(Field::water(Water::new([5.0, 0.2, 5.0], [30.0, 0.4, 30.0])))?;
        let splash = world.add_particles(Matter::fluid(0.25))?;
        let drop = world.add_geometry(Geometry::sphere(1.8))?;
        world.particles_mut(splash)?.fill(drop, Quat::IDENTITY, Particle::at([15.0, 14.0, 5.0]))?;

        let renderer = Renderer::new(Target::new(config.view_formats[0]).depth(DEPTH, wgpu::CompareFunction::Greater));
        let view = View::default().size(width, height).looking([22.0, 16.0, 30.0], [5.0, 3.0, 5.0]);
        Ok(Self { surface, depth: depth.create_view(&Default::default()), world, renderer, view, hits: 0 })
    }

    /// Returns the last tick that has finished. A frame is skipped while the GPU is far behind.
    pub fn frame(&mut self, milliseconds: f64) -> Result<u32, JsError> {
        let finished = self.world.poll()?;
        self.hits += self.world.drain_events().filter(|event| matches!(event.kind, EventKind::Hit(_))).count() as u32;
        if self.world.recorded_tick() > finished + 6 {
            return Ok(finished as u32);
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Ok(finished as u32);
        };
        let mut encoder = self.world.device().create_command_encoder(&Default::default());
        self.world.advance(&mut encoder, Duration::from_secs_f64(milliseconds.max(0.0) / 1e3))?;
        self.renderer.prepare(&mut self.world, &mut encoder, &self.view)?;

        let format = Some(frame.texture.format().add_srgb_suffix());
        let view = &frame.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r: 0.62, g: 0.72, b: 0.84, a: 1.0 }),
            store: wgpu::StoreOp::Store,
        };
        self.renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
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
        }));
        self.world.queue().submit([encoder.finish()]);
        self.world.queue().present(frame);
        Ok(finished as u32)
    }

    /// Hands every shader to the browser's compiler, and tries the calls that wait.
    pub async fn check(&self) -> Result<(), JsError> {
        let device = self.world.device();
        let queue = self.world.queue();
        let _kernels = Kernels::compile_async(device, queue).await?;
        let mut world = World::new(device, queue, WorldConfig::default())?;
        let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5))?);
        let id = world.add_body(Body::dynamic().with(ball))?;
        world.add_particles(Matter::debris(0.1))?;
        world
            .add_particles(Matter::fabric(0.1, Fabric::sheet([2.0; 3], [glam::Vec3::X, glam::Vec3::Z], [2, 2], 1.0)))?;
        world.step_async().await?;
        let layers = Layers::named().fold(Layers::NONE, |all, (_, layer)| all | layer);
        world.picture_async(&View::default().size(8, 8).layers(layers).tint(Tint::Island)).await?;
        let copy = World::from_snapshot(device, queue, &world.snapshot_async().await?)?;
        require(copy.body(id)?.velocity()?.y < 0.0, "the ball has not fallen")?;

        require(matches!(world.step(), Err(Error::Unsupported { .. })), "a blocking step was not refused")?;
        require(world.recorded_tick() == 1, "a step that was refused has recorded a tick")?;
        for choice in [AdapterChoice::Fastest, AdapterChoice::Software] {
            request_device(&choice).await?.0.destroy();
        }
        Ok(())
    }
}

fn require(holds: bool, fault: &str) -> Result<(), JsError> {
    if holds { Ok(()) } else { Err(JsError::new(fault)) }
}
