//! Concave shapes: triangle meshes and height fields. Both are built into a [`ConcaveShape`].

mod height_field;
mod mesh;
mod query;
mod records;
mod source;
mod tree;

pub use height_field::HeightField;
pub use mesh::Mesh;
pub use query::PlacedConcave;
pub use records::ConcaveShape;

use crate::base::check;
use crate::base::error::{Error, Result};

/// The most triangles in one concave shape. Its counts of leaves and samples, which are stored as `f32`, are then
/// exact.
pub const MAX_TRIANGLES: usize = 1 << 23;

/// What some triangles of a mesh or a height field are made of, in place of the shape's own values.
/// [`Shape`](crate::Shape) describes the properties, and has the same defaults.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct TriangleMaterial {
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    tag: u32,
}

impl Default for TriangleMaterial {
    fn default() -> Self {
        Self { friction: 0.6, restitution: 0.0, rolling_resistance: 0.0, tag: 0 }
    }
}

impl TriangleMaterial {
    /// Sets its friction.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets its restitution.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets its rolling resistance.
    pub fn rolling_resistance(self, rolling_resistance: f32) -> Self {
        Self { rolling_resistance, ..self }
    }

    /// Sets your number for it, which hits carry.
    pub fn material_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    fn check(&self) -> Result<()> {
        check::not_negative("friction", self.friction)?;
        check::within("restitution", self.restitution, 0.0..=1.0)?;
        check::not_negative("rolling_resistance", self.rolling_resistance)?;
        Ok(())
    }
}

fn fault(cause: impl Into<String>) -> Error {
    Error::InvalidLevel { cause: cause.into() }
}

pub fn check_triangle_count(count: usize) -> Result<()> {
    match count {
        0 => Err(fault("it has no triangles")),
        1..=MAX_TRIANGLES => Ok(()),
        _ => Err(fault(format!("its {count} triangles are past the limit of {MAX_TRIANGLES}: split it into tiles"))),
    }
}

/// Returns the material index to store. A shape with no materials accepts any index, and stores 0, which then means
/// the shape's own values. `owner` names the triangle or the cell for the error.
fn check_material(index: u32, materials: usize, owner: impl Fn() -> String) -> Result<u32> {
    if materials == 0 {
        return Ok(0);
    }
    if (index as usize) < materials {
        return Ok(index);
    }
    Err(fault(format!("{} has material {index}, but only {materials} are given: they count from 0", owner())))
}
