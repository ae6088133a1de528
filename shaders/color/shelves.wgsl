// Rows are laid out by colour, and within a colour by shelves of neighbouring body slots. So a pass reads the
// bodies nearly in order, and no one counter gives out every rank.

#import common/tick
#import types/contact

fn shelves_per_color() -> u32 {
    return (tick.body_slots >> tick.shelf_bits) + 1u;
}

fn shelf_by(body: u32, color: u32) -> u32 {
    return color * shelves_per_color() + (body >> tick.shelf_bits);
}

fn shelf_of(m: Manifold, color: u32) -> u32 {
    return shelf_by(select(m.body_a, m.body_b, has(m.flags, MANIFOLD_B_DYNAMIC)), color);
}
