//! Writing the poses and velocities that have come back to the entities that have moved.

use bevy::prelude::*;
use talus_physics::Result;

use crate::sync::BodyLink;
use crate::talus_world::entity_of;
use crate::{AngularVelocity, LinearVelocity, PhysicsClock, RigidBody, TalusWorld, hierarchy};

/// Whether `Transform`s get the interpolated poses.
#[derive(Resource)]
pub struct Interpolates(pub bool);

pub fn bodies(ecs: &mut World) {
    let shown_time = ecs.resource::<Interpolates>().0.then(|| ecs.resource::<PhysicsClock>().shown_time);
    ecs.resource_scope(|ecs, mut physics: Mut<TalusWorld>| {
        let TalusWorld { world, links } = &mut *physics;
        for id in world.drain_moved() {
            links.moving.extend(world.body(id).map(|body| entity_of(body.user_data())));
        }

        // The `Transform` of a body depends on those of its ancestors, so they come first.
        let mut entities: Vec<_> = links.moving.drain().collect();
        entities.sort_by_cached_key(|&entity| hierarchy::lineage(ecs, entity).count());
        for entity in entities {
            let Some(link) = links.bodies.get_mut(&entity).filter(|link| !link.settings.is_gpu_only) else { continue };
            // This fails for a body that has been removed, or is not mirrored yet. Neither has anything to write.
            if !write(ecs, world, entity, link, shown_time).unwrap_or(true) {
                links.moving.insert(entity);
            }
        }
    });
}

/// Returns whether the components will stay right until the body moves again.
fn write(
    ecs: &mut World,
    world: &talus_physics::World,
    entity: Entity,
    link: &mut BodyLink,
    shown_time: Option<f64>,
) -> Result<bool> {
    // A body that rests in a moving one has a `Transform` that changes.
    let carrier = hierarchy::parent_of(ecs, entity).and_then(|parent| hierarchy::body_above(ecs, parent));
    let is_carried = carrier.is_some_and(|carrier| ecs.get::<RigidBody>(carrier) != Some(&RigidBody::Static));
    let body = world.body(link.id)?;
    let last_pose = body.pose()?;
    let pose = if shown_time.is_some() { body.interpolated_pose()? } else { last_pose };
    // What the app has set stays until the interpolated poses have reached its tick.
    let is_shown = |tick: u64| shown_time.is_none_or(|time| time >= tick as f64);
    let shown_axes = BVec3::from_array(link.position_ticks.map(is_shown));
    let shows_rotation = is_shown(link.rotation_tick);
    let shows_all = shown_axes.all() && shows_rotation;
    if link.written_pose != Some(pose) || is_carried {
        let present = hierarchy::global(ecs, entity).translation;
        let position = Vec3::select(shown_axes, pose.position.as_vec3(), present);
        if let Some((translation, rotation)) = hierarchy::localized(ecs, entity, position, pose.rotation)
            && let Some(mut transform) = ecs.get_mut::<Transform>(entity)
        {
            link.transform = Transform {
                translation: if shown_axes.any() { translation } else { transform.translation },
                rotation: if shows_rotation { rotation } else { transform.rotation },
                scale: transform.scale,
            };
            link.written_pose = shows_all.then_some(pose);
            transform.set_if_neq(link.transform);
        }
    }

    let linear = link.velocities[0].refresh(body.velocity()?, world.finished_tick());
    let angular = link.velocities[1].refresh(body.angular_velocity()?, world.finished_tick());
    if let Some(mut velocity) = ecs.get_mut::<LinearVelocity>(entity) {
        velocity.set_if_neq(LinearVelocity(linear));
    }
    if let Some(mut velocity) = ecs.get_mut::<AngularVelocity>(entity) {
        velocity.set_if_neq(AngularVelocity(angular));
    }
    let is_at_rest = link.velocities.iter().all(|velocity| velocity.is_at_rest());
    Ok(is_at_rest && pose == last_pose && shows_all && !is_carried)
}
