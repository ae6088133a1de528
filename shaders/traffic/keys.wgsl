// A hash table that tells how often each key has been seen. It turns the accesses of one dispatch into counts of
// distinct things: see src/gpu/traffic.rs.
#import common/access
#import common/math
#import common/work_counters

// The four counts of a dispatch or a stage.
const SECTORS: u32 = 0u;
const LINES: u32 = 1u;
const MEMORY_SECTORS: u32 = 2u;
const HOTTEST_ADDRESS: u32 = 3u;

// An access makes up to three keys for each of its pieces, and most keys repeat.
const SLOTS_PER_ACCESS: u32 = 16u;
// A key that finds no slot within this many counts as new.
const MAX_PROBES: u32 = 64u;

struct KeySlot {
    // A hash of the key, or zero if the slot is empty.
    fingerprint: atomic<u32>,
    sightings: atomic<u32>,
}

#buffer read access_log: array<Access>
#buffer read_write key_slots: array<KeySlot>

fn logged_accesses() -> u32 {
    return min(atomicLoad(&work_counters.accesses), arrayLength(&access_log));
}

// A small dispatch uses only the start of the table, which is then quick to clear.
fn used_slots() -> u32 {
    return min(SLOTS_PER_ACCESS * logged_accesses(), arrayLength(&key_slots));
}

fn hash_of_key(key: vec4u, seed: u32) -> u32 {
    return hash(hash(hash(hash(seed + key.x) + key.y) + key.z) + key.w);
}

// Notes a sighting of a key in a table of `slots`, and returns how many there were before it. The slot and the
// fingerprint are two different hashes, so two keys are all but never taken for one.
fn sight(key: vec4u, slots: u32) -> u32 {
    let fingerprint = max(hash_of_key(key, 0x9e3779b9u), 1u);
    var slot = hash_of_key(key, 0u) % slots;
    for (var probe = 0u; probe < MAX_PROBES; probe++) {
        let found = atomicCompareExchangeWeak(&key_slots[slot].fingerprint, 0u, fingerprint);
        if found.exchanged || found.old_value == fingerprint {
            return atomicAdd(&key_slots[slot].sightings, 1u);
        }
        // A weak exchange can fail on an empty slot, which is then tried again.
        slot = (slot + u32(found.old_value != 0u)) % slots;
    }
    return 0u;
}
