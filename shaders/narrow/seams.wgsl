// Tells a ghost contact at the seam between flush shapes from a real one, without knowing the neighbour.
//
// The "tile" is the shape that cannot yield, and the "rider" is the dynamic one. A contact is a ghost if some other
// plane parts the two for the whole tick, to within an allowance. The planes that are tried are those of a swept
// separating axis test: the faces of both shapes, and the planes that hold one of their edges and the rider's path.
// If the edge is a real one after all, the rider sinks by the allowance at most, and then gets its contact.
#import common/landing
#import geometry/graze
#import contact/local_pair

// A cosine. A normal this close to a face's is that face's, but for rounding.
const OF_THE_FACE: f32 = 0.9999995;
// A face is a ramp if the rider closes on it at less than this part of the speed at which it closes on the contact.
const RAMP_CLOSING: f32 = 0.8;

// A rider as it meets a tile.
struct Encounter {
    // From the tile to the rider.
    normal: vec3f,
    travel: vec3f,
    // How far the turning of both can carry any of their points in this tick.
    swing: f32,
    inner_radius: f32,
}

// A plane between the two, facing the rider.
struct Divider {
    normal: vec3f,
    // How long after the meeting the rider is sunk past it by the allowance, in ticks. It is negative if that is so already.
    lasts: f32,
    is_tile_face: bool,
}

fn divider(e: Encounter, normal: vec3f, room: f32, is_tile_face: bool) -> Divider {
    let closing = max(e.swing - dot(e.travel, normal), 1e-3 * tick.slop);
    return Divider(normal, room / closing, is_tile_face);
}

fn longer(a: Divider, b: Divider) -> Divider {
    if b.lasts > a.lasts {
        return b;
    }
    return a;
}

// The plane of `owner` that lasts longest. `side` is 1 if that is the tile and -1 if it is the rider. Only a plane that leans
// from the contact's normal by more than `lean`, a cosine, is tried.
fn longest_of(owner: Convex, other: Convex, side: f32, e: Encounter, lean: f32) -> Divider {
    let toward = side * e.normal;
    let nearest = support(other, -toward);
    let radii = owner.radius + other.radius;
    let is_coming = is_closing(e.normal, e.travel);
    var best = Divider(e.normal, -1.0, false);

    // The records of the faces come first, then two for each edge. One more round stands for the nearest corner.
    var record = owner.faces;
    while record <= owner.corners {
        let is_face = record < owner.edges;
        var normal: vec3f;
        var on_plane: vec3f;
        var is_outermost = true;
        var allowance = path_allowance(e.inner_radius);
        if is_face {
            let face = geometry_pool_at(record);
            normal = owner.axes * face.vector;
            on_plane = point_of(owner, corners_of(owner, face.data).x);
            allowance = face_allowance(e.inner_radius);
        } else if record < owner.corners {
            let along = geometry_pool_at(record);
            let arc = geometry_pool_at(record + 1u);
            normal = across_path(owner.axes * along.vector, e.travel, toward);
            on_plane = point_of(owner, unpack_edge(owner, along.data).tail);
            is_outermost = dot(normal * owner.axes, arc.vector) >= bitcast<f32>(arc.data);
        } else {
            normal = across_path(direction_or(e.travel, toward), e.travel, toward);
            on_plane = support(owner, normal);
        }
        record += select(2u, 1u, is_face);

        // The nearest point alone rules out most planes.
        let is_near = dot(nearest - on_plane, normal) - radii > -allowance;
        let likeness = dot(normal, toward);
        let is_wanted = is_face || (is_outermost && is_coming && likeness < NEARLY_OF_THE_FACE);
        if is_near && is_wanted && likeness < lean {
            let room = gap_along(owner, other, normal) + allowance;
            best = longer(best, divider(e, side * normal, room, is_face && side > 0.0));
        }
    }
    return best;
}

struct Ruling {
    // The contact that is to be made.
    approach: Approach,
    is_ghost: bool,
    // Whether it has to be looked at again in the next tick.
    is_doubtful: bool,
}

// Judges a contact whose normal leads from a to b. Exactly one of the two shapes has to be dynamic.
fn across_seam(c: LocalPair, a: Convex, b: Convex, found: Approach) -> Ruling {
    var tile = a;
    var rider = b;
    var e = Encounter(found.normal, c.travel, c.a.swing + c.b.swing, c.b.shape.inner_radius);
    if c.a.is_dynamic {
        tile = b;
        rider = a;
        e = Encounter(-found.normal, -c.travel, e.swing, c.a.shape.inner_radius);
    }
    let to_b = select(1.0, -1.0, c.a.is_dynamic);

    // The next face of a dome parts the two as well as the one that the rider lands on, and must not displace that.
    let lean = select(2.0, SIDEWAYS, dot(face_near(tile, e.normal), e.normal) > OF_THE_FACE);
    let of_tile = longest_of(facing(tile, e.normal), rider, 1.0, e, lean);
    let of_rider = longest_of(facing(rider, -e.normal), tile, -1.0, e, min(lean, NEARLY_OF_THE_FACE));
    let rest_of_tick = 1.0 - found.time;
    if of_tile.lasts >= rest_of_tick && of_tile.is_tile_face && dot(of_tile.normal, e.normal) > NEARLY_OF_THE_FACE {
        return Ruling(Approach(to_b * of_tile.normal, found.time), false, false);
    }
    let best = longer(of_tile, of_rider);
    let gap = gap_along(tile, rider, e.normal);
    let closing = -dot(e.travel, e.normal);
    if best.lasts >= rest_of_tick {
        // What settles onto an edge, as a ball does into a groove, has evidently no neighbour to bear it.
        let sliding = e.travel - best.normal * dot(e.travel, best.normal);
        let settles = gap <= closing * rest_of_tick && !is_closing(e.normal, sliding) && dot(best.normal, e.normal) > SIDEWAYS;
        return Ruling(found, !settles, true);
    }

    // At the foot of a ramp the rider reaches the lip first, and the slope a moment later. It is the slope that counts.
    let is_ramp = of_tile.is_tile_face && of_tile.lasts > 0.0 && -dot(e.travel, of_tile.normal) < RAMP_CLOSING * closing;
    if is_ramp && is_closing(of_tile.normal, e.travel) && of_tile.lasts * closing > gap {
        return Ruling(Approach(to_b * of_tile.normal, found.time + of_tile.lasts), false, true);
    }
    return Ruling(found, false, false);
}
