// The grid that a fluid's mesh is cut from. Its nodes are a spacing apart, and only those near a particle exist, in a
// hash table. A node's coordinates would not fit in one atomic word, so an entry names a particle that is near it.
#import common/tick
#import types/particle
#import types/surface

// The spacing of the particles is in x.
#uniform mesh_params: vec4f
#buffer read fluid: array<Particle>
// The second word is the number of particles.
#buffer read fluid_draw: array<u32>
#buffer read_write mesh_nodes: array<MeshNode>
#buffer read_write mesh_counts: MeshCounts

// The density of a fluid at rest, in the fixed point of a node.
const DENSITY_UNIT: f32 = 65536.0;
// A table in which a node is further than this from its first entry is too full.
const MOST_PROBES: u32 = 128u;
const MAX_COORDINATE: f32 = 1e9;

// A particle's position in spacings.
fn grid_position(index: u32) -> vec3f {
    return clamp(fluid[index].position / mesh_params.x, vec3(-MAX_COORDINATE), vec3(MAX_COORDINATE));
}

// One of the 27 offsets from -1 to 1.
fn offset_of(number: u32) -> vec3i {
    return vec3i(vec3(number % 3u, number / 3u % 3u, number / 9u)) - 1;
}

fn node_of_claim(claim: u32) -> vec3i {
    return vec3i(round(grid_position((claim - 1u) / 27u))) + offset_of((claim - 1u) % 27u);
}

// The entry of a node, or NONE. If `claim` is not zero, a node that has no entry is given one.
fn entry_of(node: vec3i, claim: u32) -> u32 {
    let words = bitcast<vec3u>(node);
    var entry = hash(words.x + hash(words.y + hash(words.z))) % arrayLength(&mesh_nodes);
    var probes = 0u;
    while probes < MOST_PROBES {
        let found = atomicLoad(&mesh_nodes[entry].claim);
        if found == 0u {
            if claim == 0u {
                return NONE;
            }
            // Whether or not this succeeds, the next round finds out whose the entry has become.
            if atomicCompareExchangeWeak(&mesh_nodes[entry].claim, 0u, claim).exchanged {
                atomicAdd(&mesh_counts.nodes, 1u);
            }
        } else if all(node_of_claim(found) == node) {
            return entry;
        } else {
            entry = (entry + 1u) % arrayLength(&mesh_nodes);
            probes++;
        }
    }
    if claim != 0u {
        atomicStore(&mesh_counts.has_overflowed, 1u);
    }
    return NONE;
}

// `which` is zero for the plain density, and one for the weighted one.
fn density_at(node: vec3i, which: u32) -> f32 {
    let entry = entry_of(node, 0u);
    if entry == NONE {
        return 0.0;
    }
    return f32(atomicLoad(&mesh_nodes[entry].densities[which])) / DENSITY_UNIT;
}
