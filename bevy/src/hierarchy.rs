//! Where an entity is, and which body it belongs to.
//!
//! A `GlobalTransform` is a frame old when the plugin runs, and wrong for a new entity. So these functions go by the
//! `Transform`s themselves.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::Affine3A;
use bevy::prelude::*;

use crate::{Character, Crowd, RigidBody};

/// Ancestors beyond this many are left out, so that a cycle of parents cannot hang the app.
const MAX_DEPTH: usize = 1024;
/// The low bits of a scale that rounding may have changed.
const NOISY_BITS: u32 = 0xff;

/// A component of an entity, unless that has been despawned or disabled.
pub fn live<C: Component>(ecs: &World, entity: Entity) -> Option<&C> {
    ecs.get_entity(entity).ok().filter(|entity| !entity.contains::<Disabled>())?.get::<C>()
}

pub fn has<C: Component>(ecs: &World, entity: Entity) -> bool {
    ecs.get::<C>(entity).is_some()
}

pub fn parent_of(ecs: &World, entity: Entity) -> Option<Entity> {
    ecs.get::<ChildOf>(entity).map(ChildOf::parent)
}

/// An entity, and then each of its ancestors.
pub fn lineage(ecs: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| parent_of(ecs, entity)).take(MAX_DEPTH)
}

/// Adds an entity and its descendants to `list`, parents first. It passes over the trees of those that are in `seen`.
pub fn add_tree(ecs: &World, root: Entity, seen: &mut EntityHashSet, list: &mut Vec<Entity>) {
    let mut stack = vec![root];
    while let Some(entity) = stack.pop() {
        if seen.insert(entity) {
            list.push(entity);
            stack.extend(ecs.get::<Children>(entity).into_iter().flatten().rev());
        }
    }
}

/// The nearest entity at or above this one that is a body, a crowd or a character.
pub fn body_above(ecs: &World, entity: Entity) -> Option<Entity> {
    lineage(ecs, entity).find(|&at| has::<RigidBody>(ecs, at) || has::<Crowd>(ecs, at) || has::<Character>(ecs, at))
}

/// The component of the nearest entity that has one, from `entity` up to its body.
pub fn inherited<C: Component>(ecs: &World, entity: Entity, body: Option<Entity>) -> Option<(Entity, &C)> {
    for at in lineage(ecs, entity) {
        if let Some(component) = ecs.get::<C>(at) {
            return Some((at, component));
        }
        if Some(at) == body {
            break;
        }
    }
    None
}

fn local(ecs: &World, entity: Entity) -> Transform {
    ecs.get::<Transform>(entity).copied().unwrap_or_default()
}

/// The product of the transforms from below `top` down to `entity`. With no `top` it reaches the world.
fn product(ecs: &World, entity: Entity, top: Option<Entity>) -> Affine3A {
    let chain = lineage(ecs, entity).take_while(|&at| Some(at) != top);
    chain.fold(Affine3A::IDENTITY, |below, at| local(ecs, at).compute_affine() * below)
}

/// Splits a matrix, without any shear. The scale is rounded, so that equal colliders still share their geometry.
pub fn split(matrix: Affine3A) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let scale = scale.map(|factor| f32::from_bits(factor.to_bits().saturating_add(NOISY_BITS / 2) & !NOISY_BITS));
    Transform { translation, rotation, scale }
}

/// An entity's transform in world space.
pub fn global(ecs: &World, entity: Entity) -> Transform {
    if has::<ChildOf>(ecs, entity) { split(product(ecs, entity, None)) } else { local(ecs, entity) }
}

/// The matrix from an entity's frame to that of its body. A body's frame has no scale, so that is part of this.
pub fn in_body(ecs: &World, entity: Entity, body: Entity) -> Affine3A {
    Affine3A::from_scale(global(ecs, body).scale) * product(ecs, entity, Some(body))
}

/// The matrix from the frame of an entity's parent to the world.
pub fn parent_matrix(ecs: &World, entity: Entity) -> Affine3A {
    parent_of(ecs, entity).map_or(Affine3A::IDENTITY, |parent| product(ecs, parent, None))
}

/// The translation and the rotation that put an entity at a pose in world space. There are none under a parent that has
/// no size.
pub fn localized(ecs: &World, entity: Entity, position: Vec3, rotation: Quat) -> Option<(Vec3, Quat)> {
    if !has::<ChildOf>(ecs, entity) {
        return Some((position, rotation));
    }
    // The signs of the two scales matter, since a parent may mirror.
    let signs = global(ecs, entity).scale.signum() * local(ecs, entity).scale.signum();
    let in_world = Affine3A::from_scale_rotation_translation(signs, rotation, position);
    let Transform { translation, rotation, .. } = split(parent_matrix(ecs, entity).inverse() * in_world);
    (translation.is_finite() && rotation.is_finite()).then(|| (translation, rotation.normalize()))
}
