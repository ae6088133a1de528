//! The settings of a character.

use glam::Vec3;

use crate::base::check;
use crate::base::error::Result;
use crate::shape::Geometry;

const STRENGTH_PER_KILOGRAM: f32 = 10.0;

/// The settings of a [`Character`](crate::Character). Start from the default, and change fields.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CharacterConfig {
    /// The radius of its capsule. The default is 0.3 m.
    pub radius: f32,
    /// The distance from its feet to the top of its head. The default is 1.8 m.
    pub height: f32,
    /// Its height while it crouches. The default is 1.1 m.
    pub crouching_height: f32,
    /// The highest step that it walks up. The default is 0.35 m.
    pub step_height: f32,
    /// The steepest slope that it can stand on, in radians. The default is 50 degrees.
    pub max_slope: f32,
    /// How far the ground may fall away in one tick, and still be followed. The default is 0.35 m.
    pub snap_distance: f32,
    /// The direction that is up. The character falls the other way, by the world's gravity along that line. The default
    /// is the y axis.
    pub up: Vec3,
    /// The heaviest dynamic body that it pushes aside. A heavier one blocks it. With a [`mass`](Self::mass) this
    /// only guides the host's prediction. The default is 100 kg.
    pub max_shoved_mass: f32,
    /// The collision category of its capsule. The default is 1.
    pub category: u32,
    /// The categories that it meets. The default is all.
    pub mask: u32,
    /// Its mass in kilograms. With a mass it is a dynamic body that the GPU moves: see
    /// [`Character`](crate::Character#with-a-mass). The default is none.
    pub mass: Option<f32>,
    /// The greatest force with which a character that has a mass speeds up, brakes and pushes, in newtons. The default
    /// is 10 for each of its kilograms.
    pub strength: Option<f32>,
    /// The fastest that it turns toward its [heading](crate::Character::set_heading). The default is 10 rad/s.
    pub turn_speed: f32,
}

impl Default for CharacterConfig {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            crouching_height: 1.1,
            step_height: 0.35,
            max_slope: 50_f32.to_radians(),
            snap_distance: 0.35,
            up: Vec3::Y,
            max_shoved_mass: 100.0,
            category: 1,
            mask: u32::MAX,
            mass: None,
            strength: None,
            turn_speed: 10.0,
        }
    }
}

impl CharacterConfig {
    pub(super) fn checked(self) -> Result<Self> {
        check::size("radius", self.radius)?;
        check::size("height", self.height)?;
        check::within("crouching_height", self.crouching_height, 2.0 * self.radius..=self.height)?;
        check::within("step_height", self.step_height, 0.0..=self.height)?;
        check::within("max_slope", self.max_slope, 0.0..=1.5)?;
        check::not_negative("snap_distance", self.snap_distance)?;
        check::not_negative("max_shoved_mass", self.max_shoved_mass)?;
        check::not_negative("turn_speed", self.turn_speed)?;
        check::positive("mass", self.mass.unwrap_or(1.0))?;
        check::positive("strength", self.strength.unwrap_or(1.0))?;
        if let (None, Some(strength)) = (self.mass, self.strength) {
            return Err(check::invalid("strength", strength, "left out, for a character that has no mass"));
        }
        Ok(Self { up: check::direction("up", self.up)?, ..self })
    }

    /// Its strength, if it has a mass.
    pub(super) fn force(&self) -> Option<f32> {
        self.mass.map(|mass| self.strength.unwrap_or((STRENGTH_PER_KILOGRAM * mass).min(check::LARGEST)))
    }

    /// A capsule of this height, with its lowest point at the origin.
    pub(super) fn capsule(&self, height: f32) -> Geometry {
        Geometry::capsule(self.up * self.radius, self.up * (height - self.radius), self.radius)
    }
}
