//! The character controller's queries. Its capsule often starts in contact, so the cast here ignores a surface that it
//! slides along or leaves.

use glam::DVec3;
use parry3d::bounding_volume::BoundingVolume;

use super::solid::Solid;
use super::{Queries, QueryFilter};
use crate::model::bounds_of;
use crate::model::event::ShapeInfo;
use crate::shape::{Convex, Gap, Impact};

/// A move slides along a surface, and does not hit it, if the sine of its angle into the surface is at most this.
const GRAZING: f64 = 2e-3;

impl<'a> Queries<'a> {
    pub(super) fn near(
        &self,
        convex: &Convex,
        margin: f64,
        filter: QueryFilter<'_>,
    ) -> impl Iterator<Item = (u32, Solid<'a>)> {
        let bounds = bounds_of(convex, margin as f32);
        let slots = self.index.bvh().leaves(move |node| node.aabb().intersects(&bounds));
        slots.filter_map(move |slot| Some((slot, self.solid(slot, &filter)?)))
    }

    /// Returns each shape that `convex` touches or overlaps, with the gap from it. For a mesh or a height field that is
    /// the gap from the deepest of the triangles that would push `convex` out.
    pub(crate) fn gaps(&self, convex: &Convex, filter: QueryFilter<'_>) -> impl Iterator<Item = (ShapeInfo, Gap)> {
        self.near(convex, 0.0, filter).filter_map(|(slot, solid)| {
            let gap = match solid {
                Solid::Concave(concave) => concave.gap_to_front(convex),
                Solid::Convex(_) => solid.gap_to(convex, 0.0),
            };
            Some((self.model.shape_info(slot), gap?))
        })
    }

    /// The first thing that a rounded convex runs into, as opposed to along or away from. `blocks` is given a shape,
    /// the normal where it is met, and the gap to it before the move. It returns false to pass through.
    pub(crate) fn obstruction(
        &self,
        moving: &Convex,
        shift: DVec3,
        filter: QueryFilter<'_>,
        blocks: impl Fn(ShapeInfo, DVec3, f64) -> bool,
    ) -> Option<(ShapeInfo, Impact)> {
        let direction = shift.try_normalize()?;
        let reach = shift.length();
        let hits = self.near(moving, reach, filter).filter_map(|(slot, solid)| {
            let measure = |piece: &Convex| {
                let start = piece.gap_to(moving, DVec3::ZERO);
                let mut impact = piece.cast(moving, direction, reach)?;
                // A cast that starts in contact reports only the reverse of its direction, so the gap's normal is used.
                // If the cores overlap there is none, and the piece does not block.
                if impact.distance == 0.0 {
                    impact.normal = start.normal?;
                }
                let is_hit = impact.normal.dot(direction) < -GRAZING;
                (is_hit && blocks(self.model.shape_info(slot), impact.normal, start.distance)).then_some(impact)
            };
            let impact = match solid {
                Solid::Convex(convex) => measure(convex),
                Solid::Concave(concave) => concave.cast_with(moving, direction, reach, measure),
            };
            Some((slot, impact?))
        });
        let (slot, impact) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(a.0.cmp(&b.0)))?;
        Some((self.model.triangle_in(slot, self.model.next_tick(), impact.triangle), impact))
    }
}
