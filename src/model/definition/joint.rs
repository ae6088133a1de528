//! The definition that a joint is made from.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{Freedom, FreedomSettings};
use crate::base::check;
use crate::base::id::{BodyId, JointId};
use crate::base::math::Pose;
use crate::schema;

/// The kinds of joint. [`Joint`] has a constructor for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// A ball and socket, which allows any rotation about a point.
    Spherical,
    /// A hinge, which allows rotation about one axis.
    Revolute,
    /// A slider, which allows translation along one axis.
    Prismatic,
    /// A rod, a spring or a rope, which keeps two points within a range of distances.
    Distance,
    /// A weld, which allows no relative motion.
    Weld,
    /// A wheel, which can spin, steer, and slide along its suspension.
    Wheel,
    /// A spring that drags one point of a body to a target.
    Mouse,
    /// A rope between two bodies, which runs over two fixed points.
    Pulley,
    /// A coupling that keeps the coordinates of two other joints in step.
    Gear,
    /// A joint whose six freedoms are each locked, free, limited, sprung or driven.
    General,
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
            Self::General => schema::JointKind::General,
        }
    }
}

/// A PID controller of a joint's position. It is solved implicitly, so no gain makes it unstable.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Servo {
    /// The proportional, integral and derivative gains.
    pub(crate) gains: Vec3,
    pub(crate) max_force: f32,
}

impl Servo {
    /// A servo whose force or torque is `proportional` times the error, less `derivative` times the speed, and at most
    /// `max_force`.
    pub fn new(proportional: f32, derivative: f32, max_force: f32) -> Self {
        Self { gains: Vec3::new(proportional, 0.0, derivative), max_force }
    }

    /// Adds `integral` times the integral of the error over time, which takes out the sag under a steady load.
    pub fn integral(self, integral: f32) -> Self {
        Self { gains: self.gains.with_y(integral), ..self }
    }
}

/// What drives a joint's coordinate: a motor to a speed, or a servo to a position.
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

/// The two ways to give a spring.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Spring {
    Tuned { hertz: f32, damping_ratio: f32 },
    Constants { stiffness: f32, damping: f32 },
}

/// Where a joint's two anchors are, and how they are turned.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Frames {
    /// The anchors are in world space, as the bodies stand when the joint is added. The `axle` is the frame's x, which
    /// only a wheel and a general joint have.
    World { points: [DVec3; 2], axis: Vec3, axle: Option<Vec3> },
    /// Each anchor is given in the frame of its own body.
    Local([Pose; 2]),
    /// Each point is in the frame of its own body, and the axes are the same in the frames of both.
    LocalPoints { points: [DVec3; 2], axis: Vec3, axle: Option<Vec3> },
}

impl Frames {
    fn at(point: DVec3, axis: Vec3) -> Self {
        Self::World { points: [point; 2], axis, axle: None }
    }

    /// The two anchors as poses, with z along the axis and x along any axle. The axes must have been checked.
    pub fn poses(self) -> [Pose; 2] {
        match self {
            Self::Local(poses) => poses.map(|pose| Pose::new(pose.position, pose.rotation.normalize())),
            Self::World { points, axis, axle } | Self::LocalPoints { points, axis, axle } => {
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
/// Body `a` may be `None`, which stands for the world. Anchors and axes are in world space, as the bodies stand on the
/// GPU after the edits that were made before the joint was added. A body that moves has then gone on from where the
/// mirror shows it, so give its anchor in its own frame, with [`local_anchors`](Self::local_anchors).
///
/// A joint's coordinate is how far `b` has turned or moved relative to `a` since then, in radians by the right-hand
/// rule or in metres. A distance joint's coordinate is its length. Where the coordinate is an angle, what is called a
/// force is a torque. The table shows what each option acts on.
///
/// | kind | [`limits`](Self::limits) | [`spring`](Self::spring) | [`motor`](Self::motor), [`servo`](Self::servo) |
/// | --- | --- | --- | --- |
/// | spherical | twist; also a [`cone`](Self::cone) | [rotation](Self::target_rotation) | rotation, by a servo |
/// | revolute | angle, over any number of turns | angle | angle |
/// | prismatic | translation | translation | translation |
/// | distance | length | length | length |
/// | wheel | suspension | suspension | spin; also [`steering`](Self::steering) |
/// | weld, mouse | | the whole joint | |
///
/// A general joint takes none of these itself, but has them [for each freedom](Self::freedom).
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
    /// Bodies a and b. A gear has none of its own.
    pub(crate) bodies: Option<(Option<BodyId>, BodyId)>,
    /// The two joints that a gear couples.
    pub(crate) partners: Option<[JointId; 2]>,
    pub(crate) frames: Frames,
    /// The two fixed points that a pulley's rope runs over.
    pub(crate) grounds: [DVec3; 2],
    pub(crate) ratio: f32,
    /// The lower and the upper limit.
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) cone: Option<f32>,
    /// The spring's frequency in hertz, and its damping ratio.
    pub(crate) spring: Option<[f32; 2]>,
    /// The stiffness and the damping of a spring that is given by those instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) spring_constants: Option<[f32; 2]>,
    pub(crate) rest: Option<f32>,
    pub(crate) drive: Option<Drive>,
    pub(crate) target: f32,
    pub(crate) target_rotation: Option<Quat>,
    pub(crate) target_point: Option<DVec3>,
    /// A wheel's steering servo, and the greatest angle that it steers to.
    pub(crate) steering: Option<(Servo, f32)>,
    pub(crate) steering_angle: f32,
    pub(crate) max_force: f32,
    /// The force at which the joint breaks.
    pub(crate) break_force: Option<f32>,
    pub(crate) break_torque: Option<f32>,
    pub(crate) collides: bool,
    pub(crate) is_mirrored: bool,
    pub(crate) user_data: u64,
    /// The settings of a general joint, in the order of `Freedom::ALL`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) freedoms: Option<[FreedomSettings; 6]>,
    /// Whether the greatest torque of its motor is one that a car's controls have set for the moment.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_passing_torque: bool,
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
            spring_constants: None,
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
            freedoms: None,
            has_passing_torque: false,
        }
    }

    /// The joint's spring, in whichever way it was given.
    pub(crate) fn given_spring(&self) -> Option<Spring> {
        let tuned = self.spring.map(|[hertz, damping_ratio]| Spring::Tuned { hertz, damping_ratio });
        tuned.or(self.spring_constants.map(|[stiffness, damping]| Spring::Constants { stiffness, damping }))
    }

    /// The settings of a general joint's freedoms. Any other joint counts as having them all locked.
    pub(crate) fn freedom_settings(&self) -> [FreedomSettings; 6] {
        self.freedoms.unwrap_or([FreedomSettings::LOCKED; 6])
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

    /// A weld, which makes two bodies one. It is rigid unless it is given a [`spring`](Self::spring).
    pub fn weld(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>) -> Self {
        Self { kind: JointKind::Weld, ..Self::spherical(a, b, anchor) }
    }

    /// A rigid rod between two points, unless it has limits, a spring, a motor or a servo. With limits from 0 it is a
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

    /// A mouse joint, which drags a point of a body to a [target](Self::target_point) with at most `max_force` newtons.
    /// Its spring has a frequency of 5 Hz and a damping ratio of 0.7, unless it is given another.
    pub fn mouse(body: BodyId, point: impl Into<DVec3>, max_force: f32) -> Self {
        Self { kind: JointKind::Mouse, max_force, ..Self::spherical(None, body, point).spring(5.0, 0.7) }
    }

    /// A rope from an anchor on `a`, over two points that are fixed in the world, to one on `b`. The length on the side
    /// of `a`, plus `ratio` times that on the side of `b`, never exceeds its `rest` length.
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

    /// A gear, which couples two revolute or prismatic joints. It keeps the coordinate of `first`, plus `ratio` times
    /// that of `second`, constant. The gear's bodies are the bodies `b` of the two joints, and it is removed when
    /// either joint is.
    pub fn gear(first: JointId, second: JointId, ratio: f32) -> Self {
        Self {
            partners: Some([first, second]),
            ratio,
            ..Self::new(JointKind::Gear, None, Frames::at(DVec3::ZERO, Vec3::Y))
        }
    }

    /// A general joint, whose frame is at `anchor` and is turned by `rotation` from the world's axes. Each of its six
    /// freedoms is locked until it is given other [settings](Self::freedom).
    ///
    /// ```
    /// # use talus_physics::{glam::Quat, *};
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let disc = Shape::new(world.add_geometry(Geometry::cylinder(0.2, 0.05))?);
    /// # let seat = world.add_body(Body::dynamic().with(disc))?;
    /// // The seat of an office chair turns freely, and sinks by up to 10 cm on a spring.
    /// let column = Joint::general(None, seat, [0.0; 3], Quat::IDENTITY)
    ///     .freedom(Freedom::AboutY, FreedomSettings::FREE)
    ///     .freedom(Freedom::Y, FreedomSettings::FREE.limits(-0.1, 0.0).spring_constants(2e4, 1e3));
    /// world.add_joint(column)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn general(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>, rotation: Quat) -> Self {
        // A bad rotation gives axes that are refused when the joint is added.
        let rotation = check::rotation(rotation).unwrap_or(Quat::NAN);
        let frames =
            Frames::World { points: [anchor.into(); 2], axis: rotation * Vec3::Z, axle: Some(rotation * Vec3::X) };
        Self::new(JointKind::General, Some((a.into(), b)), frames)
    }

    /// Sets what acts on one freedom of a [general](Self::general) joint.
    pub fn freedom(self, freedom: Freedom, settings: FreedomSettings) -> Self {
        let mut freedoms = self.freedom_settings();
        freedoms[freedom as usize] = settings;
        Self { freedoms: Some(freedoms), ..self }
    }

    /// Replaces the joint's axis, which is in world space unless the joint has [local anchors](Self::local_anchors). A
    /// general joint's frame turns until its z lies along that.
    pub fn axis(mut self, direction: impl Into<Vec3>) -> Self {
        if let Frames::World { axis, axle, .. } | Frames::LocalPoints { axis, axle, .. } = &mut self.frames {
            let direction = direction.into();
            if let (JointKind::General, Some(x)) = (self.kind, axle) {
                *x = Quat::from_rotation_arc(axis.normalize_or(Vec3::Z), direction.normalize_or(Vec3::Z)) * *x;
            }
            *axis = direction;
        }
        self
    }

    /// Replaces the joint's anchors and axes with a frame in each body. If `a` is the world, its frame is in world
    /// space. The joint's coordinate is 0 where the two frames coincide. Their z axis is the joint's axis, and their x
    /// axis is a wheel's axle. A distance or pulley joint then needs a [`rest`](Self::rest) length or limits.
    pub fn local_frames(self, in_a: Pose, in_b: Pose) -> Self {
        Self { frames: Frames::Local([in_a, in_b]), ..self }
    }

    /// Replaces the joint's anchors with a point in each body's own frame, which is right however old the mirror is.
    /// If `a` is the world, its point is in world space.
    ///
    /// The joint keeps the axes that its constructor gave, and they too are then in each body's own frame. So its angle
    /// is 0 where the two bodies have the same rotation, and a weld or a slider holds them so. For bodies that are to
    /// be turned against each other, use [`local_frames`](Self::local_frames). A distance or pulley joint needs a
    /// [`rest`](Self::rest) length or limits.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let (truck, trailer) = (world.add_body(Body::dynamic())?, world.add_body(Body::dynamic())?);
    /// let hitch = Joint::revolute(truck, trailer, [0.0; 3], [0.0, 1.0, 0.0]);
    /// world.add_joint(hitch.local_anchors([0.0, 0.0, -2.0], [0.0, 0.0, 3.0]))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn local_anchors(self, on_a: impl Into<DVec3>, on_b: impl Into<DVec3>) -> Self {
        let points = [on_a.into(), on_b.into()];
        let frames = match self.frames {
            Frames::World { axis, axle, .. } | Frames::LocalPoints { axis, axle, .. } => {
                Frames::LocalPoints { points, axis, axle }
            }
            Frames::Local(poses) => Frames::Local([0, 1].map(|side| Pose::new(points[side], poses[side].rotation))),
        };
        Self { frames, ..self }
    }

    /// Limits the joint's coordinate to a range.
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// Limits the angle by which a spherical joint's axis can swing. The angle is from 0 to π.
    pub fn cone(self, half_angle: f32) -> Self {
        Self { cone: Some(half_angle), ..self }
    }

    /// Adds a spring that oscillates at `hertz`. At a damping ratio of 1 it does not overshoot.
    ///
    /// Both refer to the joint's own two bodies, as if nothing else touched them or were joined to them. For a wheel
    /// that is little more than the wheel's mass, so a chassis that rests on it bounces far more slowly. Give a spring
    /// that bears more than its own bodies by its [constants](Self::spring_constants).
    pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some([hertz, damping_ratio]), spring_constants: None, ..self }
    }

    /// Adds a spring with a `stiffness` in N/m and a `damping` in N·s/m, or for an angle in N·m/rad and N·m·s/rad. It
    /// takes the place of any other spring. A weld would need both kinds, so use a [general](Self::general) joint
    /// there.
    pub fn spring_constants(self, stiffness: f32, damping: f32) -> Self {
        Self { spring: None, spring_constants: Some([stiffness, damping]), ..self }
    }

    /// Sets the coordinate that the spring pulls towards, or the length of a rod or of a pulley's rope. The default is
    /// the coordinate that the joint starts with.
    pub fn rest(self, coordinate: f32) -> Self {
        Self { rest: Some(coordinate), ..self }
    }

    /// Adds a motor that drives the coordinate at `speed`, with at most `max_force`. At a speed of 0 it acts as a
    /// brake, or as friction. A running motor keeps its bodies awake.
    pub fn motor(self, speed: f32, max_force: f32) -> Self {
        Self { drive: Some(Drive::Motor { max_force }), target: speed, has_passing_torque: false, ..self }
    }

    /// Adds a servo that drives the coordinate to a [`target`](Self::target). It takes the place of any motor.
    pub fn servo(self, servo: Servo) -> Self {
        Self { drive: Some(Drive::Servo(servo)), has_passing_torque: false, ..self }
    }

    /// Sets the speed that the motor drives at, or the coordinate that the servo drives to.
    pub fn target(self, target: f32) -> Self {
        Self { target, ..self }
    }

    /// Sets the rotation of `b` relative to `a` that a spherical joint's spring or servo aims for. The rotation is
    /// about the world's axes as they were when the joint was added, or about those of its [local
    /// frames](Self::local_frames). With [local anchors](Self::local_anchors) it is about the axes of body `a`.
    pub fn target_rotation(self, rotation: Quat) -> Self {
        Self { target_rotation: Some(rotation), ..self }
    }

    /// Sets the point that a mouse joint drags to.
    pub fn target_point(self, point: impl Into<DVec3>) -> Self {
        Self { target_point: Some(point.into()), ..self }
    }

    /// Lets a wheel steer by up to `max_angle` each way, turned by a servo.
    pub fn steering(self, servo: Servo, max_angle: f32) -> Self {
        Self { steering: Some((servo, max_angle)), ..self }
    }

    /// Sets the angle that a wheel steers to.
    pub fn steering_angle(self, angle: f32) -> Self {
        Self { steering_angle: angle, ..self }
    }

    /// Has the joint break, with an [`EventKind::JointBreak`](crate::EventKind::JointBreak), once its mean force over a
    /// tick would exceed this. In that tick it gives no more impulse than this force would.
    pub fn break_force(self, newtons: f32) -> Self {
        Self { break_force: Some(newtons), ..self }
    }

    /// Has the joint break once its mean torque over a tick would exceed this, in N·m.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Sets whether the joint's two bodies collide with each other. The default is false.
    pub fn collide(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// Sets whether the joint's [state](crate::JointRef::state) is read back to the host. The default is true.
    pub fn mirrored(self, is_mirrored: bool) -> Self {
        Self { is_mirrored, ..self }
    }

    /// Attaches a number of your own, which the event of a break gives back.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
