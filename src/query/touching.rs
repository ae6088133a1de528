//! The shapes that lie against one shape of the world.

use super::solid::Solid;
use super::{Queries, QueryFilter};
use crate::shape::Separation;

/// One place where a shape lies against another.
pub struct Neighbor {
    /// The slot of the other shape.
    pub slot: u32,
    /// The triangle, if either shape is concave.
    pub triangle: Option<u32>,
    /// The normal points out of the other shape.
    pub separation: Separation,
}

impl Queries<'_> {
    /// Finds the shapes that are within `reach` of the shape in `slot`, in the order of their slots. A shape that
    /// queries do not see has none, and two concave shapes never meet.
    pub(crate) fn neighbors(&self, slot: u32, reach: f64, filter: QueryFilter<'_>) -> Vec<Neighbor> {
        let Some(entry) = &self.index.entries()[slot as usize] else { return Vec::new() };
        let own = self.model.placed_concave(slot).map_or(Solid::Convex(&entry.convex), Solid::Concave);
        let mut neighbors = Vec::new();
        for (slot, other) in self.near(&entry.convex, reach, filter) {
            let mut add = |triangle, separation| neighbors.push(Neighbor { slot, triangle, separation });
            match (other, own) {
                (Solid::Convex(other), Solid::Convex(own)) => {
                    if let Some(separation) = other.separation(own, reach, None) {
                        add(None, separation);
                    }
                }
                (Solid::Concave(other), Solid::Convex(own)) => {
                    for (triangle, separation) in other.separations(own, reach) {
                        add(Some(triangle), separation);
                    }
                }
                (Solid::Convex(other), Solid::Concave(own)) => {
                    for (triangle, separation) in own.separations(other, reach) {
                        add(Some(triangle), Separation { normal: -separation.normal, ..separation });
                    }
                }
                (Solid::Concave(_), Solid::Concave(_)) => {}
            }
        }
        neighbors.sort_by_key(|neighbor| neighbor.slot);
        neighbors
    }
}
