// One invocation. Gives each colour its stretch of the solver's rows.
#import common/counters

@compute @workgroup_size(1)
fn main() {
    var start = 0u;
    for (var color = 0u; color <= UNCOLORED; color++) {
        set_count(COLOR_STARTS + color, start);
        start += count(COLOR_SIZES + color);
    }
}
