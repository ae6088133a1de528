// The entry point of a pass over contacts: calls `run` for each row of the colours that `launch.index` names.
// A dispatch of one workgroup can be given several colours, and takes them in turn.
#import common/counts

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let named = (2u << (launch.index / LAST_COLOR)) - (1u << (launch.index % LAST_COLOR));
    var due = named & (count(USED_COLORS) * count(RUNNING));
    loop {
        let color = min(countTrailingZeros(due), UNCOLORED);
        let start = count(COLOR_STARTS + color);
        let end = start + count(COLOR_SIZES + color) * u32(due != 0u);
        var row = start + id.x;
        // Tested at the foot, as in `common/for_each`.
        if row < end {
            loop {
                run(row);
                row += groups.x * GROUP_SIZE;
                if row >= end {
                    break;
                }
            }
        }
        due &= due - 1u;
        if due == 0u {
            break;
        }
        storageBarrier();
    }
}
