//! The checks on a joint's definition. Its ids are checked by `Model::check_joint`.

use std::f32::consts::PI;

use glam::{DVec3, Vec3};

use super::JointKind::{Distance, Gear, General, Mouse, Prismatic, Pulley, Revolute, Spherical, Weld, Wheel};
use super::{Drive, Frames, Freedom, FreedomSettings, Joint, JointKind, Servo, Spring};
use crate::base::check;
use crate::base::error::{Error, Result};
use crate::base::math::{Cells, Pose};

/// The largest cosine of the angle between a wheel's axle and its suspension axis.
const MAX_AXLE_ALIGNMENT: f32 = 0.9;

impl Joint {
    pub(in crate::model) fn check(&self, cells: Cells) -> Result<()> {
        self.check_options()?;
        for point in self.grounds {
            cells.place("a pulley's point", point)?;
        }
        match self.frames {
            Frames::World { points, axis, axle } => self.check_points_and_axes(cells, points, axis, axle)?,
            Frames::Local(poses) => self.check_local_frames(cells, poses)?,
            Frames::LocalPoints { points, axis, axle } => {
                self.check_points_and_axes(cells, points, axis, axle)?;
                self.check_local_frames(cells, self.frames.poses())?;
            }
        }
        self.check_ranges(cells)?;
        if let Some(drive) = self.drive {
            check_servo(drive.as_servo())?;
        }
        if let Some((servo, _)) = self.steering {
            check_servo(servo)?;
        }
        for (freedom, settings) in Freedom::ALL.into_iter().zip(self.freedoms.iter().flatten()) {
            check_freedom(settings).map_err(|error| naming_freedom(error, freedom))?;
        }
        Ok(())
    }

    /// Refuses an option that this kind of joint does not have.
    fn check_options(&self) -> Result<()> {
        let is = |kinds: &[JointKind]| kinds.contains(&self.kind);
        let can_be_driven = is(&[Revolute, Prismatic, Distance, Wheel]);
        // Each row has an option's name, whether it is given, and whether this joint can have it.
        let options = [
            ("limits", self.limits.is_some(), can_be_driven || is(&[Spherical])),
            ("cone", self.cone.is_some(), is(&[Spherical])),
            ("spring", self.spring.is_some(), !is(&[Pulley, Gear, General])),
            ("a spring's stiffness", self.spring_constants.is_some(), !is(&[Pulley, Gear, General, Weld])),
            ("freedoms", self.freedoms.is_some(), is(&[General])),
            ("rest", self.rest.is_some(), can_be_driven || is(&[Pulley])),
            ("motor", matches!(self.drive, Some(Drive::Motor { .. })), can_be_driven),
            ("servo", matches!(self.drive, Some(Drive::Servo(_))), can_be_driven || is(&[Spherical])),
            ("target", self.target != 0.0, can_be_driven),
            ("target_rotation", self.target_rotation.is_some(), is(&[Spherical])),
            ("target_point", self.target_point.is_some(), is(&[Mouse])),
            ("steering", self.steering.is_some(), is(&[Wheel])),
            ("steering_angle", self.steering_angle != 0.0, self.steering.is_some()),
        ];
        for (name, is_given, applies) in options {
            if is_given && !applies {
                let requirement = format!("left out of this {:?} joint", self.kind);
                return Err(check::invalid(name, format_args!("given"), requirement));
            }
        }
        Ok(())
    }

    fn check_points_and_axes(&self, cells: Cells, points: [DVec3; 2], axis: Vec3, axle: Option<Vec3>) -> Result<()> {
        for point in points {
            cells.place("anchor", point)?;
        }
        let axis = check::direction(if self.kind == General { "the rotation's axis" } else { "axis" }, axis)?;
        // In a planar world a joint can turn only about z, and slide only within the plane.
        if self.kind == Revolute {
            cells.plane.spin("axis", axis)?;
        } else if matches!(self.kind, Prismatic | Wheel) {
            cells.plane.spin("axle", axle.unwrap_or_default())?;
            cells.plane.vector("axis", axis)?;
        }
        if let Some(axle) = axle {
            let axle = check::direction("axle", axle)?;
            if axle.dot(axis).abs() > MAX_AXLE_ALIGNMENT {
                return Err(check::invalid("axle", axle.to_array(), "across the axis"));
            }
        }
        Ok(())
    }

    fn check_local_frames(&self, cells: Cells, poses: [Pose; 2]) -> Result<()> {
        // With local frames the host cannot measure the length that the joint starts with. So a joint that uses its
        // rest length has to be given one.
        let uses_length =
            matches!(self.kind, Distance | Pulley) && (self.limits.is_none() || self.given_spring().is_some());
        if uses_length && self.rest.is_none() {
            return Err(check::invalid("rest", format_args!("not given"), "a length, since the frames are local"));
        }
        for pose in poses {
            cells.check("anchor", pose.position)?;
            check::rotation(pose.rotation)?;
        }
        Ok(())
    }

    fn check_ranges(&self, cells: Cells) -> Result<()> {
        if let Some(limits) = self.limits {
            check_limits(limits, if self.kind == Distance { 0.0 } else { f32::MIN })?;
        }
        if !(1e-6..=1e6).contains(&self.ratio.abs()) || (self.kind == Pulley && self.ratio < 0.0) {
            return Err(check::invalid("ratio", self.ratio, "from 1e-6 to 1e6, or for a gear the negative of that"));
        }
        self.given_spring().map_or(Ok(()), check_spring)?;
        check::within("cone", self.cone.unwrap_or(0.0), 0.0..=PI)?;
        check::coefficient("rest", self.rest.unwrap_or(0.0))?;
        if matches!(self.kind, Distance | Pulley) {
            check::not_negative("the rest length", self.rest.unwrap_or(0.0))?;
        }
        check::coefficient("target", self.target)?;
        check::coefficient("steering_angle", self.steering_angle)?;
        check::rotation(self.target_rotation.unwrap_or_default())?;
        cells.place("target_point", self.target_point.unwrap_or_default())?;
        check::not_negative("max_force", self.max_force)?;
        check::not_negative("break_force", self.break_force.unwrap_or(0.0))?;
        check::not_negative("break_torque", self.break_torque.unwrap_or(0.0))?;
        check::within("the steering's max_angle", self.steering.map_or(0.0, |(_, angle)| angle), 0.0..=0.5 * PI)?;
        Ok(())
    }
}

fn check_limits([lower, upper]: [f32; 2], least: f32) -> Result<()> {
    if least <= lower && lower <= upper && upper.is_finite() {
        return Ok(());
    }
    let requirement = if least == 0.0 { "finite and not negative" } else { "finite" };
    Err(check::invalid("limits", [lower, upper], format!("{requirement}, with the lower first")))
}

fn check_spring(spring: Spring) -> Result<()> {
    match spring {
        Spring::Tuned { hertz, damping_ratio } => {
            check::within("the spring's hertz", hertz, 0.0..=1e6)?;
            check::within("the spring's damping_ratio", damping_ratio, 0.0..=1e6)?;
        }
        Spring::Constants { stiffness, damping } => {
            check::not_negative("the spring's stiffness", stiffness)?;
            check::not_negative("the spring's damping", damping)?;
        }
    }
    Ok(())
}

fn check_freedom(settings: &FreedomSettings) -> Result<()> {
    settings.limits.map_or(Ok(()), |limits| check_limits(limits, f32::MIN))?;
    settings.spring.map_or(Ok(()), check_spring)?;
    settings.drive.map_or(Ok(()), |drive| check_servo(drive.as_servo()))?;
    check::coefficient("rest", settings.rest)?;
    check::coefficient("target", settings.target).map(drop)
}

fn naming_freedom(mut error: Error, freedom: Freedom) -> Error {
    if let Error::InvalidValue { requirement, .. } = &mut error {
        *requirement = format!("{requirement}, for the freedom {freedom:?}");
    }
    error
}

fn check_servo(servo: Servo) -> Result<()> {
    for gain in servo.gains.to_array() {
        check::not_negative("a servo's gain", gain)?;
    }
    check::not_negative("max_force", servo.max_force)?;
    Ok(())
}
