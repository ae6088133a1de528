//! The shape of a collider.

use std::sync::Arc;

use bevy::prelude::*;
use talus_physics::Geometry;

/// A solid that belongs to the nearest [`RigidBody`](crate::RigidBody) at or above its entity. With none, it is static.
///
/// It follows the `Transform`s between it and its body, and their scale. A round shape that is stretched unevenly
/// becomes a convex hull. Sizes are in metres, and an axis lies along y.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[component(summary_tick)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub enum Collider {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// Its full edge lengths.
        size: Vec3,
    },
    /// A capsule.
    Capsule {
        /// Its radius.
        radius: f32,
        /// The distance between the centres of its ends.
        length: f32,
    },
    /// A cylinder.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Its full height.
        height: f32,
    },
    /// A cone, whose origin is halfway up.
    Cone {
        /// The radius of its base.
        radius: f32,
        /// Its full height.
        height: f32,
    },
    /// Any geometries of Talus's, from [`Collider::from_geometries`].
    Parts(ColliderParts),
}

/// The geometries of a [`Collider::Parts`]. Its clones share them, on the GPU too.
#[derive(Reflect, Clone, Debug, serde::Serialize, serde::Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColliderParts(pub(crate) Arc<[Geometry]>);

impl PartialEq for ColliderParts {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Collider {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A box with these full edge lengths.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::Cuboid { size: Vec3::new(x, y, z) }
    }

    /// A capsule whose ends have their centres `length` apart.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::Capsule { radius, length }
    }

    /// A cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::Cylinder { radius, height }
    }

    /// A cone.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::Cone { radius, height }
    }

    /// A collider of one or more geometries, such as a height field or some convex hulls.
    pub fn from_geometries(geometries: impl IntoIterator<Item = Geometry>) -> Self {
        Self::Parts(ColliderParts(geometries.into_iter().collect()))
    }

    /// The collider's geometries, unscaled.
    pub(crate) fn geometries(&self) -> Vec<Geometry> {
        vec![match *self {
            Self::Sphere { radius } => Geometry::sphere(radius),
            Self::Cuboid { size } => Geometry::cuboid(size),
            Self::Capsule { radius, length } => {
                Geometry::capsule(Vec3::NEG_Y * 0.5 * length, Vec3::Y * 0.5 * length, radius)
            }
            Self::Cylinder { radius, height } => Geometry::cylinder(radius, height),
            Self::Cone { radius, height } => Geometry::cone(radius, height),
            Self::Parts(ref parts) => return parts.0.to_vec(),
        }]
    }

    /// The collider stretched along its axes, if that leaves it of the same kind.
    pub(crate) fn scaled(&self, scale: Vec3) -> Option<Self> {
        let Vec3 { x, y, z } = scale.abs();
        match *self {
            Self::Cuboid { size } => Some(Self::Cuboid { size: size * scale.abs() }),
            Self::Sphere { radius } if x == y && x == z => Some(Self::sphere(radius * x)),
            Self::Capsule { radius, length } if x == y && x == z => Some(Self::capsule(radius * x, length * x)),
            Self::Cylinder { radius, height } if x == z => Some(Self::cylinder(radius * x, height * y)),
            Self::Cone { radius, height } if x == z && scale.y > 0.0 => Some(Self::cone(radius * x, height * y)),
            _ => None,
        }
    }
}
