//! Devices, buffers, shaders and dispatches. Nothing here knows any physics.

mod adapter;
mod allocations;
mod column;
mod columns;
mod device;
mod kernel;
mod limits;
mod meter;
mod queries;
mod recorder;
pub mod replicas;
mod resource;
pub mod shader;
mod sheet;
mod store;
mod timing;
mod tuning;
mod wait_mode;

pub use adapter::{AdapterChoice, optional_features, request_device, required_limits};
pub use allocations::Allocations;
pub use column::{AnyColumn, Column, ColumnSpec, Lifetime, Storage, TableId};
pub use columns::{Columns, OldBuffers, TableSpec};
pub use device::Gpu;
pub use kernel::{Binding, Kernel, Switch};
#[cfg(test)]
pub use limits::least_limits;
#[cfg(test)]
pub use queries::TIMED_PASSES;
pub use recorder::{BindGroups, Recorder, Size};
pub use resource::{Buffer, Lease, Texture};
pub use shader::ShaderPath;
pub use store::Store;
pub use timing::{Gauge, Pass, Profile};
pub use tuning::{Tuning, runs_as_gpu};
pub use wait_mode::{IN_BROWSER, WaitMode, block_on};
