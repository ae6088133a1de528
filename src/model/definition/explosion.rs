//! Explosions that act by area.

use glam::DVec3;

use super::Field;

/// A blast, for [`World::detonate`](crate::World::detonate).
///
/// It pushes each shape by the area that the shape turns to it, and where that area is. So a plank flies further than
/// an anvil, and what is struck at one end spins. It also loads each piece of a [breakable](crate::Breakable) body.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
#[doc(alias = "blast")]
pub struct Explosion {
    center: DVec3,
    radius: f32,
    impulse_per_area: f32,
    mask: u32,
    is_shielded: bool,
}

impl Explosion {
    /// The impulse on each square metre that faces the centre falls from `impulse_per_area` N·s there to nothing at the
    /// radius. In a planar world it is the impulse on each metre.
    pub fn new(center: impl Into<DVec3>, radius: f32, impulse_per_area: f32) -> Self {
        Self { center: center.into(), radius, impulse_per_area, mask: u32::MAX, is_shielded: true }
    }

    /// Limits it to the shapes and particles whose category shares a bit with `mask`. The default is all bits.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets whether static shapes shield the bodies behind them, whatever the mask. The default is true.
    pub fn shielded(self, is_shielded: bool) -> Self {
        Self { is_shielded, ..self }
    }

    pub(crate) fn field(self) -> Field {
        Field::blast(self.center, self.radius, self.impulse_per_area, self.is_shielded).mask(self.mask)
    }
}
