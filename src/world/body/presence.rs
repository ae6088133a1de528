//! The edits that decide how far a body takes part: sleep, enabling, the mirror, groups and lifetimes.

use super::BodyMut;
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::GroupId;
use crate::model::BodyCommand;
use crate::schema::{BodyFlags, EditKind};

impl BodyMut<'_> {
    /// Wakes its island. So does every edit that could matter to it.
    pub fn wake(&mut self) {
        self.model.signal(self.slot, EditKind::Wake, 0);
        self.note(BodyCommand::Wake);
    }

    /// Stops it, and puts its whole island to sleep at the end of the next tick: unless that holds a body
    /// that may not sleep or lies on something that moves, or a later edit wakes it.
    pub fn sleep(&mut self) {
        self.model.order_sleep(self.slot, BodyFlags::READY_TO_SLEEP | BodyFlags::SLEEP_REQUESTED);
        self.note(BodyCommand::Sleep);
    }

    /// Sets whether it may sleep. One that may not keeps its island awake.
    pub fn set_may_sleep(&mut self, may_sleep: bool) {
        self.model.bodies[self.slot].traits.may_sleep = may_sleep;
        self.model.send_options(self.slot);
        self.note(BodyCommand::MaySleep(may_sleep));
        if !may_sleep {
            self.model.signal(self.slot, EditKind::Wake, 0);
        }
    }

    /// Sets the speed under which it counts as resting, or with `None` goes back to the world's.
    pub fn set_sleep_threshold(&mut self, speed: Option<f32>) -> Result<()> {
        self.set_traits(|traits| traits.sleep_threshold = speed)
    }

    /// Takes it out of the simulation and of queries, or puts it back. It keeps its pose and velocity meanwhile.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.model.set_enabled(self.slot, is_enabled);
        self.note(BodyCommand::Enabled(is_enabled));
    }

    /// Sets whether its state is read back. Switched on, it can be read once the next tick has been taken in.
    ///
    /// This also works while [`WorldConfig::mirror`](crate::WorldConfig::mirror) is off. The body is then
    /// [always mirrored](crate::Body::always_mirrored), until this switches it off again.
    pub fn set_mirrored(&mut self, is_mirrored: bool) {
        let is_world_mirrored = self.model.config.mirror;
        let traits = &mut self.model.bodies[self.slot].traits;
        traits.is_mirrored = is_mirrored;
        traits.is_always_mirrored = is_mirrored && (traits.is_always_mirrored || !is_world_mirrored);
        self.note(BodyCommand::Mirrored(is_mirrored));
        self.model.send_options(self.slot);
    }

    /// Sets whether its contacts are in [`World::contacts`](crate::World::contacts).
    pub fn set_stream_contacts(&mut self, streams: bool) {
        self.model.set_streaming(self.slot, streams);
        self.note(BodyCommand::StreamContacts(streams));
    }

    /// Moves it to a group, or out of any.
    pub fn set_group(&mut self, group: Option<GroupId>) -> Result<()> {
        group.map(|group| self.model.filters.groups.slot_of(group)).transpose()?;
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
