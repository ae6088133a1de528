// A tick's hash is a sum of 64-bit digests, one for each body and particle, and so depends on no order.
#import common/counters

fn mixed(digest: vec2u, word: u32) -> vec2u {
    return vec2(hash(digest.x ^ word), hash(digest.y + word + digest.x));
}

fn mixed3(digest: vec2u, words: vec3u) -> vec2u {
    return mixed(mixed(mixed(digest, words.x), words.y), words.z);
}

fn add_digest(counter: u32, digest: vec2u) {
    atomicAdd(&counters[counter], digest.x);
    atomicAdd(&counters[counter + 1u], digest.y);
}
