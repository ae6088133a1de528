//! The checks that keep a planar world in its plane: z is zero, and all rotation is about z.

use glam::{DVec3, Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;

/// A component out of the plane is taken for rounding error, and dropped, if it is at most this fraction of one plus
/// the value's length.
const ROUNDING: f64 = 1e-6;

/// Checks values against the plane. In a world that is not planar, every value passes unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    pub is_on: bool,
}

impl Plane {
    /// Zeroes the components for which `axes` is zero, or refuses the value if they are more than rounding error.
    fn keep(self, name: &'static str, value: DVec3, axes: DVec3, requirement: &str) -> Result<DVec3> {
        if !self.is_on {
            return Ok(value);
        }
        let kept = value * axes;
        if (value - kept).length() <= ROUNDING * (1.0 + kept.length()) {
            // Adding zero turns a negative zero into a positive one.
            return Ok(kept + 0.0);
        }
        Err(check::invalid(name, value.to_array(), format!("{requirement}, in a planar world")))
    }

    pub fn point(self, name: &'static str, value: DVec3) -> Result<DVec3> {
        self.keep(name, value, DVec3::new(1.0, 1.0, 0.0), "zero in z")
    }

    pub fn vector(self, name: &'static str, value: Vec3) -> Result<Vec3> {
        self.point(name, value.as_dvec3()).map(|flat| flat.as_vec3())
    }

    pub fn spin(self, name: &'static str, value: Vec3) -> Result<Vec3> {
        self.keep(name, value.as_dvec3(), DVec3::Z, "about the z axis").map(|flat| flat.as_vec3())
    }

    /// Checks a rotation, and returns it normalised.
    pub fn rotation(self, value: Quat) -> Result<Quat> {
        let unit = check::rotation(value)?;
        Ok(Quat::from_vec4(self.spin("rotation", unit.xyz())?.extend(unit.w)))
    }

    /// The volume of a cube with this edge, or in a planar world of a square that is a metre deep.
    pub fn volume(self, edge: f32) -> f32 {
        edge.powi(if self.is_on { 2 } else { 3 })
    }
}
