//! Groups of bodies, and pairs that never collide.

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GroupId};
use crate::model::{Command, Group, MirrorStatus};
use crate::schema::ProxyFlags;

impl World {
    /// Adds an empty group. A body joins one by [`Body::group`](crate::Body::group) or
    /// [`BodyMut::set_group`](crate::BodyMut::set_group).
    pub fn add_group(&mut self, name: &str) -> Result<GroupId> {
        let (filters, world) = (&mut self.model.filters, self.model.selected);
        if filters.groups_by_name.contains_key(&(world, name.into())) {
            return Err(check::invalid("the group's name", name, "one that no other group has"));
        }
        let id = filters.groups.insert(Group {
            name: name.into(),
            members: Default::default(),
            members_collide: true,
            world,
            geometries: Vec::new(),
        });
        filters.groups_by_name.insert((world, name.into()), id);
        self.model.note(|| Command::AddGroup(name.into()));
        Ok(id)
    }

    /// Has a geometry go when the group does.
    pub(crate) fn give_geometry(&mut self, group: GroupId, geometry: crate::base::id::GeometryId) -> Result<()> {
        let slot = self.model.filters.groups.slot_of(group)?;
        self.model.filters.groups[slot].geometries.push(geometry);
        self.model.note(|| Command::GiveGeometry(group, geometry));
        Ok(())
    }

    /// The group of this name.
    pub fn group_named(&self, name: &str) -> Option<GroupId> {
        self.model.filters.groups_by_name.get(&(self.model.selected, name.into())).copied()
    }

    /// Every group, with its name.
    pub fn groups(&self) -> impl Iterator<Item = (GroupId, &str)> {
        let groups = &self.model.filters.groups;
        groups.iter().map(|(slot, group)| (groups.id_at(slot), group.name.as_str()))
    }

    /// A group's bodies, in the order of their indices.
    pub fn group_members(&self, group: GroupId) -> Result<impl Iterator<Item = BodyId>> {
        let members = &self.model.filters.groups[self.model.filters.groups.slot_of(group)?].members;
        Ok(members
            .iter()
            .filter(|&&slot| self.model.mirror_status_of(slot) != MirrorStatus::Gone)
            .map(|&slot| self.model.bodies.id_at(slot)))
    }

    /// Enables or disables each of a group's bodies.
    pub fn set_group_enabled(&mut self, group: GroupId, is_enabled: bool) -> Result<()> {
        let members = self.model.members_of(self.model.filters.groups.slot_of(group)?);
        members.into_iter().for_each(|slot| self.model.set_enabled(slot, is_enabled));
        self.model.note(|| Command::SetGroupEnabled(group, is_enabled));
        Ok(())
    }

    /// Whether a group's bodies meet each other, as they do at first.
    pub fn set_group_collides(&mut self, group: GroupId, collides: bool) -> Result<()> {
        let slot = self.model.filters.groups.slot_of(group)?;
        self.model.note(|| Command::SetGroupCollides(group, collides));
        if std::mem::replace(&mut self.model.filters.groups[slot].members_collide, collides) != collides {
            self.model
                .members_of(slot)
                .into_iter()
                .for_each(|body| self.model.resend_shapes_of(body, ProxyFlags::FRESH));
        }
        Ok(())
    }

    /// Removes a group and its bodies, and the geometries that a builder made for it unless other shapes use them.
    pub fn remove_group(&mut self, group: GroupId) -> Result<()> {
        let slot = self.model.filters.groups.slot_of(group)?;
        self.model.members_of(slot).into_iter().for_each(|body| self.model.remove_body(body));
        let Group { name, world, geometries, .. } = self.model.filters.groups.remove(slot);
        self.model.filters.groups_by_name.remove(&(world, name));
        geometries.into_iter().for_each(|geometry| _ = self.drop_geometry(geometry));
        self.model.note(|| Command::RemoveGroup(group));
        Ok(())
    }

    /// Whether two bodies pass through each other and each other's sensors, whatever their masks say.
    pub fn set_pair_ignored(&mut self, a: BodyId, b: BodyId, is_ignored: bool) -> Result<()> {
        let slots = (self.model.bodies.slot_of(a)?, self.model.bodies.slot_of(b)?);
        if a == b {
            return Err(check::invalid("the second body", b, "another than the first"));
        }
        self.model.set_ignored(slots.0, slots.1, is_ignored);
        self.model.note(|| Command::SetPairIgnored(a, b, is_ignored));
        Ok(())
    }

    /// Whether two bodies have been told to ignore each other.
    pub fn is_pair_ignored(&self, a: BodyId, b: BodyId) -> Result<bool> {
        Ok(self.model.filters.is_ignored(self.model.bodies.slot_of(a)?, self.model.bodies.slot_of(b)?))
    }
}
