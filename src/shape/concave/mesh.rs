//! Triangle meshes: as given, and as built into a level.

use glam::Vec3;

use super::records::record;
use super::{ConcaveShape, TriangleMaterial, check_material, check_triangle_count, fault, tree};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{ConcaveFlags, LEAF_TRIANGLES};

/// Triangles for [`Geometry::mesh`](crate::Geometry::mesh) or
/// [`Geometry::convex_decomposition`](crate::Geometry::convex_decomposition), which check them.
///
/// A triangle is solid from the side on which its corners run counter-clockwise. Vertices may be repeated,
/// and triangles may have no area. A triangle's number, which hits give, is its index here.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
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
        self.vertices.iter_mut().for_each(|vertex| *vertex *= factor);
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

    /// For each triangle, the index of its material. By default all are 0.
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

    /// For a mesh from a file, the name of the material that each index stands for. It is empty for faces that have none.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (vertices, triangles, indices) = (self.vertices.len(), self.triangles.len(), self.material_indices.len());
        check_triangle_count(triangles)?;
        for (number, &vertex) in self.vertices.iter().enumerate() {
            check::local("its position", vertex).map_err(|error| fault(format!("vertex {number}: {error}")))?;
        }
        if let Some(number) = self.triangles.iter().position(|corners| corners.iter().any(|&i| i as usize >= vertices))
        {
            let corners = self.triangles[number];
            return Err(fault(format!(
                "triangle {number} is {corners:?}, but there are only {vertices} vertices: an index counts from 0"
            )));
        }
        if indices != 0 && indices != triangles {
            return Err(fault(format!(
                "it has {indices} material indices for {triangles} triangles: give one for each"
            )));
        }
        Ok(())
    }

    /// The distinct vertices that are used, and the triangles over those.
    pub(crate) fn welded(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let mut new_index = vec![None; self.vertices.len()];
        self.triangles.iter().flatten().for_each(|&index| new_index[index as usize] = Some(0));
        // Adding zero makes the two zeros one.
        let key = |index: usize| (self.vertices[index] + 0.0).to_array().map(f32::to_bits);
        let mut keyed: Vec<_> = (0..new_index.len()).filter(|&i| new_index[i].is_some()).map(|i| (key(i), i)).collect();
        keyed.sort_unstable();
        let mut vertices = Vec::new();
        for equals in keyed.chunk_by(|a, b| a.0 == b.0) {
            equals.iter().for_each(|&(_, index)| new_index[index] = Some(vertices.len() as u32));
            vertices.push(self.vertices[equals[0].1]);
        }
        (vertices, self.triangles.iter().map(|corners| corners.map(|i| new_index[i as usize].unwrap_or(0))).collect())
    }

    pub(crate) fn build(&self) -> Result<ConcaveShape> {
        self.check()?;
        let material_of = |number: usize| {
            let index = self.material_indices.get(number).copied().unwrap_or(0);
            check_material(index, self.materials.len(), || format!("triangle {number}"))
        };
        let materials = (0..self.triangles.len()).map(material_of).collect::<Result<Vec<_>>>()?;
        let (vertices, triangles) = self.welded();
        if vertices.len() > 2 * Self::MAX_TRIANGLES {
            return Err(fault(format!(
                "its {} distinct vertices are past the limit of 2^24: split it",
                vertices.len()
            )));
        }
        let corners_of = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]);
        let solid = triangles.iter().map(corners_of).zip(0..).filter(|&(corners, _)| has_area(corners));
        let mut ordered: Vec<_> = solid.map(|([a, b, c], number)| (a + b + c, number)).collect();
        if ordered.is_empty() {
            return Err(fault("none of its triangles has any area"));
        }
        tree::order(&mut ordered, LEAF_TRIANGLES as usize);
        let placed: Vec<_> = ordered.iter().map(|&(_, number)| triangles[number as usize]).collect();
        let wings = wings(&vertices, &placed, self.is_two_sided);

        let leaves = (placed.len() as u32).div_ceil(LEAF_TRIANGLES);
        let mut concave = ConcaveShape::new(leaves, ConcaveFlags::TWO_SIDED.when(self.is_two_sided), &self.materials)?;
        for leaf in 0..leaves {
            let at = concave.node_record(0, leaf);
            concave.records[at].data = leaf * LEAF_TRIANGLES;
        }
        let end = concave.records.len() + (2 * LEAF_TRIANGLES * leaves) as usize;
        concave.records.reserve_exact(end + vertices.len() - concave.records.len());
        for ((corners, wings), (_, number)) in placed.into_iter().zip(wings).zip(ordered) {
            let corners = glam::UVec3::from(corners).as_vec3();
            concave.records.extend([record(corners, number), record(wings, materials[number as usize])]);
        }
        concave.records.resize(end, record(Vec3::NEG_ONE, 0));
        concave.records.extend(vertices.iter().map(|&vertex| record(vertex, 0)));
        concave.lookup = if self.materials.is_empty() { Vec::new() } else { materials };
        concave.fit_all();
        Ok(concave)
    }
}

/// Whether it is wide enough for its normal to survive rounding.
fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length() > 2e-6 * longest
}

/// An edge with more triangles than this is looked at only so far, which keeps building linear.
const MOST_AT_AN_EDGE: usize = 16;

/// For each edge, the far vertex of the triangle across it, or -1. Of several, the one that rises highest.
fn wings(vertices: &[Vec3], triangles: &[[u32; 3]], is_two_sided: bool) -> Vec<Vec3> {
    let corner = |edge: u32, step: u32| triangles[edge as usize / 3][((edge + step) % 3) as usize];
    let keyed = |edge| (corner(edge, 0).min(corner(edge, 1)), corner(edge, 0).max(corner(edge, 1)), edge);
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32).map(keyed).collect();
    edges.sort_unstable();

    let mut wings = vec![Vec3::NEG_ONE; triangles.len()];
    for shared in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        for &(_, _, edge) in shared {
            let fall = |wing: &u32| {
                let [tail, head, apex] = [0, 1, 2].map(|step| vertices[corner(edge, step) as usize]);
                let (normal, span) = ((head - tail).cross(apex - tail).normalize(), vertices[*wing as usize] - tail);
                (-span.dot(normal)).atan2(span.dot((head - tail).normalize().cross(normal)))
            };
            let others = shared.iter().take(MOST_AT_AN_EDGE).map(|&(_, _, other)| other);
            let facing = others.filter(|&other| is_two_sided || corner(other, 0) == corner(edge, 1));
            let candidates = facing.map(|other| corner(other, 2)).filter(|&wing| wing != corner(edge, 2));
            if let Some(wing) = candidates.min_by(|a, b| fall(a).total_cmp(&fall(b))) {
                wings[edge as usize / 3][edge as usize % 3] = wing as f32;
            }
        }
    }
    wings
}
