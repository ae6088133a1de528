// Conservative advancement (Mirtich 1996): whether two shapes are near, or will meet on their present course.
//
// Widening the margin by the speed would be simpler, and would stop a body on the plane of a corner that it is about to
// miss. So the shapes are advanced again and again by a time in which they cannot close their gap, and only a real
// meeting counts.
//
// The importing kernel supplies `find_axis(a: Convex, b: Convex, tolerance: f32) -> Axis`, with the radii included.
#import geometry/gjk
#import contact/local_pair

// The most steps for shapes that only translate, and for shapes of which one spins fast.
const ADVANCEMENT_ITERATIONS: u32 = 6u;
const SPINNING_ITERATIONS: u32 = 32u;
// The longest step, in ticks, is twice the reciprocal of this. It keeps the step finite for shapes that never close.
const MIN_CLOSING_RATE: f32 = 1e-9;

struct SweepResult {
    // The separation as the tick starts.
    start_gap: f32,
    // The axis and the time at which the advancement ended.
    axis: Axis,
    time: f32,
    misses: bool,
}

// Returns a lower bound on the time that the shapes need to close `gap` along `normal`. `a` and `b` are their cores at
// `time`.
//
// The separating plane is taken to be fixed in the larger shape, and the smaller shape's centre moves past it on a
// curve. Let v bound the closing speed and k the acceleration along that curve, both per tick. The result t solves
//
//     v t + k t^2 / 2 = gap,    so    t = 2 gap / (v + sqrt(v^2 + 2 k gap)).
fn time_to_close(local: LocalPair, a: Convex, b: Convex, time: f32, normal: vec3f, gap: f32) -> f32 {
    let extent_a = local.a.shape.extent;
    let extent_b = local.b.shape.extent;
    let spin_a = local.a.delta_rotation;
    let spin_b = local.b.delta_rotation;
    let is_b_smaller = largest(extent_a) > largest(extent_b) || local.a.shape.kind == SHAPE_CONCAVE;
    let center = select(a.position, b.position, is_b_smaller);
    let lever_a = center - local.a.center_of_mass;
    let lever_b = center - local.b.center_of_mass - time * local.travel;
    let velocity = local.travel + cross(spin_b, lever_b) - cross(spin_a, lever_a);
    let size = length(select(extent_a, extent_b, is_b_smaller));
    let closing = size * length(cross(normal, spin_b - spin_a)) - dot(normal, velocity);

    let angles = vec2(length(spin_a), length(spin_b));
    let centripetal = dot(angles * angles, vec2(length(lever_a), length(lever_b)));
    let coriolis = 2.0 * select(angles.y, angles.x, is_b_smaller) * length(velocity);
    let acceleration = centripetal + coriolis;
    return 2.0 * gap / max(closing + sqrt(closing * closing + 2.0 * acceleration * gap), MIN_CLOSING_RATE * gap);
}

// The shapes meet at time zero if they start within `margin`, and otherwise when they come within `contact_gap`. Shapes
// that use up the iterations count as meeting where they have got to.
fn sweep(local: LocalPair, margin: f32, contact_gap: f32) -> SweepResult {
    let iterations = select(ADVANCEMENT_ITERATIONS, SPINNING_ITERATIONS, local.a.swing + local.b.swing > 0.0);
    var result: SweepResult;
    var iteration = 0u;
    loop {
        let a = core_a_at(local, result.time);
        let b = core_b_at(local, result.time);
        let axis = find_axis(a, b, tolerance_of(local));
        result.start_gap = select(result.start_gap, axis.separation, iteration == 0u);
        // Overlapping cores give no normal, so the last one stays.
        result.axis = Axis(select(result.axis.normal, axis.normal, axis.separation != CORES_OVERLAP), axis.separation);
        iteration++;

        let has_arrived = result.start_gap <= margin || axis.separation <= contact_gap;
        // Each step aims for the middle of the contact gap.
        let gap_to_close = max(axis.separation - 0.5 * contact_gap, 0.5 * contact_gap);
        let next_time = result.time + time_to_close(local, a, b, result.time, axis.normal, gap_to_close);
        result.misses = !has_arrived && next_time >= 1.0;
        let is_done = has_arrived || result.misses || iteration == iterations;
        result.time = select(next_time, result.time, is_done);
        if is_done {
            break;
        }
    }
    return result;
}

// Sweeps a pair with the tolerances that suit it. Only a fast shape that is outside a sensor can have been through it
// unseen. Any other pair with a sensor gets an unlimited margin, so that the sweep stops at time zero.
fn sweep_pair(local: LocalPair, pair: Pair) -> SweepResult {
    let is_sensor = has(pair.link, PAIR_SENSOR);
    let sensor_margin = select(FAR, 0.0, is_fast(local) && !has(pair.link, PAIR_INSIDE));
    return sweep(local, select(margin_of(local), sensor_margin, is_sensor), select(tick.slop, tick.touch, is_sensor));
}

// A shape has to reach a sensor to enter it, and has to clear it by `tick.touch` to leave, so the state cannot flicker.
fn is_inside_sensor(swept: SweepResult, pair: Pair) -> bool {
    let has_crossed = swept.time > 0.0 && swept.axis.separation <= tick.touch;
    return has_crossed || swept.start_gap <= select(0.0, tick.touch, has(pair.link, PAIR_INSIDE));
}
