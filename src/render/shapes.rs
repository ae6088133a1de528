//! A world's shapes as instances of their geometries' meshes. Both are uploaded only when they change.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use glam::Vec3;
use wgpu::BufferUsages as Usages;

use super::draw::DrawRange;
use super::edges::edges;
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::model::{Model, Shape};
use crate::shape::surface::{self, Vertex};

/// Half the thickness of the plates that a planar world's shapes are drawn as, in length units.
const PLATE_HALF_THICKNESS: f32 = 0.01;

/// The per-instance attributes of `ShapeVertex` in `shaders/render/shape.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct ShapeInstance {
    /// The centre and the rotation are in the body's frame.
    center: Vec3,
    body: u32,
    rotation: [f32; 4],
    scale: Vec3,
    /// Half the size of the geometry's box. It is zero for a mesh or a height field.
    half_size: Vec3,
    is_sensor: u32,
}

impl ShapeInstance {
    fn new(model: &Model, shape: &Shape, body: u32) -> Self {
        let cooked = model.cooked_of(shape);
        let half_size = cooked.extent + cooked.radius;
        let mut scale = shape.scale;
        if model.config().planar {
            scale.z = PLATE_HALF_THICKNESS * model.config().length_unit / half_size.z;
        }
        let (center, _) = model.box_of(shape);
        Self {
            center,
            body,
            rotation: (shape.rotation * cooked.rotation).to_array(),
            scale,
            half_size: if cooked.concave.is_some() { Vec3::ZERO } else { half_size },
            is_sensor: shape.is_sensor.into(),
        }
    }
}

/// The shapes that share one geometry, and so one draw call.
struct InstanceGroup {
    geometry_slot: u32,
    /// The geometry's version, which no other geometry has, and which changes when the geometry is edited.
    geometry_version: u64,
    instances: Range<u32>,
}

struct InstanceBuffer {
    /// The version of the model's shapes that was uploaded.
    version: u64,
    buffer: Buffer,
    groups: Vec<InstanceGroup>,
}

impl InstanceBuffer {
    /// Uploads the shapes that have been part of a tick, sorted by geometry.
    fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let mut by_geometry = BTreeMap::<u32, Vec<ShapeInstance>>::new();
        for (slot, record) in model.shapes().iter() {
            if model.has_been_sent(slot) && !model.is_whole(record.body) {
                let instance = ShapeInstance::new(model, &record.shape, record.body);
                by_geometry.entry(record.shape.geometry.index()).or_default().push(instance);
            }
        }
        let mut instances = Vec::new();
        let mut groups = Vec::new();
        for (geometry_slot, group) in by_geometry {
            let first = instances.len() as u32;
            instances.extend(group);
            let geometry_version = model.geometries()[geometry_slot].version;
            groups.push(InstanceGroup { geometry_slot, geometry_version, instances: first..instances.len() as u32 });
        }
        let buffer = gpu.upload("instances", &instances, Usages::VERTEX)?;
        Ok(Self { version: model.shapes().version(), buffer, groups })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum MeshKind {
    Triangles,
    Edges,
}

/// The meshes of several geometries, one after another.
struct MeshBuffer {
    vertices: Buffer,
    /// Each geometry's vertices, by its version.
    ranges: HashMap<u64, Range<u32>>,
}

impl MeshBuffer {
    fn new(gpu: &Gpu, model: &Model, groups: &[InstanceGroup], kind: MeshKind) -> Result<Self> {
        let mut vertices = Vec::<Vertex>::new();
        let mut ranges = HashMap::new();
        for group in groups {
            let first = vertices.len() as u32;
            if let Some(record) = model.geometries().get(group.geometry_slot) {
                let triangles = surface::triangles(&record.cooked);
                vertices.extend(match kind {
                    MeshKind::Triangles => triangles,
                    MeshKind::Edges => edges(&triangles),
                });
            }
            ranges.insert(group.geometry_version, first..vertices.len() as u32);
        }
        Ok(Self { vertices: gpu.upload("vertices", &vertices, Usages::VERTEX)?, ranges })
    }

    fn has_all(&self, groups: &[InstanceGroup]) -> bool {
        groups.iter().all(|group| self.ranges.contains_key(&group.geometry_version))
    }
}

/// The vertex buffers that a world's shapes were last drawn with.
#[derive(Default)]
pub struct ShapeBuffers {
    instances: Option<InstanceBuffer>,
    triangles: Option<MeshBuffer>,
    edges: Option<MeshBuffer>,
}

/// What it takes to draw every shape.
pub struct PreparedShapes<'a> {
    pub vertices: &'a wgpu::Buffer,
    pub instances: &'a wgpu::Buffer,
    pub ranges: Vec<DrawRange>,
}

impl ShapeBuffers {
    /// Uploads the instances if the shapes have changed, and all the meshes of a kind if any of them is missing.
    pub fn prepare(&mut self, gpu: &Gpu, model: &Model, kind: MeshKind) -> Result<PreparedShapes<'_>> {
        let instances = match self.instances.take() {
            Some(instances) if instances.version == model.shapes().version() => instances,
            _ => InstanceBuffer::new(gpu, model)?,
        };
        let instances = self.instances.insert(instances);

        let kept_meshes = match kind {
            MeshKind::Triangles => &mut self.triangles,
            MeshKind::Edges => &mut self.edges,
        };
        let meshes = match kept_meshes.take() {
            Some(meshes) if meshes.has_all(&instances.groups) => meshes,
            _ => MeshBuffer::new(gpu, model, &instances.groups, kind)?,
        };
        let meshes = kept_meshes.insert(meshes);

        let mut ranges = Vec::new();
        for group in &instances.groups {
            let vertices = meshes.ranges[&group.geometry_version].clone();
            ranges.push(DrawRange { vertices, instances: group.instances.clone() });
        }
        Ok(PreparedShapes { vertices: &meshes.vertices, instances: &instances.buffer, ranges })
    }
}
