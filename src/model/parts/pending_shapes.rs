//! The shape slots that the next tick uploads, each with the flags that its proxy is to get.

use std::collections::BTreeMap;

use crate::schema::ProxyFlags;

/// A map from slots to flags, which is fastest when slots come in ascending order, as those of new shapes do.
#[derive(Clone, Default)]
pub struct PendingShapes {
    /// The slots that were higher than all before them when they came.
    ascending: Vec<(u32, ProxyFlags)>,
    others: BTreeMap<u32, ProxyFlags>,
}

impl PendingShapes {
    /// Adds flags to a slot's entry, which is made if there is none.
    pub fn add(&mut self, slot: u32, flags: ProxyFlags) {
        match self.ascending.last_mut() {
            Some((highest, known)) if slot == *highest => *known |= flags,
            Some((highest, _)) if slot < *highest => match self.place_of(slot) {
                Some(place) => self.ascending[place].1 |= flags,
                None => *self.others.entry(slot).or_default() |= flags,
            },
            _ => self.ascending.push((slot, flags)),
        }
    }

    fn place_of(&self, slot: u32) -> Option<usize> {
        self.ascending.binary_search_by_key(&slot, |&(known, _)| known).ok()
    }

    pub fn get(&self, slot: u32) -> Option<ProxyFlags> {
        match self.place_of(slot) {
            Some(place) => Some(self.ascending[place].1),
            None => self.others.get(&slot).copied(),
        }
    }

    /// Lists each slot once, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, ProxyFlags)> {
        self.ascending.iter().copied().chain(self.others.iter().map(|(&slot, &flags)| (slot, flags)))
    }

    pub fn is_empty(&self) -> bool {
        self.ascending.is_empty()
    }
}

impl From<BTreeMap<u32, ProxyFlags>> for PendingShapes {
    fn from(map: BTreeMap<u32, ProxyFlags>) -> Self {
        Self { ascending: map.into_iter().collect(), others: BTreeMap::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_plain_map_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut pending = PendingShapes::default();
        let mut plain = BTreeMap::<u32, ProxyFlags>::new();
        for highest in 1..300 {
            let slot = rng.u32(..highest);
            let flags = [ProxyFlags::FRESH, ProxyFlags::EDITED, ProxyFlags::RESHAPED][rng.usize(..3)];
            pending.add(slot, flags);
            *plain.entry(slot).or_default() |= flags;
        }
        assert_eq!((pending.iter().count(), &pending.iter().collect()), (plain.len(), &plain));
        assert!((0..300).all(|slot| pending.get(slot) == plain.get(&slot).copied()));
    }
}
