//! A scene under way in a world.

use std::collections::{HashMap, HashSet, VecDeque};

use super::actions::{Action, Entry, GroupChange};
use super::assemblies::Actors;
use super::bodies::{BodySpec, group_named};
use super::joints::Setting;
use super::names::Names;
use super::node::Place;
use super::particles::{ParticleGroup, Sets};
use super::{Answer, Scene};
use crate::base::error::Result;
use crate::base::id::{BodyId, FieldId, GeometryId, JointId};
use crate::world::World;

/// The part of a scene that is still to come, and the names of its bodies. From [`Scene::build`].
#[derive(Debug)]
pub struct Script {
    geometries: Vec<GeometryId>,
    names: Names<BodyId>,
    joints: Names<JointId>,
    actors: Actors,
    sets: Sets,
    fields: HashMap<String, FieldId>,
    entries: VecDeque<Entry>,
    /// In a batch: its world, and for the first the scripts of the others.
    world: u32,
    copies: Vec<Script>,
}

impl Script {
    pub(super) fn start(scene: &Scene, world: &mut World) -> Result<Self> {
        rehearse(scene, world)?;
        let mut script = Self::in_world(0, scene, Vec::new());
        world.all_or_nothing(|world| script.populate(scene, world))?;
        Ok(script)
    }

    fn in_world(world: u32, scene: &Scene, geometries: Vec<GeometryId>) -> Self {
        let is_shared =
            |entry: &Entry| matches!(entry.action, Action::Configure(_) | Action::SaveStarts | Action::Ask(_));
        let is_own = |entry: &&Entry| entry.only.map_or(world == 0 || !is_shared(entry), |only| only == world);
        Self {
            geometries,
            names: Names::of("body"),
            joints: Names::of("joint"),
            actors: Actors::default(),
            sets: Sets::default(),
            fields: HashMap::new(),
            entries: scene.entries.iter().filter(is_own).cloned().collect(),
            world,
            copies: Vec::new(),
        }
    }

    fn populate(&mut self, scene: &Scene, world: &mut World) -> Result<()> {
        for spec in &scene.geometries {
            self.geometries.push(spec.place.blame(world.add_geometry(spec.geometry.clone()))?);
        }
        self.copies =
            (1..scene.config.worlds).map(|index| Self::in_world(index, scene, self.geometries.clone())).collect();
        // What the scene starts with is its script's step 0.
        self.play(world, 0).map(drop)
    }

    /// Carries out the entries up to and including those of `step`, and returns the answers to its
    /// queries. Call it before that step is recorded. It waits for the GPU only to answer a query on the host, or to move a character.
    ///
    /// # Errors
    /// If the world refuses an entry. That entry has changed nothing, and the next call goes on after it.
    pub fn play(&mut self, world: &mut World, step: u64) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        world.within(self.world, |world| {
            while let Some(entry) = self.entries.pop_front_if(|entry| entry.step <= step) {
                answers.extend(entry.place.blame(self.carry_out(&entry, world))?);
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
        (slot as usize % (self.copies.len() + 1)).checked_sub(1).map_or(self, |copy| &self.copies[copy])
    }

    fn carry_out(&mut self, Entry { action, place, .. }: &Entry, world: &mut World) -> Result<Option<Answer>> {
        match action {
            Action::Ask(query) => return query.ask(world, &self.names, &self.geometries, place).map(Some),
            Action::Add(spec) => self.add(spec, world)?,
            Action::Remove(name) => {
                let bodies = self.names.living(name, world, place)?;
                self.names.remove(name, place)?;
                world.remove_bodies(&bodies)?;
            }
            Action::Edit(name, edit) => {
                let bodies = self.names.living(name, world, place)?;
                edit.apply_to_all(world, &bodies, &self.geometries, place)?;
            }
            Action::Ignore([a, b], is_ignored) => {
                let (firsts, seconds) = (self.names.living(a, world, place)?, self.names.living(b, world, place)?);
                if let Some(&body) = firsts.iter().find(|body| seconds.contains(body)) {
                    return Err(crate::base::check::invalid("the second body", body, "another than the first"));
                }
                let mut pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b)));
                pairs.try_for_each(|(a, b)| world.set_pair_ignored(a, b, *is_ignored))?;
            }
            Action::Join(spec) => {
                let joint = spec.joint(|name| self.names.get(name, place), |name| self.joints.get(name, place))?;
                self.joints.check_free(spec.name.clone(), place)?;
                let id = world.add_joint(joint)?;
                self.joints.insert(spec.name.clone().map(|name| (name, id)), place)?;
            }
            // One that has broken, or gone with its body, keeps its name and takes no notice.
            Action::SetJoint(name, settings) => {
                let mut definitions = Vec::new();
                for (_, id) in self.joints.find(name, place)? {
                    if let Ok(joint) = world.joint_mut(id) {
                        definitions.push((id, Setting::apply_all(settings, joint.get().definition())));
                    }
                }
                world.set_joint_definitions(&definitions)?;
            }
            Action::RemoveJoint(name) => {
                self.joints.remove(name, place)?.into_iter().for_each(|id| _ = world.remove_joint(id))
            }
            Action::Assemble(spec) => self.actors.build(spec, world, (&mut self.names, &mut self.joints), place)?,
            Action::Control(name, control) => self.actors.control(name, control, world, place)?,
            Action::Pour(spec) => self.sets.add(spec, world, &self.names, place)?,
            Action::Steer(name, steering) => self.sets.steer(name, steering, world, place)?,
            Action::Group(name, change) => change_group(world, name, *change, place)?,
            Action::Field(name, field) => match name.as_ref().and_then(|name| self.fields.get(name)) {
                Some(&id) => world.set_field(id, *field)?,
                None => {
                    let id = world.add_field(*field)?;
                    self.fields.extend(name.clone().map(|name| (name, id)));
                }
            },
            Action::RemoveField(name) => {
                world.remove_field(
                    self.fields.remove(name).ok_or_else(|| place.fault(format!("no field is named `{name}`")))?,
                )?;
            }
            Action::Gravity(gravity) => world.set_gravity_in(self.world, Some(*gravity))?,
            Action::SaveStarts => world.save_starts(),
            Action::Reset => world.reset(&[self.world])?,
            Action::Explode(center, radius, impulse) => world.explode(*center, *radius, *impulse)?,
            Action::Configure(config) => {
                // These are the player's to choose, and no scene's.
                let host = world.config();
                world.set_config(crate::model::config::WorldConfig {
                    sleep_events: host.sleep_events,
                    ..config.hosted_as(host)
                })?;
            }
        }
        Ok(None)
    }

    fn add(&mut self, spec: &BodySpec, world: &mut World) -> Result<()> {
        self.names.check_free(spec.names(), &spec.place)?;
        let ids = spec.add_to(world, &self.geometries)?;
        self.names.insert(spec.names().zip(ids), &spec.place)
    }

    /// The body that has this name now, in the first world of a batch. The copies of a grid are `name[0]`, `name[1]` and so on.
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

fn change_group(world: &mut World, name: &str, change: GroupChange, place: &Place) -> Result<()> {
    let group = match change {
        GroupChange::Define { .. } => group_named(world, name)?,
        _ => world.group_named(name).ok_or_else(|| place.fault(format!("no group is named `{name}`")))?,
    };
    match change {
        GroupChange::Define { collides } => world.set_group_collides(group, collides),
        GroupChange::Set { collides, is_enabled } => {
            collides.into_iter().try_for_each(|collides| world.set_group_collides(group, collides))?;
            is_enabled.into_iter().try_for_each(|is_enabled| world.set_group_enabled(group, is_enabled))
        }
        GroupChange::Remove => world.remove_group(group),
    }
}

/// Finds what is too large or wrongly named, before any memory is taken or any step is run.
fn rehearse(scene: &Scene, world: &World) -> Result<()> {
    let mut planned = [0; 2];
    for entry in &scene.entries {
        if let Action::Add(spec) = &entry.action {
            // Bodies that a script adds may follow others that it removes, so each lot counts alone.
            if entry.step > 0 {
                planned = [0; 2];
            }
            spec.check_room(world, &mut planned)?;
        }
    }
    let (mut names, mut joints) = (Names::of("body"), Names::of("joint"));
    let mut assemblies = HashSet::<&str>::new();
    for Entry { action, place, .. } in &scene.entries {
        let (known, mentioned): (_, Vec<&String>) = match action {
            Action::Remove(name) | Action::Edit(name, _) | Action::Control(name, _) => (&names, vec![name]),
            Action::Ignore(pair, _) => (&names, pair.iter().collect()),
            Action::Ask(query) => (&names, query.excluded.iter().collect()),
            Action::Join(spec) => {
                let known = if spec.kind == crate::model::JointKind::Gear { &joints } else { &names };
                (known, spec.ends.0.iter().chain([&spec.ends.1]).collect())
            }
            Action::SetJoint(name, _) | Action::RemoveJoint(name) => (&joints, vec![name]),
            _ => (&names, Vec::new()),
        };
        // An assembly gives its own name, or names such as `rope[3]`, whose number is known only once it is built.
        let is_assembled = |name: &str| {
            assemblies.contains(name) || name.match_indices('[').any(|(end, _)| assemblies.contains(&name[..end]))
        };
        mentioned
            .into_iter()
            .filter(|name| !is_assembled(name))
            .try_for_each(|name| known.find(name, place).map(drop))?;
        match action {
            Action::Add(spec) => names.insert(spec.names().map(|name| (name, ())), &spec.place)?,
            Action::Join(spec) => joints.insert(spec.name.clone().map(|name| (name, ())), place)?,
            Action::Remove(name) => _ = names.remove(name, place),
            Action::RemoveJoint(name) => _ = joints.remove(name, place),
            Action::Assemble(spec) => _ = assemblies.insert(spec.name.as_str()),
            _ => {}
        }
    }
    Ok(())
}
