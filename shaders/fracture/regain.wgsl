// One invocation per active body, if anything breaks. The three values of `launch.index` take a group through the last
// steps of `fracture/relief`: its bodies sum their masses and the momentum that they lost, its root works out their
// shares, and each body takes its share. A body that is in no group takes its own impulses in the last step.
//
// Reads the body and its start state. Reads and writes its relief, its velocity sums and its velocity.
#import common/counts
#import common/for_counted
#import common/inertia
#import constraint/pushes
#import fracture/relief

#column read listed_bodies: u32
#column read bodies: Body
#column read start_states: StartState
#column read_write motions: Motion

fn item_count() -> u32 {
    return count(ALL_RELIEVED_BODIES);
}

fn fraction_of(group: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&reliefs[group].fraction));
}

fn limit_of(group: u32, lost_speed: f32) -> f32 {
    return limit_on_relief(lost_speed + bitcast<f32>(atomicLoad(&reliefs[group].speed_at_stake)));
}

// The lost momentum goes in the angular sums, which a group has no other use for.
fn add_to_group(slot: u32, group: u32, start: StartState) {
    let mass = start_states_at(group).inertia.inverse_mass / start.inertia.inverse_mass;
    add_push_and_moment(group, vec3(0.0), mass * (start.linear - motions_linear(slot)));
    let words = fixed_point(mass);
    atomicAdd(&reliefs[group].mass[1], high_word_with_carry(words, atomicAdd(&reliefs[group].mass[0], words.x)));
    atomicOr(&reliefs[group].flags, atomicLoad(&reliefs[slot].flags));
}

fn share_out(group: u32) {
    let sums = take_velocity_change(group);
    let given_back = sums.linear;
    let lost = sums.angular;
    let mass = f32(atomicLoad(&reliefs[group].mass[1])) + f32(atomicLoad(&reliefs[group].mass[0])) / TWO_TO_THE_32;
    // A group that lost most of its momentum to something else gets back only as much as the fragments gave.
    let fraction = min(fraction_of(group), length(given_back) / max(length(lost), TINY));
    let is_grounded = has(atomicLoad(&reliefs[group].flags), RELIEF_GROUNDED);
    let remainder = clamp_length((given_back - fraction * lost) / mass, limit_of(group, 0.0));
    reliefs[group].remainder = select(remainder, vec3(0.0), is_grounded);
    atomicStore(&reliefs[group].fraction, bitcast<u32>(max(fraction, TINY)));
}

fn change_velocity(slot: u32, linear: vec3f, angular: vec3f) {
    if any(linear != vec3(0.0)) || any(angular != vec3(0.0)) {
        set_motions_linear(slot, motions_linear(slot) + linear);
        set_motions_angular(slot, motions_angular(slot) + angular);
        // Whatever squeezed the body has given way.
        set_motions_speed_limit(slot, 0.0);
    }
}

fn run(item: u32) {
    let slot = listed_bodies_at(item);
    if !is_relieved(slot, bodies_flags(slot)) {
        return;
    }
    let start = start_states_at(slot);
    let free = free_to_move(start.inertia.locks);
    if !is_linked(slot) {
        if launch.index == 2u {
            let push = take_velocity_change(slot);
            let spin = angular_response(start.inertia) * (push.angular / max(start.inertia.inverse_mass, TINY));
            let limit = limit_of(slot, distance(start.linear, motions_linear(slot)));
            // The cap on spin may have kept the blow from turning the body as much as it would have.
            let most_spin = distance(start.angular, motions_angular(slot));
            change_velocity(slot, clamp_length(push.linear, limit) * free, clamp_length(spin, most_spin));
        }
        return;
    }
    let group = root_of(slot);
    let fraction = fraction_of(group);
    if fraction == 0.0 {
        return;
    }
    if launch.index == 0u {
        add_to_group(slot, group, start);
    } else if launch.index == 1u && slot == group {
        share_out(group);
    } else if launch.index == 2u {
        let linear = fraction * (start.linear - motions_linear(slot)) + reliefs[group].remainder * free;
        change_velocity(slot, linear, fraction * (start.angular - motions_angular(slot)));
    }
}
