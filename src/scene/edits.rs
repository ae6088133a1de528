//! The entries of a script that do something to a body.

use glam::{DVec3, Vec3};

use super::bodies::{Property, group_named};
use super::levels::Reshaping;
use super::node::{Map, Node, Place};
use super::shapes::{Geometries, Quality, ShapeSpec};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, ShapeId};
use crate::base::math::Pose;
use crate::model::Push as PushKind;
use crate::world::{BodyRef, World};

pub const EDITS: [&str; 10] = [
    "reshape",
    "set",
    "impulse",
    "force",
    "translate",
    "move_assembly",
    "respawn_assembly",
    "target",
    "add_shape",
    "remove_shape",
];

/// Something done to a body.
#[derive(Clone, Debug)]
pub enum Edit {
    /// With the name of a group to join.
    Set(Vec<Property>, Vec<Quality>, Option<String>),
    Impulse(Push),
    Force(Push),
    Translate(Vec3),
    MoveAssembly(Pose),
    RespawnAssembly(Pose),
    Target(Pose),
    AddShape(ShapeSpec),
    RemoveShape(u64),
    Reshape(Reshaping),
}

#[derive(Clone, Copy, Debug)]
pub struct Push {
    linear: Vec3,
    angular: Vec3,
    point: Option<DVec3>,
}

impl Push {
    fn read(map: &Map<'_>) -> Result<Self> {
        let (linear, angular) = (map.read("linear", Node::vector)?, map.read("angular", Node::spin)?);
        if linear.or(angular).is_none() {
            return Err(map.place.fault("needs `linear` or `angular`"));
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

impl Edit {
    pub fn read(key: &str, node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let push = || Push::read(&node.map(&["body", "linear", "angular", "point"])?);
        Ok(match key {
            "set" => {
                let map = node.map(&Property::keys_with(&[&["body", "group"][..], &Quality::keys()].concat()))?;
                Self::Set(Property::read_all(&map)?, Quality::read_all(&map)?, map.read("group", Node::text)?)
            }
            "reshape" => Self::Reshape(Reshaping::read(node)?),
            "impulse" => Self::Impulse(push()?),
            "force" => Self::Force(push()?),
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
        place: &Place,
    ) -> Result<()> {
        if let Self::AddShape(shape) = self {
            world.check_room(0, ids.len().saturating_mul(shape.count()))?;
        }
        for &id in ids {
            self.check(world, id, geometries, place)?;
        }
        for &id in ids {
            self.apply(world, id, geometries, place)?;
        }
        Ok(())
    }

    /// Finds whatever `apply` would refuse, and changes nothing.
    fn check(&self, world: &mut World, id: BodyId, geometries: &[GeometryId], place: &Place) -> Result<()> {
        let body = world.body_mut(id)?;
        let body_type = body.get().body_type();
        match self {
            Self::Set(properties, qualities, _) => {
                // The values are sound if a new body could be made with them.
                let mut changed = Property::define_all(properties, body_type, body.get().mass_override());
                if !qualities.is_empty() || changed.body_type != body_type {
                    for shape in body.get().shapes().collect::<Vec<_>>() {
                        changed = changed.with(Quality::apply_all(qualities, world.shape(shape)?.definition()));
                    }
                }
                _ = world.model.check_body(changed)?;
            }
            Self::Impulse(push) => {
                body.check_push(PushKind::AngularImpulse, push.angular, None)?;
                body.check_push(PushKind::Impulse, push.linear, push.point)?;
            }
            Self::Force(push) => {
                body.check_push(PushKind::Torque, push.angular, None)?;
                body.check_push(PushKind::Force, push.linear, push.point)?;
            }
            // An offset or a pose that is refused is refused for the first body.
            Self::Translate(_) | Self::MoveAssembly(_) | Self::RespawnAssembly(_) => {}
            Self::Target(pose) => _ = body.check_target(*pose)?,
            Self::AddShape(spec) => {
                for shape in spec.shapes(geometries) {
                    _ = world.model.check_shape(shape, body_type)?;
                }
            }
            Self::Reshape(reshaping) => {
                let shape = first_shape(body.get(), place)?;
                reshaping.check(world, world.shape(shape)?.geometry())?;
            }
            Self::RemoveShape(index) => _ = shape_at(body.get(), *index, place)?,
        }
        Ok(())
    }

    fn apply(&self, world: &mut World, id: BodyId, geometries: &[GeometryId], place: &Place) -> Result<()> {
        let mut body = world.body_mut(id)?;
        match self {
            Self::Set(properties, qualities, group) => {
                properties.iter().try_for_each(|property| property.set(&mut body))?;
                let shapes = if qualities.is_empty() { Vec::new() } else { body.get().shapes().collect() };
                if let Some(name) = group {
                    let group = group_named(world, name)?;
                    world.body_mut(id)?.set_group(Some(group))?;
                }
                shapes.into_iter().try_for_each(|shape| {
                    let mut shape = world.shape_mut(shape)?;
                    shape.set_definition(Quality::apply_all(qualities, shape.get().definition()))
                })
            }
            Self::Impulse(Push { linear, angular, point }) => {
                body.apply_angular_impulse(*angular)?;
                if let Some(point) = point {
                    body.apply_impulse_at(*linear, *point)
                } else {
                    body.apply_impulse(*linear)
                }
            }
            Self::Force(Push { linear, angular, point }) => {
                body.apply_torque(*angular)?;
                if let Some(point) = point { body.apply_force_at(*linear, *point) } else { body.apply_force(*linear) }
            }
            Self::Translate(offset) => body.translate(*offset),
            Self::MoveAssembly(pose) => body.set_assembly_pose(*pose),
            Self::RespawnAssembly(pose) => body.respawn_assembly(*pose),
            Self::Target(pose) => body.set_target_pose(*pose),
            Self::AddShape(shape) => world.add_shapes(shape.shapes(geometries).map(|shape| (id, shape))).map(drop),
            Self::Reshape(reshaping) => {
                let shape = first_shape(body.get(), place)?;
                reshaping.apply(world, world.shape(shape)?.geometry())
            }
            Self::RemoveShape(index) => {
                let shape = shape_at(body.get(), *index, place)?;
                world.remove_shape(shape)
            }
        }
    }
}

fn first_shape(body: BodyRef<'_>, place: &Place) -> Result<ShapeId> {
    body.shapes().next().ok_or_else(|| place.fault("the body has no shapes"))
}

fn shape_at(body: BodyRef<'_>, index: u64, place: &Place) -> Result<ShapeId> {
    let count = body.shapes().len();
    let shape = body.shapes().nth(index as usize);
    shape.ok_or_else(|| place.fault(format!("index is {index}, but the body has {count} shapes")))
}
