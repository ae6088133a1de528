//! Fractures: the convex pieces that a breakable body is made of, and the bonds between them.

mod bonds;
mod pattern;
mod polyhedron;
mod region;
mod voronoi;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
pub use pattern::{Anchor, Pattern};
use polyhedron::Polyhedron;
use region::{ClosedMesh, Region};
pub use voronoi::Voronoi;

use super::{Geometry, Mesh};
use crate::base::check;
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::schema::MAX_FRACTURE_PIECES;

/// Pieces that fill this much of their convex hull collide as that hull until they first break.
const CONVEX_FILL: f64 = 0.995;
/// Cells of a Voronoi fracture are bonded across this fraction of the whole's size, which covers rounding.
const CELL_GAP: f64 = 2e-5;

/// Convex pieces and the bonds between them, for [`World::add_fracture`](crate::World::add_fracture). It needs no
/// world, so you can build it on any thread, and it is cheap to clone.
///
/// ```
/// # use talus_physics::*;
/// let fracture = Fracture::voronoi(&Geometry::cuboid([1.0; 3]), &Voronoi::new(30).seed(7))?;
/// let volume: f32 = fracture.pieces().iter().map(Piece::volume).sum();
/// assert!(fracture.pieces().len() == 30 && (volume - 1.0).abs() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[doc(alias = "destruction", alias = "shatter")]
pub struct Fracture {
    /// The convex solid round all the pieces.
    pub(crate) outline: Geometry,
    pieces: Arc<[Piece]>,
    pub(crate) pattern: Arc<Pattern>,
}

/// One convex piece of a [`Fracture`]. Its own frame has the fracture's axes, and its origin at its centre of mass.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Piece {
    geometry: Geometry,
    center: Vec3,
    volume: f32,
    outer_faces: Mesh,
    inner_faces: Mesh,
}

impl Piece {
    /// Its convex hull, in its own frame.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Its centre of mass, in the fracture's frame.
    pub fn center(&self) -> Vec3 {
        self.center
    }

    /// Its share of the whole's volume, in m³. In a planar world this is an area.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// The faces that can be seen while the body is whole, in the piece's own frame. No two faces share a vertex.
    pub fn outer_faces(&self) -> &Mesh {
        &self.outer_faces
    }

    /// The faces that other pieces cover, and that a break lays bare. They are given as the outer ones are.
    pub fn inner_faces(&self) -> &Mesh {
        &self.inner_faces
    }
}

/// A convex geometry with its position and rotation in a fracture's frame.
pub type PlacedGeometry = (Geometry, Vec3, Quat);

/// What the pieces of a new fracture have been cut from.
struct Source {
    plane: Plane,
    /// The volume that the pieces have to weigh in all, if that is not their own.
    volume: Option<f64>,
    /// The solid to collide as while the body is whole, and the seeds of its cells.
    convex: Option<(Geometry, Vec<DVec3>)>,
    gap: f64,
}

impl Fracture {
    /// The most pieces in one fracture.
    pub const MAX_PIECES: u32 = MAX_FRACTURE_PIECES;

    /// Cuts a convex geometry into the cells of a Voronoi diagram. A curved one gives faceted pieces, of its true mass.
    ///
    /// # Errors
    /// If the geometry is a mesh or a height field, or a size or a setting is out of range.
    pub fn voronoi(geometry: &Geometry, cells: &Voronoi) -> Result<Self> {
        Self::voronoi_in(Plane::default(), &[(geometry.clone(), Vec3::ZERO, Quat::IDENTITY)], cells)
    }

    /// Cuts a closed mesh into the cells of a Voronoi diagram. Each piece is the convex hull of what its cell holds, so
    /// more pieces follow a hollow more closely. The mass is that of the mesh.
    ///
    /// # Errors
    /// If the mesh is not closed or has more than 200,000 triangles, or a setting is out of range.
    pub fn voronoi_of_mesh(mesh: &Mesh, cells: &Voronoi) -> Result<Self> {
        cells.check()?;
        let mesh = ClosedMesh::new(mesh)?;
        let volume = Some(mesh.volume());
        let gap = CELL_GAP * mesh.bounds().size();
        let (hulls, _) = cells.cut(&[Region::Mesh(mesh)], Plane::default())?;
        Self::of_hulls(hulls, Source { plane: Plane::default(), volume, convex: None, gap })
    }

    /// Takes your own convex parts as the pieces, each with its position and rotation. Two are bonded where they
    /// overlap, or face each other across no more than `gap`. Parts that no bonds connect come apart in the first tick.
    ///
    /// # Errors
    /// If a part is not convex, there are none or too many, or one touches more than 127 others.
    pub fn of_parts(parts: impl IntoIterator<Item = (Geometry, Vec3, Quat)>, gap: f32) -> Result<Self> {
        Self::of_parts_in(
            Plane::default(),
            &parts.into_iter().take(MAX_FRACTURE_PIECES as usize + 1).collect::<Vec<_>>(),
            gap,
        )
    }

    /// Its pieces, in the order of [`BodyRef::pieces`](crate::BodyRef::pieces).
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Each bond, as the indices of its two pieces and its area in m².
    pub fn bonds(&self) -> impl Iterator<Item = ([u32; 2], f32)> {
        self.pattern.bonds.iter().map(|bond| (bond.pieces, bond.area))
    }

    pub(crate) fn voronoi_in(plane: Plane, solids: &[PlacedGeometry], cells: &Voronoi) -> Result<Self> {
        cells.check()?;
        let mut regions = Vec::new();
        let mut volume = 0.0;
        for solid in solids {
            regions.push(Region::Convex(Polyhedron::of_solid(solid, plane)?));
            volume += solid.0.cook_in(plane)?.mass.mass;
        }
        let gap = CELL_GAP * regions.iter().map(|region| region.bounds().size()).fold(0.0, f64::max);
        let (hulls, seeds) = cells.cut(&regions, plane)?;
        let convex = match solids {
            [(geometry, Vec3::ZERO, rotation)] if *rotation == Quat::IDENTITY => Some((geometry.clone(), seeds)),
            _ => None,
        };
        Self::of_hulls(hulls, Source { plane, volume: Some(volume), convex, gap })
    }

    pub(crate) fn of_parts_in(plane: Plane, parts: &[PlacedGeometry], gap: f32) -> Result<Self> {
        check_piece_count(parts.len())?;
        check::within("gap", gap, 0.0..=*check::SIZES.end())?;
        let solids = parts.iter().map(|part| Polyhedron::of_solid(part, plane)).collect::<Result<Vec<_>>>()?;
        let size = solids.iter().map(|solid| solid.bounds().size()).fold(0.0, f64::max);
        let source = Source { plane, volume: None, convex: None, gap: f64::from(gap) + CELL_GAP * size };
        Self::of_hulls(solids.iter().map(Polyhedron::vertices).collect(), source)
    }

    /// Makes a piece of the convex hull of each list of points, and finds the bonds.
    fn of_hulls(hulls: Vec<Vec<DVec3>>, Source { plane, volume, convex, gap }: Source) -> Result<Self> {
        let mut placed = Vec::new();
        for points in &hulls {
            let rough_center = points.iter().sum::<DVec3>() / points.len() as f64;
            let hull = polyhedron::hull_of(points.iter().map(|&point| point - rough_center), plane)?;
            let center = hull.cook_in(plane)?.mass.center.as_vec3();
            placed.push((hull.translated(-center), rough_center.as_vec3() + center, Quat::IDENTITY));
        }
        let cooked = placed.iter().map(|(hull, ..)| hull.cook_in(plane)).collect::<Result<Vec<_>>>()?;
        let solids = placed.iter().map(|piece| Polyhedron::of_solid(piece, plane)).collect::<Result<Vec<_>>>()?;
        let own_volume: f64 = cooked.iter().map(|cooked| cooked.mass.mass).sum();
        let (outline, seeds) = match convex {
            Some((outline, seeds)) => (outline, Some(seeds)),
            None => (polyhedron::hull_of(hulls.into_iter().flatten(), plane)?, None),
        };
        let outline_volume = outline.cook_in(plane)?.mass.mass;
        let touches = bonds::touches(&solids, gap);
        let fill = volume.map_or(1.0, |volume| volume / own_volume);
        let mut pieces = Vec::new();
        let mut patterns = Vec::new();
        for (index, (geometry, center, _)) in placed.into_iter().enumerate() {
            let mass = cooked[index].mass.scaled(fill);
            let site = match &seeds {
                Some(seeds) => [seeds[index].as_vec3(); 2],
                None => solids[index].bounds().corners(),
            };
            patterns.push(pattern::PatternPiece::new(&solids[index], &cooked[index], center, mass, site));
            let [outer_faces, inner_faces] = bonds::outer_and_inner_faces(index, &solids[index], center, &touches);
            pieces.push(Piece { geometry, center, volume: mass.mass as f32, outer_faces, inner_faces });
        }
        // Parts that overlap may have the volume of their hull without filling it.
        let fills_outline = (CONVEX_FILL..=1.0 / CONVEX_FILL).contains(&(own_volume / outline_volume));
        let pattern = Pattern {
            pieces: patterns,
            bonds: bonds::without_slivers(touches, &solids),
            fills_outline: seeds.is_some() || fills_outline,
            is_planar: plane.is_on,
        };
        pattern.check()?;
        Ok(Self { outline, pieces: pieces.into(), pattern: Arc::new(pattern) })
    }
}

fn check_piece_count(count: usize) -> Result<()> {
    check::within("the number of pieces", count, 1..=MAX_FRACTURE_PIECES as usize)?;
    Ok(())
}
