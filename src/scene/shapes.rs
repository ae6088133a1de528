//! The keys of a shape. Shapes that describe the same geometry share one.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::concave;
use super::interner::Interner;
use super::node::{Location, Map, Node};
use crate::base::error::Result;
use crate::base::id::GeometryId;
use crate::base::math::Pose;
use crate::model::{MixRule, Shape, Tire};
use crate::planar;
use crate::shape::{Fracture, Geometry, PlacedGeometry};

const GEOMETRY_KEYS: [&str; 14] = [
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
    "parts",
];

#[derive(Clone, Debug)]
pub struct GeometrySpec {
    pub geometry: Geometry,
    /// The fracture that the geometry is the outline of, if it is one.
    pub fracture: Option<Fracture>,
    pub location: Location,
}

/// The distinct geometries of a scene, gathered as its shapes are read.
pub struct Geometries<'a> {
    /// The folder that the scene's files are relative to.
    pub folder: &'a Path,
    pub specs: Vec<GeometrySpec>,
    interner: Interner,
    /// The indices in `specs` of each geometry that has been read, by its kind and contents.
    by_description: HashMap<String, Range<usize>>,
    /// The lists of shapes that have been read, by address, so that all the aliases of one share it.
    shape_lists: HashMap<usize, Arc<[ShapeSpec]>>,
}

impl<'a> Geometries<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            specs: Vec::new(),
            interner: Interner::default(),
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

    /// Reads a geometry, and returns its indices in `specs`. Only a decomposition and parts have more than one.
    fn read(&mut self, kind: &str, node: &Node<'_>) -> Result<Range<usize>> {
        let description = format!("{kind} {}", self.interner.describe(node.value));
        if let Some(known) = self.by_description.get(&description) {
            return Ok(known.clone());
        }
        let parts = if kind == "decomposition" {
            concave::decomposition(node, self.folder)?
        } else if kind == "parts" {
            let map = node.map(&["file", "scale"])?;
            let file = map.require("file")?;
            file.location
                .annotate(Geometry::convex_parts_from_file(concave::file(self.folder, &file)?, concave::scale(&map)?))?
        } else {
            vec![self.geometry(kind, node)?]
        };
        let indices = self.specs.len()..self.specs.len() + parts.len();
        self.specs.extend(parts.into_iter().map(|geometry| GeometrySpec {
            geometry,
            fracture: None,
            location: node.location.clone(),
        }));
        self.by_description.insert(description, indices.clone());
        Ok(indices)
    }

    /// Builds a fracture, unless one with this description has been. Returns its index in `specs`, and the number of
    /// its pieces.
    pub fn fracture(
        &mut self,
        description: String,
        location: &Location,
        build: impl FnOnce() -> Result<Fracture>,
    ) -> Result<(usize, usize)> {
        let index = match self.by_description.get(&description) {
            Some(known) => known.start,
            None => {
                let fracture = location.annotate(build())?;
                let geometry = fracture.outline.clone();
                self.by_description.insert(description, self.specs.len()..self.specs.len() + 1);
                self.specs.push(GeometrySpec { geometry, fracture: Some(fracture), location: location.clone() });
                self.specs.len() - 1
            }
        };
        Ok((index, self.specs[index].fracture.as_ref().map_or(0, |fracture| fracture.pieces().len())))
    }

    fn geometry(&self, kind: &str, node: &Node<'_>) -> Result<Geometry> {
        let rounded =
            |geometry: Geometry, map: &Map<'_>| Ok(geometry.rounded(map.read("rounding", Node::float)?.unwrap_or(0.0)));
        match kind {
            "circle" | "polygon" | "segment" | "chain" if !node.location.is_planar => {
                Err(node.error("this shape needs `world: {planar: true}`"))
            }
            "polygon" => {
                let map = node.map(&["points", "rounding"])?;
                let corners = map.require("points")?.list(planar_point)?;
                let polygon = node.location.annotate(planar::Geometry::polygon(corners))?;
                rounded(polygon.into(), &map)
            }
            "segment" => {
                let map = node.map(&["a", "b"])?;
                let a = planar_point(&map.require("a")?)?;
                let b = planar_point(&map.require("b")?)?;
                Ok(node.location.annotate(planar::Geometry::segment(a, b))?.into())
            }
            "chain" => {
                let map = node.map(&["points", "loop"])?;
                let points = map.require("points")?.list(planar_point)?;
                let is_loop = map.read("loop", Node::flag)?.unwrap_or(false);
                let chain =
                    if is_loop { planar::Geometry::chain_loop(points) } else { planar::Geometry::chain(points) };
                Ok(node.location.annotate(chain)?.into())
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
            "mesh" => concave::mesh(node, self.folder),
            "height_field" => concave::height_field(node, self.folder),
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
        let scale = concave::scale(map)?;
        let (source, node) = map.one_of(&["points", "file"])?;
        node.location.annotate(match source {
            "points" => Geometry::convex_hull(node.list(|point| Ok(point.vector()? * scale))?),
            _ => Geometry::convex_hull_from_file(concave::file(self.folder, &node)?, scale),
        })
    }
}

fn planar_point(node: &Node<'_>) -> Result<[f32; 2]> {
    node.array(Node::float)
}

/// The value of a key that a shape's entry and a script's `set` share, with the builder that takes it.
#[derive(Clone, Copy, Debug)]
pub enum ShapeProperty {
    Number(fn(Shape, f32) -> Shape, f32),
    Bits(fn(Shape, u32) -> Shape, u32),
    Flag(fn(Shape, bool) -> Shape, bool),
    Vector(fn(Shape, Vec3) -> Shape, Vec3),
    Rule(fn(Shape, Option<MixRule>) -> Shape, Option<MixRule>),
    /// The stiffness and the damping, or none for rigid contacts.
    ContactSpring(Option<[f32; 2]>),
    Tire(Option<Tire>),
}

const MIX_RULES: [(&str, Option<MixRule>); 6] = [
    ("default", None),
    ("geometric_mean", Some(MixRule::GeometricMean)),
    ("mean", Some(MixRule::Mean)),
    ("least", Some(MixRule::Least)),
    ("product", Some(MixRule::Product)),
    ("greatest", Some(MixRule::Greatest)),
];

type Reader = fn(&Node<'_>) -> Result<ShapeProperty>;

/// The keys of those properties, in the order in which they are applied.
const PROPERTIES: [(&str, Reader); 18] = [
    ("density", |node| Ok(ShapeProperty::Number(Shape::density, node.float()?))),
    ("friction", |node| Ok(ShapeProperty::Number(Shape::friction, node.float()?))),
    ("restitution", |node| Ok(ShapeProperty::Number(Shape::restitution, node.float()?))),
    ("friction_rule", |node| Ok(ShapeProperty::Rule(Shape::friction_rule, node.word(&MIX_RULES)?))),
    ("restitution_rule", |node| Ok(ShapeProperty::Rule(Shape::restitution_rule, node.word(&MIX_RULES)?))),
    ("contact_spring", |node| match node.flag() {
        Ok(false) => Ok(ShapeProperty::ContactSpring(None)),
        _ => Ok(ShapeProperty::ContactSpring(Some(node.numbers(["stiffness", "damping"])?))),
    }),
    ("tire", |node| Ok(ShapeProperty::Tire(tire(node)?))),
    ("rolling_resistance", |node| Ok(ShapeProperty::Number(Shape::rolling_resistance, node.float()?))),
    ("surface_velocity", |node| Ok(ShapeProperty::Vector(Shape::surface_velocity, node.vector()?))),
    ("scale", |node| Ok(ShapeProperty::Vector(Shape::scale, node.float().map(Vec3::splat).or_else(|_| node.size())?))),
    ("one_way", |node| match node.flag() {
        Ok(is_on) => Ok(ShapeProperty::Flag(|shape, is_on| shape.one_way(is_on.then_some(Vec3::Y)), is_on)),
        Err(_) => Ok(ShapeProperty::Vector(|shape, direction| shape.one_way(Some(direction)), node.vector()?)),
    }),
    ("material_tag", |node| Ok(ShapeProperty::Bits(Shape::material_tag, node.integer32()?))),
    ("category", |node| Ok(ShapeProperty::Bits(Shape::category, node.integer32()?))),
    ("mask", |node| Ok(ShapeProperty::Bits(Shape::mask, node.integer32()?))),
    ("sensor", |node| Ok(ShapeProperty::Flag(Shape::sensor, node.flag()?))),
    ("events", |node| Ok(ShapeProperty::Flag(Shape::events, node.flag()?))),
    ("contact_events", |node| Ok(ShapeProperty::Flag(Shape::contact_events, node.flag()?))),
    ("hit_threshold", |node| Ok(ShapeProperty::Number(|shape, speed| shape.hit_events(Some(speed)), node.float()?))),
];

/// Reads a tyre's slip curves, or `true` for the default ones, or `false` for none.
pub fn tire(node: &Node<'_>) -> Result<Option<Tire>> {
    if let Ok(is_on) = node.flag() {
        return Ok(is_on.then(Tire::default));
    }
    let map = node.map(&["peak_slip_ratio", "peak_slip_angle", "sliding_grip"])?;
    let usual = Tire::default();
    Ok(Some(Tire {
        peak_slip_ratio: map.read("peak_slip_ratio", Node::float)?.unwrap_or(usual.peak_slip_ratio),
        peak_slip_angle: map.read("peak_slip_angle", Node::float)?.unwrap_or(usual.peak_slip_angle),
        sliding_grip: map.read("sliding_grip", Node::float)?.unwrap_or(usual.sliding_grip),
    }))
}

impl ShapeProperty {
    pub fn keys() -> [&'static str; PROPERTIES.len()] {
        PROPERTIES.map(|(key, _)| key)
    }

    pub fn read_all(map: &Map<'_>) -> Result<Vec<Self>> {
        map.read_each(&PROPERTIES)
    }

    pub fn apply_all(properties: &[Self], mut shape: Shape) -> Shape {
        for property in properties {
            shape = match *property {
                Self::Number(set, value) => set(shape, value),
                Self::Bits(set, value) => set(shape, value),
                Self::Flag(set, value) => set(shape, value),
                Self::Vector(set, value) => set(shape, value),
                Self::Rule(set, value) => set(shape, value),
                Self::ContactSpring(Some([stiffness, damping])) => shape.contact_spring(stiffness, damping),
                Self::ContactSpring(None) => shape.rigid_contacts(),
                Self::Tire(tire) => shape.tire(tire),
            };
        }
        shape
    }
}

/// An entry of `shapes`, as it was read.
#[derive(Clone, Debug)]
pub struct ShapeSpec {
    /// The indices of its geometries among the scene's. A decomposition has one for each part.
    geometry: Range<usize>,
    position: Vec3,
    rotation: Quat,
    properties: Vec<ShapeProperty>,
    user_data: u64,
}

impl ShapeSpec {
    pub fn read(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let map =
            node.map(&[&GEOMETRY_KEYS[..], &["position", "rotation", "user_data"], &ShapeProperty::keys()].concat())?;
        let (kind, geometry) = map.one_of(&GEOMETRY_KEYS)?;
        Ok(Self {
            geometry: geometries.read(kind, &geometry)?,
            position: map.read("position", Node::vector)?.unwrap_or_default(),
            rotation: map.read("rotation", Node::rotation)?.unwrap_or_default(),
            properties: ShapeProperty::read_all(&map)?,
            user_data: map.read("user_data", Node::integer)?.unwrap_or_default(),
        })
    }

    /// Reads the shape of a query, which has to be one convex solid.
    pub fn read_single(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let spec = Self::read(node, geometries)?;
        if spec.count() == 1 { Ok(spec) } else { Err(node.error("a query cannot take a decomposition: use a hull")) }
    }

    /// The number of shapes that the entry makes.
    pub fn count(&self) -> usize {
        self.geometry.len()
    }

    pub fn shapes(&self, geometries: &[GeometryId]) -> impl Iterator<Item = Shape> {
        geometries[self.geometry.clone()].iter().map(|&geometry| {
            let shape = Shape::new(geometry).at(self.position).rotation(self.rotation).user_data(self.user_data);
            ShapeProperty::apply_all(&self.properties, shape)
        })
    }

    /// The shape without its geometry and its place.
    pub fn material(&self) -> Shape {
        ShapeProperty::apply_all(&self.properties, Shape::new(GeometryId::from(0)).user_data(self.user_data))
    }

    /// The indices of its geometries, and its place.
    pub fn placement(&self) -> (Range<usize>, Vec3, Quat) {
        (self.geometry.clone(), self.position, self.rotation)
    }

    pub fn solids(&self, geometries: &Geometries<'_>) -> Vec<PlacedGeometry> {
        let specs = &geometries.specs[self.geometry.clone()];
        specs.iter().map(|spec| (spec.geometry.clone(), self.position, self.rotation)).collect()
    }

    /// A shape of the same material, whose geometry is the outline of a fracture.
    pub fn as_outline(&self, geometry: usize) -> Self {
        let mut properties = self.properties.clone();
        properties.push(ShapeProperty::Vector(Shape::scale, Vec3::ONE));
        Self { geometry: geometry..geometry + 1, position: Vec3::ZERO, rotation: Quat::IDENTITY, properties, ..*self }
    }

    /// The geometry and the pose in the world of a query's shape, whose frame is at `origin`.
    pub fn placed(&self, geometries: &[GeometryId], origin: DVec3) -> (GeometryId, Pose) {
        (geometries[self.geometry.start], Pose::new(origin + self.position.as_dvec3(), self.rotation))
    }
}
