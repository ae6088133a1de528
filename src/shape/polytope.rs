//! A convex polyhedron with polygonal faces.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3};

/// The sides of the prism that stands for a cylinder, and of the pyramid that stands for a cone.
const REVOLVED_SIDES: usize = 16;
/// A polytope from a file is refused if a vertex lies this far from its centre.
const MAX_STORED_RADIUS: f64 = 1e7;
/// A polytope counts as convex while no vertex stands out of a face by more than this many tolerances.
const CONVEXITY_MARGIN: f64 = 4.0;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredPolytope")]
pub struct Polytope {
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Face>,
    #[serde(skip)]
    pub edges: Vec<Edge>,
}

/// A polytope as a file holds it. Its faces are checked as it is read, and its edges are found again.
#[derive(serde::Deserialize)]
struct StoredPolytope {
    vertices: Vec<DVec3>,
    faces: Vec<Face>,
}

impl TryFrom<StoredPolytope> for Polytope {
    type Error = &'static str;

    fn try_from(StoredPolytope { vertices, faces }: StoredPolytope) -> Result<Self, Self::Error> {
        let is_valid_face = |face: &Face| {
            face.normal.is_normalized()
                && face.corners.len() >= 3
                && face.corners.iter().all(|&corner| corner < vertices.len())
        };
        let is_valid = (4..=super::hull::MAX_VERTICES).contains(&vertices.len())
            && vertices.iter().all(|vertex| vertex.length() < MAX_STORED_RADIUS)
            && faces.iter().all(is_valid_face);
        let polytope = if is_valid { Self::from_faces(vertices, faces) } else { None };
        polytope.ok_or("a hull's faces do not close it")
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Face {
    pub normal: DVec3,
    /// The indices of its vertices, counter-clockwise from outside. The first lies furthest along the normal, so the
    /// plane through it has the whole face behind it.
    pub corners: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub tail: usize,
    pub head: usize,
    /// The face whose corners run from the tail to the head.
    pub left: usize,
    pub right: usize,
}

/// Lists the tail and the head of each side of a polygon.
fn sides(corners: &[usize]) -> impl Iterator<Item = (usize, usize)> + '_ {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&tail, &head)| (tail, head))
}

/// Returns a polygon's normal, times twice its area.
fn area_vector(points: &[DVec3], corners: &[usize]) -> DVec3 {
    let first = points[corners[0]];
    sides(corners).map(|(tail, head)| (points[tail] - first).cross(points[head] - first)).sum()
}

impl Polytope {
    pub fn cuboid(extent: Vec3) -> Self {
        // The three bits of a vertex's index are the signs of its coordinates.
        let sign = |i: usize, bit: usize| if i & bit == 0 { -1.0 } else { 1.0 };
        let points: Vec<_> =
            (0..8).map(|i| extent.as_dvec3() * DVec3::new(sign(i, 1), sign(i, 2), sign(i, 4))).collect();
        let loops = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self::from_loops(&points, loops.map(Vec::from).into()).expect("a box is closed")
    }

    /// Makes the prism in a cylinder, or the pyramid in a cone, about the y axis. The caps are its first faces, and its
    /// first two vertices are the bottom and the top of the side edge on the x axis.
    pub fn revolved(radius: f32, half_height: f32, is_cone: bool) -> Self {
        let top_radius = if is_cone { 0.0 } else { radius };
        let mut points = Vec::new();
        for side in 0..REVOLVED_SIDES {
            let (sine, cosine) = (std::f64::consts::TAU * side as f64 / REVOLVED_SIDES as f64).sin_cos();
            let outward = DVec3::new(cosine, 0.0, sine);
            points.push((outward * f64::from(radius)).with_y(f64::from(-half_height)));
            points.push((outward * f64::from(top_radius)).with_y(f64::from(half_height)));
        }
        let bottom = |side: usize| 2 * (side % REVOLVED_SIDES);
        let top = |side: usize| bottom(side) + 1;
        let all_sides = 0..REVOLVED_SIDES;
        let mut loops = vec![all_sides.clone().map(bottom).collect()];
        if is_cone {
            loops.extend(all_sides.map(|side| vec![bottom(side), top(0), bottom(side + 1)]));
        } else {
            loops.push(all_sides.clone().rev().map(top).collect());
            loops.extend(all_sides.map(|side| vec![bottom(side), top(side), top(side + 1), bottom(side + 1)]));
        }
        Self::from_loops(&points, loops).expect("it is closed")
    }

    /// Joins triangles that lie within `tolerance` of one plane into a face. If that spoils the polytope, each triangle
    /// stays a face. Returns `None` unless the triangles form a closed, convex surface.
    pub fn from_triangles(points: &[DVec3], triangles: &[[usize; 3]], tolerance: f64) -> Option<Self> {
        let is_convex = |polytope: &Self| {
            polytope.vertices.iter().all(|&vertex| polytope.depth_of(vertex) >= -CONVEXITY_MARGIN * tolerance)
        };
        if let Some(loops) = merge_coplanar(points, triangles, tolerance)
            && let Some(merged) = Self::from_loops(points, loops).filter(is_convex)
        {
            return Some(merged);
        }
        Self::from_loops(points, triangles.iter().map(Vec::from).collect()).filter(is_convex)
    }

    /// Makes a polytope from a loop of indices into `points` for each face.
    fn from_loops(points: &[DVec3], mut loops: Vec<Vec<usize>>) -> Option<Self> {
        // A point with only two faces lies on an edge, and is no vertex.
        let mut faces_at = vec![0; points.len()];
        for &point in loops.iter().flatten() {
            faces_at[point] += 1;
        }
        let kept: Vec<_> = (0..points.len()).filter(|&point| faces_at[point] >= 3).collect();
        let vertices: Vec<_> = kept.iter().map(|&point| points[point]).collect();
        for corners in &mut loops {
            *corners = corners.iter().filter_map(|point| kept.binary_search(point).ok()).collect();
        }

        let faces = loops.into_iter().map(|corners| Face::new(&vertices, corners)).collect::<Option<Vec<_>>>()?;
        Self::from_faces(vertices, faces)
    }

    /// Finds the edges. Returns `None` unless each has two faces and the counts satisfy Euler's formula.
    fn from_faces(vertices: Vec<DVec3>, faces: Vec<Face>) -> Option<Self> {
        let owners: BTreeMap<_, _> =
            faces.iter().enumerate().flat_map(|(i, face)| sides(&face.corners).map(move |side| (side, i))).collect();
        let mut edges = Vec::new();
        for (&(tail, head), &left) in &owners {
            let right = *owners.get(&(head, tail))?;
            if tail < head {
                edges.push(Edge { tail, head, left, right });
            }
        }
        let corners: usize = faces.iter().map(|face| face.corners.len()).sum();
        let is_closed = corners == 2 * edges.len() && vertices.len() + faces.len() == edges.len() + 2;
        is_closed.then_some(Self { vertices, faces, edges })
    }

    /// Returns a polytope with the same faces over other vertices.
    pub fn with_vertices(&self, vertices: &[DVec3]) -> Option<Self> {
        Self::from_loops(vertices, self.faces.iter().map(|face| face.corners.clone()).collect())
    }

    /// Returns how far inside the nearest face's plane a point lies. The depth is negative for a point outside.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        self.faces.iter().map(|face| face.normal.dot(self.vertices[face.corners[0]] - point)).fold(f64::MAX, f64::min)
    }
}

impl Face {
    fn new(vertices: &[DVec3], mut corners: Vec<usize>) -> Option<Self> {
        if corners.len() < 3 {
            return None;
        }
        let normal = area_vector(vertices, &corners).try_normalize()?;
        let height = |i: &usize| vertices[corners[*i]].dot(normal);
        let highest = (0..corners.len()).max_by(|a, b| height(a).total_cmp(&height(b)))?;
        corners.rotate_left(highest);
        Some(Self { normal, corners })
    }

    /// Lists the face as a fan of triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + '_ {
        self.corners[1..].windows(2).map(|side| [self.corners[0], side[0], side[1]])
    }
}

/// Returns the boundary loop of each group of neighbouring triangles that lie in one plane, or `None` if a boundary
/// touches itself. Each group grows from its largest triangle, whose plane is the most trustworthy.
fn merge_coplanar(points: &[DVec3], triangles: &[[usize; 3]], tolerance: f64) -> Option<Vec<Vec<usize>>> {
    let owners: HashMap<_, _> =
        triangles.iter().enumerate().flat_map(|(i, triangle)| sides(triangle).map(move |side| (side, i))).collect();
    let areas: Vec<_> = triangles.iter().map(|triangle| area_vector(points, triangle)).collect();
    let mut seeds: Vec<_> = (0..triangles.len()).collect();
    seeds.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));

    let mut seed_of = vec![None; triangles.len()];
    let mut loops = Vec::new();
    for seed in seeds {
        if seed_of[seed].is_some() {
            continue;
        }
        seed_of[seed] = Some(seed);
        let normal = areas[seed].normalize_or_zero();
        let origin = points[triangles[seed][0]];
        let is_in_plane = |&corner: &usize| normal.dot(points[corner] - origin).abs() <= tolerance;
        let mut pending = vec![seed];
        // This maps the tail of each side on the boundary to its head.
        let mut boundary = BTreeMap::new();
        while let Some(triangle) = pending.pop() {
            for (tail, head) in sides(&triangles[triangle]) {
                let neighbor = *owners.get(&(head, tail))?;
                if seed_of[neighbor].is_none() && triangles[neighbor].iter().all(is_in_plane) {
                    seed_of[neighbor] = Some(seed);
                    pending.push(neighbor);
                } else if seed_of[neighbor] != Some(seed) && boundary.insert(tail, head).is_some() {
                    return None;
                }
            }
        }
        let mut corners = Vec::new();
        let mut corner = *boundary.keys().next()?;
        while let Some(next) = boundary.remove(&corner) {
            corners.push(corner);
            corner = next;
        }
        loops.push(corners);
    }
    Some(loops)
}
