//! A reader and a writer that note which columns they visit, so that a snapshot cannot leave one out unnoticed.
//!
//! A column's declaration says whether it is saved or rebuilt. Taking a snapshot panics unless it has read every saved
//! column, and restoring one panics unless it has written every saved and every rebuilt column. That holds even where a
//! column is empty, so any test that takes or restores a snapshot finds the omission.

use bytemuck::{Pod, Zeroable};

use crate::base::error::Result;
use crate::gpu::{Column, Lifetime, WaitMode};
use crate::pipeline::Pipeline;
use crate::schema::{Counter, Counters, column};

pub struct ColumnReader<'a> {
    pipeline: &'a Pipeline,
    wait_mode: WaitMode,
    visited: Vec<&'static str>,
}

impl<'a> ColumnReader<'a> {
    pub fn new(pipeline: &'a Pipeline, wait_mode: WaitMode) -> Self {
        Self { pipeline, wait_mode, visited: Vec::new() }
    }

    /// Reads the first `count` elements of a column. Those that the column has no room for are zero.
    pub async fn read<T: Pod>(&mut self, column: Column<T>, count: u32) -> Result<Vec<T>> {
        self.visited.push(column.name());
        self.pipeline.read_column(column, count, self.wait_mode).await
    }

    pub fn finish(self) {
        assert_visited(&self.visited, Lifetime::Saved, "read");
    }
}

/// Writes the columns, and gathers the counters that go with them.
pub struct ColumnWriter<'a> {
    pipeline: &'a Pipeline,
    counters: Counters,
    visited: Vec<&'static str>,
}

impl<'a> ColumnWriter<'a> {
    pub fn new(pipeline: &'a Pipeline) -> Self {
        Self { pipeline, counters: Counters::zeroed(), visited: Vec::new() }
    }

    /// Overwrites the first elements of a column, and returns their number.
    pub fn write<T: Pod>(&mut self, column: Column<T>, elements: impl IntoIterator<Item = T>) -> Result<u32> {
        let elements: Vec<T> = elements.into_iter().collect();
        let count = elements.len() as u32;
        let name = column.name();
        assert!(count <= self.pipeline.capacity(column), "the restore has not asked for room in the column `{name}`");
        self.visited.push(name);
        self.pipeline.write_column(column, &elements)?;
        Ok(count)
    }

    /// Writes a column whose length a counter holds.
    pub fn write_counted<T: Pod>(&mut self, column: Column<T>, counter: Counter, elements: Vec<T>) -> Result<()> {
        let count = self.write(column, elements)?;
        self.set_counter(counter, count);
        Ok(())
    }

    /// Writes an active list, given whether each slot is in it.
    pub fn write_active_list(
        &mut self,
        column: Column<u32>,
        counter: Counter,
        is_active: impl Iterator<Item = bool>,
    ) -> Result<()> {
        let mut slots = Vec::new();
        for (slot, is_active) in is_active.enumerate() {
            if is_active {
                slots.push(slot as u32);
            }
        }
        self.write_counted(column, counter, slots)
    }

    pub fn set_counter(&mut self, counter: Counter, value: u32) {
        self.counters[counter] = value;
    }

    /// Writes the counters, and returns them.
    pub fn finish(mut self) -> Result<Counters> {
        self.write(column::COUNTERS, [self.counters])?;
        assert_visited(&self.visited, Lifetime::Saved, "written");
        assert_visited(&self.visited, Lifetime::Rebuilt, "written");
        Ok(self.counters)
    }
}

fn assert_visited(visited: &[&str], lifetime: Lifetime, verb: &str) {
    for spec in column::specs() {
        let name = spec.name;
        assert!(
            spec.lifetime != lifetime || visited.contains(&name),
            "the column `{name}` is declared {lifetime:?}, but src/persist/state has not {verb} it"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::config::WorldConfig;
    use crate::testing;

    #[test]
    #[should_panic(expected = "is declared Saved, but src/persist/state has not read it")]
    fn a_saved_column_that_is_not_read_is_noticed() {
        let world = testing::world(WorldConfig::default());
        ColumnReader::new(&world.pipeline, WaitMode::Block).finish();
    }

    #[test]
    #[should_panic(expected = "is declared Rebuilt, but src/persist/state has not written it")]
    fn a_rebuilt_column_that_is_not_written_is_noticed() {
        let world = testing::world(WorldConfig::default());
        let mut writer = ColumnWriter::new(&world.pipeline);
        writer.visited.extend(column::specs().filter(|spec| spec.lifetime == Lifetime::Saved).map(|spec| spec.name));
        writer.finish().unwrap();
    }

    #[test]
    #[should_panic(expected = "has not asked for room in the column `starts`")]
    fn an_optional_column_without_room_is_noticed() {
        let world = testing::world(WorldConfig::default());
        let one_too_many = world.pipeline.capacity(column::STARTS) as usize + 1;
        ColumnWriter::new(&world.pipeline).write(column::STARTS, vec![Default::default(); one_too_many]).unwrap();
    }
}
