//! The GPU's table of the shapes to draw, which follows a world's shapes with no work for those that stay the same.

use std::collections::BTreeMap;

use glam::Mat3;

use super::{DrawLists, MeshRule};
use crate::base::check;
use crate::base::error::Result;
use crate::model::{Model, ShapeWatch};
use crate::schema::DrawnShape;
use crate::world::World;

/// The host's side of the table.
#[derive(Default)]
pub struct ShapeTable {
    watch: ShapeWatch,
    /// The version of each concave geometry that is drawn, by its slot. An edit of heights changes such a one's box.
    concave_versions: BTreeMap<u32, u64>,
    /// The `mesh_plus_one` of each slot's record.
    meshes_plus_one: Vec<u32>,
    /// The number of shapes that have each mesh.
    shape_counts: Vec<u32>,
}

/// The new records of a run of slots.
pub struct Run {
    pub first_slot: u32,
    pub records: Vec<DrawnShape>,
}

impl ShapeTable {
    pub fn shape_counts(&self) -> &[u32] {
        &self.shape_counts
    }

    /// The records of the slots that may have changed since the last [`take_in`](Self::take_in).
    pub fn changes(&self, world: &World, rule: &MeshRule) -> Result<Vec<Run>> {
        let model = world.model();
        let mut slots = model.shapes_changed_since(&self.watch);
        for (&geometry, &version) in &self.concave_versions {
            if let Some(record) = model.geometries().get(geometry).filter(|record| record.version != version) {
                slots.extend(record.concave_users());
            }
        }
        slots.sort_unstable();
        slots.dedup();
        let mut runs = Vec::new();
        for run in slots.chunk_by(|slot, next| slot + 1 == *next) {
            let records = run.iter().map(|&slot| record_of(world, slot, rule)).collect::<Result<_>>()?;
            runs.push(Run { first_slot: run[0], records });
        }
        Ok(runs)
    }

    /// Notes that the runs have been uploaded.
    pub fn take_in(&mut self, model: &Model, runs: &[Run]) {
        if runs.is_empty() {
            return;
        }
        self.watch = model.watch_shapes();
        self.concave_versions.retain(|&geometry, _| model.geometries().get(geometry).is_some());
        for Run { first_slot, records } in runs {
            for (slot, record) in (*first_slot..).zip(records) {
                self.count(slot as usize, record.mesh_plus_one);
                if let Some(stored) = model.shapes().get(slot) {
                    let geometry = stored.shape.geometry.index();
                    let geometry_record = &model.geometries()[geometry];
                    if geometry_record.cooked.concave.is_some() {
                        self.concave_versions.insert(geometry, geometry_record.version);
                    }
                }
            }
        }
    }

    fn count(&mut self, slot: usize, mesh_plus_one: u32) {
        self.meshes_plus_one.resize(self.meshes_plus_one.len().max(slot + 1), 0);
        self.shape_counts.resize(self.shape_counts.len().max(mesh_plus_one as usize), 0);
        if let Some(old_mesh) = std::mem::replace(&mut self.meshes_plus_one[slot], mesh_plus_one).checked_sub(1) {
            self.shape_counts[old_mesh as usize] -= 1;
        }
        if let Some(mesh) = mesh_plus_one.checked_sub(1) {
            self.shape_counts[mesh as usize] += 1;
        }
    }
}

fn record_of(world: &World, slot: u32, rule: &MeshRule) -> Result<DrawnShape> {
    let model = world.model();
    // A breakable body is drawn as its pieces.
    let Some(record) = model.shapes().get(slot).filter(|record| !model.is_whole(record.body)) else {
        return Ok(DrawnShape::default());
    };
    let info = model.shape_info(slot);
    let Some(mesh) = rule(world.shape(info.id)?, info.body) else { return Ok(DrawnShape::default()) };
    check::within("a shape's mesh number", mesh, 0..=DrawLists::MAX_MESHES - 1)?;

    let shape = &record.shape;
    let cooked = model.cooked_of(shape);
    let half_size = Mat3::from_quat(cooked.rotation).abs() * cooked.extent + cooked.radius;
    let words = |bits: u64| [bits as u32, (bits >> 32) as u32];
    let [low, high] = words(info.id.into());
    Ok(DrawnShape {
        position: shape.position,
        body: record.body,
        rotation: shape.rotation.to_array(),
        scale: shape.scale,
        mesh_plus_one: mesh + 1,
        center: cooked.center * shape.scale,
        stamp: low ^ high,
        half_size: half_size * shape.scale.abs(),
        user_data: words(info.user_data),
        body_user_data: words(info.body.user_data),
        ..Default::default()
    })
}
