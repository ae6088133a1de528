//! Generation-checked ids, and the arena that gives them out.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU16, Ordering};

use crate::{Error, Result};

/// The most slots that an arena can have.
pub const MAX_SLOTS: u32 = 1 << 26;
/// With the slot and the world's tag, a generation fills 64 bits.
const MAX_GENERATION: u32 = (1 << 22) - 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    index: u32,
    generation: u32,
    world: u16,
}

/// Tells one world's ids from another's.
pub fn new_world_tag() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub trait Id: Copy + fmt::Display {
    fn from_key(key: Key) -> Self;
    fn key(self) -> Key;
}

macro_rules! id {
    ($name:ident, $noun:literal) => {
        #[doc = concat!("Names a ", $noun, " in one world. Once that is removed, the id names nothing ever again.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(Key);

        impl $name {
            #[doc = concat!("The ", $noun, "'s slot: small, fixed for its life, and used again after it.")]
            pub fn index(self) -> u32 {
                self.0.index
            }
        }

        impl Id for $name {
            fn from_key(key: Key) -> Self {
                Self(key)
            }

            fn key(self) -> Key {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $noun, self.0.index, self.0.generation)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

id!(BodyId, "body");
id!(ShapeId, "shape");
id!(GeometryId, "geometry");
id!(GroupId, "group");
id!(FieldId, "field");
id!(JointId, "joint");
id!(ParticlesId, "particle set");
id!(EmitterId, "particle emitter");

struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

/// Values in stable slots. Indexing by a bare slot is for slots known to be full.
pub struct Arena<I, T> {
    world: u16,
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    len: usize,
    id: PhantomData<I>,
}

impl<I: Id, T> Arena<I, T> {
    pub fn new(world: u16) -> Self {
        Self { world, slots: Vec::new(), free: Vec::new(), len: 0, id: PhantomData }
    }

    pub fn world(&self) -> u16 {
        self.world
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How many slots have ever been used.
    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// What `slot_count` would be after `more` insertions.
    pub fn slot_count_with(&self, more: usize) -> u64 {
        (self.slots.len() as u64).saturating_add(more.saturating_sub(self.free.len()) as u64)
    }

    pub fn insert(&mut self, value: T) -> I {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, value: None });
            self.slot_count() - 1
        });
        self.slots[index as usize].value = Some(value);
        self.len += 1;
        self.id_at(index)
    }

    pub fn remove(&mut self, index: u32) -> T {
        let slot = &mut self.slots[index as usize];
        // A slot that has run out of generations retires, so that no id ever comes round again.
        if slot.generation < MAX_GENERATION {
            slot.generation += 1;
            self.free.push(index);
        }
        self.len -= 1;
        slot.value.take().expect("the slot is full")
    }

    pub fn slot_of(&self, id: I) -> Result<u32> {
        let Key { index, generation, world } = id.key();
        if world != self.world {
            return Err(Error::ForeignId { id: id.to_string() });
        }
        match self.slots.get(index as usize) {
            Some(slot) if slot.generation == generation && slot.value.is_some() => Ok(index),
            _ => Err(Error::StaleId { id: id.to_string() }),
        }
    }

    /// The slots of a list of ids, each once, in the order of their first mention.
    pub fn slots_of(&self, ids: &[I]) -> Result<Vec<u32>> {
        let mut seen = std::collections::HashSet::with_capacity(ids.len());
        let mut slots = ids.iter().map(|&id| self.slot_of(id)).collect::<Result<Vec<_>>>()?;
        slots.retain(|&slot| seen.insert(slot));
        Ok(slots)
    }

    pub fn id_at(&self, index: u32) -> I {
        I::from_key(Key { index, generation: self.slots[index as usize].generation, world: self.world })
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.value.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((index, slot.value.as_ref()?)))
    }
}

impl<I: Id, T> Index<u32> for Arena<I, T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.get(index).expect("the slot is full")
    }
}

impl<I: Id, T> IndexMut<u32> for Arena<I, T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.slots[index as usize].value.as_mut().expect("the slot is full")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
