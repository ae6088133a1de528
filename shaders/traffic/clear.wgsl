// One invocation per slot of the table of keys that a dispatch's accesses will use. Reads how many accesses there are,
// and writes zeros to the slot.
#import common/for_all
#import traffic/keys

fn item_count() -> u32 {
    return used_slots();
}

fn run(slot: u32) {
    atomicStore(&key_slots[slot].fingerprint, 0u);
    atomicStore(&key_slots[slot].sightings, 0u);
}
