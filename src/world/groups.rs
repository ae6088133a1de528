//! Groups of bodies, and pairs that never collide.

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, GroupId};
use crate::model::{Command, MirrorStatus};

impl World {
    /// Adds an empty group. A body joins one by [`Body::group`](crate::Body::group) or
    /// [`BodyMut::set_group`](crate::BodyMut::set_group).
    ///
    /// # Errors
    /// If another group in the same world has this name.
    pub fn add_group(&mut self, name: &str) -> Result<GroupId> {
        let id = self.model.add_group(Some(name))?;
        self.model.note(|| Command::AddGroup(name.into()));
        Ok(id)
    }

    /// Adds a group that is removed, with its geometries, when its last body leaves it.
    pub(crate) fn add_unnamed_group(&mut self) -> Result<GroupId> {
        let id = self.model.add_group(None)?;
        self.model.note(|| Command::AddUnnamedGroup);
        Ok(id)
    }

    /// Makes a group own a geometry, so that removing the group removes the geometry too, unless a shape still uses it.
    pub(crate) fn give_geometry(&mut self, group: GroupId, geometry: GeometryId) -> Result<()> {
        let slot = self.model.groups().slot_of(group)?;
        self.model.give_geometry(slot, geometry);
        self.model.note(|| Command::GiveGeometry(group, geometry));
        Ok(())
    }

    /// Looks up a group by its name.
    pub fn group_named(&self, name: &str) -> Option<GroupId> {
        self.model.groups().named(self.model.selected_world(), name)
    }

    /// Every group, with its name. That of an [unnamed assembly](crate::Assembly#without-a-name) is empty.
    pub fn groups(&self) -> impl Iterator<Item = (GroupId, &str)> {
        let groups = self.model.groups();
        groups.iter().map(|(slot, group)| (groups.id_at(slot), group.name.as_deref().unwrap_or_default()))
    }

    /// A group's bodies, in the order of their indices.
    pub fn group_members(&self, group: GroupId) -> Result<impl Iterator<Item = BodyId>> {
        let slot = self.model.groups().slot_of(group)?;
        let members = self.model.groups()[slot].members.iter().copied();
        let living = members.filter(|&body| self.model.mirror().status(body) != MirrorStatus::Gone);
        Ok(living.map(|body| self.model.bodies().id_at(body)))
    }

    /// Enables or disables each of a group's bodies.
    pub fn set_group_enabled(&mut self, group: GroupId, is_enabled: bool) -> Result<()> {
        let slot = self.model.groups().slot_of(group)?;
        self.model.set_group_enabled(slot, is_enabled);
        self.model.note(|| Command::SetGroupEnabled(group, is_enabled));
        Ok(())
    }

    /// Sets whether a group's bodies collide with each other. The default is true.
    pub fn set_group_collides(&mut self, group: GroupId, collides: bool) -> Result<()> {
        let slot = self.model.groups().slot_of(group)?;
        self.model.set_group_collides(slot, collides);
        self.model.note(|| Command::SetGroupCollides(group, collides));
        Ok(())
    }

    /// Removes a group and its bodies. If the group is that of a rope, a bridge, a car or a ragdoll, this also removes
    /// the geometries that were made for it, unless other shapes use them.
    pub fn remove_group(&mut self, group: GroupId) -> Result<()> {
        let slot = self.model.groups().slot_of(group)?;
        self.model.remove_group(slot);
        self.model.note(|| Command::RemoveGroup(group));
        Ok(())
    }

    /// Sets whether two bodies pass through each other and each other's sensors, whatever their masks say.
    pub fn set_pair_ignored(&mut self, a: BodyId, b: BodyId, is_ignored: bool) -> Result<()> {
        let slot_a = self.model.bodies().slot_of(a)?;
        let slot_b = self.model.bodies().slot_of(b)?;
        if a == b {
            return Err(check::invalid("the second body", b, "another than the first"));
        }
        for slot in [slot_a, slot_b] {
            self.model.check_no_piece(slot, "an ignored pair")?;
        }
        self.model.set_pair_ignored(slot_a, slot_b, is_ignored);
        self.model.note(|| Command::SetPairIgnored(a, b, is_ignored));
        Ok(())
    }

    /// Whether two bodies have been told to ignore each other.
    pub fn is_pair_ignored(&self, a: BodyId, b: BodyId) -> Result<bool> {
        let slot_a = self.model.bodies().slot_of(a)?;
        let slot_b = self.model.bodies().slot_of(b)?;
        Ok(self.model.ignore_lists().is_user_pair(slot_a, slot_b))
    }
}
