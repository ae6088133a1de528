// Gives up a fast body's manifolds beyond its first impact, which the solver would otherwise push on before it found out.
#import continuous/impacts

fn is_late(body: u32, time: f32) -> bool {
    return bitcast<u32>(time) > ~atomicLoad(&claims[body].first_impact);
}

fn visit(slot: u32, m: Manifold) {
    if m.time > 0.0 && (is_late(m.body_a, m.time) || is_late(m.body_b, m.time)) {
        manifolds[slot].flags = 0u;
    }
}
