//! The queries of a script, and their answers.

use glam::DVec3;

use super::names::Names;
use super::node::{Location, Map, Node};
use super::shapes::{Geometries, ShapeSpec};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::model::event::ShapeInfo;
use crate::query::{CastHit, ClosestPoint, QueryFilter, Ray, RayBatch, RayBatchOptions};
use crate::world::World;

/// The keys of the entries that `Query` reads.
pub const QUERIES: [&str; 5] = ["raycast", "shape_cast", "overlap", "closest_point", "rays"];

/// The answer to a query in a script.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// The answer to `raycast` or `shape_cast`.
    Hit(Option<CastHit>),
    /// The answer to `raycast` with `hits: all`.
    Hits(Vec<CastHit>),
    /// The answer to `raycast` with `hits: any`.
    Any(bool),
    /// The answer to `overlap`.
    Overlaps(Vec<ShapeInfo>),
    /// The answer to `closest_point`.
    Closest(Option<ClosestPoint>),
    /// The answer to `rays`. The batch has its hits once the step has finished.
    Rays(RayBatch),
}

#[derive(Clone, Copy, Debug)]
enum Hits {
    Nearest,
    All,
    Any,
}

#[derive(Clone, Debug)]
enum Question {
    Ray(Ray, Hits),
    Cast {
        shape: ShapeSpec,
        origin: DVec3,
        direction: glam::Vec3,
        reach: f32,
    },
    /// What a shape at an origin overlaps, or without a shape what holds that point.
    Overlap(Option<ShapeSpec>, DVec3),
    Closest(DVec3, f32),
    Batch(Vec<Ray>),
}

#[derive(Clone, Debug)]
pub struct Query {
    question: Question,
    mask: u32,
    /// The name of a body, or of a grid, that the query passes through.
    pub excluded: Option<String>,
}

fn reach(map: &Map<'_>) -> Result<f32> {
    Ok(map.read("max_distance", Node::float)?.unwrap_or(f32::INFINITY))
}

impl Query {
    pub fn read(key: &str, node: &Node<'_>, geometries: &mut Geometries<'_>) -> Result<Self> {
        let own: &[_] = match key {
            "raycast" => &["direction", "max_distance", "hits"],
            "shape_cast" => &["shape", "direction", "max_distance"],
            "overlap" => &["shape"],
            "closest_point" => &["max_distance"],
            _ => &["directions", "max_distance"],
        };
        let map = node.map(&[&["origin"], own, &["mask", "exclude"]].concat())?;
        let origin = map.require("origin")?.point()?;
        let reach = reach(&map)?;
        let direction = || map.require("direction")?.vector();
        let question = match key {
            "raycast" => {
                let hits = map.read("hits", |node| {
                    node.word(&[("nearest", Hits::Nearest), ("all", Hits::All), ("any", Hits::Any)])
                })?;
                Question::Ray(Ray::new(origin, direction()?, reach), hits.unwrap_or(Hits::Nearest))
            }
            "shape_cast" => {
                let shape = ShapeSpec::read_single(&map.require("shape")?, geometries)?;
                Question::Cast { shape, origin, direction: direction()?, reach }
            }
            "overlap" => Question::Overlap(map.read("shape", |node| ShapeSpec::read_single(node, geometries))?, origin),
            "closest_point" => Question::Closest(origin, reach),
            _ => Question::Batch(map.require("directions")?.list(|node| Ok(Ray::new(origin, node.vector()?, reach)))?),
        };
        Ok(Self {
            question,
            mask: map.read("mask", Node::integer32)?.unwrap_or(u32::MAX),
            excluded: map.read("exclude", Node::text)?,
        })
    }

    /// Runs the query. One that runs on the host first waits for the step before.
    pub fn ask(
        &self,
        world: &mut World,
        names: &Names<BodyId>,
        geometries: &[GeometryId],
        location: &Location,
    ) -> Result<Answer> {
        let excluded = match &self.excluded {
            Some(name) => names.living(name, world, location)?,
            None => Vec::new(),
        };
        if let Question::Batch(rays) = &self.question {
            if excluded.len() > 1 {
                return Err(location.error("a batch of rays can exclude only one body"));
            }
            let mut options = RayBatchOptions::default().mask(self.mask);
            if let Some(&body) = excluded.first() {
                options = options.excluding(body);
            }
            return world.cast_rays(rays, options).map(Answer::Rays);
        }
        world.wait(world.recorded_tick())?;
        let queries = world.queries();
        let filter = QueryFilter::default().mask(self.mask).excluding(&excluded);
        match self.question {
            Question::Ray(ray, Hits::Nearest) => queries.cast_ray(ray, filter).map(Answer::Hit),
            Question::Ray(ray, Hits::All) => queries.cast_ray_all(ray, filter).map(Answer::Hits),
            Question::Ray(ray, Hits::Any) => queries.ray_hits_any(ray, filter).map(Answer::Any),
            Question::Cast { ref shape, origin, direction, reach } => {
                let (geometry, pose) = shape.placed(geometries, origin);
                queries
                    .cast_shape(geometry, pose.rotation, Ray::new(pose.position, direction, reach), filter)
                    .map(Answer::Hit)
            }
            Question::Overlap(Some(ref shape), origin) => {
                let (geometry, pose) = shape.placed(geometries, origin);
                queries.overlap_shape(geometry, pose, filter).map(Answer::Overlaps)
            }
            Question::Overlap(None, point) => queries.overlap_point(point, filter).map(Answer::Overlaps),
            Question::Closest(point, reach) => queries.closest_point(point, reach, filter).map(Answer::Closest),
            Question::Batch(_) => unreachable!("a batch has been answered above"),
        }
    }
}
