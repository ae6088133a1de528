//! The built-in renderer.

use std::sync::Arc;

use super::backdrop::BackdropImages;
use super::draw::Draw;
use super::frame::FrameCache;
use super::shadows::{SHADOW_SIZE, ShadowMap};
use super::surface::{self, Backdrop};
use super::{FluidSurface, Layers, Target, View};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Gpu, Lease};
use crate::world::World;

/// Draws a world into your render pass from the GPU's own buffers: lit solids, or the debug
/// [`Layers`](crate::Layers) over your scene.
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// # let mut encoder = world.device().create_command_encoder(&Default::default());
/// # let view_projection = glam::DMat4::IDENTITY;
/// let target = Target::new(wgpu::TextureFormat::Bgra8UnormSrgb);
/// let mut renderer = Renderer::new(target.depth(wgpu::TextureFormat::Depth32Float, wgpu::CompareFunction::Less));
///
/// // In each frame, after its ticks:
/// let view = View::default().looking([0.0, 5.0, 9.0], [0.0; 3]).projection(view_projection);
/// renderer.prepare(&mut world, &mut encoder, &view.layers(Layers::SHAPES | Layers::CONTACTS))?;
/// // Then, in your pass: renderer.draw(&mut pass);
/// # Ok::<(), Error>(())
/// ```
pub struct Renderer {
    target: Target,
    /// The resources on the device that it last drew on.
    device_state: Option<DeviceState>,
    /// The draws that were last prepared.
    draws: Vec<Draw>,
    surface: FluidSurface,
    /// Keeps the buffers that the draws bind from being destroyed.
    lease: Option<Arc<Lease>>,
}

struct DeviceState {
    gpu: Arc<Gpu>,
    shadow_map: ShadowMap,
    cache: FrameCache,
    backdrop: Option<BackdropImages>,
}

impl DeviceState {
    fn new(gpu: &Arc<Gpu>, target: Target) -> Self {
        // A renderer that draws only lines never needs more than one texel of shadow.
        let shadow_map = ShadowMap::new(&gpu.device, 1);
        let cache = FrameCache::new(target, shadow_map.layout().clone());
        Self { gpu: gpu.clone(), shadow_map, cache, backdrop: None }
    }
}

impl Renderer {
    /// A renderer for passes with the attachments of `target`. It compiles each layer when it first draws it.
    pub fn new(target: Target) -> Self {
        Self { target, device_state: None, draws: Vec::new(), surface: FluidSurface::new(target), lease: None }
    }

    /// Records what has to come before your render pass. Bodies are posed as by [`World::write_transforms`], and a
    /// shape is drawn once it has been part of a tick.
    pub fn prepare(&mut self, world: &mut World, encoder: &mut wgpu::CommandEncoder, view: &View) -> Result<()> {
        world.keep_previous_poses();
        self.prepare_at(world, encoder, view, world.alpha())
    }

    /// Like [`prepare`](Self::prepare), but poses the bodies at the end of the last recorded tick, whatever the clock
    /// says. Use it while a game is paused, so that the bodies line up with the contacts and boxes that are drawn.
    pub fn prepare_still(&mut self, world: &mut World, encoder: &mut wgpu::CommandEncoder, view: &View) -> Result<()> {
        world.keep_previous_poses();
        self.prepare_at(world, encoder, view, 1.0)
    }

    /// Draws what was last prepared. It leaves the pass's pipeline, bind groups and buffers changed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(state) = &self.device_state else { return };
        if let Some(lease) = self.lease.clone() {
            pass.on_submitted_work_done(move || drop(lease));
        }
        // The lines come last, so that water does not hide those that are drawn over everything.
        for draw in self.draws.iter().filter(|draw| draw.is_lit()) {
            draw.record(pass, state.shadow_map.group());
        }
        self.surface.draw(pass);
        for draw in self.draws.iter().filter(|draw| !draw.is_lit()) {
            draw.record(pass, state.shadow_map.group());
        }
    }

    /// Lets go of what was last prepared.
    pub(super) fn clear(&mut self) {
        self.draws.clear();
        self.surface.clear();
        self.lease = None;
    }

    /// Prepares a frame that lies `alpha` of the way through the last recorded tick.
    pub(super) fn prepare_at(
        &mut self,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        alpha: f32,
    ) -> Result<()> {
        self.clear();
        let gpu = world.gpu().clone();
        self.lease = gpu.disposal.lease().map(Arc::new);
        let state = match self.device_state.take() {
            Some(state) if Arc::ptr_eq(&state.gpu, &gpu) => state,
            _ => gpu.checked(|| DeviceState::new(&gpu, self.target))?,
        };
        let state = self.device_state.insert(state);
        // Water shows what is behind it, so it is drawn only where the renderer draws that too.
        let layers = view.shown_layers();
        let water_depth = self.target.depth.filter(|_| layers.contains(Layers::SOLIDS));
        let wants_balls = layers.contains(Layers::BEADS) || world.config().planar;
        let has_fluids = water_depth.is_some() && layers.contains(Layers::PARTICLES) && !wants_balls;
        let draws = gpu.checked(|| state.cache.prepare(&gpu, world, encoder, view, alpha, has_fluids)).flatten();
        self.draws = draws.inspect_err(|_| state.cache.clear_pipelines())?;

        if self.draws.iter().any(Draw::is_lit) {
            if state.shadow_map.size() < SHADOW_SIZE {
                state.shadow_map = gpu.checked(|| ShadowMap::new(&gpu.device, SHADOW_SIZE))?;
            }
            state.shadow_map.record(encoder, &self.draws);
        }

        let Some(depth) = water_depth.filter(|_| surface::has_water(world, view, has_fluids)) else { return Ok(()) };
        let size = view.pixels();
        for (name, pixels) in [("width", size.0), ("height", size.1)] {
            check::within(name, pixels, 1..=gpu.device.limits().max_texture_dimension_2d)?;
        }
        let images = match state.backdrop.take() {
            Some(images) if images.size == size => images,
            _ => gpu.checked(|| BackdropImages::new(&gpu, size, self.target, depth))?,
        };
        let images = state.backdrop.insert(images);
        let mut pass = images.begin_pass(encoder);
        for draw in self.draws.iter().filter(|draw| draw.is_lit()) {
            draw.record(&mut pass, state.shadow_map.group());
        }
        drop(pass);
        let backdrop = Backdrop { color: &images.color, depth: &images.depth, has_fluids };
        self.surface.prepare_at(world, encoder, view, backdrop, alpha)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("target", &self.target).finish_non_exhaustive()
    }
}
