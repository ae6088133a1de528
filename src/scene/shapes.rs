//! The keys of a shape. Shapes that describe the same geometry share one.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::contents::Contents;
use super::levels;
use super::node::{Map, Node, Place};
use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::base::math::Pose;
use crate::model::Shape;
use crate::planar;
use crate::shape::Geometry;

const GEOMETRY_KEYS: [&str; 13] = [
    "circle",
    "polygon",
    "segment",
    "chain",
    "sphere",
    "capsule",
    "box",
    "hull",
    "cylinder",
    "cone",
    "mesh",
    "height_field",
    "decomposition",
];

#[derive(Clone, Debug)]
pub struct GeometrySpec {
    pub geometry: Geometry,
    pub place: Place,
}

pub struct Geometries<'a> {
    pub folder: &'a Path,
    pub specs: Vec<GeometrySpec>,
    contents: Contents,
    by_description: HashMap<String, Range<usize>>,
    /// The lists of shapes that have been read, by address, so that all the aliases of one share it.
    shape_lists: HashMap<usize, Arc<[ShapeSpec]>>,
}

impl<'a> Geometries<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            specs: Vec::new(),
            contents: Contents::default(),
            by_description: HashMap::new(),
            shape_lists: HashMap::new(),
        }
    }

    pub fn shape_list(&mut self, node: &Node<'_>) -> Result<Arc<[ShapeSpec]>> {
        let address = node.value.address();
        if let Some(known) = address.and_then(|address| self.shape_lists.get(&address)) {
            return Ok(known.clone());
        }
        let shapes: Arc<[ShapeSpec]> = node.list(|shape| ShapeSpec::read(shape, self))?.into();
        if let Some(address) = address {
            self.shape_lists.insert(address, shapes.clone());
        }
        Ok(shapes)
    }

    /// Its places among the specs: one, unless it is a decomposition.
    fn read(&mut self, kind: &str, node: &Node<'_>) -> Result<Range<usize>> {
        let description = format!("{kind} {}", self.contents.describe(node.value));
        if let Some(known) = self.by_description.get(&description) {
            return Ok(known.clone());
        }
        let parts = if kind == "decomposition" {
            levels::decomposition(node, self.folder)?
        } else {
            vec![self.geometry(kind, node)?]
        };
        let places = self.specs.len()..self.specs.len() + parts.len();
        self.specs.extend(parts.into_iter().map(|geometry| GeometrySpec { geometry, place: node.place.clone() }));
        self.by_description.insert(description, places.clone());
        Ok(places)
    }

    fn geometry(&self, kind: &str, node: &Node<'_>) -> Result<Geometry> {
        let rounded =
            |geometry: Geometry, map: &Map<'_>| Ok(geometry.rounded(map.read("rounding", Node::float)?.unwrap_or(0.0)));
        match kind {
            "circle" | "polygon" | "segment" | "chain" if !node.place.is_planar => {
                Err(node.fault("this shape needs `world: {planar: true}`"))
            }
            "polygon" => {
                let map = node.map(&["points", "rounding"])?;
                rounded(node.place.blame(planar::Geometry::polygon(map.require("points")?.list(flat)?))?.into(), &map)
            }
            "segment" => {
                let map = node.map(&["a", "b"])?;
                node.place
                    .blame(planar::Geometry::segment(flat(&map.require("a")?)?, flat(&map.require("b")?)?))
                    .map(Into::into)
            }
            "chain" => {
                let map = node.map(&["points", "loop"])?;
                let (points, is_loop) =
                    (map.require("points")?.list(flat)?, map.read("loop", Node::flag)? == Some(true));
                node.place
                    .blame(if is_loop { planar::Geometry::chain_loop(points) } else { planar::Geometry::chain(points) })
                    .map(Into::into)
            }
            "sphere" | "circle" => Ok(Geometry::sphere(node.map(&["radius"])?.require("radius")?.float()?)),
            "capsule" => {
                let map = node.map(&["radius", "a", "b"])?;
                Ok(Geometry::capsule(
                    map.require("a")?.vector()?,
                    map.require("b")?.vector()?,
                    map.require("radius")?.float()?,
                ))
            }
            "cylinder" | "cone" => {
                let map = node.map(&["radius", "height"])?;
                let make = if kind == "cone" { Geometry::cone } else { Geometry::cylinder };
                Ok(make(map.require("radius")?.float()?, map.require("height")?.float()?))
            }
            "mesh" => levels::mesh(node, self.folder),
            "height_field" => levels::height_field(node, self.folder),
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
        let scale = levels::scale(map)?;
        let (source, node) = map.one_of(&["points", "file"])?;
        node.place.blame(match source {
            "points" => Geometry::convex_hull(node.list(|point| Ok(point.vector()? * scale))?),
            _ => Geometry::convex_hull_from_file(levels::file(self.folder, &node)?, scale),
        })
    }
}

fn flat(node: &Node<'_>) -> Result<[f32; 2]> {
    node.array(Node::float)
}

/// One key of a shape that `set` in a script shares, with its value.
#[derive(Clone, Copy, Debug)]
pub enum Quality {
    Number(fn(Shape, f32) -> Shape, f32),
    Bits(fn(Shape, u32) -> Shape, u32),
    Flag(fn(Shape, bool) -> Shape, bool),
    Vector(fn(Shape, Vec3) -> Shape, Vec3),
}

type Reader = fn(&Node<'_>) -> Result<Quality>;

/// In the order in which they are applied.
const QUALITIES: [(&str, Reader); 14] = [
    ("density", |node| Ok(Quality::Number(Shape::density, node.float()?))),
    ("friction", |node| Ok(Quality::Number(Shape::friction, node.float()?))),
    ("restitution", |node| Ok(Quality::Number(Shape::restitution, node.float()?))),
    ("rolling_resistance", |node| Ok(Quality::Number(Shape::rolling_resistance, node.float()?))),
    ("surface_velocity", |node| Ok(Quality::Vector(Shape::surface_velocity, node.vector()?))),
    ("scale", |node| Ok(Quality::Vector(Shape::scale, node.float().map(Vec3::splat).or_else(|_| node.size())?))),
    ("one_way", |node| match node.flag() {
        Ok(is_on) => Ok(Quality::Flag(|shape, is_on| shape.one_way(is_on.then_some(Vec3::Y)), is_on)),
        Err(_) => Ok(Quality::Vector(|shape, direction| shape.one_way(Some(direction)), node.vector()?)),
    }),
    ("material_tag", |node| Ok(Quality::Bits(Shape::material_tag, node.bits()?))),
    ("category", |node| Ok(Quality::Bits(Shape::category, node.bits()?))),
    ("mask", |node| Ok(Quality::Bits(Shape::mask, node.bits()?))),
    ("sensor", |node| Ok(Quality::Flag(Shape::sensor, node.flag()?))),
    ("events", |node| Ok(Quality::Flag(Shape::events, node.flag()?))),
    ("contact_events", |node| Ok(Quality::Flag(Shape::contact_events, node.flag()?))),
    ("hit_threshold", |node| Ok(Quality::Number(|shape, speed| shape.hit_events(Some(speed)), node.float()?))),
];

impl Quality {
    pub fn keys() -> [&'static str; QUALITIES.len()] {
        QUALITIES.map(|(key, _)| key)
    }

    pub fn read_all(map: &Map<'_>) -> Result<Vec<Self>> {
        QUALITIES.iter().filter_map(|(key, read)| map.read(key, read).transpose()).collect()
    }

    pub fn apply_all(qualities: &[Self], shape: Shape) -> Shape {
        qualities.iter().fold(shape, |shape, quality| match *quality {
            Self::Number(set, value) => set(shape, value),
            Self::Bits(set, value) => set(shape, value),
            Self::Flag(set, value) => set(shape, value),
            Self::Vector(set, value) => set(shape, value),
        })
    }
}

#[derive(Clone, Debug)]
pub struct ShapeSpec {
    geometry: Range<usize>,
    position: Vec3,
    rotation: Quat,
    qualities: Vec<Quality>,
    user_data: u64,
}

impl ShapeSpec {
    pub fn read(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let map = node.map(&[&GEOMETRY_KEYS[..], &["position", "rotation", "user_data"], &Quality::keys()].concat())?;
        let (kind, geometry) = map.one_of(&GEOMETRY_KEYS)?;
        Ok(Self {
            geometry: geometries.read(kind, &geometry)?,
            position: map.read("position", Node::vector)?.unwrap_or_default(),
            rotation: map.read("rotation", Node::rotation)?.unwrap_or_default(),
            qualities: Quality::read_all(&map)?,
            user_data: map.read("user_data", Node::integer)?.unwrap_or_default(),
        })
    }

    /// For a query, which takes one convex solid.
    pub fn read_single(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let spec = Self::read(node, geometries)?;
        if spec.count() == 1 { Ok(spec) } else { Err(node.fault("a query cannot take a decomposition: use a hull")) }
    }

    pub fn count(&self) -> usize {
        self.geometry.len()
    }

    pub fn shapes(&self, geometries: &[GeometryId]) -> impl Iterator<Item = Shape> {
        geometries[self.geometry.clone()].iter().map(|&geometry| {
            let shape = Shape::new(geometry).at(self.position).rotation(self.rotation).user_data(self.user_data);
            Quality::apply_all(&self.qualities, shape)
        })
    }

    /// For a query that puts it at `origin`.
    pub fn placed(&self, geometries: &[GeometryId], origin: DVec3) -> (GeometryId, Pose) {
        (geometries[self.geometry.start], Pose::new(origin + self.position.as_dvec3(), self.rotation))
    }
}
