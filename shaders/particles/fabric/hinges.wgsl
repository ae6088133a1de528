// One invocation per hinge, in the passes that begin a step. Turns the hinge toward its angle at rest:
//
//   C = angle - rest angle
//   m_k dx_k = -g_k (C + DAMPING_TIME dC/dt) min(stiffness h^2, 1 / w)
//
// Here g_k is the gradient of the angle at particle k (Bridson, Marino and Fedkiw 2003), h the step, and w the sum of
// |g_k|^2 over the split masses. So a hinge has its true stiffness for as long as that is stable.
//
// Reads the hinge, and the working state and the pins of its particles. Writes to their sums: see `particles/pushes`.
#import common/counts
#import common/for_each
#import particles/fabric/pins
#import particles/fabric/strands
#import particles/pushes

#uniform pool_plan: PoolPlan
#texture read fabric_hinges: FabricHinge

// A hinge's damping over its stiffness, in s, and the most of its rate of turning that it damps in a step.
const DAMPING_TIME: f32 = 0.02;
const MOST_DAMPING: f32 = 0.3;

struct Bend {
    angle: f32,
    gradients: mat4x3f,
}

fn item_count() -> u32 {
    return select(0u, pool.hinges, launch.index < pool_plan.passes);
}

// The points count from the first end of the edge.
fn bend_of_triangles(edge: vec3f, left: vec3f, right: vec3f) -> Bend {
    let along = direction_or(edge, vec3(0.0));
    let left_normal = cross(along, left);
    let right_normal = cross(right, along);
    let at_left = left_normal / max(length_squared(left_normal), TINY);
    let at_right = right_normal / max(length_squared(right_normal), TINY);
    let fractions = vec2(dot(left, along), dot(right, along)) / max(length(edge), TINY);
    let at_head = -(at_left * fractions.x + at_right * fractions.y);
    let angle = arctangent(dot(cross(right_normal, left_normal), along), dot(left_normal, right_normal));
    return Bend(angle, mat4x3(-(at_left + at_right + at_head), at_head, at_left, at_right));
}

// The points count from the middle particle.
fn bend_of_rope(left: vec3f, right: vec3f) -> Bend {
    let axis = cross(right, left);
    let unit_axis = direction_or(axis, vec3(0.0));
    let at_left = cross(left, unit_axis) / max(length_squared(left), TINY);
    let at_right = cross(unit_axis, right) / max(length_squared(right), TINY);
    let angle = arctangent(length(axis), -dot(left, right));
    return Bend(angle, mat4x3(-(at_left + at_right), vec3(0.0), at_left, at_right));
}

// Whether a pin keeps a particle from giving way at all.
fn is_fixed(slot: u32) -> bool {
    if fabric_vertices_pin(slot) == NONE {
        return false;
    }
    let pin = own_pin(fabric_vertices_pin(slot));
    return is_holding(pin) && (pin.body == NONE || !has(bodies_flags(pin.body), BODY_DYNAMIC));
}

fn run(item: u32) {
    let hinge = fabric_hinges_at(item);
    let slots = hinge.vertices;
    enter_set(set_of_slot(slots.x));
    if launch.index >= own.passes || !begins_step() || is_frayed(slots.z) || is_frayed(slots.w) {
        return;
    }
    let origin = states_place_position(slots.x);
    let left = states_place_position(slots.z) - origin;
    let right = states_place_position(slots.w) - origin;
    var bend: Bend;
    if slots.x == slots.y {
        bend = bend_of_rope(left, right);
    } else {
        bend = bend_of_triangles(states_place_position(slots.y) - origin, left, right);
    }

    var response = 0.0;
    var turning = 0.0;
    for (var i = 0u; i < 4u; i++) {
        let motion = states_motion(slots[i]);
        response += f32(!is_fixed(slots[i])) * hinge.splits[i] * length_squared(bend.gradients[i]) / abs(motion.mass);
        turning += dot(bend.gradients[i], motion.velocity) * own.step;
    }
    var error = bend.angle - hinge.rest_angle;
    error -= 2.0 * PI * round(error / (2.0 * PI));
    let most = 1.0 / max(response, TINY);
    let stiffness = min(hinge.stiffness * own.step * own.step, most);
    let impulse = error * stiffness + turning * min(stiffness * DAMPING_TIME / own.step, MOST_DAMPING * most);
    for (var i = 0u; i < 4u; i++) {
        push_particle(slots[i], bend.gradients[i] * (-impulse / (abs(states_motion_mass(slots[i])) * own.spacing)));
    }
}
