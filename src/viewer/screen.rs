//! The window's surface, and the attachments that a frame is drawn with.

use std::sync::Arc;

use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::{Error, Result, Target, View, optional_features, required_limits, wgpu};

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The number of samples per pixel on a GPU. A software driver gets one, since it pays for each.
const GPU_SAMPLES: u32 = 4;

pub fn no_window(cause: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("no window can be opened: {cause}"))
}

struct Attachments {
    /// It is `None` with one sample a pixel, when the frame is drawn straight into the surface's image.
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

/// A window's surface, and the device that draws to it.
pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    samples: u32,
    /// It is `None` until the surface has been configured for the window's size.
    attachments: Option<Attachments>,
}

impl Screen {
    pub fn new(events: &ActiveEventLoop, window: Arc<Window>) -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(events.owned_display_handle()));
        let descriptor = wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let surface = instance.create_surface(window).map_err(no_window)?;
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
        if let Some(srgb) = surface.get_capabilities(&adapter).formats.into_iter().find(wgpu::TextureFormat::is_srgb) {
            config.format = srgb;
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let samples = if adapter.get_info().device_type == wgpu::DeviceType::Cpu { 1 } else { GPU_SAMPLES };
        Ok(Self { device, queue, surface, config, samples, attachments: None })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// Describes the attachments of [`begin_pass`](Self::begin_pass) to a renderer. A view's default projection
    /// reverses depth, so the greater depth is the nearer.
    pub fn target(&self) -> Target {
        Target::new(self.format()).depth(DEPTH_FORMAT, wgpu::CompareFunction::Greater).samples(self.samples)
    }

    /// The next image to draw into, at the given size. It is `None` if the surface has none to give just now.
    pub fn next_frame(&mut self, (width, height): (u32, u32)) -> Option<wgpu::SurfaceTexture> {
        if self.attachments.is_none() || self.config.width != width || self.config.height != height {
            self.config.width = width;
            self.config.height = height;
            self.surface.configure(&self.device, &self.config);
            self.attachments = Some(Attachments {
                multisampled: (self.samples > 1).then(|| self.attachment(self.format())),
                depth: self.attachment(DEPTH_FORMAT),
            });
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => Some(frame),
            _ => {
                self.attachments = None;
                None
            }
        }
    }

    fn attachment(&self, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("viewer"),
            size: wgpu::Extent3d { width: self.config.width, height: self.config.height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Begins a pass that clears `image` to the sky. The image has to be from [`next_frame`](Self::next_frame).
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        image: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let Attachments { multisampled, depth } = self.attachments.as_ref().expect("a frame has been begun");
        let color = wgpu::RenderPassColorAttachment {
            view: multisampled.as_ref().unwrap_or(image),
            depth_slice: None,
            resolve_target: multisampled.is_some().then_some(image),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(View::SKY), store: wgpu::StoreOp::Store },
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }

    /// Submits a frame's commands and shows it. What the driver refuses becomes an error, where wgpu would panic.
    pub fn present(&self, encoder: wgpu::CommandEncoder, frame: wgpu::SurfaceTexture) -> Result<()> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        self.queue.submit([encoder.finish()]);
        let mut first_error = None;
        for scope in scopes.into_iter().rev() {
            let error = pollster::block_on(scope.pop());
            first_error = first_error.or(error);
        }
        if let Some(error) = first_error {
            return Err(Error::unsupported(error));
        }
        self.queue.present(frame);
        Ok(())
    }
}
