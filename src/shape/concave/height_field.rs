//! Height fields: as given, as built into a level, and edited in place.

use glam::{UVec2, Vec3};

use super::records::record;
use super::{ConcaveShape, TriangleMaterial, check_material, check_triangle_count, fault, tree};
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{ConcaveFlags, NONE};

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

        let across = cells.x.div_ceil(2);
        let center = |pair: u32| Vec3::new(2.0 * dx * (pair % across) as f32, 0.0, dz * (pair / across) as f32);
        let mut pairs: Vec<_> = (0..across * cells.y).map(|pair| (center(pair), pair)).collect();
        tree::order(&mut pairs, 1);
        let flags = ConcaveFlags::HEIGHT_FIELD | ConcaveFlags::TWO_SIDED.when(self.is_two_sided);
        let mut concave = ConcaveShape::new(pairs.len() as u32, flags, &self.materials)?;
        concave.records[1] = record(Vec3::new(dx, samples.x as f32, dz), samples.y);
        concave.lookup = vec![0; pairs.len()];
        for (leaf, (_, pair)) in (0..).zip(pairs) {
            let at = concave.node_record(0, leaf);
            concave.records[at].data = 2 * (pair / across * samples.x.next_multiple_of(2) + pair % across * 2);
            concave.lookup[pair as usize] = leaf;
        }
        let has_cell = |sample: UVec2| sample.cmplt(cells).all();
        concave
            .records
            .extend(area(UVec2::ZERO, samples).map(|at| record(Vec3::ZERO, if has_cell(at) { 0 } else { NONE })));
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

fn size_of_rows<T>(what: &str, rows: &[impl AsRef<[T]>]) -> Result<UVec2> {
    let width = rows.first().map_or(0, |row| row.as_ref().len());
    match rows.iter().map(|row| row.as_ref().len()).enumerate().find(|&(_, length)| length != width) {
        Some((row, length)) => Err(fault(format!(
            "its {what} are ragged: row {row} has {length} and row 0 has {width}; give every row as many"
        ))),
        None => Ok(UVec2::new(width as u32, rows.len() as u32)),
    }
}

fn area(first: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| UVec2::new(x, z)))
}

impl ConcaveShape {
    /// The size of some rows, if they lie within the samples but for the last `spare` each way.
    fn size_within<T>(&self, what: &str, first: UVec2, rows: &[impl AsRef<[T]>], spare: u32) -> Result<UVec2> {
        let whole = self.samples().ok_or_else(|| fault("it is a mesh, and only a height field can be edited"))? - spare;
        let size = size_of_rows(what, rows)?;
        if first.saturating_add(size).cmpgt(whole).any() {
            return Err(fault(format!("{size} {what} from {first} on run past its {whole}")));
        }
        Ok(size)
    }

    /// These two return the size of the rows.
    pub fn check_heights(&self, first: UVec2, rows: &[impl AsRef<[f32]>]) -> Result<UVec2> {
        let size = self.size_within("heights", first, rows, 0)?;
        for (sample, &height) in area(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            check::within("its height", height, -1e6..=1e6)
                .map_err(|error| fault(format!("sample {sample}: {error}")))?;
        }
        Ok(size)
    }

    pub fn check_cells(&self, first: UVec2, rows: &[impl AsRef<[Option<u32>]>]) -> Result<UVec2> {
        let size = self.size_within("cells", first, rows, 1)?;
        for (cell, &material) in area(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            self.cell_data(cell, material)?;
        }
        Ok(size)
    }

    /// What a cell's record holds for a material, or for a hole.
    fn cell_data(&self, cell: UVec2, material: Option<u32>) -> Result<u32> {
        material.map_or(Ok(NONE), |index| check_material(index, self.materials, || format!("cell {cell}")))
    }

    fn write_heights(&mut self, first: UVec2, rows: &[impl AsRef<[f32]>]) -> Result<UVec2> {
        let size = self.check_heights(first, rows)?;
        for (sample, &height) in area(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            let at = self.sample_record(sample);
            self.records[at].vector.x = height;
        }
        Ok(size)
    }

    fn write_cells(&mut self, first: UVec2, rows: &[impl AsRef<[Option<u32>]>]) -> Result<UVec2> {
        let size = self.check_cells(first, rows)?;
        for (cell, &material) in area(first, first + size).zip(rows.iter().flat_map(AsRef::as_ref)) {
            let at = self.sample_record(cell);
            self.records[at].data = self.cell_data(cell, material)?;
        }
        Ok(size)
    }

    /// These two return the records that changed.
    pub fn set_heights(&mut self, first: UVec2, rows: &[impl AsRef<[f32]>], tick: u32) -> Result<Vec<usize>> {
        let end = first + self.write_heights(first, rows)?;
        Ok(self.refit_over(first.saturating_sub(UVec2::ONE), end, tick))
    }

    pub fn set_cells(&mut self, first: UVec2, rows: &[impl AsRef<[Option<u32>]>], tick: u32) -> Result<Vec<usize>> {
        let end = first + self.write_cells(first, rows)?;
        Ok(self.refit_over(first, end, tick))
    }

    fn refit_over(&mut self, first: UVec2, end: UVec2, tick: u32) -> Vec<usize> {
        let cells = self.samples().unwrap_or(UVec2::ONE) - 1;
        let mut changed = area(first, end).map(|sample| self.sample_record(sample)).collect();
        let leaf_of = |cell: UVec2| self.lookup[(cell.y * cells.x.div_ceil(2) + cell.x / 2) as usize];
        self.refit(area(first, end.min(cells)).map(leaf_of).collect(), tick, &mut changed);
        changed
    }
}
