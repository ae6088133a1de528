//! Kinds: enums whose variants state their properties, so that no code depends on how they are numbered.

/// Declares an enum. In WGSL it is a `u32`, each variant is a constant whose name starts with the prefix after `as`,
/// and each property is a function. The function `wgsl` of the type returns all of those.
///
/// ```text
/// shared_kind! {
///     enum PetKind as PET {
///         None,
///         GuideDog: [has_fur, barks],
///         Cat: [has_fur],
///     }
///     properties {
///         has_fur,
///         barks,
///     }
/// }
/// ```
///
/// This gives Rust `PetKind::GuideDog` and `kind.barks()`, and WGSL `PET_GUIDE_DOG` and `pet_barks(kind)`. The first
/// variant is the one that zeroed memory holds. A field of a shared struct has the type `Word<PetKind>`.
macro_rules! shared_kind {
    (
        $(#[$doc:meta])*
        enum $name:ident as $prefix:ident { $($(#[$variant_doc:meta])* $variant:ident $(: [$($has:ident),*])?,)* }
        $(properties { $($(#[$property_doc:meta])* $property:ident,)* })?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        #[allow(dead_code, reason = "some kinds and properties are read by shaders alone")]
        const _: () = {
            #[allow(non_camel_case_types, reason = "the variants are named as the properties")]
            #[derive(PartialEq)]
            enum Property {
                $($($property,)*)?
            }

            impl $name {
                /// Every kind, in the order of their codes.
                pub const ALL: &[Self] = &[$(Self::$variant),*];

                /// The number that shaders know the kind by.
                pub const fn code(self) -> u32 {
                    self as u32
                }

                /// The kind that has a code. Panics if there is none.
                pub const fn from_code(code: u32) -> Self {
                    Self::ALL[code as usize]
                }

                $($(
                    $(#[$property_doc])*
                    pub fn $property(self) -> bool {
                        properties_of(self).contains(&Property::$property)
                    }
                )*)?

                pub fn wgsl() -> String {
                    let mut text = String::new();
                    for kind in Self::ALL {
                        let variant = $crate::schema::shared::upper_snake_case(&format!("{kind:?}"));
                        let name = format!("{}_{variant}", stringify!($prefix));
                        text += &$crate::schema::shared::constant_wgsl(&name, kind.code());
                    }
                    $($(
                        let name = format!("{}_{}", stringify!($prefix).to_lowercase(), stringify!($property));
                        let holds: Vec<bool> = Self::ALL.iter().map(|kind| kind.$property()).collect();
                        text += &$crate::schema::shared::predicate_wgsl(&name, &holds);
                    )*)?
                    text
                }
            }

            fn properties_of(kind: $name) -> &'static [Property] {
                match kind {
                    $($name::$variant => &[$($(Property::$has),*)?],)*
                }
            }

            #[repr(transparent)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct KindWord(u32);

            impl KindWord {
                pub const fn get(self) -> $name {
                    $name::from_code(self.0)
                }
            }

            impl From<$name> for KindWord {
                fn from(kind: $name) -> Self {
                    Self(kind.code())
                }
            }

            impl From<KindWord> for $name {
                fn from(word: KindWord) -> Self {
                    word.get()
                }
            }

            impl PartialEq<$name> for KindWord {
                fn eq(&self, kind: &$name) -> bool {
                    self.0 == kind.code()
                }
            }

            impl $crate::schema::shared::Shared for KindWord {
                const TYPE: $crate::schema::shared::Type = <u32 as $crate::schema::shared::Shared>::TYPE;
            }

            impl $crate::schema::shared::Kind for $name {
                type Word = KindWord;
            }
        };
    };
}

pub(crate) use shared_kind;

/// An enum that `shared_kind!` declared.
pub trait Kind {
    type Word;
}

/// A kind as a field of a shared struct, which cannot hold an enum because any bytes may be read into it. A word
/// compares equal to its kind, `kind.into()` makes one, and `word.get()` gives the kind back.
pub type Word<K> = <K as Kind>::Word;

/// A WGSL function that tells whether a kind has a property, where `holds` has an entry for each code. The function is
/// one comparison if the codes allow that, and otherwise one bit test.
pub fn predicate_wgsl(name: &str, holds: &[bool]) -> String {
    assert!(holds.len() <= u32::BITS as usize, "the mask of {name} has a bit for each kind");
    let codes: Vec<usize> = (0..holds.len()).filter(|&code| holds[code]).collect();
    let test = match codes[..] {
        [only] => format!("kind == {only}u"),
        [.., last] if last + 1 == codes.len() => format!("kind <= {last}u"),
        [first, ..] if first + codes.len() == holds.len() => format!("kind >= {first}u"),
        _ => {
            let mask: u32 = codes.iter().map(|code| 1 << code).sum();
            format!("(({mask}u >> kind) & 1u) != 0u")
        }
    };
    format!("fn {name}(kind: u32) -> bool {{ return {test}; }}\n")
}

/// A WGSL function that gives a small number for each kind, where `values` has an entry for each code. The function
/// does nothing if each value is its own code, and otherwise takes a bit field out of a constant.
pub fn table_wgsl(name: &str, values: &[u32]) -> String {
    let is_identity = values.iter().copied().eq(0..values.len() as u32);
    if is_identity {
        return format!("fn {name}(kind: u32) -> u32 {{ return kind; }}\n");
    }
    let largest = values.iter().copied().fold(1, u32::max);
    let bits = largest.ilog2() + 1;
    let mask = (1_u32 << bits) - 1;
    let mut words = Vec::new();
    let values_per_word = u32::BITS / bits;
    for chunk in values.chunks(values_per_word as usize) {
        let word = chunk.iter().rev().fold(0, |word, value| word << bits | value);
        words.push(format!("{word}u"));
    }
    let shifted = match &words[..] {
        [word] => format!("{word} >> ({bits}u * kind)"),
        [low, high] => {
            format!("select({low}, {high}, kind >= {values_per_word}u) >> ({bits}u * (kind % {values_per_word}u))")
        }
        _ => panic!("the table of {name} does not fit in two words"),
    };
    format!("fn {name}(kind: u32) -> u32 {{ return ({shifted}) & {mask}u; }}\n")
}

#[cfg(test)]
mod tests {
    use super::{Word, table_wgsl};

    shared_kind! {
        enum PetKind as PET {
            GuideDog: [has_fur, barks, is_noisy],
            Cat: [has_fur],
            Parrot: [lays_eggs, is_noisy],
            Goldfish: [lays_eggs],
        }
        properties {
            has_fur,
            barks,
            lays_eggs,
            is_noisy,
        }
    }

    #[test]
    fn a_property_is_one_comparison_or_one_bit_test() {
        let expected = [
            "const PET_GUIDE_DOG: u32 = 0u;",
            "const PET_CAT: u32 = 1u;",
            "const PET_PARROT: u32 = 2u;",
            "const PET_GOLDFISH: u32 = 3u;",
            "fn pet_has_fur(kind: u32) -> bool { return kind <= 1u; }",
            "fn pet_barks(kind: u32) -> bool { return kind == 0u; }",
            "fn pet_lays_eggs(kind: u32) -> bool { return kind >= 2u; }",
            "fn pet_is_noisy(kind: u32) -> bool { return ((5u >> kind) & 1u) != 0u; }",
        ];
        assert_eq!(PetKind::wgsl().lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_word_holds_its_kind_and_starts_as_the_first() {
        assert_eq!(Word::<PetKind>::default(), PetKind::GuideDog);
        assert_eq!(Word::<PetKind>::from(PetKind::Parrot).get(), PetKind::Parrot);
    }

    #[test]
    fn a_table_packs_its_values_from_the_lowest_bits_up() {
        assert!(table_wgsl("rank", &[0, 1, 2]).contains("return kind;"));
        assert!(table_wgsl("rank", &[0, 2, 1]).contains("return (24u >> (2u * kind)) & 3u;"));
        let long = table_wgsl("rank", &[0, 1, 2, 3, 4, 5, 6, 8, 7]);
        let low = 0x8654_3210_u32;
        assert!(long.contains(&format!("(select({low}u, 7u, kind >= 8u) >> (4u * (kind % 8u))) & 15u")), "{long}");
    }
}
