//! What a view shows: its layers, and what the colours of bodies tell.

use std::ops::BitOr;

use crate::schema::{LayerFlags, TintKind};

/// A set of things to draw, joined with `|`. The default is solids and particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(pub(super) u32);

impl Layers {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Shapes other than sensors, lit and with shadows, and water fields.
    pub const SOLIDS: Self = Self(LayerFlags::SOLIDS.bits());
    /// Particles as balls, and cloth and soft bodies as surfaces, all lit and with shadows. Together with
    /// [`SOLIDS`](Self::SOLIDS), on a target with a depth and in three dimensions, a fluid is drawn as water instead.
    pub const PARTICLES: Self = Self(LayerFlags::PARTICLES.bits());
    /// The edges of shapes. Those of sensors are magenta.
    pub const SHAPES: Self = Self(LayerFlags::SHAPES.bits());
    /// The broad phase's boxes.
    pub const BOXES: Self = Self(LayerFlags::BOXES.bits());
    /// Points and normals: green if new in the last tick, blue if they persist, and white if they are speculative.
    pub const CONTACTS: Self = Self(LayerFlags::CONTACTS.bits());
    /// The force at each point, in yellow.
    pub const CONTACT_FORCES: Self = Self(LayerFlags::CONTACT_FORCES.bits());
    /// Joints and their frames, in cyan.
    pub const JOINTS: Self = Self(LayerFlags::JOINTS.bits());
    /// The force of each joint on its second body, in orange.
    pub const JOINT_FORCES: Self = Self(LayerFlags::JOINT_FORCES.bits());
    /// Each dynamic body's axes in red, green and blue, from its centre of mass.
    pub const CENTERS: Self = Self(LayerFlags::CENTERS.bits());
    /// What [`PARTICLES`](Self::PARTICLES) draws, with every fluid as balls.
    pub const BEADS: Self = Self(LayerFlags::BEADS.bits());

    /// Each layer, with its name in a scene file.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        [
            ("solids", Self::SOLIDS),
            ("particles", Self::PARTICLES),
            ("shapes", Self::SHAPES),
            ("boxes", Self::BOXES),
            ("contacts", Self::CONTACTS),
            ("contact_forces", Self::CONTACT_FORCES),
            ("joints", Self::JOINTS),
            ("joint_forces", Self::JOINT_FORCES),
            ("centers", Self::CENTERS),
            ("beads", Self::BEADS),
        ]
        .into_iter()
    }

    /// Whether every layer of `other` is in the set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The set with some layers switched on or off.
    #[must_use]
    pub fn with(self, layers: Self, are_on: bool) -> Self {
        Self(if are_on { self.0 | layers.0 } else { self.0 & !layers.0 })
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::SOLIDS | Self::PARTICLES
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other, true)
    }
}

/// What the colour of a dynamic body tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tint {
    /// Only which body it is.
    #[default]
    Body = TintKind::Body as isize,
    /// Orange is awake, and blue asleep.
    Sleep = TintKind::Sleep as isize,
    /// Bodies of one island have one hue.
    Island = TintKind::Island as isize,
    /// The lowest solver colour of its contacts. It is white with none, and black if one found no colour.
    SolverColor = TintKind::Color as isize,
}

impl Tint {
    /// Each tint, with its name in a scene file.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        [("body", Self::Body), ("sleep", Self::Sleep), ("island", Self::Island), ("solver_color", Self::SolverColor)]
            .into_iter()
    }

    /// Whether a compute pass has to work out each body's colour before the frame is drawn.
    pub(super) fn is_computed(self) -> bool {
        self.kind().needs_constraint_graph()
    }

    pub(super) fn kind(self) -> TintKind {
        TintKind::from_code(self as u32)
    }
}
