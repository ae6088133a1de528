//! How snapshots and recordings are kept in files. docs/saving.md describes the formats.
//!
//! No file holds a struct or a bit of `layout` as such. Each has a twin here with names of its own, so the layouts
//! can be tuned freely, as long as the conversions follow.

mod container;
mod model;
mod state;
mod twins;

pub use container::{Format, Reader, read_file, write_atomically};
pub use model::StoredModel;
pub use state::{BodyState, JointState, ManifoldState, PairState, SetState, ShapeState, State};
pub use twins::field_kind;

/// Bits as named booleans, of which a file has only those that are set.
macro_rules! marks {
    ($(#[$doc:meta])* $name:ident of $flags:ty { $($field:ident: $bit:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $(#[serde(skip_serializing_if = "std::ops::Not::not")] pub $field: bool,)*
        }

        impl From<$flags> for $name {
            fn from(flags: $flags) -> Self {
                Self { $($field: flags & $bit == $bit,)* }
            }
        }

        impl From<$name> for $flags {
            fn from(marks: $name) -> Self {
                let mut flags = Self::default();
                $(if marks.$field {
                    flags |= $bit;
                })*
                flags
            }
        }
    };
}

/// Constants as names.
macro_rules! kinds {
    ($name:ident of $kind:ty { $($variant:ident: $value:path,)* }) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($variant,)*
        }

        impl From<$kind> for $name {
            fn from(kind: $kind) -> Self {
                match kind {
                    $($value => Self::$variant,)*
                }
            }
        }

        impl From<$name> for $kind {
            fn from(kind: $name) -> Self {
                match kind {
                    $($name::$variant => $value,)*
                }
            }
        }
    };
}

/// Has a struct of `layout` stored as its twin.
macro_rules! stored_as {
    ($layout:ty, $twin:ty) => {
        impl serde::Serialize for $layout {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$twin>::from(*self).serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $layout {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$twin>::deserialize(deserializer).map(Self::from)
            }
        }
    };
}

/// A twin whose fields have the layout's names, and convert with `into`.
macro_rules! twin {
    ($name:ident of $layout:ty { $($field:ident: $type:ty,)* }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct $name {
            $($field: $type,)*
        }

        impl From<$layout> for $name {
            fn from(value: $layout) -> Self {
                Self { $($field: value.$field.into(),)* }
            }
        }

        impl From<$name> for $layout {
            fn from(twin: $name) -> Self {
                let mut value = Self::default();
                $(value.$field = twin.$field.into();)*
                value
            }
        }

        $crate::persist::stored::stored_as!($layout, $name);
    };
}

use {kinds, marks, stored_as, twin};
