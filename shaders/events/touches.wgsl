// One invocation per pair. Reports the begins and ends of those that have events or a sensor. A pair
// holds one bit for that, and is dropped only after it has passed through here, so each begin has one end.
#import common/touches
#import events/outcome

#column read motions: Motion

// It takes a push or a closed gap to begin and a clear gap to end, so a resting contact does not flicker.
fn is_touching(slot: u32, was_touching: bool) -> bool {
    let index = row_index(manifolds_at(slot));
    if impulses_total(index) > 0.0 {
        return true;
    }
    let row = rows_at(index);
    let a = motions_at(body_a_of(row));
    let b = motions_at(row.body_b);
    let gap = least4(row.separations + normal_velocities(patch_of(row), a.shift, a.turn, b.shift, b.turn));
    return gap <= select(tick.touch, tick.slop, was_touching);
}

fn run(item: u32) {
    let pair = kept_pairs_at(item);
    let slot = manifold_of(pair.link);
    let was_touching = has(pair.link, PAIR_TOUCHING);
    var touching = has(pair.link, PAIR_INSIDE) && !has(pair.link, PAIR_DEAD);
    var is_streamed = false;
    if slot != NO_MANIFOLD {
        var is_close = false;
        var next = slot;
        loop {
            is_close |= is_touching(next, was_touching || has(pair.link, PAIR_STREAMED));
            next = manifolds_next(next);
            if next == NO_MANIFOLD {
                break;
            }
        }
        touching = is_close && has(pair.link, PAIR_EVENTS);
        is_streamed = is_close && has(manifolds_flags(slot), MANIFOLD_WATCHED);
    }

    var news = select(0u, select(TOUCH_END, TOUCH_BEGIN, touching), touching != was_touching);
    news |= select(0u, TOUCH_UNSTREAMED, has(pair.link, PAIR_STREAMED) && !is_streamed);
    report_touch(pair, news);
    let state = select(0u, PAIR_TOUCHING, touching) | select(0u, PAIR_STREAMED, is_streamed);
    if state != (pair.link & (PAIR_TOUCHING | PAIR_STREAMED)) {
        set_kept_pairs_link(item, (pair.link & ~(PAIR_TOUCHING | PAIR_STREAMED)) | state);
    }
}
