// A body's `Claims::used` has a bit for the colour of each of its manifolds, and keeps it from tick to tick.
// `color/claim` sets the bit, and whatever frees the manifold has to clear it.
#import common/counters
#import types/contact
#import types/scratch

#column read_write manifolds: Manifold
#column read_write free_manifolds: u32
#buffer read_write claims: array<Claims>

fn release_color(body: u32, color: u32) {
    if body != NONE && color != UNCOLORED {
        atomicAnd(&claims[body].used, ~(1u << color));
    }
}

fn free_manifold(slot: u32) {
    let holders = dynamic_bodies(manifolds_body_a(slot), manifolds_body_b(slot), manifolds_flags(slot));
    release_color(holders.x, manifolds_color(slot));
    release_color(holders.y, manifolds_color(slot));
    set_free_manifolds(take_place(FREE_MANIFOLDS), slot);
    set_manifolds_flags(slot, 0u);
}
