//! Assembles WGSL files into one module, and generates the code through which a shader reaches its columns.
//!
//! A shader file is WGSL with directives, which are the lines that start with `#`:
//!
//! | directive | meaning |
//! | --- | --- |
//! | `#import common/math` | Brings in `shaders/common/math.wgsl` or a generated file of that name, once. |
//! | `#column read bodies: Body` | Binds a column of the world, with accessors that suit its storage. |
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
//! A column with `Storage::Texture` has only the first of these setters. `column_barrier()` is the barrier for stores
//! to columns, whatever holds them. The constant `SOFTWARE_PATH` tells the [`ShaderPath`], and each switch is a
//! boolean constant too. `talus kernel NAME` prints an assembled kernel.

mod accessors;
mod assembly;
mod directive;
mod layout;
mod library;
mod source;
#[cfg(test)]
mod tests;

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

/// A boolean constant of every shader, by which a feature is compiled in or out. The [`Library`] has its name.
#[derive(Clone, Copy, Debug)]
pub struct Switch(u32);

impl Switch {
    /// `index` is the place of the switch's name in the library's list.
    pub const fn new(index: usize) -> Self {
        Self(1 << index)
    }

    /// Returns the bit that stands for the switch in a set of switches.
    pub const fn bit(self) -> u32 {
        self.0
    }
}
