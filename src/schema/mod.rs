//! What Rust and WGSL share: constants, which are defined here alone, and structs, each of which has a
//! twin in `shaders/types` that a test holds it to.

mod batch;
mod body;
pub mod column;
mod constants;
mod contact;
mod drawing;
mod gameplay;
mod joint;
mod level;
mod particle;
mod scratch;
mod shape;
pub mod tables;
mod tick;

pub use batch::*;
pub use body::*;
pub use constants::*;
pub use contact::*;
pub use drawing::*;
pub use gameplay::*;
pub use joint::*;
pub use level::*;
pub use particle::*;
pub use scratch::*;
pub use shape::*;
pub use tick::*;

/// What every shader starts with.
pub fn prelude() -> String {
    constants_wgsl() + &drawing_wgsl() + &batch_wgsl()
}

/// Defines constants, and a function that gives their WGSL.
macro_rules! shared_constants {
    ($wgsl:ident: $($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* #[allow(dead_code, reason = "some are read by shaders alone")] pub const $name: u32 = $value;)*

        pub fn $wgsl() -> String {
            [$(format!("const {}: u32 = {}u;\n", stringify!($name), $name)),*].concat()
        }
    };
}

/// Defines structs that a shader reads or writes, and for tests a list of their layouts.
/// Fields that start with `_` stand for WGSL's padding.
macro_rules! shared_structs {
    ($layouts:ident: $($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }
        )*

        #[cfg(test)]
        pub const $layouts: &[$crate::schema::Layout] = &[$($crate::schema::Layout {
            name: stringify!($name),
            size: size_of::<$name>(),
            offsets: &[$((stringify!($field), std::mem::offset_of!($name, $field))),*],
        }),*];
    };
}

pub(crate) use {shared_constants, shared_structs};

#[cfg(test)]
pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub offsets: &'static [(&'static str, usize)],
}

/// The buffers that a software driver keeps in sheets instead, by every name that they are bound under. No two
/// invocations of a dispatch may write to one element of these.
pub const WIDE_COLUMNS: &[&str] = &[
    "bodies",
    "motions",
    "loads",
    "proxies",
    "fitted_nodes",
    "manifolds",
    "triangle_contacts",
    "joint_states",
    "pairs",
    "kept_pairs",
    "dormant_pairs",
    "woken_pairs",
    "undisturbed_pairs",
    "axes",
    "free_velocities",
    "impulses",
    "extras",
    "pulls",
    "color_candidates",
];

/// Further names that columns are bound under.
pub const ALIASES: &[(&str, &str)] = &[
    // For reading them as a uniform.
    ("counts", "counters"),
    // Once a tick has filtered its pairs into their twin, the narrow phase has the use of their room.
    ("axes", "pairs"),
    // Likewise the colouring, before the solver starts.
    ("color_candidates", "impulses"),
];
