// A ray from the origin against a convex. A miss has the separation FAR, and a hit its distance.
#import geometry/gjk

const RAY_ROUNDS: u32 = 12u;
const MISS = Axis(vec3(0.0), FAR);

// Clips the ray by each face's plane.
fn ray_to_polytope(c: Convex, direction: vec3f) -> Axis {
    var entry = Axis(-direction, 0.0);
    var exit = FAR;
    for (var record = c.faces; record < c.edges; record++) {
        let normal = c.axes * hulls_at(record).vector;
        let depth = dot(normal, point_of(c, corners_of(c, hulls_at(record).data).x));
        let slope = dot(normal, direction);
        let crossing = depth / select(slope, 1e-12, abs(slope) < 1e-12);
        if slope > -1e-12 {
            exit = min(exit, crossing);
        } else if crossing > entry.separation {
            entry = Axis(normal, crossing);
        }
    }
    if entry.separation > exit {
        return MISS;
    }
    return entry;
}

// Newton's method on the distance to the surface, which is convex and so is never overshot.
fn ray_to_rounded(c: Convex, direction: vec3f) -> Axis {
    // A sharp core has no normal on its surface, so the ray stops just short of that.
    let standoff = select(0.0, 1e-4 * length(local_point(c, c.vertices)), c.radius == 0.0);
    var shifted = c;
    var travelled = 0.0;
    var result = MISS;
    var round = 0u;
    loop {
        shifted.position = c.position - travelled * direction;
        let axis = core_axis(shifted, dot_core(), FAR);
        let gap = axis.separation - c.radius - standoff;
        let closing = -dot(axis.normal, direction);
        round++;
        let has_arrived = gap <= 1e-4 * c.radius + standoff + 2e-7 * travelled || (round == RAY_ROUNDS && closing > 0.0);
        if has_arrived {
            result = Axis(select(axis.normal, -direction, round == 1u && gap < 0.0), travelled);
        }
        travelled += gap / max(closing, 1e-6);
        if has_arrived || closing <= 0.0 {
            break;
        }
    }
    return result;
}
