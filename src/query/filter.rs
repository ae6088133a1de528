use crate::base::error::Result;
use crate::base::id::{BodyId, ShapeId};
use crate::model::event::ShapeInfo;
use crate::model::{Entry, Model};

/// Which shapes a query sees. The default is all but sensors.
#[derive(Clone, Copy)]
#[must_use]
pub struct QueryFilter<'a> {
    mask: u32,
    sees_sensors: bool,
    world: Option<u32>,
    bodies: &'a [BodyId],
    shapes: &'a [ShapeId],
    predicate: Option<&'a (dyn Fn(ShapeInfo) -> bool + Sync)>,
}

impl Default for QueryFilter<'_> {
    fn default() -> Self {
        Self { mask: u32::MAX, sees_sensors: false, world: None, bodies: &[], shapes: &[], predicate: None }
    }
}

impl<'a> QueryFilter<'a> {
    /// Sees only the shapes whose [category](crate::Shape::category) shares a bit with the mask.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Whether sensors are seen too.
    pub fn sensors(self, sees_sensors: bool) -> Self {
        Self { sees_sensors, ..self }
    }

    /// Which world of a batch it sees. The default is the one that the call is [within](crate::World::within).
    pub fn in_world(self, world: u32) -> Self {
        Self { world: Some(world), ..self }
    }

    /// Leaves out these bodies.
    pub fn excluding(self, bodies: &'a [BodyId]) -> Self {
        Self { bodies, ..self }
    }

    /// Leaves out these shapes.
    pub fn excluding_shapes(self, shapes: &'a [ShapeId]) -> Self {
        Self { shapes, ..self }
    }

    /// Sees only the shapes for which `predicate` is true.
    pub fn matching(self, predicate: &'a (dyn Fn(ShapeInfo) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    pub(super) fn check(&self, model: &Model) -> Result<()> {
        if let Some(world) = self.world {
            model.check_world(world)?;
        }
        for &id in self.bodies {
            model.bodies().slot_of(id)?;
        }
        for &id in self.shapes {
            model.shapes().slot_of(id)?;
        }
        Ok(())
    }

    pub(super) fn allows(&self, model: &Model, slot: u32, entry: &Entry) -> bool {
        entry.category & self.mask != 0
            && model.world_of(slot) == self.world.unwrap_or(model.selected_world())
            && (self.sees_sensors || !entry.is_sensor)
            && self.bodies.iter().all(|body| body.index() != entry.body)
            && self.shapes.iter().all(|shape| shape.index() != slot)
            && self.predicate.is_none_or(|predicate| predicate(model.shape_info(slot)))
    }
}

impl std::fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("QueryFilter").field("mask", &self.mask).field("excluding", &self.bodies).finish_non_exhaustive()
    }
}
