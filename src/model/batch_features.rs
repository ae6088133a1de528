//! The features that a batch of worlds declares.

use std::fmt;
use std::ops::BitOr;

use crate::base::check;
use crate::base::error::{Error, Result};

/// The features that the worlds of a batch may use, for [`WorldConfig::batch_features`](crate::WorldConfig). Combine
/// them with `|`. What is not listed here is always allowed.
///
/// A kernel with a feature compiled out may round differently, and no world's bits may depend on what another world
/// holds. So a batch compiles in every feature that it may use, where a single world compiles in those that it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct BatchFeatures(u32);

impl BatchFeatures {
    /// No optional feature.
    pub const NONE: Self = Self(0);
    /// Cylinders and cones.
    pub const CURVED_SHAPES: Self = Self(1 << 0);
    /// Meshes and height fields.
    pub const CONCAVE_SHAPES: Self = Self(1 << 1);
    /// Restitution, rolling resistance, surface velocities and contact springs.
    pub const SURFACES: Self = Self(1 << 2);
    /// Every kind of joint but the general one. A spherical joint needs this only if it can break, or has a limit, a
    /// spring or a drive.
    pub const JOINT_EXTRAS: Self = Self(1 << 3);
    /// Sets of particles.
    pub const PARTICLES: Self = Self(1 << 4);
    /// A gravity of [one world's own](crate::World::set_gravity_in).
    pub const GRAVITIES: Self = Self(1 << 5);
    /// [General joints](crate::Joint::general).
    pub const GENERAL_JOINTS: Self = Self(1 << 6);
    /// Every feature, including any that a later release adds. This is the default.
    pub const ALL: Self = Self(u32::MAX);

    /// Each feature with the name that scenes, files and errors give it.
    pub(crate) const NAMED: [(&str, Self); 7] = [
        ("curved_shapes", Self::CURVED_SHAPES),
        ("concave_shapes", Self::CONCAVE_SHAPES),
        ("surfaces", Self::SURFACES),
        ("joint_extras", Self::JOINT_EXTRAS),
        ("particles", Self::PARTICLES),
        ("gravities", Self::GRAVITIES),
        ("general_joints", Self::GENERAL_JOINTS),
    ];

    /// Whether every feature of `other` is in the set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn is_all(&self) -> bool {
        *self == Self::ALL
    }

    fn names(self) -> Vec<&'static str> {
        Self::NAMED.into_iter().filter(|&(_, feature)| self.contains(feature)).map(|(name, _)| name).collect()
    }

    /// Refuses `what` if it `is_used` and its `feature` has not been declared.
    pub(crate) fn allow(self, feature: Self, what: &str, is_used: bool) -> Result<()> {
        if !is_used || self.contains(feature) {
            return Ok(());
        }
        let requirement = format!("a set with {feature:?} for {what}: declare that when the world is made");
        Err(check::invalid("batch_features", self, requirement))
    }
}

impl Default for BatchFeatures {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitOr for BatchFeatures {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for BatchFeatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_all() { write!(f, "all") } else { write!(f, "[{}]", self.names().join(", ")) }
    }
}

/// The name that stands for [`BatchFeatures::ALL`] in a file.
const ALL_NAME: &str = "all";

#[doc(hidden)]
impl From<BatchFeatures> for Vec<String> {
    fn from(features: BatchFeatures) -> Self {
        let names = if features.is_all() { vec![ALL_NAME] } else { features.names() };
        names.into_iter().map(String::from).collect()
    }
}

#[doc(hidden)]
impl TryFrom<Vec<String>> for BatchFeatures {
    type Error = Error;

    fn try_from(names: Vec<String>) -> Result<Self> {
        let mut features = Self::NONE;
        for name in names {
            let found = Self::NAMED.into_iter().chain([(ALL_NAME, Self::ALL)]).find(|(known, _)| *known == name);
            let (_, feature) = found.ok_or_else(|| check::invalid("a batch's feature", name, "one that is known"))?;
            features = features | feature;
        }
        Ok(features)
    }
}
