//! The layout of a world's actions and observations.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId};
use crate::schema::{self, ChannelKind};

/// One invocation applies all of a world's actions, or casts a ray at all of its shapes.
pub const LONGEST_LOOP: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Channel {
    Motor(JointId),
    Force(BodyId),
    Torque(BodyId),
    Pose(BodyId),
    Velocity(BodyId),
    Coordinate(JointId),
    Contact(BodyId),
    Ray { body: BodyId, origin: Vec3, direction: Vec3, reach: f32 },
}

/// The numbers that go into each world and come out of it, in the order in which they are named, for
/// [`World::set_interface`](crate::World::set_interface). An id stands for its counterpart in every world.
///
/// Both are dense arrays of `f32`, with the first world's numbers first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Interface {
    actions: Vec<Channel>,
    observations: Vec<Channel>,
    pub(crate) stays_on_gpu: bool,
}

impl Channel {
    /// Its kind, its slot and how many numbers it has.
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

    /// An action of 1 number: the [target](crate::Joint::target) of a joint's motor or servo, which then holds.
    pub fn motor(self, joint: JointId) -> Self {
        self.acting(Channel::Motor(joint))
    }

    /// An action of 3: a force at a body's centre of mass, for the tick.
    pub fn force(self, body: BodyId) -> Self {
        self.acting(Channel::Force(body))
    }

    /// An action of 3: a torque, likewise.
    pub fn torque(self, body: BodyId) -> Self {
        self.acting(Channel::Torque(body))
    }

    /// An observation of 7: a body's position, and its rotation as x, y, z and w.
    pub fn pose(self, body: BodyId) -> Self {
        self.observing(Channel::Pose(body))
    }

    /// An observation of 6: its velocity and its angular velocity.
    pub fn velocity(self, body: BodyId) -> Self {
        self.observing(Channel::Velocity(body))
    }

    /// An observation of 1: a joint's [angle](crate::JointState::angle), or if it has none its translation.
    pub fn coordinate(self, joint: JointId) -> Self {
        self.observing(Channel::Coordinate(joint))
    }

    /// An observation of 1: one if something presses on a body, and otherwise zero.
    pub fn contact(self, body: BodyId) -> Self {
        self.observing(Channel::Contact(body))
    }

    /// An observation of 1: how far a ray in a body's frame goes before it meets another body, or else its reach.
    /// It is tried against every shape of its world, of which there may be 4,096.
    pub fn ray(self, body: BodyId, origin: impl Into<Vec3>, direction: impl Into<Vec3>, reach: f32) -> Self {
        self.observing(Channel::Ray { body, origin: origin.into(), direction: direction.into(), reach })
    }

    /// Whether observations come back to the host, as they do by default.
    pub fn read_back(self, is_read_back: bool) -> Self {
        Self { stays_on_gpu: !is_read_back, ..self }
    }

    /// How many numbers go into one world.
    pub fn action_len(&self) -> usize {
        length(&self.actions)
    }

    /// How many come out of one.
    pub fn observation_len(&self) -> usize {
        length(&self.observations)
    }

    pub(crate) fn has_rays(&self) -> bool {
        self.observations.iter().any(|channel| matches!(channel, Channel::Ray { .. }))
    }

    /// All but its ids.
    pub(crate) fn check(&self, worlds: u32) -> Result<()> {
        for (name, channels) in
            [("the number of actions", &self.actions), ("the number of observations", &self.observations)]
        {
            check::within(name, channels.len(), 0..=LONGEST_LOOP.min((1 << 25) / 7 / worlds as usize))?;
        }
        self.observations.iter().try_for_each(|channel| match *channel {
            Channel::Ray { origin, direction, reach, .. } => check::local("origin", origin)
                .and(check::direction("direction", direction))
                .and(check::not_negative("reach", reach))
                .map(drop),
            _ => Ok(()),
        })
    }

    /// Every world has to have what it names.
    pub(crate) fn check_ids(&self, model: &super::Model) -> Result<()> {
        let is_there = |channel, world| match channel {
            Channel::Motor(joint) | Channel::Coordinate(joint) => {
                let id = model.counterpart(&model.joints.arena, joint, world)?;
                let definition = model.joints.arena[id.index()].joint;
                let is_driven = definition.drive.is_some() && definition.kind != crate::model::JointKind::Spherical;
                if is_driven || matches!(channel, Channel::Coordinate(_)) {
                    Ok(())
                } else {
                    Err(check::invalid("an action's joint", id, "one with a motor or a servo of one axis"))
                }
            }
            Channel::Force(body)
            | Channel::Torque(body)
            | Channel::Pose(body)
            | Channel::Velocity(body)
            | Channel::Contact(body)
            | Channel::Ray { body, .. } => model.counterpart(&model.bodies, body, world).map(drop),
        };
        self.actions
            .iter()
            .chain(&self.observations)
            .try_for_each(|&channel| (0..model.config.worlds).try_for_each(|world| is_there(channel, world)))
    }

    /// The actions and the observations.
    pub(crate) fn on_gpu(&self, worlds: u32) -> [Vec<schema::Channel>; 2] {
        [&self.actions, &self.observations].map(|channels| {
            let stride = length(channels) as u32;
            let place = |end: &mut u32, channel: &Channel| {
                let (kind, slot, width) = channel.parts();
                let plain = schema::Channel {
                    kind: kind.into(),
                    slot: slot - slot % worlds,
                    first: std::mem::replace(end, *end + width as u32),
                    stride,
                    ..Default::default()
                };
                let &Channel::Ray { origin, direction, reach, .. } = channel else { return Some(plain) };
                Some(schema::Channel { origin, direction: direction.as_dvec3().normalize().as_vec3(), reach, ..plain })
            };
            channels.iter().scan(0, place).collect()
        })
    }
}
