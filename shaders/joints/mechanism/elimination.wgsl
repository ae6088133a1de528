// Solves the equations of a mechanism, (J M^-1 J^T + compliances) x = b, by block Gaussian elimination.
//
// The host has ordered the nodes into *levels* (see `src/stages/zones/elimination.rs`). What a level's nodes and
// blocks need is all in earlier levels, and each gathers that for itself. So no two invocations write to one place, and
// the sums have a fixed order. With U as the blocks below the diagonal and D as those on it, after elimination,
//   U_ij = A_ij - sum over k of U_ik D_k^-1 U_jk^T      and likewise D_j
//   z_j  = D_j^-1 (b_j - sum over k of U_jk z_k)        forward
//   x_k  = z_k - D_k^-1 sum over j of U_jk^T x_j        backward
#import constraint/zone_pass
#import joints/mechanism/workspace

// Only rounding can make a pivot less than this fraction of its entry on the diagonal.
const MIN_PIVOT: f32 = 2e-6;
// The texels of a step in the plan.
const STEP_TEXELS: u32 = 2u;

// The factors L d L^T of a block on the diagonal.
struct Pivot {
    inverse_diagonal: vec3f,
    // The entries yx, zx and zy of L.
    lower: vec3f,
}

fn pivot_of(node: u32) -> Pivot {
    return Pivot(fetch(node + PIVOT).xyz, fetch(node + PIVOT + 1u).xyz);
}

// A pivot that is lost in rounding would magnify that rounding. Its row is all but left out of this solve instead.
fn inverse_pivot(pivot: f32, diagonal: f32) -> f32 {
    return 1.0 / select(diagonal, pivot, pivot > MIN_PIVOT * diagonal);
}

// `diagonal` is that of the block before any elimination.
fn factored(block: mat3x3f, diagonal: vec3f) -> Pivot {
    let inverse_x = inverse_pivot(block[0].x, diagonal.x);
    let first = block[0].yz * inverse_x;
    let inverse_y = inverse_pivot(block[1].y - first.x * block[0].y, diagonal.y);
    let reduced = block[1].z - first.y * block[0].y;
    let inverse_z = inverse_pivot(block[2].z - first.y * block[0].z - reduced * reduced * inverse_y, diagonal.z);
    return Pivot(vec3(inverse_x, inverse_y, inverse_z), vec3(first, reduced * inverse_y));
}

fn divided_by_pivot(b: vec3f, pivot: Pivot) -> vec3f {
    let l = pivot.lower;
    let y = b.y - l.x * b.x;
    let scaled = vec3(b.x, y, b.z - l.y * b.x - l.z * y) * pivot.inverse_diagonal;
    let x_y = scaled.y - l.z * scaled.z;
    return vec3(scaled.x - l.x * x_y - l.y * scaled.z, x_y, scaled.z);
}

// U L^-T
fn reduced_block(block: mat3x3f, pivot: Pivot) -> mat3x3f {
    let second = block[1] - pivot.lower.x * block[0];
    return mat3x3(block[0], second, block[2] - pivot.lower.y * block[0] - pivot.lower.z * second);
}

// U_ik D_k^-1 U_jk^T
fn elimination_term(ik: mat3x3f, jk: mat3x3f, pivot: Pivot) -> mat3x3f {
    let left = reduced_block(ik, pivot);
    let d = pivot.inverse_diagonal;
    return mat3x3(left[0] * d.x, left[1] * d.y, left[2] * d.z) * transpose(reduced_block(jk, pivot));
}

// A block has two texels in the plan. The first has its nodes i and j and the range of its updates. The second has up
// to two links that the nodes share, each with the sides on which i and j have it in the low bits.
fn assemble_block(mechanism: Mechanism, block: u32) {
    let nodes = planned(mechanism.blocks + 2u * block).xy;
    var shared_links = planned(mechanism.blocks + 2u * block + 1u).xy;
    let rated = node_address(mechanism, nodes.x);
    let pushed = node_address(mechanism, nodes.y);
    let are_present = fetch(rated + IMPULSES).w * fetch(pushed + IMPULSES).w == 1.0;
    var sum = mat3x3f();
    loop {
        let term = shared_links.x;
        if term != NONE && are_present {
            let response = link_response(link_address(mechanism, term >> 2u));
            let sides = vec2(term & 1u, (term >> 1u) & 1u);
            sum += response_through(side_jacobian(rated, sides.x), response, side_jacobian(pushed, sides.y));
        }
        shared_links = vec2(shared_links.y, NONE);
        if shared_links.x == NONE {
            break;
        }
    }
    put_matrix(block_address(mechanism, block), sum);
}

// An update names the blocks ik and jk, and the node k.
fn eliminate_in_block(mechanism: Mechanism, block: u32) {
    let updates = planned(mechanism.blocks + 2u * block).zw;
    var sum = fetch_matrix(block_address(mechanism, block));
    for (var index = updates.x; index < updates.y; index++) {
        let update = planned(index);
        let ik = fetch_matrix(block_address(mechanism, update.x));
        let jk = fetch_matrix(block_address(mechanism, update.y));
        sum -= elimination_term(ik, jk, pivot_of(node_address(mechanism, update.z)));
    }
    put_matrix(block_address(mechanism, block), sum);
}

// A *step* has two texels in the plan. The first has its node and the range of that node's updates, and the second the
// range of the blocks below the node.
fn factor_node(mechanism: Mechanism, step: u32) {
    let words = planned(step);
    let node = node_address(mechanism, words.x);
    let diagonal = fetch(node + DIAGONAL);
    var sum = symmetric(diagonal.xyz, fetch(node + DIAGONAL + 1u).xyz);
    for (var index = words.y; index < words.z; index++) {
        let update = planned(index);
        let jk = fetch_matrix(block_address(mechanism, update.y));
        sum -= elimination_term(jk, jk, pivot_of(node_address(mechanism, update.z)));
    }
    let pivot = factored(sum, diagonal.xyz);
    put(node + PIVOT, vec4(pivot.inverse_diagonal, diagonal.w));
    put3(node + PIVOT + 1u, pivot.lower);
}

fn substitute_forward(mechanism: Mechanism, step: u32) {
    let words = planned(step);
    let node = node_address(mechanism, words.x);
    var sum = fetch(node + CHANGES).xyz;
    for (var index = words.y; index < words.z; index++) {
        let update = planned(index);
        let jk = fetch_matrix(block_address(mechanism, update.y));
        sum -= jk * fetch(node_address(mechanism, update.z) + CHANGES).xyz;
    }
    put3(node + CHANGES, divided_by_pivot(sum, pivot_of(node)));
}

// This also adds the change to the node's impulses.
fn substitute_backward(mechanism: Mechanism, step: u32) {
    let node = node_address(mechanism, planned(step).x);
    let blocks = planned(step + 1u);
    var sum = vec3(0.0);
    for (var block = blocks.x; block < blocks.y; block++) {
        let later = node_address(mechanism, planned(mechanism.blocks + 2u * block).x);
        sum += fetch(later + CHANGES).xyz * fetch_matrix(block_address(mechanism, block));
    }
    let change = finite_or_zero(fetch(node + CHANGES).xyz - divided_by_pivot(sum, pivot_of(node)));
    put3(node + CHANGES, change);
    put(node + IMPULSES, fetch(node + IMPULSES) + vec4(change, 0.0));
}

// What the workgroup can do to each of a range of blocks or steps.
const ASSEMBLE: u32 = 0u;
const ELIMINATE: u32 = 1u;
const FACTOR: u32 = 2u;
const FORWARD: u32 = 3u;
const BACKWARD: u32 = 4u;

// Shares a range among the workgroup. `task` is always a constant.
fn do_for_each(task: u32, mechanism: Mechanism, range: vec2u, invocation: u32) {
    let stride = select(STEP_TEXELS, 1u, task <= ELIMINATE);
    var item = range.x + stride * invocation;
    if item >= range.y {
        return;
    }
    // The loop tests its condition at the end, for the reason given in `common/for_each`.
    loop {
        if task == ASSEMBLE {
            assemble_block(mechanism, item);
        } else if task == ELIMINATE {
            eliminate_in_block(mechanism, item);
        } else if task == FACTOR {
            factor_node(mechanism, item);
        } else if task == FORWARD {
            substitute_forward(mechanism, item);
        } else {
            substitute_backward(mechanism, item);
        }
        item += stride * ZONE_GROUP_SIZE;
        if item >= range.y {
            break;
        }
    }
}

// A level's texel has the range of its steps, and the range of their blocks.
fn factor(mechanism: Mechanism, invocation: u32) {
    do_for_each(ASSEMBLE, mechanism, vec2(0u, mechanism.block_count), invocation);
    column_barrier();
    for (var level = 0u; level < mechanism.level_count; level++) {
        let ranges = planned(mechanism.levels + level);
        do_for_each(FACTOR, mechanism, ranges.xy, invocation);
        // The blocks of the first level have no updates.
        do_for_each(ELIMINATE, mechanism, ranges.zw * min(level, 1u), invocation);
        column_barrier();
    }
}

fn substitute(mechanism: Mechanism, invocation: u32) {
    for (var level = 0u; level < mechanism.level_count; level++) {
        do_for_each(FORWARD, mechanism, planned(mechanism.levels + level).xy, invocation);
        column_barrier();
    }
    for (var level = mechanism.level_count; level > 0u; level--) {
        do_for_each(BACKWARD, mechanism, planned(mechanism.levels + level - 1u).xy, invocation);
        column_barrier();
    }
}
