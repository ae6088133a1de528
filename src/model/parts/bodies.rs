//! The bodies of a world, with running counts of the features that they use.

use std::ops::Deref;

use super::CountChange;
use crate::base::arena::{Arena, StoredArena};
use crate::base::error::Result;
use crate::base::id::{BodyId, GroupId};
use crate::model::{Body, BodyProperties, BodyType};
use crate::shape::{Mass, MassOverride};

/// What the host knows of a body, apart from its motion, which is in the mirror.
#[derive(Clone)]
pub struct BodyRecord {
    pub body_type: BodyType,
    pub properties: BodyProperties,
    pub mass_override: MassOverride,
    pub user_data: u64,
    pub is_enabled: bool,
    pub streams_contacts: bool,
    pub group: Option<GroupId>,
    /// The tick in which the body's lifetime ends.
    pub expiry: Option<u64>,
    /// The cached mass. It is `None` if the body's shapes or its override have changed since it was computed.
    pub mass: Option<Mass>,
    /// An upper bound on the distance from the centre of mass to the body's furthest point, computed together with
    /// `mass`.
    pub reach: f32,
    /// Whether the body's `Dynamics` on the GPU are out of date, with no edit queued yet to replace them.
    pub is_stale: bool,
    /// Whether the `Dynamics` that were last sent have a gyroscopic torque.
    pub tumbles: bool,
}

impl BodyRecord {
    /// The record of a new body. Its group and lifetime are set afterwards, because other parts track them too.
    pub fn new(body: &Body) -> Self {
        Self {
            body_type: body.body_type,
            properties: body.properties,
            mass_override: body.mass,
            user_data: body.user_data,
            is_enabled: body.is_enabled,
            streams_contacts: body.streams_contacts,
            group: None,
            expiry: None,
            mass: None,
            reach: 0.0,
            is_stale: false,
            tumbles: false,
        }
    }
}

/// How many bodies use each feature that needs kernels or buffers of its own.
#[derive(Clone, Default)]
pub struct BodyCounts {
    /// The bodies that are dynamic or kinematic.
    pub moving: u32,
    pub kinematic: u32,
    pub bullets: u32,
    /// The dynamic bodies that have a gyroscopic torque.
    pub tumbling: u32,
    /// The bodies that stream their contacts.
    pub streaming: u32,
    /// The bodies that ask for more iterations of the solver.
    pub requesting: u32,
}

impl BodyCounts {
    fn count(&mut self, body: &BodyRecord, change: CountChange) {
        change.apply(&mut self.moving, body.body_type != BodyType::Static);
        change.apply(&mut self.kinematic, body.body_type == BodyType::Kinematic);
        change.apply(&mut self.bullets, body.properties.is_bullet);
        change.apply(&mut self.tumbling, body.tumbles && body.body_type == BodyType::Dynamic);
        change.apply(&mut self.streaming, body.streams_contacts);
        change.apply(&mut self.requesting, body.properties.solver_iterations > 0);
    }
}

#[derive(Clone)]
pub struct Bodies {
    arena: Arena<BodyId, BodyRecord>,
    /// These counts always match the records in the arena.
    counts: BodyCounts,
    /// The slots that have been marked stale since the last tick. Some may have been sent or emptied since.
    stale: Vec<u32>,
}

impl Deref for Bodies {
    type Target = Arena<BodyId, BodyRecord>;

    fn deref(&self) -> &Self::Target {
        &self.arena
    }
}

impl Bodies {
    pub fn new(tag: u16, worlds: u32) -> Self {
        Self { arena: Arena::with_worlds(tag, worlds), counts: BodyCounts::default(), stale: Vec::new() }
    }

    pub fn counts(&self) -> &BodyCounts {
        &self.counts
    }

    pub fn add(&mut self, world: u32, record: BodyRecord) -> BodyId {
        self.counts.count(&record, CountChange::Add);
        self.arena.insert_in(world, record)
    }

    pub fn remove(&mut self, slot: u32) {
        let record = self.arena.remove(slot);
        self.counts.count(&record, CountChange::Remove);
    }

    /// Changes a record in a way that the counts may depend on.
    fn recount(&mut self, slot: u32, change: impl FnOnce(&mut BodyRecord)) {
        let record = &mut self.arena[slot];
        self.counts.count(record, CountChange::Remove);
        change(record);
        self.counts.count(record, CountChange::Add);
    }

    pub fn set_type(&mut self, slot: u32, body_type: BodyType) {
        self.recount(slot, |body| body.body_type = body_type);
        self.mark_stale(slot);
    }

    pub fn set_properties(&mut self, slot: u32, properties: BodyProperties) {
        self.recount(slot, |body| body.properties = properties);
    }

    pub fn set_streams_contacts(&mut self, slot: u32, streams_contacts: bool) {
        self.recount(slot, |body| body.streams_contacts = streams_contacts);
    }

    pub fn set_tumbles(&mut self, slot: u32, tumbles: bool) {
        self.recount(slot, |body| body.tumbles = tumbles);
    }

    pub fn set_enabled(&mut self, slot: u32, is_enabled: bool) {
        self.arena[slot].is_enabled = is_enabled;
    }

    pub fn set_user_data(&mut self, slot: u32, user_data: u64) {
        self.arena[slot].user_data = user_data;
    }

    /// Returns the group that the body was in.
    pub fn replace_group(&mut self, slot: u32, group: Option<GroupId>) -> Option<GroupId> {
        std::mem::replace(&mut self.arena[slot].group, group)
    }

    /// Returns the expiry that the body had.
    pub fn replace_expiry(&mut self, slot: u32, expiry: Option<u64>) -> Option<u64> {
        std::mem::replace(&mut self.arena[slot].expiry, expiry)
    }

    pub fn set_mass_override(&mut self, slot: u32, mass_override: MassOverride) {
        self.arena[slot].mass_override = mass_override;
        self.invalidate_mass(slot);
    }

    pub fn cache_mass(&mut self, slot: u32, mass: Mass, reach: f32) {
        let record = &mut self.arena[slot];
        record.mass = Some(mass);
        record.reach = reach;
    }

    pub fn invalidate_mass(&mut self, slot: u32) {
        self.arena[slot].mass = None;
        self.mark_stale(slot);
    }

    /// Notes that a body's `Dynamics` have to be sent again. They are sent as late as possible, so that the mass of a
    /// body that gains a thousand shapes is computed once.
    pub fn mark_stale(&mut self, slot: u32) {
        let record = &mut self.arena[slot];
        if !record.is_stale {
            record.is_stale = true;
            self.stale.push(slot);
        }
    }

    /// Clears a body's stale mark, and returns whether it had one. The slot may be empty.
    pub fn clear_stale(&mut self, slot: u32) -> bool {
        let is_stale = self.arena.get(slot).is_some_and(|record| record.is_stale);
        if is_stale {
            self.arena[slot].is_stale = false;
        }
        is_stale
    }

    /// Takes the list of the slots that may be stale. The caller has to send the `Dynamics` of those that are.
    pub fn take_stale(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.stale)
    }

    /// Fills this part, which must be empty, from a snapshot.
    pub fn restore<S>(
        &mut self,
        stored: &StoredArena<S>,
        record_of: impl FnMut(&S) -> Result<BodyRecord>,
    ) -> Result<()> {
        self.arena.restore(stored, record_of)?;
        for (slot, record) in self.arena.iter() {
            self.counts.count(record, CountChange::Add);
            if record.is_stale {
                self.stale.push(slot);
            }
        }
        Ok(())
    }
}
