// The fragments that a carrier's pieces form, and their masses. A fragment's label is one more than the number of its
// first piece. All that is anchored has the label GROUND.
#import fracture/workgroup

const GROUND: u32 = 0u;
// The label of a piece that belongs to another carrier.
const OUTSIDE: u32 = 0xffffu;

var<workgroup> labels: array<atomic<u32>, MAX_FRACTURE_PIECES>;

struct FragmentMass {
    center: vec3f,
    mass: f32,
    // About the centre.
    inertia: mat3x3f,
    size: u32,
}

fn label_of(number: u32) -> u32 {
    return atomicLoad(&labels[number]);
}

fn is_root(number: u32) -> bool {
    return label_of(number) == number + 1u;
}

fn clear_labels() {
    for (var number = invocation; number < breakable.piece_count; number += GROUP_SIZE) {
        atomicStore(&labels[number], OUTSIDE);
    }
}

// The pieces to look through for a label. A piece with no bond left is spared the search.
fn range_of(label: u32, is_single: bool) -> vec2u {
    return vec2(label - 1u, select(breakable.piece_count, label, is_single));
}

fn mass_of_fragment(label: u32, range: vec2u) -> FragmentMass {
    // Moments are taken about a point that is near the fragment, and then moved to its centre.
    let origin = piece_center(breakable, range.x);
    var sum = FragmentMass();
    for (var number = range.x; number < range.y; number++) {
        if label_of(number) == label {
            let mass = piece_mass(breakable, number);
            let arm = piece_center(breakable, number) - origin;
            sum.center += mass * arm;
            sum.mass += mass;
            sum.inertia += piece_inertia(breakable, number) + inertia_of_point(mass, arm);
            sum.size++;
        }
    }
    let shift = sum.center / sum.mass;
    return FragmentMass(origin + shift, sum.mass, sum.inertia - inertia_of_point(sum.mass, shift), sum.size);
}

// The parallel axis theorem's m (|d|^2 1 - d d^T).
fn inertia_of_point(mass: f32, arm: vec3f) -> mat3x3f {
    let square = length_squared(arm);
    return mat3x3(
        vec3(square, 0.0, 0.0) - arm * arm.x,
        vec3(0.0, square, 0.0) - arm * arm.y,
        vec3(0.0, 0.0, square) - arm * arm.z,
    ) * mass;
}

// Solves I w = L by Cramer's rule. The tensor is divided by its trace first, so that its determinant fits a float.
fn spin_from(inertia: mat3x3f, angular_impulse: vec3f) -> vec3f {
    let trace = inertia[0].x + inertia[1].y + inertia[2].z;
    let m = inertia * (1.0 / trace);
    let adjugate = mat3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return (angular_impulse / trace) * adjugate / max(dot(m[0], adjugate[0]), TINY);
}
