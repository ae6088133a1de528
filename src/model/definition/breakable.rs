//! The settings that make a body breakable.

use glam::Vec3;

use crate::base::check;
use crate::base::error::Result;

/// The most directions in which a body can be anchored.
const MAX_ANCHOR_DIRECTIONS: usize = 16;

/// How a body breaks, for [`Body::breakable`](crate::Body::breakable).
///
/// ```
/// # use talus_physics::*;
/// # let mut world = World::headless(WorldConfig::default())?;
/// let planks = world.add_fracture(Fracture::voronoi(&Geometry::cuboid([1.0; 3]), &Voronoi::new(30))?)?;
/// let body = Body::dynamic().with(Shape::new(planks).density(500.0)).breakable(Breakable::new(4e5));
/// let whole = world.add_body(body)?;
/// assert_eq!(world.body(whole)?.pieces().len(), 30);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct Breakable {
    pub(crate) strength: f32,
    pub(crate) bending_strength: Option<f32>,
    pub(crate) anchors: Option<Vec<Vec3>>,
    /// The greatest mass and the lifetime of debris.
    pub(crate) debris: Option<(f32, f32)>,
}

impl Breakable {
    /// A bond gives when the force across it, in any direction and as a mean over a tick, passes `strength` pascals
    /// times its area.
    pub fn new(strength: f32) -> Self {
        Self { strength, bending_strength: None, anchors: None, debris: None }
    }

    /// Also lets a bond give when the moment on it passes so many pascals times the section modulus of a square of its
    /// area. By default bending breaks nothing.
    pub fn bending_strength(self, strength: f32) -> Self {
        Self { bending_strength: Some(strength), ..self }
    }

    /// Sets the directions, in the body's frame, in which a static or kinematic body is anchored. The pieces that reach
    /// furthest along each are bonded to the ground by their faces there. The default is the world's negative y axis,
    /// as the body lies when it is added. A dynamic body cannot have anchors.
    pub fn anchors(self, directions: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        let directions = directions.into_iter().take(MAX_ANCHOR_DIRECTIONS + 1).map(Into::into);
        Self { anchors: Some(directions.collect()), ..self }
    }

    /// Has each fragment of up to `max_mass` kilograms removed so many seconds after it has come loose, with an
    /// [`EventKind::Removed`](crate::EventKind::Removed) for each of its pieces. It lasts at least
    /// [`MAX_TICKS_IN_FLIGHT`](crate::World::MAX_TICKS_IN_FLIGHT) ticks.
    pub fn debris(self, max_mass: f32, seconds: f32) -> Self {
        Self { debris: Some((max_mass, seconds)), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::positive("strength", self.strength)?;
        check::positive("bending_strength", self.bending_strength.unwrap_or(1.0))?;
        if let Some((max_mass, seconds)) = self.debris {
            check::positive("the greatest mass of debris", max_mass)?;
            check::not_negative("the lifetime of debris", seconds)?;
        }
        if let Some(directions) = &self.anchors {
            check::within("the number of anchors", directions.len(), 1..=MAX_ANCHOR_DIRECTIONS)?;
            for &direction in directions {
                check::direction("an anchor", direction)?;
            }
        }
        Ok(())
    }
}
