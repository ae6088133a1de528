//! Chooses the pins that each particle of a fabric is tethered to.
//!
//! A tether keeps a particle from getting further from a pin than the links between them are long. One tether holds up
//! a curtain, but a hammock needs them to pull from several sides. So the pins are divided into a few groups that lie
//! far apart. Of the nearest pins of those groups, a particle is tethered to the ones that lie most evenly round it.

use glam::Vec3;

use super::Fabric;
use super::graph::{Adjacency, nearest_sources};
use crate::schema::{FabricVertex, NONE, TETHERS};

const GROUPS: usize = 8;
/// Tethers that pull against each other are longer by this factor. A hammock then sags into a bowl, where a flat one
/// would let its load roll off.
const OPPOSED_SLACK: f32 = 1.02;

/// Tethers lead to pins on bodies only if no pin is in the world. A fabric that can stretch or tear has none.
pub fn add_tethers(vertices: &mut [FabricVertex], fabric: &Fabric, points: &[Vec3], links: &Adjacency) {
    if fabric.stretch_compliance > 0.0 || fabric.tear_strain.is_some() {
        return;
    }
    let has_world_pin = fabric.pins.iter().any(|(_, body)| body.is_none());
    let pins = (0..).zip(&fabric.pins).filter(|(_, (_, body))| body.is_none() == has_world_pin);
    let anchors: Vec<_> = pins.map(|(pin, &(particle, _))| (pin, particle)).collect();

    let mut tethers = vec![Vec::new(); vertices.len()];
    for group in groups_far_apart(&anchors, points) {
        for (tethers, nearest) in tethers.iter_mut().zip(nearest_sources(points, links, &group)) {
            tethers.extend(nearest);
        }
    }
    // A pinned particle needs tethers only once its pin has let go.
    for ((vertex, mut candidates), &point) in vertices.iter_mut().zip(tethers).zip(points) {
        candidates.retain(|&(pin, _)| pin != vertex.pin);
        let direction_to = |pin: u32| (points[fabric.pins[pin as usize].0 as usize] - point).normalize_or_zero();
        let mut tethers = most_spread(candidates, direction_to);
        let directions: Vec<_> = tethers.iter().map(|&(pin, _)| direction_to(pin)).collect();
        for ((_, length), direction) in tethers.iter_mut().zip(&directions) {
            if directions.iter().any(|other| other.dot(*direction) < 0.0) {
                *length *= OPPOSED_SLACK;
            }
        }
        vertex.tether_pins = std::array::from_fn(|index| tethers.get(index).map_or(NONE, |&(pin, _)| pin));
        vertex.tethers = std::array::from_fn(|index| tethers.get(index).map_or(0.0, |&(_, length)| length));
    }
}

/// Up to [`TETHERS`] of some pins, each with its distance. The nearest comes first, and each further one is the pin
/// whose direction is furthest from those before it.
fn most_spread(mut candidates: Vec<(u32, f32)>, direction_to: impl Fn(u32) -> Vec3) -> Vec<(u32, f32)> {
    candidates.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let count = candidates.len().min(TETHERS as usize);
    for chosen in 1..count {
        let likeness = |index: usize| {
            let direction = direction_to(candidates[index].0);
            candidates[..chosen].iter().map(|&(pin, _)| direction_to(pin).dot(direction)).fold(-1.0, f32::max)
        };
        let best = (chosen..candidates.len()).min_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
        candidates.swap(chosen, best.unwrap_or(chosen));
    }
    candidates.truncate(count);
    candidates
}

/// Divides pins, each with its particle, into up to [`GROUPS`] groups. Each group's seed is the pin that is furthest
/// from the earlier seeds, and a pin joins the nearest seed.
fn groups_far_apart(anchors: &[(u32, u32)], points: &[Vec3]) -> Vec<Vec<(u32, u32)>> {
    let mut seeds: Vec<Vec3> = Vec::new();
    let nearest_seed = |seeds: &[Vec3], particle: u32| {
        let distances = seeds.iter().map(|seed| seed.distance(points[particle as usize])).enumerate();
        distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or((0, f32::MAX))
    };
    for _ in 0..anchors.len().min(GROUPS) {
        let distance = |&&(_, particle): &&(u32, u32)| nearest_seed(&seeds, particle).1;
        let furthest = anchors.iter().max_by(|a, b| distance(a).total_cmp(&distance(b)));
        seeds.extend(furthest.map(|&(_, particle)| points[particle as usize]));
    }
    let mut groups = vec![Vec::new(); seeds.len()];
    for &(pin, particle) in anchors {
        groups[nearest_seed(&seeds, particle).0].push((pin, particle));
    }
    groups
}
