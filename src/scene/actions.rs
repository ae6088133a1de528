//! The entries of a script.

use glam::DVec3;

use super::assemblies::{AssemblySpec, CONTROLS, Control};
use super::bodies::BodySpec;
use super::edits::{BodyEdit, EDITS};
use super::joints::{JointProperty, JointSpec};
use super::node::{Location, Map, Node};
use super::particles::{ParticleChange, ParticleSpec};
use super::queries::{QUERIES, Query};
use super::shapes::Geometries;
use super::{fields, settings};
use crate::base::check;
use crate::base::error::Result;
use crate::model::config::WorldConfig;
use crate::model::{Explosion, Field};

/// The keys of the actions that are not in `EDITS`, `CONTROLS` or `QUERIES`.
const OTHER_ACTIONS: &[&str] = &[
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
    "detonate",
    "save_starts",
    "reset",
];

/// The lists that a scene starts with, in the order in which they are built. Each has the key under which
/// `Action::read` reads its items.
const START_LISTS: [(&str, &str); 7] = [
    ("groups", "define_group"),
    ("bodies", "add"),
    ("assemblies", "assemble"),
    ("joints", "joint"),
    ("particles", "particles"),
    ("ignore", "ignore"),
    ("fields", "field"),
];

/// An action, and the step that it is carried out before.
#[derive(Clone, Debug)]
pub struct ScriptEntry {
    pub step: u64,
    /// The one world of a batch that the entry is for. Without one the entry is for all.
    pub only: Option<u32>,
    pub action: Action,
    pub location: Location,
}

impl ScriptEntry {
    /// Whether this world of a batch carries the entry out.
    pub fn is_for(&self, world: u32) -> bool {
        // An entry that acts on the whole batch, or that asks a question, is carried out once, by world 0.
        let is_shared = matches!(self.action, Action::Configure(_) | Action::SaveStarts | Action::Query(_));
        match self.only {
            Some(only) => only == world,
            None => world == 0 || !is_shared,
        }
    }
}

/// What an entry does. A string is the name of the body, joint, group or other thing that it acts on.
#[derive(Clone, Debug)]
pub enum Action {
    Add(BodySpec),
    Remove(String),
    Edit(String, BodyEdit),
    Configure(WorldConfig),
    Query(Query),
    Ignore {
        bodies: [String; 2],
        is_ignored: bool,
    },
    Group(String, GroupChange),
    /// Adds a field, or replaces the one of that name.
    Field(Option<String>, Field),
    RemoveField(String),
    Explode {
        center: DVec3,
        radius: f32,
        impulse: f32,
    },
    Detonate(Explosion),
    AddJoint(Box<JointSpec>),
    SetJoint(String, Vec<JointProperty>),
    RemoveJoint(String),
    Assemble(Box<AssemblySpec>),
    Control(String, Control),
    AddParticles(Box<ParticleSpec>),
    SetParticles(String, ParticleChange),
    /// Sets the gravity of one world of a batch.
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

/// Reads what a scene starts with, as the entries of step 0.
pub fn read_start(root: &Map<'_>, geometries: &mut Geometries<'_>) -> Result<Vec<ScriptEntry>> {
    let mut entries = Vec::new();
    for (list_key, action_key) in START_LISTS {
        entries.extend(root.list(list_key, |node| {
            let action = Action::read(action_key, node, geometries)?;
            Ok(ScriptEntry { step: 0, only: None, action, location: node.location.clone() })
        })?);
    }
    Ok(entries)
}

/// Reads the script's entries, in the order of their steps and within a step as written. `config` has the settings that
/// the scene starts with, which entries may change.
pub fn read_script<'a>(
    script: Option<Node<'a>>,
    mut config: WorldConfig,
    geometries: &mut Geometries<'_>,
) -> Result<Vec<ScriptEntry>> {
    let actions = [OTHER_ACTIONS, &EDITS, &CONTROLS, &QUERIES].concat();
    let with_step = |node: &Node<'a>| {
        let step_node = node.map(&[&["step", "only"][..], &actions].concat())?.require("step")?;
        match step_node.integer()? {
            0 => Err(step_node.error("steps count from 1")),
            step => Ok((step, node.clone())),
        }
    };
    let Some(script) = script else { return Ok(Vec::new()) };
    let mut nodes = script.list(with_step)?;
    nodes.sort_by_key(|(step, _)| *step);

    let mut entries = Vec::new();
    for (step, entry) in nodes {
        let (key, node) = entry.any_map()?.one_of(&actions)?;
        let only = entry.any_map()?.read("only", |only| {
            only.location.annotate(check::within("the world index", only.integer32()?, 0..=config.worlds - 1))
        })?;
        let action = match key {
            "world" | "save_starts" if only.is_some() => {
                return Err(node.error("this is for all the worlds, and cannot go with `only`"));
            }
            "gravity" if only.is_some() => Action::Gravity(node.vector()?),
            "save_starts" | "reset" if !node.flag()? => continue,
            "save_starts" => Action::SaveStarts,
            "reset" => Action::Reset,
            "gravity" | "world" => {
                config =
                    if key == "world" { settings::config(&node, config)? } else { config.with_gravity(node.vector()?) };
                node.location.annotate(config.validate())?;
                Action::Configure(config)
            }
            _ => Action::read(key, &node, geometries)?,
        };
        entries.push(ScriptEntry { step, only, action, location: node.location });
    }
    Ok(entries)
}

impl Action {
    fn read(key: &str, node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        Ok(match key {
            "add" => Self::Add(BodySpec::read(node, geometries)?),
            "remove" => Self::Remove(node.text()?),
            "joint" => Self::AddJoint(Box::new(JointSpec::read(node)?)),
            "set_joint" => {
                let (properties, map) = JointProperty::read_all(node, &["name"])?;
                Self::SetJoint(map.require("name")?.text()?, properties)
            }
            "remove_joint" => Self::RemoveJoint(node.text()?),
            "ignore" | "unignore" => Self::Ignore { bodies: node.array(Node::text)?, is_ignored: key == "ignore" },
            "define_group" => {
                let map = node.map(&["name", "collide"])?;
                let name = map.require("name")?.text()?;
                let collides = map.read("collide", Node::flag)?.unwrap_or(true);
                Self::Group(name, GroupChange::Define { collides })
            }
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
                Self::Explode {
                    center: map.require("position")?.point()?,
                    radius: map.require("radius")?.float()?,
                    impulse: map.require("impulse")?.float()?,
                }
            }
            "detonate" => Self::Detonate(fields::explosion(node)?),
            "particles" => Self::AddParticles(Box::new(ParticleSpec::read(node, geometries.folder)?)),
            "set_particles" => ParticleChange::read(node).map(|(name, change)| Self::SetParticles(name, change))?,
            "assemble" => Self::Assemble(Box::new(AssemblySpec::read(node)?)),
            _ if CONTROLS.contains(&key) => {
                Control::read(key, node).map(|(name, control)| Self::Control(name, control))?
            }
            _ if QUERIES.contains(&key) => Self::Query(Query::read(key, node, geometries)?),
            _ => {
                let edit = BodyEdit::read(key, node, geometries)?;
                Self::Edit(node.any_map()?.require("body")?.text()?, edit)
            }
        })
    }
}
