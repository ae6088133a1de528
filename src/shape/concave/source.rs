//! A level is stored as a mesh or a height field that builds it, so its records can change from release to release.

use glam::UVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{ConcaveShape, HeightField, Mesh, TriangleMaterial, fault};
use crate::base::error::Result;
use crate::schema::{LEAF_TRIANGLES, some};

#[derive(Serialize, Deserialize)]
enum Source {
    Mesh(Mesh),
    HeightField(HeightField),
}

impl ConcaveShape {
    fn source(&self) -> Source {
        let materials = self.records[2..2 + self.materials].iter().map(|record| {
            let [friction, restitution, rolling_resistance] = record.vector.to_array();
            TriangleMaterial { friction, restitution, rolling_resistance, tag: record.data }
        });
        let Some(samples) = self.samples() else {
            return Source::Mesh(self.mesh().materials(materials).two_sided(self.is_two_sided()));
        };
        let (rows, grid) = (self.records[self.triangles_start()..].chunks(samples.x as usize), self.records[1].vector);
        let heights = rows.clone().map(|row| row.iter().map(|sample| sample.vector.x).collect::<Vec<_>>());
        let cells = rows
            .take(samples.y as usize - 1)
            .map(|row| row[..row.len() - 1].iter().map(|cell| some(cell.data)).collect::<Vec<_>>());
        Source::HeightField(
            HeightField::new(heights, [grid.x, grid.z])
                .cells(cells)
                .materials(materials)
                .two_sided(self.is_two_sided()),
        )
    }

    /// A triangle that had no area keeps its number, and has no area again.
    fn mesh(&self) -> Mesh {
        let (placed, vertices) =
            self.records[self.triangles_start()..].split_at((2 * LEAF_TRIANGLES * self.leaves) as usize);
        let solid = || placed.iter().step_by(2).filter(|record| record.vector.x >= 0.0);
        let count = solid().map(|record| record.data as usize + 1).max().unwrap_or(0).max(self.lookup.len());
        let mut triangles = vec![[0; 3]; count];
        solid().for_each(|record| triangles[record.data as usize] = record.vector.as_uvec3().to_array());
        Mesh::new(vertices.iter().map(|record| record.vector), triangles).material_indices(self.lookup.iter().copied())
    }

    /// A cell from each of a height field's leaves that a tick has changed.
    pub fn cells_changed_in(&self, tick: u32) -> Vec<[u32; 2]> {
        let across = self.samples().map_or(1, |samples| samples.x / 2);
        let changed =
            (0..).zip(&self.lookup).filter(|&(_, &leaf)| self.records[self.node_record(0, leaf) + 1].data == tick);
        changed.map(|(pair, _)| [2 * (pair % across), pair / across]).collect()
    }

    pub fn mark_changed(&mut self, cells: &[[u32; 2]], tick: u32) -> Result<()> {
        let whole = self.samples().ok_or_else(|| fault("a mesh has no cells"))? - 1;
        let leaf = |&[x, z]: &[u32; 2]| {
            UVec2::new(x, z).cmplt(whole).all().then(|| self.lookup[(z * whole.x.div_ceil(2) + x / 2) as usize])
        };
        let leaves =
            cells.iter().map(leaf).collect::<Option<_>>().ok_or_else(|| fault("a changed cell lies outside it"))?;
        self.refit(leaves, tick, &mut Vec::new());
        Ok(())
    }
}

impl Serialize for ConcaveShape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ConcaveShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Source::deserialize(deserializer)? {
            Source::Mesh(mesh) => mesh.build(),
            Source::HeightField(field) => field.build(),
        }
        .map_err(serde::de::Error::custom)
    }
}
