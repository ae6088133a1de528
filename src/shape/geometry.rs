//! The public description of a solid, and its checked form.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{ConcaveShape, HeightField, Mass, Mesh, Polytope, flat, hull, moments};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::ShapeKind;

/// A convex solid or a level, which any number of shapes can share. It is cheap to clone and can be built on any
/// thread. Sizes are checked by [`World::add_geometry`](crate::World::add_geometry).
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Geometry {
    solid: Solid,
    rounding: f32,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
enum Solid {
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
    #[serde(rename = "Level")]
    Concave(Arc<ConcaveShape>),
    Polygon {
        corners: Arc<[glam::Vec2]>,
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
    pub fn mesh(mesh: &Mesh) -> Result<Self> {
        Ok(Self::new(Solid::Concave(Arc::new(mesh.build()?))))
    }

    /// A height field, likewise. [`World::set_heights`](crate::World::set_heights) edits it.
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

    pub(crate) fn polygon(corners: &[glam::Vec2]) -> Result<Self> {
        Ok(Self::new(Solid::Polygon { corners: flat::convex_outline(corners)?.into() }))
    }

    /// In a planar world a sphere is a circle, and a box a rectangle.
    pub(crate) fn cook_in(&self, plane: crate::base::plane::Plane) -> Result<CookedShape> {
        if !plane.is_on {
            return self.cook();
        }
        let rounding = check::within("rounding radius", self.rounding, 0.0..=*check::SIZES.end())?;
        Ok(match &self.solid {
            Solid::Sphere { .. } => flat::capsule(glam::Vec2::ZERO, glam::Vec2::ZERO, self.cook()?.radius),
            Solid::Capsule { a, b, .. } => {
                let radius = self.cook()?.radius;
                flat::capsule(
                    plane.vector("capsule end a", *a)?.truncate(),
                    plane.vector("capsule end b", *b)?.truncate(),
                    radius,
                )
            }
            Solid::Cuboid { size } => {
                flat::rectangle(0.5 * glam::vec2(check::size("size", size.x)?, check::size("size", size.y)?), rounding)
            }
            Solid::Polygon { corners } => flat::polygon(corners, rounding)?,
            Solid::Concave(concave) if flat::is_strip(concave) => self.cook()?,
            _ => {
                return Err(check::invalid(
                    "the geometry",
                    format_args!("a solid"),
                    "a circle, capsule, rectangle, polygon or chain, in a planar world",
                ));
            }
        })
    }

    pub(crate) fn cook(&self) -> Result<CookedShape> {
        let rounding = check::within("rounding radius", self.rounding, 0.0..=*check::SIZES.end())?;
        Ok(match &self.solid {
            Solid::Sphere { radius } => {
                CookedShape::round(Vec3::ZERO, Vec3::ZERO, check::size("radius", *radius)? + rounding)
            }
            Solid::Capsule { a, b, radius } => CookedShape::round(
                check::local("capsule end a", *a)?,
                check::local("capsule end b", *b)?,
                check::size("radius", *radius)? + rounding,
            ),
            Solid::Cuboid { size } => {
                size.to_array().into_iter().try_for_each(|edge| check::size("size", edge).map(drop))?;
                let kind = if rounding > 0.0 { ShapeKind::RoundedBox } else { ShapeKind::Box };
                CookedShape::faceted(kind, Vec3::ZERO, &Polytope::cuboid(0.5 * *size), rounding)
            }
            Solid::Revolved { .. } | Solid::Concave(_) if rounding > 0.0 => {
                return Err(check::invalid("rounding radius", rounding, "0 for a cylinder, a cone or a level"));
            }
            Solid::Revolved { radius, height, is_cone } => {
                let (radius, half) = (check::size("radius", *radius)?, 0.5 * check::size("height", *height)?);
                let core = Arc::new(Polytope::revolved(radius, half, *is_cone));
                let mass = moments::of_revolved(half.into(), radius.into(), *is_cone);
                CookedShape {
                    mass,
                    hull: Some(core.clone()),
                    ..CookedShape::faceted(ShapeKind::Revolved, Vec3::ZERO, &core, 0.0)
                }
            }
            Solid::Concave(concave) => CookedShape::of_concave(concave.clone()),
            Solid::Polygon { .. } => {
                return Err(check::invalid(
                    "the geometry",
                    format_args!("a polygon"),
                    "a solid, in a world that is not planar",
                ));
            }
            Solid::Hull { center, polytope } => {
                check::local("the hull's centre", *center)?;
                CookedShape {
                    hull: Some(polytope.clone()),
                    ..CookedShape::faceted(ShapeKind::Hull, *center, polytope, rounding)
                }
            }
        })
    }
}

/// A geometry as the GPU sees it: a core about `center`, grown by `radius`.
#[derive(Clone, Debug)]
pub struct CookedShape {
    pub kind: ShapeKind,
    pub center: Vec3,
    pub rotation: Quat,
    pub extent: Vec3,
    pub radius: f32,
    pub inner_radius: f32,
    /// At a density of 1, in the geometry's frame.
    pub mass: Mass,
    pub hull: Option<Arc<Polytope>>,
    pub concave: Option<Arc<ConcaveShape>>,
}

impl CookedShape {
    pub(super) fn round(a: Vec3, b: Vec3, radius: f32) -> Self {
        let half = 0.5 * a.distance(b);
        let (kind, rotation, half) = match (b - a).as_dvec3().try_normalize() {
            Some(axis) if half > 1e-5 * radius => {
                (ShapeKind::Capsule, glam::DQuat::from_rotation_arc(glam::DVec3::Y, axis).as_quat(), half)
            }
            _ => (ShapeKind::Sphere, Quat::IDENTITY, 0.0),
        };
        let center = a.midpoint(b);
        let mass = moments::of_capsule(half.into(), radius.into()).placed(center, rotation);
        Self {
            kind,
            center,
            rotation,
            extent: Vec3::Y * half,
            radius,
            inner_radius: radius,
            mass,
            hull: None,
            concave: None,
        }
    }

    /// It has a box, and no inside.
    pub fn of_concave(concave: Arc<ConcaveShape>) -> Self {
        let (lower, upper) = concave.bounds();
        let ball = Self::round(Vec3::ZERO, Vec3::ZERO, 0.0);
        Self {
            kind: ShapeKind::Concave,
            center: lower.midpoint(upper),
            extent: 0.5 * (upper - lower),
            concave: Some(concave),
            ..ball
        }
    }

    pub(super) fn faceted(kind: ShapeKind, center: Vec3, core: &Polytope, radius: f32) -> Self {
        let mass = moments::of_polytope(core, radius.into());
        Self {
            kind,
            center,
            rotation: Quat::IDENTITY,
            extent: core.vertices.iter().fold(Vec3::ZERO, |extent, vertex| extent.max(vertex.abs().as_vec3())),
            radius,
            inner_radius: core.depth_of(mass.center) as f32 + radius,
            mass: mass.placed(center, Quat::IDENTITY),
            hull: None,
            concave: None,
        }
    }

    /// The radius of a ball about `center` that holds the solid.
    pub fn outer_radius(&self) -> f32 {
        self.extent.length() + self.radius
    }
}
