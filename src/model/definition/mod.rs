//! The public definitions that bodies, shapes, joints, fields and interfaces are made from.
//!
//! A definition is a plain value with a builder, and a world checks it when it is added. Snapshots and recordings hold
//! definitions, so the names of their fields are part of the file formats.

mod body;
mod body_properties;
mod breakable;
mod explosion;
mod field;
mod freedom;
mod interface;
mod joint;
mod joint_checks;
mod material;
mod shape;
mod tire;
mod water;

pub use body::{Body, BodyType};
pub(crate) use body_properties::with_body_scalars;
pub use body_properties::{BodyProperties, OnHit};
pub use breakable::Breakable;
pub use explosion::Explosion;
pub use field::{Field, Region};
pub use freedom::{Freedom, FreedomSettings};
pub use interface::{Channel, Interface, MAX_CHANNELS};
pub use joint::{Drive, Frames, Joint, JointKind, Servo, Spring};
pub use material::MixRule;
pub use shape::Shape;
pub use tire::Tire;
pub use water::{Water, Wave};
