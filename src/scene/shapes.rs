//! The keys of a shape. Shapes that describe the same geometry share one.

use std::collections::HashMap;
use std::path::Path;

use glam::{Quat, Vec3};

use super::node::{Map, Node, Place};
use crate::{Geometry, GeometryId, Result, Shape};

const GEOMETRY_KEYS: [&str; 4] = ["sphere", "capsule", "box", "hull"];
pub const MATERIAL_KEYS: [&str; 4] = ["density", "friction", "restitution", "rolling_resistance"];

#[derive(Clone, Debug)]
pub struct GeometrySpec {
    pub geometry: Geometry,
    pub place: Place,
}

pub struct Geometries<'a> {
    folder: &'a Path,
    pub specs: Vec<GeometrySpec>,
    by_description: HashMap<String, usize>,
}

impl<'a> Geometries<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, specs: Vec::new(), by_description: HashMap::new() }
    }

    /// The index of the geometry among the specs.
    fn read(&mut self, kind: &str, node: &Node<'_>) -> Result<usize> {
        let description = format!("{kind} {}", node.contents());
        if let Some(&index) = self.by_description.get(&description) {
            return Ok(index);
        }
        let geometry = self.geometry(kind, node)?;
        self.specs.push(GeometrySpec { geometry, place: node.place.clone() });
        self.by_description.insert(description, self.specs.len() - 1);
        Ok(self.specs.len() - 1)
    }

    fn geometry(&self, kind: &str, node: &Node<'_>) -> Result<Geometry> {
        let rounded =
            |geometry: Geometry, map: &Map<'_>| Ok(geometry.rounded(map.read("rounding", Node::float)?.unwrap_or(0.0)));
        match kind {
            "sphere" => Ok(Geometry::sphere(node.map(&["radius"])?.require("radius")?.float()?)),
            "capsule" => {
                let map = node.map(&["radius", "a", "b"])?;
                Ok(Geometry::capsule(
                    map.require("a")?.vector()?,
                    map.require("b")?.vector()?,
                    map.require("radius")?.float()?,
                ))
            }
            "box" => {
                let map = node.map(&["size", "rounding"])?;
                rounded(Geometry::cuboid(map.require("size")?.vector()?), &map)
            }
            _ => {
                let map = node.map(&["points", "file", "scale", "rounding"])?;
                rounded(self.hull(&map)?, &map)
            }
        }
    }

    fn hull(&self, map: &Map<'_>) -> Result<Geometry> {
        let positive = |node: &Node<'_>| {
            node.float().and_then(|scale| if scale > 0.0 { Ok(scale) } else { Err(node.fault("must be positive")) })
        };
        let scale = map.read("scale", positive)?.unwrap_or(1.0);
        let (source, node) = map.one_of(&["points", "file"])?;
        node.place.blame(match source {
            "points" => Geometry::convex_hull(node.list(|point| Ok(point.vector()? * scale))?),
            _ => Geometry::convex_hull_from_obj(self.folder.join(node.text()?.replace('\\', "/")), scale),
        })
    }
}

/// Changes to a shape's material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MaterialSpec([Option<f32>; 4]);

impl MaterialSpec {
    pub fn read(map: &Map<'_>) -> Result<Self> {
        let [density, friction, restitution, rolling] = MATERIAL_KEYS.map(|key| map.read(key, Node::float));
        Ok(Self([density?, friction?, restitution?, rolling?]))
    }

    pub fn applied_to(self, shape: Shape) -> Shape {
        let setters = [Shape::density, Shape::friction, Shape::restitution, Shape::rolling_resistance];
        setters
            .into_iter()
            .zip(self.0)
            .fold(shape, |shape, (set, value)| value.map_or(shape, |value| set(shape, value)))
    }
}

#[derive(Clone, Debug)]
pub struct ShapeSpec {
    geometry: usize,
    position: Vec3,
    rotation: Quat,
    material: MaterialSpec,
    user_data: u64,
}

impl ShapeSpec {
    pub fn read(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let map = node.map(&[&GEOMETRY_KEYS[..], &["position", "rotation", "user_data"], &MATERIAL_KEYS].concat())?;
        let (kind, geometry) = map.one_of(&GEOMETRY_KEYS)?;
        Ok(Self {
            geometry: geometries.read(kind, &geometry)?,
            position: map.read("position", Node::vector)?.unwrap_or_default(),
            rotation: map.read("rotation", Node::rotation)?.unwrap_or_default(),
            material: MaterialSpec::read(&map)?,
            user_data: map.read("user_data", Node::integer)?.unwrap_or_default(),
        })
    }

    pub fn shape(&self, geometries: &[GeometryId]) -> Shape {
        let shape =
            Shape::new(geometries[self.geometry]).at(self.position).rotation(self.rotation).user_data(self.user_data);
        self.material.applied_to(shape)
    }
}
