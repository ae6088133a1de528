//! Which dynamic bodies each joint connects, and by how many rows. That is all that the plan of the mechanisms needs.

use crate::base::copy_on_write::Pages;

/// A joint, as far as it can be part of a mechanism.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edge {
    /// The slots of bodies a and b, unless they are not dynamic.
    pub bodies: [Option<u32>; 2],
    /// The joint's equality rows and axes. An empty slot, a gear and a soft joint have none.
    pub rows: u32,
}

/// An edge for each joint slot. A clone is cheap, so each tick can keep the graph that it began with.
#[derive(Clone, Default)]
pub struct JointGraph(Pages<Edge>);

impl JointGraph {
    pub fn set(&mut self, slot: u32, edge: Edge) {
        // The test avoids copying a page that a tick shares.
        if self.0.get(slot as usize) != Some(&edge) {
            self.0.set(slot as usize, edge, Edge::default());
        }
    }

    pub fn set_rows(&mut self, slot: u32, rows: u32) {
        self.set(slot, Edge { rows, ..self.0[slot as usize] });
    }

    /// Lists the slots of the joints that can be part of a mechanism, in order, each with its edge.
    pub fn edges(&self) -> impl Iterator<Item = (u32, Edge)> {
        let is_usable = |edge: &Edge| edge.rows > 0 && edge.bodies != [None, None];
        (0..).zip(self.0.iter().copied()).filter(move |(_, edge)| is_usable(edge))
    }

    /// Whether neither graph has changed since one was cloned from the other.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        self.0.unshared_with(&other.0).next().is_none()
    }
}
