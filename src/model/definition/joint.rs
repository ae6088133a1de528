//! The definition that a joint is made from.

use glam::{DVec3, Mat3, Quat, Vec3};

use crate::base::id::{BodyId, JointId};
use crate::base::math::Pose;
use crate::schema;

/// What a joint allows. [`Joint`] has a constructor for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// Any rotation about a point.
    Spherical,
    /// Rotation about an axis.
    Revolute,
    /// Sliding along an axis.
    Prismatic,
    /// Anything that keeps two points within a range of distances.
    Distance,
    /// Nothing.
    Weld,
    /// Spinning, steering, and sliding along the suspension.
    Wheel,
    /// Anything, while a point is dragged.
    Mouse,
    /// Anything that a rope over two points is long enough for.
    Pulley,
    /// Whatever keeps two other joints in step.
    Gear,
}

impl JointKind {
    pub(crate) fn on_gpu(self) -> schema::JointKind {
        match self {
            Self::Spherical => schema::JointKind::Spherical,
            Self::Revolute => schema::JointKind::Revolute,
            Self::Prismatic => schema::JointKind::Prismatic,
            Self::Distance => schema::JointKind::Distance,
            Self::Weld => schema::JointKind::Weld,
            Self::Wheel => schema::JointKind::Wheel,
            Self::Mouse => schema::JointKind::Mouse,
            Self::Pulley => schema::JointKind::Pulley,
            Self::Gear => schema::JointKind::Gear,
        }
    }
}

/// A PID controller of a joint's position. It is solved implicitly, so no gain makes it unstable.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Servo {
    pub(crate) gains: Vec3,
    pub(crate) max_force: f32,
}

impl Servo {
    /// Its force or torque is `proportional` times the error, less `derivative` times the speed, up to `max_force`.
    pub fn new(proportional: f32, derivative: f32, max_force: f32) -> Self {
        Self { gains: Vec3::new(proportional, 0.0, derivative), max_force }
    }

    /// Adds so much of the error's integral over time, which takes out the sag under a steady load.
    pub fn integral(self, integral: f32) -> Self {
        Self { gains: self.gains.with_y(integral), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Drive {
    Motor { max_force: f32 },
    Servo(Servo),
}

impl Drive {
    /// The drive's gains and its cap on force. A motor's gains are zero.
    pub fn as_servo(self) -> Servo {
        match self {
            Self::Motor { max_force } => Servo::new(0.0, 0.0, max_force),
            Self::Servo(servo) => servo,
        }
    }
}

/// Where a joint is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Frames {
    /// As the bodies stand when it is given. Only a wheel has a second axis.
    World {
        points: [DVec3; 2],
        axis: Vec3,
        axle: Option<Vec3>,
    },
    Local([Pose; 2]),
}

impl Frames {
    fn at(point: DVec3, axis: Vec3) -> Self {
        Self::World { points: [point; 2], axis, axle: None }
    }

    /// The axes have to have been checked.
    pub fn poses(self) -> [Pose; 2] {
        match self {
            Self::Local(poses) => poses.map(|pose| Pose::new(pose.position, pose.rotation.normalize())),
            Self::World { points, axis, axle } => {
                let z = axis.as_dvec3().normalize();
                let x = axle.map_or_else(|| z.any_orthonormal_vector(), |axle| axle.as_dvec3().normalize());
                // A wheel's axle stays as it was given, and its suspension is squared up to that.
                let y = z.cross(x).normalize();
                let rotation = Quat::from_mat3(&Mat3::from_cols(x.as_vec3(), y.as_vec3(), x.cross(y).as_vec3()));
                points.map(|point| Pose::new(point, rotation.normalize()))
            }
        }
    }
}

/// The definition of a joint, for [`World::add_joint`](crate::World::add_joint), which checks it.
///
/// Body `a` may be `None`, for the world. Anchors and axes are in world space, as the bodies stand on the GPU
/// after the edits made before the joint was added. Its coordinate counts from there: that of `b` past `a`, by the
/// right-hand rule, in radians or metres. What is called a force is a torque for a coordinate that is an angle.
///
/// | kind | [`limits`](Self::limits) | [`spring`](Self::spring) | [`motor`](Self::motor), [`servo`](Self::servo) |
/// | --- | --- | --- | --- |
/// | spherical | twist; also a [`cone`](Self::cone) | to its [target rotation](Self::target_rotation) | a servo, likewise |
/// | revolute | angle, over any number of turns | angle | angle |
/// | prismatic | translation | translation | translation |
/// | distance | length | length | length |
/// | wheel | suspension | suspension | spin; also [`steering`](Self::steering) |
/// | weld, mouse | | all of it | |
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// let plank = world.add_geometry(Geometry::cuboid([1.0, 2.0, 0.1]))?;
/// let door = world.add_body(Body::dynamic().at([0.5, 1.0, 0.0]).with(Shape::new(plank)))?;
/// let hinge = Joint::revolute(None, door, [0.0; 3], [0.0, 1.0, 0.0]).limits(0.0, 1.5).motor(6.0, 5000.0);
/// let hinge = world.add_joint(hinge)?;
/// for _ in 0..40 {
///     world.step()?;
/// }
/// assert!((world.joint(hinge)?.state()?.angle.unwrap() - 1.5).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    /// A gear has none of its own.
    pub(crate) bodies: Option<(Option<BodyId>, BodyId)>,
    pub(crate) partners: Option<[JointId; 2]>,
    pub(crate) frames: Frames,
    pub(crate) grounds: [DVec3; 2],
    pub(crate) ratio: f32,
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) cone: Option<f32>,
    pub(crate) spring: Option<[f32; 2]>,
    pub(crate) rest: Option<f32>,
    pub(crate) drive: Option<Drive>,
    pub(crate) target: f32,
    pub(crate) target_rotation: Option<Quat>,
    pub(crate) target_point: Option<DVec3>,
    pub(crate) steering: Option<(Servo, f32)>,
    pub(crate) steering_angle: f32,
    pub(crate) max_force: f32,
    pub(crate) break_force: Option<f32>,
    pub(crate) break_torque: Option<f32>,
    pub(crate) collides: bool,
    pub(crate) is_mirrored: bool,
    pub(crate) user_data: u64,
}

impl Joint {
    fn new(kind: JointKind, bodies: Option<(Option<BodyId>, BodyId)>, frames: Frames) -> Self {
        Self {
            kind,
            bodies,
            partners: None,
            frames,
            grounds: [DVec3::ZERO; 2],
            ratio: 1.0,
            limits: None,
            cone: None,
            spring: None,
            rest: None,
            drive: None,
            target: 0.0,
            target_rotation: None,
            target_point: None,
            steering: None,
            steering_angle: 0.0,
            max_force: 0.0,
            break_force: None,
            break_torque: None,
            collides: false,
            is_mirrored: true,
            user_data: 0,
        }
    }

    /// A ball and socket. The axis of its twist and its cone is y, unless [`axis`](Self::axis) gives another.
    pub fn spherical(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>) -> Self {
        Self::new(JointKind::Spherical, Some((a.into(), b)), Frames::at(anchor.into(), Vec3::Y))
    }

    /// A hinge.
    pub fn revolute(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>, axis: impl Into<Vec3>) -> Self {
        Self { kind: JointKind::Revolute, ..Self::spherical(a, b, anchor).axis(axis) }
    }

    /// A slider.
    pub fn prismatic(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>, axis: impl Into<Vec3>) -> Self {
        Self { kind: JointKind::Prismatic, ..Self::revolute(a, b, anchor, axis) }
    }

    /// Makes two bodies one: rigidly, or with a [`spring`](Self::spring) softly.
    pub fn weld(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>) -> Self {
        Self { kind: JointKind::Weld, ..Self::spherical(a, b, anchor) }
    }

    /// A rigid rod between two points, unless it has limits, a spring or a motor. With limits from 0 it is a
    /// rope, and a motor is then a winch, which only pulls.
    pub fn distance(a: impl Into<Option<BodyId>>, b: BodyId, on_a: impl Into<DVec3>, on_b: impl Into<DVec3>) -> Self {
        let frames = Frames::World { points: [on_a.into(), on_b.into()], axis: Vec3::Y, axle: None };
        Self::new(JointKind::Distance, Some((a.into(), b)), frames)
    }

    /// A wheel that spins about `axle`, and slides along and steers about `up`. Without
    /// [`steering`](Self::steering) it points straight, and without a spring or limits it slides freely.
    pub fn wheel(
        chassis: impl Into<Option<BodyId>>,
        wheel: BodyId,
        hub: impl Into<DVec3>,
        up: impl Into<Vec3>,
        axle: impl Into<Vec3>,
    ) -> Self {
        let frames = Frames::World { points: [hub.into(); 2], axis: up.into(), axle: Some(axle.into()) };
        Self::new(JointKind::Wheel, Some((chassis.into(), wheel)), frames)
    }

    /// Drags a point of a body to a [target](Self::target_point) with at most `max_force` newtons, by a spring
    /// of 5 Hz and a damping ratio of 0.7 unless it is given another.
    pub fn mouse(body: BodyId, point: impl Into<DVec3>, max_force: f32) -> Self {
        Self { kind: JointKind::Mouse, max_force, ..Self::spherical(None, body, point).spring(5.0, 0.7) }
    }

    /// A rope from an anchor on `a`, over two points that are fixed in the world, to one on `b`. The length on
    /// the side of `a`, plus `ratio` times that on the side of `b`, never grows.
    pub fn pulley(
        a: BodyId,
        b: BodyId,
        anchors: [impl Into<DVec3>; 2],
        over: [impl Into<DVec3>; 2],
        ratio: f32,
    ) -> Self {
        let [on_a, on_b] = anchors;
        Self { kind: JointKind::Pulley, grounds: over.map(Into::into), ratio, ..Self::distance(a, b, on_a, on_b) }
    }

    /// Keeps the coordinate of one revolute or prismatic joint, plus `ratio` times that of another, as it is.
    /// Its bodies are their bodies `b`, and it goes when either joint does.
    pub fn gear(first: JointId, second: JointId, ratio: f32) -> Self {
        Self {
            partners: Some([first, second]),
            ratio,
            ..Self::new(JointKind::Gear, None, Frames::at(DVec3::ZERO, Vec3::Y))
        }
    }

    /// Replaces its axis.
    pub fn axis(mut self, direction: impl Into<Vec3>) -> Self {
        if let Frames::World { axis, .. } = &mut self.frames {
            *axis = direction.into();
        }
        self
    }

    /// Replaces its anchors and axes with a frame in each body, or for the world in that. Its coordinate is 0
    /// where they coincide. Their z is its axis, and their x a wheel's axle. A distance or pulley joint then
    /// needs a [`rest`](Self::rest) length or limits.
    pub fn local_frames(self, in_a: Pose, in_b: Pose) -> Self {
        Self { frames: Frames::Local([in_a, in_b]), ..self }
    }

    /// The range of its coordinate.
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// The most by which a spherical joint's axis can swing, from 0 to π.
    pub fn cone(self, half_angle: f32) -> Self {
        Self { cone: Some(half_angle), ..self }
    }

    /// A spring that rings at `hertz` with whatever mass the joint moves. At a damping ratio of 1 it does not overshoot.
    pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some([hertz, damping_ratio]), ..self }
    }

    /// The coordinate that its spring draws it to, or the length of a rod or of a pulley's rope. The default is
    /// the one that it starts with.
    pub fn rest(self, coordinate: f32) -> Self {
        Self { rest: Some(coordinate), ..self }
    }

    /// Drives its coordinate at a speed. At 0 it is a brake, or friction. A running motor keeps its bodies awake.
    pub fn motor(self, speed: f32, max_force: f32) -> Self {
        Self { drive: Some(Drive::Motor { max_force }), target: speed, ..self }
    }

    /// Drives it to a [`target`](Self::target) coordinate, in place of a motor.
    pub fn servo(self, servo: Servo) -> Self {
        Self { drive: Some(Drive::Servo(servo)), ..self }
    }

    /// Its motor's speed, or its servo's coordinate.
    pub fn target(self, target: f32) -> Self {
        Self { target, ..self }
    }

    /// How a spherical joint's spring or servo is to turn `b` past `a`: about the world's axes as they were when
    /// it was made, or those of its [local frames](Self::local_frames).
    pub fn target_rotation(self, rotation: Quat) -> Self {
        Self { target_rotation: Some(rotation), ..self }
    }

    /// Where a mouse joint drags to.
    pub fn target_point(self, point: impl Into<DVec3>) -> Self {
        Self { target_point: Some(point.into()), ..self }
    }

    /// Lets a wheel steer by up to `max_angle` each way, turned by a servo.
    pub fn steering(self, servo: Servo, max_angle: f32) -> Self {
        Self { steering: Some((servo, max_angle)), ..self }
    }

    /// The angle that a wheel steers to.
    pub fn steering_angle(self, angle: f32) -> Self {
        Self { steering_angle: angle, ..self }
    }

    /// It breaks, with [`EventKind::JointBreak`](crate::EventKind::JointBreak), once its mean force over a tick passes this.
    pub fn break_force(self, newtons: f32) -> Self {
        Self { break_force: Some(newtons), ..self }
    }

    /// Likewise for its torque.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Whether its bodies collide with each other. By default they do not.
    pub fn collide(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// Whether its [state](crate::JointRef::state) is read back, as it is by default.
    pub fn mirrored(self, is_mirrored: bool) -> Self {
        Self { is_mirrored, ..self }
    }

    /// A number of your own.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
