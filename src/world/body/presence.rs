//! The edits that decide how far a body takes part in the world: sleep, enabling, streaming, groups and lifetimes.

use super::BodyMut;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::GroupId;
use crate::model::BodyCommand;

impl BodyMut<'_> {
    /// Wakes the body's island. Any other edit that could disturb the island does so too.
    pub fn wake(&mut self) {
        self.model.wake(self.slot);
        self.note(BodyCommand::Wake);
    }

    /// Stops the body, and puts its whole island to sleep at the end of the next tick. The island stays awake if it
    /// holds a body that may not sleep, if it lies on something that moves, or if a later edit wakes it.
    pub fn sleep(&mut self) {
        self.model.request_sleep(self.slot);
        self.note(BodyCommand::Sleep);
    }

    /// Takes the body out of the simulation and of queries, or puts it back. It keeps its pose and velocity meanwhile.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.model.set_enabled(self.slot, is_enabled);
        self.note(BodyCommand::Enabled(is_enabled));
    }

    /// Sets whether [`World::contacts`](crate::World::contacts) lists the body's contacts.
    pub fn set_stream_contacts(&mut self, streams: bool) {
        self.model.set_streams_contacts(self.slot, streams);
        self.note(BodyCommand::StreamContacts(streams));
    }

    /// Moves the body to a group, or with `None` out of any.
    pub fn set_group(&mut self, group: Option<GroupId>) -> Result<()> {
        self.model.groups().check(group)?;
        self.model.set_group(self.slot, group);
        self.note(BodyCommand::Group(group));
        Ok(())
    }

    /// Schedules the removal of the body for so many seconds from now, or with `None` cancels that.
    pub fn set_lifetime(&mut self, seconds: Option<f32>) -> Result<()> {
        check::not_negative("lifetime", seconds.unwrap_or(0.0))?;
        self.model.set_lifetime(self.slot, seconds);
        self.note(BodyCommand::Lifetime(seconds));
        Ok(())
    }
}
