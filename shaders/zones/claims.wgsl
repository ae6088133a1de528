// What the kernels that find the zones share.
//
// A body is *marked* if one of its contacts is overloaded, if its island is small and has such a contact, or if a body
// of its island asks for more sweeps and the island is not huge. A zone is a connected set of the marked bodies'
// contacts, with all their bodies and those bodies' mechanisms. A mechanism with an overloaded joint that belongs to no
// such set is a zone by itself.
#import common/forest
#import common/tick
#import types/zone

#buffer read_write zone_claims: array<ZoneClaims>

// An island of up to this many bodies is taken whole, so that a blow is felt all through it at once.
const MAX_WHOLE_ISLAND: u32 = 256u;
// A request is for the whole of an island of up to this many. In a larger one it is for the body's own contacts, since
// no budget would do for them all, and the island's overloads would then get nothing either.
const MAX_REQUESTED_ISLAND: u32 = 4096u;
// The indices of `ZoneClaims::sizes` and `places`, and of the counters from ZONE_SIZES on.
const BODY_LIST: u32 = 0u;
const CONTACT_LIST: u32 = 1u;
const MECHANISM_LIST: u32 = 2u;

// Whether a word that holds a float has yet to be raised to `value`. The test spares most invocations an atomic.
fn is_below(word: u32, value: f32) -> bool {
    return word < bitcast<u32>(value);
}

fn marks_of(body: u32) -> u32 {
    return atomicLoad(&zone_claims[body].marks);
}

// Gives a body a mark, and returns whether it was the first to do so.
fn is_first_to_mark(body: u32, mark: u32) -> bool {
    return !has(marks_of(body), mark) && !has(atomicOr(&zone_claims[body].marks, mark), mark);
}

// The next two functions need the islands to have been counted.
fn request_of(body: u32) -> u32 {
    return atomicLoad(&zone_claims[root_of(body)].island_request);
}

// `body` may be NONE.
fn is_marked(body: u32) -> bool {
    if body == NONE {
        return false;
    }
    let island = root_of(body);
    let size = atomicLoad(&zone_claims[island].island_size);
    let is_taken_whole = (atomicLoad(&zone_claims[island].island_need) != 0u && size <= MAX_WHOLE_ISLAND)
        || (request_of(island) != 0u && size <= MAX_REQUESTED_ISLAND);
    return is_taken_whole || atomicLoad(&zone_claims[body].need) != 0u || has(marks_of(body), MARK_REQUESTS);
}

// The zones have a union-find of their own, which works as that of `common/forest` does.
fn zone_root_of(start: u32) -> u32 {
    var body = start;
    loop {
        let parent = atomicLoad(&zone_claims[body].parent) ^ body;
        let grandparent = atomicLoad(&zone_claims[parent].parent) ^ parent;
        if parent == grandparent {
            body = parent;
            break;
        }
        atomicStore(&zone_claims[body].parent, grandparent ^ body);
        body = grandparent;
    }
    return body;
}

fn join_zones(a: u32, b: u32) {
    var roots = vec2(a, b);
    loop {
        roots = vec2(zone_root_of(roots.x), zone_root_of(roots.y));
        roots = select(roots, roots.yx, hash(roots.x) < hash(roots.y));
        let link = roots.x ^ roots.y;
        if link == 0u || atomicCompareExchangeWeak(&zone_claims[roots.x].parent, 0u, link).exchanged {
            break;
        }
    }
}
