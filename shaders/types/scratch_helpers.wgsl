// Structs that come with the generated ones of `types/scratch`. No buffer holds them, so Rust does not declare them.

// How far a body has moved and turned since the tick began. The fields are those of `Motion` and `DeltaRotation`.
struct Displacement {
    delta_position: vec3f,
    delta_angle: vec3f,
    change: vec4f,
}

// A linear velocity in m/s and an angular velocity in rad/s, or changes to them.
struct Twist {
    linear: vec3f,
    angular: vec3f,
}
