//! Making, changing and removing the members of a crowd.

use bevy::prelude::*;
use talus_physics::{Body, BodyId, BodyMut, Error, Result, Shape};

use super::changes::Changes;
use super::colliders::{ShapeSettings, has_collider_coming, replace_shapes};
use super::geometries::Key;
use super::settings::BodySettings;
use super::watch_transforms;
use crate::hierarchy::{self, has};
use crate::talus_world::report;
use crate::{AngularVelocity, Collider, Crowd, LinearVelocity, RigidBody, TalusWorld};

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

pub fn sync(ecs: &mut World, physics: &mut TalusWorld, entity: Entity, changes: &Changes) {
    // A crowd on a disabled entity keeps its members, since they could not be made again.
    let is_crowd = has::<Crowd>(ecs, entity);
    if changes.replaced.contains(&entity) || !is_crowd || !has::<Collider>(ecs, entity) {
        remove(physics, entity);
    }
    if !is_crowd {
        return;
    }
    watch_transforms(ecs, entity, true);
    if !has::<Collider>(ecs, entity) {
        if !has_collider_coming(ecs, entity) {
            report(ecs, entity, "Crowd", "it has no `Collider`, so its members wait for one");
        }
        return;
    }
    let settings = BodySettings::of(ecs, entity, ecs.get::<RigidBody>(entity).copied().unwrap_or_default());
    if let Err(error) = update_shapes(physics, entity, settings, ShapeSettings::of(ecs, entity, entity, None)) {
        report(ecs, entity, "Collider", error);
    }
    let TalusWorld { world, links } = physics;
    let Some(link) = links.crowds.get_mut(&entity) else { return };
    let old_settings = std::mem::replace(&mut link.settings, settings);
    let restarts_lifetime = changes.renewed.contains(&entity);
    if settings != old_settings || restarts_lifetime {
        send_settings(ecs, world, entity, &link.members, |body| settings.send(&old_settings, restarts_lifetime, body));
    }

    let Some(mut crowd) = ecs.get_mut::<Crowd>(entity) else { return };
    let newcomers = std::mem::take(&mut crowd.bypass_change_detection().newcomers);
    let global = hierarchy::global(ecs, entity);
    let linear = ecs.get::<LinearVelocity>(entity).map_or(Vec3::ZERO, |velocity| velocity.0);
    let angular = ecs.get::<AngularVelocity>(entity).map_or(Vec3::ZERO, |velocity| velocity.0);
    let (mut ids, mut refusals) = (Vec::new(), Vec::new());
    for (pose, velocity) in newcomers {
        let body = Body::new(settings.body_type)
            .at(global.translation + global.rotation * Vec3::from(pose.translation))
            .rotation(global.rotation * pose.rotation)
            .velocity(linear + velocity)
            .angular_velocity(angular)
            .mirrored(false)
            .user_data(entity.to_bits());
        match world.add_body(link.shapes.iter().copied().fold(body, Body::with)) {
            Ok(id) => ids.push(id),
            Err(error) => refusals.push(error),
        }
    }
    if let Some(first) = refusals.first() {
        report(ecs, entity, "Crowd", format_args!("{first}; {} of its members are left out", refusals.len()));
    }
    let plain = BodySettings::plain(settings.body_type, true);
    send_settings(ecs, world, entity, &ids, |body| settings.send(&plain, false, body));
    if link.members.len() > 2 * link.pruned_length {
        link.members.retain(|&id| world.contains_body(id));
        link.pruned_length = link.members.len();
    }
    link.members.extend(&ids);
    links.note_slots(entity, ids);
}

fn send_settings(
    ecs: &World,
    world: &mut talus_physics::World,
    entity: Entity,
    members: &[BodyId],
    send: impl Fn(&mut BodyMut<'_>) -> Vec<(&'static str, Error)>,
) {
    // What one member refuses, all do.
    let mut refusals = Vec::new();
    for &id in members {
        if let Ok(mut body) = world.body_mut(id) {
            refusals = send(&mut body);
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
    if let Err(error) = physics.world.remove_bodies(&members) {
        error!("Talus cannot remove the crowd of entity {entity}: {error}");
    }
    physics.links.geometries.release(&link.key);
}
