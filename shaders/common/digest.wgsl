// The hash of a tick is the sum of a 64-bit digest of each body and particle. A sum does not depend on the order in
// which invocations add to it.
#import common/counters

// Mixes one word into a digest.
fn mixed(digest: vec2u, word: u32) -> vec2u {
    return vec2(hash(digest.x ^ word), hash(digest.y + word + digest.x));
}

fn mixed3(digest: vec2u, words: vec3u) -> vec2u {
    return mixed(mixed(mixed(digest, words.x), words.y), words.z);
}

// Adds a digest to the sum that is held in `counter` and the counter after it. Each half wraps by itself.
fn add_digest(counter: u32, digest: vec2u) {
    atomicAdd(&counters[counter], digest.x);
    atomicAdd(&counters[counter + 1u], digest.y);
}
