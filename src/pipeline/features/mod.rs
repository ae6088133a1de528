//! The state that optional features keep on the host between ticks: their GPU buffers, and what the application has
//! asked of the next tick. Each feature has a type of its own, and this file says when each is reset or rolled back.

mod drawing;
mod effects;
mod exchange;
mod fields;
mod gravities;
mod particles;
mod rays;
mod water;
mod zones;

use drawing::Drawing;
use effects::EffectRequests;
use exchange::ExchangeState;
use fields::FieldBuffer;
use gravities::GravityTable;
pub use particles::Particles;
use rays::RayQueue;
use zones::ZonePlanner;

use crate::schema::{Counters, Tick};
use crate::stages::particles::Pools;
use crate::stages::{TickInputs, tree, wake};

#[derive(Default)]
pub struct Features {
    pub drawing: Drawing,
    pub effects: EffectRequests,
    pub exchange: ExchangeState,
    pub fields: FieldBuffer,
    pub water: water::WaterBuffer,
    pub gravities: GravityTable,
    pub particles: Particles,
    pub rays: RayQueue,
    pub zones: ZonePlanner,
    sorter: tree::Sorter,
    /// A rollback gives up the rest index, which this learns of from the reports.
    pub(super) indexer: wake::Indexer,
}

/// The part of [`Features`] that describes the GPU's state after a tick, and so has to be rolled back with it.
#[derive(Clone)]
pub(super) struct FeatureCheckpoint {
    particles: Pools,
    sorter: tree::Sorter,
}

impl Features {
    /// The policy that decides when the tree is sorted, as the last recorded tick left it.
    pub(super) fn sorter(&self) -> tree::Sorter {
        self.sorter
    }

    /// Has the next tick sort the whole tree.
    pub(super) fn force_full_sort(&mut self) {
        self.sorter = tree::Sorter::due();
    }

    /// Notes that a tick has been recorded with `inputs`, which uses up the requests for it.
    pub(super) fn close_tick(&mut self, inputs: &TickInputs, sorter: tree::Sorter) {
        self.particles.pools = inputs.particles.next_pools.clone();
        self.sorter = sorter;
        if inputs.builds_rest_index {
            self.indexer.note_build(inputs.params.serial);
        }
        self.clear_requests();
    }

    /// Learns from the counters of a tick that has finished.
    pub(super) fn observe(&mut self, tick: u64, params: &Tick, counters: &Counters) {
        self.sorter.observe(tick, counters);
        self.indexer.observe(params, counters);
        self.zones.observe(counters);
    }

    pub(super) fn checkpoint(&self) -> FeatureCheckpoint {
        FeatureCheckpoint { particles: self.particles.pools.clone(), sorter: self.sorter }
    }

    /// Goes back to a checkpoint. What had been asked of the next tick is dropped.
    pub(super) fn roll_back_to(&mut self, checkpoint: FeatureCheckpoint) {
        self.particles.pools = checkpoint.particles;
        self.sorter = checkpoint.sorter;
        self.clear_requests();
    }

    /// Takes over all of `old` that does not describe the GPU's state.
    pub(super) fn take_requests_of(&mut self, old: Self) {
        let pools = std::mem::take(&mut self.particles.pools);
        *self = Self { sorter: self.sorter, indexer: self.indexer, ..old };
        self.particles.pools = pools;
    }

    fn clear_requests(&mut self) {
        self.rays.clear();
        self.effects = EffectRequests::default();
        self.exchange.clear_requests();
        self.particles.requests.clear();
    }
}
