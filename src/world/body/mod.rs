//! Reading and editing one body.

mod assembly;
mod edit;
mod presence;
mod properties;
mod read;

pub use edit::BodyMut;
pub use read::BodyRef;
