// Which rows a joint of a mechanism has, and their Jacobians.
//
// A joint has twelve *candidates* for rows: its three linear and its three angular equality rows, and its six axes.
// Those that it uses are its rows, in that order, and its *mask* has a bit for each.
#import joints/equality_rows
#import joints/mechanism/laws
#import joints/mechanism/workspace

const FIRST_ANGULAR_CANDIDATE: u32 = 3u;
const FIRST_AXIS_CANDIDATE: u32 = 6u;

// Where a row lies: the address of its node, and its index within that.
struct RowPlace {
    node: u32,
    index: u32,
}

// `first_node` is the address of the joint's first node.
fn place_of_candidate(first_node: u32, mask: u32, candidate: u32) -> RowPlace {
    let row = countOneBits(mask & ((1u << candidate) - 1u));
    return RowPlace(first_node + NODE_TEXELS * (row / NODE_ROWS), row % NODE_ROWS);
}

// Picks one of the six equality rows.
fn unit_row(candidate: u32) -> RowValues {
    return RowValues(vec3f(vec3(candidate) == vec3(0u, 1u, 2u)), vec3f(vec3(candidate) == vec3(3u, 4u, 5u)));
}

fn value_of_row(values: RowValues, candidate: u32) -> f32 {
    let unit = unit_row(candidate);
    return dot(values[LINEAR_ROWS], unit[LINEAR_ROWS]) + dot(values[ANGULAR_ROWS], unit[ANGULAR_ROWS]);
}

// One component of a texel that has a component for each row.
fn fetch_of_row(place: RowPlace, texel: u32) -> f32 {
    return dot(fetch(place.node + texel), vec4f(component_mask(place.index)));
}

fn put_of_row(place: RowPlace, texel: u32, value: f32) {
    put(place.node + texel, select(fetch(place.node + texel), vec4(value), component_mask(place.index)));
}

fn put_jacobian(place: RowPlace, jacobian: PairVector, leak: f32) {
    let first = place.node + JACOBIANS + place.index;
    put(first + NODE_ROWS * u32(LINEAR_A), vec4(jacobian[LINEAR_A], leak));
    put3(first + NODE_ROWS * u32(ANGULAR_A), jacobian[ANGULAR_A]);
    put3(first + NODE_ROWS * u32(LINEAR_B), jacobian[LINEAR_B]);
    put3(first + NODE_ROWS * u32(ANGULAR_B), jacobian[ANGULAR_B]);
}

// Makes all of a node's rows unused, and its impulses zero.
fn clear_node(node: u32) {
    for (var texel = 0u; texel < NODE_TEXELS; texel++) {
        put(node + texel, vec4(0.0));
    }
}

// Has the node's rows find their modes afresh, and the matrix factored again.
fn forget_modes(node: u32) {
    put(node + PIVOT, vec4(fetch(node + PIVOT).xyz, UNKNOWN_MODES));
}
