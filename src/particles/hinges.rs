//! The hinges by which a fabric resists bending by angle.
//!
//! A hinge can be only as stiff as its particles' mass over the squared step allows, and a force crosses one hinge in a
//! step. On a fine mesh that is limp however stiff it is meant to be. So what the mesh's own hinges cannot give is left
//! to those of coarser meshes over the same particles, each with edges twice as long. Every one of them is a
//! discretisation of the same plate (Grinspun and others 2003), so their stiffnesses add up.

use std::collections::BTreeSet;

use glam::Vec3;

use super::Fabric;
use super::graph::{Adjacency, far_corners, nearest_sources};
use super::matter::FABRIC_STEP;
use crate::schema::FabricHinge;

/// The coarsest mesh has edges of about two to this power of the fabric's own.
const MAX_LEVEL: u32 = 4;
/// A coarse mesh uses few of the particles, so a level has several, up to this many.
const MAX_MESHES_PER_LEVEL: u32 = 8;
/// A coarse triangle is left out if its height is under this fraction of the edge that it shares.
const MIN_COARSE_HEIGHT: f32 = 0.3;
/// A coarse mesh lacks those hinges and frays at the border, which leaves a cantilever of it softer by about this
/// factor.
const COARSE_STIFFENING: f32 = 1.35;
/// A hinge treats a particle as having this multiple of its mass, divided by the number of the particle's hinges.
const HINGE_MASS_SHARE: f32 = 1.2;

/// A hinge of a fabric at rest.
struct Hinge {
    vertices: [u32; 4],
    rest_angle: f32,
    /// Its stiffness over the fabric's.
    shape_factor: f32,
    /// The squared gradient of its angle at each of its vertices.
    gradients: [f32; 4],
}

/// The hinges of the meshes of one coarseness.
struct Level {
    hinges: Vec<Hinge>,
    meshes: u32,
}

impl Hinge {
    /// `bend_of_triangles` in `shaders/particles/fabric/hinges.wgsl` has the same angle and gradients.
    fn of_triangles(vertices: [u32; 4], points: &[Vec3], min_height: f32) -> Option<Self> {
        let [_, edge, left, right] = vertices.map(|vertex| points[vertex as usize] - points[vertices[0] as usize]);
        let along = edge.try_normalize()?;
        let normals = [along.cross(left), right.cross(along)];
        let heights = normals.map(Vec3::length);
        if heights[0].min(heights[1]) <= min_height * edge.length() {
            return None;
        }
        let [at_left, at_right] = normals.map(|normal| normal / normal.length_squared());
        let at_head = -(at_left * left.dot(along) + at_right * right.dot(along)) / edge.length();
        Some(Self {
            vertices,
            rest_angle: normals[1].cross(normals[0]).dot(along).atan2(normals[0].dot(normals[1])),
            shape_factor: 2.0 * edge.length() / (heights[0] + heights[1]),
            gradients: [at_left + at_right + at_head, at_head, at_left, at_right].map(Vec3::length_squared),
        })
    }

    fn of_rope(middle: u32, stride: u32, points: &[Vec3]) -> Option<Self> {
        let vertices = [middle, middle, middle - stride, middle + stride];
        let [_, _, left, right] = vertices.map(|vertex| points[vertex as usize] - points[middle as usize]);
        let [at_left, at_right] = [left, right].map(|arm| arm.length().recip());
        (at_left + at_right).is_finite().then(|| Self {
            vertices,
            rest_angle: right.cross(left).length().atan2(-left.dot(right)),
            shape_factor: 2.0 / (left.length() + right.length()),
            gradients: [(at_left + at_right).powi(2), 0.0, at_left.powi(2), at_right.powi(2)],
        })
    }

    /// The particles that it moves.
    fn moved(&self) -> impl Iterator<Item = usize> {
        self.vertices
            .into_iter()
            .zip(self.gradients)
            .filter(|&(_, slope)| slope > 0.0)
            .map(|(vertex, _)| vertex as usize)
    }
}

/// The surface or the rope that hinges are laid over.
pub struct Sheet<'a> {
    pub fabric: &'a Fabric,
    pub points: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    pub links: &'a Adjacency,
}

impl Sheet<'_> {
    /// The hinges for the fabric's bending stiffness, which are none if it has none.
    pub fn hinges(&self) -> Vec<FabricHinge> {
        let stiffness = self.fabric.bend_stiffness;
        if stiffness == 0.0 {
            return Vec::new();
        }
        // A coarse hinge would span a tear without knowing of it.
        let max_level = if self.fabric.tear_strain.is_some() { 0 } else { MAX_LEVEL };
        let mut levels = Vec::new();
        let mut splits = vec![0.0; self.points.len()];
        for coarseness in 0..=max_level {
            let level = self.level(coarseness);
            for vertex in level.hinges.iter().flat_map(Hinge::moved) {
                splits[vertex] += 1.0 / HINGE_MASS_SHARE;
            }
            levels.push(level);
            if levels.iter().map(|level| self.capacity(level, &splits)).sum::<f32>() >= stiffness {
                break;
            }
        }

        levels.retain(|level| !level.hinges.is_empty());
        let mut left = stiffness;
        let mut hinges = Vec::new();
        for (index, level) in levels.iter().enumerate() {
            // If the levels together fall short, every hinge is as stiff as it can be.
            let is_last = index + 1 == levels.len();
            let share = if is_last { left } else { self.capacity(level, &splits).min(left) };
            left -= share;
            hinges.extend(level.hinges.iter().map(|hinge| FabricHinge {
                vertices: hinge.vertices,
                splits: hinge.vertices.map(|vertex| splits[vertex as usize].max(1.0)),
                rest_angle: hinge.rest_angle,
                stiffness: hinge.shape_factor * share / level.meshes as f32,
                ..FabricHinge::default()
            }));
        }
        hinges
    }

    /// The bending stiffness that nearly every hinge of a level can give in a stable step, times the level's meshes.
    fn capacity(&self, level: &Level, splits: &[f32]) -> f32 {
        let mass = self.fabric.mass / self.points.len() as f32;
        let pinned = self.pinned();
        let mut capacities = Vec::new();
        for hinge in &level.hinges {
            let terms = hinge.vertices.into_iter().zip(hinge.gradients);
            let free_terms = terms.filter(|(vertex, _)| !pinned.contains(vertex));
            let response: f32 = free_terms.map(|(vertex, gradient)| splits[vertex as usize] * gradient / mass).sum();
            if response > 0.0 {
                capacities.push(1.0 / (response * FABRIC_STEP * FABRIC_STEP * hinge.shape_factor));
            }
        }
        capacities.sort_by(f32::total_cmp);
        capacities.get(capacities.len() / 16).map_or(0.0, |capacity| capacity * level.meshes as f32)
    }

    fn pinned(&self) -> BTreeSet<u32> {
        self.fabric.pins.iter().map(|&(particle, _)| particle).collect()
    }

    fn level(&self, coarseness: u32) -> Level {
        let stride = 1 << coarseness;
        if self.triangles.is_empty() {
            let middles = stride..(self.points.len() as u32).saturating_sub(stride);
            let hinges = middles.filter_map(|middle| Hinge::of_rope(middle, stride, self.points)).collect();
            return Level { hinges, meshes: stride };
        }
        if coarseness == 0 {
            return Level { hinges: self.hinges_between(self.triangles, 1e-3), meshes: 1 };
        }
        let meshes = stride.min(MAX_MESHES_PER_LEVEL);
        let of_mesh = |mesh| self.hinges_between(&self.coarse_mesh(stride, mesh), MIN_COARSE_HEIGHT);
        let stiffened = |hinge: Hinge| Hinge { shape_factor: COARSE_STIFFENING * hinge.shape_factor, ..hinge };
        Level { hinges: (0..meshes).flat_map(of_mesh).map(stiffened).collect(), meshes }
    }

    fn hinges_between(&self, triangles: &[[u32; 3]], min_height: f32) -> Vec<Hinge> {
        let mut hinges = Vec::new();
        for ((a, b), corners) in far_corners(triangles) {
            for pair in corners.windows(2) {
                hinges.extend(Hinge::of_triangles([a, b, pair[0], pair[1]], self.points, min_height));
            }
        }
        hinges
    }

    /// Picks particles that are `stride` links apart, and joins three of them wherever their nearest particles meet.
    fn coarse_mesh(&self, stride: u32, seed: u32) -> Vec<[u32; 3]> {
        // Every pin is picked, so that two rows of them clamp the mesh. The border comes next, so that the mesh reaches
        // it.
        let pinned = self.pinned();
        let on_border: BTreeSet<u32> = far_corners(self.triangles)
            .into_iter()
            .filter(|(_, corners)| corners.len() == 1)
            .flat_map(|((a, b), _)| [a, b])
            .collect();
        let mut candidates: Vec<u32> = (0..self.points.len() as u32).collect();
        candidates.sort_by_cached_key(|particle| {
            let shuffled = crc32fast::hash(bytemuck::bytes_of(&[particle.wrapping_mul(0x9e37_79b9), seed, stride]));
            (!pinned.contains(particle), !on_border.contains(particle), shuffled.wrapping_mul(0x85eb_ca6b))
        });

        let mut hops_to_pick = vec![stride; self.points.len()];
        let mut picks = Vec::new();
        for candidate in candidates {
            if hops_to_pick[candidate as usize] == stride || pinned.contains(&candidate) {
                picks.push((candidate, candidate));
                self.spread_hops(candidate, &mut hops_to_pick);
            }
        }
        let nearest = nearest_sources(self.points, self.links, &picks);
        let mut triangles = BTreeSet::new();
        for triangle in self.triangles {
            let mut owners = triangle.map(|corner| nearest[corner as usize].map_or(corner, |(pick, _)| pick));
            owners.sort_unstable();
            if owners[0] != owners[1] && owners[1] != owners[2] {
                triangles.insert(owners);
            }
        }
        triangles.into_iter().collect()
    }

    /// Lowers each particle's count of hops to its count from `pick`, by a breadth-first search.
    fn spread_hops(&self, pick: u32, hops: &mut [u32]) {
        hops[pick as usize] = 0;
        let mut frontier = std::collections::VecDeque::from([pick]);
        while let Some(particle) = frontier.pop_front() {
            for &other in &self.links[particle as usize] {
                if hops[particle as usize] + 1 < hops[other as usize] {
                    hops[other as usize] = hops[particle as usize] + 1;
                    frontier.push_back(other);
                }
            }
        }
    }
}
