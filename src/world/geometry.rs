//! Reading one geometry.

use glam::Vec3;

use super::World;
use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::base::math::{Aabb, Pose};
use crate::model::Model;
use crate::shape::surface::SurfaceMesh;
use crate::shape::{Convex, Geometry, GeometryKind};

impl World {
    /// Looks up a geometry, to read it.
    pub fn geometry(&self, id: GeometryId) -> Result<GeometryRef<'_>> {
        Ok(GeometryRef { model: &self.model, slot: self.model.geometries().slot_of(id)? })
    }

    /// Every geometry, in the order of [`GeometryId::index`].
    pub fn geometries(&self) -> impl Iterator<Item = GeometryRef<'_>> {
        self.model.geometries().iter().map(|(slot, _)| GeometryRef { model: &self.model, slot })
    }
}

/// A geometry, from [`World::geometry`]. Its points are in its own frame, and in a planar world their z is zero.
#[derive(Clone, Copy)]
pub struct GeometryRef<'a> {
    model: &'a Model,
    slot: u32,
}

impl<'a> GeometryRef<'a> {
    /// The geometry's id.
    pub fn id(self) -> GeometryId {
        self.model.geometries().id_at(self.slot)
    }

    /// The geometry's definition, which can be added to another world. That of a height field has every edit so far.
    pub fn definition(self) -> Geometry {
        self.model.geometries()[self.slot].definition()
    }

    /// The geometry's kind.
    pub fn kind(self) -> GeometryKind {
        self.definition().kind()
    }

    /// The least axis-aligned box that holds the geometry, with its rounding.
    pub fn bounds(self) -> Aabb {
        let cooked = &self.model.geometries()[self.slot].cooked;
        Convex::new(cooked, Pose::IDENTITY).aabb().in_plane(self.model.cells().plane)
    }

    /// The full edge lengths of the [`bounds`](Self::bounds). The y of a cylinder or a cone is its height.
    pub fn size(self) -> Vec3 {
        self.bounds().size()
    }

    /// The radius of a sphere, a capsule, a cylinder or a cone, without any rounding.
    pub fn radius(self) -> Option<f32> {
        self.definition().radius()
    }

    /// The radius that the geometry is [rounded](Geometry::rounded) by.
    pub fn rounding(self) -> f32 {
        self.definition().rounding()
    }

    /// The corners of a box, a hull or a polygon before any rounding, the centres of a capsule's ends, the vertices of
    /// a mesh in no particular order, the points of a chain from its start to its end, or the samples of a height field
    /// row by row. The other kinds have none.
    pub fn vertices(self) -> Vec<Vec3> {
        self.definition().vertices(self.model.cells().plane)
    }

    /// The triangles of a mesh or a height field, in no particular order and without holes. Each has its number, as
    /// hits give it, and its corners. The other kinds have none, and neither has anything in a planar world.
    pub fn triangles(self) -> impl Iterator<Item = (u32, [Vec3; 3])> + 'a {
        let concave = self.model.geometries()[self.slot].cooked.concave.as_deref();
        concave.filter(|_| !self.model.config().planar).into_iter().flat_map(|concave| concave.triangles())
    }

    /// The geometry as a mesh to draw, with normals. Curved surfaces are cut into facets whose corners lie on them, and
    /// are smooth. In a planar world the mesh is flat and faces along z, and that of a chain is empty.
    pub fn surface(self) -> SurfaceMesh {
        SurfaceMesh::new(&self.model.geometries()[self.slot].cooked, self.model.config().planar)
    }
}

impl std::fmt::Debug for GeometryRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GeometryRef").field("id", &self.id()).field("kind", &self.kind()).finish_non_exhaustive()
    }
}
