// The mathematics of one contact, in the frame (u, v, n) at the middle of its patch.
//
// A point at (u, v) parts at the speed  s0 + u s1 + v s2,  where s0 is the parting speed of the middle and
// s1, s2 are the rates at which the patch tilts. So the four points act on the bodies through three
// numbers, and can be iterated against each other for a few multiplications, with no memory traffic.
#import common/math

// Springs are over-relaxed by this. In a tall stack impulses trail the load by many substeps, and the lag
// turns damping into growth once (2 pi cycles)^2 passes 1 + gain. This buys the stiffness that a column of 20 needs.
const SPRING_GAIN: f32 = 1.6;

// One body, as a contact sees it.
struct Side {
    linear: vec3f,
    angular: vec3f,
    inverse_mass: vec3f,
    inverse_inertia: mat3x3f,
    arm: vec3f,
}

struct Contact {
    a: Side,
    b: Side,
    frame: mat3x3f,
    us: vec4f,
    vs: vec4f,
}

// What each point is to reach:  speed + bias + compliance * impulse / mass = 0,  at no more than `push_speed`.
struct Goal {
    bias: vec4f,
    compliance: vec4f,
    push_speed: f32,
}

// Applies an impulse at the middle and a couple to b, and their opposites to a.
fn push(c: ptr<function, Contact>, impulse: vec3f, couple: vec3f) {
    (*c).a.linear -= (*c).a.inverse_mass * impulse;
    (*c).a.angular -= (*c).a.inverse_inertia * (cross((*c).a.arm, impulse) + couple);
    (*c).b.linear += (*c).b.inverse_mass * impulse;
    (*c).b.angular += (*c).b.inverse_inertia * (cross((*c).b.arm, impulse) + couple);
}

fn local_pair_of(c: Contact, normal_impulses: vec4f) -> vec3f {
    return c.frame[0] * dot(normal_impulses, c.vs) - c.frame[1] * dot(normal_impulses, c.us);
}

// How fast each point parts under these velocities, or how far under these displacements.
fn normal_velocities(c: Contact, linear_a: vec3f, angular_a: vec3f, linear_b: vec3f, angular_b: vec3f) -> vec4f {
    let middle = linear_b + cross(angular_b, c.b.arm) - linear_a - cross(angular_a, c.a.arm);
    let spin = angular_b - angular_a;
    return dot(middle, c.frame[2]) - c.us * dot(spin, c.frame[1]) + c.vs * dot(spin, c.frame[0]);
}

// How (s0, s1, s2) answer an impulse at the middle and its two moments.
fn patch_response(side: Side, frame: mat3x3f) -> mat3x3f {
    let levers = mat3x3(cross(side.arm, frame[2]), -frame[1], frame[0]);
    var response = transpose(levers) * (side.inverse_inertia * levers);
    response[0].x += dot(side.inverse_mass * frame[2], frame[2]);
    return response;
}

struct PointSolver {
    // Column j: how every point's speed answers an impulse at point j.
    response: mat4x4f,
    mass: vec4f,
    speeds: vec4f,
    impulses: vec4f,
}

// `lane` picks the point. The soft impulse, or the rigid one that reaches the push speed if that is less:
// capping the bias instead would cap the force too, and let a heavy enough load sink for ever.
fn relax_point(s: ptr<function, PointSolver>, goal: Goal, softened: vec4f, lane: u32) {
    let speed = (*s).speeds[lane];
    let mass = (*s).mass[lane];
    let impulse = (*s).impulses[lane];
    let soft = -(mass * (speed + goal.bias[lane]) + goal.compliance[lane] * impulse) * softened[lane];
    let change = max(min(soft, mass * (goal.push_speed - speed)), -impulse);
    (*s).impulses = select((*s).impulses, vec4(impulse + change), lane_mask(lane));
    (*s).speeds += (*s).response[lane] * change;
}

// Returns the new impulses. The points are swept there and back, so that none is favoured.
fn solve_points(c: ptr<function, Contact>, goal: Goal, impulses: vec4f, sweeps: u32) -> vec4f {
    let k = patch_response((*c).a, (*c).frame) + patch_response((*c).b, (*c).frame);
    let points = mat3x4(vec4(1.0), (*c).us, (*c).vs);
    let response = points * (k * transpose(points));
    let own = vec4(response[0].x, response[1].y, response[2].z, response[3].w);
    let mass = select(vec4(0.0), 1.0 / max(own, vec4(TINY)), own > vec4(TINY));
    let softened = 1.0 / (1.0 + goal.compliance);
    var s = PointSolver(response, mass, normal_velocities(*c, (*c).a.linear, (*c).a.angular, (*c).b.linear, (*c).b.angular), impulses);
    var sweep = 0u;
    loop {
        relax_point(&s, goal, softened, 0u);
        relax_point(&s, goal, softened, 1u);
        relax_point(&s, goal, softened, 2u);
        relax_point(&s, goal, softened, 3u);
        relax_point(&s, goal, softened, 2u);
        relax_point(&s, goal, softened, 1u);
        relax_point(&s, goal, softened, 0u);
        sweep++;
        if sweep >= sweeps {
            break;
        }
    }
    let change = max((s.impulses - impulses) * select(vec4(1.0), vec4(SPRING_GAIN), goal.compliance > vec4(0.0)), -impulses);
    push(c, (*c).frame[2] * sum4(change), local_pair_of(*c, change));
    return impulses + change;
}

// The impulse within a disc of radius `limit` that best stops `speed`. Beyond the disc the step is taken
// with one mass for both axes: clamping the exact step would leave friction askew to the sliding.
fn solve_disc(impulse: vec2f, speed: vec2f, k: mat2x2f, limit: f32) -> vec2f {
    let trace = k[0].x + k[1].y;
    let scale = select(0.0, 1.0 / max(trace, TINY), trace > TINY);
    let unit = k * scale;
    let det = determinant(unit);
    let step = speed * scale;
    let exact = impulse - vec2(unit[1].y * step.x - unit[1].x * step.y, unit[0].x * step.y - unit[0].y * step.x) / max(det, 1e-6);
    let sliding = impulse - step / (0.5 + sqrt(max(0.25 - det, 0.0)));
    let slid = sliding * min(1.0, limit / max(length(sliding), TINY));
    return select(slid, exact, det > 1e-6 && length(exact) <= limit);
}

fn slide_response(side: Side, tangents: mat2x3f) -> mat2x2f {
    let levers = mat2x3(cross(side.arm, tangents[0]), cross(side.arm, tangents[1]));
    let moved = mat2x3(side.inverse_mass * tangents[0], side.inverse_mass * tangents[1]);
    return transpose(levers) * (side.inverse_inertia * levers) + transpose(tangents) * moved;
}

fn solve_friction(c: ptr<function, Contact>, impulse: vec2f, surface_velocity: vec2f, limit: f32) -> vec2f {
    let a = (*c).a;
    let b = (*c).b;
    let tangents = mat2x3((*c).frame[0], (*c).frame[1]);
    let speed = (b.linear + cross(b.angular, b.arm) - a.linear - cross(a.angular, a.arm)) * tangents + surface_velocity;
    let solved = solve_disc(impulse, speed, slide_response(a, tangents) + slide_response(b, tangents), limit);
    push(c, tangents * (solved - impulse), vec3(0.0));
    return solved;
}

fn turn(c: ptr<function, Contact>, couple: vec3f) {
    (*c).a.angular -= (*c).a.inverse_inertia * couple;
    (*c).b.angular += (*c).b.inverse_inertia * couple;
}

fn solve_twist(c: ptr<function, Contact>, impulse: f32, limit: f32) -> f32 {
    let normal = (*c).frame[2];
    let k = dot(normal, (*c).a.inverse_inertia * normal + (*c).b.inverse_inertia * normal);
    let speed = dot((*c).b.angular - (*c).a.angular, normal);
    let solved = clamp(impulse - select(0.0, speed / max(k, TINY), k > TINY), -limit, limit);
    turn(c, normal * (solved - impulse));
    return solved;
}

fn solve_rolling(c: ptr<function, Contact>, impulse: vec2f, limit: f32) -> vec2f {
    let tangents = mat2x3((*c).frame[0], (*c).frame[1]);
    let k = transpose(tangents) * (((*c).a.inverse_inertia + (*c).b.inverse_inertia) * tangents);
    let solved = solve_disc(impulse, ((*c).b.angular - (*c).a.angular) * tangents, k, limit);
    turn(c, tangents * (solved - impulse));
    return solved;
}
