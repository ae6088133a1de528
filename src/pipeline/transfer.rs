//! Reading and writing the GPU's state between ticks, for snapshots and bakes. No tick may be in flight.

use super::Pipeline;
use super::finished::FinishedTicks;
use super::gpu_checkpoint::PendingRestore;
use super::report_size::SectionLengths;
use crate::base::error::Result;
use crate::base::id::ParticlesId;
use crate::gpu::{Column, OldBuffers, Recorder, TableId, WaitMode};
use crate::particles::Set;
use crate::schema::{Counter, Counters, Tick, column};
use crate::stages::particles::{Arrays, SetContents};

impl Pipeline {
    /// The parity of the next tick, which the GPU numbers from zero.
    fn is_next_tick_odd(&self) -> bool {
        self.finished.tick() % 2 == 1
    }

    /// Does now what the next tick would start with, so that the columns hold the last tick's state: it copies the old
    /// buffers, and carries out a pending rollback. It also shows renderers the particles of that state.
    pub fn settle(&mut self) -> Result<()> {
        self.check_failure()?;
        let old_buffers = self.tables.take_old_buffers();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        match self.history.take_restore() {
            Some(restore) => self.restore_now(&mut encoder, &restore, &old_buffers)?,
            // Plain copies are safe here, since this encoder is submitted at once.
            None => {
                for (column, old) in old_buffers.iter() {
                    old.copy_to(&mut encoder, self.columns().store(column, false));
                }
            }
        }
        for arrays in self.features.particles.pools.arrays.values() {
            arrays.offer_particles(&mut encoder, arrays.capacity());
            arrays.offer_count(&mut encoder);
        }
        self.submit(encoder)
    }

    /// Records a rollback with no tick after it.
    fn restore_now(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        restore: &PendingRestore,
        old_buffers: &OldBuffers,
    ) -> Result<()> {
        let params = Tick {
            serial: self.queue.next_serial(),
            rewinds_to: restore.serial,
            epoch: self.queue.epoch(),
            ..Tick::default()
        };
        self.write_column(column::TICK, &[params])?;
        let is_odd = self.is_next_tick_odd();
        let mut recorder = Recorder::new(&self.gpu, self.tables.columns(), &mut self.bind_groups, encoder);
        recorder.is_odd = is_odd;
        self.history.record_restore(&mut recorder, restore, old_buffers);
        recorder.finish().inspect_err(|error| self.failure = Some(error.clone()))?;
        Ok(())
    }

    /// The first `count` elements of a column, with zeros for those that it has no room for yet.
    pub async fn read_column<T: bytemuck::Pod>(
        &self,
        column: Column<T>,
        count: u32,
        wait_mode: WaitMode,
    ) -> Result<Vec<T>> {
        self.columns().read(&self.gpu, column, self.is_next_tick_odd(), count, wait_mode).await
    }

    /// Overwrites the first elements of a column.
    pub fn write_column<T: bytemuck::Pod>(&self, column: Column<T>, elements: &[T]) -> Result<()> {
        self.columns().write(&self.gpu, column, self.is_next_tick_odd(), elements)
    }

    /// Reads a set's living particles, and what goes with them. Returns None if no tick has had the set yet.
    pub async fn read_particles(&self, id: ParticlesId, set: &Set, wait_mode: WaitMode) -> Result<Option<SetContents>> {
        let Some(arrays) = self.features.particles.get(id) else { return Ok(None) };
        arrays.read(&self.gpu, set.known.living, wait_mode).await.map(Some)
    }

    /// Makes a new pipeline ready to be filled with the state that `tick` left. Each table gets room for its count.
    pub fn begin_restore(&mut self, tick: u64, counts: &[(TableId, u64)]) -> Result<()> {
        for &(table, count) in counts {
            let capacity = self.check_limit(table, count)?;
            self.grow(table, capacity)?;
        }
        // The buffers that were replaced hold nothing yet.
        drop(self.tables.take_old_buffers());
        self.features.force_full_sort();
        self.finished = FinishedTicks::starting_at(tick, *self.finished.counters());
        Ok(())
    }

    /// Gives a set of particles the arrays that hold its state.
    pub fn restore_particles(&mut self, id: ParticlesId, arrays: Arrays) {
        self.features.particles.pools.arrays.insert(id, arrays);
    }

    /// Goes on in the buffers of `packed`, a new pipeline that has been filled with this one's state. What the
    /// application has asked for or has yet to hear of is kept, and the history of ticks is not.
    pub fn move_into(&mut self, packed: Self) {
        let old = std::mem::replace(self, packed);
        self.features.take_requests_of(old.features);
        self.finished.take_stats_of(old.finished);
        self.layout = old.layout;
        self.overflows = old.overflows;
        self.tick_log = old.tick_log;
    }

    /// Ends a restore. `counters` are those that have been written to the GPU.
    pub fn finish_restore(&mut self, mut counters: Counters) -> Result<()> {
        // The first ticks are sized as if a report had said that every entry of the active lists was kept.
        for (kept, listed) in [
            (Counter::KeptBodies, Counter::ListedBodies),
            (Counter::KeptShapes, Counter::ListedShapes),
            (Counter::KeptPairs, Counter::Pairs),
        ] {
            counters[kept] = counters[listed];
        }
        self.report_sizer.observe(SectionLengths {
            bodies: counters[Counter::ListedBodies],
            joints: counters[Counter::ListedJoints],
            ..SectionLengths::default()
        });
        self.finished = FinishedTicks::starting_at(self.finished.tick(), counters);
        self.settle()
    }
}
