// One workgroup per zone, once the constraints have their rows. Sorts the zone's contacts by colour.
//
// Reads the zone, its unsorted contacts, and their constraints, manifolds and buckets. Writes `zone_contacts`.
#import common/counts
#import constraint/buckets
#import zones/contacts
#import types/zone

#column read zones: Zone
#column read unsorted_contacts: u32
#column read bucket_rows: Bucket
#column write zone_contacts: ZoneContact

// How many contacts each turn has, and later where the next one goes.
var<workgroup> turn_places: array<atomic<u32>, FIRST_COLOR_TURN + COLOR_COUNT>;
var<workgroup> turn_ends: array<u32, FIRST_COLOR_TURN + COLOR_COUNT>;

fn color_of_contact(constraint: u32) -> u32 {
    return manifolds_color(constraints_slot(constraint));
}

@compute @workgroup_size(SOLVER_GROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let zone = workgroup.y * ROW_GROUPS + workgroup.x;
    var range = vec2(0u);
    if zone < count(ZONES) * count(RUNNING) {
        range = zones_contacts(zone);
    }
    if invocation < FIRST_COLOR_TURN + COLOR_COUNT {
        atomicStore(&turn_places[invocation], 0u);
    }
    workgroupBarrier();
    for (var index = range.x + invocation; index < range.y; index += SOLVER_GROUP_SIZE) {
        atomicAdd(&turn_places[turn_of_color(color_of_contact(unsorted_contacts_at(index)))], 1u);
    }
    workgroupBarrier();
    if invocation == 0u {
        var end = range.x;
        for (var turn = 0u; turn < FIRST_COLOR_TURN + COLOR_COUNT; turn++) {
            end += atomicExchange(&turn_places[turn], end);
            turn_ends[turn] = end;
        }
    }
    workgroupBarrier();
    for (var index = range.x + invocation; index < range.y; index += SOLVER_GROUP_SIZE) {
        let constraint = unsorted_contacts_at(index);
        let color = color_of_contact(constraint);
        let turn = turn_of_color(color);
        let row = bucket_rows_contacts(constraints_bucket(constraint)).x + constraints_rank(constraint);
        let contact = ZoneContact(bodies_of_contact(constraint), row, COLORS_WITH_JACOBI * turn_ends[turn] + color);
        set_zone_contacts(atomicAdd(&turn_places[turn], 1u), contact);
    }
}
