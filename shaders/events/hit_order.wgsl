// The order of hits, for `events/sort`: by the lower slot of their two shapes, and then by the higher.

#column read_write hits: Hit
#column read_write spare_hits: Hit

// A list that does not fit the report stalls the tick and is sorted in the next attempt, or is left out altogether.
fn item_count() -> u32 {
    return select(0u, count(HITS), count(HITS) <= tick.report_room.z);
}

fn key_at(index: u32) -> vec2u {
    var slots: vec2u;
    if FROM_SPARE {
        slots = vec2(spare_hits_a(index), spare_hits_b(index));
    } else {
        slots = vec2(hits_a(index), hits_b(index));
    }
    return vec2(min(slots.x, slots.y), max(slots.x, slots.y));
}

fn move_entry(index: u32, place: u32) {
    if FROM_SPARE {
        set_hits(place, spare_hits_at(index));
    } else {
        set_spare_hits(place, hits_at(index));
    }
}
