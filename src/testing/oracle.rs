//! Distances between solids by brute force, in double precision. It shares no method with the shaders:
//! it tries every pair of features and every axis, with no support walk, Gauss map or clipping.

use glam::DVec3;

use crate::Pose;
use crate::layout::SHAPE_CAPSULE;
use crate::shape::{Form, Polytope};

pub struct Solid {
    vertices: Vec<DVec3>,
    edges: Vec<[DVec3; 2]>,
    /// A normal and the corners.
    faces: Vec<(DVec3, Vec<DVec3>)>,
    pub radius: f64,
}

fn distance_to_edge(point: DVec3, [tail, head]: [DVec3; 2]) -> f64 {
    let along = (point - tail).dot(head - tail) / tail.distance_squared(head).max(1e-300);
    point.distance(tail.lerp(head, along.clamp(0.0, 1.0)))
}

/// Infinite unless the nearest points of their lines lie within both.
fn distance_across([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> f64 {
    let across = (b - a).cross(d - c);
    let within = |other: DVec3| (0.0..=1.0).contains(&((c - a).cross(other).dot(across) / across.length_squared()));
    if within(d - c) && within(b - a) { (c - a).dot(across.normalize()).abs() } else { f64::INFINITY }
}

impl Solid {
    pub fn new(form: &Form, pose: Pose) -> Self {
        let rotation = (pose.rotation * form.rotation).as_dquat().normalize();
        let place = |point: DVec3| pose.transform_point(form.center) + rotation * point;
        let radius = form.radius.into();
        if form.kind <= SHAPE_CAPSULE {
            let ends = [-form.extent, form.extent].map(|end| place(end.as_dvec3()));
            return Self { vertices: ends.into(), edges: vec![ends], faces: Vec::new(), radius };
        }
        let core = form.hull.clone().unwrap_or_else(|| Polytope::cuboid(form.extent).into());
        let vertices: Vec<_> = core.vertices.iter().copied().map(place).collect();
        let corners = |indices: &[usize]| indices.iter().map(|&index| vertices[index]).collect();
        Self {
            edges: core.edges.iter().map(|edge| [vertices[edge.tail], vertices[edge.head]]).collect(),
            faces: core.faces.iter().map(|face| (rotation * face.normal, corners(&face.corners))).collect(),
            vertices,
            radius,
        }
    }

    /// To the surface, negative inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        let heights = self.faces.iter().map(|(normal, corners)| normal.dot(point - corners[0]));
        if let Some(depth) = heights.reduce(f64::max).filter(|&height| height <= 0.0) {
            return depth - self.radius;
        }
        let is_over = |(normal, corners): &&(DVec3, Vec<DVec3>)| {
            let next = corners.iter().cycle().skip(1);
            corners.iter().zip(next).all(|(&tail, &head)| (head - tail).cross(point - tail).dot(*normal) >= 0.0)
        };
        let to_faces = self.faces.iter().filter(is_over).map(|(normal, corners)| normal.dot(point - corners[0]).abs());
        to_faces.chain(self.edges.iter().map(|&edge| distance_to_edge(point, edge))).fold(f64::MAX, f64::min)
            - self.radius
    }

    /// From this solid's surface to the other's, along a direction.
    pub fn separation_along(&self, other: &Self, direction: DVec3) -> f64 {
        let top = |solid: &Self, way: DVec3| {
            solid.vertices.iter().map(|v| v.dot(way)).fold(f64::MIN, f64::max) + solid.radius
        };
        -top(other, -direction) - top(self, direction)
    }

    /// The gap between the surfaces, or minus the shortest move that parts them.
    pub fn separation(&self, other: &Self) -> f64 {
        let edge_pairs = || self.edges.iter().flat_map(|&own| other.edges.iter().map(move |&theirs| (own, theirs)));
        let crossings = edge_pairs().filter_map(|([a, b], [c, d])| (b - a).cross(d - c).try_normalize());
        let axes = self.faces.iter().chain(&other.faces).map(|face| face.0).chain(crossings);
        let widest =
            axes.flat_map(|axis| [axis, -axis]).map(|axis| self.separation_along(other, axis)).fold(f64::MIN, f64::max);
        let radii = self.radius + other.radius;
        if widest + radii <= 0.0 && !(self.faces.is_empty() && other.faces.is_empty()) {
            return widest;
        }
        let from_vertices =
            |a: &Self, b: &Self| a.vertices.iter().map(|&v| b.distance_to(v) - a.radius).fold(f64::MAX, f64::min);
        let between_edges = edge_pairs().map(|(own, theirs)| distance_across(own, theirs) - radii);
        between_edges.fold(from_vertices(self, other).min(from_vertices(other, self)), f64::min)
    }
}
