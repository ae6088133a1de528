// One invocation per contact row. Joins the islands of the row's bodies if both are dynamic, and forbids sleep if a
// kinematic body or a conveyor drives the contact.
//
// Reads the row. Writes the union-find forest, and the votes of a driven body.
#import common/for_each
#import common/forest
#import types/contact

#column read rows: ContactRow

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
        let dynamic_body = select(row.body_b, body_a_of(row), a_is_dynamic);
        atomicOr(&claims[dynamic_body].votes, VOTE_NEVER);
    }
}
