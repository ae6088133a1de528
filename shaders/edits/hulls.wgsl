// One invocation per uploaded hull record. Puts it in its slot.
#import common/counts
#import common/for_each
#import types/shape

var<storage> hull_writes: array<HullWrite>;
var<storage, read_write> hulls: array<HullRecord>;

fn item_count() -> u32 {
    return arrayLength(&hull_writes);
}

fn run(item: u32) {
    hulls[hull_writes[item].slot] = hull_writes[item].record;
}
