// One invocation per particle of a set. Positions are relative to the corner of the set's cell.
#import common/for_each
#import particles/status

fn item_count() -> u32 {
    return population();
}
