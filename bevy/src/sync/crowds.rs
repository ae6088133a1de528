//! Making, changing and removing the members of a crowd.

use bevy::prelude::*;
use talus_physics::{Body, BodyId, Result, Shape};

use super::colliders::{ShapeSettings, has_collider_coming, replace_shapes};
use super::geometries::Key;
use super::settings::BodySettings;
use crate::hierarchy::{self, has, live};
use crate::talus_world::report;
use crate::{Collider, Crowd, RigidBody, TalusWorld};

pub struct CrowdLink {
    /// Some of these may have been removed.
    pub members: Vec<BodyId>,
    /// The number of members when those that had been removed were last taken out of the list.
    pruned_length: usize,
    settings: BodySettings,
    shape_settings: ShapeSettings,
    shapes: Vec<Shape>,
    key: Key,
}

impl CrowdLink {
    /// The scale of each member's collider and mesh.
    #[cfg(feature = "render")]
    pub fn scale(&self) -> Vec3 {
        self.shape_settings.transform.scale
    }
}

pub fn sync(ecs: &mut World, physics: &mut TalusWorld, entity: Entity, is_replaced: bool) {
    let is_crowd = live::<Crowd>(ecs, entity).is_some();
    if is_replaced || !is_crowd || !has::<Collider>(ecs, entity) {
        remove(physics, entity);
    }
    if !is_crowd {
        return;
    }
    if !has::<Collider>(ecs, entity) {
        if !has_collider_coming(ecs, entity) {
            report(ecs, entity, "Crowd", "it has no `Collider`, so its members wait for one");
        }
        return;
    }
    let settings = BodySettings::of(ecs, entity, ecs.get::<RigidBody>(entity).copied().unwrap_or_default());
    if let Err(error) = update_shapes(physics, entity, settings, ShapeSettings::of(ecs, entity, entity)) {
        report(ecs, entity, "Collider", error);
    }
    let TalusWorld { world, links } = physics;
    let Some(link) = links.crowds.get_mut(&entity) else { return };
    let old_settings = std::mem::replace(&mut link.settings, settings);
    send_settings(ecs, world, entity, &link.members, &old_settings, &settings);

    let Some(mut crowd) = ecs.get_mut::<Crowd>(entity) else { return };
    let newcomers = std::mem::take(&mut crowd.bypass_change_detection().newcomers);
    let global = hierarchy::global(ecs, entity);
    let bodies = newcomers.into_iter().map(|(pose, velocity)| {
        let body = Body::new(settings.body_type)
            .at(global.translation + global.rotation * Vec3::from(pose.translation))
            .rotation(global.rotation * pose.rotation)
            .velocity(velocity)
            .mirrored(false)
            .user_data(entity.to_bits());
        link.shapes.iter().fold(body, |body, &shape| body.with(shape))
    });
    let ids = match world.add_bodies(bodies) {
        Ok(ids) => ids,
        Err(error) => return report(ecs, entity, "Crowd", error),
    };
    send_settings(ecs, world, entity, &ids, &BodySettings::plain(settings.body_type, true), &settings);
    if link.members.len() > 2 * link.pruned_length {
        link.members.retain(|&id| world.contains_body(id));
        link.pruned_length = link.members.len();
    }
    link.members.extend(&ids);
    links.note_new_bodies(entity, ids);
}

fn send_settings(
    ecs: &World,
    world: &mut talus_physics::World,
    entity: Entity,
    members: &[BodyId],
    old: &BodySettings,
    new: &BodySettings,
) {
    if new == old {
        return;
    }
    // What one member refuses, all do.
    let mut refusals = Vec::new();
    for &id in members {
        if let Ok(mut body) = world.body_mut(id) {
            refusals = new.send(old, &mut body);
        }
    }
    for (component, error) in refusals {
        report(ecs, entity, component, error);
    }
}

/// Makes the crowd's link if it has none, and gives every member the crowd's shapes if those have changed.
fn update_shapes(
    physics: &mut TalusWorld,
    entity: Entity,
    settings: BodySettings,
    shape_settings: ShapeSettings,
) -> Result<()> {
    if physics.links.crowds.get(&entity).is_some_and(|link| link.shape_settings == shape_settings) {
        return Ok(());
    }
    let (key, shapes) = shape_settings.shapes(physics)?;
    for id in physics.members_of(entity).collect::<Vec<_>>() {
        let old_shapes: Vec<_> = physics.body(id)?.shapes().collect();
        replace_shapes(physics, id, &old_shapes, &shapes)?;
    }
    let links = &mut physics.links;
    links.geometries.retain(&key);
    let mut link = CrowdLink { members: Vec::new(), pruned_length: 0, settings, shape_settings, shapes, key };
    if let Some(old) = links.crowds.remove(&entity) {
        links.geometries.release(&old.key);
        link = CrowdLink { members: old.members, settings: old.settings, ..link };
    }
    links.crowds.insert(entity, link);
    Ok(())
}

fn remove(physics: &mut TalusWorld, entity: Entity) {
    let members: Vec<_> = physics.members_of(entity).collect();
    let Some(link) = physics.links.crowds.remove(&entity) else { return };
    if let Err(error) = physics.remove_bodies(&members) {
        error!("Talus cannot remove the crowd of entity {entity}: {error}");
    }
    physics.links.geometries.release(&link.key);
}
