//! Calls that are made of many edits, and have to take effect wholly or not at all.
//!
//! Removing what a refused call has added is not enough. A freed slot has a new generation and is the next to be used,
//! so later ids would differ. The colours of constraints depend on slots, so the results would differ too.

use super::World;
use crate::base::error::Result;
use crate::model::Model;
use crate::model::config::WorldConfig;
use crate::schema::tables::Table;

impl World {
    /// Tries `build` in an empty world with the same settings, and checks that what it made there would fit in this
    /// one. This world is not changed, and the cost is that of `build` alone. `build` must use no id of this world.
    pub(crate) fn rehearse<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<()> {
        let config = WorldConfig { worlds: 1, ..self.config() };
        let empty = Model::new(config, self.model.cells(), self.model.bodies().tag())?;
        let shared_records = empty.geometries().record_count();
        let own = std::mem::replace(&mut self.model, empty);
        let result = build(self);
        let made = std::mem::replace(&mut self.model, own);
        result?;

        self.check_room(made.bodies().len(), made.shapes().len())?;
        let joint_slots = self.model.joints().slot_count_with(self.model.selected_world(), made.joints().len());
        self.pipeline.check_limit(Table::Joints, joint_slots)?;
        let new_records = made.geometries().record_count() - shared_records;
        let records = u64::from(self.model.geometries().record_count()) + u64::from(new_records);
        self.pipeline.check_limit(Table::PoolRecords, records)?;
        Ok(())
    }

    /// Runs `edit`, and on an error goes back to a checkpoint from before it. The checkpoint's cost grows with the size
    /// of the world, so this is for rare calls. `edit` must neither record a tick nor take one in.
    #[cfg(feature = "scene")]
    pub(crate) fn all_or_nothing<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let checkpoint = self.model.checkpoint();
        let journal_mark = self.model.journal_mark();
        let result = edit(self);
        if result.is_err() {
            self.model.revert_to(checkpoint);
            self.model.truncate_journal(journal_mark);
        }
        result
    }
}
