//! The force fields, kill regions and explosions of a world, as the GPU takes them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use crate::base::arena::{Arena, StoredArena};
use crate::base::check;
use crate::base::copy_on_write::Shared;
use crate::base::error::Result;
use crate::base::id::FieldId;
use crate::base::math::Cells;
use crate::model::{Field, Water};
use crate::schema::{self, FieldFlags, FieldKind};

/// The most fields in one world. Every awake body is tested against every field.
pub const MAX_FIELDS: usize = 256;

#[derive(Clone)]
pub struct Fields {
    /// The fields that act in every tick. A new or replaced one is flagged as changed until it has been uploaded.
    persistent: Arena<FieldId, schema::Field>,
    /// The fields of the next tick alone, each with its world. They are explosions, and the regions that persistent
    /// fields have left, which only wake the bodies in them.
    transient: Vec<(u32, schema::Field)>,
    /// The water of each slot whose field is water.
    waters: Shared<BTreeMap<u32, Water>>,
    worlds: u32,
    /// Whether the list that was last uploaded is out of date.
    is_stale: bool,
}

impl Deref for Fields {
    type Target = Arena<FieldId, schema::Field>;

    fn deref(&self) -> &Self::Target {
        &self.persistent
    }
}

/// Flags a field as changed, so that it wakes the bodies in its region.
fn flagged_as_changed(field: schema::Field) -> schema::Field {
    schema::Field { flags: field.flags | FieldFlags::CHANGED, ..field }
}

impl Fields {
    pub fn new(tag: u16, worlds: u32) -> Self {
        Self {
            persistent: Arena::with_worlds(tag, worlds),
            transient: Vec::new(),
            waters: Shared::default(),
            worlds,
            is_stale: false,
        }
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn transient(&self) -> &[(u32, schema::Field)] {
        &self.transient
    }

    pub fn waters(&self) -> &BTreeMap<u32, Water> {
        &self.waters
    }

    pub fn set_water(&mut self, slot: u32, water: Option<Water>) {
        match water {
            Some(water) => self.waters.insert(slot, water),
            None => self.waters.remove(&slot),
        };
    }

    pub fn definition(&self, slot: u32, cells: Cells) -> Field {
        Field::from_gpu(&self.persistent[slot], self.waters.get(&slot).copied(), cells)
    }

    fn check_room(&self, world: u32) -> Result<()> {
        let count = self.list_of(world).into_iter().filter(|field| field.kind != FieldKind::None).count();
        check::within("the number of fields and explosions", count + 1, 1..=MAX_FIELDS)?;
        Ok(())
    }

    pub fn add(&mut self, world: u32, field: schema::Field) -> Result<FieldId> {
        self.check_room(world)?;
        self.is_stale = true;
        Ok(self.persistent.insert_in(world, flagged_as_changed(field)))
    }

    pub fn add_transient(&mut self, world: u32, field: schema::Field) -> Result<()> {
        self.check_room(world)?;
        self.is_stale = true;
        self.transient.push((world, flagged_as_changed(field)));
        Ok(())
    }

    pub fn replace(&mut self, slot: u32, field: schema::Field) {
        let old = std::mem::replace(&mut self.persistent[slot], flagged_as_changed(field));
        self.wake_region_of(slot, old);
    }

    pub fn remove(&mut self, slot: u32) {
        let old = self.persistent.remove(slot);
        self.wake_region_of(slot, old);
    }

    /// Wakes the bodies that a replaced or removed field may have held still. A field that is still flagged as changed
    /// has never been uploaded, and so has held none.
    fn wake_region_of(&mut self, slot: u32, old: schema::Field) {
        if !old.flags.contains(FieldFlags::CHANGED) {
            let region = schema::Field { kind: FieldKind::None.into(), ..old };
            self.transient.push((slot % self.worlds, flagged_as_changed(region)));
        }
        self.is_stale = true;
    }

    /// Wakes the bodies of a world that have fallen asleep on particles.
    pub fn wake_bodies_on_particles(&mut self, world: u32) {
        let flags = FieldFlags::CHANGED | FieldFlags::ON_PARTICLES;
        let rotation = glam::Quat::IDENTITY.to_array();
        let everywhere = schema::Field { flags, rotation, radius: f32::MAX, ..schema::Field::default() };
        if !self.transient.contains(&(world, everywhere)) {
            self.transient.push((world, everywhere));
            self.is_stale = true;
        }
    }

    /// The fields that act in one world in the next tick.
    pub fn list_of(&self, world: u32) -> Vec<schema::Field> {
        let slots = (world..self.persistent.slot_count()).step_by(self.worlds as usize);
        let mut list: Vec<_> = slots.filter_map(|slot| self.persistent.get(slot)).copied().collect();
        for &(own_world, field) in &self.transient {
            if own_world == world {
                list.push(field);
            }
        }
        list
    }

    /// The fields of all the worlds, interleaved: field `n` of a world is at `n * worlds + world`. A world that has
    /// fewer fields than the others is padded with blanks.
    pub fn list(&self) -> Vec<schema::Field> {
        let persistent = self.persistent.iter().map(|(slot, &field)| (slot % self.worlds, field));
        let mut list = Vec::new();
        let mut counts = HashMap::<u32, u32>::new();
        for (world, field) in persistent.chain(self.transient.iter().copied()) {
            let count = counts.entry(world).or_default();
            let row_start = (*count * self.worlds) as usize;
            *count += 1;
            if list.len() == row_start {
                list.resize(row_start + self.worlds as usize, schema::Field::default());
            }
            list[row_start + world as usize] = field;
        }
        list
    }

    pub fn has_blasts(&self) -> bool {
        self.transient.iter().any(|(_, field)| field.kind == FieldKind::Blast)
    }

    /// Whether any field that acts on whole bodies has a mask.
    pub fn has_masks(&self) -> bool {
        self.persistent.iter().any(|(_, field)| field.mask != u32::MAX)
    }

    /// The rows of `list` in which some world has a blast.
    pub fn blast_rows(&self) -> Vec<u32> {
        let list = self.list();
        let rows = (0..).zip(list.chunks(self.worlds as usize));
        rows.filter(|(_, row)| row.iter().any(|field| field.kind == FieldKind::Blast)).map(|(index, _)| index).collect()
    }

    pub fn mark_sent(&mut self) {
        for slot in self.persistent.slots() {
            self.persistent[slot].flags &= !FieldFlags::CHANGED;
        }
        // The uploaded list must not be used again if it holds fields that were for one tick.
        self.is_stale = !self.transient.is_empty();
        self.transient.clear();
    }

    /// Fills this part, which must be empty, from a snapshot.
    pub fn restore(
        &mut self,
        persistent: &StoredArena<schema::Field>,
        transient: Vec<(u32, schema::Field)>,
    ) -> Result<()> {
        self.transient = transient;
        self.is_stale = true;
        self.persistent.restore(persistent, |&field| Ok(field))
    }
}
