//! Parallel primitives over buffers of `u32`. No workgroup waits for another, since WebGPU does not promise that
//! workgroups run side by side.

mod scan;
mod sort;

pub use scan::Scan;
pub use sort::Sort;

use crate::gpu::Kernel;

/// The size of a key, a value or a sum.
const WORD_BYTES: u64 = size_of::<u32>() as u64;

pub const KERNELS: [Kernel; 4] = [scan::REDUCE, scan::SPREAD, sort::COUNT, sort::SCATTER];
