// Where a mechanism keeps its numbers through a tick.
//
// A *mechanism* is a connected set of joints, and its *links* are their dynamic bodies. Each joint's equality rows and
// axes are its *rows*, and are taken three at a time as its *nodes*. A row that a node does not use is all zero. The
// workspace has some texels for each joint, then for each link, each node, and each block of the factored matrix.
#import constraint/plan

#column read_write workspace: Texel

// The texels of a joint. The first two are its impulses on body b in the tick's earlier substeps, with the torque about
// the anchor, and the next two are those of this substep.
const EARLIER_FORCE: u32 = 0u;
const EARLIER_TORQUE: u32 = 1u;
const CURRENT_FORCE: u32 = 2u;
const CURRENT_TORQUE: u32 = 3u;
// The joint's `JointFlags`, its `row_mask`, and one if its impulses have been cut down in this pass.
const JOINT_WORDS: u32 = 4u;
// The sizes of its linear and its angular error as the tick began.
const OLD_ERRORS: u32 = 11u;
// The rest are copies: see `joints/mechanism/copies`.
const STAMP: u32 = 5u;
const KIND: u32 = 6u;
const CAPS: u32 = 7u;
const ROW: u32 = 8u;

// The texels of a link. The first three are as `LinkResponse` has them.
const RESPONSE: u32 = 0u;
// All that the mechanism has added to the link's velocity in this substep, with any lag.
const APPLIED_LINEAR: u32 = 3u;
const APPLIED_ANGULAR: u32 = 4u;
// The link's spin as the substep began.
const START_SPIN: u32 = 5u;

// The texels of a node. For each of the four parts of a `PairVector`, the Jacobian has a texel for each row. The w
// of the first part is the row's leak.
const JACOBIANS: u32 = 0u;
// These three have a texel for each row: see `joints/mechanism/laws`.
const SLOPES: u32 = 12u;
const BOUNDS: u32 = 15u;
const GAINS: u32 = 18u;
// The rest have a component for each row. This is the impulse of the integral term of each servo.
const INTEGRALS: u32 = 21u;
// The accumulated impulses, and in w one if the joint is solved in this tick.
const IMPULSES: u32 = 22u;
// The right-hand side, which the solve turns into the change of the impulses.
const CHANGES: u32 = 23u;
// The node's block on the diagonal, as its diagonal and then the entries yz, zx and xy. The first w has the rows'
// modes.
const DIAGONAL: u32 = 24u;
// The factors of that block, as `Pivot` has them. The first w has the modes that they were made with.
const PIVOT: u32 = 26u;
// The lengths of the levers on bodies a and b, and the inertia that each needs for the joint's gap.
const LEVERS: u32 = 28u;
// The lever on body b.
const LEVER_B: u32 = 29u;
// The rest are copies of the axes' settings. The first has a texel for each row.
const SETTINGS: u32 = 30u;
const FLAGS: u32 = 33u;
const MAX_FORCES: u32 = 34u;

fn joint_address(mechanism: Mechanism, joint: u32) -> u32 {
    return mechanism.workspace + JOINT_TEXELS * joint;
}

fn link_address(mechanism: Mechanism, link: u32) -> u32 {
    return joint_address(mechanism, mechanism.joint_count) + LINK_TEXELS * link;
}

fn node_address(mechanism: Mechanism, node: u32) -> u32 {
    return link_address(mechanism, mechanism.link_count) + NODE_TEXELS * node;
}

fn block_address(mechanism: Mechanism, block: u32) -> u32 {
    return node_address(mechanism, mechanism.node_count) + BLOCK_TEXELS * block;
}

fn fetch(address: u32) -> vec4f {
    return bitcast<vec4f>(workspace_at(address).words);
}

fn put(address: u32, value: vec4f) {
    set_workspace(address, Texel(bitcast<vec4u>(value)));
}

fn put3(address: u32, value: vec3f) {
    put(address, vec4(value, 0.0));
}

// A value that is not finite is dropped, so that the fault does not spread.
fn finite_or_zero(value: vec3f) -> vec3f {
    return select(vec3(0.0), value, is_finite(value));
}

// The matrix whose columns are three texels in a row.
fn fetch_matrix(address: u32) -> mat3x3f {
    return mat3x3(fetch(address).xyz, fetch(address + 1u).xyz, fetch(address + 2u).xyz);
}

fn put_matrix(address: u32, matrix: mat3x3f) {
    put3(address, matrix[0]);
    put3(address + 1u, matrix[1]);
    put3(address + 2u, matrix[2]);
}

// The four components of three texels in a row, each as a vector.
fn fetch_rows(address: u32) -> mat4x3f {
    return transpose(mat3x4(fetch(address), fetch(address + 1u), fetch(address + 2u)));
}

// `mixed` has the entries yz, zx and xy.
fn symmetric(diagonal: vec3f, mixed: vec3f) -> mat3x3f {
    return mat3x3(
        vec3(diagonal.x, mixed.z, mixed.y),
        vec3(mixed.z, diagonal.y, mixed.x),
        vec3(mixed.y, mixed.x, diagonal.z),
    );
}

fn mixed_of(matrix: mat3x3f) -> vec3f {
    return vec3(matrix[1].z, matrix[2].x, matrix[0].y);
}

// A node's Jacobian on one of its bodies, with a column for each row.
struct SideJacobian {
    linear: mat3x3f,
    angular: mat3x3f,
}

// `side` is 0 for body a and 1 for body b. A plain ball joint's rows lie along the world's axes, so it keeps only its
// two levers.
fn side_jacobian(node: u32, side: u32) -> SideJacobian {
    if JOINT_EXTRAS {
        let first = node + JACOBIANS + 2u * NODE_ROWS * side;
        return SideJacobian(fetch_matrix(first), fetch_matrix(first + NODE_ROWS));
    }
    // The w is the sign of the side, or zero if the joint is not solved. The lever has been multiplied by it.
    let r = fetch(node + JACOBIANS + side);
    let linear = mat3x3(r.w, 0.0, 0.0, 0.0, r.w, 0.0, 0.0, 0.0, r.w);
    return SideJacobian(linear, mat3x3(0.0, r.z, -r.y, -r.z, 0.0, r.x, r.y, -r.x, 0.0));
}

// How a link's velocity responds to an impulse, with any inflation and added inertia.
struct LinkResponse {
    linear: vec3f,
    angular: mat3x3f,
    added_inertia: f32,
    inflation: f32,
}

fn link_response(link: u32) -> LinkResponse {
    let linear = fetch(link + RESPONSE);
    let diagonal = fetch(link + RESPONSE + 1u);
    return LinkResponse(linear.xyz, symmetric(diagonal.xyz, fetch(link + RESPONSE + 2u).xyz), linear.w, diagonal.w);
}

fn put_link_response(link: u32, response: LinkResponse) {
    let angular = response.angular;
    put(link + RESPONSE, vec4(response.linear, response.added_inertia));
    put(link + RESPONSE + 1u, vec4(angular[0].x, angular[1].y, angular[2].z, response.inflation));
    put3(link + RESPONSE + 2u, mixed_of(angular));
}

// J M^-1 J^T through one link: how the rates of the rows of `rated` respond to impulses on the rows of `pushed`.
fn response_through(rated: SideJacobian, response: LinkResponse, pushed: SideJacobian) -> mat3x3f {
    let m = response.linear;
    let velocities = mat3x3(m * pushed.linear[0], m * pushed.linear[1], m * pushed.linear[2]);
    return transpose(rated.linear) * velocities + transpose(rated.angular) * (response.angular * pushed.angular);
}
