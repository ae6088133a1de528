//! Height fields: the public description, how it is built into a concave shape, and how that is edited in place.
//!
//! A leaf of the tree holds four triangles, which are a *pair* of neighbouring cells in a row.

use std::collections::BTreeSet;

use glam::{UVec2, Vec3};

use super::records::{GRID_RECORD, record};
use super::{ConcaveShape, TriangleMaterial, check_material, check_triangle_count, fault, tree};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{ConcaveFlags, NONE};

const MAX_HEIGHT: f32 = 1e6;

/// A grid of heights for [`Geometry::height_field`](crate::Geometry::height_field), which checks it.
///
/// It is solid from above. Cell `[i, k]` lies between samples `i` and `i + 1` of rows `k` and `k + 1`, and is
/// split from `[i + 1, k]` to `[i, k + 1]`. With `n` cells to a row, its triangles are numbered `2 (k n + i)`
/// and the next.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct HeightField {
    heights: Vec<Vec<f32>>,
    spacing: [f32; 2],
    cells: Vec<Vec<Option<u32>>>,
    materials: Vec<TriangleMaterial>,
    is_two_sided: bool,
}

fn collected<T: Clone>(rows: impl IntoIterator<Item = impl AsRef<[T]>>) -> Vec<Vec<T>> {
    rows.into_iter().map(|row| row.as_ref().to_vec()).collect()
}

impl HeightField {
    /// Sample `i` of row `k` is the height at `x = i * spacing[0]` and `z = k * spacing[1]`.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<[f32]>>, spacing: [f32; 2]) -> Self {
        Self { heights: collected(rows), spacing, cells: Vec::new(), materials: Vec::new(), is_two_sided: false }
    }

    /// Row by row, the index of each cell's material, or `None` for a hole. By default all are `Some(0)`.
    pub fn cells(self, rows: impl IntoIterator<Item = impl AsRef<[Option<u32>]>>) -> Self {
        Self { cells: collected(rows), ..self }
    }

    /// The materials that its cells refer to. With none, all have the shape's own.
    pub fn materials(self, materials: impl IntoIterator<Item = TriangleMaterial>) -> Self {
        Self { materials: materials.into_iter().collect(), ..self }
    }

    /// Whether it is solid from below too. By default it is not.
    pub fn two_sided(self, is_two_sided: bool) -> Self {
        Self { is_two_sided, ..self }
    }

    /// Its heights, row by row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.heights.iter().map(Vec::as_slice)
    }

    pub(crate) fn build(&self) -> Result<ConcaveShape> {
        let samples = size_of_rows("heights", &self.heights)?;
        if samples.min_element() < 2 {
            return Err(fault(format!("its heights are {} by {}, but must be at least 2 by 2", samples.x, samples.y)));
        }
        let cells = samples - 1;
        check_triangle_count((2 * cells.as_u64vec2().element_product()) as usize)?;
        let [dx, dz] = [check::size("cell", self.spacing[0])?, check::size("cell", self.spacing[1])?];
        check::local("the height field's far corner", Vec3::new(dx * cells.x as f32, 0.0, dz * cells.y as f32))?;

        let pairs_per_row = cells.x.div_ceil(2);
        let first_cell = |pair: u32| UVec2::new(pair % pairs_per_row * 2, pair / pairs_per_row);
        let position =
            |pair: u32| Vec3::new(2.0 * dx * (pair % pairs_per_row) as f32, 0.0, dz * (pair / pairs_per_row) as f32);
        let mut pairs: Vec<_> = (0..pairs_per_row * cells.y).map(|pair| (position(pair), pair)).collect();
        tree::order(&mut pairs, 1);

        let mut flags = ConcaveFlags::HEIGHT_FIELD;
        flags.set(ConcaveFlags::TWO_SIDED, self.is_two_sided);
        let mut concave = ConcaveShape::new(pairs.len() as u32, flags, &self.materials)?;
        concave.records[GRID_RECORD] = record(Vec3::new(dx, samples.x as f32, dz), samples.y);
        concave.leaf_of_pair = vec![0; pairs.len()];
        for (leaf, (_, pair)) in (0..).zip(pairs) {
            let cell = first_cell(pair);
            let leaf_record = concave.node_record(0, leaf);
            concave.records[leaf_record].data = 2 * (cell.y * samples.x.next_multiple_of(2) + cell.x);
            concave.leaf_of_pair[pair as usize] = leaf;
        }
        for sample in grid_points(UVec2::ZERO, samples) {
            let material = if sample.cmplt(cells).all() { 0 } else { NONE };
            concave.records.push(record(Vec3::ZERO, material));
        }
        concave.write_heights(UVec2::ZERO, &self.heights)?;
        if !self.cells.is_empty() {
            let given = concave.write_cells(UVec2::ZERO, &self.cells)?;
            if given != cells {
                return Err(fault(format!("its cells are {given}, but its heights make {cells}: one fewer each way")));
            }
        }
        concave.fit_all();
        Ok(concave)
    }
}

/// Returns the length and the number of some rows, which all have to be of one length.
fn size_of_rows<T>(what: &str, rows: &[impl AsRef<[T]>]) -> Result<UVec2> {
    let width = rows.first().map_or(0, |row| row.as_ref().len());
    for (row, values) in rows.iter().enumerate() {
        let length = values.as_ref().len();
        if length != width {
            return Err(fault(format!(
                "its {what} are ragged: row {row} has {length} and row 0 has {width}; give every row as many"
            )));
        }
    }
    Ok(UVec2::new(width as u32, rows.len() as u32))
}

/// Lists the coordinates from `first` up to `end`, row by row.
fn grid_points(first: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| UVec2::new(x, z)))
}

/// Returns the size of some rows that start at `first`, and have to lie within a grid of the size `whole`.
fn size_within<T>(what: &str, first: UVec2, rows: &[impl AsRef<[T]>], whole: UVec2) -> Result<UVec2> {
    let size = size_of_rows(what, rows)?;
    if first.saturating_add(size).cmpgt(whole).any() {
        return Err(fault(format!("{size} {what} from {first} on run past its {whole}")));
    }
    Ok(size)
}

impl ConcaveShape {
    fn editable_samples(&self) -> Result<UVec2> {
        self.samples().ok_or_else(|| fault("it is a mesh, and only a height field can be edited"))
    }

    /// Checks rows of heights that start at the sample `first`, and returns their size.
    pub fn check_heights(&self, first: UVec2, rows: &[impl AsRef<[f32]>]) -> Result<UVec2> {
        let size = size_within("heights", first, rows, self.editable_samples()?)?;
        for (sample, &height) in grid_points(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            check::within("its height", height, -MAX_HEIGHT..=MAX_HEIGHT)
                .map_err(|error| fault(format!("sample {sample}: {error}")))?;
        }
        Ok(size)
    }

    /// Checks rows of materials and holes that start at the cell `first`, and returns their size.
    pub fn check_cells(&self, first: UVec2, rows: &[impl AsRef<[Option<u32>]>]) -> Result<UVec2> {
        let size = size_within("cells", first, rows, self.editable_samples()? - 1)?;
        for (cell, &material) in grid_points(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            self.cell_data(cell, material)?;
        }
        Ok(size)
    }

    /// Returns what a cell's record holds for a material, or for a hole.
    fn cell_data(&self, cell: UVec2, material: Option<u32>) -> Result<u32> {
        match material {
            Some(index) => check_material(index, self.material_count, || format!("cell {cell}")),
            None => Ok(NONE),
        }
    }

    fn write_heights(&mut self, first: UVec2, rows: &[impl AsRef<[f32]>]) -> Result<UVec2> {
        let size = self.check_heights(first, rows)?;
        for (sample, &height) in grid_points(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            let index = self.sample_record(sample);
            self.records[index].vector.x = height;
        }
        Ok(size)
    }

    fn write_cells(&mut self, first: UVec2, rows: &[impl AsRef<[Option<u32>]>]) -> Result<UVec2> {
        let size = self.check_cells(first, rows)?;
        for (cell, &material) in grid_points(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            let index = self.sample_record(cell);
            self.records[index].data = self.cell_data(cell, material)?;
        }
        Ok(size)
    }

    /// Edits heights, and marks the nodes over them as changed in `tick`. Returns the records that have changed.
    pub fn set_heights(&mut self, first: UVec2, rows: &[impl AsRef<[f32]>], tick: u32) -> Result<Vec<usize>> {
        let end = first + self.write_heights(first, rows)?;
        // A sample is a corner of the cells before it too.
        Ok(self.refit_over(first.saturating_sub(UVec2::ONE), end, tick))
    }

    /// Edits cells, and marks the nodes over them as changed in `tick`. Returns the records that have changed.
    pub fn set_cells(&mut self, first: UVec2, rows: &[impl AsRef<[Option<u32>]>], tick: u32) -> Result<Vec<usize>> {
        let end = first + self.write_cells(first, rows)?;
        Ok(self.refit_over(first, end, tick))
    }

    /// `cells` is the size of the whole grid of cells.
    fn leaf_of_cell(&self, cell: UVec2, cells: UVec2) -> u32 {
        self.leaf_of_pair[(cell.y * cells.x.div_ceil(2) + cell.x / 2) as usize]
    }

    /// Refits the tree over the cells from `first` up to `end`. Returns the records of those cells and their nodes.
    fn refit_over(&mut self, first: UVec2, end: UVec2, tick: u32) -> Vec<usize> {
        let cells = self.samples().unwrap_or(UVec2::ONE) - 1;
        let mut changed: Vec<_> = grid_points(first, end).map(|sample| self.sample_record(sample)).collect();
        let leaves = grid_points(first, end.min(cells)).map(|cell| self.leaf_of_cell(cell, cells)).collect();
        changed.extend(self.refit(leaves, tick));
        changed
    }

    /// Returns a cell from each leaf that is marked as changed in `tick`. A snapshot keeps these, so that the bodies
    /// over an edit still wake after a restore.
    pub fn cells_changed_in(&self, tick: u32) -> Vec<[u32; 2]> {
        let pairs_per_row = self.samples().map_or(1, |samples| samples.x / 2);
        let mut cells = Vec::new();
        for (pair, &leaf) in (0..).zip(&self.leaf_of_pair) {
            if self.leaf_tick(leaf) == tick {
                cells.push([2 * (pair % pairs_per_row), pair / pairs_per_row]);
            }
        }
        cells
    }

    /// Puts back the marks that [`cells_changed_in`](Self::cells_changed_in) has listed.
    pub fn mark_changed(&mut self, changed: &[[u32; 2]], tick: u32) -> Result<()> {
        let cells = self.samples().ok_or_else(|| fault("a mesh has no cells"))? - 1;
        let mut leaves = BTreeSet::new();
        for cell in changed.iter().copied().map(UVec2::from) {
            if !cell.cmplt(cells).all() {
                return Err(fault("a changed cell lies outside it"));
            }
            leaves.insert(self.leaf_of_cell(cell, cells));
        }
        self.refit(leaves, tick);
        Ok(())
    }
}
