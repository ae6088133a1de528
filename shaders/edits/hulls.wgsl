// One invocation per uploaded hull record. Puts it in its slot.
#import common/counts
#import common/for_each
#import types/shape

var<storage> hull_writes: array<HullWrite>;
#sheet hulls: HullRecord

fn item_count() -> u32 {
    return arrayLength(&hull_writes) * RECORDS_PER_WRITE;
}

fn run(item: u32) {
    let write = item / RECORDS_PER_WRITE;
    let place = item % RECORDS_PER_WRITE;
    if place < hull_writes[write].count {
        set_hulls(hull_writes[write].first + place, hull_writes[write].records[place]);
    }
}
