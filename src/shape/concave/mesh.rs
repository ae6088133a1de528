//! Triangle meshes: the public description, and how it is built into a concave shape.

use glam::Vec3;

use super::records::record;
use super::{ConcaveShape, TriangleMaterial, check_material, check_triangle_count, fault, tree};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{ConcaveFlags, LEAF_TRIANGLES};

/// Indices are stored as floats, which hold every integer up to this.
const MAX_VERTICES: usize = 1 << 24;
/// A triangle is dropped unless its width is over this fraction of its longest side.
const MIN_ASPECT: f32 = 2e-6;
/// Only this many of the triangles at one edge are considered as neighbours, which keeps building linear.
const MAX_AT_AN_EDGE: usize = 16;
/// Three indices that stand for no vertex.
const NO_VERTICES: Vec3 = Vec3::NEG_ONE;

/// Triangles for [`Geometry::mesh`](crate::Geometry::mesh) or
/// [`Geometry::convex_decomposition`](crate::Geometry::convex_decomposition), which check them.
///
/// A triangle is solid from the side on which its corners run counter-clockwise. Vertices may be repeated,
/// and triangles may have no area. A triangle's number, which hits give, is its index here.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
#[doc(alias = "trimesh")]
pub struct Mesh {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) material_indices: Vec<u32>,
    pub(crate) material_names: Vec<String>,
    materials: Vec<TriangleMaterial>,
    is_two_sided: bool,
}

impl Mesh {
    /// The most triangles in a mesh or a height field.
    pub const MAX_TRIANGLES: usize = super::MAX_TRIANGLES;

    /// Each triangle is three indices into the vertices.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let vertices = vertices.into_iter().map(Into::into).collect();
        Self { vertices, triangles: triangles.into_iter().collect(), ..Self::default() }
    }

    /// Multiplies every vertex.
    pub fn scaled(mut self, factor: f32) -> Self {
        for vertex in &mut self.vertices {
            *vertex *= factor;
        }
        self
    }

    /// Whether its triangles are solid from behind too. By default they are not.
    pub fn two_sided(self, is_two_sided: bool) -> Self {
        Self { is_two_sided, ..self }
    }

    /// The materials that its triangles' indices refer to. With none, all have the shape's own.
    pub fn materials(self, materials: impl IntoIterator<Item = TriangleMaterial>) -> Self {
        Self { materials: materials.into_iter().collect(), ..self }
    }

    /// Sets the index of each triangle's material. By default all are 0.
    pub fn material_indices(self, indices: impl IntoIterator<Item = u32>) -> Self {
        Self { material_indices: indices.into_iter().collect(), ..self }
    }

    /// Its vertices.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Its triangles.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The name of the material that each index stands for, if the mesh came from a file. Faces with no material have
    /// an empty name.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    pub(crate) fn check(&self) -> Result<()> {
        let vertices = self.vertices.len();
        let triangles = self.triangles.len();
        let indices = self.material_indices.len();
        check_triangle_count(triangles)?;
        for (number, &vertex) in self.vertices.iter().enumerate() {
            check::local("its position", vertex).map_err(|error| fault(format!("vertex {number}: {error}")))?;
        }
        for (number, corners) in self.triangles.iter().enumerate() {
            if corners.iter().any(|&index| index as usize >= vertices) {
                return Err(fault(format!(
                    "triangle {number} is {corners:?}, but there are only {vertices} vertices: an index counts from 0"
                )));
            }
        }
        if indices != 0 && indices != triangles {
            return Err(fault(format!(
                "it has {indices} material indices for {triangles} triangles: give one for each"
            )));
        }
        Ok(())
    }

    /// Merges equal vertices and drops unused ones. Returns those that are left, and the triangles over them.
    pub(crate) fn welded(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let mut is_used = vec![false; self.vertices.len()];
        for &index in self.triangles.iter().flatten() {
            is_used[index as usize] = true;
        }
        // Adding zero turns -0 into +0, so that equal positions have equal bits.
        let key = |index: usize| (self.vertices[index] + 0.0).to_array().map(f32::to_bits);
        let used = (0..self.vertices.len()).filter(|&index| is_used[index]);
        let mut keyed: Vec<_> = used.map(|index| (key(index), index)).collect();
        keyed.sort_unstable();

        let mut vertices = Vec::new();
        let mut new_index = vec![0; self.vertices.len()];
        for equals in keyed.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in equals {
                new_index[index] = vertices.len() as u32;
            }
            let (_, first) = equals[0];
            vertices.push(self.vertices[first]);
        }
        let triangles = self.triangles.iter().map(|corners| corners.map(|index| new_index[index as usize])).collect();
        (vertices, triangles)
    }

    pub(crate) fn build(&self) -> Result<ConcaveShape> {
        self.check()?;
        let material_of = |number: usize| {
            let index = self.material_indices.get(number).copied().unwrap_or(0);
            check_material(index, self.materials.len(), || format!("triangle {number}"))
        };
        let materials = (0..self.triangles.len()).map(material_of).collect::<Result<Vec<_>>>()?;
        let (vertices, triangles) = self.welded();
        if vertices.len() > MAX_VERTICES {
            return Err(fault(format!(
                "its {} distinct vertices are past the limit of 2^24: split it",
                vertices.len()
            )));
        }
        let numbers = numbers_in_tree_order(&vertices, &triangles)?;
        let ordered: Vec<_> = numbers.iter().map(|&number| triangles[number as usize]).collect();
        let wings = wing_vertices(&vertices, &ordered, self.is_two_sided);

        let leaf_count = (ordered.len() as u32).div_ceil(LEAF_TRIANGLES);
        let mut flags = ConcaveFlags::empty();
        flags.set(ConcaveFlags::TWO_SIDED, self.is_two_sided);
        let mut concave = ConcaveShape::new(leaf_count, flags, &self.materials)?;
        for leaf in 0..leaf_count {
            let leaf_record = concave.node_record(0, leaf);
            concave.records[leaf_record].data = leaf * LEAF_TRIANGLES;
        }
        let vertices_start = concave.vertices_start();
        concave.records.reserve_exact(vertices_start + vertices.len() - concave.records.len());
        for (place, number) in numbers.into_iter().enumerate() {
            concave.records.push(record(glam::UVec3::from(ordered[place]).as_vec3(), number));
            concave.records.push(record(wings[place], materials[number as usize]));
        }
        concave.records.resize(vertices_start, record(NO_VERTICES, 0));
        concave.records.extend(vertices.iter().map(|&vertex| record(vertex, 0)));
        if !self.materials.is_empty() {
            concave.material_of_triangle = materials;
        }
        concave.fit_all();
        Ok(concave)
    }
}

/// Whether a triangle is wide enough for its normal to survive rounding.
fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length() > MIN_ASPECT * longest_squared
}

/// Returns the numbers of the triangles that have an area, in the order that the tree's leaves hold them.
fn numbers_in_tree_order(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Vec<u32>> {
    let mut items = Vec::new();
    for (number, triangle) in triangles.iter().enumerate() {
        let [a, b, c] = triangle.map(|index| vertices[index as usize]);
        if has_area([a, b, c]) {
            // The sum of the corners orders triangles as their centroids do.
            items.push((a + b + c, number as u32));
        }
    }
    if items.is_empty() {
        return Err(fault("none of its triangles has any area"));
    }
    tree::order(&mut items, LEAF_TRIANGLES as usize);
    Ok(items.into_iter().map(|(_, number)| number).collect())
}

/// Returns each triangle's three wing vertices: for each edge, the index of the far vertex of the triangle across that
/// edge, or -1. If several triangles lie across an edge, the one that rises highest counts.
fn wing_vertices(vertices: &[Vec3], triangles: &[[u32; 3]], is_two_sided: bool) -> Vec<Vec3> {
    // Edge 3t + i leaves corner i of triangle t. Its steps 0, 1 and 2 are its tail, its head and the opposite corner.
    let corner = |edge: u32, step: u32| triangles[edge as usize / 3][((edge + step) % 3) as usize];
    // Sorting by their two vertices brings together the edges that triangles share.
    let keyed = |edge| ([corner(edge, 0).min(corner(edge, 1)), corner(edge, 0).max(corner(edge, 1))], edge);
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32).map(keyed).collect();
    edges.sort_unstable();

    let mut wings = vec![NO_VERTICES; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        for &(_, edge) in shared {
            // This is the angle by which the neighbour falls below the plane of the edge's own triangle.
            let fall = |wing: &u32| {
                let [tail, head, apex] = [0, 1, 2].map(|step| vertices[corner(edge, step) as usize]);
                let normal = (head - tail).cross(apex - tail).normalize();
                let outward = (head - tail).normalize().cross(normal);
                let to_wing = vertices[*wing as usize] - tail;
                (-to_wing.dot(normal)).atan2(to_wing.dot(outward))
            };
            let others = shared.iter().take(MAX_AT_AN_EDGE).map(|&(_, other)| other);
            // A one-sided neighbour has to face the same way, so it runs along the edge in the other direction.
            let neighbors = others.filter(|&other| is_two_sided || corner(other, 0) == corner(edge, 1));
            let candidates = neighbors.map(|other| corner(other, 2)).filter(|&wing| wing != corner(edge, 2));
            if let Some(wing) = candidates.min_by(|a, b| fall(a).total_cmp(&fall(b))) {
                wings[edge as usize / 3][edge as usize % 3] = wing as f32;
            }
        }
    }
    wings
}
