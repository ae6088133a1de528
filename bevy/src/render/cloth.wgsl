// Makes the vertices of a fabric. One invocation is a particle: it reads the particle, its normal and its texture
// coordinates, and writes them as the vertex of a Bevy mesh.

struct Params {
    particles: u32,
    // How far the frame is behind the end of the last tick, in seconds.
    lag: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> particles: array<TalusParticle>;
@group(0) @binding(2) var<storage> normals: array<vec3f>;
@group(0) @binding(3) var<storage> uvs: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> vertices: array<array<f32, 8>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.particles {
        // Particles keep no previous position, so they are moved back along their velocity to the time of the frame.
        let position = particles[id.x].position - params.lag * particles[id.x].velocity;
        let normal = normals[id.x];
        let uv = uvs[id.x];
        vertices[id.x] = array(position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y);
    }
}
