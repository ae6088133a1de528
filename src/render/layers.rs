//! What there is to draw, and the brush of each.

use std::ops::BitOr;

use wgpu::VertexFormat::{Float32x3, Float32x4, Uint32};
use wgpu::VertexStepMode::{Instance, Vertex};

use super::painter::{Brush, Feed, Style};
use crate::schema;

/// A set of things to draw, joined with `|`. The default is solids and particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(pub(super) u32);

impl Layers {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Shapes other than sensors, lit and with shadows.
    pub const SOLIDS: Self = Self(schema::LAYER_SOLIDS);
    /// Particles as balls, and cloth and soft bodies as surfaces, likewise.
    pub const PARTICLES: Self = Self(schema::LAYER_PARTICLES);
    /// The edges of shapes. Those of sensors are magenta.
    pub const SHAPES: Self = Self(schema::LAYER_SHAPES);
    /// The broad phase's boxes.
    pub const BOXES: Self = Self(schema::LAYER_BOXES);
    /// Points and normals: green if new in the last tick, blue if they persist, and white if they are speculative.
    pub const CONTACTS: Self = Self(schema::LAYER_CONTACTS);
    /// The force at each point, in yellow.
    pub const CONTACT_FORCES: Self = Self(schema::LAYER_CONTACT_FORCES);
    /// Joints and their frames, in cyan.
    pub const JOINTS: Self = Self(schema::LAYER_JOINTS);
    /// The force of each on its second body, in orange.
    pub const JOINT_FORCES: Self = Self(schema::LAYER_JOINT_FORCES);
    /// Each dynamic body's axes in red, green and blue, from its centre of mass.
    pub const CENTERS: Self = Self(schema::LAYER_CENTERS);

    /// Each one, with its name in a scene file.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        let names = [
            "solids",
            "particles",
            "shapes",
            "boxes",
            "contacts",
            "contact_forces",
            "joints",
            "joint_forces",
            "centers",
        ];
        names.into_iter().zip((0..).map(|bit| Self(1 << bit)))
    }

    /// Whether every layer of `other` is in the set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// With some layers switched on or off.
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
    Body = schema::TINT_BODY as isize,
    /// Orange is awake, and blue asleep.
    Sleep = schema::TINT_SLEEP as isize,
    /// Bodies of one island have one hue.
    Island = schema::TINT_ISLAND as isize,
    /// The lowest solver colour of its contacts. It is white with none, and black if one found no colour.
    SolverColor = schema::TINT_COLOR as isize,
}

impl Tint {
    /// Each one, with its name in a scene file.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        [("body", Self::Body), ("sleep", Self::Sleep), ("island", Self::Island), ("solver_color", Self::SolverColor)]
            .into_iter()
    }
}

const SHAPES: &[Feed] = &[
    (size_of::<super::mesh::Vertex>(), Vertex, &[Float32x3, Float32x3]),
    (size_of::<super::scenery::Instance>(), Instance, &[Float32x3, Uint32, Float32x4, Float32x3, Float32x3, Uint32]),
];
const SPECKS: Feed = (size_of::<schema::Particle>(), Instance, &[Float32x4, Float32x3]);

pub const SOLIDS: Brush = Brush { file: "render/solids", style: Style::Lit, feeds: SHAPES };
pub const WIRES: Brush = Brush { file: "render/wires", style: Style::Lines, feeds: SHAPES };
pub const DROPLETS: Brush = Brush { file: "render/droplets", style: Style::Lit, feeds: &[SPECKS] };
pub const CLOTH: Brush = Brush {
    file: "render/cloth",
    style: Style::Lit,
    feeds: &[(SPECKS.0, Vertex, SPECKS.2), (16, Vertex, &[Float32x3])],
};

/// A brush that reads a column, with an instance for each element.
pub struct Overlay {
    pub layers: u32,
    pub brush: Brush,
    pub vertices: u32,
    pub column: &'static str,
    pub stride: usize,
}

const fn overlay<T>(layers: u32, file: &'static str, style: Style, vertices: u32, column: &'static str) -> Overlay {
    Overlay { layers, brush: Brush { file, style, feeds: &[] }, vertices, column, stride: size_of::<T>() }
}

pub const OVERLAYS: [Overlay; 4] = [
    overlay::<schema::Proxy>(schema::LAYER_BOXES, "render/boxes", Style::Lines, 24, "proxies"),
    overlay::<schema::Manifold>(
        schema::LAYER_CONTACTS | schema::LAYER_CONTACT_FORCES,
        "render/contacts",
        Style::Marks,
        40,
        "manifolds",
    ),
    overlay::<schema::JointState>(
        schema::LAYER_JOINTS | schema::LAYER_JOINT_FORCES,
        "render/joints",
        Style::Marks,
        22,
        "joint_states",
    ),
    overlay::<schema::Dynamics>(schema::LAYER_CENTERS, "render/centers", Style::Marks, 6, "dynamics"),
];
