//! Steering, driving and braking a car, by the motors and servos of its wheels' joints.

use glam::Vec2;

use super::{Car, CarDesign};
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::JointId;
use crate::model::Joint;
use crate::world::World;

/// What a driver does, for [`Car::control`]. Start from the default, which coasts straight on, and change fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CarControls {
    /// The fraction of the engine's torque, from -1 to 1. A negative one reverses.
    pub throttle: f32,
    /// The fraction of the brakes' torque, from 0 to 1.
    pub brake: f32,
    /// The fraction of the handbrake's torque, from 0 to 1.
    pub handbrake: f32,
    /// The angle of the front wheels in radians, which is positive to the left.
    pub steering_angle: f32,
}

/// What a wheel's motor does: it turns the wheel toward a speed over the ground, with at most a torque.
struct Motor {
    speed: f32,
    /// `None` leaves a wheel the torque that it has of its own.
    torque: Option<f32>,
}

impl CarControls {
    fn check(self) -> Result<()> {
        check::within("throttle", self.throttle, -1.0..=1.0)?;
        check::within("brake", self.brake, 0.0..=1.0)?;
        check::within("handbrake", self.handbrake, 0.0..=1.0)?;
        Ok(())
    }

    /// The engine and the brakes work against each other, and the motor gets what is left of the stronger.
    fn motor(self, design: &CarDesign, is_front: bool) -> Motor {
        let engine = if design.driven_wheels.include(is_front) { self.throttle.abs() * design.torque } else { 0.0 };
        let handbrake = if is_front { 0.0 } else { self.handbrake * design.handbrake_torque };
        let brakes = self.brake * design.brake_torque + handbrake;
        if engine > brakes {
            Motor { speed: design.top_speed.copysign(self.throttle), torque: Some(engine - brakes) }
        } else {
            Motor { speed: 0.0, torque: Some((brakes - engine).max(design.coasting_torque)) }
        }
    }
}

impl Car {
    /// Drives the driven wheels toward a speed in m/s, which at 0 brakes all four. A positive angle steers to the left.
    /// Each wheel gets the angle and the speed of its own circle, so that none scrubs.
    pub fn drive(&self, world: &mut World, speed: f32, steering_angle: f32) -> Result<()> {
        check::within("speed", speed, -1e6..=1e6)?;
        let design = &self.design;
        let motor = |is_front| match speed == 0.0 || design.driven_wheels.include(is_front) {
            true => Motor { speed, torque: None },
            false => Motor { speed: 0.0, torque: Some(design.coasting_torque) },
        };
        let mut definitions = Vec::new();
        self.define_wheels(world, steering_angle, motor, &mut definitions)?;
        world.set_joint_definitions(&definitions)
    }

    /// Works the pedals and the steering wheel. They stay as they are until this or [`drive`](Self::drive) is called
    /// again.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// let car = world.add_car("taxi", &CarDesign::default(), Pose::IDENTITY)?;
    /// let mut controls = CarControls::default();
    /// controls.throttle = 0.5;
    /// car.control(&mut world, controls)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn control(&self, world: &mut World, controls: CarControls) -> Result<()> {
        world.control_cars([(self, controls)])
    }

    /// Appends the definition of each wheel's joint, if that changes. `motor` is told whether a wheel is a front one.
    fn define_wheels(
        &self,
        world: &mut World,
        steering_angle: f32,
        motor: impl Fn(bool) -> Motor,
        definitions: &mut Vec<(JointId, Joint)>,
    ) -> Result<()> {
        let CarDesign { wheelbase, wheel_radius, max_steering_angle: max_angle, .. } = self.design;
        let curvature =
            check::coefficient("steering_angle", steering_angle)?.clamp(-max_angle, max_angle).tan() / wheelbase;
        // This refuses a car whose chassis has been removed, or is in another world.
        world.body_mut(self.chassis())?;
        for (&id, hub) in self.assembly.joints.iter().zip(self.design.hubs()) {
            // This is Ackermann steering: `heading` is the hub's velocity, forward and leftward, when the middle of the
            // rear axle moves at unit speed.
            let heading = Vec2::new(1.0 - curvature * hub.x, curvature * (hub.z + 0.5 * wheelbase));
            // A wheel that has broken off has no joint to drive.
            let Ok(joint) = world.joint_mut(id) else { continue };
            let old = joint.get().definition();
            let angle = if hub.z > 0.0 { heading.to_angle().clamp(-max_angle, max_angle) } else { 0.0 };
            let Motor { speed, torque } = motor(hub.z > 0.0);
            let spin = speed * heading.length() / wheel_radius;
            let driven = match torque {
                Some(torque) => Joint { has_passing_torque: true, ..old.motor(spin, torque) },
                None if old.has_passing_torque => old.motor(spin, self.design.torque),
                None => old.target(spin),
            };
            let new = driven.steering_angle(angle);
            if new != old {
                definitions.push((id, new));
            }
        }
        Ok(())
    }
}

impl World {
    /// Works the controls of all of the cars or, on an error, none. They go up with the next tick in one upload, which
    /// holds only the wheels whose orders have changed.
    pub fn control_cars<'a>(&mut self, cars: impl IntoIterator<Item = (&'a Car, CarControls)>) -> Result<()> {
        let mut definitions = Vec::new();
        for (car, controls) in cars {
            controls.check()?;
            let motor = |is_front| controls.motor(&car.design, is_front);
            car.define_wheels(self, controls.steering_angle, motor, &mut definitions)?;
        }
        self.set_joint_definitions(&definitions)
    }
}
