//! A body's shapes, in the order in which they were added.
//!
//! The list is linked through the shapes' records, as in Box2D. So a shape leaves it in constant time, and the order
//! of the others, which the sum of their masses depends on, is kept.

use super::Model;
use super::shapes::ShapeRecord;
use crate::base::arena::Arena;
use crate::base::id::ShapeId;
use crate::schema::NONE;

/// The slots at its ends, which are `NONE` if it is empty.
#[derive(Clone, Copy)]
pub struct ShapeList {
    first: u32,
    last: u32,
    length: u32,
}

/// The slots of a shape's neighbours in its body's list, or `NONE` at an end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Links {
    previous: u32,
    next: u32,
}

impl Links {
    pub const UNLINKED: Self = Self { previous: NONE, next: NONE };
}

impl ShapeList {
    pub const EMPTY: Self = Self { first: NONE, last: NONE, length: 0 };

    pub fn len(self) -> usize {
        self.length as usize
    }

    /// The slots of its shapes.
    pub fn iter(mut self, shapes: &Arena<ShapeId, ShapeRecord>) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.length).map(move |_| self.pop_front(shapes).expect("the list is as long as it says"))
    }

    /// Moves this copy of a list on by one shape. Unlike `iter` it leaves the model free to change between shapes.
    pub fn pop_front(&mut self, shapes: &Arena<ShapeId, ShapeRecord>) -> Option<u32> {
        self.length = self.length.checked_sub(1)?;
        let slot = self.first;
        self.first = shapes[slot].links.next;
        Some(slot)
    }
}

impl Model {
    /// The slots of a body's shapes.
    pub fn shapes_of(&self, body: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.bodies[body].shapes.iter(&self.shapes)
    }

    /// Appends a shape to its body's list.
    pub fn link_shape(&mut self, slot: u32) {
        let list = &mut self.bodies[self.shapes[slot].body].shapes;
        self.shapes[slot].links = Links { previous: list.last, next: NONE };
        match list.last {
            NONE => list.first = slot,
            last => self.shapes[last].links.next = slot,
        }
        list.last = slot;
        list.length += 1;
    }

    pub(super) fn unlink_shape(&mut self, slot: u32) {
        let Links { previous, next } = self.shapes[slot].links;
        let list = &mut self.bodies[self.shapes[slot].body].shapes;
        match previous {
            NONE => list.first = next,
            _ => self.shapes[previous].links.next = next,
        }
        match next {
            NONE => list.last = previous,
            _ => self.shapes[next].links.previous = previous,
        }
        list.length -= 1;
    }
}

#[cfg(test)]
mod tests {
    use crate::model::config::WorldConfig;
    use crate::model::{Body, Shape};
    use crate::shape::Geometry;
    use crate::testing;

    #[test]
    fn a_removal_changes_only_the_shapes_neighbors() {
        let mut world = testing::world(WorldConfig::default());
        let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5)).unwrap());
        let body = world.add_body(Body::fixed()).unwrap();
        let ids = world.add_shapes((0..1000).map(|_| (body, ball))).unwrap();
        let before = world.model.shapes.clone();
        world.remove_shape(ids[500]).unwrap();
        let changed = world.model.shapes.iter().filter(|&(slot, record)| record.links != before[slot].links);
        assert!(changed.map(|(slot, _)| slot).eq([499, 501]));
    }
}
