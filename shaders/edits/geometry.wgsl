// One invocation per record of each uploaded write, which holds up to RECORDS_PER_WRITE records. Reads the record from
// the upload, and writes it to its slot in the geometry pool.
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
    let record = item % RECORDS_PER_WRITE;
    if record < geometry_writes[write].count {
        set_geometry_pool(geometry_writes[write].first + record, geometry_writes[write].records[record]);
    }
}
