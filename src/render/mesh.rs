//! Triangles for each geometry, and the shapes that are instances of it.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::Vec3;

use crate::Result;
use crate::gpu::Gpu;
use crate::layout::SHAPE_CAPSULE;
use crate::model::Model;
use crate::shape::{Form, Polytope};

const RINGS: u32 = 10;
const SEGMENTS: u32 = 20;

/// A position in the core's frame, and a normal.
pub type Vertex = [Vec3; 2];

pub struct Meshes {
    pub vertices: wgpu::Buffer,
    /// The slots of shapes, geometry by geometry.
    pub instances: wgpu::Buffer,
    /// A range of each.
    pub draws: Vec<(Range<u32>, Range<u32>)>,
    /// For each set of particles: a ball at its origin, its particles, and their count.
    pub clouds: Vec<([wgpu::Buffer; 2], u32)>,
}

impl Meshes {
    pub fn new(gpu: &Gpu, model: &Model, is_drawn: impl Fn(u32) -> bool) -> Result<Self> {
        let mut by_geometry = BTreeMap::<_, Vec<u32>>::new();
        for (slot, record) in model.shapes.iter().filter(|&(slot, _)| is_drawn(slot)) {
            by_geometry.entry(record.shape.geometry.index()).or_default().push(slot);
        }
        let (mut vertices, mut instances, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for (geometry, shapes) in by_geometry {
            let starts = (vertices.len() as u32, instances.len() as u32);
            vertices.extend(triangles(&model.geometries.arena[geometry].form));
            instances.extend(shapes);
            draws.push((starts.0..vertices.len() as u32, starts.1..instances.len() as u32));
        }
        let usage = wgpu::BufferUsages::VERTEX;
        Ok(Self {
            vertices: gpu.upload("vertices", &vertices, usage)?,
            instances: gpu.upload("instances", &instances, usage)?,
            draws,
            clouds: Vec::new(),
        })
    }

    pub fn add_cloud(&mut self, gpu: &Gpu, cloud: &super::Cloud<'_>, target: glam::DVec3) -> Result<()> {
        let corner = |octant: usize, axis: usize| Vec3::AXES[axis] * if octant >> axis & 1 == 0 { 1.0 } else { -1.0 };
        let quarters = |[a, b, c]: [Vec3; 3]| [a, a + b, a + c, b, b + c, b + a, c, c + a, c + b, a + b, b + c, c + a];
        let normals =
            (0..8).flat_map(|octant| quarters([0, 1, 2].map(|axis| corner(octant, axis)))).map(Vec3::normalize);
        let ball: Vec<_> =
            normals.map(|normal| [(cloud.origin - target).as_vec3() + normal * cloud.radius, normal]).collect();
        self.clouds
            .push(([gpu.upload("ball", &ball, wgpu::BufferUsages::VERTEX)?, cloud.particles.clone()], cloud.count));
        Ok(())
    }
}

pub fn triangles(form: &Form) -> Vec<Vertex> {
    if let Some(level) = &form.level {
        let face = |[a, b, c]: [Vec3; 3]| [a, b, c].map(|corner| [corner - form.center, (b - a).cross(c - a)]);
        let sides =
            |[a, b, c]: [Vec3; 3]| [[a, b, c], [a, c, b]].into_iter().take(1 + usize::from(level.is_two_sided()));
        return level.triangles().flat_map(|(_, corners)| sides(corners)).flat_map(face).collect();
    }
    if form.kind <= SHAPE_CAPSULE {
        return rounded(&[-form.extent, form.extent], form.radius);
    }
    let core = form.hull.clone().unwrap_or_else(|| Polytope::cuboid(form.extent).into());
    let corners: Vec<_> = core.vertices.iter().map(|vertex| vertex.as_vec3()).collect();
    let mut vertices = if form.radius > 0.0 { rounded(&corners, form.radius) } else { Vec::new() };
    for face in &core.faces {
        let normal = face.normal.as_vec3();
        vertices.extend(face.triangles().flatten().map(|corner| [corners[corner] + normal * form.radius, normal]));
    }
    vertices
}

/// A globe, each of whose points is moved out to the corner that lies furthest its way.
fn rounded(corners: &[Vec3], radius: f32) -> Vec<Vertex> {
    let vertex = |(ring, segment): (u32, u32)| {
        // Rings straddle the equator and segments the axes, where the furthest corner changes.
        let (spread, height) = (PI * (ring as f32 - 0.5) / RINGS as f32).clamp(0.0, PI).sin_cos();
        let (z, x) = (TAU * ((segment % SEGMENTS) as f32 + 0.5) / SEGMENTS as f32).sin_cos();
        let normal = Vec3::new(spread * x, height, spread * z);
        let corner = corners.iter().copied().max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
        [corner.unwrap_or_default() + normal * radius, normal]
    };
    let quads = (0..=RINGS).flat_map(|ring| (0..SEGMENTS).map(move |segment| (ring, segment)));
    quads
        .flat_map(|(r, s)| [(r, s), (r, s + 1), (r + 1, s), (r + 1, s), (r, s + 1), (r + 1, s + 1)])
        .map(vertex)
        .collect()
}
