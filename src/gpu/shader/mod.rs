//! Assembles WGSL files into one module, and generates the code through which a shader reaches its columns.
//!
//! A shader file is WGSL with directives, which are the lines that start with `#`:
//!
//! | directive | meaning |
//! | --- | --- |
//! | `#import common/math` | Brings in `shaders/common/math.wgsl` or a generated file of that name, once. |
//! | `#column read bodies: Body` | Binds a column of the world, with accessors that suit its [`Storage`]. |
//! | `#texture write places: Place` | Binds a texture-backed buffer that is no column, with the same accessors. |
//! | `#buffer read edits: array<Edit>` | Binds a storage buffer as it is, such as an upload or an array of atomics. |
//! | `#uniform tick: Tick` | Binds a uniform buffer. |
//! | `#binding original: texture_2d<u32>` | Binds a texture as it is. |
//!
//! The access is `read`, `write` or `read_write`. Several files may declare one name, and the shader gets all the
//! access that they ask for. No directive has a binding number, since the host binds by name.
//!
//! | what is reached | getter | setter |
//! | --- | --- | --- |
//! | an element | `bodies_at(index)` | `set_bodies(index, value)` |
//! | a member | `bodies_flags(index)` | `set_bodies_flags(index, value)` |
//! | a member of a member | `column_outer_inner(index)` | `set_column_outer_inner(index, value)` |
//! | an item of an array member | `column_member_at(index, item)` | `set_column_member_at(index, item, value)` |
//!
//! A column with [`Storage::Texture`] has only the first of these setters. `column_barrier()` is the barrier for stores
//! to columns, whatever holds them. The constant `SOFTWARE_PATH` tells the [`ShaderPath`], and each switch is a
//! boolean constant too. `talus kernel NAME` prints an assembled kernel.

mod accessors;
mod assembly;
mod directive;
mod layout;
mod library;
mod lowering;
mod source;

pub use library::Library;
#[cfg(test)]
pub use library::files;
pub(super) use source::validate;
pub use source::{ShaderError, Source};

/// The two forms in which a shader can be assembled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderPath {
    /// Plain WebGPU, which runs on any device.
    Gpu,
    /// The form for Mesa's software driver, which binds at most 128 MiB of a buffer and loads from one a word and a
    /// lane at a time. That driver can read and write one texture in a kernel, which WebGPU does not promise, so wide
    /// columns are kept in textures there.
    Software,
}

/// What holds a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Buffer,
    /// A texture-backed buffer on every device. A kernel stores whole elements, and cannot read what it writes.
    Texture,
    /// A buffer on the GPU's path, and a texture on the software path. No two invocations of a dispatch may write to
    /// one element, because a store to one member stores its whole texel.
    TextureOnSoftware,
}

impl Storage {
    pub fn is_texture_on(self, path: ShaderPath) -> bool {
        accessors::Backing::of(self, path) != accessors::Backing::Buffer
    }
}

pub fn library() -> &'static Library {
    static LIBRARY: std::sync::OnceLock<Library> = std::sync::OnceLock::new();
    LIBRARY.get_or_init(|| {
        let mut columns = Vec::new();
        let buffers = "parts triangle_contacts classed_triangles swept_shapes bucket_sizes bucket_starts digests wide_queries launches sizes zero_buffer selection touches hits all_hits contact_reports trends free_velocities velocity_sums impulses extras gravities pulls joint_places sort_keys sort_values spare_keys spare_values coupling_impulses coupled_bodies public_tick public_bodies public_forces pressed listed_bodies kept_bodies listed_shapes kept_shapes pairs kept_pairs listed_joints kept_joints counters tick bodies motions loads claims jacobi_bodies body_reports proxies fitted_nodes moved_shapes joint_states joint_reports queues dormant_pairs manifolds free_manifolds constraints";
        let textures = "zero_sheet delta_rotations spare_swivels inertias start_states rows previous_poses starts dynamics shapes nodes geometry_pool joints joint_axes anchors joint_rows joint_frames reset_states";
        columns.extend(buffers.split(' ').map(|name| (name, Storage::Buffer)));
        columns.extend(textures.split(' ').map(|name| (name, Storage::Texture)));
        columns.extend(crate::schema::WIDE_COLUMNS.iter().map(|&name| (name, Storage::TextureOnSoftware)));
        Library::new(crate::schema::prelude(), crate::schema::type_files(), columns, &super::kernel::SWITCHES)
    })
}

pub fn checksum() -> u32 {
    static CHECKSUM: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    *CHECKSUM.get_or_init(|| library().checksum(|name| !name.starts_with("render/")))
}

pub fn assemble_for(is_lowered: bool, _: String, files: &[&str]) -> String {
    let path = if is_lowered { ShaderPath::Software } else { ShaderPath::Gpu };
    library().assemble(files, 0, path).unwrap_or_else(|error| panic!("{error}")).text
}

#[cfg(test)]
pub fn assemble(prelude: String, files: &[&str]) -> String {
    assemble_for(false, prelude, files)
}

pub fn parse(text: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let mut source = Source::default();
    source.push_file("assembled", text);
    source.parse().unwrap_or_else(|error| panic!("{error}"))
}

pub fn source_for_device(text: String, module: naga::Module) -> wgpu::ShaderSource<'static> {
    let mut source = Source::default();
    source.push_file("assembled", &text);
    source.for_device(module)
}
