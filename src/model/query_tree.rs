//! The host's bounding volume hierarchy over the mirrored shapes, for queries.
//!
//! The first query builds the tree, so a world that makes no queries pays nothing. From then on edits and reports only
//! note which shapes have changed, and the next query brings the tree up to date.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::parts::shapes::Shapes;
use super::slot_set::SlotSet;
use super::{MirrorStatus, Model};
use crate::base::math::Pose;
use crate::shape::{Convex, PlacedConcave};

/// If more than one shape in this many has changed, building anew is cheaper than moving leaves.
const REBUILD_ONE_IN: usize = 4;
/// Moving leaves makes a tree worse, so it is built anew after this many moves for each shape.
const MAX_MOVES_PER_SHAPE: usize = 16;
/// The factor that grows a concave shape's box, so that rounding leaves no triangle outside it.
const CONCAVE_BOX_SCALE: f32 = 1.000_01;

/// A shape that queries can see.
pub struct Entry {
    /// The shape itself in world space, or for a concave shape the box around it.
    pub convex: Convex,
    pub is_concave: bool,
    pub body: u32,
    pub category: u32,
    pub is_sensor: bool,
}

#[derive(Default)]
pub struct QueryTree {
    /// The id of each leaf is the slot of its shape.
    tree: Bvh,
    /// The entry of each shape, indexed by its slot.
    entries: Vec<Option<Entry>>,
    /// The slots whose entries are out of date.
    changed: SlotSet,
    /// How many leaves have been moved since the tree was built.
    moves: usize,
}

impl QueryTree {
    pub fn bvh(&self) -> &Bvh {
        &self.tree
    }

    pub fn entries(&self) -> &[Option<Entry>] {
        &self.entries
    }

    fn update(&mut self, model: &Model) {
        // A piece has moved if its carrier has. The pieces of a body that collides as its outline have no entries.
        let mut changed = self.changed.take();
        let bodies = changed.iter().filter_map(|&slot| Some(model.shapes.get(slot)?.body));
        let carriers = bodies.filter(|&body| !(model.is_whole(body) && model.has_live_shapes(body)));
        let carried = model.carried_by(carriers);
        if !carried.is_empty() {
            changed.extend(carried.into_iter().filter_map(|piece| model.shapes.first_of(piece)));
            changed.sort_unstable();
            changed.dedup();
        }
        // After a rollback, a slot that has changed may lie beyond those that the model now has.
        let slot_count = changed.iter().map(|slot| slot + 1).fold(model.shapes.slot_count(), u32::max) as usize;
        if slot_count > self.entries.len() {
            self.entries.resize_with(slot_count, || None);
        }
        self.moves += changed.len();
        let shape_count = model.shapes.len();
        let rebuilds = REBUILD_ONE_IN * changed.len() > shape_count || self.moves > MAX_MOVES_PER_SHAPE * shape_count;
        for slot in changed {
            let entry = model.query_entry(slot);
            if !rebuilds {
                if self.entries[slot as usize].is_some() {
                    self.tree.remove(slot);
                }
                if let Some(entry) = &entry {
                    self.tree.insert(bounds_of(&entry.convex, 0.0), slot);
                }
            }
            self.entries[slot as usize] = entry;
        }
        if rebuilds {
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        let mut leaves = Vec::new();
        for (slot, entry) in self.entries.iter().enumerate() {
            if let Some(entry) = entry {
                leaves.push((slot, bounds_of(&entry.convex, 0.0)));
            }
        }
        // When parry 0.31 builds a tree of only one or two leaves, it takes their ids to be 0 and 1.
        let inserted_singly = if leaves.len() <= 2 { std::mem::take(&mut leaves) } else { Vec::new() };
        self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        for (slot, bounds) in inserted_singly {
            self.tree.insert(bounds, slot as u32);
        }
        self.moves = 0;
    }
}

/// Holds the tree, once there is one, in one of two places. A change moves it from `current` to `stale`, and a query
/// moves it back. So queries can share a `&Model`, and need no lock while the tree is up to date.
#[derive(Default)]
pub struct LazyQueryTree {
    current: OnceLock<QueryTree>,
    stale: Mutex<Option<QueryTree>>,
}

impl LazyQueryTree {
    /// Marks the tree as stale and returns it, or returns `None` if no query has been made.
    fn for_change(&mut self) -> Option<&mut QueryTree> {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = self.current.take() {
            *stale = Some(tree);
        }
        stale.as_mut()
    }

    pub fn invalidate_shape(&mut self, slot: u32) {
        if let Some(tree) = self.for_change() {
            tree.changed.insert(slot);
        }
    }

    /// Invalidates each of a body's shapes.
    pub fn invalidate_body(&mut self, shapes: &Shapes, body: u32) {
        if let Some(tree) = self.for_change() {
            for slot in shapes.of_body(body) {
                tree.changed.insert(slot);
            }
        }
    }

    fn get(&self, model: &Model) -> &QueryTree {
        self.current.get_or_init(|| {
            let stale = self.stale.lock().unwrap_or_else(PoisonError::into_inner).take();
            let mut tree = stale.unwrap_or_else(|| {
                let mut tree = QueryTree::default();
                for (slot, _) in model.shapes.iter() {
                    tree.changed.insert(slot);
                }
                tree
            });
            tree.update(model);
            tree
        })
    }
}

/// An axis-aligned box that holds a solid grown by `margin`, even after a distant position is rounded to `f32`.
pub fn bounds_of(convex: &Convex, margin: f32) -> Aabb {
    let center = convex.pose.position.as_vec3();
    let half = glam::Mat3::from_quat(convex.pose.rotation).abs() * convex.extent + convex.radius + margin;
    let half: Vec3 = half + 4.0 * f32::EPSILON * (center.abs() + half);
    Aabb::new((center - half).to_array().into(), (center + half).to_array().into())
}

impl Model {
    /// The tree, brought up to date.
    pub fn query_tree(&self) -> &QueryTree {
        self.query_tree.get(self)
    }

    /// The pose of a shape's geometry in world space, according to the mirror.
    fn pose_of_shape(&self, slot: u32) -> Pose {
        let record = &self.shapes[slot];
        let body_pose = self.mirrored(record.body).pose;
        Pose::new(body_pose.transform_point(record.shape.position), body_pose.rotation * record.shape.rotation)
    }

    /// A concave shape in world space, or `None` if the shape is convex.
    pub fn placed_concave(&self, slot: u32) -> Option<PlacedConcave<'_>> {
        let shape = &self.shapes[slot].shape;
        let concave = self.cooked_of(shape).concave.as_ref()?;
        Some(PlacedConcave { concave, pose: self.pose_of_shape(slot), scale: shape.scale })
    }

    /// Returns `None` for an empty slot, and for a shape whose body is disabled or not mirrored.
    fn query_entry(&self, slot: u32) -> Option<Entry> {
        let record = self.shapes.get(slot)?;
        let body = self.mirrored(record.body);
        if !self.bodies[record.body].is_enabled
            || body.status != MirrorStatus::Current
            || !self.has_live_shapes(record.body)
        {
            return None;
        }
        let shape = &record.shape;
        let cooked = self.cooked_of(shape);
        let pose = self.pose_of_shape(slot);
        let is_concave = cooked.concave.is_some();
        let convex = if is_concave {
            let (center, extent) = self.box_of(shape);
            Convex::cuboid(Pose::new(body.pose.transform_point(center), pose.rotation), extent * CONCAVE_BOX_SCALE)
        } else {
            Convex::new(cooked, pose)
        };
        Some(Entry { convex, is_concave, body: record.body, category: shape.category, is_sensor: shape.is_sensor })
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
        testing::step(&mut world);
        assert!(world.model.query_tree.for_change().is_none());

        let _ = world.queries();
        testing::step(&mut world);
        assert_eq!(world.model.query_tree.for_change().unwrap().changed.as_slice(), [100]);
        assert_eq!(world.model.query_tree().moves, 1);
    }
}
