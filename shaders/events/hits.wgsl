// One invocation per pair. It reads the rows and impulses of the pair's manifolds, and the velocities that the bodies
// began the tick with. If the shapes pushed on each other after closing faster than the manifold's `hit_speed`, it
// writes a hit to `found_hits`. `launch.index` names the counter that holds that list's length.
#import events/outcome
#import types/scratch

#column read start_states: StartState
#column read bodies: Body
#buffer read_write found_hits: array<Hit>

// A hit's point is the middle of the points that close at this fraction of the greatest speed, or more.
const SIMULTANEOUS_SPEED: f32 = 0.9;

// Returns a hit whose speed is zero if the manifold had none.
fn hit_of(pair: Pair, manifold: Manifold) -> Hit {
    // `solve/prepare` has ruled most manifolds out, while it had their bodies at hand.
    if !has(manifold.flags, MANIFOLD_MAY_HIT) {
        return Hit();
    }
    let index = row_index(manifold);
    let row = rows_at(index);
    let impulse = impulses_total(index);
    let contact = contact_geometry(row);
    let a = start_states_at(body_a_of(row));
    let b = start_states_at(row.body_b);
    // A velocity is negative for a point that closes. Only the points that would close their gaps in this tick count.
    let velocities = normal_velocities(contact, a.linear, a.angular, b.linear, b.angular);
    let arriving = select(vec4(0.0), velocities, row.separations + velocities * tick.dt < vec4(tick.slop));
    let speed = -least4(arriving);
    if impulse <= 0.0 || speed <= manifold.hit_speed {
        return Hit();
    }
    let weights = vec4f(arriving <= vec4(-SIMULTANEOUS_SPEED * speed));
    let from_middle = contact.frame * vec3(dot(weights, row.us), dot(weights, row.vs), 0.0) / sum4(weights);
    let body_a = bodies_at(body_a_of(row));
    let pair_shapes = shapes_of(pair, manifold);
    let point = body_a.offset + body_a.arm + row.arm_a + from_middle + a.linear * (manifold.time * tick.dt);
    return Hit(body_a.cell, pair_shapes.x, point, pair_shapes.y, row.normal, speed, impulse, manifold.triangle);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    var slot = manifold_of(pair.link);
    if slot == NO_MANIFOLD {
        return;
    }
    // If the pair has several manifolds, the fastest hit stands for them all, with the sum of their impulses.
    var fastest = Hit();
    loop {
        let hit = hit_of(pair, manifolds_at(slot));
        let impulse = fastest.impulse + hit.impulse;
        if hit.speed > fastest.speed {
            fastest = hit;
        }
        fastest.impulse = impulse;
        slot = manifolds_next(slot);
        if slot == NO_MANIFOLD {
            break;
        }
    }
    if fastest.speed > 0.0 {
        // The counter runs past the end of a list that the device cannot make longer: see `control/end`.
        let place = take_place(launch.index);
        if place < arrayLength(&found_hits) {
            found_hits[place] = fastest;
        }
    }
}
