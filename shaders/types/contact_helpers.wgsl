// Constants and functions that come with the generated structs of `types/contact`.

// The separation that a row has for a point that it does not use. It is never reached, and safe to divide by a substep.
const NO_POINT: f32 = 1e12;

// These three overlaps are fractions of `tick.margin`. A contact can become embedded (see `solve/overlap`) if it is
// deeper than the first. It is then pushed out toward the third, and goes back to its spring once it is no deeper than
// the second. An ordinary pile would never come to rest if shallow overlaps were pushed out.
const EMBEDDED_DEPTH: f32 = 0.5;
const RELEASE_DEPTH: f32 = 0.2;
const PUSH_OUT_DEPTH: f32 = 0.1;

// The slack of a pair that the narrow phase has to look at afresh, as after an edit.
const STALE: f32 = -1e18;

// The slot of a pair's first manifold, or NO_MANIFOLD.
fn manifold_of(link: u32) -> u32 {
    return link & NO_MANIFOLD;
}

// Which of a manifold's four points are in use.
fn used_points(flags: u32) -> vec4<bool> {
    return vec4(0u, 1u, 2u, 3u) < vec4(flags & MANIFOLD_POINTS);
}

// The slots of a manifold's bodies a and b, with NONE for one that is not dynamic.
fn dynamic_bodies(body_a: u32, body_b: u32, flags: u32) -> vec2u {
    let is_dynamic = (vec2(flags) & vec2(MANIFOLD_A_DYNAMIC, MANIFOLD_B_DYNAMIC)) != vec2(0u);
    return select(vec2(NONE), vec2(body_a, body_b), is_dynamic);
}
