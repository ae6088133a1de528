//! Devices, buffers, shaders and dispatches.
//!
//! Nothing here knows any physics. The layers above give a device its [`shader::Library`], which has their constants,
//! structs, columns and switches, and they describe their columns with [`ColumnSpec`].

mod access_log;
mod adapter;
mod allocations;
mod binding;
mod column;
mod columns;
mod device;
mod dispatch;
mod kernel;
mod limits;
mod profiler;
mod queries;
mod recorder;
mod replicas;
mod resource;
pub mod shader;
mod store;
pub mod texture_buffer;
mod traffic;
mod tuning;
mod wait_mode;
mod work_counters;

pub use adapter::{AdapterChoice, optional_features, request_device, required_limits};
pub use allocations::Allocations;
pub use binding::Binding;
pub use column::{AnyColumn, BLOCK_LENGTH, Column, ColumnSpec, Lifetime, Storage, TableId};
pub use columns::{Columns, OldBuffers, TableSpec, is_texture_on};
pub use device::Gpu;
pub use dispatch::{GROUP_SIZE, Launch, MAX_GROUP_SIZE, MAX_GROUPS, Size};
pub use kernel::Kernel;
#[cfg(test)]
pub use limits::least_limits;
pub use profiler::{MeasuredPass, Profiler, WorkCounts};
#[cfg(test)]
pub use queries::TIMED_PASSES;
pub use recorder::{BindGroups, Keep, KeptGroups, Recorder};
pub use resource::{Buffer, Lease, TextureBuffer};
pub use shader::{ShaderPath, Switch};
pub use store::Store;
#[cfg(test)]
pub use tuning::STORAGE_TEXTURES;
pub use tuning::{Tuning, runs_as_gpu};
pub use wait_mode::{IN_BROWSER, WaitMode, block_on};

/// The kernels that this layer dispatches by itself, to count the work of others.
#[cfg(any(test, feature = "cli"))]
pub fn own_kernels() -> impl Iterator<Item = Kernel> {
    replicas::KERNELS.into_iter().chain(traffic::PASSES.map(|(kernel, _)| kernel))
}
