//! Mass properties: adding them up, overriding them, and finding their principal axes.

use glam::{DMat3, DQuat, DVec3, Mat3, Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;

/// The masses and moments of inertia whose inverses the solver can work with.
const RANGE: std::ops::RangeInclusive<f32> = 1e-24..=1e24;
/// An inertia tensor may differ from its transpose by this fraction of its first element.
const SYMMETRY_TOLERANCE: f32 = 1e-5;
/// Jacobi's method goes round the three axes this many times.
const JACOBI_CYCLES: usize = 8;
/// Jacobi's method leaves a product of inertia `I[p][q]` alone if it is under this fraction of the moment `I[p][p]`.
const JACOBI_TOLERANCE: f64 = 1e-12;

/// A body's mass and how it is spread, in the body's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// The mass, in kilograms.
    pub mass: f32,
    /// The centre of mass.
    pub center: Vec3,
    /// The inertia tensor about the centre of mass, in kg·m².
    pub inertia: Mat3,
}

/// Replaces parts of what a body's shapes and their densities give. The default replaces nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct MassOverride {
    /// The mass, in kilograms. The inertia scales with it, unless that is given too.
    pub mass: Option<f32>,
    /// The centre of mass, in the body's frame. The inertia moves with it, unchanged.
    pub center: Option<Vec3>,
    /// The inertia tensor about the centre of mass, in the body's frame. It must be symmetric and positive definite.
    pub inertia: Option<Mat3>,
}

impl MassOverride {
    /// Sets [`mass`](Self::mass).
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets [`center`](Self::center).
    #[must_use]
    pub fn with_center(self, center: impl Into<Vec3>) -> Self {
        Self { center: Some(center.into()), ..self }
    }

    /// Sets [`inertia`](Self::inertia).
    #[must_use]
    pub fn with_inertia(self, inertia: Mat3) -> Self {
        Self { inertia: Some(inertia), ..self }
    }

    pub(crate) fn check(self) -> Result<Self> {
        check::within("mass", self.mass.unwrap_or(1.0), RANGE)?;
        check::local("center_of_mass", self.center.unwrap_or_default())?;
        if let Some(inertia) = self.inertia {
            let tolerance = SYMMETRY_TOLERANCE * inertia.x_axis.x;
            let is_symmetric = inertia.is_finite() && inertia.abs_diff_eq(inertia.transpose(), tolerance);
            let moments = || principal(inertia.as_dmat3()).1.as_vec3().to_array();
            if !is_symmetric || !moments().iter().all(|moment| RANGE.contains(moment)) {
                return Err(check::invalid(
                    "inertia",
                    inertia.to_cols_array_2d(),
                    "finite, symmetric and positive definite",
                ));
            }
        }
        Ok(self)
    }
}

/// [`MassProperties`] at full precision.
#[derive(Clone, Copy, Debug)]
pub struct Mass {
    pub mass: f64,
    pub center: DVec3,
    pub inertia: DMat3,
}

impl Mass {
    /// A body with no shapes, or none with a density, has the mass of a solid ball of 1 kg with a radius of 1 m.
    /// Its moments are 2/5 m r².
    const STAND_IN: Self = Self { mass: 1.0, center: DVec3::ZERO, inertia: DMat3::from_diagonal(DVec3::splat(0.4)) };

    /// Takes the properties from a shape's frame into that of its parent, in which the shape has this pose.
    pub fn placed(self, position: Vec3, rotation: Quat) -> Self {
        let axes = DMat3::from_quat(rotation.as_dquat().normalize());
        Self {
            center: position.as_dvec3() + axes * self.center,
            inertia: axes * self.inertia * axes.transpose(),
            ..self
        }
    }

    /// Multiplies the density.
    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    /// Adds up masses that are given in one frame. If they come to zero, it returns `STAND_IN`.
    pub fn total(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f64 = parts.clone().map(|part| part.mass).sum();
        if mass == 0.0 {
            return Self::STAND_IN;
        }
        let center = parts.clone().map(|part| part.center * (part.mass / mass)).sum::<DVec3>();
        // The parallel axis theorem adds m (|d|² 1 - d dᵀ) for a mass m at the offset d.
        let about_center = |part: Self| {
            let offset = part.center - center;
            let outer = DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
            part.inertia + (DMat3::IDENTITY * offset.length_squared() - outer) * part.mass
        };
        Self { mass, center, inertia: parts.map(about_center).sum() }
    }

    pub fn overridden(self, by: MassOverride) -> Self {
        let scaled = by.mass.map_or(self, |mass| self.scaled(f64::from(mass) / self.mass));
        Self {
            center: by.center.map_or(scaled.center, |center| center.as_dvec3()),
            inertia: by.inertia.map_or(scaled.inertia, |inertia| inertia.as_dmat3()),
            ..scaled
        }
    }

    pub fn properties(self) -> MassProperties {
        MassProperties { mass: self.mass as f32, center: self.center.as_vec3(), inertia: self.inertia.as_mat3() }
    }

    /// Returns the inverse mass, the principal axes, and the inverse moments about them. The mass and the moments are
    /// first clamped to `RANGE`.
    pub fn inverse(self) -> (f32, Quat, Vec3) {
        let invert = |value: f64| (value as f32).clamp(*RANGE.start(), *RANGE.end()).recip();
        let (axes, moments) = principal(self.inertia);
        (invert(self.mass), axes.as_quat(), moments.to_array().map(invert).into())
    }
}

/// Returns the principal axes of an inertia tensor, and the moments about them.
///
/// This is Jacobi's method, which unlike the closed form stays exact when moments repeat. Each step turns about one
/// axis by the angle that makes the product of inertia of the other two, p and q, zero:
/// `tan(2 angle) = 2 I[p][q] / (I[p][p] - I[q][q])`.
fn principal(inertia: DMat3) -> (DQuat, DVec3) {
    let mut axes = DQuat::IDENTITY;
    let mut local = inertia;
    for axis in (0..3).cycle().take(3 * JACOBI_CYCLES) {
        let p = (axis + 1) % 3;
        let q = (axis + 2) % 3;
        let product = local.col(p)[q];
        let difference = local.col(p)[p] - local.col(q)[q];
        if product.abs() > JACOBI_TOLERANCE * local.col(p)[p].abs() {
            axes *= DQuat::from_axis_angle(DVec3::AXES[axis], 0.5 * (2.0 * product / difference).atan());
            let rotation = DMat3::from_quat(axes);
            local = rotation.transpose() * inertia * rotation;
        }
    }
    (axes, DVec3::new(local.x_axis.x, local.y_axis.y, local.z_axis.z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn principal_axes_give_the_tensor_back() {
        let mut rng = fastrand::Rng::with_seed(5);
        for moments in [[1.0, 2.0, 2.5], [1.0, 1.0, 1e-5], [3.0, 3.0, 3.0]].repeat(30) {
            let diagonal = Mass { inertia: DMat3::from_diagonal(moments.into()), ..Mass::STAND_IN };
            let inertia = diagonal.placed(Vec3::ZERO, crate::testing::random_rotation(&mut rng)).inertia;
            let (axes, found) = principal(inertia);
            let turn = DMat3::from_quat(axes);
            assert!((turn * DMat3::from_diagonal(found) * turn.transpose()).abs_diff_eq(inertia, 1e-10));
        }
    }
}
