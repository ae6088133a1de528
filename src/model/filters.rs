//! Groups of bodies, and pairs of bodies that ignore each other.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{BodyType, Model};
use crate::base::arena::Arena;
use crate::base::copy_on_write::Shared;
use crate::base::id::GroupId;
use crate::schema::{GeometryWrite, NONE, PoolRecord, ProxyFlags};

#[derive(Clone)]
pub struct Group {
    /// Unique in its world.
    pub name: String,
    pub world: u32,
    pub members: BTreeSet<u32>,
    pub members_collide: bool,
    /// Those that were made for it, and go with it.
    pub geometries: Vec<crate::base::id::GeometryId>,
}

#[derive(Default, Clone)]
struct IgnoreList {
    /// Each with the joint that it is there for, or `NONE` for the user's word.
    bodies: BTreeSet<(u32, u32)>,
    /// Its first record and their number, once it has been given room.
    room: Option<(u32, u32)>,
}

#[derive(Clone)]
pub struct Filters {
    pub groups: Arena<GroupId, Group>,
    pub groups_by_name: Shared<HashMap<(u32, String), GroupId>>,
    /// By body. Each pair is in both of its bodies' lists.
    ignored: Shared<BTreeMap<u32, IgnoreList>>,
}

impl IgnoreList {
    fn records(&self) -> Vec<PoolRecord> {
        let entries = [(self.bodies.len() as u32, NONE)].into_iter().chain(self.bodies.iter().copied());
        entries.map(|(data, reason)| PoolRecord { vector: glam::Vec3::X * reason as i32 as f32, data }).collect()
    }
}

impl Filters {
    pub fn new(tag: u16) -> Self {
        Self { groups: Arena::new(tag), groups_by_name: Shared::default(), ignored: Shared::default() }
    }

    /// The pairs that the user has told to ignore each other.
    pub fn ignored_pairs(&self) -> Vec<[u32; 2]> {
        let entries =
            self.ignored.iter().flat_map(|(&a, list)| list.bodies.iter().map(move |&(b, reason)| (a, b, reason)));
        entries.filter(|&(a, b, reason)| a < b && reason == NONE).map(|(a, b, _)| [a, b]).collect()
    }

    /// A list that is pending has to exist, even if it is empty.
    pub fn open_list(&mut self, body: u32) {
        self.ignored.entry(body).or_default();
    }

    /// Each list that has room, with its first record.
    pub(super) fn placed_lists(&self) -> impl Iterator<Item = (u32, Vec<PoolRecord>)> {
        self.ignored.values().filter_map(|list| Some((list.room?.0, list.records())))
    }

    pub fn is_ignored(&self, a: u32, b: u32) -> bool {
        self.has_entry(a, (b, NONE))
    }

    fn has_entry(&self, body: u32, entry: (u32, u32)) -> bool {
        self.ignored.get(&body).is_some_and(|list| list.bodies.contains(&entry))
    }

    /// As in `schema::Shape::ignored`.
    pub fn list_of(&self, body: u32) -> u32 {
        self.ignored.get(&body).and_then(|list| list.room).map_or(0, |(first, _)| first)
    }

    /// As in `schema::Shape::group`.
    pub fn key_of(&self, group: Option<GroupId>) -> u32 {
        group.filter(|group| !self.groups[group.index()].members_collide).map_or(0, |group| group.index() + 1)
    }
}

impl Model {
    pub fn set_group(&mut self, slot: u32, group: Option<GroupId>) {
        let old = std::mem::replace(&mut self.bodies[slot].group, group);
        if let Some(old) = old {
            self.filters.groups[old.index()].members.remove(&slot);
        }
        if let Some(group) = group {
            self.filters.groups[group.index()].members.insert(slot);
        }
        if self.filters.key_of(old) != self.filters.key_of(group) {
            self.resend_shapes_of(slot, ProxyFlags::FRESH);
        }
    }

    pub fn members_of(&self, group: u32) -> Vec<u32> {
        self.filters.groups[group].members.iter().copied().collect()
    }

    pub fn set_ignored(&mut self, a: u32, b: u32, is_ignored: bool) {
        self.set_ignored_for(NONE, [a, b], is_ignored, true);
    }

    pub(super) fn set_ignored_for(&mut self, reason: u32, [a, b]: [u32; 2], is_ignored: bool, pairs_afresh: bool) {
        if self.filters.has_entry(a, (b, reason)) == is_ignored {
            return;
        }
        // One fresh proxy is enough to have the pair made again. A floor's would wake all that lies on it.
        let (a, b) = if self.bodies[b].body_type == BodyType::Dynamic { (a, b) } else { (b, a) };
        for (body, other, flags) in
            [(a, b, ProxyFlags::empty()), (b, a, (ProxyFlags::FRESH | ProxyFlags::EDITED).when(pairs_afresh))]
        {
            let list = &mut self.filters.ignored.entry(body).or_default().bodies;
            if is_ignored {
                list.insert((other, reason))
            } else {
                list.remove(&(other, reason))
            };
            *self.changes.ignore_lists.entry(body).or_default() |= flags;
        }
    }

    pub(super) fn forget_ignored(&mut self, slot: u32) {
        let entries: Vec<_> =
            self.filters.ignored.get(&slot).into_iter().flat_map(|list| list.bodies.clone()).collect();
        entries.into_iter().for_each(|(other, reason)| self.set_ignored_for(reason, [other, slot], false, false));
    }

    /// Gives each list that has changed its room among the hull records.
    pub fn place_ignore_lists(&mut self) {
        for (body, flags) in self.changes.ignore_lists.clone() {
            let Some(list) = self.filters.ignored.get_mut(&body) else { continue };
            if let Some((first, count)) = list.room.take() {
                self.geometries.room.give_back(first, count);
            }
            match list.bodies.len() as u32 {
                0 => drop(self.filters.ignored.remove(&body)),
                count => list.room = Some((self.geometries.room.take(count + 1), count + 1)),
            }
            for shape in self.bodies.get(body).into_iter().flat_map(|record| record.shapes.iter(&self.shapes)) {
                *self.changes.shapes.entry(shape).or_default() |= flags;
            }
        }
    }

    pub(super) fn ignore_list_writes(&self) -> impl Iterator<Item = GeometryWrite> {
        let lists = self.changes.ignore_lists.keys().filter_map(|body| self.filters.ignored.get(body));
        lists.flat_map(|list| {
            GeometryWrite::all(list.room.map_or(0, |(first, _)| first), &list.records()).collect::<Vec<_>>()
        })
    }
}
