//! Moving a body to where the app has put its entity.

use bevy::prelude::*;
use talus_physics::{BodyMut, Result};

use super::Displacement;
use crate::talus_world::report;
use crate::{TalusWorld, hierarchy};

/// A body that is slower than this along an axis, in m/s, is as good as still along it.
const STILL_SPEED: f32 = 1e-3;

/// Returns whether the body's position was set outright.
pub fn sync(ecs: &World, physics: &mut TalusWorld, entity: Entity, displacement: Displacement) -> bool {
    let tick = physics.recorded_tick() + 1;
    let Some(link) = physics.links.bodies.get_mut(&entity).filter(|link| !link.is_new) else { return false };
    let Ok(mut body) = physics.world.body_mut(link.id) else { return false };
    let Some(&transform) = ecs.get::<Transform>(entity) else { return false };
    let (moved_axes, turns) = if link.settings.is_gpu_only {
        // The `Transform` of such a body is stale, unless it has just been inserted.
        (BVec3::splat(displacement.is_own), displacement.is_own)
    } else if displacement.is_inherited {
        (BVec3::TRUE, true)
    } else if transform == link.transform {
        return false;
    } else {
        let shift =
            hierarchy::parent_matrix(ecs, entity).transform_vector3(transform.translation - link.transform.translation);
        (shift.cmpne(Vec3::ZERO), transform.rotation != link.transform.rotation)
    };
    link.transform = transform;
    link.written_pose = None;

    let global = hierarchy::global(ecs, entity);
    let mut set_axes = BVec3::FALSE;
    if moved_axes.any() {
        match put(&mut body, global.translation, moved_axes) {
            Ok(axes) => set_axes = axes,
            Err(error) => report(ecs, entity, "Transform", error),
        }
    }
    for axis in (0..3).filter(|&axis| set_axes.test(axis)) {
        link.position_ticks[axis] = tick;
    }
    if turns {
        match body.set_rotation(global.rotation) {
            Ok(()) => link.rotation_tick = tick,
            Err(error) => report(ecs, entity, "Transform", error),
        }
    }
    set_axes.all()
}

/// Gives a body the coordinates of `position` along some axes. Returns the axes along which it has been set.
///
/// To set a position takes the other axes back to what the app saw, which is late. So a body that stands still along
/// the axes is shifted along them instead, and falls or flies on along the others.
fn put(body: &mut BodyMut<'_>, position: Vec3, axes: BVec3) -> Result<BVec3> {
    if !axes.all() && position.is_finite() {
        let (mirrored, velocity) = (body.get().position()?, body.get().velocity()?);
        let speed_along = |axes: BVec3| Vec3::select(axes, velocity, Vec3::ZERO).length();
        if speed_along(axes) < STILL_SPEED && speed_along(!axes) >= STILL_SPEED {
            body.translate(Vec3::select(axes, (position.as_dvec3() - mirrored).as_vec3(), Vec3::ZERO))?;
            return Ok(axes);
        }
    }
    body.set_position(position)?;
    Ok(BVec3::TRUE)
}
