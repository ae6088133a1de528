//! A convex or a concave shape, placed in the world, so that a query on the host can test either in the same way.

use glam::DVec3;

use crate::shape::{Convex, Gap, Impact, PlacedConcave, SkinnedRay};

#[derive(Clone, Copy)]
pub enum Solid<'a> {
    Convex(&'a Convex),
    Concave(PlacedConcave<'a>),
}

impl Solid<'_> {
    pub fn cast_ray(self, ray: SkinnedRay) -> Option<Impact> {
        match self {
            Self::Convex(convex) => ray.cast_at(convex),
            Self::Concave(concave) => concave.cast_ray(ray),
        }
    }

    pub fn cast(self, moving: &Convex, direction: DVec3, reach: f64) -> Option<Impact> {
        match self {
            Self::Convex(convex) => convex.cast(moving, direction, reach),
            Self::Concave(concave) => concave.cast(moving, direction, reach),
        }
    }

    /// Returns the gap from this shape to `probe`, or `None` if the two are more than `reach` apart.
    pub fn gap_to(self, probe: &Convex, reach: f64) -> Option<Gap> {
        match self {
            Self::Convex(convex) => {
                Some(convex.gap_to(probe, DVec3::ZERO)).filter(|gap| gap.normal.is_none() || gap.distance <= reach)
            }
            Self::Concave(concave) => concave.gap_to(probe, reach),
        }
    }
}
