//! A car on four sprung, driven wheels.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::{Assembler, Assembly};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::model::{Body, Joint, Servo};
use crate::shape::{Geometry, MassOverride};
use crate::world::World;

/// A four-wheeled car, for [`World::add_car`]. Start from the default, and change fields. In its own frame it
/// faces along z with y up, and its origin lies level with the hubs.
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
    /// The tyres' coefficient of friction. The default is 1.5.
    pub friction: f32,
    /// The frequency at which the chassis bounces. The default is 1.5 Hz.
    pub suspension_hertz: f32,
    /// The damping ratio of the suspension. The default is 0.7.
    pub suspension_damping_ratio: f32,
    /// How far a wheel can move up or down. The default is 0.25 m.
    pub suspension_travel: f32,
    /// The greatest torque with which each wheel drives or brakes. The default is 500 N·m.
    pub torque: f32,
    /// How far the front wheels can steer each way. The default is 0.6 rad.
    pub max_steering_angle: f32,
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
        }
    }
}

/// A car in a world, from [`World::add_car`].
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredCar")]
pub struct Car {
    assembly: Assembly,
    design: CarDesign,
}

/// A car as it was read, before it has been checked.
#[derive(serde::Deserialize)]
struct StoredCar {
    assembly: Assembly,
    design: CarDesign,
}

impl TryFrom<StoredCar> for Car {
    type Error = Error;

    fn try_from(StoredCar { assembly, design }: StoredCar) -> Result<Self> {
        let wheels = design.hubs().len();
        check::within("the number of a car's bodies", assembly.bodies.len(), wheels + 1..=wheels + 1)?;
        check::within("the number of a car's joints", assembly.joints.len(), wheels..=wheels)?;
        design.check()?;
        Ok(Self { assembly, design })
    }
}

impl CarDesign {
    /// Checks the values that driving depends on, for a car that is read. Adding a car checks them part by part.
    fn check(&self) -> Result<()> {
        check::size("wheelbase", self.wheelbase)?;
        check::size("track", self.track)?;
        check::size("wheel_radius", self.wheel_radius)?;
        check::within("max_steering_angle", self.max_steering_angle, 0.0..=FRAC_PI_2)?;
        Ok(())
    }

    /// The hubs in the car's frame: front left, front right, rear left, rear right.
    fn hubs(&self) -> [Vec3; 4] {
        [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
            .map(|[x, z]| 0.5 * Vec3::new(x * self.track, 0.0, z * self.wheelbase))
    }

    fn wheel_joint(&self, chassis: BodyId, wheel: BodyId, pose: Pose, hub: Vec3) -> Joint {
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

impl World {
    /// Adds a car as a group, with its brakes on. Its bodies are the chassis, then the wheels: front left, front
    /// right, rear left, rear right. Its joints are those of the wheels.
    pub fn add_car(&mut self, name: &str, design: &CarDesign, pose: Pose) -> Result<Car> {
        self.assemble_car(Some(name), design, pose)
    }

    /// Does as [`add_car`](Self::add_car) [without a name](Assembly#without-a-name), so that nothing is left
    /// of the car once its bodies are gone.
    pub fn add_unnamed_car(&mut self, design: &CarDesign, pose: Pose) -> Result<Car> {
        self.assemble_car(None, design, pose)
    }

    pub(crate) fn assemble_car(&mut self, name: Option<&str>, design: &CarDesign, pose: Pose) -> Result<Car> {
        let pose = Pose::new(pose.position, check::rotation(pose.rotation)?);
        check::size("wheelbase", design.wheelbase)?;
        check::size("track", design.track)?;
        let with_mass = |mass| MassOverride::default().with_mass(mass);
        let assembly = Assembler::build(self, name, |assembler| {
            let shell = assembler.shape(Geometry::cuboid(design.size))?.at(0.5 * design.size.y * Vec3::Y);
            let placed = |point| Body::dynamic().at(pose.transform_point(point)).rotation(pose.rotation);
            let chassis = assembler
                .add(placed(Vec3::ZERO).mass_override(with_mass(design.mass).with_center(Vec3::ZERO)).with(shell))?;
            let tyre = assembler.shape(Geometry::cylinder(design.wheel_radius, design.wheel_width))?;
            let tyre = tyre.rotation(Quat::from_rotation_z(FRAC_PI_2)).friction(design.friction);
            for hub in design.hubs() {
                let wheel = placed(hub).mass_override(with_mass(design.wheel_mass)).fast_spin(true).gyroscopic(false);
                let wheel = assembler.add(wheel.with(tyre))?;
                assembler.join(design.wheel_joint(chassis, wheel, pose, hub))?;
            }
            Ok(())
        })?;
        Ok(Car { assembly, design: *design })
    }
}

impl Car {
    /// Its group, bodies and joints.
    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    /// The body that carries the wheels.
    pub fn chassis(&self) -> BodyId {
        self.assembly.bodies[0]
    }

    /// Drives all four wheels toward a speed in m/s, which at 0 brakes. A positive angle steers to the left.
    /// Each wheel gets the angle and the speed of its own circle, so that none scrubs.
    pub fn drive(&self, world: &mut World, speed: f32, steering_angle: f32) -> Result<()> {
        let CarDesign { wheelbase, wheel_radius, max_steering_angle: max_angle, .. } = self.design;
        check::within("speed", speed, -1e6..=1e6)?;
        let curvature =
            check::coefficient("steering_angle", steering_angle)?.clamp(-max_angle, max_angle).tan() / wheelbase;
        // This refuses a car whose chassis has been removed, or is in another world.
        world.body_mut(self.chassis())?;
        let mut definitions = Vec::new();
        for (&id, hub) in self.assembly.joints.iter().zip(self.design.hubs()) {
            // This is Ackermann steering: `heading` is the hub's velocity, forward and leftward, when the middle of the
            // rear axle moves at unit speed.
            let heading = glam::Vec2::new(1.0 - curvature * hub.x, curvature * (hub.z + 0.5 * wheelbase));
            // A wheel that has broken off has no joint to drive.
            if let Ok(joint) = world.joint_mut(id) {
                let angle = if hub.z > 0.0 { heading.to_angle().clamp(-max_angle, max_angle) } else { 0.0 };
                let driven = joint.get().definition().target(speed * heading.length() / wheel_radius);
                definitions.push((id, driven.steering_angle(angle)));
            }
        }
        world.set_joint_definitions(&definitions)
    }
}
