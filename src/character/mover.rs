//! Collide and slide: moves a capsule by casting it against the mirror. Every position here is that of the capsule's
//! feet.

use std::cell::RefCell;

use glam::DVec3;

use super::{Bump, CharacterConfig, Ground};
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::base::math::Pose;
use crate::model::BodyType;
use crate::model::event::ShapeInfo;
use crate::query::{Queries, QueryFilter, Ray};
use crate::shape::{Convex, Impact};
use crate::world::World;

/// The most surfaces that one move slides along.
const MAX_SLIDES: usize = 6;
/// An overlap of less than this many radii counts as touching.
const SLOP: f64 = 3e-3;
/// The most overlaps that the capsule is pushed out of in one step.
const MAX_PUSH_OUTS: usize = 11;
/// A one-way shape blocks a normal that is within 60° of its direction, as it does on the GPU.
const ONE_WAY_COSINE: f64 = 0.5;

pub struct Mover<'a> {
    world: &'a World,
    queries: Queries<'a>,
    config: &'a CharacterConfig,
    up: DVec3,
    body: [BodyId; 1],
    /// The capsule, with its feet at the origin.
    capsule: Convex,
    /// What the moves so far have run into.
    bumps: RefCell<Vec<Bump>>,
}

impl<'a> Mover<'a> {
    pub fn new(world: &'a World, config: &'a CharacterConfig, body: BodyId, capsule: GeometryId) -> Result<Self> {
        let queries = world.queries();
        let capsule = queries.placed(capsule, Pose::default())?;
        Ok(Self {
            world,
            queries,
            config,
            up: config.up.as_dvec3().normalize(),
            body: [body],
            capsule,
            bumps: RefCell::default(),
        })
    }

    pub fn into_bumps(self) -> Vec<Bump> {
        self.bumps.into_inner()
    }

    fn note_bump(&self, shape: ShapeInfo, point: DVec3, normal: DVec3) {
        let mut bumps = self.bumps.borrow_mut();
        if !self.is_walkable(normal) && bumps.iter().all(|bump| bump.shape.id != shape.id) {
            bumps.push(Bump { shape, point, normal: normal.as_vec3() });
        }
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

    fn slop(&self) -> f64 {
        SLOP * f64::from(self.config.radius)
    }

    fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= f64::from(self.config.max_slope.cos()) - 1e-6
    }

    /// Whether a shape blocks the capsule at a contact with this normal. A body that is light enough to push blocks it
    /// only from above, and a one-way shape only from the side that its direction points to. Neither blocks a capsule
    /// that is already inside it.
    fn blocks(&self, info: ShapeInfo, normal: DVec3, gap: f64) -> bool {
        let (Ok(shape), Ok(body)) = (self.world.shape(info.id), self.world.body(info.body.id)) else { return false };
        let is_light =
            body.body_type() == BodyType::Dynamic && body.mass_properties().mass <= self.config.max_shoved_mass;
        let one_way =
            shape.one_way().map(|one_way| (body.rotation().unwrap_or_default() * one_way.normalize()).as_dvec3());
        let is_clear = gap > -10.0 * self.slop();
        shape.mask() & self.config.category != 0
            && (!is_light || (is_clear && self.is_walkable(normal)))
            && one_way.is_none_or(|one_way| is_clear && one_way.dot(normal) >= ONE_WAY_COSINE)
    }

    fn cast(&self, feet: DVec3, motion: DVec3) -> Option<(ShapeInfo, Impact)> {
        self.queries
            .obstruction(&self.at(feet), motion, self.filter(), |shape, normal, gap| self.blocks(shape, normal, gap))
    }

    /// The first impact of a move. The capsule goes only half way to the side of a dynamic body, because a kinematic
    /// body has infinite mass and would hand over all of its speed on arriving.
    fn approach(&self, feet: DVec3, motion: DVec3) -> Option<Impact> {
        let (shape, mut hit) = self.cast(feet, 2.0 * motion)?;
        let is_dynamic = self.world.body(shape.body.id).is_ok_and(|body| body.body_type() == BodyType::Dynamic);
        if is_dynamic && !self.is_walkable(hit.normal) {
            hit.distance *= 0.5;
        }
        if hit.distance > motion.length() {
            return None;
        }
        self.note_bump(shape, hit.point, hit.normal);
        Some(hit)
    }

    /// The motion that takes the capsule out of the shape that it overlaps most deeply.
    fn deepest_push_out(&self, feet: DVec3) -> Option<DVec3> {
        let capsule = self.at(feet);
        let gaps = self
            .queries
            .gaps(&capsule, self.filter())
            .map(|(shape, gap)| (shape, gap.normal.unwrap_or(self.up), gap.distance));
        let overlaps = gaps.filter(|&(shape, normal, gap)| gap < -self.slop() && self.blocks(shape, normal, gap));
        overlaps.min_by(|a, b| a.2.total_cmp(&b.2).then(a.0.id.cmp(&b.0.id))).map(|(_, normal, gap)| normal * -gap)
    }

    pub fn has_room(&self, feet: DVec3) -> bool {
        self.deepest_push_out(feet).is_none()
    }

    /// Notes the light bodies that the capsule touches. It is not stopped by those, and shoves them.
    pub fn note_shoves(&self, feet: DVec3) {
        let capsule = self.at(feet);
        for (shape, gap) in self.queries.gaps(&capsule, self.filter()).filter(|(_, gap)| gap.distance <= self.slop()) {
            let is_met = self.world.shape(shape.id).is_ok_and(|shape| shape.mask() & self.config.category != 0);
            let is_dynamic = self.world.body(shape.body.id).is_ok_and(|body| body.body_type() == BodyType::Dynamic);
            if is_met && is_dynamic {
                self.note_bump(shape, gap.point, gap.normal.unwrap_or(self.up));
            }
        }
    }

    /// Moves the capsule out of whatever has moved into it.
    pub fn depenetrated(&self, mut feet: DVec3) -> DVec3 {
        for _ in 0..MAX_PUSH_OUTS {
            let Some(push_out) = self.deepest_push_out(feet) else { break };
            feet += push_out;
        }
        feet
    }

    /// Moves the capsule as far as it can go, sliding along the surfaces that it meets. On foot it keeps its heading
    /// and its horizontal speed up a slope, and treats a slope that is too steep as a wall.
    fn slide(&self, mut feet: DVec3, motion: DVec3, is_on_foot: bool) -> DVec3 {
        let mut remaining = motion;
        let mut wanted = motion;
        let mut walls = Vec::new();
        let mut floor = self.up;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.approach(feet, remaining) else { return feet + remaining };
            let fraction = hit.distance / remaining.length();
            feet += remaining * fraction;
            wanted *= 1.0 - fraction;
            match hit.normal {
                normal if is_on_foot && self.is_walkable(normal) => floor = normal,
                normal if is_on_foot => {
                    walls.push(normal.reject_from_normalized(self.up).normalize_or(-remaining.normalize()))
                }
                normal => walls.push(normal),
            }
            remaining = along_walls(wanted, &walls, is_on_foot);
            if is_on_foot {
                remaining -= self.up * (remaining.dot(floor) / floor.dot(self.up));
            }
        }
        feet
    }

    /// Casts the capsule down by at most `depth`. Returns where it stops, and the ground there if it can stand on that,
    /// which takes a walkable surface no higher above its feet than a step or half its radius.
    pub fn cast_down(&self, feet: DVec3, depth: f64) -> Option<(DVec3, Option<Ground>)> {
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

    /// The ground under a capsule that has just been put somewhere.
    pub fn footing(&self, feet: DVec3) -> Option<Ground> {
        self.cast_down(feet, self.slop())?.1
    }

    /// The normal of the tread beyond a contact, if the capsule can stand on that tread. On the edge of a step the
    /// contact's own normal is too steep to tell, so a short ray is cast down just past the edge.
    fn surface_beyond(&self, hit: &Impact) -> Option<DVec3> {
        let reach = 10.0 * self.slop();
        let from = hit.point + (self.up - 0.2 * hit.normal.reject_from_normalized(self.up).normalize_or_zero()) * reach;
        let tread =
            self.queries.cast_ray(Ray::new(from, -self.config.up, 2.0 * reach as f32), self.filter()).ok()??;
        Some(tread.normal.as_dvec3()).filter(|&normal| tread.distance > 0.0 && self.is_walkable(normal))
    }

    /// Moves the capsule over the ground. It climbs a step if that takes it further, and then snaps down onto what is
    /// below.
    pub fn walk(&self, feet: DVec3, ground: Ground, motion: DVec3) -> (DVec3, Option<Ground>) {
        let progress = |to: DVec3| (to - feet).dot(motion);
        let step = f64::from(self.config.step_height);
        let snap = f64::from(self.config.snap_distance) + self.slop();
        let ahead = self.slide(feet, motion, true);
        let in_the_way = self.bumps.take();
        if progress(ahead) < 0.99 * motion.length_squared() {
            let rise = self.cast(feet, self.up * step).map_or(step, |(_, hit)| hit.distance);
            let over = self.slide(feet + self.up * rise, motion, true);
            if let Some((landed, Some(tread))) = self.cast_down(over, rise + snap)
                && (tread.point - ground.point).dot(self.up) <= step + self.slop()
                && progress(landed) > progress(ahead) + 1e-3 * motion.length_squared()
            {
                return (landed, Some(tread));
            }
        }
        // Only a step that it has not climbed is a bump.
        self.bumps.replace(in_the_way);
        self.cast_down(ahead, snap).filter(|(_, ground)| ground.is_some()).unwrap_or((ahead, None))
    }

    /// Moves the capsule through the air, by `sideways` and then by `climb` along `up`. Returns its position, the
    /// ground if it has landed, and how far it really rose if something cut a rise to less than half.
    pub fn fly(&self, feet: DVec3, sideways: DVec3, climb: f64) -> (DVec3, Option<Ground>, Option<f64>) {
        let across = self.slide(feet, sideways, true);
        if let Some((landed, ground @ Some(_))) = self.cast_down(across, (-climb).max(0.0)) {
            return (landed, ground, None);
        }
        let end = self.slide(across, self.up * climb, false);
        let climbed = (end - across).dot(self.up);
        // A capsule that is wedged between two steep faces counts as standing, or it could never jump out.
        let wedge = (climb < 0.0 && climbed > 1e-3 * climb).then(|| self.cast(end, self.up * climb)).flatten();
        let ground = wedge.map(|(shape, hit)| Ground { shape, point: hit.point, normal: self.config.up });
        (end, ground, Some(climbed).filter(|_| climb > 0.0 && climbed < 0.5 * climb))
    }
}

/// The motion nearest to `wanted` that leads into none of the walls. It runs along one wall, along the crease of two,
/// or nowhere. A horizontal motion never follows a crease.
fn along_walls(wanted: DVec3, walls: &[DVec3], is_horizontal: bool) -> DVec3 {
    let along_one = walls.iter().map(|&wall| wanted.reject_from_normalized(wall));
    let creases = walls.iter().flat_map(|a| walls.iter().filter_map(|b| a.cross(*b).try_normalize()));
    let along_two = creases.filter(|_| !is_horizontal).map(|crease| wanted.project_onto_normalized(crease));
    let is_free = |motion: &DVec3| walls.iter().all(|wall| wall.dot(*motion) >= -1e-6 * wanted.length());
    let free = [wanted].into_iter().chain(along_one).chain(along_two).filter(is_free);
    free.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}
