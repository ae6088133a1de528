//! Plain values and containers that every other layer uses. Nothing here knows of the GPU.

pub mod arena;
pub mod check;
pub mod clock;
pub mod copy_on_write;
pub mod error;
pub mod id;
pub mod math;
pub mod plane;
pub mod profile;
#[cfg(feature = "files")]
pub mod text;
