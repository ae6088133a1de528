//! What can be read back of a geometry.

use glam::Vec3;

use super::Polytope;
use super::geometry::{Geometry, Solid};
use crate::base::plane::Plane;

/// The kinds of [`Geometry`](crate::Geometry), each named for its constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GeometryKind {
    /// A sphere, or in a planar world a circle.
    Sphere,
    /// A capsule.
    Capsule,
    /// A box, or in a planar world a rectangle.
    Cuboid,
    /// A cylinder.
    Cylinder,
    /// A cone.
    Cone,
    /// A convex hull.
    ConvexHull,
    /// A triangle mesh, or in a planar world a segment or a chain.
    Mesh,
    /// A height field.
    HeightField,
    /// A convex polygon, in a planar world.
    Polygon,
}

impl Geometry {
    pub(crate) fn kind(&self) -> GeometryKind {
        match &self.solid {
            Solid::Sphere { .. } => GeometryKind::Sphere,
            Solid::Capsule { .. } => GeometryKind::Capsule,
            Solid::Cuboid { .. } => GeometryKind::Cuboid,
            Solid::Revolved { is_cone: false, .. } => GeometryKind::Cylinder,
            Solid::Revolved { is_cone: true, .. } => GeometryKind::Cone,
            Solid::Hull { .. } => GeometryKind::ConvexHull,
            Solid::Concave(concave) if concave.is_height_field() => GeometryKind::HeightField,
            Solid::Concave(_) => GeometryKind::Mesh,
            Solid::Polygon { .. } => GeometryKind::Polygon,
        }
    }

    pub(crate) fn radius(&self) -> Option<f32> {
        match self.solid {
            Solid::Sphere { radius } | Solid::Capsule { radius, .. } | Solid::Revolved { radius, .. } => Some(radius),
            _ => None,
        }
    }

    pub(crate) fn rounding(&self) -> f32 {
        self.rounding
    }

    pub(crate) fn vertices(&self, plane: Plane) -> Vec<Vec3> {
        match &self.solid {
            Solid::Sphere { .. } | Solid::Revolved { .. } => Vec::new(),
            Solid::Capsule { a, b, .. } => vec![*a, *b],
            Solid::Cuboid { size } if plane.is_on => {
                let signs = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
                signs.map(|signs| 0.5 * size.with_z(0.0) * Vec3::from(signs)).into()
            }
            Solid::Cuboid { size } => {
                Polytope::cuboid(0.5 * *size).vertices.iter().map(|vertex| vertex.as_vec3()).collect()
            }
            Solid::Hull { center, polytope } => {
                polytope.vertices.iter().map(|vertex| *center + vertex.as_vec3()).collect()
            }
            Solid::Polygon { corners } => corners.iter().map(|corner| corner.extend(0.0)).collect(),
            Solid::Concave(concave) if plane.is_on => {
                // The corners of triangle 2n of a chain lie over the start and then the end of segment n.
                let mut segments: Vec<_> = concave.triangles().filter(|(number, _)| number % 2 == 0).collect();
                segments.sort_unstable_by_key(|&(number, _)| number);
                let corners = segments.into_iter().flat_map(|(_, corners)| corners);
                let mut points: Vec<_> = corners.map(|corner| corner.with_z(0.0)).collect();
                points.dedup();
                points
            }
            Solid::Concave(concave) => concave.vertices(),
        }
    }
}
