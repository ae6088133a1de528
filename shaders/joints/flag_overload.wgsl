// Flags a joint that has borne more than one sweep a pass can hold, for `joints/keep`. In the next tick the joint's
// mechanism is then solved directly.
//
// As for a contact, the tests go by the load and by how far an ordinary joint would give under it.
#import common/counters
#import common/inertia
#import constraint/joint_layout
#import constraint/overload
#import joints/load
#import joints/springs

#column read joints: Joint
#column read joint_axes: JointAxis
#column read start_states: StartState
#column read dynamics: Dynamics

// The gap that is tolerated, as a fraction of the bodies' size. The levers of a machine magnify its gaps, and those of
// a rope do not. So a ball joint between bodies of one mass may have the second, and less in proportion as they differ.
const TOLERATED_GAP: f32 = 0.001;
const TOLERATED_BALL_GAP: f32 = 0.03;
// The angles by which joints may give, in radians. The passive ones of a ragdoll may give most.
const TOLERATED_TURN: f32 = 0.002;
const TOLERATED_HINGE_TURN: f32 = 0.02;
const TOLERATED_BALL_TURN: f32 = 0.1;
// A joint that is flagged stays so until its load is this fraction of what flagged it.
const RELEASE_FRACTION: f32 = 0.25;

fn start_inertia_or_zero(body: u32) -> Inertia {
    if body == NONE {
        return Inertia();
    }
    return start_states_inertia(body);
}

// `axis` is the joint's last one, which has its drive. A wheel is left to its suspension.
fn tolerated_turn(kind: u32, axis: JointAxis) -> f32 {
    let is_passive = !has(axis.flags, AXIS_MOTOR | AXIS_SERVO);
    var turn = TOLERATED_TURN;
    turn = select(turn, TOLERATED_HINGE_TURN, kind == JOINT_REVOLUTE && is_passive);
    turn = select(turn, TOLERATED_BALL_TURN, kind == JOINT_SPHERICAL && is_passive);
    return select(turn, FAR, kind == JOINT_WHEEL);
}

// Whether a servo is so stiff that it holds its two bodies as one within a substep. In a chain of such servos, each
// would undo the work of the last.
fn is_stiff_servo(kind: u32, axis: JointAxis, a: Inertia, b: Inertia) -> bool {
    let response = select(largest(a.diagonal + b.diagonal), a.inverse_mass + b.inverse_mass, kind == JOINT_PRISMATIC);
    let damping = tick.substep * (axis.gains.z + tick.substep * axis.gains.x);
    let joins_two = a.inverse_mass > 0.0 && b.inverse_mass > 0.0;
    return has(axis.flags, AXIS_SERVO) && kind != JOINT_WHEEL && joins_two && damping * response > 1.0;
}

// `impulse` is that of the joint's linear equality rows in the last substep.
fn is_overloaded(slot: u32, row: JointRow, impulse: vec3f, was_overloaded: bool) -> bool {
    let joint = joints_at(slot);
    let a = start_inertia_or_zero(joint.body_a);
    let b = start_inertia_or_zero(joint.body_b);
    let inverse_masses = vec2(a.inverse_mass, b.inverse_mass);
    let contrast = select(mass_contrast(inverse_masses), 1.0, JOINT_EXTRAS && joint.kind == JOINT_WHEEL);
    // A chain with a heavy end may go slack for a while, and must not be caught out when it snaps taut.
    if was_overloaded && contrast >= f32(LOPSIDED_RATIO) {
        return true;
    }
    let compliance = select(1.0, 1.0 / RELEASE_FRACTION, was_overloaded) / constraint_spring(1.0).stiffness;
    let linear = select(impulse, joint_states_force(slot) / f32(tick.substeps), JOINT_EXTRAS);
    let gap = compliance * length(linear) * (a.inverse_mass + b.inverse_mass);
    let levers = vec2(length(row.lever_a), length(row.lever_b)) * sign(inverse_masses);
    let lighter = select(joint.body_b, joint.body_a, a.inverse_mass > b.inverse_mass);
    let size = max(levers.x + levers.y, dynamics_reach(lighter));
    let is_lax = !JOINT_EXTRAS || joint.kind == JOINT_SPHERICAL || joint.kind == JOINT_WHEEL;
    var is_giving = gap > size * max(TOLERATED_BALL_GAP * f32(is_lax) / contrast, TOLERATED_GAP);
    if JOINT_EXTRAS {
        let axis = joint_axes_at(axis_index(slot, max(joint.axis_count, 1u) - 1u));
        let angular = torque_so_far(slot) / f32(tick.substeps);
        let about = direction_or(angular, vec3(0.0));
        let turn = compliance * dot(angular, angular_response(a) * about + angular_response(b) * about);
        is_giving |= turn > tolerated_turn(joint.kind, axis) || is_stiff_servo(joint.kind, axis, a, b);
        // No mechanism has a gear or a soft joint.
        is_giving &= joint.kind != JOINT_GEAR && !has(joint.options, JOINT_SOFT);
    }
    return is_giving;
}

fn flag_overload(slot: u32, row: JointRow, impulse: vec3f) {
    let old_flags = joint_states_flags(slot);
    var flags = old_flags & ~(JOINT_OVERLOADED | JOINT_IN_ZONE);
    if is_overloaded(slot, row, impulse, has(old_flags, JOINT_OVERLOADED)) {
        flags |= JOINT_OVERLOADED;
        set_count(OVERLOADS, 1u);
    }
    if flags != old_flags {
        set_joint_states_flags(slot, flags);
    }
}
