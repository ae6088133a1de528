//! The keys of meshes and height fields.

use std::path::{Path, PathBuf};

use super::node::{Map, Node};
use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::shape::{Geometry, HeightField, Mesh, TriangleMaterial};
use crate::world::World;

const SOURCE_KEYS: [&str; 4] = ["vertices", "triangles", "file", "scale"];

/// The most hulls in a decomposition, unless the scene says otherwise.
const DEFAULT_MAX_PARTS: u32 = 16;

/// Reads a path that is relative to `folder`, and may have either kind of slash.
pub fn file(folder: &Path, node: &Node<'_>) -> Result<PathBuf> {
    Ok(folder.join(node.text()?.replace('\\', "/")))
}

pub fn scale(map: &Map<'_>) -> Result<f32> {
    let Some(node) = map.get("scale") else { return Ok(1.0) };
    let scale = node.float()?;
    if scale > 0.0 { Ok(scale) } else { Err(node.error("must be positive")) }
}

/// Reads a mesh's triangles, from lists or from a file, and scales them.
fn source(map: &Map<'_>, folder: &Path) -> Result<Mesh> {
    let mesh = match map.one_of(&["vertices", "file"])? {
        ("file", node) => node.location.annotate(Mesh::load(file(folder, &node)?))?,
        (_, node) => {
            Mesh::new(node.list(Node::vector)?, map.require("triangles")?.list(|node| node.array(Node::integer32))?)
        }
    };
    Ok(mesh.scaled(scale(map)?))
}

/// Reads a mesh that has no materials.
pub fn plain_mesh(node: &Node<'_>, folder: &Path) -> Result<Mesh> {
    source(&node.map(&SOURCE_KEYS)?, folder)
}

/// Reads the key `materials`. Each material comes with its name, if it has one.
fn materials(map: &Map<'_>) -> Result<Vec<(Option<String>, TriangleMaterial)>> {
    map.list("materials", |node| {
        let map = node.map(&["name", "friction", "restitution", "rolling_resistance", "material_tag"])?;
        let mut material = TriangleMaterial::default();
        material = map.apply("friction", material, Node::float, TriangleMaterial::friction)?;
        material = map.apply("restitution", material, Node::float, TriangleMaterial::restitution)?;
        material = map.apply("rolling_resistance", material, Node::float, TriangleMaterial::rolling_resistance)?;
        Ok((
            map.read("name", Node::text)?,
            material.material_tag(map.read("material_tag", Node::integer32)?.unwrap_or(0)),
        ))
    })
}

pub fn mesh(node: &Node<'_>, folder: &Path) -> Result<Geometry> {
    let map = node.map(&[&SOURCE_KEYS[..], &["two_sided", "materials", "triangle_materials"]].concat())?;
    let mut mesh = source(&map, folder)?.two_sided(map.read("two_sided", Node::flag)?.unwrap_or(false));
    let mut given = materials(&map)?;
    if given.iter().any(|(name, _)| name.is_some()) {
        let names = mesh.material_names();
        if let Some(name) = given.iter().filter_map(|(name, _)| name.as_ref()).find(|name| !names.contains(name)) {
            return Err(node.error(format!("it has no material named `{name}`, only {names:?}")));
        }
        // Each of the file's materials takes the entry with its name, or else the first entry that has no name.
        let find = |wanted: Option<&String>| given.iter().find(|(name, _)| name.as_ref() == wanted).cloned();
        given = names.iter().map(|name| find(Some(name)).or(find(None)).unwrap_or_default()).collect();
    }
    if let Some(indices) = map.read("triangle_materials", |node| node.list(Node::integer32))? {
        mesh = mesh.material_indices(indices);
    }
    node.location.annotate(Geometry::mesh(&mesh.materials(given.into_iter().map(|(_, material)| material))))
}

pub fn decomposition(node: &Node<'_>, folder: &Path) -> Result<Vec<Geometry>> {
    let map = node.map(&[&SOURCE_KEYS[..], &["max_parts"]].concat())?;
    let max_parts = map.read("max_parts", Node::integer32)?.unwrap_or(DEFAULT_MAX_PARTS);
    node.location.annotate(Geometry::convex_decomposition(&source(&map, folder)?, max_parts))
}

fn heights(node: &Node<'_>) -> Result<Vec<Vec<f32>>> {
    node.list(|row| row.list(Node::float))
}

/// Reads the index of the material of each cell, which is None for a hole.
fn cells(node: &Node<'_>) -> Result<Vec<Vec<Option<u32>>>> {
    node.list(|row| row.list(|cell| cell.word(&[("hole", None)]).or_else(|_| cell.integer32().map(Some))))
}

pub fn height_field(node: &Node<'_>, folder: &Path) -> Result<Geometry> {
    let map = node.map(&["heights", "file", "height", "cell", "cells", "materials", "two_sided"])?;
    let spacing = map.require("cell")?.array(Node::float)?;
    let mut field = match map.one_of(&["heights", "file"])? {
        ("file", node) => node.location.annotate(HeightField::load_png(
            file(folder, &node)?,
            spacing,
            map.require("height")?.float()?,
        ))?,
        (_, node) => HeightField::new(heights(&node)?, spacing),
    };
    if let Some(cells) = map.read("cells", cells)? {
        field = field.cells(cells);
    }
    let field = field.two_sided(map.read("two_sided", Node::flag)?.unwrap_or(false));
    let field = field.materials(materials(&map)?.into_iter().map(|(_, material)| material));
    node.location.annotate(Geometry::height_field(&field))
}

/// A change to a part of a height field.
#[derive(Clone, Debug)]
pub struct HeightFieldEdit {
    first: [u32; 2],
    heights: Option<Vec<Vec<f32>>>,
    cells: Option<Vec<Vec<Option<u32>>>>,
}

impl HeightFieldEdit {
    pub fn read(node: &Node<'_>) -> Result<Self> {
        let map = node.map(&["body", "at", "heights", "cells"])?;
        let first = map.require("at")?.array(Node::integer32)?;
        Ok(Self { first, heights: map.read("heights", heights)?, cells: map.read("cells", cells)? })
    }

    /// Finds whatever `apply` would refuse, and changes nothing.
    pub fn check(&self, world: &World, geometry: GeometryId) -> Result<()> {
        if let Some(rows) = &self.heights {
            world.model.geometries().concave(geometry)?.check_heights(self.first.into(), rows)?;
        }
        if let Some(rows) = &self.cells {
            world.model.geometries().concave(geometry)?.check_cells(self.first.into(), rows)?;
        }
        Ok(())
    }

    pub fn apply(&self, world: &mut World, geometry: GeometryId) -> Result<()> {
        if let Some(rows) = &self.heights {
            world.set_heights(geometry, self.first, rows)?;
        }
        if let Some(rows) = &self.cells {
            world.set_cells(geometry, self.first, rows)?;
        }
        Ok(())
    }
}
