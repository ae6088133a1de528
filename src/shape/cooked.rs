//! A geometry that has been checked and prepared for simulation.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};

use super::{ConcaveShape, Mass, Polytope, moments};
use crate::schema::ShapeKind;

/// A capsule whose half length is no more than this fraction of its radius is cooked as a sphere.
pub(super) const SHORTEST_CAPSULE: f32 = 1e-5;

/// A geometry as the GPU sees it: a core about `center`, grown by `radius`.
#[derive(Clone, Debug)]
pub struct CookedShape {
    pub kind: ShapeKind,
    /// The middle of the core's box, in the geometry's frame.
    pub center: Vec3,
    /// The rotation of the core in the geometry's frame. A capsule's core lies along its own y axis.
    pub rotation: Quat,
    /// Half the size of the core's box.
    pub extent: Vec3,
    pub radius: f32,
    /// The radius of the largest ball about the centre of mass that fits inside the shape.
    pub inner_radius: f32,
    /// The mass at a density of 1, in the geometry's frame.
    pub mass: Mass,
    /// The core of a hull, a cylinder or a cone. Spheres, capsules and boxes scale a shared unit core instead.
    pub hull: Option<Arc<Polytope>>,
    pub concave: Option<Arc<ConcaveShape>>,
}

impl CookedShape {
    /// Cooks a capsule, or a sphere if its ends coincide.
    pub(super) fn capsule(a: Vec3, b: Vec3, radius: f32) -> Self {
        let mut kind = ShapeKind::Sphere;
        let mut rotation = Quat::IDENTITY;
        let mut half_length = 0.0;
        if let Some(axis) = (b - a).as_dvec3().try_normalize()
            && 0.5 * a.distance(b) > SHORTEST_CAPSULE * radius
        {
            kind = ShapeKind::Capsule;
            rotation = DQuat::from_rotation_arc(DVec3::Y, axis).as_quat();
            half_length = 0.5 * a.distance(b);
        }
        let center = a.midpoint(b);
        Self {
            kind,
            center,
            rotation,
            extent: Vec3::Y * half_length,
            radius,
            inner_radius: radius,
            mass: moments::of_capsule(half_length.into(), radius.into()).placed(center, rotation),
            hull: None,
            concave: None,
        }
    }

    /// Cooks a mesh or a height field, which has a box but no inside and no mass.
    pub fn of_concave(concave: Arc<ConcaveShape>) -> Self {
        let (lower, upper) = concave.bounds();
        Self {
            kind: ShapeKind::Concave,
            center: lower.midpoint(upper),
            extent: 0.5 * (upper - lower),
            concave: Some(concave),
            ..Self::capsule(Vec3::ZERO, Vec3::ZERO, 0.0)
        }
    }

    /// Cooks a polytope that is grown by `radius`. The caller sets `hull` if the kind has a core of its own.
    pub(super) fn polytope(kind: ShapeKind, center: Vec3, core: &Polytope, radius: f32) -> Self {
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

    /// Cooks a box about the origin, whose edges are rounded unless `rounding` is zero.
    pub(super) fn cuboid(half_size: Vec3, rounding: f32) -> Self {
        let kind = if rounding > 0.0 { ShapeKind::RoundedBox } else { ShapeKind::Box };
        Self::polytope(kind, Vec3::ZERO, &Polytope::cuboid(half_size), rounding)
    }

    /// Cooks a cylinder or a cone. Its core is a prism or a pyramid, but its mass is that of the true solid.
    pub(super) fn revolved(radius: f32, half_height: f32, is_cone: bool) -> Self {
        let core = Polytope::revolved(radius, half_height, is_cone);
        let faceted = Self::polytope(ShapeKind::Revolved, Vec3::ZERO, &core, 0.0);
        let mass = moments::of_revolved(half_height.into(), radius.into(), is_cone);
        Self { mass, hull: Some(Arc::new(core)), ..faceted }
    }

    /// Returns the radius of a ball about `center` that holds the shape.
    pub fn outer_radius(&self) -> f32 {
        self.extent.length() + self.radius
    }
}
