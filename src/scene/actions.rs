//! The entries of a script.

use glam::DVec3;

use super::assemblies::{AssemblySpec, CONTROLS, Control};
use super::bodies::BodySpec;
use super::edits::{EDITS, Edit};
use super::joints::{JointSpec, Setting};
use super::node::{Map, Node, Place};
use super::particles::{ParticleSpec, Steering};
use super::queries::{QUERIES, Query};
use super::shapes::Geometries;
use super::{fields, settings};
use crate::base::error::Result;
use crate::model::Field;
use crate::model::config::WorldConfig;

const OTHERS: &[&str] = &[
    "joint",
    "set_joint",
    "remove_joint",
    "assemble",
    "particles",
    "set_particles",
    "add",
    "remove",
    "gravity",
    "world",
    "ignore",
    "unignore",
    "group",
    "remove_group",
    "field",
    "remove_field",
    "explosion",
    "save_starts",
    "reset",
];

#[derive(Clone, Debug)]
pub struct Entry {
    pub step: u64,
    /// The one world of a batch that it is for.
    pub only: Option<u32>,
    pub action: Action,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Action {
    Add(BodySpec),
    Remove(String),
    Edit(String, Edit),
    Configure(WorldConfig),
    Ask(Query),
    Ignore([String; 2], bool),
    Group(String, GroupChange),
    /// Adds a field, or replaces the one of that name.
    Field(Option<String>, Field),
    RemoveField(String),
    Explode(DVec3, f32, f32),
    Join(Box<JointSpec>),
    SetJoint(String, Vec<Setting>),
    RemoveJoint(String),
    Assemble(Box<AssemblySpec>),
    Control(String, Control),
    Pour(Box<ParticleSpec>),
    Steer(String, Steering),
    /// Of one world.
    Gravity(glam::Vec3),
    SaveStarts,
    Reset,
}

#[derive(Clone, Copy, Debug)]
pub enum GroupChange {
    Define { collides: bool },
    Set { collides: Option<bool>, is_enabled: Option<bool> },
    Remove,
}

/// What a scene starts with, as the entries of step 0.
pub fn read_start(root: &Map<'_>, geometries: &mut Geometries<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for key in ["groups", "bodies", "assemblies", "joints", "particles", "ignore", "fields"] {
        entries.extend(root.list(key, |node| {
            let action = match key {
                "groups" => {
                    let map = node.map(&["name", "collide"])?;
                    Action::Group(
                        map.require("name")?.text()?,
                        GroupChange::Define { collides: map.read("collide", Node::flag)?.unwrap_or(true) },
                    )
                }
                "bodies" => Action::read("add", node, geometries)?,
                "assemblies" => Action::read("assemble", node, geometries)?,
                "joints" => Action::read("joint", node, geometries)?,
                "ignore" | "particles" => Action::read(key, node, geometries)?,
                _ => Action::read("field", node, geometries)?,
            };
            Ok(Entry { step: 0, only: None, action, place: node.place.clone() })
        })?);
    }
    Ok(entries)
}

/// The entries in the order of their steps, and within a step as written.
pub fn read_script(
    script: Option<Node<'_>>,
    mut config: WorldConfig,
    geometries: &mut Geometries<'_>,
) -> Result<Vec<Entry>> {
    let actions = [OTHERS, &EDITS, &CONTROLS, &QUERIES].concat();
    let dated = |node: &Node<'_>| {
        let step = node.map(&[&["step", "only"][..], &actions].concat())?.require("step")?;
        step.integer().and_then(|number| if number > 0 { Ok(number) } else { Err(step.fault("steps count from 1")) })
    };
    let mut nodes = script.map_or(Ok(Vec::new()), |script| script.list(|node| Ok((dated(node)?, node.clone()))))?;
    nodes.sort_by_key(|(step, _)| *step);

    let mut entries = Vec::new();
    for (step, entry) in nodes {
        let (key, node) = entry.any_map()?.one_of(&actions)?;
        let only = entry.any_map()?.read("only", |only| {
            only.place.blame(crate::base::check::within("the world index", only.bits()?, 0..=config.worlds - 1))
        })?;
        let action = match key {
            "world" | "save_starts" if only.is_some() => {
                return Err(node.fault("this is for all the worlds, and cannot go with `only`"));
            }
            "gravity" if only.is_some() => Action::Gravity(node.vector()?),
            "save_starts" | "reset" if !node.flag()? => continue,
            "save_starts" => Action::SaveStarts,
            "reset" => Action::Reset,
            "gravity" | "world" => {
                config =
                    if key == "world" { settings::config(&node, config)? } else { config.with_gravity(node.vector()?) };
                node.place.blame(config.validate())?;
                Action::Configure(config)
            }
            _ => Action::read(key, &node, geometries)?,
        };
        entries.push(Entry { step, only, action, place: node.place });
    }
    Ok(entries)
}

impl Action {
    fn read(key: &str, node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        Ok(match key {
            "add" => Self::Add(BodySpec::read(node, geometries)?),
            "remove" => Self::Remove(node.text()?),
            "joint" => Self::Join(Box::new(JointSpec::read(node)?)),
            "set_joint" => {
                let (settings, map) = Setting::read_all(node, &["name"])?;
                Self::SetJoint(map.require("name")?.text()?, settings)
            }
            "remove_joint" => Self::RemoveJoint(node.text()?),
            "ignore" | "unignore" => Self::Ignore(node.array(Node::text)?, key == "ignore"),
            "group" => {
                let map = node.map(&["name", "collide", "enabled"])?;
                let change = GroupChange::Set {
                    collides: map.read("collide", Node::flag)?,
                    is_enabled: map.read("enabled", Node::flag)?,
                };
                Self::Group(map.require("name")?.text()?, change)
            }
            "remove_group" => Self::Group(node.text()?, GroupChange::Remove),
            "field" => fields::read(node).map(|(name, field)| Self::Field(name, field))?,
            "remove_field" => Self::RemoveField(node.text()?),
            "explosion" => {
                let map = node.map(&["position", "radius", "impulse"])?;
                Self::Explode(
                    map.require("position")?.point()?,
                    map.require("radius")?.float()?,
                    map.require("impulse")?.float()?,
                )
            }
            "particles" => Self::Pour(Box::new(ParticleSpec::read(node, geometries.folder)?)),
            "set_particles" => Steering::read(node).map(|(name, steering)| Self::Steer(name, steering))?,
            "assemble" => Self::Assemble(Box::new(AssemblySpec::read(node)?)),
            _ if CONTROLS.contains(&key) => {
                Control::read(key, node).map(|(name, control)| Self::Control(name, control))?
            }
            _ if QUERIES.contains(&key) => Self::Ask(Query::read(key, node, geometries)?),
            _ => {
                let edit = Edit::read(key, node, geometries)?;
                Self::Edit(node.any_map()?.require("body")?.text()?, edit)
            }
        })
    }
}
