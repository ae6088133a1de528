//! A convex polyhedron with polygonal faces.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredPolytope")]
pub struct Polytope {
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Face>,
    #[serde(skip)]
    pub edges: Vec<Edge>,
}

#[derive(serde::Deserialize)]
struct StoredPolytope {
    vertices: Vec<DVec3>,
    faces: Vec<Face>,
}

impl TryFrom<StoredPolytope> for Polytope {
    type Error = &'static str;

    fn try_from(StoredPolytope { vertices, faces }: StoredPolytope) -> Result<Self, Self::Error> {
        let is_sound = |face: &Face| {
            face.normal.is_normalized()
                && face.corners.len() >= 3
                && face.corners.iter().all(|&corner| corner < vertices.len())
        };
        let is_sound = (4..=super::hull::MAX_VERTICES).contains(&vertices.len())
            && vertices.iter().all(|vertex| vertex.length() < 1e7)
            && faces.iter().all(is_sound);
        is_sound.then(|| Self::from_faces(vertices, faces)).flatten().ok_or("a hull's faces do not close it")
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Face {
    pub normal: DVec3,
    /// Counter-clockwise from outside, starting with the one that lies furthest along the normal.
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

fn sides(corners: &[usize]) -> impl Iterator<Item = (usize, usize)> + '_ {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&tail, &head)| (tail, head))
}

/// Twice the area, along the normal.
fn area_vector(points: &[DVec3], corners: &[usize]) -> DVec3 {
    let first = points[corners[0]];
    sides(corners).map(|(tail, head)| (points[tail] - first).cross(points[head] - first)).sum()
}

impl Polytope {
    pub fn cuboid(extent: Vec3) -> Self {
        let sign = |i: usize, bit: usize| if i & bit == 0 { -1.0 } else { 1.0 };
        let points: Vec<_> =
            (0..8).map(|i| extent.as_dvec3() * DVec3::new(sign(i, 1), sign(i, 2), sign(i, 4))).collect();
        let loops = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self::from_loops(&points, loops.map(Vec::from).into()).expect("a box is closed")
    }

    /// The prism in a cylinder, or the pyramid in a cone, about the y axis. The caps are its first faces, and its
    /// first two vertices are the bottom and top of the side edge on the x axis.
    pub fn revolved(radius: f32, half_height: f32, is_cone: bool) -> Self {
        const SIDES: usize = 16;
        let corner = |index: usize| {
            let (z, x) = (std::f64::consts::TAU * (index / 2) as f64 / SIDES as f64).sin_cos();
            let (radius, y) = if index.is_multiple_of(2) {
                (radius, -half_height)
            } else {
                (radius * f32::from(!is_cone), half_height)
            };
            (DVec3::new(x, 0.0, z) * f64::from(radius)).with_y(y.into())
        };
        let (bottom, top) = (|side: usize| 2 * (side % SIDES), |side: usize| 2 * (side % SIDES) + 1);
        let mut loops = vec![(0..SIDES).map(bottom).collect()];
        if is_cone {
            loops.extend((0..SIDES).map(|side| vec![bottom(side), top(0), bottom(side + 1)]));
        } else {
            loops.push((0..SIDES).rev().map(top).collect());
            loops.extend((0..SIDES).map(|side| vec![bottom(side), top(side), top(side + 1), bottom(side + 1)]));
        }
        Self::from_loops(&(0..2 * SIDES).map(corner).collect::<Vec<_>>(), loops).expect("it is closed")
    }

    /// Joins triangles that lie within `tolerance` of one plane into a face. None unless they form a
    /// closed, convex surface.
    pub fn from_triangles(points: &[DVec3], triangles: &[[usize; 3]], tolerance: f64) -> Option<Self> {
        let merged = merge(points, triangles, tolerance).and_then(|loops| Self::from_loops(points, loops));
        let is_convex = |polytope: &Self| polytope.vertices.iter().all(|&v| polytope.depth_of(v) >= -4.0 * tolerance);
        merged
            .filter(is_convex)
            .or_else(|| Self::from_loops(points, triangles.iter().map(Vec::from).collect()).filter(is_convex))
    }

    fn from_loops(points: &[DVec3], mut loops: Vec<Vec<usize>>) -> Option<Self> {
        // A point with two faces lies on an edge, and is no vertex.
        let mut faces_at = vec![0; points.len()];
        loops.iter().flatten().for_each(|&point| faces_at[point] += 1);
        let kept: Vec<_> = (0..points.len()).filter(|&point| faces_at[point] >= 3).collect();
        let vertices: Vec<_> = kept.iter().map(|&point| points[point]).collect();
        for corners in &mut loops {
            *corners = corners.iter().filter_map(|point| kept.binary_search(point).ok()).collect();
        }

        let faces = loops.into_iter().map(|corners| Face::new(&vertices, corners)).collect::<Option<Vec<_>>>()?;
        Self::from_faces(vertices, faces)
    }

    fn from_faces(vertices: Vec<DVec3>, faces: Vec<Face>) -> Option<Self> {
        let owners: BTreeMap<_, _> =
            faces.iter().enumerate().flat_map(|(i, face)| sides(&face.corners).map(move |side| (side, i))).collect();
        let mut edges = Vec::new();
        for (&(tail, head), &left) in &owners {
            let right = *owners.get(&(head, tail))?;
            edges.extend((tail < head).then_some(Edge { tail, head, left, right }));
        }
        let corners: usize = faces.iter().map(|face| face.corners.len()).sum();
        let is_closed = corners == 2 * edges.len() && vertices.len() + faces.len() == edges.len() + 2;
        is_closed.then_some(Self { vertices, faces, edges })
    }

    /// The same faces over other vertices.
    pub fn with_vertices(&self, vertices: &[DVec3]) -> Option<Self> {
        Self::from_loops(vertices, self.faces.iter().map(|face| face.corners.clone()).collect())
    }

    /// How far inside the nearest face's plane a point lies.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        self.faces.iter().map(|face| face.normal.dot(self.vertices[face.corners[0]] - point)).fold(f64::MAX, f64::min)
    }
}

impl Face {
    fn new(vertices: &[DVec3], mut corners: Vec<usize>) -> Option<Self> {
        corners.get(2)?;
        let normal = area_vector(vertices, &corners).try_normalize()?;
        let height = |i: &usize| vertices[corners[*i]].dot(normal);
        let highest = (0..corners.len()).max_by(|a, b| height(a).total_cmp(&height(b)))?;
        corners.rotate_left(highest);
        Some(Self { normal, corners })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + '_ {
        self.corners[1..].windows(2).map(|side| [self.corners[0], side[0], side[1]])
    }
}

/// Grows each face from its largest triangle, whose plane is the most trustworthy.
fn merge(points: &[DVec3], triangles: &[[usize; 3]], tolerance: f64) -> Option<Vec<Vec<usize>>> {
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
        let (normal, origin) = (areas[seed].normalize_or_zero(), points[triangles[seed][0]]);
        let is_concave = |i: usize| triangles[i].iter().all(|&p| normal.dot(points[p] - origin).abs() <= tolerance);
        let (mut pending, mut rim) = (vec![seed], BTreeMap::new());
        while let Some(triangle) = pending.pop() {
            for (tail, head) in sides(&triangles[triangle]) {
                let neighbor = *owners.get(&(head, tail))?;
                if seed_of[neighbor].is_none() && is_concave(neighbor) {
                    seed_of[neighbor] = Some(seed);
                    pending.push(neighbor);
                } else if seed_of[neighbor] != Some(seed) && rim.insert(tail, head).is_some() {
                    return None;
                }
            }
        }
        let mut corner = *rim.keys().next()?;
        loops.push(
            std::iter::from_fn(|| rim.remove(&corner).map(|next| std::mem::replace(&mut corner, next))).collect(),
        );
    }
    Some(loops)
}
