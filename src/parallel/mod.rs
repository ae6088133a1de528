//! Parallel primitives over buffers of `u32`. No workgroup in them waits for another.

mod scan;
mod sort;

pub use scan::Scan;
pub use sort::Sort;

use crate::gpu::Kernel;

pub const KERNELS: [Kernel; 4] = [scan::REDUCE, scan::SPREAD, sort::COUNT, sort::SCATTER];
