//! The shapes as instances of their geometries, which are uploaded only when they change.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use glam::Vec3;
use wgpu::BufferUsages as Usages;

use super::mesh::{self, Vertex};
use crate::base::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::model::Model;

/// As the second half of `Vertex` in shaders/render/shape.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    center: Vec3,
    body: u32,
    rotation: [f32; 4],
    scale: Vec3,
    /// Zero for a level.
    half_size: Vec3,
    is_sensor: u32,
}

/// By the slot of each geometry that is in use: its stamp, and its instances.
type Batches = Vec<(u32, u64, Range<u32>)>;

pub struct Scenery {
    stamp: u64,
    pub instances: Buffer,
    batches: Batches,
}

/// The triangles or the edges of those geometries.
pub struct Meshes {
    pub vertices: Buffer,
    /// By stamp.
    ranges: HashMap<u64, Range<u32>>,
}

impl Scenery {
    pub fn of(gpu: &Gpu, model: &Model, old: Option<Self>) -> Result<Self> {
        if let Some(same) = old.filter(|old| old.stamp == model.shapes_version) {
            return Ok(same);
        }
        let mut by_geometry = BTreeMap::<_, Vec<_>>::new();
        for (_, record) in model.shapes.iter().filter(|&(slot, _)| model.has_been_sent(slot)) {
            let (shape, cooked) = (&record.shape, model.cooked_of(&record.shape));
            by_geometry.entry(shape.geometry.index()).or_default().push(Instance {
                center: model.box_of(shape).0,
                body: record.body,
                rotation: (shape.rotation * cooked.rotation).to_array(),
                // A planar world's prisms are drawn as thin plates.
                scale: if model.config.planar {
                    shape.scale.with_z(0.01 * model.config.length_unit / (cooked.extent.z + cooked.radius))
                } else {
                    shape.scale
                },
                half_size: if cooked.concave.is_some() { Vec3::ZERO } else { cooked.extent + cooked.radius },
                is_sensor: shape.is_sensor.into(),
            });
        }
        let (mut instances, mut batches) = (Vec::new(), Vec::new());
        for (geometry, own) in by_geometry {
            batches.push((
                geometry,
                model.geometries.arena[geometry].stamp,
                instances.len() as u32..(instances.len() + own.len()) as u32,
            ));
            instances.extend(own);
        }
        Ok(Self {
            stamp: model.shapes_version,
            instances: gpu.upload("instances", &instances, Usages::VERTEX)?,
            batches,
        })
    }

    /// `meshes` is made afresh if it lacks one.
    pub fn ranges(
        &self,
        gpu: &Gpu,
        model: &Model,
        meshes: &mut Option<Meshes>,
        are_edges: bool,
    ) -> Result<Vec<(Range<u32>, Range<u32>)>> {
        let has_all = |meshes: &Meshes| self.batches.iter().all(|(_, stamp, _)| meshes.ranges.contains_key(stamp));
        if !meshes.as_ref().is_some_and(has_all) {
            let (mut vertices, mut ranges) = (Vec::<Vertex>::new(), HashMap::new());
            for &(geometry, stamp, _) in &self.batches {
                let (start, triangles) = (
                    vertices.len() as u32,
                    model.geometries.arena.get(geometry).map_or(Vec::new(), |record| mesh::triangles(&record.cooked)),
                );
                vertices.extend(if are_edges { mesh::edges(&triangles) } else { triangles });
                ranges.insert(stamp, start..vertices.len() as u32);
            }
            *meshes = Some(Meshes { vertices: gpu.upload("vertices", &vertices, Usages::VERTEX)?, ranges });
        }
        let ranges = meshes.iter().flat_map(|meshes| {
            self.batches.iter().map(|(_, stamp, instances)| (meshes.ranges[stamp].clone(), instances.clone()))
        });
        Ok(ranges.collect())
    }
}
