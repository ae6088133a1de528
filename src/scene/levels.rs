//! The keys of meshes and height fields.

use std::path::{Path, PathBuf};

use super::node::{Map, Node};
use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::shape::{Geometry, HeightField, Mesh, TriangleMaterial};
use crate::world::World;

const SOURCE_KEYS: [&str; 4] = ["vertices", "triangles", "file", "scale"];

pub fn file(folder: &Path, node: &Node<'_>) -> Result<PathBuf> {
    Ok(folder.join(node.text()?.replace('\\', "/")))
}

pub fn scale(map: &Map<'_>) -> Result<f32> {
    let positive = |node: &Node<'_>| {
        node.float().and_then(|scale| if scale > 0.0 { Ok(scale) } else { Err(node.fault("must be positive")) })
    };
    Ok(map.read("scale", positive)?.unwrap_or(1.0))
}

fn source(map: &Map<'_>, folder: &Path) -> Result<Mesh> {
    let mesh = match map.one_of(&["vertices", "file"])? {
        ("file", node) => node.place.blame(Mesh::load(file(folder, &node)?))?,
        (_, node) => {
            Mesh::new(node.list(Node::vector)?, map.require("triangles")?.list(|node| node.array(Node::bits))?)
        }
    };
    Ok(mesh.scaled(scale(map)?))
}

pub fn plain_mesh(node: &Node<'_>, folder: &Path) -> Result<Mesh> {
    source(&node.map(&SOURCE_KEYS)?, folder)
}

/// Each with its name, if it has one.
fn materials(map: &Map<'_>) -> Result<Vec<(Option<String>, TriangleMaterial)>> {
    map.list("materials", |node| {
        let map = node.map(&["name", "friction", "restitution", "rolling_resistance", "material_tag"])?;
        let mut material = TriangleMaterial::default();
        type Setter = fn(TriangleMaterial, f32) -> TriangleMaterial;
        for (key, set) in [
            ("friction", TriangleMaterial::friction as Setter),
            ("restitution", TriangleMaterial::restitution),
            ("rolling_resistance", TriangleMaterial::rolling_resistance),
        ] {
            material = map.read(key, Node::float)?.map_or(material, |value| set(material, value));
        }
        Ok((map.read("name", Node::text)?, material.material_tag(map.read("material_tag", Node::bits)?.unwrap_or(0))))
    })
}

pub fn mesh(node: &Node<'_>, folder: &Path) -> Result<Geometry> {
    let map = node.map(&[&SOURCE_KEYS[..], &["two_sided", "materials", "triangle_materials"]].concat())?;
    let mut mesh = source(&map, folder)?.two_sided(map.read("two_sided", Node::flag)?.unwrap_or(false));
    let mut given = materials(&map)?;
    if given.iter().any(|(name, _)| name.is_some()) {
        let names = mesh.material_names();
        if let Some(name) = given.iter().filter_map(|(name, _)| name.as_ref()).find(|name| !names.contains(name)) {
            return Err(node.fault(format!("it has no material named `{name}`, only {names:?}")));
        }
        let find = |wanted: Option<&String>| given.iter().find(|(name, _)| name.as_ref() == wanted).cloned();
        given = names.iter().map(|name| find(Some(name)).or(find(None)).unwrap_or_default()).collect();
    }
    if let Some(indices) = map.read("triangle_materials", |node| node.list(Node::bits))? {
        mesh = mesh.material_indices(indices);
    }
    node.place.blame(Geometry::mesh(&mesh.materials(given.into_iter().map(|(_, material)| material))))
}

pub fn decomposition(node: &Node<'_>, folder: &Path) -> Result<Vec<Geometry>> {
    let map = node.map(&[&SOURCE_KEYS[..], &["max_parts"]].concat())?;
    let max_parts = map.read("max_parts", Node::bits)?.unwrap_or(16);
    node.place.blame(Geometry::convex_decomposition(&source(&map, folder)?, max_parts))
}

fn heights(node: &Node<'_>) -> Result<Vec<Vec<f32>>> {
    node.list(|row| row.list(Node::float))
}

fn cells(node: &Node<'_>) -> Result<Vec<Vec<Option<u32>>>> {
    node.list(|row| row.list(|cell| cell.word(&[("hole", None)]).or_else(|_| cell.bits().map(Some))))
}

pub fn height_field(node: &Node<'_>, folder: &Path) -> Result<Geometry> {
    let map = node.map(&["heights", "file", "height", "cell", "cells", "materials", "two_sided"])?;
    let spacing = map.require("cell")?.array(Node::float)?;
    let mut field = match map.one_of(&["heights", "file"])? {
        ("file", node) => {
            node.place.blame(HeightField::load_png(file(folder, &node)?, spacing, map.require("height")?.float()?))?
        }
        (_, node) => HeightField::new(heights(&node)?, spacing),
    };
    if let Some(cells) = map.read("cells", cells)? {
        field = field.cells(cells);
    }
    let field = field.two_sided(map.read("two_sided", Node::flag)?.unwrap_or(false));
    node.place
        .blame(Geometry::height_field(&field.materials(materials(&map)?.into_iter().map(|(_, material)| material))))
}

/// A change to a part of a height field.
#[derive(Clone, Debug)]
pub struct Reshaping {
    first: [u32; 2],
    heights: Option<Vec<Vec<f32>>>,
    cells: Option<Vec<Vec<Option<u32>>>>,
}

impl Reshaping {
    pub fn read(node: &Node<'_>) -> Result<Self> {
        let map = node.map(&["body", "at", "heights", "cells"])?;
        let first = map.require("at")?.array(Node::bits)?;
        Ok(Self { first, heights: map.read("heights", heights)?, cells: map.read("cells", cells)? })
    }

    pub fn check(&self, world: &World, geometry: GeometryId) -> Result<()> {
        if let Some(rows) = &self.heights {
            world.model.level(geometry)?.check_heights(self.first.into(), rows)?;
        }
        if let Some(rows) = &self.cells {
            world.model.level(geometry)?.check_cells(self.first.into(), rows)?;
        }
        Ok(())
    }

    pub fn apply(&self, world: &mut World, geometry: GeometryId) -> Result<()> {
        self.heights.iter().try_for_each(|rows| world.set_heights(geometry, self.first, rows))?;
        self.cells.iter().try_for_each(|rows| world.set_cells(geometry, self.first, rows))
    }
}
