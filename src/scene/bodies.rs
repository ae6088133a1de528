//! The keys of a body, which `set` in a script shares.

use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec3};

use super::node::{Map, Node, Place};
use super::shapes::{Geometries, ShapeSpec};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, GroupId};
use crate::base::math::Axes;
use crate::model::{Body, BodyType};
use crate::shape::MassOverride;
use crate::world::{BodyMut, World};

/// One key of a body, with its value.
#[derive(Clone, Copy, Debug)]
pub enum Property {
    Type(BodyType),
    Position(DVec3),
    Rotation(Quat),
    Mass(f32),
    CenterOfMass(Vec3),
    Inertia(Mat3),
    Lock(Axes, Axes),
    Velocity(Vec3),
    AngularVelocity(Vec3),
    LinearDamping(f32),
    AngularDamping(f32),
    GravityScale(f32),
    Gyroscopic(bool),
    MaxSpeed(f32),
    MaxAngularSpeed(f32),
    Force(Vec3),
    Torque(Vec3),
    UserData(u64),
    MaySleep(bool),
    SleepThreshold(f32),
    Enabled(bool),
    Mirrored(bool),
    StreamContacts(bool),
    Lifetime(f32),
    Asleep(bool),
    Bullet(bool),
    FastSpin(bool),
}

type Reader = fn(&Node<'_>) -> Result<Property>;

/// In the order in which `set` applies them.
const PROPERTIES: [(&str, Reader); 27] = [
    ("type", |node| node.word(&TYPES).map(Property::Type)),
    ("position", |node| node.point().map(Property::Position)),
    ("rotation", |node| node.rotation().map(Property::Rotation)),
    ("mass", |node| node.float().map(Property::Mass)),
    ("center_of_mass", |node| node.vector().map(Property::CenterOfMass)),
    ("inertia", inertia),
    ("lock", lock),
    ("velocity", |node| node.vector().map(Property::Velocity)),
    ("angular_velocity", |node| node.spin().map(Property::AngularVelocity)),
    ("linear_damping", |node| node.float().map(Property::LinearDamping)),
    ("angular_damping", |node| node.float().map(Property::AngularDamping)),
    ("gravity_scale", |node| node.float().map(Property::GravityScale)),
    ("gyroscopic", |node| node.flag().map(Property::Gyroscopic)),
    ("max_speed", |node| node.float().map(Property::MaxSpeed)),
    ("max_angular_speed", |node| node.float().map(Property::MaxAngularSpeed)),
    ("force", |node| node.vector().map(Property::Force)),
    ("torque", |node| node.spin().map(Property::Torque)),
    ("user_data", |node| node.integer().map(Property::UserData)),
    ("bullet", |node| node.flag().map(Property::Bullet)),
    ("fast_spin", |node| node.flag().map(Property::FastSpin)),
    ("may_sleep", |node| node.flag().map(Property::MaySleep)),
    ("sleep_threshold", |node| node.float().map(Property::SleepThreshold)),
    ("enabled", |node| node.flag().map(Property::Enabled)),
    ("mirrored", |node| node.flag().map(Property::Mirrored)),
    ("stream_contacts", |node| node.flag().map(Property::StreamContacts)),
    ("lifetime", |node| node.float().map(Property::Lifetime)),
    ("asleep", |node| node.flag().map(Property::Asleep)),
];

const TYPES: [(&str, BodyType); 3] =
    [("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)];

/// Three moments, or three rows.
fn inertia(node: &Node<'_>) -> Result<Property> {
    let from_rows = |_| node.array(Node::vector).map(|[x, y, z]| Mat3::from_cols(x, y, z));
    let moments = if node.place.is_planar { node.float().map(Vec3::splat) } else { node.vector() };
    moments.map(Mat3::from_diagonal).or_else(from_rows).map(Property::Inertia)
}

fn lock(node: &Node<'_>) -> Result<Property> {
    let (none, x, y, z) = (Axes::NONE, Axes::X, Axes::Y, Axes::Z);
    let words =
        [("x", (x, none)), ("y", (y, none)), ("z", (z, none)), ("rx", (none, x)), ("ry", (none, y)), ("rz", (none, z))];
    let (moves, turns) =
        node.list(|axis| axis.word(&words))?.into_iter().fold((none, none), |a, b| (a.0 | b.0, a.1 | b.1));
    Ok(Property::Lock(moves, turns))
}

impl Property {
    /// The keys of properties, after some others.
    pub fn keys_with(others: &[&'static str]) -> Vec<&'static str> {
        others.iter().copied().chain(PROPERTIES.map(|(key, _)| key)).collect()
    }

    pub fn read_all(map: &Map<'_>) -> Result<Vec<Self>> {
        PROPERTIES.iter().filter_map(|(key, read)| map.read(key, read).transpose()).collect()
    }

    /// A body with these properties. It has `body_type` and `mass` where they say nothing else.
    pub fn define_all(properties: &[Self], body_type: BodyType, mass: MassOverride) -> Body {
        let mass = properties.iter().fold(mass, |mass, property| property.overriding(mass));
        properties.iter().fold(Body::new(body_type), |body, property| property.define(body, mass))
    }

    fn overriding(self, mass: MassOverride) -> MassOverride {
        match self {
            Self::Mass(value) => mass.with_mass(value),
            Self::CenterOfMass(center) => mass.with_center(center),
            Self::Inertia(inertia) => mass.with_inertia(inertia),
            _ => mass,
        }
    }

    fn define(self, body: Body, mass: MassOverride) -> Body {
        match self {
            // The first property, so that nothing is lost.
            Self::Type(body_type) => Body::new(body_type),
            Self::Position(position) => body.at(position),
            Self::Rotation(rotation) => body.rotation(rotation),
            Self::Mass(_) | Self::CenterOfMass(_) | Self::Inertia(_) => body.mass_override(mass),
            Self::Lock(moves, turns) => body.lock_translation(moves).lock_rotation(turns),
            Self::Velocity(velocity) => body.velocity(velocity),
            Self::AngularVelocity(spin) => body.angular_velocity(spin),
            Self::LinearDamping(damping) => body.linear_damping(damping),
            Self::AngularDamping(damping) => body.angular_damping(damping),
            Self::GravityScale(scale) => body.gravity_scale(scale),
            Self::Gyroscopic(is_on) => body.gyroscopic(is_on),
            Self::MaxSpeed(speed) => body.max_speed(speed),
            Self::MaxAngularSpeed(speed) => body.max_angular_speed(speed),
            Self::Force(force) => body.constant_force(force),
            Self::Torque(torque) => body.constant_torque(torque),
            Self::UserData(data) => body.user_data(data),
            Self::MaySleep(is_on) => body.may_sleep(is_on),
            Self::SleepThreshold(value) => body.sleep_threshold(value),
            Self::Enabled(is_on) => body.enabled(is_on),
            Self::Mirrored(is_on) => body.mirrored(is_on).always_mirrored(is_on),
            Self::StreamContacts(is_on) => body.stream_contacts(is_on),
            Self::Lifetime(value) => body.lifetime(value),
            Self::Asleep(is_on) => body.asleep(is_on),
            Self::Bullet(is_on) => body.bullet(is_on),
            Self::FastSpin(is_on) => body.fast_spin(is_on),
        }
    }

    pub fn set(self, body: &mut BodyMut<'_>) -> Result<()> {
        match self {
            Self::Type(body_type) => body.set_body_type(body_type)?,
            Self::Position(position) => body.set_position(position)?,
            Self::Rotation(rotation) => body.set_rotation(rotation)?,
            Self::Mass(_) | Self::CenterOfMass(_) | Self::Inertia(_) => {
                body.set_mass_override(self.overriding(body.get().mass_override()))?
            }
            Self::Lock(moves, turns) => {
                body.set_locked_translation(moves);
                body.set_locked_rotation(turns);
            }
            Self::Velocity(velocity) => body.set_velocity(velocity)?,
            Self::AngularVelocity(spin) => body.set_angular_velocity(spin)?,
            Self::LinearDamping(damping) => body.set_linear_damping(damping)?,
            Self::AngularDamping(damping) => body.set_angular_damping(damping)?,
            Self::GravityScale(scale) => body.set_gravity_scale(scale)?,
            Self::Gyroscopic(is_on) => body.set_gyroscopic(is_on),
            Self::MaxSpeed(speed) => body.set_max_speed(Some(speed))?,
            Self::MaxAngularSpeed(speed) => body.set_max_angular_speed(Some(speed))?,
            Self::Force(force) => body.set_constant_force(force)?,
            Self::Torque(torque) => body.set_constant_torque(torque)?,
            Self::UserData(data) => body.set_user_data(data),
            Self::MaySleep(is_on) => body.set_may_sleep(is_on),
            Self::SleepThreshold(value) => body.set_sleep_threshold(Some(value))?,
            Self::Enabled(is_on) => body.set_enabled(is_on),
            Self::Mirrored(is_on) => body.set_mirrored(is_on),
            Self::StreamContacts(is_on) => body.set_stream_contacts(is_on),
            Self::Lifetime(value) => body.set_lifetime(Some(value))?,
            Self::Bullet(is_on) => body.set_bullet(is_on),
            Self::FastSpin(is_on) => body.set_fast_spin(is_on),
            Self::Asleep(true) => body.sleep(),
            Self::Asleep(false) => body.wake(),
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
struct Grid {
    count: [usize; 3],
    step: DVec3,
    place: Place,
}

impl Grid {
    fn read(node: &Node<'_>) -> Result<Self> {
        let map = node.map(&["count", "step"])?;
        let positive = |node: &Node<'_>| match node.integer()? {
            0 => Err(node.fault("a count must be at least 1")),
            count => Ok(count.try_into().unwrap_or(usize::MAX)),
        };
        Ok(Self {
            count: map.require("count")?.triple(positive, 1)?,
            step: map.require("step")?.point()?,
            place: map.place,
        })
    }

    /// x runs fastest, then z, then y.
    fn offset(&self, index: usize) -> DVec3 {
        let [nx, _, nz] = self.count;
        self.step * DVec3::from([index % nx, index / (nx * nz), index / nx % nz].map(|cell| cell as f64))
    }
}

#[derive(Clone, Debug)]
pub struct BodySpec {
    name: Option<String>,
    properties: Vec<Property>,
    shapes: Arc<[ShapeSpec]>,
    grid: Option<Grid>,
    group: Option<String>,
    pub place: Place,
}

impl BodySpec {
    pub fn read(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let map = node.map(&Property::keys_with(&["name", "shapes", "grid", "group"]))?;
        let shapes = map.require("shapes")?;
        let spec = Self {
            name: map.read("name", Node::text)?,
            properties: Property::read_all(&map)?,
            shapes: geometries.shape_list(&shapes)?,
            grid: map.read("grid", Grid::read)?,
            group: map.read("group", Node::text)?,
            place: map.place,
        };
        if spec.shapes.is_empty() { Err(shapes.fault("a body needs at least one shape")) } else { Ok(spec) }
    }

    pub fn count(&self) -> usize {
        self.grid.as_ref().map_or(1, |grid| grid.count.into_iter().fold(1, usize::saturating_mul))
    }

    /// Checks that the world has room for these on top of the bodies and shapes in `planned`, and adds them to it.
    pub fn check_room(&self, world: &World, planned: &mut [usize; 2]) -> Result<()> {
        *planned = [
            planned[0].saturating_add(self.count()),
            planned[1].saturating_add(self.count().saturating_mul(self.shapes.iter().map(ShapeSpec::count).sum())),
        ];
        self.grid.as_ref().map_or(&self.place, |grid| &grid.place).blame(world.check_room(planned[0], planned[1]))
    }

    /// One for each body, or none at all.
    pub fn names(&self) -> impl Iterator<Item = String> + '_ {
        let of_copy =
            |name: &String, index| if self.grid.is_some() { format!("{name}[{index}]") } else { name.clone() };
        self.name.iter().flat_map(move |name| (0..self.count()).map(move |index| of_copy(name, index)))
    }

    pub fn add_to(&self, world: &mut World, geometries: &[GeometryId]) -> Result<Vec<BodyId>> {
        let body = Property::define_all(&self.properties, BodyType::Dynamic, MassOverride::default());
        let mut body = self.shapes.iter().flat_map(|spec| spec.shapes(geometries)).fold(body, Body::with);
        if let Some(name) = &self.group {
            // Bodies that are refused must leave no new group behind.
            if world.group_named(name).is_none() {
                self.place.blame(world.check_bodies(self.copies_of(&body)))?;
            }
            body = body.group(group_named(world, name)?);
        }
        self.place.blame(world.add_bodies(self.copies_of(&body)))
    }

    /// The body at each place of the grid.
    fn copies_of(&self, body: &Body) -> impl Iterator<Item = Body> {
        (0..self.count()).map(move |index| {
            let offset = self.grid.as_ref().map_or(DVec3::ZERO, |grid| grid.offset(index));
            body.clone().at(body.pose.position + offset)
        })
    }
}

/// A group comes to be when it is first named.
pub fn group_named(world: &mut World, name: &str) -> Result<GroupId> {
    world.group_named(name).map_or_else(|| world.add_group(name), Ok)
}
