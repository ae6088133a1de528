//! The meshes of a body that has broken.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::message::MessageCursor;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use talus_physics::{BodyId, EventKind, Result};

use crate::hierarchy::{self, has};
use crate::talus_world::{entity_of, report};
use crate::{TalusEvent, TalusWorld};

/// Some faces of a piece of a [`Breakable`](crate::Breakable) body, which follow that piece on the GPU.
///
/// When the body first breaks, each `Mesh3d` of its own is removed, and its entity gets two such children for each
/// piece. They have the first `StandardMaterial` of the body's tree, and texture coordinates in metres. Observe the
/// addition of this component to give them another material.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[component(immutable)]
#[reflect(opaque, Component, Clone, Debug)]
#[non_exhaustive]
pub struct BrokenPiece {
    /// The piece's body.
    pub body: BodyId,
    /// Whether these are the faces that were inside the body.
    pub is_inner: bool,
}

pub fn follow_events(ecs: &mut World, mut cursor: Local<MessageCursor<TalusEvent>>) {
    let is_of_pieces = |kind: &EventKind| matches!(kind, EventKind::Fracture(_) | EventKind::Removed(_));
    let events = cursor.read(ecs.resource::<Messages<TalusEvent>>());
    for kind in events.map(|event| event.kind).filter(is_of_pieces).collect::<Vec<_>>() {
        let (EventKind::Fracture(body) | EventKind::Removed(body)) = kind else { continue };
        let whole = entity_of(body.user_data);
        let children = ecs.get::<Children>(whole).into_iter().flatten();
        let pieces: Vec<_> = children.filter_map(|&child| Some((child, ecs.get::<BrokenPiece>(child)?.body))).collect();
        if let EventKind::Removed(_) = kind {
            for (entity, _) in pieces.into_iter().filter(|&(_, piece)| piece == body.id) {
                ecs.despawn(entity);
            }
        } else if pieces.is_empty()
            && ecs.get_entity(whole).is_ok()
            && ecs.resource::<TalusWorld>().links.body_id(whole) == Some(body.id)
            && let Err(error) = spawn_pieces(ecs, whole, body.id)
        {
            report(ecs, whole, "Breakable", error);
        }
    }
}

fn spawn_pieces(ecs: &mut World, whole: Entity, id: BodyId) -> Result<()> {
    let physics = ecs.resource::<TalusWorld>();
    let body = physics.body(id)?;
    let mut pieces = Vec::new();
    for outline in body.shapes() {
        let fracture = physics.fracture(physics.shape(outline)?.geometry())?;
        for (body, piece) in body.pieces().zip(fracture.into_iter().flat_map(|fracture| fracture.pieces())) {
            for (faces, is_inner) in [(piece.outer_faces(), false), (piece.inner_faces(), true)] {
                if !faces.triangles().is_empty() {
                    pieces.push((BrokenPiece { body, is_inner }, flat_mesh(faces, piece.center())));
                }
            }
        }
    }

    let mut tree = Vec::new();
    hierarchy::add_tree(ecs, whole, &mut EntityHashSet::new(), &mut tree);
    tree.retain(|&entity| has::<Mesh3d>(ecs, entity) && hierarchy::body_above(ecs, entity) == Some(whole));
    if tree.is_empty() {
        return Ok(());
    }
    let material = tree.iter().find_map(|&entity| ecs.get::<MeshMaterial3d<StandardMaterial>>(entity)).cloned();
    for entity in tree {
        ecs.entity_mut(entity).remove::<Mesh3d>();
    }
    for (piece, mesh) in pieces {
        let mesh = Mesh3d(ecs.resource_mut::<Assets<Mesh>>().add(mesh));
        let mut entity = ecs.spawn((mesh, ChildOf(whole)));
        if let Some(material) = &material {
            entity.insert(material.clone());
        }
        entity.insert(piece);
    }
    Ok(())
}

/// A mesh of faces that share no vertices. Each takes its texture from the side of a box round the whole, in whose
/// frame the piece is at `center`.
fn flat_mesh(faces: &talus_physics::Mesh, center: Vec3) -> Mesh {
    let positions = faces.vertices();
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in faces.triangles() {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        for &index in triangle {
            normals[index as usize] += (b - a).cross(c - a);
        }
    }
    let normals: Vec<_> = normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    let uv = |(&position, normal): (&Vec3, &Vec3)| match normal.abs().max_position() {
        0 => (center + position).zy(),
        1 => (center + position).xz(),
        _ => (center + position).xy(),
    };
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, positions.iter().zip(&normals).map(uv).collect::<Vec<_>>())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_indices(Indices::U32(faces.triangles().as_flattened().to_vec()))
}
