// Keeps the momentum of a zone that nothing immovable touches. The lags that a tick drops would take some with them, as
// when two heavy bodies crush a light one in mid-air. So the zone as a whole is given its mean lag after it relaxes,
// and the lags that are left add up to no momentum. The sums are in fixed point, so their order does not matter.
#import constraint/zone_pass
#import solve/burden

#column read zone_bodies: ZoneBody
#column read zone_contacts: ZoneContact

// The fixed-point value of the mass of the zone's heaviest body, and of its momentum at 1 m/s.
const HEAVIEST_MASS: f32 = 4096.0;
// No body adds more momentum than the heaviest has at this speed, in m/s.
const MAX_LAG: f32 = 256.0;

// The momentum of the lags, and then the mass.
var<workgroup> lag_sums: array<atomic<i32>, 4>;
var<workgroup> is_zone_tied: atomic<u32>;

fn clear_lag_sums() {
    for (var index = 0u; index < 4u; index++) {
        atomicStore(&lag_sums[index], 0);
    }
    atomicStore(&is_zone_tied, 0u);
}

fn add_to_lag_sums(slot: u32, heaviest: f32) {
    let mass = 1.0 / (start_states_inertia_inverse_mass(slot) * heaviest);
    let terms = vec4i(round(vec4(clamp_length(mass * burdens_lag_linear(slot), MAX_LAG), mass) * HEAVIEST_MASS));
    for (var index = 0u; index < 4u; index++) {
        atomicAdd(&lag_sums[index], terms[index]);
    }
}

fn keep_momentum(zone: Zone, invocation: u32) {
    for (var index = zone.contacts.x + invocation; index < zone.contacts.y; index += ZONE_GROUP_SIZE) {
        if any(zone_contacts_bodies(index) == vec2(NONE)) {
            atomicStore(&is_zone_tied, 1u);
        }
    }
    for (var index = zone.bodies.x + invocation; index < zone.bodies.y; index += ZONE_GROUP_SIZE) {
        add_to_lag_sums(zone_bodies_slot(index), zone.heaviest);
    }
    workgroupBarrier();
    let momentum = vec3f(vec3(atomicLoad(&lag_sums[0]), atomicLoad(&lag_sums[1]), atomicLoad(&lag_sums[2])));
    let mean_lag = momentum / max(f32(atomicLoad(&lag_sums[3])), 1.0);
    let end = select(zone.bodies.y, 0u, atomicLoad(&is_zone_tied) == 1u);
    for (var index = zone.bodies.x + invocation; index < end; index += ZONE_GROUP_SIZE) {
        let slot = zone_bodies_slot(index);
        var burden = burdens_at(slot);
        let share = mean_lag * free_to_move(start_states_inertia_locks(slot));
        burden.linear += share;
        burden.lag_linear -= share;
        set_burdens(slot, burden);
        store_velocity(slot, Twist(burden.linear, burden.angular));
    }
}
