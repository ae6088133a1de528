//! An entry of `bodies`: one body, or a grid of copies.

use std::sync::Arc;

use glam::DVec3;

use super::body_properties::BodyProperty;
use super::fracture;
use super::node::{Location, Node};
use super::shapes::{Geometries, ShapeSpec};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId, GroupId};
use crate::model::{Body, BodyType, Breakable, OnHit};
use crate::shape::MassOverride;
use crate::world::World;

/// Copies of a body, `count` along each axis and `step` apart.
#[derive(Clone, Debug)]
struct Grid {
    count: [usize; 3],
    step: DVec3,
    location: Location,
}

impl Grid {
    fn read(node: &Node<'_>) -> Result<Self> {
        let map = node.map(&["count", "step"])?;
        let positive = |node: &Node<'_>| match node.integer()? {
            0 => Err(node.error("a count must be at least 1")),
            count => Ok(count.try_into().unwrap_or(usize::MAX)),
        };
        Ok(Self {
            count: map.require("count")?.triple(positive, 1)?,
            step: map.require("step")?.point()?,
            location: map.location,
        })
    }

    /// The offset of a copy from the first. The index runs fastest along x, then along z, then along y.
    fn offset(&self, index: usize) -> DVec3 {
        let [nx, _, nz] = self.count;
        let x = index % nx;
        let y = index / (nx * nz);
        let z = index / nx % nz;
        self.step * DVec3::new(x as f64, y as f64, z as f64)
    }
}

/// How many bodies and shapes some entries of a scene would add.
#[derive(Default)]
pub struct PlannedCounts {
    bodies: usize,
    shapes: usize,
}

/// An entry of `bodies`, as it was read.
#[derive(Clone, Debug)]
pub struct BodySpec {
    name: Option<String>,
    properties: Vec<BodyProperty>,
    shapes: Arc<[ShapeSpec]>,
    grid: Option<Grid>,
    group: Option<String>,
    on_hit: Option<OnHit>,
    breakable: Option<Breakable>,
    /// The number of pieces of each copy.
    pieces: usize,
    pub location: Location,
}

impl BodySpec {
    pub fn read(node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let map = node
            .map(&[&["name", "shapes", "grid", "group", "on_hit", "fracture"][..], &BodyProperty::keys()].concat())?;
        let shapes = map.require("shapes")?;
        let mut spec = Self {
            name: map.read("name", Node::text)?,
            properties: BodyProperty::read_all(&map)?,
            shapes: geometries.shape_list(&shapes)?,
            grid: map.read("grid", Grid::read)?,
            group: map.read("group", Node::text)?,
            on_hit: map.read("on_hit", |node| node.word(&[("remove", OnHit::Remove), ("stick", OnHit::Stick)]))?,
            breakable: None,
            pieces: 0,
            location: map.location.clone(),
        };
        if spec.shapes.is_empty() {
            return Err(shapes.error("a body needs at least one shape"));
        }
        if let Some(node) = map.get("fracture") {
            let (outline, pieces, breakable) = fracture::read(&node, &spec.shapes, geometries)?;
            spec = Self { shapes: [outline].into(), breakable: Some(breakable), pieces, ..spec };
        }
        Ok(spec)
    }

    /// The number of bodies that the entry makes.
    pub fn count(&self) -> usize {
        self.grid.as_ref().map_or(1, |grid| grid.count.into_iter().fold(1, usize::saturating_mul))
    }

    /// Adds this entry's bodies and shapes to `planned`, and checks that the world has room for the total.
    pub fn check_room(&self, world: &World, planned: &mut PlannedCounts) -> Result<()> {
        let shapes_per_body = self.shapes.iter().map(ShapeSpec::count).sum::<usize>() + self.pieces;
        planned.bodies = planned.bodies.saturating_add(self.count().saturating_mul(1 + self.pieces));
        planned.shapes = planned.shapes.saturating_add(self.count().saturating_mul(shapes_per_body));
        let location = match &self.grid {
            Some(grid) => &grid.location,
            None => &self.location,
        };
        location.annotate(world.check_room(planned.bodies, planned.shapes))
    }

    /// The entry's name, if its bodies are breakable.
    pub fn breakable_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.breakable.is_some())
    }

    /// The name of each body, followed by those of its pieces. It is empty if the entry has no name.
    pub fn names(&self) -> impl Iterator<Item = String> + '_ {
        let of_copy =
            |name: &String, index| if self.grid.is_some() { format!("{name}[{index}]") } else { name.clone() };
        let copies = self.name.iter().flat_map(move |name| (0..self.count()).map(move |index| of_copy(name, index)));
        copies.flat_map(|name| {
            let pieces: Vec<_> = (0..self.pieces).map(|index| format!("{name}[{index}]")).collect();
            [name].into_iter().chain(pieces)
        })
    }

    /// Adds all of the bodies or, on an error, none, and returns their ids in the order of `names`. `geometries` has
    /// the id of each of the scene's geometries.
    pub fn add_to(&self, world: &mut World, geometries: &[GeometryId]) -> Result<Vec<BodyId>> {
        let mut body = BodyProperty::define_all(&self.properties, BodyType::Dynamic, MassOverride::default());
        for spec in self.shapes.iter() {
            for shape in spec.shapes(geometries) {
                body = body.with(shape);
            }
        }
        body.properties.on_hit = self.on_hit;
        body.breakable = self.breakable.clone().map(Box::new);
        if let Some(name) = &self.group {
            // Bodies that are refused must leave no new group behind.
            if world.group_named(name).is_none() {
                self.location.annotate(world.check_bodies(self.copies_of(&body)))?;
            }
            body = body.group(group_named(world, name)?);
        }
        let mut ids = Vec::new();
        for id in self.location.annotate(world.add_bodies(self.copies_of(&body)))? {
            ids.push(id);
            ids.extend(world.body(id)?.pieces());
        }
        Ok(ids)
    }

    /// A copy of the body for each point of the grid.
    fn copies_of(&self, body: &Body) -> impl Iterator<Item = Body> {
        (0..self.count()).map(move |index| {
            let offset = self.grid.as_ref().map_or(DVec3::ZERO, |grid| grid.offset(index));
            body.clone().at(body.pose.position + offset)
        })
    }
}

/// Finds the group with a name, and adds one if there is none.
pub fn group_named(world: &mut World, name: &str) -> Result<GroupId> {
    match world.group_named(name) {
        Some(group) => Ok(group),
        None => world.add_group(name),
    }
}
