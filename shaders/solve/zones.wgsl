// One workgroup per zone. Takes the zone's constraints through the pass that `launch.index` names, in as many
// sweeps as the zone has. A sweep takes the contacts colour by colour, and then solves each mechanism directly.
// `launch.mode` is one in the first substep. The ordinary warm start has the contacts, so this one has only the joints.
//
// Reads the zone and its lists and rows. Reads and writes its bodies in their columns, their burdens, the rows'
// impulses and the workspace. `joints/mechanism/solve` or `solve/no_mechanisms` supplies `solve_mechanism`.
#import constraint/zone_pass
#import solve/burden
#import solve/merge
#import solve/substep_row
#import solve/zone_momentum

#column read zones: Zone
#column read zone_bodies: ZoneBody
#column read zone_contacts: ZoneContact

// With n sweeps the over-relaxation is  2 / (1 + this / n).  The last sweeps have less, to leave the bodies calm.
const RELAXATION_SWEEPS: f32 = 3.0;
const CALMING_SWEEPS: f32 = 2.0;
// A contact of an inflated body is stiff already, and can take only this fraction of its zone's stiffening.
const INFLATED_STIFFENING: f32 = 1.0 / 6.0;
// Of several bodies under one load, each takes up to this multiple of that.
const MAX_SHARED_STIFFENING: f32 = 3.0;

// `launch` goes through workgroup memory, so that no branch depends on a uniform alone. That would make lavapipe
// optimise the kernel again at each dispatch.
var<workgroup> shared_zone: Zone;
var<workgroup> shared_launch: vec2u;

fn note_contact_load(contact: ZoneContact) {
    let impulse = sum4(impulses_normal(contact.row));
    note_load(contact.bodies.x, impulse);
    note_load(contact.bodies.y, impulse);
}

// `body` may be NONE.
fn inflated_inverse_mass(body: u32, inflation: f32) -> f32 {
    if body == NONE {
        return 0.0;
    }
    return start_states_inertia_inverse_mass(body) / inflation;
}

// The fraction of its zone's stiffening that the contact of an inflated body gets. A spring that grew in proportion to
// its load would sink as far under any, and several would not share a load evenly. So it is stiffer under a part.
fn inflated_stiffening(bodies: vec2u, inflations: vec2f, heaviest: f32) -> f32 {
    let lighter = max(inflated_inverse_mass(bodies.x, inflations.x), inflated_inverse_mass(bodies.y, inflations.y));
    let parts = INFLATION_OVER_LOAD * heaviest * lighter;
    return INFLATED_STIFFENING * clamp(sqrt(sqrt(parts)), 1.0, MAX_SHARED_STIFFENING);
}

fn sweep_contact(contact: ZoneContact, zone: Zone, index: u32) {
    let left = f32(zone.sweeps - 1u - index);
    let slack = max(RELAXATION_SWEEPS / f32(zone.sweeps), CALMING_SWEEPS / (left + CALMING_SWEEPS));
    let inflations = vec2(inflation_of(contact.bodies.x), inflation_of(contact.bodies.y));
    let share = 1.0 / max(inflations.x, inflations.y);
    sweep = Sweep(
        inflations,
        mix(1.0, max(2.0 / (1.0 + slack), 1.0), share),
        max(zone.stiffening * mix(inflated_stiffening(contact.bodies, inflations, zone.heaviest), 1.0, share), 1.0),
        index == 0u,
        left == 0.0,
    );
    solve_contact(contact.row);
    note_contact_load(contact);
}

fn merge_bodies(zone: Zone, invocation: u32) {
    for (var index = zone.bodies.x + invocation; index < zone.bodies.y; index += ZONE_GROUP_SIZE) {
        if start_states_jacobi_load(zone_bodies_slot(index)) > 0u {
            merge_sums(zone_bodies_slot(index));
        }
    }
    column_barrier();
}

fn sweep_contacts(zone: Zone, sweep_index: u32, invocation: u32) {
    for (var index = zone.bodies.x + invocation; index < zone.bodies.y; index += ZONE_GROUP_SIZE) {
        shift_burden(zone_bodies_at(index));
    }
    column_barrier();
    var first = zone.contacts.x;
    while first < zone.contacts.y {
        let end = zone_contacts_color_end(first) / COLORS_WITH_JACOBI;
        let has_no_color = zone_contacts_color_end(first) % COLORS_WITH_JACOBI == UNCOLORED;
        is_jacobi_turn = has_no_color;
        for (var index = first + invocation; index < end; index += ZONE_GROUP_SIZE) {
            sweep_contact(zone_contacts_at(index), zone, sweep_index);
        }
        column_barrier();
        if has_no_color {
            merge_bodies(zone, invocation);
        }
        first = end;
    }
}

fn begin_pass(zone: Zone, is_warming: bool, invocation: u32) {
    for (var index = zone.bodies.x + invocation; index < zone.bodies.y; index += ZONE_GROUP_SIZE) {
        if is_warming {
            reset_burden(zone_bodies_slot(index));
        } else {
            take_up_burden(zone_bodies_slot(index));
        }
    }
    // The last sweep of any later pass leaves the loads for the next.
    let end = select(0u, zone.contacts.y, is_warming);
    for (var index = zone.contacts.x + invocation; index < end; index += ZONE_GROUP_SIZE) {
        note_contact_load(zone_contacts_at(index));
    }
    column_barrier();
}

fn end_pass(zone: Zone, invocation: u32) {
    for (var index = zone.bodies.x + invocation; index < zone.bodies.y; index += ZONE_GROUP_SIZE) {
        let slot = zone_bodies_slot(index);
        set_burdens(slot, burden_after_sweep(slot));
    }
}

@compute @workgroup_size(ZONE_GROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if invocation == 0u {
        let index = workgroup.y * ROW_GROUPS + workgroup.x;
        shared_zone = Zone();
        if index < count(ZONES) * count(RUNNING) {
            shared_zone = zones_at(index);
        }
        shared_launch = vec2(launch.index, launch.mode);
        clear_lag_sums();
    }
    let zone = workgroupUniformLoad(&shared_zone);
    let launched = workgroupUniformLoad(&shared_launch);
    solver_pass = launched.x;
    let is_warming = launched.x == PASS_WARM_START;
    let sweeps_contacts = zone.contacts.x < zone.contacts.y && !is_warming;

    begin_pass(zone, is_warming, invocation);
    for (var index = 0u; index < select(zone.sweeps, 1u, is_warming); index++) {
        if sweeps_contacts {
            sweep_contacts(zone, index, invocation);
        }
        let visit = ZoneVisit(
            launched.x, launched.y == 1u, index == 0u, index + 1u == zone.sweeps,
            sweeps_contacts, zone.attempts, zone.heaviest,
        );
        for (var mechanism = zone.mechanisms.x; mechanism < zone.mechanisms.y; mechanism++) {
            solve_mechanism(mechanism, visit, invocation);
        }
    }
    if sweeps_contacts {
        end_pass(zone, invocation);
    }
    if sweeps_contacts && launched.x == PASS_RELAX && zone.mechanisms.x == zone.mechanisms.y {
        keep_momentum(zone, invocation);
    }
}
