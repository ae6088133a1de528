//! glTF 2.0, as text or binary: the triangles of its default scene, where they are drawn with no animation playing.

mod accessor;
mod document;
mod pose;
mod schema;

use std::collections::HashSet;
use std::path::Path;

use document::Document;
use glam::{Mat4, Vec3};
use schema::{Accessor, Material, Node, Primitive, Scene};

use crate::shape::Mesh;
use crate::shape::concave::check_triangle_count;

/// The modes of a primitive that make a surface. Those before them are points and lines.
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// This many vertices are enough for the largest mesh even if no two triangles share a vertex.
const MAX_VERTICES: usize = 3 * Mesh::MAX_TRIANGLES;

/// The triangles of one primitive, before the transforms of its node and its instances.
struct Surface {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    material: String,
}

/// Returns the triangles, and for each node the number of vertices up to and including its own.
pub fn read(bytes: &[u8], path: &Path) -> Result<(Mesh, Vec<usize>), String> {
    let document = Document::new(bytes, path)?;
    let nodes = (0..document.count::<Node>()).map(|index| document.get(index)).collect::<Result<Vec<Node>, _>>()?;
    let transforms = global_transforms(&nodes)?;
    let mut mesh = Mesh::default();
    let mut ends = Vec::new();
    for index in descendants(&nodes, &default_scene(&document)?.nodes)? {
        add_node(&mut mesh, &document, &nodes[index], transforms[index], &transforms)
            .map_err(|cause| format!("node {index}, {cause}"))?;
        ends.push(mesh.vertices.len());
    }
    Ok((mesh, ends))
}

/// Returns the scene that the file names, or else the first that has any nodes.
fn default_scene(document: &Document<'_>) -> Result<Scene, String> {
    if let Some(index) = document.header.scene {
        return document.get(index);
    }
    for index in 0..document.count::<Scene>() {
        let scene: Scene = document.get(index)?;
        if !scene.nodes.is_empty() {
            return Ok(scene);
        }
    }
    Err("it has no scene with anything in it: export one as glTF 2.0".into())
}

/// Lists some nodes and all their descendants, each before its children.
fn descendants(nodes: &[Node], roots: &[usize]) -> Result<Vec<usize>, String> {
    let mut pending: Vec<usize> = roots.iter().rev().copied().collect();
    let mut order = Vec::new();
    let mut is_seen = vec![false; nodes.len()];
    while let Some(index) = pending.pop() {
        let Some(node) = nodes.get(index) else {
            return Err(format!("node {index} is used, but there are only {}: export it again", nodes.len()));
        };
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(format!("node {index} has two parents, or is its own ancestor: export it again"));
        }
        order.push(index);
        pending.extend(node.children.iter().rev());
    }
    Ok(order)
}

/// Returns the transform of every node, in the scene or not, since the joints of a skin may lie anywhere in the file.
fn global_transforms(nodes: &[Node]) -> Result<Vec<Mat4>, String> {
    let children: HashSet<usize> = nodes.iter().flat_map(|node| &node.children).copied().collect();
    let roots: Vec<usize> = (0..nodes.len()).filter(|index| !children.contains(index)).collect();
    let mut transforms: Vec<Mat4> = nodes.iter().map(pose::local_transform).collect();
    for parent in descendants(nodes, &roots)? {
        for &child in &nodes[parent].children {
            transforms[child] = transforms[parent] * transforms[child];
        }
    }
    Ok(transforms)
}

fn add_node(
    mesh: &mut Mesh,
    document: &Document<'_>,
    node: &Node,
    transform: Mat4,
    transforms: &[Mat4],
) -> Result<(), String> {
    let Some(index) = node.mesh else { return Ok(()) };
    let source: schema::Mesh = document.get(index)?;
    let weights = node.weights.as_ref().unwrap_or(&source.weights);
    let joint_matrices = node.skin.map(|skin| pose::joint_matrices(document, skin, transforms)).transpose()?;
    let instances = pose::instances(document, node)?;
    for (number, primitive) in source.primitives.iter().enumerate() {
        let joint_matrices = joint_matrices.as_deref().filter(|_| primitive.attributes.contains_key("JOINTS_0"));
        let in_primitive = |cause| format!("primitive {number}: {cause}");
        let Some(surface) = read_surface(document, primitive, weights, joint_matrices).map_err(in_primitive)? else {
            continue;
        };
        check_room(mesh, &surface, instances.len()).map_err(in_primitive)?;
        // Joints put a skinned mesh into the scene, and its own node's transform is ignored.
        let transform = if joint_matrices.is_some() { Mat4::IDENTITY } else { transform };
        for instance in instances.clone() {
            add_surface(mesh, &surface, transform * instance).map_err(in_primitive)?;
        }
    }
    Ok(())
}

/// Returns `None` for a primitive that is no surface.
fn read_surface(
    document: &Document<'_>,
    primitive: &Primitive,
    weights: &[f32],
    joint_matrices: Option<&[Mat4]>,
) -> Result<Option<Surface>, String> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let Some(&positions) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES) else { return Ok(None) };
    let mut vertices: Vec<Vec3> = document.floats(positions)?.into_iter().map(Vec3::from_array).collect();
    pose::morph(document, primitive, weights, &mut vertices)?;
    // An accessor with no data reads as zeros, which is what a compression leaves in place of the positions.
    if document.get::<Accessor>(positions)?.buffer_view.is_none() && vertices.iter().all(|&vertex| vertex == Vec3::ZERO)
    {
        document.check_uncompressed()?;
    }
    let mut triangles = triangles(document, primitive, mode, vertices.len() as u32)?;
    if let Some(joint_matrices) = joint_matrices {
        let matrices = pose::skinning_matrices(document, primitive, joint_matrices, vertices.len())?;
        for (vertex, matrix) in vertices.iter_mut().zip(&matrices) {
            *vertex = matrix.transform_point3(*vertex);
        }
        for corners in &mut triangles {
            *corners = facing_out(*corners, matrices[corners[0] as usize].determinant());
        }
    }
    let material = primitive.material.map(|index| document.get::<Material>(index)).transpose()?;
    Ok(Some(Surface { vertices, triangles, material: material.and_then(|material| material.name).unwrap_or_default() }))
}

fn triangles(document: &Document<'_>, primitive: &Primitive, mode: u32, count: u32) -> Result<Vec<[u32; 3]>, String> {
    let indices = match primitive.indices {
        Some(accessor) => document.indices::<1>(accessor)?.into_flattened(),
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(format!("the index {index} is past its {count} vertices: export it again"));
    }
    let triangle_count = if mode == TRIANGLES { indices.len() / 3 } else { indices.len().saturating_sub(2) };
    check_triangle_count(triangle_count.max(1)).map_err(|error| error.to_string())?;
    match mode {
        TRIANGLES => Ok(indices.as_chunks().0.to_vec()),
        TRIANGLE_STRIP => Ok(indices.windows(3).enumerate().map(|(n, i)| [i[n % 2], i[1 - n % 2], i[2]]).collect()),
        TRIANGLE_FAN => Ok(indices.windows(3).map(|i| [indices[0], i[1], i[2]]).collect()),
        _ => Err(format!("the mode {mode} is not one of glTF 2.0")),
    }
}

/// A small file can ask for any number of copies, so they are counted before they are made.
fn check_room(mesh: &Mesh, surface: &Surface, copies: usize) -> Result<(), String> {
    let triangles = surface.triangles.len().saturating_mul(copies).saturating_add(mesh.triangles.len());
    check_triangle_count(triangles.max(1)).map_err(|error| error.to_string())?;
    let vertices = surface.vertices.len().saturating_mul(copies).saturating_add(mesh.vertices.len());
    if vertices > MAX_VERTICES {
        return Err(format!("its {vertices} vertices are past the limit of {MAX_VERTICES}: split it into tiles"));
    }
    Ok(())
}

fn add_surface(mesh: &mut Mesh, surface: &Surface, transform: Mat4) -> Result<(), String> {
    let first = mesh.vertices.len();
    mesh.vertices.extend(surface.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
    if let Some(vertex) = mesh.vertices[first..].iter().position(|vertex| !vertex.is_finite()) {
        return Err(format!("vertex {vertex} is not finite: mend or remove it"));
    }
    let determinant = transform.determinant();
    mesh.append(first, surface.triangles.iter().map(|&corners| facing_out(corners, determinant)), &surface.material);
    Ok(())
}

/// A transform that mirrors turns a triangle's winding around, so this turns it back.
fn facing_out([a, b, c]: [u32; 3], determinant: f32) -> [u32; 3] {
    if determinant < 0.0 { [a, c, b] } else { [a, b, c] }
}
