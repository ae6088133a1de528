// One invocation per hit. It reads the hit and its shapes' bodies, and writes them in the public layout.
#import effects/pair

#buffer read sorted_hits: array<Hit>
#buffer read_write public_hits: array<TalusHit>

fn item_count() -> u32 {
    return public_events.hits;
}

fn run(item: u32) {
    let hit = sorted_hits[item];
    let pair = in_order(hit.a, hit.b);
    let normal = hit.normal * direction_of(hit.a, hit.b);
    let point = point_at(hit.cell, hit.offset);
    public_hits[item] = TalusHit(point, hit.speed, normal, hit.impulse, pair, bodies_of(pair), hit.triangle);
}
