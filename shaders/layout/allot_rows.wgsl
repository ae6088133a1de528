// Gives each bucket its range of the solver's rows: see `constraint/buckets`. The first workgroups each take the loose
// buckets of one colour, which have to lie together. In any further workgroups, an invocation takes a group. The order
// of the ranges is left to atomic counters, so no workgroup waits for another.
//
// Reads the sizes of the buckets, and clears them for the next tick. Writes the buckets' ranges, and in the counters
// the rows of each colour and the groups of each family.
#import common/counters
#import common/due_items
#import constraint/buckets
#import layout/clusters

#buffer read_write bucket_sizes: array<BucketSize>
#column write bucket_rows: Bucket

var<workgroup> color_size: atomic<u32>;
var<workgroup> color_start: u32;
var<workgroup> groups_of_class: array<u32, ALL_CLASSES>;

// This makes `due_items` say whether the tick is running.
fn item_count() -> u32 {
    return 1u;
}

fn allot_color(color: u32, invocation: u32, is_running: bool) {
    let first = color * buckets_per_color() + invocation;
    let end = select(0u, (color + 1u) * buckets_per_color(), is_running);
    if invocation == 0u {
        atomicStore(&color_size, 0u);
    }
    workgroupBarrier();
    var own_rows = 0u;
    for (var bucket = first; bucket < end; bucket += GROUP_SIZE) {
        own_rows += atomicLoad(&bucket_sizes[bucket].contacts);
    }
    var start = atomicAdd(&color_size, own_rows);
    workgroupBarrier();
    if invocation == 0u && is_running {
        let size = atomicLoad(&color_size);
        color_start = atomicAdd(&counters[CONTACT_ROWS], size);
        set_count(COLOR_STARTS + color, color_start);
        set_count(COLOR_SIZES + color, size);
        atomicOr(&counters[USED_TURNS], u32(size > 0u) << turn_of_color(color));
        atomicAdd(&counters[UNCOLORED_CONTACTS], select(0u, size, color == UNCOLORED));
    }
    workgroupBarrier();
    start += color_start;
    for (var bucket = first; bucket < end; bucket += GROUP_SIZE) {
        let size = atomicExchange(&bucket_sizes[bucket].contacts, 0u);
        set_bucket_rows(bucket, Bucket(vec2(start, start + size), vec2(0u)));
        start += size;
    }
}

fn allot_group(group: u32) {
    var total = vec2(0u);
    for (var color = 0u; color < COLORS_WITH_JACOBI; color++) {
        let bucket = group_bucket(group, color);
        total += vec2(atomicLoad(&bucket_sizes[bucket].contacts), atomicLoad(&bucket_sizes[bucket].joints));
    }
    // The rows of the loose joints come first, where the host has left room for every joint.
    var contact = atomicAdd(&counters[CONTACT_ROWS], total.x);
    var joint = tick.joint_slots + atomicAdd(&counters[GROUPED_JOINTS], total.y);
    for (var color = 0u; color < COLORS_WITH_JACOBI; color++) {
        let bucket = group_bucket(group, color);
        let contacts = atomicExchange(&bucket_sizes[bucket].contacts, 0u);
        let joints = atomicExchange(&bucket_sizes[bucket].joints, 0u);
        set_bucket_rows(bucket, Bucket(vec2(contact, contact + contacts), vec2(joint, joint + joints)));
        contact += contacts;
        joint += joints;
        if color == UNCOLORED && contacts > 0u {
            atomicAdd(&counters[UNCOLORED_CONTACTS], contacts);
        }
    }
}

// `first` and `stride` count the invocations of all the workgroups that take groups.
fn allot_groups(first: u32, stride: u32, invocation: u32, is_running: bool) {
    if invocation < ALL_CLASSES {
        let cluster_count = atomicLoad(&counters[CLASS_CLUSTERS + invocation]);
        groups_of_class[invocation] = groups_for_class(invocation, select(0u, cluster_count, is_running));
    }
    workgroupBarrier();
    var group_count = 0u;
    for (var family = 0u; family < GROUP_FAMILIES; family++) {
        let first_of_family = group_count;
        for (var size_class = 0u; size_class < SIZE_CLASSES; size_class++) {
            group_count += groups_of_class[SIZE_CLASSES * family + size_class];
        }
        if first == 0u && is_running {
            set_count(FIRST_GROUPS + family, first_of_family);
            set_count(GROUP_COUNTS + family, group_count - first_of_family);
        }
    }
    for (var group = first; group < group_count; group += stride) {
        allot_group(group);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let is_running = due_items(invocation) == 1u;
    if workgroup.x < COLORS_WITH_JACOBI {
        allot_color(workgroup.x, invocation, is_running);
    } else if GROUPED {
        let first = (workgroup.x - COLORS_WITH_JACOBI) * GROUP_SIZE + invocation;
        allot_groups(first, (workgroups.x - COLORS_WITH_JACOBI) * GROUP_SIZE, invocation, is_running);
    }
}
