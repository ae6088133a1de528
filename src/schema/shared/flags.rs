//! Sets of flags whose bits are numbered automatically.

/// Declares a `bitflags` type that can be a field of a shared struct. In WGSL it is a `u32`, and each flag is a
/// constant whose name starts with the prefix after `as`. The function `wgsl` of the type returns those constants.
///
/// ```text
/// shared_flags! {
///     struct DoorFlags as DOOR {
///         OPEN = SLOT_BITS,
///         LOCKED,
///         JAMMED,
///     }
///     unions {
///         STUCK = LOCKED | JAMMED,
///     }
/// }
/// ```
///
/// Each flag takes the bit after the one before it. `= n` pins a flag to bit `n`, which is for flags that share their
/// word with a number, and for values that must never change. Two flags on one bit, or one past bit 31, do not compile.
macro_rules! shared_flags {
    (
        $(#[$doc:meta])*
        struct $name:ident as $prefix:ident { $($(#[doc = $flag_doc:literal])* $flag:ident $(= $bit:expr)?,)* }
        $(unions { $($(#[doc = $union_doc:literal])* $union:ident = $($part:ident)|+,)* })?
    ) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name(u32);

        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants are named as the flags")]
            #[repr(u32)]
            enum Bit {
                $($flag $(= $bit)?,)*
            }

            bitflags::bitflags! {
                impl $name: u32 {
                    $($(#[doc = $flag_doc])* const $flag = 1 << (Bit::$flag as u32);)*
                    $($($(#[doc = $union_doc])* const $union = $(Self::$part.bits())|+;)*)?
                }
            }
        };

        #[allow(dead_code, reason = "some flags are set by shaders alone")]
        impl $name {
            /// The first bit above all the flags.
            pub const END_BIT: u32 = u32::BITS - Self::all().bits().leading_zeros();

            /// These flags if a condition holds, and otherwise none.
            pub const fn when(self, condition: bool) -> Self {
                if condition { self } else { Self::empty() }
            }

            pub fn wgsl() -> String {
                let mut text = String::new();
                for flag in <Self as bitflags::Flags>::FLAGS {
                    let name = format!("{}_{}", stringify!($prefix), flag.name());
                    text += &$crate::schema::shared::constant_wgsl(&name, flag.value().bits());
                }
                text
            }
        }

        impl $crate::schema::shared::Shared for $name {
            const TYPE: $crate::schema::shared::Type = <u32 as $crate::schema::shared::Shared>::TYPE;
        }
    };
}

pub(crate) use shared_flags;

#[cfg(test)]
mod tests {
    shared_flags! {
        struct DoorFlags as DOOR {
            OPEN,
            LOCKED = 4,
            JAMMED,
        }
        unions {
            STUCK = LOCKED | JAMMED,
        }
    }

    #[test]
    fn a_flag_takes_the_next_bit_unless_it_is_pinned() {
        let expected = "const DOOR_OPEN: u32 = 1u;\nconst DOOR_LOCKED: u32 = 16u;\n\
                        const DOOR_JAMMED: u32 = 32u;\nconst DOOR_STUCK: u32 = 48u;\n";
        assert_eq!(DoorFlags::wgsl(), expected);
        assert_eq!(DoorFlags::END_BIT, 6);
    }
}
