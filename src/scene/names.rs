//! The names of bodies.

use std::collections::BTreeMap;

use super::node::Place;
use crate::{BodyId, Result, World};

#[derive(Debug)]
pub struct Names<T>(pub BTreeMap<String, T>);

impl<T: Copy> Names<T> {
    pub fn insert(&mut self, named: impl Iterator<Item = (String, T)>, place: &Place) -> Result<()> {
        for (name, value) in named {
            if self.0.contains_key(&name) {
                return Err(place.fault(format!("the name `{name}` is taken")));
            }
            self.0.insert(name, value);
        }
        Ok(())
    }

    /// The body of this name, or else all that is left of the grid.
    pub fn find(&self, name: &str, place: &Place) -> Result<Vec<(String, T)>> {
        if let Some(&value) = self.0.get(name) {
            return Ok(vec![(name.to_owned(), value)]);
        }
        let prefix = format!("{name}[");
        let copies = self.0.range(prefix.clone()..).take_while(|(name, _)| name.starts_with(&prefix));
        let found: Vec<_> = copies.map(|(name, &value)| (name.clone(), value)).collect();
        if found.is_empty() { Err(place.fault(format!("no body is named `{name}` at that step"))) } else { Ok(found) }
    }

    pub fn remove(&mut self, name: &str, place: &Place) -> Result<()> {
        for (name, _) in self.find(name, place)? {
            self.0.remove(&name);
        }
        Ok(())
    }
}

impl Names<BodyId> {
    /// As `find`, without the bodies that have left the world by other means than their names.
    pub fn living(&self, name: &str, world: &mut World, place: &Place) -> Result<Vec<BodyId>> {
        Ok(self.find(name, place)?.into_iter().map(|(_, id)| id).filter(|&id| world.body_mut(id).is_ok()).collect())
    }
}
