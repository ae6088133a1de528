// One invocation per anti-roll bar. The bar is a spring against the difference in height of an axle's two wheels, along
// the chassis's own y axis. It pushes the wheels toward one height, and takes the reactions to the chassis.
//
// Reads the bar, its two joints and their bodies. Writes the three bodies' velocity sums.
#import common/counts
#import common/for_each
#import common/position
#import common/state
#import constraint/pushes
#import types/gameplay
#import types/joint

#buffer read bars: array<AntiRollBar>
#column read joints: Joint
#column read joint_states: JointState
#column read bodies: Body
#column read dynamics: Dynamics

fn item_count() -> u32 {
    return arrayLength(&bars);
}

fn is_driven(flags: u32) -> bool {
    return is_pushable(flags) && is_awake(flags);
}

fn run(item: u32) {
    let bar = bars[item];
    let slots = vec3(joints_body_b(bar.left), joints_body_b(bar.right), joints_body_a(bar.left));
    let left = bodies_at(slots.x);
    let right = bodies_at(slots.y);
    let chassis = bodies_at(slots.z);
    let is_broken = has(joint_states_flags(bar.left) | joint_states_flags(bar.right), JOINT_BROKEN);
    if is_broken || !is_driven(left.flags) || !is_driven(right.flags) || !is_driven(chassis.flags) {
        return;
    }
    let up = rotate(chassis.rotation, vec3(0.0, 1.0, 0.0));
    let right_to_left = between(right, left);
    // The force is held through the tick, so a stiffer bar than this would make the wheels ring.
    let stiffness = min(bar.stiffness, 0.5 / (dynamics_inverse_mass(slots.x) * tick.dt * tick.dt));
    let on_right = up * (stiffness * dot(right_to_left, up) * tick.dt);
    add_push(slots.x, dynamics_inverse_mass(slots.x), -on_right, vec3(0.0));
    add_push(slots.y, dynamics_inverse_mass(slots.y), on_right, vec3(0.0));
    add_push_and_moment(slots.z, vec3(0.0), cross(right_to_left, on_right) * dynamics_inverse_mass(slots.z));
}
