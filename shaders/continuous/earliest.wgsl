// One invocation per pair, before the solver: see `continuous/impacts`. It reads the pair's manifolds and its bodies'
// velocities. For each fast body it writes to `claims` a time a little after the first impact that will stop the body,
// and `continuous/cull` then drops the body's manifolds that come later. Times are fractions of the tick.
#import continuous/impacts
#import types/body

#column read bodies: Body
#column read motions: Motion
#column read dynamics: Dynamics

// An impact counts as stopping a body if the closing speed is more than this fraction of the body's own speed.
const STOPPING_FRACTION: f32 = 0.3;

// `closing` is the speed along the normal, and `reach` is the body's radius about its centre of mass.
fn record_impact(body: u32, velocity: vec3f, reach: f32, closing: f32, time: f32) {
    // The body may still meet whatever lies within its own reach of the impact, so the time to travel that is added.
    // A body counts as fast only if it travels further than its reach in a tick.
    let reach_time = reach / max(length(velocity) * tick.dt, TINY);
    if reach_time < 1.0 && closing > STOPPING_FRACTION * length(velocity) {
        atomicMax(&claims[body].first_impact, ~bitcast<u32>(time + reach_time));
    }
}

fn visit(pair: Pair, slot: u32, manifold: Manifold) {
    let is_a_dynamic = has(manifold.flags, MANIFOLD_A_DYNAMIC);
    let is_b_dynamic = has(manifold.flags, MANIFOLD_B_DYNAMIC);
    let a = dynamics_at(manifold.body_a);
    let b = dynamics_at(manifold.body_b);
    let velocity_a = motions_linear(manifold.body_a);
    let velocity_b = motions_linear(manifold.body_b);
    let closing = dot(velocity_a - velocity_b, rotate(bodies_rotation(manifold.body_a), manifold.normal));
    // A body is not stopped by a lighter one.
    if is_a_dynamic && (!is_b_dynamic || b.inverse_mass <= a.inverse_mass) {
        record_impact(manifold.body_a, velocity_a, a.reach, closing, manifold.time);
    }
    if is_b_dynamic && (!is_a_dynamic || a.inverse_mass <= b.inverse_mass) {
        record_impact(manifold.body_b, velocity_b, b.reach, closing, manifold.time);
    }
}
