//! A level as both the GPU and the host read it: a run of [`PoolRecord`]s in five sections.
//!
//! | section | vector | data |
//! | --- | --- | --- |
//! | header, first of two | the number of leaves, the tree's height, the number of materials | flags |
//! | header, second | of a height field: its spacing in x, samples along x, spacing in z | samples along z |
//! | materials | friction, restitution, rolling resistance | tag |
//! | nodes, first of two | the lower corner | in a leaf, the place of its first triangle |
//! | nodes, second | the upper corner | the tick that last changed it |
//! | a mesh's triangles, first of two | its vertices, or -1 to fill a leaf | its number |
//! | a mesh's triangles, second | the far vertex across each edge, or -1 | its material |
//! | a mesh's vertices | the position | |
//! | or a height field's samples | the height | its cell's material, or `NONE` for a hole |
//!
//! shaders/geometry/concave.wgsl is the other reader.

use glam::{UVec2, Vec3};

use super::TriangleMaterial;
use crate::base::error::Result;
use crate::schema::{ConcaveFlags, LEAF_TRIANGLES, MAX_TREE_HEIGHT, NONE, PoolRecord};

#[derive(Clone)]
pub struct ConcaveShape {
    pub records: Vec<PoolRecord>,
    pub(super) leaves: u32,
    pub(super) height: u32,
    pub(super) materials: usize,
    /// Of a height field, the leaf of each pair of cells. Of a mesh with materials, each triangle's.
    pub(super) lookup: Vec<u32>,
}

pub fn record(vector: Vec3, data: u32) -> PoolRecord {
    PoolRecord { vector, data }
}

impl ConcaveShape {
    /// All up to the triangles, with a tree that has yet to be fitted.
    pub(super) fn new(leaves: u32, flags: ConcaveFlags, materials: &[TriangleMaterial]) -> Result<Self> {
        materials.iter().try_for_each(TriangleMaterial::check)?;
        let height = leaves.next_power_of_two().ilog2().div_ceil(2);
        let sizes = Vec3::new(leaves as f32, height as f32, materials.len() as f32);
        let mut records = vec![record(sizes, flags.bits()), PoolRecord::default()];
        records.extend(
            materials.iter().map(|m| record(Vec3::new(m.friction, m.restitution, m.rolling_resistance), m.tag)),
        );
        let mut concave = Self { records, leaves, height, materials: materials.len(), lookup: Vec::new() };
        concave.records.resize(concave.triangles_start(), PoolRecord::default());
        Ok(concave)
    }

    pub(super) fn node_record(&self, tier: u32, index: u32) -> usize {
        let start = if tier == 0 { 0 } else { self.leaves + (self.leaves >> (2 * tier)) / 3 + MAX_TREE_HEIGHT - tier };
        2 + self.materials + 2 * (start + index) as usize
    }

    pub(super) fn triangles_start(&self) -> usize {
        self.node_record(0, self.leaves + self.leaves / 3 + MAX_TREE_HEIGHT + 1)
    }

    pub fn is_two_sided(&self) -> bool {
        self.flags().contains(ConcaveFlags::TWO_SIDED)
    }

    fn flags(&self) -> ConcaveFlags {
        ConcaveFlags::from_bits_retain(self.records[0].data)
    }

    /// How many samples a height field has along x and z.
    pub(super) fn samples(&self) -> Option<UVec2> {
        let grid = self.records[1];
        self.flags().contains(ConcaveFlags::HEIGHT_FIELD).then(|| UVec2::new(grid.vector.y as u32, grid.data))
    }

    pub(super) fn sample_record(&self, sample: UVec2) -> usize {
        self.triangles_start() + (sample.y * self.records[1].vector.y as u32 + sample.x) as usize
    }

    /// The places of a leaf's triangles.
    pub(super) fn places_in(&self, leaf: u32) -> std::ops::Range<u32> {
        let first = self.records[self.node_record(0, leaf)].data;
        first..first + LEAF_TRIANGLES
    }

    /// The number and corners of what is at a place, and whether that is a hole. None past the end of a row or mesh.
    pub(super) fn at(&self, place: u32) -> Option<(u32, [Vec3; 3], bool)> {
        let Some(samples) = self.samples() else {
            let PoolRecord { vector, data } = self.records[self.triangles_start() + 2 * place as usize];
            let vertices = &self.records[self.triangles_start() + (2 * LEAF_TRIANGLES * self.leaves) as usize..];
            return (vector.x >= 0.0)
                .then(|| (data, vector.to_array().map(|index| vertices[index as usize].vector), false));
        };
        let columns = samples.x.next_multiple_of(2);
        let (cell, half) = (UVec2::new(place / 2 % columns, place / 2 / columns), place % 2);
        let corner = |step: UVec2| {
            let sample = if half == 0 { cell + step } else { cell + 1 - step };
            let height = self.records[self.sample_record(sample)].vector.x;
            (self.records[1].vector * Vec3::new(sample.x as f32, 0.0, sample.y as f32)).with_y(height)
        };
        (cell.x + 1 < samples.x).then(|| {
            let is_hole = self.records[self.sample_record(cell)].data == NONE;
            (2 * (cell.y * (samples.x - 1) + cell.x) + half, [UVec2::ZERO, UVec2::Y, UVec2::X].map(corner), is_hole)
        })
    }

    /// Each with its number.
    pub(super) fn triangles_in(&self, leaf: u32) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        let solid = self.places_in(leaf).filter_map(|place| self.at(place)).filter(|&(_, _, is_hole)| !is_hole);
        solid.map(|(number, corners, _)| (number, corners))
    }

    pub fn triangles(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        (0..self.leaves).flat_map(|leaf| self.triangles_in(leaf))
    }

    /// The most friction, restitution and rolling resistance among its materials.
    pub fn greatest_material(&self) -> Vec3 {
        self.records[2..2 + self.materials].iter().fold(Vec3::ZERO, |most, material| most.max(material.vector))
    }

    /// The tag of a triangle's own material, by its number.
    pub fn tag_of(&self, triangle: u32) -> Option<u32> {
        let material = match self.samples() {
            Some(samples) => {
                let cell = UVec2::new(triangle / 2 % (samples.x - 1), triangle / 2 / (samples.x - 1));
                self.records.get(self.sample_record(cell))?.data
            }
            None => *self.lookup.get(triangle as usize)?,
        };
        self.records[2..2 + self.materials].get(material as usize).map(|record| record.data)
    }
}

impl std::fmt::Debug for ConcaveShape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ConcaveShape").field("records", &self.records.len()).finish_non_exhaustive()
    }
}
