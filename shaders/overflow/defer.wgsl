// One invocation per pair, in a tick that is skipped. If the narrow phase was due to look at the pair, spends its slack,
// so that the next tick does. With a `launch.mode` of one that holds for every pair. A pair that is no longer streamed is
// reported here, since the next tick may not look at events at all.
#import common/for_each
#import common/state
#import common/touches
#import types/body
#import types/contact
#import types/shape

#sheet shapes: Shape
var<storage> proxies: array<Proxy>;
var<storage> bodies: array<Body>;
var<storage, read_write> kept_pairs: array<Pair>;

fn item_count() -> u32 {
    return count(KEPT_PAIRS);
}

fn run(item: u32) {
    var pair = kept_pairs[item];
    if has(pair.link, PAIR_STREAMED) && !has(shapes_at(pair.a).flags | shapes_at(pair.b).flags, SHAPE_WATCHED) {
        report_touch(pair, TOUCH_UNSTREAMED);
        pair.link &= ~PAIR_STREAMED;
        kept_pairs[item].link = pair.link;
    }

    // The first half of the narrow phase may have run. It gives a new slack to sensors, and to shapes that have parted.
    if pair.slack > 0.0 && !has(pair.link, PAIR_PARTED | PAIR_SENSOR) && launch.mode == 0u {
        return;
    }
    // A pair with nothing awake in it would go dormant unless it is stale.
    let is_active = is_awake(bodies[proxies[pair.a].body].flags) || is_awake(bodies[proxies[pair.b].body].flags);
    pair.slack = select(STALE, min(pair.slack, 0.0), is_active);
    pair.link &= ~PAIR_PARTED;
    kept_pairs[item] = pair;
}
