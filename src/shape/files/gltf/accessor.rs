//! The elements of an accessor, whether they are interleaved, sparse or quantized.

use super::document::Document;
use super::schema::{Accessor, Start, View};
use crate::shape::Mesh;

/// The most numbers in an accessor: the positions of the largest mesh, if no two triangles share a vertex. An accessor
/// with no view takes no room in the file, so the file's length is no bound.
const MAX_NUMBERS: usize = 9 * Mesh::MAX_TRIANGLES;

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self, String> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(format!("the component type {code} is not one of glTF 2.0")),
        }
    }

    fn for_indices(code: u32) -> Result<Self, String> {
        match Self::from_code(code)? {
            unsigned @ (Self::U8 | Self::U16 | Self::U32) => Ok(unsigned),
            _ => Err(format!("indices cannot have the component type {code}")),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Reads the component that `bytes` start with.
    fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// Maps an integer's range onto 0 to 1, or -1 to 1.
    fn normalize(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / f64::from(i8::MAX)).max(-1.0),
            Self::U8 => value / f64::from(u8::MAX),
            Self::I16 => (value / f64::from(i16::MAX)).max(-1.0),
            Self::U16 => value / f64::from(u16::MAX),
            Self::U32 | Self::F32 => value,
        }
    }
}

impl Document<'_> {
    /// Reads an accessor whose elements are `N` numbers each.
    pub fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, String> {
        let accessor: Accessor = self.get(index)?;
        let read = |component: Component| {
            let convert = |value| if accessor.normalized { component.normalize(value) as f32 } else { value as f32 };
            self.elements(&accessor, component, convert)
        };
        Component::from_code(accessor.component_type).and_then(read).map_err(|cause| in_accessor(index, &cause))
    }

    /// Reads an accessor whose elements are `N` unsigned integers each.
    pub fn indices<const N: usize>(&self, index: usize) -> Result<Vec<[u32; N]>, String> {
        let accessor: Accessor = self.get(index)?;
        let read = |component| self.elements(&accessor, component, |value| value as u32);
        Component::for_indices(accessor.component_type).and_then(read).map_err(|cause| in_accessor(index, &cause))
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        accessor: &Accessor,
        component: Component,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let expected = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let count = accessor.count;
        let size = component.size();
        if accessor.element_type != expected {
            return Err(format!("its type is {}, where {expected} is needed", accessor.element_type));
        }
        if !(1..=MAX_NUMBERS / N).contains(&count) {
            return Err(format!("its count is {count}, but must be from 1 to {}", MAX_NUMBERS / N));
        }
        let decode = |bytes: &[u8]| std::array::from_fn(|index| convert(component.decode(&bytes[index * size..])));
        let mut elements: Vec<[T; N]> = match accessor.buffer_view {
            Some(buffer_view) => {
                let start = Start { buffer_view, byte_offset: accessor.byte_offset };
                self.strided(start, count, N * size)?.map(decode).collect()
            }
            None => vec![[convert(0.0); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let index_type = Component::for_indices(sparse.indices.component_type)?;
            let places = self.strided(sparse.indices.start, sparse.count, index_type.size())?;
            for (place, value) in places.zip(self.strided(sparse.values, sparse.count, N * size)?) {
                let place = index_type.decode(place) as usize;
                let past = || format!("the sparse index {place} is past its {count} elements");
                *elements.get_mut(place).ok_or_else(past)? = decode(value);
            }
        }
        Ok(elements)
    }

    /// Lists the bytes of `count` elements. Each slice is at least `size` long.
    fn strided(&self, start: Start, count: usize, size: usize) -> Result<impl Iterator<Item = &[u8]>, String> {
        let view: View = self.get(start.buffer_view)?;
        let stride = view.byte_stride.unwrap_or(size);
        if stride < size {
            return Err(format!("its elements of {size} bytes have a stride of only {stride}"));
        }
        let length = count.saturating_sub(1).saturating_mul(stride).saturating_add(size);
        let viewed = subslice(self.buffer(view.buffer)?, view.byte_offset, view.byte_length);
        let bytes = viewed.and_then(|viewed| subslice(viewed, start.byte_offset, length));
        Ok(bytes.ok_or_else(|| format!("its {count} elements run past their buffer view"))?.chunks(stride).take(count))
    }
}

fn subslice(bytes: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..length)
}

fn in_accessor(index: usize, cause: &str) -> String {
    format!("accessor {index}: {cause}")
}
