// One invocation per edit, before any is applied. Sounds the alarm for a sleeper that it could matter to.
#import common/wake_request
#import common/for_each

#buffer read edits: array<Edit>
#column read bodies: Body

fn item_count() -> u32 {
    return arrayLength(&edits);
}

fn run(item: u32) {
    let body = bodies_at(edits[item].body);
    if has(body.flags, BODY_ASLEEP) && edit_kind(edits[item]) < EDIT_FIRST_QUIET {
        request_wake(body);
    }
}
