//! The window, which turns its events into inputs, and draws.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::panel::Panel;
use super::{Game, Input, Viewer};
use crate::base::error::{Error, Result};
use crate::gpu::{optional_features, required_limits};
use crate::render::{Canvas, Renderer, Target};

/// A slower frame slows time down, and does not ask for ever more ticks.
const LONGEST_FRAME: Duration = Duration::from_millis(50);

/// Opens a window, and shows in it the viewer that `start` makes on its device, until it is closed.
///
/// # Errors
/// What `start` gives, or [`Error::Unsupported`] if there is no display or adapter.
pub fn run<G: Game>(title: &str, start: impl FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Viewer<G>>) -> Result<()> {
    let mut app = App { title, start: Some(start), open: None, outcome: Ok(()) };
    EventLoop::new().and_then(|events| events.run_app(&mut app)).map_err(no_window)?;
    app.outcome
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    Error::Unsupported { cause: format!("no window can be opened: {cause}") }
}

struct App<'a, F, G> {
    title: &'a str,
    start: Option<F>,
    open: Option<Open<G>>,
    outcome: Result<()>,
}

struct Open<G> {
    viewer: Viewer<G>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    target: Target,
    /// None until the surface has been configured for the window's size.
    canvas: Option<Canvas>,
    renderer: Renderer,
    panel: Panel,
    ui: egui_winit::State,
    ui_renderer: egui_wgpu::Renderer,
    last_frame: Instant,
    window: Arc<Window>,
}

impl<G: Game, F: FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Viewer<G>>> winit::application::ApplicationHandler
    for App<'_, F, G>
{
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            self.outcome =
                Open::new(events, self.title, start).map(|open| self.open = Some(open)).inspect_err(|_| events.exit());
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.outcome = open.redraw().inspect_err(|_| events.exit()),
            _ => {
                let is_taken = open.ui.on_window_event(&open.window, &event).consumed;
                let is_wanted =
                    |input: &Input| !is_taken || matches!(input, Input::Button(_, false) | Input::Key(_, false));
                Input::of(&event).filter(is_wanted).into_iter().for_each(|input| open.viewer.input(input));
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl<G: Game> Open<G> {
    fn new(
        events: &ActiveEventLoop,
        title: &str,
        start: impl FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Viewer<G>>,
    ) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let instance = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(events.owned_display_handle()));
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..instance }.with_env(),
        );
        let surface = instance.create_surface(window.clone()).map_err(no_window)?;
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(no_window)?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: optional_features(&adapter),
            required_limits: required_limits(&adapter),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(no_window)?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| no_window("the adapter cannot draw to it"))?;
        config.format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(wgpu::TextureFormat::is_srgb)
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let mut viewer = start(&device, &queue)?;
        viewer.input(Input::Resize(window.inner_size().width, window.inner_size().height));
        let target = Canvas::target(config.format, if viewer.live.pipeline.gpu.tuning.is_software { 1 } else { 4 });
        window.request_redraw();
        Ok(Self {
            ui: egui_winit::State::new(Default::default(), egui::ViewportId::ROOT, &window, None, None, None),
            ui_renderer: egui_wgpu::Renderer::new(&device, config.format, Default::default()),
            viewer,
            surface,
            config,
            target,
            canvas: None,
            renderer: Renderer::new(target),
            panel: Panel::default(),
            last_frame: Instant::now(),
            window,
        })
    }

    fn redraw(&mut self) -> Result<()> {
        self.window.request_redraw();
        self.viewer.frame(std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().min(LONGEST_FRAME));
        let (gpu, view) = (self.viewer.live.pipeline.gpu.clone(), self.viewer.view);
        if self.canvas.is_none() || (self.config.width, self.config.height) != view.size {
            (self.config.width, self.config.height) = view.size;
            self.surface.configure(&gpu.device, &self.config);
            self.canvas = Some(Canvas::new(&gpu.device, view.size, self.target));
        }
        let frame = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => frame,
            _ => {
                self.canvas = None;
                std::thread::sleep(LONGEST_FRAME);
                return Ok(());
            }
        };
        let (image, mut encoder) =
            (frame.texture.create_view(&Default::default()), gpu.device.create_command_encoder(&Default::default()));
        let alpha = if self.viewer.is_paused { 1.0 } else { self.viewer.world().alpha() };
        let world = self.viewer.world_mut();
        world.pipeline.is_drawn = true;
        self.renderer.prepare_at(world, &mut encoder, &view, alpha)?;
        self.canvas.iter().for_each(|canvas| self.renderer.draw(&mut canvas.begin(&mut encoder, &image)));
        let inputs = self.draw_panel(&gpu, &mut encoder, &image);
        gpu.submit(encoder)?;
        gpu.queue.present(frame);
        inputs.into_iter().for_each(|input| self.viewer.input(input));
        Ok(())
    }

    fn draw_panel(
        &mut self,
        gpu: &crate::gpu::Gpu,
        encoder: &mut wgpu::CommandEncoder,
        image: &wgpu::TextureView,
    ) -> Vec<Input> {
        let (context, mut inputs) = (self.ui.egui_ctx().clone(), Vec::new());
        let mut output = context
            .run_ui(self.ui.take_egui_input(&self.window), |ui| inputs.extend(self.panel.show(ui.ctx(), &self.viewer)));
        self.ui.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.ui_renderer.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: self.viewer.view.size.into(),
            pixels_per_point: output.pixels_per_point,
        };
        self.ui_renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: image, depth_slice: None, resolve_target: None, ops })];
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.ui_renderer.render(&mut pass.forget_lifetime(), &shapes, &screen);
        output.textures_delta.free.drain().for_each(|id| self.ui_renderer.free_texture(&id));
        inputs
    }
}
