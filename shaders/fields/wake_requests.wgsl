// One invocation per body slot, in a tick in which a field has changed. Wakes the sleepers within that one.
#import common/wake_request
#import common/for_each
#import common/field_region

#column read bodies: Body

fn item_count() -> u32 {
    return tick.body_slots;
}

fn run(slot: u32) {
    let body = bodies_at(slot);
    if !is_dynamic_sleeper(body.flags) {
        return;
    }
    for (var index = world_of(slot); index < arrayLength(&fields); index += tick.worlds) {
        let field = fields[index];
        if has(field.flags, FIELD_CHANGED) && is_within(field, place_in(field, body)) {
            request_wake(body);
        }
    }
}
