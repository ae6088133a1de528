//! The host's tree of shapes, for queries. It is built by the first query, and from then on each query
//! first catches it up on the shapes that have changed.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::{MirrorStatus, Model};
use crate::base::math::Pose;
use crate::shape::{Convex, PlacedConcave};

pub struct Entry {
    /// For a level, its box.
    pub convex: Convex,
    pub is_concave: bool,
    pub body: u32,
    pub category: u32,
    pub is_sensor: bool,
}

#[derive(Default)]
pub struct Index {
    pub tree: Bvh,
    /// By the shape's slot.
    pub entries: Vec<Option<Entry>>,
    /// Slots, each once, and which those are.
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    /// Leaves moved since the tree was built, which wear it out.
    wear: usize,
}

/// Holds the index in one place or the other. A change takes it out of `current`, so reading that needs no lock.
#[derive(Default)]
pub struct IndexCell {
    current: OnceLock<Index>,
    stale: Mutex<Option<Index>>,
}

impl IndexCell {
    /// None if no query has been made.
    fn for_change(&mut self) -> Option<&mut Index> {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = self.current.take() {
            *stale = Some(index);
        }
        stale.as_mut()
    }
}

/// A box that holds the solid despite the rounding of a far position.
pub fn bounds_of(convex: &Convex, margin: f32) -> Aabb {
    let center = convex.pose.position.as_vec3();
    let half = glam::Mat3::from_quat(convex.pose.rotation).abs() * convex.extent + convex.radius + margin;
    let half: Vec3 = half + 4.0 * f32::EPSILON * (center.abs() + half);
    Aabb::new((center - half).to_array().into(), (center + half).to_array().into())
}

impl Index {
    fn touch(&mut self, slot: u32) {
        self.is_changed.resize(self.is_changed.len().max(slot as usize + 1), false);
        if !std::mem::replace(&mut self.is_changed[slot as usize], true) {
            self.changed.push(slot);
        }
    }

    fn catch_up(&mut self, model: &Model) {
        self.entries.resize_with(self.is_changed.len().max(model.shapes.slot_count() as usize), || None);
        self.wear += self.changed.len();
        // Building anew is cheaper than moving most of the leaves, and gives a better tree.
        let rebuilds = 4 * self.changed.len() > model.shapes.len() || self.wear > 16 * model.shapes.len();
        for slot in std::mem::take(&mut self.changed) {
            self.is_changed[slot as usize] = false;
            let entry = model.index_entry(slot);
            if !rebuilds {
                self.entries[slot as usize].iter().for_each(|_| self.tree.remove(slot));
                entry.iter().for_each(|entry| self.tree.insert(bounds_of(&entry.convex, 0.0), slot));
            }
            self.entries[slot as usize] = entry;
        }
        if rebuilds {
            let leaf = |(slot, entry): (usize, &Option<Entry>)| Some((slot, bounds_of(&entry.as_ref()?.convex, 0.0)));
            let mut leaves: Vec<_> = self.entries.iter().enumerate().filter_map(leaf).collect();
            // parry 0.31 takes the ids of only one or two leaves to be 0 and 1.
            let few = if leaves.len() <= 2 { std::mem::take(&mut leaves) } else { Vec::new() };
            (self.tree, self.wear) = (Bvh::from_iter(BvhBuildStrategy::Binned, leaves), 0);
            few.into_iter().for_each(|(slot, bounds)| self.tree.insert(bounds, slot as u32));
        }
    }
}

impl Model {
    pub fn index(&self) -> &Index {
        self.index.current.get_or_init(|| {
            let stale = self.index.stale.lock().unwrap_or_else(PoisonError::into_inner).take();
            let mut index = stale.unwrap_or_else(|| {
                let mut index = Index::default();
                self.shapes.iter().for_each(|(slot, _)| index.touch(slot));
                index
            });
            index.catch_up(self);
            index
        })
    }

    pub(super) fn touch_shape(&mut self, slot: u32) {
        if let Some(index) = self.index.for_change() {
            index.touch(slot);
        }
    }

    pub(super) fn touch_shapes_of(&mut self, body: u32) {
        if let Some(index) = self.index.for_change()
            && let Some(record) = self.bodies.get(body)
        {
            record.shapes.iter(&self.shapes).for_each(|slot| index.touch(slot));
        }
    }

    /// That of its geometry's frame, by the mirror.
    fn pose_of_shape(&self, slot: u32) -> Pose {
        let (body, shape) = (self.mirror.bodies[self.shapes[slot].body as usize].pose, &self.shapes[slot].shape);
        Pose::new(body.transform_point(shape.position), body.rotation * shape.rotation)
    }

    pub fn placed_concave(&self, slot: u32) -> Option<PlacedConcave<'_>> {
        let shape = &self.shapes[slot].shape;
        Some(PlacedConcave {
            concave: self.cooked_of(shape).concave.as_ref()?,
            pose: self.pose_of_shape(slot),
            scale: shape.scale,
        })
    }

    /// None for a shape that queries do not see.
    fn index_entry(&self, slot: u32) -> Option<Entry> {
        let record = self.shapes.get(slot).filter(|record| self.bodies[record.body].is_enabled)?;
        let (body, shape) = (&self.mirror.bodies[record.body as usize], &record.shape);
        let (cooked, pose) = (self.cooked_of(shape), self.pose_of_shape(slot));
        let (center, extent) = self.box_of(shape);
        let around = || Convex::cuboid(Pose::new(body.pose.transform_point(center), pose.rotation), extent * 1.000_01);
        (body.sight == MirrorStatus::Current).then(|| Entry {
            convex: if cooked.concave.is_some() { around() } else { Convex::new(cooked, pose) },
            is_concave: cooked.concave.is_some(),
            body: record.body,
            category: shape.category,
            is_sensor: shape.is_sensor,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::model::config::WorldConfig;
    use crate::model::{Body, Shape};
    use crate::shape::Geometry;
    use crate::testing;

    #[test]
    fn there_is_no_tree_until_a_query_and_then_only_what_moved_is_touched() {
        let mut world = testing::world(WorldConfig::default());
        let ball = Shape::new(world.add_geometry(Geometry::sphere(0.5)).unwrap());
        world.add_bodies((0..100).map(|i| Body::fixed().at([f64::from(2 * i), 0.0, 0.0]).with(ball))).unwrap();
        world.add_body(Body::dynamic().at([0.0, 9.0, 0.0]).with(ball)).unwrap();
        crate::testing::step(&mut world);
        assert!(world.model.index.for_change().is_none());

        let _ = world.queries();
        crate::testing::step(&mut world);
        assert_eq!(world.model.index.for_change().unwrap().changed, [100]);
        assert_eq!(world.model.index().wear, 1);
    }
}
