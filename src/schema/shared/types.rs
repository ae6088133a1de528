//! The WGSL type of each Rust type that can be in a buffer, with WGSL's rules for size and alignment.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

use super::structs::Struct;

/// The size of every scalar, in bytes.
pub(super) const WORD_BYTES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    F32,
    I32,
    U32,
}

/// A WGSL type. `Display` writes it as a shader does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    /// An `atomic<u32>`.
    Atomic,
    /// A vector, and the number of its components.
    Vector(Scalar, usize),
    /// A matrix of `f32`.
    Matrix {
        columns: usize,
        rows: usize,
    },
    /// An array, and the number of its elements.
    Array(&'static Type, usize),
    Struct(&'static Struct),
}

impl Type {
    /// The number of bytes that the offset of a value of this type is a multiple of.
    pub const fn align(self) -> usize {
        match self {
            Self::Scalar(_) | Self::Atomic => WORD_BYTES,
            Self::Vector(_, length) | Self::Matrix { rows: length, .. } => WORD_BYTES * length.next_power_of_two(),
            Self::Array(element, _) => element.align(),
            Self::Struct(layout) => layout.align(),
        }
    }

    /// The size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Scalar(_) | Self::Atomic => WORD_BYTES,
            Self::Vector(_, length) => WORD_BYTES * length,
            Self::Matrix { columns, .. } => columns * self.align(),
            Self::Array(element, length) => length * element.size().next_multiple_of(element.align()),
            Self::Struct(layout) => layout.size(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |scalar: &Scalar| match scalar {
            Scalar::F32 => 'f',
            Scalar::I32 => 'i',
            Scalar::U32 => 'u',
        };
        match self {
            Self::Scalar(scalar) => write!(formatter, "{}32", letter(scalar)),
            Self::Atomic => write!(formatter, "atomic<u32>"),
            Self::Vector(scalar, length) => write!(formatter, "vec{length}{}", letter(scalar)),
            Self::Matrix { columns, rows } => write!(formatter, "mat{columns}x{rows}f"),
            Self::Array(element, length) => write!(formatter, "array<{element}, {length}>"),
            Self::Struct(layout) => write!(formatter, "{}", layout.name),
        }
    }
}

/// A Rust type that stands for a WGSL type.
pub trait Shared {
    const TYPE: Type;
}

impl Shared for f32 {
    const TYPE: Type = Type::Scalar(Scalar::F32);
}

impl Shared for i32 {
    const TYPE: Type = Type::Scalar(Scalar::I32);
}

impl Shared for u32 {
    const TYPE: Type = Type::Scalar(Scalar::U32);
}

impl Shared for Vec3 {
    const TYPE: Type = Type::Vector(Scalar::F32, 3);
}

impl Shared for IVec3 {
    const TYPE: Type = Type::Vector(Scalar::I32, 3);
}

/// Two, three or four scalars are a vector in WGSL. Any other Rust array is an array.
impl<T: Shared, const LENGTH: usize> Shared for [T; LENGTH] {
    const TYPE: Type = match (T::TYPE, LENGTH) {
        (Type::Scalar(scalar), 2..=4) => Type::Vector(scalar, LENGTH),
        _ => Array::<T, LENGTH>::TYPE,
    };
}

/// A word that kernels read and change with atomic operations.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Atomic(pub u32);

impl Shared for Atomic {
    const TYPE: Type = Type::Atomic;
}

/// Names a WGSL array after `as` in `shared_structs!`. Unlike a vector, an array of scalars needs no padding before it.
pub struct Array<T, const LENGTH: usize>(PhantomData<T>);

impl<T: Shared, const LENGTH: usize> Shared for Array<T, LENGTH> {
    const TYPE: Type = Type::Array(&T::TYPE, LENGTH);
}

/// Names a WGSL matrix of `f32` after `as` in `shared_structs!`.
pub struct Matrix<const COLUMNS: usize, const ROWS: usize>;

impl<const COLUMNS: usize, const ROWS: usize> Shared for Matrix<COLUMNS, ROWS> {
    const TYPE: Type = Type::Matrix { columns: COLUMNS, rows: ROWS };
}
