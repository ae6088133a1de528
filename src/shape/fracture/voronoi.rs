//! Scatters seeds through a solid, and gives each the part of the solid that is nearer to it than to any other.

use glam::{DVec3, Vec3};

use super::check_piece_count;
use super::polyhedron::Bounds;
use super::region::Region;
use crate::base::check;
use crate::base::error::Result;
use crate::base::plane::Plane;

/// A seed is the one of this many random points that lies furthest from the earlier seeds, which avoids slivers.
const CANDIDATES: usize = 4;
/// The search for a point inside the solid is given up after this many misses.
const MAX_MISSES: usize = 100_000;

/// How [`Fracture::voronoi`](crate::Fracture::voronoi) cuts a solid up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Voronoi {
    pieces: u32,
    seed: u64,
    focus: Option<(Vec3, f32)>,
}

impl Voronoi {
    /// This many pieces of about one size, from 1 to [`Fracture::MAX_PIECES`](crate::Fracture::MAX_PIECES).
    pub fn new(pieces: u32) -> Self {
        Self { pieces, seed: 0, focus: None }
    }

    /// Picks another pattern. The same seed always gives the same pieces. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Puts half of the pieces within `radius` of a point, and makes them finer toward it.
    pub fn focus(self, point: impl Into<Vec3>, radius: f32) -> Self {
        Self { focus: Some((point.into(), radius)), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_piece_count(self.pieces as usize)?;
        if let Some((point, radius)) = self.focus {
            check::local("focus", point)?;
            check::size("the radius of the focus", radius)?;
        }
        Ok(())
    }

    /// Returns the points of each piece's hull, and each piece's seed.
    pub(super) fn cut(&self, regions: &[Region], plane: Plane) -> Result<(Vec<Vec<DVec3>>, Vec<DVec3>)> {
        let seeds = self.seeds(regions, plane)?;
        let mut hulls = Vec::new();
        for &(region, seed) in &seeds {
            let rivals = seeds.iter().filter(|&&(other_region, other)| other_region == region && other != seed);
            let mut rivals: Vec<DVec3> = rivals.map(|&(_, other)| other).collect();
            rivals.sort_by(|a, b| a.distance_squared(seed).total_cmp(&b.distance_squared(seed)));
            let mut cell = regions[region].blank();
            for rival in rivals {
                if cell.corners().all(|corner| 2.0 * corner.distance(seed) < rival.distance(seed)) {
                    break;
                }
                let normal = (rival - seed).normalize();
                cell.clip(normal, normal.dot(rival.midpoint(seed)));
            }
            hulls.push(regions[region].points_in(&cell));
        }
        Ok((hulls, seeds.into_iter().map(|(_, seed)| seed).collect()))
    }

    /// Returns each seed with the index of its region. The first seeds go one to each region.
    fn seeds(&self, regions: &[Region], plane: Plane) -> Result<Vec<(usize, DVec3)>> {
        if (self.pieces as usize) < regions.len() {
            return Err(check::invalid("the number of pieces", self.pieces, "at least the number of shapes"));
        }
        let bounds = Bounds::around(regions.iter().flat_map(|region| [region.bounds().lower, region.bounds().upper]));
        let mut random = SplitMix(self.seed);
        let mut seeds: Vec<(usize, DVec3)> = Vec::new();
        for index in 0..self.pieces as usize {
            let own_region = regions.get(index);
            let focus = self.focus.filter(|_| own_region.is_none() && index % 2 == 1);
            let mut candidates = Vec::new();
            for _ in 0..CANDIDATES {
                let mut try_point = || {
                    let mut point = match focus {
                        Some((center, radius)) => random.toward(center.as_dvec3(), radius.into(), bounds)?,
                        None => random.within(own_region.map_or(bounds, Region::bounds)),
                    };
                    if plane.is_on {
                        point.z = 0.0;
                    }
                    match own_region {
                        Some(region) => region.contains(point).then_some((index, point)),
                        None => Some((regions.iter().position(|region| region.contains(point))?, point)),
                    }
                };
                candidates.push((0..MAX_MISSES).find_map(|_| try_point()).ok_or_else(|| match focus {
                    Some((point, _)) => check::invalid("focus", point.to_array(), "within its radius of the solid"),
                    None => check::invalid("the solid", format_args!("too thin"), "thick enough to hold seeds"),
                })?);
            }
            let clearance = |&(_, point): &(usize, DVec3)| {
                seeds.iter().map(|(_, seed)| seed.distance_squared(point)).fold(f64::INFINITY, f64::min)
            };
            let best = candidates.into_iter().max_by(|a, b| clearance(a).total_cmp(&clearance(b)));
            seeds.extend(best);
        }
        Ok(seeds)
    }
}

/// The SplitMix64 generator of Steele, Lea and Flood. A seed has to give the same pieces in every release, which no
/// crate of generators promises.
struct SplitMix(u64);

impl SplitMix {
    /// A number from 0 up to 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn within(&mut self, Bounds { lower, upper }: Bounds) -> DVec3 {
        lower + (upper - lower) * DVec3::new(self.fraction(), self.fraction(), self.fraction())
    }

    /// One try at a point of a ball that also lies in `bounds`. Points near the centre are the likeliest.
    fn toward(&mut self, center: DVec3, radius: f64, bounds: Bounds) -> Option<DVec3> {
        let lower = bounds.lower.max(center - radius);
        let upper = bounds.upper.min(center + radius);
        let point = self.within(Bounds { lower, upper });
        (point.distance(center) < radius * self.fraction()).then_some(point)
    }
}
