//! Meshes, hulls and height fields from the files that modelling tools save.

mod gltf;
mod heights;
mod obj;

use std::path::Path;

use super::{Geometry, HeightField, Mesh};
use crate::base::check;
use crate::base::error::{Error, Result};

/// The factors by which a hull from a file may be scaled.
const SCALES: std::ops::RangeInclusive<f32> = 1e-9..=1e9;

fn in_file(path: &Path, cause: impl ToString) -> Error {
    Error::File { path: path.to_owned(), cause: cause.to_string() }
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let bytes = std::fs::read(path).map_err(|error| in_file(path, error))?;
    if bytes.is_empty() { Err(in_file(path, "the file is empty: export it again")) } else { Ok(bytes) }
}

/// Reads a file in the format that its contents show, except that a `.gltf` file is never taken for OBJ. A file of
/// points alone gives a mesh with no triangles.
fn read(path: &Path) -> Result<Mesh> {
    Ok(read_with_nodes(path)?.0)
}

/// Does as `read`, and also returns where the vertices of each glTF node end. An OBJ file has no nodes.
fn read_with_nodes(path: &Path) -> Result<(Mesh, Vec<usize>)> {
    let bytes = contents(path)?;
    let mesh = if bytes.starts_with(b"glTF") {
        gltf::read(&bytes, path)
    } else {
        let text = crate::base::text::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned());
        let is_named_gltf = path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("gltf"));
        if is_named_gltf || text.trim_start().starts_with('{') {
            gltf::read(text.as_bytes(), path)
        } else {
            obj::read(&text).map(|mesh| (mesh, Vec::new()))
        }
    };
    mesh.map_err(|cause| in_file(path, cause))
}

impl Mesh {
    /// Every object of a Wavefront OBJ file, or the default scene of a `.gltf` or `.glb` file as it is drawn with no
    /// animation playing: with its nodes' transforms, instances, skins and default morph weights. Polygons may be
    /// concave. No material or texture file is opened. A glTF file that needs Draco or meshopt compression is refused.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let mesh = read(path.as_ref())?;
        mesh.check().map_err(|error| in_file(path.as_ref(), error))?;
        Ok(mesh)
    }

    /// Adds triangles of one material, whose indices count from the vertex `first`.
    fn append(&mut self, first: usize, triangles: impl IntoIterator<Item = [u32; 3]>, material: &str) {
        self.triangles.extend(triangles.into_iter().map(|corners| corners.map(|index| index + first as u32)));
        if self.triangles.len() > self.material_indices.len() {
            let index = self.material_names.iter().position(|name| name == material).unwrap_or_else(|| {
                self.material_names.push(material.into());
                self.material_names.len() - 1
            });
            self.material_indices.resize(self.triangles.len(), index as u32);
        }
    }
}

impl Geometry {
    /// The convex hull of a file that [`Mesh::load`] reads, or of an OBJ file of points alone, multiplied by `scale`.
    pub fn convex_hull_from_file(path: impl AsRef<Path>, scale: f32) -> Result<Self> {
        check::within("scale", scale, SCALES)?;
        Self::convex_hull(read(path.as_ref())?.scaled(scale).vertices).map_err(|error| in_file(path.as_ref(), error))
    }

    /// The convex hull of each node of a glTF file that has a mesh, where the file's scene puts it and multiplied by
    /// `scale`. These can be the [parts](crate::Fracture::of_parts) of a fracture, or the shapes of one body.
    pub fn convex_parts_from_file(path: impl AsRef<Path>, scale: f32) -> Result<Vec<Self>> {
        let path = path.as_ref();
        check::within("scale", scale, SCALES)?;
        let (mesh, ends) = read_with_nodes(path)?;
        let vertices = mesh.scaled(scale).vertices;
        let mut parts = Vec::new();
        let mut start = 0;
        for end in ends {
            if end > start {
                let in_part = |error| in_file(path, format!("part {}: {error}", parts.len()));
                parts.push(Self::convex_hull(vertices[start..end].iter().copied()).map_err(in_part)?);
            }
            start = end;
        }
        if parts.is_empty() {
            Err(in_file(path, "it has no glTF node with a mesh: export it as glTF 2.0"))
        } else {
            Ok(parts)
        }
    }
}

impl HeightField {
    /// A grey PNG of 8 or 16 bits, in which black is 0 and white is `height`. Its top row lies at z = 0, and
    /// the cells at a wholly transparent pixel are holes. A colour image gives its red channel.
    pub fn load_png(path: impl AsRef<Path>, spacing: [f32; 2], height: f32) -> Result<Self> {
        check::coefficient("height", height)?;
        heights::read(&contents(path.as_ref())?, spacing, height).map_err(|cause| in_file(path.as_ref(), cause))
    }
}
