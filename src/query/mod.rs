//! Questions about where things are: answered at once on the host, or in batches on the GPU.

mod batch;
mod filter;
mod host;
mod ray;
mod sliding;
mod solid;
#[cfg(test)]
mod tests;
mod touching;

pub use batch::{RayBatch, RayBatchOptions};
pub use filter::QueryFilter;
pub use host::{ClosestPoint, Queries};
pub use ray::{CastHit, Ray};
