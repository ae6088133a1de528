//! Putting masses together, overriding them, and finding their principal axes.

use glam::{DMat3, DQuat, DVec3, Mat3, Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;

/// The masses and moments of inertia whose inverses the solver can work with.
const RANGE: std::ops::RangeInclusive<f32> = 1e-24..=1e24;

/// A body's mass and how it is spread, in the body's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// In kilograms.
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
    /// In kilograms. The inertia scales with it, unless that is given too.
    pub mass: Option<f32>,
    /// In the body's frame. The inertia moves with it, unchanged.
    pub center: Option<Vec3>,
    /// About the centre of mass, in the body's frame: symmetric and positive definite.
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
            let is_symmetric = inertia.is_finite() && inertia.abs_diff_eq(inertia.transpose(), 1e-5 * inertia.x_axis.x);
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
    /// For a body with no shapes, or none with a density: a ball of 1 kg and 1 m.
    const STAND_IN: Self = Self { mass: 1.0, center: DVec3::ZERO, inertia: DMat3::from_diagonal(DVec3::splat(0.4)) };

    pub fn placed(self, position: Vec3, rotation: Quat) -> Self {
        let turn = DMat3::from_quat(rotation.as_dquat().normalize());
        Self {
            center: position.as_dvec3() + turn * self.center,
            inertia: turn * self.inertia * turn.transpose(),
            ..self
        }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    pub fn total(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f64 = parts.clone().map(|part| part.mass).sum();
        if mass == 0.0 {
            return Self::STAND_IN;
        }
        let center = parts.clone().map(|part| part.center * (part.mass / mass)).sum::<DVec3>();
        let about_center = |part: Self| {
            let d = part.center - center;
            let shift = DMat3::IDENTITY * d.length_squared() - DMat3::from_cols(d * d.x, d * d.y, d * d.z);
            part.inertia + shift * part.mass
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

    /// The inverse mass, the principal axes, and the inverse moments about them.
    pub fn inverse(self) -> (f32, Quat, Vec3) {
        let invert = |value: f64| (value as f32).clamp(*RANGE.start(), *RANGE.end()).recip();
        let (axes, moments) = principal(self.inertia);
        (invert(self.mass), axes.as_quat(), moments.to_array().map(invert).into())
    }
}

/// Jacobi's method, which unlike the closed form stays exact when moments repeat.
fn principal(inertia: DMat3) -> (DQuat, DVec3) {
    let (mut axes, mut local) = (DQuat::IDENTITY, inertia);
    for axis in (0..3).cycle().take(24) {
        let (p, q) = ((axis + 1) % 3, (axis + 2) % 3);
        let (mixed, difference) = (local.col(p)[q], local.col(p)[p] - local.col(q)[q]);
        if mixed.abs() > 1e-12 * local.col(p)[p].abs() {
            axes *= DQuat::from_axis_angle(DVec3::AXES[axis], 0.5 * (2.0 * mixed / difference).atan());
            let turn = DMat3::from_quat(axes);
            local = turn.transpose() * inertia * turn;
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
