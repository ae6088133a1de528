// One invocation per active body, or per body slot if the last tick was not hashed. The bodies' part of a tick's hash
// is a running sum of one digest for each body, so only the digests of bodies that may have changed need to be
// replaced.
//
// Reads the body, its velocity and its old digest. Writes the new digest, and adds the difference to the sum.
#import common/digest
#import common/for_each
#import types/body

#column read listed_bodies: u32
#column read bodies: Body
#column read motions: Motion
#column read_write digests: vec2u

const DIGEST_SEED = vec2(1u, 2u);
const HASHED_FLAGS: u32 = BODY_ASLEEP | BODY_FROZEN;

fn item_count() -> u32 {
    return select(count(LISTED_BODIES), tick.body_slots, tick.rehash == 1u);
}

fn run(item: u32) {
    let slot = select(listed_bodies_at(item), item, tick.rehash == 1u);
    let body = bodies_at(slot);
    // Metal cannot bitcast a packed member of a struct, so the cell is copied out first.
    let cell = body.cell;
    var digest = mixed3(DIGEST_SEED, vec3(slot, body.flags & HASHED_FLAGS, bitcast<u32>(body.rotation.w)));
    digest = mixed3(digest, bitcast<vec3u>(cell));
    digest = mixed3(digest, bits_of(body.offset));
    digest = mixed3(digest, bitcast<vec3u>(body.rotation.xyz));
    digest = mixed3(digest, bitcast<vec3u>(motions_linear(slot)));
    digest = mixed3(digest, bitcast<vec3u>(motions_angular(slot)));
    digest = select(vec2(0u), digest, has(body.flags, BODY_EXISTS));

    // After a tick that was not hashed the sum starts again from zero, and has no old digest to take out.
    let old_digest = select(digests_at(slot), vec2(0u), tick.rehash == 1u);
    add_digest(BODY_DIGEST, digest - old_digest);
    set_digests(slot, digest);
}
