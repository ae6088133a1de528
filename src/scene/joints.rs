//! The keys of a joint.

use glam::{DVec3, Quat, Vec3};

use super::node::{Map, Node};
use crate::base::error::Result;
use crate::base::id::{BodyId, JointId};
use crate::model::{Freedom, FreedomSettings, Joint, JointKind, Servo};

const KINDS: [(&str, JointKind); 10] = [
    ("spherical", JointKind::Spherical),
    ("revolute", JointKind::Revolute),
    ("prismatic", JointKind::Prismatic),
    ("distance", JointKind::Distance),
    ("weld", JointKind::Weld),
    ("wheel", JointKind::Wheel),
    ("mouse", JointKind::Mouse),
    ("pulley", JointKind::Pulley),
    ("gear", JointKind::Gear),
    ("general", JointKind::General),
];

/// The value of a key that a joint's entry and a script's `set_joint` share.
#[derive(Clone, Copy, Debug)]
pub enum JointProperty {
    Number(fn(Joint, f32) -> Joint, f32),
    Pair(fn(Joint, f32, f32) -> Joint, [f32; 2]),
    Servo(Servo),
    Steering(Servo, f32),
    Rotation(Quat),
    Point(DVec3),
    Collide(bool),
    UserData(u64),
    Freedom(Freedom, FreedomSettings),
}

type Reader = fn(&Node<'_>) -> Result<JointProperty>;

/// The keys of those properties, in the order in which they are applied.
const PROPERTIES: [(&str, Reader); 21] = [
    ("limits", |node| Ok(JointProperty::Pair(Joint::limits, node.array(Node::float)?))),
    ("cone", |node| Ok(JointProperty::Number(Joint::cone, node.float()?))),
    ("spring", |node| {
        spring(node, Joint::spring, Joint::spring_constants).map(|(set, numbers)| JointProperty::Pair(set, numbers))
    }),
    ("rest", |node| Ok(JointProperty::Number(Joint::rest, node.float()?))),
    ("motor", |node| Ok(JointProperty::Pair(Joint::motor, node.numbers(["speed", "max_force"])?))),
    ("servo", |node| servo(&node.map(&SERVO_KEYS)?).map(JointProperty::Servo)),
    ("target", |node| Ok(JointProperty::Number(Joint::target, node.float()?))),
    ("target_rotation", |node| node.rotation().map(JointProperty::Rotation)),
    ("target_point", |node| node.point().map(JointProperty::Point)),
    ("steering", |node| {
        let map = node.map(&[&SERVO_KEYS[..], &["max_angle"]].concat())?;
        Ok(JointProperty::Steering(servo(&map)?, map.require("max_angle")?.float()?))
    }),
    ("steering_angle", |node| Ok(JointProperty::Number(Joint::steering_angle, node.float()?))),
    ("break_force", |node| Ok(JointProperty::Number(Joint::break_force, node.float()?))),
    ("break_torque", |node| Ok(JointProperty::Number(Joint::break_torque, node.float()?))),
    ("collide", |node| node.flag().map(JointProperty::Collide)),
    ("user_data", |node| node.integer().map(JointProperty::UserData)),
    ("x", |node| freedom(node, Freedom::X)),
    ("y", |node| freedom(node, Freedom::Y)),
    ("z", |node| freedom(node, Freedom::Z)),
    ("about_x", |node| freedom(node, Freedom::AboutX)),
    ("about_y", |node| freedom(node, Freedom::AboutY)),
    ("about_z", |node| freedom(node, Freedom::AboutZ)),
];

/// A builder of `T` that takes the two numbers of a spring.
type SpringBuilder<T> = fn(T, f32, f32) -> T;

/// Reads a spring in either of its two forms, and returns the builder for that form with its numbers.
fn spring<T>(
    node: &Node<'_>,
    tuned: SpringBuilder<T>,
    by_constants: SpringBuilder<T>,
) -> Result<(SpringBuilder<T>, [f32; 2])> {
    let map = node.map(&["hertz", "damping_ratio", "stiffness", "damping"])?;
    match map.one_of(&["hertz", "stiffness"])? {
        ("hertz", _) => Ok((tuned, node.numbers(["hertz", "damping_ratio"])?)),
        _ => Ok((by_constants, node.numbers(["stiffness", "damping"])?)),
    }
}

fn freedom(node: &Node<'_>, which: Freedom) -> Result<JointProperty> {
    if !node.is_map() {
        let settings = node.word(&[("locked", FreedomSettings::LOCKED), ("free", FreedomSettings::FREE)])?;
        return Ok(JointProperty::Freedom(which, settings));
    }
    let map = node.map(&["limits", "spring", "rest", "motor", "servo", "target"])?;
    let mut settings = FreedomSettings::FREE;
    if let Some([lower, upper]) = map.read("limits", |node| node.array(Node::float))? {
        settings = settings.limits(lower, upper);
    }
    if let Some(node) = map.get("spring") {
        let (set, [first, second]) = spring(&node, FreedomSettings::spring, FreedomSettings::spring_constants)?;
        settings = set(settings, first, second);
    }
    if let Some([speed, max_force]) = map.read("motor", |node| node.numbers(["speed", "max_force"]))? {
        settings = settings.motor(speed, max_force);
    }
    settings = map.apply("servo", settings, |node| servo(&node.map(&SERVO_KEYS)?), FreedomSettings::servo)?;
    settings = map.apply("rest", settings, Node::float, FreedomSettings::rest)?;
    settings = map.apply("target", settings, Node::float, FreedomSettings::target)?;
    Ok(JointProperty::Freedom(which, settings))
}

const SERVO_KEYS: [&str; 4] = ["proportional", "integral", "derivative", "max_force"];

fn servo(map: &Map<'_>) -> Result<Servo> {
    let gain = |key| map.read(key, Node::float).map(Option::unwrap_or_default);
    let servo =
        Servo::new(map.require("proportional")?.float()?, gain("derivative")?, map.require("max_force")?.float()?);
    Ok(servo.integral(gain("integral")?))
}

impl JointProperty {
    /// Reads the properties in a map that may also have the keys in `others`, and returns the map too.
    pub fn read_all<'a>(node: &Node<'a>, others: &[&str]) -> Result<(Vec<Self>, Map<'a>)> {
        let map = node.map(&[others, &PROPERTIES.map(|(key, _)| key)].concat())?;
        Ok((map.read_each(&PROPERTIES)?, map))
    }

    pub fn apply_all(properties: &[Self], mut joint: Joint) -> Joint {
        for property in properties {
            joint = match *property {
                Self::Number(set, value) => set(joint, value),
                Self::Pair(set, [first, second]) => set(joint, first, second),
                Self::Servo(servo) => joint.servo(servo),
                Self::Steering(servo, max_angle) => joint.steering(servo, max_angle),
                Self::Rotation(rotation) => joint.target_rotation(rotation),
                Self::Point(point) => joint.target_point(point),
                Self::Collide(collides) => joint.collide(collides),
                Self::UserData(data) => joint.user_data(data),
                Self::Freedom(freedom, settings) => joint.freedom(freedom, settings),
            };
        }
        joint
    }
}

/// An entry of `joints`, as it was read.
#[derive(Clone, Debug)]
pub struct JointSpec {
    pub name: Option<String>,
    pub kind: JointKind,
    /// The name of the first body, or of a gear's first joint. Without one the joint is fixed to the world.
    pub a: Option<String>,
    /// The name of the second body, or of a gear's second joint.
    pub b: String,
    anchors: [DVec3; 2],
    /// The anchors in the frames of their bodies, which take the place of those in world space.
    local_anchors: Option<[DVec3; 2]>,
    axes: [Vec3; 2],
    /// The rotation of a general joint's frame.
    rotation: Quat,
    /// The two points that a pulley's rope runs over.
    over: [DVec3; 2],
    /// The ratio of a pulley or a gear, or the greatest force of a mouse joint.
    amount: f32,
    properties: Vec<JointProperty>,
}

impl JointSpec {
    pub fn read(node: &Node<'_>) -> Result<Self> {
        let kind = node.any_map()?.require("type")?.word(&KINDS)?;
        let (required, optional): (&[_], &[_]) = match kind {
            JointKind::Spherical => (&["anchor"], &["a", "axis"]),
            JointKind::Weld => (&["anchor"], &["a"]),
            JointKind::Revolute if node.location.is_planar => (&["anchor"], &["a"]),
            JointKind::Wheel if node.location.is_planar => (&["anchor", "axis"], &["a"]),
            JointKind::Revolute | JointKind::Prismatic => (&["anchor", "axis"], &["a"]),
            JointKind::Distance => (&["anchor", "anchor_b"], &["a"]),
            JointKind::Wheel => (&["anchor", "axis", "axle"], &["a"]),
            JointKind::Mouse => (&["anchor", "max_force"], &[]),
            JointKind::Pulley => (&["a", "anchor", "anchor_b", "over"], &["ratio"]),
            JointKind::Gear => (&["a", "ratio"], &[]),
            JointKind::General => (&["anchor"], &["a", "rotation"]),
        };
        let local: &[_] = if kind == JointKind::Gear { &[] } else { &["local_anchors"] };
        let keys = [&["name", "type", "b"], required, optional, local].concat();
        let (properties, map) = JointProperty::read_all(node, &keys)?;
        let local_anchors = map.read("local_anchors", |node| node.array(Node::point))?;
        for &key in required {
            let is_replaced = local_anchors.is_some() && ["anchor", "anchor_b"].contains(&key);
            if !is_replaced {
                map.require(key)?;
            } else if let Some(anchor) = map.get(key) {
                return Err(anchor.location.error(format!("give `{key}` or `local_anchors`, and not both")));
            }
        }
        let point = |key| map.read(key, Node::point).map(Option::unwrap_or_default);
        let default_axis = if node.location.is_planar { Vec3::Z } else { Vec3::Y };
        let axis = |key| map.read(key, Node::vector).map(|axis| axis.unwrap_or(default_axis));
        Ok(Self {
            name: map.read("name", Node::text)?,
            kind,
            a: map.read("a", Node::text)?,
            b: map.require("b")?.text()?,
            anchors: [point("anchor")?, point("anchor_b")?],
            local_anchors,
            axes: [axis("axis")?, axis("axle")?],
            rotation: map.read("rotation", Node::rotation)?.unwrap_or_default(),
            over: map.read("over", |node| node.array(Node::point))?.unwrap_or_default(),
            amount: map.read("ratio", Node::float)?.or(map.read("max_force", Node::float)?).unwrap_or(1.0),
            properties,
        })
    }

    /// Makes the joint's definition. `body` and `joint` look up names.
    pub fn joint(
        &self,
        body: impl Fn(&str) -> Result<BodyId>,
        joint: impl Fn(&str) -> Result<JointId>,
    ) -> Result<Joint> {
        let first = self.a.as_deref();
        let second = self.b.as_str();
        // The names are looked up on demand, because those of a gear are not the names of bodies.
        let a = || first.map(&body).transpose();
        let b = || body(second);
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
            JointKind::General => Joint::general(a()?, b()?, anchor, self.rotation),
        };
        let made = self.local_anchors.map_or(made, |[on_a, on_b]| made.local_anchors(on_a, on_b));
        // Only a joint with a name can appear in a trace, so no other is read back.
        Ok(JointProperty::apply_all(&self.properties, made.mirrored(self.name.is_some())))
    }
}
