//! Making the Talus world follow the components.
//!
//! Observers and change ticks note the entities that may have changed. Each of those is then compared with its *link*,
//! which holds its ids and what was last sent, and only the difference is sent. So nothing is done for an entity that
//! stays the same, and edits that are made through the `TalusWorld` are left alone.

mod bodies;
mod changes;
mod colliders;
mod crowds;
mod geometries;
mod joints;
mod settings;
mod teleports;
mod velocity;

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
pub use bodies::BodyLink;
use changes::Changes;
pub use changes::watch_transforms;
pub use colliders::ColliderLink;
pub use crowds::CrowdLink;
pub use geometries::Geometries;
pub use joints::{JointLink, suspend_those_of as suspend_joints_of};

use crate::plugin::Stage;
use crate::{PhysicsSystems, TalusWorld, character, hierarchy};

/// The steps of [`PhysicsSystems::Prepare`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SyncSystems {
    FindChanges,
    Apply,
    /// For systems that go over the [`Visited`].
    FollowUp,
}

/// The entities that the last `Apply` has looked at: those that changed, and their descendants. Some have been
/// despawned.
#[derive(Resource, Default)]
pub struct Visited(pub Vec<Entity>);

pub fn plugin(app: &mut App) {
    let stage = Stage(PhysicsSystems::Prepare);
    app.init_resource::<Visited>()
        .configure_sets(stage, (SyncSystems::FindChanges, SyncSystems::Apply, SyncSystems::FollowUp).chain())
        .add_systems(stage, apply.in_set(SyncSystems::Apply))
        .add_plugins(changes::plugin);
}

fn apply(ecs: &mut World) {
    let changes = std::mem::take(&mut *ecs.resource_mut::<Changes>());
    let mut visited = Vec::new();
    let mut seen = EntityHashSet::new();
    // The sets are sorted because the order in which bodies are made decides their slots, and so the results.
    for entity in sorted(&changes.displaced) {
        hierarchy::add_tree(ecs, entity, &mut seen, &mut visited);
    }
    let displaced = seen.clone();
    for entity in sorted(&changes.touched) {
        hierarchy::add_tree(ecs, entity, &mut seen, &mut visited);
    }

    if !visited.is_empty() || !changes.pushed.is_empty() {
        ecs.resource_scope(|ecs, mut physics: Mut<TalusWorld>| {
            let physics = &mut *physics;
            let mut has_new_bodies = false;
            for &entity in &visited {
                let is_replaced = changes.replaced.contains(&entity);
                let displacement = changes.displacement_of(ecs, entity, &displaced);
                crowds::sync(ecs, physics, entity, &changes);
                has_new_bodies |= character::sync(ecs, physics, entity, is_replaced, displacement);
                has_new_bodies |= bodies::sync(ecs, physics, entity, &changes);
            }
            for &entity in &visited {
                colliders::sync(ecs, physics, entity);
            }
            let mut teleported = EntityHashSet::new();
            for &entity in &visited {
                if bodies::waits_for_colliders(ecs, entity) {
                    bodies::send_settings(ecs, physics, entity, &changes);
                }
                if teleports::sync(ecs, physics, entity, changes.displacement_of(ecs, entity, &displaced)) {
                    teleported.insert(entity);
                }
            }
            // Velocities come after colliders, since they are those of the centre of mass.
            for entity in visited.iter().copied().chain(sorted(&changes.pushed)) {
                velocity::sync(ecs, physics, entity, &changes, teleported.contains(&entity));
            }
            let waiting = if has_new_bodies { sorted(&physics.links.waiting_joints) } else { Vec::new() };
            for &entity in visited.iter().chain(&waiting) {
                joints::sync(ecs, physics, entity, changes.inserted_joints.contains(&entity));
            }
            physics.links.geometries.remove_unused(&mut physics.world);
        });
    }
    ecs.resource_mut::<Visited>().0 = visited;
}

fn sorted(set: &EntityHashSet) -> Vec<Entity> {
    let mut entities: Vec<_> = set.iter().copied().collect();
    entities.sort_unstable_by_key(|entity| entity.index_u32());
    entities
}

/// Why an entity may no longer be where its body is.
#[derive(Clone, Copy)]
pub struct Displacement {
    /// Whether its own `Transform` has been written.
    pub is_own: bool,
    /// Whether an ancestor's has been, or it has a new parent.
    pub is_inherited: bool,
}
