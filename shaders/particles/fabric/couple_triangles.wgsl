// One invocation per triangle of a fabric, once its plane has been found. Couples the triangle to the plane's body: see
// `particles/coupling`.
//
// Reads the triangle's plane and its corners' notes. Writes the body's coupling load and votes, or its wake request.
#import particles/coupling
#import particles/fabric/for_each_triangle
#import particles/state

#texture read fabric_planes: FabricPlane

// A corner's mass is split among at least about this many triangles that touch the same shape.
const TYPICAL_SPLITS: f32 = 2.0;

fn run_triangle(index: u32, triangle: FabricTriangle) {
    let found = fabric_planes_at(index);
    if found.plane.body == NONE {
        return;
    }
    var point = vec3(0.0);
    var response = 0.0;
    var is_resting = true;
    for (var i = 0u; i < 3u; i++) {
        let ledger = notes_ledger(triangle.corners[i]);
        point += found.weights[i] * notes_start_position(triangle.corners[i]);
        response += found.weights[i] * found.weights[i] / ledger.mass;
        is_resting &= ledger.is_resting == 1u;
    }
    // A load that counted more than presses on the body would let a small ball through.
    let mass = select(0.0, 1.0 / (TYPICAL_SPLITS * response), has(found.flags, FABRIC_PLANE_TOUCHES));
    couple_to_body(found.plane.body, point, mass, is_resting);
}
