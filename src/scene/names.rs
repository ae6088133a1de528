//! The names of bodies, and of joints.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use super::node::Location;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::world::World;

/// A scene's names for one kind of thing, in both directions.
#[derive(Debug)]
pub struct Names<T> {
    /// What errors call the things.
    noun: &'static str,
    pub by_name: BTreeMap<String, T>,
    /// Everything that has ever had a name, since an event may refer to something that is gone.
    pub by_id: HashMap<T, String>,
}

impl<T: Copy + Eq + Hash> Names<T> {
    pub fn of(noun: &'static str) -> Self {
        Self { noun, by_name: BTreeMap::new(), by_id: HashMap::new() }
    }

    /// Refuses a name that is taken.
    pub fn check_free(&self, names: impl IntoIterator<Item = String>, location: &Location) -> Result<()> {
        for name in names {
            if self.by_name.contains_key(&name) {
                return Err(location.error(format!("the name `{name}` is taken")));
            }
        }
        Ok(())
    }

    /// Whether there is a name such as `name[3]`.
    pub fn has_copies_of(&self, name: &str) -> bool {
        let prefix = format!("{name}[");
        self.by_name.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }

    pub fn insert(&mut self, named: impl IntoIterator<Item = (String, T)>, location: &Location) -> Result<()> {
        for (name, value) in named {
            if self.by_name.contains_key(&name) {
                return Err(location.error(format!("the name `{name}` is taken")));
            }
            self.by_id.insert(value, name.clone());
            self.by_name.insert(name, value);
        }
        Ok(())
    }

    /// Looks up exactly this name.
    pub fn get(&self, name: &str, location: &Location) -> Result<T> {
        match self.by_name.get(name) {
            Some(&value) => Ok(value),
            None => Err(location.error(format!("no {} is named `{name}` at that step", self.noun))),
        }
    }

    /// Looks up this name or, failing that, all the copies `name[i]` that are left of a grid.
    pub fn find(&self, name: &str, location: &Location) -> Result<Vec<(String, T)>> {
        let prefix = format!("{name}[");
        let copies = self.by_name.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&prefix));
        let copies: Vec<_> = copies.map(|(name, &value)| (name.clone(), value)).collect();
        if !self.by_name.contains_key(name) && !copies.is_empty() {
            return Ok(copies);
        }
        Ok(vec![(name.to_owned(), self.get(name, location)?)])
    }

    /// Frees the names that `find` gives, and returns what had them.
    pub fn remove(&mut self, name: &str, location: &Location) -> Result<Vec<T>> {
        let mut removed = Vec::new();
        for (name, value) in self.find(name, location)? {
            self.by_name.remove(&name);
            removed.push(value);
        }
        Ok(removed)
    }
}

impl Names<BodyId> {
    /// The bodies that `find` gives, without those that were killed or went with their group. The name of a grid
    /// stands for its wholes, and not for their pieces too.
    pub fn living(&self, name: &str, world: &mut World, location: &Location) -> Result<Vec<BodyId>> {
        let found: Vec<BodyId> = self.find(name, location)?.into_iter().map(|(_, id)| id).collect();
        let slots: HashSet<u32> = found.iter().map(|id| id.index()).collect();
        let mut living: Vec<BodyId> = found.into_iter().filter(|&id| world.body_mut(id).is_ok()).collect();
        let whole_of = |id: &BodyId| world.model.breakables().role(id.index()).filter(|role| role.piece.is_some());
        living.retain(|id| whole_of(id).is_none_or(|role| !slots.contains(&role.whole)));
        Ok(living)
    }
}
