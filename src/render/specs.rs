//! The renderer's pipelines, as data: the shader, the style and the vertex buffers of each.

use wgpu::VertexFormat::{self, Float32x3, Float32x4, Uint32};
use wgpu::VertexStepMode;

use super::Layers;
use super::shapes::ShapeInstance;
use crate::gpu::AnyColumn;
use crate::schema::{self, column};
use crate::shape::surface::Vertex;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    /// Triangles that cast and receive shadows.
    Lit,
    /// Lines that solids hide.
    Lines,
    /// Lines that are drawn over everything.
    LinesOnTop,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VertexLayout {
    pub stride: usize,
    pub step_mode: VertexStepMode,
    /// The attributes that an element starts with, without gaps. Locations count on from one buffer to the next.
    pub formats: &'static [VertexFormat],
}

/// All that decides a render pipeline, apart from the target that it draws to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineSpec {
    pub file: &'static str,
    pub style: Style,
    pub vertex_layouts: &'static [VertexLayout],
}

/// A geometry's vertices, and the shapes that are its instances.
const SHAPE_LAYOUTS: &[VertexLayout] = &[
    VertexLayout { stride: size_of::<Vertex>(), step_mode: VertexStepMode::Vertex, formats: &[Float32x3, Float32x3] },
    VertexLayout {
        stride: size_of::<ShapeInstance>(),
        step_mode: VertexStepMode::Instance,
        formats: &[Float32x3, Uint32, Float32x4, Float32x3, Float32x3, Uint32],
    },
];

/// A set's own array of particles, of which the position, the mass and the velocity are read.
const fn particle_layout(step_mode: VertexStepMode) -> VertexLayout {
    VertexLayout { stride: size_of::<schema::Particle>(), step_mode, formats: &[Float32x4, Float32x3] }
}

const NORMAL_LAYOUT: VertexLayout =
    VertexLayout { stride: size_of::<[f32; 4]>(), step_mode: VertexStepMode::Vertex, formats: &[Float32x3] };

pub const SOLIDS: PipelineSpec =
    PipelineSpec { file: "render/solids", style: Style::Lit, vertex_layouts: SHAPE_LAYOUTS };
pub const WIRES: PipelineSpec =
    PipelineSpec { file: "render/wires", style: Style::Lines, vertex_layouts: SHAPE_LAYOUTS };
pub const PARTICLES: PipelineSpec = PipelineSpec {
    file: "render/impostors",
    style: Style::Lit,
    vertex_layouts: &[particle_layout(VertexStepMode::Instance)],
};
pub const FABRIC: PipelineSpec = PipelineSpec {
    file: "render/fabric",
    style: Style::Lit,
    vertex_layouts: &[particle_layout(VertexStepMode::Vertex), NORMAL_LAYOUT],
};

/// A debug layer whose vertex shader reads a column, with an instance for each element and no vertex buffer.
pub struct Overlay {
    /// The overlay is drawn if any of these layers is on.
    pub layers: &'static [Layers],
    pub spec: PipelineSpec,
    /// The shader's header says what each of these vertices is.
    pub vertices_per_instance: u32,
    pub column: AnyColumn,
    /// Whether an instance also indexes the transforms, which have only as many elements as there are body slots.
    pub is_per_body: bool,
}

pub const OVERLAYS: [Overlay; 4] = [
    Overlay {
        layers: &[Layers::BOXES],
        spec: PipelineSpec { file: "render/boxes", style: Style::Lines, vertex_layouts: &[] },
        vertices_per_instance: 24,
        column: column::PROXIES.erased(),
        is_per_body: false,
    },
    Overlay {
        layers: &[Layers::CONTACTS, Layers::CONTACT_FORCES],
        spec: PipelineSpec { file: "render/contacts", style: Style::LinesOnTop, vertex_layouts: &[] },
        vertices_per_instance: 40,
        column: column::MANIFOLDS.erased(),
        is_per_body: false,
    },
    Overlay {
        layers: &[Layers::JOINTS, Layers::JOINT_FORCES],
        spec: PipelineSpec { file: "render/joints", style: Style::LinesOnTop, vertex_layouts: &[] },
        vertices_per_instance: 22,
        column: column::JOINT_STATES.erased(),
        is_per_body: false,
    },
    Overlay {
        layers: &[Layers::CENTERS],
        spec: PipelineSpec { file: "render/centers", style: Style::LinesOnTop, vertex_layouts: &[] },
        vertices_per_instance: 6,
        column: column::DYNAMICS.erased(),
        is_per_body: true,
    },
];
