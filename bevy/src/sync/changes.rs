//! Finding the entities that may have changed, in a time that does not grow with those that stay on the GPU.

use bevy::ecs::change_detection::ContiguousRef;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;

use super::{Displacement, SyncSystems};
use crate::components::*;
use crate::plugin::Stage;
use crate::{Character, PhysicsSystems, TalusWorld, hierarchy};

#[derive(Resource, Default)]
pub struct Changes {
    /// The entities that have gained, lost or changed a component, or have been despawned.
    pub touched: EntityHashSet,
    /// Those whose `Transform` or parent the app has changed.
    pub displaced: EntityHashSet,
    /// Those among them whose `Transform` it has changed.
    moved: EntityHashSet,
    /// Those among them that have a new parent.
    reparented: EntityHashSet,
    /// Those that have had a `RigidBody` inserted.
    pub inserted_bodies: EntityHashSet,
    /// Those that have had a `Joint` inserted.
    pub inserted_joints: EntityHashSet,
    /// Those whose `Lifetime` has been inserted or written, and so starts again.
    pub renewed: EntityHashSet,
    /// Those that have lost a `Crowd` or a `Character`, perhaps to another.
    pub replaced: EntityHashSet,
    /// Those with a velocity that may have changed.
    pub pushed: EntityHashSet,
    /// Those that have had a `LinearVelocity` inserted, and those that have had an `AngularVelocity`.
    pub inserted_velocities: [EntityHashSet; 2],
}

impl Changes {
    /// `displaced_trees` holds the displaced entities and their descendants.
    pub fn displacement_of(&self, ecs: &World, entity: Entity, displaced_trees: &EntityHashSet) -> Displacement {
        let is_parent_displaced =
            hierarchy::parent_of(ecs, entity).is_some_and(|parent| displaced_trees.contains(&parent));
        Displacement {
            is_own: self.moved.contains(&entity),
            is_inherited: is_parent_displaced || self.reparented.contains(&entity),
        }
    }

    fn note_moved(&mut self, entity: Entity) {
        self.displaced.insert(entity);
        self.moved.insert(entity);
    }
}

/// Marks an entity whose `Transform` places a body or a collider. Only these are searched for changes. It holds the
/// `Transform` that was last seen.
#[derive(Component)]
struct PlacesCollider(Transform);

/// Has the `Transform`s of an entity and of its ancestors searched for changes, or with false no longer its own.
pub fn watch_transforms(ecs: &mut World, entity: Entity, is_watched: bool) {
    if is_watched {
        let unwatched = hierarchy::lineage(ecs, entity).filter(|&at| !hierarchy::has::<PlacesCollider>(ecs, at));
        for at in unwatched.collect::<Vec<_>>() {
            let transform = ecs.get::<Transform>(at).copied().unwrap_or_default();
            ecs.entity_mut(at).insert(PlacesCollider(transform));
        }
    } else if hierarchy::has::<PlacesCollider>(ecs, entity) {
        ecs.entity_mut(entity).remove::<PlacesCollider>();
    }
}

/// The entities whose component has changed. A table in which none has is passed over by its summary tick.
fn changed<'a, C: Component>(query: &'a Query<(Entity, Ref<C>)>) -> impl Iterator<Item = Entity> + 'a {
    let tables = query.contiguous_iter().expect("the component is stored in tables");
    tables.flat_map(|(entities, components)| {
        let (_, ticks) = ContiguousRef::split(components);
        let entities = if ticks.summary_tick_is_changed() == Some(false) { &[] } else { entities };
        let changed = entities.iter().zip(ticks.is_changed_iter()).filter(|&(_, is_changed)| is_changed);
        changed.map(|(&entity, _)| entity).collect::<Vec<_>>()
    })
}

fn observe<C: Component>(app: &mut App) {
    app.add_observer(|event: On<Insert<C>>, mut changes: ResMut<Changes>| _ = changes.touched.insert(event.entity))
        .add_observer(|event: On<Remove<C>>, mut changes: ResMut<Changes>| _ = changes.touched.insert(event.entity));
}

/// Watches a component that counts only by being there, or is read only when it is inserted.
fn watch_marker<C: Component + GetTypeRegistration>(app: &mut App) {
    observe::<C>(app.register_type::<C>());
}

fn watch<C: Component + GetTypeRegistration>(app: &mut App) {
    watch_marker::<C>(app);
    let find = |query: Query<(Entity, Ref<C>)>, mut changes: ResMut<Changes>| changes.touched.extend(changed(&query));
    app.add_systems(Stage(PhysicsSystems::Prepare), find.in_set(SyncSystems::FindChanges));
}

fn watch_velocity<C: Component + GetTypeRegistration>(app: &mut App, index: usize) {
    let find = |query: Query<(Entity, Ref<C>)>, mut changes: ResMut<Changes>| changes.pushed.extend(changed(&query));
    app.register_type::<C>()
        .add_systems(Stage(PhysicsSystems::Prepare), find.in_set(SyncSystems::FindChanges))
        .add_observer(move |event: On<Insert<C>>, mut changes: ResMut<Changes>| {
            changes.pushed.insert(event.entity);
            changes.inserted_velocities[index].insert(event.entity);
        });
}

fn find_displaced(
    mut query: Query<(Entity, &Transform, &mut PlacesCollider), Changed<Transform>>,
    physics: Res<TalusWorld>,
    mut changes: ResMut<Changes>,
) {
    let links = &physics.links;
    for (entity, &transform, mut last_seen) in &mut query {
        let character = || links.characters.get(&entity).map(|link| link.transform);
        let written_by_plugin = links.bodies.get(&entity).map(|link| link.transform).or_else(character);
        if transform != written_by_plugin.unwrap_or(last_seen.0) {
            changes.note_moved(entity);
        }
        last_seen.0 = transform;
    }
}

fn find_renewed(lifetimes: Query<(Entity, Ref<Lifetime>)>, mut changes: ResMut<Changes>) {
    changes.renewed.extend(changed(&lifetimes));
}

fn note_new_parent(entity: Entity, changes: &mut Changes) {
    changes.displaced.insert(entity);
    changes.reparented.insert(entity);
}

/// The entities that may be in the tree of a `GpuOnly` body, whose `Transform`s are not searched.
type Unwatched = (Without<PlacesCollider>, Or<(With<GpuOnly>, With<ChildOf>)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Changes>()
        .add_systems(Stage(PhysicsSystems::Prepare), (find_displaced, find_renewed).in_set(SyncSystems::FindChanges))
        .add_observer(|on: On<Insert<RigidBody>>, mut changes: ResMut<Changes>| {
            _ = changes.inserted_bodies.insert(on.entity)
        })
        .add_observer(|on: On<Insert<Joint>>, mut changes: ResMut<Changes>| {
            _ = changes.inserted_joints.insert(on.entity)
        })
        .add_observer(|on: On<Insert<ChildOf>>, mut changes: ResMut<Changes>| note_new_parent(on.entity, &mut changes))
        .add_observer(|on: On<Remove<ChildOf>>, mut changes: ResMut<Changes>| note_new_parent(on.entity, &mut changes))
        .add_observer(|on: On<Insert<Transform>>, unwatched: Query<(), Unwatched>, mut changes: ResMut<Changes>| {
            if unwatched.contains(on.entity) {
                changes.note_moved(on.entity);
            }
        })
        .add_observer(|on: On<Discard<(Crowd, Character)>>, mut changes: ResMut<Changes>| {
            changes.replaced.insert(on.entity);
        });
    watch_velocity::<LinearVelocity>(app, 0);
    watch_velocity::<AngularVelocity>(app, 1);
    for add in [
        watch::<RigidBody>,
        watch::<Crowd>,
        watch::<Joint>,
        watch::<Mass>,
        watch::<CenterOfMass>,
        watch::<AngularInertia>,
        watch::<GravityScale>,
        watch::<LinearDamping>,
        watch::<AngularDamping>,
        watch::<ConstantForce>,
        watch::<ConstantTorque>,
        watch::<LockedAxes>,
        watch::<Lifetime>,
        watch::<Collider>,
        watch::<Friction>,
        watch::<Restitution>,
        watch::<RollingResistance>,
        watch::<ColliderDensity>,
        watch::<CollisionLayers>,
        watch_marker::<GpuOnly>,
        watch_marker::<Bullet>,
        watch_marker::<SleepingDisabled>,
        watch_marker::<RigidBodyDisabled>,
        watch_marker::<Breakable>,
        watch_marker::<Sensor>,
        watch_marker::<CollisionEventsEnabled>,
        watch_marker::<CollidingEntities>,
        watch_marker::<Character>,
        observe::<Disabled>,
        #[cfg(feature = "mesh")]
        observe::<Mesh3d>,
        #[cfg(feature = "mesh")]
        watch_marker::<crate::ColliderConstructorHierarchy>,
    ] {
        add(app);
    }
}
