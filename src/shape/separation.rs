//! The normal between two convex shapes that touch, even if their cores overlap.
//!
//! Resting shapes overlap a little, and GJK then has no direction to give. So the second shape is moved along a guessed
//! normal until it is clear of the first, and GJK's direction there is the next guess. No guess has a deeper overlap
//! than the one before it, so this ends at a local minimum of the depth. The first guess is the best of the shapes' own
//! axes and faces.

use glam::DVec3;

use super::Convex;

/// The most guesses after the first.
const REFINEMENTS: usize = 12;
/// How far apart the shapes are moved, as a fraction of the smaller one's size.
const CLEARANCE: f64 = 0.05;
/// A guess is final once the next one differs from it by less than this.
const NORMAL_TOLERANCE: f64 = 1e-6;

/// How two shapes lie against each other.
#[derive(Clone, Copy)]
pub struct Separation {
    /// The distance between the surfaces along the normal, which is negative if they overlap.
    pub distance: f64,
    /// The direction from the first shape to the second.
    pub normal: DVec3,
    /// A point of the first shape's surface that is nearest to the second, or deepest in it.
    pub point: DVec3,
}

impl Convex {
    /// Returns the separation from `other`, or `None` if the two are more than `reach` apart. If the cores overlap, the
    /// search starts from `guess`, if there is one.
    pub fn separation(&self, other: &Self, reach: f64, guess: Option<DVec3>) -> Option<Separation> {
        let gap = self.gap_to(other, DVec3::ZERO);
        if gap.distance > reach {
            return None;
        }
        let mut normal = gap.normal.or(guess).unwrap_or_else(|| self.shallowest_axis(other));
        let mut point = gap.point;
        let clearance = CLEARANCE * self.size().min(other.size());
        for _ in 0..REFINEMENTS {
            let apart = self.gap_to(other, normal * (clearance - self.distance_along(other, normal)));
            let Some(next) = apart.normal else { break };
            let is_final = next.distance(normal) < NORMAL_TOLERANCE;
            normal = next;
            point = apart.point;
            if is_final {
                break;
            }
        }
        Some(Separation { distance: self.distance_along(other, normal), normal, point })
    }

    /// Returns how far `other` lies beyond this shape along a unit direction.
    fn distance_along(&self, other: &Self, direction: DVec3) -> f64 {
        let between = other.pose.position - self.pose.position + other.support(-direction) - self.support(direction);
        between.dot(direction) - f64::from(self.radius) - f64::from(other.radius)
    }

    /// Lists the shape's own axes in both directions, and the normals of its hull's faces.
    fn outward_axes(&self) -> impl Iterator<Item = DVec3> {
        let axes = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let faces = self.hull.iter().flat_map(|hull| &hull.faces).map(|face| face.normal);
        axes.chain(faces).map(|axis| (self.rotation() * axis).normalize())
    }

    fn shallowest_axis(&self, other: &Self) -> DVec3 {
        let axes = self.outward_axes().chain(other.outward_axes().map(|axis| -axis));
        let measured = axes.map(|axis| (self.distance_along(other, axis), axis));
        measured.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec3::Y, |(_, axis)| axis)
    }
}
