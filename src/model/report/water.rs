//! Which bodies are in which water, and the events of a change to that.
//!
//! The GPU reports a body's water whenever the host may not know it, and this decides whether that is news. So each
//! enter gets exactly one leave, through removals, rollbacks and snapshots.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::TickReport;
use crate::base::copy_on_write::Shared;
use crate::base::id::FieldId;
use crate::model::Model;
use crate::model::event::{BodyInfo, EventKind};
use crate::schema::{BodyFlags, BodyReport, NONE};

/// The bodies that have had an enter and not yet its leave.
#[derive(Clone, Default)]
pub struct WetBodies {
    by_slot: Shared<BTreeMap<u32, (BodyInfo, FieldId)>>,
    /// The water fields of the last tick, unless that was before a restore.
    fields: Option<Arc<[FieldId]>>,
}

impl WetBodies {
    pub fn restored(bodies: &[(BodyInfo, FieldId)]) -> Self {
        let mut wet = Self::default();
        wet.by_slot.extend(bodies.iter().map(|&(body, field)| (body.id.index(), (body, field))));
        wet
    }

    pub fn to_vec(&self) -> Vec<(BodyInfo, FieldId)> {
        self.by_slot.values().copied().collect()
    }

    pub fn water_of(&self, body: u32) -> Option<(BodyInfo, FieldId)> {
        self.by_slot.get(&body).copied()
    }
}

fn field_in_slot(fields: &[FieldId], slot: u32) -> Option<FieldId> {
    fields.binary_search_by_key(&slot, |field| field.index()).ok().map(|index| fields[index])
}

impl Model {
    /// `with_events` has the bodies that something has happened to in the tick.
    pub(super) fn take_in_water(&mut self, report: &TickReport<'_>, with_events: &[&BodyReport]) {
        let tick = report.tick;
        let fields = report.water_fields.as_deref().unwrap_or_default();
        let body_in = |slot: u32| {
            let present = || self.bodies.get(slot).map(|_| self.body_info(slot));
            self.tombstones.bodies.find(slot, tick).or_else(present)
        };

        // This has the water that each body is in now, if that may have changed.
        let mut news = BTreeMap::new();
        if self.wet_bodies.fields.as_deref() != Some(fields) || !self.tombstones.bodies.is_empty() {
            for (&slot, &(body, field)) in self.wet_bodies.by_slot.iter() {
                let is_there = body_in(slot).is_some_and(|present| present.id == body.id);
                if !is_there || field_in_slot(fields, field.index()) != Some(field) {
                    news.insert(slot, None);
                }
            }
        }
        for found in report.water.iter() {
            let field = if found.field == NONE { None } else { field_in_slot(fields, found.field) };
            news.insert(found.body, body_in(found.body).zip(field));
        }
        for body in with_events.iter().filter(|body| body.flags.contains(BodyFlags::KILLED)) {
            news.insert(body.body, None);
        }
        let ids = |wet: Option<(BodyInfo, FieldId)>| wet.map(|(body, field)| (body.id, field));
        news.retain(|&slot, &mut now| ids(self.wet_bodies.water_of(slot)) != ids(now));

        for slot in news.keys() {
            if let Some((body, field)) = self.wet_bodies.by_slot.remove(slot) {
                self.event_queue.push(tick, EventKind::WaterLeave(body, field));
            }
        }
        for (body, field) in news.into_values().flatten() {
            self.wet_bodies.by_slot.insert(body.id.index(), (body, field));
            self.event_queue.push(tick, EventKind::WaterEnter(body, field));
        }
        self.wet_bodies.fields.clone_from(&report.water_fields);
    }
}
