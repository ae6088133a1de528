//! The entries of a script.

use glam::{DVec3, Vec3};

use super::bodies::{BodySpec, Property};
use super::node::{Map, Node, Place};
use super::settings;
use super::shapes::{Geometries, MATERIAL_KEYS, MaterialSpec, ShapeSpec};
use crate::{BodyId, GeometryId, Pose, Result, World, WorldConfig};

const ACTIONS: [&str; 11] = [
    "add",
    "remove",
    "set",
    "impulse",
    "force",
    "translate",
    "target",
    "add_shape",
    "remove_shape",
    "gravity",
    "world",
];

#[derive(Clone, Debug)]
pub struct Entry {
    pub step: u64,
    pub action: Action,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Action {
    Add(BodySpec),
    Remove(String),
    Edit(String, Edit),
    Configure(WorldConfig),
}

/// Something done to a body.
#[derive(Clone, Debug)]
pub enum Edit {
    Set(Vec<Property>, MaterialSpec),
    Impulse(Push),
    Force(Push),
    Translate(Vec3),
    Target(Pose),
    AddShape(ShapeSpec),
    RemoveShape(u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Push {
    linear: Vec3,
    angular: Vec3,
    point: Option<DVec3>,
}

impl Push {
    fn read(map: &Map<'_>) -> Result<Self> {
        let (linear, angular) = (map.read("linear", Node::vector)?, map.read("angular", Node::vector)?);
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

/// The entries in the order of their steps, and within a step as written.
pub fn read_script(
    script: Option<Node<'_>>,
    mut config: WorldConfig,
    geometries: &mut Geometries<'_>,
) -> Result<Vec<Entry>> {
    let dated = |node: &Node<'_>| {
        let step = node.map(&[&["step"][..], &ACTIONS].concat())?.require("step")?;
        step.integer().and_then(|number| if number > 0 { Ok(number) } else { Err(step.fault("steps count from 1")) })
    };
    let mut nodes = script.map_or(Ok(Vec::new()), |script| script.list(|node| Ok((dated(node)?, node.clone()))))?;
    nodes.sort_by_key(|(step, _)| *step);

    let mut entries = Vec::new();
    for (step, entry) in nodes {
        let (key, node) = entry.any_map()?.one_of(&ACTIONS)?;
        let action = match key {
            "add" => Action::Add(BodySpec::read(&node, geometries)?),
            "remove" => Action::Remove(node.text()?),
            "gravity" | "world" => {
                config =
                    if key == "world" { settings::config(&node, config)? } else { config.with_gravity(node.vector()?) };
                node.place.blame(config.validate())?;
                Action::Configure(config)
            }
            _ => {
                let edit = Edit::read(key, &node, geometries)?;
                Action::Edit(node.any_map()?.require("body")?.text()?, edit)
            }
        };
        entries.push(Entry { step, action, place: node.place });
    }
    Ok(entries)
}

impl Edit {
    fn read(key: &str, node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let push = || Push::read(&node.map(&["body", "linear", "angular", "point"])?);
        Ok(match key {
            "set" => {
                let map = node.map(&Property::keys_with(&[&["body"][..], &MATERIAL_KEYS].concat()))?;
                Self::Set(Property::read_all(&map)?, MaterialSpec::read(&map)?)
            }
            "impulse" => Self::Impulse(push()?),
            "force" => Self::Force(push()?),
            "translate" => Self::Translate(node.map(&["body", "by"])?.require("by")?.vector()?),
            "target" => {
                let map = node.map(&["body", "position", "rotation"])?;
                Self::Target(Pose::new(
                    map.require("position")?.point()?,
                    map.read("rotation", Node::rotation)?.unwrap_or_default(),
                ))
            }
            "add_shape" => {
                Self::AddShape(ShapeSpec::read(&node.map(&["body", "shape"])?.require("shape")?, geometries)?)
            }
            _ => Self::RemoveShape(node.map(&["body", "index"])?.require("index")?.integer()?),
        })
    }

    pub fn apply(&self, world: &mut World, id: BodyId, geometries: &[GeometryId], place: &Place) -> Result<()> {
        let mut body = world.body_mut(id)?;
        match self {
            Self::Set(properties, material) => {
                properties.iter().try_for_each(|property| property.set(&mut body))?;
                let shapes: Vec<_> = body.get().shapes().filter(|_| *material != MaterialSpec::default()).collect();
                shapes.into_iter().try_for_each(|shape| {
                    let mut shape = world.shape_mut(shape)?;
                    shape.set_definition(material.applied_to(shape.get().definition()))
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
            Self::Target(pose) => body.set_target_pose(*pose),
            Self::AddShape(shape) => world.add_shape(id, shape.shape(geometries)).map(drop),
            Self::RemoveShape(index) => {
                let count = body.get().shapes().len();
                let shape = body.get().shapes().nth(*index as usize);
                world.remove_shape(
                    shape.ok_or_else(|| place.fault(format!("index is {index}, but the body has {count} shapes")))?,
                )
            }
        }
    }
}
