//! Devices, buffers, shaders and dispatches. Nothing here knows any physics.

mod adapter;
mod allocations;
mod columns;
mod device;
mod kernel;
mod lowering;
mod meter;
mod patience;
mod recorder;
pub mod shader;
mod sheet;
mod store;
mod timing;
mod tuning;

pub use adapter::{AdapterChoice, optional_features, request_device, required_limits};
pub use allocations::Allocations;
pub use columns::{Column, Columns, Outgrown, TableSpec};
pub use device::Gpu;
pub use kernel::{Binding, Kernel, Switch};
pub use patience::{IN_BROWSER, Patience, block_on};
pub use recorder::{BindGroups, Recorder, Size};
pub use store::Store;
pub use timing::{Gauge, Pass, Profile};
pub use tuning::{Tuning, runs_as_gpu};
