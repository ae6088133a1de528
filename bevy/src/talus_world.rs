//! The Talus world as a resource, and which of its things belong to which entity.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use talus_physics::{BodyId, BodyMut, BodyRef, JointId, ShapeId};

use crate::character::CharacterLink;
use crate::sync::{BodyLink, ColliderLink, CrowdLink, Geometries, JointLink};

/// The Talus world, for all that the components do not cover: impulses, explosions, fields, particles, cars and passes
/// of your own. It dereferences to [`talus_physics::World`].
///
/// The plugin steps the world, and drains its events and its moved bodies. The events come back as [`TalusEvent`]s. The
/// user data of a body, a shape or a joint is the bits of its entity. For those that you add yourself, leave it at zero
/// or give it the bits of an entity that is to get their events.
///
/// [`TalusEvent`]: crate::TalusEvent
#[derive(Resource, Deref, DerefMut)]
pub struct TalusWorld {
    #[deref]
    pub(crate) world: talus_physics::World,
    pub(crate) links: Links,
}

#[derive(Default)]
pub(crate) struct Links {
    pub bodies: EntityHashMap<BodyLink>,
    pub colliders: EntityHashMap<ColliderLink>,
    pub crowds: EntityHashMap<CrowdLink>,
    pub characters: EntityHashMap<CharacterLink>,
    pub joints: EntityHashMap<JointLink>,
    /// The joints that wait for one of their bodies.
    pub waiting_joints: EntityHashSet,
    /// The bodies whose components may be behind the mirror.
    pub moving: EntityHashSet,
    pub geometries: Geometries,
    /// The bodies that have been made or removed since the renderer was last told, if there is a renderer. Each comes
    /// with the entity that has its slot now, or with the placeholder.
    pub changed_slots: Option<Vec<(BodyId, Entity)>>,
}

impl Links {
    pub fn body_id(&self, entity: Entity) -> Option<BodyId> {
        let character = || self.characters.get(&entity).map(|link| link.character.body());
        self.bodies.get(&entity).map(|link| link.id).or_else(character)
    }

    pub fn note_slots(&mut self, entity: Entity, ids: impl IntoIterator<Item = BodyId>) {
        if let Some(changed_slots) = &mut self.changed_slots {
            changed_slots.extend(ids.into_iter().map(|id| (id, entity)));
        }
    }
}

impl TalusWorld {
    /// An entity's body, unless that has been removed.
    pub(crate) fn live_body(&self, entity: Entity) -> Option<BodyId> {
        self.links.body_id(entity).filter(|&id| self.world.contains_body(id))
    }

    pub(crate) fn new(world: talus_physics::World) -> Self {
        Self { world, links: Links::default() }
    }

    /// An entity's body. It has one from the first [`Prepare`](crate::PhysicsSystems::Prepare) after it is spawned.
    pub fn body_of(&self, entity: Entity) -> Option<BodyRef<'_>> {
        self.world.body(self.links.body_id(entity)?).ok()
    }

    /// An entity's body, to push or to edit.
    pub fn body_of_mut(&mut self, entity: Entity) -> Option<BodyMut<'_>> {
        self.world.body_mut(self.links.body_id(entity)?).ok()
    }

    /// Removes a body of your own, or a member of a crowd. To remove the body of an entity, despawn that.
    pub fn remove_body(&mut self, id: BodyId) -> talus_physics::Result<()> {
        self.remove_bodies(&[id])
    }

    /// Does as [`remove_body`](Self::remove_body) for many.
    pub fn remove_bodies(&mut self, ids: &[BodyId]) -> talus_physics::Result<()> {
        self.world.remove_bodies(ids)?;
        self.links.note_slots(Entity::PLACEHOLDER, ids.iter().copied());
        Ok(())
    }

    /// The shapes of an entity's [`Collider`](crate::Collider).
    pub fn shapes_of(&self, entity: Entity) -> &[ShapeId] {
        self.links.colliders.get(&entity).map_or(&[], |link| &link.shapes)
    }

    /// The joint of an entity's [`Joint`](crate::Joint), once both of its bodies exist.
    pub fn joint_of(&self, entity: Entity) -> Option<JointId> {
        self.links.joints.get(&entity).map(|link| link.id).filter(|&id| self.world.contains_joint(id))
    }

    /// The bodies of an entity's [`Crowd`](crate::Crowd) that still exist, in the order in which they joined it.
    pub fn members_of(&self, entity: Entity) -> impl Iterator<Item = BodyId> {
        let members = self.links.crowds.get(&entity).into_iter().flat_map(|link| &link.members);
        members.copied().filter(|&id| self.world.contains_body(id))
    }
}

/// The entity whose bits a thing's user data holds.
pub(crate) fn entity_of(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}

/// Logs a fault in one of an entity's components.
pub(crate) fn report(ecs: &World, entity: Entity, component: &str, error: impl std::fmt::Display) {
    match ecs.get::<Name>(entity) {
        Some(name) => error!("Talus refuses the {component} of entity {entity} (\"{name}\"): {error}"),
        None => error!("Talus refuses the {component} of entity {entity}: {error}"),
    }
}
