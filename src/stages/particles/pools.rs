//! Decides which sets share a pool, and how much room each has.
//!
//! No result depends on this. A set keeps its own grid and its own steps wherever it lies, a pool's kind follows from
//! what its sets are made of, and all the pools take each pass before any body feels it.

use std::collections::HashMap;
use std::sync::Arc;

use super::arrays::{Arrays, Place, check_strands, limit, slots_for};
use super::pool::{Pool, PoolKind, PoolLayout};
use crate::base::error::{Error, Result};
use crate::base::id::ParticlesId;
use crate::gpu::Gpu;
use crate::model::Model;
use crate::particles::{Families, Kind, Set};

/// A loose set with more slots than this fills a GPU by itself.
const LARGE_SET: u32 = 1 << 15;
/// A pool takes no further set once it would have more slots than this, which bounds the cost of rebuilding it.
const MAX_SHARED_SLOTS: u64 = 1 << 18;

/// The pools that a tick binds, and each set's part of them. A clone shares the buffers.
#[derive(Clone, Default)]
pub struct Pools {
    pub pools: Vec<Arc<Pool>>,
    pub arrays: HashMap<ParticlesId, Arrays>,
}

pub(super) fn is_large(set: &Set, slots: u32) -> bool {
    set.matter.kind != Kind::Fabric && slots > LARGE_SET
}

/// A set that is to be placed.
#[derive(Clone, Copy)]
struct Applicant<'a> {
    id: ParticlesId,
    set: &'a Set,
    slots: u32,
}

/// Sets that go into one pool.
struct Party<'a> {
    kind: PoolKind,
    members: Vec<Applicant<'a>>,
    slots: u64,
    strands: u64,
}

impl<'a> Party<'a> {
    fn new(members: Vec<Applicant<'a>>) -> Self {
        Self {
            kind: if members.len() > 1 { PoolKind::Meeting } else { PoolKind::Alone(members[0].set.matter.kind) },
            slots: members.iter().map(|member| u64::from(member.slots)).sum(),
            strands: members.iter().map(|member| member.set.topology.strands.len() as u64).sum(),
            members,
        }
    }

    fn is_large_set(&self) -> bool {
        matches!(self.members[..], [only] if is_large(only.set, only.slots))
    }

    fn can_take(&self, gpu: &Gpu, other: &Self) -> bool {
        self.kind == other.kind
            && !self.is_large_set()
            && !other.is_large_set()
            && self.slots + other.slots <= MAX_SHARED_SLOTS.min(limit(gpu).0)
            && check_strands(gpu, self.strands + other.strands).is_ok()
    }

    fn layout(&mut self) -> PoolLayout {
        self.members.sort_by_key(|member| member.set.matter.kind != Kind::Fabric);
        let mut members: Vec<(ParticlesId, Place)> = Vec::new();
        for member in &self.members {
            members.push((member.id, Place::next(members.last().map(|(_, place)| place), member.set, member.slots)));
        }
        PoolLayout { kind: self.kind, members }
    }
}

impl Pools {
    /// The pools for the model's next tick, in which each set has room for its entry in `bounds`, by its slot. A pool
    /// whose layout has not changed is kept. A set that has to grow gets half as much again as it had, provided that
    /// the device has the memory.
    pub fn next(&self, gpu: &Gpu, model: &Model, families: &Families, bounds: &HashMap<u32, u32>) -> Result<Self> {
        let most = limit(gpu).0;
        let with_growth = |growth: fn(u64) -> u64| {
            let slots_of = |slot: u32| {
                let old = self.arrays.get(&model.particles().id_at(slot)).map_or(0, Arrays::capacity);
                let wanted = if bounds[&slot] <= old { old } else { growth(old.into()).min(most) as u32 };
                slots_for(wanted.max(bounds[&slot]))
            };
            self.filled_with(gpu, parties(gpu, model, families, slots_of)?)
        };
        with_growth(|old| old * 3 / 2).or_else(|_| with_growth(|old| old))
    }

    fn filled_with(&self, gpu: &Gpu, parties: Vec<Party<'_>>) -> Result<Self> {
        let mut next = Self::default();
        for mut party in parties {
            let layout = party.layout();
            let pool = match self.pools.iter().find(|pool| pool.layout == layout) {
                Some(kept) => kept.clone(),
                None => {
                    let sets: Vec<_> = party.members.iter().map(|member| member.set).collect();
                    Arc::new(Pool::new(gpu, layout, &sets)?)
                }
            };
            for (member, (id, place)) in party.members.iter().zip(&pool.layout.members) {
                let old = self.arrays.get(id);
                let arrays = Arrays::new(gpu, member.set, (&pool.storage, place.clone()), old, party.is_large_set())?;
                next.arrays.insert(*id, arrays);
            }
            next.pools.push(pool);
        }
        Ok(next)
    }

    /// Forgets a set. Its pool stays until the next tick has moved the other sets out of it.
    pub fn remove(&mut self, id: ParticlesId) {
        self.arrays.remove(&id);
    }

    pub fn bytes(&self) -> u64 {
        self.pools.iter().map(|pool| pool.bytes()).chain(self.arrays.values().map(Arrays::offered_bytes)).sum()
    }
}

/// Puts each family into the last pool of its kind, or into a new one if that is full.
fn parties<'a>(
    gpu: &Gpu,
    model: &'a Model,
    families: &Families,
    slots_of: impl Fn(u32) -> u32,
) -> Result<Vec<Party<'a>>> {
    let sets = model.particles();
    let mut parties: Vec<Party<'a>> = Vec::new();
    for family in families.iter() {
        let applicant = |&slot: &u32| Applicant { id: sets.id_at(slot), set: &sets[slot], slots: slots_of(slot) };
        let party = Party::new(family.iter().map(applicant).collect());
        let (most, limit) = limit(gpu);
        if party.slots > most {
            return Err(Error::Limit { what: "particles in sets that meet", needed: party.slots, most, limit });
        }
        check_strands(gpu, party.strands)?;
        let open = parties.iter_mut().rfind(|known| known.kind == party.kind && !known.is_large_set());
        match open.filter(|open| open.can_take(gpu, &party)) {
            Some(open) => {
                open.slots += party.slots;
                open.strands += party.strands;
                open.members.extend(party.members);
            }
            None => parties.push(party),
        }
    }
    Ok(parties)
}
