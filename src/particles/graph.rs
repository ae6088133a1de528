//! The graph of a fabric's edges.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::{DVec2, Vec3};

/// The particles that each particle is linked to.
pub type Adjacency = Vec<Vec<u32>>;

/// A triangle starting at each of its corners in turn.
pub fn rotations([a, b, c]: [u32; 3]) -> [[u32; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Each edge of some triangles, with its lower end first, and the corners that lie opposite it.
pub fn far_corners(triangles: &[[u32; 3]]) -> BTreeMap<(u32, u32), Vec<u32>> {
    let mut far_corners = BTreeMap::<_, Vec<u32>>::new();
    for &triangle in triangles {
        for [a, b, c] in rotations(triangle) {
            far_corners.entry((a.min(b), a.max(b))).or_default().push(c);
        }
    }
    far_corners
}

/// For each particle, the label of the source that is nearest along the fabric, and the distance to it. Each source is
/// a label with a particle. This is Dijkstra's algorithm, with paths that may also cross a triangle of links (Novotni
/// and Klein 2002). Along the links alone a distance would be up to 8% too long.
pub fn nearest_sources(points: &[Vec3], links: &Adjacency, sources: &[(u32, u32)]) -> Vec<Option<(u32, f32)>> {
    let mut nearest = vec![None; points.len()];
    let mut shortest = vec![f32::MAX; points.len()];
    // Each entry has the bits of a distance, a label and a particle. No distance is negative, so their bits sort as
    // they do.
    let mut frontier: BinaryHeap<_> = sources.iter().map(|&(label, particle)| Reverse((0, label, particle))).collect();
    while let Some(Reverse((distance_bits, label, particle))) = frontier.pop() {
        let particle = particle as usize;
        if nearest[particle].is_some() {
            continue;
        }
        let distance = f32::from_bits(distance_bits);
        nearest[particle] = Some((label, distance));
        for &next in links[particle].iter().filter(|&&next| nearest[next as usize].is_none()) {
            let target = points[next as usize];
            let mut further = distance + points[particle].distance(target);
            for &beside in &links[next as usize] {
                let Some((_, beside_distance)) = nearest[beside as usize].filter(|&(own, _)| own == label) else {
                    continue;
                };
                if links[particle].contains(&beside) {
                    let edge = [(points[particle], distance), (points[beside as usize], beside_distance)];
                    further = further.min(distance_across(edge, target).unwrap_or(f32::MAX));
                }
            }
            if further < shortest[next as usize] {
                shortest[next as usize] = further;
                frontier.push(Reverse((further.to_bits(), label, next)));
            }
        }
    }
    nearest
}

/// The distance to `target` from a source behind an edge, given the distances to the edge's ends. The source is laid
/// into the plane of the triangle. There is none if the straight line from it misses the edge.
fn distance_across([(a, to_a), (b, to_b)]: [(Vec3, f32); 2], target: Vec3) -> Option<f32> {
    let width = f64::from(a.distance(b));
    let in_plane = |to_a: f32, to_b: f32| {
        let [to_a, to_b] = [to_a, to_b].map(f64::from);
        let along = (to_a * to_a - to_b * to_b + width * width) / (2.0 * width);
        DVec2::new(along, (to_a * to_a - along * along).max(0.0).sqrt())
    };
    let source = in_plane(to_a, to_b) * DVec2::new(1.0, -1.0);
    let target = in_plane(a.distance(target), b.distance(target));
    let crossing = source.x + (target.x - source.x) * -source.y / (target.y - source.y);
    (0.0..=width).contains(&crossing).then(|| source.distance(target) as f32)
}
