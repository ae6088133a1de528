// One invocation per listed body, or per slot in the first tick that is hashed. Replaces its term of the sum.
#import common/digest
#import common/for_each
#import types/body

#column read listed_bodies: u32
#column read bodies: Body
#column read motions: Motion
#column read_write digests: vec2u

fn item_count() -> u32 {
    return select(count(LISTED_BODIES), tick.body_slots, tick.rehash == 1u);
}

fn run(item: u32) {
    let slot = select(listed_bodies_at(item), item, tick.rehash == 1u);
    let body = bodies_at(slot);
    var digest = mixed3(vec2(1u, 2u), vec3(slot, body.flags & (BODY_ASLEEP | BODY_FROZEN), bitcast<u32>(body.rotation.w)));
    let cell = body.cell;
    digest = mixed3(mixed3(digest, bitcast<vec3u>(cell)), bits_of(body.offset));
    digest = mixed3(digest, bitcast<vec3u>(body.rotation.xyz));
    digest = mixed3(mixed3(digest, bitcast<vec3u>(motions_linear(slot))), bitcast<vec3u>(motions_angular(slot)));
    digest *= u32(has(body.flags, BODY_EXISTS));
    add_digest(BODY_DIGEST, digest - digests_at(slot) * (1u - tick.rehash));
    set_digests(slot, digest);
}
