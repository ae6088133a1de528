// How often a set searches for neighbours.
//
// A search lists the pairs that will be within range half way to the next one. A pair that it leaves out must not come
// close before then, so the time between two searches is halved, down to a substep, until hardly any particle travels
// much more than a spacing in it.
#import types/particle

// The spacings that a particle may travel between two searches. A fluid has more to spare, since its range is longer.
const FLUID_TRAVEL: f32 = 1.4;
const CONTACT_TRAVEL: f32 = 1.0;
// One in this many loose particles may be faster, so that a few drops of spray do not decide for a whole lake.
const STRAY_PARTICLES: u32 = 128u;

fn tolerated_strays(head: SetHead) -> u32 {
    return select(head.population / STRAY_PARTICLES, 0u, head.kind == MATTER_FABRIC);
}

// The halvings that a particle needs which travels this far in a tick.
fn halvings_for(head: SetHead, travel: f32) -> u32 {
    let allowed = head.spacing * select(CONTACT_TRAVEL, FLUID_TRAVEL, head.kind == MATTER_FLUID);
    return min(u32(ceil(log2(max(travel / allowed, 1.0)))), SEARCH_HALVINGS);
}
