//! A concave shape as both the GPU and the host read it: a run of [`PoolRecord`]s, each a `vector` and a word of
//! `data`. A mesh has five sections and a height field four. Counts and indices in a vector are stored as floats.
//!
//! | section | vector | data |
//! | --- | --- | --- |
//! | header, first of two | the number of leaves, the tree's height, the number of materials | flags |
//! | header, second | in a height field: its spacing in x, samples along x, spacing in z | samples along z |
//! | materials | friction, restitution, rolling resistance | tag |
//! | nodes, first of two | the lower corner | in a leaf, the place of its first triangle |
//! | nodes, second | the upper corner | the tick that last changed it |
//! | a mesh's triangles, first of two | the indices of its vertices, or -1 if it only fills up a leaf | its number |
//! | a mesh's triangles, second | for each edge, the far vertex of the triangle across it, or -1 | its material |
//! | a mesh's vertices | the position | |
//! | or a height field's samples | the height, in x | its cell's material, or `NONE` for a hole |
//!
//! A triangle has two indices. Its *place* says where it is stored, and its *number* is what users know it by. A height
//! field stores no triangles: its places count two to a cell, row by row, as if each row had an even number of samples.
//!
//! shaders/geometry/concave.wgsl is the other reader.

use std::ops::Range;

use glam::{UVec2, Vec3};

use super::TriangleMaterial;
use crate::base::error::Result;
use crate::schema::{ConcaveFlags, LEAF_TRIANGLES, MAX_TREE_HEIGHT, NONE, PoolRecord};

/// The two records of the header.
const SIZES_RECORD: usize = 0;
pub(super) const GRID_RECORD: usize = 1;
const HEADER_RECORDS: usize = 2;

/// A triangle mesh or a height field, with its tree.
#[derive(Clone)]
pub struct ConcaveShape {
    pub records: Vec<PoolRecord>,
    pub(super) leaf_count: u32,
    /// The height of the tree's root. Leaves have the height 0.
    pub(super) root_height: u32,
    pub(super) material_count: usize,
    /// A height field has a leaf for each pair of neighbouring cells in a row. This holds the index of each pair's
    /// leaf, row by row. It is empty in a mesh.
    pub(super) leaf_of_pair: Vec<u32>,
    /// In a mesh with materials, this holds the material of each triangle by its number. Otherwise it is empty.
    pub(super) material_of_triangle: Vec<u32>,
}

/// The triangle at a place.
pub(super) struct StoredTriangle {
    pub number: u32,
    pub corners: [Vec3; 3],
    pub is_hole: bool,
}

pub fn record(vector: Vec3, data: u32) -> PoolRecord {
    PoolRecord { vector, data }
}

impl ConcaveShape {
    /// Makes the sections before the triangles. The nodes have yet to be fitted.
    pub(super) fn new(leaf_count: u32, flags: ConcaveFlags, materials: &[TriangleMaterial]) -> Result<Self> {
        let root_height = leaf_count.next_power_of_two().ilog2().div_ceil(2);
        let sizes = Vec3::new(leaf_count as f32, root_height as f32, materials.len() as f32);
        let mut records = vec![record(sizes, flags.bits()), PoolRecord::default()];
        for material in materials {
            material.check()?;
            let values = Vec3::new(material.friction, material.restitution, material.rolling_resistance);
            records.push(record(values, material.tag));
        }
        let mut concave = Self {
            records,
            leaf_count,
            root_height,
            material_count: materials.len(),
            leaf_of_pair: Vec::new(),
            material_of_triangle: Vec::new(),
        };
        concave.records.resize(concave.triangles_start(), PoolRecord::default());
        Ok(concave)
    }

    pub(super) fn material_records(&self) -> &[PoolRecord] {
        &self.records[HEADER_RECORDS..HEADER_RECORDS + self.material_count]
    }

    /// Returns the first of a node's two records. Nodes lie as `slot_in_tree` in shaders/geometry/tree.wgsl has them.
    pub(super) fn node_record(&self, height: u32, index: u32) -> usize {
        let first_of_height = match height {
            0 => 0,
            _ => self.leaf_count + (self.leaf_count >> (2 * height)) / 3 + MAX_TREE_HEIGHT - height,
        };
        HEADER_RECORDS + self.material_count + 2 * (first_of_height + index) as usize
    }

    /// Returns the first record of a mesh's triangles, or of a height field's samples.
    pub(super) fn triangles_start(&self) -> usize {
        // The heights over the leaves hold a third as many nodes as there are leaves, and each may round up by one.
        let node_slots = self.leaf_count + self.leaf_count / 3 + MAX_TREE_HEIGHT + 1;
        self.node_record(0, node_slots)
    }

    /// Returns the first record of a mesh's vertices.
    pub(super) fn vertices_start(&self) -> usize {
        self.triangles_start() + (2 * LEAF_TRIANGLES * self.leaf_count) as usize
    }

    fn flags(&self) -> ConcaveFlags {
        ConcaveFlags::from_bits_retain(self.records[SIZES_RECORD].data)
    }

    pub fn is_two_sided(&self) -> bool {
        self.flags().contains(ConcaveFlags::TWO_SIDED)
    }

    /// Returns how many samples a height field has along x and z, or `None` for a mesh.
    pub(super) fn samples(&self) -> Option<UVec2> {
        let grid = self.records[GRID_RECORD];
        self.flags().contains(ConcaveFlags::HEIGHT_FIELD).then(|| UVec2::new(grid.vector.y as u32, grid.data))
    }

    pub(super) fn sample_record(&self, sample: UVec2) -> usize {
        let row_length = self.records[GRID_RECORD].vector.y as u32;
        self.triangles_start() + (sample.y * row_length + sample.x) as usize
    }

    /// Returns the places of a leaf's triangles.
    pub(super) fn places_in(&self, leaf: u32) -> Range<u32> {
        let first = self.records[self.node_record(0, leaf)].data;
        first..first + LEAF_TRIANGLES
    }

    /// Returns `None` for a place that only fills up a leaf, past the end of a mesh or of a height field's row.
    pub(super) fn triangle_at(&self, place: u32) -> Option<StoredTriangle> {
        match self.samples() {
            Some(samples) => self.grid_triangle_at(place, samples),
            None => self.mesh_triangle_at(place),
        }
    }

    fn mesh_triangle_at(&self, place: u32) -> Option<StoredTriangle> {
        let PoolRecord { vector: indices, data: number } = self.records[self.triangles_start() + 2 * place as usize];
        if indices.x < 0.0 {
            return None;
        }
        let vertices = &self.records[self.vertices_start()..];
        let corners = indices.to_array().map(|index| vertices[index as usize].vector);
        Some(StoredTriangle { number, corners, is_hole: false })
    }

    fn grid_triangle_at(&self, place: u32, samples: UVec2) -> Option<StoredTriangle> {
        let columns = samples.x.next_multiple_of(2);
        let cell = UVec2::new(place / 2 % columns, place / 2 / columns);
        if cell.x + 1 >= samples.x {
            return None;
        }
        // A cell's second triangle is its first, turned half round.
        let half = place % 2;
        let corner = |step: UVec2| self.sample_position(if half == 0 { cell + step } else { cell + 1 - step });
        Some(StoredTriangle {
            number: 2 * (cell.y * (samples.x - 1) + cell.x) + half,
            corners: [UVec2::ZERO, UVec2::Y, UVec2::X].map(corner),
            is_hole: self.records[self.sample_record(cell)].data == NONE,
        })
    }

    /// Lists the number and the corners of each triangle in a leaf, apart from holes.
    pub(super) fn triangles_in(&self, leaf: u32) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        let stored = self.places_in(leaf).filter_map(|place| self.triangle_at(place));
        stored.filter(|triangle| !triangle.is_hole).map(|triangle| (triangle.number, triangle.corners))
    }

    /// Lists the number and the corners of each triangle that is not a hole, in the order of the tree.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        (0..self.leaf_count).flat_map(|leaf| self.triangles_in(leaf))
    }

    pub fn is_height_field(&self) -> bool {
        self.samples().is_some()
    }

    /// Returns a mesh's vertices, or a height field's samples row by row.
    pub fn vertices(&self) -> Vec<Vec3> {
        let Some(samples) = self.samples() else {
            return self.records[self.vertices_start()..].iter().map(|record| record.vector).collect();
        };
        let rows = (0..samples.y).flat_map(|z| (0..samples.x).map(move |x| UVec2::new(x, z)));
        rows.map(|sample| self.sample_position(sample)).collect()
    }

    fn sample_position(&self, sample: UVec2) -> Vec3 {
        let height = self.records[self.sample_record(sample)].vector.x;
        (self.records[GRID_RECORD].vector * Vec3::new(sample.x as f32, 0.0, sample.y as f32)).with_y(height)
    }

    /// Returns the most friction, restitution and rolling resistance among the shape's materials.
    pub fn greatest_material(&self) -> Vec3 {
        self.material_records().iter().fold(Vec3::ZERO, |greatest, material| greatest.max(material.vector))
    }

    /// Returns the material tag of the triangle with this number, if the triangle has a material of its own.
    pub fn tag_of(&self, triangle: u32) -> Option<u32> {
        let material = match self.samples() {
            Some(samples) => {
                let cell = UVec2::new(triangle / 2 % (samples.x - 1), triangle / 2 / (samples.x - 1));
                self.records.get(self.sample_record(cell))?.data
            }
            None => *self.material_of_triangle.get(triangle as usize)?,
        };
        self.material_records().get(material as usize).map(|record| record.data)
    }
}

impl std::fmt::Debug for ConcaveShape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ConcaveShape").field("records", &self.records.len()).finish_non_exhaustive()
    }
}
