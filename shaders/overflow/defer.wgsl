// Puts off the narrow phase of a skipped tick until the next. One invocation is a pair: it reads the pair's shapes and
// bodies, and writes the pair and the list of touch events.
//
// If the narrow phase was due to look at the pair, this leaves the pair with no slack, so that the next tick looks at
// it. If `launch.mode` is one, that is done to every pair. A pair whose contacts are no longer streamed is reported
// here, since the next tick may not run the events stage at all.
#import common/for_each
#import common/state
#import common/touches
#import types/body
#import types/contact
#import types/shape

#column read shapes: Shape
#column read proxies: Proxy
#column read bodies: Body
#column read_write kept_pairs: Pair

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    var pair = kept_pairs_at(item);
    if has(pair.link, PAIR_STREAMED) && !has(shapes_at(pair.a).flags | shapes_at(pair.b).flags, SHAPE_STREAMED) {
        report_touch(pair, TOUCH_UNSTREAMED);
        pair.link &= ~PAIR_STREAMED;
        set_kept_pairs_link(item, pair.link);
    }

    // The first half of the narrow phase may have run. It gives a new slack to sensors, and to shapes that have parted,
    // so those pairs may have been due even if their slack is positive.
    let defers_all = bool(launch.mode);
    if pair.slack > 0.0 && !has(pair.link, PAIR_PARTED | PAIR_SENSOR) && !defers_all {
        return;
    }
    // A pair with nothing awake in it would go dormant unless it is stale.
    let is_active = is_awake(bodies_flags(proxies_body(pair.a))) || is_awake(bodies_flags(proxies_body(pair.b)));
    pair.slack = select(STALE, min(pair.slack, 0.0), is_active);
    pair.link &= ~PAIR_PARTED;
    set_kept_pairs(item, pair);
}
