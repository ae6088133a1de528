//! A level's tree. Its splits are fixed, so all there is to building it is the order of the leaves.

use std::collections::BTreeSet;

use glam::Vec3;

use super::ConcaveShape;

type Bounds = (Vec3, Vec3);

fn enclose(all: impl Iterator<Item = Bounds>) -> Bounds {
    all.fold((Vec3::MAX, Vec3::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Orders things by their centres, so that every aligned run of a power of two, down to `run`, is compact.
pub fn order(things: &mut [(Vec3, u32)], run: usize) {
    if things.len() <= run {
        return;
    }
    let (lower, upper) = enclose(things.iter().map(|&(center, _)| (center, center)));
    let (axis, split) = ((upper - lower).max_position(), things.len().next_power_of_two() / 2);
    things.select_nth_unstable_by(split, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (first, second) = things.split_at_mut(split);
    order(first, run);
    order(second, run);
}

impl ConcaveShape {
    fn width(&self, tier: u32) -> u32 {
        self.leaves.div_ceil(1 << (2 * tier))
    }

    pub(super) fn children(&self, tier: u32, index: u32) -> std::ops::Range<u32> {
        4 * index..(4 * index + 4).min(self.width(tier - 1))
    }

    pub(super) fn node_bounds(&self, tier: u32, index: u32) -> Bounds {
        let at = self.node_record(tier, index);
        (self.records[at].vector, self.records[at + 1].vector)
    }

    pub fn bounds(&self) -> Bounds {
        self.node_bounds(self.height, 0)
    }

    /// Holes count, so that filling one changes no box.
    fn fit(&mut self, tier: u32, index: u32, tick: u32) -> usize {
        let (lower, upper) = if tier == 0 {
            let corners = self.places_in(index).filter_map(|place| self.at(place)).flat_map(|(_, corners, _)| corners);
            enclose(corners.map(|corner| (corner, corner)))
        } else {
            enclose(self.children(tier, index).map(|child| self.node_bounds(tier - 1, child)))
        };
        let at = self.node_record(tier, index);
        self.records[at].vector = lower;
        self.records[at + 1] = super::records::record(upper, tick);
        at
    }

    pub(super) fn fit_all(&mut self) {
        for tier in 0..=self.height {
            for index in 0..self.width(tier) {
                self.fit(tier, index, 0);
            }
        }
    }

    /// Fits some leaves and the nodes over them, and adds their records to `changed`.
    pub(super) fn refit(&mut self, mut nodes: BTreeSet<u32>, tick: u32, changed: &mut Vec<usize>) {
        for tier in 0..=self.height {
            changed.extend(nodes.iter().map(|&index| self.fit(tier, index, tick)).flat_map(|at| [at, at + 1]));
            nodes = nodes.iter().map(|index| index / 4).collect();
        }
    }
}
