//! The shapes of a world, the list of each body's shapes, and the shapes that the next tick has to upload.
//!
//! A body's list is linked through the shapes' records, as in Box2D. So a shape leaves the list in constant time, and
//! the others keep the order in which they were added. That order matters, because their masses are summed in it.

use std::collections::BTreeMap;
use std::ops::Deref;

use glam::Vec3;

use super::CountChange;
use super::pending_shapes::PendingShapes;
use crate::base::arena::{Arena, StoredArena};
use crate::base::copy_on_write::Pages;
use crate::base::error::Result;
use crate::base::id::{ShapeId, new_version};
use crate::model::Shape;
use crate::schema::{NONE, ProxyFlags, ShapeKind};
use crate::shape::CookedShape;

#[derive(Clone)]
pub struct ShapeRecord {
    /// The slot of the body that the shape belongs to.
    pub body: u32,
    pub shape: Shape,
    links: Links,
}

/// The slots of a shape's neighbours in its body's list, or `NONE` at an end of the list.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Links {
    previous: u32,
    next: u32,
}

impl Links {
    const UNLINKED: Self = Self { previous: NONE, next: NONE };
}

/// The ends of a body's list of shapes. Both are `NONE` if the list is empty.
#[derive(Clone, Copy)]
struct ShapeList {
    first: u32,
    last: u32,
    length: u32,
}

impl ShapeList {
    const EMPTY: Self = Self { first: NONE, last: NONE, length: 0 };

    fn slots(self, arena: &Arena<ShapeId, ShapeRecord>) -> impl ExactSizeIterator<Item = u32> + Clone {
        let mut next = self.first;
        (0..self.length).map(move |_| {
            let slot = next;
            next = arena[slot].links.next;
            slot
        })
    }
}

/// How many shapes use each feature that needs kernels or buffers of its own.
#[derive(Clone, Default)]
pub struct ShapeCounts {
    pub by_kind: [u32; ShapeKind::ALL.len()],
    pub sensors: u32,
    pub tires: u32,
    pub with_restitution: u32,
    /// The shapes that have rolling resistance, a surface velocity or a contact spring.
    pub with_extras: u32,
    /// The shapes that raise begin and end events: sensors, and shapes with contact events.
    pub with_touch_events: u32,
    pub with_hit_events: u32,
    /// The sum of `floor(log2(outer radius))` over the convex shapes, from which the cell size of the tree's sort keys
    /// is chosen. Concave shapes are left out, because their size says nothing of the bodies on them, and an edit can
    /// change it.
    pub log_size_sum: i64,
}

/// What a shape's surface needs of the solver beyond friction.
pub struct Surface {
    pub has_restitution: bool,
    /// Whether it has rolling resistance, a surface velocity or a contact spring.
    pub has_extras: bool,
}

impl Surface {
    pub fn of(shape: &Shape, cooked: &CookedShape) -> Self {
        // The triangles of a concave shape can have materials of their own.
        let greatest = cooked.concave.as_ref().map_or(Vec3::ZERO, |concave| concave.greatest_material());
        let [_, triangle_restitution, triangle_rolling_resistance] = greatest.to_array();
        let has_rolling_resistance = shape.material.rolling_resistance.max(triangle_rolling_resistance) > 0.0;
        Self {
            has_restitution: shape.material.restitution.max(triangle_restitution) > 0.0,
            has_extras: has_rolling_resistance
                || shape.surface_velocity != Vec3::ZERO
                || shape.tire.is_some()
                || shape.material.contact_spring.is_some(),
        }
    }
}

impl ShapeCounts {
    fn count(&mut self, shape: &Shape, cooked: &CookedShape, change: CountChange) {
        let Surface { has_restitution, has_extras } = Surface::of(shape, cooked);
        change.apply(&mut self.by_kind[cooked.kind as usize], true);
        change.apply(&mut self.sensors, shape.is_sensor);
        change.apply(&mut self.tires, shape.tire.is_some());
        change.apply(&mut self.with_restitution, has_restitution);
        change.apply(&mut self.with_extras, has_extras);
        change.apply(&mut self.with_touch_events, shape.is_sensor || shape.has_contact_events);
        change.apply(&mut self.with_hit_events, shape.hit_speed.is_some());
        if cooked.concave.is_none() {
            let log_size = cooked.outer_radius().log2().floor() as i64;
            match change {
                CountChange::Add => self.log_size_sum += log_size,
                CountChange::Remove => self.log_size_sum -= log_size,
            }
        }
    }
}

#[derive(Clone)]
pub struct Shapes {
    arena: Arena<ShapeId, ShapeRecord>,
    /// Each body's list, indexed by the body's slot. A body beyond the end has no shapes.
    lists: Pages<ShapeList>,
    /// These counts always match the records in the arena.
    counts: ShapeCounts,
    /// The slots that the next tick uploads, each with the flags that its proxy is to get.
    pending: PendingShapes,
    /// How many times a shape of a moving body has been teleported since the last tick.
    teleports: u32,
    /// A number that changes whenever a tick uploads a shape.
    version: u64,
}

impl Deref for Shapes {
    type Target = Arena<ShapeId, ShapeRecord>;

    fn deref(&self) -> &Self::Target {
        &self.arena
    }
}

impl Shapes {
    pub fn new(tag: u16, worlds: u32) -> Self {
        Self {
            arena: Arena::with_worlds(tag, worlds),
            lists: Pages::default(),
            counts: ShapeCounts::default(),
            pending: PendingShapes::default(),
            teleports: 0,
            version: new_version(),
        }
    }

    pub fn counts(&self) -> &ShapeCounts {
        &self.counts
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// The slots of a body's shapes, in the order in which they were added.
    pub fn of_body(&self, body: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.list_of(body).slots(&self.arena)
    }

    pub fn first_of(&self, body: u32) -> Option<u32> {
        self.of_body(body).next()
    }

    fn list_of(&self, body: u32) -> ShapeList {
        self.lists.get(body as usize).copied().unwrap_or(ShapeList::EMPTY)
    }

    /// Adds a shape at the end of its body's list. `cooked` is the shape's geometry, here and in the methods below.
    pub fn add(&mut self, world: u32, body: u32, shape: Shape, cooked: &CookedShape) -> ShapeId {
        let list = self.list_of(body);
        self.counts.count(&shape, cooked, CountChange::Add);
        let links = Links { previous: list.last, next: NONE };
        let id = self.arena.insert_in(world, ShapeRecord { body, shape, links });
        self.append(id.index(), body, list);
        id
    }

    /// Gives a shape that has no body yet to `body`, and counts it.
    pub fn attach(&mut self, slot: u32, body: u32, cooked: &CookedShape) {
        let list = self.list_of(body);
        let record = &mut self.arena[slot];
        record.body = body;
        record.links = Links { previous: list.last, next: NONE };
        self.counts.count(&record.shape, cooked, CountChange::Add);
        self.append(slot, body, list);
    }

    /// Makes a shape the last in its body's `list`. The shape's own links must have been set.
    fn append(&mut self, slot: u32, body: u32, mut list: ShapeList) {
        match list.last {
            NONE => list.first = slot,
            last => self.arena[last].links.next = slot,
        }
        list.last = slot;
        list.length += 1;
        self.lists.set(body as usize, list, ShapeList::EMPTY);
    }

    pub fn remove(&mut self, slot: u32, cooked: &CookedShape) {
        let ShapeRecord { body, shape, links: Links { previous, next } } = self.arena.remove(slot);
        self.counts.count(&shape, cooked, CountChange::Remove);
        let list = &mut self.lists[body as usize];
        match previous {
            NONE => list.first = next,
            _ => self.arena[previous].links.next = next,
        }
        match next {
            NONE => list.last = previous,
            _ => self.arena[next].links.previous = previous,
        }
        list.length -= 1;
    }

    pub fn replace(&mut self, slot: u32, old_cooked: &CookedShape, shape: Shape, cooked: &CookedShape) {
        let old = std::mem::replace(&mut self.arena[slot].shape, shape);
        self.counts.count(&old, old_cooked, CountChange::Remove);
        self.counts.count(&shape, cooked, CountChange::Add);
    }

    /// Sets the user's two numbers. The GPU never sees them, so nothing is uploaded.
    pub fn set_labels(&mut self, slot: u32, material_tag: u32, user_data: u64) {
        let shape = &mut self.arena[slot].shape;
        shape.material_tag = material_tag;
        shape.user_data = user_data;
    }

    /// Has the next tick upload a slot, which may be empty, and add `flags` to its proxy.
    pub fn queue_upload(&mut self, slot: u32, flags: ProxyFlags) {
        self.pending.add(slot, flags);
    }

    /// Does as `queue_upload` for each of a body's shapes.
    pub fn queue_uploads_of(&mut self, body: u32, flags: ProxyFlags) {
        for slot in self.list_of(body).slots(&self.arena) {
            self.pending.add(slot, flags);
        }
    }

    /// The slots that the next tick uploads, each with the flags for its proxy.
    pub fn pending(&self) -> impl Iterator<Item = (u32, ProxyFlags)> {
        self.pending.iter()
    }

    /// Whether the next tick gives a slot a fresh proxy, which ends all the pairs that the slot has.
    pub fn is_fresh(&self, slot: u32) -> bool {
        self.pending.get(slot).is_some_and(|flags| flags.contains(ProxyFlags::FRESH))
    }

    /// Counts the teleport of a moving body, whose shapes need no upload.
    pub fn count_teleport(&mut self, body: u32) {
        self.teleports = self.teleports.saturating_add(self.list_of(body).length);
    }

    /// An upper bound on the number of shapes that the next tick puts far from where they were.
    pub fn displaced_count(&self) -> u32 {
        let uploaded = self.pending.iter().filter(|&(slot, _)| self.arena.get(slot).is_some()).count() as u32;
        uploaded.saturating_add(self.teleports)
    }

    pub fn mark_sent(&mut self) {
        if !self.pending.is_empty() {
            self.version = new_version();
        }
        self.pending = PendingShapes::default();
        self.teleports = 0;
    }

    /// Fills this part, which must be empty, from a snapshot. Each shape's body is `NONE` until it is attached.
    pub fn restore(&mut self, stored: &StoredArena<Shape>) -> Result<()> {
        self.arena.restore(stored, |&shape| Ok(ShapeRecord { body: NONE, shape, links: Links::UNLINKED }))
    }

    /// Replaces the pending uploads with those of a snapshot.
    pub fn restore_pending(&mut self, pending: BTreeMap<u32, ProxyFlags>) {
        self.pending = pending.into();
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
