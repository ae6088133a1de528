//! The keys of a joint.

use glam::{DVec3, Quat, Vec3};

use super::node::{Map, Node};
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId};
use crate::model::{Joint, JointKind, Servo};

const KINDS: [(&str, JointKind); 9] = [
    ("spherical", JointKind::Spherical),
    ("revolute", JointKind::Revolute),
    ("prismatic", JointKind::Prismatic),
    ("distance", JointKind::Distance),
    ("weld", JointKind::Weld),
    ("wheel", JointKind::Wheel),
    ("mouse", JointKind::Mouse),
    ("pulley", JointKind::Pulley),
    ("gear", JointKind::Gear),
];

/// One key of a joint that `set_joint` shares, with its value.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    Number(fn(Joint, f32) -> Joint, f32),
    Pair(fn(Joint, f32, f32) -> Joint, [f32; 2]),
    Servo(Servo),
    Steering(Servo, f32),
    Rotation(Quat),
    Point(DVec3),
    Collide(bool),
    UserData(u64),
}

type Reader = fn(&Node<'_>) -> Result<Setting>;

/// In the order in which they are applied.
const SETTINGS: [(&str, Reader); 15] = [
    ("limits", |node| Ok(Setting::Pair(Joint::limits, node.array(Node::float)?))),
    ("cone", |node| Ok(Setting::Number(Joint::cone, node.float()?))),
    ("spring", |node| Ok(Setting::Pair(Joint::spring, node.numbers(["hertz", "damping_ratio"])?))),
    ("rest", |node| Ok(Setting::Number(Joint::rest, node.float()?))),
    ("motor", |node| Ok(Setting::Pair(Joint::motor, node.numbers(["speed", "max_force"])?))),
    ("servo", |node| servo(&node.map(&SERVO_KEYS)?).map(Setting::Servo)),
    ("target", |node| Ok(Setting::Number(Joint::target, node.float()?))),
    ("target_rotation", |node| node.rotation().map(Setting::Rotation)),
    ("target_point", |node| node.point().map(Setting::Point)),
    ("steering", |node| {
        let map = node.map(&[&SERVO_KEYS[..], &["max_angle"]].concat())?;
        Ok(Setting::Steering(servo(&map)?, map.require("max_angle")?.float()?))
    }),
    ("steering_angle", |node| Ok(Setting::Number(Joint::steering_angle, node.float()?))),
    ("break_force", |node| Ok(Setting::Number(Joint::break_force, node.float()?))),
    ("break_torque", |node| Ok(Setting::Number(Joint::break_torque, node.float()?))),
    ("collide", |node| node.flag().map(Setting::Collide)),
    ("user_data", |node| node.integer().map(Setting::UserData)),
];

const SERVO_KEYS: [&str; 4] = ["proportional", "integral", "derivative", "max_force"];

fn servo(map: &Map<'_>) -> Result<Servo> {
    let gain = |key| map.read(key, Node::float).map(Option::unwrap_or_default);
    let servo =
        Servo::new(map.require("proportional")?.float()?, gain("derivative")?, map.require("max_force")?.float()?);
    Ok(servo.integral(gain("integral")?))
}

impl Setting {
    /// With the map, whose other keys are `others`.
    pub fn read_all<'a>(node: &Node<'a>, others: &[&str]) -> Result<(Vec<Self>, Map<'a>)> {
        let map = node.map(&[others, &SETTINGS.map(|(key, _)| key)].concat())?;
        let settings =
            SETTINGS.iter().filter_map(|(key, read)| map.read(key, read).transpose()).collect::<Result<_>>()?;
        Ok((settings, map))
    }

    pub fn apply_all(settings: &[Self], joint: Joint) -> Joint {
        settings.iter().fold(joint, |joint, setting| match *setting {
            Self::Number(set, value) => set(joint, value),
            Self::Pair(set, [first, second]) => set(joint, first, second),
            Self::Servo(servo) => joint.servo(servo),
            Self::Steering(servo, most) => joint.steering(servo, most),
            Self::Rotation(rotation) => joint.target_rotation(rotation),
            Self::Point(point) => joint.target_point(point),
            Self::Collide(collides) => joint.collide(collides),
            Self::UserData(data) => joint.user_data(data),
        })
    }
}

#[derive(Clone, Debug)]
pub struct JointSpec {
    pub name: Option<String>,
    pub kind: JointKind,
    /// The names of its bodies, or of a gear's joints. The first may be left out for the world.
    pub ends: (Option<String>, String),
    anchors: [DVec3; 2],
    axes: [Vec3; 2],
    over: [DVec3; 2],
    /// Its ratio, or a mouse joint's force.
    amount: f32,
    settings: Vec<Setting>,
}

impl JointSpec {
    pub fn read(node: &Node<'_>) -> Result<Self> {
        let kind = node.any_map()?.require("type")?.word(&KINDS)?;
        let (required, optional): (&[_], &[_]) = match kind {
            JointKind::Spherical => (&["anchor"], &["a", "axis"]),
            JointKind::Weld => (&["anchor"], &["a"]),
            JointKind::Revolute if node.place.is_planar => (&["anchor"], &["a"]),
            JointKind::Wheel if node.place.is_planar => (&["anchor", "axis"], &["a"]),
            JointKind::Revolute | JointKind::Prismatic => (&["anchor", "axis"], &["a"]),
            JointKind::Distance => (&["anchor", "anchor_b"], &["a"]),
            JointKind::Wheel => (&["anchor", "axis", "axle"], &["a"]),
            JointKind::Mouse => (&["anchor", "max_force"], &[]),
            JointKind::Pulley => (&["a", "anchor", "anchor_b", "over"], &["ratio"]),
            JointKind::Gear => (&["a", "ratio"], &[]),
        };
        let (settings, map) = Setting::read_all(node, &[&["name", "type", "b"], required, optional].concat())?;
        required.iter().try_for_each(|key| map.require(key).map(drop))?;
        let point = |key| map.read(key, Node::point).map(Option::unwrap_or_default);
        let axis = |key| {
            map.read(key, Node::vector).map(|axis| axis.unwrap_or(if node.place.is_planar { Vec3::Z } else { Vec3::Y }))
        };
        Ok(Self {
            name: map.read("name", Node::text)?,
            kind,
            ends: (map.read("a", Node::text)?, map.require("b")?.text()?),
            anchors: [point("anchor")?, point("anchor_b")?],
            axes: [axis("axis")?, axis("axle")?],
            over: map.read("over", |node| node.array(Node::point))?.unwrap_or_default(),
            amount: map.read("ratio", Node::float)?.or(map.read("max_force", Node::float)?).unwrap_or(1.0),
            settings,
        })
    }

    /// Only one with a name can appear in a trace, so no other is read back.
    pub fn joint(
        &self,
        body: impl Fn(&str) -> Result<BodyId>,
        joint: impl Fn(&str) -> Result<JointId>,
    ) -> Result<Joint> {
        let (first, second) = (self.ends.0.as_deref(), self.ends.1.as_str());
        let (a, b) = (|| first.map(&body).transpose(), || body(second));
        let Self { anchors: [anchor, anchor_b], axes: [axis, axle], amount, .. } = *self;
        let made = match self.kind {
            JointKind::Spherical => Joint::spherical(a()?, b()?, anchor).axis(axis),
            JointKind::Revolute => Joint::revolute(a()?, b()?, anchor, axis),
            JointKind::Prismatic => Joint::prismatic(a()?, b()?, anchor, axis),
            JointKind::Distance => Joint::distance(a()?, b()?, anchor, anchor_b),
            JointKind::Weld => Joint::weld(a()?, b()?, anchor),
            JointKind::Wheel => Joint::wheel(a()?, b()?, anchor, axis, axle),
            JointKind::Mouse => Joint::mouse(b()?, anchor, amount),
            JointKind::Pulley => Joint::pulley(body(first.unwrap_or_default())?, b()?, self.anchors, self.over, amount),
            JointKind::Gear => Joint::gear(joint(first.unwrap_or_default())?, joint(second)?, amount),
        };
        Ok(Setting::apply_all(&self.settings, made.mirrored(self.name.is_some())))
    }
}
