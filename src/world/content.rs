//! Adding, finding and removing geometries, bodies and shapes.

use super::{BodyMut, BodyRef, ShapeMut, ShapeRef, World};
use crate::base::error::{Error, Result};
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::model::{Body, BodyRuns, Breakables, Command, MirrorStatus, Shape};
use crate::schema::column;
use crate::schema::tables::Table;
use crate::shape::Geometry;

impl World {
    /// Adds a geometry for any number of shapes to share.
    pub fn add_geometry(&mut self, geometry: Geometry) -> Result<GeometryId> {
        let cooked = geometry.cook_in(self.model.cells().plane)?;
        self.pipeline.check_limit(Table::PoolRecords, self.model.geometries().record_count_with(&cooked).into())?;
        self.model.note(|| Command::AddGeometry(geometry.clone()));
        Ok(self.model.add_geometry(&geometry, cooked))
    }

    /// Removes a geometry that no shape uses.
    pub fn remove_geometry(&mut self, id: GeometryId) -> Result<()> {
        self.model.remove_geometry(id)?;
        self.model.note(|| Command::RemoveGeometry(id));
        Ok(())
    }

    /// Changes the heights of a height field from sample `first` on, in every shape that uses it. Only the changed
    /// heights go to the GPU, and only the bodies that lie on them wake. If the ground rises past a body's middle, the
    /// body is left underneath.
    pub fn set_heights(&mut self, id: GeometryId, first: [u32; 2], rows: &[impl AsRef<[f32]>]) -> Result<()> {
        self.model.edit_concave(id, |concave, tick| concave.set_heights(first.into(), rows, tick))?;
        self.model.note(|| Command::SetHeights {
            geometry: id,
            first,
            rows: rows.iter().map(|row| row.as_ref().into()).collect(),
        });
        Ok(())
    }

    /// Changes the [cells](crate::HeightField::cells) of a height field from cell `first` on, as
    /// [`set_heights`](Self::set_heights) changes its heights. This digs or fills holes, and changes materials.
    pub fn set_cells(&mut self, id: GeometryId, first: [u32; 2], rows: &[impl AsRef<[Option<u32>]>]) -> Result<()> {
        self.model.edit_concave(id, |concave, tick| concave.set_cells(first.into(), rows, tick))?;
        self.model.note(|| Command::SetCells {
            geometry: id,
            first,
            rows: rows.iter().map(|row| row.as_ref().into()).collect(),
        });
        Ok(())
    }

    /// Adds a body with its shapes.
    pub fn add_body(&mut self, mut body: Body) -> Result<BodyId> {
        let pieces = self.model.piece_count(&body);
        self.check_room_with_pieces(1, body.shapes.len(), pieces)?;
        self.model.check_body(&mut body)?;
        self.model.note(|| Command::AddBodies(vec![body.clone()]));
        Ok(self.model.add_body(&body))
    }

    /// Adds all of the bodies or, on an error, none.
    pub fn add_bodies(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyId>> {
        let checked = self.check_bodies(bodies)?;
        self.model.note(|| Command::AddBodies(checked.to_vec()));
        let mut ids = Vec::with_capacity(checked.len());
        checked.for_each(|body| ids.push(self.model.add_body(body)));
        Ok(ids)
    }

    pub(crate) fn check_bodies(&self, bodies: impl IntoIterator<Item = Body>) -> Result<BodyRuns> {
        let bodies = bodies.into_iter();
        self.check_room(bodies.size_hint().0, 0)?;
        let mut checked = BodyRuns::default();
        let mut shapes = 0;
        let mut pieces = 0;
        for body in bodies {
            shapes += body.shapes.len();
            pieces += self.model.piece_count(&body);
            self.check_room_with_pieces(checked.len() + 1, shapes, pieces)?;
            checked.push(body, &self.model)?;
        }
        Ok(checked)
    }

    /// A piece takes a body, a shape and some records of the geometry pool.
    fn check_room_with_pieces(&self, bodies: usize, shapes: usize, pieces: usize) -> Result<()> {
        self.check_room(bodies + pieces, shapes + pieces)?;
        if pieces > 0 {
            let records = u64::from(Breakables::records_for(1)) * pieces as u64;
            self.pipeline
                .check_limit(Table::PoolRecords, u64::from(self.model.geometries().record_count()) + records)?;
            self.pipeline.check_limit(
                column::PIECES,
                self.model.bodies().slot_count_with(self.model.selected_world(), bodies + pieces),
            )?;
        }
        Ok(())
    }

    /// Removes a body with its shapes and its joints, and a [breakable](Body::breakable) one with all its pieces. A
    /// piece alone goes at the end of the next tick, with an [`EventKind::Removed`](crate::EventKind::Removed), and
    /// what it held up falls.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        self.remove_bodies(&[id])
    }

    /// Removes all of the bodies or, on an error, none. An id may be given more than once.
    pub fn remove_bodies(&mut self, ids: &[BodyId]) -> Result<()> {
        for slot in self.model.bodies().slots_of(ids)? {
            self.model.remove_body(slot);
        }
        self.model.note(|| Command::RemoveBodies(ids.into()));
        Ok(())
    }

    /// Adds a shape to a body, and updates the body's mass.
    pub fn add_shape(&mut self, body: BodyId, shape: Shape) -> Result<ShapeId> {
        Ok(self.add_shapes([(body, shape)])?[0])
    }

    /// Adds all of the shapes or, on an error, none.
    pub fn add_shapes(&mut self, shapes: impl IntoIterator<Item = (BodyId, Shape)>) -> Result<Vec<ShapeId>> {
        let shapes = shapes.into_iter();
        self.check_room(0, shapes.size_hint().0)?;
        let mut checked = Vec::new();
        for (body, shape) in shapes {
            self.check_room(0, checked.len() + 1)?;
            let slot = self.model.bodies().slot_of(body)?;
            self.model.check_unbreakable(slot, "a further shape")?;
            let body_type = self.model.bodies()[slot].body_type;
            checked.push((body, self.model.check_shape(shape, body_type)?));
        }
        self.model.note(|| Command::AddShapes(checked.clone()));
        Ok(checked.into_iter().map(|(body, shape)| self.model.add_shape(body.index(), shape)).collect())
    }

    /// Removes a shape from its body, and updates the body's mass.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<()> {
        self.remove_shapes(&[id])
    }

    /// Removes all of the shapes or, on an error, none. An id may be given more than once.
    pub fn remove_shapes(&mut self, ids: &[ShapeId]) -> Result<()> {
        let slots = self.model.shapes().slots_of(ids)?;
        for &slot in &slots {
            self.model.check_unbreakable(self.model.shapes()[slot].body, "the removal of a shape")?;
        }
        for slot in slots {
            self.model.remove_shape(slot);
        }
        self.model.note(|| Command::RemoveShapes(ids.into()));
        Ok(())
    }

    /// Checks that so many more bodies and shapes would be within the device's limits. This allocates nothing.
    pub fn check_room(&self, bodies: usize, shapes: usize) -> Result<()> {
        self.pipeline
            .check_limit(Table::Bodies, self.model.bodies().slot_count_with(self.model.selected_world(), bodies))?;
        self.pipeline
            .check_limit(Table::Shapes, self.model.shapes().slot_count_with(self.model.selected_world(), shapes))?;
        Ok(())
    }

    /// Whether [`body`](Self::body) would find a body. This allocates nothing.
    pub fn contains_body(&self, id: BodyId) -> bool {
        self.model.bodies().find(id).is_some_and(|slot| self.model.mirror().status(slot) != MirrorStatus::Gone)
    }

    /// Looks up a body, to read it.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        let slot = self.model.bodies().slot_of(id)?;
        if self.model.mirror().status(slot) == MirrorStatus::Gone {
            return Err(Error::stale(id));
        }
        Ok(BodyRef { model: &self.model, slot })
    }

    /// Looks up a body, to edit it. An edit only joins a queue, so a plain loop over many bodies is the way to edit in
    /// bulk.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        Ok(BodyMut { slot: self.model.bodies().slot_of(id)?, model: &mut self.model })
    }

    /// Every body, in the order of [`BodyId::index`].
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let slots = self.model.bodies().iter().map(|(slot, _)| slot);
        let living = slots.filter(|&slot| self.model.mirror().status(slot) != MirrorStatus::Gone);
        living.map(|slot| BodyRef { model: &self.model, slot })
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.model.bodies().len() - self.model.lifecycle().dead_count()
    }

    /// Whether a shape exists, and the world [contains its body](Self::contains_body). This allocates nothing.
    pub fn contains_shape(&self, id: ShapeId) -> bool {
        self.model
            .shapes()
            .find(id)
            .is_some_and(|slot| self.contains_body(ShapeRef { model: &self.model, slot }.body()))
    }

    /// Every shape of the [`bodies`](Self::bodies), in the order of [`ShapeId::index`].
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'_>> {
        let shapes = self.model.shapes().iter().map(|(slot, _)| ShapeRef { model: &self.model, slot });
        shapes.filter(|shape| self.contains_body(shape.body()))
    }

    /// Looks up a shape, to read it.
    pub fn shape(&self, id: ShapeId) -> Result<ShapeRef<'_>> {
        Ok(ShapeRef { model: &self.model, slot: self.model.shapes().slot_of(id)? })
    }

    /// Looks up a shape, to edit it.
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_>> {
        Ok(ShapeMut { slot: self.model.shapes().slot_of(id)?, model: &mut self.model })
    }

    /// How many shapes there are. The shapes of a body that the GPU has removed count until that body's slot is free.
    pub fn shape_count(&self) -> usize {
        self.model.shapes().len()
    }
}
