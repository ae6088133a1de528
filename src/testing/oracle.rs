//! Distances between solids by brute force, in double precision. It shares no method with the shaders:
//! it tries every pair of features and every axis, with no support walk, Gauss map or clipping. A cylinder or a cone
//! has no end of axes, so there it searches the directions.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use crate::base::math::Pose;
use crate::schema::ShapeKind;
use crate::shape::{CookedShape, Polytope};

pub struct Solid {
    vertices: Vec<DVec3>,
    edges: Vec<[DVec3; 2]>,
    /// A normal and the corners.
    faces: Vec<(DVec3, Vec<DVec3>)>,
    pub radius: f64,
    /// A cylinder or a cone has this, and no vertices, edges or faces.
    revolved: Option<Revolved>,
}

/// The solid between two discs on one axis.
#[derive(Clone, Copy)]
struct Revolved {
    center: DVec3,
    axis: DVec3,
    half_height: f64,
    bottom_radius: f64,
    top_radius: f64,
}

impl Revolved {
    /// To the surface, negative inside. It is measured in the half plane through the axis and the point.
    fn distance_to(&self, point: DVec3) -> f64 {
        let height = (point - self.center).dot(self.axis);
        let point = DVec2::new((point - self.center - height * self.axis).length(), height).extend(0.0);
        let half = self.half_height;
        let outline = [(0.0, -half), (self.bottom_radius, -half), (self.top_radius, half), (0.0, half)];
        let outline = outline.map(|(x, y)| DVec3::new(x, y, 0.0));
        let distance = (0..3).map(|i| distance_to_edge(point, [outline[i], outline[i + 1]])).fold(f64::MAX, f64::min);
        let is_inside = height.abs() < half && (outline[2] - outline[1]).cross(point - outline[1]).z > 0.0;
        if is_inside { -distance } else { distance }
    }

    fn extent_along(&self, direction: DVec3) -> f64 {
        let cosine = direction.dot(self.axis);
        let (sine, rise) = ((1.0 - cosine * cosine).max(0.0).sqrt(), self.half_height * cosine);
        direction.dot(self.center) + (self.top_radius * sine + rise).max(self.bottom_radius * sine - rise)
    }
}

/// A unit direction from one solid toward another, and the gap between their surfaces along it.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub normal: DVec3,
    pub separation: f64,
}

impl Axis {
    const WORST: Self = Self { normal: DVec3::Y, separation: f64::MIN };

    fn wider(self, other: Self) -> Self {
        if other.separation > self.separation { other } else { self }
    }
}

/// The best of `axis_at` over a whole turn: a coarse scan, and then halving steps about its best angle.
fn best_on_circle(axis_at: impl Fn(f64) -> Axis) -> Axis {
    const SAMPLES: u32 = 24;
    let (mut best, mut best_angle) = (Axis::WORST, 0.0);
    let mut step = TAU / f64::from(SAMPLES);
    let mut angles: Vec<_> = (0..SAMPLES).map(|sample| f64::from(sample) * step).collect();
    while step > 1e-6 {
        for &angle in &angles {
            let axis = axis_at(angle);
            if axis.separation > best.separation {
                best = axis;
                best_angle = angle;
            }
        }
        step *= 0.5;
        angles = vec![best_angle - step, best_angle + step];
    }
    best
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
    pub fn new(cooked: &CookedShape, pose: Pose) -> Self {
        let rotation = (pose.rotation * cooked.rotation).as_dquat().normalize();
        let place = |point: DVec3| pose.transform_point(cooked.center) + rotation * point;
        let radius = cooked.radius.into();
        if cooked.kind.is_round() {
            let ends = [-cooked.extent, cooked.extent].map(|end| place(end.as_dvec3()));
            return Self { vertices: ends.into(), edges: vec![ends], faces: Vec::new(), radius, revolved: None };
        }
        if cooked.kind == ShapeKind::Revolved {
            let [bottom, top] = [0, 1].map(|index| cooked.hull.as_ref().unwrap().vertices[index]);
            let revolved = Revolved {
                center: place(DVec3::ZERO),
                axis: rotation * DVec3::Y,
                half_height: top.y,
                bottom_radius: bottom.x,
                top_radius: top.x,
            };
            return Self {
                vertices: Vec::new(),
                edges: Vec::new(),
                faces: Vec::new(),
                radius,
                revolved: Some(revolved),
            };
        }
        let core = cooked.hull.clone().unwrap_or_else(|| Polytope::cuboid(cooked.extent).into());
        let vertices: Vec<_> = core.vertices.iter().copied().map(place).collect();
        let corners = |indices: &[usize]| indices.iter().map(|&index| vertices[index]).collect();
        Self {
            edges: core.edges.iter().map(|edge| [vertices[edge.tail], vertices[edge.head]]).collect(),
            faces: core.faces.iter().map(|face| (rotation * face.normal, corners(&face.corners))).collect(),
            vertices,
            radius,
            revolved: None,
        }
    }

    /// The radius of a cylinder or of a cone's base, and zero for any other solid.
    pub fn rim_radius(&self) -> f64 {
        self.revolved.map_or(0.0, |revolved| revolved.bottom_radius)
    }

    /// To the surface, negative inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        if let Some(revolved) = &self.revolved {
            return revolved.distance_to(point);
        }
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

    /// The greatest product of a point of the solid with a unit direction.
    pub fn extent_along(&self, direction: DVec3) -> f64 {
        if let Some(revolved) = &self.revolved {
            return revolved.extent_along(direction);
        }
        let mut extent = f64::MIN;
        for vertex in self.vertices.as_slice() {
            extent = extent.max(vertex.x * direction.x + vertex.y * direction.y + vertex.z * direction.z);
        }
        extent + self.radius
    }

    /// From this solid's surface to the other's, along a direction.
    pub fn separation_along(&self, other: &Self, direction: DVec3) -> f64 {
        -other.extent_along(-direction) - self.extent_along(direction)
    }

    pub fn axis_along(&self, other: &Self, normal: DVec3) -> Axis {
        Axis { normal, separation: self.separation_along(other, normal) }
    }

    /// The direction along which the two are furthest apart, or overlap least. It holds for curved solids too.
    ///
    /// As a function of the direction, the separation has peaks at the normals of faces, and ridges along the circles
    /// of directions that an edge or a curved side supports. It is smooth elsewhere. Each of the three is searched.
    pub fn best_axis(&self, other: &Self) -> Axis {
        let along = |normal: DVec3| self.axis_along(other, normal);
        let mut best = Axis::WORST;
        // Each circle is its pole, and the cosine of its directions to that.
        let mut circles: Vec<(DVec3, f64)> = Vec::new();
        for (solid, side) in [(self, 1.0), (other, -1.0)] {
            for (normal, _) in &solid.faces {
                best = best.wider(along(side * *normal));
            }
            for pole in solid.edges.iter().filter_map(|[tail, head]| (*head - *tail).try_normalize()) {
                if circles.iter().all(|&(known, cosine)| cosine != 0.0 || known.dot(pole).abs() < 1.0 - 1e-14) {
                    circles.push((pole, 0.0));
                }
            }
            if let Some(Revolved { axis, half_height, bottom_radius, top_radius, .. }) = solid.revolved {
                best = best.wider(along(axis)).wider(along(-axis));
                let taper = bottom_radius - top_radius;
                circles.push((side * axis, taper / taper.hypot(2.0 * half_height)));
            }
        }
        for (pole, cosine) in circles {
            let (u, v) = pole.any_orthonormal_pair();
            let sine = (1.0 - cosine * cosine).sqrt();
            let (middle, u, v) = (cosine * pole, sine * u, sine * v);
            best = best.wider(best_on_circle(|angle| along(middle + angle.cos() * u + angle.sin() * v)));
        }

        // The smooth peaks are climbed to from the best of a spiral over the sphere, and from the best so far.
        let on_spiral = |index: u32| {
            let height = (f64::from(index) + 0.5) / 32.0 - 1.0;
            let around = DVec2::from_angle(f64::from(index) * PI * (3.0 - 5.0_f64.sqrt()));
            along((around * (1.0 - height * height).sqrt()).extend(height))
        };
        for mut peak in [(0..64).map(on_spiral).fold(Axis::WORST, Axis::wider), best] {
            let mut step = 0.2;
            for round in 0..40 {
                let (u, v) = peak.normal.any_orthonormal_pair();
                let (sine, cosine) = f64::from(round).sin_cos();
                let (u, v) = (cosine * u + sine * v, cosine * v - sine * u);
                let around = [u, v, -u, -v].map(|way| along((peak.normal + step * way).normalize()));
                let next = around.into_iter().fold(peak, Axis::wider);
                step *= if next.separation > peak.separation { 1.0 } else { 0.6 };
                peak = next;
            }
            best = best.wider(peak);
        }
        best
    }

    /// The gap between the surfaces, or minus the shortest move that parts them.
    pub fn separation(&self, other: &Self) -> f64 {
        if self.revolved.is_some() || other.revolved.is_some() {
            return self.best_axis(other).separation;
        }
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
