// One invocation per edit of a body, before `edits/bodies` applies the edits. Asks the island of a sleeping body to
// wake, unless the edit is of a kind that disturbs nothing. This comes first because an edit can clear the body's slot,
// and with it `Body::island`, which names the root body at which the request is stored.
//
// Reads the edit and its body. Writes wake requests.
#import common/wake_request
#import common/for_each

#buffer read edits: array<Edit>
#column read bodies: Body

fn item_count() -> u32 {
    return arrayLength(&edits);
}

fn run(item: u32) {
    let body = bodies_at(edits[item].body);
    if has(body.flags, BODY_ASLEEP) && edit_wakes_body(edit_kind(edits[item])) {
        request_wake(body);
    }
}
