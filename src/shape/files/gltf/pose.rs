//! Where a primitive's vertices are drawn with no animation playing: morph targets, skins and instances.

use glam::{Mat4, Quat, Vec3};

use super::document::Document;
use super::schema::{Accessor, Attributes, Node, Primitive, Skin};

pub fn local_transform(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

/// Every attribute of a primitive, or of a node's instances, has an element for each vertex or instance.
fn with_count<T>(name: &str, elements: Vec<T>, count: usize) -> Result<Vec<T>, String> {
    if elements.len() == count {
        return Ok(elements);
    }
    Err(format!("{name} has {} elements, where {count} are needed: export it again", elements.len()))
}

fn attribute<const N: usize>(
    document: &Document<'_>,
    attributes: &Attributes,
    name: &str,
    count: usize,
) -> Result<Option<Vec<[f32; N]>>, String> {
    attributes.get(name).map(|&accessor| with_count(name, document.floats(accessor)?, count)).transpose()
}

/// Lists the transform of each copy of a node's mesh, within the node. A node with no instancing has one copy.
pub fn instances(
    document: &Document<'_>,
    node: &Node,
) -> Result<impl ExactSizeIterator<Item = Mat4> + Clone + use<>, String> {
    let none = Attributes::new();
    let attributes = node.extensions.instancing.as_ref().map_or(&none, |instancing| &instancing.attributes);
    let count = match attributes.values().next() {
        Some(&accessor) => document.get::<Accessor>(accessor)?.count,
        None => 1,
    };
    let translations = attribute(document, attributes, "TRANSLATION", count)?;
    let rotations = attribute(document, attributes, "ROTATION", count)?;
    let scales = attribute(document, attributes, "SCALE", count)?;
    Ok((0..count).map(move |index| {
        Mat4::from_scale_rotation_translation(
            scales.as_ref().map_or(Vec3::ONE, |scales| scales[index].into()),
            // A quantized quaternion is only nearly of unit length.
            rotations.as_ref().map_or(Quat::IDENTITY, |rotations| Quat::from_array(rotations[index]).normalize()),
            translations.as_ref().map_or(Vec3::ZERO, |translations| translations[index].into()),
        )
    }))
}

/// Adds each morph target's displacements, times its weight.
pub fn morph(
    document: &Document<'_>,
    primitive: &Primitive,
    weights: &[f32],
    vertices: &mut [Vec3],
) -> Result<(), String> {
    for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        let displacements = attribute(document, target, "POSITION", vertices.len())?.unwrap_or_default();
        for (vertex, displacement) in vertices.iter_mut().zip(displacements) {
            *vertex += weight * Vec3::from(displacement);
        }
    }
    Ok(())
}

/// Returns a matrix for each joint of a skin, which takes a vertex from the bind pose into the scene.
pub fn joint_matrices(document: &Document<'_>, skin: usize, transforms: &[Mat4]) -> Result<Vec<Mat4>, String> {
    let Skin { joints, inverse_bind_matrices } = document.get(skin)?;
    let inverse_binds = match inverse_bind_matrices {
        Some(accessor) => document.floats(accessor)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
    };
    if inverse_binds.len() < joints.len() {
        return Err(format!("skin {skin} has fewer inverse bind matrices than joints: export it again"));
    }
    let mut matrices = Vec::new();
    for (&joint, inverse_bind) in joints.iter().zip(&inverse_binds) {
        let transform = transforms.get(joint).ok_or_else(|| format!("joint {joint} of skin {skin} is no node"))?;
        matrices.push(*transform * Mat4::from_cols_array(inverse_bind));
    }
    Ok(matrices)
}

/// Returns a matrix for each of `count` vertices, which is the weighted mean of its joints' matrices.
pub fn skinning_matrices(
    document: &Document<'_>,
    primitive: &Primitive,
    joint_matrices: &[Mat4],
    count: usize,
) -> Result<Vec<Mat4>, String> {
    let mut sums = vec![Mat4::ZERO; count];
    let mut total_weights = vec![0.0; count];
    // Each set gives a vertex four more joints.
    for set in 0.. {
        let joints_name = format!("JOINTS_{set}");
        let weights_name = format!("WEIGHTS_{set}");
        let Some(&accessor) = primitive.attributes.get(&joints_name) else { break };
        let joints = with_count(&joints_name, document.indices::<4>(accessor)?, count)?;
        let weights = attribute::<4>(document, &primitive.attributes, &weights_name, count)?
            .ok_or_else(|| format!("it has {joints_name} but no {weights_name}: export it again"))?;
        for vertex in 0..count {
            for (joint, weight) in joints[vertex].into_iter().zip(weights[vertex]).filter(|&(_, weight)| weight != 0.0)
            {
                let past = || format!("vertex {vertex} uses joint {joint} of a skin of {}", joint_matrices.len());
                sums[vertex] += *joint_matrices.get(joint as usize).ok_or_else(past)? * weight;
                total_weights[vertex] += weight;
            }
        }
    }
    for (vertex, (sum, total_weight)) in sums.iter_mut().zip(total_weights).enumerate() {
        if total_weight == 0.0 {
            return Err(format!("vertex {vertex} has no weight on any joint of its skin: give it one"));
        }
        *sum /= total_weight;
    }
    Ok(sums)
}
