// Tells the user's passes after a tick how much there is to read. It runs as one invocation, which reads the counters
// and writes the public counts and the sizes of the two indirect dispatches.
//
// All are zero unless this is the attempt in which the tick finishes. An attempt whose report does not fit is followed
// by another, which has the same hits.
#import common/counts
#import common/report_room
#import types/public

#buffer read_write public_events: TalusEvents
#buffer read_write hit_dispatch: vec4u
#buffer read_write contact_dispatch: vec4u

// WebGPU guarantees this many workgroups along one axis of a dispatch.
const MOST_GROUPS: u32 = 65535u;

fn dispatch_over(items: u32) -> vec4u {
    return vec4(min((items + TALUS_GROUP_SIZE - 1u) / TALUS_GROUP_SIZE, MOST_GROUPS), 1u, 1u, 0u);
}

@compute @workgroup_size(1)
fn main() {
    let finishes = count(RUNNING) * u32(report_fits());
    let hits = finishes * reported_hits();
    let contacts = finishes * reported_contacts();
    public_events = TalusEvents(hits, contacts, tick.number + 1u, finishes);
    hit_dispatch = dispatch_over(hits);
    contact_dispatch = dispatch_over(contacts);
}
