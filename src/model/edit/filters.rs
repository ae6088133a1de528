//! The edits that decide which bodies may collide: groups, and pairs of bodies that ignore each other.

use crate::base::error::Result;
use crate::base::id::{GeometryId, GroupId};
use crate::model::parts::ignore_lists::IgnoreEntry;
use crate::model::{BodyType, Model};
use crate::schema::{NONE, ProxyFlags};

/// What becomes of the existing pairs of two bodies that start or stop ignoring each other.
#[derive(Clone, Copy)]
pub(in crate::model) enum Pairs {
    FindAfresh,
    /// The pairs are right already, or are about to end anyway.
    Keep,
}

impl Model {
    pub fn add_group(&mut self, name: Option<&str>) -> Result<GroupId> {
        self.groups.add(self.selected_world, name)
    }

    /// Removes a group, its bodies, and those of its geometries that no other shape uses.
    pub fn remove_group(&mut self, group: u32) {
        for body in self.members_of(group) {
            self.remove_body(body);
        }
        // A group without a name has gone with its last body.
        if self.groups.get(group).is_none() {
            return;
        }
        for geometry in self.groups.remove(group) {
            // An error means that the geometry is still in use or is gone already, and both are fine.
            _ = self.geometries.remove(geometry);
        }
    }

    /// Has a geometry removed when a group is.
    pub fn give_geometry(&mut self, group: u32, geometry: GeometryId) {
        self.groups.give_geometry(group, geometry);
    }

    pub fn set_group_enabled(&mut self, group: u32, is_enabled: bool) {
        for body in self.members_of(group) {
            self.set_enabled(body, is_enabled);
        }
    }

    pub fn set_group_collides(&mut self, group: u32, collides: bool) {
        if self.groups[group].members_collide != collides {
            self.groups.set_members_collide(group, collides);
            for body in self.members_of(group) {
                self.resend_shapes_of(body, ProxyFlags::FRESH);
            }
        }
    }

    /// Moves a body to a group, or out of any.
    pub fn set_group(&mut self, body: u32, group: Option<GroupId>) {
        let old = self.bodies.replace_group(body, group);
        self.groups.move_member(body, old, group);
        if self.groups.filter_key(old) != self.groups.filter_key(group) {
            self.resend_shapes_of(body, ProxyFlags::FRESH);
        }
        if let Some(old) = old {
            self.remove_group_if_abandoned(old.index());
        }
    }

    /// Removes a group that has neither a name nor members. Each of its geometries goes with the last shape that uses
    /// it.
    ///
    /// A body that the GPU has killed is a member until its slot is freed, which happens in a tick that does not depend
    /// on when the host heard of it. So neither do the ids that are given out afterwards.
    fn remove_group_if_abandoned(&mut self, group: u32) {
        if self.groups[group].name.is_none() && self.groups[group].members.is_empty() {
            for geometry in self.groups.remove(group) {
                self.geometries.orphan(geometry);
            }
        }
    }

    /// A copy of a group's list of bodies, so that the model can change while the caller goes through it.
    fn members_of(&self, group: u32) -> Vec<u32> {
        self.groups[group].members.iter().copied().collect()
    }

    /// Whether the shapes in two slots pass every filter, as `pass_filters` decides on the GPU.
    pub fn pass_filters(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.shapes[a], &self.shapes[b]);
        let [key_a, key_b] = [a, b].map(|shape| self.groups.filter_key(self.bodies[shape.body].group));
        a.body != b.body
            && (key_a == 0 || key_a != key_b)
            && a.shape.category & b.shape.mask != 0
            && b.shape.category & a.shape.mask != 0
            && !self.ignore_lists.reasons(a.body, b.body).any(|joint| joint == NONE || self.is_joint_whole(joint))
    }

    /// Makes two bodies ignore each other at the user's request, or stop doing so.
    pub fn set_pair_ignored(&mut self, a: u32, b: u32, is_ignored: bool) {
        self.set_ignored([a, b], NONE, is_ignored, Pairs::FindAfresh);
    }

    /// Makes two bodies ignore each other, or stop doing so, on account of `joint`. That is `NONE` for the user.
    pub(super) fn set_ignored(&mut self, [a, b]: [u32; 2], joint: u32, is_ignored: bool, pairs: Pairs) {
        if self.ignore_lists.contains(a, IgnoreEntry { body: b, joint }) == is_ignored {
            return;
        }
        // A proxy that is flagged `FRESH` drops its pairs and finds them again, so flagging one body's is enough. A
        // dynamic body is preferred, because a fresh proxy on a floor would wake all that lies on it.
        let fresh_one_last = if self.bodies[b].body_type == BodyType::Dynamic { [a, b] } else { [b, a] };
        let flags = match pairs {
            Pairs::FindAfresh => ProxyFlags::FRESH | ProxyFlags::EDITED,
            Pairs::Keep => ProxyFlags::empty(),
        };
        self.ignore_lists.set(fresh_one_last, joint, is_ignored, flags);
    }

    /// Empties the list of a body that is being removed, and takes the body out of the lists of others.
    pub(super) fn clear_ignore_list(&mut self, body: u32) {
        for entry in self.ignore_lists.entries_of(body) {
            self.set_ignored([entry.body, body], entry.joint, false, Pairs::Keep);
        }
    }

    /// Gives each ignore list that has changed its place in the geometry pool, and uploads the shapes that point to it.
    pub fn place_ignore_lists(&mut self) {
        self.ignore_lists.place(self.geometries.pool_mut(), |body, flags| {
            for &body in self.breakables.pieces_of(body).iter().chain([&body]) {
                self.shapes.queue_uploads_of(body, flags);
            }
        });
    }
}
