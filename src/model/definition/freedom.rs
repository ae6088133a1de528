//! The six freedoms of a general joint, and what acts on each.

use super::{Drive, Servo, Spring};

/// One of the six ways in which body `b` of a [general joint](crate::Joint::general) can move relative to body `a`.
///
/// A translation is the offset of the anchor on `b` along an axis of the joint's frame on `a`, in metres. A rotation is
/// the twist about that axis in radians. If it is the only rotation that is not locked, it counts whole turns.
/// Otherwise it is from -π to π, and is not defined where the axis itself has swung by half a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::exhaustive_enums, reason = "a rigid body has no other freedom")]
pub enum Freedom {
    /// Translation along x.
    X,
    /// Translation along y.
    Y,
    /// Translation along z.
    Z,
    /// Rotation about x.
    AboutX,
    /// Rotation about y.
    AboutY,
    /// Rotation about z.
    AboutZ,
}

impl Freedom {
    /// The translations, and then the rotations.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::AboutX, Self::AboutY, Self::AboutZ];
}

/// What acts on one [`Freedom`] of a general joint.
///
/// Start from [`FREE`](Self::FREE), and add limits, a spring and a drive as to a hinge or a slider. Each builder
/// unlocks the freedom.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct FreedomSettings {
    pub(crate) is_locked: bool,
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) spring: Option<Spring>,
    pub(crate) rest: f32,
    pub(crate) drive: Option<Drive>,
    pub(crate) target: f32,
}

impl FreedomSettings {
    /// The freedom is held at zero.
    pub const LOCKED: Self = Self { is_locked: true, ..Self::FREE };
    /// Nothing acts on the freedom.
    pub const FREE: Self = Self { is_locked: false, limits: None, spring: None, rest: 0.0, drive: None, target: 0.0 };

    /// As [`Joint::limits`](crate::Joint::limits).
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { is_locked: false, limits: Some([lower, upper]), ..self }
    }

    /// As [`Joint::spring`](crate::Joint::spring).
    pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { is_locked: false, spring: Some(Spring::Tuned { hertz, damping_ratio }), ..self }
    }

    /// As [`Joint::spring_constants`](crate::Joint::spring_constants).
    pub fn spring_constants(self, stiffness: f32, damping: f32) -> Self {
        Self { is_locked: false, spring: Some(Spring::Constants { stiffness, damping }), ..self }
    }

    /// Sets the coordinate that the spring pulls towards. The default is 0.
    pub fn rest(self, coordinate: f32) -> Self {
        Self { is_locked: false, rest: coordinate, ..self }
    }

    /// As [`Joint::motor`](crate::Joint::motor).
    pub fn motor(self, speed: f32, max_force: f32) -> Self {
        Self { is_locked: false, drive: Some(Drive::Motor { max_force }), target: speed, ..self }
    }

    /// As [`Joint::servo`](crate::Joint::servo).
    pub fn servo(self, servo: Servo) -> Self {
        Self { is_locked: false, drive: Some(Drive::Servo(servo)), ..self }
    }

    /// As [`Joint::target`](crate::Joint::target).
    pub fn target(self, target: f32) -> Self {
        Self { is_locked: false, target, ..self }
    }

    pub(crate) fn has_running_motor(&self) -> bool {
        matches!(self.drive, Some(Drive::Motor { .. })) && self.target != 0.0
    }
}
