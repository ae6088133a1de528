//! Checks a joint's definition, and lays it out for the GPU.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Quat};

use super::joint_definition::{Drive, Frames};
use crate::base::check;
use crate::base::error::Result;
use crate::base::math::Cells;
use crate::model::JointKind::{Distance, Gear, Mouse, Prismatic, Pulley, Revolute, Spherical, Weld, Wheel};
use crate::model::{Joint, Servo};
use crate::schema::{self, AxisFlags, JointAxis};

/// Stands for no limit.
const FAR: f32 = 1e15;

impl Joint {
    /// All but its ids.
    pub(super) fn check(&self, cells: Cells) -> Result<()> {
        self.check_options()?;
        self.check_frames(cells)?;
        if let Some([lower, upper]) = self.limits {
            let least = if self.kind == Distance { 0.0 } else { f32::MIN };
            if !(least <= lower && lower <= upper && upper.is_finite()) {
                return Err(check::invalid(
                    "limits",
                    [lower, upper],
                    "finite, with the lower first, and for a length not negative",
                ));
            }
        }
        if !(1e-6..=1e6).contains(&self.ratio.abs()) || (self.kind == Pulley && self.ratio < 0.0) {
            return Err(check::invalid("ratio", self.ratio, "from 1e-6 to 1e6, or for a gear the negative of that"));
        }
        let [hertz, damping_ratio] = self.spring.unwrap_or([1.0; 2]);
        check::within("the spring's hertz", hertz, 0.0..=1e6)?;
        check::within("the spring's damping_ratio", damping_ratio, 0.0..=1e6)?;
        check::within("cone", self.cone.unwrap_or(0.0), 0.0..=PI)?;
        check::coefficient("rest", self.rest.unwrap_or(0.0))?;
        check::not_negative(
            "the rest length",
            self.rest.filter(|_| matches!(self.kind, Distance | Pulley)).unwrap_or(0.0),
        )?;
        check::coefficient("target", self.target)?;
        check::coefficient("steering_angle", self.steering_angle)?;
        check::rotation(self.target_rotation.unwrap_or_default())?;
        cells.place("target_point", self.target_point.unwrap_or_default())?;
        check::not_negative("max_force", self.max_force)?;
        check::not_negative("break_force", self.break_force.unwrap_or(0.0))?;
        check::not_negative("break_torque", self.break_torque.unwrap_or(0.0))?;
        check::within("the steering's max_angle", self.steering.map_or(0.0, |(_, most)| most), 0.0..=0.5 * PI)?;
        for drive in self.drive.into_iter().chain(self.steering.map(|(servo, _)| Drive::Servo(servo))) {
            let Servo { gains, max_force } = drive.as_servo();
            gains.to_array().into_iter().try_for_each(|gain| check::not_negative("a servo's gain", gain).map(drop))?;
            check::not_negative("max_force", max_force)?;
        }
        Ok(())
    }

    fn check_options(&self) -> Result<()> {
        let is = |kinds: &[crate::model::JointKind]| kinds.contains(&self.kind);
        let is_driven = is(&[Revolute, Prismatic, Distance, Wheel]);
        let options = [
            ("limits", self.limits.is_some(), is_driven || is(&[Spherical])),
            ("cone", self.cone.is_some(), is(&[Spherical])),
            ("spring", self.spring.is_some(), !is(&[Pulley, Gear])),
            ("rest", self.rest.is_some(), is_driven || is(&[Pulley])),
            ("motor", matches!(self.drive, Some(Drive::Motor { .. })), is_driven),
            ("servo", matches!(self.drive, Some(Drive::Servo(_))), is_driven || is(&[Spherical])),
            ("target", self.target != 0.0, is_driven),
            ("target_rotation", self.target_rotation.is_some(), is(&[Spherical])),
            ("target_point", self.target_point.is_some(), is(&[Mouse])),
            ("steering", self.steering.is_some(), is(&[Wheel])),
            ("steering_angle", self.steering_angle != 0.0, self.steering.is_some()),
        ];
        match options.into_iter().find(|&(_, is_given, applies)| is_given && !applies) {
            Some((name, ..)) => {
                Err(check::invalid(name, format_args!("given"), format!("left out of this {:?} joint", self.kind)))
            }
            None => Ok(()),
        }
    }

    fn check_frames(&self, cells: Cells) -> Result<()> {
        self.grounds.into_iter().try_for_each(|point| cells.place("a pulley's point", point).map(drop))?;
        match self.frames {
            Frames::World { points, axis, axle } => {
                points.into_iter().try_for_each(|point| cells.place("anchor", point).map(drop))?;
                let axis = check::direction("axis", axis)?;
                match self.kind {
                    Revolute => cells.plane.spin("axis", axis)?,
                    Prismatic | Wheel => {
                        cells.plane.spin("axle", axle.unwrap_or_default()).and(cells.plane.vector("axis", axis))?
                    }
                    _ => axis,
                };
                match axle.map(|axle| check::direction("axle", axle)).transpose()? {
                    Some(axle) if axle.dot(axis).abs() > 0.9 => {
                        Err(check::invalid("axle", axle.to_array(), "across the axis"))
                    }
                    _ => Ok(()),
                }
            }
            Frames::Local(poses) => {
                if matches!(self.kind, Distance | Pulley)
                    && self.rest.is_none()
                    && (self.limits.is_none() || self.spring.is_some())
                {
                    return Err(check::invalid(
                        "rest",
                        format_args!("not given"),
                        "a length, since the frames are local",
                    ));
                }
                poses.into_iter().try_for_each(|pose| {
                    cells.check("anchor", pose.position).and(check::rotation(pose.rotation)).map(drop)
                })
            }
        }
    }

    /// Whether the kernels without extras can solve it.
    pub(super) fn is_plain(&self) -> bool {
        self.kind == Spherical
            && self.break_force.is_none()
            && self.joint_axes().iter().all(|freedom| freedom.flags.is_empty())
    }

    /// The coordinate that it starts with, as far as the host can tell.
    pub(super) fn first_coordinate(&self) -> f32 {
        let Frames::World { points: [a, b], .. } = self.frames else { return self.rest.unwrap_or(0.0) };
        match self.kind {
            Pulley => (a.distance(self.grounds[0]) + f64::from(self.ratio) * b.distance(self.grounds[1])) as f32,
            _ => a.distance(b) as f32,
        }
    }

    /// As shaders/joints/coordinates.wgsl numbers them.
    pub(super) fn joint_axes(&self) -> [JointAxis; 3] {
        let rest = self.rest.unwrap_or(self.first_coordinate());
        let of = |limits, spring, drive| freedom(limits, spring, rest, drive);
        let none = JointAxis::default();
        match self.kind {
            Spherical => [
                of(self.limits, None, None),
                of(self.cone.map(|most| [-FAR, most]), None, None),
                of(None, self.spring, self.drive),
            ],
            Revolute | Prismatic => [of(self.limits, self.spring, self.drive), none, none],
            Distance if self.limits.is_none() && self.spring.is_none() && self.drive.is_none() => {
                [of(Some([rest; 2]), None, None), none, none]
            }
            Distance => {
                let is_rope = self.limits.is_some_and(|[lower, _]| lower == 0.0);
                let mut length = of(
                    self.limits.map(|[lower, upper]| [if is_rope { -FAR } else { lower }, upper]),
                    self.spring,
                    self.drive,
                );
                length.flags |= AxisFlags::PULL_ONLY.when(is_rope);
                [length, none, none]
            }
            Wheel => {
                let (servo, most) =
                    self.steering.map_or((None, 0.0), |(servo, most)| (Some(Drive::Servo(servo)), most));
                [of(None, None, self.drive), of(self.limits, self.spring, None), of(Some([-most, most]), None, servo)]
            }
            Pulley => [of(Some([-FAR, rest]), None, None), none, none],
            Weld | Mouse | Gear => [none; 3],
        }
    }

    pub(super) fn targets(&self) -> [f32; 4] {
        if self.kind != Spherical {
            return [self.target, 0.0, self.steering_angle, 0.0];
        }
        let rotation = check::rotation(self.target_rotation.unwrap_or_default()).unwrap_or_default();
        let frame =
            if matches!(self.frames, Frames::World { .. }) { self.frames.poses()[0].rotation } else { Quat::IDENTITY };
        (frame.inverse() * rotation * frame).to_array()
    }

    /// With its bodies, lane and partners left to be filled in.
    pub(super) fn on_gpu(&self, cells: Cells) -> schema::Joint {
        let [hertz, damping_ratio] = self
            .spring
            .filter(|_| matches!(self.kind, Weld | Mouse))
            .map_or([0.0; 2], |[hertz, ratio]| [hertz.max(1e-9), ratio]);
        let used =
            self.joint_axes().iter().rposition(|freedom| !freedom.flags.is_empty()).map_or(0, |last| last as u32 + 1);
        let [(cell_a, offset_a), (cell_b, offset_b)] = self.grounds.map(|point: DVec3| cells.split(point));
        schema::Joint {
            kind: self.kind.on_gpu().into(),
            frequency: TAU * hertz,
            damping_ratio,
            max_force: if self.kind == Mouse { self.max_force } else { 1e30 },
            ratio: self.ratio,
            break_force: self.break_force.unwrap_or(f32::MAX),
            break_torque: self.break_torque.unwrap_or(f32::MAX),
            axis_count: if self.kind == Spherical && used == 3 { schema::JOINT_AXES } else { used },
            cell_a,
            offset_a,
            cell_b,
            offset_b,
            ..schema::Joint::default()
        }
    }
}

impl Drive {
    /// A motor has no gains.
    fn as_servo(self) -> Servo {
        match self {
            Self::Motor { max_force } => Servo::new(0.0, 0.0, max_force),
            Self::Servo(servo) => servo,
        }
    }
}

fn freedom(limits: Option<[f32; 2]>, spring: Option<[f32; 2]>, rest: f32, drive: Option<Drive>) -> JointAxis {
    let ([lower, upper], [hertz, damping_ratio]) = (limits.unwrap_or_default(), spring.unwrap_or_default());
    let Servo { gains, max_force } = drive.map_or(Servo::new(0.0, 0.0, 0.0), Drive::as_servo);
    let flags = AxisFlags::LIMITED.when(limits.is_some())
        | AxisFlags::SPRUNG.when(spring.is_some())
        | AxisFlags::MOTOR.when(matches!(drive, Some(Drive::Motor { .. })))
        | AxisFlags::SERVO.when(matches!(drive, Some(Drive::Servo(_))));
    let [lower, upper] = [lower, upper].map(|limit| limit.clamp(-FAR, FAR));
    JointAxis {
        lower,
        upper,
        flags,
        max_force,
        frequency: TAU * hertz,
        damping_ratio,
        rest,
        gains,
        ..JointAxis::default()
    }
}
