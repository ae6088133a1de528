//! The layout of a world's actions and observations.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId};
use crate::schema::{self, ChannelKind};

/// The most actions or observations of one world, and the most shapes of a world that is observed by rays. One
/// invocation applies all of a world's actions, or casts a ray at all of its shapes, so this bounds its loop.
pub const MAX_CHANNELS: usize = 4096;
/// The most actions or observations of all the worlds together: as many `f32`s as WebGPU's default binding holds.
const MAX_NUMBERS: usize = 1 << 25;
/// How many numbers a pose has. No other channel has more.
const WIDEST_CHANNEL: usize = 7;

/// One action or observation, which takes one or more numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Channel {
    Motor(JointId),
    Force(BodyId),
    Torque(BodyId),
    Pose(BodyId),
    Velocity(BodyId),
    Coordinate(JointId),
    Contact(BodyId),
    Ray { body: BodyId, origin: Vec3, direction: Vec3, reach: f32 },
}

/// Declares the actions that go into each world and the observations that come out of it, for
/// [`World::set_interface`](crate::World::set_interface). They are laid out in the order of the builder's calls. An id
/// stands for its counterpart in every world.
///
/// Actions and observations are both dense arrays of `f32`, with the first world's numbers first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Interface {
    actions: Vec<Channel>,
    observations: Vec<Channel>,
    pub(crate) stays_on_gpu: bool,
}

impl Channel {
    /// The channel's kind, the slot of its body or joint, and how many numbers it has.
    fn parts(self) -> (ChannelKind, u32, usize) {
        match self {
            Self::Motor(joint) => (ChannelKind::Motor, joint.index(), 1),
            Self::Force(body) => (ChannelKind::Force, body.index(), 3),
            Self::Torque(body) => (ChannelKind::Torque, body.index(), 3),
            Self::Pose(body) => (ChannelKind::Pose, body.index(), 7),
            Self::Velocity(body) => (ChannelKind::Velocity, body.index(), 6),
            Self::Coordinate(joint) => (ChannelKind::Coordinate, joint.index(), 1),
            Self::Contact(body) => (ChannelKind::Contact, body.index(), 1),
            Self::Ray { body, .. } => (ChannelKind::Ray, body.index(), 1),
        }
    }
}

/// How many numbers some channels have together.
fn length(channels: &[Channel]) -> usize {
    channels.iter().map(|channel| channel.parts().2).sum()
}

impl Interface {
    fn acting(mut self, channel: Channel) -> Self {
        self.actions.push(channel);
        self
    }

    fn observing(mut self, channel: Channel) -> Self {
        self.observations.push(channel);
        self
    }

    /// Adds an action of 1 number: the [target](crate::Joint::target) of a joint's motor or servo. The target holds
    /// until it is set again.
    pub fn motor(self, joint: JointId) -> Self {
        self.acting(Channel::Motor(joint))
    }

    /// Adds an action of 3 numbers: a force at a body's centre of mass, which acts for one tick.
    pub fn force(self, body: BodyId) -> Self {
        self.acting(Channel::Force(body))
    }

    /// Adds an action of 3 numbers: a torque on a body, which acts for one tick.
    pub fn torque(self, body: BodyId) -> Self {
        self.acting(Channel::Torque(body))
    }

    /// Adds an observation of 7 numbers: a body's position, and then its rotation as x, y, z and w.
    pub fn pose(self, body: BodyId) -> Self {
        self.observing(Channel::Pose(body))
    }

    /// Adds an observation of 6 numbers: a body's velocity, and then its angular velocity.
    pub fn velocity(self, body: BodyId) -> Self {
        self.observing(Channel::Velocity(body))
    }

    /// Adds an observation of 1 number: a joint's [angle](crate::JointState::angle), or its translation if it has no
    /// angle.
    pub fn coordinate(self, joint: JointId) -> Self {
        self.observing(Channel::Coordinate(joint))
    }

    /// Adds an observation of 1 number, which is one if something presses on a body, and otherwise zero.
    pub fn contact(self, body: BodyId) -> Self {
        self.observing(Channel::Contact(body))
    }

    /// Adds an observation of 1 number: how far a ray that is fixed in a body's frame goes before it meets another
    /// body, or `reach` if it meets none. The ray is tested against every shape of its world, so a world may then have
    /// at most 4,096 shapes.
    pub fn ray(self, body: BodyId, origin: impl Into<Vec3>, direction: impl Into<Vec3>, reach: f32) -> Self {
        self.observing(Channel::Ray { body, origin: origin.into(), direction: direction.into(), reach })
    }

    /// Sets whether observations are read back to the host. The default is true.
    pub fn read_back(self, is_read_back: bool) -> Self {
        Self { stays_on_gpu: !is_read_back, ..self }
    }

    /// How many numbers go into one world.
    pub fn action_len(&self) -> usize {
        length(&self.actions)
    }

    /// How many numbers come out of one world.
    pub fn observation_len(&self) -> usize {
        length(&self.observations)
    }

    /// The actions, and then the observations.
    pub(in crate::model) fn channels(&self) -> impl Iterator<Item = Channel> {
        self.actions.iter().chain(&self.observations).copied()
    }

    pub(crate) fn has_rays(&self) -> bool {
        self.observations.iter().any(|channel| matches!(channel, Channel::Ray { .. }))
    }

    /// Checks everything but the ids, for a batch of so many worlds.
    pub(crate) fn check(&self, worlds: u32) -> Result<()> {
        let max_channels = MAX_CHANNELS.min(MAX_NUMBERS / WIDEST_CHANNEL / worlds as usize);
        check::within("the number of actions", self.actions.len(), 0..=max_channels)?;
        check::within("the number of observations", self.observations.len(), 0..=max_channels)?;
        for channel in &self.observations {
            if let Channel::Ray { origin, direction, reach, .. } = *channel {
                check::local("origin", origin)?;
                check::direction("direction", direction)?;
                check::not_negative("reach", reach)?;
            }
        }
        Ok(())
    }

    /// The GPU's records of the actions, and of the observations.
    pub(crate) fn on_gpu(&self, worlds: u32) -> [Vec<schema::Channel>; 2] {
        [pack(&self.actions, worlds), pack(&self.observations, worlds)]
    }
}

/// Lays out a list of channels for the GPU, in a batch of so many worlds.
fn pack(channels: &[Channel], worlds: u32) -> Vec<schema::Channel> {
    let stride = length(channels) as u32;
    let mut packed = Vec::new();
    let mut first = 0;
    for &channel in channels {
        let (kind, slot, width) = channel.parts();
        let slot_in_first_world = slot - slot % worlds;
        let mut record =
            schema::Channel { kind: kind.into(), slot: slot_in_first_world, first, stride, ..Default::default() };
        if let Channel::Ray { origin, direction, reach, .. } = channel {
            record.origin = origin;
            record.direction = direction.as_dvec3().normalize().as_vec3();
            record.reach = reach;
        }
        packed.push(record);
        first += width as u32;
    }
    packed
}
