//! Concave solids as several convex ones.

use std::collections::HashMap;

use glam::Vec3;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::{Geometry, Mesh, hull};
use crate::base::check;
use crate::base::error::{Error, Result};

impl Geometry {
    /// At most `max_parts` convex hulls, from 1 to 64, that together stand for a closed mesh. As the shapes of
    /// one body they make a concave one that can be dynamic. This takes about a second, on any thread.
    ///
    /// ```
    /// # use talus_physics::*;
    /// # let mut world = World::headless(WorldConfig::default())?;
    /// # let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// # let mesh = Mesh::new(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
    /// let mut body = Body::dynamic();
    /// for part in Geometry::convex_decomposition(&mesh, 16)? {
    ///     body = body.with(Shape::new(world.add_geometry(part)?));
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    pub fn convex_decomposition(mesh: &Mesh, max_parts: u32) -> Result<Vec<Self>> {
        check::within("max_parts", max_parts, 1..=64)?;
        mesh.check()?;
        let (vertices, triangles) = mesh.welded();
        // A flat mesh has no voxels to speak of.
        let whole = Self::convex_hull(vertices.iter().copied())?;
        if max_parts == 1 {
            return Ok(vec![whole]);
        }
        let points: Vec<_> = vertices.iter().map(|vertex| vertex.to_array().into()).collect();
        let parameters = VHACDParameters { max_convex_hulls: max_parts, ..VHACDParameters::default() };
        let clouds = VHACD::decompose(&parameters, &points, &triangles, true)
            .compute_primitive_intersections(&points, &triangles);
        let parts =
            clouds.iter().map(|cloud| Part::around(cloud.iter().map(|point| point.to_array().into()).collect()));
        let hulls = merged(parts.collect(), max_parts as usize).map(|part| Self::convex_hull(part.corners));
        // A part that is only a film has no volume to add.
        let hulls =
            hulls.filter(|hull| !matches!(hull, Err(Error::DegenerateHull { .. }))).collect::<Result<Vec<_>>>()?;
        Ok(if hulls.is_empty() { vec![whole] } else { hulls })
    }
}

struct Part {
    corners: Vec<Vec3>,
    volume: f32,
}

impl Part {
    fn around(points: Vec<Vec3>) -> Self {
        let (corners, triangles) =
            (points.len() > 3).then(|| hull::triangles_of(&points)).flatten().unwrap_or((points, Vec::new()));
        let volume_of = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| corners[index as usize] - corners[0]);
            a.dot(b.cross(c)).abs() / 6.0
        };
        Self { volume: triangles.iter().map(volume_of).sum(), corners }
    }

    fn with(&self, other: &Self) -> Self {
        Self::around([&self.corners[..], &other.corners].concat())
    }
}

/// V-HACD may split more than it was asked to. This joins the two parts that add least volume, until there are few enough.
fn merged(parts: Vec<Part>, most: usize) -> impl Iterator<Item = Part> {
    let mut numbers = 0..;
    let mut parts: Vec<_> = parts.into_iter().zip(numbers.by_ref()).collect();
    let mut costs = HashMap::<(u32, u32), f32>::new();
    while parts.len() > most {
        let mut best = (f32::INFINITY, 0, 1);
        for (i, j) in (0..parts.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let ((a, first), (b, second)) = (&parts[i], &parts[j]);
            let cost = *costs.entry((*first, *second)).or_insert_with(|| a.with(b).volume - a.volume - b.volume);
            best = if cost < best.0 { (cost, i, j) } else { best };
        }
        let (later, _) = parts.remove(best.2);
        parts[best.1] = (parts[best.1].0.with(&later), numbers.next().unwrap_or_default());
    }
    parts.into_iter().map(|(part, _)| part)
}
