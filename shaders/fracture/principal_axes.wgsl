// The principal axes of an inertia tensor, by Jacobi's method as `src/shape/mass.rs` describes it.
#import common/math

const JACOBI_STEPS: u32 = 15u;

struct PrincipalAxes {
    rotation: vec4f,
    moments: vec3f,
}

fn principal_axes_of(inertia: mat3x3f) -> PrincipalAxes {
    let trace = inertia[0].x + inertia[1].y + inertia[2].z;
    let scaled = inertia * (1.0 / trace);
    var rotation = IDENTITY;
    var local = scaled;
    for (var step = 0u; step < JACOBI_STEPS; step++) {
        let axis = vec3f(component_mask(step % 3u).xyz);
        let product = dot(axis, vec3(local[1].z, local[2].x, local[0].y));
        let moments = vec3(local[0].x, local[1].y, local[2].z);
        let difference = dot(axis, moments.yzx - moments.zxy);
        let angle = 0.5 * arctangent(select(2.0, -2.0, difference < 0.0) * product, abs(difference));
        rotation = normalize(compose(rotation, rotation_by(axis * angle)));
        let axes = rotation_matrix(rotation);
        local = transpose(axes) * scaled * axes;
    }
    return PrincipalAxes(rotation, trace * vec3(local[0].x, local[1].y, local[2].z));
}
