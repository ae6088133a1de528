//! Drawing from the simulation's own buffers, with nothing read back.
//!
//! This layer sits above the world, and holds the `impl World` blocks for drawing. `transforms.rs` and `lists` serve
//! applications that have a renderer of their own. The rest is the built-in [`Renderer`]: `frame.rs` turns a world and
//! a [`View`] into a list of draws, with the pipelines that `specs.rs` describes and the shaders in `shaders/render`.

mod backdrop;
mod camera;
mod draw;
mod edges;
mod fluid_mesh;
mod frame;
mod layers;
mod lists;
mod picture;
mod pipelines;
mod renderer;
mod shadows;
mod shapes;
mod specs;
mod surface;
mod target;
mod tints;
mod transforms;
mod view;

#[cfg(feature = "files")]
pub(crate) use fluid_mesh::MeshSource;
pub use fluid_mesh::{FluidMesh, FluidMeshBuffers};
pub use layers::{Layers, Tint};
pub use lists::{DrawList, DrawLists, Frustum};
pub use picture::Picture;
pub use renderer::Renderer;
pub use surface::FluidSurface;
pub use target::Target;
pub use transforms::{Instances, Transforms};
pub use view::View;

/// The WGSL of the buffers that Talus offers, to put before your own shader's. It declares no bindings.
///
/// ```wgsl
#[doc = include_str!("../../shaders/types/public.wgsl")]
/// ```
pub const WGSL: &str = include_str!("../../shaders/types/public.wgsl");

/// The name and the source of each of the renderer's shaders.
#[cfg(test)]
pub fn sources() -> Vec<(&'static str, String)> {
    let mut specs = vec![specs::SOLIDS, specs::WIRES, specs::PARTICLES, specs::FABRIC];
    specs.extend(specs::OVERLAYS.map(|overlay| overlay.spec));
    let mut shaders: Vec<_> = specs.iter().map(|spec| crate::gpu::Kernel::new(spec.file)).collect();
    shaders.extend(tints::KERNELS);
    shaders.extend(fluid_mesh::KERNELS);
    shaders.extend(lists::KERNELS);
    shaders.extend(surface::FILES.map(crate::gpu::Kernel::new));
    shaders.into_iter().map(|shader| (shader.name(), crate::testing::gpu_text(shader))).collect()
}
