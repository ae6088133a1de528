//! How a concave shape is saved: as a mesh or a height field that builds it again. Its records are never stored, so
//! their layout can change from release to release.

use glam::UVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::records::GRID_RECORD;
use super::{ConcaveShape, HeightField, Mesh, TriangleMaterial};
use crate::schema::some;

#[derive(Serialize, Deserialize)]
enum Source {
    Mesh(Mesh),
    HeightField(HeightField),
}

impl ConcaveShape {
    fn source(&self) -> Source {
        let materials = self.material_records().iter().map(|record| {
            let [friction, restitution, rolling_resistance] = record.vector.to_array();
            TriangleMaterial { friction, restitution, rolling_resistance, tag: record.data }
        });
        match self.samples() {
            Some(samples) => {
                Source::HeightField(self.to_height_field(samples).materials(materials).two_sided(self.is_two_sided()))
            }
            None => Source::Mesh(self.to_mesh().materials(materials).two_sided(self.is_two_sided())),
        }
    }

    fn to_height_field(&self, samples: UVec2) -> HeightField {
        let grid = self.records[GRID_RECORD].vector;
        let rows = self.records[self.triangles_start()..].chunks(samples.x as usize);
        let heights = rows.clone().map(|row| row.iter().map(|sample| sample.vector.x).collect::<Vec<_>>());
        // The last row and the last column of samples have no cells.
        let cell_rows = rows.take(samples.y as usize - 1).map(|row| &row[..row.len() - 1]);
        let cells = cell_rows.map(|row| row.iter().map(|cell| some(cell.data)).collect::<Vec<_>>());
        HeightField::new(heights, [grid.x, grid.z]).cells(cells)
    }

    /// A triangle that was dropped for having no area comes back as `[0, 0, 0]`, so the others keep their numbers.
    fn to_mesh(&self) -> Mesh {
        let triangle_records = &self.records[self.triangles_start()..self.vertices_start()];
        let solid = triangle_records.iter().step_by(2).filter(|record| record.vector.x >= 0.0);
        let numbers_end = solid.clone().map(|record| record.data as usize + 1).max().unwrap_or(0);
        let mut triangles = vec![[0; 3]; numbers_end.max(self.material_of_triangle.len())];
        for record in solid {
            triangles[record.data as usize] = record.vector.as_uvec3().to_array();
        }
        let vertices = self.records[self.vertices_start()..].iter().map(|record| record.vector);
        Mesh::new(vertices, triangles).material_indices(self.material_of_triangle.iter().copied())
    }
}

impl Serialize for ConcaveShape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ConcaveShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let built = match Source::deserialize(deserializer)? {
            Source::Mesh(mesh) => mesh.build(),
            Source::HeightField(field) => field.build(),
        };
        built.map_err(serde::de::Error::custom)
    }
}
