//! Colliders that are made from meshes, and from all the meshes of a scene.

use bevy::asset::LoadState;
use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use talus_physics::Geometry;

use crate::hierarchy::{self, has};
use crate::plugin::Stage;
use crate::sync::{SyncSystems, Visited};
use crate::talus_world::report;
use crate::{Collider, PhysicsSystems};

/// The most hulls that a convex decomposition has.
const MOST_PARTS: u32 = 16;

/// Why a mesh gives no collider.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// The mesh is not a list of triangles.
    #[error("the mesh has the topology {0:?}, and must be a list of triangles")]
    Topology(PrimitiveTopology),
    /// The mesh has no plain positions in the main world.
    #[error("the mesh needs positions of three floats, and the usage `MAIN_WORLD`")]
    NoPositions,
    /// Talus refuses the triangles.
    #[error(transparent)]
    Refused(#[from] talus_physics::Error),
}

/// The triangles of a mesh as Talus takes them, for a collider, a fracture or a cloth.
pub fn triangles_of(mesh: &Mesh) -> Result<talus_physics::Mesh, MeshError> {
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err(MeshError::Topology(mesh.primitive_topology()));
    }
    let Ok(VertexAttributeValues::Float32x3(positions)) = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else {
        return Err(MeshError::NoPositions);
    };
    let indices: Vec<u32> = match mesh.try_indices() {
        Ok(indices) => indices.iter().map(|index| index as u32).collect(),
        Err(_) => (0..positions.len() as u32).collect(),
    };
    Ok(talus_physics::Mesh::new(positions.iter().copied(), indices.as_chunks().0.iter().copied()))
}

/// Gives an entity a [`Collider`] that is made from its `Mesh3d`, once that has loaded. This component is then removed.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Component)]
#[non_exhaustive]
pub enum ColliderConstructor {
    /// The triangles themselves, which are solid from their front. Only a static or kinematic body can have these.
    TrimeshFromMesh,
    /// The convex hull of the vertices.
    ConvexHullFromMesh,
    /// Up to 16 convex hulls that follow a closed mesh. They can take a second to find.
    ConvexDecompositionFromMesh,
}

impl ColliderConstructor {
    /// Makes the collider of a mesh now.
    pub fn build(self, mesh: &Mesh) -> Result<Collider, MeshError> {
        let mesh = triangles_of(mesh)?;
        Ok(Collider::from_geometries(match self {
            Self::TrimeshFromMesh => vec![Geometry::mesh(&mesh)?],
            Self::ConvexHullFromMesh => vec![Geometry::convex_hull(mesh.vertices().iter().copied())?],
            Self::ConvexDecompositionFromMesh => Geometry::convex_decomposition(&mesh, MOST_PARTS)?,
        }))
    }
}

/// Gives a [`ColliderConstructor`] to every mesh at or below an entity that has no collider, whenever one appears. Put
/// it beside a `WorldAssetRoot` to make a whole glTF scene solid.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_talus::prelude::*;
/// # fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
/// commands.spawn((
///     WorldAssetRoot(assets.load("level.glb#Scene0")),
///     RigidBody::Static,
///     ColliderConstructorHierarchy::new(ColliderConstructor::TrimeshFromMesh).with_name("Grass", None),
/// ));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[must_use]
pub struct ColliderConstructorHierarchy {
    default: Option<ColliderConstructor>,
    by_name: HashMap<String, Option<ColliderConstructor>>,
}

impl ColliderConstructorHierarchy {
    /// Uses this constructor, or with `None` no collider, for the meshes that are not named.
    pub fn new(default: impl Into<Option<ColliderConstructor>>) -> Self {
        Self { default: default.into(), by_name: HashMap::new() }
    }

    /// Uses another constructor, or none, at and below the entities of this `Name`, such as a node of a glTF file.
    pub fn with_name(mut self, name: &str, constructor: impl Into<Option<ColliderConstructor>>) -> Self {
        self.by_name.insert(name.to_owned(), constructor.into());
        self
    }
}

/// Marks a mesh that a hierarchy has dealt with, so that a collider that the app removes stays removed.
#[derive(Component)]
struct Constructed;

pub fn plugin(app: &mut App) {
    let has_meshes = resource_exists::<Assets<Mesh>>;
    app.register_type::<ColliderConstructor>().add_systems(
        Stage(PhysicsSystems::Prepare),
        (construct.run_if(has_meshes).in_set(SyncSystems::FindChanges), hand_down.in_set(SyncSystems::FollowUp)),
    );
}

fn hand_down(ecs: &mut World) {
    let is_bare_mesh = |&entity: &Entity| {
        let is_dealt_with = has::<Collider>(ecs, entity) || has::<ColliderConstructor>(ecs, entity);
        has::<Mesh3d>(ecs, entity) && !is_dealt_with && !has::<Constructed>(ecs, entity)
    };
    let with_constructor = |entity: Entity| {
        let (root, rules) = hierarchy::inherited::<ColliderConstructorHierarchy>(ecs, entity, None)?;
        let below_root = hierarchy::lineage(ecs, entity).take_while(|&at| at != root);
        let named = below_root.filter_map(|at| rules.by_name.get(ecs.get::<Name>(at)?.as_str())).next();
        Some((entity, named.copied().unwrap_or(rules.default)?))
    };
    #[cfg(feature = "render")]
    let is_bare_mesh = |entity: &Entity| is_bare_mesh(entity) && !has::<crate::BrokenPiece>(ecs, *entity);
    let visited = ecs.resource::<Visited>().0.iter().copied();
    for (entity, constructor) in visited.filter(is_bare_mesh).filter_map(with_constructor).collect::<Vec<_>>() {
        ecs.entity_mut(entity).insert((constructor, Constructed));
    }
}

/// The colliders that have been made, so that the entities of one mesh share one.
type Cache = HashMap<(AssetId<Mesh>, ColliderConstructor), Collider>;

fn construct(
    mut commands: Commands,
    waiting: Query<(Entity, &ColliderConstructor, &Mesh3d)>,
    meshes: Res<Assets<Mesh>>,
    server: Option<Res<AssetServer>>,
    mut asset_events: Option<MessageReader<AssetEvent<Mesh>>>,
    mut cache: Local<Cache>,
) {
    for event in asset_events.iter_mut().flat_map(|events| events.read()) {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            cache.retain(|(mesh, _), _| mesh != id);
        }
    }
    for (entity, &constructor, handle) in &waiting {
        let key = (handle.id(), constructor);
        let load_state = server.as_ref().and_then(|server| server.get_load_state(handle.id()));
        let collider = match (cache.get(&key), meshes.get(handle), load_state) {
            (Some(collider), ..) => Ok(collider.clone()),
            (None, Some(mesh), _) => constructor.build(mesh).map_err(|error| error.to_string()),
            (None, None, Some(LoadState::Failed(error))) => Err(error.to_string()),
            (None, None, _) => continue,
        };
        commands.entity(entity).remove::<ColliderConstructor>();
        match collider {
            Ok(collider) => {
                commands.entity(entity).insert(collider.clone());
                cache.insert(key, collider);
            }
            Err(error) => commands.queue(move |ecs: &mut World| report(ecs, entity, "ColliderConstructor", error)),
        }
    }
}
