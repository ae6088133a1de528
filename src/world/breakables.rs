//! Fractures, and what a body knows of the breakable body that it belongs to.

use super::{BodyRef, World};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::model::Command;
use crate::schema::tables::Table;
use crate::shape::Fracture;

impl World {
    /// Adds a fracture for any number of [breakable](crate::Body::breakable) bodies to share, and returns the geometry
    /// of its outline. That is the solid that it was cut from, or else the convex hull of its pieces.
    /// [`remove_geometry`](Self::remove_geometry) removes the fracture with it.
    pub fn add_fracture(&mut self, fracture: Fracture) -> Result<GeometryId> {
        let cooked = self.model.check_fracture(fracture)?;
        let pool = self.model.geometries();
        let hulls: u64 = cooked.shapes.iter().map(|shape| u64::from(pool.records_for(shape))).sum();
        let pattern = cooked.fracture.pattern.records().len() as u64;
        self.pipeline.check_limit(Table::PoolRecords, u64::from(pool.record_count()) + hulls + pattern)?;
        self.model.note(|| Command::AddFracture(cooked.fracture.clone()));
        Ok(self.model.add_fracture(cooked))
    }

    /// The fracture that a geometry is the outline of, if it is one. A renderer finds the pieces' meshes here after a
    /// snapshot has been loaded.
    pub fn fracture(&self, outline: GeometryId) -> Result<Option<&Fracture>> {
        let slot = self.model.geometries().slot_of(outline)?;
        Ok(self.model.breakables().fracture(slot).map(|record| &record.fracture))
    }
}

impl<'a> BodyRef<'a> {
    /// The pieces of a [breakable](crate::Body::breakable) body, in the order of [`Fracture::pieces`]. Any other body
    /// has none. The ids of pieces that have been removed stay in the list, and are stale.
    ///
    /// Each piece is a body with one shape, and has a pose and a transform to draw from the start. Its origin is its
    /// centre of mass.
    pub fn pieces(self) -> impl ExactSizeIterator<Item = BodyId> + 'a {
        self.model.breakables().pieces_of(self.slot).iter().map(move |&slot| self.model.bodies().id_at(slot))
    }

    /// For a piece, the breakable body that it was made with, and its index among the pieces of that.
    pub fn piece_of(self) -> Option<(BodyId, usize)> {
        let role = self.model.breakables().role(self.slot)?;
        Some((self.model.bodies().id_at(role.whole), role.piece? as usize))
    }

    /// The body that this one moves with, as of the last finished tick. For a piece that hangs on others it is the
    /// whole, or the first piece of their fragment. For any other body it is the body itself.
    pub fn carrier(self) -> BodyId {
        self.model.bodies().id_at(self.model.mirror().body(self.slot).carrier.unwrap_or(self.slot))
    }

    /// Whether this is a breakable body that has lost a piece.
    pub fn is_broken(self) -> bool {
        self.model.mirror().body(self.slot).is_broken
    }
}
