//! Reading and editing one body.

mod edit;
mod read;

pub use edit::BodyMut;
pub use read::BodyRef;
