// Decides with the kernel's `find_axis` whether two shapes are near, or will meet on their present course.
//
// Widening the margin by the speed would be simpler, and would stop a body on the plane of a corner that
// it is about to miss. So the shapes are advanced conservatively (Mirtich 1996), and only a real meeting counts.
#import geometry/gjk
#import contact/local_pair

const SWEEP_ROUNDS: u32 = 6u;
const SPINNING_ROUNDS: u32 = 32u;

struct Meeting {
    // The separation as the tick starts.
    gap: f32,
    // Where the sweep ended.
    axis: Axis,
    time: f32,
    misses: bool,
}

// The part of a tick that it takes at least to close `distance` along `normal`. The plane is thought of
// as fixed in the larger shape, and the smaller one's centre as moving past it on a curve.
fn time_to_close(c: LocalPair, a: Convex, b: Convex, time: f32, normal: vec3f, distance: f32) -> f32 {
    let is_b = largest(c.a.shape.extent) > largest(c.b.shape.extent) || c.a.shape.kind == SHAPE_CONCAVE;
    let center = select(a.position, b.position, is_b);
    let levers = mat2x3(center - c.a.pivot, center - c.b.pivot - time * c.travel);
    let velocity = c.travel + cross(c.b.turn, levers[1]) - cross(c.a.turn, levers[0]);
    let size = length(select(c.a.shape.extent, c.b.shape.extent, is_b));
    let closing = size * length(cross(normal, c.b.turn - c.a.turn)) - dot(normal, velocity);

    let turns = vec2(length(c.a.turn), length(c.b.turn));
    let bend = dot(turns * turns, vec2(length(levers[0]), length(levers[1]))) + 2.0 * select(turns.y, turns.x, is_b) * length(velocity);
    return 2.0 * distance / max(closing + sqrt(closing * closing + 2.0 * bend * distance), 1e-9 * distance);
}

// The shapes meet at once if they are within `near`, and otherwise when they come within `close`.
fn sweep(c: LocalPair, near: f32, close: f32) -> Meeting {
    let rounds = select(SWEEP_ROUNDS, SPINNING_ROUNDS, c.a.swing + c.b.swing > 0.0);
    var m: Meeting;
    var round = 0u;
    loop {
        let a = a_at(c, m.time);
        let b = b_at(c, m.time);
        let axis = find_axis(a, b, negligible(c));
        m.gap = select(m.gap, axis.separation, round == 0u);
        m.axis = Axis(select(m.axis.normal, axis.normal, axis.separation != CORES_OVERLAP), axis.separation);
        round++;

        let arrived = m.gap <= near || axis.separation <= close;
        let next = m.time + time_to_close(c, a, b, m.time, axis.normal, max(axis.separation - 0.5 * close, 0.5 * close));
        m.misses = !arrived && next >= 1.0;
        let is_over = arrived || m.misses || round == rounds;
        m.time = select(next, m.time, is_over);
        if is_over {
            break;
        }
    }
    return m;
}

// Only a fast shape that is outside can have been through a sensor unseen.
fn sweep_pair(c: LocalPair, pair: Pair) -> Meeting {
    let of_sensor = vec2(select(FAR, 0.0, is_fast(c) && !has(pair.link, PAIR_INSIDE)), tick.touch);
    let tolerances = select(vec2(tick.margin, tick.slop), of_sensor, has(pair.link, PAIR_SENSOR));
    return sweep(c, tolerances.x, tolerances.y);
}

// A shape has to reach a sensor to enter it, and to clear it to leave.
fn is_inside(m: Meeting, pair: Pair) -> bool {
    let has_crossed = m.time > 0.0 && m.axis.separation <= tick.touch;
    return has_crossed || m.gap <= select(0.0, tick.touch, has(pair.link, PAIR_INSIDE));
}
