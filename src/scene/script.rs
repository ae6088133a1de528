//! A scene under way in a world.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::actions::{Action, GroupChange, ScriptEntry};
use super::assemblies::Actors;
use super::bodies::{BodySpec, PlannedCounts, group_named};
use super::joints::JointProperty;
use super::names::Names;
use super::node::Location;
use super::particles::{ParticleGroup, ParticleSets};
use super::{Answer, Scene};
use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, FieldId, GeometryId, JointId};
use crate::model::JointKind;
use crate::model::config::WorldConfig;
use crate::world::World;

/// The part of a scene that is still to come, and the names of its bodies. From [`Scene::build`].
#[derive(Debug)]
pub struct Script {
    /// The id of each of the scene's geometries.
    geometries: Vec<GeometryId>,
    names: Names<BodyId>,
    joints: Names<JointId>,
    actors: Actors,
    sets: ParticleSets,
    fields: HashMap<String, FieldId>,
    /// The entries that have not been carried out yet.
    entries: VecDeque<ScriptEntry>,
    /// The world of a batch that this script plays in.
    world: u32,
    /// The scripts of worlds 1 and up. Only the script of world 0 has any.
    copies: Vec<Script>,
}

impl Script {
    pub(super) fn start(scene: &Scene, world: &mut World) -> Result<Self> {
        check_room(scene, world)?;
        check_names(scene)?;
        let mut script = Self::in_world(0, scene, Vec::new());
        world.all_or_nothing(|world| script.populate(scene, world))?;
        Ok(script)
    }

    fn in_world(world: u32, scene: &Scene, geometries: Vec<GeometryId>) -> Self {
        Self {
            geometries,
            names: Names::of("body"),
            joints: Names::of("joint"),
            actors: Actors::default(),
            sets: ParticleSets::default(),
            fields: HashMap::new(),
            entries: scene.entries.iter().filter(|entry| entry.is_for(world)).cloned().collect(),
            world,
            copies: Vec::new(),
        }
    }

    fn populate(&mut self, scene: &Scene, world: &mut World) -> Result<()> {
        for spec in &scene.geometries {
            let added = match &spec.fracture {
                Some(fracture) => world.add_fracture(fracture.clone()),
                None => world.add_geometry(spec.geometry.clone()),
            };
            self.geometries.push(spec.location.annotate(added)?);
        }
        self.copies =
            (1..scene.config.worlds).map(|index| Self::in_world(index, scene, self.geometries.clone())).collect();
        // What the scene starts with is its script's step 0.
        self.play(world, 0)?;
        Ok(())
    }

    /// Carries out the entries up to and including those of `step`, and returns the answers to its
    /// queries. Call it before that step is recorded. It waits for the GPU only to answer a query on the host, or to
    /// move a character.
    ///
    /// # Errors
    /// If the world refuses an entry. That entry has changed nothing, and the next call goes on after it.
    pub fn play(&mut self, world: &mut World, step: u64) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        world.within(self.world, |world| {
            while let Some(entry) = self.entries.pop_front_if(|entry| entry.step <= step) {
                answers.extend(entry.location.annotate(self.carry_out(&entry, world))?);
            }
            if step > 0 { self.actors.step_characters(world) } else { Ok(()) }
        })?;
        for copy in &mut self.copies {
            answers.extend(copy.play(world, step)?);
        }
        Ok(answers)
    }

    /// The script of the world that a slot is in.
    fn of_slot(&self, slot: u32) -> &Self {
        let world_count = self.copies.len() + 1;
        match slot as usize % world_count {
            0 => self,
            world => &self.copies[world - 1],
        }
    }

    fn carry_out(
        &mut self,
        ScriptEntry { action, location, .. }: &ScriptEntry,
        world: &mut World,
    ) -> Result<Option<Answer>> {
        match action {
            Action::Query(query) => return query.ask(world, &self.names, &self.geometries, location).map(Some),
            Action::Add(spec) => self.add(spec, world)?,
            Action::Remove(name) => {
                let bodies = self.names.living(name, world, location)?;
                self.names.remove(name, location)?;
                // The names of a whole's pieces go with its own.
                if bodies.iter().any(|body| world.model.is_whole(body.index())) {
                    _ = self.names.remove(name, location);
                }
                world.remove_bodies(&bodies)?;
            }
            Action::Edit(name, edit) => {
                let bodies = self.names.living(name, world, location)?;
                edit.apply_to_all(world, &bodies, &self.geometries, location)?;
            }
            Action::Ignore { bodies: [a, b], is_ignored } => {
                let firsts = self.names.living(a, world, location)?;
                let seconds = self.names.living(b, world, location)?;
                if let Some(&body) = firsts.iter().find(|body| seconds.contains(body)) {
                    return Err(check::invalid("the second body", body, "another than the first"));
                }
                for &first in &firsts {
                    for &second in &seconds {
                        world.set_pair_ignored(first, second, *is_ignored)?;
                    }
                }
            }
            Action::AddJoint(spec) => {
                let joint =
                    spec.joint(|name| self.names.get(name, location), |name| self.joints.get(name, location))?;
                self.joints.check_free(spec.name.clone(), location)?;
                let id = world.add_joint(joint)?;
                if let Some(name) = &spec.name {
                    self.joints.insert([(name.clone(), id)], location)?;
                }
            }
            // A joint that has broken, or gone with its body, keeps its name, and entries for it do nothing.
            Action::SetJoint(name, properties) => {
                let mut definitions = Vec::new();
                for (_, id) in self.joints.find(name, location)? {
                    if let Ok(joint) = world.joint_mut(id) {
                        definitions.push((id, JointProperty::apply_all(properties, joint.get().definition())));
                    }
                }
                world.set_joint_definitions(&definitions)?;
            }
            Action::RemoveJoint(name) => {
                for id in self.joints.remove(name, location)? {
                    _ = world.remove_joint(id);
                }
            }
            Action::Assemble(spec) => self.actors.build(spec, world, &mut self.names, &mut self.joints, location)?,
            Action::Control(name, control) => self.actors.control(name, control, world, location)?,
            Action::AddParticles(spec) => self.sets.add(spec, world, &self.names, location)?,
            Action::SetParticles(name, change) => self.sets.change(name, change, world, location)?,
            Action::Group(name, change) => change_group(world, name, *change, location)?,
            Action::Field(name, field) => match name.as_ref().and_then(|name| self.fields.get(name)) {
                Some(&id) => world.set_field(id, *field)?,
                None => {
                    let id = world.add_field(*field)?;
                    if let Some(name) = name {
                        self.fields.insert(name.clone(), id);
                    }
                }
            },
            Action::RemoveField(name) => {
                let id =
                    self.fields.remove(name).ok_or_else(|| location.error(format!("no field is named `{name}`")))?;
                world.remove_field(id)?;
            }
            Action::Gravity(gravity) => world.set_gravity_in(self.world, Some(*gravity))?,
            Action::SaveStarts => world.save_starts(),
            Action::Reset => world.reset(&[self.world])?,
            Action::Explode { center, radius, impulse } => world.explode(*center, *radius, *impulse)?,
            Action::Detonate(explosion) => world.detonate(*explosion)?,
            Action::Configure(config) => {
                // The program that plays the scene keeps its own choice of sleep events, profile and capacity.
                let host = world.config();
                world.set_config(WorldConfig { sleep_events: host.sleep_events, ..config.hosted_as(host) })?;
            }
        }
        Ok(None)
    }

    fn add(&mut self, spec: &BodySpec, world: &mut World) -> Result<()> {
        self.names.check_free(spec.names(), &spec.location)?;
        let ids = spec.add_to(world, &self.geometries)?;
        self.names.insert(spec.names().zip(ids), &spec.location)
    }

    /// The body that has this name now, in the first world of a batch. The copies of a grid are `name[0]`, `name[1]`
    /// and so on.
    pub fn body(&self, name: &str) -> Option<BodyId> {
        self.names.by_name.get(name).copied()
    }

    /// The name that a body has, or had.
    pub fn name_of(&self, id: BodyId) -> Option<&str> {
        self.of_slot(id.index()).names.by_id.get(&id).map(String::as_str)
    }

    /// Every body that has a name, in the order of the names. One that went with its group, or that the
    /// GPU removed, keeps its name.
    pub fn named_bodies(&self) -> impl Iterator<Item = (&str, BodyId)> {
        self.names.by_name.iter().map(|(name, &id)| (name.as_str(), id))
    }

    /// The joint that has this name now.
    pub fn joint(&self, name: &str) -> Option<JointId> {
        self.joints.by_name.get(name).copied()
    }

    /// The name that a joint has, or had.
    pub fn name_of_joint(&self, id: JointId) -> Option<&str> {
        self.of_slot(id.index()).joints.by_id.get(&id).map(String::as_str)
    }

    /// Every entry of particles that has a name, in the order of the names.
    pub fn named_particles(&self) -> impl Iterator<Item = (&str, &ParticleGroup)> {
        self.sets.named.iter().map(|(name, group)| (name.as_str(), group))
    }

    /// As [`named_bodies`](Self::named_bodies), for joints.
    pub fn named_joints(&self) -> impl Iterator<Item = (&str, JointId)> {
        self.joints.by_name.iter().map(|(name, &id)| (name.as_str(), id))
    }
}

fn change_group(world: &mut World, name: &str, change: GroupChange, location: &Location) -> Result<()> {
    let group = match change {
        GroupChange::Define { .. } => group_named(world, name)?,
        _ => world.group_named(name).ok_or_else(|| location.error(format!("no group is named `{name}`")))?,
    };
    match change {
        GroupChange::Define { collides } => world.set_group_collides(group, collides),
        GroupChange::Set { collides, is_enabled } => {
            if let Some(collides) = collides {
                world.set_group_collides(group, collides)?;
            }
            if let Some(is_enabled) = is_enabled {
                world.set_group_enabled(group, is_enabled)?;
            }
            Ok(())
        }
        GroupChange::Remove => world.remove_group(group),
    }
}

/// Refuses a scene with more bodies or shapes than the device can hold, before any memory is taken.
fn check_room(scene: &Scene, world: &World) -> Result<()> {
    let mut planned = PlannedCounts::default();
    for entry in &scene.entries {
        if let Action::Add(spec) = &entry.action {
            // Bodies that a script adds may follow others that it removes, so each entry counts alone.
            if entry.step > 0 {
                planned = PlannedCounts::default();
            }
            spec.check_room(world, &mut planned)?;
        }
    }
    Ok(())
}

/// Refuses a name that is taken or unknown at its step, before any step is run.
fn check_names(scene: &Scene) -> Result<()> {
    // The worlds of a batch that have no entries of their own are alike, so one of them stands for all.
    let singled_out: BTreeSet<u32> = scene.entries.iter().filter_map(|entry| entry.only).collect();
    let any_other = (0..scene.config.worlds).find(|world| !singled_out.contains(world));
    for world in singled_out.into_iter().chain(any_other) {
        check_names_in(scene.entries.iter().filter(|entry| entry.is_for(world)))?;
    }
    Ok(())
}

fn check_names_in<'a>(entries: impl Iterator<Item = &'a ScriptEntry>) -> Result<()> {
    let mut names = Names::of("body");
    let mut joints = Names::of("joint");
    let mut assemblies = HashSet::<&str>::new();
    let mut wholes = HashSet::<&str>::new();
    for ScriptEntry { action, location, .. } in entries {
        let (known, mentioned): (_, Vec<&String>) = match action {
            Action::Remove(name) | Action::Edit(name, _) | Action::Control(name, _) => (&names, vec![name]),
            Action::Ignore { bodies, .. } => (&names, bodies.iter().collect()),
            Action::Query(query) => (&names, query.excluded.iter().collect()),
            Action::AddJoint(spec) => {
                let known = if spec.kind == JointKind::Gear { &joints } else { &names };
                (known, spec.a.iter().chain([&spec.b]).collect())
            }
            Action::SetJoint(name, _) | Action::RemoveJoint(name) => (&joints, vec![name]),
            _ => (&names, Vec::new()),
        };
        // An assembly gives its own name, or names such as `rope[3]`, whose number is known only once it is built.
        let is_assembled = |name: &str| {
            assemblies.contains(name) || name.match_indices('[').any(|(end, _)| assemblies.contains(&name[..end]))
        };
        for name in mentioned {
            if !is_assembled(name) {
                known.find(name, location)?;
            }
        }
        match action {
            Action::Add(spec) => {
                names.insert(spec.names().map(|name| (name, ())), &spec.location)?;
                wholes.extend(spec.breakable_name());
            }
            Action::AddJoint(spec) => joints.insert(spec.name.clone().map(|name| (name, ())), location)?,
            Action::Remove(name) => {
                _ = names.remove(name, location);
                if wholes.remove(name.as_str()) {
                    _ = names.remove(name, location);
                }
            }
            Action::RemoveJoint(name) => _ = joints.remove(name, location),
            Action::Assemble(spec) => assemblies.extend(spec.name.as_deref()),
            _ => {}
        }
    }
    Ok(())
}
