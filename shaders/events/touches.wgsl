// One invocation per active pair. It appends to `touches` if a pair with contact events or a sensor has begun or ceased
// to touch, or if a pair's contacts are no longer streamed to the host.
//
// Reads the pair and the flags of its manifolds. For a manifold that did not push, it also reads the row and the
// bodies' displacements. Writes `touches`, and the flags PAIR_TOUCHING and PAIR_STREAMED in `kept_pairs`.
//
// A pair is dropped only after it has passed through here as dead, so each begin has exactly one end.
#import common/touches
#import events/outcome

#column read motions: Motion

// A contact begins with a push or a closed gap, and ends only with a clear gap, so a resting contact does not flicker.
fn is_manifold_touching(slot: u32, was_touching: bool) -> bool {
    if has(manifolds_flags(slot), MANIFOLD_PUSHED) {
        return true;
    }
    let row = unpacked_row(rows_at(manifolds_row(slot)));
    let a = motions_at(manifolds_body_a(slot));
    let b = motions_at(manifolds_body_b(slot));
    // The map from velocities is linear, so it also gives how far the tick's displacements have opened each gap.
    let geometry = contact_geometry(row);
    let openings = normal_velocities(geometry, a.delta_position, a.delta_angle, b.delta_position, b.delta_angle);
    return least4(row.separations + openings) <= select(tick.touch, tick.slop, was_touching);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    let first_slot = manifold_of(pair.link);
    let was_touching = has(pair.link, PAIR_TOUCHING);
    let was_streamed = has(pair.link, PAIR_STREAMED);
    // A pair with a sensor has no manifold, and touches while the narrow phase finds the shape inside.
    var is_touching = has(pair.link, PAIR_INSIDE) && !has(pair.link, PAIR_DEAD);
    var is_streamed = false;
    if first_slot != NO_MANIFOLD {
        var has_contact = false;
        var slot = first_slot;
        loop {
            has_contact |= is_manifold_touching(slot, was_touching || was_streamed);
            slot = manifolds_next(slot);
            if slot == NO_MANIFOLD {
                break;
            }
        }
        is_touching = has_contact && has(pair.link, PAIR_EVENTS);
        is_streamed = has_contact && has(manifolds_flags(first_slot), MANIFOLD_STREAMED);
    }

    var events = select(0u, select(TOUCH_END, TOUCH_BEGIN, is_touching), is_touching != was_touching);
    events |= select(0u, TOUCH_UNSTREAMED, was_streamed && !is_streamed);
    report_touch(pair, events);
    let state = select(0u, PAIR_TOUCHING, is_touching) | select(0u, PAIR_STREAMED, is_streamed);
    if state != (pair.link & (PAIR_TOUCHING | PAIR_STREAMED)) {
        set_kept_pairs_link(item, (pair.link & ~(PAIR_TOUCHING | PAIR_STREAMED)) | state);
    }
}
