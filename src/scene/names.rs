//! The names of bodies, and of joints.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::node::Place;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::world::World;

#[derive(Debug)]
pub struct Names<T> {
    noun: &'static str,
    pub by_name: BTreeMap<String, T>,
    /// Of all that have had one, since an event may name something that is gone.
    pub by_id: HashMap<T, String>,
}

impl<T: Copy + Eq + Hash> Names<T> {
    pub fn of(noun: &'static str) -> Self {
        Self { noun, by_name: BTreeMap::new(), by_id: HashMap::new() }
    }

    /// Refuses a name that is taken.
    pub fn check_free(&self, names: impl IntoIterator<Item = String>, place: &Place) -> Result<()> {
        for name in names {
            if self.by_name.contains_key(&name) {
                return Err(place.fault(format!("the name `{name}` is taken")));
            }
        }
        Ok(())
    }

    /// Whether there is a name such as `name[3]`.
    pub fn has_copies_of(&self, name: &str) -> bool {
        let prefix = format!("{name}[");
        self.by_name.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }

    pub fn insert(&mut self, named: impl IntoIterator<Item = (String, T)>, place: &Place) -> Result<()> {
        for (name, value) in named {
            if self.by_name.contains_key(&name) {
                return Err(place.fault(format!("the name `{name}` is taken")));
            }
            self.by_id.insert(value, name.clone());
            self.by_name.insert(name, value);
        }
        Ok(())
    }

    /// The one of this name.
    pub fn get(&self, name: &str, place: &Place) -> Result<T> {
        self.by_name
            .get(name)
            .copied()
            .ok_or_else(|| place.fault(format!("no {} is named `{name}` at that step", self.noun)))
    }

    /// The one of this name, or else all that is left of the grid.
    pub fn find(&self, name: &str, place: &Place) -> Result<Vec<(String, T)>> {
        let prefix = format!("{name}[");
        let copies = self.by_name.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&prefix));
        let copies: Vec<_> = copies.map(|(name, &value)| (name.clone(), value)).collect();
        match self.get(name, place) {
            Err(_) if !copies.is_empty() => Ok(copies),
            one => Ok(vec![(name.to_owned(), one?)]),
        }
    }

    /// Returns what had the names.
    pub fn remove(&mut self, name: &str, place: &Place) -> Result<Vec<T>> {
        Ok(self.find(name, place)?.into_iter().filter_map(|(name, _)| self.by_name.remove(&name)).collect())
    }
}

impl Names<BodyId> {
    /// As `find`, without the bodies that have left the world by other means than their names.
    pub fn living(&self, name: &str, world: &mut World, place: &Place) -> Result<Vec<BodyId>> {
        Ok(self.find(name, place)?.into_iter().map(|(_, id)| id).filter(|&id| world.body_mut(id).is_ok()).collect())
    }
}
