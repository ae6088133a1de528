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
#import types/scratch

#column read joints: Joint
#column read joint_axes: JointAxis
#column read start_states: StartState
#column read dynamics: Dynamics
#buffer read_write claims: array<Claims>

// These say how far a joint may give: by a gap as a fraction of its bodies' size, and by an angle in radians. The
// levers of a machine magnify its errors, and those of a rope do not. A ragdoll is meant to give under a blow.
const MACHINE_TOLERANCE = vec2(0.001, 0.002);
const FREE_HINGE_TOLERANCE = vec2(0.001, 0.02);
const ROPE_TOLERANCE = vec2(0.03, 0.1);
const RAGDOLL_TOLERANCE = vec2(0.1, 0.5);
// A joint that is flagged stays so until its load is this fraction of what flagged it.
const RELEASE_FRACTION: f32 = 0.25;

fn start_inertia_or_zero(body: u32) -> Inertia {
    if body == NONE {
        return Inertia();
    }
    return start_states_inertia(body);
}

// A servo with no proportional gain is only friction.
fn holds_a_pose(axis: JointAxis) -> bool {
    return has(axis.flags, AXIS_SERVO) && axis.gains.x > 0.0;
}

// `axis` is the joint's last one, which has its drive. `contrast` is that of its bodies' masses. A ragdoll's joint is
// taken to be a ball joint or a hinge with limits and no drive, and a wheel is left to its suspension.
fn tolerated_errors(slot: u32, kind: u32, axis: JointAxis, contrast: f32, lighter: u32) -> vec2f {
    // A contrast stands for a load that hangs on a whole chain of joints, unless the lighter body lies against
    // something, as a limb does in a heap. A body holds a colour for each of its contacts.
    let is_lying = contrast > 1.0 && contrast < f32(LOPSIDED_RATIO) && atomicLoad(&claims[lighter].used) != 0u;
    let rope_gap = max(ROPE_TOLERANCE.x / select(contrast, 1.0, is_lying), MACHINE_TOLERANCE.x);
    let in_rope = vec2(rope_gap, ROPE_TOLERANCE.y);
    if !JOINT_EXTRAS {
        return in_rope;
    }
    let is_passive = !has(axis.flags, AXIS_MOTOR) && !holds_a_pose(axis);
    let is_ball = is_passive && kind == JOINT_SPHERICAL;
    let is_hinge = is_passive && kind == JOINT_REVOLUTE;
    let is_limited = has(joint_axes_flags(axis_index(slot, 0u)) | joint_axes_flags(axis_index(slot, 1u)), AXIS_LIMITED);
    let is_limb = (is_ball || is_hinge) && is_limited && contrast < f32(LOPSIDED_RATIO);
    var errors = select(MACHINE_TOLERANCE, FREE_HINGE_TOLERANCE, is_hinge);
    errors = select(errors, in_rope, is_ball);
    errors = select(errors, RAGDOLL_TOLERANCE, is_limb);
    return select(errors, vec2(ROPE_TOLERANCE.x, FAR), kind == JOINT_WHEEL);
}

// Whether a servo is so stiff that it holds its two bodies as one within a substep. In a chain of such servos, each
// would undo the work of the last.
fn is_stiff_servo(kind: u32, axis: JointAxis, a: Inertia, b: Inertia) -> bool {
    let response = select(largest(a.diagonal + b.diagonal), a.inverse_mass + b.inverse_mass, kind == JOINT_PRISMATIC);
    let damping = tick.substep * (axis.gains.z + tick.substep * axis.gains.x);
    let joins_two = a.inverse_mass > 0.0 && b.inverse_mass > 0.0;
    return holds_a_pose(axis) && kind != JOINT_WHEEL && joins_two && damping * response > 1.0;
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
    let axis = joint_axes_at(axis_index(slot, max(joint.axis_count, 1u) - 1u));
    let tolerated = tolerated_errors(slot, joint.kind, axis, contrast, lighter);
    var is_giving = gap > size * tolerated.x;
    if JOINT_EXTRAS {
        let angular = torque_so_far(slot) / f32(tick.substeps);
        let about = direction_or(angular, vec3(0.0));
        let turn = compliance * dot(angular, angular_response(a) * about + angular_response(b) * about);
        is_giving |= turn > tolerated.y || is_stiff_servo(joint.kind, axis, a, b);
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
