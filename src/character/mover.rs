//! Sliding a capsule through the mirror. Positions are those of its feet.

use glam::DVec3;

use super::{CharacterConfig, Ground};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::base::math::Pose;
use crate::model::BodyType;
use crate::model::event::ShapeInfo;
use crate::query::{Queries, QueryFilter, Ray};
use crate::shape::{Convex, Impact};
use crate::world::World;

/// The most surfaces that one move turns at.
const SLIDES: usize = 6;
/// In radii: an overlap of less is touching.
const OVERLAP: f64 = 3e-3;

pub struct Mover<'a> {
    world: &'a World,
    queries: Queries<'a>,
    config: &'a CharacterConfig,
    up: DVec3,
    body: [BodyId; 1],
    /// With its feet at the origin.
    capsule: Convex,
}

impl<'a> Mover<'a> {
    pub fn new(world: &'a World, config: &'a CharacterConfig, body: BodyId, capsule: GeometryId) -> Result<Self> {
        let queries = world.queries();
        let capsule = queries.placed(capsule, Pose::default())?;
        Ok(Self { world, queries, config, up: config.up.as_dvec3().normalize(), body: [body], capsule })
    }

    fn at(&self, feet: DVec3) -> Convex {
        let mut capsule = self.capsule.clone();
        capsule.pose.position += feet;
        capsule
    }

    fn filter(&self) -> QueryFilter<'_> {
        QueryFilter::default()
            .mask(self.config.mask)
            .excluding(&self.body)
            .in_world(self.world.model.world_of(self.body[0].index()))
    }

    fn overlap(&self) -> f64 {
        OVERLAP * f64::from(self.config.radius)
    }

    fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= f64::from(self.config.max_slope.cos()) - 1e-6
    }

    /// Whether a shape stands in the way with this normal. A one-way shape, or a body light enough to shove,
    /// does so only from its top, and only if the capsule is not already in it.
    fn blocks(&self, info: ShapeInfo, normal: DVec3, gap: f64) -> bool {
        let (Ok(shape), Ok(body)) = (self.world.shape(info.id), self.world.body(info.body.id)) else { return false };
        let is_light =
            body.body_type() == BodyType::Dynamic && body.mass_properties().mass <= self.config.max_shoved_mass;
        let way = shape.one_way().map(|way| (body.rotation().unwrap_or_default() * way.normalize()).as_dvec3());
        let is_clear = gap > -10.0 * self.overlap();
        shape.mask() & self.config.category != 0
            && (!is_light || (is_clear && self.is_walkable(normal)))
            && way.is_none_or(|way| is_clear && way.dot(normal) >= 0.5)
    }

    fn cast(&self, feet: DVec3, shift: DVec3) -> Option<(ShapeInfo, Impact)> {
        self.queries
            .obstruction(&self.at(feet), shift, self.filter(), |shape, normal, gap| self.blocks(shape, normal, gap))
    }

    /// What a move meets. It goes only halfway to the side of a dynamic body: the kinematic capsule has no mass
    /// to lose, and would hand over all of its speed on arriving.
    fn approach(&self, feet: DVec3, shift: DVec3) -> Option<Impact> {
        let (shape, mut hit) = self.cast(feet, 2.0 * shift)?;
        let is_dynamic = self.world.body(shape.body.id).is_ok_and(|body| body.body_type() == BodyType::Dynamic);
        if is_dynamic && !self.is_walkable(hit.normal) {
            hit.distance *= 0.5;
        }
        Some(hit).filter(|hit| hit.distance <= shift.length())
    }

    /// The way out of what it is deepest in.
    fn way_out(&self, feet: DVec3) -> Option<DVec3> {
        let capsule = self.at(feet);
        let gaps = self
            .queries
            .gaps(&capsule, self.filter())
            .map(|(shape, gap)| (shape, gap.normal.unwrap_or(self.up), gap.distance));
        let overlaps = gaps.filter(|&(shape, normal, gap)| gap < -self.overlap() && self.blocks(shape, normal, gap));
        overlaps.min_by(|a, b| a.2.total_cmp(&b.2).then(a.0.id.cmp(&b.0.id))).map(|(_, normal, gap)| normal * -gap)
    }

    pub fn has_room(&self, feet: DVec3) -> bool {
        self.way_out(feet).is_none()
    }

    /// Out of whatever has moved into it.
    pub fn freed(&self, feet: DVec3) -> DVec3 {
        std::iter::successors(Some(feet), |&feet| Some(feet + self.way_out(feet)?))
            .take(2 * SLIDES)
            .last()
            .unwrap_or(feet)
    }

    /// Moves as far as it can, turning along what it meets. On foot it keeps its heading and its pace up a
    /// slope, and takes one that is too steep for a wall.
    fn slide(&self, mut feet: DVec3, shift: DVec3, is_on_foot: bool) -> DVec3 {
        let (mut left, mut wanted, mut walls) = (shift, shift, Vec::<DVec3>::new());
        let mut floor = self.up;
        for _ in 0..SLIDES {
            let Some(hit) = self.approach(feet, left) else { return feet + left };
            let part = hit.distance / left.length();
            feet += left * part;
            wanted *= 1.0 - part;
            match hit.normal {
                normal if is_on_foot && self.is_walkable(normal) => floor = normal,
                normal if is_on_foot => {
                    walls.push(normal.reject_from_normalized(self.up).normalize_or(-left.normalize()))
                }
                normal => walls.push(normal),
            }
            left = along_walls(wanted, &walls, is_on_foot);
            if is_on_foot {
                left -= self.up * (left.dot(floor) / floor.dot(self.up));
            }
        }
        feet
    }

    /// Where it comes down within `depth`, and what it could stand on there.
    fn lowered(&self, feet: DVec3, depth: f64) -> Option<(DVec3, Option<Ground>)> {
        let (shape, hit) = self.cast(feet, self.up * -depth)?;
        let normal = if self.is_walkable(hit.normal) { Some(hit.normal) } else { self.surface_beyond(&hit) };
        let ground = normal.map(|normal| Ground { shape, point: hit.point, normal: normal.as_vec3() });
        let feet = feet - self.up * hit.distance;
        Some((
            feet,
            ground.filter(|ground| {
                (ground.point - feet).dot(self.up) <= f64::from(self.config.step_height.max(0.5 * self.config.radius))
            }),
        ))
    }

    /// What it stands on where it has just been put.
    pub fn footing(&self, feet: DVec3) -> Option<Ground> {
        self.lowered(feet, self.overlap())?.1
    }

    /// On the edge of a step the capsule's own normal is steep. This is that of the tread, if it can be stood on.
    fn surface_beyond(&self, hit: &Impact) -> Option<DVec3> {
        let reach = 10.0 * self.overlap();
        let from = hit.point + (self.up - 0.2 * hit.normal.reject_from_normalized(self.up).normalize_or_zero()) * reach;
        let tread =
            self.queries.cast_ray(Ray::new(from, -self.config.up, 2.0 * reach as f32), self.filter()).ok()??;
        Some(tread.normal.as_dvec3()).filter(|&normal| tread.distance > 0.0 && self.is_walkable(normal))
    }

    /// Over the ground, up a step if that gets it further, and down onto what is below.
    pub fn walk(&self, feet: DVec3, ground: Ground, shift: DVec3) -> (DVec3, Option<Ground>) {
        let progress = |to: DVec3| (to - feet).dot(shift);
        let (step, snap) = (f64::from(self.config.step_height), f64::from(self.config.snap_distance) + self.overlap());
        let level = self.slide(feet, shift, true);
        if progress(level) < 0.99 * shift.length_squared() {
            let rise = self.cast(feet, self.up * step).map_or(step, |(_, hit)| hit.distance);
            let over = self.slide(feet + self.up * rise, shift, true);
            if let Some((landed, Some(tread))) = self.lowered(over, rise + snap)
                && (tread.point - ground.point).dot(self.up) <= step + self.overlap()
                && progress(landed) > progress(level) + 1e-3 * shift.length_squared()
            {
                return (landed, Some(tread));
            }
        }
        self.lowered(level, snap).filter(|(_, ground)| ground.is_some()).unwrap_or((level, None))
    }

    /// Through the air, by `climb` along `up`. The last of the results is how far it did climb, if something was in the way.
    pub fn fly(&self, feet: DVec3, sideways: DVec3, climb: f64) -> (DVec3, Option<Ground>, Option<f64>) {
        let across = self.slide(feet, sideways, true);
        if let Some((landed, ground @ Some(_))) = self.lowered(across, (-climb).max(0.0)) {
            return (landed, ground, None);
        }
        let end = self.slide(across, self.up * climb, false);
        let climbed = (end - across).dot(self.up);
        // Wedged between two steep faces it stands, or it could never jump out.
        let wedge = (climb < 0.0 && climbed > 1e-3 * climb).then(|| self.cast(end, self.up * climb)).flatten();
        let ground = wedge.map(|(shape, hit)| Ground { shape, point: hit.point, normal: self.config.up });
        (end, ground, Some(climbed).filter(|_| climb > 0.0 && climbed < 0.5 * climb))
    }
}

/// The nearest to `wanted` that leads into none of the walls: along one, along the crease of two, or nowhere.
fn along_walls(wanted: DVec3, walls: &[DVec3], is_concave: bool) -> DVec3 {
    let along_one = walls.iter().map(|&wall| wanted.reject_from_normalized(wall));
    let creases = walls.iter().flat_map(|a| walls.iter().filter_map(|b| a.cross(*b).try_normalize()));
    let along_two = creases.filter(|_| !is_concave).map(|crease| wanted.project_onto_normalized(crease));
    let is_free = |shift: &DVec3| walls.iter().all(|wall| wall.dot(*shift) >= -1e-6 * wanted.length());
    let free = [wanted].into_iter().chain(along_one).chain(along_two).filter(is_free);
    free.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}
