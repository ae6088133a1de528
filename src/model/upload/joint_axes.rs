//! Lays a joint's definition out for the GPU, as its axes, its targets and its constants.

use std::f32::consts::TAU;

use glam::Quat;

use crate::base::check;
use crate::base::math::Cells;
use crate::model::JointKind::{Distance, Gear, General, Mouse, Prismatic, Pulley, Revolute, Spherical, Weld, Wheel};
use crate::model::definition::{Drive, Frames, Spring};
use crate::model::{FreedomSettings, Joint, Servo};
use crate::schema::{self, AxisFlags, JOINT_AXES, JointAxis, JointOptions};

/// A limit so far away that it is never reached.
const NO_LIMIT: f32 = 1e15;
/// A cap on force so high that it is never reached.
const NO_FORCE_CAP: f32 = 1e30;

type Axes = [JointAxis; JOINT_AXES as usize];

impl Spring {
    /// The angular frequency and the damping ratio, or the stiffness and the damping.
    fn on_gpu(self) -> [f32; 2] {
        match self {
            Self::Tuned { hertz, damping_ratio } => [TAU * hertz, damping_ratio],
            Self::Constants { stiffness, damping } => [stiffness, damping],
        }
    }
}

/// Fills a joint's axes up with unused ones.
fn padded(used: &[JointAxis]) -> Axes {
    std::array::from_fn(|axis| used.get(axis).copied().unwrap_or_default())
}

fn axis_of_freedom(settings: FreedomSettings) -> JointAxis {
    let FreedomSettings { limits, spring, drive, rest, target, .. } = settings;
    JointAxis { goal: target, ..AxisSettings { limits, spring, drive }.on_gpu(rest) }
}

/// What acts on one coordinate of a joint.
#[derive(Clone, Copy, Default)]
struct AxisSettings {
    /// The lower and the upper limit.
    limits: Option<[f32; 2]>,
    spring: Option<Spring>,
    drive: Option<Drive>,
}

impl AxisSettings {
    fn limited(lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..Self::default() }
    }

    /// `rest` is the coordinate that the spring pulls towards.
    fn on_gpu(self, rest: f32) -> JointAxis {
        let Self { limits, spring, drive } = self;
        let [lower, upper] = limits.unwrap_or_default().map(|limit| limit.clamp(-NO_LIMIT, NO_LIMIT));
        let Servo { gains, max_force } = drive.map_or(Servo::new(0.0, 0.0, 0.0), Drive::as_servo);
        let flags = AxisFlags::LIMITED.when(limits.is_some())
            | AxisFlags::SPRUNG.when(spring.is_some())
            | AxisFlags::HAS_CONSTANTS.when(matches!(spring, Some(Spring::Constants { .. })))
            | AxisFlags::MOTOR.when(matches!(drive, Some(Drive::Motor { .. })))
            | AxisFlags::SERVO.when(matches!(drive, Some(Drive::Servo(_))));
        let spring = spring.map(Spring::on_gpu).unwrap_or_default();
        JointAxis { lower, upper, flags, max_force, spring, rest, gains, ..JointAxis::default() }
    }
}

impl Joint {
    /// Whether the plain kernels, which have the joint extras compiled out, can solve this joint.
    pub(in crate::model) fn is_plain(&self) -> bool {
        self.kind == Spherical
            && self.break_force.is_none()
            && self.joint_axes().iter().all(|axis| axis.flags.is_empty())
    }

    /// The joint's equality rows and axes, as `shaders/joints/mechanism/rows.wgsl` counts them. A gear and a soft joint
    /// are never part of a mechanism, and have none.
    pub(in crate::model) fn row_count(&self) -> u32 {
        let equality_rows = match self.kind {
            Distance | Pulley | Gear | Mouse => 0,
            Weld if self.given_spring().is_some() => 0,
            Spherical | Wheel => 3,
            Revolute | Prismatic => 5,
            Weld => 6,
            General => self.freedom_settings().iter().filter(|freedom| freedom.is_locked).count(),
        };
        (equality_rows + self.joint_axes().iter().filter(|axis| !axis.flags.is_empty()).count()) as u32
    }

    /// The value that the joint's first coordinate starts with, as far as the host can tell.
    pub(in crate::model) fn first_coordinate(&self) -> f32 {
        let Frames::World { points: [a, b], .. } = self.frames else { return self.rest.unwrap_or(0.0) };
        match self.kind {
            Pulley => (a.distance(self.grounds[0]) + f64::from(self.ratio) * b.distance(self.grounds[1])) as f32,
            _ => a.distance(b) as f32,
        }
    }

    /// The joint's axes, in the order in which shaders/joints/coordinates.wgsl numbers its coordinates.
    pub(super) fn joint_axes(&self) -> Axes {
        let Self { limits, drive, .. } = *self;
        let spring = self.given_spring();
        let rest = self.rest.unwrap_or(self.first_coordinate());
        let one_axis = |settings: AxisSettings| padded(&[settings.on_gpu(rest)]);
        match self.kind {
            Spherical => {
                let twist = AxisSettings { limits, ..AxisSettings::default() };
                let swing = self.cone.map_or(AxisSettings::default(), |cone| AxisSettings::limited(-NO_LIMIT, cone));
                let to_target = AxisSettings { limits: None, spring, drive };
                padded(&[twist, swing, to_target, to_target, to_target].map(|settings| settings.on_gpu(rest)))
            }
            Revolute | Prismatic => one_axis(AxisSettings { limits, spring, drive }),
            Distance => match limits {
                // A distance joint with nothing else set is a rigid rod.
                None if spring.is_none() && drive.is_none() => one_axis(AxisSettings::limited(rest, rest)),
                // One with a lower limit of zero is a rope, which never pushes.
                Some([0.0, upper]) => {
                    let mut axes = one_axis(AxisSettings { limits: Some([-NO_LIMIT, upper]), spring, drive });
                    axes[0].flags |= AxisFlags::PULL_ONLY;
                    axes
                }
                _ => one_axis(AxisSettings { limits, spring, drive }),
            },
            Wheel => {
                let spin = AxisSettings { drive, ..AxisSettings::default() };
                let suspension = AxisSettings { limits, spring, drive: None };
                let max_angle = self.steering.map_or(0.0, |(_, max_angle)| max_angle);
                let steering = AxisSettings {
                    drive: self.steering.map(|(servo, _)| Drive::Servo(servo)),
                    ..AxisSettings::limited(-max_angle, max_angle)
                };
                padded(&[spin, suspension, steering].map(|settings| settings.on_gpu(rest)))
            }
            Pulley => one_axis(AxisSettings::limited(-NO_LIMIT, rest)),
            General => self.freedom_settings().map(axis_of_freedom),
            Weld | Mouse | Gear => padded(&[]),
        }
    }

    /// The target of each axis. A spherical joint has a quaternion in their place: its target rotation, in its frame.
    pub(super) fn targets(&self) -> [f32; 4] {
        if self.kind != Spherical {
            return [self.target, 0.0, self.steering_angle, 0.0];
        }
        let rotation = check::rotation(self.target_rotation.unwrap_or_default()).unwrap_or_default();
        let frame = match self.frames {
            Frames::World { .. } | Frames::LocalPoints { .. } => self.frames.poses()[0].rotation,
            Frames::Local(_) => Quat::IDENTITY,
        };
        (frame.inverse() * rotation * frame).to_array()
    }

    /// The joint's constants. The caller fills in its bodies, its bucket and its partners.
    pub(super) fn on_gpu(&self, cells: Cells) -> schema::Joint {
        // Only a weld and a mouse joint have a spring on their equality rows. Other springs belong to an axis.
        let spring = self.given_spring().filter(|_| matches!(self.kind, Weld | Mouse));
        let freedoms = self.freedom_settings();
        let options = JointOptions::SOFT.when(spring.is_some())
            | JointOptions::HAS_CONSTANTS.when(matches!(spring, Some(Spring::Constants { .. })))
            | JointOptions::RUNS_A_FREEDOM.when(freedoms.iter().any(FreedomSettings::has_running_motor));
        let locks = (0..).zip(freedoms).map(|(bit, freedom)| u32::from(freedom.is_locked) << bit).sum();
        let last_used = self.joint_axes().iter().rposition(|axis| !axis.flags.is_empty());
        let axis_count = last_used.map_or(0, |last| last as u32 + 1);
        let (cell_a, offset_a) = cells.split(self.grounds[0]);
        let (cell_b, offset_b) = cells.split(self.grounds[1]);
        schema::Joint {
            kind: self.kind.on_gpu().into(),
            spring: spring.map(Spring::on_gpu).unwrap_or_default(),
            options,
            locks,
            max_force: if self.kind == Mouse { self.max_force } else { NO_FORCE_CAP },
            ratio: self.ratio,
            break_force: self.break_force.unwrap_or(f32::MAX),
            break_torque: self.break_torque.unwrap_or(f32::MAX),
            axis_count,
            cell_a,
            offset_a,
            cell_b,
            offset_b,
            ..schema::Joint::default()
        }
    }
}
