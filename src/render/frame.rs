//! Turning a world and a view into the draws of one frame.

use std::sync::Arc;

use glam::DVec3;
use wgpu::BufferUsages as Usages;

use super::draw::{Draw, DrawCall, DrawRange};
use super::pipelines::PipelineCache;
use super::shapes::{MeshKind, ShapeBuffers};
use super::specs::{self, PipelineSpec};
use super::{Instances, Layers, Target, Transforms, View, camera, tints};
use crate::base::error::Result;
use crate::gpu::{Buffer, Columns, Gpu, texture_buffer};
use crate::particles::Kind;
use crate::world::World;

/// The resources that all of a frame's shaders can bind.
pub struct FrameResources<'a> {
    camera: Buffer,
    transforms: &'a wgpu::Buffer,
    tints: Buffer,
    columns: &'a Columns,
}

impl FrameResources<'_> {
    /// What a shader binds under `name`. Any name that is not the renderer's own is that of a column.
    pub fn get(&self, name: &str) -> wgpu::BindingResource<'_> {
        match name {
            "camera" => self.camera.as_entire_binding(),
            "transforms" => self.transforms.as_entire_binding(),
            "tints" => self.tints.as_entire_binding(),
            _ => {
                // A texture-backed column is bound under its name with a suffix.
                let column = self
                    .columns
                    .named(texture_buffer::column_of(name).unwrap_or(name))
                    .expect("the shader names a column");
                self.columns.contents(column).binding()
            }
        }
    }

    pub fn columns(&self) -> &Columns {
        self.columns
    }
}

/// What is kept from frame to frame on one device, so that a frame uploads and compiles only what has changed.
pub struct FrameCache {
    pipelines: PipelineCache,
    transforms: Transforms,
    shapes: ShapeBuffers,
    fabric_indices: FabricIndices,
}

impl FrameCache {
    pub fn new(target: Target, shadow_layout: wgpu::BindGroupLayout) -> Self {
        Self {
            pipelines: PipelineCache::new(target, shadow_layout),
            transforms: Transforms::default(),
            shapes: ShapeBuffers::default(),
            fabric_indices: FabricIndices::default(),
        }
    }

    /// Forgets the pipelines. After an error any of them may be invalid.
    pub fn clear_pipelines(&mut self) {
        self.pipelines.clear();
    }

    /// Records the compute passes that a frame needs, and returns its draws. The frame shows the bodies `alpha` of the
    /// way through the last recorded tick. If it `has_surface`, the particles of fluids are left to that.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &mut World,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        alpha: f32,
        has_surface: bool,
    ) -> Result<Vec<Draw>> {
        let camera = camera::uniform(view, world.model(), alpha)?;
        let origin = world.model().cells().join(camera.origin.cell, camera.origin.offset);
        let (transforms, _) = self.transforms.make_room(gpu, encoder, world.body_slots())?;
        let instances = Instances::transforms(transforms).only_world(camera.world);
        world.write_transforms_at(encoder, instances, origin, alpha)?;

        // The shaders bind the tints whether they read them or not.
        let tint_count = if view.shown_tint().is_computed() { world.body_slots().max(1) } else { 1 };
        let resources = FrameResources {
            camera: gpu.upload("camera", &[camera], Usages::UNIFORM)?,
            transforms,
            tints: gpu.buffer("tints", size_of::<u32>() as u64 * u64::from(tint_count), Usages::STORAGE)?,
            columns: world.columns(),
        };
        if view.shown_tint().is_computed() {
            tints::record(gpu, encoder, &resources, tint_count)?;
        }

        let layers = view.layers_in(world.model());
        let mut list = DrawList { gpu, world, resources, pipelines: &mut self.pipelines, draws: Vec::new() };
        self.fabric_indices.drop_unused();
        if layers.contains(Layers::PARTICLES) || layers.contains(Layers::BEADS) {
            list.add_particles(camera.world, origin, has_surface, &mut self.fabric_indices)?;
        }
        if layers.contains(Layers::SOLIDS) {
            list.add_shapes(specs::SOLIDS, MeshKind::Triangles, &mut self.shapes)?;
        }
        if layers.contains(Layers::SHAPES) {
            list.add_shapes(specs::WIRES, MeshKind::Edges, &mut self.shapes)?;
        }
        list.add_overlays(layers);
        Ok(list.draws)
    }
}

/// The draws of a frame, as they are being gathered.
struct DrawList<'a> {
    gpu: &'a Gpu,
    world: &'a World,
    resources: FrameResources<'a>,
    pipelines: &'a mut PipelineCache,
    draws: Vec<Draw>,
}

impl DrawList<'_> {
    /// Adds a draw for each set of particles in one world of the batch.
    fn add_particles(
        &mut self,
        shown_world: u32,
        origin: DVec3,
        has_surface: bool,
        fabric_indices: &mut FabricIndices,
    ) -> Result<()> {
        let model = self.world.model();
        for (slot, set) in model.particles().iter() {
            if model.world_of(slot) != shown_world || (has_surface && set.matter.kind == Kind::Fluid) {
                continue;
            }
            let Some(arrays) = self.world.particle_arrays(model.particles().id_at(slot)) else { continue };
            let origin_and_radius = (set.origin() - origin).as_vec3().extend(set.matter.radius);
            let uniform = self.gpu.upload("particle set", &[origin_and_radius], Usages::UNIFORM)?;
            let resource = |name: &str| match name {
                "particle_set" => uniform.as_entire_binding(),
                _ => self.resources.get(name),
            };
            let draw = if !set.has_triangles() {
                // Only the GPU knows how many particles are alive, and it keeps that in the set's status.
                let call = DrawCall::Indirect(wgpu::Buffer::clone(&arrays.draw));
                self.pipelines.get(self.gpu, specs::PARTICLES).draw(self.gpu, resource, &[&arrays.particles], call)
            } else {
                let Some(normals) = arrays.normals.as_ref().filter(|_| !set.tears.triangles().is_empty()) else {
                    continue;
                };
                let call = DrawCall::Indexed(fabric_indices.get(self.gpu, set.tears.triangles())?);
                let pipeline = self.pipelines.get(self.gpu, specs::FABRIC);
                pipeline.draw(self.gpu, resource, &[&arrays.particles, normals], call)
            };
            self.draws.push(draw);
        }
        Ok(())
    }

    fn add_shapes(&mut self, spec: PipelineSpec, kind: MeshKind, buffers: &mut ShapeBuffers) -> Result<()> {
        let shapes = buffers.prepare(self.gpu, self.world.model(), kind)?;
        self.add(spec, &[shapes.vertices, shapes.instances], DrawCall::Direct(shapes.ranges));
        Ok(())
    }

    /// Adds the overlays of `layers`. The host does not know which elements of a column are in use, so each overlay
    /// draws them all, and its shader hides the rest.
    fn add_overlays(&mut self, layers: Layers) {
        for overlay in &specs::OVERLAYS {
            if !overlay.layers.iter().any(|&layer| layers.contains(layer)) {
                continue;
            }
            let mut instances = self.resources.columns.contents_len(overlay.column);
            if overlay.is_per_body {
                instances = instances.min(self.world.body_slots());
            }
            let range = DrawRange { vertices: 0..overlay.vertices_per_instance, instances: 0..instances };
            self.add(overlay.spec, &[], DrawCall::Direct(vec![range]));
        }
    }

    fn add(&mut self, spec: PipelineSpec, vertex_buffers: &[&wgpu::Buffer], call: DrawCall) {
        let pipeline = self.pipelines.get(self.gpu, spec);
        self.draws.push(pipeline.draw(self.gpu, |name| self.resources.get(name), vertex_buffers, call));
    }
}

/// The index buffer of each fabric that has been drawn. A tear makes a new list of triangles, so a list's address
/// identifies it.
#[derive(Default)]
struct FabricIndices {
    uploaded: Vec<(Arc<Vec<[u32; 3]>>, Buffer)>,
}

impl FabricIndices {
    /// Drops the buffers of lists that no set holds any more.
    fn drop_unused(&mut self) {
        self.uploaded.retain(|(triangles, _)| Arc::strong_count(triangles) > 1);
    }

    fn get(&mut self, gpu: &Gpu, triangles: &Arc<Vec<[u32; 3]>>) -> Result<wgpu::Buffer> {
        if let Some((_, buffer)) = self.uploaded.iter().find(|(known, _)| Arc::ptr_eq(known, triangles)) {
            return Ok(wgpu::Buffer::clone(buffer));
        }
        let buffer = gpu.upload("indices", triangles, Usages::INDEX)?;
        let handle = wgpu::Buffer::clone(&buffer);
        self.uploaded.push((triangles.clone(), buffer));
        Ok(handle)
    }
}
