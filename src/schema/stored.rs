//! Macros that say how a shared struct or a set of flags is kept in a file.
//!
//! No file holds a GPU layout or a bit. Each field and each flag is stored under a name that is stated here and never
//! changes, so fields can be renamed and reordered, and flags renumbered, without a change to the formats.

/// Implements `Serialize` and `Deserialize` for a shared struct, as a map from stated names to values.
///
/// ```text
/// stored_record! {
///     Door {
///         "width" => width: f32,
///         "drag" => damping: f32 = 0.5,
///     }
///     derived { slot, _end }
/// }
/// ```
///
/// Every field of the struct has to be in one of the two lists, or the macro does not compile.
///
/// A stored field has its name in files, its name in Rust and the type that it is stored as, which it converts to and
/// from with `into`. The value after `=` is used for a file that lacks the field, so a new field needs one. A file that
/// lacks a field with no default is refused.
///
/// A derived field is padding, or is worked out again by whoever loads the record. It loads as zero.
macro_rules! stored_record {
    (
        $record:ident { $($name:literal => $field:ident: $stored_type:ty $(= $default:expr)?,)* }
        $(derived { $($derived:ident),* })?
    ) => {
        const _: () = {
            /// A field is None only if a file lacks it.
            #[derive(serde::Serialize, serde::Deserialize)]
            struct Stored {
                $(
                    #[serde(rename = $name)]
                    $field: Option<$stored_type>,
                )*
            }

            impl serde::Serialize for $record {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Stored { $($field: Some(self.$field.into()),)* }.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $record {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let stored = Stored::deserialize(deserializer)?;
                    Ok(Self {
                        $($field: match stored.$field $(.or(Some($default)))? {
                            Some(value) => value.into(),
                            None => return Err(serde::de::Error::missing_field($name)),
                        },)*
                        $($($derived: bytemuck::Zeroable::zeroed(),)*)?
                    })
                }
            }
        };
    };
}

/// Implements `Serialize` and `Deserialize` for a set of flags, as a map that has `true` for each flag that is set.
///
/// ```text
/// stored_flags! {
///     DoorFlags {
///         "open" => OPEN,
///         "stuck" => JAMMED,
///     }
///     transient { SLAMMED }
/// }
/// ```
///
/// Every flag has to be in one of the two lists, or the macro does not compile. A transient flag does not outlast a
/// tick, or is worked out again by whoever loads the flags. A flag that a file does not name is clear.
macro_rules! stored_flags {
    ($flags:ident { $($name:literal => $flag:ident,)* } $(transient { $($transient:ident),* })?) => {
        const _: () = {
            const STORED_BITS: u32 = $($flags::$flag.bits())|*;
            assert!(
                STORED_BITS $($(| $flags::$transient.bits())*)? == $flags::all().bits(),
                concat!("a flag of `", stringify!($flags), "` is neither stored nor transient"),
            );

            impl $flags {
                /// Leaves out the transient flags, as a trip through a file does.
                #[allow(dead_code, reason = "some flags are only ever serialised")]
                pub const fn without_transient(self) -> Self {
                    Self::from_bits_retain(self.bits() & STORED_BITS)
                }
            }

            #[allow(non_snake_case, reason = "the fields are named as the flags")]
            #[derive(serde::Serialize, serde::Deserialize)]
            struct Stored {
                $(
                    #[serde(rename = $name, default, skip_serializing_if = "std::ops::Not::not")]
                    $flag: bool,
                )*
            }

            impl serde::Serialize for $flags {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Stored { $($flag: self.contains(Self::$flag),)* }.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $flags {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let stored = Stored::deserialize(deserializer)?;
                    let mut flags = Self::empty();
                    $(flags.set(Self::$flag, stored.$flag);)*
                    Ok(flags)
                }
            }
        };
    };
}

pub(crate) use {stored_flags, stored_record};

#[cfg(test)]
mod tests {
    use serde_json::{from_str, to_string};

    use crate::schema::Dynamics;

    #[derive(Debug, PartialEq)]
    struct Door {
        slot: u32,
        damping: f32,
        width: f32,
    }

    stored_record! {
        Door {
            "width" => width: f32,
            "drag" => damping: f32 = 0.5,
        }
        derived { slot }
    }

    bitflags::bitflags! {
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct DoorFlags: u32 {
            const OPEN = 1;
            const SLAMMED = 2;
            const JAMMED = 4;
        }
    }

    stored_flags! {
        DoorFlags {
            "open" => OPEN,
            "stuck" => JAMMED,
        }
        transient { SLAMMED }
    }

    #[test]
    fn a_record_is_stored_under_its_stated_names_without_its_derived_fields() {
        let text = to_string(&Door { slot: 7, damping: 0.25, width: 2.0 }).unwrap();
        assert_eq!(text, r#"{"width":2.0,"drag":0.25}"#);
        assert_eq!(from_str::<Door>(&text).unwrap(), Door { slot: 0, damping: 0.25, width: 2.0 });
    }

    #[test]
    fn a_missing_field_takes_its_default_or_is_refused() {
        assert_eq!(from_str::<Door>(r#"{"width":2.0}"#).unwrap(), Door { slot: 0, damping: 0.5, width: 2.0 });
        let error = from_str::<Door>(r#"{"drag":0.25}"#).unwrap_err();
        assert!(error.to_string().contains("missing field `width`"), "{error}");
    }

    #[test]
    fn only_the_stored_flags_that_are_set_are_written() {
        let flags = DoorFlags::JAMMED | DoorFlags::SLAMMED;
        let text = to_string(&flags).unwrap();
        assert_eq!(text, r#"{"stuck":true}"#);
        assert_eq!(from_str::<DoorFlags>(&text).unwrap(), DoorFlags::JAMMED);
        assert_eq!(flags.without_transient(), DoorFlags::JAMMED);
    }

    #[test]
    fn every_field_that_dynamics_has_gained_since_version_1_has_a_default() {
        let version_1 = r#"{
            "center": [0, 0, 0], "inverse_mass": 1, "principal_axes": [0, 0, 0, 1], "inverse_moments": [1, 1, 1],
            "locks": {"y": true, "rx": true}, "force": [0, 0, 0], "torque": [0, 0, 0], "gravity_scale": 1,
            "gyroscopic": 0, "linear_damping": 0, "angular_damping": 0, "max_speed": 9, "max_spin": 9, "reach": 1,
            "sleep_speed": -1, "spins_fast": 0
        }"#;
        assert_eq!(from_str::<Dynamics>(version_1).unwrap().locks, crate::schema::Locks::Y | crate::schema::Locks::RX);
    }
}
