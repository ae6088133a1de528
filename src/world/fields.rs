//! Force fields, kill regions and explosions.

use glam::DVec3;

use super::World;
use crate::base::error::Result;
use crate::base::id::FieldId;
use crate::model::{Command, Explosion, Field};

impl World {
    /// The most fields that a world can have, counting the explosions of the next tick.
    pub const MAX_FIELDS: usize = crate::model::MAX_FIELDS;

    /// Adds a field, which wakes the bodies in it.
    pub fn add_field(&mut self, field: Field) -> Result<FieldId> {
        let id = self.model.add_field(field)?;
        self.model.note(|| Command::AddField(field));
        Ok(id)
    }

    /// A field's definition. A changed copy can be given to [`set_field`](Self::set_field). Its centre is rounded as
    /// every position on the GPU is.
    pub fn field(&self, id: FieldId) -> Result<Field> {
        let fields = self.model.fields();
        Ok(fields.definition(fields.slot_of(id)?, self.model.cells()))
    }

    /// Every field, in the order of [`FieldId::index`]. Explosions are not among them.
    pub fn fields(&self) -> impl Iterator<Item = (FieldId, Field)> {
        let fields = self.model.fields();
        fields.iter().map(|(slot, _)| (fields.id_at(slot), fields.definition(slot, self.model.cells())))
    }

    /// Moves or changes a field, which wakes the bodies in both its old region and its new one.
    pub fn set_field(&mut self, id: FieldId, field: Field) -> Result<()> {
        self.model.set_field(id, field)?;
        self.model.note(|| Command::SetField(id, field));
        Ok(())
    }

    /// Removes a field, which wakes the bodies that were in it.
    pub fn remove_field(&mut self, id: FieldId) -> Result<()> {
        self.model.remove_field(id)?;
        self.model.note(|| Command::RemoveField(id));
        Ok(())
    }

    /// Sets off an explosion in the next tick, after its edits. It wakes what it reaches.
    ///
    /// ```
    /// # use talus_physics::*;
    /// let mut world = World::headless(WorldConfig::default().with_gravity([0.0; 3]))?;
    /// let cube = Shape::new(world.add_geometry(Geometry::cuboid([1.0; 3]))?);
    /// let id = world.add_body(Body::dynamic().at([5.5, 0.0, 0.0]).with(cube))?;
    /// world.detonate(Explosion::new([0.0; 3], 10.0, 2000.0))?;
    /// world.step()?;
    /// // Half way to the radius, a square metre takes 1,000 N·s.
    /// assert!((world.body(id)?.velocity()?.x - 1.0).abs() < 0.02);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn detonate(&mut self, explosion: Explosion) -> Result<()> {
        self.model.add_transient_field(explosion.field())?;
        self.model.note(|| Command::Detonate(explosion));
        Ok(())
    }

    /// Wakes each dynamic body whose centre of mass is within `radius` of `center`, and pushes it outward. The impulse,
    /// in N·s, falls from `impulse` at the centre to nothing at the radius. The next tick does this, after its edits.
    /// The impulse is the same for a body of any size, which with [`detonate`](Self::detonate) it is not.
    pub fn explode(&mut self, center: impl Into<DVec3>, radius: f32, impulse: f32) -> Result<()> {
        let center = center.into();
        self.model.add_transient_field(Field::explosion(center, radius, impulse))?;
        self.model.note(|| Command::Explode { center, radius, impulse });
        Ok(())
    }
}
