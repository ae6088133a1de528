//! The solids that a Voronoi fracture cuts up: convex ones, and the insides of closed meshes.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::polyhedron::{Bounds, Polyhedron, clip_corners};
use crate::base::check;
use crate::base::error::Result;
use crate::shape::Mesh;

/// Every cell looks at every triangle, so their number is bounded.
const MAX_TRIANGLES: usize = 200_000;
/// The triangles are sorted into this many columns along x and along y.
const COLUMNS: usize = 64;
/// A point is moved by this fraction of the mesh's size before it is tested, so that it lies over no edge.
const NUDGE: DVec2 = DVec2::new(3.137e-9, 7.219e-9);

pub enum Region {
    Convex(Polyhedron),
    Mesh(ClosedMesh),
}

impl Region {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(solid) => solid.bounds(),
            Self::Mesh(mesh) => mesh.bounds,
        }
    }

    pub fn contains(&self, point: DVec3) -> bool {
        match self {
            Self::Convex(solid) => solid.contains(point),
            Self::Mesh(mesh) => mesh.contains(point),
        }
    }

    /// A convex solid that holds the region, from which a cell is cut.
    pub fn blank(&self) -> Polyhedron {
        match self {
            Self::Convex(solid) => solid.clone(),
            Self::Mesh(mesh) => {
                let margin = 0.01 * mesh.bounds.size();
                Polyhedron::of_bounds(Bounds { lower: mesh.bounds.lower - margin, upper: mesh.bounds.upper + margin })
            }
        }
    }

    /// Points whose convex hull is that of the region's part within a cell.
    pub fn points_in(&self, cell: &Polyhedron) -> Vec<DVec3> {
        let mut points = cell.vertices();
        let Self::Mesh(mesh) = self else { return points };
        points.retain(|&point| mesh.contains(point));
        let bounds = cell.bounds();
        for triangle in mesh.triangles.iter().filter(|&&triangle| Bounds::around(triangle).is_within(0.0, bounds)) {
            let mut corners = triangle.to_vec();
            for face in &cell.faces {
                corners = clip_corners(&corners, face.normal, face.height(), &mut Vec::new());
            }
            points.extend(corners);
        }
        points
    }
}

pub struct ClosedMesh {
    triangles: Vec<[DVec3; 3]>,
    bounds: Bounds,
    /// The triangles over each column.
    columns: Vec<Vec<u32>>,
}

impl ClosedMesh {
    pub fn new(mesh: &Mesh) -> Result<Self> {
        check::within("the number of triangles to fracture", mesh.triangles.len(), 1..=MAX_TRIANGLES)?;
        mesh.check()?;
        let (vertices, indices) = mesh.welded();
        // A surface is closed if each edge is run along as often in one direction as in the other.
        let mut balances = BTreeMap::<[u32; 2], i32>::new();
        for &[a, b, c] in &indices {
            for [tail, head] in [[a, b], [b, c], [c, a]] {
                *balances.entry([tail.min(head), tail.max(head)]).or_default() += tail.cmp(&head) as i32;
            }
        }
        if let Some((edge, _)) = balances.iter().find(|&(_, &balance)| balance != 0) {
            let [from, to] = edge.map(|vertex| vertices[vertex as usize].to_array());
            let fault = format_args!("open at the edge from {from:?} to {to:?}");
            return Err(check::invalid("the mesh", fault, "closed, with all its triangles wound the same way"));
        }
        let triangles: Vec<_> =
            indices.iter().map(|corners| corners.map(|vertex| vertices[vertex as usize].as_dvec3())).collect();
        let bounds = Bounds::around(triangles.iter().flatten().copied());
        let mut closed = Self { triangles, bounds, columns: vec![Vec::new(); COLUMNS * COLUMNS] };
        if closed.volume() <= f64::from(f32::EPSILON) * bounds.size().powi(3) {
            return Err(check::invalid("the mesh", format_args!("flat"), "closed round a volume"));
        }
        for (index, &triangle) in closed.triangles.iter().enumerate() {
            let Bounds { lower, upper } = Bounds::around(triangle);
            let [[first_x, first_y], [last_x, last_y]] = [lower, upper].map(|corner| column_of(bounds, corner));
            for y in first_y..=last_y {
                for x in first_x..=last_x {
                    closed.columns[y * COLUMNS + x].push(index as u32);
                }
            }
        }
        Ok(closed)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn volume(&self) -> f64 {
        let origin = self.bounds.lower;
        let sextuple: f64 = self.triangles.iter().map(|[a, b, c]| (a - origin).dot((b - a).cross(c - a))).sum();
        sextuple.abs() / 6.0
    }

    /// Whether a ray along z leaves through more faces than it enters by, or fewer.
    fn contains(&self, point: DVec3) -> bool {
        let point = point + (NUDGE * self.bounds.size()).extend(0.0);
        let [x, y] = column_of(self.bounds, point);
        let mut winding = 0;
        for &index in &self.columns[y * COLUMNS + x] {
            let [a, b, c] = self.triangles[index as usize].map(|corner| corner - point);
            let weight = |from: DVec3, to: DVec3| from.truncate().perp_dot(to.truncate());
            let weights = DVec3::new(weight(b, c), weight(c, a), weight(a, b));
            let is_crossed = weights.min_element() > 0.0 || weights.max_element() < 0.0;
            if is_crossed && weights.abs().dot(DVec3::new(a.z, b.z, c.z)) > 0.0 {
                winding += if weights.x > 0.0 { 1 } else { -1 };
            }
        }
        winding != 0
    }
}

fn column_of(bounds: Bounds, point: DVec3) -> [usize; 2] {
    let fraction = ((point - bounds.lower) / (bounds.upper - bounds.lower)).truncate();
    fraction.to_array().map(|fraction| ((fraction * COLUMNS as f64) as usize).min(COLUMNS - 1))
}
