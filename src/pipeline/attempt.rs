//! Records the first attempt at a new tick, and a new attempt at every in-flight tick if the oldest did not finish.
//!
//! The hard part is failure. Allocation can fail at any time, yet a refused call has to leave the edits queued, and
//! commands cannot be taken out of an encoder. So both paths first allocate all that they need, and only then change
//! the model and the queue, and record commands.

use super::gpu_checkpoint::GpuCheckpoint;
use super::readback::ReadbackSlot;
use super::report_size::SectionLengths;
use super::{Pipeline, step};
use crate::base::error::{Error, Result};
use crate::gpu::{Allocations, OldBuffers, Recorder};
use crate::model::{MAX_TICKS_IN_FLIGHT, Model};
use crate::schema::tables::Table;
use crate::schema::{Counter, Counters, Phase, Tick, column};
use crate::stages::{SizeEstimate, TickInputs};

/// The buffers that one attempt writes its results to. No two attempts share any, since either might run.
struct AttemptBuffers {
    slot: ReadbackSlot,
    /// How long each list of the report may be. The slot has that much room for all those that are read back.
    room: SectionLengths,
    /// Where the state after the tick is saved, in a world that can roll back.
    checkpoint: Option<GpuCheckpoint>,
}

impl Pipeline {
    pub(super) fn record_new_tick(&mut self, encoder: &mut wgpu::CommandEncoder, model: &mut Model) -> Result<u64> {
        if self.in_flight() >= MAX_TICKS_IN_FLIGHT {
            return Err(Error::TooManyTicksInFlight { ticks: self.in_flight() });
        }
        let tick = model.next_tick();
        let allocations = Allocations::now();
        let (inputs, sorter) = self.gather_inputs(model)?;
        let edited_bodies = total(self.queue.inputs().chain([&inputs]), |inputs| inputs.uploads.reported_bodies);
        let room = self.report_room(&inputs, edited_bodies);
        self.tables.make_room_to_sort(room)?;
        let buffers = AttemptBuffers {
            slot: self.ring.take(&self.gpu, room.read_back_in(&inputs), &inputs.attachments())?,
            room,
            checkpoint: self.history.allocate_checkpoint(&self.gpu, self.tables.columns(), &inputs)?,
        };

        // Everything has been allocated, so the tick takes over the pending edits and requests.
        let params = inputs.params;
        let written_geometry = inputs.written_geometry.clone();
        let commands = model.close_tick(&params);
        if let Some(log) = &mut self.tick_log {
            log.add_tick(commands);
        }
        for set in inputs.particles.sets() {
            model.particle_set_mut(set.id.index()).close_tick(params.dt);
        }
        self.features.close_tick(&inputs, sorter);
        self.overflows.close_tick();
        let index = self.queue.push(tick, inputs, self.tables.take_old_buffers(), self.history.take_restore());

        self.record_attempt(encoder, index, buffers)?;
        self.queue.charge_allocations(index, allocations.elapsed());
        self.history.keep_tick(model, params.serial, &written_geometry, self.finished.tick(), &self.features);
        self.history.recycle(&self.queue, &mut self.ring);
        Ok(tick)
    }

    /// Records and submits a new attempt at every in-flight tick. No earlier attempt can run after these.
    pub(super) fn retry(&mut self) -> Result<()> {
        let allocations = Allocations::now();
        if let Some(counters) = self.queue.stall() {
            self.resolve_stall(&counters)?;
        }
        for inputs in self.queue.inputs() {
            self.tables.grow_followers(&inputs.feature_counts, &inputs.params)?;
        }
        let mut all_buffers = Vec::new();
        let mut edited_bodies = 0_u32;
        for inputs in self.queue.inputs() {
            edited_bodies = edited_bodies.saturating_add(inputs.uploads.reported_bodies);
            let checkpoint = self.history.allocate_checkpoint(&self.gpu, self.tables.columns(), inputs)?;
            let room = self.report_room(inputs, edited_bodies);
            self.tables.make_room_to_sort(room)?;
            let slot = self.ring.take(&self.gpu, room.read_back_in(inputs), &inputs.attachments())?;
            all_buffers.push(AttemptBuffers { slot, room, checkpoint });
        }

        self.queue.begin_retry(self.tables.take_old_buffers());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (index, buffers) in all_buffers.into_iter().enumerate() {
            self.record_attempt(&mut encoder, index, buffers)?;
        }
        self.queue.charge_allocations(0, allocations.elapsed());
        self.submit(encoder)
    }

    /// Makes the room that the stalled tick has counted, or has the tick do without if the device refuses.
    fn resolve_stall(&mut self, counters: &Counters) -> Result<()> {
        self.needs_pairs |= counters.due_phase() == Phase::Search;
        if counters.due_phase() == Phase::Report {
            self.report_sizer.observe(SectionLengths::counted_in(counters));
        } else if let Err(refusal) = self.make_room_after_stall(counters) {
            self.queue.do_without_room(refusal)?;
        }
        self.queue.clear_stall();
        Ok(())
    }

    fn make_room_after_stall(&mut self, counters: &Counters) -> Result<()> {
        self.tables.grow_after_stall(counters)?;
        self.features.zones.observe(counters);
        for (index, inputs) in self.queue.inputs_mut().enumerate() {
            let provided = self.features.zones.provide_for(&self.gpu, &mut self.tables, inputs);
            // Any other tick may not need the room, and stalls in its turn if it does.
            if index == 0 && counters.due_phase() == Phase::Contacts {
                provided?;
            }
        }
        Ok(())
    }

    /// The room to leave in a tick's report. `edited_bodies` counts the mirrored bodies that were edited after the
    /// last finished tick, up to and including this one.
    fn report_room(&self, inputs: &TickInputs, edited_bodies: u32) -> SectionLengths {
        let edited_joints = total(self.queue.inputs().chain([inputs]), |inputs| inputs.uploads.joints);
        let awake_bodies = self.finished.counters()[Counter::KeptBodies];
        self.report_sizer.room(&self.tables, inputs, awake_bodies, edited_bodies, edited_joints)
    }

    /// Records an attempt at the in-flight tick at `index`: its rollback, its stages, its checkpoint and its readback.
    fn record_attempt(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        index: usize,
        buffers: AttemptBuffers,
    ) -> Result<()> {
        let AttemptBuffers { slot, room, checkpoint } = buffers;
        self.queue.begin_attempt(index);
        let tick = self.queue.get(index);
        let estimate = self.size_estimate(index, room);
        let params = self.attempt_params(tick.inputs(), room, &estimate);
        let is_odd = params.number % 2 == 1;
        let columns = self.tables.columns();

        let mut profiler = slot.profiler(&self.gpu);
        slot.send_params(&self.gpu, encoder, columns, &params);
        let mut recorder = Recorder::new(&self.gpu, columns, &mut self.bind_groups, encoder);
        recorder.profiler = profiler.as_mut();
        recorder.is_odd = is_odd;
        let no_buffers = OldBuffers::default();
        let mut old_buffers = tick.old_buffers();
        if let Some(restore) = tick.restore() {
            // The rollback copies the old buffers itself. To copy them again after it would undo it.
            self.history.record_restore(&mut recorder, restore, old_buffers);
            old_buffers = &no_buffers;
        }
        // Half a tick may be in the encoder by now, so there is no way back from a fault.
        let passes = step::record(recorder, tick.inputs(), &estimate, old_buffers)
            .inspect_err(|error| self.failure = Some(error.clone()))?;

        if let Some(checkpoint) = checkpoint {
            checkpoint.save(encoder, columns, !is_odd);
            self.history.store_checkpoint(params.serial, checkpoint);
        }
        let readback = slot.request(encoder, columns, &estimate, passes, profiler, &tick.inputs().attachments());
        self.queue.end_attempt(index, readback);
        Ok(())
    }

    /// What is known of the lists' lengths: the last finished tick's, and what has been uploaded since.
    fn size_estimate(&self, index: usize, room: SectionLengths) -> SizeEstimate {
        let unfinished = self.queue.inputs().take(index + 1);
        let new_shapes = total(unfinished.clone(), |inputs| inputs.uploads.shapes);
        let inputs = self.queue.get(index).inputs();
        let expects_pairs = new_shapes > 0 || self.expects_pairs(inputs);
        // An attempt that starts at the report sorts what an earlier one has listed.
        let has_events = !inputs.is_idle && (expects_pairs || inputs.params.phase == Phase::Report);
        SizeEstimate {
            counters: *self.finished.counters(),
            new_shapes,
            expects_pairs,
            most_loose_rows: self.finished.most_loose_rows(),
            touches_to_sort: if has_events { room.touches } else { 0 },
            hits_to_sort: if has_events { room.hits } else { 0 },
            edited_bodies: total(unfinished.clone(), |inputs| inputs.uploads.edited_bodies),
            edited_joints: total(unfinished, |inputs| inputs.uploads.joints),
        }
    }

    /// Whether a tick without new shapes is given room for pairs. Only a batch goes without. Many are of mechanisms
    /// that touch nothing, where dispatches are most of the cost. A game is sure to have contacts sooner or later, and
    /// the stall at its first would be a hitch.
    fn expects_pairs(&self, inputs: &TickInputs) -> bool {
        let last = self.finished.counters();
        let had_pairs = last[Counter::Pairs] > 0 || last[Counter::DormantPairs] > 0;
        !inputs.feature_counts.is_batch || had_pairs || self.needs_pairs || inputs.skipped_at.is_some()
    }

    /// A tick's parameters, with those that differ between its attempts: the epoch, and how much room there is.
    fn attempt_params(&self, inputs: &TickInputs, room: SectionLengths, estimate: &SizeEstimate) -> Tick {
        Tick {
            epoch: self.queue.epoch(),
            report_room: [room.bodies, room.touches, room.hits, room.contacts],
            joint_report_room: room.joints,
            water_report_room: room.water,
            pair_capacity: if estimate.expects_pairs { self.capacity(Table::Pairs) } else { 0 },
            pair_limit: self.limit(Table::Pairs),
            manifold_capacity: self.capacity(Table::Manifolds),
            subtree_task_capacity: self.capacity(Table::SubtreeTasks),
            triangle_contact_capacity: self.capacity(Table::TriangleContacts),
            touch_capacity: self.capacity(column::TOUCHES),
            hit_capacity: self.capacity(column::HITS),
            contact_report_capacity: self.capacity(column::CONTACT_REPORTS),
            rest_index_capacity: self.capacity(Table::RestItems),
            has_zones: (inputs.has_zones() && inputs.skipped_at.is_none()).into(),
            ..inputs.params
        }
    }
}

/// Sums a count over some ticks, without overflow.
fn total<'a>(ticks: impl Iterator<Item = &'a TickInputs>, count: impl Fn(&TickInputs) -> u32) -> u32 {
    ticks.map(count).fold(0, u32::saturating_add)
}
