//! The edits of a batch of worlds: gravities, resets, and the interface of actions and observations.

use std::sync::Arc;

use glam::Vec3;

use crate::base::check;
use crate::base::error::Result;
use crate::model::definition::Channel;
use crate::model::{BatchFeatures, BodyType, Interface, JointKind, Model};

impl Model {
    /// Gives one world a gravity of its own, or with `None` the config's, and wakes its dynamic bodies.
    pub fn set_gravity_in(&mut self, world: u32, mut gravity: Option<Vec3>) -> Result<()> {
        self.check_world(world)?;
        self.config.batch_features.allow(BatchFeatures::GRAVITIES, "a world's own gravity", gravity.is_some())?;
        if let Some(gravity) = &mut gravity {
            *gravity = self.cells.plane.vector("gravity", check::local("gravity", *gravity)?)?;
        }
        self.batch.set_gravity(world, gravity);
        for slot in (world..self.bodies.slot_count()).step_by(self.config.worlds as usize) {
            if self.bodies.get(slot).is_some_and(|body| body.body_type == BodyType::Dynamic) {
                self.wake(slot);
            }
        }
        Ok(())
    }

    pub fn save_starts(&mut self) {
        self.batch.save_starts();
    }

    pub fn reset_worlds(&mut self, worlds: &[u32]) -> Result<()> {
        self.batch.reset(worlds, self.config.worlds)
    }

    pub fn set_actions(&mut self, actions: &[f32]) -> Result<()> {
        self.batch.set_actions(actions, self.config.worlds)
    }

    pub fn set_interface(&mut self, interface: Arc<Interface>) -> Result<()> {
        interface.check(self.config.worlds)?;
        for channel in interface.channels() {
            for world in 0..self.config.worlds {
                self.check_channel(channel, world)?;
            }
        }
        self.batch.set_interface(interface);
        Ok(())
    }

    /// Checks that a world has a counterpart of the body or joint that a channel names.
    fn check_channel(&self, channel: Channel, world: u32) -> Result<()> {
        match channel {
            Channel::Motor(joint) => {
                let id = self.counterpart(&self.joints, joint, world)?;
                let joint = &self.joints[id.index()].joint;
                if joint.drive.is_none() || joint.kind == JointKind::Spherical {
                    return Err(check::invalid("an action's joint", id, "one with a motor or a servo of one axis"));
                }
            }
            Channel::Coordinate(joint) => {
                let id = self.counterpart(&self.joints, joint, world)?;
                if self.joints[id.index()].joint.kind == JointKind::General {
                    return Err(check::invalid(
                        "an observed joint",
                        id,
                        "another than a general one: observe its bodies",
                    ));
                }
            }
            Channel::Force(body)
            | Channel::Torque(body)
            | Channel::Pose(body)
            | Channel::Velocity(body)
            | Channel::Contact(body)
            | Channel::Ray { body, .. } => {
                self.counterpart(&self.bodies, body, world)?;
            }
        }
        Ok(())
    }
}
