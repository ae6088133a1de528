//! Values in stable slots, and the generation-checked ids that name them.
//!
//! The worlds of a batch share one arena, with their slots interleaved: world `n` of `k` has the slots `n`, `n + k` and
//! so on. So a slot tells its world, and the order of a world's slots depends on nothing that happens in another.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::copy_on_write::{Pages, Shared};
use crate::base::error::{Error, Result};
use crate::base::id::{ANY_TAG, Id, Key, MAX_SLOTS};

const MAX_GENERATION: u32 = (1 << 22) - 1;

#[derive(Clone, Serialize, Deserialize)]
struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

impl<T> Slot<T> {
    const UNUSED: Self = Self { generation: 0, value: None };
}

#[derive(Clone, Default)]
struct WorldSlots {
    /// How many of the world's slots have ever been used.
    used: u32,
    free: Vec<u32>,
}

/// A slot map. Indexing it by a bare slot panics if the slot is empty.
#[derive(Clone)]
pub struct Arena<I, T> {
    /// The tag of the ids that it gives out, by which it tells them from those of another `World`.
    tag: u16,
    slots: Pages<Slot<T>>,
    worlds: Shared<Vec<WorldSlots>>,
    len: usize,
    id: PhantomData<I>,
}

/// An arena's slots as they were at some time. They share their memory with the arena until it changes.
pub struct HeldSlots<T>(Pages<Slot<T>>);

impl<T> Default for HeldSlots<T> {
    fn default() -> Self {
        Self(Pages::default())
    }
}

/// The stored form of an arena.
#[derive(Serialize, Deserialize)]
pub struct StoredArena<T> {
    slots: Vec<Slot<T>>,
    /// The slots that have been emptied and can be used again. Each world takes the last of its own first.
    free: Vec<u32>,
}

impl<I: Id, T: Clone> Arena<I, T> {
    pub fn new(tag: u16) -> Self {
        Self::with_worlds(tag, 1)
    }

    pub fn with_worlds(tag: u16, worlds: u32) -> Self {
        Self {
            tag,
            slots: Pages::default(),
            worlds: vec![WorldSlots::default(); worlds as usize].into(),
            len: 0,
            id: PhantomData,
        }
    }

    pub fn tag(&self) -> u16 {
        self.tag
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot that has ever been used, rounded up to a multiple of the number of worlds.
    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// What `slot_count` would be after `more` insertions in a world.
    pub fn slot_count_with(&self, world: u32, more: usize) -> u64 {
        let WorldSlots { used, free } = &self.worlds[world as usize];
        let rows = u64::from(*used).saturating_add(more.saturating_sub(free.len()) as u64);
        rows.saturating_mul(self.worlds.len() as u64).max(self.slots.len() as u64)
    }

    pub fn insert(&mut self, value: T) -> I {
        self.insert_in(0, value)
    }

    pub fn insert_in(&mut self, world: u32, value: T) -> I {
        let worlds = self.worlds.len() as u32;
        let WorldSlots { used, free } = &mut self.worlds[world as usize];
        let index = if let Some(index) = free.pop() {
            self.slots[index as usize].value = Some(value);
            index
        } else {
            let index = *used * worlds + world;
            *used += 1;
            self.slots.set(index as usize, Slot { generation: 0, value: Some(value) }, Slot::UNUSED);
            self.slots.grow_to((*used * worlds) as usize, Slot::UNUSED);
            index
        };
        self.len += 1;
        self.id_at(index)
    }

    pub fn remove(&mut self, index: u32) -> T {
        let world = index as usize % self.worlds.len();
        let slot = &mut self.slots[index as usize];
        slot.generation += 1;
        // A slot that has run out of generations retires, so that no id ever comes round again.
        if slot.generation <= MAX_GENERATION {
            self.worlds[world].free.push(index);
        }
        self.len -= 1;
        slot.value.take().expect("the slot is full")
    }

    fn is_foreign(&self, id: I) -> bool {
        let tag = id.key().tag;
        tag != self.tag && tag != ANY_TAG && self.tag != ANY_TAG
    }

    /// The slot that an id names. Unlike `slot_of`, this allocates nothing for an id that is stale or foreign.
    pub fn find(&self, id: I) -> Option<u32> {
        let Key { index, generation, .. } = id.key();
        let slot = self.slots.get(index as usize)?;
        (slot.generation == generation && slot.value.is_some() && !self.is_foreign(id)).then_some(index)
    }

    pub fn slot_of(&self, id: I) -> Result<u32> {
        match self.find(id) {
            Some(slot) => Ok(slot),
            None if self.is_foreign(id) => Err(Error::ForeignId { id: id.to_string(), typed_id: id.into() }),
            None => Err(Error::stale(id)),
        }
    }

    /// Whether `slot_of` would find an id of this world, without the cost of an error.
    pub fn contains(&self, id: I) -> bool {
        let Key { index, generation, .. } = id.key();
        self.slots.get(index as usize).is_some_and(|slot| slot.generation == generation && slot.value.is_some())
    }

    /// The slots of a list of ids, each once, in the order of their first mention.
    pub fn slots_of(&self, ids: &[I]) -> Result<Vec<u32>> {
        let mut seen = std::collections::HashSet::with_capacity(ids.len());
        let mut slots = ids.iter().map(|&id| self.slot_of(id)).collect::<Result<Vec<_>>>()?;
        slots.retain(|&slot| seen.insert(slot));
        Ok(slots)
    }

    pub fn id_at(&self, index: u32) -> I {
        I::from_key(Key { index, generation: self.slots[index as usize].generation, tag: self.tag })
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.value.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(self.slots.iter()).filter_map(|(index, slot)| Some((index, slot.value.as_ref()?)))
    }

    /// The slots that are full.
    pub fn slots(&self) -> Vec<u32> {
        self.iter().map(|(slot, _)| slot).collect()
    }

    /// The slots in which this arena and a clone of it may differ.
    pub fn unshared_with(&self, other: &Self) -> impl Iterator<Item = u32> {
        self.slots.unshared_with(&other.slots)
    }

    pub fn hold_slots(&self) -> HeldSlots<T> {
        HeldSlots(self.slots.clone())
    }

    /// The slots that may differ from those that were held.
    pub fn changed_since(&self, held: &HeldSlots<T>) -> impl Iterator<Item = u32> {
        self.slots.unshared_with(&held.0)
    }

    pub fn stored<S>(&self, mut store: impl FnMut(u32, &T) -> S) -> StoredArena<S> {
        let slot = |(index, slot): (u32, &Slot<T>)| Slot {
            generation: slot.generation,
            value: slot.value.as_ref().map(|value| store(index, value)),
        };
        StoredArena {
            slots: (0..).zip(self.slots.iter()).map(slot).collect(),
            free: self.worlds.iter().flat_map(|world| world.free.iter().copied()).collect(),
        }
    }

    /// Fills an arena that is still empty.
    pub fn restore<S>(&mut self, stored: &StoredArena<S>, mut restore: impl FnMut(&S) -> Result<T>) -> Result<()> {
        let count = check::within("the number of slots", stored.slots.len(), 0..=MAX_SLOTS as usize)?;
        let worlds = self.worlds.len();
        check::within("the slots left over from the last row", count % worlds, 0..=0)?;
        for (index, Slot { generation, value }) in stored.slots.iter().enumerate() {
            let generation =
                check::within("a generation", *generation, 0..=MAX_GENERATION + u32::from(value.is_none()))?;
            if generation > 0 || value.is_some() {
                self.worlds[index % worlds].used = (index / worlds + 1) as u32;
            }
            self.len += usize::from(value.is_some());
            self.slots.push(Slot { generation, value: value.as_ref().map(&mut restore).transpose()? });
        }
        let mut is_free: Vec<_> = stored.slots.iter().map(|slot| slot.value.is_none() && slot.generation > 0).collect();
        for &index in &stored.free {
            if !is_free.get_mut(index as usize).is_some_and(std::mem::take) {
                return Err(check::invalid("a free slot", index, "one that has been emptied, named once"));
            }
            self.worlds[index as usize % worlds].free.push(index);
        }
        Ok(())
    }
}

impl<T> StoredArena<T> {
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((index, slot.value.as_ref()?)))
    }
}

impl<I: Id, T: Clone> Index<u32> for Arena<I, T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.get(index).expect("the slot is full")
    }
}

impl<I: Id, T: Clone> IndexMut<u32> for Arena<I, T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.slots[index as usize].value.as_mut().expect("the slot is full")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::id::BodyId;

    #[test]
    fn a_slot_retires_before_an_id_could_repeat() {
        let mut arena = Arena::<BodyId, ()>::new(0);
        for _ in 0..=MAX_GENERATION {
            assert_eq!(arena.insert(()).index(), 0);
            arena.remove(0);
        }
        assert_eq!(arena.insert(()).index(), 1);
    }
}
