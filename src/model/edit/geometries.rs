//! Adding, editing and removing geometries.

use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::model::Model;
use crate::schema::ProxyFlags;
use crate::shape::{ConcaveShape, CookedShape, Geometry};

impl Model {
    pub fn add_geometry(&mut self, geometry: &Geometry, cooked: CookedShape) -> GeometryId {
        self.geometries.add(geometry, cooked)
    }

    /// Removes a geometry, unless a shape uses it.
    pub fn remove_geometry(&mut self, id: GeometryId) -> Result<()> {
        self.geometries.remove(id)?;
        self.remove_fracture(id.index());
        Ok(())
    }

    /// Edits a concave geometry, and uploads again every shape that uses it. `edit` is given the number of the next
    /// tick, and returns the indices of the records that it changed.
    pub fn edit_concave(
        &mut self,
        id: GeometryId,
        edit: impl FnOnce(&mut ConcaveShape, u32) -> Result<Vec<usize>>,
    ) -> Result<()> {
        let tick = self.next_tick as u32;
        self.geometries.edit_concave(id, |concave| edit(concave, tick))?;
        for shape in self.geometries[id.index()].concave_users() {
            self.shapes.queue_upload(shape, ProxyFlags::RESHAPED);
            self.query_tree.invalidate_shape(shape);
        }
        Ok(())
    }
}
