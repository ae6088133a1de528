//! Adding, changing and removing fields.

use crate::base::error::Result;
use crate::base::id::FieldId;
use crate::model::{Field, Model};

impl Model {
    pub fn add_field(&mut self, field: Field) -> Result<FieldId> {
        let id = self.fields.add(self.selected_world, field.checked(self.cells)?)?;
        self.fields.set_water(id.index(), field.as_water());
        Ok(id)
    }

    /// Adds a field that acts in the next tick alone.
    pub fn add_transient_field(&mut self, field: Field) -> Result<()> {
        self.fields.add_transient(self.selected_world, field.checked(self.cells)?)
    }

    pub fn set_field(&mut self, id: FieldId, field: Field) -> Result<()> {
        let slot = self.fields.slot_of(id)?;
        self.fields.replace(slot, field.checked(self.cells)?);
        self.fields.set_water(slot, field.as_water());
        Ok(())
    }

    pub fn remove_field(&mut self, id: FieldId) -> Result<()> {
        let slot = self.fields.slot_of(id)?;
        self.fields.remove(slot);
        self.fields.set_water(slot, None);
        Ok(())
    }
}
