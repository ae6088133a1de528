//! Making, changing and removing the body of an entity.

use bevy::prelude::*;
use talus_physics::{Body, BodyId, BodyType, Pose, Result};

use super::changes::Changes;
use super::colliders::{ShapeSettings, has_collider_coming};
use super::settings::BodySettings;
use super::velocity::TrackedVelocity;
use super::{joints, watch_transforms};
use crate::components::*;
use crate::hierarchy::{self, has, live};
use crate::talus_world::report;
use crate::{Character, TalusWorld};

pub struct BodyLink {
    pub id: BodyId,
    pub settings: BodySettings,
    /// The `Transform` that the plugin last read or wrote.
    pub transform: Transform,
    /// The body's pose that this `Transform` stands for, if that is known.
    pub written_pose: Option<Pose>,
    /// The tick in which the app last set each coordinate of the position.
    pub position_ticks: [u64; 3],
    /// The tick in which it last set the rotation.
    pub rotation_tick: u64,
    /// The linear and the angular velocity.
    pub velocities: [TrackedVelocity; 2],
    /// Whether the body has had neither its `Transform` nor its velocities looked at since it was made.
    pub is_new: bool,
    /// How the body was cut, if it is breakable.
    pub breakable: Option<Breakable>,
}

/// The kind of body that an entity is to have. A collider that belongs to no body has a static one of its own.
fn wanted_body(ecs: &World, entity: Entity) -> Option<RigidBody> {
    if has::<Crowd>(ecs, entity) || has::<Character>(ecs, entity) {
        return None;
    }
    let is_lone_collider = || live::<Collider>(ecs, entity).is_some() && hierarchy::body_above(ecs, entity).is_none();
    live::<RigidBody>(ecs, entity).copied().or_else(|| is_lone_collider().then_some(RigidBody::Static))
}

/// Makes or removes an entity's body, and returns whether it has made one.
pub fn sync(ecs: &mut World, physics: &mut TalusWorld, entity: Entity, changes: &Changes) -> bool {
    let Some(rigid_body) = wanted_body(ecs, entity) else {
        remove(physics, entity);
        return false;
    };
    let settings = BodySettings::of(ecs, entity, rigid_body);
    watch_transforms(ecs, entity, !settings.is_gpu_only);
    let breakable = ecs.get::<Breakable>(entity).copied().filter(|_| has::<Collider>(ecs, entity));
    if has::<Breakable>(ecs, entity) && breakable.is_none() && !has_collider_coming(ecs, entity) {
        report(ecs, entity, "Breakable", "it has no `Collider` on its own entity, so it cannot break");
    }

    let is_new = match physics.links.bodies.get(&entity) {
        None => true,
        // A body that has been removed stays so. If the GPU has done that, its event is about to despawn the entity.
        Some(link) if !physics.contains_body(link.id) => changes.inserted_bodies.contains(&entity),
        Some(link) if link.breakable.is_some() == breakable.is_some() => false,
        Some(link) if link.settings.is_gpu_only => {
            report(ecs, entity, "Breakable", "a `GpuOnly` body cannot gain or lose it, since its pose is not known");
            false
        }
        Some(_) => true,
    };
    if is_new {
        remove(physics, entity);
        if let Err(error) = make(ecs, physics, entity, settings, breakable) {
            report(ecs, entity, if breakable.is_some() { "Breakable" } else { "Transform" }, error);
        }
    }
    // Only a body that is not dynamic can take a mesh, so it becomes that before its colliders change.
    if settings.body_type != BodyType::Dynamic {
        send_settings(ecs, physics, entity, changes);
    }
    is_new
}

/// Sends the settings of an entity's body that have changed.
pub fn send_settings(ecs: &World, physics: &mut TalusWorld, entity: Entity, changes: &Changes) {
    let (Some(link), Some(rigid_body)) = (physics.links.bodies.get_mut(&entity), wanted_body(ecs, entity)) else {
        return;
    };
    let Ok(mut body) = physics.world.body_mut(link.id) else { return };
    let settings = BodySettings::of(ecs, entity, rigid_body);
    for (component, error) in settings.send(&link.settings, changes.renewed.contains(&entity), &mut body) {
        report(ecs, entity, component, error);
    }
    link.settings = settings;
    link.settings.body_type = body.get().body_type();
    if !settings.is_gpu_only {
        physics.links.moving.insert(entity);
    }
}

/// Whether [`sync`] has left an entity's settings until its colliders have been sent.
pub fn waits_for_colliders(ecs: &World, entity: Entity) -> bool {
    wanted_body(ecs, entity) == Some(RigidBody::Dynamic)
}

fn make(
    ecs: &World,
    physics: &mut TalusWorld,
    entity: Entity,
    settings: BodySettings,
    breakable: Option<Breakable>,
) -> Result<()> {
    let global = hierarchy::global(ecs, entity);
    let mut body = Body::new(settings.body_type)
        .at(global.translation)
        .rotation(global.rotation)
        .mirrored(!settings.is_gpu_only)
        .user_data(entity.to_bits());
    // A breakable body has to be made with its shape.
    if let Some(Breakable { strength, .. }) = breakable {
        let (_, outline) = ShapeSettings::of(ecs, entity, entity, breakable).shapes(physics)?;
        body = outline.into_iter().fold(body, Body::with).breakable(talus_physics::Breakable::new(strength));
    }
    let TalusWorld { world, links } = physics;
    let id = world.add_body(body)?;
    let body = world.body(id)?;
    links.note_slots(entity, body.pieces().chain([id]));
    let link = BodyLink {
        id,
        settings: BodySettings::plain(settings.body_type, settings.is_gpu_only),
        transform: ecs.get::<Transform>(entity).copied().unwrap_or_default(),
        written_pose: if settings.is_gpu_only { None } else { body.pose().ok() },
        position_ticks: [0; 3],
        rotation_tick: 0,
        velocities: Default::default(),
        is_new: true,
        breakable,
    };
    links.bodies.insert(entity, link);
    Ok(())
}

fn remove(physics: &mut TalusWorld, entity: Entity) {
    let Some(link) = physics.links.bodies.remove(&entity) else { return };
    physics.links.moving.remove(&entity);
    joints::suspend_those_of(physics, link.id);
    // The GPU may have removed it already, as it does at the end of a lifetime.
    let _ = physics.world.remove_body(link.id);
}
