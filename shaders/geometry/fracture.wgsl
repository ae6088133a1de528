// A breakable body's records in `geometry_pool`: its own list, and the pattern that it shares with others. Points are
// in the fracture's frame, which is the whole's.
//
//   record                  vector                                          data
//   list, header            strength, bending strength, density             the pattern's first record
//                           the mass of debris, one if held                 the whole's slot
//   list, each piece        the anchor's area                               the body's slot
//                           the anchor's centre                             the shape's slot
//   list, end                                                               the slot of the outline's shape
//   pattern, header         size, iterations, zero if planar                the number of pieces
//   pattern, each piece     centre                                          where its bonds start
//                           moments of inertia                              volume
//                           products of inertia (yz, zx, xy)                the number of bonds
//                           the site's lower corner                         reach
//                           the site's upper corner                         the number of faces
//                           the middle of the hull's box
//   pattern, each bond      the normal times the area                       the other piece's number
//                           centre
//   pattern, each face      the normal times the area                       the area times its distance
#import geometry/convex
#import types/fracture

// The bit of `Piece::cuts` for a piece's anchor.
const ANCHOR: u32 = MAX_BONDS;
// Of two sites that hold a point, the piece with the nearer centre gets it. That distance counts for this much.
const CENTER_WEIGHT: f32 = 1e-3;

struct Breakable {
    list: u32,
    pattern: u32,
    whole: u32,
    piece_count: u32,
    // In Pa. A bending strength of zero stands for none.
    strength: f32,
    bending_strength: f32,
    density: f32,
    // The heaviest fragment that expires, in kg.
    debris_mass: f32,
    // Whether the whole is static or kinematic.
    is_held: bool,
    // An upper bound on the distance between any two points.
    size: f32,
    // The most iterations that the solves of one dispatch may take together.
    iterations: u32,
    // One on each axis that the pieces can move along.
    axes: vec3f,
}

// The bonds of one piece.
struct Bonds {
    first: u32,
    count: u32,
}

fn breakable_at(list: u32) -> Breakable {
    let material = geometry_pool_at(list);
    let own = geometry_pool_at(list + 1u);
    let header = geometry_pool_at(material.data);
    return Breakable(
        list,
        material.data,
        own.data,
        header.data,
        material.vector.x,
        material.vector.y,
        material.vector.z,
        own.vector.x,
        own.vector.y == 1.0,
        header.vector.x,
        u32(header.vector.y),
        vec3(1.0, 1.0, header.vector.z),
    );
}

fn list_record(breakable: Breakable, number: u32, index: u32) -> PoolRecord {
    return geometry_pool_at(breakable.list + BREAKABLE_HEADER_RECORDS + BREAKABLE_PIECE_RECORDS * number + index);
}

fn piece_record(breakable: Breakable, number: u32, index: u32) -> PoolRecord {
    return geometry_pool_at(breakable.pattern + PATTERN_HEADER_RECORDS + RECORDS_PER_PIECE * number + index);
}

fn slot_of_piece(breakable: Breakable, number: u32) -> u32 {
    return list_record(breakable, number, 0u).data;
}

// A number of NONE gives the shape of the whole's outline, whose record follows those of the pieces.
fn shape_of_piece(breakable: Breakable, number: u32) -> u32 {
    return list_record(breakable, min(number, breakable.piece_count), u32(number != NONE)).data;
}

fn anchor_area(breakable: Breakable, number: u32) -> f32 {
    return list_record(breakable, number, 0u).vector.x;
}

fn anchor_center(breakable: Breakable, number: u32) -> vec3f {
    return list_record(breakable, number, 1u).vector;
}

fn piece_center(breakable: Breakable, number: u32) -> vec3f {
    return piece_record(breakable, number, 0u).vector;
}

// The origin of a piece's own frame, or with a number of NONE that of the whole's.
fn origin_of_frame(breakable: Breakable, number: u32) -> vec3f {
    return select(piece_center(breakable, select(number, 0u, number == NONE)), vec3(0.0), number == NONE);
}

fn piece_mass(breakable: Breakable, number: u32) -> f32 {
    return breakable.density * bitcast<f32>(piece_record(breakable, number, 1u).data);
}

fn piece_inertia(breakable: Breakable, number: u32) -> mat3x3f {
    let d = breakable.density * piece_record(breakable, number, 1u).vector;
    let m = breakable.density * piece_record(breakable, number, 2u).vector;
    return mat3x3(vec3(d.x, m.z, m.y), vec3(m.z, d.y, m.x), vec3(m.y, m.x, d.z));
}

// The distance from a piece's centre to its furthest point.
fn piece_reach(breakable: Breakable, number: u32) -> f32 {
    return bitcast<f32>(piece_record(breakable, number, 3u).data);
}

fn bonds_of(breakable: Breakable, number: u32) -> Bonds {
    let first = breakable.pattern + piece_record(breakable, number, 0u).data;
    return Bonds(first, piece_record(breakable, number, 2u).data);
}

// The record with a bond's area and its other piece.
fn bond_at(bonds: Bonds, index: u32) -> PoolRecord {
    return geometry_pool_at(bonds.first + 2u * index);
}

fn bond_center(bonds: Bonds, index: u32) -> vec3f {
    return geometry_pool_at(bonds.first + 2u * index + 1u).vector;
}

fn face_count(breakable: Breakable, number: u32) -> u32 {
    return piece_record(breakable, number, 4u).data;
}

// The outward normal of one of a piece's faces, times its area.
fn face_area(bonds: Bonds, index: u32) -> vec3f {
    return geometry_pool_at(bonds.first + 2u * bonds.count + index).vector;
}

// The face's area, times the distance of its plane from the piece's centre.
fn face_moment(bonds: Bonds, index: u32) -> f32 {
    return bitcast<f32>(geometry_pool_at(bonds.first + 2u * bonds.count + index).data);
}

fn is_cut(cuts: vec4u, bond: u32) -> bool {
    return has(cuts[bond / 32u], 1u << (bond % 32u));
}

fn with_cut(cuts: vec4u, bond: u32) -> vec4u {
    return cuts | select(vec4(0u), vec4(1u << (bond % 32u)), component_mask(bond / 32u));
}

// A point belongs to the piece for which this is least.
fn distance_from_site(breakable: Breakable, number: u32, point: vec3f) -> f32 {
    let lower = piece_record(breakable, number, 3u).vector;
    let upper = piece_record(breakable, number, 4u).vector;
    return distance(point, clamp(point, lower, upper)) + CENTER_WEIGHT * distance(point, 0.5 * (lower + upper));
}

// The number of the piece that a point of the outline belongs to.
fn piece_at_point(breakable: Breakable, point: vec3f) -> u32 {
    var nearest = 0u;
    var least = FAR;
    for (var number = 0u; number < breakable.piece_count; number++) {
        let score = distance_from_site(breakable, number, point);
        nearest = select(nearest, number, score < least);
        least = min(least, score);
    }
    return nearest;
}

// The number of the piece that a shape is of, or NONE for any other shape.
fn piece_of_shape(flags: u32) -> u32 {
    return select(NONE, flags >> SHAPE_PIECE_SHIFT, has(flags, SHAPE_PIECE));
}

// Puts the shape of a piece on the piece's carrier. Until the pieces are mounted their shapes stay on the pieces' own
// slots, where they have no proxies, and from then on the outline is gone.
// `src/persist/state/actors.rs` does the same.
fn mounted(shape: Shape, piece: Piece) -> Shape {
    var result = shape;
    if !has(piece.flags, PIECE_MOUNTED) || shape.kind == SHAPE_NONE {
        return result;
    }
    if piece.number == NONE {
        result.kind = SHAPE_NONE;
        return result;
    }
    let breakable = breakable_at(piece.list);
    result.body = piece.carrier;
    result.position = piece_record(breakable, piece.number, 5u).vector + piece.position;
    result.inner_center = piece.position;
    // The list of ignored bodies is the whole's.
    result.ignored = select(0u, shape.ignored, piece.carrier == breakable.whole);
    return result;
}
