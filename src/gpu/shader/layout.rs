//! The parts of a struct, and the WGSL that unpacks them from texels and packs them again.
//!
//! A texture holds the same bytes as a buffer would, as texels of four 32-bit words. In the generated code, the local
//! `t2` is the third texel of an element.

use std::ops::Range;

use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner, VectorSize};

const WORD_BYTES: u32 = 4;
pub const TEXEL_WORDS: u32 = 4;

/// An element of a column, or anything within one: a member of a struct, or an item of an array.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    types: &'a Module,
    ty: Handle<Type>,
    /// The offset within the element, in words.
    first_word: u32,
}

/// A scalar or a vector, which never straddles two texels.
struct Leaf {
    kind: ScalarKind,
    first_word: u32,
    length: u32,
}

/// The expression for one word of an element, in a texel that has been loaded.
pub fn loaded_word(word: u32) -> String {
    loaded_words(word, 1)
}

fn loaded_words(first_word: u32, length: u32) -> String {
    let components = &"xyzw"[(first_word % TEXEL_WORDS) as usize..][..length as usize];
    format!("t{}.{components}", first_word / TEXEL_WORDS)
}

impl<'a> Layout<'a> {
    pub fn of_struct(name: &str, types: &'a Module) -> Option<Self> {
        let (ty, _) = types.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
        Some(Self { types, ty, first_word: 0 })
    }

    fn inner(&self) -> &'a TypeInner {
        &self.types.types[self.ty].inner
    }

    fn part(&self, ty: Handle<Type>, offset_bytes: u32) -> Self {
        Self { types: self.types, ty, first_word: self.first_word + offset_bytes / WORD_BYTES }
    }

    pub fn words(&self) -> u32 {
        self.inner().size(self.types.to_ctx()) / WORD_BYTES
    }

    /// The texels of the element that hold any of this part.
    pub fn texels(&self) -> Range<u32> {
        self.first_word / TEXEL_WORDS..(self.first_word + self.words()).div_ceil(TEXEL_WORDS)
    }

    /// The members of a struct, with their names. Any other type has none.
    pub fn members(&self) -> Vec<(&'a str, Self)> {
        let mut parts = Vec::new();
        if let TypeInner::Struct { members, .. } = self.inner() {
            for member in members {
                parts.push((member.name.as_deref().unwrap_or_default(), self.part(member.ty, member.offset)));
            }
        }
        parts
    }

    /// The items of an array. Any other type has none.
    pub fn items(&self) -> Vec<Self> {
        let TypeInner::Array { base, size: ArraySize::Constant(length), stride } = *self.inner() else {
            return Vec::new();
        };
        (0..length.get()).map(|item| self.part(base, item * stride)).collect()
    }

    /// The vectors that a scalar, a vector or a matrix consists of. Any other type has none.
    fn leaves(&self) -> Vec<Leaf> {
        let first_word = self.first_word;
        match *self.inner() {
            TypeInner::Scalar(scalar) => vec![Leaf { kind: scalar.kind, first_word, length: 1 }],
            TypeInner::Vector { size, scalar } => vec![Leaf { kind: scalar.kind, first_word, length: size as u32 }],
            TypeInner::Matrix { columns, rows, scalar } => {
                let stride = if rows == VectorSize::Bi { 2 } else { TEXEL_WORDS };
                let leaf =
                    |column| Leaf { kind: scalar.kind, first_word: first_word + column * stride, length: rows as u32 };
                (0..columns as u32).map(leaf).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn type_name(&self) -> String {
        match *self.inner() {
            TypeInner::Scalar(scalar) => vector_type(scalar.kind, 1),
            TypeInner::Vector { size, scalar } => vector_type(scalar.kind, size as u32),
            TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}f", columns as u32, rows as u32),
            TypeInner::Array { .. } => {
                let items = self.items();
                format!("array<{}, {}>", items[0].type_name(), items.len())
            }
            _ => self.types.types[self.ty].name.clone().unwrap_or_default(),
        }
    }

    /// The expression that builds this part from the texels that hold it.
    pub fn unpacked(&self) -> String {
        let arguments: Vec<_> = match self.inner() {
            TypeInner::Struct { .. } => self.members().iter().map(|(_, member)| member.unpacked()).collect(),
            TypeInner::Array { .. } => self.items().iter().map(Self::unpacked).collect(),
            TypeInner::Matrix { .. } => self.leaves().iter().map(Leaf::unpacked).collect(),
            _ => return self.leaves().iter().map(Leaf::unpacked).collect(),
        };
        format!("{}({})", self.type_name(), arguments.join(", "))
    }

    /// The words of the element that this part fills, each with the expression that takes it from `value`. Padding is
    /// left out.
    pub fn packed(&self, value: &str) -> Vec<(u32, String)> {
        let mut words = Vec::new();
        for (name, member) in self.members() {
            words.extend(member.packed(&format!("{value}.{name}")));
        }
        for (index, item) in self.items().iter().enumerate() {
            words.extend(item.packed(&format!("{value}[{index}]")));
        }
        let is_matrix = matches!(self.inner(), TypeInner::Matrix { .. });
        for (column, leaf) in self.leaves().iter().enumerate() {
            let vector = if is_matrix { format!("{value}[{column}]") } else { value.to_owned() };
            words.extend(leaf.packed(&vector));
        }
        words
    }
}

impl Leaf {
    fn unpacked(&self) -> String {
        format!("bitcast<{}>({})", vector_type(self.kind, self.length), loaded_words(self.first_word, self.length))
    }

    fn packed(&self, value: &str) -> Vec<(u32, String)> {
        if self.length == 1 {
            return vec![(self.first_word, format!("bitcast<u32>({value})"))];
        }
        let word = |component| (self.first_word + component, format!("bitcast<u32>({value}[{component}])"));
        (0..self.length).map(word).collect()
    }
}

/// The name of a vector type, or of a scalar type for a length of 1.
fn vector_type(kind: ScalarKind, length: u32) -> String {
    let scalar = match kind {
        ScalarKind::Float => "f32",
        ScalarKind::Sint => "i32",
        _ => "u32",
    };
    if length == 1 { scalar.to_owned() } else { format!("vec{length}<{scalar}>") }
}
