//! Structs that have the same bytes in Rust and in WGSL.

use super::types::{Type, WORD_BYTES};

/// Declares structs, and a constant with the name that comes first, which lists their WGSL layouts.
///
/// ```text
/// shared_structs! { STRUCTS:
///     struct Example {
///         force: Vec3,
///         .._force,
///         torque: Vec3,
///         cell: IVec3 as Array<i32, 3>,
///         .._end,
///     }
/// }
/// ```
///
/// A field's WGSL type follows from its Rust type, unless `as` names another. A line that starts with `..` declares a
/// padding field, which only Rust has. Its width is computed, and is zero if WGSL leaves no gap there. A struct whose
/// offsets or size differ from WGSL's does not compile, and the error says where padding is missing.
///
/// Rust 1.95 fails with "broken MIR" if a closure has `..base` in a struct expression, `base` is captured, and one of
/// the fields that it supplies has a computed type, as padding does. Copy `base` into a local of the closure first.
macro_rules! shared_structs {
    ($list:ident: $(
        $(#[$doc:meta])*
        struct $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $type:ty $(as $wgsl_type:ty)?, $(..$padding:ident,)?)*
        }
    )*) => {
        pub(super) const $list: &[$crate::schema::shared::Struct] = &[$($name::WGSL),*];

        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name {
                $(
                    $(#[$field_doc])*
                    pub $field: $type,
                    $(pub $padding: [u32; $name::WGSL.words_of_padding_after(stringify!($field))],)?
                )*
            }

            impl $name {
                const WGSL: $crate::schema::shared::Struct = $crate::schema::shared::Struct {
                    name: stringify!($name),
                    members: &[$($crate::schema::shared::Member {
                        name: stringify!($field),
                        ty: $crate::schema::shared::wgsl_type_of_first!($($wgsl_type,)? $type),
                    }),*],
                };
            }

            impl $crate::schema::shared::Shared for $name {
                const TYPE: $crate::schema::shared::Type = $crate::schema::shared::Type::Struct(&Self::WGSL);
            }

            impl Default for $name {
                fn default() -> Self {
                    bytemuck::Zeroable::zeroed()
                }
            }

            const _: () = {
                $(
                    let index = $name::WGSL.index_of(stringify!($field));
                    assert!(
                        $name::WGSL.offset(index) == std::mem::offset_of!($name, $field),
                        concat!("WGSL leaves a gap before `", stringify!($field), "`: add a line `.._padding,` there"),
                    );
                    assert!(
                        $name::WGSL.members[index].ty.size() == size_of::<$type>(),
                        concat!("the WGSL type of `", stringify!($field), "` has another size than its Rust type"),
                    );
                )*
                assert!(
                    $name::WGSL.size() == size_of::<$name>(),
                    concat!("WGSL pads the end of `", stringify!($name), "`: add a line `.._end,` there"),
                );
            };
        )*
    };
}

/// The WGSL type of the first of one or two Rust types.
macro_rules! wgsl_type_of_first {
    ($first:ty $(, $second:ty)?) => {
        <$first as $crate::schema::shared::Shared>::TYPE
    };
}

pub(crate) use {shared_structs, wgsl_type_of_first};

/// A struct as WGSL lays it out.
#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: &'static str,
    /// The members in order. Padding is not among them.
    pub members: &'static [Member],
}

#[derive(Debug, PartialEq)]
pub struct Member {
    pub name: &'static str,
    pub ty: Type,
}

impl Struct {
    /// The struct's alignment in bytes, which is the largest of its members'.
    pub const fn align(&self) -> usize {
        let mut align = WORD_BYTES;
        let mut index = 0;
        while index < self.members.len() {
            if self.members[index].ty.align() > align {
                align = self.members[index].ty.align();
            }
            index += 1;
        }
        align
    }

    /// The size in bytes, with the padding at the end.
    pub const fn size(&self) -> usize {
        self.end_of_first(self.members.len()).next_multiple_of(self.align())
    }

    /// The byte at which a member starts.
    pub const fn offset(&self, index: usize) -> usize {
        self.end_of_first(index).next_multiple_of(self.members[index].ty.align())
    }

    /// The byte after the first `count` members.
    const fn end_of_first(&self, count: usize) -> usize {
        let mut end: usize = 0;
        let mut index = 0;
        while index < count {
            let ty = self.members[index].ty;
            end = end.next_multiple_of(ty.align()) + ty.size();
            index += 1;
        }
        end
    }

    /// The index of the member that has a name.
    pub const fn index_of(&self, name: &str) -> usize {
        let mut index = 0;
        // A `const fn` cannot compare strings with `==`.
        while !self.members[index].name.eq_ignore_ascii_case(name) {
            index += 1;
        }
        index
    }

    /// The width of the gap between a member and the next one, or the end of the struct.
    pub const fn words_of_padding_after(&self, name: &str) -> usize {
        let next = self.index_of(name) + 1;
        let next_start = if next < self.members.len() { self.offset(next) } else { self.size() };
        (next_start - self.end_of_first(next)) / WORD_BYTES
    }

    /// The struct's WGSL declaration.
    pub fn wgsl(&self) -> String {
        let mut text = format!("struct {} {{\n", self.name);
        for member in self.members {
            text += &format!("    {}: {},\n", member.name, member.ty);
        }
        text + "}\n"
    }
}

#[cfg(test)]
mod tests {
    use glam::{IVec3, Vec3};

    use crate::schema::shared::{Array, Atomic, Matrix};

    shared_structs! { STRUCTS:
        struct Awkward {
            count: Atomic,
            .._count,
            force: Vec3,
            .._force,
            mass: f32,
            cell: IVec3 as Array<i32, 3>,
            .._cell,
            sides: [[f32; 4]; 2] as Matrix<2, 3>,
            pair: [u32; 2],
            five: [f32; 5],
            .._end,
        }
    }

    #[test]
    fn padding_is_as_wide_as_the_gap_that_wgsl_leaves() {
        let value = Awkward::default();
        assert_eq!([value._count.len(), value._force.len(), value._cell.len(), value._end.len()], [3, 0, 1, 1]);
        assert_eq!(size_of::<Awkward>(), 112);
    }

    #[test]
    fn a_declaration_has_wgsl_types_and_no_padding() {
        let expected = "struct Awkward { count: atomic<u32>, force: vec3f, mass: f32, cell: array<i32, 3>, \
                        sides: mat2x3f, pair: vec2u, five: array<f32, 5>, }";
        assert_eq!(STRUCTS[0].wgsl().split_whitespace().collect::<Vec<_>>().join(" "), expected);
    }
}
