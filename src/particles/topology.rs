//! A fabric's links, triangles and tethers, as the GPU reads them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::Vec3;

use super::Fabric;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{FabricLink, FabricVertex, NONE};

/// What the kernels need to know about how a fabric's particles are connected. It never changes.
#[derive(Debug, Default)]
pub struct FabricTopology {
    /// One for each particle. Each names its range of `strands`.
    pub fabric_vertices: Vec<FabricVertex>,
    /// The links of each particle in turn, each particle's followed by the triangles that it is a corner of.
    pub strands: Vec<FabricLink>,
    pub triangles: Vec<[u32; 3]>,
    /// The rest volume of a soft body, or 0 for any other fabric.
    pub volume: f32,
}

/// The particles that each particle is linked to.
type Adjacency = Vec<Vec<u32>>;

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
        // Each particle gets the other two corners of every triangle that it is a corner of.
        let mut opposite_edges = vec![Vec::new(); points.len()];
        for &triangle in &triangles {
            for [a, b, c] in rotations(triangle) {
                opposite_edges[a as usize].push((b, c));
            }
        }

        let inverse_mass = points.len() as f32 / fabric.mass;
        let link_kinds = [
            (&stretch_links, STRETCH_MASS_SHARE, fabric.stretch_compliance),
            (&bend_links, BEND_MASS_SHARE, fabric.bend_compliance),
        ];
        let mut topology = Self { volume, triangles, ..Self::default() };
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
            for &(other, third) in &opposite_edges[index] {
                topology.strands.push(FabricLink { other, third, ..FabricLink::default() });
                area += (points[other as usize] - rest).cross(points[third as usize] - rest).length() / 6.0;
            }
            topology.fabric_vertices.push(FabricVertex {
                rest,
                area,
                first_link,
                first_corner,
                end: topology.strands.len() as u32,
                pin: NONE,
                tether_pin: NONE,
                ..FabricVertex::default()
            });
        }
        topology.add_pins_and_tethers(fabric, &stretch_links)?;
        Ok(topology)
    }

    /// Marks the pinned particles, and tethers the others if the fabric does not stretch.
    ///
    /// A tether keeps a particle from getting further from a pin than the links between them are long. It leads to the
    /// pin that is nearest along the links, which Dijkstra's algorithm finds. Tethers lead to pins on bodies only if no
    /// pin is in the world.
    fn add_pins_and_tethers(&mut self, fabric: &Fabric, links: &Adjacency) -> Result<()> {
        let has_world_pin = fabric.pins.iter().any(|(_, body)| body.is_none());
        // Each entry has the bits of a distance, a pin and a particle. No distance is negative, so their bits sort as
        // they do.
        let mut frontier = BinaryHeap::new();
        for (pin, &(particle, body)) in (0..).zip(&fabric.pins) {
            check::within("pin", particle, 0..=self.fabric_vertices.len() as u32 - 1)?;
            self.fabric_vertices[particle as usize].pin = pin;
            if fabric.stretch_compliance == 0.0 && body.is_none() == has_world_pin {
                frontier.push(Reverse((0, pin, particle)));
            }
        }
        while let Some(Reverse((distance_bits, pin, particle))) = frontier.pop() {
            let vertex = &mut self.fabric_vertices[particle as usize];
            if vertex.tether_pin != NONE {
                continue;
            }
            let distance = f32::from_bits(distance_bits);
            vertex.tether_pin = pin;
            vertex.tether = distance;
            let rest = vertex.rest;
            for &other in &links[particle as usize] {
                let further = distance + rest.distance(self.fabric_vertices[other as usize].rest);
                frontier.push(Reverse((further.to_bits(), pin, other)));
            }
        }
        // A particle needs no tether to the pin that holds it.
        for vertex in &mut self.fabric_vertices {
            if vertex.tether_pin == vertex.pin {
                vertex.tether_pin = NONE;
            }
        }
        Ok(())
    }
}

/// A triangle starting at each of its corners in turn.
fn rotations([a, b, c]: [u32; 3]) -> [[u32; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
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

    let mut far_corners = BTreeMap::<_, Vec<u32>>::new();
    for &triangle in triangles {
        for [a, b, c] in rotations(triangle) {
            far_corners.entry((a.min(b), a.max(b))).or_default().push(c);
        }
    }
    for ((a, b), corners) in far_corners {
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
