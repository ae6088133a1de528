//! The ring of recent ticks, and going back to one.
//!
//! The host's state after a tick mixes the edits up to that tick with whichever reports had come by then. A
//! checkpoint keeps that mixture as it was, and the reports are kept too. Going back takes in the missing ones
//! again, which is an order in which they might really have come.

use std::collections::{HashMap, VecDeque};
use std::ops::{Range, RangeInclusive};

use super::Pipeline;
use super::vault::{Rewind, Vault};
use crate::base::error::{Error, Result};
use crate::base::id::ParticlesId;
use crate::gpu::{OldBuffers, Store};
use crate::model::{Model, TickReport};
use crate::pipeline::readback::{Arrival, PendingReadback};
use crate::pipeline::stats::StepStats;
use crate::stages::{edits, particles, tree};

struct Checkpoint {
    serial: u32,
    model: Model,
    /// The last tick that the model had taken in.
    finished: u64,
    sorter: tree::Sorter,
    particle_arrays: HashMap<ParticlesId, particles::Arrays>,
    /// The hull records that may have been written since.
    overwritten: Vec<Range<u32>>,
}

#[derive(Default)]
pub struct History {
    checkpoints: VecDeque<Checkpoint>,
    reports: VecDeque<(TickReport<'static>, StepStats)>,
    /// By serial.
    pub vaults: HashMap<u32, Vault>,
    pub spares: Vec<Store>,
    /// Void ticks, which may still write to their slots and vaults.
    voided: Vec<(PendingReadback, Option<Vault>)>,
    /// For the next tick.
    pub rewind: Option<Rewind>,
}

impl History {
    pub fn bytes(&self) -> u64 {
        let vaults = self.vaults.values().chain(self.voided.iter().flat_map(|(_, vault)| vault));
        vaults.map(Vault::bytes).chain(self.spares.iter().map(Store::held_bytes)).sum()
    }

    pub fn keep_report(&mut self, report: TickReport<'_>, stats: &StepStats) {
        if !self.checkpoints.is_empty() {
            self.reports.push_back((report.into_owned(), stats.clone()));
        }
    }
}

impl Checkpoint {
    fn tick(&self) -> u64 {
        self.model.next_tick - 1
    }
}

impl Pipeline {
    /// After a tick has been recorded, with the hull records that it writes.
    pub(super) fn keep_checkpoint(&mut self, model: &Model, serial: u32, written: &[Range<u32>]) {
        let History { checkpoints, reports, .. } = &mut self.history;
        checkpoints.iter_mut().for_each(|checkpoint| checkpoint.overwritten.extend_from_slice(written));
        let depth = model.config.rollback_ticks as usize;
        checkpoints.drain(..checkpoints.len().saturating_sub(depth));
        checkpoints.extend((depth > 0).then(|| Checkpoint {
            serial,
            model: model.checkpoint(),
            finished: self.stats.tick,
            sorter: self.sorter,
            particle_arrays: self.particle_arrays.clone(),
            overwritten: Vec::new(),
        }));
        reports.retain(|(report, _)| checkpoints.front().is_some_and(|oldest| report.tick > oldest.finished));
        self.recycle();
    }

    /// Takes back the vaults and slots that nothing can still need or write to.
    pub(super) fn recycle(&mut self) {
        let History { checkpoints, vaults, spares, voided, rewind, .. } = &mut self.history;
        let is_needed = |serial: u32| {
            let mut rewinds = self.flights.iter().flat_map(|flight| &flight.rewind).chain(&*rewind);
            checkpoints.iter().any(|checkpoint| checkpoint.serial == serial)
                || self.flights.iter().any(|flight| flight.inputs.params.serial == serial)
                || rewinds.any(|rewind| rewind.serial == serial)
        };
        spares.extend(vaults.extract_if(|&serial, _| !is_needed(serial)).flat_map(|(_, vault)| vault.into_stores()));
        for (mut receipt, vault) in std::mem::take(voided) {
            match receipt.arrival() {
                Ok(Arrival::Pending) => voided.push((receipt, vault)),
                Ok(Arrival::Arrived(report)) => {
                    drop(report);
                    self.ring.give_back(receipt);
                    spares.extend(vault.into_iter().flat_map(Vault::into_stores));
                }
                Ok(Arrival::Never) | Err(_) => {}
            }
        }
        spares.retain(|_| !checkpoints.is_empty());
    }

    /// A recording cannot be taken back to its start, since its snapshot holds the edits of its first tick.
    pub fn kept_ticks(&self) -> Option<RangeInclusive<u64>> {
        let (first, last) = (self.history.checkpoints.front()?.tick(), self.history.checkpoints.back()?.tick());
        let first = self.tick_log().map_or(first, |log| first.max(log.first_tick()));
        (first <= last).then_some(first..=last)
    }

    pub fn roll_back(&mut self, model: &mut Model, tick: u64) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        match self.kept_ticks() {
            Some(kept) if kept.contains(&tick) => {}
            Some(kept) => {
                return Err(Error::NotKept {
                    tick,
                    cause: format!("ticks {} to {} are kept", kept.start(), kept.end()),
                });
            }
            None => {
                return Err(Error::NotKept {
                    tick,
                    cause: "none is kept: set `rollback_ticks`, and record a tick".into(),
                });
            }
        }
        let place = (tick - self.history.checkpoints[0].tick()) as usize;
        let checkpoint = &self.history.checkpoints[place];
        let hulls =
            edits::Uploaded::of_hulls(&self.gpu, &checkpoint.model.geometry_writes_over(&checkpoint.overwritten))?;
        self.history.rewind = Some(Rewind { serial: checkpoint.serial, hulls });
        (self.sorter, self.particle_arrays) = (checkpoint.sorter, checkpoint.particle_arrays.clone());

        let mut past = checkpoint.model.checkpoint();
        self.history.reports.retain(|(report, _)| report.tick <= tick);
        for (report, stats) in self.history.reports.iter().filter(|(report, _)| report.tick > checkpoint.finished) {
            past.take_in(report);
            past.forget_through(report.tick);
            self.stats = stats.clone();
        }
        self.earlier_stats.retain(|stats| stats.tick < self.stats.tick);
        model.rewind_to(past, self.stats.tick);
        self.history.checkpoints.truncate(place + 1);
        self.void_after(tick);
        Ok(())
    }

    fn void_after(&mut self, tick: u64) {
        let mut old_buffers = OldBuffers::default();
        for flight in self.flights.drain((tick - self.stats.tick) as usize..) {
            // Whether it carried these over is not known, and to do so again is harmless.
            old_buffers.append(flight.old_buffers);
            let vault = self.history.vaults.remove(&flight.inputs.params.serial);
            self.history.voided.extend(flight.receipt.map(|receipt| (receipt, vault)));
        }
        old_buffers.append(std::mem::take(&mut self.columns.old_buffers));
        self.columns.old_buffers = old_buffers;
        self.stall = self.stall.filter(|_| !self.flights.is_empty());
        self.overflows.void_after(tick);
        self.submitted_tick = self.submitted_tick.min(tick);
        (self.ray_batches, self.requests) = Default::default();
        if let Some(log) = &mut self.tick_log {
            log.cancel_after(tick);
        }
        // The gap keeps the next tick from being due before its rewind has run.
        self.next_serial = self.next_serial.wrapping_add(1);
    }
}
