// How a contact of a zone is solved, where that differs from any other. `solve/zones` sets this before each row,
// and it counts only in a kernel with ZONED.

struct Sweep {
    // The factors on the masses of bodies a and b: see `solve/burden`.
    inflations: vec2f,
    // The factor on each change of a normal impulse.
    relaxation: f32,
    // The factor by which the contact's spring is stiffer.
    stiffening: f32,
    is_first: bool,
    is_last: bool,
}

var<private> sweep: Sweep;

// Outside a zone, a pass is a single sweep.
fn is_first_sweep() -> bool {
    return !ZONED | sweep.is_first;
}

fn is_last_sweep() -> bool {
    return !ZONED | sweep.is_last;
}
