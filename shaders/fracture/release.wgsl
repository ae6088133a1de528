// One workgroup per tested carrier, if anything breaks. Gives each fragment of a carrier that has come apart its own
// body, and each piece its new carrier. A doomed piece is killed.
//
// This comes before `finish/bodies`, which has yet to add the tick's displacement to each position.
//
// Reads the fragments, their velocity sums, and the carrier's body, motion and dynamics. Writes the pieces, the bodies
// and motions, `fragment_dynamics`, and with a `launch.mode` of one the previous poses.
#import common/inertia
#import constraint/velocity_sums
#import fracture/labels
#import fracture/principal_axes
#import fracture/verdict
#import types/drawing
#import types/scratch

#buffer read fragments: array<Fragment>
#column read_write pieces: Piece
#column read_write bodies: Body
#column read_write motions: Motion
#column read dynamics: Dynamics
#column write fragment_dynamics: Dynamics
#column write previous_poses: PreviousPose

// No principal moment may be less than the largest divided by this: see `with_bounded_slenderness` on the host.
const MAX_SLENDERNESS: f32 = 3e4;
// A break speeds up a fragment's rim about its centre by at most this many times the limit on the centre itself.
const SPIN_LIMIT: f32 = 1.5;

// The carrier as the solver left it.
var<private> old_body: Body;
var<private> old_motion: Motion;
// Over this invocation's fragments: the momentum that they should have and have not got, and in w their mass.
var<private> shortfall: vec4f;

fn is_member(slot: u32) -> bool {
    return fragments[slot].tested_in == tick_stamp() && fragments[slot].test == test_index;
}

fn origin_of_carrier(slot: u32) -> vec3f {
    return origin_of_frame(breakable, pieces_number(slot));
}

fn reach_of_fragment(label: u32, range: vec2u, center: vec3f) -> f32 {
    var reach = 0.0;
    for (var number = range.x; number < range.y; number++) {
        if label_of(number) == label {
            reach = max(reach, distance(piece_center(breakable, number), center) + piece_reach(breakable, number));
        }
    }
    return reach;
}

// Returns the dynamics that it has stored.
fn give_mass(carrier: u32, root: u32, is_single: bool) -> Dynamics {
    let range = range_of(root + 1u, is_single);
    let mass = mass_of_fragment(root + 1u, range);
    let axes = principal_axes_of(mass.inertia);
    var properties = dynamics_at(carrier);
    properties.center = mass.center - origin_of_carrier(carrier);
    properties.inverse_mass = 1.0 / mass.mass;
    properties.principal_axes = axes.rotation;
    properties.inverse_moments = 1.0 / max(axes.moments, vec3(largest(axes.moments) / MAX_SLENDERNESS));
    properties.reach = reach_of_fragment(root + 1u, range, mass.center);
    set_fragment_dynamics(carrier, properties);
    return properties;
}

// How a point of the fracture's frame would move now, if the carrier had gained no velocity in this tick.
fn unloaded_velocity_at(point: vec3f) -> Twist {
    let linear = old_motion.linear - rotate(test.rotation, test.gained);
    let angular = old_motion.angular - rotate(test.rotation, test.gained_spin);
    return Twist(linear + cross(angular, rotate(old_body.rotation, point - test.center)), angular);
}

fn limit_on_change() -> f32 {
    return limit_on_relief(bitcast<f32>(atomicLoad(&piece_loads[test.carrier].speed_at_stake)));
}

fn release_fragment(root: u32) {
    let slot = slot_of_piece(breakable, root);
    let fragment = fragments[slot];
    let properties = give_mass(fragment.carrier, root, fragment.size == 1u);
    let is_new = fragment.carrier != test.carrier;
    let shift = origin_of_carrier(fragment.carrier) - test.origin;
    let own_flags = bodies_flags(fragment.carrier);

    var body = old_body;
    let swing = old_body.arm - rotate(old_body.rotation, test.center - test.origin);
    body.offset += swing + rotate(old_body.rotation, shift);
    body.arm = rotate(old_body.rotation, properties.center);
    body.rest_time = 0.0;
    body.flags = own_flags | BODY_OWN_MASS;
    if is_new {
        body.flags = (body.flags & ~BODY_CARRIED) | select(BODY_DYNAMIC, 0u, has(own_flags, BODY_DISABLED));
        set_pieces_freed_in(slot, tick.number);
        if launch.mode == 1u {
            let offset = old_body.offset + rotate(test.rotation, shift);
            set_previous_poses(slot, PreviousPose(body.cell, tick_stamp(), offset, test.rotation));
        }
    }
    set_bodies(fragment.carrier, body);

    // The impulses were in the axes that the tick began with.
    var at_start = body;
    at_start.rotation = test.rotation;
    var unlocked = properties;
    unlocked.locks = 0u;
    let push = take_velocity_change(slot);
    let spin = angular_response(world_inertia(at_start, unlocked)) * (push.angular / properties.inverse_mass);
    let unloaded = unloaded_velocity_at(fragment.center);
    let limit = limit_on_change();
    let spin_limit = SPIN_LIMIT * limit / properties.reach;
    var motion = old_motion;
    motion.linear = unloaded.linear + clamp_length(rotate(test.rotation, fragment.linear) + push.linear, limit);
    motion.angular = unloaded.angular + clamp_length(rotate(test.rotation, fragment.angular) + spin, spin_limit);
    shortfall += vec4(old_motion.linear + push.linear - motion.linear, 1.0) / properties.inverse_mass;
    motion.linear *= free_to_move(properties.locks);
    motion.angular *= free_to_turn(properties.locks);
    motion.delta_angle *= f32(!is_new);
    motion.speed_limit = 0.0;
    set_motions(fragment.carrier, motion);
    // The next tick's test finds the true bound.
    set_pieces_safe_force(fragment.carrier, select(0.0, FAR, fragment.size == 1u));
}

fn kill(slot: u32) {
    let kept_flags = bodies_flags(slot) & (BODY_WHOLE | BODY_PIECE | BODY_LISTED);
    set_bodies_flags(slot, kept_flags | BODY_DEAD | BODY_KILLED);
    set_motions(slot, Motion());
}

// Returns whether the piece stays with the old carrier.
fn move_piece(number: u32, event_flags: u32) -> bool {
    let slot = slot_of_piece(breakable, number);
    let root = fragments[slot].root;
    var carrier = test.carrier;
    var is_debris = false;
    if root != NONE {
        carrier = fragments[root].carrier;
        is_debris = fragments[root].inverse_mass * breakable.debris_mass >= 1.0;
    }
    let flags = pieces_flags(slot);
    let remounts = carrier != test.carrier || !has(flags, PIECE_MOUNTED);
    let position = piece_center(breakable, number) - origin_of_carrier(carrier);
    set_pieces_carrier(slot, carrier);
    set_pieces_position(slot, position);
    set_pieces_flags(slot, flags | PIECE_MOUNTED | PIECE_DAMAGED | select(0u, PIECE_REMOUNTS, remounts));
    if has(flags, PIECE_DOOMED) {
        // Its shape has to be looked at once more, to lose its proxy.
        set_pieces_flags(slot, flags | PIECE_MOUNTED | PIECE_REMOUNTS);
        _ = take_velocity_change(slot);
        kill(slot);
        return false;
    }
    if is_root(number) {
        release_fragment(number);
    }
    if carrier != slot {
        set_bodies_cell(slot, vec3(0));
        set_bodies_offset(slot, position);
        set_bodies_island(slot, carrier);
    }
    let events = select(0u, BODY_DEBRIS, is_debris) | select(0u, event_flags, carrier != test.carrier);
    set_bodies_flags(slot, bodies_flags(slot) | events);
    return carrier == test.carrier;
}

// Together the fragments are to have the momentum that the solver left the carrier with, and what they have been given
// back. The limit on their speeds takes from that, so they share out the difference.
fn restore_momentum() {
    let mass = workgroup_sum(shortfall.w);
    let missing = vec3(workgroup_sum(shortfall.x), workgroup_sum(shortfall.y), workgroup_sum(shortfall.z));
    let share = clamp_length(missing / max(mass, TINY), limit_on_change()) * free_to_move(dynamics_locks(test.carrier));
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let fragment = fragments[slot_of_piece(breakable, first_piece(rest))];
        if is_root(first_piece(rest)) {
            set_motions_linear(fragment.carrier, motions_linear(fragment.carrier) + share);
        }
    }
}

fn run() {
    let verdict = uniform_word(verdict_of(test.carrier));
    if !has(verdict, VERDICT_DIVIDED) {
        return;
    }
    find_own_pieces();
    clear_labels();
    var removes = false;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        let slot = slot_of_piece(breakable, first_piece(rest));
        let root = fragments[slot].root;
        let label = pieces_number(select(root, slot, root == NONE)) + 1u;
        atomicStore(&labels[first_piece(rest)], select(label, GROUND, root == NONE));
        removes |= has(pieces_flags(slot), PIECE_DOOMED);
    }
    old_body = bodies_at(test.carrier);
    old_motion = motions_at(test.carrier);
    // A fragment that only changes its carrier, because that has been removed, has not broken.
    let keeps_all = workgroup_max(f32(removes)) == 0.0;
    let has_broken = keeps_all || has(verdict, VERDICT_CUT) || is_held();
    var keeps_any = false;
    for (var rest = own_pieces; rest != 0u; rest &= rest - 1u) {
        keeps_any |= move_piece(first_piece(rest), select(0u, BODY_FRACTURED, has_broken));
    }
    if uniform_word(u32(keeps_all && !is_held() && !has(verdict, VERDICT_TIED))) == 1u {
        restore_momentum();
    }
    let is_empty = workgroup_max(f32(keeps_any)) == 0.0;
    if invocation == 0u && test.carrier == breakable.whole {
        let flags = pieces_flags(test.carrier);
        set_pieces_flags(test.carrier, flags | PIECE_MOUNTED | select(PIECE_REMOUNTS, 0u, has(flags, PIECE_MOUNTED)));
        if is_empty && !is_held() {
            kill(test.carrier);
        }
    }
}
