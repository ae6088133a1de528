//! The surface of fluids and of water fields, drawn in screen space.
//!
//! The method is that of van der Laan, Green and Sainz (2009), with the narrow-range filter of Truong and Yuksel
//! (2018).
//! `shaders/render/surface` has a file for each pass.

mod images;
mod lens;
mod passes;

use std::sync::Arc;

use images::Images;
use passes::{Pass, PassCache, PassSpec};
use wgpu::BufferUsages as Usages;

use super::{Target, View, camera};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu, Lease};
use crate::particles::Kind;
use crate::world::World;

#[cfg(test)]
pub const FILES: [&str; 8] = passes::FILES;

/// The depth is smoothed this many times along each of the screen's axes.
const SMOOTHING_ROUNDS: usize = 3;

/// Draws fluids and [water fields](crate::Field::water) as water over your own scene, with smooth normals, thickness,
/// refraction and foam. A [`Renderer`](crate::Renderer) does this by itself.
///
/// ```
/// # use talus_physics::*;
/// # fn frame(world: &mut World, encoder: &mut wgpu::CommandEncoder, color: &wgpu::TextureView, depth:
/// &wgpu::TextureView)
/// # -> Result<(), Error> {
/// # let view_projection = glam::DMat4::IDENTITY;
/// let target = Target::new(wgpu::TextureFormat::Rgba16Float);
/// let mut surface = FluidSurface::new(target.depth(wgpu::TextureFormat::Depth32Float, wgpu::CompareFunction::Less));
///
/// // In each frame, after the pass that draws your solid scene into `color` and `depth`:
/// let view = View::default().looking([0.0, 5.0, 9.0], [0.0; 3]).projection(view_projection);
/// surface.prepare(world, encoder, &view, color, depth)?;
/// // Then, in a pass that loads the same attachments: surface.draw(&mut pass);
/// # Ok(())
/// # }
/// ```
pub struct FluidSurface {
    target: Target,
    device_state: Option<DeviceState>,
    /// The pass that puts the water that was last prepared on the target.
    overlay: Option<Pass>,
    /// Keeps the resources that the overlay binds from being destroyed.
    lease: Option<Arc<Lease>>,
}

struct DeviceState {
    gpu: Arc<Gpu>,
    passes: PassCache,
    images: Option<Images>,
}

/// What is behind the water.
#[derive(Clone, Copy)]
pub(super) struct Backdrop<'a> {
    pub color: &'a wgpu::TextureView,
    pub depth: &'a wgpu::TextureView,
    /// Whether the particles of fluids are drawn, and not only water fields.
    pub has_fluids: bool,
}

impl FluidSurface {
    /// A surface for passes with the attachments of `target`.
    pub fn new(target: Target) -> Self {
        Self { target, device_state: None, overlay: None, lease: None }
    }

    /// Records the passes that shade the water, at the size of your images. `color` has one sample in a pixel and
    /// linear or sRGB colours. `depth` is a view of the depth alone, and may be multisampled. Both need
    /// `TEXTURE_BINDING`, and neither is changed.
    pub fn prepare(
        &mut self,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
    ) -> Result<()> {
        self.prepare_at(world, encoder, view, Backdrop { color, depth, has_fluids: true }, world.alpha())
    }

    /// Draws the water that was last prepared, and writes its depth. It leaves the pass's pipeline and bind groups
    /// changed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(lease) = self.lease.clone() {
            pass.on_submitted_work_done(move || drop(lease));
        }
        if let Some(overlay) = &self.overlay {
            overlay.cover_screen(pass);
        }
    }

    /// Lets go of what was last prepared.
    pub(super) fn clear(&mut self) {
        self.overlay = None;
        self.lease = None;
    }

    pub(super) fn prepare_at(
        &mut self,
        world: &World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        backdrop: Backdrop<'_>,
        alpha: f32,
    ) -> Result<()> {
        self.clear();
        backdrop.check()?;
        let gpu = world.gpu().clone();
        let state = match self.device_state.take() {
            Some(state) if Arc::ptr_eq(&state.gpu, &gpu) => state,
            _ => DeviceState { gpu: gpu.clone(), passes: PassCache::new(self.target), images: None },
        };
        let state = self.device_state.insert(state);
        if has_water(world, view, backdrop.has_fluids) {
            self.lease = gpu.disposal.lease().map(Arc::new);
            gpu.disposal.lease_for(encoder);
            let overlay = gpu.checked(|| state.record(world, encoder, view, backdrop, alpha)).flatten();
            self.overlay = Some(overlay.inspect_err(|_| state.passes.clear())?);
        }
        Ok(())
    }
}

impl Backdrop<'_> {
    fn check(&self) -> Result<()> {
        let [color, depth] = [self.color, self.depth].map(wgpu::TextureView::texture);
        for (name, texture) in [("the usage of color", color), ("the usage of depth", depth)] {
            if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
                return Err(check::invalid(name, texture.usage(), "one with TEXTURE_BINDING"));
            }
        }
        check::within("the samples of color", color.sample_count(), 1..=1)?;
        if depth.size() != color.size() {
            return Err(check::invalid("the size of depth", depth.size(), "that of color"));
        }
        Ok(())
    }
}

/// The slots of the fluids in the world of a batch that a view shows.
fn shown_fluids<'a>(world: &'a World, view: &View) -> impl Iterator<Item = u32> + use<'a> {
    let model = world.model();
    let shown_world = view.shown_world();
    let fluids = model.particles().iter().filter(|(_, set)| set.matter.kind == Kind::Fluid);
    fluids.map(|(slot, _)| slot).filter(move |&slot| model.world_of(slot) == shown_world)
}

/// Whether a view has any water to draw.
pub(super) fn has_water(world: &World, view: &View, has_fluids: bool) -> bool {
    let model = world.model();
    let has_lakes = model.fields().waters().keys().any(|&slot| model.world_of(slot) == view.shown_world());
    has_lakes || (has_fluids && shown_fluids(world, view).next().is_some())
}

/// A fluid's particles, as a pass draws them.
struct ShownFluid<'a> {
    origin_and_radius: Buffer,
    particles: &'a wgpu::Buffer,
    arguments: &'a wgpu::Buffer,
}

impl DeviceState {
    /// Records every pass but the overlay, which it returns.
    fn record(
        &mut self,
        world: &World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        backdrop: Backdrop<'_>,
        alpha: f32,
    ) -> Result<Pass> {
        let Self { gpu, passes, images } = self;
        let model = world.model();
        let size = (backdrop.color.texture().width(), backdrop.color.texture().height());
        let images = match images.take() {
            Some(kept) if kept.size == size => images.insert(kept),
            _ => images.insert(Images::new(gpu, size)),
        };
        let camera = camera::uniform(view, model, alpha)?;
        let origin = model.cells().join(camera.origin.cell, camera.origin.offset);
        let time = (world.recorded_tick() as f64 - f64::from(1.0 - alpha)) * f64::from(camera.dt);
        let lakes = lens::lakes(model, camera.world, origin, time);
        let lens = lens::lens(&camera, model, size, time, lakes.len() as u32)?;
        let buffers = [
            ("camera", gpu.upload("camera", &[camera], Usages::UNIFORM)?),
            ("lens", gpu.upload("lens", &[lens], Usages::UNIFORM)?),
            ("lakes", gpu.upload("lakes", &lakes, Usages::STORAGE)?),
        ];
        let mut fluids = Vec::new();
        for slot in shown_fluids(world, view).filter(|_| backdrop.has_fluids) {
            let set = &model.particles()[slot];
            let Some(arrays) = world.particle_arrays(model.particles().id_at(slot)) else { continue };
            let origin_and_radius = (set.origin() - origin).as_vec3().extend(set.matter.radius);
            let origin_and_radius = gpu.upload("particle set", &[origin_and_radius], Usages::UNIFORM)?;
            fluids.push(ShownFluid { origin_and_radius, particles: &arrays.particles, arguments: &arrays.draw });
        }

        let mut frame = Frame { gpu, passes, encoder, buffers: &buffers, fluids: &fluids };
        let is_multisampled = backdrop.depth.texture().sample_count() > 1;
        let lakes_spec = if is_multisampled { passes::LAKES_OVER_SAMPLES } else { passes::LAKES };
        let [lake_color, lake_depth] = images.with_lakes.views();
        frame.cover(lakes_spec, &[backdrop.color, backdrop.depth], &[lake_color, lake_depth]);
        let mut shaded = &images.with_lakes;
        if !fluids.is_empty() {
            let [front, half_smoothed] = [&*images.fronts[0], &*images.fronts[1]];
            frame.splat(passes::FRONTS, &[lake_depth], front, Some(&images.nearest));
            for _ in 0..SMOOTHING_ROUNDS {
                frame.cover(passes::SMOOTH_ROWS, &[front], &[half_smoothed]);
                frame.cover(passes::SMOOTH_COLUMNS, &[half_smoothed], &[front]);
            }
            frame.splat(passes::THICKNESS, &[lake_depth, front], &images.thickness, None);
            shaded = &images.with_fluids;
            frame.cover(passes::SHADE, &[lake_color, lake_depth, front, &images.thickness], &shaded.views());
        }
        Ok(frame.bind(passes::OVERLAY, &shaded.views(), None))
    }
}

/// The passes of one frame, as they are recorded.
struct Frame<'a> {
    gpu: &'a Gpu,
    passes: &'a mut PassCache,
    encoder: &'a mut wgpu::CommandEncoder,
    buffers: &'a [(&'static str, Buffer)],
    fluids: &'a [ShownFluid<'a>],
}

impl Frame<'_> {
    fn bind(&mut self, spec: PassSpec, images: &[&wgpu::TextureView], fluid: Option<&ShownFluid<'_>>) -> Pass {
        let buffer = |name: &str| {
            let shared = self.buffers.iter().find(|(own, _)| *own == name).map(|(_, buffer)| buffer);
            shared
                .or(fluid.map(|fluid| &fluid.origin_and_radius))
                .expect("the shader names a buffer")
                .as_entire_binding()
        };
        self.passes.bind(self.gpu, spec, buffer, images)
    }

    /// Records a pass that runs its shader on every pixel.
    fn cover(&mut self, spec: PassSpec, images: &[&wgpu::TextureView], outputs: &[&wgpu::TextureView]) {
        self.bind(spec, images, None).cover_screen(&mut images::begin_pass(self.encoder, outputs, None));
    }

    /// Records a pass that draws a disc for each particle.
    fn splat(
        &mut self,
        spec: PassSpec,
        images: &[&wgpu::TextureView],
        output: &wgpu::TextureView,
        depth: Option<&wgpu::TextureView>,
    ) {
        let bound: Vec<_> = self.fluids.iter().map(|fluid| self.bind(spec, images, Some(fluid))).collect();
        let mut pass = images::begin_pass(self.encoder, &[output], depth);
        for (fluid, bound) in self.fluids.iter().zip(bound) {
            bound.set(&mut pass);
            pass.set_vertex_buffer(0, fluid.particles.slice(..));
            pass.draw_indirect(fluid.arguments, 0);
        }
    }
}

impl std::fmt::Debug for FluidSurface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FluidSurface").field("target", &self.target).finish_non_exhaustive()
    }
}
