//! Making, changing, teleporting and removing the body of an entity.

use bevy::prelude::*;
use talus_physics::{Body, BodyId, Result};

use super::colliders::{ShapeSettings, has_collider_coming};
use super::geometries::Key;
use super::settings::BodySettings;
use super::velocity::TrackedVelocity;
use super::{Displacement, joints, watch_transforms};
use crate::components::*;
use crate::hierarchy::{self, has, live};
use crate::talus_world::report;
use crate::{Character, TalusWorld};

pub struct BodyLink {
    pub id: BodyId,
    pub settings: BodySettings,
    /// The `Transform` that the plugin last read or wrote.
    pub transform: Transform,
    /// The ticks in which the app last set the position and the rotation.
    pub teleport_ticks: [u64; 2],
    /// The linear and the angular velocity.
    pub velocities: [TrackedVelocity; 2],
    /// Whether the body has had neither its `Transform` nor its velocities looked at since it was made.
    pub is_new: bool,
    /// The geometry of a breakable body, whose shape is made with it.
    pub fracture: Option<Key>,
}

/// The kind of body that an entity is to have. A collider that belongs to no body has a static one of its own.
fn wanted_body(ecs: &World, entity: Entity) -> Option<RigidBody> {
    if has::<Crowd>(ecs, entity) || has::<Character>(ecs, entity) {
        return None;
    }
    let is_lone_collider = || live::<Collider>(ecs, entity).is_some() && hierarchy::body_above(ecs, entity).is_none();
    live::<RigidBody>(ecs, entity).copied().or_else(|| is_lone_collider().then_some(RigidBody::Static))
}

/// Returns whether it has made a body.
pub fn sync(ecs: &mut World, physics: &mut TalusWorld, entity: Entity) -> bool {
    let Some(rigid_body) = wanted_body(ecs, entity) else {
        remove(physics, entity);
        return false;
    };
    let settings = BodySettings::of(ecs, entity, rigid_body);
    watch_transforms(ecs, entity, !settings.is_gpu_only);

    let is_breakable = has::<Breakable>(ecs, entity) && has::<Collider>(ecs, entity);
    if has::<Breakable>(ecs, entity) && !is_breakable && !has_collider_coming(ecs, entity) {
        report(ecs, entity, "Breakable", "it has no `Collider` on its own entity, so it cannot break");
    }
    let link = physics.links.bodies.get(&entity);
    let is_new = link.is_none_or(|link| link.fracture.is_some() != is_breakable || !physics.contains_body(link.id));
    if is_new {
        remove(physics, entity);
        if let Err(error) = make(ecs, physics, entity, settings, is_breakable) {
            report(ecs, entity, if is_breakable { "Breakable" } else { "Transform" }, error);
            return false;
        }
    }
    let Some(link) = physics.links.bodies.get_mut(&entity) else { return false };
    if let Ok(mut body) = physics.world.body_mut(link.id) {
        for (component, error) in settings.send(&link.settings, &mut body) {
            report(ecs, entity, component, error);
        }
        link.settings = settings;
        link.settings.body_type = body.get().body_type();
    }
    if !settings.is_gpu_only {
        physics.links.moving.insert(entity);
    }
    is_new
}

fn make(
    ecs: &World,
    physics: &mut TalusWorld,
    entity: Entity,
    settings: BodySettings,
    is_breakable: bool,
) -> Result<()> {
    let TalusWorld { world, links } = physics;
    let global = hierarchy::global(ecs, entity);
    let mut body = Body::new(settings.body_type)
        .at(global.translation)
        .rotation(global.rotation)
        .mirrored(!settings.is_gpu_only)
        .user_data(entity.to_bits());
    let mut fracture = None;
    if is_breakable && let Some(breakable) = ecs.get::<Breakable>(entity) {
        let shape = ShapeSettings::of(ecs, entity, entity);
        let (key, outline) = links.geometries.fracture(world, &shape.collider, shape.transform.scale, breakable)?;
        body = body.with(shape.shape(outline, Vec3::ONE)).breakable(talus_physics::Breakable::new(breakable.strength));
        fracture = Some(key);
    }
    let id = world.add_body(body)?;
    if let Some(key) = &fracture {
        links.geometries.retain(key);
    }
    links.note_new_bodies(entity, world.body(id)?.pieces().chain([id]));
    let link = BodyLink {
        id,
        settings: BodySettings::plain(settings.body_type, settings.is_gpu_only),
        transform: ecs.get::<Transform>(entity).copied().unwrap_or_default(),
        teleport_ticks: [0; 2],
        velocities: Default::default(),
        is_new: true,
        fracture,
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
    if let Some(key) = link.fracture {
        physics.links.geometries.release(&key);
    }
}

/// Teleports an entity's body to where the app has put the entity. Returns whether its position was set.
pub fn follow_transform(ecs: &World, physics: &mut TalusWorld, entity: Entity, displacement: Displacement) -> bool {
    let tick = physics.recorded_tick() + 1;
    let Some(link) = physics.links.bodies.get_mut(&entity).filter(|link| !link.is_new) else { return false };
    let Ok(mut body) = physics.world.body_mut(link.id) else { return false };
    let Some(&transform) = ecs.get::<Transform>(entity) else { return false };
    let [moves, turns] = match displacement {
        Displacement::None => return false,
        // The `Transform` of such a body is stale, unless it has just been inserted.
        _ if link.settings.is_gpu_only => [displacement == Displacement::Own; 2],
        Displacement::Inherited => [true; 2],
        Displacement::Own => {
            [transform.translation != link.transform.translation, transform.rotation != link.transform.rotation]
        }
    };
    link.transform = transform;
    let global = hierarchy::global(ecs, entity);
    if moves {
        match body.set_position(global.translation) {
            Ok(()) => link.teleport_ticks[0] = tick,
            Err(error) => report(ecs, entity, "Transform", error),
        }
    }
    if turns {
        match body.set_rotation(global.rotation) {
            Ok(()) => link.teleport_ticks[1] = tick,
            Err(error) => report(ecs, entity, "Transform", error),
        }
    }
    moves
}
