// Tells a ghost contact at the seam between flush convex shapes from a real one, without knowing the neighbour.
//
// The "obstacle" is the static or kinematic shape, and the "mover" is the dynamic one. A contact is a ghost if some
// other plane separates the two for the whole tick, to within an allowance. The planes that are tried are those of a
// swept separating axis test: the faces of both shapes, and the planes that hold one of their edges and the mover's
// path. If the edge is a real one after all, the mover sinks by the allowance at most, and then gets its contact.
#import common/landing
#import geometry/graze
#import contact/local_pair

// A face is a ramp if the mover closes on it at less than this fraction of the speed at which it closes on the contact.
const RAMP_CLOSING: f32 = 0.8;
// A plane that the mover does not close on counts as closing by this many slops in a tick, so its duration is finite.
const MIN_PLANE_CLOSING: f32 = 1e-3;
// No cosine reaches this.
const ANY_COSINE: f32 = 2.0;

// A mover as it meets an obstacle.
struct Encounter {
    // The contact's normal, from the obstacle to the mover.
    normal: vec3f,
    // How far the mover goes past the obstacle in this tick.
    travel: vec3f,
    // How far the rotation of both can carry any of their points in this tick.
    swing: f32,
    // The mover's inner radius.
    inner_radius: f32,
}

// A plane between the two shapes, facing the mover.
struct SeparatingPlane {
    normal: vec3f,
    // The ticks from the meeting until the mover is sunk past the plane by the allowance. It is negative if the mover
    // is that deep already.
    duration: f32,
    is_obstacle_face: bool,
}

fn separating_plane(encounter: Encounter, normal: vec3f, clearance: f32, is_obstacle_face: bool) -> SeparatingPlane {
    let closing = max(encounter.swing - dot(encounter.travel, normal), MIN_PLANE_CLOSING * tick.slop);
    return SeparatingPlane(normal, clearance / closing, is_obstacle_face);
}

fn longer_lasting(a: SeparatingPlane, b: SeparatingPlane) -> SeparatingPlane {
    if b.duration > a.duration {
        return b;
    }
    return a;
}

// Returns the plane of `owner` that lasts longest. `side` is +1 if the owner is the obstacle, and -1 if it is the
// mover. A plane is tried only if the cosine between its normal and the contact's is under `max_cosine`.
fn best_plane_of(owner: Convex, other: Convex, side: f32, encounter: Encounter, max_cosine: f32) -> SeparatingPlane {
    let toward_other = side * encounter.normal;
    let nearest = support(other, -toward_other);
    let radii = owner.radius + other.radius;
    let is_coming = is_closing(encounter.normal, encounter.travel);
    var best = SeparatingPlane(encounter.normal, -1.0, false);

    // The records of the faces come first, then two for each edge. One more iteration stands for the nearest corner.
    var record = owner.faces;
    while record <= owner.corners {
        let is_face = record < owner.edges;
        var normal: vec3f;
        var on_plane: vec3f;
        // A plane through an edge counts only if the owner lies wholly behind it.
        var is_supporting = true;
        var allowance = path_allowance(encounter.inner_radius);
        if is_face {
            let face = geometry_pool_at(record);
            normal = owner.axes * face.vector;
            on_plane = point_of(owner, corners_of(owner, face.data).x);
            allowance = face_allowance(encounter.inner_radius);
        } else if record < owner.corners {
            let along = geometry_pool_at(record);
            let arc = geometry_pool_at(record + 1u);
            normal = across_path(owner.axes * along.vector, encounter.travel, toward_other);
            on_plane = point_of(owner, unpack_edge(owner, along.data).tail);
            is_supporting = dot(normal * owner.axes, arc.vector) >= half_arc_cosine(arc);
        } else {
            normal = across_path(direction_or(encounter.travel, toward_other), encounter.travel, toward_other);
            on_plane = support(owner, normal);
        }
        record += select(2u, 1u, is_face);

        // The other shape's nearest point alone rules out most planes, which saves measuring their true gaps.
        let may_separate = dot(nearest - on_plane, normal) - radii > -allowance;
        let cosine = dot(normal, toward_other);
        let is_candidate = is_face || (is_supporting && is_coming && cosine < NEARLY_OF_THE_FACE);
        if may_separate && is_candidate && cosine < max_cosine {
            let clearance = gap_along(owner, other, normal) + allowance;
            best = longer_lasting(best, separating_plane(encounter, side * normal, clearance, is_face && side > 0.0));
        }
    }
    return best;
}

struct SeamResult {
    // The contact that is to be made, unless it is a ghost.
    approach: Approach,
    is_ghost: bool,
    // Whether the pair has to be tested again in the next tick, whatever its slack would be.
    needs_retest: bool,
}

fn real_contact(approach: Approach) -> SeamResult {
    return SeamResult(approach, false, false);
}

// Judges the contact `found`, whose normal leads from a to b. The cores are as they lie when they meet. Exactly one of
// the two bodies has to be dynamic.
fn test_seam(local: LocalPair, a: Convex, b: Convex, found: Approach) -> SeamResult {
    var obstacle = a;
    var mover = b;
    var encounter = Encounter(found.normal, local.travel, local.a.swing + local.b.swing, local.b.shape.inner_radius);
    if local.a.is_dynamic {
        obstacle = b;
        mover = a;
        encounter = Encounter(-found.normal, -local.travel, encounter.swing, local.a.shape.inner_radius);
    }
    let normal = encounter.normal;
    let travel = encounter.travel;
    let toward_b = select(1.0, -1.0, local.a.is_dynamic);

    // If the contact is with a face, only planes that are sideways to it are tried. On a dome the next face also
    // separates the two, and would otherwise be taken for the one that the mover lands on.
    let is_on_face = dot(nearest_face_normal(obstacle, normal), normal) > FACE_COSINE;
    let max_cosine = select(ANY_COSINE, SIDEWAYS_COSINE, is_on_face);
    let obstacle_plane = best_plane_of(facing(obstacle, normal), mover, 1.0, encounter, max_cosine);
    let max_mover_cosine = min(max_cosine, NEARLY_OF_THE_FACE);
    let mover_plane = best_plane_of(facing(mover, -normal), obstacle, -1.0, encounter, max_mover_cosine);
    let rest_of_tick = 1.0 - found.time;

    // A contact whose normal is nearly that of a face which holds for the tick takes the face's normal.
    if obstacle_plane.duration >= rest_of_tick
        && obstacle_plane.is_obstacle_face
        && dot(obstacle_plane.normal, normal) > NEARLY_OF_THE_FACE {
        return real_contact(Approach(toward_b * obstacle_plane.normal, found.time));
    }

    // Any other plane that holds for the tick makes the contact a ghost, unless the mover settles onto the edge. A ball
    // does that in a groove, where there is evidently no neighbour to bear it.
    let best = longer_lasting(obstacle_plane, mover_plane);
    let gap = gap_along(obstacle, mover, normal);
    let closing = -dot(travel, normal);
    if best.duration >= rest_of_tick {
        let sliding = travel - best.normal * dot(travel, best.normal);
        let settles = gap <= closing * rest_of_tick
            && !is_closing(normal, sliding)
            && dot(best.normal, normal) > SIDEWAYS_COSINE;
        return SeamResult(found, !settles, true);
    }

    // At the foot of a ramp the mover reaches the lip first, and the slope a moment later. The slope is what counts.
    let is_ramp = obstacle_plane.is_obstacle_face
        && obstacle_plane.duration > 0.0
        && -dot(travel, obstacle_plane.normal) < RAMP_CLOSING * closing;
    if is_ramp && is_closing(obstacle_plane.normal, travel) && obstacle_plane.duration * closing > gap {
        let on_slope = Approach(toward_b * obstacle_plane.normal, found.time + obstacle_plane.duration);
        return SeamResult(on_slope, false, true);
    }
    return real_contact(found);
}
