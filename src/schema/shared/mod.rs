//! Macros that declare a struct, a constant, a set of flags or a kind once, in Rust, and generate its WGSL.
//!
//! | macro | in Rust | in WGSL |
//! | --- | --- | --- |
//! | `shared_structs!` | `Body` | `struct Body` |
//! | `shared_constants!` | `COLOR_COUNT` | `COLOR_COUNT` |
//! | `shared_flags!` | `BodyFlags::ASLEEP` | `BODY_ASLEEP` |
//! | `shared_kind!` | `ShapeKind::RoundedBox`, `kind.is_round()` | `SHAPE_ROUNDED_BOX`, `shape_is_round(kind)` |

mod constants;
mod flags;
mod kinds;
mod structs;
mod types;

pub(crate) use constants::shared_constants;
pub use constants::{constant_wgsl, upper_snake_case};
pub(crate) use flags::shared_flags;
pub(crate) use kinds::shared_kind;
pub use kinds::{Kind, Word, predicate_wgsl, table_wgsl};
pub use structs::{Member, Struct};
pub(crate) use structs::{shared_structs, wgsl_type_of_first};
pub use types::{Array, Atomic, Matrix, Shared, Type};
