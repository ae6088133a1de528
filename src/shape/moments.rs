//! The exact mass of each solid, at a density of 1.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};

use super::{Mass, Polytope};

/// The integrals of 1, x and x xᵀ over a volume.
#[derive(Clone, Copy)]
struct Moments {
    volume: f64,
    first: DVec3,
    second: DMat3,
}

/// Returns the outer product a bᵀ.
fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Moments {
    const ZERO: Self = Self { volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// Adds a piece whose own moments are taken about `at`.
    fn add(&mut self, at: DVec3, volume: f64, first: DVec3, second: DMat3) {
        self.volume += volume;
        self.first += first + at * volume;
        self.second += second + outer(at, first) + outer(first, at) + outer(at, at) * volume;
    }

    fn add_tetrahedron(&mut self, apex: DVec3, base: [DVec3; 3]) {
        let [a, b, c] = base.map(|corner| corner - apex);
        let volume = a.dot(b.cross(c)).abs() / 6.0;
        let sum = a + b + c;
        let second = (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * (volume / 20.0);
        self.add(apex, volume, sum * (volume / 4.0), second);
    }

    /// With C the second moment about the centre of mass, the inertia tensor is trace(C) 1 - C.
    fn into_mass(self) -> Mass {
        let center = self.first / self.volume;
        let covariance = self.second - outer(center, center) * self.volume;
        let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
        Mass { mass: self.volume, center, inertia: DMat3::IDENTITY * trace - covariance }
    }
}

/// Returns the mass of a capsule along the y axis, whose ends are centred `half_length` from the origin.
pub fn of_capsule(half_length: f64, radius: f64) -> Mass {
    let squared_radius = radius * radius;
    // These are the masses of the cylinder, and of the two ends together.
    let tube = TAU * squared_radius * half_length;
    let ball = 4.0 / 3.0 * PI * squared_radius * radius;
    let along = (0.5 * tube + 0.4 * ball) * squared_radius;
    let across = tube * (squared_radius / 4.0 + half_length * half_length / 3.0)
        + ball * (0.4 * squared_radius + half_length * (half_length + 0.75 * radius));
    Mass { mass: tube + ball, center: DVec3::ZERO, inertia: DMat3::from_diagonal(DVec3::new(across, along, across)) }
}

/// The coefficients in the mass of a solid of revolution with the radius r and the half height h.
struct RevolvedCoefficients {
    /// The volume, as a fraction of a cylinder's.
    volume: f64,
    /// The height of the centre of mass, over h.
    center: f64,
    /// The mean squared distance from the axis, over r².
    radial: f64,
    /// The mean squared distance along the axis from the centre of mass, over h².
    axial: f64,
}

const CYLINDER: RevolvedCoefficients = RevolvedCoefficients { volume: 1.0, center: 0.0, radial: 0.5, axial: 1.0 / 3.0 };
const CONE: RevolvedCoefficients = RevolvedCoefficients { volume: 1.0 / 3.0, center: -0.5, radial: 0.3, axial: 0.15 };

/// Returns the mass of a cylinder, or of a cone with its apex on top, that lies along the y axis about the origin.
pub fn of_revolved(half_height: f64, radius: f64, is_cone: bool) -> Mass {
    let solid = if is_cone { CONE } else { CYLINDER };
    let mass = solid.volume * TAU * radius * radius * half_height;
    let along = solid.radial * radius * radius;
    let across = 0.5 * along + solid.axial * half_height * half_height;
    let inertia = DMat3::from_diagonal(DVec3::new(across, along, across) * mass);
    Mass { mass, center: DVec3::Y * (solid.center * half_height), inertia }
}

/// Returns the mass of a polytope that is grown by `radius`. Such a solid is the core, a slab on each face, a wedge of
/// a cylinder along each edge, and a sector of a ball at each vertex (Steiner's decomposition).
pub fn of_polytope(core: &Polytope, radius: f64) -> Mass {
    let mut sum = Moments::ZERO;
    for face in &core.faces {
        for triangle in face.triangles() {
            let [a, b, c] = triangle.map(|corner| core.vertices[corner]);
            sum.add_tetrahedron(core.vertices[0], [a, b, c]);
            if radius > 0.0 {
                // The slab over a triangle is a prism, which splits into three tetrahedra.
                let [x, y, z] = [a, b, c].map(|corner| corner + face.normal * radius);
                sum.add_tetrahedron(x, [a, b, c]);
                sum.add_tetrahedron(y, [x, b, c]);
                sum.add_tetrahedron(z, [x, y, c]);
            }
        }
    }
    if radius > 0.0 {
        add_wedges_and_sectors(&mut sum, core, radius);
    }
    sum.into_mass()
}

fn add_wedges_and_sectors(sum: &mut Moments, core: &Polytope, radius: f64) {
    let [r2, r3, r4, r5] = [2, 3, 4, 5].map(|power| radius.powi(power));
    for edge in &core.edges {
        let tail = core.vertices[edge.tail];
        let head = core.vertices[edge.head];
        let (along, length) = (head - tail).normalize_and_length();
        let left = core.faces[edge.left].normal;
        let right = core.faces[edge.right].normal;
        let angle = left.cross(right).length().atan2(left.dot(right));
        let middle = (left + right).normalize_or_zero();
        let aside = along.cross(middle);

        // These are the integrals of n and n nᵀ over the arc between the two normals.
        let arc = middle * (2.0 * (0.5 * angle).sin());
        let spread =
            (outer(middle, middle) * (angle + angle.sin()) + outer(aside, aside) * (angle - angle.sin())) * 0.5;
        let volume = 0.5 * angle * r2 * length;
        let second = spread * (length * r4 / 4.0) + outer(along, along) * (volume * length * length / 12.0);
        sum.add(tail.midpoint(head), volume, arc * (length * r3 / 3.0), second);

        // By the divergence theorem, each arc that bounds a sector adds its share of that sector's moments.
        for (vertex, inward) in [(head, along), (tail, -along)] {
            let second = (outer(inward, arc) + outer(arc, inward)) * (r5 / 30.0);
            sum.add(vertex, 0.0, inward * (angle * r4 / 8.0), second);
        }
    }

    // A sector's solid angle is what its faces' angles leave of a full turn.
    let mut solid_angles = vec![TAU; core.vertices.len()];
    for triangle in core.faces.iter().flat_map(|face| face.triangles()) {
        for i in 0..3 {
            let [at, b, c] = [i, i + 1, i + 2].map(|k| core.vertices[triangle[k % 3]]);
            solid_angles[triangle[i]] -= (b - at).cross(c - at).length().atan2((b - at).dot(c - at));
        }
    }
    for (&vertex, angle) in core.vertices.iter().zip(solid_angles) {
        sum.add(vertex, angle * r3 / 3.0, DVec3::ZERO, DMat3::IDENTITY * (angle * r5 / 15.0));
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::shape::Geometry;
    use crate::testing::oracle::Solid;

    /// Counts the points of a fine lattice that lie inside.
    fn assert_agrees_with_counting(geometry: Geometry) {
        const STEPS: i32 = 64;
        let cooked = geometry.cook().unwrap();
        let solid = Solid::new(&cooked, crate::base::math::Pose::default());
        let step = 2.0 * f64::from(cooked.outer_radius()) / f64::from(STEPS);
        let skew = glam::DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7));
        let mut sum = Moments::ZERO;
        for i in 0..STEPS.pow(3) {
            let cell = glam::IVec3::new(i % STEPS, i / STEPS % STEPS, i / STEPS / STEPS) - STEPS / 2;
            let point = cooked.center.as_dvec3() + skew * cell.as_dvec3() * step;
            if solid.distance_to(point) <= 0.0 {
                sum.add(point, step.powi(3), DVec3::ZERO, DMat3::ZERO);
            }
        }
        let counted = sum.into_mass();
        let exact = cooked.mass;
        assert!((counted.mass / exact.mass - 1.0).abs() < 0.003, "{counted:?} against {exact:?}");
        assert!(counted.center.distance(exact.center) < 0.002, "{counted:?} against {exact:?}");
        assert!(
            counted.inertia.abs_diff_eq(exact.inertia, 0.004 * exact.inertia.x_axis.x),
            "{counted:?} against {exact:?}"
        );
    }

    #[test]
    fn every_solid_has_the_mass_of_the_space_that_it_fills() {
        let wedge =
            Geometry::convex_hull([[0.0, 0.0, 0.0], [1.0, 0.1, 0.0], [0.2, 0.8, 0.1], [0.3, 0.2, 0.9]]).unwrap();
        assert_agrees_with_counting(Geometry::sphere(0.7));
        assert_agrees_with_counting(Geometry::capsule([0.1, 0.0, 0.3], [0.9, 0.5, -0.2], 0.4));
        assert_agrees_with_counting(Geometry::cuboid(Vec3::new(1.0, 0.5, 0.8)));
        assert_agrees_with_counting(Geometry::cuboid(Vec3::new(1.0, 0.5, 0.8)).rounded(0.3));
        assert_agrees_with_counting(wedge.clone());
        assert_agrees_with_counting(wedge.rounded(0.5));
    }
}
