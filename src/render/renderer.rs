//! A frame's draws.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::BufferUsages as Usages;

use super::layers::{CLOTH, DROPLETS, OVERLAYS, SOLIDS, WIRES};
use super::painter::{Brush, Draw, Extent, Painter};
use super::scenery::{Meshes, Scenery};
use super::shadows::{SHADOW_SIZE, Shadows};
use super::{Instances, Layers, Target, Transforms, View};
use crate::base::error::Result;
use crate::gpu::{BindGroups, Buffer, Gpu, Kernel, Lease, Recorder, Size};
use crate::particles::FabricTopology;
use crate::schema::{self, Launch};
use crate::world::World;

pub const TINTING: [Kernel; 2] = [Kernel::new("render/islands"), Kernel::new("render/tints")];

/// Draws a world into your render pass from the GPU's own buffers: lit solids, or the debug [`Layers`] over your scene.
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
    pub(super) target: Target,
    /// Of the device that it last drew on.
    kit: Option<Kit>,
    draws: Vec<Draw>,
    /// Keeps what the draws bind from being destroyed.
    lease: Option<Arc<Lease>>,
}

struct Kit {
    gpu: Arc<Gpu>,
    painters: HashMap<Brush, Painter>,
    shadows: Shadows,
    transforms: Transforms,
    scenery: Option<Scenery>,
    /// Triangles, and edges.
    meshes: [Option<Meshes>; 2],
    indices: Vec<(Arc<FabricTopology>, Buffer)>,
}

impl Renderer {
    /// It compiles each layer when it first draws it.
    pub fn new(target: Target) -> Self {
        Self { target, kit: None, draws: Vec::new(), lease: None }
    }

    /// Records what has to come before your render pass. Bodies are posed as by [`World::write_transforms`], and a
    /// shape is drawn once it has been part of a tick.
    pub fn prepare(&mut self, world: &mut World, encoder: &mut wgpu::CommandEncoder, view: &View) -> Result<()> {
        world.pipeline.is_drawn = true;
        self.prepare_at(world, encoder, view, world.alpha())
    }

    /// Draws what was last prepared. It leaves the pass's pipeline, bind groups and buffers changed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(kit) = &self.kit else { return };
        if let Some(lease) = self.lease.clone() {
            pass.on_submitted_work_done(move || drop(lease));
        }
        for draw in &self.draws {
            draw.record(pass, Some(&kit.shadows.group));
        }
    }

    /// Lets go of what was last prepared.
    pub(super) fn clear(&mut self) {
        self.draws.clear();
        self.lease = None;
    }

    pub(crate) fn prepare_at(
        &mut self,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        alpha: f32,
    ) -> Result<()> {
        self.clear();
        let gpu = world.pipeline.gpu.clone();
        self.lease = gpu.disposal.lease().map(Arc::new);
        let kit = match self.kit.take().filter(|kit| Arc::ptr_eq(&kit.gpu, &gpu)) {
            Some(kit) => kit,
            None => gpu.checked(|| Kit::new(&gpu))?,
        };
        let kit = self.kit.insert(kit);
        self.draws = gpu
            .checked(|| kit.draws(self.target, world, encoder, view, alpha))
            .flatten()
            .inspect_err(|_| kit.painters.clear())?;
        if self.draws.iter().any(Draw::is_lit) {
            if kit.shadows.size() < SHADOW_SIZE {
                kit.shadows = gpu.checked(|| Shadows::new(&gpu.device, SHADOW_SIZE))?;
            }
            kit.shadows.cast(encoder, &self.draws);
        }
        Ok(())
    }
}

impl Kit {
    fn new(gpu: &Arc<Gpu>) -> Self {
        let (shadows, transforms) = (Shadows::new(&gpu.device, 1), Transforms::default());
        Self {
            gpu: gpu.clone(),
            painters: HashMap::new(),
            shadows,
            transforms,
            scenery: None,
            meshes: [None, None],
            indices: Vec::new(),
        }
    }

    fn draws(
        &mut self,
        target: Target,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        alpha: f32,
    ) -> Result<Vec<Draw>> {
        let (World { model, pipeline, .. }, gpu) = (world, &*self.gpu);
        let camera = view.camera(model, alpha)?;
        let origin = model.cells.join(camera.origin.cell, camera.origin.offset);
        let (transforms, _) = self.transforms.make_room(gpu, encoder, model.bodies.slot_count())?;
        let mut instances = Instances::transforms(transforms);
        instances.world = Some(camera.world);
        pipeline.write_transforms(encoder, model, instances, origin, alpha)?;

        let tinted = if camera.tint >= schema::TINT_ISLAND { u64::from(model.bodies.slot_count().max(1)) } else { 1 };
        let (uniform, tints) =
            (gpu.upload("camera", &[camera], Usages::UNIFORM)?, gpu.buffer("tints", 4 * tinted, Usages::STORAGE)?);
        let columns = &pipeline.columns;
        let resource = |name: &str| match name {
            "camera" => uniform.as_entire_binding(),
            "transforms" => transforms.as_entire_binding(),
            "tints" => tints.as_entire_binding(),
            "counts" => columns.contents("counters").binding(),
            _ => columns.contents(name.trim_end_matches("_in")).binding(),
        };
        let room_in = |column, stride: usize| (columns.contents(column).bytes() / stride as u64) as u32;
        if camera.tint >= schema::TINT_ISLAND {
            let claims = gpu.buffer("claims", size_of::<schema::Claims>() as u64 * tinted, Usages::STORAGE)?;
            let joints = gpu.upload(
                "joint slots",
                &[room_in("joint_states", size_of::<schema::JointState>())],
                Usages::UNIFORM,
            )?;
            let shared =
                ["camera", "transforms", "tints", "manifolds", "joint_states"].map(|name| (name, resource(name)));
            let resources =
                [&shared[..], &[("claims", claims.as_entire_binding()), ("joint_slots", joints.as_entire_binding())]]
                    .concat();
            let mut groups = BindGroups::default();
            let mut recorder = Recorder::new(gpu, columns, &mut groups, encoder);
            TINTING.into_iter().for_each(|kernel| {
                recorder.run_bound(kernel, Size::Items(tinted as u32), Launch::default(), &resources)
            });
            recorder.finish()?;
        }

        let (layers, mut draws) = (Layers(camera.layers), Vec::new());
        let mut add = |brush: Brush, cloud: Option<&wgpu::Buffer>, feeds: &[&wgpu::Buffer], extent| {
            let painter =
                self.painters.entry(brush).or_insert_with(|| Painter::new(gpu, brush, target, &self.shadows.layout));
            let resource = |name: &str| {
                cloud.filter(|_| name == "cloud").map_or_else(|| resource(name), wgpu::Buffer::as_entire_binding)
            };
            draws.push(painter.draw(gpu, resource, feeds, extent));
        };
        self.indices.retain(|(topology, _)| Arc::strong_count(topology) > 1);
        for (slot, set) in model
            .particles
            .iter()
            .filter(|&(slot, _)| layers.contains(Layers::PARTICLES) && model.world_of(slot) == camera.world)
        {
            let Some(arrays) = pipeline.particle_arrays.get(&model.particles.id_at(slot)) else { continue };
            let cloud =
                gpu.upload("cloud", &[(set.origin() - origin).as_vec3().extend(set.matter.radius)], Usages::UNIFORM)?;
            if set.topology.triangles.is_empty() {
                add(
                    DROPLETS,
                    Some(&cloud),
                    &[&arrays.particles],
                    Extent::Indirect(wgpu::Buffer::clone(&arrays.status)),
                );
                continue;
            }
            let known = self
                .indices
                .iter()
                .position(|(topology, _)| Arc::ptr_eq(topology, &set.topology))
                .unwrap_or(self.indices.len());
            if known == self.indices.len() {
                self.indices
                    .push((set.topology.clone(), gpu.upload("indices", &set.topology.triangles, Usages::INDEX)?));
            }
            add(
                CLOTH,
                Some(&cloud),
                &[&arrays.particles, &arrays.normals],
                Extent::Indices(wgpu::Buffer::clone(&self.indices[known].1)),
            );
        }
        for ((layer, brush), meshes) in
            [(Layers::SOLIDS, SOLIDS), (Layers::SHAPES, WIRES)].into_iter().zip(&mut self.meshes)
        {
            if layers.contains(layer) {
                let scenery = Scenery::of(gpu, model, self.scenery.take())?;
                let extent = Extent::Ranges(scenery.ranges(gpu, model, meshes, brush == WIRES)?);
                add(
                    brush,
                    None,
                    &[&meshes.as_ref().expect("they have just been made").vertices, &scenery.instances],
                    extent,
                );
                self.scenery = Some(scenery);
            }
        }
        for overlay in OVERLAYS.iter().filter(|overlay| overlay.layers & camera.layers != 0) {
            let most = if overlay.column == "dynamics" { model.bodies.slot_count() } else { u32::MAX };
            add(
                overlay.brush,
                None,
                &[],
                Extent::Ranges(vec![(0..overlay.vertices, 0..room_in(overlay.column, overlay.stride).min(most))]),
            );
        }
        Ok(draws)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("target", &self.target).finish_non_exhaustive()
    }
}
