// The part of a joint that allows no motion: up to three directions and three axes, solved as one block.
// A row that a joint does not use is zero, and drops out.
#import joints/coordinates

struct Masses {
    linear_a: vec3f,
    angular_a: mat3x3f,
    linear_b: vec3f,
    angular_b: mat3x3f,
}

// The linear rows' values, then the angular rows'.
alias Rows = mat2x3f;

struct Lock {
    directions: mat3x3f,
    axes: mat3x3f,
    lever_a: vec3f,
    lever_b: vec3f,
    errors: Rows,
}

// The inverse of a lock's response, in the form of a Schur complement.
struct Factors {
    linear: mat3x3f,
    coupling: mat3x3f,
    angular: mat3x3f,
}

fn respond(m: Masses, impulses: Sides) -> Sides {
    return Sides(m.linear_a * impulses[0], m.angular_a * impulses[1], m.linear_b * impulses[2], m.angular_b * impulses[3]);
}

fn work(impulses: Sides, velocities: Sides) -> f32 {
    return dot(impulses[0], velocities[0]) + dot(impulses[1], velocities[1]) + dot(impulses[2], velocities[2]) + dot(impulses[3], velocities[3]);
}

// Without JOINT_EXTRAS every joint is a plain ball and socket.
fn lock_of(s: Stance) -> Lock {
    let world = mat3x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    var lock = Lock(world, mat3x3f(), s.lever_a, s.lever_b, Rows(s.gap, vec3(0.0)));
    if !JOINT_EXTRAS {
        return lock;
    }
    if s.kind >= JOINT_PRISMATIC {
        lock.directions = mat3x3(s.axes_a[0], s.axes_a[1], vec3(0.0)) * f32(s.kind < JOINT_DISTANCE);
        lock.lever_a += s.gap * f32(s.kind < JOINT_DISTANCE);
    }
    var bend = turn_of(compose(s.frame_b, conjugate(s.frame_a)));
    if s.kind == JOINT_WELD || s.kind == JOINT_PRISMATIC {
        lock.axes = world;
    } else if s.kind == JOINT_REVOLUTE {
        lock.axes = mat3x3(s.axes_a[0], s.axes_a[1], vec3(0.0));
        // The sine of the angle fades again past a right angle, and would leave a hinge that is upside down as it is.
        bend = cross(s.axes_a[2], s.axes_b[2]);
        bend = select(bend, direction_or(bend, s.axes_a[0]), dot(s.axes_a[2], s.axes_b[2]) < 0.0);
    } else if s.kind == JOINT_WHEEL {
        lock.axes[0] = direction_or(cross(s.axes_b[0], s.axes_a[2]), s.axes_b[1]);
        bend = lock.axes[0] * dot(s.axes_b[0], s.axes_a[2]);
    }
    lock.errors = Rows(s.gap * lock.directions, bend * lock.axes);
    return lock;
}

fn lock_impulses(lock: Lock, rows: Rows) -> Sides {
    let force = lock.directions * rows[0];
    let couple = lock.axes * rows[1];
    return Sides(-force, -cross(lock.lever_a, force) - couple, force, cross(lock.lever_b, force) + couple);
}

fn lock_rates(lock: Lock, v: Sides) -> Rows {
    return Rows((v[2] + cross(v[3], lock.lever_b) - v[0] - cross(v[1], lock.lever_a)) * lock.directions, (v[3] - v[1]) * lock.axes);
}

fn outer_square(v: vec3f, scale: f32) -> mat3x3f {
    return mat3x3(v * (v.x * scale), v * (v.y * scale), v * (v.z * scale));
}

fn reciprocal_over(pivot: f32, least: f32) -> f32 {
    return select(0.0, 1.0 / max(pivot, TINY), pivot > max(least, TINY));
}

fn diagonal_of(m: mat3x3f) -> vec3f {
    return vec3(m[0].x, m[1].y, m[2].z);
}

// A row along a locked axis of the bodies leaks into their free ones by rounding, and would hold those too.
// A response under this share of their freest is such a leak.
const LEAK: f32 = 1e-10;

fn leak_of(m: Masses, impulses: Sides) -> f32 {
    let freest = vec4(largest(m.linear_a), largest(diagonal_of(m.angular_a)), largest(m.linear_b), largest(diagonal_of(m.angular_b)));
    return LEAK * dot(freest, vec4(length_squared(impulses[0]), length_squared(impulses[1]), length_squared(impulses[2]), length_squared(impulses[3])));
}

// Of a symmetric matrix. A row whose pivot is lost in the rounding of `scale` is left out, as is one that
// the bodies' own axis locks already hold.
fn pseudo_inverse(k: mat3x3f, scale: mat3x3f, freest: vec3f) -> mat3x3f {
    let own = diagonal_of(scale);
    let least = 1e-6 * own + LEAK * largest(max(own, freest));
    let first = reciprocal_over(k[0].x, least.x);
    let l = k[0].yz * first;
    let second = reciprocal_over(k[1].y - l.x * k[0].y, least.y);
    let mixed = k[1].z - l.y * k[0].y;
    let third = reciprocal_over(k[2].z - l.y * k[0].z - mixed * mixed * second, least.z);
    let last = vec3(l.x * mixed * second - l.y, -mixed * second, 1.0);
    return outer_square(vec3(1.0, 0.0, 0.0), first) + outer_square(vec3(-l.x, 1.0, 0.0), second) + outer_square(last, third);
}

fn moments_of(lever: vec3f, directions: mat3x3f) -> mat3x3f {
    return mat3x3(cross(lever, directions[0]), cross(lever, directions[1]), cross(lever, directions[2]));
}

fn factors_of(lock: Lock, m: Masses) -> Factors {
    let d = lock.directions;
    let a = moments_of(lock.lever_a, d);
    let b = moments_of(lock.lever_b, d);
    let turned_a = transpose(m.angular_a * a);
    let turned_b = transpose(m.angular_b * b);
    let moved = m.linear_a + m.linear_b;
    let linear = transpose(d) * mat3x3(moved * d[0], moved * d[1], moved * d[2]) + turned_a * a + turned_b * b;
    var factors = Factors(pseudo_inverse(linear, linear, moved), mat3x3f(), mat3x3f());
    if JOINT_EXTRAS {
        let mixed = (turned_a + turned_b) * lock.axes;
        let angular = transpose(lock.axes) * ((m.angular_a + m.angular_b) * lock.axes);
        factors.coupling = factors.linear * mixed;
        factors.angular = pseudo_inverse(angular - transpose(mixed) * factors.coupling, angular, diagonal_of(m.angular_a + m.angular_b));
    }
    return factors;
}

// The impulses that change a lock's rates by so much.
fn impulses_for(f: Factors, rates: Rows) -> Rows {
    if !JOINT_EXTRAS {
        return Rows(f.linear * rates[0], vec3(0.0));
    }
    let angular = f.angular * (rates[1] - rates[0] * f.coupling);
    return Rows(f.linear * rates[0] - f.coupling * angular, angular);
}

// These impulses together with the lock's reaction to them. The sum leaves the lock's rates as they were.
fn with_reaction(lock: Lock, factors: Factors, m: Masses, impulses: Sides) -> Sides {
    return impulses - lock_impulses(lock, impulses_for(factors, lock_rates(lock, respond(m, impulses))));
}
