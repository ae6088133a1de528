//! glTF 2.0, as text or binary.

use std::path::Path;

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;

use crate::Mesh;

/// Extensions that change where triangles are. A file may require any other.
const UNREADABLE: [&str; 4] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"];

pub fn read(bytes: &[u8], path: &Path) -> Result<Mesh, String> {
    let broken = |error: gltf::Error| format!("it is not a whole glTF 2.0 file ({error}): export it again");
    let stated = bytes.get(8..12).and_then(|word| word.try_into().ok()).map_or(0, u32::from_le_bytes) as usize;
    if bytes.starts_with(b"glTF") && !(20..=bytes.len()).contains(&stated) {
        return Err(format!(
            "its header promises {stated} bytes and it has {}: it is cut short; export it again",
            bytes.len()
        ));
    }
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(bytes).map_err(broken)?;
    let mut root = document.into_json();
    if let Some(name) =
        std::mem::take(&mut root.extensions_required).iter().find(|name| UNREADABLE.contains(&name.as_str()))
    {
        return Err(format!("it needs the extension {name}: export it without compression or instancing"));
    }
    // The validator itself indexes by these.
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(format!(
            "a mesh uses accessor {index}, but there are only {}: export it again",
            root.accessors.len()
        ));
    }
    let document = gltf::Document::from_json(root).map_err(broken)?;
    let buffers =
        document.buffers().map(|buffer| load(&buffer, blob.as_deref(), path)).collect::<Result<Vec<_>, _>>()?;

    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene: export one")?;
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    pending.reverse();
    let (mut mesh, mut is_seen) = (Mesh::default(), vec![false; document.nodes().len()]);
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(format!("node {} has two parents, or is its own ancestor: export it again", node.index()));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add(&mut mesh, &primitive, transform, &buffers)
                .map_err(|cause| format!("node {}, primitive {}: {cause}", node.index(), primitive.index()))?;
        }
        pending.extend(node.children().map(|child| (child, transform)).collect::<Vec<_>>().into_iter().rev());
    }
    Ok(mesh)
}

fn load(buffer: &gltf::Buffer<'_>, blob: Option<&[u8]>, path: &Path) -> Result<Vec<u8>, String> {
    let bytes = match buffer.source() {
        gltf::buffer::Source::Bin => Ok(blob.unwrap_or_default().to_vec()),
        gltf::buffer::Source::Uri(uri) => match uri.strip_prefix("data:").and_then(|data| data.split_once(',')) {
            Some((_, data)) => base64::prelude::BASE64_STANDARD.decode(data).map_err(|error| error.to_string()),
            None => {
                let name = urlencoding::decode(uri).unwrap_or(uri.into());
                std::fs::read(path.with_file_name(&*name))
                    .map_err(|error| format!("{name}: {error}; keep it beside the file"))
            }
        },
    };
    let bytes = bytes.map_err(|cause| format!("buffer {}: {cause}", buffer.index()))?;
    if bytes.len() < buffer.length() {
        let (index, found, stated) = (buffer.index(), bytes.len(), buffer.length());
        return Err(format!("buffer {index} has {found} of its {stated} bytes: it is cut short; export it again"));
    }
    Ok(bytes)
}

/// The reader takes an accessor's word for its type and its size.
fn check(accessor: &gltf::Accessor<'_>, types: &[DataType], dimensions: Dimensions) -> Result<(), String> {
    let is_typed = types.contains(&accessor.data_type()) && accessor.dimensions() == dimensions;
    let fits = accessor.view().is_none_or(|view| view.stride().is_none_or(|stride| stride >= accessor.size()));
    if is_typed && fits && (1..=3 * Mesh::MAX_TRIANGLES).contains(&accessor.count()) {
        return Ok(());
    }
    Err(format!("accessor {} has the wrong type, stride or count: export it again", accessor.index()))
}

fn add(mesh: &mut Mesh, primitive: &gltf::Primitive<'_>, transform: Mat4, buffers: &[Vec<u8>]) -> Result<(), String> {
    let is_surface = matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&gltf::Semantic::Positions).filter(|_| is_surface) else { return Ok(()) };
    check(&positions, &[DataType::F32], Dimensions::Vec3)?;
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let first = mesh.vertices.len();
    let points = reader.read_positions().ok_or("its positions run past their buffer: export it again")?;
    mesh.vertices.extend(points.map(|point| transform.transform_point3(Vec3::from(point))));
    let count = (mesh.vertices.len() - first) as u32;
    if let Some(vertex) = mesh.vertices[first..].iter().position(|vertex| !vertex.is_finite()) {
        return Err(format!("vertex {vertex} is not finite: mend or remove it"));
    }

    let indices: Vec<_> = match primitive.indices() {
        Some(accessor) => {
            check(&accessor, &[DataType::U8, DataType::U16, DataType::U32], Dimensions::Scalar)?;
            reader.read_indices().ok_or("its indices run past their buffer: export it again")?.into_u32().collect()
        }
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(format!("the index {index} is past its {count} vertices: export it again"));
    }
    let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::TriangleStrip => indices.windows(3).enumerate().map(|(n, i)| [i[n % 2], i[1 - n % 2], i[2]]).collect(),
        Mode::TriangleFan => indices.windows(3).map(|i| [indices[0], i[1], i[2]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };
    if transform.determinant() < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    mesh.append(first, triangles, primitive.material().name().unwrap_or_default());
    crate::shape::level::check_triangle_count(mesh.triangles.len().max(1)).map_err(|error| error.to_string())
}
