// One invocation per triangle of a fabric that makes this pass. Keeps the triangle's point that is nearest to a shape
// outside that shape: see `particles/reactions`.
//
// Reads the triangle's plane, its corners' working state and the plane's body. Writes to the corners' sums of
// `particles/pushes`, and adds the reaction to the body's.
#import common/counts
#import particles/fabric/for_each_triangle
#import particles/pushes
#import particles/reactions

#texture read fabric_planes: FabricPlane

// The fraction of an overlap that a step takes out, beyond the approach.
const RECOVERY: f32 = 0.3;
// An overlap of up to this many radii is no load, so that a fabric which bears a body anyway can come to rest.
const SHALLOW: f32 = 0.3;

fn run_triangle(index: u32, triangle: FabricTriangle) {
    let found = fabric_planes_at(index);
    if !is_plane(found.plane) {
        return;
    }
    let point = triangle_point(triangle.corners, found.weights);
    var plane = moving_plane(found.plane, point.position);
    let depth = particle_radius() - plane.height;
    let approach = own.step * dot(plane.velocity - point.velocity, plane.normal);
    // A point that starts inside the shape leaves it at a fraction of the push-out speed.
    plane.height += max(depth - approach - clamp(RECOVERY * depth, 0.0, tick.push_speed * own.step), 0.0);
    let impulse = plane_correction(plane, point.velocity, vec3(0.0), 0.0) / point.response;
    react_on_body(found.plane.body, plane.load, point.position, impulse / own.step);
    // A fabric that already outweighs the body needs no more inertia.
    let overlap = overlap_pressing(depth - SHALLOW * particle_radius(), approach);
    let pressing = overlap * particle_share(plane.load) / own.spacing;
    let is_load = has(found.flags, FABRIC_PLANE_LOADS);
    for (var corner = 0u; corner < 3u; corner++) {
        let spacings = impulse * (point.corner_responses[corner] / own.spacing);
        push_particle(triangle.corners[corner], spacings);
        press_particle(triangle.corners[corner], select(0.0, pressing * found.weights[corner], is_load));
    }
}
