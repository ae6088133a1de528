//! A concave shape's bounding volume hierarchy, which is implicit and 4-ary, as shaders/geometry/tree.wgsl describes.
//! Its splits are fixed, so building it is only a matter of ordering the leaves and fitting the boxes.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec3;

use super::ConcaveShape;
use super::records::record;

/// The children of a node.
pub(super) const BRANCHING: u32 = 4;

/// The lower and the upper corner of a box.
type Bounds = (Vec3, Vec3);

fn enclose(boxes: impl Iterator<Item = Bounds>) -> Bounds {
    let mut lower = Vec3::MAX;
    let mut upper = Vec3::MIN;
    for (box_lower, box_upper) in boxes {
        lower = lower.min(box_lower);
        upper = upper.max(box_upper);
    }
    (lower, upper)
}

/// Orders items, each a centre and an index, so that every aligned run whose length is a power of two is compact, down
/// to runs of `leaf_size`. Each split is across the longest axis, and the index breaks ties.
pub fn order(items: &mut [(Vec3, u32)], leaf_size: usize) {
    if items.len() <= leaf_size {
        return;
    }
    let (lower, upper) = enclose(items.iter().map(|&(center, _)| (center, center)));
    let axis = (upper - lower).max_position();
    let split = items.len().next_power_of_two() / 2;
    items.select_nth_unstable_by(split, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (first, second) = items.split_at_mut(split);
    order(first, leaf_size);
    order(second, leaf_size);
}

impl ConcaveShape {
    fn node_count(&self, height: u32) -> u32 {
        self.leaf_count.div_ceil(BRANCHING.pow(height))
    }

    /// Returns the indices of a node's children, among the nodes of the height below.
    pub(super) fn children(&self, height: u32, index: u32) -> Range<u32> {
        let first = BRANCHING * index;
        first..(first + BRANCHING).min(self.node_count(height - 1))
    }

    pub(super) fn node_bounds(&self, height: u32, index: u32) -> Bounds {
        let first = self.node_record(height, index);
        (self.records[first].vector, self.records[first + 1].vector)
    }

    /// Returns the tick in which a leaf was last fitted.
    pub(super) fn leaf_tick(&self, leaf: u32) -> u32 {
        self.records[self.node_record(0, leaf) + 1].data
    }

    pub fn bounds(&self) -> Bounds {
        self.node_bounds(self.root_height, 0)
    }

    /// Fits a node's box, and marks the node as changed in `tick`. Holes count, so that filling one changes no box.
    fn fit(&mut self, height: u32, index: u32, tick: u32) {
        let (lower, upper) = if height == 0 {
            let triangles = self.places_in(index).filter_map(|place| self.triangle_at(place));
            enclose(triangles.flat_map(|triangle| triangle.corners).map(|corner| (corner, corner)))
        } else {
            enclose(self.children(height, index).map(|child| self.node_bounds(height - 1, child)))
        };
        let first = self.node_record(height, index);
        self.records[first].vector = lower;
        self.records[first + 1] = record(upper, tick);
    }

    pub(super) fn fit_all(&mut self) {
        for height in 0..=self.root_height {
            for index in 0..self.node_count(height) {
                self.fit(height, index, 0);
            }
        }
    }

    /// Fits some leaves and the nodes over them. Returns the records that this has changed.
    pub(super) fn refit(&mut self, leaves: BTreeSet<u32>, tick: u32) -> Vec<usize> {
        let mut changed = Vec::new();
        let mut nodes = leaves;
        for height in 0..=self.root_height {
            for &index in &nodes {
                self.fit(height, index, tick);
                let first = self.node_record(height, index);
                changed.extend([first, first + 1]);
            }
            nodes = nodes.iter().map(|index| index / BRANCHING).collect();
        }
        changed
    }
}
