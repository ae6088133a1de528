// Applies a mechanism's impulses to one of its links.
//
// A link under tension gets added inertia, for the reason that `joints/tension` gives. Here all its joints are known at
// once, so it gets only what they need together. That inertia resists any change from the spin that the substep began
// with, less a little, which damps the ringing that the substeps could not follow anyway. Inertia that is added
// to a link that is spinning joins it at rest, since otherwise it would bring energy with it.
#import constraint/column_bodies
#import constraint/zone_pass
#import joints/caps
#import joints/mechanism/workspace
#import joints/tension

#column read_write burdens: Burden

// A link gets this multiple of k h^2 as its inertia, and so rings at no more than a radian a substep.
const LINK_INERTIA_OVER_STIFFNESS: f32 = 1.0;
// A solve is repeated if it has left a link with less than this fraction of the inertia that it needs.
const ENOUGH_INERTIA: f32 = 0.5;
// The fraction of a link's spin that its added inertia keeps from one substep to the next.
const KEPT_SPIN: f32 = 0.8;
// Several joints may be recovering at once, so a link may gain this multiple of the speeds of `joints/caps`.
const RECOVERY_LEEWAY: f32 = 2.0;

// What the nodes of a link come to.
struct LinkLoad {
    // Their accumulated impulses, and the changes that the last solve made to those.
    total: Twist,
    change: Twist,
    needed_inertia: f32,
    // Whether any of the link's joints is solved in this tick.
    is_present: bool,
}

fn load_on_link(mechanism: Mechanism, link: u32) -> LinkLoad {
    var load: LinkLoad;
    let ends = planned(mechanism.links + link);
    // The loop tests its condition at the end, for the reason given in `common/for_each`.
    var end = ends.x;
    loop {
        let node = node_address(mechanism, planned(end).x);
        let side = planned(end).y;
        let jacobian = side_jacobian(node, side);
        let impulses = fetch(node + IMPULSES);
        let changes = fetch(node + CHANGES).xyz;
        let levers = fetch(node + LEVERS);
        let lever = select(levers.xz, levers.yw, side == 1u);
        let total = Twist(jacobian.linear * impulses.xyz, jacobian.angular * impulses.xyz);
        load.total.linear += total.linear;
        load.total.angular += total.angular;
        load.change.linear += jacobian.linear * changes;
        load.change.angular += jacobian.angular * changes;
        let stiffness = max(lever.x * length(total.linear), length(total.angular));
        load.needed_inertia += LINK_INERTIA_OVER_STIFFNESS * tick.substep * stiffness + lever.y;
        load.is_present |= impulses.w == 1.0;
        end++;
        if end >= ends.y {
            break;
        }
    }
    return load;
}

// What `update_link` is to do.
struct LinkUpdate {
    // Whether a solve has left changes to apply.
    has_changes: bool,
    // Whether the Jacobians are new, so that the impulses have to be applied afresh along them.
    relinearizes: bool,
    // Whether the matrix is about to be factored anyway, and whether it may still be.
    is_factored_anyway: bool,
    may_be_factored: bool,
}

// The inverse inertia of a link as it now lies. The contacts keep to that of the start of the tick, but the joints of a
// thin body that turns fast would then add energy. A body with a locked rotation keeps its own too.
fn current_inverse_inertia(slot: u32) -> mat3x3f {
    let inertia = inertia_of(slot);
    let turns_freely = !has(inertia.locks, LOCK_RX | LOCK_RY | LOCK_RZ);
    let turn = rotation_matrix(select(vec4(0.0), delta_rotation_of(slot), turns_freely) + IDENTITY);
    return turn * angular_response(inertia) * transpose(turn);
}

struct LinkOutcome {
    // Whether the link's response has changed, so that the matrix has to be factored again.
    is_changed: bool,
    // How much speed it has gained in this tick, as a multiple of what taking errors out may give it.
    haste: f32,
}

fn haste_of(slot: u32, velocity: Twist) -> f32 {
    let speed = (length(velocity.linear) - length(start_states_linear(slot))) / recovery_speed(tick.max_speed);
    let spin = (length(velocity.angular) - length(start_states_angular(slot))) / recovery_spin();
    return max(speed, spin) / RECOVERY_LEEWAY;
}

fn update_link(mechanism: Mechanism, link: u32, visit: ZoneVisit, update: LinkUpdate) -> LinkOutcome {
    let load = load_on_link(mechanism, link);
    if !load.is_present {
        return LinkOutcome();
    }
    let slot = slot_of_link(mechanism, link);
    let address = link_address(mechanism, link);
    var response = link_response(address);
    let before = velocity_of(slot);
    var applied = Twist(fetch(address + APPLIED_LINEAR).xyz, fetch(address + APPLIED_ANGULAR).xyz);
    var start_spin = fetch(address + START_SPIN).xyz;
    if visit.solver_pass == PASS_WARM_START {
        applied = Twist();
        start_spin = start_states_angular(slot);
    }
    var inflation = 1.0;
    if visit.has_burdens {
        inflation = burdens_inflation(slot);
    }
    var added = Twist();
    if update.has_changes {
        added = Twist(response.linear * load.change.linear, response.angular * load.change.angular);
    }

    let inverse_inertia = current_inverse_inertia(slot) * (1.0 / inflation);
    let own_inertia = 1.0 / max(largest(diagonal_of(inverse_inertia)), TINY);
    let needed_inertia = min(load.needed_inertia, MAX_ADDED_INERTIA * own_inertia);
    let is_too_light = ENOUGH_INERTIA * needed_inertia > own_inertia + response.added_inertia;
    let is_changed = update.is_factored_anyway
        || (update.may_be_factored && (is_too_light || inflation != response.inflation));
    let earlier_inertia = select(response.added_inertia, FAR, visit.solver_pass == PASS_WARM_START);
    if is_changed {
        response.added_inertia = max(needed_inertia - own_inertia, 0.0);
    }
    let scale = added_inertia_scale(response.added_inertia, inverse_inertia);
    if is_changed {
        response.linear = linear_response(inertia_of(slot)) / inflation;
        response.angular = symmetric_product(scale, inverse_inertia);
        response.inflation = inflation;
        put_link_response(address, response);
    }
    let joining_inertia = max(response.added_inertia - earlier_inertia, 0.0);
    start_spin *= 1.0 - joining_inertia / max(response.added_inertia, TINY);

    // The relax pass only adds to what has been applied. To apply it all along the new Jacobians would drain a swing.
    if visit.solver_pass == PASS_RELAX {
        added.angular -= response.angular * (joining_inertia * (before.angular + added.angular));
    } else if update.relinearizes || is_changed {
        let resisted = before.angular - KEPT_SPIN * start_spin;
        added.linear = response.linear * load.total.linear - applied.linear / inflation;
        let carried = scale * (resisted - applied.angular / inflation);
        added.angular = response.angular * load.total.angular + carried - resisted;
    }
    added = Twist(finite_or_zero(added.linear), finite_or_zero(added.angular));
    let after = Twist(before.linear + added.linear, before.angular + added.angular);
    store_velocity(slot, after);
    put3(address + APPLIED_LINEAR, applied.linear + inflation * added.linear);
    put3(address + APPLIED_ANGULAR, applied.angular + inflation * added.angular);
    put3(address + START_SPIN, select(start_spin, after.angular, visit.solver_pass == PASS_RELAX));
    return LinkOutcome(is_changed, haste_of(slot, after));
}
