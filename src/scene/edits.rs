//! The entries of a script that do something to a body.

use glam::{DVec3, Vec3};

use super::bodies::group_named;
use super::body_properties::BodyProperty;
use super::concave::HeightFieldEdit;
use super::node::{Location, Map, Node};
use super::shapes::{Geometries, ShapeProperty, ShapeSpec};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::base::math::Pose;
use crate::model::Push;
use crate::world::{BodyRef, World};

/// The keys of the entries that `BodyEdit` reads.
pub const EDITS: [&str; 11] = [
    "reshape",
    "set",
    "impulse",
    "force",
    "add_velocity",
    "translate",
    "move_assembly",
    "respawn_assembly",
    "target",
    "add_shape",
    "remove_shape",
];

/// An entry of a script that changes a body.
#[derive(Clone, Debug)]
pub enum BodyEdit {
    Set {
        properties: Vec<BodyProperty>,
        /// What to change in each of the body's shapes.
        shape_properties: Vec<ShapeProperty>,
        /// The name of a group for the body to join.
        group: Option<String>,
    },
    Impulse(Wrench),
    Force(Wrench),
    AddVelocity(Wrench),
    Translate(Vec3),
    MoveAssembly(Pose),
    RespawnAssembly(Pose),
    Target(Pose),
    AddShape(ShapeSpec),
    RemoveShape(u64),
    Reshape(HeightFieldEdit),
}

/// A force and a torque, an impulse and an angular impulse, or the changes of the two velocities.
#[derive(Clone, Copy, Debug)]
pub struct Wrench {
    linear: Vec3,
    angular: Vec3,
    /// Where the linear part acts, if not at the centre of mass.
    point: Option<DVec3>,
}

impl Wrench {
    fn read(map: &Map<'_>) -> Result<Self> {
        let linear = map.read("linear", Node::vector)?;
        let angular = map.read("angular", Node::spin)?;
        if linear.is_none() && angular.is_none() {
            return Err(map.location.error("needs `linear` or `angular`"));
        }
        Ok(Self {
            linear: linear.unwrap_or_default(),
            angular: angular.unwrap_or_default(),
            point: map.read("point", Node::point)?,
        })
    }
}

fn read_pose(node: &Node<'_>) -> Result<Pose> {
    let map = node.map(&["body", "position", "rotation"])?;
    Ok(Pose::new(map.require("position")?.point()?, map.read("rotation", Node::rotation)?.unwrap_or_default()))
}

impl BodyEdit {
    /// Reads the value of a key from `EDITS`.
    pub fn read(key: &str, node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let wrench = || Wrench::read(&node.map(&["body", "linear", "angular", "point"])?);
        Ok(match key {
            "set" => {
                let map =
                    node.map(&[&["body", "group"][..], &ShapeProperty::keys(), &BodyProperty::keys()].concat())?;
                Self::Set {
                    properties: BodyProperty::read_all(&map)?,
                    shape_properties: ShapeProperty::read_all(&map)?,
                    group: map.read("group", Node::text)?,
                }
            }
            "reshape" => Self::Reshape(HeightFieldEdit::read(node)?),
            "impulse" => Self::Impulse(wrench()?),
            "force" => Self::Force(wrench()?),
            "add_velocity" => Self::AddVelocity(Wrench::read(&node.map(&["body", "linear", "angular"])?)?),
            "translate" => Self::Translate(node.map(&["body", "by"])?.require("by")?.vector()?),
            "move_assembly" => Self::MoveAssembly(read_pose(node)?),
            "respawn_assembly" => Self::RespawnAssembly(read_pose(node)?),
            "target" => Self::Target(read_pose(node)?),
            "add_shape" => {
                Self::AddShape(ShapeSpec::read(&node.map(&["body", "shape"])?.require("shape")?, geometries)?)
            }
            _ => Self::RemoveShape(node.map(&["body", "index"])?.require("index")?.integer()?),
        })
    }

    /// Edits all of the bodies or, on an error, none.
    pub fn apply_to_all(
        &self,
        world: &mut World,
        ids: &[BodyId],
        geometries: &[GeometryId],
        location: &Location,
    ) -> Result<()> {
        if let Self::AddShape(shape) = self {
            world.check_room(0, ids.len().saturating_mul(shape.count()))?;
        }
        for &id in ids {
            self.check(world, id, geometries, location)?;
        }
        for &id in ids {
            self.apply(world, id, geometries, location)?;
        }
        Ok(())
    }

    /// Finds whatever `apply` would refuse, and changes nothing.
    fn check(&self, world: &mut World, id: BodyId, geometries: &[GeometryId], location: &Location) -> Result<()> {
        let body = world.body_mut(id)?;
        let body_type = body.get().body_type();
        match self {
            Self::Set { properties, shape_properties, .. } => {
                // The values are sound if a new body could be made with them.
                let mut changed = BodyProperty::define_all(properties, body_type, body.get().mass_override());
                if !shape_properties.is_empty() || changed.body_type != body_type {
                    for shape in body.get().shapes().collect::<Vec<_>>() {
                        changed =
                            changed.with(ShapeProperty::apply_all(shape_properties, world.shape(shape)?.definition()));
                    }
                }
                world.model.check_body(&mut changed)?;
            }
            Self::Impulse(wrench) => {
                body.check_push(Push::AngularImpulse, wrench.angular, None)?;
                body.check_push(Push::Impulse, wrench.linear, wrench.point)?;
            }
            Self::Force(wrench) => {
                body.check_push(Push::Torque, wrench.angular, None)?;
                body.check_push(Push::Force, wrench.linear, wrench.point)?;
            }
            Self::AddVelocity(change) => {
                body.check_velocity(change.linear)?;
                body.check_angular_velocity(change.angular)?;
            }
            // These fail for the first body or for none, so they cannot be left half applied.
            Self::Translate(_) | Self::MoveAssembly(_) | Self::RespawnAssembly(_) => {}
            Self::Target(pose) => _ = body.check_target(*pose)?,
            Self::AddShape(spec) => {
                for shape in spec.shapes(geometries) {
                    _ = world.model.check_shape(shape, body_type)?;
                }
            }
            Self::Reshape(edit) => {
                let shape = first_shape(body.get(), location)?;
                edit.check(world, world.shape(shape)?.geometry())?;
            }
            Self::RemoveShape(index) => _ = shape_at(body.get(), *index, location)?,
        }
        Ok(())
    }

    fn apply(&self, world: &mut World, id: BodyId, geometries: &[GeometryId], location: &Location) -> Result<()> {
        let mut body = world.body_mut(id)?;
        match self {
            Self::Set { properties, shape_properties, group } => {
                for property in properties {
                    property.set(&mut body)?;
                }
                let shapes = if shape_properties.is_empty() { Vec::new() } else { body.get().shapes().collect() };
                if let Some(name) = group {
                    let group = group_named(world, name)?;
                    world.body_mut(id)?.set_group(Some(group))?;
                }
                for shape in shapes {
                    let mut shape = world.shape_mut(shape)?;
                    shape.set_definition(ShapeProperty::apply_all(shape_properties, shape.get().definition()))?;
                }
                Ok(())
            }
            Self::Impulse(Wrench { linear, angular, point }) => {
                body.apply_angular_impulse(*angular)?;
                if let Some(point) = point {
                    body.apply_impulse_at(*linear, *point)
                } else {
                    body.apply_impulse(*linear)
                }
            }
            Self::Force(Wrench { linear, angular, point }) => {
                body.apply_torque(*angular)?;
                if let Some(point) = point { body.apply_force_at(*linear, *point) } else { body.apply_force(*linear) }
            }
            Self::AddVelocity(Wrench { linear, angular, .. }) => {
                body.add_velocity(*linear)?;
                body.add_angular_velocity(*angular)
            }
            Self::Translate(offset) => body.translate(*offset),
            Self::MoveAssembly(pose) => body.set_assembly_pose(*pose),
            Self::RespawnAssembly(pose) => body.respawn_assembly(*pose),
            Self::Target(pose) => body.set_target_pose(*pose),
            Self::AddShape(shape) => {
                world.add_shapes(shape.shapes(geometries).map(|shape| (id, shape)))?;
                Ok(())
            }
            Self::Reshape(edit) => {
                let shape = first_shape(body.get(), location)?;
                edit.apply(world, world.shape(shape)?.geometry())
            }
            Self::RemoveShape(index) => {
                let shape = shape_at(body.get(), *index, location)?;
                world.remove_shape(shape)
            }
        }
    }
}

fn first_shape(body: BodyRef<'_>, location: &Location) -> Result<ShapeId> {
    body.shapes().next().ok_or_else(|| location.error("the body has no shapes"))
}

fn shape_at(body: BodyRef<'_>, index: u64, location: &Location) -> Result<ShapeId> {
    let count = body.shapes().len();
    let shape = body.shapes().nth(index as usize);
    shape.ok_or_else(|| location.error(format!("index is {index}, but the body has {count} shapes")))
}
