// One invocation per uploaded hull record. Puts it in its slot.
#import common/counts
#import common/for_each
#import types/shape

#buffer read geometry_writes: array<GeometryWrite>
#column write geometry_pool: PoolRecord

fn item_count() -> u32 {
    return arrayLength(&geometry_writes) * RECORDS_PER_WRITE;
}

fn run(item: u32) {
    let write = item / RECORDS_PER_WRITE;
    let place = item % RECORDS_PER_WRITE;
    if place < geometry_writes[write].count {
        set_geometry_pool(geometry_writes[write].first + place, geometry_writes[write].records[place]);
    }
}
