// One invocation per pair. It reads the flags of the pair's manifolds. If `solve/store` has found a hit in any, it also
// reads the row, its impulses and the bodies, and writes the hit to `found_hits`. `launch.index` names the counter that
// holds that list's length.
#import events/outcome

#column read bodies: Body
#buffer read_write found_hits: array<Hit>

// A hit's point is the middle of the points that close at this fraction of the greatest speed, or more.
const SIMULTANEOUS_SPEED: f32 = 0.9;

fn hit_of(pair: Pair, slot: u32) -> Hit {
    let manifold = manifolds_at(slot);
    let row = unpacked_row(rows_at(manifold.row));
    let speeds = arriving_speeds(row, manifold.body_a, manifold.body_b);
    let speed = greatest4(speeds);
    let weights = vec4f(speeds >= vec4(SIMULTANEOUS_SPEED * speed));
    let in_patch = vec3(dot(weights, row.us), dot(weights, row.vs), 0.0) / sum4(weights);
    let body_a = bodies_at(manifold.body_a);
    let travel = start_states_linear(manifold.body_a) * (manifold.time * tick.dt);
    let point = body_a.offset + body_a.arm + row.arm_a + frame_around(row.normal) * in_patch + travel;
    let pair_shapes = shapes_of(pair, manifold.flags);
    let impulse = impulses_total(manifold.row);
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
        if has(manifolds_flags(slot), MANIFOLD_HIT) {
            let hit = hit_of(pair, slot);
            let impulse = fastest.impulse + hit.impulse;
            if hit.speed > fastest.speed {
                fastest = hit;
            }
            fastest.impulse = impulse;
        }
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
