//! A fabric's links, triangles, hinges and tethers, as the GPU reads them.

use glam::Vec3;

use super::Fabric;
use super::graph::{Adjacency, far_corners, rotations};
use super::hinges::Sheet;
use super::tethers::add_tethers;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{FabricHinge, FabricLink, FabricTriangle, FabricVertex, NONE, TETHERS};

/// What the kernels need to know about how a fabric's particles are connected. It never changes.
#[derive(Debug, Default)]
pub struct FabricTopology {
    /// One for each particle. Each names its range of `strands`.
    pub fabric_vertices: Vec<FabricVertex>,
    /// The links of each particle in turn, each particle's followed by the triangles that it is a corner of.
    pub strands: Vec<FabricLink>,
    pub triangles: Vec<FabricTriangle>,
    pub hinges: Vec<FabricHinge>,
    /// The length of the longest link along an edge.
    pub longest_edge: f32,
    pub tear_strain: Option<f32>,
    /// The rest volume of a soft body, or 0 for any other fabric.
    pub volume: f32,
}

// All links are solved at once, with mass splitting. A link treats a particle as having one of these multiples of its
// mass, divided by the number of the particle's links of that kind. So they act as relaxation factors.
const STRETCH_MASS_SHARE: f32 = 1.5;
const BEND_MASS_SHARE: f32 = 0.4;
/// A particle's mass is split at least this many ways. The few links of a rope all pull along one line, so they
/// overshoot as readily as the many of a cloth.
const MIN_SPLIT: usize = 3;

impl FabricTopology {
    pub fn new(fabric: &Fabric, points: &[Vec3], mut triangles: Vec<[u32; 3]>, spacing: f32) -> Result<Self> {
        let volume = if fabric.keeps_volume { enclosed_volume(points, &mut triangles)? } else { 0.0 };
        let [stretch_links, bend_links] = links(points.len(), &triangles);
        // Each particle gets the other two corners of every triangle that it is a corner of. A triangle's first corner
        // also gets the triangle's index.
        let mut opposite_edges = vec![Vec::new(); points.len()];
        for (index, &triangle) in triangles.iter().enumerate() {
            for [a, b, c] in rotations(triangle) {
                opposite_edges[a as usize].push((b, c, (a == triangle[0]).then_some(index)));
            }
        }

        let inverse_mass = points.len() as f32 / fabric.mass;
        let link_kinds = [
            (&stretch_links, STRETCH_MASS_SHARE, fabric.stretch_compliance),
            (&bend_links, BEND_MASS_SHARE, fabric.bend_compliance),
        ];
        let mut topology = Self {
            volume,
            triangles: triangles.iter().map(|&corners| FabricTriangle { corners, strand: NONE }).collect(),
            tear_strain: fabric.tear_strain,
            ..Self::default()
        };
        for (index, &rest) in points.iter().enumerate() {
            let first_link = topology.strands.len() as u32;
            for (links, mass_share, compliance) in link_kinds {
                for &other in &links[index] {
                    let splits = links[index].len().max(MIN_SPLIT) + links[other as usize].len().max(MIN_SPLIT);
                    let response = inverse_mass * splits as f32 / mass_share;
                    let length = rest.distance(points[other as usize]);
                    topology.strands.push(FabricLink { other, third: NONE, length, compliance, response });
                }
            }

            let first_corner = topology.strands.len() as u32;
            // A particle stands for a third of each triangle round it. A rope has no triangles, so each of its
            // particles stands for a square as wide as the spacing.
            let mut area = if opposite_edges[index].is_empty() { spacing * spacing } else { 0.0 };
            for &(other, third, triangle) in &opposite_edges[index] {
                if let Some(triangle) = triangle {
                    topology.triangles[triangle].strand = topology.strands.len() as u32;
                }
                topology.strands.push(FabricLink { other, third, ..FabricLink::default() });
                area += (points[other as usize] - rest).cross(points[third as usize] - rest).length() / 6.0;
            }
            topology.fabric_vertices.push(FabricVertex {
                rest,
                area,
                first_link,
                first_bend: first_link + stretch_links[index].len() as u32,
                first_corner,
                end: topology.strands.len() as u32,
                pin: NONE,
                tether_pins: [NONE; TETHERS as usize],
                ..FabricVertex::default()
            });
        }
        for (pin, &(particle, _)) in (0..).zip(&fabric.pins) {
            check::within("pin", particle, 0..=points.len() as u32 - 1)?;
            topology.fabric_vertices[particle as usize].pin = pin;
        }
        add_tethers(&mut topology.fabric_vertices, fabric, points, &stretch_links);
        topology.hinges = Sheet { fabric, points, triangles: &triangles, links: &stretch_links }.hinges();
        let edges = topology.fabric_vertices.iter().flat_map(|vertex| vertex.first_link..vertex.first_bend);
        topology.longest_edge = edges.map(|strand| topology.strands[strand as usize].length).fold(0.0, f32::max);
        Ok(topology)
    }

    /// The number of bits in the fabric's tears: see `shaders/particles/fabric/strands.wgsl`.
    pub fn tear_bits(&self) -> u32 {
        if self.tear_strain.is_some() { (self.strands.len() + self.fabric_vertices.len()) as u32 } else { 0 }
    }

    pub fn tear_words(&self) -> u32 {
        self.tear_bits().div_ceil(u32::BITS)
    }

    /// The two particles of the link that a bit of the tears stands for. Each link has two bits, and this gives it for
    /// that of its lower particle.
    pub fn link_of_tear(&self, bit: u32) -> Option<[u32; 2]> {
        let particle = self.fabric_vertices.partition_point(|vertex| vertex.end <= bit);
        let is_link = bit < self.fabric_vertices.get(particle)?.first_bend;
        let ends = [particle as u32, self.strands[bit as usize].other];
        (is_link && ends[0] < ends[1]).then_some(ends)
    }
}

/// Returns the stretch links, which run along the edges, and the bend links, which join the far corners of triangles
/// that share an edge. With no triangles the particles are a rope, whose bend links skip one particle.
fn links(count: usize, triangles: &[[u32; 3]]) -> [Adjacency; 2] {
    let mut stretch_links = vec![Vec::new(); count];
    let mut bend_links = vec![Vec::new(); count];
    if triangles.is_empty() {
        for particle in 1..count as u32 {
            add_link(&mut stretch_links, particle - 1, particle);
        }
        for particle in 2..count as u32 {
            add_link(&mut bend_links, particle - 2, particle);
        }
    }

    for ((a, b), corners) in far_corners(triangles) {
        add_link(&mut stretch_links, a, b);
        for pair in corners.windows(2) {
            add_link(&mut bend_links, pair[0], pair[1]);
        }
    }
    [stretch_links, bend_links]
}

fn add_link(links: &mut Adjacency, a: u32, b: u32) {
    if a != b {
        links[a as usize].push(b);
        links[b as usize].push(a);
    }
}

/// Checks that a mesh is closed and returns its volume. A mesh that is inside out has its triangles reversed.
fn enclosed_volume(points: &[Vec3], triangles: &mut [[u32; 3]]) -> Result<f32> {
    let mut edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    edges.sort_unstable();
    if let Some(edge) = edges.iter().find(|&&(a, b)| edges.binary_search(&(b, a)).is_err()) {
        return Err(check::invalid(
            "a soft body's edge",
            edge,
            "between two triangles that face alike: close the mesh",
        ));
    }
    let tetrahedron_volume = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| (points[corner as usize] - points[0]).as_dvec3());
        a.dot(b.cross(c)) / 6.0
    };
    let volume: f64 = triangles.iter().map(tetrahedron_volume).sum();
    if volume < 0.0 {
        for corners in triangles {
            corners.reverse();
        }
    }
    check::within("a soft body's volume", volume.abs() as f32, 1e-15..=1e15)
}
