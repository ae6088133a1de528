// The `solve_row` of `solve/contact_pass` for the passes of the substeps.
#import solve/iterate
#import solve/warm_start

fn solve_row(contact: ptr<function, Contact>, index: u32, row: ContactRow, splits: vec2f, mass_ratio: f32) -> Impulses {
    if is_warm_start() {
        return warm_start_row(contact, index, row, splits);
    }
    return iterate_row(contact, index, row, splits, mass_ratio);
}
