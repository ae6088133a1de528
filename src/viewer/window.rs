//! The window, which turns its events into inputs, and draws the viewer and its panel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::panel::Panel;
use super::screen::{Screen, no_window};
use super::{Game, Input, Viewer};
use crate::{Renderer, Result, wgpu};

/// The most real time that one frame counts for. A longer frame slows the simulation down, since catching up would make
/// each frame longer still.
const LONGEST_FRAME: Duration = Duration::from_millis(50);

/// Opens a window, and shows in it the viewer that `start` makes on its device, until it is closed.
///
/// # Errors
/// What `start` gives, or [`Error::Unsupported`](crate::Error::Unsupported) if there is no display or adapter.
pub fn run<G: Game>(title: &str, start: impl FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Viewer<G>>) -> Result<()> {
    let mut app = App { title, start: Some(start), window: None, outcome: Ok(()) };
    EventLoop::new().and_then(|events| events.run_app(&mut app)).map_err(no_window)?;
    app.outcome
}

/// The handler of winit's events. A window can be made only once the event loop runs.
struct App<'a, F, G> {
    title: &'a str,
    start: Option<F>,
    window: Option<ViewerWindow<G>>,
    outcome: Result<()>,
}

struct ViewerWindow<G> {
    viewer: Viewer<G>,
    screen: Screen,
    renderer: Renderer,
    panel: Panel,
    ui: egui_winit::State,
    ui_renderer: egui_wgpu::Renderer,
    last_frame: Instant,
    window: Arc<Window>,
}

impl<G: Game, F: FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Viewer<G>>> ApplicationHandler for App<'_, F, G> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        match ViewerWindow::new(events, self.title, start) {
            Ok(window) => self.window = Some(window),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => {
                self.outcome = window.redraw();
                if self.outcome.is_err() {
                    events.exit();
                }
            }
            _ => window.handle(&event),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}

impl<G: Game> ViewerWindow<G> {
    fn new(
        events: &ActiveEventLoop,
        title: &str,
        start: impl FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Viewer<G>>,
    ) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let screen = Screen::new(events, window.clone())?;
        let mut viewer = start(&screen.device, &screen.queue)?;
        viewer.input(Input::Resize(window.inner_size().width, window.inner_size().height));
        window.request_redraw();
        Ok(Self {
            ui: egui_winit::State::new(Default::default(), egui::ViewportId::ROOT, &window, None, None, None),
            ui_renderer: egui_wgpu::Renderer::new(&screen.device, screen.format(), Default::default()),
            renderer: Renderer::new(screen.target()),
            viewer,
            screen,
            panel: Panel::default(),
            last_frame: Instant::now(),
            window,
        })
    }

    /// Gives an event to the panel, and to the viewer if the panel has no use for it.
    fn handle(&mut self, event: &WindowEvent) {
        let is_consumed = self.ui.on_window_event(&self.window, event).consumed;
        let Some(input) = Input::of(event) else { return };
        // The viewer sees every release, or a drag that ended over the panel would go on.
        let is_release = matches!(input, Input::Button(_, false) | Input::Key(_, false));
        if !is_consumed || is_release {
            self.viewer.input(input);
        }
    }

    fn redraw(&mut self) -> Result<()> {
        self.window.request_redraw();
        let elapsed = self.last_frame.elapsed();
        self.last_frame = Instant::now();
        self.viewer.frame(elapsed.min(LONGEST_FRAME));

        let view = self.viewer.view();
        let Some(frame) = self.screen.next_frame(view.pixels()) else {
            // Without a frame to wait for, nothing else would keep this loop from spinning.
            std::thread::sleep(LONGEST_FRAME);
            return Ok(());
        };
        let image = frame.texture.create_view(&Default::default());
        let mut encoder = self.screen.device.create_command_encoder(&Default::default());
        if self.viewer.is_paused() {
            self.renderer.prepare_still(self.viewer.world_mut(), &mut encoder, &view)?;
        } else {
            self.renderer.prepare(self.viewer.world_mut(), &mut encoder, &view)?;
        }
        self.renderer.draw(&mut self.screen.begin_pass(&mut encoder, &image));
        let inputs = self.draw_panel(&mut encoder, &image);
        self.screen.present(encoder, frame)?;
        for input in inputs {
            self.viewer.input(input);
        }
        Ok(())
    }

    /// Draws the panel over `image`, and returns what the user has asked for in it.
    fn draw_panel(&mut self, encoder: &mut wgpu::CommandEncoder, image: &wgpu::TextureView) -> Vec<Input> {
        let Screen { device, queue, .. } = &self.screen;
        let context = self.ui.egui_ctx().clone();
        let ui_input = self.ui.take_egui_input(&self.window);
        let mut inputs = Vec::new();
        let mut output = context.run_ui(ui_input, |ui| inputs.extend(self.panel.show(ui.ctx(), &self.viewer)));
        self.ui.handle_platform_output(&self.window, output.platform_output);

        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                self.ui_renderer.update_texture(device, queue, id, change);
            }
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: self.viewer.view().pixels().into(),
            pixels_per_point: output.pixels_per_point,
        };
        self.ui_renderer.update_buffers(device, queue, encoder, &shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: image, depth_slice: None, resolve_target: None, ops })];
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.ui_renderer.render(&mut pass.forget_lifetime(), &shapes, &screen);
        for id in output.textures_delta.free.drain() {
            self.ui_renderer.free_texture(&id);
        }
        inputs
    }
}
