//! The public description of a shape's geometry, and how it is checked and cooked.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{ConcaveShape, CookedShape, HeightField, Mesh, Polytope, flat, hull};
use crate::base::check;
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::schema::ShapeKind;

/// A convex solid, a mesh or a height field, which any number of shapes can share. It is cheap to clone and can be
/// built on any thread. Sizes are checked by [`World::add_geometry`](crate::World::add_geometry).
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Geometry {
    pub(super) solid: Solid,
    pub(super) rounding: f32,
}

/// A geometry's sizes as they were given, unchecked.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) enum Solid {
    Sphere {
        radius: f32,
    },
    Capsule {
        a: Vec3,
        b: Vec3,
        radius: f32,
    },
    Cuboid {
        size: Vec3,
    },
    Hull {
        center: Vec3,
        polytope: Arc<Polytope>,
    },
    Revolved {
        radius: f32,
        height: f32,
        is_cone: bool,
    },
    // Snapshots and recordings store this variant as "Level", and a stored name never changes.
    #[serde(rename = "Level")]
    Concave(Arc<ConcaveShape>),
    Polygon {
        corners: Arc<[Vec2]>,
    },
}

impl Geometry {
    /// The most vertices that a hull keeps.
    pub const MAX_HULL_VERTICES: usize = hull::MAX_VERTICES;

    fn new(solid: Solid) -> Self {
        Self { solid, rounding: 0.0 }
    }

    pub(crate) fn of_concave(concave: Arc<ConcaveShape>) -> Self {
        Self::new(Solid::Concave(concave))
    }

    /// A sphere about the origin.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Solid::Sphere { radius })
    }

    /// A capsule whose ends are centred on `a` and `b`, which may coincide.
    pub fn capsule(a: impl Into<Vec3>, b: impl Into<Vec3>, radius: f32) -> Self {
        Self::new(Solid::Capsule { a: a.into(), b: b.into(), radius })
    }

    /// A box about the origin, with these full edge lengths.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        Self::new(Solid::Cuboid { size: size.into() })
    }

    /// A cylinder about the origin, along the y axis.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Solid::Revolved { radius, height, is_cone: false })
    }

    /// A cone with its apex half its height above the origin, and its base as far below.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::new(Solid::Revolved { radius, height, is_cone: true })
    }

    /// A triangle mesh, for static and kinematic bodies. This builds its tree, so a game that streams calls it
    /// on another thread.
    ///
    /// # Errors
    /// If an index or a vertex is out of range, or there are no triangles or too many.
    #[doc(alias = "trimesh")]
    pub fn mesh(mesh: &Mesh) -> Result<Self> {
        Ok(Self::new(Solid::Concave(Arc::new(mesh.build()?))))
    }

    /// A height field, for static and kinematic bodies. This builds its tree, as [`mesh`](Self::mesh) does.
    /// [`World::set_heights`](crate::World::set_heights) edits it.
    pub fn height_field(field: &HeightField) -> Result<Self> {
        Ok(Self::new(Solid::Concave(Arc::new(field.build()?))))
    }

    /// The convex hull of some points. Past [`MAX_HULL_VERTICES`](Self::MAX_HULL_VERTICES) it keeps those
    /// that stand out furthest, and so lies slightly inside the true hull.
    ///
    /// # Errors
    /// If a point is not finite, or all of them lie in one plane.
    pub fn convex_hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        let points = points.into_iter().map(|point| check::local("hull point", point.into()));
        let (center, polytope) = hull::build(&points.collect::<Result<Vec<_>>>()?)?;
        Ok(Self::new(Solid::Hull { center, polytope: Arc::new(polytope) }))
    }

    /// Grows a sphere, capsule, box or hull by `radius` in every direction, which rounds its edges and corners.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        Self { rounding: radius, ..self }
    }

    pub(crate) fn polygon(corners: &[Vec2]) -> Result<Self> {
        Ok(Self::new(Solid::Polygon { corners: flat::convex_outline(corners)?.into() }))
    }

    /// Moves a hull or a polygon. Any other solid has no place of its own.
    pub(super) fn translated(mut self, offset: Vec3) -> Self {
        match &mut self.solid {
            Solid::Hull { center, .. } => *center += offset,
            Solid::Polygon { corners } => *corners = corners.iter().map(|&corner| corner + offset.truncate()).collect(),
            _ => unreachable!("only hulls and polygons are moved"),
        }
        self
    }

    fn checked_rounding(&self) -> Result<f32> {
        check::within("rounding radius", self.rounding, 0.0..=*check::SIZES.end())
    }

    /// Checks and cooks the geometry for a world that may be planar. There a sphere is a circle, and a box a rectangle.
    pub(crate) fn cook_in(&self, plane: Plane) -> Result<CookedShape> {
        if !plane.is_on {
            return self.cook();
        }
        let rounding = self.checked_rounding()?;
        match &self.solid {
            Solid::Sphere { .. } => Ok(flat::capsule(Vec2::ZERO, Vec2::ZERO, self.cook()?.radius)),
            Solid::Capsule { a, b, .. } => {
                let radius = self.cook()?.radius;
                let a = plane.vector("capsule end a", *a)?;
                let b = plane.vector("capsule end b", *b)?;
                Ok(flat::capsule(a.truncate(), b.truncate(), radius))
            }
            Solid::Cuboid { size } => {
                let size = Vec2::new(check::size("size", size.x)?, check::size("size", size.y)?);
                Ok(flat::rectangle(0.5 * size, rounding))
            }
            Solid::Polygon { corners } => flat::polygon(corners, rounding),
            Solid::Concave(concave) if flat::is_strip(concave) => self.cook(),
            _ => Err(check::invalid(
                "the geometry",
                format_args!("a solid"),
                "a circle, capsule, rectangle, polygon or chain, in a planar world",
            )),
        }
    }

    /// Checks and cooks the geometry for a world that is not planar.
    pub(crate) fn cook(&self) -> Result<CookedShape> {
        let rounding = self.checked_rounding()?;
        match &self.solid {
            Solid::Sphere { radius } => {
                Ok(CookedShape::capsule(Vec3::ZERO, Vec3::ZERO, check::size("radius", *radius)? + rounding))
            }
            Solid::Capsule { a, b, radius } => {
                let a = check::local("capsule end a", *a)?;
                let b = check::local("capsule end b", *b)?;
                Ok(CookedShape::capsule(a, b, check::size("radius", *radius)? + rounding))
            }
            Solid::Cuboid { size } => {
                for edge in size.to_array() {
                    check::size("size", edge)?;
                }
                Ok(CookedShape::cuboid(0.5 * *size, rounding))
            }
            Solid::Revolved { .. } | Solid::Concave(_) if rounding > 0.0 => {
                Err(check::invalid("rounding radius", rounding, "0 for a cylinder, a cone, a mesh or a height field"))
            }
            Solid::Revolved { radius, height, is_cone } => {
                let radius = check::size("radius", *radius)?;
                let height = check::size("height", *height)?;
                Ok(CookedShape::revolved(radius, 0.5 * height, *is_cone))
            }
            Solid::Concave(concave) => Ok(CookedShape::of_concave(concave.clone())),
            Solid::Polygon { .. } => {
                Err(check::invalid("the geometry", format_args!("a polygon"), "a solid, in a world that is not planar"))
            }
            Solid::Hull { center, polytope } => {
                check::local("the hull's centre", *center)?;
                let cooked = CookedShape::polytope(ShapeKind::Hull, *center, polytope, rounding);
                Ok(CookedShape { hull: Some(polytope.clone()), ..cooked })
            }
        }
    }
}
