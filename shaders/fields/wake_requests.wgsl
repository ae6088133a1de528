// One invocation per body slot, in a tick in which a field has been added, changed or removed. Asks the island of a
// sleeping body within such a field to wake.
//
// Reads the body, its dynamics and the fields. Writes wake requests.
#import common/field_region
#import common/for_each
#import common/wake_request

#column read bodies: Body
#column read dynamics: Dynamics

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let body = bodies_at(slot);
    if !is_dynamic_sleeper(body.flags) {
        return;
    }
    // The fields of a batch's worlds are interleaved, as their slots are.
    for (var index = world_of(slot); index < arrayLength(&fields); index += tick.worlds) {
        var field = fields[index];
        // Water acts on all of a body, and reaches as high as its waves.
        field.radius += select(0.0, dynamics_reach(slot) + field.strength, has(field.flags, FIELD_OF_WATER));
        let is_new = has(field.flags, FIELD_CHANGED) && field.kind != FIELD_BLAST;
        let is_meant = !has(field.flags, FIELD_ON_PARTICLES) || has(body.flags, BODY_ON_PARTICLES);
        if is_new && is_meant && is_in_field(field, offset_in_field(field, body)) {
            request_wake(body);
        }
    }
}
