// One invocation per pair. Reports a hit, in the list that the counter `launch.index` measures, if the
// shapes pushed on each other after closing faster than their threshold.
#import events/outcome
#import types/scratch

#column read start_states: StartState
#column read bodies: Body
#buffer read_write found_hits: array<Hit>

// One with no speed, if there was none.
fn hit_of(pair: Pair, m: Manifold) -> Hit {
    let row = rows_at(row_index(m));
    let impulse = impulses_total(row_index(m));
    let c = patch_of(row);
    let a = start_states_at(body_a_of(row));
    let b = start_states_at(row.body_b);
    let speeds = normal_velocities(c, a.linear, a.angular, b.linear, b.angular);
    let arriving = select(vec4(0.0), speeds, row.separations + speeds * tick.dt < vec4(tick.slop));
    let speed = -least4(arriving);
    if impulse <= 0.0 || speed <= m.hit_speed {
        return Hit();
    }
    // The points that arrive together share the blow.
    let weights = vec4f(arriving <= vec4(-0.9 * speed));
    let aside = c.frame * vec3(dot(weights, row.us), dot(weights, row.vs), 0.0) / sum4(weights);
    let body = bodies_at(body_a_of(row));
    let shapes = shapes_of(pair, m);
    let point = body.offset + body.arm + row.arm_a + aside + a.linear * (m.time * tick.dt);
    return Hit(body.cell, shapes.x, point, shapes.y, row.normal, speed, impulse, m.triangle);
}

// Of several manifolds, the fastest stands for them all, with the sum of their impulses.
fn run(item: u32) {
    let pair = kept_pairs_at(item);
    var slot = manifold_of(pair.link);
    if slot == NO_MANIFOLD {
        return;
    }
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
