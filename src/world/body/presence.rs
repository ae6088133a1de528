//! The edits that decide how far a body takes part: sleep, enabling, the mirror, groups and lifetimes.

use super::BodyMut;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::GroupId;
use crate::model::BodyCommand;

impl BodyMut<'_> {
    /// Wakes its island. So does every edit that could matter to it.
    pub fn wake(&mut self) {
        self.model.wake(self.slot);
        self.note(BodyCommand::Wake);
    }

    /// Stops it, and puts its whole island to sleep at the end of the next tick: unless that holds a body
    /// that may not sleep or lies on something that moves, or a later edit wakes it.
    pub fn sleep(&mut self) {
        self.model.request_sleep(self.slot);
        self.note(BodyCommand::Sleep);
    }

    /// Takes it out of the simulation and of queries, or puts it back. It keeps its pose and velocity meanwhile.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.model.set_enabled(self.slot, is_enabled);
        self.note(BodyCommand::Enabled(is_enabled));
    }

    /// Sets whether its contacts are in [`World::contacts`](crate::World::contacts).
    pub fn set_stream_contacts(&mut self, streams: bool) {
        self.model.set_streams_contacts(self.slot, streams);
        self.note(BodyCommand::StreamContacts(streams));
    }

    /// Moves it to a group, or out of any.
    pub fn set_group(&mut self, group: Option<GroupId>) -> Result<()> {
        self.model.groups().check(group)?;
        self.model.set_group(self.slot, group);
        self.note(BodyCommand::Group(group));
        Ok(())
    }

    /// Sets the seconds from now until it is removed, or with `None` lets it stay.
    pub fn set_lifetime(&mut self, seconds: Option<f32>) -> Result<()> {
        check::not_negative("lifetime", seconds.unwrap_or(0.0))?;
        self.model.set_lifetime(self.slot, seconds);
        self.note(BodyCommand::Lifetime(seconds));
        Ok(())
    }
}
