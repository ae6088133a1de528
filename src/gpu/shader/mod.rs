//! Assembles WGSL files into one module, and generates the code through which a shader reaches its columns.
//!
//! A shader file is WGSL with directives, which are the lines that start with `#`. docs/contributing.md lists them, and
//! the accessors that they generate. These are the finer points:
//!
//! - Several files may declare one name, and the shader gets all the access that they ask for.
//! - A column with `Storage::Texture` has a setter for whole elements only.
//! - `column_barrier()` is the barrier for stores to columns, whatever holds them.
//! - The constant `SOFTWARE_PATH` is true if the [`ShaderPath`] is `Software`.

mod accessors;
mod assembly;
mod directive;
mod layout;
mod library;
mod source;
#[cfg(test)]
mod tests;

pub(super) use accessors::{Backing, Footprint};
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
    /// The form for Mesa's software driver, which binds at most 128 MiB of a buffer, and loads from a buffer slowly:
    /// one word for one SIMD lane at a time. That driver can read and write one texture in a kernel, which WebGPU does
    /// not promise, so wide columns are kept in textures there.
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
