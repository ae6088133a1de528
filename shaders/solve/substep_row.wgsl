// The `solve_row` of `solve/contact_pass` for the passes of the substeps.
#import solve/iterate
#import solve/warm_start

// A row of a zone is warm started with the others, and then left to `solve/zones`. No group has such a row.
fn takes_row(row: ContactRow) -> bool {
    return ZONED | WHOLE_TICK | WARM_START | !row.is_in_zone;
}

fn solve_row(contact: ptr<function, Contact>, index: u32, row: ContactRow, splits: vec2f, mass_ratio: f32) -> Impulses {
    if is_warm_start() {
        return warm_start_row(contact, index, row, splits);
    }
    return iterate_row(contact, index, row, splits, mass_ratio);
}
