//! Groups of bodies.

use std::collections::{BTreeSet, HashMap};
use std::ops::Deref;

use crate::base::arena::{Arena, StoredArena};
use crate::base::check;
use crate::base::copy_on_write::Shared;
use crate::base::error::Result;
use crate::base::id::{GeometryId, GroupId};

#[derive(Clone)]
pub struct Group {
    /// The name is unique within the group's world. A group that has none is removed when its last member leaves.
    pub name: Option<String>,
    pub world: u32,
    /// The slots of the group's bodies.
    pub members: BTreeSet<u32>,
    pub members_collide: bool,
    /// The geometries that were made for the group, and are removed with it.
    pub geometries: Vec<GeometryId>,
}

#[derive(Clone)]
pub struct Groups {
    arena: Arena<GroupId, Group>,
    /// Every group that has a name, keyed by its world and its name.
    by_name: Shared<HashMap<(u32, String), GroupId>>,
}

impl Deref for Groups {
    type Target = Arena<GroupId, Group>;

    fn deref(&self) -> &Self::Target {
        &self.arena
    }
}

impl Groups {
    pub fn new(tag: u16) -> Self {
        Self { arena: Arena::new(tag), by_name: Shared::default() }
    }

    pub fn named(&self, world: u32, name: &str) -> Option<GroupId> {
        self.by_name.get(&(world, name.into())).copied()
    }

    /// Checks the id of a body's group, if the body has one.
    pub fn check(&self, group: Option<GroupId>) -> Result<()> {
        if let Some(group) = group {
            self.arena.slot_of(group)?;
        }
        Ok(())
    }

    /// The value of `schema::Shape::group` for the shapes of a group's bodies. Shapes that have the same key pass
    /// through each other, unless the key is zero.
    pub fn filter_key(&self, group: Option<GroupId>) -> u32 {
        match group {
            Some(group) if !self.arena[group.index()].members_collide => group.index() + 1,
            _ => 0,
        }
    }

    pub fn add(&mut self, world: u32, name: Option<&str>) -> Result<GroupId> {
        if let Some(name) = name
            && self.named(world, name).is_some()
        {
            return Err(check::invalid("the group's name", name, "one that no other group has"));
        }
        let id = self.arena.insert(Group {
            name: name.map(Into::into),
            world,
            members: BTreeSet::new(),
            members_collide: true,
            geometries: Vec::new(),
        });
        if let Some(name) = name {
            self.by_name.insert((world, name.into()), id);
        }
        Ok(id)
    }

    /// Removes a group that has no members left, and returns the geometries that it owned.
    pub fn remove(&mut self, slot: u32) -> Vec<GeometryId> {
        let Group { name, world, geometries, .. } = self.arena.remove(slot);
        if let Some(name) = name {
            self.by_name.remove(&(world, name));
        }
        geometries
    }

    pub fn give_geometry(&mut self, slot: u32, geometry: GeometryId) {
        self.arena[slot].geometries.push(geometry);
    }

    pub fn set_members_collide(&mut self, slot: u32, members_collide: bool) {
        self.arena[slot].members_collide = members_collide;
    }

    pub fn move_member(&mut self, body: u32, from: Option<GroupId>, to: Option<GroupId>) {
        if let Some(from) = from {
            self.arena[from.index()].members.remove(&body);
        }
        if let Some(to) = to {
            self.arena[to.index()].members.insert(body);
        }
    }

    /// Fills this part, which must be empty, from a snapshot. The members join as the bodies are restored.
    pub fn restore<S>(&mut self, stored: &StoredArena<S>, group_of: impl Fn(&S) -> Group) -> Result<()> {
        self.arena.restore(stored, |stored| Ok(group_of(stored)))?;
        for (slot, group) in self.arena.iter() {
            if let Some(name) = &group.name {
                self.by_name.insert((group.world, name.clone()), self.arena.id_at(slot));
            }
        }
        Ok(())
    }
}
