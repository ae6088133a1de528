//! The measures and the settings of a car.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::model::{BatchFeatures, Joint, Servo, Shape, Tire};

/// The damping ratio of a wheel that bounces on its tyre alone.
const TIRE_DAMPING_RATIO: f32 = 0.1;

/// The wheels of a car that its engine turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum DrivenWheels {
    /// The two front wheels.
    Front,
    /// The two rear wheels.
    Rear,
    /// All four.
    All,
}

impl DrivenWheels {
    pub(super) fn include(self, is_front: bool) -> bool {
        self == Self::All || is_front == (self == Self::Front)
    }
}

/// A four-wheeled car, for [`World::add_car`](crate::World::add_car). Start from the default, and change fields. In its
/// own frame it faces along z with y up, and its origin lies level with the hubs.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CarDesign {
    /// The size of the chassis, which is a box on top of the origin. The default is 1.7 by 0.6 by 4 m.
    pub size: Vec3,
    /// The mass of the chassis. The default is 1,000 kg.
    pub mass: f32,
    /// The distance between the front hubs and the rear ones. The default is 2.6 m.
    pub wheelbase: f32,
    /// The distance between the left hubs and the right ones. The default is 1.8 m.
    pub track: f32,
    /// The radius of a wheel. The default is 0.38 m.
    pub wheel_radius: f32,
    /// The width of a wheel. The default is 0.25 m.
    pub wheel_width: f32,
    /// The mass of a wheel. The default is 40 kg.
    pub wheel_mass: f32,
    /// The tyres' coefficient of friction, which mixes with the ground's into the peak of their grip. The default is
    /// 1.5.
    pub friction: f32,
    /// The frequency at which the chassis bounces. The default is 1.5 Hz.
    pub suspension_hertz: f32,
    /// The damping ratio of the suspension. The default is 0.7.
    pub suspension_damping_ratio: f32,
    /// How far a wheel can move up or down. The default is 0.25 m.
    pub suspension_travel: f32,
    /// The torque of each driven wheel at full throttle. [`Car::drive`](crate::Car::drive) also brakes each wheel with
    /// it. The default is 500 N·m.
    pub torque: f32,
    /// How far the front wheels can steer each way. The default is 0.6 rad.
    pub max_steering_angle: f32,
    /// The tyres' slip curves. In a batch that has not declared [`SURFACES`](BatchFeatures::SURFACES) the tyres are
    /// rigid, and have plain friction.
    pub tire: Tire,
    /// How many times as stiff as the suspension a tyre is. The default is 7.
    pub tire_stiffness: f32,
    /// The wheels that the engine turns. The default is all.
    pub driven_wheels: DrivenWheels,
    /// The speed past which the throttle gives no more. The default is 60 m/s.
    pub top_speed: f32,
    /// The torque of each wheel's brake. The default is 2,500 N·m, which locks the stock car's wheels.
    pub brake_torque: f32,
    /// The torque of the handbrake on each rear wheel. The default is 2,500 N·m.
    pub handbrake_torque: f32,
    /// The torque that slows each wheel while the car coasts. The default is 15 N·m.
    pub coasting_torque: f32,
    /// The stiffness of the front anti-roll bar and of the rear one. That is the force on each wheel of an axle for
    /// each metre by which their heights differ, in N/m. The default is zero, for no bars.
    pub anti_roll: [f32; 2],
    /// Whether the wheels [stream their contacts](crate::Body::stream_contacts), which
    /// [`Car::wheels`](crate::Car::wheels) needs. The default is false.
    pub reports_wheels: bool,
}

impl Default for CarDesign {
    fn default() -> Self {
        Self {
            size: Vec3::new(1.7, 0.6, 4.0),
            mass: 1000.0,
            wheelbase: 2.6,
            track: 1.8,
            wheel_radius: 0.38,
            wheel_width: 0.25,
            wheel_mass: 40.0,
            friction: 1.5,
            suspension_hertz: 1.5,
            suspension_damping_ratio: 0.7,
            suspension_travel: 0.25,
            torque: 500.0,
            max_steering_angle: 0.6,
            tire: Tire::default(),
            tire_stiffness: 7.0,
            driven_wheels: DrivenWheels::All,
            top_speed: 60.0,
            brake_torque: 2500.0,
            handbrake_torque: 2500.0,
            coasting_torque: 15.0,
            anti_roll: [0.0; 2],
            reports_wheels: false,
        }
    }
}

impl CarDesign {
    /// Checks the values that driving depends on, for a car that is read. Adding a car checks them part by part.
    pub(super) fn check(&self) -> Result<()> {
        check::size("wheelbase", self.wheelbase)?;
        check::size("track", self.track)?;
        check::size("wheel_radius", self.wheel_radius)?;
        check::within("max_steering_angle", self.max_steering_angle, 0.0..=FRAC_PI_2)?;
        self.check_drive_train()
    }

    pub(super) fn check_drive_train(&self) -> Result<()> {
        self.tire.check()?;
        check::positive("tire_stiffness", self.tire_stiffness)?;
        check::within("top_speed", self.top_speed, 0.0..=1e6)?;
        check::not_negative("brake_torque", self.brake_torque)?;
        check::not_negative("handbrake_torque", self.handbrake_torque)?;
        check::not_negative("coasting_torque", self.coasting_torque)?;
        for stiffness in self.anti_roll {
            check::not_negative("anti_roll", stiffness)?;
        }
        Ok(())
    }

    /// Makes a cylinder a tyre that gives. A car without springs keeps rigid ones.
    pub(super) fn with_tire(&self, cylinder: Shape, features: BatchFeatures) -> Shape {
        let suspension = (0.25 * self.mass + self.wheel_mass) * (TAU * self.suspension_hertz).powi(2);
        let stiffness = self.tire_stiffness * suspension;
        let damping = 2.0 * TIRE_DAMPING_RATIO * (stiffness * self.wheel_mass).sqrt();
        let is_spring = (f32::MIN_POSITIVE..check::LARGEST).contains(&stiffness) && damping < check::LARGEST;
        match features.contains(BatchFeatures::SURFACES) {
            true if is_spring => cylinder.tire(Some(self.tire)).contact_spring(stiffness, damping),
            true => cylinder.tire(Some(self.tire)),
            false => cylinder,
        }
    }

    /// The hubs in the car's frame: front left, front right, rear left, rear right.
    pub(super) fn hubs(&self) -> [Vec3; 4] {
        [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
            .map(|[x, z]| 0.5 * Vec3::new(x * self.track, 0.0, z * self.wheelbase))
    }

    pub(super) fn wheel_joint(&self, chassis: BodyId, wheel: BodyId, pose: Pose, hub: Vec3) -> Joint {
        // The frequency of a joint's spring refers to the wheel's mass, but the spring also has to bear a quarter of
        // the chassis. Its frequency and its damping ratio both scale by the root of that ratio of masses.
        let scale = (1.0 + 0.25 * self.mass / self.wheel_mass).sqrt();
        let joint =
            Joint::wheel(chassis, wheel, pose.transform_point(hub), pose.rotation * Vec3::Y, pose.rotation * Vec3::X)
                .spring(scale * self.suspension_hertz, scale * self.suspension_damping_ratio)
                .limits(-self.suspension_travel, self.suspension_travel)
                .motor(0.0, self.torque);
        // The steering servo's gains and its greatest torque grow with the mass that it has to steer.
        let servo = Servo::new(200.0 * self.mass, 10.0 * self.mass, 10.0 * self.mass);
        if hub.z > 0.0 { joint.steering(servo, self.max_steering_angle) } else { joint }
    }
}
