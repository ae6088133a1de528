//! A scene under way in a world.

use std::collections::{BTreeMap, VecDeque};

use super::Scene;
use super::actions::{Action, Entry};
use super::bodies::BodySpec;
use super::names::Names;
use crate::{BodyId, GeometryId, Result, World};

/// The part of a scene that is still to come, and the names of its bodies. From [`Scene::build`].
#[derive(Debug)]
pub struct Script {
    geometries: Vec<GeometryId>,
    names: Names<BodyId>,
    entries: VecDeque<Entry>,
}

impl Script {
    pub(super) fn start(scene: &Scene, world: &mut World) -> Result<Self> {
        rehearse(scene, world)?;
        let mut script =
            Self { geometries: Vec::new(), names: Names(BTreeMap::new()), entries: scene.entries.clone().into() };
        let mut bodies = Vec::new();
        if let Err(error) = script.populate(scene, world, &mut bodies) {
            world.remove_bodies(&bodies)?;
            script.geometries.into_iter().try_for_each(|id| world.remove_geometry(id))?;
            return Err(error);
        }
        Ok(script)
    }

    fn populate(&mut self, scene: &Scene, world: &mut World, bodies: &mut Vec<BodyId>) -> Result<()> {
        for spec in &scene.geometries {
            self.geometries.push(spec.place.blame(world.add_geometry(spec.geometry.clone()))?);
        }
        scene.bodies.iter().try_for_each(|spec| self.add(spec, world).map(|ids| bodies.extend(ids)))
    }

    fn add(&mut self, spec: &BodySpec, world: &mut World) -> Result<Vec<BodyId>> {
        let ids = spec.add_to(world, &self.geometries)?;
        self.names.insert(spec.names().zip(ids.iter().copied()), &spec.place)?;
        Ok(ids)
    }

    /// Carries out the entries up to and including those of `step`. Call it before that step is recorded.
    pub fn play(&mut self, world: &mut World, step: u64) -> Result<()> {
        while self.entries.front().is_some_and(|entry| entry.step <= step)
            && let Some(entry) = self.entries.pop_front()
        {
            entry.place.blame(self.carry_out(&entry, world))?;
        }
        Ok(())
    }

    fn carry_out(&mut self, Entry { action, place, .. }: &Entry, world: &mut World) -> Result<()> {
        match action {
            Action::Add(spec) => self.add(spec, world).map(drop),
            Action::Remove(name) => world.remove_bodies(&self.names.remove(name, place)?),
            Action::Edit(name, edit) => self
                .names
                .find(name, place)?
                .into_iter()
                .try_for_each(|(_, id)| edit.apply(world, id, &self.geometries, place)),
            Action::Configure(config) => {
                let mut config = *config;
                config.minimal_capacity = world.config().minimal_capacity;
                world.set_config(config)
            }
        }
    }

    /// The body that has this name now. The copies of a grid are `name[0]`, `name[1]` and so on.
    pub fn body(&self, name: &str) -> Option<BodyId> {
        self.names.0.get(name).copied()
    }

    /// Every named body, in the order of the names.
    pub fn named_bodies(&self) -> impl Iterator<Item = (&str, BodyId)> {
        self.names.0.iter().map(|(name, &id)| (name.as_str(), id))
    }
}

/// Finds what is too large or wrongly named, before any memory is taken or any step is run.
fn rehearse(scene: &Scene, world: &World) -> Result<()> {
    let mut planned = [0; 2];
    scene.bodies.iter().try_for_each(|spec| spec.check_room(world, &mut planned))?;
    let mut names = Names(BTreeMap::new());
    let insert =
        |names: &mut Names<()>, spec: &BodySpec| names.insert(spec.names().map(|name| (name, ())), &spec.place);
    scene.bodies.iter().try_for_each(|spec| insert(&mut names, spec))?;
    for Entry { action, place, .. } in &scene.entries {
        match action {
            Action::Add(spec) => spec.check_room(world, &mut [0; 2]).and_then(|()| insert(&mut names, spec))?,
            Action::Remove(name) => drop(names.remove(name, place)?),
            Action::Edit(name, _) => drop(names.find(name, place)?),
            Action::Configure(_) => {}
        }
    }
    Ok(())
}
