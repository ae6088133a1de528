//! Which sets of particles meet each other.

use std::collections::{BTreeMap, BTreeSet};

use super::Set;
use crate::base::arena::Arena;
use crate::base::id::ParticlesId;

/// The sets of a batch, divided into families: a set, those that meet it, those that meet them, and so on. Sets are
/// named by their slots.
#[derive(Default)]
pub struct Families {
    /// Each family's sets in rising order. The families are in the order of their first sets.
    families: Vec<Vec<u32>>,
    /// The sets that each set meets, if there are any.
    met: BTreeMap<u32, Vec<u32>>,
}

impl Families {
    /// A slot's remainder by `worlds` is its world.
    pub fn of(sets: &Arena<ParticlesId, Set>, worlds: u32) -> Self {
        let mut met = BTreeMap::<u32, Vec<u32>>::new();
        for (slot, set) in sets.iter().filter(|(_, set)| set.matter.meets_sets) {
            for other_slot in (slot % worlds..sets.slot_count()).step_by(worlds as usize) {
                let Some(other) = sets.get(other_slot).filter(|other| set.matter.meets(&other.matter)) else {
                    continue;
                };
                // A pair of which both have the setting is found from both sides.
                if other_slot != slot && (slot < other_slot || !other.matter.meets_sets) {
                    met.entry(slot).or_default().push(other_slot);
                    met.entry(other_slot).or_default().push(slot);
                }
            }
        }

        let mut placed = BTreeSet::new();
        let mut families = Vec::new();
        for (first, _) in sets.iter() {
            let mut family = Vec::new();
            let mut waiting = vec![first];
            while let Some(slot) = waiting.pop() {
                if placed.insert(slot) {
                    family.push(slot);
                    waiting.extend(met.get(&slot).into_iter().flatten());
                }
            }
            family.sort_unstable();
            families.extend((!family.is_empty()).then_some(family));
        }
        Self { families, met }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.families.iter().map(Vec::as_slice)
    }

    /// The sets that a set meets.
    pub fn met_by(&self, slot: u32) -> &[u32] {
        self.met.get(&slot).map_or(&[], Vec::as_slice)
    }
}

/// Whether the particles of one of two sets that meet look for those of the other, or for its triangles. Every particle
/// looks for triangles. Of two sets with none, the one with the smaller particles looks.
pub fn looks_for(sets: &Arena<ParticlesId, Set>, slot: u32, other_slot: u32) -> bool {
    let [set, other] = [slot, other_slot].map(|slot| &sets[slot]);
    other.has_triangles() || (!set.has_triangles() && (set.matter.radius, slot) < (other.matter.radius, other_slot))
}
