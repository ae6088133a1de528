//! What the GPU needs of a fracture beyond its pieces' hulls, and its records in the geometry pool.
//!
//! `shaders/geometry/fracture.wgsl` reads the records, and has a table of them. Snapshots and recordings hold a
//! pattern, so the names of its fields are part of the file formats.

use glam::{DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::check_piece_count;
use super::polyhedron::Polyhedron;
use crate::base::check;
use crate::base::error::Result;
use crate::schema::{GROUP_SIZE, MAX_BONDS, PATTERN_HEADER_RECORDS, PoolRecord, RECORDS_PER_PIECE};
use crate::shape::{CookedShape, Mass};

/// The loop iterations that one invocation may spend on the solves of a dispatch. Lavapipe ends an invocation's loops
/// after 65,535 in all, and the rest of such a kernel takes up to 25,000.
const LOOP_BUDGET: usize = 36_000;
/// The loop iterations of a solve's own iteration that do not depend on the pieces.
const FIXED_LOOPS: usize = 40;
/// A face is anchored if it lies this close to the furthest plane, as a fraction of the fracture's size.
const ANCHOR_TOLERANCE: f32 = 1e-3;
/// A piece that reaches that plane with no face is held by this fraction of its surface.
const CORNER_ANCHOR: f32 = 0.1;

/// Where two pieces hold on to each other.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bond {
    pub pieces: [u32; 2],
    pub area: f32,
    pub center: Vec3,
    /// The unit normal from the first piece to the second.
    pub normal: Vec3,
}

impl Bond {
    /// The same bond with `piece` first, if it is one of that piece's.
    pub fn seen_from(self, piece: u32) -> Option<Self> {
        match self.pieces {
            [first, _] if first == piece => Some(self),
            [first, second] if second == piece => Some(Self { pieces: [second, first], normal: -self.normal, ..self }),
            _ => None,
        }
    }
}

/// Where a piece holds on to the ground. An area of zero stands for no anchor.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Anchor {
    pub area: f32,
    pub center: Vec3,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct PatternFace {
    /// The outward normal, times the area.
    area: Vec3,
    center: Vec3,
}

/// A piece at a density of 1. Its points are in the fracture's frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PatternPiece {
    pub center: Vec3,
    pub volume: f32,
    pub inertia: Mat3,
    /// The middle of its hull's box, in its own frame.
    pub box_center: Vec3,
    /// The corners of a box. A point belongs to the piece whose site is nearest.
    site: [Vec3; 2],
    vertices: Vec<Vec3>,
    faces: Vec<PatternFace>,
}

impl PatternPiece {
    pub(super) fn new(solid: &Polyhedron, cooked: &CookedShape, center: Vec3, mass: Mass, site: [Vec3; 2]) -> Self {
        let faces = solid.faces.iter().map(|face| {
            let (area, center) = face.area_and_center();
            PatternFace { area: (face.normal * area).as_vec3(), center: center.as_vec3() }
        });
        Self {
            center,
            volume: mass.mass as f32,
            inertia: mass.inertia.as_mat3(),
            box_center: cooked.center,
            site,
            vertices: solid.vertices().iter().map(|point| point.as_vec3()).collect(),
            faces: faces.collect(),
        }
    }

    pub fn mass(&self, density: f32) -> Mass {
        Mass { mass: self.volume.into(), center: DVec3::ZERO, inertia: self.inertia.as_dmat3() }.scaled(density.into())
    }

    fn reach(&self, point: Vec3, axes: Vec3) -> f32 {
        self.vertices.iter().map(|&vertex| ((vertex - point) * axes).length()).fold(0.0, f32::max)
    }

    fn height(&self, direction: Vec3) -> f32 {
        self.vertices.iter().map(|vertex| vertex.dot(direction)).fold(f32::MIN, f32::max)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    pub pieces: Vec<PatternPiece>,
    pub bonds: Vec<Bond>,
    /// Whether a whole body collides as its outline, and not as its pieces.
    pub fills_outline: bool,
    pub is_planar: bool,
}

impl Pattern {
    /// Refuses what the GPU could not work on. A pattern may come from a damaged file.
    pub fn check(&self) -> Result<()> {
        check_piece_count(self.pieces.len())?;
        for piece in &self.pieces {
            check::local("a piece's centre", piece.center)?;
            check::within("a piece's volume", piece.volume, 1e-18..=1e18)?;
            check::within("the number of a piece's faces", piece.faces.len(), 4..=u16::MAX as usize)?;
            check::within(
                "the determinant of a piece's inertia",
                piece.inertia.as_dmat3().determinant(),
                1e-90..=1e90,
            )?;
        }
        for bond in &self.bonds {
            check::slot("a bond's second piece", bond.pieces[1], self.pieces.len() as u32)?;
            check::slot("a bond's first piece", bond.pieces[0], bond.pieces[1])?;
            check::within("a bond's area", bond.area, f32::MIN_POSITIVE..=1e18)?;
        }
        let most_bonds = self.bonds_by_piece().iter().map(Vec::len).max().unwrap_or_default();
        check::within("the number of pieces that one piece touches", most_bonds, 0..=MAX_BONDS as usize)?;
        Ok(())
    }

    fn bonds_by_piece(&self) -> Vec<Vec<Bond>> {
        let mut lists = vec![Vec::new(); self.pieces.len()];
        for bond in &self.bonds {
            for piece in bond.pieces {
                lists[piece as usize].extend(bond.seen_from(piece));
            }
        }
        lists
    }

    /// One on each axis that the pieces can move along.
    fn axes(&self) -> Vec3 {
        Vec3::ONE.with_z(if self.is_planar { 0.0 } else { 1.0 })
    }

    /// An upper bound on the distance between any two of its points.
    pub fn size(&self) -> f32 {
        2.0 * self.pieces.iter().map(|piece| piece.reach(self.pieces[0].center, self.axes())).fold(0.0, f32::max)
    }

    /// Whether bonds lead from any piece to any other.
    pub fn is_connected(&self) -> bool {
        let bonds = self.bonds_by_piece();
        let mut is_reached = vec![false; self.pieces.len()];
        let mut unvisited = vec![0];
        while let Some(piece) = unvisited.pop() {
            if !std::mem::replace(&mut is_reached[piece], true) {
                unvisited.extend(bonds[piece].iter().map(|bond| bond.pieces[1] as usize));
            }
        }
        !is_reached.contains(&false)
    }

    /// The centre of mass of all the pieces.
    pub fn center(&self) -> Vec3 {
        let moment: Vec3 = self.pieces.iter().map(|piece| piece.volume * piece.center).sum();
        moment / self.pieces.iter().map(|piece| piece.volume).sum::<f32>()
    }

    /// An area over which a load can be spread to bound the stress in every bond of a whole body. A bond shares its
    /// load with each path of two bonds round it, as resistors in parallel do.
    pub fn least_area(&self) -> f32 {
        let bonds = self.bonds_by_piece();
        let shared_area = |bond: &Bond| {
            let mut area = bond.area;
            for first in &bonds[bond.pieces[0] as usize] {
                let second = bonds[bond.pieces[1] as usize].iter().find(|second| second.pieces[1] == first.pieces[1]);
                area += second.map_or(0.0, |second| 1.0 / (1.0 / first.area + 1.0 / second.area));
            }
            area
        };
        self.bonds.iter().map(shared_area).fold(f32::INFINITY, f32::min)
    }

    /// Anchors the pieces that reach furthest along each of some unit directions.
    pub fn anchors(&self, directions: &[Vec3]) -> Vec<Anchor> {
        let tolerance = ANCHOR_TOLERANCE * self.size();
        let mut anchors = vec![Anchor::default(); self.pieces.len()];
        for &direction in directions {
            let plane = self.pieces.iter().map(|piece| piece.height(direction)).fold(f32::MIN, f32::max) - tolerance;
            let lies_in_plane = |face: &&PatternFace| face.center.dot(direction) >= plane;
            let has_faces = self.pieces.iter().any(|piece| piece.faces.iter().any(|face| lies_in_plane(&face)));
            for (piece, anchor) in self.pieces.iter().zip(&mut anchors) {
                let mut add = |area: f32, center: Vec3| {
                    anchor.area += area;
                    anchor.center = anchor.center.lerp(center, area / anchor.area.max(f32::MIN_POSITIVE));
                };
                for face in piece.faces.iter().filter(lies_in_plane) {
                    add(face.area.dot(direction).max(0.0), face.center);
                }
                if !has_faces && piece.height(direction) >= plane {
                    add(CORNER_ANCHOR * piece.faces.iter().map(|face| face.area.length()).sum::<f32>(), piece.center);
                }
            }
        }
        anchors
    }

    pub fn records(&self) -> Vec<PoolRecord> {
        let record = |vector: Vec3, data: u32| PoolRecord { vector, data };
        let bonds = self.bonds_by_piece();
        let most_bonds = bonds.iter().map(Vec::len).max().unwrap_or_default();
        let loops = self.pieces.len().div_ceil(GROUP_SIZE as usize) * (most_bonds + 4) + FIXED_LOOPS;
        let iterations = (LOOP_BUDGET / loops) as f32;
        let mut records = vec![record(Vec3::new(self.size(), iterations, self.axes().z), self.pieces.len() as u32)];
        let first_list = PATTERN_HEADER_RECORDS + RECORDS_PER_PIECE * self.pieces.len() as u32;
        let mut lists = Vec::new();
        for (piece, bonds) in self.pieces.iter().zip(bonds) {
            let Mat3 { x_axis, y_axis, z_axis } = piece.inertia;
            records.extend::<[_; RECORDS_PER_PIECE as usize]>([
                record(piece.center, first_list + lists.len() as u32),
                record(Vec3::new(x_axis.x, y_axis.y, z_axis.z), piece.volume.to_bits()),
                record(Vec3::new(y_axis.z, z_axis.x, x_axis.y), bonds.len() as u32),
                record(piece.site[0], piece.reach(piece.center, self.axes()).to_bits()),
                record(piece.site[1], piece.faces.len() as u32),
                record(piece.box_center, 0),
            ]);
            for bond in bonds {
                lists.extend([record(bond.normal * bond.area, bond.pieces[1]), record(bond.center, 0)]);
            }
            for face in &piece.faces {
                lists.push(record(face.area, face.area.dot(face.center - piece.center).to_bits()));
            }
        }
        records.extend(lists);
        records
    }
}
