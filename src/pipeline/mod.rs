//! Ticks in flight: recording them, taking in their reports, and recording again those that did not run.

mod drawing;
mod growth;
mod overflow;
mod planning;
pub mod readback;
mod rollback;
pub mod stats;
mod step;
#[cfg(test)]
mod tests;
mod tick_log;
mod transfer;
mod vault;
mod warm_up;

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use bytemuck::Zeroable;
pub use tick_log::{TickLog, TickOutcome};
pub use warm_up::warm_up;

use crate::base::error::{Error, Result};
use crate::base::id::ParticlesId;
use crate::gpu::{Allocations, BindGroups, Buffer, Columns, Gpu, OldBuffers, Profile, Recorder};
use crate::model::{MOST_IN_FLIGHT, Model, TickReport};
use crate::pipeline::readback::{Arrival, Lengths, PendingReadback, Report, Ring, Slot};
use crate::pipeline::stats::StepStats;
use crate::query::RayBatch;
use crate::schema::tables::{self, Table};
use crate::schema::{self, Counters, Tick};
use crate::stages::overflow::SkipPoint;
use crate::stages::{self, SizeEstimate, TickInputs, edits, exchange, particles, tree};
use vault::{Rewind, Vault};

/// How many ticks the guess at a report's length goes back.
const RECENT_TICKS: usize = 16;
/// A driver can fail a submission and say nothing. The device counts as lost once so many recordings of a tick in a row
/// have not run, or the tick has stalled more often than all its phases can call for.
const MOST_IDLE_RECORDINGS: u32 = 4;
const MOST_STALLS: u32 = 32;

struct Flight {
    inputs: TickInputs,
    /// What this tick carries over into grown columns before it starts.
    old_buffers: OldBuffers,
    rewind: Option<Rewind>,
    /// None while the tick is waiting to be recorded again.
    receipt: Option<PendingReadback>,
    stats: StepStats,
    /// How many of its recordings in a row have come back without having run.
    idle_recordings: u32,
    /// Why it is skipped.
    refusal: Option<Error>,
}

pub struct Pipeline {
    pub gpu: Arc<Gpu>,
    pub columns: Columns,
    pub is_minimal: bool,
    pub profile: Profile,
    /// Of the last finished tick.
    pub stats: StepStats,
    /// Of the finished ticks before that one, oldest first.
    earlier_stats: VecDeque<StepStats>,
    /// For the next tick.
    pub ray_batches: Vec<RayBatch>,
    pub requests: exchange::Requests,
    /// Where a recording has the next tick skipped.
    pub replayed_skip: Option<SkipPoint>,
    pub overflows: overflow::Overflows,
    /// Whether transforms have been asked for between ticks.
    pub is_drawn: bool,
    pub interface_buffers: Option<Arc<exchange::InterfaceBuffers>>,
    /// As they were last uploaded.
    gravities: Option<(Arc<std::collections::BTreeMap<u32, glam::Vec3>>, Buffer)>,
    /// As the last recorded tick has them.
    pub particle_arrays: HashMap<ParticlesId, particles::Arrays>,
    tick_log: Option<Box<dyn TickLog>>,
    history: rollback::History,
    next_serial: u32,
    /// The fields as they were last uploaded.
    fields: Option<Buffer>,
    recent_lengths: VecDeque<Lengths>,
    followers: Vec<growth::Follower>,
    counters: Counters,
    flights: VecDeque<Flight>,
    /// The counters of the first flight, if it is waiting for room.
    stall: Option<Counters>,
    epoch: u32,
    submitted_tick: u64,
    sorter: tree::Sorter,
    ring: Ring,
    bind_groups: BindGroups,
    /// A fault that the world cannot recover from.
    failure: Option<Error>,
}

impl Pipeline {
    pub fn new(gpu: Arc<Gpu>, is_minimal: bool) -> Result<Self> {
        Ok(Self {
            columns: tables::columns(&gpu, stages::COLUMNS)?,
            gpu,
            is_minimal,
            profile: Profile::default(),
            stats: StepStats::default(),
            earlier_stats: VecDeque::new(),
            ray_batches: Vec::new(),
            requests: Default::default(),
            replayed_skip: None,
            overflows: Default::default(),
            is_drawn: false,
            interface_buffers: None,
            gravities: None,
            particle_arrays: HashMap::new(),
            tick_log: None,
            history: rollback::History::default(),
            next_serial: 0,
            fields: None,
            recent_lengths: VecDeque::new(),
            followers: Vec::new(),
            counters: Counters::zeroed(),
            flights: VecDeque::new(),
            stall: None,
            epoch: 0,
            submitted_tick: 0,
            sorter: tree::Sorter::default(),
            ring: Ring::default(),
            bind_groups: BindGroups::default(),
            failure: None,
        })
    }

    pub fn in_flight(&self) -> u32 {
        self.flights.len() as u32
    }

    /// The stats of as many finished ticks as one poll can take in, oldest first.
    pub fn recent_stats(&self) -> impl Iterator<Item = &StepStats> {
        // Those of a world that has not stepped yet are of no tick, and have no dispatches.
        self.earlier_stats.iter().chain([&self.stats]).filter(|stats| stats.dispatches > 0)
    }

    /// Changes whenever a tick finishes or is recorded again.
    pub fn progress(&self) -> (u64, u32) {
        (self.stats.tick, self.epoch)
    }

    /// Records the model's next tick, with its pending changes. On an error they stay pending.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, model: &mut Model) -> Result<u64> {
        self.unless_failed(|pipeline| pipeline.launch(encoder, model))
    }

    /// Once the device is lost, every call says so.
    fn unless_failed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let result = work(self);
        if matches!(result, Err(Error::DeviceLost)) {
            self.failure = Some(Error::DeviceLost);
        }
        result
    }

    fn launch(&mut self, encoder: &mut wgpu::CommandEncoder, model: &mut Model) -> Result<u64> {
        if self.in_flight() >= MOST_IN_FLIGHT {
            return Err(Error::TooManyTicksInFlight { ticks: self.in_flight() });
        }
        let tick = model.next_tick;
        let allocations = Allocations::now();
        let (inputs, sorter) = self.inputs(model)?;
        let edited = self
            .flights
            .iter()
            .map(|flight| &flight.inputs)
            .chain([&inputs])
            .map(|inputs| inputs.uploads.reported_bodies);
        let room = self.report_room(&inputs, edited.fold(0, u32::saturating_add));
        let slot = self.ring.take(&self.gpu, room, &inputs.attachments(), self.profile)?;
        let vault = inputs
            .is_saved
            .then(|| Vault::new(&self.gpu, &self.columns, &inputs, &mut self.history.spares))
            .transpose()?;
        let (params, written_geometry) = (inputs.params, inputs.written_geometry.clone());
        let commands = model.close_tick(&params);
        if let Some(log) = &mut self.tick_log {
            log.add_tick(commands);
        }
        self.next_serial = self.next_serial.wrapping_add(1);
        for set in &inputs.particles {
            model.particles[set.id.index()].close_tick(params.dt);
            self.particle_arrays.insert(set.id, set.arrays.clone());
        }
        self.ray_batches.clear();
        self.sorter = sorter;
        self.requests = Default::default();
        self.replayed_skip = None;
        let stats = StepStats { tick, upload_bytes: inputs.upload_bytes, ..StepStats::default() };
        self.flights.push_back(Flight {
            inputs,
            old_buffers: std::mem::take(&mut self.columns.old_buffers),
            rewind: self.history.rewind.take(),
            receipt: None,
            stats,
            idle_recordings: 0,
            refusal: None,
        });
        let last = self.flights.len() - 1;
        self.encode(encoder, last, slot, vault)?;
        self.flights[last].stats.add_allocations(allocations.elapsed());
        self.keep_checkpoint(model, params.serial, &written_geometry);
        Ok(tick)
    }

    fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        index: usize,
        slot: Slot,
        vault: Option<Vault>,
    ) -> Result<()> {
        let total = |of: fn(&edits::Uploaded) -> u32| {
            self.flights.iter().take(index + 1).map(|flight| of(&flight.inputs.uploads)).fold(0, u32::saturating_add)
        };
        let estimate = SizeEstimate {
            counters: self.counters,
            new_shapes: total(|up| up.shapes),
            edited_bodies: total(|up| up.edited_bodies),
            edited_joints: total(|up| up.joints),
        };
        let [report_room @ .., joint_report_room] = slot.room;
        let params = Tick {
            epoch: self.epoch,
            report_room,
            joint_report_room,
            pair_capacity: self.capacity(Table::Pairs),
            pair_limit: self.limit(Table::Pairs),
            manifold_capacity: self.capacity(Table::Manifolds),
            part_capacity: self.capacity(Table::Parts),
            triangle_contact_capacity: self.capacity(Table::TriangleContacts),
            touch_capacity: self.capacity(Table::Touches),
            hit_capacity: self.capacity(Table::Hits),
            contact_report_capacity: self.capacity(Table::ContactReports),
            ..self.flights[index].inputs.params
        };
        let inherits_sleep_orders = index > 0 && self.flights[index - 1].inputs.defers_sleep_orders();
        let Flight { inputs, old_buffers, rewind, receipt, stats, .. } = &mut self.flights[index];
        inputs.feature_counts.has_drowsy |= inherits_sleep_orders;
        // The last recording gives up its timestamp queries before this one asks for any.
        *receipt = None;
        let mut gauge = slot.gauge(&self.gpu);
        slot.send_params(&self.gpu, encoder, &self.columns, &params);
        let mut recorder = Recorder::new(&self.gpu, &self.columns, &mut self.bind_groups, encoder);
        recorder.gauge = gauge.as_mut();
        recorder.is_odd = params.number % 2 == 1;
        let (mut old_buffers, nothing) = (&*old_buffers, OldBuffers::default());
        if let Some(rewind) = rewind {
            self.history.vaults[&rewind.serial].restore(
                &mut recorder,
                rewind,
                std::mem::replace(&mut old_buffers, &nothing),
            );
        }
        // Half a tick may be in the encoder by now, so there is no way back from a fault.
        let passes = step::record(recorder, inputs, &estimate, old_buffers)
            .inspect_err(|error| self.failure = Some(error.clone()))?;
        stats.add_passes(&passes);
        if let Some(vault) = vault {
            vault.save(encoder, &self.columns, params.number.is_multiple_of(2));
            self.history.vaults.insert(params.serial, vault);
        }
        stats.readback_bytes += slot.used_bytes();
        *receipt = Some(slot.request(encoder, &self.columns, passes, gauge, &inputs.attachments()));
        stats.upload_bytes += size_of::<Tick>() as u64;
        Ok(())
    }

    /// Takes in the ticks that have finished, and sets going again any that the GPU has passed over.
    /// Returns whether the device had been idle.
    pub fn poll(&mut self, model: &mut Model) -> Result<bool> {
        self.unless_failed(|pipeline| {
            pipeline.gpu.poll().and_then(|was_idle| pipeline.take_in(model).map(|()| was_idle))
        })
    }

    fn take_in(&mut self, model: &mut Model) -> Result<()> {
        self.recycle();
        while let Some(flight) = self.flights.front_mut() {
            let Some(receipt) = &mut flight.receipt else { return self.record_again() };
            match receipt.arrival()? {
                Arrival::Pending => break,
                Arrival::Never => flight.receipt = None,
                Arrival::Arrived(report) => self.read(report, model)?,
            }
        }
        Ok(())
    }

    /// Acts on the report of the first flight.
    fn read(&mut self, report: Report, model: &mut Model) -> Result<()> {
        let mut flight = self.flights.pop_front().expect("the report is a flight's");
        let receipt = flight.receipt.take().expect("the report came by its receipt");
        let (counters, params) = (report.counters(), flight.inputs.params);
        if let Some(gauge) = &receipt.gauge {
            flight.stats.add_readings(&self.gpu, &receipt.passes, gauge, report.readings());
        }
        let has_finished = counters[schema::DUE_TICK] == params.serial.wrapping_add(1);
        if has_finished {
            self.counters = counters;
            let stats = self.completed(std::mem::take(&mut flight.stats));
            if self.earlier_stats.len() + 1 == MOST_IN_FLIGHT as usize {
                self.earlier_stats.pop_front();
            }
            self.earlier_stats.push_back(std::mem::replace(&mut self.stats, stats));
            self.stats.gpu_bytes += receipt.slot.held_bytes();
            self.deliver(&report, &flight.inputs, model);
            self.overflows.was_last_skipped = flight.refusal.is_some();
            if let Some(error) = flight.refusal.take().or_else(|| self.check_lists(&flight.inputs, &counters).err()) {
                self.overflows.note(self.stats.tick, error);
            }
        }
        drop(report);
        self.ring.give_back(receipt);

        if has_finished {
            self.sorter.observe(self.stats.tick, &params, &counters);
            // A body that was reported for an edit alone says nothing of the ticks to come.
            let mut lengths = readback::lengths_in(&counters);
            lengths[0] = lengths[0].min(counters[schema::KEPT_BODIES]);
            self.note_lengths(lengths);
            return Ok(());
        }
        let phase = counters[schema::DUE_PHASE];
        let has_run = counters[schema::DUE_TICK] == params.serial && counters[schema::EPOCH] == self.epoch;
        if has_run && phase != schema::PHASE_START {
            flight.inputs.params.phase = phase;
            flight.old_buffers = OldBuffers::default();
            flight.rewind = None;
            flight.stats.stalls += 1;
            flight.idle_recordings = 0;
            self.stall = Some(counters);
        } else {
            flight.idle_recordings += 1;
        }
        let is_hopeless = phase == schema::PHASE_ABORTED
            || flight.idle_recordings == MOST_IDLE_RECORDINGS
            || flight.stats.stalls > MOST_STALLS;
        self.flights.push_front(flight);
        if is_hopeless { Err(Error::DeviceLost) } else { Ok(()) }
    }

    fn note_lengths(&mut self, lengths: Lengths) {
        if self.recent_lengths.len() == RECENT_TICKS {
            self.recent_lengths.pop_front();
        }
        self.recent_lengths.push_back(lengths);
    }

    fn completed(&self, stats: StepStats) -> StepStats {
        let in_flight = |flight: &Flight| {
            flight.inputs.uploads.bytes() + flight.receipt.as_ref().map_or(0, |receipt| receipt.slot.held_bytes())
        };
        StepStats {
            awake_bodies: self.counters[schema::KEPT_BODIES],
            pairs: self.counters[schema::KEPT_PAIRS] - self.counters[schema::DEAD_PAIRS],
            manifolds: self.counters[schema::CONSTRAINTS],
            contacts: self.counters[schema::TOUCHING],
            joints: self.counters[schema::KEPT_JOINTS],
            uncolored: self.counters[schema::COLOR_SIZES + schema::UNCOLORED],
            gpu_bytes: self.columns.bytes()
                + self.particle_arrays.values().map(|arrays| arrays.bytes).sum::<u64>()
                + self.ring.bytes()
                + self.history.bytes()
                + self.flights.iter().map(in_flight).sum::<u64>(),
            ..stats
        }
    }

    /// Records and submits every flight afresh. No earlier recording of one can run after this.
    fn record_again(&mut self) -> Result<()> {
        let allocations = Allocations::now();
        if let Some(stalled) = self.stall {
            self.relieve(&stalled).or_else(|refusal| self.do_without_room(refusal))?;
            self.stall = None;
        }
        for index in 0..self.flights.len() {
            let TickInputs { feature_counts, params, .. } = self.flights[index].inputs;
            self.follow(&feature_counts, &params)?;
        }
        let (mut slots, mut edited) = (Vec::new(), 0_u32);
        for Flight { inputs, .. } in &self.flights {
            edited = edited.saturating_add(inputs.uploads.reported_bodies);
            let vault = inputs
                .is_saved
                .then(|| Vault::new(&self.gpu, &self.columns, inputs, &mut self.history.spares))
                .transpose()?;
            slots.push((
                self.ring.take(&self.gpu, self.report_room(inputs, edited), &inputs.attachments(), self.profile)?,
                vault,
            ));
        }

        // All are recorded against the buffers as they are now, so the first carries everything over.
        let mut old_buffers = OldBuffers::default();
        self.flights.iter_mut().for_each(|flight| old_buffers.append(std::mem::take(&mut flight.old_buffers)));
        old_buffers.append(std::mem::take(&mut self.columns.old_buffers));
        self.flights[0].old_buffers = old_buffers;

        self.epoch += 1;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (index, (slot, vault)) in slots.into_iter().enumerate() {
            self.encode(&mut encoder, index, slot, vault)?;
        }
        self.flights[0].stats.add_allocations(allocations.elapsed());
        self.submit(encoder)
    }

    /// Submits an encoder that holds every flight.
    pub fn submit(&mut self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.submitted_tick = self.stats.tick + u64::from(self.in_flight());
        self.gpu.submit(encoder).inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Whether the next tick to finish is known to be on its way. One in a user's encoder never is.
    pub fn is_next_submitted(&self) -> bool {
        self.submitted_tick > self.stats.tick
    }

    /// Hands the report of the tick that has just finished to the model.
    fn deliver(&mut self, report: &Report, inputs: &TickInputs, model: &mut Model) {
        let (tick, counters, is_skipped) = (self.stats.tick, report.counters(), inputs.skipped_at.is_some());
        let mut attached = report.attachments();
        let mut next = || attached.next().unwrap_or_default();
        inputs.ray_batches.iter().for_each(|batch| batch.deliver(model, bytemuck::cast_slice(next())));
        let report = TickReport {
            tick,
            bodies: Cow::Borrowed(report.section(schema::REPORTED_BODIES)),
            touches: Cow::Borrowed(report.section(schema::TOUCHES)),
            hits: Cow::Borrowed(report.section(schema::HITS)),
            omitted_hits: counters[schema::ALL_HITS].saturating_sub(counters[schema::HITS]),
            contacts: Cow::Borrowed(report.section(schema::CONTACT_REPORTS)),
            joints: Cow::Borrowed(report.section(schema::JOINT_REPORTS)),
            sets: inputs
                .particles
                .iter()
                .map(|set| set.deliver(next(), bytemuck::cast_slice(next()), is_skipped))
                .collect(),
            observations: Cow::Borrowed(bytemuck::cast_slice(next())),
            hash: (inputs.params.is_hashed == 1).then(|| counters.hash()),
            has_sleep_events: inputs.params.announced & schema::BODY_SLEPT != 0,
            is_skipped,
            defers_sleep_orders: inputs.defers_sleep_orders(),
        };
        model.take_in(&report);
        model.forget_through(tick);
        let settled = self.kept_ticks().map_or(tick, |kept| tick.min(*kept.start()));
        let given = exchange::Given::of([(); 3].map(|()| next()));
        if let Some(log) = &mut self.tick_log {
            log.finish_tick(TickOutcome {
                tick,
                hash: counters.hash(),
                pass_outputs: given,
                skipped_at: inputs.skipped_at,
                settled_tick: settled,
            });
        }
        self.history.keep_report(report, &self.stats);
    }
}
