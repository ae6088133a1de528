//! How much room to leave in a tick's report.
//!
//! The commands that copy a report out are recorded before the tick runs, but only the GPU learns how long its lists
//! are. So the host guesses from recent ticks. A guess that is too large wastes bandwidth. One that is too small stalls
//! the tick at its very end, until it is retried with enough room. Neither changes a result.

use std::collections::VecDeque;

use super::growth::Tables;
use crate::gpu::TableId;
use crate::schema::tables::Table;
use crate::schema::{Counter, Counters, column};
use crate::stages::TickInputs;

/// How many ticks the guess looks back.
const RECENT_TICKS: usize = 16;
/// The entries that are added to every guess, so that a quiet world has room for a few events.
const SPARE_ROOM: SectionLengths =
    SectionLengths { bodies: 32, touches: 128, hits: 32, contacts: 16, joints: 16, water: 32 };

/// A number of entries for each list in a report.
#[derive(Clone, Copy, Default)]
pub struct SectionLengths {
    pub bodies: u32,
    pub touches: u32,
    pub hits: u32,
    pub contacts: u32,
    pub joints: u32,
    pub water: u32,
}

impl SectionLengths {
    /// The lengths that a tick has counted, whether or not they fitted.
    pub fn counted_in(counters: &Counters) -> Self {
        Self {
            bodies: counters[Counter::ReportedBodies],
            touches: counters[Counter::Touches],
            hits: counters[Counter::Hits],
            contacts: counters[Counter::ContactReports],
            joints: counters[Counter::JointReports],
            water: counters[Counter::WaterReports],
        }
    }

    /// The lengths in the order in which the sections lie in a report.
    pub fn in_order(self) -> [u32; 6] {
        [self.bodies, self.touches, self.hits, self.contacts, self.joints, self.water]
    }

    /// The lengths of the lists that a tick copies into its report.
    pub fn read_back_in(self, inputs: &TickInputs) -> Self {
        Self { hits: if inputs.keeps_hits_on_gpu { 0 } else { self.hits }, ..self }
    }

    /// Combines two sets of lengths, section by section.
    fn combine(self, other: Self, operation: fn(u32, u32) -> u32) -> Self {
        Self {
            bodies: operation(self.bodies, other.bodies),
            touches: operation(self.touches, other.touches),
            hits: operation(self.hits, other.hits),
            contacts: operation(self.contacts, other.contacts),
            joints: operation(self.joints, other.joints),
            water: operation(self.water, other.water),
        }
    }
}

/// Guesses the lengths of reports from those of recent ones.
#[derive(Default)]
pub struct ReportSizer {
    /// The lengths that were last counted, oldest first.
    recent: VecDeque<SectionLengths>,
}

impl ReportSizer {
    pub fn observe(&mut self, lengths: SectionLengths) {
        if self.recent.len() == RECENT_TICKS {
            self.recent.pop_front();
        }
        self.recent.push_back(lengths);
    }

    /// The room to leave in the report of a tick.
    ///
    /// `awake_bodies` is the count of the last finished tick. `edited_bodies` and `edited_joints` count the edits
    /// since that tick, any of which may add an entry.
    pub fn room(
        &self,
        tables: &Tables,
        inputs: &TickInputs,
        awake_bodies: u32,
        edited_bodies: u32,
        edited_joints: u32,
    ) -> SectionLengths {
        let wanted = if tables.is_minimal() {
            self.recent.back().copied().unwrap_or_default()
        } else {
            self.guess(inputs, awake_bodies, edited_bodies, edited_joints).combine(SPARE_ROOM, u32::saturating_add)
        };
        // A list is no longer than its column, and is empty in a world that does not use it.
        let capacity_if = |is_used: bool, table: TableId| if is_used { tables.capacity(table) } else { 0 };
        let feature_counts = &inputs.feature_counts;
        let longest = SectionLengths {
            bodies: tables.capacity(Table::Bodies),
            touches: capacity_if(feature_counts.has_touches, column::TOUCHES.into()),
            hits: capacity_if(feature_counts.has_hits, column::HITS.into()),
            contacts: capacity_if(feature_counts.has_streams, column::CONTACT_REPORTS.into()),
            joints: capacity_if(feature_counts.has_joints(), Table::Joints.into()),
            water: capacity_if(feature_counts.has_water, column::WATER_REPORTS.into()),
        };
        wanted.combine(longest, u32::min)
    }

    /// The longest recent length of each list, with a margin for how fast that list can grow.
    fn guess(&self, inputs: &TickInputs, awake_bodies: u32, edited_bodies: u32, edited_joints: u32) -> SectionLengths {
        let mut peak = SectionLengths::default();
        for &lengths in &self.recent {
            peak = peak.combine(lengths, u32::max);
        }
        let waking_bodies = if inputs.has_sleepers() { peak.bodies / 8 } else { 0 };
        // A joint that breaks is reported even if it is not mirrored, so a report can list more than the mirrored ones.
        let max_joints = inputs.feature_counts.reported_joints.max(peak.joints);
        SectionLengths {
            bodies: peak.bodies.saturating_add(waking_bodies).saturating_add(edited_bodies),
            touches: 2 * peak.touches + awake_bodies / 4 + inputs.uploads.shapes,
            hits: 2 * peak.hits + awake_bodies / 32,
            contacts: peak.contacts + peak.contacts / 2,
            joints: (peak.joints + peak.joints / 8).saturating_add(edited_joints).min(max_joints),
            water: (2 * peak.water + awake_bodies / 32).saturating_add(edited_bodies.saturating_mul(2)),
        }
    }
}
