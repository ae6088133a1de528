//! A fabric's links, triangles and tethers, as the GPU reads them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::Vec3;

use super::Fabric;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{FabricVertex, NONE, Strand};

#[derive(Debug, Default)]
pub struct FabricTopology {
    pub fabric_vertices: Vec<FabricVertex>,
    pub strands: Vec<Strand>,
    pub triangles: Vec<[u32; 3]>,
    /// Of a soft body, or 0.
    pub volume: f32,
}

/// By particle, the others that it is linked to.
type Links = Vec<Vec<u32>>;

/// A link moves a particle as if it had so much of its mass, over the number of such links that it has.
const STRETCH_SHARE: f32 = 1.5;
const BEND_SHARE: f32 = 0.4;

impl FabricTopology {
    pub fn new(fabric: &Fabric, points: &[Vec3], mut triangles: Vec<[u32; 3]>, spacing: f32) -> Result<Self> {
        let volume = if fabric.keeps_volume { enclosed_volume(points, &mut triangles)? } else { 0.0 };
        let [stretches, bends] = links(points.len(), &triangles);
        let mut corners = vec![Vec::new(); points.len()];
        for &[a, b, c] in &triangles {
            [[a, b, c], [b, c, a], [c, a, b]].iter().for_each(|&[a, b, c]| corners[a as usize].push((b, c)));
        }

        let inverse_mass = points.len() as f32 / fabric.mass;
        let kinds =
            [(&stretches, STRETCH_SHARE, fabric.stretch_compliance), (&bends, BEND_SHARE, fabric.bend_compliance)];
        let mut topology = Self { volume, triangles, ..Self::default() };
        for (index, &rest) in points.iter().enumerate() {
            let first_link = topology.strands.len() as u32;
            for (links, share, compliance) in kinds {
                topology.strands.extend(links[index].iter().map(|&other| {
                    // Links in a line all pull one way, so a few count as many.
                    let crowd = (links[index].len().max(3) + links[other as usize].len().max(3)) as f32;
                    let length = rest.distance(points[other as usize]);
                    Strand { other, third: NONE, length, compliance, response: inverse_mass * crowd / share }
                }));
            }
            let first_corner = topology.strands.len() as u32;
            topology.strands.extend(corners[index].iter().map(|&(other, third)| Strand {
                other,
                third,
                ..Strand::default()
            }));
            let third_of =
                |&(b, c): &(u32, u32)| (points[b as usize] - rest).cross(points[c as usize] - rest).length() / 6.0;
            topology.fabric_vertices.push(FabricVertex {
                rest,
                area: corners[index].iter().map(third_of).reduce(|a, b| a + b).unwrap_or(spacing * spacing),
                first_link,
                first_corner,
                end: topology.strands.len() as u32,
                pin: NONE,
                tether_pin: NONE,
                ..FabricVertex::default()
            });
        }
        topology.pin(fabric, &stretches).map(|()| topology)
    }

    /// Tethers lead to the nearest pin by way of the links, and to a body only if no pin is in the world.
    fn pin(&mut self, fabric: &Fabric, links: &Links) -> Result<()> {
        let has_fixed = fabric.pins.iter().any(|(_, body)| body.is_none());
        let mut frontier = BinaryHeap::new();
        for (pin, &(particle, body)) in (0..).zip(&fabric.pins) {
            check::within("pin", particle, 0..=self.fabric_vertices.len() as u32 - 1)?;
            self.fabric_vertices[particle as usize].pin = pin;
            if fabric.stretch_compliance == 0.0 && body.is_none() == has_fixed {
                frontier.push(Reverse((0, pin, particle)));
            }
        }
        // Lengths are not negative, so their bits sort as they do.
        while let Some(Reverse((bits, pin, particle))) = frontier.pop() {
            let knot = &mut self.fabric_vertices[particle as usize];
            if knot.tether_pin == NONE {
                (knot.tether_pin, knot.tether) = (pin, f32::from_bits(bits));
                let FabricVertex { rest, tether, .. } = *knot;
                let further =
                    |&other: &u32| (tether + rest.distance(self.fabric_vertices[other as usize].rest)).to_bits();
                frontier.extend(links[particle as usize].iter().map(|other| Reverse((further(other), pin, *other))));
            }
        }
        self.fabric_vertices
            .iter_mut()
            .filter(|knot| knot.tether_pin == knot.pin)
            .for_each(|knot| knot.tether_pin = NONE);
        Ok(())
    }
}

/// Those along the edges, and those across each fold. With no triangles, the particles are a line.
fn links(count: usize, triangles: &[[u32; 3]]) -> [Links; 2] {
    let mut wings = BTreeMap::<_, Vec<u32>>::new();
    for [a, b, c] in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        wings.entry((a.min(b), a.max(b))).or_default().push(c);
    }
    let line = |skip| (skip..count as u32).filter(|_| triangles.is_empty()).map(move |b| (b - skip, b));
    let folds = wings.values().flat_map(|wings| wings.windows(2).map(|pair| (pair[0], pair[1])));
    [wings.keys().copied().chain(line(1)).collect(), folds.chain(line(2)).collect::<Vec<_>>()].map(|pairs| {
        let mut links = vec![Vec::new(); count];
        for (a, b) in pairs.into_iter().filter(|(a, b)| a != b) {
            links[a as usize].push(b);
            links[b as usize].push(a);
        }
        links
    })
}

/// Turns a mesh that is inside out.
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
    let cone = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| (points[corner as usize] - points[0]).as_dvec3());
        a.dot(b.cross(c)) / 6.0
    };
    let volume: f64 = triangles.iter().map(cone).sum();
    if volume < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    check::within("a soft body's volume", volume.abs() as f32, 1e-15..=1e15)
}
