//! Drawing from the step's own buffers.

mod instances;
mod layers;
mod mesh;
mod painter;
mod picture;
mod renderer;
mod scenery;
mod shadows;
mod target;
mod view;

pub use instances::{Instances, Transforms};
pub use layers::{Layers, Tint};
#[cfg(feature = "files")]
pub use mesh::triangles;
pub use picture::{Picture, for_pictures, picture};
pub use renderer::Renderer;
#[cfg(feature = "viewer")]
pub use target::Canvas;
pub use target::Target;
pub use view::View;

/// The WGSL of the buffers that Talus offers, to put before your own shader's. It declares no bindings.
///
/// ```wgsl
#[doc = include_str!("../../shaders/types/public.wgsl")]
/// ```
pub const WGSL: &str = include_str!("../../shaders/types/public.wgsl");

/// The name and the source of each of its shaders.
#[cfg(test)]
pub fn sources() -> Vec<(&'static str, String)> {
    let brushes = [layers::SOLIDS, layers::WIRES, layers::DROPLETS, layers::CLOTH]
        .into_iter()
        .chain(layers::OVERLAYS.map(|overlay| overlay.brush));
    let kernels = renderer::TINTING.map(|kernel| (kernel.name(), kernel.source(false)));
    brushes.map(|brush| (brush.file, brush.source(false))).chain(kernels).collect()
}
