//! The public description of a solid, and its checked form.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Mass, Polytope, hull, moments};
use crate::layout::{SHAPE_BOX, SHAPE_CAPSULE, SHAPE_HULL, SHAPE_ROUNDED_BOX, SHAPE_SPHERE};
use crate::{Result, check};

/// A convex solid, which any number of shapes can share. It is cheap to clone and can be built on any
/// thread. Sizes are checked by [`World::add_geometry`](crate::World::add_geometry).
#[derive(Clone, Debug)]
pub struct Geometry {
    solid: Solid,
    rounding: f32,
}

#[derive(Clone, Debug)]
enum Solid {
    Sphere { radius: f32 },
    Capsule { a: Vec3, b: Vec3, radius: f32 },
    Cuboid { size: Vec3 },
    Hull { center: Vec3, polytope: Arc<Polytope> },
}

impl Geometry {
    /// The most vertices that a hull keeps.
    pub const MAX_HULL_VERTICES: usize = hull::MAX_VERTICES;

    fn new(solid: Solid) -> Self {
        Self { solid, rounding: 0.0 }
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

    /// The convex hull of every object in a Wavefront OBJ file, multiplied by `scale`.
    #[cfg(feature = "obj")]
    pub fn convex_hull_from_obj(path: impl AsRef<std::path::Path>, scale: f32) -> Result<Self> {
        check::within("scale", scale, 1e-9..=1e9)?;
        let path = path.as_ref();
        let in_file = |cause: String| crate::Error::File { path: path.to_owned(), cause };
        let points = super::obj::read_points(path).map_err(in_file)?;
        Self::convex_hull(points.into_iter().map(|point| point * scale)).map_err(|error| in_file(error.to_string()))
    }

    /// Grows the solid by `radius` in every direction, which rounds its edges and corners.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        Self { rounding: radius, ..self }
    }

    pub(crate) fn form(&self) -> Result<Form> {
        let rounding = check::within("rounding radius", self.rounding, 0.0..=*check::SIZES.end())?;
        Ok(match &self.solid {
            Solid::Sphere { radius } => Form::round(Vec3::ZERO, Vec3::ZERO, check::size("radius", *radius)? + rounding),
            Solid::Capsule { a, b, radius } => Form::round(
                check::local("capsule end a", *a)?,
                check::local("capsule end b", *b)?,
                check::size("radius", *radius)? + rounding,
            ),
            Solid::Cuboid { size } => {
                size.to_array().into_iter().try_for_each(|edge| check::size("size", edge).map(drop))?;
                let kind = if rounding > 0.0 { SHAPE_ROUNDED_BOX } else { SHAPE_BOX };
                Form::faceted(kind, Vec3::ZERO, &Polytope::cuboid(0.5 * *size), rounding)
            }
            Solid::Hull { center, polytope } => {
                Form { hull: Some(polytope.clone()), ..Form::faceted(SHAPE_HULL, *center, polytope, rounding) }
            }
        })
    }
}

/// A geometry as the GPU sees it: a core about `center`, grown by `radius`.
#[derive(Clone, Debug)]
pub struct Form {
    pub kind: u32,
    pub center: Vec3,
    pub rotation: Quat,
    pub extent: Vec3,
    pub radius: f32,
    pub inner_radius: f32,
    /// At a density of 1, in the geometry's frame.
    pub mass: Mass,
    pub hull: Option<Arc<Polytope>>,
}

impl Form {
    fn round(a: Vec3, b: Vec3, radius: f32) -> Self {
        let half = 0.5 * a.distance(b);
        let (kind, rotation, half) = match (b - a).as_dvec3().try_normalize() {
            Some(axis) if half > 1e-5 * radius => {
                (SHAPE_CAPSULE, glam::DQuat::from_rotation_arc(glam::DVec3::Y, axis).as_quat(), half)
            }
            _ => (SHAPE_SPHERE, Quat::IDENTITY, 0.0),
        };
        let center = a.midpoint(b);
        let mass = moments::of_capsule(half.into(), radius.into()).placed(center, rotation);
        Self { kind, center, rotation, extent: Vec3::Y * half, radius, inner_radius: radius, mass, hull: None }
    }

    fn faceted(kind: u32, center: Vec3, core: &Polytope, radius: f32) -> Self {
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
        }
    }

    /// The radius of a ball about `center` that holds the solid.
    pub fn outer_radius(&self) -> f32 {
        self.extent.length() + self.radius
    }
}
