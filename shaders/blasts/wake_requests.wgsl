// One invocation per shape slot, in a tick that has blasts. Asks the island of a sleeping body to wake if a blast
// reaches the box of one of its shapes.
//
// Reads the proxy, its body and the fields. Writes wake requests.
#import common/for_each
#import common/wake_request
#import types/gameplay
#import types/shape

#buffer read fields: array<Field>
#column read proxies: Proxy
#column read bodies: Body

fn item_count() -> u32 {
    return tick.leaf_count;
}

fn run(slot: u32) {
    let proxy = proxies_at(slot);
    let body = bodies_at(proxy.body);
    if !is_dynamic_sleeper(body.flags) || proxy.lower.x > proxy.upper.x {
        return;
    }
    // The fields of a batch's worlds are interleaved, as their slots are.
    for (var index = world_of(slot); index < arrayLength(&fields); index += tick.worlds) {
        let field = fields[index];
        let center = vec3f(field.cell) * tick.cell_size + field.offset;
        let is_in_reach = distance(center, clamp(center, proxy.lower, proxy.upper)) < field.radius;
        if field.kind == FIELD_BLAST && is_in_reach && has(proxy.category, field.mask) {
            request_wake(body);
        }
    }
}
