//! The state of shapes. Only each shape's fat box and whether it is active are saved. The shapes and their geometry
//! come from the model, and the tree is built afresh.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::actors::StoredActors;
use super::bodies::StoredBodyState;
use super::columns::{ColumnReader, ColumnWriter};
use crate::base::check;
use crate::base::error::Result;
use crate::gpu::TableId;
use crate::model::Model;
use crate::schema::tables::Table;
use crate::schema::{BodyFlags, Counter, Node, PoolRecord, Proxy, ProxyFlags, Shape, column};

/// A box that is inside out, and so overlaps nothing. Shaders call it `EMPTY`.
const EMPTY_BOUNDS: [Vec3; 2] = [Vec3::splat(1e18), Vec3::splat(-1e18)];

/// What the GPU has of one shape slot.
#[derive(Serialize, Deserialize)]
pub struct StoredShapeState {
    /// The lower and upper corners of the shape's fat box, if it has one.
    bounds: Option<[Vec3; 2]>,
    /// Whether the shape is in the next tick's active list.
    is_active: bool,
}

impl StoredShapeState {
    fn new(proxy: &Proxy) -> Self {
        // The fields that are left out are copies of the shape's, or are set afresh before a tick uses them.
        let Proxy {
            lower,
            upper,
            flags,
            body: _,
            old_lower: _,
            leaf: _,
            old_upper: _,
            kind: _,
            category: _,
            mask: _,
            group: _,
            ignored: _,
        } = *proxy;
        let has_bounds = flags.contains(ProxyFlags::HAS_LEAF) && lower.x <= upper.x;
        Self { bounds: has_bounds.then_some([lower, upper]), is_active: flags.contains(ProxyFlags::LISTED) }
    }

    fn proxy(&self, leaf: u32, shape: &Shape, body_flags: BodyFlags) -> Proxy {
        let [lower, upper] = self.bounds.unwrap_or(EMPTY_BOUNDS);
        let flags = ProxyFlags::HAS_LEAF
            | ProxyFlags::of_shape(shape.flags)
            | ProxyFlags::LISTED.when(self.is_active)
            | ProxyFlags::DYNAMIC.when(body_flags.contains(BodyFlags::DYNAMIC))
            | ProxyFlags::KINEMATIC.when(body_flags.contains(BodyFlags::KINEMATIC));
        Proxy {
            lower,
            body: shape.body,
            upper,
            flags,
            old_lower: lower,
            leaf,
            old_upper: upper,
            kind: shape.kind,
            category: shape.category,
            mask: shape.mask,
            group: shape.group,
            ignored: shape.ignored,
        }
    }
}

pub async fn read(reader: &mut ColumnReader<'_>, model: &Model) -> Result<Vec<StoredShapeState>> {
    let proxies = reader.read(column::PROXIES, model.feature_counts().shape_slots).await?;
    Ok(proxies.iter().map(StoredShapeState::new).collect())
}

/// The number of elements that `write` needs in each table.
pub fn room(model: &Model) -> Vec<(TableId, u64)> {
    let counts = model.feature_counts();
    vec![(Table::Shapes.into(), counts.shape_slots.into()), (Table::PoolRecords.into(), counts.pool_records.into())]
}

pub fn write(
    writer: &mut ColumnWriter<'_>,
    model: &Model,
    states: &[StoredShapeState],
    bodies: &[StoredBodyState],
    actors: &StoredActors,
) -> Result<()> {
    writer.write(column::GEOMETRY_POOL, geometry_pool(model))?;

    // The tree's leaves start in the order of the slots. The first tick sorts them, and fits the nodes above.
    let slots = 0..states.len() as u32;
    let mut shapes: Vec<Shape> = slots.clone().map(|slot| model.gpu_shape(slot)).collect();
    actors.mount(model, &mut shapes);
    let proxies = slots.clone().map(|slot| {
        let shape = &shapes[slot as usize];
        states[slot as usize].proxy(slot, shape, bodies[shape.body as usize].flags)
    });
    writer.write(column::PROXIES, proxies)?;
    writer.write(column::NODES, slots.map(|shape| Node { shape, ..Node::default() }))?;
    writer.write(column::SHAPES, shapes)?;
    writer.write_active_list(column::LISTED_SHAPES, Counter::ListedShapes, states.iter().map(|state| state.is_active))
}

fn geometry_pool(model: &Model) -> Vec<PoolRecord> {
    let all_records = 0..model.geometries().record_count();
    let mut pool = vec![PoolRecord::default(); all_records.len()];
    for write in model.geometry_writes_over(&[all_records]) {
        let count = write.count as usize;
        pool[write.first as usize..][..count].copy_from_slice(&write.records[..count]);
    }
    pool
}

pub fn check(model: &Model, states: &[StoredShapeState]) -> Result<()> {
    for (slot, state) in states.iter().enumerate() {
        if state.bounds.is_some() {
            check_is_known(model, slot as u32)?;
        }
    }
    Ok(())
}

/// Refuses the slot of a shape that the model could not name in an event.
pub fn check_is_known(model: &Model, slot: u32) -> Result<()> {
    if model.knows_shape(slot) { Ok(()) } else { Err(check::invalid("a shape's slot", slot, "one that is in use")) }
}
