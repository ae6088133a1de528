//! The key `fracture` of a body.

use glam::{Quat, Vec3};

use super::node::Node;
use super::shapes::{Geometries, ShapeSpec};
use crate::base::error::Result;
use crate::base::plane::Plane;
use crate::model::Breakable;
use crate::shape::{Fracture, Mesh, PlacedGeometry, Voronoi};

/// Shapes that are taken as the pieces are bonded across this gap, in metres, unless the scene gives another.
const DEFAULT_GAP: f32 = 0.002;

/// Reads the key of a body that has these shapes. Returns the one shape that takes their place, how many pieces that
/// has, and how it breaks.
pub fn read(
    node: &Node<'_>,
    shapes: &[ShapeSpec],
    geometries: &mut Geometries<'_>,
) -> Result<(ShapeSpec, usize, Breakable)> {
    let map = node.map(&["pieces", "seed", "focus", "gap", "strength", "bending_strength", "anchors", "debris"])?;
    let mut breakable = Breakable::new(map.require("strength")?.float()?);
    breakable = map.apply("bending_strength", breakable, Node::float, Breakable::bending_strength)?;
    if let Some(directions) = map.read("anchors", |node| node.list(Node::vector))? {
        breakable = breakable.anchors(directions);
    }
    if let Some([max_mass, lifetime]) = map.read("debris", |node| node.numbers(["max_mass", "lifetime"]))? {
        breakable = breakable.debris(max_mass, lifetime);
    }
    node.location.annotate(breakable.check())?;

    let mut cells = map.read("pieces", Node::integer32)?.map(Voronoi::new);
    for key in if cells.is_some() { &["gap"][..] } else { &["seed", "focus"] } {
        if let Some(idle) = map.get(key) {
            return Err(idle.error("`seed` and `focus` go with `pieces`, and `gap` goes without"));
        }
    }
    if let Some(seed) = map.read("seed", Node::integer)? {
        cells = cells.map(|cells| cells.seed(seed));
    }
    if let Some(focus) = map.read("focus", |node| node.map(&["position", "radius"]))? {
        let (point, radius) = (focus.require("position")?.vector()?, focus.require("radius")?.float()?);
        cells = cells.map(|cells| cells.focus(point, radius));
    }
    let gap = map.read("gap", Node::float)?.unwrap_or(DEFAULT_GAP);

    if shapes.iter().any(|shape| shape.material() != shapes[0].material()) {
        return Err(node.error("the shapes of a breakable body have to be alike but for their geometry and place"));
    }
    let solids: Vec<_> = shapes.iter().flat_map(|shape| shape.solids(geometries)).collect();
    let places: Vec<_> = shapes.iter().map(ShapeSpec::placement).collect();
    let description = format!("fracture {cells:?} {gap:?} {places:?} {:?}", shapes[0].material().scale);
    let plane = Plane { is_on: node.location.is_planar };
    let build = || match (cells, mesh_among(&solids, shapes[0].material().scale)) {
        (Some(cells), Some(mesh)) => Fracture::voronoi_of_mesh(&mesh, &cells),
        (Some(cells), None) => Fracture::voronoi_in(plane, &solids, &cells),
        (None, _) => Fracture::of_parts_in(plane, &solids, gap),
    };
    let (index, pieces) = geometries.fracture(description, &node.location, build)?;
    Ok((shapes[0].as_outline(index), pieces, breakable))
}

/// The triangles of the only solid in its body's frame, if that is a mesh.
fn mesh_among(solids: &[PlacedGeometry], scale: Vec3) -> Option<Mesh> {
    let [(geometry, position, rotation)] = solids else { return None };
    let concave = geometry.cook().ok()?.concave?;
    let place = |corner: Vec3| *position + Quat::normalize(*rotation) * (corner * scale);
    let corners: Vec<Vec3> = concave.triangles().flat_map(|(_, corners)| corners.map(place)).collect();
    let triangles = (0..corners.len() as u32 / 3).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]);
    Some(Mesh::new(corners, triangles))
}
