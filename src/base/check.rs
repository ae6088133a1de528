//! Checks on the numbers that users pass in.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::base::error::{Error, Result};

/// The sizes that a shape can have, in metres. Beyond them its inertia would not fit an `f32`.
pub const SIZES: RangeInclusive<f32> = 1e-5..=1e6;
/// The bound on every coefficient, so that products of a few stay finite.
pub const LARGEST: f32 = 1e12;
/// The length of a normalised `f32` quaternion is within this of one.
const UNIT_TOLERANCE: f64 = 1.2e-7;

pub fn invalid(name: &'static str, value: impl Debug, requirement: impl Into<String>) -> Error {
    Error::InvalidValue { name, value: format!("{value:?}"), requirement: requirement.into() }
}

pub fn within<T: PartialOrd + Debug>(name: &'static str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(invalid(name, value, format!("from {:?} to {:?}", range.start(), range.end())))
}

/// Checks an index into a table of `count` slots.
pub fn slot(name: &'static str, slot: u32, count: u32) -> Result<u32> {
    if slot < count { Ok(slot) } else { Err(invalid(name, slot, format!("below {count}"))) }
}

pub fn size(name: &'static str, value: f32) -> Result<f32> {
    if SIZES.contains(&value) {
        return Ok(value);
    }
    Err(invalid(name, value, format!("a positive length, from {:e} to {:e}", SIZES.start(), SIZES.end())))
}

pub fn not_negative(name: &'static str, value: f32) -> Result<f32> {
    if (0.0..=LARGEST).contains(&value) {
        return Ok(value);
    }
    Err(invalid(name, value, format!("from 0 to {LARGEST:e}")))
}

pub fn positive(name: &'static str, value: f32) -> Result<f32> {
    if (1.0 / LARGEST..=LARGEST).contains(&value) {
        return Ok(value);
    }
    Err(invalid(name, value, format!("positive, from {:e} to {LARGEST:e}", 1.0 / LARGEST)))
}

pub fn coefficient(name: &'static str, value: f32) -> Result<f32> {
    if value.abs() <= LARGEST {
        return Ok(value);
    }
    Err(invalid(name, value, format!("finite, and within {LARGEST:e} of 0")))
}

pub fn finite(name: &'static str, value: Vec3) -> Result<Vec3> {
    if value.is_finite() { Ok(value) } else { Err(invalid(name, value.to_array(), "finite")) }
}

/// Checks a point in a body's or a geometry's own frame.
pub fn local(name: &'static str, value: Vec3) -> Result<Vec3> {
    if value.is_finite() && value.abs().max_element() <= *SIZES.end() {
        return Ok(value);
    }
    Err(invalid(name, value.to_array(), format!("finite, and within {:e} of the origin", SIZES.end())))
}

/// Checks a quaternion, and returns it normalised.
pub fn rotation(value: Quat) -> Result<Quat> {
    let wide = value.as_dquat();
    if !value.is_finite() || wide.length() < 1e-12 {
        return Err(invalid("rotation", value.to_array(), "a finite quaternion that is not zero"));
    }
    // A quaternion that has been normalised once has to pass unchanged, or a recording of it would not repeat.
    Ok(if (wide.length() - 1.0).abs() < UNIT_TOLERANCE { value } else { wide.normalize().as_quat() })
}

/// Checks a direction, and returns it normalised.
pub fn direction(name: &'static str, value: Vec3) -> Result<Vec3> {
    let unit = value.as_dvec3().try_normalize();
    unit.map(|unit| unit.as_vec3()).ok_or_else(|| invalid(name, value.to_array(), "finite and not zero"))
}
