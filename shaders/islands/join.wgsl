// One invocation per row. Joins its bodies' islands, or notes that something drives its one dynamic body.
#import common/for_each
#import common/forest
#import types/contact

#column read rows: Row

fn item_count() -> u32 {
    return count(CONSTRAINTS);
}

fn run(item: u32) {
    let row = rows_at(item);
    let a_is_dynamic = has(row.tag, ROW_A_DYNAMIC);
    if a_is_dynamic && has(row.tag, ROW_B_DYNAMIC) {
        join(body_a_of(row), row.body_b);
    }
    if has(row.tag, ROW_DRIVEN) {
        atomicOr(&claims[select(row.body_b, body_a_of(row), a_is_dynamic)].votes, VOTE_NEVER);
    }
}
