//! A car on four sprung wheels.

mod controls;
mod design;
mod wheels;

use std::f32::consts::FRAC_PI_2;

pub use controls::CarControls;
pub use design::{CarDesign, DrivenWheels};
use glam::{Quat, Vec3};
pub use wheels::WheelState;

use super::{Assembler, Assembly};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::id::BodyId;
use crate::base::math::Pose;
use crate::model::{AntiRollBar, Body};
use crate::shape::{Geometry, MassOverride};
use crate::world::World;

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
        design.check_drive_train()?;
        let features = self.config().batch_features;
        let with_mass = |mass| MassOverride::default().with_mass(mass);
        let assembly = Assembler::build(self, name, |assembler| {
            let shell = assembler.shape(Geometry::cuboid(design.size))?.at(0.5 * design.size.y * Vec3::Y);
            let placed = |point| Body::dynamic().at(pose.transform_point(point)).rotation(pose.rotation);
            let chassis = assembler
                .add(placed(Vec3::ZERO).mass_override(with_mass(design.mass).with_center(Vec3::ZERO)).with(shell))?;
            let tire = assembler.shape(Geometry::cylinder(design.wheel_radius, design.wheel_width))?;
            let tire = tire.rotation(Quat::from_rotation_z(FRAC_PI_2)).friction(design.friction);
            let tire = design.with_tire(tire, features);
            for hub in design.hubs() {
                let wheel = placed(hub).mass_override(with_mass(design.wheel_mass)).fast_spin(true).gyroscopic(false);
                let wheel = assembler.add(wheel.stream_contacts(design.reports_wheels).with(tire))?;
                assembler.join(design.wheel_joint(chassis, wheel, pose, hub))?;
            }
            Ok(())
        })?;
        for (axle, stiffness) in assembly.joints.chunks(2).zip(design.anti_roll) {
            if stiffness > 0.0 {
                self.model.add_anti_roll_bar(AntiRollBar { left: axle[0], right: axle[1], stiffness })?;
            }
        }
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
}
